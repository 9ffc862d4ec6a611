"""Replay a `record()` journal of revision 1, which holds requests but no decisions.

Where today's grader or guards would make another request, the recorded request shows what was decided then.
"""

import copy
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from fgt_dspy.errors import ReplayMissError
from fgt_dspy.guards import Guards
from fgt_dspy.guards.checks import Draft
from fgt_dspy.guidebook import Attempt, Guideline, Node
from fgt_dspy.lm import current_session, optional_calls
from fgt_dspy.signatures import phrase


def graded_as_recorded(tried: Attempt | None, example: int) -> Attempt | None:
    """`tried` with the judgement that the feedback agent was told."""
    for request in _requests("feedback", f"example {example}"):
        if tried and tried.notes is None and f"<answer>\n{tried.reply}\n</answer>" in request:
            return tried.model_copy(update={"correct": f"<judgement>\n{phrase('feedback.right')}" in request})
    return tried


class RecordedMerges:
    """Makes the nodes of one tree. A merge that the journal lacks is given the inputs that it had there."""

    def __init__(self, guards: Guards) -> None:
        self._guards = guards
        self._seen: dict[str, Guideline] = {}

    def node(self, name: str, given: Sequence[Node], compute: Callable[[Guards], Node]) -> Node:
        inputs = [rule for each in given for rule in each.guidelines]
        self._seen.update({rule.id: rule for rule in (*inputs, *(d.guideline for each in given for d in each.dropped))})
        try:
            with optional_calls():
                return compute(self._guards)
        except ReplayMissError:
            guards = copy.copy(self._guards)
            for request in _requests("gather", name):
                texts = re.findall(r"^\d+\. (.*)$", request.rpartition("<guidelines>")[2], re.MULTILINE)
                if drafts := self._drafts(texts, inputs):
                    guards.drafts = lambda guidelines, drafts=drafts: drafts  # type: ignore[method-assign,misc]
                    break
            return compute(guards)

    def _drafts(self, texts: Sequence[str], inputs: Sequence[Guideline]) -> list[Draft]:
        """The recorded inputs, or none if one of them was never written in this replay."""
        folded = self._guards.drafts(self._unmerged(inputs, set(texts)))
        today = {rule.text: draft.members for draft in folded for rule in draft.members}
        anywhere = {rule.text: [rule] for rule in sorted(self._seen.copy().values(), key=lambda rule: rule.id)}
        known = anywhere | today
        return [Draft(text, list(known[text])) for text in texts] if known.keys() >= set(texts) else []

    def _unmerged(self, rules: Iterable[Guideline], recorded: set[str]) -> Iterator[Guideline]:
        """The guidelines, with each merged one that the journal does not know taken apart again."""
        for rule in rules:
            parents = [self._seen[parent] for parent in rule.parents if parent in self._seen]
            yield from [rule] if rule.text in recorded or not parents else self._unmerged(parents, recorded)


def _requests(stage: str, item: str) -> list[str]:
    calls = current_session()
    return [call.request for call in calls.recorded(stage, item)] if calls else []
