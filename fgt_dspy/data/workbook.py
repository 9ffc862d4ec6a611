"""Excel workbooks, read as the text that their cells show."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from itertools import islice
from typing import Any

from fgt_dspy.data import limits
from fgt_dspy.data.grid import TOP, fill_grid, find_header, text_grid
from fgt_dspy.data.table import Table, quoted
from fgt_dspy.errors import InputError

_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")
_FORMAT_SECTION = re.compile(r'(?:^|;)((?:"[^"]*"|\\.|[^;])*)')
_FORMAT_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].'
    r"|(?P<fraction>(?:[#0]+\\? )?[?#]+/(?:[?#]+|[1-9]\d*))"
    r"|(?P<digits>\.?[0#?][0#?,]*(?:\.[0#?]*)?,*(?:[Ee][-+]0+)?)|(?P<general>(?i:general)|@)|(?P<plain>.)"
)


def read_workbook(table: Table, raw: bytes, sheet: str | None) -> None:
    import openpyxl

    try:
        parts = zipfile.ZipFile(io.BytesIO(raw)).infolist()
        limits.check(f"{table.name}, once unpacked,", size=sum(part.file_size for part in parts))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # About styles and extensions, which are not read.
            with closing(openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True)) as book:
                _read_sheet(table, {page.title: page for page in book.worksheets}, sheet)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        problem = f"is damaged or not an xlsx workbook ({error})"
        raise InputError(f"{table.name} {problem}. Save it as xlsx or CSV.") from error


def _read_sheet(table: Table, pages: dict[str, Any], sheet: str | None) -> None:
    """The sheet that is named, or else the visible one with the most convincing header."""
    evidence = {
        title: find_header(list(top.values()), table.wanted)[1]
        for title, page in pages.items()
        if sheet is None and page.sheet_state == "visible" and (top := text_grid(islice(_rows(page), TOP), table.name))
    }
    best = [title for title in evidence if evidence[title] == max(evidence.values())] or list(pages)[:1]
    table.format, table.sheet = "xlsx", table.choose(best if sheet is None else list(pages), sheet, "sheet")
    fill_grid(table, text_grid(_rows(pages[table.sheet]), table.name))
    if others := [title for title in evidence if title != table.sheet]:
        table.warnings.append(f"Read sheet {table.sheet!r}, not {quoted(others)}. Choose another with --sheet.")


def _rows(page: Any) -> Iterator[tuple[int, list[Any]]]:
    page.reset_dimensions()  # Some exporters record a size of one cell, and openpyxl would stop there.
    for number, cells in enumerate(page.iter_rows(), 1):
        values = list(map(_shown, cells))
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
    if not isinstance(value, int | float):
        return value
    # Excel keeps 15 digits, so it shows 0.1 + 0.2 as 0.3.
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    text = _formatted(number, cell.number_format or "General")
    return text if text.strip("-$€£¥ ") else _general(number)  # Accountants' formats show zero as a dash.


def _formatted(number: Decimal, style: str) -> str:
    """The number with its format's rounding, separators and units. A format with conditions is ignored."""
    if style == "General" or not number.is_finite() or re.search(r"\[[<>=]", style):
        return _general(number)
    sections = _FORMAT_SECTION.findall(style)
    section = 1 if number < 0 and len(sections) > 1 else 2 if number == 0 and len(sections) > 2 else 0
    found = _FORMAT_TOKEN.finditer(sections[section])
    tokens = [(token.lastgroup, token[token.lastgroup]) for token in found if token.lastgroup]
    size = abs(number) * 100 ** tokens.count(("plain", "%"))
    masks = [text for kind, text in tokens if kind == "digits"]
    if len(masks) > 1 and (size != int(size) or "".join(masks).strip("0#")):
        return _general(number)
    digits = iter(_code(int(size), masks) if len(masks) > 1 else [_digits(size, mask) for mask in masks])
    shown = ""
    for kind, text in tokens:
        if kind == "digits":
            text = next(digits)
        elif kind == "fraction":
            text = _fraction(size, text)
        shown += _general(size) if kind == "general" else text
    sign = "-" if number < 0 and not section and re.search("[1-9]", shown) else ""
    return sign + shown.strip()


def _general(number: Decimal) -> str:
    is_whole = number.is_finite() and number == int(number) and abs(number) < 10**16
    return str(int(number) if is_whole else float(number))


def _code(size: int, masks: list[str]) -> list[str]:
    """The parts of a code such as 000-0000. The first takes any digits too many."""
    digits, parts = str(size).zfill(len("".join(masks).lstrip("#"))), list[str]()
    for mask in masks[:0:-1]:
        digits, parts = digits[: -len(mask)], [digits[-len(mask) :], *parts]
    return [digits, *parts]


def _digits(size: Decimal, mask: str) -> str:
    mask, _, exponent = mask.upper().partition("E")
    size = size.scaleb(-3 * (len(mask) - len(mask.rstrip(","))))  # Each closing comma stands for a thousand.
    whole, _, decimals = mask.rstrip(",").partition(".")
    if exponent:
        rounded = Context(prec=len(decimals) + 1, rounding=ROUND_HALF_UP).plus(size)
        power = rounded.adjusted() if size else 0
        return f"{rounded.scaleb(-power):.{len(decimals)}f}E{power:+0{len(exponent)}d}"
    rounded = size.quantize(Decimal(1).scaleb(-len(decimals)), context=Context(prec=1000, rounding=ROUND_HALF_UP))
    before, _, after = format(rounded, ",f" if "," in whole else "f").partition(".")
    after = after.rstrip("0").ljust(decimals.count("0"), "0")
    return before.lstrip("0").zfill(whole.count("0")) + (f".{after}" if after else "")


def _fraction(size: Decimal, mask: str) -> str:
    below = mask.partition("/")[2]
    parts = int(below) if below.isdecimal() else Fraction(size).limit_denominator(10 ** len(below) - 1).denominator
    above = round(size * parts)
    whole, above = divmod(above, parts) if " " in mask else (0, above)
    return f"{whole or ''} {above}/{parts}".strip() if above else str(whole)
