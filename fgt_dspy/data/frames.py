"""DataFrames, Hugging Face data sets, Parquet and plain Python rows, with none of their libraries required.

table = read_memory(pandas.DataFrame({"text": ["Hello"], "label": ["greeting"]}))
"""

import dataclasses
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from fgt_dspy.data import limits
from fgt_dspy.data.grid import distinct
from fgt_dspy.data.json_files import from_columns
from fgt_dspy.data.objects import object_table
from fgt_dspy.data.table import Table, quoted
from fgt_dspy.errors import InputError

IN_MEMORY = "The data"


def read_memory(source: Any, wanted: Sequence[str] = ()) -> Table:
    format, rows = memory_rows(source)
    table = object_table(enumerate(rows, 1), IN_MEMORY, format, wanted)
    table.in_memory = True
    return table


def is_frame(source: Any) -> bool:
    """Whether it is a pandas, Polars or Arrow table, or a Hugging Face data set."""
    if isinstance(source, Mapping):
        return bool(source) and all(hasattr(part, "features") for part in source.values())
    return any(hasattr(source, method) for method in ("itertuples", "iter_rows", "with_format", "to_pylist"))


def memory_rows(source: Any) -> tuple[str, Iterable[Any]]:
    """The source's format, and its rows with their values as they are."""
    if hasattr(source, "itertuples"):  # pandas
        header = distinct([str(column) for column in source.columns])
        return "dataframe", (dict(zip(header, row, strict=True)) for row in source.itertuples(index=False, name=None))
    if hasattr(source, "iter_rows"):  # Polars
        return "dataframe", source.iter_rows(named=True)
    if hasattr(source, "features") and hasattr(source, "with_format"):
        names = {column: getattr(feature, "names", None) for column, feature in (source.features or {}).items()}
        # Formatted for torch or NumPy, a data set would yield tensors, and might hide columns.
        return "huggingface", _with_class_names(source.with_format(None), names)
    if hasattr(source, "to_pylist"):  # Arrow
        return "dataframe", source.to_pylist()
    if isinstance(source, Mapping) and is_frame(source):
        splits = [str(key) for key in source]
        raise InputError(f"{IN_MEMORY} has the splits {quoted(splits)}. Pass one of them, such as data[{splits[0]!r}].")
    if isinstance(source, Mapping) and (rows := from_columns(source, IN_MEMORY)) is not None:
        return "records", rows
    if isinstance(source, Iterable) and not hasattr(source, "keys") and not isinstance(source, bytes | io.IOBase):
        return "records", (_fields(item) for item in source)
    raise InputError(
        f"Cannot read examples from this {type(source).__name__}. Pass a path, a list of dicts or of dspy.Example,"
        " a DataFrame or a Hugging Face data set."
    )


def _fields(item: Any) -> Any:
    """A pydantic model, named tuple or dataclass as a dict."""
    if isinstance(item, BaseModel):
        return dict(item)
    if dataclasses.is_dataclass(item):
        return {field.name: getattr(item, field.name) for field in dataclasses.fields(item)}
    return item._asdict() if isinstance(item, tuple) and hasattr(item, "_asdict") else item


def _with_class_names(rows: Iterable[Mapping[str, Any]], names: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Put each ClassLabel's name in place of its number. Unlabelled test splits use -1, which is not the last name."""
    for row in rows:
        named = dict(row)
        for column, classes in names.items():
            if classes and isinstance(number := named.get(column), int):
                named[column] = classes[number] if 0 <= number < len(classes) else None
        yield named


def read_parquet(raw: bytes, name: str, wanted: Sequence[str] = ()) -> Table:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError as error:
        raise InputError(f"{name} is Parquet, which needs an extra: pip install 'fgt-dspy[parquet]'") from error

    def rows() -> Iterator[dict[str, Any]]:
        size = 0
        for batch in file.iter_batches(batch_size=256):
            size += batch.nbytes
            limits.check_bytes(size, f"{name}, once unpacked,")
            yield from batch.to_pylist()

    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(raw))
        limits.check_shape(file.metadata.num_rows, file.metadata.num_columns, name)
        # Files from the Hugging Face Hub keep their class names here.
        about = json.loads((file.schema_arrow.metadata or {}).get(b"huggingface", "{}"))
        features = about.get("info", {}).get("features", {})
        names = {column: feature.get("names") for column, feature in features.items() if isinstance(feature, dict)}
        return object_table(enumerate(_with_class_names(rows(), names), 1), name, "parquet", wanted)
    except (pyarrow.ArrowException, OSError, json.JSONDecodeError) as error:
        raise InputError(f"{name} is a damaged Parquet file ({error}). Export it again.") from error
