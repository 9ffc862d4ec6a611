"""A model's price in US dollars and its limits, from the list that comes with DSPy or from `session(prices=...)`."""

import functools
import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

import dspy
from pydantic import Field, TypeAdapter, ValidationError

from fgt_dspy.errors import InputError
from fgt_dspy.lm import seam
from fgt_dspy.lm.spec import LOCAL

Prices = Mapping[str, tuple[float, float]]
"""By a model's name, the dollars for a million tokens read and for a million written."""

_Rate = Annotated[float, Field(strict=True, ge=0, allow_inf_nan=False)]
_GIVEN = TypeAdapter(dict[str, tuple[_Rate, _Rate]])
_price_list = functools.cache(seam.price_list)
_LOADING = threading.Lock()
_RATES = "input_cost_per_token", "output_cost_per_token"
_CACHE_RATES = "cache_read_input_token_cost", "cache_creation_input_token_cost"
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
    share: float = 1.0  # Of these rates, what is charged.
    least_cached: int = 0  # The fewest tokens that the provider's prompt cache keeps.

    def cost(self, read: float, written: float, cached: float = 0, stored: float = 0) -> float:
        """The cost of one call. Of the tokens `read`, `cached` came from the prompt cache and `stored` went into it."""
        rate = self.long if self.long and read > self.long_after else self
        cached_rate = rate.input if rate.cache_read is None else rate.cache_read
        stored_rate = rate.input if rate.cache_write is None else rate.cache_write
        prompt = (read - cached - stored) * rate.input + cached * cached_rate + stored * stored_rate
        return round(self.share * (prompt + written * rate.output), 12)

    def cost_of_calls(self, calls: int, read: float, written: float, shared: float = 0) -> float:
        """The cost of alike calls whose prompts open with the same `shared` tokens: one stores those for the rest."""
        if calls == 0 or shared < self.least_cached:
            return calls * self.cost(read, written)
        shared = min(shared, read)
        return self.cost(read, written, stored=shared) + (calls - 1) * self.cost(read, written, cached=shared)

    @property
    def is_free(self) -> bool:
        return not (self.input or self.output)


def given_prices(prices: Prices) -> dict[str, Price]:
    """The prices in force, with these laid over them."""
    try:
        rates = _GIVEN.validate_python(prices)
    except ValidationError:
        example = 'prices={"hosted_vllm/qwen": (0.2, 0.8)}'
        raise InputError(f"Give the dollars for a million tokens in and out, as in {example}, not {prices}.") from None
    given = {model: Price(read / 1e6, written / 1e6) for model, (read, written) in rates.items()}
    return {**dspy.settings.get("fgt_prices", {}), **given}


def _parse(entry: dict[str, Any], suffix: str = "") -> Price | None:
    rates: list[Any] = [entry.get(name + suffix, entry.get(name)) for name in _RATES + _CACHE_RATES]
    if None in rates[:2]:
        return None
    steps = [] if suffix else [int(found[1]) for found in map(_LONG_CONTEXT.fullmatch, entry) if found]
    # With several steps, the dearest from the first on: an estimate should err high.
    long = _parse(entry, f"_above_{max(steps)}k_tokens") if steps else None
    least = entry.get("prompt_cache_min_tokens", 1024)  # OpenAI's, which the list leaves out.
    return replace(Price(*rates), long_after=min(steps, default=0) * 1000, long=long, least_cached=least)


@functools.lru_cache(maxsize=256)
def list_price(route: seam.Route, *, priority: bool = False) -> Price | None:
    return _parse(listing(route), "_priority" if priority else "")


def listing(route: seam.Route) -> dict[str, Any]:
    with _LOADING:  # Or each of a run's first sixteen calls would unpack its own copy.
        prices = _price_list()
    for name in [*(f"{provider}/{route.model}" for provider in route.price_lists), route.model]:
        entry: dict[str, Any] = prices.get(name, {})
        entry = prices.get(entry["alias_of"], {}) if "alias_of" in entry else entry
        # A bare name belongs to one provider: `hosted_vllm/gpt-4o` is not billed by OpenAI.
        if entry and (name != route.model or entry.get("litellm_provider") in route.price_lists):
            return entry
    return {}


def price(lm: dspy.BaseLM, route: seam.Route | None = None) -> Price | None:
    """An LM's price: the session's, else the list's whatever its `api_base`. Zero for `local/`, None if unknown."""
    route = route or seam.route(lm)
    given: dict[str, Price] = dspy.settings.get("fgt_prices", {})
    if lm.model in given or route.model in given:
        return given.get(lm.model) or given[route.model]
    if lm.model.startswith(LOCAL):
        return Price(0.0, 0.0)
    return list_price(route, priority=lm.kwargs.get("service_tier") == "priority")


def window(lm: dspy.BaseLM) -> int | None:
    """The most tokens that an LM reads at once, by its engine's `window` or else the list. None if unknown."""
    return getattr(lm.engine, "window", None) or listing(seam.route(lm)).get("max_input_tokens")


def longest_reply(lm: dspy.BaseLM) -> int | None:
    """The most tokens that an LM writes: its `max_tokens`, else its engine's or the list's limit. None if unknown."""
    asked = lm.kwargs.get("max_tokens") or lm.kwargs.get("max_completion_tokens")
    return asked or getattr(lm.engine, "longest_reply", None) or listing(seam.route(lm)).get("max_output_tokens")
