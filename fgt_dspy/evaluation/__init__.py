"""Measure guidelines beside other ways to prompt, on rows that none of them has seen.

    trial = Trial(task="Route the ticket to a team.", train=train, test=test, lm=lm)
    print(evaluate(trial, ["io", "few-shot", "fgt"]).verdict)

A method of your own is a function from a `Training` to a prompt, or to a `ByQuestion`.
"""

from fgt_dspy.evaluation.bars import CheckFailedError, check_bars
from fgt_dspy.evaluation.methods import METHODS, Method, resolve_methods
from fgt_dspy.evaluation.prompts import ByQuestion, Chosen
from fgt_dspy.evaluation.results import Answer, Comparison, Evaluation, MethodResult, Sample, Spend
from fgt_dspy.evaluation.running import evaluate
from fgt_dspy.evaluation.trial import Shot, Training, Trial

__all__ = [
    "METHODS",
    "Answer",
    "ByQuestion",
    "CheckFailedError",
    "Chosen",
    "Comparison",
    "Evaluation",
    "Method",
    "MethodResult",
    "Sample",
    "Shot",
    "Spend",
    "Training",
    "Trial",
    "check_bars",
    "evaluate",
    "resolve_methods",
]
