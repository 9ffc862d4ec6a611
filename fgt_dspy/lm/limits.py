"""What may be sent now: a budget of calls and dollars, and a limit on calls in flight. A session's lock guards both."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from fgt_dspy.errors import BudgetError, InputError
from fgt_dspy.text import plural

FEWEST_TOKENS = 16
"""The least `max_tokens` that OpenAI takes."""
_MARGIN = 4
"""With no `max_tokens`, a call may cost at least this many times the costliest one so far."""


class CostBound(NamedTuple):
    """What a request costs at worst, with its shortest and its longest reply. Both are its `max_tokens`, if it has one.

    `per_token` is the price of each token between the two, for replies of up to `longest`.
    """

    model: str
    least: float = 0.0
    most: float = 0.0
    per_token: float = 0.0
    longest: int = 0

    def tokens_within(self, amount: float) -> int | None:
        """The `max_tokens` that keeps the request within `amount`, or None if the model's own limits do."""
        if amount >= self.most or not self.per_token:
            return None
        tokens = FEWEST_TOKENS + int((amount - self.least) / self.per_token)
        return tokens if tokens < self.longest else None


@dataclass
class Budget:
    """One session's limits. Every request sent counts as a call, retries too."""

    max_calls: int | None = None
    max_cost: float | None = None
    calls: int = 0
    spent: float = 0.0
    reserved: Fraction = Fraction(0)  # Exact, so that it is zero again once nothing is in flight.
    _priced: int = 0
    _highest: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, limit, kinds in (("max_calls", self.max_calls, int), ("max_cost", self.max_cost, int | float)):
            if limit is not None and (isinstance(limit, bool) or not isinstance(limit, kinds) or not limit >= 0):
                raise InputError(f"{name} must be zero or more, as in {name}=100, not {limit!r}.")

    @property
    def left(self) -> float:
        return math.inf if self.max_cost is None else self.max_cost - self.spent

    @property
    def is_out_of_calls(self) -> bool:
        return self.max_calls is not None and self.calls >= self.max_calls

    def allowance(self, bound: CostBound, share: float) -> float:
        """What a request may cost: a `share` of what is free, so that few replies are cut. The first may take all."""
        if bound.model not in self._highest:
            return self.left
        highest = self._highest[bound.model]
        return max(bound.least + highest, _MARGIN * highest, share * (self.left - self.reserved))

    def has_room(self, amount: float) -> bool:
        return not self.is_out_of_calls and (not amount or amount + self.reserved <= self.left)

    def hold(self, calls: int, amount: float) -> None:
        """Reserve for a request or, with negative numbers, undo that."""
        self.calls += calls
        if amount:
            self.reserved += Fraction(amount)

    def charge(self, model: str, cost: float | None) -> None:
        """Count a request that was sent. `cost` is None when it brought no reply."""
        self.calls += 1
        if cost is not None:
            self.spent += cost
            self._priced += 1
            self._highest[model] = max(cost, self._highest.get(model, 0.0))

    def error(self, amount: float) -> BudgetError:
        if self.is_out_of_calls:
            where = f"the limit of {plural(self.max_calls or 0, 'call')} (--max-calls)"
        else:
            where = f"${self.spent:.4g} of the ${self.max_cost:.4g} allowed (--max-cost), "
            where += f"as the next call could cost ${amount:.4g}"
        advice = "run the same command again to go on, with a higher limit if you wish"
        return BudgetError(f"Stopped at {where}. Finished calls are kept: {advice}.")

    def affordable(self) -> float:
        calls = math.inf if self.max_calls is None else self.max_calls - self.calls
        if self.spent and math.isfinite(self.left):
            spare = self.left - _MARGIN * max(self._highest.values())
            calls = min(calls, spare // (self.spent / self._priced))
        return max(0, calls)


class Reservation(NamedTuple):
    """An amount that each of some budgets holds for one request, and any `max_tokens` that keeps it to that."""

    budgets: list[Budget]
    amount: float
    max_tokens: int | None


@dataclass
class Server:
    """What has been learned of one model at one endpoint. An opening is the long texts that begin a request."""

    limit: float = math.inf  # On calls in flight: halved by a rate limit, then raised by one a round.
    in_flight: int = 0
    started: int = 0
    successes: int = 0
    epoch: int = 0
    answered: bool = False
    takes_system: bool = True
    first_with_opening: dict[tuple[str, ...], str] = field(default_factory=dict)
    is_stored: dict[tuple[str, ...], bool] = field(default_factory=dict)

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
