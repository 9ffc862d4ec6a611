"""List prices in US dollars, from the list that comes with DSPy.

price(dspy.LM("openai/gpt-5.4-mini")).cost(input_tokens=1000, output_tokens=200)
"""

import datetime
import functools
import logging
import re
import threading
from dataclasses import dataclass
from typing import Any

import dspy

from fgt_dspy.lm import seam
from fgt_dspy.lm.spec import EXAMPLE_MODEL, LOCAL
from fgt_dspy.lm.usage import BATCH_RATE

_LOADING = threading.Lock()
_LONG_CONTEXT = re.compile(r"input_cost_per_token_above_(\d+)k_tokens")


@dataclass(frozen=True, slots=True)
class Price:
    """Dollars a token. Prompts of more than `long_after` tokens are charged at the `long` price."""

    input: float
    output: float
    cache_read: float | None = None
    cache_write: float | None = None
    long_after: int = 0
    long: "Price | None" = None

    def cost(self, input_tokens: float, output_tokens: float, cache_read: int = 0, cache_write: int = 0) -> float:
        """The cost of one call. `input_tokens` includes those read from or written to the provider's prompt cache."""
        if self.long and input_tokens > self.long_after:
            return self.long.cost(input_tokens, output_tokens, cache_read, cache_write)
        read = self.input if self.cache_read is None else self.cache_read
        write = self.input if self.cache_write is None else self.cache_write
        fresh = input_tokens - cache_read - cache_write
        return round(fresh * self.input + cache_read * read + cache_write * write + output_tokens * self.output, 12)

    def in_batch(self) -> "Price":
        """The price through a batch API."""
        read, write = (rate and rate * BATCH_RATE for rate in (self.cache_read, self.cache_write))
        long = self.long and self.long.in_batch()
        return Price(self.input * BATCH_RATE, self.output * BATCH_RATE, read, write, self.long_after, long)

    @property
    def is_free(self) -> bool:
        return not (self.input or self.output)


def _parse(entry: dict[str, Any], suffix: str = "") -> Price | None:
    def rate(name: str) -> float | None:
        value = entry.get(name + suffix, entry.get(name))
        return float(value) if isinstance(value, int | float) and value >= 0 else None

    inputs, outputs = rate("input_cost_per_token"), rate("output_cost_per_token")
    if inputs is None or outputs is None:
        return None
    steps = [] if suffix else [int(found[1]) for name in entry if (found := _LONG_CONTEXT.fullmatch(name))]
    # With several steps, the dearest from the first on: an estimate should err high.
    long = _parse(entry, f"_above_{max(steps)}k_tokens") if steps else None
    read, write = rate("cache_read_input_token_cost"), rate("cache_creation_input_token_cost")
    return Price(inputs, outputs, read, write, min(steps, default=0) * 1000, long)


@functools.cache
def _price_list() -> dict[str, dict[str, Any]]:
    return seam.price_list()


@functools.lru_cache(maxsize=256)
def _look_up(lists: tuple[str, ...], model: str) -> Price | None:
    return _parse(_listing(lists, model))


def _listing(lists: tuple[str, ...], model: str) -> dict[str, Any]:
    with _LOADING:  # Or each of a run's first sixteen calls would unpack its own copy.
        prices = _price_list()
    for name in [*(f"{provider}/{model}" for provider in lists), model]:
        entry = prices.get(name, {})
        entry = prices.get(entry["alias_of"], {}) if "alias_of" in entry else entry
        # A bare name belongs to one provider: `hosted_vllm/gpt-4o` is not billed by OpenAI.
        if entry and (name != model or entry.get("litellm_provider") in lists):
            return entry
    return {}


def warn_if_retired(lm: dspy.BaseLM) -> None:
    """Log a warning if the list gives an LM's model a shutdown date that has passed."""
    route = seam.route(lm)
    ended = route.provider and _listing(route.price_lists, route.model).get("deprecation_date")
    if ended and str(ended) <= datetime.date.today().isoformat():
        logging.getLogger("fgt_dspy").warning(
            "%s is past its shutdown date, %s. Choose a model in service, such as %s.", lm.model, ended, EXAMPLE_MODEL
        )


def price_on(lm: dspy.BaseLM, route: seam.Route) -> Price | None:
    """`price`, for a caller that has the route already."""
    return Price(0.0, 0.0) if lm.model.startswith(LOCAL) else _look_up(route.price_lists, route.model)


def price(lm: dspy.BaseLM) -> Price | None:
    """The list price of an LM's model, whatever its `api_base`: zero for `local/`, None when it is not listed."""
    return price_on(lm, seam.route(lm))
