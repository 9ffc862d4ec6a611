"""Any value as the text that its owner would see.

cell_text(3.0, "row 2") == "3"
"""

import ast
import datetime
import json
import math
import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum
from typing import Any, Self

from pydantic import BaseModel

from fgt_dspy.data import limits
from fgt_dspy.text import well_formed

_QUOTED = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_NUMPY_LIST = re.compile(rf"\[{_QUOTED}(?:\s+{_QUOTED})+\]")
_ERROR = re.compile(
    r"#(?:N/[ADB]|NV|[¡¿]?(?:REF|VALUE|DIV/0|NAME|NUM|NULL|SPILL|CALC|FIELD|ERROR|BEZUG|WERT|ZAHL|VALEUR|NOM|NOMBRE|VALOR"
    r"|VALORE|RIF|NOME)[!?])|Err:5\d\d"
)


class WrittenNumber(float):
    """A JSON number that remembers its spelling, since the label 1.10 is not the label 1.1."""

    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number


def cell_text(value: Any, where: str) -> str:
    """Missing values are "", and lists and objects are JSON. The text is safe to encode and to store."""
    text = value if type(value) is str else _spell(value, where)
    if len(text) > limits.MAX_CELL:
        raise limits.cell_too_long(where)
    return well_formed(text).replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")


def trim(text: str) -> str:
    """Drop the space round a cell, except the first line's indent in a block of indented lines, such as code."""
    core = text.strip()
    if "\n " in core or "\n\t" in core:
        return text[: len(text) - len(text.lstrip())].rpartition("\n")[2] + core
    return core


def is_error(text: str) -> bool:
    """Whether a cell is a formula's error, such as `#N/A`, which a sheet's CSV export holds as text."""
    return len(text) < 20 and bool(_ERROR.fullmatch(text.strip()))


def structure(text: str) -> Any:
    """The list or object that a cell spells, in JSON or as pandas writes it into a CSV. None for any other cell."""
    text = text.strip()
    if not text.startswith(("[", "{")):
        return None
    with suppress(ValueError, RecursionError):
        return json.loads(text, parse_float=WrittenNumber, strict=False)
    if _NUMPY_LIST.fullmatch(text):  # It has no commas, so Python would join its items into one.
        text = f"[{','.join(re.findall(_QUOTED, text))}]"
    with (
        suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        return ast.literal_eval(text)
    return None


def _spell(value: Any, where: str) -> str:
    if isinstance(value, WrittenNumber):
        return value.text
    plain = _plain(value, where, depth=1)
    if plain is None:
        return ""
    return json.dumps(plain, ensure_ascii=False) if isinstance(plain, list | dict) else str(plain)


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
    if isinstance(value, float):
        # pandas turns a column of whole numbers into floats as soon as one is missing.
        return None if math.isnan(value) else int(value) if value.is_integer() and abs(value) < 1e16 else value
    if isinstance(value, BaseModel):
        value = value.model_dump(mode="json")
    if isinstance(value, Mapping):
        return {str(key): _plain(item, where, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        # A set's order changes from one process to the next, and would change the prompts with it.
        items = value if isinstance(value, list | tuple) else sorted(value, key=str)
        return [_plain(item, where, depth + 1) for item in items]
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if hasattr(value, "tolist"):  # NumPy
        return _plain(value.tolist(), where, depth + 1)
    return str(value)
