"""Rate a run's tree, keep the ratings in `RUN/scores/`, and recompute them from the journal.

run = Run("runs/tickets")
print(score_run(run, run.examples.test).correlation)
"""

from collections.abc import Sequence
from typing import Literal, Unpack

from fgt_dspy.data import Row
from fgt_dspy.evaluation import Training, Trial
from fgt_dspy.evaluation.estimates import estimate_rating
from fgt_dspy.evaluation.running import check
from fgt_dspy.evaluation.scoring import MOST_A_LEVEL, Scores, check_ratings, score
from fgt_dspy.guidebook import Provenance
from fgt_dspy.lm import Usage
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.measurements import (
    Changes,
    Measurement,
    common_fields,
    comparable,
    journalled,
    keep,
    replay_each,
    stored,
    trial_fields,
)
from fgt_dspy.runs.models import Models
from fgt_dspy.runs.programs import require_prompt
from fgt_dspy.runs.protection import holding
from fgt_dspy.runs.trust import require_trust


class ScorePlan(Measurement):
    FOLDER = "scores"

    kind: Literal["fgt-scores"] = "fgt-scores"
    limit: int


class StoredScores(ScorePlan):
    result: Scores


def score_run(
    run: Run, rows: Sequence[Row] = (), *, limit: int = MOST_A_LEVEL, trust: bool = False, **changes: Unpack[Changes]
) -> Scores:
    """Rate at most `limit` prompts a level. With `rows`, also test the lowest, middle and highest rated on them."""
    require_prompt(run, "score")
    named, metric = changes.get("models") or run.recipe.models, changes.get("metric") or run.recipe.metric
    require_trust(named if rows else named.teacher or named.model, metric if rows else None, trust=trust)
    plan = ScorePlan(**common_fields(run, rows, changes), limit=limit)
    training, trial = _setting(run, plan, changes)
    models = changes.get("models") or plan.models
    if trial:
        check(trial, ["io"])
    (models if trial else Models(model=models.teacher or models.model)).check()
    with holding(run.path):
        with journalled(run, plan, training.lm):
            result = _compute(training, trial, limit)
        keep(run, StoredScores(**dict(plan), result=result))
    return result


def estimate_scores(
    run: Run, rows: Sequence[Row] = (), *, limit: int = MOST_A_LEVEL, **changes: Unpack[Changes]
) -> Usage:
    """What `score_run` would take with an empty cache. It makes no call and needs no key."""
    require_prompt(run, "score")
    training, _ = _setting(run, Measurement(**common_fields(run, rows, changes)), changes)
    return estimate_rating(training, limit, rows)


def scores_of(run: Run) -> list[StoredScores]:
    """The ratings of the run as it was last learned, oldest first."""
    return [each for each in stored(run, StoredScores).values() if not each.is_stale(run)]


def replay_scores(run: Run, concurrency: int = 8) -> tuple[dict[str, bool], list[str]]:
    """For each file of ratings, whether recomputing it gives the same; and notes on those left out."""

    def same(kept: StoredScores, part: str) -> bool:
        training, trial = _setting(run, kept, {"concurrency": concurrency})
        with journalled(run, kept, training.lm, replaying=part):
            return comparable(_compute(training, trial, kept.limit)) == comparable(kept.result)

    return replay_each(run, StoredScores, same)


def _setting(run: Run, plan: Measurement, changes: Changes) -> tuple[Training, Trial | None]:
    """What is rated, which is the run's own tree, and the trial of its test rows if it has any."""
    fields = trial_fields(run, plan, changes)
    fields["provenance"] = Provenance(rounds=run.own_rounds)
    return Training(**fields), Trial(**fields, test=plan.rows) if plan.rows else None


def _compute(training: Training, trial: Trial | None, limit: int) -> Scores:
    scores = score(training, limit)
    return check_ratings(trial, scores) if trial else scores
