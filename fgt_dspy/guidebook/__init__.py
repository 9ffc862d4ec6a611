"""Guidelines, their sources and the prompt that they render to. No model is called here."""

from fgt_dspy.guidebook.book import Guidebook
from fgt_dspy.guidebook.guideline import Check, Conflict, Drop, Effect, Guideline, LabelPair, Suspect, Validation
from fgt_dspy.guidebook.programs import own_instructions
from fgt_dspy.guidebook.provenance import (
    Answers,
    Attempt,
    Audit,
    Fit,
    Lesson,
    Miss,
    Mistake,
    Node,
    Provenance,
    Repair,
    Round,
)

__all__ = [
    "Answers",
    "Attempt",
    "Audit",
    "Check",
    "Conflict",
    "Drop",
    "Effect",
    "Fit",
    "Guidebook",
    "Guideline",
    "LabelPair",
    "Lesson",
    "Miss",
    "Mistake",
    "Node",
    "Provenance",
    "Repair",
    "Round",
    "Suspect",
    "Validation",
    "own_instructions",
]
