"""What the page may say. Every text that could come from an example passes through here.

Disclosure(run, examples=False).text(row.input)    # ""
"""

import re
from collections.abc import Sequence
from functools import cached_property

from fgt_dspy.guidebook import Guideline, Provenance
from fgt_dspy.report.display import scrubbed
from fgt_dspy.runs import Run
from fgt_dspy.runs.programs import instructions_of

WITHHELD = "(Text left out)"

# Warnings that hold only figures and methods' names. Any other could quote a row, so it is held back.
_FIGURES_ONLY = re.compile(
    r"(?:Test rows that (?:also occur in|repeat) |With \d+ test rows?, |No method beats |The guidebook has no "
    r"|[\w-]+: (?:[\d,]+ of [\d,]+ replies were cut off|no final answer was found in))"
)


def shown_warnings(warnings: Sequence[str], *, examples: bool) -> list[str]:
    shown = [scrubbed(each) for each in warnings if examples or _FIGURES_ONLY.match(each)]
    if held := len(warnings) - len(shown):
        shown.append(f"Warnings left out because they may quote an example: {held:,}.")
    return shown


class Disclosure:
    def __init__(self, run: Run, *, examples: bool) -> None:
        self._run, self.examples = run, examples
        self._masks: dict[str, str] = {}

    def text(self, text: str | None) -> str:
        """A question, a label, a reply, or anything that was said about one."""
        return (text or "") if self.examples else ""

    def message(self, text: str | None) -> str:
        """Why something failed, which may quote the row or the provider."""
        return scrubbed(self.text(text))

    def name(self, text: str) -> str:
        """A label, an answer or a field, in a table of counts. Without examples, only one that the prompt has too."""
        if self.examples or text.strip('"') in self._prompt:
            return text
        return self._masks.setdefault(text, f"(Name {len(self._masks) + 1})")

    def rule(self, rule: Guideline) -> str:
        """Without examples, a guideline is shown if it is in the prompt, or was checked for copying and is general.

        One that rests on a single example is about that example, whatever the check found. One from a page
        rests on many, so it must also have come through the check as it is.
        """
        general = rule.support > 1 and rule.id in self._checked and rule.text not in self._stopped
        return rule.text if self.examples or general or rule.text in self._in_prompt else WITHHELD

    @cached_property
    def _prompt(self) -> str:
        return instructions_of(self._run)

    @cached_property
    def _stopped(self) -> set[str]:
        """The texts that were written from examples, and that no list holds."""
        rounds = self._run.own_rounds
        written = {rule.text for each in rounds for lesson in each.lessons for rule in lesson.guidelines}
        nodes = [node for each in rounds for node in each.nodes()]
        written |= {drop.guideline.text for node in nodes for drop in node.dropped if drop.reason == "copied"}
        return written - {rule.text for node in nodes for rule in node.guidelines}

    @cached_property
    def _in_prompt(self) -> set[str]:
        return {rule.text for rule in self._run.edited.guidelines}

    @cached_property
    def _checked(self) -> set[str]:
        """A run does not record whether the run that it adds to had its guards on."""
        run = self._run
        if not run.recipe.settings.guards:
            return set()
        inherited = Provenance(rounds=run.provenance.rounds[: run.manifest.inherited_rounds])
        return run.provenance.guidelines.keys() - inherited.guidelines.keys()
