"""The checks that code makes on guidelines: merges, duplicates, conflicts, copying and size. No model is called."""

from fgt_dspy.guards.checks import Guards

__all__ = ["Guards"]
