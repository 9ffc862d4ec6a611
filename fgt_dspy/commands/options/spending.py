"""The options that limit, cache and pace calls."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fgt_dspy.commands import output
from fgt_dspy.commands.options.common import PATH, grouped

if TYPE_CHECKING:
    from fgt_dspy.lm import Session
    from fgt_dspy.runs import Models


@dataclass(frozen=True)
class Spending:
    concurrency: int | None
    cache_dir: Path | None
    max_calls: int | None
    max_cost: float | None

    def threads(self, models: "Models") -> int:
        """A local model takes concurrent requests as one batch, so it is given more."""
        return self.concurrency or (32 if all(spec.is_local for spec in models.specs) else 8)

    @contextmanager
    def session(self) -> Iterator["Session"]:
        """Calls under this budget, with progress bars. If the work fails, what it spent is still said."""
        from fgt_dspy.lm import session

        calls = None
        try:
            with (
                output.progress_bars(),
                session(cache_dir=self.cache_dir, max_calls=self.max_calls, max_cost=self.max_cost) as calls,
            ):
                yield calls
        except BaseException:
            if calls and calls.usage.total.calls:
                output.note(output.spent(calls.usage))
            raise


concurrency_option = click.option(
    "--concurrency", type=click.IntRange(1, 1024), metavar="N", help="Calls in flight.  [default: 8, or 32 for local/]"
)
cache_option = click.option("--cache-dir", type=PATH, help="Where calls are cached. By default, your user cache.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Make no call; estimate calls, tokens and cost.")

spending_options = grouped(
    "spending",
    Spending,
    concurrency_option,
    cache_option,
    click.option("--max-calls", type=click.IntRange(min=0), metavar="N", help="Stop, resumably, at N live calls."),
    click.option("--max-cost", type=click.FloatRange(min=0), metavar="USD", help="Stop, resumably, at this cost."),
)
