"""A model's price in US dollars and its limits, from the list that comes with DSPy or from `session(prices=...)`.

price(dspy.LM("openai/gpt-5.4-mini")).cost(read=1000, written=200)
"""

import datetime
import functools
import logging
import math
import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import dspy

from fgt_dspy.errors import InputError
from fgt_dspy.lm import seam
from fgt_dspy.lm.spec import EXAMPLE_MODEL, LOCAL
from fgt_dspy.lm.usage import BATCH_RATE

Prices = Mapping[str, tuple[float, float]]
"""By a model's name, the dollars for a million tokens read and for a million written."""

_LOADING = threading.Lock()
_LONG_CONTEXT = re.compile(r"input_cost_per_token_above_(\d+)k_tokens")
_LEAST_CACHED = 1024
"""OpenAI's shortest cached prefix. The list gives the others'."""


@dataclass(frozen=True, slots=True)
class Price:
    """Dollars a token. Prompts of more than `long_after` tokens are charged at the `long` price."""

    input: float
    output: float
    cache_read: float | None = None
    cache_write: float | None = None
    long_after: int = 0
    long: "Price | None" = None
    least_cached: int = _LEAST_CACHED
    """The fewest tokens that the provider's prompt cache keeps."""

    def cost(self, read: float, written: float, cached: float = 0, stored: float = 0) -> float:
        """The cost of one call. Of the tokens `read`, `cached` came from the prompt cache and `stored` went into it."""
        if self.long and read > self.long_after:
            return self.long.cost(read, written, cached, stored)
        cached_rate = self.input if self.cache_read is None else self.cache_read
        stored_rate = self.input if self.cache_write is None else self.cache_write
        fresh = read - cached - stored
        return round(fresh * self.input + cached * cached_rate + stored * stored_rate + written * self.output, 12)

    def cost_of_calls(self, calls: int, read: float, written: float, shared: float = 0) -> float:
        """The cost of alike calls whose prompts open with the same `shared` tokens: one stores those for the rest."""
        if calls == 0 or shared < self.least_cached:
            return calls * self.cost(read, written)
        shared = min(shared, read)
        return self.cost(read, written, stored=shared) + (calls - 1) * self.cost(read, written, cached=shared)

    def in_batch(self) -> "Price":
        """The price through a batch API."""
        rates = {name: getattr(self, name) for name in ("input", "output", "cache_read", "cache_write")}
        reduced = {name: rate * BATCH_RATE for name, rate in rates.items() if rate is not None}
        return replace(self, long=self.long.in_batch() if self.long else None, **reduced)

    @property
    def is_free(self) -> bool:
        return not (self.input or self.output)


_FREE = Price(0.0, 0.0)


def given_prices(prices: Prices | None) -> dict[str, Price]:
    """The prices in force, with these laid over them."""
    given: dict[str, Price] = dict(dspy.settings.get("fgt_prices") or {})
    for model, rates in (prices or {}).items():
        if not (isinstance(rates, tuple | list) and len(rates) == 2 and all(map(_is_rate, rates))):
            raise InputError(
                f"The price of {model} must be the dollars for a million tokens in and out, as in "
                f"prices={{{model!r}: (0.2, 0.8)}}, not {rates!r}."
            )
        given[model] = Price(rates[0] / 1e6, rates[1] / 1e6)
    return given


def _is_rate(value: object) -> bool:
    return isinstance(value, int | float) and 0 <= value < math.inf


def _parse(entry: dict[str, Any], suffix: str = "") -> Price | None:
    def rate(name: str) -> float | None:
        value = entry.get(name + suffix, entry.get(name))
        return value if _is_rate(value) else None

    inputs, outputs = rate("input_cost_per_token"), rate("output_cost_per_token")
    if inputs is None or outputs is None:
        return None
    steps = [] if suffix else [int(found[1]) for found in map(_LONG_CONTEXT.fullmatch, entry) if found]
    return Price(
        inputs,
        outputs,
        cache_read=rate("cache_read_input_token_cost"),
        cache_write=rate("cache_creation_input_token_cost"),
        long_after=min(steps, default=0) * 1000,
        # With several steps, the dearest from the first on: an estimate should err high.
        long=_parse(entry, f"_above_{max(steps)}k_tokens") if steps else None,
        least_cached=entry.get("prompt_cache_min_tokens", _LEAST_CACHED),
    )


@functools.cache
def _price_list() -> dict[str, dict[str, Any]]:
    return seam.price_list()


@functools.lru_cache(maxsize=256)
def list_price(route: seam.Route, *, priority: bool = False) -> Price | None:
    return _parse(_listing(route), "_priority" if priority else "")


def listed_reply_limit(route: seam.Route) -> int | None:
    return _listing(route).get("max_output_tokens")


def _listing(route: seam.Route) -> dict[str, Any]:
    with _LOADING:  # Or each of a run's first sixteen calls would unpack its own copy.
        prices = _price_list()
    for name in [*(f"{provider}/{route.model}" for provider in route.price_lists), route.model]:
        entry = prices.get(name, {})
        entry = prices.get(entry["alias_of"], {}) if "alias_of" in entry else entry
        # A bare name belongs to one provider: `hosted_vllm/gpt-4o` is not billed by OpenAI.
        if entry and (name != route.model or entry.get("litellm_provider") in route.price_lists):
            return entry
    return {}


def warn_if_retired(lm: dspy.BaseLM) -> None:
    """Log a warning if the list gives an LM's model a shutdown date that has passed."""
    route = seam.route(lm)
    ended = route.provider and _listing(route).get("deprecation_date")
    if ended and str(ended) <= datetime.date.today().isoformat():
        logging.getLogger("fgt_dspy").warning(
            "%s is past its shutdown date, %s. Choose a model in service, such as %s.", lm.model, ended, EXAMPLE_MODEL
        )


def price_on(lm: dspy.BaseLM, route: seam.Route, *, batched: bool = False) -> Price | None:
    """`price`, for a caller that has the route already."""
    given: dict[str, Price] = dspy.settings.get("fgt_prices") or {}
    found = given.get(lm.model) or given.get(route.model)
    if found is None:
        priority = lm.kwargs.get("service_tier") == "priority"
        found = _FREE if lm.model.startswith(LOCAL) else list_price(route, priority=priority)
    return found.in_batch() if found and batched else found


def price(lm: dspy.BaseLM) -> Price | None:
    """An LM's price: the session's, else the list's whatever its `api_base`. Zero for `local/`, None if unknown."""
    return price_on(lm, seam.route(lm))


def window(lm: dspy.BaseLM) -> int | None:
    """The most tokens that an LM reads at once, by its engine's `window` or else the list. None if unknown."""
    tokens: int | None = getattr(lm.engine, "window", None) or _listing(seam.route(lm)).get("max_input_tokens")
    return tokens


def longest_reply(lm: dspy.BaseLM) -> int | None:
    """The most tokens that an LM writes: its `max_tokens`, else its engine's or the list's limit. None if unknown."""
    asked = lm.kwargs.get("max_tokens") or lm.kwargs.get("max_completion_tokens")
    tokens: int | None = asked or getattr(lm.engine, "longest_reply", None)
    return tokens or listed_reply_limit(seam.route(lm))
