"""Guidelines, their sources and the prompt that they render to. No model is called here."""

from fgt_dspy.guidebook.book import Guidebook, own_instructions
from fgt_dspy.guidebook.guideline import Conflict, Drop, Effect, Guideline, Suspect, Validation
from fgt_dspy.guidebook.provenance import Attempt, Lesson, Node, Provenance, Round

__all__ = [
    "Attempt",
    "Conflict",
    "Drop",
    "Effect",
    "Guidebook",
    "Guideline",
    "Lesson",
    "Node",
    "Provenance",
    "Round",
    "Suspect",
    "Validation",
    "own_instructions",
]
