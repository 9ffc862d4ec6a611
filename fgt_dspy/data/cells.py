"""Any value as the text that its owner would see, and CSV output in which text never becomes a formula."""

import ast
import csv
import datetime
import json
import math
import re
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from enum import Enum
from itertools import chain
from typing import Any, TextIO

from pydantic import BaseModel

from fgt_dspy.data import limits
from fgt_dspy.text import well_formed

_QUOTED = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_NUMPY_LIST = re.compile(rf"\[{_QUOTED}(?:\s+{_QUOTED})+\]")
_NOT_A_LITERAL = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)
_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?%?")
_FORMULA = re.compile(r"[\t\r]|\s*[-=+@＝＋－＠]")


class _WrittenNumber(float):
    """A JSON number that remembers its spelling, since the label 1.10 is not the label 1.1."""

    def __init__(self, text: str) -> None:
        self.text = text


JSON = json.JSONDecoder(parse_float=_WrittenNumber, strict=False)


def cell_text(value: Any, where: str) -> str:
    """Missing values are "", and lists and objects are JSON. The text is safe to encode and to store."""
    if type(value) is not str:
        value = value.text if isinstance(value, _WrittenNumber) else _plain(value, where, depth=1)
    if value is None:
        return ""
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else str(value)
    limits.check(where, cell=len(text))
    return well_formed(text).replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")


def structure(text: str) -> Any:
    """The list or object that a cell spells, in JSON or as pandas writes it into a CSV. None for any other cell."""
    text = text.strip()
    if not text.startswith(("[", "{")):
        return None
    with suppress(ValueError, RecursionError):
        return JSON.decode(text)
    if _NUMPY_LIST.fullmatch(text):  # It has no commas, so Python would join its items into one.
        text = f"[{','.join(re.findall(_QUOTED, text))}]"
    with suppress(*_NOT_A_LITERAL), warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(text)
    return None


def _plain(value: Any, where: str, depth: int) -> Any:
    """The value in JSON's types."""
    if depth > limits.MAX_DEPTH:
        raise limits.too_deep(where)
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, Enum):
        return _plain(value.value, where, depth)
    if isinstance(value, str | int):
        return value
    if isinstance(value, float):  # pandas turns a column of whole numbers into floats as soon as one is missing.
        return None if math.isnan(value) else int(value) if value.is_integer() and abs(value) < 1e16 else value
    if isinstance(value, BaseModel):
        value = value.model_dump(mode="json")
    if isinstance(value, Mapping):
        return {str(key): _plain(item, where, depth + 1) for key, item in value.items()}
    if isinstance(value, set | frozenset):  # Its order changes between processes, and would change the prompts.
        value = sorted(value, key=str)
    if isinstance(value, list | tuple):
        return [_plain(item, where, depth + 1) for item in value]
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return _plain(value.tolist(), where, depth + 1) if hasattr(value, "tolist") else str(value)  # NumPy has `tolist`.


def spreadsheet_safe(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run. Numbers such as -0.25 are left alone."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unguarded(cell: str) -> str:
    """Take off the apostrophe that `spreadsheet_safe` put on."""
    return cell[1:] if cell.startswith("'") and spreadsheet_safe(cell[1:]) == cell else cell


def write_csv(file: TextIO, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Write to a text stream that was opened with `newline=""`. None is an empty cell."""
    csv.writer(file).writerows(
        ["" if cell is None else spreadsheet_safe(str(cell).replace("\0", "")) for cell in row]
        for row in chain([header], rows)
    )
