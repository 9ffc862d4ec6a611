"""Rows of delimited text that an unquoted separator or a stray quote has put out of shape.

spilled, doubtful = long_rows([(2, ["Hello", "world", "greeting"])], width=2)
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

Line = tuple[int, list[str]]
"""A row's number and its cells."""


def usual_length(lines: Sequence[Line]) -> int:
    """The commonest number of cells in a row, or the least of several."""
    lengths = Counter(len(cells) for _, cells in lines)
    return max(lengths, key=lambda length: (lengths[length], -length), default=0)


def long_rows(body: Sequence[Line], width: int) -> tuple[list[int], list[int]]:
    """The rows whose cells have moved to the right, and those where they may have.

    `Hello, world,billing` would otherwise be labelled "world". If the last column is empty, nothing spills past the
    header, and the sign is that a cell holds what other rows have in an earlier column.
    """
    usual = usual_length([(0, [""] * width), *body])
    long = [(number, cells) for number, cells in body if len(cells) > min(usual, width)]
    known = _values(cells for _, cells in body if len(cells) <= usual) if long else {}
    spilled: list[int] = []
    doubtful: list[int] = []
    for number, cells in long:
        extra = len(cells) - usual
        if any(cell.strip() for cell in cells[width:]):
            spilled.append(number)
        elif extra > 0:
            moved = any(
                cells[at] not in known.get(at, ()) and cells[at + extra] in known.get(at, ()) for at in range(1, usual)
            )
            last = max(at for at, cell in enumerate(cells) if cell.strip())
            if moved:
                (spilled if len(cells) > width else doubtful).append(number)
            elif len(cells) > width and last and cells[last] not in known.get(last, ()):
                doubtful.append(number)
    return spilled, doubtful


def swallowing_rows(lines: Sequence[Line], separator: str) -> list[int]:
    """The rows with a quoted cell whose lines look like rows of the table.

    The lines of a letter have commas too, so they must also hold other rows' values, or not be spaced as prose is.
    """
    width, found = usual_length(lines), []
    tall = [(number, cells) for number, cells in lines if width > 1 and any("\n" in cell for cell in cells)]
    known = _values(cells for _, cells in lines) if tall else {}
    for number, cells in tall:
        opened = next(at for at, cell in enumerate(cells) if "\n" in cell)
        inner = [line.split(separator) for line in separator.join(cells).split("\n") if line.strip()]
        rows = [row for row in inner[:-1] if len(row) == width]
        if not rows or len(rows) * 3 < (len(inner) - 1) * 2:
            continue
        familiar = sum(any(row[at].strip() in known.get(at, ()) for at in range(opened + 1, width)) for row in rows)
        tight = len(inner[-1]) == width and all(cell[:1].strip() for row in rows for cell in row[1:])
        if familiar * 2 >= len(rows) or (tight and len(rows) == len(inner) - 1):
            found.append(number)
    return found


def _values(rows: Iterable[Sequence[str]]) -> dict[int, set[str]]:
    """What each column holds."""
    values = defaultdict(set)
    for cells in rows:
        for at, cell in enumerate(cells):
            if cell.strip():
                values[at].add(cell)
    return values
