"""Hold an evaluation's figures to bars, as `--fail-under` does."""

import math
from collections.abc import Mapping
from typing import Any

from fgt_dspy.data.table import listed
from fgt_dspy.errors import FGTError, InputError
from fgt_dspy.evaluation.results import Evaluation
from fgt_dspy.evaluation.trial import Trial
from fgt_dspy.grading import Marked, figure_text, figure_title, figures, lower_is_better
from fgt_dspy.text import plural

Bars = float | Mapping[str, float]
"""The least accuracy, or the worst value of each named figure. `score` is the metric's mean."""


class CheckFailedError(FGTError):
    """A gate has failed. `result` is the evaluation or the difference that was checked."""

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


def check_bars_apply(trial: Trial, bars: Bars) -> None:
    """Refuse bars that this trial could not be held to, before any call is made."""
    unanswered = [Marked(row.input, row.label, None, False) for row in trial.test]
    names = [*figures(trial.kind, unanswered), "score"]
    for name, bar in _named(bars).items():
        if name not in names:
            raise InputError(
                f"--fail-under: these answers, of the kind {trial.kind.name}, have no figure {name!r}. "
                f"Use one of {listed(names, 30)}, or name another kind with --metric."
            )
        low = -1 if name == "kappa" else -math.inf if name == "score" else 0
        high = math.inf if name in ("score", "mean_error") else 1
        if not (low <= bar <= high and math.isfinite(bar)):
            span = f" from {low} to {high}," if high == 1 else ""
            raise InputError(f"--fail-under {bar:g} is not a value that {name} can have. Give one{span} such as 0.85.")


def check_bars(evaluation: Evaluation, bars: Bars) -> None:
    """Raise `CheckFailedError` if `fgt` misses a bar.

    Nothing shows that it would get the rows right that were lost in reading, so their share is taken off each figure.
    """
    result, account = evaluation.methods["fgt"], evaluation.account()
    if result.failure:
        raise CheckFailedError(f"fgt was not measured ({result.failure}), which fails --fail-under.", evaluation)
    skipped, tested = account.unreadable, account.count("answered", "left out", "not sampled")
    readable = tested / (tested + skipped)
    found = result.figures | {"accuracy": result.accuracy, "score": result.score}
    faults = []
    for name, bar in _named(bars).items():
        value = found.get(name)
        if value is not None and _reaches(name, value, bar, readable):
            continue
        shown = f"{value:.3f}" if name == "score" else figure_text(name, value)
        got, flag = f"fgt's {figure_title(name)} is {shown}", f"{name}={bar:g}"
        if name == "accuracy":
            got, flag = f"fgt got {result.correct:g} of {plural(result.n, 'row')} right ({shown})", f"{bar:g}"
        unread = f" once the {plural(skipped, 'row')} lost in reading count against it" if skipped else ""
        faults.append(f"{got}, which fails --fail-under {flag}{unread}.")
    if faults:
        raise CheckFailedError(" ".join(faults), evaluation)


def _reaches(name: str, value: float, bar: float, readable: float) -> bool:
    margin = bar - value / readable if lower_is_better(name) else min(value, value * readable) - bar
    return round(margin, 9) >= 0  # A mean that is exactly at its bar may be a last digit short of it.


def _named(bars: Bars) -> Mapping[str, float]:
    return bars if isinstance(bars, Mapping) else {"accuracy": bars}
