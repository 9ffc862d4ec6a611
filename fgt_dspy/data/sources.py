"""Open any source and hand it to the reader for its format.

table = read_records("answers.jsonl")
"""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from fgt_dspy.data import limits
from fgt_dspy.data.cells import structure
from fgt_dspy.data.delimited import read_delimited
from fgt_dspy.data.encoding import decode
from fgt_dspy.data.exports import WRAPPERS, find_layout
from fgt_dspy.data.frames import read_memory, read_parquet
from fgt_dspy.data.json_files import read_json
from fgt_dspy.data.objects import object_table
from fgt_dspy.data.output import unguarded
from fgt_dspy.data.table import Table, quoted
from fgt_dspy.data.workbook import read_workbook
from fgt_dspy.errors import InputError

Source: TypeAlias = str | os.PathLike[str] | Iterable[Any]
"""A path, "-" for standard input, rows in memory, a DataFrame or a Hugging Face data set."""

_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file. Save it as xlsx or CSV, with no password",
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
    b"%PDF-": "a PDF. Export the data as CSV, xlsx or JSONL",
    b"version https://git-lfs": "a Git LFS pointer. Fetch the data with `git lfs pull`",
}
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[\]{"])')
_FENCED = re.compile(r"```\w*(\n.*\n)```\s*", re.DOTALL)


def read_records(
    source: Source,
    *,
    sheet: str | None = None,
    wanted: Sequence[str] = (),
    encoding: str | None = None,
    header: bool = True,
) -> Table:
    """Read a source as text cells by column. `wanted` names columns to expect, which helps to find the header."""
    if isinstance(source, str | os.PathLike):
        name = "Standard input" if source == "-" else os.fspath(source)
        table = _read_file(_read_bytes(source, name), name, sheet, wanted, encoding, header)
    else:
        table = read_memory(source, wanted)
    if table.header_row and "inputs" in table.columns and set(WRAPPERS) & set(table.columns):
        table = _unwrapped(table, wanted)
    if not header and table.records:
        named = replace(table, columns=tuple(table.records[0].cells.values()))
        if named.is_ours:
            raise InputError(f"{table.name} has the header row that fgt wrote. Leave out --no-header.")
    if table.is_ours:
        for record in table.records:
            record.cells.update({column: unguarded(cell) for column, cell in record.cells.items()})
    if not table.records:
        found = f" Its only row is {quoted(table.columns)}." if table.columns and not table.skipped else ""
        hint = " ".join(table.warnings) or "Give it named columns and at least one row under them."
        raise InputError(f"{table.name} has no rows of data.{found} {hint}")
    return table


def _unwrapped(table: Table, wanted: Sequence[str]) -> Table:
    """Open an MLflow or LangSmith data set that was saved as CSV, where its objects are text."""
    rows = [
        (number, cells | {key: structure(cells[key]) for key in ("inputs", *WRAPPERS) if key in cells})
        for number, cells in table.records
    ]
    if table.damaged or not find_layout([cells for _, cells in rows]):
        return table
    flat = object_table(rows, table.name, table.format, wanted)
    return replace(
        flat, warnings=table.warnings + flat.warnings, skipped=table.skipped + flat.skipped, sheet=table.sheet
    )


def _read_bytes(path: str | os.PathLike[str], name: str) -> bytes:
    try:
        if path == "-":
            if sys.stdin is None or sys.stdin.isatty():
                raise InputError("Nothing is piped to standard input. Pipe the data in, or give a file's path.")
            raw = sys.stdin.buffer.read(limits.MAX_BYTES + 1)
        else:
            file = Path(path).expanduser()
            if file.is_dir():
                raise InputError(f"{name} is a folder. Give the path of one data file.")
            limits.check_bytes(file.stat().st_size, name)
            with file.open("rb") as stream:
                raw = stream.read(limits.MAX_BYTES + 1)  # A pipe has no size to check beforehand.
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror or error}. Check the path of the data file.") from error
    limits.check_bytes(len(raw), name)
    return raw


def _read_file(
    raw: bytes, name: str, sheet: str | None, wanted: Sequence[str], encoding: str | None, header: bool
) -> Table:
    """Read a file in the format that its content shows: exports are often misnamed, and a pipe has no name."""
    if raw.startswith(b"PK\x03\x04"):
        return read_workbook(raw, name, sheet, wanted, header)
    if raw.startswith(b"PAR1\x15"):
        return read_parquet(raw, name, wanted)
    for signature, problem in _UNREADABLE.items():
        if raw.startswith(signature):
            raise InputError(f"{name} is {problem}.")

    text, warnings = decode(raw, name, encoding)
    del raw
    # Files joined with `cat` have a byte-order mark at the start of each part.
    text = re.sub(r"\r\r\n|\r\n?", "\n", text).replace("\n\ufeff", "\n").lstrip("\ufeff").removesuffix("\x1a")

    if text.count("\n") > limits.MAX_LINES:
        raise InputError(f"{name} has more than the limit of {limits.MAX_LINES:,} lines. Save a part of it.")
    if fenced := _FENCED.fullmatch(text):  # Saved from a chat model's reply.
        text = fenced[1]

    if _JSON_START.match(text) or Path(name).suffix.lower() in (".json", ".jsonl", ".ndjson"):
        table = read_json(text, name, sheet, wanted, header)
    else:
        table = read_delimited(text, name, wanted, header)
    table.warnings[:0] = warnings
    return table
