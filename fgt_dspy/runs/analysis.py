"""Moved to `error_analysis`."""

from fgt_dspy.runs.error_analysis import analyse_errors as analyse_errors
