"""The solver and the paper's three agents. Each is an ordinary `dspy.Module`."""

# ruff: noqa: F401
# mypy: implicit-reexport
from fgt_dspy.agents.feedback import FeedbackAgent
from fgt_dspy.agents.gather import Merger, TreeGatherAgent
from fgt_dspy.agents.guided import Guided
from fgt_dspy.agents.guideline import GuidelineAgent
from fgt_dspy.agents.judge import Judge, build_metric
from fgt_dspy.agents.solver import Solver
