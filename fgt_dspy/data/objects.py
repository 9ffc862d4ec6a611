"""A table from one mapping a row, as JSON and Python give them.

table = object_table(enumerate([{"text": "Hello", "label": "greeting"}], 1), "The data", "records")
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from fgt_dspy.data import limits
from fgt_dspy.data.cells import cell_text
from fgt_dspy.data.chat import SETTING, chat_columns
from fgt_dspy.data.exports import find_layout
from fgt_dspy.data.names import name_key
from fgt_dspy.data.table import Record, Table, name_rows


def object_table(items: Iterable[tuple[int, Any]], name: str, format: str, wanted: Sequence[str] = ()) -> Table:
    """`items` are numbered rows. A dotted name in `wanted`, such as `request.text`, becomes a column."""
    table = Table(name, format, (), [])
    columns: dict[str, str] = {}
    inputs: dict[str, None] = {}
    labels: dict[str, None] = {}
    shapeless: list[tuple[int, str]] = []
    media: list[int] = []
    disputed: list[int] = []
    items = iter(items)
    first = list(islice(items, 1000))
    flatten = find_layout([item for _, item in first])

    @lru_cache(maxsize=limits.MAX_COLUMNS)
    def column_for(key: str) -> str:
        """One row's `Label` and the next row's `label` are one column."""
        title = " ".join(cell_text(key, name).split())
        return columns.setdefault(name_key(title), title)

    for number, item in chain(first, items):
        where = f"{name}, row {number},"
        limits.check_shape(len(table.records) + len(shapeless) + 1, len(columns), name)
        if isinstance(item, str):
            item = {"input": item}
        if not hasattr(item, "items"):
            shapeless.append((number, cell_text(item, where)))
            continue
        values = dict(item.items())
        if marked := getattr(item, "_input_keys", None):  # Set by dspy.Example.with_inputs.
            inputs.update({column_for(key): None for key in values if key in marked})
        whole = values
        if flatten:
            flat = flatten(values)
            # A wrapper that is asked for by name stays whole.
            values = flat.cells | {
                key: value for key, value in values.items() if key in wanted and key not in flat.cells
            }
            inputs.update(dict.fromkeys(map(column_for, flat.inputs)))
            labels.update(dict.fromkeys(map(column_for, flat.labels)))
            if flat.disputed:
                disputed.append(number)
        if chat := chat_columns(values, where):
            values = chat.cells
            inputs[column_for(chat.column)] = None
            if chat.has_media:
                media.append(number)
        values.update({path: value for path in wanted if "." in path and (value := _follow(whole, path)) is not None})
        cells: dict[str, str] = {}
        for key, value in values.items():
            column = column_for(str(key))
            if column in cells:  # Both `Label` and `label` in this one row.
                column = column_for(f"{column} (2)")
            cells[column] = cell_text(value, where)
        table.records.append(Record(number, cells))

    limits.check_shape(len(table.records), len(columns), name)
    table.columns = tuple(columns.values())
    blank = dict.fromkeys(table.columns, "")
    for index, (number, cells) in enumerate(table.records):
        table.records[index] = Record(number, blank | cells)
    table.labels = tuple(labels) if flatten else None
    table.inputs = tuple(inputs)
    if inputs and "assistant" in blank:
        # What every row shares is the task. What varies is part of the question.
        varied = [key for key in SETTING if len({record.cells.get(key) for record in table.records}) > 1]
        table.inputs = tuple(dict.fromkeys((*varied, *inputs)))
    table.skip_text(shapeless, 'not an object such as {"input": ..., "label": ...}.')
    if disputed:
        table.warnings.append(f"The annotators of {name_rows(disputed)} are split evenly. Mark one as ground truth.")
    if media:
        table.warnings.append(f"Only text is read: left out the images or other attachments of {name_rows(media)}.")
    return table


def _follow(value: Any, path: str) -> Any:
    for step in path.split("."):
        if isinstance(value, Mapping):
            value = value.get(step)
        elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value
