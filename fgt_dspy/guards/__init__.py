"""What code can know about guidelines: their citations, labels, numbers, copies and size. No model is called."""

from fgt_dspy.guards.checks import Guards
from fgt_dspy.guards.drafts import Draft, NodeBuilder, Proposal
from fgt_dspy.guidebook.selection import size

__all__ = ["Draft", "Guards", "NodeBuilder", "Proposal", "size"]
