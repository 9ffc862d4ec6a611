"""CSV output in which text never becomes a formula."""

import csv
import re
from collections.abc import Iterable
from itertools import chain
from typing import TextIO

_NUMBER = re.compile(r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?%?")
_FORMULA = re.compile(r"[\t\r]|\s*[-=+@＝＋－＠]")


def spreadsheet_safe(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run. Numbers such as -0.25 are left alone."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unguarded(cell: str) -> str:
    """Take off the apostrophe that `spreadsheet_safe` put on."""
    return cell[1:] if cell.startswith("'") and spreadsheet_safe(cell[1:]) == cell else cell


def write_csv(file: TextIO, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Write to a text stream that was opened with `newline=""`. None is an empty cell."""
    csv.writer(file).writerows(
        ["" if cell is None else spreadsheet_safe(str(cell).replace("\0", "")) for cell in row]
        for row in chain([header], rows)
    )
