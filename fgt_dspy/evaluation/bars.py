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

_RANGES = {"kappa": (-1, 1), "score": (-math.inf, math.inf), "mean_error": (0, math.inf)}


class CheckFailedError(FGTError):
    """A gate has failed. `result` is the evaluation or the difference that was checked."""

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


def check_bars_apply(trial: Trial, bars: Mapping[str, float]) -> None:
    """Refuse bars that this trial could not be held to, before any call is made."""
    names = [*figures(trial.kind, [Marked(row.input, row.label, None, False) for row in trial.test]), "score"]
    for name, bar in bars.items():
        low, high = _RANGES.get(name, (0, 1))
        if name not in names:
            raise InputError(f"--fail-under: these answers have no figure {name!r}. Use one of {listed(names, 30)}.")
        if not (low <= bar <= high and math.isfinite(bar)):
            raise InputError(f"--fail-under {bar:g} is not a value that {name} can have: from {low} to {high}.")


def check_bars(evaluation: Evaluation, bars: Mapping[str, float]) -> None:
    """Raise `CheckFailedError` if a figure of `fgt` is worse than its bar.

    Nothing shows that it would get the rows right that were lost in reading, so their share is taken off each figure.
    """
    result, account = evaluation.methods["fgt"], evaluation.account()
    if result.failure:
        raise CheckFailedError(f"fgt was not measured ({result.failure}), which fails --fail-under.", evaluation)
    lost = account.unreadable
    readable = 1 - lost / (lost + account.count("answered", "left out", "not sampled"))
    found, faults = result.figures | {"accuracy": result.accuracy, "score": result.score}, []
    for name, bar in bars.items():
        value = found.get(name)
        if value is None or not _reaches(name, value, bar, readable):
            shown = f"{value:.3f}" if name == "score" else figure_text(name, value)
            faults.append(f"Its {figure_title(name)} is {shown}, which fails --fail-under {name}={bar:g}.")
    if faults:
        unread = f", and the {plural(lost, 'row')} lost in reading count against it" if lost else ""
        got = f"fgt got {result.correct:g} of {plural(result.n, 'row')} right{unread}."
        raise CheckFailedError(" ".join([got, *faults]), evaluation)


def _reaches(name: str, value: float, bar: float, readable: float) -> bool:
    margin = bar - value / readable if lower_is_better(name) else min(value, value * readable) - bar
    return round(margin, 9) >= 0  # A mean that is exactly at its bar may be a last digit short of it.
