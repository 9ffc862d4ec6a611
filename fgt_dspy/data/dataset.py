"""Examples and questions from any source, with a warning for everything that was skipped or looks wrong."""

import io
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

from fgt_dspy.data import limits
from fgt_dspy.data.columns import resolve
from fgt_dspy.data.row import Columns, Row, Skipped
from fgt_dspy.data.rows import build_rows, label_warnings
from fgt_dspy.data.sources import Source, read_records
from fgt_dspy.data.table import Table, listed
from fgt_dspy.display import Tabular
from fgt_dspy.errors import InputError
from fgt_dspy.text import plural


@dataclass(frozen=True, repr=False)
class Dataset(Tabular):
    """The usable examples of a source, and how it was understood."""

    rows: list[Row]
    warnings: list[str]
    format: str  # csv, tsv, xlsx, json, jsonl, parquet, records, dataframe, huggingface or rows.
    columns: Columns
    skipped: tuple[Skipped, ...] = ()  # The warnings name them too.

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
    row: int
    cells: dict[str, str]
    input: str  # The text that learning would build from the row, or "" if there is nothing to ask.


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


def read_source(source: Source | Table, asked: Columns, like: Columns | None, labelled: bool) -> Table | Dataset:
    """A source's cells, unless it holds rows that were read already."""
    if isinstance(source, Dataset) and labelled and not source.label_counts:
        raise InputError("The data has no labels. Read it again with labelled=True and a label column.")
    if isinstance(source, Iterator) and not isinstance(source, io.IOBase):
        source = list(islice(source, limits.MAX_ROWS + 1))
    if isinstance(source, list | tuple) and any(isinstance(item, Row) for item in source):
        source = _from_rows(source)
    if not isinstance(source, Dataset):
        return read_table(source, asked, like=like)
    if asked.group and not any(row.group for row in source):
        raise InputError(
            f"These rows were read already, so they have no column {asked.group!r} to group by."
            f" Use read_examples(source, group_by={asked.group!r}), or give each Row its `group`."
        )
    return source


def read_examples(
    source: Source | Table,
    columns: Columns | None = None,
    *,
    labelled: bool = True,
    like: Columns | None = None,
    encoding: str | None = None,
    group_by: str | None = None,
) -> Dataset:
    """Read labelled examples, as in `read_examples("tickets.csv", Columns(label="team"), group_by="customer")`.

    Args:
        source: A path, "-" for standard input, rows in memory, a DataFrame or a Hugging Face split.
        columns: Where the examples are. Whatever it leaves unset is recognised by its name.
        labelled: False for questions. A missing label is then "".
        like: An earlier data set's `columns`, used where `columns` names none and this source has them.
        encoding: A text file's encoding. It is detected by default.
        group_by: A column. Rows that share its value stay on one side of every split.
    """
    asked = (columns or Columns()).overridden(encoding=encoding, group=group_by)
    table = read_source(source, asked, like, labelled)
    if isinstance(table, Dataset):
        return table
    found = resolve(table, asked, labelled=labelled, like=like)
    rows, written = build_rows(table, found, labelled=labelled)
    table.records = []  # The checks below need the memory.
    skipped = tuple(sorted(table.skipped, key=lambda each: each.row))
    return Dataset(rows, table.warnings + label_warnings(rows, written), table.format, found, skipped)


def read_questions(source: Source | Table, columns: Columns | None = None, *, like: Columns | None = None) -> Questions:
    """Read questions to answer, and keep the blank and skipped rows too, so that answers line up with the file."""
    table = read_table(source, columns, like=like)
    found = resolve(table, columns or Columns(), labelled=False, like=like)
    inputs = {row.row: row.input for row in build_rows(table, found, labelled=False)[0]}
    lines = [Question(row, cells, inputs.get(row, "")) for row, cells in (*table.records, *table.damaged)]
    if table.header_row is not None:
        taken = {line.row for line in lines}
        limits.check(table.name, rows=max(taken) - table.header_row)
        blank = set(range(table.header_row + 1, max(taken))) - taken
        lines += [Question(row, dict.fromkeys(table.columns, ""), "") for row in blank]
    return Questions(table.columns, sorted(lines, key=lambda line: line.row), found, table.warnings)


def _from_rows(items: Sequence[object]) -> Dataset:
    rows = [item for item in items if isinstance(item, Row)]
    if len(rows) < len(items):
        raise InputError("The data mixes Row objects with other items. Pass only Rows, or none.")
    if ids := listed([str(id) for id, times in Counter(row.id for row in rows).items() if times > 1]):
        raise InputError(f"Several rows share the id {ids}. Guidelines name their sources by id, so give each its own.")
    feedback = "feedback" if any(row.feedback for row in rows) else None
    warnings = label_warnings(rows, (row.label for row in rows))
    return Dataset(rows, warnings, "rows", Columns(input=("input",), label="label", feedback=feedback))
