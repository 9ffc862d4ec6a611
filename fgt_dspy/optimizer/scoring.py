"""The user's metric, applied to traced runs.

outcome = Scoring(metric).judge(program, case, "solve", awaiter)
"""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from fgt_dspy.errors import ExampleError, InputError
from fgt_dspy.grading.custom import call_metric, from_dspy_metric
from fgt_dspy.guidebook import Attempt
from fgt_dspy.lm import stage, watch
from fgt_dspy.optimizer import tracing
from fgt_dspy.optimizer.awaiting import Awaiter
from fgt_dspy.optimizer.examples import Case
from fgt_dspy.optimizer.gepa import MetricCalls
from fgt_dspy.optimizer.student import name_of


@dataclass(frozen=True)
class ScoredRun:
    """One run of the whole program, judged."""

    trace: tracing.Trace
    score: float
    correct: bool
    feedback: str | None
    calls: int
    """The LM calls of the program and the metric, cached or not."""
    tokens: tuple[int, int]
    """What the program read and wrote."""
    attempts: dict[str, Attempt | None] = field(default_factory=dict)
    """By predictor, once they are made: making one can call the metric."""


@dataclass(frozen=True)
class Scoring:
    metric: Callable[..., Any]
    perfect: float = 1.0
    failure: float = 0.0
    calls: MetricCalls = field(default_factory=MetricCalls)

    def __post_init__(self) -> None:
        from_dspy_metric(self.metric)  # Refuses one that cannot be called as metric(gold, pred).
        scores = (self.failure, self.perfect)
        are_numbers = all(isinstance(score, int | float) and math.isfinite(score) for score in scores)
        if not (are_numbers and self.failure < self.perfect):
            raise InputError(
                f"failure_score={self.failure!r} must be a number below perfect_score={self.perfect!r}. Give the "
                "metric's worst and best scores, as in failure_score=0, perfect_score=1."
            )

    def judge(self, program: Any, case: Case, purpose: str, awaiter: Awaiter) -> ScoredRun | ExampleError:
        """The outcome, or why the example has none."""
        item = f"example {case.row.id}"
        try:
            with watch() as replies:
                with stage(purpose, item):
                    trace = tracing.run(program, case.fresh_inputs(), awaiter)
                tokens = sum(each.input_tokens for each in replies), sum(each.output_tokens for each in replies)
                if trace.error is not None:
                    return ScoredRun(trace, self.failure, False, None, len(replies), tokens)
                self.calls.spend()
                with stage("judge", item):
                    score, feedback = call_metric(self.metric, case.example, trace.prediction)
        except ExampleError as error:
            return error
        correct = score >= self.perfect or math.isclose(score, self.perfect)
        return ScoredRun(trace, score, correct, feedback, len(replies), tokens)

    def share(self, outcome: ScoredRun) -> float:
        """The score with `failure` as 0 and `perfect` as 1."""
        share = (outcome.score - self.failure) / (self.perfect - self.failure)
        return max(share, 1.0) if outcome.correct else share

    def calls_a_run(self, predictors: int) -> int:
        """The calls of the metric for a run that this many predictors learn from."""
        return 1 + predictors * _takes_predictor(self.metric)

    def feedback_for(self, name: str, case: Case, outcome: ScoredRun) -> str | None:
        """A metric written for GEPA is asked about each predictor, as GEPA asks it. The score stays the program's."""
        trace = outcome.trace
        own = [entry for entry in trace.native if name_of(entry[0]) == name]
        if trace.error is not None or not own or not _takes_predictor(self.metric):
            return outcome.feedback

        def for_predictor(gold: Any, pred: Any) -> Any:
            if "pred_name" not in _parameters(self.metric):
                return self.metric(gold, pred, trace.native, name, own)
            extras = {"trace": trace.native, "pred_name": name, "pred_trace": own}
            return self.metric(gold, pred, **{key: extras[key] for key in extras if key in _parameters(self.metric)})

        for_predictor.__name__ = getattr(self.metric, "__name__", type(self.metric).__name__)
        self.calls.spend()
        with stage("judge", f"example {case.row.id}"):
            return call_metric(for_predictor, case.example, trace.prediction)[1] or outcome.feedback


def _signature(metric: Any) -> inspect.Signature:
    forward = getattr(type(metric), "forward", None)  # Through the class, as DSPy warns of `module.forward`.
    try:
        return inspect.signature(forward.__get__(metric) if forward else metric)
    except (TypeError, ValueError):
        return inspect.Signature()


def _parameters(metric: Any) -> list[str]:
    return list(_signature(metric).parameters)


def _binds(metric: Any, *arguments: Any) -> bool:
    try:
        _signature(metric).bind(*arguments)
    except TypeError:
        return False
    return True


def _takes_predictor(metric: Any) -> bool:
    """Not `metric(gold, pred, trace=None, threshold=0.5, verbose=False)`, although that takes five arguments too."""
    return "pred_name" in _parameters(metric) or (_binds(metric, *range(5)) and not _binds(metric, *range(4)))
