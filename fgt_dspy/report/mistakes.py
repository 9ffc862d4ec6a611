"""The error analysis as the page shows it: tables of confusions and labels, and the rows that they lead to."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from fgt_dspy.grading import Marked, compare
from fgt_dspy.report.display import scrubbed
from fgt_dspy.report.entries import Entry, Field, Link
from fgt_dspy.report.learning import Part, in_short
from fgt_dspy.report.privacy import Names
from fgt_dspy.runs.answered_rows import AnsweredRow, NearGuideline
from fgt_dspy.runs.error_analysis import ErrorAnalysis
from fgt_dspy.runs.label_figures import slips
from fgt_dspy.text import shorten, visible

MOST_TABULATED = 1000


class Count(NamedTuple):
    rows: int
    address: str
    """Of the list of those rows."""


class Mistakes:
    """The tables, which hold only counts and `names`."""

    def __init__(self, found: ErrorAnalysis, names: Names) -> None:
        self.found, self._names = found, names
        self._positions = {row.example: at for at, row in enumerate(found.wrong)}
        self.groups: dict[str, tuple[str, list[int]]] = {}
        """For each address, a title and the positions of its rows among those still wrong."""
        self.confusions, self.labels = list(self._confusions()), list(self._labels())

    def _confusions(self) -> Iterator[tuple[str, str, str, Count]]:
        for number, each in enumerate(self.found.worth_listing[:MOST_TABULATED], 1):
            named = {side: self._name(name) for side, name in each if side in ("field", "label", "answer") and name}
            field = named.get("field", "")
            label, answer = self.found.sides(each.model_copy(update=named))
            title = f"Labelled {label}, answered {answer}"
            if each.label is None:
                title = f"{answer} given by mistake"
            elif each.answer is None and (field or self.found.kind.name == "set"):
                title = f"{label} left out"
            title = f"{field}: {title}" if field else title
            yield field, label, answer, self._group(f"confusion-{number}", title, each.examples)

    def _labels(self) -> Iterator[tuple[str, int, Count, Count, str]]:
        for number, each in enumerate(self.found.labels[:MOST_TABULATED], 1):
            name = self._name(each.name)
            missed = self._group(f"missed-{number}", f"{name} missed", each.missed)
            added = self._group(f"given-{number}", f"{name} given by mistake", each.added)
            yield name, each.rows, missed, added, self.found.score_text(each)

    def _name(self, text: str) -> str:
        return shorten(self._names.of(text))

    def _group(self, address: str, title: str, examples: Sequence[int]) -> Count:
        if examples:
            self.groups[address] = visible(title), [self._positions[example] for example in examples]
        return Count(len(examples), address)


def tested_rows(found: ErrorAnalysis, parts: Mapping[str, Part]) -> dict[str, list[Entry]]:
    """The rows that are still wrong, and any that were fixed and broken."""

    def links(rules: Sequence[NearGuideline]) -> list[Link]:
        return [parts[each.predictor].to_guideline(each.id, "" if each.given else " (not given)") for each in rules]

    def entry(row: AnsweredRow, note: str, before: str | None) -> Entry:
        title, leads = row.leads
        fields: list[Field] = [
            ("The whole input", [row.input if "…" in row.excerpt else ""]),
            ("Label", [row.label]),
            ("Answer", [row.answer or scrubbed(row.left_out or "No answer was found in the reply.")]),
            ("Its confidence", [row.confidence or ""]),
            ("Fields that differ", ["\n".join(_differing(found, row))]),
            ("Working", [row.working]),
            ("With the task alone", [before or ""]),
            (title, links(leads)),
            ("It was given", links(row.selected)),
        ]
        return Entry(row.place, row.excerpt, note, fields)

    lists = {"wrong": [entry(row, _mistake(found, row), row.answer_before) for row in found.wrong]}
    if found.compared:
        for name, rows in (("fixed", found.fixed), ("broken", found.broken)):
            lists[name] = [entry(row, _change(found, row), row.working_before) for row in rows]
    return lists


def _differing(found: ErrorAnalysis, row: AnsweredRow) -> list[str]:
    if found.kind.name != "json" or not row.wrong_seeds:
        return []
    wrong = slips(found.kind, Marked(row.input, row.label, row.answer, False))
    return [f"{name}: {given or 'left out'}, not {wanted or 'absent'}" for name, wanted, given in wrong if name]


def _mistake(found: ErrorAnalysis, row: AnsweredRow) -> str:
    label = found.kind.parts(row.label)[0] if found.kind.name == "worked" else row.label
    note = shorten("; ".join(_differing(found, row)), 140) or in_short(label, row.answer)
    return f"{note} · Wrong under {row.wrong_seeds} of {found.seeds} seeds" if found.seeds > 1 else note


def _change(found: ErrorAnalysis, row: AnsweredRow) -> str:
    """The answer with the task alone, then with the guidelines. Of JSON, only the fields that changed."""
    before, after = row.answer_before, row.answer
    if found.kind.name == "json" and before and after:
        fields = [each for each in compare(found.kind, Marked(row.input, before, after, False)) if not each.right]
        if fields:
            changes = (f"{each.name}: {each.expected or 'absent'} → {each.given or 'absent'}" for each in fields)
            return shorten("; ".join(changes), 140)
    return " → ".join(shorten(each or "no answer found", 60) for each in (before, after))
