"""The page's lists: examples, dropped guidelines, suspect labels, and answers that changed.

Each is a list of `Entry`, which the template and the script draw alike.
"""

from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from fgt_dspy.data import Row
from fgt_dspy.evaluation import Evaluation
from fgt_dspy.evaluation.results import Answer
from fgt_dspy.guidebook import Drop, Guideline, Lesson
from fgt_dspy.report.display import clipped
from fgt_dspy.report.privacy import Disclosure
from fgt_dspy.runs import Run
from fgt_dspy.runs.notes import reason_in_words
from fgt_dspy.text import plural, shorten, visible

LONGEST_TEXT = 20_000
TEXT_BUDGET = 12_000_000
"""Bytes of examples' text before compression, which keeps a large run's file small enough to mail."""
_SHORTEST_TEXT = 80

OUTCOMES = {
    "wrong": "Answered wrong",
    "right": "Answered right",
    "suspect": "Suspect label",
    "skipped": "Skipped",
}


class Entry(NamedTuple):
    tag: str
    text: str
    note: str
    fields: Sequence[tuple[str, str]] = ()
    """Names and texts, shown when it is opened."""
    rule: int | None = None
    """The place in the trace of a guideline to follow."""

    def cut(self, width: int) -> "Entry":
        fields = [(name, visible(clipped(text, width))) for name, text in self.fields if text]
        return Entry(visible(self.tag), visible(clipped(self.text, width)), visible(self.note), fields, self.rule)


def width_for(entries: Iterable[Entry]) -> int:
    """The most characters that each text may keep, so that all of them fit the budget. Short texts stay whole."""
    texts = [text for entry in entries for text in (entry.text, *(text for _, text in entry.fields)) if text]
    sizes = [(len(text), len(text.encode(errors="replace")) / len(text)) for text in texts]
    width = LONGEST_TEXT
    while width > _SHORTEST_TEXT and sum(min(length, width) * weight for length, weight in sizes) > TEXT_BUDGET:
        width = max(_SHORTEST_TEXT, int(width * 0.8) // 10 * 10)
    return width


def outcome_of(lesson: Lesson) -> str:
    if lesson.suspect:
        return "suspect"
    if lesson.skipped or lesson.attempt is None:
        return "skipped"
    return "right" if lesson.attempt.correct else "wrong"


def evidence(rule: Guideline) -> str:
    """As in "12 examples, 9 answered wrong"."""
    if not rule.support:
        return "No example behind it"
    return f"{plural(rule.support, 'example')}, {len(rule.wrong):,} answered wrong"


class Entries:
    def __init__(self, run: Run, allowed: Disclosure) -> None:
        self._run, self._allowed = run, allowed
        self._earlier = {row.id for row in run.examples.earlier}

    def tag(self, example: int) -> str:
        """An earlier run's rows may be of another file."""
        return _tag(self._run.examples.by_id.get(example), example) + " (earlier)" * (example in self._earlier)

    def lesson(self, lesson: Lesson) -> Entry:
        attempt, text = lesson.attempt, self._allowed.text
        fields = [
            ("The model's reply", text(attempt.reply if attempt else "")),
            ("The metric's note", self._allowed.message(attempt.notes if attempt else "")),
            ("Feedback", text(lesson.feedback)),
            ("Why the label looks wrong", text(lesson.suspect if lesson.suspect != lesson.feedback else "")),
            ("Why it was skipped", self._allowed.message(lesson.skipped)),
            ("Discussion", text(lesson.discussion)),
            ("Design", text(lesson.design)),
        ]
        return self._example(lesson.example, OUTCOMES[outcome_of(lesson)], fields)

    def suspects(self) -> list[Entry]:
        return [self._explained(each.example, self._allowed.text(each.reason)) for each in self._run.edited.suspects]

    def skipped(self) -> list[Entry]:
        return [self._explained(example, self._allowed.message(why)) for example, why in self._run.skipped.items()]

    def drop(self, drop: Drop, place: int) -> Entry:
        rule = drop.guideline
        note = f"{reason_in_words(drop.reason).capitalize()} · {evidence(rule)}"
        fields = [("Why", self._allowed.text(drop.detail)), ("On the validation rows", str(rule.effect or ""))]
        return Entry("", self._allowed.rule(rule), note, fields, place)

    def changes(self, evaluation: Evaluation) -> tuple[list[Entry], list[Entry]]:
        """The rows that the guidelines fixed and broke, counted as the paired test counts them."""
        fixed: list[Entry] = []
        broken: list[Entry] = []
        text = self._allowed.text
        for row, pairs in _pairs(evaluation):
            gain = fmean(after.score for _, after in pairs) - fmean(before.score for before, _ in pairs)
            if gain:
                before, after = max(pairs, key=lambda pair: gain * (pair[1].score - pair[0].score))
                said = [shorten(each.answer or "no answer found", 40) for each in (before, after)]
                note = text(f"{said[0]} → {said[1]}")
                replies = [("With the task alone", text(before.reply)), ("With the guidelines", text(after.reply))]
                fields = [("Label", text(row.label)), *replies]
                (fixed if gain > 0 else broken).append(Entry(_tag(row, row.id), text(row.input), note, fields))
        return fixed, broken

    def _explained(self, example: int, reason: str) -> Entry:
        return self._example(example, shorten(reason, 140), [("Why", reason)])

    def _example(self, example: int, note: str, fields: Sequence[tuple[str, str]]) -> Entry:
        row, text = self._run.examples.by_id.get(example), self._allowed.text
        question, label = (text(row.input), text(row.label)) if row else ("", "")
        return Entry(self.tag(example), question, note, [("Label", label), *fields])


def _tag(row: Row | None, example: int) -> str:
    return f"Row {row.row}" if row and row.row else f"Example {example}"


def _pairs(evaluation: Evaluation) -> Iterator[tuple[Row, list[tuple[Answer, Answer]]]]:
    """Each row's answers without and with the guidelines, a pair for each seed, unless any was left out."""
    seeds = list(zip(evaluation.methods["io"].samples, evaluation.methods["fgt"].samples, strict=True))
    for at, row in enumerate(evaluation.rows):
        pairs = [(io.answers[at], fgt.answers[at]) for io, fgt in seeds]
        if not any(answer.left_out for pair in pairs for answer in pair):
            yield row, pairs
