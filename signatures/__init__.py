"""Every word said to a model, one file an agent.

Take a signature or a fixed sentence from a `Prompts`, never directly. A run stores its own, and is used and replayed
with them: `prompts.predictor(signatures.feedback.Review)`, `prompts.phrase("solver.answer_format")`.
"""

# ruff: noqa: F401
# mypy: implicit-reexport
from . import (
    ape,
    baselines,
    feedback,
    gather,
    guideline,
    layout,
    leap,
    pages,
    peers,
    plain,
    program,
    prompt_agent,
    proofreading,
    scorer,
    solver,
)
from .prompts import Prompts, built_in
