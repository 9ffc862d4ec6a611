"""The options that say how to read a file."""

import functools
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from fgt_dspy.commands.options.common import grouped
from fgt_dspy.text import visible

if TYPE_CHECKING:
    from fgt_dspy.data import Columns

_FIELDS = {"option_column": "options", "group_by": "group"}


def _columns(no_header: bool, **values: Any) -> "Columns":
    from fgt_dspy.data import Columns

    fields = {_FIELDS.get(name, name.removesuffix("_column")): value for name, value in values.items()}
    return Columns(header=not no_header, **fields)


_options = grouped(
    "columns",
    _columns,
    click.option("--input-column", multiple=True, metavar="NAME", help="The input. Repeat it to combine columns."),
    click.option("--label-column", metavar="NAME", help="The right answer."),
    click.option("--feedback-column", metavar="NAME", help="Written feedback, used in place of the feedback agent."),
    click.option("--option-column", multiple=True, metavar="NAME", help="A list of options, or repeat it for each."),
    click.option("--group-by", metavar="COLUMN", help="Rows that share its value stay on one side of every split."),
    click.option("--index-from", type=click.IntRange(0, 1), metavar="0|1", help="The number of the first option."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option("--no-header", is_flag=True, help="The first row is an example."),
    click.option("--encoding", metavar="NAME", help="A text file's encoding, such as cp1250. Detected by default."),
)


def column_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options. If several columns could be the label, a user at a terminal is asked which."""

    @functools.wraps(function)
    def asking(*, columns: "Columns", **values: Any) -> Any:
        from fgt_dspy.data.columns import UndecidedLabelError

        try:
            return function(columns=columns, **values)
        except UndecidedLabelError as error:
            if not _at_terminal():
                raise
            candidates = error.candidates
        for number, column in enumerate(candidates, 1):
            click.echo(f"{number}. {visible(column)}", err=True)
        question = "Which column is the label? (--label-column names it in advance.)"
        chosen = click.prompt(question, type=click.IntRange(1, len(candidates)), err=True)
        # Files are read before anything is spent or written, so the command can start again.
        return function(columns=columns.overridden(label=candidates[chosen - 1]), **values)

    return _options(asking)


def _at_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())
