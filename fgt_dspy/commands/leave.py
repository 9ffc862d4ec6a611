"""Hold what `[tool.fgt]` says to the rule of trust, before a command acts on any of it.

Numbers, flags and choices are harmless. A text that is not known here needs leave, so a new option starts out safe.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from fgt_dspy.commands import subcommand
from fgt_dspy.errors import InputError
from fgt_dspy.runs import trust

_PLAIN = (click.types.BoolParamType, click.types.IntParamType, click.types.FloatParamType, click.Choice)
_HARMLESS = {
    *("task", "tasks", "language", "strategy", "keep-term", "label", "predictor", "fail-under"),
    *("input-column", "label-column", "feedback-column", "option-column", "group-by", "sheet", "encoding"),
}
_FROM_THE_RUN = {"model", "api-base", "param", "teacher", "teacher-api-base", "teacher-param", "metric"}
"""A command that is given a run takes these from it, or from its own command line."""
_SELF_HOSTED = ("hosted_vllm/", "ollama_chat/", "local/")


def check_settings(ctx: click.Context, *, trusted: bool) -> None:
    """Raise `UntrustedError` if a default that this command would use could do harm, and has no leave."""
    file, doubts = ctx.meta.get(subcommand.FILE, Path()), []
    for name, option in subcommand.options_of(ctx.command).items():
        key = str(option.name)
        if ctx.get_parameter_source(key) is not ParameterSource.DEFAULT_MAP:
            continue
        if name in _FROM_THE_RUN and (ctx.params.get("run_path") or ctx.params.get("earlier_path")):
            ctx.params[key] = () if option.multiple else None
        elif not (trusted or name in _HARMLESS or isinstance(option.type, _PLAIN)):
            for value in _texts(ctx.params[key]):
                if "\0" in value:
                    raise InputError(f"{file}: {name} = {value!r} cannot be used. Mend or delete the line.")
                for risk, scope in _risks(ctx, name, option, value, file.parent):
                    doubts.append(trust.Doubt(name, value, risk, trust.digest(str(file), name, value, scope)))
    trust.require_leave(f"{file}, which could be anyone's,", doubts)


def _risks(
    ctx: click.Context, name: str, option: click.Option, value: str, folder: Path
) -> Iterator[tuple[str | None, str]]:
    """Any harm in one value, each with what else leave for it depends on."""
    if isinstance(option.type, click.Path) or option.metavar == "FILE":
        risk = trust.risk_of_path(name, value, folder)
        yield risk, f"{os.path.realpath(value)} {risk}"
    elif name in ("model", "teacher", "compare"):
        model, *addresses = re.split(r"@(?=https?://)", value, maxsplit=1) if name == "compare" else [value]
        yield trust.risk_of_model(model), trust.place_of_model(model)
        yield from ((trust.risk_of_server(model, address), "server") for address in addresses)
    elif name in ("api-base", "teacher-api-base"):
        yield from ((trust.risk_of_server(model, value), model.partition("/")[0]) for model in _served(ctx, name))
    elif name in ("metric", "methods"):
        for code in map(str.strip, value.split(",")) if name == "methods" else [value]:
            yield trust.risk_of_code(name.removesuffix("s"), code), trust.place_of_code(code)
    elif not (name == "price" and value.startswith(_SELF_HOSTED)):  # A hosted model's price could undo a budget.
        yield f"{value!r} for --{name}", ""


def _served(ctx: click.Context, server: str) -> list[str]:
    """The models whose calls could go to a server. A teacher may share the answering model's."""
    model, teacher = _texts(ctx.params.get("model")), _texts(ctx.params.get("teacher"))
    if server == "teacher-api-base":
        return teacher or model
    providers = tuple(f"{name.partition('/')[0]}/" for name in model)
    return model + [name for name in teacher if name.startswith(providers + _SELF_HOSTED)]


def _texts(value: Any) -> list[str]:
    if isinstance(value, dict):
        return [f"{key}={each}" for key, each in value.items()]
    return [str(each) for each in (value if isinstance(value, list | tuple) else [value]) if each]
