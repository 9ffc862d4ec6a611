"""The options that name the models."""

import json
from typing import TYPE_CHECKING, Any

import click

from fgt_dspy.commands.options.common import Given, grouped
from fgt_dspy.errors import InputError

if TYPE_CHECKING:
    from fgt_dspy.runs import Models


class ModelChoice(Given):
    def resolve(self, base: "Models | None" = None, preset: str | None = None) -> "Models":
        from fgt_dspy.runs import Models
        from fgt_dspy.settings import PAPER_SAMPLING

        given: dict[str, Any] = (PAPER_SAMPLING if preset else {}) | self.over(base)
        for name in given.keys() & {"param", "teacher_param"}:
            given[name] = dict(map(_parameter, given[name]))
        return Models.named(given.pop("model", None), base, **given)


def _parameter(text: str) -> tuple[str, Any]:
    """`KEY=VALUE` as a pair. The value is JSON if it reads as that, and otherwise text."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals and value):
        raise InputError(f"Give each --param as KEY=VALUE, as in --param reasoning_effort=low, not {text!r}.")
    try:
        return key, json.loads({"True": "true", "False": "false", "None": "null"}.get(value, value))
    except ValueError:
        if value.startswith(("{", "[")):
            raise InputError(f"The value of --param {key} is not JSON. Put it in single quotes.") from None
        return key, value


model_options = grouped(
    "models",
    ModelChoice,
    click.option("--model", metavar="MODEL", help="The model that answers: a DSPy model string, or local/HUB_ID."),
    click.option("--api-base", metavar="URL", help="Its server, for vLLM, Ollama or llama.cpp."),
    click.option("--teacher", metavar="MODEL", help="The agents' model. By default, the one that answers."),
    click.option("--teacher-api-base", metavar="URL", help="The teacher's server."),
    click.option("--temperature", type=float, help="Sent only when set."),
    click.option("--top-p", type=float, help="Sent only when set."),
    click.option("--max-tokens", type=int, help="The longest reply, for both models. Sent only when set."),
    click.option("--param", multiple=True, metavar="KEY=VALUE", help="For --model's requests, not a teacher's."),
    click.option("--teacher-param", multiple=True, metavar="KEY=VALUE", help="For the teacher's requests alone."),
    click.option("--timeout", type=float, metavar="SECONDS", help="How long to wait for a reply before retrying."),
)
