"""DataFrames, Hugging Face data sets, Parquet and plain Python rows, with none of their libraries required."""

import dataclasses
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pydantic import BaseModel

from fgt_dspy.data import limits
from fgt_dspy.data.grid import distinct
from fgt_dspy.data.objects import fill_objects, from_columns
from fgt_dspy.data.table import IN_MEMORY, Table, quoted
from fgt_dspy.errors import InputError


def is_frame(source: Any) -> bool:
    """Whether it is a pandas, Polars or Arrow table, or a Hugging Face data set."""
    if isinstance(source, Mapping):
        return bool(source) and all(hasattr(part, "features") for part in source.values())
    return any(hasattr(source, method) for method in ("itertuples", "iter_rows", "with_format", "to_pylist"))


def memory_rows(source: Any) -> tuple[str, Iterable[Any]]:
    """The source's format, and its rows with their values as they are."""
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


def read_parquet(table: Table, raw: bytes) -> None:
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
