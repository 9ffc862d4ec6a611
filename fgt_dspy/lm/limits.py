"""What may be sent now: a budget of calls and dollars, and a limit on calls in flight.

    budget = Budget(max_calls=100, max_cost=None); budget.start(worst); budget.finish(model, worst, cost)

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
    """The most that a request's prompt can cost, plus its reply when `max_tokens` bounds that."""

    model: str
    cost: float
    covers_reply: bool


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

    def reservation(self, bound: CostBound | None) -> float | None:
        """What to set aside for a request, None if it must wait for those in flight, or `BudgetError`."""
        if self.max_calls is not None and self.calls >= self.max_calls:
            raise BudgetError(f"Stopped at the limit of {plural(self.max_calls, 'call')} (--max-calls). {_RESUME}")
        if self.max_cost is None or bound is None or math.isinf(self.max_cost):
            return 0.0
        left = self.max_cost - self.spent
        amount = bound.cost
        if not bound.covers_reply:
            # Nothing is known of the first reply's length, so it takes all that is left and runs alone.
            amount = max(
                amount, COST_MARGIN * self._highest_cost[bound.model] if bound.model in self._highest_cost else left
            )
        if amount + self._reserved <= left:
            return amount
        if self._reserved:
            return None
        raise BudgetError(
            f"Stopped at ${self.spent:.4g} of the ${self.max_cost:.4g} allowed (--max-cost), as the next call could "
            f"cost ${amount:.4g}. {_RESUME}"
        )

    def start(self, reserved: float) -> None:
        self.calls += 1
        if reserved:
            self._reserved += Fraction(reserved)

    def finish(self, model: str, reserved: float, cost: float | None) -> None:
        """Charge a request in place of its reservation. `cost` is None when it brought no reply."""
        if reserved:
            self._reserved -= Fraction(reserved)
        if cost is not None:
            self.spent += cost
            self._priced += 1
            self._highest_cost[model] = max(cost, self._highest_cost.get(model, 0.0))

    def cancel(self, reserved: float) -> None:
        """Undo `start`, for a request that was not sent."""
        self.calls -= 1
        self._reserved -= Fraction(reserved)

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
    answered: bool = False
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
