"""Find the table in rows of cells, under any title and between any blank rows, and split CSV into such rows."""

import csv
import re
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain, count, islice
from typing import Any

from fgt_dspy.data import limits
from fgt_dspy.data.cells import cell_text
from fgt_dspy.data.names import header_evidence
from fgt_dspy.data.table import Record, Table, name_key, name_rows
from fgt_dspy.errors import InputError

TOP = 50  # The header is among this many rows that are not blank.
Grid = dict[int, list[str]]  # The cells of each row that is not blank, by its number.
_SEPARATORS = "\t,;|"
_NO_SEPARATOR = "\x1f"
_MOST_SEPARATORS = 200_000  # More than a line's quoted text would hold. To split such a line would take minutes.
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_FIELD_LIMIT = threading.Lock()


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


def read_delimited(table: Table, text: str) -> None:
    hint = _EXCEL_HINT.match(text)
    lines = _LINE.findall(text, hint.end() if hint else 0)
    for line in lines:
        if len(line) > _MOST_SEPARATORS and (count := max(map(line.count, _SEPARATORS))) > _MOST_SEPARATORS:
            limits.check(table.name, columns=count)
    with _FIELD_LIMIT, ExitStack() as restore:
        # The csv module's limit is one setting for the whole process, so the host gets its own back.
        restore.callback(csv.field_size_limit, csv.field_size_limit(limits.MAX_CELL))
        separator = hint[1] if hint and hint[1] in _SEPARATORS else _separator(table, lines)
        if table.has_header and separator == ",":
            _quote_title(table, lines)
        grid = text_grid((row for row in _parse(lines, separator, table.name) if any(row[1])), table.name)
    del lines
    table.format = "tsv" if separator == "\t" else "csv"
    fill_grid(table, grid, separator)
    if swallowing := _swallowing(grid, separator):
        table.warnings.append(
            f"A quote in {name_rows(swallowing)} swallows what look like other rows, into one cell."
            " If they are rows, remove the quote that opens that cell."
        )


def _separator(table: Table, lines: list[str]) -> str:
    """The one that gives the most convincing header, and then the most rows of its width.

    `csv.Sniffer` counts characters, so it is misled by a title, and by the commas of prose in a semicolon file.
    """
    scores = {}
    for separator in _SEPARATORS:
        top: list[list[str]] = []
        with suppress(InputError):  # The rows before a faulty one count. The real reading reports it.
            top += islice((cells for _, cells in _parse(lines, separator, table.name) if filled(cells)), TOP)
        start, evidence, width = 0, 1, usual_length(top)
        if top and table.has_header:
            start, evidence = find_header(top, table.wanted)
            width = len(top[start])
        fitting = sum(len(cells) == width for cells in top[start:])
        # In a plain list of questions, only some have a comma.
        if width > 1 and (table.has_header or fitting > 0.6 * len(top)):
            scores[separator] = (evidence, fitting)
    best = max(scores, key=scores.__getitem__, default=None)
    # Under a lone `question`, commas are part of the questions.
    if not best or (not scores[best][0] and header_evidence(islice(filter(str.strip, lines), 1), table.wanted)):
        return _NO_SEPARATOR
    return best


def _quote_title(table: Table, lines: list[str]) -> None:
    """Keep a first line in one cell if its commas are spaced as prose, above a header whose commas are not."""
    top = list(islice((index for index, line in enumerate(lines) if line.strip(", \n")), 2))
    if len(top) == 2:
        title, below = (lines[index].strip(", \n") for index in top)
        prose = '"' not in title and title.count(",") == title.count(", ") > 0 and "," in below and ", " not in below
        of_title, of_below = (header_evidence(line.split(","), table.wanted) for line in (title, below))
        if prose and of_below >= max(of_title, 1):
            lines[top[0]] = f'"{title}"\n'


def _parse(lines: list[str], separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """Rows numbered as a spreadsheet shows them: a cell with line breaks is still in one row."""
    padding = re.compile(rf'" +(?={re.escape(separator)}|$)')
    # Unless strict, one stray quote swallows the rows after it without a word.
    reader = partial(csv.reader, delimiter=separator, skipinitialspace=True, strict=True)
    position = number = 0
    while position < len(lines):
        start = position
        rows = reader(lines[index] for index in range(start, len(lines)))
        with suppress(csv.Error):
            for cells in rows:
                number, position = number + 1, start + rows.line_num
                yield number, cells
            return

        # One row breaks the rules. It may only have spaces after a closing quote.
        number += 1
        rows = reader(padding.sub('"', lines[index]) for index in range(position, len(lines)))
        try:
            cells = next(rows)
            position += rows.line_num
        except csv.Error:  # Or its quotes are part of its text, as in `"Urgent" they said,billing`.
            limits.check(f"{name}, row {number},", cell=len(lines[position]))
            if separator != "\t" and lines[position].count('"') % 2:
                raise InputError(
                    f"{name}, row {number}, opens a quote that is not closed within the limit of {limits.MAX_CELL:,}"
                    ' characters a cell. Close it, and write a quote inside a quoted cell as "".'
                ) from None
            cells = lines[position].removesuffix("\n").split(separator)
            position += 1
        yield number, cells


def _swallowing(grid: Grid, separator: str) -> list[int]:
    """The rows with a quoted cell whose lines look like rows of the table.

    The lines of a letter have commas too, so they must also hold other rows' values, or not be spaced as prose is.
    """
    width, found = usual_length(grid.values()), []
    tall = {number: cells for number, cells in grid.items() if width > 1 and any("\n" in cell for cell in cells)}
    known = values_by_place(grid.values()) if tall else set()
    for number, cells in tall.items():
        opened = next(at for at, cell in enumerate(cells) if "\n" in cell)
        *inner, last = (line.split(separator) for line in separator.join(cells).split("\n") if line.strip())
        rows = [row for row in inner if len(row) == width]
        familiar = sum(any((at, row[at].strip()) in known for at in range(opened + 1, width)) for row in rows)
        tight = rows == inner and len(last) == width and all(cell[:1].strip() for row in rows for cell in row[1:])
        if rows and len(rows) * 3 >= len(inner) * 2 and (familiar * 2 >= len(rows) or tight):
            found.append(number)
    return found
