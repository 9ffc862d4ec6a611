"""Build each record's input and label, and name the rows that give none or look wrong."""

import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from fgt_dspy.data.copies import conflicting_twins
from fgt_dspy.data.layouts import label_reader
from fgt_dspy.data.options import named_option, not_options, offered, with_options
from fgt_dspy.data.row import Columns, Row
from fgt_dspy.data.table import SHOWN, Record, Table, listed, most, name_rows, quoted
from fgt_dspy.errors import InputError
from fgt_dspy.text import fold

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


def build_rows(table: Table, columns: Columns, *, labelled: bool) -> tuple[list[Row], list[str]]:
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
            fields["feedback"] = _trim(cells[columns.feedback]) or None if columns.feedback else None
            fields["group"] = sys.intern(cells[columns.group].strip()) or None if columns.group else None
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


def label_warnings(rows: Sequence[Row], written: Iterable[str]) -> list[str]:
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
