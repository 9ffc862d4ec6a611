"""What may be sent now: a budget of calls and dollars, and a limit on calls in flight.

    budget = Budget(max_cost=1); budget.reserve(0.1); budget.release(0.1); budget.charge(model, 0.02)

Neither class locks: a session's lock guards them.
"""

import math
from dataclasses import dataclass, field
from fractions import Fraction

from fgt_dspy.errors import BudgetError, InputError
from fgt_dspy.text import plural

COST_MARGIN = 4
"""With no `max_tokens`, a call is expected to cost at most this many times the costliest one so far."""
_RESUME = "Finished calls are kept: run the same command again to go on, with a higher limit if you wish."


@dataclass(frozen=True, slots=True)
class CostBound:
    """The most that a request can cost is between these. They are equal when `max_tokens` bounds its reply."""

    model: str
    least: float
    most: float


FREE = CostBound("", 0.0, 0.0)


@dataclass
class Budget:
    """One session's limits. Every request sent counts as a call, retries too."""

    max_calls: int | None = None
    max_cost: float | None = None
    calls: int = 0
    spent: float = 0.0
    _priced: int = 0
    _reserved: Fraction = Fraction(0)
    """Exact, so that it is zero again once nothing is in flight."""
    _highest_cost: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, limit, kinds in (("max_calls", self.max_calls, int), ("max_cost", self.max_cost, int | float)):
            if limit is not None and (isinstance(limit, bool) or not isinstance(limit, kinds) or not limit >= 0):
                raise InputError(f"{name} must be zero or more, as in {name}=100, not {limit!r}.")

    def amount(self, bound: CostBound) -> float:
        """What to set aside for a request."""
        if self.max_cost is None or math.isinf(self.max_cost):
            return 0.0
        # Nothing is known of a model's first reply, so it may take all that is left.
        highest = self._highest_cost.get(bound.model)
        likely = self.max_cost - self.spent if highest is None else COST_MARGIN * highest
        return max(bound.least, min(likely, bound.most))

    def has_room(self, amount: float) -> bool:
        if self._is_out_of_calls:
            return False
        return not amount or self.max_cost is None or amount + self._reserved <= self.max_cost - self.spent

    @property
    def may_free_up(self) -> bool:
        return bool(self._reserved) and not self._is_out_of_calls

    @property
    def _is_out_of_calls(self) -> bool:
        return self.max_calls is not None and self.calls >= self.max_calls

    def error(self, amount: float) -> BudgetError:
        """Why there is no room."""
        if self._is_out_of_calls:
            return BudgetError(
                f"Stopped at the limit of {plural(self.max_calls or 0, 'call')} (--max-calls). {_RESUME}"
            )
        return BudgetError(
            f"Stopped at ${self.spent:.4g} of the ${self.max_cost:.4g} allowed (--max-cost), as the next call could "
            f"cost ${amount:.4g}. {_RESUME}"
        )

    def reserve(self, amount: float) -> None:
        self.calls += 1
        if amount:
            self._reserved += Fraction(amount)

    def release(self, amount: float) -> None:
        self.calls -= 1
        if amount:
            self._reserved -= Fraction(amount)

    def charge(self, model: str, cost: float | None) -> None:
        """Count a request that was sent. `cost` is None when it brought no reply."""
        self.calls += 1
        if cost is not None:
            self.spent += cost
            self._priced += 1
            self._highest_cost[model] = max(cost, self._highest_cost.get(model, 0.0))

    def affordable(self) -> int | None:
        counts = [] if self.max_calls is None else [self.max_calls - self.calls]
        if self.max_cost is not None and self.spent and math.isfinite(self.max_cost):
            spare = self.max_cost - self.spent - COST_MARGIN * max(self._highest_cost.values())
            counts.append(math.floor(spare / (self.spent / self._priced)))
        return max(0, min(counts)) if counts else None


@dataclass
class Throttle:
    """How many calls one model at one endpoint gets at once: halved by a rate limit, then raised by one a round."""

    limit: float = math.inf
    in_flight: int = 0
    started: int = 0
    successes: int = 0
    epoch: int = 0

    @property
    def has_room(self) -> bool:
        return self.in_flight + 1 <= self.limit

    def succeeded(self) -> None:
        self.successes += 1
        self.limit += 1 / self.limit

    def limited(self, epoch: int) -> None:
        """Halve the limit, once an epoch: sixteen calls refused together are one signal, not sixteen."""
        if epoch == self.epoch:
            self.epoch += 1
            self.limit = max(1.0, min(self.limit, self.in_flight) / 2)
