"""Calls, tokens and cost, by stage, live and cached apart.

usage.live.cost, usage.stages["feedback"].cached.calls, usage.summary()
"""

import threading
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, ConfigDict

from fgt_dspy.display import Tabular

BATCH_RATE = 0.5
"""The share of the list price that OpenAI, Anthropic and Gemini charge for a call in a batch."""


class Totals(BaseModel):
    """Some calls' tokens and cost in US dollars. The cost is None when that of any call is unknown."""

    model_config = ConfigDict(frozen=True)

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0

    def __add__(self, other: "Totals") -> "Totals":
        # Rounded, or the last digits would depend on the order in which threads finished.
        cost = None if self.cost is None or other.cost is None else round(self.cost + other.cost, 12)
        return Totals(
            calls=self.calls + other.calls,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cost=cost,
        )


_NOTHING = Totals()


def _summary(live: Totals, cached: Totals) -> dict[str, Any]:
    return {
        "calls": {"live": live.calls, "cached": cached.calls},
        "tokens": {"input": live.input_tokens, "output": live.output_tokens},
        "cost": live.cost,
    }


class StageUsage(BaseModel):
    """One stage's totals. `live` was spent now; `cached` came from the cache or a journal, at its original cost."""

    model_config = ConfigDict(frozen=True)

    live: Totals = _NOTHING
    cached: Totals = _NOTHING

    def __add__(self, other: "StageUsage") -> "StageUsage":
        return StageUsage(
            live=self.live + other.live if other.live.calls else self.live,
            cached=self.cached + other.cached if other.cached.calls else self.cached,
        )


class Usage(Tabular, BaseModel):
    """A `StageUsage` for each stage, and their totals. Usages can be added."""

    model_config = ConfigDict(frozen=True)

    stages: dict[str, StageUsage] = {}

    @property
    def live(self) -> Totals:
        """What was spent now, over all stages."""
        return sum((stage.live for stage in self.stages.values()), _NOTHING)

    @property
    def cached(self) -> Totals:
        """What was answered with no request, over all stages."""
        return sum((stage.cached for stage in self.stages.values()), _NOTHING)

    @property
    def total(self) -> Totals:
        """Live and cached together."""
        return self.live + self.cached

    def __add__(self, other: "Usage") -> "Usage":
        stages = dict(self.stages)
        for name, stage in other.stages.items():
            stages[name] = stages[name] + stage if name in stages else stage
        return Usage(stages=stages)

    def in_batch(self) -> "Usage":
        """An estimate of live calls, at batch prices."""

        def reduced(stage: StageUsage) -> StageUsage:
            live = stage.live.model_copy(update={"cost": stage.live.cost and stage.live.cost * BATCH_RATE})
            return StageUsage(live=live, cached=stage.cached)

        return Usage(stages={name: reduced(stage) for name, stage in self.stages.items()})

    def summary(self) -> dict[str, Any]:
        """`{"calls": {"live", "cached"}, "tokens": {"input", "output"}, "cost", "stages": {name: the same three}}`.

        Tokens and cost are what was spent live.
        """
        stages = {name: _summary(stage.live, stage.cached) for name, stage in self.stages.items()}
        return {**_summary(self.live, self.cached), "stages": stages}

    def _caption(self) -> str:
        cost = "an unknown cost" if self.live.cost is None else f"${self.live.cost:.4g}"
        return f"Calls: {self.live.calls:,} live, at {cost}, and {self.cached.calls:,} cached."

    def _records(self) -> list[dict[str, Any]]:
        return [
            {"stage": name, **stage.live.model_dump(), "cached_calls": stage.cached.calls}
            for name, stage in self.stages.items()
        ]


class Meter:
    """Adds up calls from any thread, and tells `on_call` the total."""

    def __init__(self, on_call: Callable[[Usage], None] | None) -> None:
        self._on_call = on_call
        self._stages: dict[str, StageUsage] = {}
        self._adding, self._reporting = threading.Lock(), threading.RLock()

    @property
    def usage(self) -> Usage:
        with self._adding:
            return Usage(stages=self._stages)

    def add(self, stage: str, usage: StageUsage) -> None:
        with self._adding:
            self._stages[stage] = self._stages[stage] + usage if stage in self._stages else usage

    def report(self) -> None:
        if self._on_call:
            with self._reporting:  # One at a time, so that a progress bar never runs backwards.
                self._on_call(self.usage)
