"""Short forms of results, for a terminal and a notebook. Text from data or a model is never markup."""

import html
from collections.abc import Iterable, Mapping
from typing import Any

from fgt_dspy.errors import InputError
from fgt_dspy.text import plural, shorten, visible

_MOST_COLUMNS = 10
_WIDEST_CELL = 60


class Shown:
    """A result that prints as its caption. Put it first among the bases, and give a dataclass `repr=False`."""

    def _caption(self) -> str:
        """What the result says, in a few lines of plain text."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return visible(self._caption())

    def __str__(self) -> str:
        return repr(self)

    def _repr_html_(self) -> str:
        return _without_math(_paragraph(self._caption()))


class Tabular(Shown):
    """A result that is a table. It prints as its caption and first rows, and `to_pandas` gives all of it."""

    def _records(self) -> Iterable[Mapping[str, Any]]:
        """Every row, by column name. Numbers stay numbers, and what is unknown is None."""
        raise NotImplementedError

    def _cell(self, column: str, value: Any) -> str:
        """How a value other than None is printed."""
        return f"{round(value, 4):,}" if isinstance(value, float) else str(value)

    def _most_rows(self) -> int:
        return 10

    def to_pandas(self) -> Any:
        """The whole table as a `pandas.DataFrame`, as in `evaluation.to_pandas().to_csv("scores.csv")`."""
        try:
            import pandas  # type: ignore[import-untyped, unused-ignore]
        except ImportError:
            raise InputError("to_pandas() needs pandas. Run `pip install pandas`.") from None
        return pandas.DataFrame([dict(record) for record in self._records()])

    def __repr__(self) -> str:
        grid, rest = self._excerpt()
        widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in grid]
        return "\n".join(filter(None, [visible(self._caption()), *lines, rest]))

    def _repr_html_(self) -> str:
        grid, rest = self._excerpt()
        rows = [_row(cells, "td" if number else "th") for number, cells in enumerate(grid)]
        return _without_math(f"{_paragraph(self._caption())}<table>{''.join(rows)}</table>{_paragraph(rest)}")

    def _excerpt(self) -> tuple[list[list[str]], str]:
        """The header and the first rows as text, and a line about anything that they leave out."""
        records = list(self._records())
        first = records[: self._most_rows()]
        names = list(dict.fromkeys(name for record in first for name in record))
        columns = names
        if len(names) > _MOST_COLUMNS:  # A sheet has its inputs first and its answers last.
            columns = names[: _MOST_COLUMNS // 2] + names[-_MOST_COLUMNS // 2 :]
        grid = [columns]
        for record in first:
            grid.append(["-" if record.get(name) is None else self._cell(name, record[name]) for name in columns])
        rest = ""
        if (first, columns) != (records, names):
            rest = f"{plural(len(records), 'row')} and {plural(len(names), 'column')} in all: see to_pandas()."
        return [[shorten(visible(cell), _WIDEST_CELL) for cell in row] for row in grid], rest


def _row(cells: list[str], tag: str) -> str:
    return "<tr>" + "".join(f"<{tag} style='text-align:left'>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"


def _paragraph(text: str) -> str:
    return f"<p style='white-space:pre-wrap'>{html.escape(visible(text))}</p>" if text else ""


def _without_math(markup: str) -> str:
    """A notebook would set "$5 to $10" as a formula."""
    return f"<div class='tex2jax_ignore mathjax_ignore'>{markup}</div>"
