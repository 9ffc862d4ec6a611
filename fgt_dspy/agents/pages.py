"""The guideline and feedback agents as the `pages` strategy calls them: on many rows at once.

PageAgent()(task="Route the ticket.", rows=[{"question": "The printer is jammed.", "label": "Falcon"}]).guidelines
"""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import dspy

from fgt_dspy import signatures
from fgt_dspy.agents import replies
from fgt_dspy.agents.asking import Agent, ask
from fgt_dspy.concurrency.pool import ThreadedModule
from fgt_dspy.errors import BadReplyError
from fgt_dspy.settings import Style
from fgt_dspy.signatures import Prompts, phrase

Shown = Mapping[str, Any]
"""A row as an agent sees it: its `question`, and any of `label`, `feedback`, `reply`, `judgement` and `trace`."""

_NO_CITATION = re.compile(
    r"(?<=[.!。])\s*\[(?:[^\w\]]|\b(?:all|rows?|none|n/a|various|several|most|above|general|etc|\d+)\b){0,60}\]\.?$",
    re.IGNORECASE,
)
"""Brackets after a guideline that name no rows which can be read: "[]", "[all rows]", "[1, 2, ...]"."""


class PageAgent(Agent):
    """Discuss, design and write guidelines for a page of rows, in one call."""

    def __init__(self, style: Style = "auto", *, prompts: Prompts | None = None, language: str | None = None) -> None:
        super().__init__(style, prompts=prompts, language=language)
        self.draft = signatures.predictor(signatures.pages.Draft)
        self.draft_from_runs = signatures.predictor(signatures.pages.DraftFromRuns)
        self.draft_plainly = signatures.predictor(signatures.pages.DraftPlainly)

    def forward(
        self, task: str, rows: Sequence[Shown], known: Sequence[str] = (), words: int | None = None
    ) -> dspy.Prediction:
        """Give `guidelines` and `inseparable`, as pairs of a text and its rows' numbers, and `against_policy`.

        A page of several rows is asked for once, since splitting it is the better way to ask again.
        """
        several = len(rows) > 1

        def read(said: dspy.Prediction) -> dspy.Prediction:
            return dspy.Prediction(
                discussion=said.get("discussion", ""),
                design=said.get("design", ""),
                guidelines=_cited(said.get("guidelines", said.get("rules")), max(3, len(rows))),
                inseparable=_optional(said.get("inseparable")),
                against_policy=_numbers(said.get("against_policy")),
            )

        if self.is_plain(self.draft_plainly):
            lines = (phrase("pages.plain_row", **{"label": "", **row}).replace("\n", " ") for row in rows)
            return ask(self.draft_plainly, read, plain=True, once=several, rows="\n".join(lines))
        return ask(
            self.draft_from_runs if "reply" in rows[0] else self.draft,
            read,
            once=several,
            task=task,
            length=phrase("pages.within", words=words) if words else phrase("pages.any_length"),
            known="\n".join(f"- {text}" for text in known) or phrase("pages.none"),
            rows=_lines(rows),
        )


class RepairAgent(ThreadedModule):
    """Review related mistakes in one call, and propose a repair in another."""

    def __init__(self) -> None:
        super().__init__()
        self.review = signatures.predictor(signatures.pages.ReviewMistakes)
        self.repair = signatures.predictor(signatures.pages.Repair)

    @staticmethod
    def case(
        task: str, current: Sequence[str], confusions: Sequence[str], mistakes: Sequence[Shown], rows: Sequence[Shown]
    ) -> dict[str, Any]:
        """The fields that both calls are given. The mistakes are numbered first, then the other rows."""
        return {
            "task": task,
            "current": "\n".join(f"G{n}. {text}" for n, text in enumerate(current, 1)) or phrase("pages.none"),
            "confusions": "\n".join(confusions),
            "mistakes": _lines(mistakes),
            "rows": _lines(rows, len(mistakes) + 1) or phrase("pages.none"),
        }

    def reviewed(self, case: Mapping[str, Any]) -> dspy.Prediction:
        """Give `feedback` and `inseparable`."""

        def read(said: dspy.Prediction) -> dspy.Prediction:
            return dspy.Prediction(feedback=replies.prose(said.analysis), inseparable=_optional(said.inseparable))

        return ask(self.review, read, **case)

    def forward(self, case: Mapping[str, Any], feedback: str) -> dspy.Prediction:
        """Give `guidelines` to add, with their rows' numbers, and the numbers of those to `remove`."""

        def read(said: dspy.Prediction) -> dspy.Prediction:
            return dspy.Prediction(guidelines=_cited(said.guidelines), remove=_numbers(said.remove))

        return ask(self.repair, read, **case, feedback=feedback or phrase("pages.none"))


def _lines(rows: Sequence[Shown], first: int = 1) -> str:
    """A line of JSON for each row, so that no question can pose as a label or as another row."""
    return "\n".join(json.dumps({"row": n, **row}, ensure_ascii=False) for n, row in enumerate(rows, first))


def _cited(text: str, most_repeats: int = 3) -> list[tuple[str, list[int]]]:
    pairs = map(replies.cited, replies.rules(text, most_repeats))
    return [(rule if rows else _NO_CITATION.sub("", rule), rows) for rule, rows in pairs if rule]


def _optional(text: str | None) -> list[tuple[str, list[int]]]:
    """The lines of a field that may be absent or unreadable without losing the reply."""
    try:
        return _cited(text or "")
    except BadReplyError:
        return []


def _numbers(text: str | None) -> list[int]:
    """The numbers in a bare list, such as "G2, G5" or "rows 3-5". Prose gives none: "G2 is sound" removes nothing."""
    bare = re.sub(
        r"\bG(?=\d)|\brows?\b|\band\b|[\[\]*`\"'.]|^\s*- ", " ", text or "", flags=re.IGNORECASE | re.MULTILINE
    )
    if not re.fullmatch(r"[\d\s,;–-]+", bare := re.sub(r"\(.*?\)", " ", bare)):
        return []
    spans = re.findall(r"(\d{1,4})(?:\s*[-–]\s*(\d{1,4}))?", bare)
    return [number for first, last in spans for number in range(int(first), int(last or first) + 1)]
