"""Text and figures as the page shows them, with no folder, address or key, and with only the words that it may hold."""

import re
from collections.abc import Sequence

from fgt_dspy.runs import Models

_ADDRESS = re.compile(r"\b[a-z][a-z0-9+]{1,15}://\S*[^\s.,;:)'\"]")
_KEY = re.compile(r"\b(?:sk-|gsk_|hf_|xai-|AIza|Bearer )[\w*.-]{8,}")
_FOLDERS = re.compile(r"(?<![\w/\\.~…<])(?:~|\.{1,2}|[A-Za-z]:)?[/\\]+(?:[^\s/\\]+(?: [^\s/\\]+)?[/\\]+)+")
_HUB_ID = re.compile(r"\w[\w.-]*(?:/[\w.-]+)?")
# Warnings that hold only figures and methods' names. Any other could quote a row.
_FIGURES_ONLY = re.compile(
    r"With \d+ test rows?, |No method beats |The guidebook has no "
    r"|[\w-]+: (?:[\d,]+ of [\d,]+ replies were cut off|no final answer was found in)"
)


class Privacy:
    """Given the `prompt` that ships, it lets through no word of the data that the prompt lacks."""

    def __init__(self, prompt: str | None = None) -> None:
        self._prompt, self.examples = prompt, prompt is None
        self._masks: dict[str, str] = {}

    def name(self, text: str) -> str:
        """A label, an answer or a field."""
        word = re.escape(text.strip('"'))
        if self._prompt is None or re.search(rf"(?<![A-Za-z0-9]){word}(?![A-Za-z0-9])", self._prompt):
            return text
        return self._masks.setdefault(text, f"(Name {len(self._masks) + 1})")

    def warnings(self, warnings: Sequence[str]) -> list[str]:
        shown = [scrubbed(each) for each in warnings if self.examples or _FIGURES_ONLY.match(each)]
        if len(shown) < len(warnings):
            shown.append(f"Warnings left out because they may quote an example: {len(warnings) - len(shown):,}.")
        return shown


def scrubbed(message: str) -> str:
    """A library's or a provider's message, without the addresses, keys and folders that it may quote."""
    return _FOLDERS.sub("…/", _KEY.sub("[key]", _ADDRESS.sub("[address]", message)))


def file_name(path: str) -> str:
    return re.split(r"[/\\]", path.rstrip("/\\"))[-1]


def model_name(model: str) -> str:
    """A model that is served from a folder is named by that folder alone."""
    provider, _, name = model.partition("/")
    is_path = not _HUB_ID.fullmatch(name) if provider == "local" else bool(re.match(r"[/\\~.]|[A-Za-z]:[/\\]", name))
    return f"{provider}/…/{file_name(name)}" if is_path else model


def model_names(models: Models) -> str:
    return ", taught by ".join(dict.fromkeys(model_name(spec.model) for spec in models.specs))


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def span(interval: tuple[float, float] | None) -> str:
    return "–" if interval is None else " to ".join(map(percent, interval))


def number(value: float | None) -> str:
    return "–" if value is None else f"{value:,.1f}".removesuffix(".0")


def dollars(cost: float | None) -> str:
    if cost is None:
        return "unknown"
    return "< $0.0001" if 0 < cost < 0.0001 else f"${cost:,.{4 if 0 < cost < 1 else 2}f}"
