"""Text cells by column, before any column is given a role, and the way that messages name rows and columns."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from fgt_dspy.data.row import Skipped
from fgt_dspy.errors import InputError
from fgt_dspy.text import shorten

SHOWN = 10  # How many items of a list a message names. The rest are counted.
HEAD = 200  # Enough of the first rows to judge a column by.
IN_MEMORY = "The data"

# The notes that `fgt errors --suspects`, `fgt ask --data` and `fgt pick` write beside the rows.
SUSPECT_NOTES = ("model_said", "found_in", "why_listed")
ANSWER_NOTES = ("confidence", "guidelines_used", "guidelines")
WHY_PICKED = "why_picked"


class Record(NamedTuple):
    row: int  # A spreadsheet's row, a JSONL file's line, or else the position from 1.
    cells: dict[str, str]  # Every column of the table, with "" where there is nothing.


@dataclass(repr=False)
class Table:
    """What a source holds. Blank rows are left out, and empty cells kept."""

    name: str  # The source as messages call it.
    wanted: Sequence[str] = ()  # Columns to expect, which help to find the header.
    has_header: bool = True
    format: str = "records"
    sheet: str | None = None
    header_row: int | None = None  # In a grid, the row of the column names, or 0 if it has none.
    columns: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()  # The columns that the source itself marks as its input.
    labels: tuple[str, ...] | None = None  # Those that it marks as answers, if it is of a kind that does.
    records: list[Record] = field(default_factory=list)
    damaged: list[Record] = field(default_factory=list)  # What is left of skipped rows, so that they can be given back.
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def is_answers(self) -> bool:
        return self.header_row is not None and {"question", "answer", "process"} <= set(self.columns)

    @property
    def is_suspects(self) -> bool:
        return set(SUSPECT_NOTES) <= set(self.columns)

    @property
    def listing(self) -> str:
        return f"Its columns are {quoted(self.columns, 40)}."

    def head(self, column: str) -> list[str]:
        return [record.cells[column].strip() for record in self.records[:HEAD]]

    def has_text(self, column: str) -> bool:
        return any(record.cells[column].strip() for record in self.records)

    def find(self, *names: str | None) -> str | None:
        """The column with the first of these names that is present. Case and spacing are ignored."""
        for name in filter(None, names):
            if matches := _called(name, self.columns):
                if len(matches) == 1:
                    return matches[0]
                raise InputError(f"{self.name} has several columns like {name!r}: {quoted(matches)}. Name one exactly.")
        return None

    def require(self, *names: str, role: str | None = None, flag: str | None = None) -> str:
        """Like `find`, but a missing column is an error that lists the columns and gives `flag` as the fix."""
        if column := self.find(*names):
            return column
        what = f"{role} column" if role else "column"
        fix = f"Name the right one with {flag}." if flag else f"Rename the right one to {names[0]!r}."
        raise InputError(f"{self.name} has no {what} called {' or '.join(map(repr, names))}. {self.listing} {fix}")

    def choose(self, parts: Sequence[str], asked: str | None, noun: str) -> str:
        """The sheet or list that `--sheet` names, or the only one."""
        matches = parts if asked is None else _called(asked, parts)
        if len(matches) == 1:
            return matches[0]
        problem = f"has more than one {noun}" if asked is None else f"has no {noun} called {asked!r}"
        raise InputError(f"{self.name} {problem}. Choose one of {quoted(parts, 40)} with --sheet.")

    def flag(self, role: str) -> str:
        """How the user names the column for a role."""
        if role == "group":
            return 'group_by="NAME"' if self.name == IN_MEMORY else "--group-by NAME"
        if self.name != IN_MEMORY:
            return f"--{role}-column NAME"
        python = {"input": 'input=("NAME", ...)', "option": 'options=("NAME", ...)'}.get(role, f'{role}="NAME"')
        return f"Columns({python}) (--{role}-column on the command line)"

    def skip(self, rows: Sequence[int], reason: str, *, lost: bool = True) -> None:
        if rows:
            self.skipped += [Skipped(row=row, reason=reason, lost=lost) for row in rows]
            self.warnings.append(f"Skipped {name_rows(rows)}: {reason}")


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The form under which two column names that differ in case, spacing or punctuation are equal."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold()) or name.strip()


def _called(name: str, present: Sequence[str]) -> list[str]:
    return [name] if name in present else [each for each in present if name_key(each) == name_key(name)]


def most(tests: Iterable[object]) -> bool:
    """Whether more than half are true."""
    results = list(map(bool, tests))
    return sum(results) * 2 > len(results)


def listed(items: Sequence[str], shown: int = SHOWN) -> str:
    """A list of bounded length that still counts all of its items."""
    more = f" and {len(items) - shown:,} more" if len(items) > shown else ""
    return ", ".join(items[:shown]) + more


def quoted(names: Sequence[str], shown: int = SHOWN) -> str:
    return listed([repr(name if len(name) <= 60 else shorten(name, 60)) for name in names], shown)


def name_rows(rows: Sequence[int]) -> str:
    return f"row{'' if len(rows) == 1 else 's'} {listed([str(row) for row in rows])}"
