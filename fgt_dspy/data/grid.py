"""Find the table in a grid of cells, under any title and between any blank rows.

table = grid_table([(1, ["March export"]), (3, ["text", "label"]), (4, ["Hi", "greeting"])], "a.csv", "csv")
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, count
from typing import Any

from fgt_dspy.data import limits
from fgt_dspy.data.cells import cell_text
from fgt_dspy.data.names import header_evidence, name_key
from fgt_dspy.data.ragged import Line, long_rows, usual_length
from fgt_dspy.data.table import Record, Table, name_rows

TOP = 50
"""The header is among this many rows that are not blank."""


def filled(cells: Sequence[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


def text_lines(rows: Iterable[tuple[int, Iterable[Any]]], name: str) -> list[Line]:
    """The rows that are not blank, as text and within the limits."""
    lines = []
    for number, values in rows:
        where = f"{name}, row {number},"
        cells = [cell_text(value, where) for value in values]
        if width := filled(cells):
            lines.append((number, cells))
            limits.check_shape(len(lines) - 1, width, name)
    return lines


def find_header(lines: Sequence[Line], wanted: Sequence[str]) -> tuple[int, int]:
    """The header's index, and the evidence of its names (see `header_evidence`)."""
    top = [cells for _, cells in lines[:TOP]]
    if not top:
        return 0, 0
    evidence = [header_evidence(cells, wanted) for cells in top]
    widths = Counter(filled(cells) for cells in top)
    usual = max(widths, key=lambda width: (widths[width], width))
    # A title is narrower than the data. The header of pandas' index column is blank, and still counts.
    first = next(
        index
        for index, cells in enumerate(top)
        if filled(cells) + (filled(cells) > 1 and not cells[0].strip()) >= usual
        or (filled(cells) > 1 and evidence[index])
    )
    if 2 in evidence:
        sure = evidence.index(2)
        # One usual name does not make a header of the title "Requests, north wing". But labels recur, and names do not.
        titled = sure <= first + 3 and not _recurs(top[sure], top[sure + 1 :]) and not _has_all(top[first], wanted)
        if titled or not (evidence[first] and filled(top[first]) >= max(usual, 2)):
            first = sure
    return first, evidence[first]


def _recurs(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    return any(cell and cell == other for row in below if row != cells for cell, other in zip(cells, row, strict=False))


def _has_all(cells: Sequence[str], wanted: Sequence[str]) -> bool:
    return bool(wanted) and set(map(name_key, wanted)) <= set(map(name_key, cells))


def grid_table(
    lines: Sequence[Line], name: str, format: str, wanted: Sequence[str] = (), header: bool = True, separator: str = ","
) -> Table:
    """Without a `header`, the columns are called `column 1`, `column 2` and so on."""
    table = Table(name, format, (), [], header_row=0)
    if not lines:
        return table
    start = find_header(lines, wanted)[0] if header else -1
    titles = [" ".join(cell.split()) for cell in lines[start][1]] if header else [""] * usual_length(lines)
    table.header_row = lines[start][0] if header else 0
    body = lines[start + 1 :]
    repeats = [number for number, cells in body if header and cells == lines[start][1] and filled(cells) > 1]
    spilled, doubtful = ([], []) if format == "xlsx" else long_rows(body, len(titles))
    # A title is passed over in silence. Rows as wide as the table may be data.
    if above := [number for number, cells in lines[: max(start, 0)] if filled(cells) >= max(filled(titles), 2)]:
        table.warnings.append(f"Took row {table.header_row} as the header, and left out {name_rows(above)} above it.")
    table.skip(repeats, "a repeat of the header.", lost=False)
    fix = "Put double quotes round text that holds the separator."
    table.skip(spilled, f"more cells than the {'header has' if header else 'other rows have'}. {fix}")
    if doubtful:
        table.warnings.append(f"Check {name_rows(doubtful)}: more cells than the other rows have. {fix}")
    return _fill(table, titles, body, {*repeats, *spilled}, separator)


def _fill(table: Table, header: Sequence[str], body: Sequence[Line], damaged: set[int], separator: str) -> Table:
    """Give the table its cells, under distinct names. A column with neither name nor content is left out."""
    used = {
        index for number, cells in body if number not in damaged for index, cell in enumerate(cells) if cell.strip()
    }
    used |= {index for index, title in enumerate(header) if title}
    limits.check_shape(len(body), len(used), table.name)
    titles = {index: (header[index] if index < len(header) else "") or f"column {index + 1}" for index in sorted(used)}
    places = dict(zip(distinct(titles.values()), titles, strict=True))
    table.columns = tuple(places)
    last = max(used, default=0)
    for number, cells in body:
        if number in damaged:
            cells = [*cells[:last], separator.join(cells[last:]).rstrip(separator)]
        record = Record(
            number, {column: cells[index] if index < len(cells) else "" for column, index in places.items()}
        )
        (table.damaged if number in damaged else table.records).append(record)
    return table


def distinct(titles: Iterable[str]) -> list[str]:
    """A second `label` becomes `label (2)`, so that neither hides the other."""
    columns: dict[str, None] = {}
    for title in titles:
        copies = (f"{title} ({copy})" for copy in count(2))
        columns[next(name for name in chain([title], copies) if name not in columns)] = None
    return list(columns)
