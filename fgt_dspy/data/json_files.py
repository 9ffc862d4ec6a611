"""JSON and JSON Lines, told apart by their content.

table = read_json('{"examples": [{"input": "1 + 1", "target": 2}]}', "a.json")
"""

import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from fgt_dspy.data import limits
from fgt_dspy.data.cells import WrittenNumber
from fgt_dspy.data.chat import chat_columns
from fgt_dspy.data.exports import find_layout
from fgt_dspy.data.grid import grid_table, text_lines
from fgt_dspy.data.names import header_evidence, name_key
from fgt_dspy.data.objects import object_table
from fgt_dspy.data.table import Table, choose_part, listed
from fgt_dspy.errors import InputError
from fgt_dspy.text import well_formed

_DECODER = json.JSONDecoder(parse_float=WrittenNumber, strict=False)
_VALUE = re.compile(r"\S")
_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
# An object with nothing nested is one piece, so that most rows cost one step.
_PIECE = re.compile(rf'\{{(?:[^"\[\]{{}}]++|{_STRING}){{0,4000}}+\}}|{_STRING}|(?P<mark>[\[\]{{}},])')
_USUAL_LISTS = {"examples", "data", "rows", "records", "items"}


def read_json(text: str, name: str, part: str | None = None, wanted: Sequence[str] = (), header: bool = True) -> Table:
    """`part` chooses among an object's lists, such as "train" and "test"."""
    _check_lengths(text, name)
    try:
        values = list(_values(text, name))
    except RecursionError:
        raise limits.too_deep(name) from None
    except ValueError as error:
        if isinstance(error, InputError):
            raise
        return _damaged_lines(text, name, error, wanted)
    if len(values) != 1:
        return object_table(((line, _spelled(value)) for line, value in values), name, "jsonl", wanted)

    rows = [_spelled(row) for row in _rows(values[0][1], name, part, wanted)]
    if rows and all(isinstance(row, list) for row in rows):
        return grid_table(text_lines(enumerate(rows, 1), name), name, "json", wanted, header)
    return object_table(enumerate(rows, 1), name, "json", wanted)


def _check_lengths(text: str, name: str) -> None:
    """Refuse an array of too many rows before it is parsed, which would take many times the file's size in memory."""
    if text.count(",") < limits.MAX_ROWS:
        return
    lengths = [0]
    for piece in _PIECE.finditer(text):
        mark = piece["mark"]
        if mark == ",":
            lengths[-1] += 1
            limits.check_shape(lengths[-1], 0, name)
        elif mark in ("[", "{"):
            lengths.append(0)
        elif mark and len(lengths) > 1:
            lengths.pop()


def _values(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """Each value with the line it starts on. jq writes one value over many lines."""
    line, previous, end, count = 1, 0, 0, 0
    while match := _VALUE.search(text, end):
        line += text.count("\n", previous, match.start())
        previous = match.start()
        value, end = _DECODER.raw_decode(text, previous)
        count += 1
        limits.check_shape(count, 0, name)
        yield line, value


def _damaged_lines(text: str, name: str, error: ValueError, wanted: Sequence[str]) -> Table:
    """Keep the good lines of a log with a few torn ones. Any other broken JSON is refused."""
    good: list[tuple[int, Any]] = []
    bad: list[tuple[int, str]] = []
    for number, line in enumerate(io.StringIO(text), 1):
        if line.strip():
            limits.check_shape(len(good) + len(bad), 0, name)
            try:
                good.append((number, _spelled(_DECODER.decode(line))))
            except RecursionError:
                raise limits.too_deep(f"{name}, row {number},") from None
            except ValueError:
                bad.append((number, well_formed(line.strip())))
    if sum(isinstance(value, dict) for _, value in good) < max(len(bad), 1):
        raise InputError(f"{name} is not valid JSON. {error}. Correct it there, or export the file again.") from error
    table = object_table(good, name, "jsonl", wanted)
    table.skip_text(bad, "not valid JSON.")
    return table


def _rows(document: Any, name: str, part: str | None, wanted: Sequence[str]) -> list[Any]:
    """The list of rows in a whole document."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if chat_columns(document, name) or find_layout([document]):
        return [document]
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [document["columns"], *document["data"]]  # pandas' orient="split".
    lists = [key for key, value in document.items() if isinstance(value, list) and value and isinstance(value[0], dict)]
    usual = [key for key in document if name_key(key) in _USUAL_LISTS and (key in lists or document[key] == [])]
    has_names = header_evidence(document, wanted)
    if usual or (lists and has_names < 2):
        return list(document[choose_part(lists if part else usual or lists, part, name, "list of rows")])
    if document and all(isinstance(value, dict) for value in document.values()):
        if has_names:  # pandas' default: {column: {index: cell}}.
            index = dict.fromkeys(key for column in document.values() for key in column)
            if all(key.isdecimal() for key in index):
                return [{column: cells.get(key) for column, cells in document.items()} for key in index]
        elif len(document) == 1 and header_evidence(inner := next(iter(document.values())), wanted) < 2:
            return _rows(inner, name, part, wanted)
        else:  # {id: row}
            return list(document.values())
    return from_columns(document, name) or [document]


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
    if isinstance(row, list):
        return [json.dumps(value) if isinstance(value, bool) else value for value in row]
    if not isinstance(row, dict):
        return row
    return {key: json.dumps(value) if isinstance(value, bool) else value for key, value in row.items()}
