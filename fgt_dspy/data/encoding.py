"""Moved to `sources`."""

from fgt_dspy.data.sources import decode as decode
