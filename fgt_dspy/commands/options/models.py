"""The options that name the models."""

from typing import TYPE_CHECKING, Any

import click

from fgt_dspy.commands.options.common import Given, grouped

if TYPE_CHECKING:
    from fgt_dspy.runs import Models


class ModelChoice(Given):
    def resolve(self, base: "Models | None" = None, preset: str | None = None) -> "Models":
        from fgt_dspy.runs import Models
        from fgt_dspy.settings import PAPER_SAMPLING

        given: dict[str, Any] = (PAPER_SAMPLING if preset else {}) | self.over(base)
        return Models.named(given.pop("model", None), base, **given)


model_options = grouped(
    "models",
    ModelChoice,
    click.option("--model", metavar="MODEL", help="The model that answers: a DSPy model string, or local/HUB_ID."),
    click.option("--api-base", metavar="URL", help="Its server, for vLLM, Ollama or llama.cpp."),
    click.option("--teacher", metavar="MODEL", help="The agents' model. By default, the one that answers."),
    click.option("--teacher-api-base", metavar="URL", help="The teacher's server."),
    click.option("--temperature", type=float, help="Sent only when set."),
    click.option("--top-p", type=float, help="Sent only when set."),
    click.option("--max-tokens", type=int, help="The longest reply. Sent only when set."),
    click.option("--timeout", type=float, metavar="SECONDS", help="How long to wait for a reply before retrying."),
)
