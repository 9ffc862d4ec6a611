"""Examples and questions from any source, with a warning for every row that was skipped or looks wrong."""

import io
import re
import sys
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

from fgt_dspy.data import limits
from fgt_dspy.data.columns import resolve
from fgt_dspy.data.copies import conflicting_twins
from fgt_dspy.data.layouts import label_reader
from fgt_dspy.data.options import named_option, not_options, offered, with_options
from fgt_dspy.data.row import Columns, Row, Skipped
from fgt_dspy.data.sources import Source, read_records
from fgt_dspy.data.table import SHOWN, Record, Table, listed, most, name_rows, quoted
from fgt_dspy.display import Tabular
from fgt_dspy.errors import InputError
from fgt_dspy.text import fold, plural

_FORMULA_ERROR = re.compile(
    r"#(?:N/[ADB]|NV|[¡¿]?(?:REF|VALUE|DIV/0|NAME|NUM|NULL|SPILL|CALC|FIELD|ERROR|BEZUG|WERT|ZAHL|VALEUR|NOM|NOMBRE|VALOR"
    r"|VALORE|RIF|NOME)[!?])|Err:5\d\d"
)
_TOTAL = re.compile(
    r"(?i)(?:(?:grand |sub-?)?totals?|total (?:rows|count|général)|sum|count|summe|gesamt(?:ergebnis)?|totale|totaal"
    r"|合計|合计|总计) ?:?(?: \(?\d[\d,. ]*(?:rows|records|items)?\)?)?"
)
_NUMBER = re.compile(r"[-+$€£]?\d[\d,. ]*(?:%|rows|records|items)?")
_A_TOTAL = "a total, not an example."
_ASSERTIONS = "promptfoo assertions, which give no answer to learn. Write a right answer as `equals: ANSWER`."
_FIELDS = set(Row.model_fields)  # Shared by all rows: a set of their own would weigh more than their text.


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
    rows, written = _build_rows(table, found, labelled=labelled)
    table.records = []  # The checks below need the memory.
    skipped = tuple(sorted(table.skipped, key=lambda each: each.row))
    return Dataset(rows, table.warnings + _label_warnings(rows, written), table.format, found, skipped)


def read_questions(source: Source | Table, columns: Columns | None = None, *, like: Columns | None = None) -> Questions:
    """Read questions to answer, and keep the blank and skipped rows too, so that answers line up with the file."""
    table = read_table(source, columns, like=like)
    found = resolve(table, columns or Columns(), labelled=False, like=like)
    inputs = {row.row: row.input for row in _build_rows(table, found, labelled=False)[0]}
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
    warnings = _label_warnings(rows, (row.label for row in rows))
    return Dataset(rows, warnings, "rows", Columns(input=("input",), label="label", feedback=feedback))


def _build_rows(table: Table, columns: Columns, *, labelled: bool) -> tuple[list[Row], list[str]]:
    """The usable rows, and their labels before the space round them was dropped. The table's warnings name the rest."""
    rows, written = list[Row](), list[str]()
    no_input, no_label = f"no input in {quoted(columns.input)}.", f"no label in {columns.label!r}."
    skipped: dict[str, list[int]] = defaultdict(list, {no_input: [], no_label: []})
    label_in, totals = label_reader(table, columns.label), _totals(table, columns.label if labelled else None)
    titles = {column: column.removeprefix("input_") if table.is_answers else column for column in columns.input}
    from_sheet = columns.names if table.header_row is not None else []
    for number, cells in table.records:
        cells = cells | {column: "" for column in from_sheet if _FORMULA_ERROR.fullmatch(cells[column].strip())}
        text, label = _input(cells, titles), label_in(cells)
        unlabelled = _ASSERTIONS if label is None else no_label
        options = offered(cells, columns.options) if columns.options else {}
        if options and label and label.strip():
            label = named_option(label.strip(), options, columns.index_from)
            unlabelled = f"the label in {columns.label!r} names none of the options."
        # An é typed as e plus an accent, as macOS may save it, is the same label.
        label = sys.intern(unicodedata.normalize("NFC", label or ""))
        if text and columns.options and not options:
            skipped[f"no options in {quoted(columns.options)}. Give each row from 2 to 26."].append(number)
        elif number in totals:
            skipped[_A_TOTAL].append(number)
        elif not text or (labelled and not label.strip()):
            skipped[unlabelled if text else no_input].append(number)
        else:
            fields: dict[str, Any] = {"id": len(rows) + 1, "row": number, "label": _trim(label)}
            fields["input"] = with_options(text, options) if options else text
            fields["feedback"] = (columns.feedback and _trim(cells[columns.feedback])) or None
            fields["group"] = (columns.group and sys.intern(cells[columns.group].strip())) or None
            rows.append(Row.model_construct(_FIELDS, **fields))
            written.append(label)
    for reason, numbers in skipped.items():
        table.skip(numbers, reason, lost=reason not in (no_input, no_label, _A_TOTAL))
    if not rows:
        raise InputError(f"{table.name} has no usable rows. {' '.join(table.warnings)} {table.listing}")
    return rows, written


def _input(cells: dict[str, str], titles: dict[str, str]) -> str:
    if len(titles) == 1:
        return _trim(cells[next(iter(titles))])
    return "\n".join(f"{title}: {cells[column].strip()}" for column, title in titles.items() if cells[column].strip())


def _trim(text: str) -> str:
    """Drop the space round a cell, except the first line's indent in a block of indented lines, such as code."""
    core = text.strip()
    if "\n " in core or "\n\t" in core:
        return text[: len(text) - len(text.lstrip())].rpartition("\n")[2] + core
    return core


def _totals(table: Table, label: str | None) -> set[int]:
    """The totals in a grid. Where numbers are labels, one may be an example, so it is kept."""
    found = list(filter(_is_total, table.records)) if table.header_row is not None else []
    last = table.records[-1:]
    if not label or not found:
        return {record.row for record in last if record in found}
    if found != last:  # In the label's column the word may be a class, unless it stands there once, at the end.
        found = [record for record in found if not _TOTAL.fullmatch(record.cells[label].strip())]
    if not most(map(_NUMBER.fullmatch, table.head(label))):
        return {record.row for record in found}
    if found[-1:] == last and last[0].cells[label].strip():
        table.warnings.append(f"Check row {last[0].row}: it looks like a total. If it is one, delete it.")
    return set()


def _is_total(record: Record) -> bool:
    """Whether it holds a word such as "Total", and after it nothing but numbers."""
    cells = filter(None, map(str.strip, record.cells.values()))
    return bool(_TOTAL.fullmatch(next(cells, ""))) and all(map(_NUMBER.fullmatch, cells))


def _label_warnings(rows: Sequence[Row], written: Iterable[str]) -> list[str]:
    """The faults that lie between rows. `written` holds each row's label as it was typed."""
    by_label = defaultdict(list)
    for row, label in zip(rows, written, strict=True):
        by_label[label].append(row)
    alike = defaultdict(list)
    for label in by_label:
        alike[fold(unicodedata.normalize("NFKC", label)).removesuffix(".")].append(label)
    spellings = [labels for key, labels in alike.items() if key and len(labels) > 1]
    twins, odd, warnings = conflicting_twins(rows), not_options(rows), []

    for group in twins[:SHOWN]:
        labels = quoted(list(dict.fromkeys(row.label for row in group)))
        warnings.append(f"The same input has conflicting labels in {_where(group)}: {labels}.")
    if others := [row for group in twins[SHOWN:] for row in group]:
        warnings.append(f"Inputs with conflicting labels: {len(twins) - SHOWN:,} more, in {_where(others)}.")
    for spelled in spellings[:SHOWN]:
        labels = listed([f"{quoted([label])} ({_where(by_label[label])})" for label in spelled])
        warnings.append(f"These labels differ only in case, spacing or a full stop: {labels}.")
    if others := [by_label[label][0] for spelled in spellings[SHOWN:] for label in spelled]:
        warnings.append(f"Labels spelled in several ways: {len(spellings) - SHOWN:,} more, as in {_where(others)}.")
    if odd:
        problem = "the label is neither a letter like the others nor an option's text"
        warnings.append(f"Check {_where(odd)}: {problem} ({quoted([row.label for row in odd], 3)}).")
    return warnings


def _where(rows: Iterable[Row]) -> str:
    return name_rows([row.row or row.id for row in rows])
