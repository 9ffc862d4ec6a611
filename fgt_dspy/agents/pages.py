"""The teacher as the `pages` strategy calls it, on many rows at once. It also proofreads under every strategy."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import dspy

from fgt_dspy import signatures
from fgt_dspy.agents import replies
from fgt_dspy.agents.asking import Agent, is_plain_for
from fgt_dspy.errors import ReplyFault
from fgt_dspy.guidebook import Guideline
from fgt_dspy.guidebook.book import listed, sections_of

Shown = Mapping[str, Any]
"""A row as the teacher sees it: its `question`, and any of `label`, `feedback`, `reply`, `judgement` and `trace`."""


class PageAgent(Agent):
    """Each method makes one call. Numbers in what it gives count the request's rows and guidelines from 1.

    A page of several rows is asked for once, since splitting it is the better way to ask again.
    """

    def __init__(self, lm: dspy.BaseLM, **words: Any) -> None:
        super().__init__(**words)
        self.teacher = lm
        self.plain = is_plain_for(self.style, lm)

    def draft(self, task: str, rows: Sequence[Shown], length: str, known: Sequence[Guideline] = ()) -> dspy.Prediction:
        """Give `discussion` and `guidelines`."""

        def read(said: dspy.Prediction) -> dspy.Prediction:
            written = replies.in_sections(said.get("guidelines", said.get("rules")), max(3, len(rows)))
            return dspy.Prediction(discussion=said.get("discussion", ""), guidelines=written)

        once = len(rows) > 1
        if self.plain:
            lines = [self.prompts.phrase("pages.plain_row", **{"label": "", **row}).replace("\n", " ") for row in rows]
            return self._call(signatures.pages.DraftPlainly, read, plain=True, once=once, rows="\n".join(lines))
        signature = signatures.pages.DraftFromRuns if "reply" in rows[0] else signatures.pages.Draft
        had = listed(known).strip() or self.prompts.phrase("pages.none")
        return self._call(signature, read, once=once, task=task, length=length, known=had, rows=_lines(rows))

    def merge(self, task: str, drafts: Sequence[tuple[str, str]], length: str) -> dspy.Prediction:
        """Give `guidelines` and `overruled`, from pairs of a heading and a text with its evidence."""

        def read(said: dspy.Prediction) -> dspy.Prediction:
            written = replies.in_sections(said.guidelines, max(3, len(drafts)))
            if not written:
                raise replies.unusable(ReplyFault.EMPTY)
            return dspy.Prediction(guidelines=written, overruled=replies.remarks(said.overruled) or {})

        lines, last = [], ""
        for number, (heading, text) in enumerate(drafts, 1):
            if heading and heading != last:
                lines.append(f"## {heading}")
            lines.append(f"{number}. {text}")
            last = heading
        inputs = {"task": task, "length": length, "drafts": "\n".join(lines)}
        return self._call(signatures.pages.MergeDrafts, read, once=True, **inputs)

    def audit(self, task: str, guidelines: Sequence[Guideline], rows: Sequence[Shown]) -> dspy.Prediction:
        """Give `misses`, which is None if the reply has none that can be read."""

        def read(said: dspy.Prediction) -> dspy.Prediction:
            return dspy.Prediction(misses=replies.misses(said.misses))

        inputs = {"task": task, "guidebook": self._numbered(guidelines), "rows": _lines(rows)}
        return self._call(signatures.pages.Audit, read, once=True, **inputs)

    def revise(
        self,
        task: str,
        guidelines: Sequence[Guideline],
        counts: Sequence[str],
        mistakes: Sequence[Shown],
        rows: Sequence[Shown],
    ) -> dspy.Prediction:
        """Give `feedback`, `guidelines`, `remove` and the lines of `inseparable`. The mistakes are numbered first."""

        def read(said: dspy.Prediction) -> dspy.Prediction:
            return dspy.Prediction(
                feedback=said.analysis,
                guidelines=replies.in_sections(said.guidelines),
                remove=replies.bare_numbers(said.remove),
                inseparable=said.inseparable.splitlines(),
            )

        return self._call(
            signatures.pages.Revise,
            read,
            task=task,
            guidebook=self._numbered(guidelines),
            counts="\n".join(counts),
            mistakes=_lines(mistakes),
            rows=_lines(rows, len(mistakes) + 1) or self.prompts.phrase("pages.none"),
        )

    def finish(self, task: str, guidelines: Sequence[Guideline], rows: Sequence[Shown]) -> dspy.Prediction:
        """Give `guidelines` for new subjects, with what `audit` and `proofread` give."""
        if self.plain:
            return dspy.Prediction(**self.draft(task, rows, ""), misses=None, personal=None)

        def read(said: dspy.Prediction) -> dspy.Prediction:
            written = replies.in_sections(said.guidelines, max(3, len(rows)))
            return dspy.Prediction(**_corrections(said), guidelines=written, misses=replies.misses(said.misses))

        inputs = {"task": task, "guidebook": self._numbered(guidelines), "rows": _lines(rows)}
        return self._call(signatures.pages.Finish, read, once=len(rows) > 1, **inputs)

    def proofread(self, task: str, guidelines: Sequence[Guideline]) -> dspy.Prediction:
        """Give `personal`, each such guideline's new text or "drop", and `contradicts`, pairs that end with a pin."""
        inputs = {"task": task, "guidebook": self._numbered(guidelines)}
        return self._call(signatures.proofreading.Proofread, _corrections, once=True, **inputs)

    def _call(
        self, signature: type[dspy.Signature], read: Callable[[dspy.Prediction], dspy.Prediction], **options: Any
    ) -> dspy.Prediction:
        predictor = self.prompts.predictor(signature)
        predictor.lm = self.teacher
        return self.ask(predictor, read, **options)

    def _numbered(self, guidelines: Sequence[Guideline]) -> str:
        lines, number = [], 0
        for heading, rules in sections_of(guidelines):
            if heading:
                lines.append(f"## {heading}")
            for rule in rules:
                number += 1
                text = self.prompts.phrase("proofreading.pinned", text=rule.text) if rule.pinned else rule.text
                lines.append(f"G{number}. {text}")
        return "\n".join(lines) or self.prompts.phrase("pages.none")


def _corrections(said: dspy.Prediction) -> dspy.Prediction:
    personal, contradicts = replies.remarks(said.personal), replies.clashes(said.contradicts)
    return dspy.Prediction(personal=personal, contradicts=contradicts)


def _lines(rows: Sequence[Shown], first: int = 1) -> str:
    """A line of JSON for each row, so that no question can pose as a label or as another row."""
    numbered = ({"row": number, **row} for number, row in enumerate(rows, first))
    return "\n".join(json.dumps(row, ensure_ascii=False, separators=(",", ":")) for row in numbered)
