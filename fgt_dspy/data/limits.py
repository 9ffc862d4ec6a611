"""How much data the readers take. Past a limit they refuse, and never cut anything short."""

from fgt_dspy.errors import InputError

MAX_BYTES = 256 * 2**20
MAX_ROWS = 1_000_000
MAX_LINES = 10_000_000
MAX_COLUMNS = 1_000
MAX_CELL = 1_000_000
MAX_DEPTH = 64


def check(where: str, *, size: int = 0, lines: int = 0, rows: int = 0, columns: int = 0, cell: int = 0) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{where} holds more than the limit of {MAX_BYTES // 2**20} MB. Save a part of it.")
    if lines > MAX_LINES:
        raise InputError(f"{where} has more than the limit of {MAX_LINES:,} lines. Save a part of it.")
    if rows > MAX_ROWS:
        raise InputError(f"{where} has more than the limit of {MAX_ROWS:,} rows. Keep a part of them.")
    if columns > MAX_COLUMNS:
        raise InputError(f"{where} has more than the limit of {MAX_COLUMNS:,} columns. Keep only those you need.")
    if cell > MAX_CELL:
        raise InputError(f"{where} has a cell longer than the limit of {MAX_CELL:,} characters. Shorten or remove it.")


def too_deep(where: str) -> InputError:
    return InputError(f"{where} is nested deeper than the limit of {MAX_DEPTH} levels. Flatten or remove it.")
