"""Calls, tokens and cost, by stage, live and cached apart."""

from typing import Any

from pydantic import BaseModel

from fgt_dspy.display import Tabular

BATCH_RATE = 0.5
"""The share of the list price that OpenAI, Anthropic and Gemini charge for a call in a batch."""


class Totals(BaseModel, frozen=True):
    """Some calls' tokens and cost in US dollars. The cost is None when that of any call is unknown."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0

    def __add__(self, other: "Totals") -> "Totals":
        read, written = self.input_tokens + other.input_tokens, self.output_tokens + other.output_tokens
        # Rounded, or the last digits would depend on the order in which threads finished.
        cost = None if self.cost is None or other.cost is None else round(self.cost + other.cost, 12)
        return Totals(calls=self.calls + other.calls, input_tokens=read, output_tokens=written, cost=cost)


class StageUsage(BaseModel, frozen=True):
    """`live` was spent now; `cached` came from the cache or a journal, at its original cost."""

    live: Totals = Totals()
    cached: Totals = Totals()

    def __add__(self, other: "StageUsage") -> "StageUsage":
        live = self.live + other.live if other.live.calls else self.live
        return StageUsage(live=live, cached=self.cached + other.cached if other.cached.calls else self.cached)


class Usage(Tabular, BaseModel, frozen=True):
    """A `StageUsage` for each stage, and their totals. Usages can be added."""

    stages: dict[str, StageUsage] = {}

    @property
    def live(self) -> Totals:
        return sum((stage.live for stage in self.stages.values()), Totals())

    @property
    def cached(self) -> Totals:
        return sum((stage.cached for stage in self.stages.values()), Totals())

    @property
    def total(self) -> Totals:
        return self.live + self.cached

    def __add__(self, other: "Usage") -> "Usage":
        stages = dict(self.stages)
        for name, stage in other.stages.items():
            stages[name] = stages[name] + stage if name in stages else stage
        return Usage(stages=stages)

    def in_batch(self) -> "Usage":
        """An estimate of live calls, at batch prices."""
        stages = {}
        for name, stage in self.stages.items():
            live = stage.live.model_copy(update={"cost": stage.live.cost and stage.live.cost * BATCH_RATE})
            stages[name] = StageUsage(live=live, cached=stage.cached)
        return Usage(stages=stages)

    def summary(self) -> dict[str, Any]:
        """`calls` (live and cached), live `tokens` (input and output) and `cost`, and the same for all `stages`."""
        return {**_summary(self), "stages": {name: _summary(stage) for name, stage in self.stages.items()}}

    def _caption(self) -> str:
        cost = "an unknown cost" if self.live.cost is None else f"${self.live.cost:.4g}"
        return f"Calls: {self.live.calls:,} live, at {cost}, and {self.cached.calls:,} cached."

    def _records(self) -> list[dict[str, Any]]:
        return [{"stage": name, **dict(each.live), "cached": each.cached.calls} for name, each in self.stages.items()]


def _summary(usage: Usage | StageUsage) -> dict[str, Any]:
    calls, live = {"live": usage.live.calls, "cached": usage.cached.calls}, usage.live
    return {"calls": calls, "tokens": {"input": live.input_tokens, "output": live.output_tokens}, "cost": live.cost}
