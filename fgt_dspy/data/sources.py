"""Open a file, a pipe or rows in memory, and hand them to the reader for their format."""

import codecs
import dataclasses
import io
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import BaseModel

from fgt_dspy.data import limits
from fgt_dspy.data.cells import unguarded
from fgt_dspy.data.grid import distinct, read_delimited
from fgt_dspy.data.objects import fill_objects, from_columns, open_wrappers, read_json
from fgt_dspy.data.table import IN_MEMORY, WHY_PICKED, Table, quoted
from fgt_dspy.data.workbook import read_workbook
from fgt_dspy.errors import InputError

Source: TypeAlias = str | os.PathLike[str] | Iterable[Any]  # A path, "-" for standard input, or rows in memory.

_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file. Save it as xlsx or CSV, with no password",
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
    b"%PDF-": "a PDF. Export the data as CSV, xlsx or JSONL",
    b"version https://git-lfs": "a Git LFS pointer. Fetch the data with `git lfs pull`",
}
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[\[\]{"])')
_FENCED = re.compile(r"```\w*(\n.*\n)```\s*", re.DOTALL)
_NOT_ASCII = re.compile(r"[^\x00-\x7f][^\r\n]{0,30}")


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
    if not header and _is_ours(dataclasses.replace(table, columns=tuple(table.records[0].cells.values()))):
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
        return _read_parquet(table, raw)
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


def decode(raw: bytes, name: str, encoding: str | None) -> tuple[str, list[str]]:
    """The text, and a warning that names a detected encoding which is not Unicode."""
    import chardet

    # It names none for text with many terminal codes, as logs have.
    used = encoding or chardet.detect(raw, max_bytes=len(raw) + 1, prefer_superset=True)["encoding"] or "utf-8"
    try:
        # As in the files that we write, which may be given with the flag that the user's own need.
        if raw.startswith(codecs.BOM_UTF8) and not codecs.lookup(used).name.startswith("utf-8"):
            raise InputError(f"{name} is marked as UTF-8, so it is not {used}. Leave out --encoding.")
        text = raw.decode(used, "surrogatepass")
    except LookupError:
        raise InputError(f"There is no encoding {used!r}. Give --encoding one such as utf-8 or cp1250.") from None
    except UnicodeError as error:
        line = raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{name} is not text in {used}, at line {line}. Correct that line, name the file's encoding with"
            " --encoding, or export the data as UTF-8 CSV, xlsx or JSONL."
        ) from None
    if encoding or codecs.lookup(used).name.startswith("utf") or not (found := _NOT_ASCII.search(text)):
        return text, []
    sample = text[max(found.start() - 20, 0) : found.end()].splitlines()[-1]
    return text, [
        f"Read {name} as {used}, which gives {sample!r}. If that is wrong, name the encoding with --encoding,"
        " such as cp1252 (Western), cp1250 (Central European) or cp1251 (Cyrillic), or save the file as UTF-8."
    ]


def is_frame(source: Any) -> bool:
    """Whether it is a pandas, Polars or Arrow table, or a Hugging Face data set."""
    if isinstance(source, Mapping):
        return bool(source) and all(hasattr(part, "features") for part in source.values())
    return any(hasattr(source, method) for method in ("itertuples", "iter_rows", "with_format", "to_pylist"))


def memory_rows(source: Any) -> tuple[str, Iterable[Any]]:
    """The source's format, and its rows with their values as they are. None of these libraries is imported."""
    if hasattr(source, "itertuples"):  # pandas
        header = distinct(map(str, source.columns))
        return "dataframe", (dict(zip(header, row, strict=True)) for row in source.itertuples(index=False, name=None))
    if hasattr(source, "iter_rows"):  # Polars
        return "dataframe", source.iter_rows(named=True)
    if hasattr(source, "features") and hasattr(source, "with_format"):
        names = {column: getattr(feature, "names", None) for column, feature in (source.features or {}).items()}
        # Formatted for torch or NumPy, a data set would yield tensors, and might hide columns.
        return "huggingface", (_with_class_names(row, names) for row in source.with_format(None))
    if hasattr(source, "to_pylist"):  # Arrow
        return "dataframe", source.to_pylist()
    if isinstance(source, Mapping) and is_frame(source):
        splits = [str(key) for key in source]
        raise InputError(f"{IN_MEMORY} has the splits {quoted(splits)}. Pass one of them, such as data[{splits[0]!r}].")
    if isinstance(source, Mapping) and (rows := from_columns(source, IN_MEMORY)) is not None:
        return "records", rows
    if isinstance(source, Iterable) and not hasattr(source, "keys") and not isinstance(source, bytes | io.IOBase):
        return "records", map(_fields, source)
    raise InputError(
        f"Cannot read examples from this {type(source).__name__}. Pass a path, a list of dicts or of dspy.Example,"
        " a DataFrame or a Hugging Face data set."
    )


def _fields(item: Any) -> Any:
    """A pydantic model, dataclass or named tuple as a dict."""
    if isinstance(item, BaseModel):
        return dict(item)
    if dataclasses.is_dataclass(item):
        return {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}
    return item._asdict() if isinstance(item, tuple) and hasattr(item, "_asdict") else item


def _with_class_names(row: dict[str, Any], names: Mapping[str, Any]) -> dict[str, Any]:
    """Put each ClassLabel's name in place of its number. Unlabelled test splits use -1, which is not the last name."""
    numbers = {column: row[column] for column in names if names[column] and isinstance(row.get(column), int)}
    return row | {column: names[column][at] if 0 <= at < len(names[column]) else None for column, at in numbers.items()}


def _read_parquet(table: Table, raw: bytes) -> None:
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise InputError(f"{table.name} is Parquet, which needs an extra: pip install 'fgt-dspy[parquet]'") from error

    def rows() -> Iterator[dict[str, Any]]:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(raw))
        limits.check(table.name, rows=file.metadata.num_rows, columns=file.metadata.num_columns)
        # Files from the Hugging Face Hub keep their class names here.
        about = json.loads((file.schema_arrow.metadata or {}).get(b"huggingface", "{}"))
        features = about.get("info", {}).get("features", {})
        names = {column: feature.get("names") for column, feature in features.items() if isinstance(feature, dict)}
        size = 0
        for batch in file.iter_batches(batch_size=256):
            size += batch.nbytes
            limits.check(f"{table.name}, once unpacked,", size=size)
            yield from (_with_class_names(row, names) for row in batch.to_pylist())

    table.format = "parquet"
    try:
        fill_objects(table, enumerate(rows(), 1))
    except (pyarrow.ArrowException, OSError, json.JSONDecodeError) as error:
        raise InputError(f"{table.name} is a damaged Parquet file ({error}). Export it again.") from error
