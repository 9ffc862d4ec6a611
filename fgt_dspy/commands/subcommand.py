"""What every subcommand shares: help in sections, defaults from `FGT_*` and `[tool.fgt]`, and asking for leave."""

import sys
import tomllib
from pathlib import Path
from typing import Any

import click

from fgt_dspy.commands import output
from fgt_dspy.commands.options import trust_option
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
FILE = "fgt_dspy.settings_file"
"""The key in Click's `meta` of the file that the defaults came from."""
OWN = {"out", "data", "format", "from", "test"}
"""These mean different things to different commands, so they have no variable, and go in a command's own table."""


class Subcommand(click.Command):
    def __init__(self, command: click.Command) -> None:
        super().__init__(command.name, callback=command.callback, params=list(command.params), help=command.help)
        self._takes_trust = "trust" in options_of(self)
        if not self._takes_trust:  # A settings file can speak to any command.
            trust_option(self)
            self.params[-1].hidden = True  # type: ignore[attr-defined]
        for name, option in options_of(self).items():
            option.envvar = None if name in OWN else f"FGT_{name.upper().replace('-', '_')}"
            option.hidden |= name in _NO_EFFECT.get(str(self.name), ())

    def invoke(self, ctx: click.Context) -> Any:
        """A person at a terminal is asked for leave. The command then starts again."""
        trusted = ctx.params["trust"] if self._takes_trust else ctx.params.pop("trust")
        while True:
            try:
                if ctx.default_map:
                    from fgt_dspy.commands.leave import check_settings  # It imports DSPy, which `fgt data` does not.

                    check_settings(ctx, trusted=trusted)
                return super().invoke(ctx)
            except InputError as error:
                if not (_at_terminal() and _is_given_leave(error)):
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


def _is_given_leave(error: InputError) -> bool:
    from fgt_dspy.runs.trust import UntrustedError, remember

    if not isinstance(error, UntrustedError):
        return False
    output.note(error.summary, style="yellow")
    allowed = click.confirm("Allow it to use them, now and from now on?", err=True)
    if allowed:
        remember(*error.marks)
    return allowed


def _at_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())


def options_of(command: click.Command) -> dict[str, click.Option]:
    """A command's options by their long names, as in `api-base`."""
    options = [each for each in command.params if isinstance(each, click.Option)]
    return {max(option.opts, key=len).lstrip("-"): option for option in options}


def from_project(ctx: click.Context) -> dict[str, Any]:
    """Click's default map. A key of `[tool.fgt]` serves every command that has it; `[tool.fgt.learn]` serves one."""
    for path in (folder / "pyproject.toml" for folder in (Path.cwd(), *Path.cwd().parents)):
        try:
            text = path.read_text(encoding="utf-8-sig", errors="replace")
            table = tomllib.loads(text).get("tool", {}).get("fgt", {}) if "fgt" in text else {}
        except OSError:
            continue
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{path} is not valid TOML ({error}). Mend it: fgt reads [tool.fgt] there.") from None
        ctx.meta[FILE] = path
        return _default_map(ctx, ctx.command, table, {}, f"{path}, [tool.fgt") if table else {}
    return {}


def _default_map(
    ctx: click.Context, command: click.Command, table: dict[str, Any], inherited: dict[str, Any], where: str
) -> dict[str, Any]:
    children = _children(ctx, command)
    tables = {key: value for key, value in table.items() if isinstance(value, dict)}
    values = {key.replace("_", "-"): value for key, value in table.items() if key not in tables}
    if unknown := sorted((values.keys() - _names(ctx, command)) | (tables.keys() - children.keys())):
        raise InputError(f"{where}]: there is no option {unknown[0]!r}. Use the names that `fgt COMMAND --help` lists.")
    if "trust" in values:
        raise InputError(f"{where}]: 'trust' cannot be set in a file, which could be anyone's. Type --trust.")
    if len(children) > 1 and (own := sorted(values.keys() & OWN)):
        raise InputError(f"{where}]: put {own[0]!r} in one command's table, such as [tool.fgt.learn].")
    values, found = inherited | values, dict[str, Any]()
    for name, child in children.items():
        found[name] = _default_map(ctx, child, tables.get(name, {}), values, f"{where}.{name}")
    for name, option in options_of(command).items():
        if name in values and not option.hidden:
            value = values[name]
            found[str(option.name)] = [value] if option.multiple and not isinstance(value, list) else value
    return found


def _children(ctx: click.Context, command: Any) -> dict[str, Any]:
    names = command.list_commands(ctx) if isinstance(command, click.Group) else ()
    return {name: command.get_command(ctx, name) for name in names}


def _names(ctx: click.Context, command: click.Command) -> set[str]:
    children = _children(ctx, command).values()
    return set().union(*(_names(ctx, child) for child in children)) if children else set(options_of(command))
