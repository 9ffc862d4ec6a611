"""Measure guidelines beside other ways to prompt, on rows that none of them has seen."""

# ruff: noqa: F401
# mypy: implicit-reexport
from .methods import METHODS, Method
from .results import Evaluation, Spend
from .running import evaluate
from .trial import ByQuestion, Chosen, Shot, Training, Trial
from .verdicts import CheckFailedError
