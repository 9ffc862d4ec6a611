"""The user's metric, applied to traced runs within a limit on its calls."""

import inspect
import math
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import dspy

from fgt_dspy.errors import BudgetError, ExampleError, InputError
from fgt_dspy.grading.custom import call_metric, from_dspy_metric
from fgt_dspy.guidebook import Attempt
from fgt_dspy.lm import stage, watch
from fgt_dspy.optimizer import tracing
from fgt_dspy.optimizer.examples import Case
from fgt_dspy.optimizer.student import name_of
from fgt_dspy.optimizer.values import plain, show

_GEPA_ARGUMENTS = ("trace", "pred_name", "pred_trace")


@dataclass
class ScoredRun:
    """One run of the whole program, judged."""

    case: Case
    trace: tracing.Trace
    score: float
    correct: bool
    feedback: str | None
    calls: int
    """The LM calls of the program and the metric, cached or not."""
    tokens: dict[str, Any]
    attempts: dict[str, Attempt | None] = field(default_factory=dict)
    """By predictor, once they are made: making one can call the metric."""

    @cached_property
    def result(self) -> dict[str, Any]:
        """The program's labelled fields, if there are any. The rest may be the whole trace again, or a timing."""
        prediction = self.trace.prediction
        if not isinstance(prediction, dspy.Example | dict):
            return {"result": plain(prediction)}
        fields = {str(key): value for key, value in prediction.items() if not isinstance(value, dspy.History)}
        return dict(plain({key: value for key, value in fields.items() if key in self.case.labels} or fields))

    @property
    def answer(self) -> dict[str, Any]:
        """The result, in the fields that make up the example's label and in their order."""
        return {name: self.result[name] for name in self.case.expected if name in self.result} or self.result

    def differing(self, written: Mapping[str, Any]) -> list[str]:
        """The fields that have a label and another value. A label from a file is text, where they may be numbers."""
        labels = self.case.labels
        unequal = [name for name, value in written.items() if name in labels and value != labels[name]]
        return [name for name in unequal if show(written[name]).strip() != show(labels[name]).strip()]


Outcome = ScoredRun | ExampleError


class Scoring:
    def __init__(self, metric: Callable[..., Any], perfect: float, failure: float, limit: int | None = None) -> None:
        from_dspy_metric(metric)  # Refuses one that cannot be called as metric(gold, pred).
        are_numbers = all(isinstance(score, int | float) and math.isfinite(score) for score in (failure, perfect))
        if not (are_numbers and failure < perfect):
            raise InputError(f"failure_score={failure!r} must be a number below perfect_score={perfect!r}.")
        self.metric, self.perfect, self.failure, self.limit = metric, perfect, failure, limit
        self.made, self.refused = 0, False
        self._gepa_names, self._lock = _gepa_names(metric), threading.Lock()

    def judge(self, program: Any, case: Case, purpose: str, call: tracing.Call) -> Outcome:
        score, feedback = self.failure, None
        try:
            with watch() as replies:
                with stage(purpose, f"example {case.row.id}"):
                    trace = tracing.run(program, case.fresh_inputs(), call)
                tokens = {
                    kind: sum(getattr(each, kind) for each in replies) for kind in ("input_tokens", "output_tokens")
                }
                if trace.error is None:
                    score, feedback = self._call(self.metric, case, trace)
        except ExampleError as error:
            return error
        correct = score >= self.perfect or math.isclose(score, self.perfect)
        return ScoredRun(case, trace, score, correct, feedback, len(replies), tokens)

    def share(self, run: ScoredRun) -> float:
        """The score with `failure` as 0 and `perfect` as 1."""
        share = (run.score - self.failure) / (self.perfect - self.failure)
        return max(share, 1.0) if run.correct else share

    def calls_a_run(self, predictors: int) -> int:
        """The calls of the metric for a run that this many predictors learn from."""
        return 1 + predictors if self._gepa_names else 1

    def feedback_for(self, name: str, run: ScoredRun) -> str | None:
        """A metric written for GEPA is asked about each predictor, as GEPA asks it. The score stays the program's."""
        own = [entry for entry in run.trace.native if name_of(entry[0]) == name]
        if run.trace.error is not None or not own or not self._gepa_names:
            return run.feedback
        values = dict(zip(_GEPA_ARGUMENTS, (run.trace.native, name, own), strict=True))

        def for_predictor(gold: Any, pred: Any) -> Any:
            return self.metric(gold, pred, **{theirs: values[ours] for ours, theirs in self._gepa_names.items()})

        for_predictor.__name__ = getattr(self.metric, "__name__", type(self.metric).__name__)
        return self._call(for_predictor, run.case, run.trace)[1] or run.feedback

    def _call(self, metric: Callable[..., Any], case: Case, trace: tracing.Trace) -> tuple[float, str | None]:
        with self._lock:
            if self.limit is not None and self.made >= self.limit:
                self.refused = True
                raise BudgetError(f"The metric has been called {self.limit:,} times. Raise max_metric_calls=.")
            self.made += 1
        with stage("judge", f"example {case.row.id}"):
            return call_metric(metric, case.example, trace.prediction)


def _gepa_names(metric: Any) -> dict[str, str]:
    """The metric's own names for GEPA's further arguments, if it asks about predictors."""
    forward = getattr(type(metric), "forward", None)  # Through the class, as DSPy warns of `module.forward`.
    try:
        parameters = inspect.signature(forward.__get__(metric) if forward else metric).parameters
    except (TypeError, ValueError):
        return {}
    if "pred_name" in parameters:
        return {name: name for name in _GEPA_ARGUMENTS if name in parameters}
    # Not `metric(gold, pred, trace=None, threshold=0.5, verbose=False)`, although that takes five arguments too.
    named = [each for each in parameters.values() if each.kind is each.POSITIONAL_OR_KEYWORD]
    required = [each.name for each in named if each.default is each.empty]
    return dict(zip(_GEPA_ARGUMENTS, required[2:], strict=True)) if len(required) == 5 else {}
