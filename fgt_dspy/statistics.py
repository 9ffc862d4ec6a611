"""The arithmetic behind a verdict: intervals, paired tests and correlations."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import correlation, fmean, pvariance
from typing import Literal

from pydantic import BaseModel

from .errors import InputError

Verdict = Literal["better", "worse", "no measurable difference"]

TOLERANCE = 5.0
"""The drop, in points, that a gate must rule out by default. `benchmarks/gate.py` shows why."""

ALPHA = 0.05
_Z = 1.959963984540054
_WHOLE_NUMBERS_UP_TO = 1_000


class Paired(BaseModel, frozen=True):
    """How the scores `b` compare with the scores `a` on the same rows: `fixed` are higher, and `broken` lower."""

    n: int
    fixed: int
    broken: int
    difference: float
    interval: tuple[float, float]
    """95%, for the mean `difference`. It leaves out 0 exactly when the verdict is "better" or "worse"."""
    p_value: float
    """The two-sided exact sign test, which for right-or-wrong scores is McNemar's."""
    verdict: Verdict

    @property
    def points(self) -> str:
        """The difference and its interval, as in "+2.0 points (95% interval -1.1 to +5.1)"."""
        low, high = self.interval
        return f"{100 * self.difference:+.1f} points (95% interval {100 * low:+.1f} to {100 * high:+.1f})"

    def within(self, tolerance: float) -> bool:
        """Whether a drop of more than `tolerance` points is ruled out. No measurable difference does not show that."""
        return 100 * self.interval[0] >= -tolerance

    def more_rows(self, tolerance: float) -> int | None:
        """About how many more rows like these would make it `within`, or None if the drop on these is too large."""
        room = self.difference + tolerance / 100
        if round(room, 9) <= 0:
            return None
        changed = (self.fixed + self.broken) / max(1, self.n)
        variance = max(0.0, changed - self.difference**2)
        # The interval's half width on n rows is z * sqrt(n * variance + 2) / n. This is the n at which that is `room`.
        ratio = (_Z / room) ** 2
        needed = (ratio * variance + math.sqrt((ratio * variance) ** 2 + 8 * ratio)) / 2
        return max(1, math.ceil(needed) - self.n)


def check_tolerance(tolerance: float) -> None:
    if not 0 <= tolerance <= 100:
        raise InputError(f"--tolerance {tolerance:g} cannot be used. Give points from 0 to 100, such as 5.")


def wilson(correct: float, n: float) -> tuple[float, float]:
    """Wilson's 95% interval for a proportion. With no rows it is (0, 1)."""
    if not 0 <= correct <= n:
        raise InputError(f"{correct} correct out of {n} is not a proportion.")
    if n == 0:
        return 0.0, 1.0
    centre = (correct + _Z**2 / 2) / (n + _Z**2)
    half = _Z * math.sqrt(correct * (n - correct) / n + _Z**2 / 4) / (n + _Z**2)
    return (0.0 if correct == 0 else centre - half), (1.0 if correct == n else centre + half)


def interval_text(interval: tuple[float, float]) -> str:
    return f"{100 * interval[0]:.1f}-{interval[1]:.1%}"


def dollars(cost: float) -> str:
    return f"${cost:.4f}" if 0 < cost < 1 else f"${cost:,.2f}"


def gap_interval(right_a: float, n_a: float, right_b: float, n_b: float) -> tuple[float, float]:
    """Newcombe's 95% interval for how far the proportion a lies above b, on different rows."""
    a, b = right_a / n_a, right_b / n_b
    (low_a, high_a), (low_b, high_b) = wilson(right_a, n_a), wilson(right_b, n_b)
    return a - b - math.hypot(a - low_a, high_b - b), a - b + math.hypot(high_a - a, b - low_b)


def majority_rate(labels: Iterable[str]) -> float:
    """The accuracy of always giving the commonest label, or 0 with no labels."""
    counts = Counter(labels)
    return max(counts.values()) / counts.total() if counts else 0.0


def sign_test(wins: int, losses: int, *, mid: bool = False) -> float:
    """The chance of at least this many wins from a fair coin. With `mid`, exactly this many counts half."""
    if wins < 0 or losses < 0:
        raise InputError(f"Wins and losses are counts, but got {wins} and {losses}.")
    n = wins + losses

    def exactly(heads: int) -> float:
        if n <= _WHOLE_NUMBERS_UP_TO:
            return math.comb(n, heads) / (1 << n)
        return math.exp(math.lgamma(n + 1) - math.lgamma(heads + 1) - math.lgamma(n - heads + 1) - n * math.log(2))

    beyond = math.fsum(map(exactly, range(wins + 1, n + 1)))
    return min(1.0, beyond + (exactly(wins) / 2 if mid else exactly(wins)))


def paired(a: Sequence[float], b: Sequence[float]) -> Paired:
    """Compare two methods' scores on the same rows, in the same order."""
    _check_pairs(a, b)
    changes = [float(y) - float(x) for x, y in zip(a, b, strict=True)]
    fixed, broken = sum(change > 0 for change in changes), sum(change < 0 for change in changes)
    p_value = min(1.0, 2 * sign_test(max(fixed, broken), min(fixed, broken)))
    difference = math.fsum(changes) / len(changes) if changes else 0.0
    low, high = _mean_interval(changes)
    low, high = min(low, difference), max(high, difference)
    # Both must agree: with graded scores, many small gains can hide a few large losses.
    clear = p_value < ALPHA and (low > 0 if fixed > broken else high < 0)
    direction: Verdict = "better" if fixed > broken else "worse"
    return Paired(
        n=len(changes),
        fixed=fixed,
        broken=broken,
        difference=difference,
        interval=(low, high) if clear else (min(low, 0.0), max(high, 0.0)),
        p_value=p_value,
        verdict=direction if clear else "no measurable difference",
    )


def _mean_interval(changes: list[float]) -> tuple[float, float]:
    """Bonett and Price's: a normal interval after adding a gain and a loss, so that equal rows do not give no width."""
    step = max(map(abs, changes), default=0.0) or 1.0
    padded = [*changes, step, -step]
    mean = math.fsum(padded) / len(padded)
    half = _Z * math.sqrt(math.fsum((change - mean) ** 2 for change in padded)) / len(padded)
    limit = max(step, 1.0)
    return max(mean - half, -limit), min(mean + half, limit)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction for testing several methods at once, in the order given."""
    adjusted, floor = [0.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = adjusted[index] = max(floor, min(1.0, (len(p_values) - rank) * p_values[index]))
    return adjusted


def pearson(xs: Sequence[float], ys: Sequence[float]) -> float | None:
    """Linear correlation, or None when either side has fewer than two distinct values."""
    _check_pairs(xs, ys)
    if len(set(xs)) < 2 or len(set(ys)) < 2:
        return None
    return max(-1.0, min(1.0, correlation(xs, ys)))


def spearman(xs: Sequence[float], ys: Sequence[float]) -> float | None:
    """Rank correlation, in which ties share their mean rank. None when undefined."""
    _check_pairs(xs, ys)
    return pearson(_ranks(xs), _ranks(ys))


def weighted_kappa(xs: Sequence[float], ys: Sequence[float]) -> float | None:
    """Cohen's kappa with quadratic weights: 1 is full agreement, and 0 chance. None when every rating is the same."""
    _check_pairs(xs, ys)
    if len({*xs, *ys}) < 2:
        return None
    by_chance = pvariance(xs) + pvariance(ys) + (fmean(xs) - fmean(ys)) ** 2
    return 1 - fmean((x - y) ** 2 for x, y in zip(xs, ys, strict=True)) / by_chance


def _ranks(values: Sequence[float]) -> list[float]:
    ordered = sorted(values)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value)) / 2 for value in values]


def _check_pairs(a: Sequence[float], b: Sequence[float]) -> None:
    if len(a) != len(b):
        raise InputError(f"Paired scores need one value a row on each side, but got {len(a)} and {len(b)}.")
    if not all(map(math.isfinite, (*a, *b))):
        raise InputError("Scores must be finite numbers. Leave out the rows that have none.")
