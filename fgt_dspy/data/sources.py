"""Open any source and hand it to the reader for its format."""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from fgt_dspy.data import limits
from fgt_dspy.data.delimited import read_delimited
from fgt_dspy.data.encoding import decode
from fgt_dspy.data.frames import memory_rows, read_parquet
from fgt_dspy.data.objects import fill_objects, open_wrappers, read_json
from fgt_dspy.data.output import unguarded
from fgt_dspy.data.table import IN_MEMORY, WHY_PICKED, Table, quoted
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
        table = Table("Standard input" if source == "-" else os.fspath(source), wanted, header)
        _read_file(table, _read_bytes(source, table.name), sheet, encoding)
        open_wrappers(table)
    else:
        table = Table(IN_MEMORY, wanted)
        table.format, rows = memory_rows(source)
        fill_objects(table, enumerate(rows, 1))
    if not table.records:
        found = f" Its only row is {quoted(table.columns)}." if table.columns and not table.skipped else ""
        hint = " ".join(table.warnings) or "Give it named columns and at least one row under them."
        raise InputError(f"{table.name} has no rows of data.{found} {hint}")
    if not header and _is_ours(replace(table, columns=tuple(table.records[0].cells.values()))):
        raise InputError(f"{table.name} has the header row that fgt wrote. Leave out --no-header.")
    if _is_ours(table):
        for _, cells in table.records:
            cells.update({column: unguarded(cell) for column, cell in cells.items()})
    return table


def _is_ours(table: Table) -> bool:
    return table.is_answers or table.is_suspects or WHY_PICKED in table.columns


def _read_bytes(path: str | os.PathLike[str], name: str) -> bytes:
    if path == "-" and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("Nothing is piped to standard input. Pipe the data in, or give a file's path.")
    try:
        if path == "-":
            return sys.stdin.buffer.read(limits.MAX_BYTES + 1)
        if Path(path).expanduser().is_dir():
            raise InputError(f"{name} is a folder. Give the path of one data file.")
        with Path(path).expanduser().open("rb") as stream:
            return stream.read(limits.MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror or error}. Check the path of the data file.") from error


def _read_file(table: Table, raw: bytes, sheet: str | None, encoding: str | None) -> None:
    """Content decides the format: exports are often misnamed, and a pipe has no name."""
    limits.check(table.name, size=len(raw))
    if raw.startswith(b"PK\x03\x04"):
        return read_workbook(table, raw, sheet)
    if raw.startswith(b"PAR1\x15"):
        return read_parquet(table, raw)
    for signature, problem in _UNREADABLE.items():
        if raw.startswith(signature):
            raise InputError(f"{table.name} is {problem}.")

    text, table.warnings = decode(raw, table.name, encoding)
    del raw
    # Files joined with `cat` have a byte-order mark at the start of each part.
    text = re.sub(r"\r\r\n|\r\n?", "\n", text).replace("\n\ufeff", "\n").lstrip("\ufeff").removesuffix("\x1a")
    limits.check(table.name, lines=text.count("\n"))
    if fenced := _FENCED.fullmatch(text):  # Saved from a chat model's reply.
        text = fenced[1]
    if _JSON_START.match(text) or table.name.lower().endswith((".json", ".jsonl", ".ndjson")):
        return read_json(table, text, sheet)
    return read_delimited(table, text)
