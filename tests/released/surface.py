"""Describe the public surface. `surface.json` is b0fa05c's, and was written once by:

PYTHONPATH=CHECKOUT_OF_B0FA05C python tests/released/surface.py > tests/released/surface.json
"""

import contextlib
import dataclasses
import importlib
import inspect
import json
import re
import tarfile
import tempfile
import typing
from pathlib import Path

import click
from click.testing import CliRunner

from fgt_dspy.commands import cli
from tests.evaluation.standins import Lab, write_bbh
from tests.server import Server
from tests.standins import TASK, tickets

PACKAGES = "agents data errors evaluation grading guidebook lm report runs signatures statistics testing"
DOCUMENTED = (
    "commands.main lm.local.LocalEngine optimizer.FGTOptimizer program.FGT runs.bench_results.Bench "
    "settings.Settings tree_reduce.TreeReduce"
)


def is_ours(thing):
    return str(getattr(thing, "__module__", "")).startswith("fgt_dspy")


def members(cls):
    """The public methods, properties and fields that our own classes give `cls`."""
    names = {name for base in cls.__mro__ if is_ours(base) for name in vars(base)}
    names |= set(getattr(cls, "model_fields", ()))
    names |= {field.name for field in dataclasses.fields(cls)} if dataclasses.is_dataclass(cls) else set()
    return {name for name in names if not name.startswith(("_", "model_"))}


def arguments(function):
    """As in a `def`, with "=" after each that has a default: ["task", "k=", "*", "metric=", "**"]."""
    written = []
    for each in inspect.signature(function).parameters.values():
        if each.kind in (each.KEYWORD_ONLY, each.VAR_POSITIONAL) and "*" not in written:
            written.append("*")
        if each.kind is each.VAR_KEYWORD:
            written.append("**")
        elif each.kind is not each.VAR_POSITIONAL:
            written.append(each.name + "=" * (each.default is not each.empty))
    return written


def has_arguments(thing):
    routine = inspect.isroutine(thing) or (inspect.isclass(thing) and not issubclass(thing, Exception))
    return routine and is_ours(thing)


def _types(hint):
    if inspect.isclass(hint) and is_ours(hint) and not hint.__name__.startswith("_"):
        yield f"{hint.__module__}:{hint.__name__.partition('[')[0]}"
    for inner in hint if isinstance(hint, list) else typing.get_args(hint):
        yield from _types(inner)


def _names():
    """Each "module:name" or "module:Class.member", with its arguments. Types in signatures are there by name alone."""
    things = {}
    for path in ["fgt_dspy", *(f"fgt_dspy.{name}" for name in PACKAGES.split())]:
        module = importlib.import_module(path)
        own = [name for name, value in vars(module).items() if is_ours(value) and not name.startswith("_")]
        things |= {f"{path}:{name}": getattr(module, name) for name in getattr(module, "__all__", own)}
    for path, name in (f"fgt_dspy.{each}".rsplit(".", 1) for each in DOCUMENTED.split()):
        things[f"{path}:{name}"] = getattr(importlib.import_module(path), name)
    for path, thing in list(things.items()):
        if inspect.isclass(thing) and is_ours(thing):
            things |= {f"{path}.{name}": getattr(thing, name, None) for name in members(thing)}
    names = dict.fromkeys(things)
    for path, thing in things.items():
        if has_arguments(thing):
            signature = inspect.signature(thing)
            hints = [signature.return_annotation, *(each.annotation for each in signature.parameters.values())]
            names = dict.fromkeys(_types(hints)) | names | {path: " ".join(arguments(thing))}
    return names


def flags(command=cli, name="fgt"):
    """Each command, with its flags, their choices, and how many arguments it takes."""
    yield name
    for each in command.params:
        if isinstance(each, click.Option):
            yield from (f"{name} {flag}" for flag in (*each.opts, *each.secondary_opts))
        word = each.opts[0] if isinstance(each, click.Option) else "ARGUMENT"
        yield from (f"{name} {word} {choice}" for choice in getattr(each.type, "choices", ()))
    count = sum(isinstance(each, click.Argument) for each in command.params)
    yield from (f"{name}{' ARGUMENT' * n}" for n in range(1, count + 1))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for each in command.list_commands(context):
            yield from flags(command.get_command(context, each), f"{name} {each}")


def _keys(value, path=""):
    if isinstance(value, list):
        for item in value:
            yield from _keys(item, f"{path}[]")
    elif isinstance(value, dict):
        for key, item in value.items():
            inner = f"{path}.{re.sub(r'[0-9a-f]{10,}|^[0-9]+$', 'ID', key)}"
            yield inner
            yield from _keys(item, inner)


def json_keys():
    """Run every command that has `--json` in the current folder, against a stand-in, and give the keys it printed."""
    shown = ("harmful", "conflicts", "merges", "bad-replies", "from", "edited-from", "evaluations")
    for name in shown:
        with tarfile.open(Path(__file__).parent / "runs" / f"{name}.tar.gz") as archive:
            archive.extractall(name, filter="data")
    Path("rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in tickets(18)))
    replies = [{"question": "2 + 2?", "prediction": f"Answer: {answer}", "target": "4"} for answer in (4, 5)]
    Path("replies.jsonl").write_text("".join(json.dumps(row) + "\n" for row in replies))
    write_bbh(Path("bbh"), ["snarks"], rows=8)
    found = {}
    with Server(Lab()) as server:
        model = ["--model", "hosted_vllm/stand-in", "--api-base", server.url]
        paid = [
            ["learn", "rows.jsonl", "--task", TASK, "--out", "run", "--holdout", "0.3", "--validate", "0.3", *model],
            ["eval", "run", "--methods", "io,few-shot,fgt", *model],
            ["score", "run", "--test", "--prompts", "2", *model],
            ["bench", "bbh", "--data-dir", "bbh", "--tasks", "snarks", "--methods", "io,fgt", "--score", *model],
        ]
        commands = {each[0]: [each] for each in paid}
        commands |= {f"{each[0]} --dry-run": [[*each, "--dry-run"]] for each in paid} | {
            "ask": [["ask", "run", "The badge is broken.", *model]],
            "ask --data": [["ask", "run", "--data", "rows.jsonl", *model]],
            "show": [["show", name] for name in shown],
            "show GUIDELINE": [["show", name, "1"] for name in shown],
            "diff": [["diff", "from", "harmful"], ["diff", "from", "edited-from"], ["diff", "merges", "conflicts"]],
            "report": [["report", "run"]],
            "replay": [["replay", "run"]],
            "data": [["data", "rows.jsonl"]],
            "grade": [["grade", "replies.jsonl"]],
            "cache info": [["cache", "info"]],
            "cache clear": [["cache", "clear"]],
        }
        for name, uses in commands.items():
            for command in uses:
                result = CliRunner().invoke(cli, [*command, "--json"], env={"FGT_CACHE_DIR": str(Path.cwd() / "cache")})
                assert result.exit_code == 0, (command, result.output, result.exception)
                found.setdefault(name, set()).update(_keys(json.loads(result.stdout)))
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        keys = {name: sorted(each) for name, each in json_keys().items()}
    print(json.dumps({"names": _names(), "flags": sorted(flags()), "json": keys}, indent=0, sort_keys=True))
