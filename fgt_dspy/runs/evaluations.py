"""Evaluate a run, keep each evaluation in `RUN/evaluations/`, and recompute them from the journal.

print(evaluate_run(Run("runs/tickets"), methods=["io", "few-shot", "fgt"]).verdict)
"""

from collections.abc import Sequence
from typing import Literal, Unpack

import dspy

from fgt_dspy.data import Row
from fgt_dspy.errors import InputError
from fgt_dspy.evaluation import METHODS, Evaluation, Shot, Spend, Trial, evaluate, resolve_methods
from fgt_dspy.evaluation.bars import Bars, check_bars, check_bars_apply
from fgt_dspy.evaluation.estimates import estimate_trial
from fgt_dspy.evaluation.methods import Methods, is_built_in, is_installed
from fgt_dspy.evaluation.running import check
from fgt_dspy.guidebook import Guidebook
from fgt_dspy.lm import Usage, journal_usage
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.learning import PART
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

_PEERS = ("gepa", "mipro")


class EvaluationPlan(Measurement):
    FOLDER = "evaluations"

    kind: Literal["fgt-evaluation"] = "fgt-evaluation"
    methods: tuple[str, ...]
    own_methods: tuple[str, ...] = ()
    """Those that are the user's own code."""
    seeds: int = 1
    worked: tuple[Shot, ...] = ()
    learning: dict[str, Spend]

    def _uses_tree(self) -> bool:
        return "direct-combine" in self.methods


class StoredEvaluation(EvaluationPlan):
    result: Evaluation

    def is_current(self, run: Run) -> bool:
        """Whether it tested the guidebook as it is edited now."""
        return not self.is_stale(run) and _sent(self.guidebook) == _sent(run.edited)


def evaluate_run(
    run: Run,
    rows: Sequence[Row] | None = None,
    methods: Methods = ("io", "fgt"),
    *,
    seeds: int = 1,
    worked: Sequence[Shot] = (),
    fail_under: Bars | None = None,
    trust: bool = False,
    **changes: Unpack[Changes],
) -> Evaluation:
    """Evaluate the guidebook, as edited, on `rows` or else the run's held-out rows, and keep the result.

    If it misses `fail_under`, the result is kept all the same, and a `CheckFailedError` carries it.
    """
    require_prompt(run, "eval")
    chosen = resolve_methods(methods)
    models, metric = changes.get("models") or run.recipe.models, changes.get("metric") or run.recipe.metric
    # Neither the teacher's key nor leave to use it is asked for when nothing would call the teacher.
    taught = metric == "judge" or any(method.taught or not is_built_in(method) for method in chosen)
    require_trust(models if taught else models.model, metric, trust=trust)
    plan = EvaluationPlan(
        **common_fields(run, rows_to_test(run, rows), changes),
        methods=tuple(method.name for method in chosen),
        own_methods=tuple(method.name for method in chosen if not is_built_in(method)),
        seeds=seeds,
        worked=tuple(worked),
        learning=Spend.by_stage(journal_usage(run.journal, PART)) if run.journal.exists() else {},
    )
    trial, models = _trial(run, plan, changes), changes.get("models") or plan.models
    check(trial, chosen)
    if fail_under is not None:
        check_bars_apply(trial, plan.methods, fail_under)
    (models if taught else Models(model=models.model)).check()
    with holding(run.path):
        run.write_prompt()
        with journalled(run, plan, trial.lm):
            result = evaluate(trial, chosen)
        keep(run, StoredEvaluation(**dict(plan), result=result))
    if fail_under is not None:
        check_bars(result, fail_under)
    return result


def estimate_evaluation(
    run: Run,
    rows: Sequence[Row] | None,
    methods: Methods,
    *,
    seeds: int = 1,
    fail_under: Bars | None = None,
    **changes: Unpack[Changes],
) -> Usage:
    """What `evaluate_run` would take with an empty cache. It makes no call and needs no key."""
    require_prompt(run, "eval")
    plan = Measurement(**common_fields(run, rows_to_test(run, rows), changes))
    trial = Trial(**trial_fields(run, plan, changes), test=plan.rows, seeds=seeds)
    if fail_under is not None:
        check_bars_apply(trial, [method.name for method in resolve_methods(methods)], fail_under)
    return estimate_trial(trial, methods)


def evaluations_of(run: Run, *, stale: bool = False) -> list[StoredEvaluation]:
    """The run's evaluations, oldest first. With `stale`, also those of an earlier learning in the same folder."""
    return [each for each in stored(run, StoredEvaluation).values() if stale or not each.is_stale(run)]


def replay_evaluations(run: Run, concurrency: int = 8) -> tuple[dict[str, bool], list[str]]:
    """For each stored evaluation's file, whether recomputing it gives the same; and notes on those left out."""

    def left_out(kept: StoredEvaluation) -> str | None:
        if own := [name for name in kept.methods if name in kept.own_methods or name not in METHODS]:
            return f"{own[0]} is not a built-in method, and a replay runs no code that a run folder names"
        if missing := [name for name in kept.methods if not is_installed(METHODS[name])]:
            return f"{missing[0]} needs an extra that is not installed"
        if kept.dspy_version != dspy.__version__ and set(kept.methods) & set(_PEERS):
            return f"DSPy's optimizers use its own prompts, and it was made with DSPy {kept.dspy_version}"
        return None

    def same(kept: StoredEvaluation, part: str) -> bool:
        trial = _trial(run, kept, {"concurrency": concurrency})
        with journalled(run, kept, trial.lm, replaying=part):
            return comparable(evaluate(trial, kept.methods)) == comparable(kept.result)

    return replay_each(run, StoredEvaluation, same, left_out)


def _sent(book: Guidebook) -> object:
    """What decides the prompts. Under `select`, so do pins."""
    return book.prompt, book.select and (book.select, [(rule.pinned, rule.cues) for rule in book.guidelines])


def _trial(run: Run, plan: EvaluationPlan, changes: Changes) -> Trial:
    fields = trial_fields(run, plan, changes)
    return Trial(**fields, test=plan.rows, seeds=plan.seeds, worked=plan.worked, learning=plan.learning)


def rows_to_test(run: Run, rows: Sequence[Row] | None) -> tuple[Row, ...]:
    if rows is None and not run.examples.test:
        raise InputError(f"{run.path} has no held-out rows. Add --data FILE, or learn again with --holdout 0.25.")
    return run.examples.test if rows is None else tuple(rows)
