"""Write tables that people fill in, as CSV or xlsx. Every cell stays text.

write_sheets(Path("review.xlsx"), [Sheet("Guidelines", ["id", "decision"], [["e1.1", ""]], {"decision": ["keep"]})])
"""

import io
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from fgt_dspy.data import spreadsheet_safe, write_csv
from fgt_dspy.errors import InputError
from fgt_dspy.files import replacing
from fgt_dspy.text import well_formed

_TABLE_SUFFIXES = (".csv", ".xlsx", ".xls", ".ods", ".json", ".jsonl", ".parquet", ".tsv")
_LONGEST_CELL = 32_767
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NARROWEST, _WIDEST = 14, 60
_SPARE_ROWS = 50


class Sheet(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Iterable[Sequence[str]]
    choices: Mapping[str, Sequence[str]] = {}
    """The drop-down of each column that has one."""
    widths: Mapping[str, int] = {}
    """For columns that people write in, which cannot be sized by what they hold."""


def is_xlsx(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def check_name(out: Path, *suffixes: str, source: Path | None = None) -> None:
    """Refuse a folder, the `source` of the rows, and a name that promises a format other than these."""
    suffix = out.suffix.lower()
    if out.is_dir() or (suffix in _TABLE_SUFFIXES and suffix not in suffixes):
        raise InputError(f"--out {out} cannot be used. Give the name of a file that ends in {' or '.join(suffixes)}.")
    if source and out.exists() and source.exists() and out.samefile(source):
        raise InputError(f"--out {out} would overwrite the questions. Give another name.")


def write_sheets(path: Path, sheets: Sequence[Sheet], like: Path | None = None) -> None:
    """A workbook if the name ends in .xlsx, or else the first sheet as CSV. The file is no more open than `like`."""
    if is_xlsx(path):
        workbook = _workbook(sheets)
        with replacing(path, like=like) as file:
            workbook.save(file)
        return
    text = io.StringIO(newline="")
    write_csv(text, sheets[0].header, sheets[0].rows)
    with replacing(path, like=like) as file:
        file.write(text.getvalue().encode("utf-8-sig", "replace"))  # Excel knows UTF-8 only by its mark.


def _workbook(sheets: Sequence[Sheet]) -> Any:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.worksheet.datavalidation import DataValidation

    workbook, wrapped = Workbook(), Alignment(wrap_text=True, vertical="top")
    workbook.remove(workbook.worksheets[0])
    for sheet in sheets:
        page, rows = workbook.create_sheet(sheet.title), [sheet.header, *sheet.rows]
        for number, name in enumerate(sheet.header, 1):
            for row, texts in enumerate(rows, 1):
                cell = page.cell(row, number)
                _set_text(cell, texts[number - 1])
                cell.alignment = wrapped
            page.cell(1, number).font = Font(bold=True)
            letter = page.cell(1, number).column_letter
            longest = max(len(texts[number - 1]) for texts in rows)
            page.column_dimensions[letter].width = sheet.widths.get(name, min(_WIDEST, max(_NARROWEST, longest + 2)))
            if name in sheet.choices:
                listed = f'"{",".join(sheet.choices[name])}"'
                menu = DataValidation(type="list", formula1=listed, allow_blank=True, showErrorMessage=True)
                menu.add(f"{letter}2:{letter}{len(rows) + _SPARE_ROWS}")
                page.add_data_validation(menu)
        page.freeze_panes = "A2"
        page.auto_filter.ref = page.dimensions
    return workbook


def _set_text(cell: Any, text: str) -> None:
    text = _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", well_formed(text))
    if len(text) > _LONGEST_CELL:
        raise InputError(f"A cell of {len(text):,} characters is more than Excel holds. Give --out a .csv file.")
    cell.number_format = "@"  # So that what people type is text too: 007 stays 007, and 3-4 is no date.
    if text:
        cell.value = text
        cell.data_type = "s"  # openpyxl takes "=1+1" for a formula, and "#N/A" for an error.
        cell.quotePrefix = spreadsheet_safe(text) != text
