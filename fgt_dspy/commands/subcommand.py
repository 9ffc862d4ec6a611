"""What every subcommand shares: help in sections, defaults from variables, and asking for leave."""

import sys
from typing import Any

import click

from fgt_dspy.commands import defaults, output
from fgt_dspy.commands.options.common import trust_option
from fgt_dspy.errors import InputError

_SECTIONS = {
    "splits": "Rows",
    "test": "Rows",
    "models": "Models",
    "columns": "Reading files",
    "settings": "Method",
    "spending": "Cost and speed",
}
"""The heading of each group of options."""
_FOR_LEARNING = ("feedback-column", "group-by")
_FOR_TEACHING = (*_FOR_LEARNING, "teacher", "teacher-api-base", "teacher-param")
_NO_EFFECT = dict.fromkeys(("diff", "eval", "score"), _FOR_LEARNING) | dict.fromkeys(("ask", "pick"), _FOR_TEACHING)
"""Options that come with a group but do nothing in a command. It accepts them, and does not list them."""


class Subcommand(click.Command):
    def __init__(self, command: click.Command) -> None:
        super().__init__(command.name, callback=command.callback, params=list(command.params), help=command.help)
        self._takes_trust = "trust" in defaults.options_of(self)
        if not self._takes_trust:  # A settings file can speak to any command.
            trust_option(self)
            self.params[-1].hidden = True  # type: ignore[attr-defined]
        for name, option in defaults.options_of(self).items():
            option.envvar = None if name in defaults.OWN else f"FGT_{name.upper().replace('-', '_')}"
            option.hidden |= name in _NO_EFFECT.get(str(self.name), ())

    def invoke(self, ctx: click.Context) -> Any:
        """A person at a terminal is asked for leave, or which column is the label. The command then starts again."""
        trusted = ctx.params["trust"] if self._takes_trust else ctx.params.pop("trust")
        while True:
            try:
                if ctx.default_map:
                    from fgt_dspy.commands.leave import check_settings  # It imports DSPy, which `fgt data` does not.

                    check_settings(ctx, trusted=trusted)
                return super().invoke(ctx)
            except InputError as error:
                if not (_at_terminal() and _settled_by_asking(ctx, error)):
                    raise

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {title: [] for title in ("Options", *_SECTIONS.values())}
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (record := option.get_help_record(ctx)):
                sections[_SECTIONS.get(getattr(option, "group", ""), "Options")].append(record)
        for title, records in sections.items():
            if records:
                with formatter.section(title):
                    formatter.write_dl(records)


def _settled_by_asking(ctx: click.Context, error: InputError) -> bool:
    from fgt_dspy.data.columns import UndecidedLabelError
    from fgt_dspy.runs.trust import UntrustedError, remember

    if isinstance(error, UntrustedError):
        output.note(error.summary, style="yellow")
        if click.confirm("Allow it to use them, now and from now on?", err=True):
            remember(*error.marks)
            return True
    elif isinstance(error, UndecidedLabelError) and "label_column" in ctx.params:
        output.note("\n".join(f"{number}. {column}" for number, column in enumerate(error.candidates, 1)))
        question = "Which column is the label? (--label-column names it in advance.)"
        chosen = click.prompt(question, type=click.IntRange(1, len(error.candidates)), err=True)
        ctx.params["label_column"] = error.candidates[chosen - 1]
        ctx.set_parameter_source("label_column", click.core.ParameterSource.COMMANDLINE)
        return True
    return False


def _at_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())
