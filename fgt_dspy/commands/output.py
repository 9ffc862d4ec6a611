"""Results on stdout, progress and warnings on stderr. Text from data or a model is never markup or an escape code."""

import json
import logging
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import click
from tqdm import tqdm  # type: ignore[import-untyped, unused-ignore]

from fgt_dspy.concurrency.progress import progress_bars as progress_bars
from fgt_dspy.text import plural, visible

if TYPE_CHECKING:
    from rich.console import Console

    from fgt_dspy.lm import Usage

BATCH_LOG = "fgt_dspy.lm.batch"
_UNWRAPPED = 100_000


def _console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    width = None if (sys.stderr if stderr else sys.stdout).isatty() else _UNWRAPPED
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def _encodable(text: str) -> str:
    """A pipe on Windows may not take every character, and a result should not be lost to that."""
    encoding = sys.stdout.encoding or "utf-8"
    return visible(text).encode(encoding, "backslashreplace").decode(encoding)


def say(text: str = "", style: str | None = None) -> None:
    _console().print(_encodable(text), style=style, soft_wrap=not sys.stdout.isatty())


def note(text: str, style: str | None = None) -> None:
    with tqdm.external_write_mode(file=sys.stderr):  # Above any progress bar.
        _console(stderr=True).print(visible(text), style=style, soft_wrap=not sys.stderr.isatty())


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        note(f"Warning: {warning}", style="yellow")


def say_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2))


def table(header: Sequence[str], rows: Iterable[Sequence[object]], *, text_columns: Iterable[int] = (0,)) -> None:
    """Columns are aligned right, except `text_columns`."""
    from rich.table import Table

    left = set(text_columns)
    grid, console = Table(box=None, pad_edge=False, header_style="bold"), _console()
    for index, name in enumerate(header):
        grid.add_column(_encodable(name), justify="left" if index in left else "right", overflow="fold")
    for row in rows:
        grid.add_row(*(_encodable(str(cell)) for cell in row))
    with console.capture() as drawn:
        console.print(grid)
    click.echo("\n".join(line.rstrip() for line in drawn.get().splitlines()))


def money(cost: float | None) -> str:
    from fgt_dspy.statistics import dollars  # It imports pydantic, which `--help` need not wait for.

    return "unknown" if cost is None else dollars(cost)


def say_usage(usage: "Usage") -> None:
    """Totals by stage. Tokens and cost are those of the live calls."""
    stages: dict[str, Any] = {**usage.stages, "total": usage}
    rows = []
    for name, each in stages.items():
        counts = (each.live.calls, each.cached.calls, each.live.input_tokens, each.live.output_tokens)
        rows.append((name, *(f"{count:,}" for count in counts), money(each.live.cost)))
    table(("Stage", "Live calls", "Cached", "Tokens in", "Tokens out", "Cost"), rows)


def _batched() -> bool:
    given = click.get_current_context().params
    return bool(given.get("batch") or given.get("batch_dir"))


def as_billed(estimate: "Usage") -> "Usage":
    """An estimate at batch prices, if this command asks for batches."""
    return estimate.in_batch() if _batched() else estimate


def say_estimate(usage: "Usage", as_json: bool, rounds: int | None = None, **more: Any) -> None:
    """The result of `--dry-run`. `rounds` is the number of batches that must follow one another, if it is known."""
    batched, live, usage = _batched(), usage.live.cost, as_billed(usage)
    if as_json:
        found = {"dry_run": True, **more, **usage.summary(), "rounds": rounds}
        say_json(found | {"live_cost": live} if batched else found)
        return
    say_usage(usage)
    if batched:
        waves = f" The batches take about {plural(rounds, 'round')}, one after another." if rounds else ""
        say(f"\nThese are batch prices; the cost of live calls is {money(live)}.{waves}")
    say("\nAn estimate: no call was made. It assumes an empty cache, no retries and replies of a usual length.")


def spent(usage: "Usage") -> str:
    live = usage.live
    return (
        f"Spent {plural(live.calls, 'live call')} ({usage.cached.calls:,} cached), {live.input_tokens:,} tokens in "
        f"and {live.output_tokens:,} out; cost {money(live.cost)}."
    )


class Warnings(logging.Handler):
    """Shows the library's warnings, each once, and which batch it waits for."""

    def __init__(self) -> None:
        super().__init__(logging.INFO)
        self._seen: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if record.name == BATCH_LOG:
            note(record.getMessage())
        elif record.name == "fgt_dspy.findings":  # The commands say these themselves, with the file's row numbers.
            return
        elif record.levelno >= logging.WARNING and record.getMessage() not in self._seen:
            self._seen.add(record.getMessage())
            warn([record.getMessage()])
