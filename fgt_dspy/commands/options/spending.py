"""The options that limit, cache and pace calls."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fgt_dspy.commands import output
from fgt_dspy.commands.options.common import PATH, grouped
from fgt_dspy.errors import BatchPendingError, InputError

if TYPE_CHECKING:
    from fgt_dspy.lm import Session
    from fgt_dspy.runs import Models

_PRICE = re.compile(r"(.+)=\$?(\d*\.?\d+)/\$?(\d*\.?\d+)")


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
        from fgt_dspy.concurrency.pool import reserve_open_files
        from fgt_dspy.lm import session

        reserve_open_files(self.concurrency or 1)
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
