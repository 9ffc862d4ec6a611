"""Every word said to a model, one file an agent.

Take a signature or a fixed sentence from a `Prompts`, never directly. A run stores its own, and is used and replayed
with them.

    review = prompts.predictor(signatures.feedback.Review)
    line = prompts.phrase("solver.answer_format")
"""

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

__all__ = [
    "Prompts",
    "ape",
    "baselines",
    "built_in",
    "feedback",
    "gather",
    "guideline",
    "layout",
    "leap",
    "pages",
    "peers",
    "plain",
    "program",
    "prompt_agent",
    "proofreading",
    "scorer",
    "solver",
]
