"""CSV and its relatives, with any of the usual separators."""

import csv
import re
import threading
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import partial
from itertools import islice

from fgt_dspy.data import limits
from fgt_dspy.data.grid import TOP, Grid, fill_grid, filled, find_header, text_grid, usual_length, values_by_place
from fgt_dspy.data.names import header_evidence
from fgt_dspy.data.table import Table, name_rows
from fgt_dspy.errors import InputError

_SEPARATORS = "\t,;|"
_NO_SEPARATOR = "\x1f"
_MOST_SEPARATORS = 200_000  # More than a line's quoted text would hold. To split such a line would take minutes.
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_FIELD_LIMIT = threading.Lock()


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
