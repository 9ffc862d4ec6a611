"""Moved to `layouts`."""

from fgt_dspy.data.layouts import tool_calls as tool_calls
