"""Tables that people fill in, as CSV or xlsx. Every cell stays text."""

import io
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fgt_dspy.data import spreadsheet_safe, write_csv
from fgt_dspy.display import Tabular
from fgt_dspy.errors import InputError
from fgt_dspy.files import destination, replacing
from fgt_dspy.runs.folder import Run
from fgt_dspy.text import well_formed

_TABLE_SUFFIXES = (".csv", ".xlsx", ".xls", ".ods", ".json", ".jsonl", ".parquet", ".tsv")
_LONGEST_CELL = 32_767
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_BLANK_WIDTH, _WIDEST = 30, 60


@dataclass(repr=False, kw_only=True)
class Sheet(Tabular):
    caption: str = ""
    title: str = "Rows"
    header: Sequence[str]
    rows: list[dict[str, str]]
    like: Path
    """The data file or run that the rows come from. A saved sheet is no more open than it."""
    menus: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The drop-down of each column that has one."""

    def write(self, path: str | Path, *others: "Sheet") -> None:
        """Save as CSV or, if the name ends in .xlsx, as a workbook with `others` as its further sheets."""
        with replacing(path, like=self.like) as file:
            if is_xlsx(path):
                _workbook([self, *others]).save(file)
                return
            text = io.StringIO(newline="")
            write_csv(text, self.header, (row.values() for row in self.rows))
            file.write(text.getvalue().encode("utf-8-sig", "replace"))  # Excel knows UTF-8 only by its mark.

    def _caption(self) -> str:
        return self.caption

    def _records(self) -> list[dict[str, str]]:
        return self.rows


def is_xlsx(path: str | Path) -> bool:
    return Path(path).suffix.lower() == ".xlsx"


def check_out(
    run: Run, out: str | Path, suffixes: Sequence[str], is_untouched: Callable[[Path], bool] | None = None
) -> None:
    """Refuse a name that promises another format, and a file that is more than our own earlier output."""
    path = destination(run.path, Path(out))
    if path.is_dir() or path.suffix.lower() in set(_TABLE_SUFFIXES).difference(suffixes):
        raise InputError(f"--out {out} cannot be used. Give the name of a file that ends in {' or '.join(suffixes)}.")
    with suppress(InputError):
        if not (path.is_file() and path.stat().st_size) or (is_untouched and is_untouched(path)):
            return
    raise InputError(f"{out} exists and may hold people's work, so it is left alone. Give --out a new file.")


def _workbook(sheets: Sequence[Sheet]) -> Any:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.worksheet.datavalidation import DataValidation

    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])
    for sheet in sheets:
        page = workbook.create_sheet(sheet.title)
        for column, name in enumerate(sheet.header, 1):
            texts = [row[name] for row in sheet.rows]
            for number, text in enumerate([name, *texts], 1):
                cell = page.cell(number, column)
                cell.alignment = Alignment(wrap_text=True, vertical="top")
                cell.font = Font("Calibri", 11, bold=number == 1)
                _set_text(cell, text)
            longest = max(map(len, [name, *texts])) if any(texts) else _BLANK_WIDTH
            page.column_dimensions[cell.column_letter].width = min(_WIDEST, longest + 4)
            if name in sheet.menus:
                menu = DataValidation(type="list", formula1=f'"{",".join(sheet.menus[name])}"', allow_blank=True)
                menu.add(f"{cell.column_letter}2:{cell.coordinate}")
                page.add_data_validation(menu)
        page.freeze_panes, page.auto_filter.ref = "A2", page.dimensions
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
