"""Guidelines, their sources and the prompt that they render to. No model is called here."""

from fgt_dspy.guidebook.book import Guidebook, own_instructions
from fgt_dspy.guidebook.guideline import Conflict, Drop, Effect, Guideline, LabelPair, Suspect, Validation
from fgt_dspy.guidebook.provenance import Attempt, Check, Lesson, Mistake, Node, Provenance, Repair, Round

__all__ = [
    "Attempt",
    "Check",
    "Conflict",
    "Drop",
    "Effect",
    "Guidebook",
    "Guideline",
    "LabelPair",
    "Lesson",
    "Mistake",
    "Node",
    "Provenance",
    "Repair",
    "Round",
    "Suspect",
    "Validation",
    "own_instructions",
]
