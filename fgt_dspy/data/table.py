"""Text cells by column, before any column is given a role.

table = read_records("answers.csv")
target = table.require("target", "label", role="target")
targets = [record.cells[target] for record in table.records]
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from fgt_dspy.data.names import name_key
from fgt_dspy.data.row import Skipped
from fgt_dspy.errors import InputError
from fgt_dspy.text import shorten

SHOWN = 10
"""How many items of a list a message names. The rest are counted."""

SUSPECT_NOTES = ("model_said", "found_in", "why_listed")
"""The columns that `fgt errors --suspects` writes beside the input and the label."""
ANSWER_NOTES = ("confidence", "guidelines_used", "guidelines")
"""The columns that `fgt ask --data` may write after `question`, `answer` and `process`."""
WHY_PICKED = "why_picked"
"""The column in which `fgt pick` gives its reason."""


class Record(NamedTuple):
    row: int
    """A spreadsheet's row, a JSONL file's line, or else the position from 1."""
    cells: dict[str, str]
    """Every column of the table, with "" where there is nothing."""


@dataclass
class Table:
    """What a source holds. Blank rows are left out, and empty cells kept."""

    name: str
    """The source as messages call it."""
    format: str
    columns: tuple[str, ...]
    records: list[Record] = field(repr=False)
    warnings: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list, repr=False)
    """The warnings name them too."""
    inputs: tuple[str, ...] = ()
    """The columns that the source itself marks as its input."""
    sheet: str | None = None
    in_memory: bool = False
    labels: tuple[str, ...] | None = None
    """The columns that the source itself marks as answers, if it is of a kind that does."""
    header_row: int | None = None
    """In a grid, the row of the column names, or 0 if it has none."""
    damaged: list[Record] = field(default_factory=list, repr=False)
    """What could be kept of the rows that were skipped, so that they can be given back."""

    @property
    def head(self) -> list[Record]:
        """Enough of the first rows to judge a column by."""
        return self.records[:200]

    @property
    def is_answers(self) -> bool:
        """Whether this is what `fgt ask --data` writes."""
        return self.header_row is not None and {"question", "answer", "process"} <= set(self.columns)

    @property
    def is_suspects(self) -> bool:
        """Whether this is what `fgt errors --suspects` writes."""
        return set(SUSPECT_NOTES) <= set(self.columns)

    @property
    def is_picked(self) -> bool:
        """Whether this is what `fgt pick` writes."""
        return WHY_PICKED in self.columns

    @property
    def is_ours(self) -> bool:
        """Whether fgt wrote it, with a header row and with apostrophes before what looks like a formula."""
        return self.is_answers or self.is_suspects or self.is_picked

    def find(self, *names: str) -> str | None:
        """The column with the first of these names that is present. Case and spacing are ignored."""
        for name in names:
            if name in self.columns:
                return name
            matches = [column for column in self.columns if name_key(column) == name_key(name)]
            if len(matches) > 1:
                raise InputError(f"{self.name} has several columns like {name!r}: {quoted(matches)}. Name one exactly.")
            if matches:
                return matches[0]
        return None

    def require(self, *names: str, role: str | None = None, flag: str | None = None) -> str:
        """Like `find`, but a missing column is an error that lists the columns and gives `flag` as the fix."""
        column = self.find(*names)
        if column is None:
            what = f"{role} column" if role else "column"
            fix = f"Name the right one with {flag}." if flag else f"Rename the right one to {names[0]!r}."
            raise InputError(f"{self.name} has no {what} called {' or '.join(map(repr, names))}. {self.listing} {fix}")
        return column

    @property
    def listing(self) -> str:
        """The sentence that lists the columns in an error."""
        return f"Its columns are {quoted(self.columns, 40)}."

    def skip(self, rows: Sequence[int], reason: str, *, lost: bool = True) -> None:
        """Count and report rows that were left out."""
        if rows:
            self.skipped += [Skipped(row=row, reason=reason, lost=lost) for row in rows]
            self.warnings.append(f"Skipped {name_rows(rows)}: {reason}")

    def skip_text(self, lines: Sequence[tuple[int, str]], reason: str) -> None:
        """Skip rows that have no cells, and keep their text in the first column."""
        self.skip([number for number, _ in lines], reason)
        blank = dict.fromkeys(self.columns, "")
        self.damaged += [Record(number, blank | dict.fromkeys(self.columns[:1], text)) for number, text in lines]


def listed(items: Sequence[str], shown: int = SHOWN) -> str:
    """A list of bounded length that still counts all of its items."""
    more = f" and {len(items) - shown:,} more" if len(items) > shown else ""
    return ", ".join(items[:shown]) + more


def quoted(names: Sequence[str], shown: int = SHOWN) -> str:
    return listed([repr(name if len(name) <= 60 else shorten(name, 60)) for name in names], shown)


def name_rows(rows: Sequence[int]) -> str:
    """`name_rows([3, 8])` is "rows 3, 8"."""
    return f"row{'' if len(rows) == 1 else 's'} {listed([str(row) for row in rows])}"


def choose_part(parts: Sequence[str], asked: str | None, name: str, noun: str) -> str:
    """The sheet or list that `--sheet` names, or the only one."""
    matches = [part for part in parts if asked is None or part == asked]
    if asked is not None and not matches:
        matches = [part for part in parts if name_key(part) == name_key(asked)]
    if len(matches) == 1:
        return matches[0]
    problem = f"has more than one {noun}" if asked is None else f"has no {noun} called {asked!r}"
    raise InputError(f"{name} {problem}. Choose one of {quoted(parts, 40)} with --sheet.")
