"""The rows of a run, in their splits.

Examples.read("tickets.csv", holdout=0.25)
"""

import hashlib
import json
from collections.abc import Iterator
from functools import cached_property
from typing import Self

from pydantic import BaseModel, ConfigDict

from fgt_dspy.data import Columns, Row, Source, read_examples, sample, split
from fgt_dspy.errors import InputError


class Examples(BaseModel):
    """The rows of a run. No id is in two splits."""

    model_config = ConfigDict(frozen=True)

    train: tuple[Row, ...]
    validation: tuple[Row, ...] = ()
    test: tuple[Row, ...] = ()
    earlier: tuple[Row, ...] = ()
    """The training rows of the run that this one adds to."""
    warnings: tuple[str, ...] = ()
    columns: Columns | None = None
    """How the training file was read."""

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
        """
        if holdout and test is not None:
            raise InputError("Give --holdout or --test, not both.")
        data = read_examples(source, columns)
        learned, held = ((*earlier.earlier, *earlier.train), list(earlier.test)) if earlier else ((), [])
        warnings, last = list(data.warnings), max(earlier.by_id) if earlier else 0
        known = {(row.input, row.label) for row in (*learned, *held)}
        rows = _after(last, [row for row in data.rows if (row.input, row.label) not in known])
        if not rows:
            raise InputError("The earlier run has used all of these rows. Give new ones, or drop --from.")
        if len(rows) < len(data.rows):
            warnings.append(
                f"Left out {len(data.rows) - len(rows):,} rows that the earlier run learned from or tested on."
            )
        last = max(row.id for row in rows)
        rows = sample(rows, limit, seed) if limit else rows
        rows, held = split(rows, holdout, seed) if holdout else (rows, held)
        rows, validation = split(rows, validate, seed) if validate else (rows, [])
        if test is not None:
            tested = read_examples(test, columns and columns.model_copy(update={"feedback": None, "sheet": None}))
            held = _after(last, tested.rows)
            warnings += [f"In the test data: {warning}" for warning in tested.warnings]
        return cls.model_validate(
            {"train": rows, "validation": validation, "test": held, "earlier": learned, "warnings": warnings}
            | {"columns": data.columns}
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
