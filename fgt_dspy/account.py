"""One account of every row, from the file to the verdict. Scores, gates and counts are drawn from it."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, Self, get_args

from pydantic import BaseModel

from fgt_dspy.data import Row, Skipped, overlap
from fgt_dspy.data.table import listed, name_rows
from fgt_dspy.display import Tabular
from fgt_dspy.text import fold, plural, shorten

Fate = Literal["skipped", "learned from", "held out", "repeated", "not sampled", "answered", "left out"]
"""A test row counts if it was answered, or if the method left it out, which makes it wrong."""

Entry = tuple[int, Fate, str]
"""A row's number, what became of it, and why."""

_REASONS_SHOWN = 5


class Group(BaseModel, frozen=True):
    """Rows that met one fate for one reason."""

    fate: Fate
    reason: str = ""
    count: int
    rows: tuple[int, ...] = ()
    """Their numbers, as an editor shows them. They are not kept for rows that were never needed."""


class Account(Tabular, BaseModel, frozen=True):
    """What became of each row that was read. Every row is in exactly one group."""

    groups: tuple[Group, ...] = ()
    unreadable: int = 0
    """How many of the skipped rows were examples that could not be read. A row that nobody labelled was none."""
    untaught: tuple[str, ...] = ()
    """Labels that learning never saw, because all their rows were skipped."""

    @classmethod
    def of(cls, entries: Iterable[Entry], untaught: Iterable[str] = ()) -> Self:
        numbers: dict[tuple[Fate, str], list[int]] = {}
        for number, fate, reason in entries:
            numbers.setdefault((fate, reason.rstrip(".")), []).append(number)
        groups = [
            Group(fate=fate, reason=reason, count=len(rows), rows=tuple(rows))
            for (fate, reason), rows in numbers.items()
        ]
        return cls(groups=tuple(groups), untaught=tuple(untaught))

    @classmethod
    def counting(cls, fate: Fate, count: int) -> Self:
        return cls(groups=(Group(fate=fate, count=count),) if count else ())

    def __add__(self, other: "Account") -> "Account":
        return Account(**{name: value + getattr(other, name) for name, value in self})

    @property
    def read(self) -> int:
        return sum(group.count for group in self.groups)

    def count(self, *fates: Fate) -> int:
        return sum(group.count for group in self.groups if group.fate in fates)

    def summary(self) -> dict[str, Any]:
        """`read`, a count for each fate, and the rows behind each reason, as JSON values."""
        counts = {fate.replace(" ", "_"): self.count(fate) for fate in get_args(Fate)}
        reasons = [group.model_dump(mode="json") for group in self.groups if group.reason]
        return {"read": self.read, **counts, "reasons": reasons, "untaught": list(self.untaught)}

    def notes(self, *fates: Fate) -> list[str]:
        """A sentence for each of the commonest reasons, for these fates or all, and one for the untaught labels."""
        explained = [group for group in self.groups if group.reason and (group.fate in fates or not fates)]
        explained.sort(key=lambda group: -group.count)
        notes = [
            f"{group.fate.capitalize()} {group.count:,} of {plural(self.read, 'row')} "
            f"({name_rows(list(group.rows))}): {group.reason}."
            for group in explained[:_REASONS_SHOWN]
        ]
        others = sum(group.count for group in explained[_REASONS_SHOWN:])
        if others:
            notes.append(f"--json gives the reasons for {plural(others, 'more row')}.")
        if self.untaught:
            labels = listed([repr(shorten(label, 40)) for label in self.untaught])
            notes.append(f"These labels are untaught, as all their training rows were skipped: {labels}.")
        return notes

    def _records(self) -> list[dict[str, Any]]:
        return [dict(group) for group in self.groups]

    def _caption(self) -> str:
        counts = (f"{self.count(fate):,} {fate}" for fate in get_args(Fate) if self.count(fate))
        return f"Read {plural(self.read, 'row')}: {', '.join(counts)}."

    __str__ = _caption


def number_of(row: Row) -> int:
    return row.row or row.id


def skipped_in(skipped: Sequence[Skipped]) -> Account:
    """The account of a file's rows that gave no example."""
    account = Account.of((each.row, "skipped", each.reason) for each in skipped)
    return account.model_copy(update={"unreadable": sum(each.lost for each in skipped)})


def uncounted(test: Sequence[Row], learned: Sequence[Row]) -> dict[int, Entry]:
    """The test rows that are no evidence, by id: copies of the rows that were `learned` from, and repeats."""
    known = {row.id for row in overlap(learned, test)}
    entries: dict[int, Entry] = {}
    seen = set()
    for row in test:
        key = fold(row.input), fold(row.label)
        if row.id in known:
            entries[row.id] = number_of(row), "learned from", "they are among the training rows, and do not count"
        elif key in seen:
            entries[row.id] = number_of(row), "repeated", "a test row counts only once"
        seen.add(key)
    return entries
