"""The rows of a run, in their splits.

Examples.read("tickets.csv", holdout=0.25)
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict

from fgt_dspy.data import Columns, Row, Source, read_examples, sample, split
from fgt_dspy.data.checks import by_input
from fgt_dspy.data.table import listed
from fgt_dspy.errors import InputError
from fgt_dspy.grading import AnswerKind
from fgt_dspy.runs.reading import read_like
from fgt_dspy.text import fold, plural, shorten


class Examples(BaseModel):
    """The rows of a run. No id is in two splits."""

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
    ) -> Self:
        """Read, sample and split. Test rows are set aside first, so validation is a share of what is left.

        The rows that an `earlier` run learned from or tested on are left out, and its test rows serve again by default.
        A row with one of its inputs and another label replaces the old row, in the same split.
        """
        if holdout and test is not None:
            raise InputError("Give --holdout or --test, not both.")
        before = earlier or cls(train=())
        data = read_like(earlier, source, columns, learning=True)
        rows = _after(max(before.by_id, default=0), data.rows)
        last, learned = max(row.id for row in rows), (*before.earlier, *before.train)
        changes = _relabelled((*learned, *before.test), rows)
        held = [_with_label(row, changes[row.id]) if row.id in changes else row for row in before.test]
        corrected = {fold(row.input) for row in learned if row.id in changes}
        replaced = [row.id for row in learned if fold(row.input) in corrected]
        learned = tuple(row for row in learned if fold(row.input) not in corrected)
        known = {(fold(row.input), fold(row.label)) for row in (*learned, *held)}
        corrections = [row for row in rows if fold(row.input) in corrected]
        rows = [row for row in rows if fold(row.input) not in corrected]
        rows = [row for row in rows if (fold(row.input), fold(row.label)) not in known]
        warnings = [*data.warnings, *_say_changes(before, changes)]
        if not (rows or corrections):
            if changes:
                raise InputError(
                    "The only new labels are for the earlier run's test rows, which are never learned from. "
                    "To test on them, use `fgt eval RUN --data FILE`. To learn, add other rows."
                )
            raise InputError(
                "The earlier run has used all of these rows, with the same labels. Correct some, or give new rows."
            )
        if used := len(data.rows) - len(rows) - len(corrections):
            warnings.append(f"Left out {plural(used, 'row')} that the earlier run learned from or tested on.")
        rows = sample(rows, limit, seed) if limit and rows else rows
        rows, held = split(rows, holdout, seed) if holdout and rows else (rows, held)
        rows, validation = split(rows, validate, seed) if validate else (rows, [])
        files = {"train": _name(source), "validation": _name(source) if validation else None}
        files["test"] = _name(source) if holdout else before.files.get("test")
        if test is not None:
            flags = columns and columns.model_copy(update={"feedback": None, "sheet": None})
            tested = read_examples(test, flags, like=data.columns)
            held, files["test"] = _after(last, tested.rows), _name(test)
            warnings += [f"In the test data: {warning}" for warning in tested.warnings]
        return cls(
            train=tuple(sorted((*rows, *corrections), key=lambda row: row.id) if corrections else rows),
            validation=tuple(validation),
            test=tuple(held),
            earlier=learned,
            replaced=(*before.replaced, *replaced),
            warnings=tuple(warnings),
            columns=data.columns if before.columns is None or (columns and columns.input) else before.columns,
            files={name: file for name, file in files.items() if file},
        )

    def splits(self) -> Iterator[tuple[str, Row]]:
        for name in ("earlier", "train", "validation", "test"):
            yield from ((name, row) for row in getattr(self, name))

    @cached_property
    def by_id(self) -> dict[int, Row]:
        return {row.id: row for _, row in self.splits()}

    @property
    def sha256(self) -> str:
        """Of the examples as read, so a CSV and a spreadsheet of the same rows agree."""
        rows = [(name, row.id, row.input, row.label, row.feedback) for name, row in self.splits()]
        return hashlib.sha256(json.dumps(rows).encode()).hexdigest()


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
