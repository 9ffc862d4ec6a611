"""What every subcommand shares: help in sections, and options that take their defaults from variables."""

from typing import Any

import click

from fgt_dspy.commands import defaults
from fgt_dspy.commands.options.common import GROUP

_SECTIONS = {
    "written": "Options",
    "splits": "Rows",
    "test": "Rows",
    "models": "Models",
    "columns": "Reading files",
    "settings": "Method",
    "spending": "Cost and speed",
}
"""The heading of each group of options, by the argument as which it reaches a command."""

_NO_EFFECT = {
    "ask": ("teacher", "teacher-api-base", "teacher-param", "feedback-column"),
    "diff": ("feedback-column",),
    "eval": ("feedback-column",),
    "score": ("feedback-column",),
    "pick": ("teacher", "teacher-api-base", "teacher-param", "feedback-column"),
}
"""Options that come with a group but do nothing in a command. It accepts them, and does not list them."""


class Subcommand(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {title: [] for title in _SECTIONS.values()}
        for option in self.get_params(ctx):
            record = option.get_help_record(ctx) if isinstance(option, click.Option) else None
            if record:
                sections[_SECTIONS.get(getattr(option, GROUP, ""), "Options")].append(record)
        for title, records in sections.items():
            if records:
                with formatter.section(title):
                    formatter.write_dl(records)


def prepared(command: Any) -> click.Command:
    """A command as `fgt` runs it."""
    if isinstance(command, click.Group):
        command.commands = {name: prepared(child) for name, child in command.commands.items()}
        return command
    for name, option in defaults.options_of(command).items():
        option.envvar = defaults.variable_for(name)
        if name in _NO_EFFECT.get(command.name, ()):
            option.hidden = True
    return Subcommand(
        command.name, callback=command.callback, params=command.params, help=command.help, epilog=command.epilog
    )
