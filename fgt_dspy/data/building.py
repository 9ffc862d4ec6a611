"""Build each record's input and label, and name the rows that give none.

rows, written = examples(table, resolve(table, Columns(), labelled=True), labelled=True)
"""

import json
import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Mapping

from fgt_dspy.data import exports
from fgt_dspy.data.cells import is_error, structure, trim
from fgt_dspy.data.columns import Columns
from fgt_dspy.data.options import named_option, offered, with_options
from fgt_dspy.data.row import Row
from fgt_dspy.data.table import Record, Table, name_rows, quoted

_TOTAL = re.compile(
    r"(?:(?:grand |sub-?)?totals?|total (?:rows|count|général)|sum|count"
    r"|summe|gesamt(?:ergebnis)?|totale|totaal|合計|合计|总计)"
    r" ?:?(?: \(?\d[\d,. ]*(?:rows|records|items)?\)?)?",
    re.IGNORECASE,
)
_A_TOTAL = "a total, not an example."
# Shared by all rows: a set of their own would weigh more than their text.
_FIELDS = set(Row.model_fields)
_NUMBER = re.compile(r"[-+$€£]?\d[\d,. ]*(?:%|rows|records|items)?")


def examples(table: Table, columns: Columns, *, labelled: bool) -> tuple[list[Row], list[tuple[int, str]]]:
    """The usable rows, and each one's number with its label as written. The table's warnings name the rest."""
    rows: list[Row] = []
    written = []
    skipped: dict[str, list[int]] = defaultdict(list)
    no_input, no_label = f"no input in {quoted(columns.input)}.", f"no label in {columns.label!r}."
    skipped[no_input], skipped[no_label] = [], []
    checks = exports.check_columns(table, columns.label)
    grid, totals = table.header_row is not None, _totals(table, columns.label if labelled else None)
    titles = {column: column.removeprefix("input_") if table.is_answers else column for column in columns.input}
    from_label_studio = "annotation_id" in table.columns
    used = columns.names
    for number, cells in table.records:
        if grid and (errors := [column for column in used if is_error(cells[column])]):
            cells = cells | dict.fromkeys(errors, "")
        text = _input(cells, titles)
        label = cells[columns.label] if columns.label else ""
        answer = exports.expected_answer([cells[column] for column in checks]) if checks else label
        if from_label_studio and isinstance(several := structure(label), dict) and set(several) == {"choices"}:
            answer = json.dumps(several["choices"], ensure_ascii=False, default=str)
        problem = None
        if answer is None:
            problem = "promptfoo assertions, which give no answer to learn. Write a right answer as `equals: ANSWER`."
        if columns.options:
            options = offered(cells, columns.options)
            text = with_options(text, options)
            if text and not options:
                skipped[f"no options in {quoted(columns.options)}. Give each row from 2 to 26."].append(number)
                continue
            if answer and answer.strip() and not (answer := named_option(answer.strip(), options, columns.index_from)):
                problem = f"the label in {columns.label!r} names none of the options."
        if number in totals:
            skipped[_A_TOTAL].append(number)
        elif not text:
            skipped[no_input].append(number)
        elif labelled and not (answer and answer.strip()):
            skipped[problem or no_label].append(number)
        else:
            # An é typed as e plus an accent, as macOS may save it, is the same label.
            label = sys.intern(unicodedata.normalize("NFC", answer or ""))
            feedback = trim(cells[columns.feedback]) if columns.feedback else ""
            fields = {"input": text, "label": trim(label), "feedback": feedback or None, "row": number}
            group = sys.intern(cells[columns.group].strip()) if columns.group else ""
            rows.append(Row.model_construct(_FIELDS, id=len(rows) + 1, group=group or None, **fields))
            written.append((number, label))
    for reason, numbers in skipped.items():
        table.skip(numbers, reason, lost=reason not in (no_input, no_label, _A_TOTAL))
    return rows, written


def _input(cells: Mapping[str, str], titles: Mapping[str, str]) -> str:
    if len(titles) == 1:
        return trim(cells[next(iter(titles))])
    return "\n".join(f"{title}: {value}" for column, title in titles.items() if (value := cells[column].strip()))


def _totals(table: Table, label: str | None) -> set[int]:
    """The rows of a grid that hold a word such as "Total" and nothing else but numbers.

    Where numbers are labels, such a row may be an example. It is then kept, with a warning if it is the last.
    """
    if table.header_row is None:
        return set()
    found: list[tuple[Record, bool]] = []
    for record in table.records:
        if not _TOTAL.fullmatch(next(filter(None, map(str.strip, record.cells.values())), "")):
            continue
        (column, _), *rest = ((column, cell.strip()) for column, cell in record.cells.items() if cell.strip())
        if all(_NUMBER.fullmatch(cell) for _, cell in rest):
            # In the label's column the word may be a class, unless it stands there once, at the end.
            once = record is table.records[-1] and not found
            found.append((record, once or column != label))
    totals = [record for record, sure in found if sure]
    last = [record.row for record in totals if record is table.records[-1]]
    if not label:
        return set(last)
    if sum(bool(_NUMBER.fullmatch(record.cells[label].strip())) for record in table.head) * 2 <= len(table.head):
        return {record.row for record in totals}
    if last and table.records[-1].cells[label].strip():
        table.warnings.append(f"Check {name_rows(last)}: it looks like a total. If it is one, delete it.")
    return set()
