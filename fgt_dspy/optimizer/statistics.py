"""GEPA's `detailed_results`. It is imported only for `track_stats`, as GEPA takes a while to load."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Self

from dspy.teleprompt.gepa.gepa import DspyGEPAResult

from fgt_dspy.display import Shown
from fgt_dspy.text import plural


@dataclass(frozen=True, repr=False)
class _Results(Shown, DspyGEPAResult):
    def _caption(self) -> str:
        before, after = self.val_aggregate_scores
        examples = plural(len(self.per_val_instance_best_candidates), "example")
        return f"A mean score of {before:.3g} with no guidelines, and {after:.3g} with them, on {examples}."

    def __reduce__(self) -> tuple[Any, ...]:
        """Saved as plain figures: its outputs are the data's."""
        return dict, ({name: getattr(self, name) for name in ("val_aggregate_scores", "total_metric_calls")},)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self


def detailed_results(
    candidates: list[Any], runs: Sequence[Mapping[int, tuple[float, Any]]], calls: int, *, outputs: bool, **facts: Any
) -> Any:
    """GEPA's own record, of two candidates: the program without guidelines, and the result.

    `runs` has each candidate's score and prediction, by the example's index.
    """
    scores = [{index: score for index, (score, _) in each.items()} for each in runs]
    best = {
        index: {at for at, each in enumerate(scores) if each[index] == max(other[index] for other in scores)}
        for index in scores[0]
    }
    return _Results(
        candidates=candidates,
        parents=[[None], [0]],
        val_aggregate_scores=[fmean(each.values()) if each else math.nan for each in scores],
        val_subscores=scores,
        per_val_instance_best_candidates=best,
        discovery_eval_counts=[0, calls],
        best_outputs_valset={n: [(at, runs[at][n][1]) for at in sorted(best[n])] for n in best} if outputs else None,
        total_metric_calls=calls,
        num_full_val_evals=len(runs) if best else 0,
        **facts,
    )
