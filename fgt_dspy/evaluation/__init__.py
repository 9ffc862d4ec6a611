"""Measure guidelines beside other ways to prompt, on rows that none of them has seen."""

from fgt_dspy.evaluation.bars import CheckFailedError, check_bars
from fgt_dspy.evaluation.methods import METHODS, Method, resolve_methods
from fgt_dspy.evaluation.prompts import ByQuestion, Chosen
from fgt_dspy.evaluation.results import Answer, Evaluation, MethodResult, Spend
from fgt_dspy.evaluation.running import evaluate
from fgt_dspy.evaluation.trial import Shot, Training, Trial

__all__ = [
    "METHODS",
    "Answer",
    "ByQuestion",
    "CheckFailedError",
    "Chosen",
    "Evaluation",
    "Method",
    "MethodResult",
    "Shot",
    "Spend",
    "Training",
    "Trial",
    "check_bars",
    "evaluate",
    "resolve_methods",
]
