"""A table from one mapping a row, as Python, JSON and JSON Lines give them."""

import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from fgt_dspy.data import limits
from fgt_dspy.data.cells import JSON, cell_text, structure
from fgt_dspy.data.grid import fill_grid, text_grid
from fgt_dspy.data.layouts import SETTING, WRAPPERS, chat_key, find_layout, flatten
from fgt_dspy.data.names import header_evidence
from fgt_dspy.data.table import Record, Table, listed, name_key, name_rows
from fgt_dspy.errors import InputError
from fgt_dspy.text import well_formed

_VALUE = re.compile(r"\S")
_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
# An object with nothing nested is one piece, so that most rows cost one step.
_PIECE = re.compile(rf'\{{(?:[^"\[\]{{}}]++|{_STRING}){{0,4000}}+\}}|{_STRING}|(?P<mark>[\[\]{{}},])')
_USUAL_LISTS = {"examples", "data", "rows", "records", "items"}


def fill_objects(table: Table, items: Iterable[tuple[int, Any]], torn: Sequence[tuple[int, str]] = ()) -> None:
    """Give the table these numbered rows, flattened. `torn` are the lines that were not valid JSON."""
    columns: dict[str, str] = {}
    inputs: dict[str, None] = {}
    labels: dict[str, None] = {}
    warned = defaultdict(list)
    shapeless = []
    items = iter(items)
    first = list(islice(items, 1000))
    layout = find_layout(item for _, item in first)

    @lru_cache(maxsize=limits.MAX_COLUMNS)
    def column_for(key: str) -> str:
        """One row's `Label` and the next row's `label` are one column."""
        title = " ".join(cell_text(key, table.name).split())
        return columns.setdefault(name_key(title), title)

    for count, (number, item) in enumerate(chain(first, items), 1):
        where = f"{table.name}, row {number},"
        if isinstance(item, str) or hasattr(item, "items"):
            flat = flatten(item, layout, table.wanted, where)
            inputs |= dict.fromkeys(map(column_for, flat.inputs))
            labels |= dict.fromkeys(map(column_for, flat.labels))
            for warning in flat.warnings:
                warned[warning].append(number)
            cells: dict[str, str] = {}
            for key, value in flat.cells.items():
                column = column_for(str(key))
                cells[column_for(f"{column} (2)") if column in cells else column] = cell_text(value, where)
            table.records.append(Record(number, cells))
        else:
            shapeless.append((number, cell_text(item, where)))
        limits.check(table.name, rows=count, columns=len(columns))

    table.columns, table.labels = tuple(columns.values()), tuple(labels) if layout else None
    blank = dict.fromkeys(table.columns, "")
    for index, (number, cells) in enumerate(table.records):
        table.records[index] = Record(number, blank | cells)
    # What every chat shares is the task. What varies is part of the question.
    varied = [key for key in SETTING if len({cells.get(key) for _, cells in table.records}) > 1]
    table.inputs = tuple(dict.fromkeys((*varied, *inputs)) if inputs and "assistant" in blank else inputs)
    for lines, reason in (
        (shapeless, 'not an object such as {"input": ..., "label": ...}.'),
        (torn, "not valid JSON."),
    ):
        table.skip([number for number, _ in lines], reason)
        table.damaged += [Record(number, blank | dict.fromkeys(table.columns[:1], text)) for number, text in lines]
    table.warnings += [warning.format(rows=name_rows(numbers)) for warning, numbers in warned.items()]


def open_wrappers(table: Table) -> None:
    """Flatten an MLflow or LangSmith data set that was saved as a grid, where its objects are text."""
    wrappers = {"inputs", *WRAPPERS}.intersection(table.columns)
    if table.header_row and "inputs" in wrappers and len(wrappers) > 1 and not table.damaged:
        rows = {number: cells | {key: structure(cells[key]) for key in wrappers} for number, cells in table.records}
        if find_layout(rows.values()):
            table.header_row, table.records = None, []
            fill_objects(table, rows.items())


def read_json(table: Table, text: str, part: str | None) -> None:
    """JSON or JSON Lines, told apart by content. `part` chooses among an object's lists, such as "train" and "test"."""
    _check_lengths(text, table.name)
    try:
        values, torn = _parse(text, table.name)
    except RecursionError:
        raise limits.too_deep(table.name) from None
    table.format = "json" if len(values) == 1 and not torn else "jsonl"
    if table.format == "json":
        values = list(enumerate(_rows(table, values[0][1], part), 1))
    rows = ((number, _spelled(value)) for number, value in values)
    if table.format == "json" and values and all(isinstance(value, list) for _, value in values):
        fill_grid(table, text_grid(rows, table.name))
    else:
        fill_objects(table, rows, torn)


def _check_lengths(text: str, name: str) -> None:
    """Refuse an array of too many rows before it is parsed, which would take many times the file's size in memory."""
    lengths = [0]
    for piece in _PIECE.finditer(text) if text.count(",") >= limits.MAX_ROWS else ():
        if piece["mark"] == ",":
            lengths[-1] += 1
            limits.check(name, rows=lengths[-1])
        elif piece["mark"] in ("[", "{"):
            lengths.append(0)
        elif piece["mark"] and len(lengths) > 1:
            lengths.pop()


def _parse(text: str, name: str) -> tuple[list[tuple[int, Any]], list[tuple[int, str]]]:
    """Each value with the line that it starts on, and the few torn lines of a log. Other broken JSON is refused."""
    values: list[tuple[int, Any]] = []
    line, start, end = 1, 0, 0
    try:
        while len(values) <= limits.MAX_ROWS and (match := _VALUE.search(text, end)):  # jq spreads a value over lines.
            line, start = line + text.count("\n", start, match.start()), match.start()
            value, end = JSON.raw_decode(text, start)
            values.append((line, value))
        return values, []
    except ValueError as error:
        problem = f"{name} is not valid JSON. {error}. Correct it there, or export the file again."
    values, torn = [], list[tuple[int, str]]()
    for line, content in enumerate(map(str.strip, io.StringIO(text)), 1):
        if content:
            limits.check(name, rows=len(values) + len(torn))
            try:
                values.append((line, JSON.decode(content)))
            except ValueError:
                torn.append((line, well_formed(content)))
    if sum(isinstance(value, dict) for _, value in values) < max(len(torn), 1):
        raise InputError(problem)
    return values, torn


def _rows(table: Table, document: Any, part: str | None) -> list[Any]:
    """The list of rows in a whole document."""
    if not isinstance(document, dict) or chat_key(document) or find_layout([document]):
        return document if isinstance(document, list) else [document]
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [document["columns"], *document["data"]]  # pandas' orient="split".
    lists = [key for key, value in document.items() if isinstance(value, list) and value and isinstance(value[0], dict)]
    usual = [key for key in document if name_key(key) in _USUAL_LISTS and (key in lists or document[key] == [])]
    evidence = header_evidence(document, table.wanted)
    if usual or (lists and evidence < 2):
        return list(document[table.choose(lists if part else usual or lists, part, "list of rows")])
    inner = list(document.values())
    if not inner or not all(isinstance(value, dict) for value in inner):
        return from_columns(document, table.name) or [document]
    if not evidence:  # One more wrapper, or {id: row}.
        is_wrapper = len(inner) == 1 and header_evidence(inner[0], table.wanted) < 2
        return _rows(table, inner[0], part) if is_wrapper else inner
    index = dict.fromkeys(chain(*inner))
    if all(map(str.isdecimal, index)):  # pandas' default: {column: {index: cell}}.
        return [{column: cells.get(key) for column, cells in document.items()} for key in index]
    return [document]


def from_columns(columns: Mapping[Any, Any], name: str) -> list[dict[Any, Any]] | None:
    """The rows of `{"text": [...], "label": [...]}`, or None for a mapping of another shape."""
    if not columns or not all(isinstance(cells, list | tuple) for cells in columns.values()):
        return None
    if len({len(cells) for cells in columns.values()}) > 1:
        lengths = listed([f"{column!r} has {len(cells):,}" for column, cells in columns.items()])
        raise InputError(f"{name} has columns of different lengths: {lengths}. Give each a value for every row.")
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]


def _spelled(row: Any) -> Any:
    """Keep JSON's `true`, which Python would spell `True`."""
    if isinstance(row, dict):
        return dict(zip(row, _spelled(list(row.values())), strict=True))
    return [json.dumps(value) if isinstance(value, bool) else value for value in row] if isinstance(row, list) else row
