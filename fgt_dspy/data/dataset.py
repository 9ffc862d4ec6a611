"""Examples from any source, with a warning for everything that was skipped or looks wrong.

data = read_examples("tickets.csv")
print(len(data.rows), data.label_counts, data.warnings)
"""

import io
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

from fgt_dspy.data import limits
from fgt_dspy.data.building import examples
from fgt_dspy.data.checks import conflicting_twins, label_spellings, not_options
from fgt_dspy.data.columns import Columns, resolve
from fgt_dspy.data.row import Row, Skipped
from fgt_dspy.data.sources import Source, read_records
from fgt_dspy.data.table import SHOWN, Table, listed, name_rows, quoted
from fgt_dspy.display import Tabular
from fgt_dspy.errors import InputError
from fgt_dspy.text import plural


@dataclass(frozen=True, repr=False)
class Dataset(Tabular):
    """The usable examples of a source, and how it was understood."""

    rows: list[Row]
    warnings: list[str]
    format: str
    """csv, tsv, xlsx, json, jsonl, parquet, records, dataframe, huggingface or rows."""
    columns: Columns
    skipped: tuple[Skipped, ...] = ()
    """The rows that gave no example, each with its reason. The warnings name them too."""

    @property
    def label_counts(self) -> dict[str, int]:
        """Rows for each label, commonest first."""
        return dict(Counter(row.label for row in self.rows if row.label).most_common())

    def _caption(self) -> str:
        read = f"{plural(len(self.rows), 'example')} with {plural(len(self.label_counts), 'label')} ({self.format})."
        return "\n".join([read, *self.warnings[:3]])

    def _records(self) -> Iterator[dict[str, Any]]:
        return (row.model_dump() for row in self.rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


class Question(NamedTuple):
    """One row of a file of questions."""

    row: int
    cells: dict[str, str]
    input: str
    """The text that learning would build from the row, or "" if there is nothing to ask."""


class Questions(NamedTuple):
    """Every row and column of a source, in order."""

    header: tuple[str, ...]
    lines: list[Question]
    columns: Columns
    warnings: list[str]


def read_table(source: Source | Table, columns: Columns | None = None, *, like: Columns | None = None) -> Table:
    """Read a source's cells as `read_examples` does, which then takes the table in place of the source."""
    if isinstance(source, Table):
        return replace(source, warnings=list(source.warnings), skipped=list(source.skipped))
    asked = columns or Columns()
    wanted = asked.names + (like.names if like else [])
    return read_records(source, sheet=asked.sheet, wanted=wanted, encoding=asked.encoding, header=asked.header)


def read_examples(
    source: Source | Table,
    columns: Columns | None = None,
    *,
    labelled: bool = True,
    like: Columns | None = None,
    encoding: str | None = None,
    group_by: str | None = None,
) -> Dataset:
    """Read labelled examples.

    Args:
        source: A path, "-" for standard input, rows in memory, a DataFrame or a Hugging Face split.
        columns: Where the examples are. Whatever it leaves unset is recognised by its name.
        labelled: False for questions. A missing label is then "".
        like: An earlier data set's `columns`, used where `columns` names none and this source has them.
        encoding: A text file's encoding. It is detected by default.
        group_by: A column. Rows that share its value stay on one side of every split.

    Example:
        `data = read_examples("tickets.csv", Columns(input="ticket", label="team"), group_by="customer")`
    """
    asked = (columns or Columns()).overridden(encoding=encoding, group=group_by)
    if isinstance(source, Dataset):
        if labelled and not any(row.label for row in source.rows):
            raise InputError("The data has no labels. Read it again with labelled=True and a label column.")
        _require_groups(source.rows, asked)
        return source
    if isinstance(source, Iterator) and not isinstance(source, io.IOBase):
        source = list(islice(source, limits.MAX_ROWS + 1))
    if isinstance(source, list | tuple) and any(isinstance(item, Row) for item in source):
        data = _from_rows(source)
        _require_groups(data.rows, asked)
        return data
    table = read_table(source, asked, like=like)
    found = resolve(table, asked, labelled=labelled, like=like)
    rows, written = examples(table, found, labelled=labelled)
    if not rows:
        raise InputError(f"{table.name} has no usable rows. {' '.join(table.warnings)} {table.listing}")
    table.records = []  # The checks below need the memory.
    skipped = tuple(sorted(table.skipped, key=lambda each: each.row))
    return Dataset(rows, table.warnings + _label_warnings(rows, written), table.format, found, skipped)


def read_questions(source: Source | Table, columns: Columns | None = None, *, like: Columns | None = None) -> Questions:
    """Read questions to answer, and keep the blank and skipped rows too, so that answers line up with the file."""
    table = read_table(source, columns, like=like)
    found = resolve(table, columns or Columns(), labelled=False, like=like)
    inputs = {row.row: row.input for row in examples(table, found, labelled=False)[0]}
    if not inputs:
        raise InputError(f"{table.name} has no usable rows. {' '.join(table.warnings)} {table.listing}")
    lines = [Question(number, cells, inputs.get(number, "")) for number, cells in table.records]
    lines += [Question(number, cells, "") for number, cells in table.damaged]
    if table.header_row is not None:
        taken = {line.row for line in lines}
        limits.check_shape(max(taken) - table.header_row, 0, table.name)
        blank = (number for number in range(table.header_row + 1, max(taken)) if number not in taken)
        lines += [Question(number, dict.fromkeys(table.columns, ""), "") for number in blank]
    return Questions(table.columns, sorted(lines, key=lambda line: line.row), found, table.warnings)


def _require_groups(rows: Sequence[Row], asked: Columns) -> None:
    if asked.group and not any(row.group for row in rows):
        raise InputError(
            f"These rows were read already, so they have no column {asked.group!r} to group by."
            f" Use read_examples(source, group_by={asked.group!r}), or give each Row its `group`."
        )


def _from_rows(items: Sequence[object]) -> Dataset:
    rows = [item for item in items if isinstance(item, Row)]
    if len(rows) < len(items):
        raise InputError("The data mixes Row objects with other items. Pass only Rows, or none.")
    if repeated := [str(id) for id, times in Counter(row.id for row in rows).items() if times > 1]:
        raise InputError(
            f"Several rows share the id {listed(repeated)}. Guidelines name their sources by id, so give each its own."
        )
    warnings = _label_warnings(rows, [(row.row or row.id, row.label) for row in rows])
    feedback = "feedback" if any(row.feedback for row in rows) else None
    return Dataset(rows, warnings, "rows", Columns(input=("input",), label="label", feedback=feedback))


def _label_warnings(rows: Sequence[Row], written: Sequence[tuple[int, str]]) -> list[str]:
    """`written` holds each label with its row number, before the space round it was dropped."""
    twins = conflicting_twins(rows)
    spellings = label_spellings(written)
    warnings = [
        f"The same input has conflicting labels in {name_rows([row.row or row.id for row in group])}:"
        f" {quoted(list(dict.fromkeys(row.label for row in group)))}."
        for group in twins[:SHOWN]
    ]
    if len(twins) > SHOWN:
        others = [row.row or row.id for group in twins[SHOWN:] for row in group]
        warnings.append(f"Inputs with conflicting labels: {len(twins) - SHOWN:,} more, in {name_rows(others)}.")
    warnings += [
        "These labels differ only in case, spacing or a full stop: "
        + listed([f"{quoted([label])} ({name_rows(numbers)})" for label, numbers in group.items()])
        + "."
        for group in spellings[:SHOWN]
    ]
    if len(spellings) > SHOWN:
        others = [numbers[0] for group in spellings[SHOWN:] for numbers in group.values()]
        warnings.append(f"Labels spelled in several ways: {len(spellings) - SHOWN:,} more, as in {name_rows(others)}.")
    if odd := not_options(rows):
        warnings.append(
            f"Check {name_rows([row.row or row.id for row in odd])}: the label is neither a letter like the others nor"
            f" an option's text ({quoted([row.label for row in odd], 3)})."
        )
    return warnings
