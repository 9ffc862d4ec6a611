"""Every word said to a model, one file an agent.

Take a signature through `predictor` and a fixed sentence through `phrase`, never directly. Both give the words that a
run stored while that run is replayed, so rewording anything here leaves old runs whole.

    review = signatures.predictor(signatures.feedback.Review)
    line = signatures.phrase("solver.answer_format")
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
    scorer,
    solver,
)
from .wording import Wording, current_wording, phrase, predictor, using_wording

__all__ = [
    "Wording",
    "ape",
    "baselines",
    "current_wording",
    "feedback",
    "gather",
    "guideline",
    "layout",
    "leap",
    "pages",
    "peers",
    "phrase",
    "plain",
    "predictor",
    "program",
    "prompt_agent",
    "scorer",
    "solver",
    "using_wording",
]
