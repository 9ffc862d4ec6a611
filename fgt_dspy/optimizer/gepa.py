"""What lets a script written for `dspy.GEPA` run: its arguments, and its budget of metric calls."""

import inspect
import logging
import math
import threading
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import dspy

from fgt_dspy.data import sample
from fgt_dspy.errors import BudgetError, InputError
from fgt_dspy.optimizer.examples import Case
from fgt_dspy.settings import Settings

ROUNDS = {"light": 1, "medium": 2, "heavy": 3}
"""The most rounds of learning at each effort."""
MOST_SCORED = 200
"""The training examples that `track_stats` scores where there is no valset. Each costs two runs."""

_log = logging.getLogger("fgt_dspy")


def without_unused(options: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The options that are not GEPA's alone, and the names of those that are."""
    others = [name for name in options if name not in (*Settings.model_fields, "preset")]
    unused = [name for name in others if name in inspect.signature(dspy.GEPA.__init__).parameters]
    return {name: value for name, value in options.items() if name not in unused}, unused


def check_budget(auto: Any, max_metric_calls: Any, max_full_evals: Any) -> None:
    if auto not in (None, *ROUNDS):
        raise InputError(f'auto={auto!r} cannot be used. Give "light", "medium" or "heavy".')
    for name, value in {"max_metric_calls": max_metric_calls, "max_full_evals": max_full_evals}.items():
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        if value is not None and not (is_number and 0 < value < math.inf):
            raise InputError(f"{name}={value!r} cannot be used. Give a number above 0, or leave it out.")
    if max_metric_calls is not None and max_full_evals is not None:
        raise InputError("max_full_evals= is another way to set max_metric_calls=. Give only one of them.")


class MetricCalls:
    """Counts the calls of the metric in one compile, and refuses those past `limit`."""

    def __init__(self, limit: int | None = None) -> None:
        self.limit, self.made, self.refused = limit, 0, False
        self.reserved = 0
        """Calls to keep for scoring the result."""
        self._lock = threading.Lock()

    def spend(self) -> None:
        with self._lock:
            if self.limit is not None and self.made >= self.limit:
                self.refused = True
                raise BudgetError(f"The metric has been called {self.limit:,} times. Raise max_metric_calls=.")
            self.made += 1

    def affordable(self, each: int, spared: int = 0) -> int | None:
        """How many more runs fit, if one takes `each` calls and `spared` more are kept."""
        return None if self.limit is None else max(0, self.limit - self.reserved - spared - self.made) // each


class Costs(NamedTuple):
    """In calls of the metric."""

    training: int
    """For one example."""
    validation: int
    check: int
    """For all of it, if there were no limit."""


def within(
    limit: int, cases: Sequence[Case], held: Sequence[Case], costs: Costs, seed: int
) -> tuple[list[Case], list[Case]]:
    """The training and validation examples that `limit` calls can pay for.

    If not all fit, the check gets up to a quarter of the calls and validation half, and examples are sampled by label.
    """
    training, validation, check = costs
    left = max(training, limit - min(check, limit // 4))
    for_validation = min(max(left // 2, left - training * len(cases)), left - training)
    checked = min(len(held), max(0, for_validation) // validation)
    studied = min(len(cases), (left - checked * validation) // training) if training else len(cases)
    if (studied, checked) != (len(cases), len(held)):
        needed = training * len(cases) + validation * len(held) + check
        _log.warning(
            "A limit of %d metric calls pays for %d of %d training and %d of %d validation examples. All take %d.",
            *(limit, studied, len(cases), checked, len(held), needed),
        )
    return some(cases, studied, seed), some(held, checked, seed)


def some(cases: Sequence[Case], count: int, seed: int) -> list[Case]:
    """At most `count` examples, in their order, with each label's share kept."""
    chosen = {row.id for row in sample([case.row for case in cases], count, seed)} if count else set()
    return [case for case in cases if case.row.id in chosen]
