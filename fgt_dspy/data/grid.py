"""Find the table in a grid of cells: under any title, between any blank rows, and less the rows out of shape."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, count
from typing import Any

from fgt_dspy.data import limits
from fgt_dspy.data.cells import cell_text
from fgt_dspy.data.names import header_evidence, name_key
from fgt_dspy.data.table import Record, Table, name_rows

TOP = 50  # The header is among this many rows that are not blank.
Grid = dict[int, list[str]]  # The cells of each row that is not blank, by its number.


def filled(cells: Sequence[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


def usual_length(rows: Iterable[list[str]]) -> int:
    """The commonest number of cells in a row, or the least of several."""
    lengths = Counter(map(len, rows))
    return max(lengths, key=lambda length: (lengths[length], -length), default=0)


def values_by_place(rows: Iterable[list[str]]) -> set[tuple[int, str]]:
    return {(place, cell) for cells in rows for place, cell in enumerate(cells) if cell.strip()}


def text_grid(rows: Iterable[tuple[int, Iterable[Any]]], name: str) -> Grid:
    grid = {}
    for number, values in rows:
        where = f"{name}, row {number},"
        cells = [cell_text(value, where) for value in values]
        if width := filled(cells):
            grid[number] = cells
            limits.check(name, rows=len(grid) - 1, columns=width)
    return grid


def find_header(rows: Sequence[list[str]], wanted: Sequence[str]) -> tuple[int, int]:
    """The header's index among rows that are not blank, and the evidence of its names (see `header_evidence`)."""
    top = rows[:TOP]
    evidence = [header_evidence(cells, wanted) for cells in top]
    widths = list(map(filled, top))
    usual = max(widths, key=lambda width: (widths.count(width), width))
    # A title is narrower than the data. The header of pandas' index column is blank, and still counts.
    first = next(
        index
        for index, width in enumerate(widths)
        if width >= usual or (width > 1 and (evidence[index] or (width + 1 == usual and not top[index][0].strip())))
    )
    if 2 not in evidence:
        return first, evidence[first]
    # One usual name does not make a header of the title "Requests, north wing". But labels recur, and names do not.
    sure = evidence.index(2)
    recurs = values_by_place([top[sure]]) & values_by_place(cells for cells in top[sure + 1 :] if cells != top[sure])
    has_wanted = wanted and set(map(name_key, wanted)) <= set(map(name_key, top[first]))
    if evidence[first] and widths[first] >= max(usual, 2) and (recurs or has_wanted or sure > first + 3):
        return first, evidence[first]
    return sure, 2


def fill_grid(table: Table, grid: Grid, separator: str = ",") -> None:
    """Give the table the grid's cells, under distinct names. A column with neither name nor content is left out."""
    top, header = 0, [""] * usual_length(grid.values())
    if grid and table.has_header:
        top = list(grid)[find_header(list(grid.values()), table.wanted)[0]]
        header = grid[top]
    table.header_row = top
    body = {number: cells for number, cells in grid.items() if number > top}
    # A title is passed over in silence. Rows as wide as the table may be data.
    if above := [number for number, cells in grid.items() if number < top and filled(cells) >= max(filled(header), 2)]:
        table.warnings.append(f"Took row {top} as the header, and left out {name_rows(above)} above it.")
    repeats = [number for number, cells in body.items() if cells == header and filled(cells) > 1]
    table.skip(repeats, "a repeat of the header.", lost=False)
    if table.format != "xlsx":
        _skip_spilled(table, body, len(header))
    damaged = {each.row for each in table.skipped}

    whole = [header, *(cells for number, cells in body.items() if number not in damaged)]
    used = sorted({place for cells in whole for place, cell in enumerate(cells) if cell.strip()})
    limits.check(table.name, rows=len(body), columns=len(used))
    titles = {place: " ".join(cell.split()) for place, cell in enumerate(header)}
    table.columns = distinct(titles.get(place) or f"column {place + 1}" for place in used)
    places, last = dict(zip(table.columns, used, strict=True)), max(used, default=0)
    for number, cells in body.items():
        if number in damaged:
            cells = [*cells[:last], separator.join(cells[last:]).rstrip(separator)]
        named = {column: cells[place] if place < len(cells) else "" for column, place in places.items()}
        (table.damaged if number in damaged else table.records).append(Record(number, named))


def _skip_spilled(table: Table, body: Grid, width: int) -> None:
    """Skip the rows whose cells have moved to the right, and warn of those where they may have.

    `Hello, world,billing` would otherwise be labelled "world". If the last column is empty, nothing spills past the
    header, and the sign is that a cell holds what other rows have in an earlier column.
    """
    usual = usual_length([[""] * width, *body.values()])
    long = {number: cells for number, cells in body.items() if len(cells) > min(usual, width)}
    known = values_by_place(cells for cells in body.values() if len(cells) <= usual) if long else set()
    spilled, doubtful = [], []
    for number, cells in long.items():
        shifted = enumerate(zip(cells[1:], cells[1 + len(cells) - usual :], strict=False), 1)
        moved = len(cells) > usual and any(
            (at, now) not in known and (at, then) in known for at, (now, then) in shifted
        )
        last = max(place for place, cell in enumerate(cells) if cell.strip())
        if last >= width or (moved and len(cells) > width):
            spilled.append(number)
        elif moved or (len(cells) > max(usual, width) and last and (last, cells[last]) not in known):
            doubtful.append(number)
    fix = "Put double quotes round text that holds the separator."
    table.skip(spilled, f"more cells than the {'header has' if table.has_header else 'other rows have'}. {fix}")
    if doubtful:
        table.warnings.append(f"Check {name_rows(doubtful)}: more cells than the other rows have. {fix}")


def distinct(titles: Iterable[str]) -> tuple[str, ...]:
    """A second `label` becomes `label (2)`, so that neither hides the other."""
    columns: dict[str, None] = {}
    for title in titles:
        copies = (f"{title} ({copy})" for copy in count(2))
        columns[next(name for name in chain([title], copies) if name not in columns)] = None
    return tuple(columns)
