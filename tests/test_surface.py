"""The flags and `--json` keys that the manual of 3ac0438 shows are kept. Anything may be added."""

import functools
import json
from pathlib import Path

import click

from fgt_dspy.commands import cli
from tests.commands.conftest import fgt

__all__ = ["fgt"]

FLAGS = (Path(__file__).parent / "released" / "flags.txt").read_text(encoding="utf-8").splitlines()
KEYS = {
    "learn": "strategy examples skipped guidelines corrected check repairs inseparable against_policy notes calls.live "
    "calls.cached tokens.input tokens.output cost stages methods",
    "eval": "methods.fgt.n methods.fgt.correct methods.fgt.unparsed methods.fgt.accuracy methods.fgt.interval",
    "ask": "answer process",
    "replay": "identical followed",
    "data": "examples.0.input examples.0.label warnings",
    "grade": "n correct unparsed accuracy",
}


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


def has(printed, path):
    try:
        functools.reduce(lambda value, key: value[int(key) if key.isdigit() else key], path.split("."), printed)
    except LookupError:
        return False
    return True


def test_every_flag_is_kept():
    assert sorted(set(FLAGS) - set(flags())) == []


def test_every_json_key_is_kept(fgt):
    Path("replies.jsonl").write_text(json.dumps({"question": "2 + 2?", "prediction": "Answer: 4", "target": "4"}))
    printed = {
        "learn": fgt.json(*fgt.learning(), "--limit", 4, "--holdout", 0.5),
        "eval": fgt.json("eval", "run"),
        "ask": fgt.json("ask", "run", "The badge is broken."),
        "replay": fgt.json("replay", "run"),
        "data": fgt.json("data", "tickets.csv"),
        "grade": fgt.json("grade", "replies.jsonl"),
    }
    assert [f"{name}: {key}" for name in KEYS for key in KEYS[name].split() if not has(printed[name], key)] == []
    assert "strategies" in fgt.json(*fgt.learning(), "--dry-run")
    assert "answers" in fgt.json("ask", "run", "--data", "tickets.csv")
