"""The options that say how to read a file."""

from typing import TYPE_CHECKING, Any

import click

from fgt_dspy.commands.options.common import grouped

if TYPE_CHECKING:
    from fgt_dspy.data import Columns

_FIELDS = {"option_column": "options", "group_by": "group"}


def _columns(no_header: bool, **values: Any) -> "Columns":
    from fgt_dspy.data import Columns

    fields = {_FIELDS.get(name, name.removesuffix("_column")): value for name, value in values.items()}
    return Columns(header=not no_header, **fields)


column_options = grouped(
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
