"""The options that say how to read a file."""

from typing import TYPE_CHECKING

import click

from fgt_dspy.commands.options.common import grouped

if TYPE_CHECKING:
    from fgt_dspy.data import Columns


def _columns(
    input_column: tuple[str, ...], label_column: str | None, feedback_column: str | None, sheet: str | None
) -> "Columns":
    from fgt_dspy.data import Columns

    return Columns(input=input_column, label=label_column, feedback=feedback_column, sheet=sheet)


column_options = grouped(
    "columns",
    _columns,
    click.option("--input-column", multiple=True, metavar="NAME", help="The input. Repeat it to combine columns."),
    click.option("--label-column", metavar="NAME", help="The right answer."),
    click.option("--feedback-column", metavar="NAME", help="Written feedback, used in place of the feedback agent."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
)
