"""Excel workbooks, read as the text that their cells show.

table = read_workbook(Path("a.xlsx").read_bytes(), "a.xlsx", sheet="March")
"""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import Any

from fgt_dspy.data import limits
from fgt_dspy.data.grid import TOP, find_header, grid_table, text_lines
from fgt_dspy.data.number_formats import formatted
from fgt_dspy.data.table import Table, choose_part, quoted
from fgt_dspy.errors import InputError

_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")


def read_workbook(
    raw: bytes, name: str, sheet: str | None = None, wanted: Sequence[str] = (), header: bool = True
) -> Table:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            limits.check_bytes(sum(part.file_size for part in archive.infolist()), f"{name}, once unpacked,")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # About styles and extensions, which are not read.
            with closing(openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True)) as book:
                return _read_sheet({page.title: page for page in book.worksheets}, name, sheet, wanted, header)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise InputError(f"{name} is damaged or not an xlsx workbook ({error}). Save it as xlsx or CSV.") from error


def _read_sheet(pages: dict[str, Any], name: str, sheet: str | None, wanted: Sequence[str], header: bool) -> Table:
    others: list[str] = []
    if sheet is None:
        evidence = {
            title: find_header(top, wanted)[1]
            for title, page in pages.items()
            if page.sheet_state == "visible" and (top := text_lines(islice(_rows(page), TOP), name))
        }
        best = [title for title in evidence if evidence[title] == max(evidence.values())]
        sheet = choose_part(best or list(pages)[:1], None, name, "sheet")
        others = [title for title in evidence if title != sheet]
    else:
        sheet = choose_part(list(pages), sheet, name, "sheet")
    table = grid_table(text_lines(_rows(pages[sheet]), name), name, "xlsx", wanted, header)
    table.sheet = sheet
    if others:
        table.warnings.append(f"Read sheet {sheet!r}, not {quoted(others)}. Choose another with --sheet.")
    return table


def _rows(page: Any) -> Iterator[tuple[int, list[Any]]]:
    """The rows that hold something."""
    page.reset_dimensions()  # Some exporters record a size of one cell, and openpyxl would stop there.
    for number, cells in enumerate(page.iter_rows(), 1):
        values = [_shown(cell) for cell in cells]
        while values and values[-1] is None:
            values.pop()
        if values:
            yield number, values


def _shown(cell: Any) -> Any:
    value = cell.value
    if cell.data_type == "e":  # A failed lookup's #N/A is a missing label, and is reported as one.
        return None
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(lambda match: chr(int(match[1], 16)), value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return formatted(value, cell.number_format or "General")
    return value
