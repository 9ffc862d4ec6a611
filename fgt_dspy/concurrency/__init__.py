"""Threads that carry `dspy.context`, and reports of their progress."""
