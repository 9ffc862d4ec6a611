"""Defaults for options, from `FGT_*` variables and from `[tool.fgt]` in the nearest `pyproject.toml`."""

import tomllib
from pathlib import Path
from typing import Any

import click

from fgt_dspy.errors import InputError

FILE = "fgt_dspy.settings_file"
"""The key in Click's `meta` of the file that the defaults came from."""

# These mean different things to different commands, so only a command's own table may set them.
_OWN = {"out", "data", "format", "from", "test"}


def options_of(command: click.Command) -> dict[str, click.Option]:
    """A command's options by their long names, as in `api-base`."""
    options = [each for each in command.params if isinstance(each, click.Option)]
    return {max(option.opts, key=len).lstrip("-"): option for option in options}


def variable_for(name: str) -> str | None:
    return None if name in _OWN else f"FGT_{name.upper().replace('-', '_')}"


def from_project(group: click.Group, ctx: click.Context) -> dict[str, Any]:
    """Click's default map. A key of `[tool.fgt]` serves every command that has it; `[tool.fgt.learn]` serves one."""
    path, table = _project_table()
    if not table:
        return {}
    ctx.meta[FILE] = path
    commands = {name: command for name in group.list_commands(ctx) if (command := group.get_command(ctx, name))}
    return _default_map(commands, {}, table, f"{path}, [tool.fgt")


def _default_map(
    commands: dict[str, click.Command], inherited: dict[str, Any], table: dict[str, Any], where: str
) -> dict[str, Any]:
    values = {key.replace("_", "-"): value for key, value in table.items() if not isinstance(value, dict)}
    known = {name for command in commands.values() for name in _names(command)}
    tables = {key for key, value in table.items() if isinstance(value, dict)}
    if unknown := sorted((values.keys() - known) | (tables - commands.keys())):
        raise InputError(f"{where}]: there is no option {unknown[0]!r}. Use the names that `fgt COMMAND --help` lists.")
    if "trust" in values:
        raise InputError(f"{where}]: 'trust' cannot be set in a file, which could be anyone's. Type --trust.")
    if len(commands) > 1 and (own := sorted(values.keys() & _OWN)):
        raise InputError(f"{where}]: put {own[0]!r} in one command's table, such as [tool.fgt.learn].")
    found = {}
    for name, command in commands.items():
        own_table = table[name] if name in tables else {}
        if isinstance(command, click.Group):
            found[name] = _default_map(dict(command.commands), inherited | values, own_table, f"{where}.{name}")
        elif own_table:
            found |= _default_map({name: command}, inherited | values, own_table, f"{where}.{name}")
        else:
            options = options_of(command)
            found[name] = {
                options[key].name: [value] if options[key].multiple and isinstance(value, str) else value
                for key, value in (inherited | values).items()
                if key in options and not options[key].hidden
            }
    return found


def _names(command: click.Command) -> set[str]:
    return set(options_of(command)).union(*map(_names, getattr(command, "commands", {}).values()))


def _project_table() -> tuple[Path | None, dict[str, Any]]:
    for folder in (Path.cwd(), *Path.cwd().parents):
        path = folder / "pyproject.toml"
        try:
            text = path.read_text(encoding="utf-8-sig", errors="replace")
        except OSError:
            continue
        try:
            return path, tomllib.loads(text).get("tool", {}).get("fgt", {}) if "fgt" in text else {}
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{path} is not valid TOML ({error}). Mend it: fgt reads [tool.fgt] there.") from None
    return None, {}
