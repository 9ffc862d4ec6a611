"""The rows of a run, in their splits."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, Field

from fgt_dspy.data import Columns, Row, Skipped, Source, read_examples, sample, split
from fgt_dspy.data.copies import inseparable
from fgt_dspy.data.table import listed, name_rows
from fgt_dspy.display import Tabular
from fgt_dspy.errors import InputError
from fgt_dspy.files import openness
from fgt_dspy.grading import AnswerKind
from fgt_dspy.learning.starting import check_lost
from fgt_dspy.runs.reading import read_like
from fgt_dspy.text import fold, plural, shorten

_TIED = "has a near-copy or a row of its group"


class NothingNewError(InputError):
    """The run to add to has used all of the rows already."""


class Examples(Tabular, BaseModel, frozen=True):
    """The rows of a run. No id is in two splits. `Examples.read` makes them from a file."""

    train: tuple[Row, ...]
    validation: tuple[Row, ...] = ()
    test: tuple[Row, ...] = ()
    earlier: tuple[Row, ...] = ()  # The training rows of the runs that this one adds to.
    validated: tuple[Row, ...] = ()  # Their validation rows, which chose guidelines and so are no fair test.
    replaced: tuple[int, ...] = ()  # The ids of earlier rows that are gone, as a later row corrected their label.
    unlearned: tuple[int, ...] = ()  # The ids of the training rows that the run which holds them had to skip.
    skipped: tuple[Skipped, ...] = ()  # The rows of the files that gave no example.
    unsampled: int = 0  # How many rows of the training file `limit` left out.
    repeated: int = 0  # How many were left out because the earlier run had used them.
    warnings: tuple[str, ...] = ()
    columns: Columns | None = None  # How the training file was read.
    files: dict[str, str] = {}  # For each split that came from one file, that file's name.
    kind: AnswerKind | None = None  # How the run that holds them reads an answer out of a reply.
    openness: int = Field(default=0o777, exclude=True)  # The permissions that its files all give. A run gives no more.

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
        """Read, sample and split, as in `Examples.read("tickets.csv", holdout=0.25)`.

        Args:
            source, columns, group_by: As for `read_examples`.
            limit, seed: The most rows to use. Another seed gives another sample and split.
            holdout, validate: The share of rows to test on, and the share of the rest to validate on.
            test: Rows to test on, in place of `holdout`.
            earlier: The examples of a run to add to. The rows that it learned from or tested on are left out, and its
                test rows serve again by default. A row with one of its inputs and another label replaces the old one.
        """
        if holdout and test is not None:
            raise InputError("Give --holdout or --test, not both.")
        asked, before = (columns or Columns()).overridden(group=group_by), earlier or Examples(train=())
        data = read_like(earlier, source, asked, learning=True)
        given = _after(max(before.by_id, default=0), data.rows)
        new, kept = _add(before, given) if earlier else (given, before)
        rows = sample(new, limit, seed) if limit else new
        unsampled, learned = len(new) - len(rows), [*kept.earlier, *kept.train]
        warnings, skipped = [*data.warnings, *kept.warnings], list(data.skipped)
        if test is not None:
            flags = asked.model_copy(update={"feedback": None, "sheet": None, "group": None})
            tested = read_examples(test, flags, like=data.columns)
            held = _after(max(row.id for row in given), tested.rows)
            warnings += [f"In the test data: {warning}" for warning in tested.warnings]
            skipped += [each.model_copy(update={"test": True}) for each in tested.skipped]
        elif holdout and rows:
            rows, held = _split_beside([*learned, *kept.validated], rows, holdout, seed)
        else:
            tied, rows = _tied_to(kept.test, rows)
            held = [*kept.test, *tied]
            skipped += [each for each in before.skipped if each.test and not holdout]
            if tied and not rows and not kept.train:
                raise InputError(
                    f"Each new row {_TIED} among the earlier run's test rows, so none can be learned from."
                    " Add other rows, or give other test rows with --test."
                )
            if numbers := [row.row or row.id for row in tied]:
                warnings.append(f"Added {name_rows(numbers)} to the test rows, among which each {_TIED}.")
        rows, validation = _split_beside(learned, rows, validate, seed) if validate else (rows, [])
        files = {"train": _name(source), "validation": _name(source) if validation else None}
        files["test"] = before.files.get("test") if test is None and not holdout else _name(source if holdout else test)
        remembered = before.columns if before.columns and not asked.input else data.columns
        return cls(
            train=tuple(sorted((*rows, *kept.train), key=lambda row: row.id) if kept.train else rows),
            validation=tuple(validation),
            test=tuple(held),
            earlier=kept.earlier,
            validated=kept.validated,
            replaced=kept.replaced,
            skipped=tuple(skipped),
            unsampled=unsampled,
            repeated=kept.repeated,
            warnings=tuple(warnings),
            columns=remembered.overridden(group=data.columns.group),
            files={name: file for name, file in files.items() if file},
            openness=openness(source, test) & before.openness,
        )

    def check_lost(self, max_skipped: float) -> None:
        """Refuse to learn if more than this share of the training file's examples could not be read."""
        held = self.test if self.files.get("test") == self.files.get("train") and not self.earlier else ()
        usable = len(self.train) + len(self.validation) + len(held) + self.unsampled + self.repeated
        check_lost(self.skipped, usable, max_skipped)

    def _caption(self) -> str:
        sizes = ", ".join(f"{count:,} {name}" for name, count in Counter(name for name, _ in self.splits()).items())
        return f"Examples: {sizes or 'none'}."

    def _records(self) -> Iterator[dict[str, Any]]:
        return ({"split": name, **row.model_dump()} for name, row in self.splits())

    def splits(self) -> Iterator[tuple[str, Row]]:
        for name in ("earlier", "validated", "train", "validation", "test"):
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


def _add(before: Examples, rows: list[Row]) -> tuple[list[Row], Examples]:
    """The rows that are new to a run, and what is kept of it.

    The `train` rows of that take the place of old ones, whose label has changed or which the run had to skip.
    """
    old, unlearned = (*before.earlier, *before.train), set(before.unlearned)
    latest = {fold(row.input): row for row in rows}
    given = {_case(row) for row in rows}
    recurring = [row for row in (*old, *before.test) if fold(row.input) in latest]
    changes = {row: latest[fold(row.input)] for row in recurring if _case(row) not in given}
    missed = {fold(row.input) for row in old} - {fold(row.input) for row in old if row.id not in unlearned}
    redone = {fold(row.input) for row in old if row in changes} | missed.intersection(latest)
    earlier = [row for row in old if fold(row.input) not in redone]
    test = [_relabelled(row, changes.get(row, row)) for row in before.test]
    known = {_case(row) for row in (*earlier, *test)}
    again = [row for row in rows if fold(row.input) in redone]
    new = [row for row in rows if fold(row.input) not in redone and _case(row) not in known]
    repeated = len(rows) - len(new) - len(again)
    if repeated == len(rows) and changes:
        raise InputError(
            "The only new labels are for the earlier run's test rows, which are never learned from. "
            "To test on them, use `fgt eval RUN --data FILE`. To learn, add other rows."
        )
    if repeated == len(rows):
        fix = "Correct some, or give new rows."
        raise NothingNewError(f"The earlier run has used all of these rows, with the same labels. {fix}")
    warnings = []
    for changed, effect in (
        (old, "Each replaces the old row and what it taught"),
        (before.test, "These are test rows, so they are tested on with the new label, and not learned from"),
    ):
        pairs = [(row, changes[row]) for row in changed if row in changes]
        if said := [f"row {b.row or b.id} ({shorten(a.label, 30)}, now {shorten(b.label, 30)})" for a, b in pairs]:
            warnings.append(f"Corrected {plural(len(said), 'label')} of the earlier run: {listed(said, 5)}. {effect}.")
    if repeated:
        warnings.append(f"Left out {plural(repeated, 'row')} that the earlier run learned from or tested on.")
    validated = {fold(row.input): row for row in (*before.validated, *before.validation)}
    replaced = (*before.replaced, *(row.id for row in old if fold(row.input) in redone))
    splits = {"train": again, "test": test, "earlier": earlier, "validated": validated.values()}
    return new, Examples.model_validate(splits | {"replaced": replaced, "repeated": repeated, "warnings": warnings})


def _case(row: Row) -> tuple[str, str]:
    return fold(row.input), fold(row.label)


def _relabelled(row: Row, like: Row) -> Row:
    return row.model_copy(update={"label": like.label, "feedback": like.feedback})


def _tied_to(old: Sequence[Row], rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """The rows that no split may part from one of `old`, and the others."""
    both = [*old, *rows] if old else []
    tied = {both[position].id for members in inseparable(both) if members[0] < len(old) for position in members}
    return [row for row in rows if row.id in tied], [row for row in rows if row.id not in tied]


def _split_beside(learned: list[Row], rows: list[Row], fraction: float, seed: int) -> tuple[list[Row], list[Row]]:
    """`split`, which holds out no row that is tied to one already learned."""
    tied, free = _tied_to(learned, rows)
    if tied and not free:
        fix = "Add other rows, or leave out --holdout and --validate."
        raise InputError(f"Each new row {_TIED} among those learned, so none can be held out. {fix}")
    held = split(free, fraction, seed)[1]
    ids = {row.id for row in held}
    return [row for row in rows if row.id not in ids], held


def _after(last: int, rows: list[Row]) -> list[Row]:
    return [row.model_copy(update={"id": row.id + last}) for row in rows] if last else rows


def _name(source: Source | None) -> str | None:
    """Without its folder, which would tell whoever gets the run about this machine."""
    return Path(source).name if isinstance(source, str | Path) and source != "-" else None
