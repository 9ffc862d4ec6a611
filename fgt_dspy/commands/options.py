"""Options that several commands share. Each group reaches its command as one small object."""

import functools
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from fgt_dspy.commands import output
from fgt_dspy.errors import BatchPendingError, InputError

if TYPE_CHECKING:
    from fgt_dspy.data import Columns
    from fgt_dspy.lm import Session
    from fgt_dspy.runs import Models
    from fgt_dspy.settings import Settings

_PRICE = re.compile(r"(.+)=\$?(\d*\.?\d+)/\$?(\d*\.?\d+)")
_FIELDS = {"option_column": "options", "group_by": "group"}
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

PATH = click.Path(path_type=Path)
COUNT = click.IntRange(min=1)
FRACTION = click.FloatRange(0, 1, min_open=True, max_open=True)

run_argument = click.argument("run_path", metavar="RUN", type=PATH)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
seed_option = click.option("--seed", type=int, default=0, show_default=True, help="For sampling and splitting rows.")
limit_option = click.option("--limit", type=COUNT, metavar="N", help="Use a seeded, stratified sample of N rows.")
metric_option = click.option(
    "--metric",
    help="How replies are graded: auto (the default) works out the kind of answer from the labels. Or name the kind: "
    "class, set, aliases, json, rating, number, worked or text. Or exact, judge (a model decides), or your own "
    "file.py:function.",
)
trust_option = click.option("--trust", is_flag=True, help="Allow all that someone else's run or pyproject.toml names.")


def grouped(name: str, build: Callable[..., Any], *options: Decorator) -> Decorator:
    """Add these options, and pass `build(**their values)` as the one argument `name`."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(function)
        def command(**values: Any) -> Any:
            own = {key: values.pop(key) for key in keys}
            return function(**values, **{name: build(**own)})

        for option in reversed(options):
            option(command)
        added = command.__click_params__[-len(options) :]  # type: ignore[attr-defined]
        keys = [each.name for each in added]
        for each in added:
            each.group = name  # It decides the section of the help.
        return command

    return decorate


def typed(name: str) -> bool:
    """Whether an option is on the command line itself. A default from elsewhere does not override a run's own value."""
    return click.get_current_context().get_parameter_source(name) is ParameterSource.COMMANDLINE


class Given:
    """The values of a group of options, to be laid over a run's own."""

    def __init__(self, **values: Any) -> None:
        self.values = {name: value for name, value in values.items() if value not in (None, ())}

    def over(self, base: object) -> dict[str, Any]:
        return {name: value for name, value in self.values.items() if base is None or typed(name)}


def _columns(no_header: bool, **values: Any) -> "Columns":
    from fgt_dspy.data import Columns

    fields = {_FIELDS.get(name, name.removesuffix("_column")): value for name, value in values.items()}
    return Columns(header=not no_header, **fields)


column_options = grouped(
    "columns",
    _columns,
    click.option("--input-column", multiple=True, metavar="NAME", help="The input. Repeat it to combine columns."),
    click.option("--label-column", metavar="NAME", help="The right answer."),
    click.option("--feedback-column", metavar="NAME", help="Written feedback, used in place of the feedback agent."),
    click.option("--option-column", multiple=True, metavar="NAME", help="A list of options, or repeat it for each."),
    click.option("--group-by", metavar="COLUMN", help="Rows that share its value stay on one side of every split."),
    click.option("--index-from", type=click.IntRange(0, 1), metavar="0|1", help="The number of the first option."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option("--no-header", is_flag=True, help="The first row is an example."),
    click.option("--encoding", metavar="NAME", help="A text file's encoding, such as cp1250. Detected by default."),
)


class SettingsChoice(Given):
    @property
    def preset(self) -> str | None:
        return self.values.get("preset")

    def resolve(self, concurrency: int, base: "Settings | None" = None) -> "Settings":
        from fgt_dspy.learning.strategy import strategy_named
        from fgt_dspy.settings import Settings

        given = self.over(base)
        given |= {name: None for name in ("max_prompt_tokens", "page_rows") if given.get(name) == 0}
        if given.get("strategy", "auto") != "auto":
            strategy_named(given["strategy"])
        return Settings.of(base, concurrency=concurrency, **given)


settings_options = grouped(
    "settings",
    SettingsChoice,
    click.option(
        "--strategy",
        metavar="auto|rows|pages",
        help="rows is the paper's method, at about 3 calls a row. pages drafts from large pages, audits and "
        "revises, in far fewer. auto (the default) is pages above 200 rows.",
    ),
    click.option("--page-rows", type=int, metavar="N", help="The most rows on a page.  [default: as many as fit]"),
    click.option("--select", type=int, metavar="N", help="Give each question only its N nearest guidelines, or 0 all."),
    click.option("--process/--no-process", default=None, help="Whether the prompt asks for the working (the default)."),
    click.option("--language", metavar="CODE", help="The language to write in, such as de.  [default: the task's]"),
    click.option("--k", type=int, help="How many lists one merge takes.  [default: 5]"),
    click.option(
        "--style",
        type=click.Choice(["auto", "structured", "staged", "plain"]),
        help="How agents are asked. auto is plain for local/ models and structured for others.",
    ),
    click.option("--preset", type=click.Choice(["paper"]), help="The paper's method and sampling, with no guards."),
    click.option("--max-prompt-tokens", type=int, help="A hard cap on the prompt.  [default: none]"),
    click.option("--ship-worse", is_flag=True, default=None, help="Ship the guidelines even if they measure worse."),
    click.option("--keep-term", "keep_terms", multiple=True, metavar="TERM", help="Never take TERM for a copied name."),
    click.option("--max-skipped", type=float, help="The share of rows that may be skipped.  [default: 0.25]"),
)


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


@dataclass(frozen=True)
class Spending:
    concurrency: int | None
    cache_dir: Path | None
    max_calls: int | None
    max_cost: float | None
    batch: bool = False
    batch_dir: Path | None = None
    prices: dict[str, tuple[float, float]] | None = None

    def threads(self, models: "Models") -> int:
        """A local model takes concurrent requests as one batch, so it is given more."""
        return self.concurrency or (32 if all(spec.is_local for spec in models.specs) else 8)

    @contextmanager
    def session(self) -> Iterator["Session"]:
        """Calls under this budget, with progress bars. If the work fails, what it spent is still said."""
        from fgt_dspy.lm import session

        calls, options = None, {name: value for name, value in vars(self).items() if name != "concurrency"}
        try:
            with output.progress_bars(), session(**options) as calls:
                yield calls
        except BaseException as error:
            if isinstance(error, BatchPendingError) and click.get_current_context().params.get("as_json"):
                output.say_json({"waiting": [str(file) for file in error.files]})
            if calls and calls.usage.total.calls:
                output.note(output.spent(calls.usage))
            raise


def _spending(price: tuple[str, ...], **values: Any) -> Spending:
    prices, context = {}, click.get_current_context()
    for text in price:
        found = _PRICE.fullmatch(text.strip())
        if not found:
            example = "--price hosted_vllm/qwen=0.2/0.8"
            raise InputError(f"Give dollars for a million tokens in and out, as in {example}, not {text!r}.")
        prices[found[1]] = float(found[2]), float(found[3])
    if prices and context.params.get("dry_run"):  # An estimate makes no call, and so opens no session of its own.
        from fgt_dspy.lm import session

        context.with_resource(session(prices=prices))
    return Spending(**values, prices=prices)


concurrency_option = click.option(
    "--concurrency", type=click.IntRange(1, 1024), metavar="N", help="Calls in flight.  [default: 8, or 32 for local/]"
)
cache_option = click.option("--cache-dir", type=PATH, help="Where calls are cached. By default, your user cache.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Make no call; estimate calls, tokens and cost.")

spending_options = grouped(
    "spending",
    _spending,
    concurrency_option,
    cache_option,
    click.option("--max-calls", type=click.IntRange(min=0), metavar="N", help="Stop, resumably, at N live calls."),
    click.option("--max-cost", type=click.FloatRange(min=0), metavar="USD", help="Stop, resumably, at this cost."),
    click.option("--price", multiple=True, metavar="MODEL=IN/OUT", help="Dollars for a million tokens. It repeats."),
    click.option("--batch", is_flag=True, help="Use the provider's batch API, at half price, and wait for it."),
    click.option("--batch-dir", type=PATH, metavar="DIR", help="Write calls as OpenAI batch files, and exit with 3."),
)


def answering_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Those of every command that puts a file's rows to a run's models."""
    return model_options(column_options(spending_options(dry_run_option(json_option(command)))))
