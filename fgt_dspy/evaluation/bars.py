"""Hold an evaluation's figures to bars, as `--fail-under` does.

check_bars(evaluation, {"accuracy": 0.85, "macro_f1": 0.8})
"""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from fgt_dspy.errors import FGTError, InputError
from fgt_dspy.evaluation.results import Evaluation
from fgt_dspy.evaluation.trial import Trial
from fgt_dspy.evaluation.verdicts import figures_of
from fgt_dspy.grading import AnswerKind, Marked, figure_text, figure_title, figures, lower_is_better
from fgt_dspy.text import plural

Bars = float | Mapping[str, float]
"""The least accuracy, or the worst value of each named figure. `score` is the metric's mean."""


class CheckFailedError(FGTError):
    """A result falls short of what was demanded of it. The command line exits with 1."""

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result
        """The evaluation or the difference that was checked."""


def check_bars_apply(trial: Trial, methods: Sequence[str], bars: Bars) -> None:
    """Refuse bars that this trial could not be held to, before any call is made."""
    unanswered = [Marked(row.input, row.label, None, False) for row in trial.test]
    names = [*figures(trial.kind, unanswered), "score"]
    for name, bar in _named(bars).items():
        if name not in names:
            raise InputError(
                f"--fail-under: these answers, of the kind {trial.kind.name}, have no figure {name!r}. "
                f"Use one of {', '.join(names)}, or name another kind with --metric."
            )
        low = -1 if name == "kappa" else -math.inf if name == "score" else 0
        high = math.inf if name in ("score", "mean_error") else 1
        if not (low <= bar <= high and math.isfinite(bar)):
            what = "an accuracy" if name == "accuracy" else f"a value that {name} can have"
            span = f" from {low} to {high}," if high == 1 else ""
            raise InputError(f"--fail-under {bar:g} is not {what}. Give one{span} such as 0.85.")
    if "fgt" not in methods:
        raise InputError("--fail-under checks the figures of fgt. Add fgt to --methods.")


def check_bars(evaluation: Evaluation, bars: Bars) -> None:
    """Raise `CheckFailedError` if `fgt` misses a bar. Rows that were left out count as unanswered, so cannot help."""
    result, rows = evaluation.methods["fgt"], evaluation.rows
    if result.failure:
        raise CheckFailedError(f"fgt was not measured ({result.failure}), which fails --fail-under.", evaluation)
    found = figures_of(evaluation.answer_kind or AnswerKind(), rows, result.samples, range(len(rows)))
    found["accuracy"] = result.correct / len(rows)
    scores = [answer.score for sample in result.samples for answer in sample.answers if not answer.left_out]
    missing = len(rows) * len(result.samples) - len(scores)
    found["score"] = fmean([*scores, *[min(0, *scores)] * missing])
    faults = []
    for name, bar in _named(bars).items():
        value = found.get(name)
        # Rounded, since a mean that is exactly at its bar may be a last digit short of it.
        if value is not None and round(bar - value if lower_is_better(name) else value - bar, 9) >= 0:
            continue
        if name == "accuracy":
            got = f"fgt got {result.correct:g} of {plural(len(rows), 'row')} right ({value:.1%})"
            faults.append(f"{got}, which fails --fail-under {bar:g}.")
        else:
            shown = f"{value:.3f}" if name == "score" else figure_text(name, value)
            faults.append(f"fgt's {figure_title(name)} is {shown}, which fails --fail-under {name}={bar:g}.")
    if faults:
        raise CheckFailedError(" ".join(faults), evaluation)


def _named(bars: Bars) -> Mapping[str, float]:
    return bars if isinstance(bars, Mapping) else {"accuracy": bars}
