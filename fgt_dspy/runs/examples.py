"""The rows of a run, in their splits.

Examples.read("tickets.csv", holdout=0.25)
"""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field

from fgt_dspy.data import Columns, Row, Skipped, Source, read_examples, sample, split
from fgt_dspy.data.checks import by_input
from fgt_dspy.data.copies import inseparable
from fgt_dspy.data.table import listed, name_rows
from fgt_dspy.display import Tabular
from fgt_dspy.errors import InputError, TooManySkippedError
from fgt_dspy.files import openness
from fgt_dspy.grading import AnswerKind
from fgt_dspy.runs.reading import read_like
from fgt_dspy.text import fold, plural, shorten


class NothingNewError(InputError):
    """The run to add to has used all of the rows already."""


class Examples(Tabular, BaseModel):
    """The rows of a run. No id is in two splits. `Examples.read` makes them from a file."""

    model_config = ConfigDict(frozen=True)

    train: tuple[Row, ...]
    validation: tuple[Row, ...] = ()
    test: tuple[Row, ...] = ()
    earlier: tuple[Row, ...] = ()
    """The training rows of the run that this one adds to."""
    replaced: tuple[int, ...] = ()
    """The ids of earlier rows that are gone, as a later row corrected their label."""
    warnings: tuple[str, ...] = ()
    columns: Columns | None = None
    """How the training file was read."""
    files: dict[str, str] = {}
    """For each split that came from one file, that file's name."""
    kind: AnswerKind | None = None
    """How the run that holds them reads an answer out of a reply."""
    skipped: tuple[Skipped, ...] = ()
    """The rows of the files that gave no example."""
    openness: int = Field(default=0o777, exclude=True)
    """The permissions that its files all give. A run is no more open."""
    unsampled: int = 0
    """How many rows of the training file `limit` left out."""
    repeated: int = 0
    """How many were left out because the earlier run had used them."""
    unlearned: tuple[int, ...] = ()
    """The ids of the training rows that the run which holds them had to skip."""

    @classmethod
    def read(
        cls,
        source: Source,
        columns: Columns | None = None,
        *,
        seed: int = 0,
        limit: int | None = None,
        holdout: float | None = None,
        validate: float | None = None,
        test: Source | None = None,
        earlier: "Examples | None" = None,
        group_by: str | None = None,
    ) -> Self:
        """Read, sample and split. Test rows are set aside first, so validation is a share of what is left.

        Args:
            source: A path, rows in memory, a DataFrame or a Hugging Face split.
            columns: Where the examples are. Whatever it leaves unset is recognised by its name.
            seed: Another seed gives another sample and split.
            limit: The most rows to use.
            holdout: The share of rows to test on.
            validate: The share of rows to validate on.
            test: Rows to test on, in place of `holdout`.
            earlier: The examples of a run to add to. The rows that it learned from or tested on are left out, and its
                test rows serve again by default. A row with one of its inputs and another label replaces the old one.
            group_by: A column. Rows that share its value stay on one side of every split.

        Example:
            `Examples.read("tickets.csv", holdout=0.25, group_by="customer")`
        """
        if holdout and test is not None:
            raise InputError("Give --holdout or --test, not both.")
        if group_by:
            columns = (columns or Columns()).overridden(group=group_by)
        before = earlier or cls(train=())
        data = read_like(earlier, source, columns, learning=True)
        rows = _after(max(before.by_id, default=0), data.rows)
        last = max(row.id for row in rows)
        added = _add(before, rows)
        rows, held, validation = added.new, added.test, list[Row]()
        warnings, skipped = [*data.warnings, *added.warnings], list(data.skipped)
        learned = [*added.earlier, *added.again]
        if limit and rows:
            rows = sample(rows, limit, seed)
        unsampled = len(added.new) - len(rows)
        if holdout and rows:
            rows, held = _split_beside(learned, rows, holdout, seed)
        elif test is None:
            tied, rows = _tied_to(held, rows)
            held = [*held, *tied]
            if tied and not rows and not added.again:
                raise InputError(
                    "Each new row has a near-copy or a row of its group among the earlier run's test rows, so none can"
                    " be learned from. Add other rows, or give other test rows with --test."
                )
            if tied:
                warnings.append(
                    f"Added {name_rows([row.row or row.id for row in tied])} to the test rows, among which each has a"
                    " near-copy or a row of its group."
                )
        if validate:
            rows, validation = _split_beside(learned, rows, validate, seed)
        files = {"train": _name(source), "validation": _name(source) if validation else None}
        files["test"] = _name(source) if holdout else before.files.get("test")
        if test is not None:
            flags = columns and columns.model_copy(update={"feedback": None, "sheet": None, "group": None})
            tested = read_examples(test, flags, like=data.columns)
            held, files["test"] = _after(last, tested.rows), _name(test)
            warnings += [f"In the test data: {warning}" for warning in tested.warnings]
            skipped += [each.model_copy(update={"test": True}) for each in tested.skipped]
        elif not holdout:
            skipped += [each for each in before.skipped if each.test]
        remembered = data.columns if before.columns is None or (columns and columns.input) else before.columns
        return cls(
            train=tuple(sorted((*rows, *added.again), key=lambda row: row.id) if added.again else rows),
            validation=tuple(validation),
            test=tuple(held),
            earlier=tuple(added.earlier),
            replaced=(*before.replaced, *added.replaced),
            warnings=tuple(warnings),
            columns=remembered.overridden(group=data.columns.group),
            files={name: file for name, file in files.items() if file},
            skipped=tuple(skipped),
            unsampled=unsampled,
            repeated=len(data.rows) - len(added.new) - len(added.again),
            openness=openness(source, test) & before.openness,
        )

    def check_lost(self, max_skipped: float) -> None:
        """Refuse to learn if more than this share of the training file's examples could not be read."""
        lost = [each for each in self.skipped if each.lost and not each.test]
        held = self.test if self.files.get("test") == self.files.get("train") and not self.earlier else ()
        total = len(lost) + len(self.train) + len(self.validation) + len(held) + self.unsampled + self.repeated
        if len(lost) > max(1 if max_skipped else 0, max_skipped * total):
            raise TooManySkippedError(
                f"{len(lost):,} of {total:,} rows could not be read. Row {lost[0].row}: {lost[0].reason}"
                " `fgt data` lists them. To accept the loss, raise --max-skipped."
            )

    def _caption(self) -> str:
        sizes = ", ".join(f"{count:,} {name}" for name, count in Counter(name for name, _ in self.splits()).items())
        return f"Examples: {sizes or 'none'}."

    def _records(self) -> Iterator[dict[str, Any]]:
        return ({"split": name, **row.model_dump()} for name, row in self.splits())

    def splits(self) -> Iterator[tuple[str, Row]]:
        for name in ("earlier", "train", "validation", "test"):
            yield from ((name, row) for row in getattr(self, name))

    @cached_property
    def by_id(self) -> dict[int, Row]:
        return {row.id: row for _, row in self.splits()}

    @property
    def sha256(self) -> str:
        """Of the examples as read, so a CSV and a spreadsheet of the same rows agree."""
        rows = [
            (name, row.id, row.input, row.label, row.feedback, *([row.group] if row.group else []))
            for name, row in self.splits()
        ]
        return hashlib.sha256(json.dumps(rows).encode()).hexdigest()


class _Added(NamedTuple):
    """What some rows add to an earlier run."""

    new: list[Row]
    again: list[Row]
    """The rows that take the place of its training rows: their label has changed, or it had to skip them."""
    replaced: list[int]
    earlier: list[Row]
    test: list[Row]
    warnings: list[str]


def _add(before: Examples, rows: list[Row]) -> _Added:
    old = (*before.earlier, *before.train)
    if not old and not before.test:
        return _Added(rows, [], [], [], [], [])
    changes = _relabelled((*old, *before.test), rows)
    test = [_with_label(row, changes[row.id]) if row.id in changes else row for row in before.test]
    unlearned = set(before.unlearned)
    missed = {fold(row.input) for row in old} - {fold(row.input) for row in old if row.id not in unlearned}
    redone = {fold(row.input) for row in old if row.id in changes} | (missed & {fold(row.input) for row in rows})
    earlier = [row for row in old if fold(row.input) not in redone]
    known = {(fold(row.input), fold(row.label)) for row in (*earlier, *test)}
    again = [row for row in rows if fold(row.input) in redone]
    new = [row for row in rows if fold(row.input) not in redone and (fold(row.input), fold(row.label)) not in known]
    if not new and not again:
        if changes:
            raise InputError(
                "The only new labels are for the earlier run's test rows, which are never learned from. "
                "To test on them, use `fgt eval RUN --data FILE`. To learn, add other rows."
            )
        raise NothingNewError(
            "The earlier run has used all of these rows, with the same labels. Correct some, or give new rows."
        )
    warnings = list(_say_changes(before, changes))
    used = len(rows) - len(new) - len(again)
    if used:
        warnings.append(f"Left out {plural(used, 'row')} that the earlier run learned from or tested on.")
    return _Added(new, again, [row.id for row in old if fold(row.input) in redone], earlier, test, warnings)


def _tied_to(old: list[Row], rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """The rows that no split may part from one of `old`, and the others."""
    if not old:
        return [], rows
    both = [*old, *rows]
    tied = {both[position].id for members in inseparable(both) if members[0] < len(old) for position in members}
    return [row for row in rows if row.id in tied], [row for row in rows if row.id not in tied]


def _split_beside(learned: list[Row], rows: list[Row], fraction: float, seed: int) -> tuple[list[Row], list[Row]]:
    """`split`, which holds out no row that is tied to one already learned."""
    tied, free = _tied_to(learned, rows)
    if tied and not free:
        raise InputError(
            "Each new row has a near-copy or a row of its group among those learned, so none can be held out."
            " Add other rows, or leave out --holdout and --validate."
        )
    held = split(free, fraction, seed)[1]
    ids = {row.id for row in held}
    return [row for row in rows if row.id not in ids], held


def _after(last: int, rows: list[Row]) -> list[Row]:
    return [row.model_copy(update={"id": row.id + last}) for row in rows] if last else rows


def _relabelled(old: Sequence[Row], new: Sequence[Row]) -> dict[int, Row]:
    """For each old row whose input now comes only with other labels, the last new row with that input."""
    twins = by_input(new) if old else {}
    return {
        row.id: now[-1]
        for row in old
        if (now := twins.get(fold(row.input))) and all(fold(each.label) != fold(row.label) for each in now)
    }


def _with_label(row: Row, new: Row) -> Row:
    return row.model_copy(update={"label": new.label, "feedback": new.feedback})


def _say_changes(before: Examples, changes: dict[int, Row]) -> Iterator[str]:
    for rows, effect in (
        ((*before.earlier, *before.train), "Each replaces the old row and what it taught"),
        (before.test, "These are test rows, so they are tested on with the new label, and not learned from"),
    ):
        pairs = [(row, changes[row.id]) for row in rows if row.id in changes]
        said = [
            f"row {new.row or new.id} ({shorten(old.label, 30)}, now {shorten(new.label, 30)})" for old, new in pairs
        ]
        if said:
            yield f"Corrected {plural(len(said), 'label')} of the earlier run: {listed(said, 5)}. {effect}."


def _name(source: Source) -> str | None:
    """Without its folder, which would tell whoever gets the run about this machine."""
    return Path(source).name if isinstance(source, str | Path) and source != "-" else None
