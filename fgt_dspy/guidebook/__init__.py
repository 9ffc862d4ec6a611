"""Guidelines, their sources and the prompt that they render to. No model is called here."""

# ruff: noqa: F401
# mypy: implicit-reexport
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
