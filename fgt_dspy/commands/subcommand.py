"""What every subcommand shares: help in sections, defaults from variables, and asking for leave."""

import sys
from typing import Any

import click

from fgt_dspy.commands import defaults, output
from fgt_dspy.commands.options.common import GROUP, trust_option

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

_FOR_LEARNING = ("feedback-column", "group-by")
_FOR_THE_TEACHER = ("teacher", "teacher-api-base", "teacher-param")
_NO_EFFECT = {
    "ask": _FOR_LEARNING + _FOR_THE_TEACHER,
    "pick": _FOR_LEARNING + _FOR_THE_TEACHER,
    "diff": _FOR_LEARNING,
    "eval": _FOR_LEARNING,
    "score": _FOR_LEARNING,
}
"""Options that come with a group but do nothing in a command. It accepts them, and does not list them."""


class Subcommand(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        """Without `--trust`, a person at a terminal is asked once about what a file names. The command then goes on."""
        from fgt_dspy.commands.leave import check_settings
        from fgt_dspy.runs.trust import UntrustedError

        while True:
            try:
                check_settings(ctx)
                return super().invoke(ctx)
            except UntrustedError as error:
                if not _at_terminal():
                    raise
                output.note(error.summary, style="yellow")
                if not click.confirm("Allow it to use them, now and from now on?", err=True):
                    raise
                error.allow()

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
    ready = Subcommand(
        command.name, callback=command.callback, params=list(command.params), help=command.help, epilog=command.epilog
    )
    if "trust" not in defaults.options_of(ready):  # A settings file can speak to any command.
        trust_option(ready)
        ready.params[-1].expose_value = False
    for name, option in defaults.options_of(ready).items():
        option.envvar = defaults.variable_for(name)
        if name in _NO_EFFECT.get(command.name, ()) or not option.expose_value:
            option.hidden = True
    return ready


def _at_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())
