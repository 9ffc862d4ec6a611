"""Moved to `sources`."""

from fgt_dspy.data.sources import is_frame, memory_rows

__all__ = ["is_frame", "memory_rows"]
