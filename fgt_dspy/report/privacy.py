"""What a page with no examples may hold. It is built from `shipped` guidelines and figures, and these few words.

Names(prompt).of("Falcon")    # "Falcon" if the prompt has it, or else "(Name 1)"
"""

import re
from collections.abc import Sequence

from fgt_dspy.report.display import scrubbed

# Warnings that hold only figures and methods' names. Any other could quote a row, so it is held back.
_FIGURES_ONLY = re.compile(
    r"With \d+ test rows?, |No method beats |The guidebook has no "
    r"|[\w-]+: (?:[\d,]+ of [\d,]+ replies were cut off|no final answer was found in)"
)


def shown_warnings(warnings: Sequence[str], *, examples: bool) -> list[str]:
    shown = [scrubbed(each) for each in warnings if examples or _FIGURES_ONLY.match(each)]
    if len(shown) < len(warnings):
        shown.append(f"Warnings left out because they may quote an example: {len(warnings) - len(shown):,}.")
    return shown


class Names:
    """Labels, answers and fields in tables of counts. Given the prompt that ships, only those that it has too."""

    def __init__(self, prompt: str | None = None) -> None:
        self._prompt = prompt
        self._masks: dict[str, str] = {}

    def of(self, text: str) -> str:
        word = re.escape(text.strip('"'))
        if self._prompt is None or re.search(rf"(?<![A-Za-z0-9]){word}(?![A-Za-z0-9])", self._prompt):
            return text
        return self._masks.setdefault(text, f"(Name {len(self._masks) + 1})")
