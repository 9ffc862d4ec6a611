"""The error analysis as the page shows it: tables of confusions and labels, and the rows that they lead to."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from fgt_dspy.grading import Marked, compare
from fgt_dspy.report.entries import Entry, Links
from fgt_dspy.report.learning import Part, in_short
from fgt_dspy.runs.answered_rows import AnsweredRow, NearGuideline
from fgt_dspy.runs.error_analysis import ErrorAnalysis
from fgt_dspy.runs.label_figures import slips
from fgt_dspy.runs.suspects import SuspectRow
from fgt_dspy.text import shorten, visible

MOST_TABULATED = 1000
_LONGEST_NAME = 80


class Count(NamedTuple):
    rows: int
    address: str
    """Of the list of those rows, or "" if there is none."""


class Mistakes:
    def __init__(self, found: ErrorAnalysis, parts: Mapping[str, Part]) -> None:
        self.found, self._parts = found, parts
        self._allowed = next(iter(parts.values())).allowed
        self._positions = {row.example: at for at, row in enumerate(found.wrong)}
        self.groups: dict[str, tuple[str, list[int]]] = {}
        """For each address, a title and the positions of its rows among those still wrong."""
        self.pattern = self._allowed.text(found.pattern)
        self.confusions, self.labels = list(self._confusions()), list(self._labels())

    def lists(self) -> dict[str, list[Entry]]:
        names = ("wrong", "fixed", "broken") if self.found.compared else ("wrong",)
        return {name: [self._row(row, changed=name != "wrong") for row in getattr(self.found, name)] for name in names}

    def _confusions(self) -> Iterator[tuple[str, str, str, Count]]:
        for number, each in enumerate(self.found.worth_listing[:MOST_TABULATED], 1):
            field = self._name(each.field or "")
            shown = each.model_copy(
                update={side: self._name(name) for side, name in each if side in ("label", "answer") and name}
            )
            label, answer = self.found.sides(shown)
            title = f"{field}: " * bool(field) + f"Labelled {label}, answered {answer}"
            if each.label is None or (each.answer is None and (field or self.found.kind.name == "set")):
                title = f"{field}: " * bool(field) + (
                    f"{label} left out" if each.label else f"{answer} given by mistake"
                )
            yield field, label, answer, self._group(f"confusion-{number}", title, each.examples)

    def _labels(self) -> Iterator[tuple[str, int, Count, Count, str]]:
        for number, each in enumerate(self.found.labels[:MOST_TABULATED], 1):
            name = self._name(each.name)
            missed = self._group(f"missed-{number}", f"{name} missed", each.missed)
            added = self._group(f"given-{number}", f"{name} given by mistake", each.added)
            yield name, each.rows, missed, added, self.found.score_text(each)

    def _name(self, text: str) -> str:
        return shorten(self._allowed.name(text), _LONGEST_NAME)

    def _group(self, address: str, title: str, examples: Sequence[int]) -> Count:
        """Without examples there are no groups, which would tell each row's label."""
        if not (examples and self._allowed.examples):
            return Count(len(examples), "")
        self.groups[address] = visible(title), [self._positions[example] for example in examples]
        return Count(len(examples), address)

    def _row(self, row: AnsweredRow, *, changed: bool) -> Entry:
        found = self.found
        if not self._allowed.examples:
            return Entry(row.place, "", "")
        label = found.kind.parts(row.label)[0] if found.kind.name == "worked" else row.label
        note, differing = in_short(label, row.answer), []
        if found.kind.name == "json" and row.wrong_seeds:
            marked = Marked(row.input, row.label, row.answer, False)
            wrong = [each for each in slips(found.kind, marked) if each[0] is not None]
            differing = [f"{name}: {given or 'left out'}, not {wanted or 'absent'}" for name, wanted, given in wrong]
            note = shorten("; ".join(differing), 140) or note
        if changed:
            note = self._change(row)
        elif found.seeds > 1:
            note += f" · Wrong under {row.wrong_seeds} of {found.seeds} seeds"
        fields = [
            ("Label", row.label),
            ("Answer", row.answer or "No answer was found in the reply."),
            ("Fields that differ", "\n".join(differing)),
            ("Working", row.working),
            ("With the task alone", (row.working_before if changed else row.answer_before) or ""),
        ]
        links = [("Nearest guidelines", self._links(row.guidelines)), ("It was given", self._links(row.selected))]
        return Entry(row.place, row.input, note, fields, links)

    def _change(self, row: AnsweredRow) -> str:
        """The answer with the task alone, then with the guidelines. Of JSON, only the fields that changed."""
        before, after, kind = row.answer_before, row.answer, self.found.kind
        fields = (
            compare(kind, Marked(row.input, before, after, False)) if kind.name == "json" and before and after else []
        )
        changes = [
            f"{each.name}: {each.expected or 'absent'} → {each.given or 'absent'}" for each in fields if not each.right
        ]
        return shorten("; ".join(changes), 140) or " → ".join(
            shorten(each or "no answer found", 60) for each in (before, after)
        )

    def _links(self, rules: Sequence[NearGuideline]) -> Links:
        return [
            (part.titled("(Not given) " * (not rule.given) + rule.text), part.numbers[rule.id])
            for rule in rules
            for part in [self._parts[rule.predictor]]
        ]


def suspect_entry(row: SuspectRow, *, examples: bool) -> Entry:
    if not examples:
        return Entry(row.place, "", "")
    return Entry(row.place, row.input, shorten(row.reason, 140), [("Label", row.label), ("Why", row.reason)])
