"""Ratings are in `evaluations.py` and `measurements.py`."""

from fgt_dspy.runs.evaluations import score_run as score_run
from fgt_dspy.runs.measurements import scores_of as scores_of


def replay_scores(run: object, concurrency: int = 8) -> tuple[dict[str, bool], list[str]]:
    return {}, []
