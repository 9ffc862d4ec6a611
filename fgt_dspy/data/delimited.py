"""CSV and its relatives, with any of the usual separators.

table = read_delimited("text;label\\nHello;greeting\\n", "a.csv")
"""

import csv
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice

from fgt_dspy.data import limits
from fgt_dspy.data.grid import TOP, filled, find_header, grid_table, text_lines
from fgt_dspy.data.names import header_evidence
from fgt_dspy.data.ragged import Line, swallowing_rows, usual_length
from fgt_dspy.data.table import Table, name_rows
from fgt_dspy.errors import InputError

_SEPARATORS = "\t,;|"
_NO_SEPARATOR = "\x1f"
_MOST_SEPARATORS = 200_000
"""More than a line's quoted text would hold. To split such a line and count its cells would take minutes."""
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_FIELD_LIMIT = threading.Lock()


def read_delimited(text: str, name: str, wanted: Sequence[str] = (), header: bool = True) -> Table:
    """`text` ends its lines with a line feed. `wanted` are column names that help to find the header."""
    hint = _EXCEL_HINT.match(text)
    lines = _LINE.findall(text, hint.end() if hint else 0)
    for line in lines:
        if len(line) > _MOST_SEPARATORS and (count := max(map(line.count, _SEPARATORS))) > _MOST_SEPARATORS:
            limits.check_shape(0, count, name)
    with _long_fields():
        separator = hint[1] if hint and hint[1] in _SEPARATORS else _separator(lines, name, wanted, header)
        if header and separator == ",":
            _quote_title(lines, wanted)
        rows = text_lines((row for row in _parse(lines, separator, name) if any(row[1])), name)
    del lines
    table = grid_table(rows, name, "tsv" if separator == "\t" else "csv", wanted, header, separator)
    if swallowing := swallowing_rows(rows, separator):
        table.warnings.append(
            f"A quote in {name_rows(swallowing)} swallows what look like other rows, into one cell."
            " If they are rows, remove the quote that opens that cell."
        )
    return table


def _quote_title(lines: list[str], wanted: Sequence[str]) -> None:
    """Keep a first line in one cell if its commas are spaced as prose, above a header whose commas are not."""
    top = list(islice((index for index, line in enumerate(lines) if line.strip(", \n")), 2))
    if len(top) == 2:
        title, below = (lines[index].strip(", \n") for index in top)
        prose = '"' not in title and title.count(",") == title.count(", ") > 0 and "," in below and ", " not in below
        if prose and header_evidence(below.split(","), wanted) >= max(header_evidence(title.split(","), wanted), 1):
            lines[top[0]] = f'"{title}"\n'


@contextmanager
def _long_fields() -> Iterator[None]:
    """The csv module's limit is one setting for the whole process, so the host gets its own back."""
    with _FIELD_LIMIT:
        before = csv.field_size_limit(limits.MAX_CELL)
        try:
            yield
        finally:
            csv.field_size_limit(before)


def _separator(lines: list[str], name: str, wanted: Sequence[str], header: bool) -> str:
    """The separator that gives the most convincing header, and then the most rows of its width.

    `csv.Sniffer` counts characters, so it is misled by a title, and by the commas of prose in a semicolon file.
    """
    scores = {}
    for separator in _SEPARATORS:
        top: list[Line] = []
        with suppress(InputError):  # The real reading reports it, if this separator wins.
            for line in islice((line for line in _parse(lines, separator, name) if filled(line[1])), TOP):
                top.append(line)  # Keeps the rows before a faulty one.
        if not header:
            # In a plain list of questions, only some have a comma.
            width = usual_length(top)
            if width > 1 and (count := sum(len(cells) == width for _, cells in top)) > 0.6 * len(top):
                scores[separator] = (1, count)
            continue
        start, evidence = find_header(top, wanted)
        if top and (width := len(top[start][1])) > 1:
            scores[separator] = (evidence, sum(len(cells) == width for _, cells in top[start:]))
    best = max(scores, key=scores.__getitem__, default=None)
    first = next((line for line in lines if line.strip()), "")
    # Under a lone `question`, commas are part of the questions.
    if best is None or (not scores[best][0] and header_evidence([first], wanted)):
        return _NO_SEPARATOR
    return best


def _parse(lines: list[str], separator: str, name: str) -> Iterator[Line]:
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
        except csv.Error as error:
            if "field limit" in str(error) and rows.line_num == 1:
                raise limits.cell_too_long(f"{name}, row {number},") from None
            cells = _literal(lines[position], separator, f"{name}, row {number},")
            position += 1
        yield number, cells


def _literal(line: str, separator: str, where: str) -> list[str]:
    """Split a line whose quotes are part of its text, as in `"Urgent" they said,billing`."""
    if separator != "\t" and line.count('"') % 2:
        raise InputError(
            f"{where} opens a quote that is not closed within the limit of {limits.MAX_CELL:,} characters a cell."
            ' Close it, and write a quote inside a quoted cell as "".'
        )
    return line.removesuffix("\n").split(separator)
