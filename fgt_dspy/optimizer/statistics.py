"""GEPA's `detailed_results`. It is imported only for `track_stats`, as GEPA takes a while to load."""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from dspy.teleprompt.gepa.gepa import DspyGEPAResult

from fgt_dspy.display import Shown
from fgt_dspy.guidebook.programs import Attached
from fgt_dspy.optimizer.scoring import Outcome, ScoredRun, Scoring
from fgt_dspy.text import plural


class _Results(Attached, Shown, DspyGEPAResult):
    def _caption(self) -> str:
        before, after = self.val_aggregate_scores
        examples = plural(len(self.per_val_instance_best_candidates), "example")
        return f"A mean score of {before:.3g} with no guidelines, and {after:.3g} with them, on {examples}."

    def _saved(self) -> dict[str, Any]:
        return {"val_aggregate_scores": self.val_aggregate_scores, "total_metric_calls": self.total_metric_calls}


def detailed_results(
    candidates: list[Any], runs: Sequence[Mapping[int, Outcome]], scoring: Scoring, outputs: bool, **facts: Any
) -> Any:
    """The record of two candidates, the program without guidelines and the result, from their runs by example."""
    finished = [{index: run for index, run in each.items() if isinstance(run, ScoredRun)} for each in runs]
    scores = [{n: each[n].score if n in each else scoring.failure for n in runs[0]} for each in finished]
    best = {n: {at for at in (0, 1) if scores[at][n] >= scores[1 - at][n]} for n in runs[0]}
    said = {n: [(at, finished[at][n].trace.prediction) for at in sorted(best[n]) if n in finished[at]] for n in best}
    return _Results(
        candidates=candidates,
        parents=[[None], [0]],
        val_aggregate_scores=[fmean(each.values()) if each else math.nan for each in scores],
        val_subscores=scores,
        per_val_instance_best_candidates=best,
        discovery_eval_counts=[0, scoring.made],
        best_outputs_valset=said if outputs else None,
        total_metric_calls=scoring.made,
        num_full_val_evals=len(runs) if best else 0,
        **facts,
    )
