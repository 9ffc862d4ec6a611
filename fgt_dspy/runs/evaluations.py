"""Evaluate a run or rate its tree, and keep the result in its folder."""

import logging
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from fgt_dspy.account import Account, skipped_in, uncounted
from fgt_dspy.concurrency.progress import progress_bars
from fgt_dspy.data import Columns, Row, Source, sample
from fgt_dspy.errors import InputError
from fgt_dspy.evaluation import Evaluation, Shot, Spend, Trial, evaluate
from fgt_dspy.evaluation.estimates import estimate_rating, estimate_trial
from fgt_dspy.evaluation.methods import Methods, resolve_methods
from fgt_dspy.evaluation.running import check, compare_models, trials_for
from fgt_dspy.evaluation.scoring import MOST_A_LEVEL, Scores, score
from fgt_dspy.evaluation.verdicts import check_bars, check_bars_apply
from fgt_dspy.files import openness
from fgt_dspy.guidebook import Provenance
from fgt_dspy.lm import ModelSpec, Usage, build_lm, journal_usage, price, session
from fgt_dspy.runs.accounting import account
from fgt_dspy.runs.folder import Run, as_run
from fgt_dspy.runs.learning import PART, using
from fgt_dspy.runs.measurements import EvaluationPlan, ScorePlan, common_fields, keep, learned_rows
from fgt_dspy.runs.models import Models
from fgt_dspy.runs.programs import require_prompt
from fgt_dspy.runs.protection import close_off, holding
from fgt_dspy.runs.reading import read_like
from fgt_dspy.runs.trust import require_trust
from fgt_dspy.settings import Settings
from fgt_dspy.statistics import check_tolerance

_CHANGES = {"models", "metric", "seed", "concurrency", "seeds", "worked", "confidence", "tolerance"}
_AS_PLANNED = {"metric", "seed", "seeds", "guidebook", "worked", "learning", "unused", "confidence", "prices"}

Plan = EvaluationPlan | ScorePlan

_log = logging.getLogger("fgt_dspy")


@progress_bars()
def evaluate_run(
    run: Run | str | Path,
    rows: Source | None = None,
    methods: Methods = ("io", "fgt"),
    *,
    seeds: int = 1,
    worked: Sequence[Shot] = (),
    fail_under: float | Mapping[str, float] | None = None,
    trust: bool = False,
    **options: Any,
) -> Evaluation:
    """Evaluate a run's guidebook, as edited, and keep the result in its folder.

    Args:
        rows: A file of test rows, or rows in memory. By default, those that the run held out.
        methods: Names, or functions from a `Training` to a prompt.
        fail_under: The least accuracy, or bars by figure. A miss raises `CheckFailedError`, which holds the result.
        options: `compare`, `tolerance`, `confidence`, `limit`, `seed`, `metric`, `columns`, `models` and
            `concurrency`. These, `seeds` and `trust` are as in `fgt eval`.

    Example:
        evaluate_run("runs/tickets", "test.csv", compare=["anthropic/claude-haiku-5-5"]).to_pandas()
    """
    run, chosen = as_run(run), resolve_methods(methods)
    bars = {"accuracy": fail_under} if isinstance(fail_under, int | float) else fail_under
    plan = plan_evaluation(run, rows, chosen, seeds=seeds, worked=worked, fail_under=bars, **options)
    # Neither the teacher's key nor leave to use it is asked for when nothing would call the teacher.
    taught = plan.metric == "judge" or any(method.taught or not method.is_built_in for method in chosen)
    used = [plan.models if taught else Models(model=plan.models.model), *(Models(model=each) for each in plan.compare)]
    result: Evaluation = _carry_out(run, plan, chosen, used, rows, trust)
    if bars:
        check_bars(result, bars)
    return result


@progress_bars()
def score_run(
    run: Run | str | Path, rows: Source | None = (), *, limit: int = MOST_A_LEVEL, trust: bool = False, **changes: Any
) -> Scores:
    """Have the teacher rate each level of a run's tree, and keep the ratings in its folder.

    Args:
        rows: Rows, a file, or None for those held out, on which to test the lowest, middle and highest rated prompts.
        limit: The most prompts to rate at each level.
        changes: `models`, `metric`, `columns`, `seed` or `concurrency`, in place of the run's.

    Example:
        score_run("runs/tickets", "test.csv").correlation
    """
    run = as_run(run)
    plan = plan_scores(run, rows, limit=limit, **changes)
    used = plan.models if plan.rows else Models(model=plan.models.teacher or plan.models.model)
    result: Scores = _carry_out(run, plan, ["io"], [used], rows, trust)
    return result


def plan_scores(run: Run, rows: Source | None, columns: Columns | None = None, **changes: Any) -> ScorePlan:
    require_prompt(run, "score")
    untested = isinstance(rows, list | tuple) and not rows
    return ScorePlan(**common_fields(run, () if untested else _test_rows(run, rows, columns)[0], changes))


def plan_evaluation(
    run: Run,
    rows: Source | None,
    methods: Methods,
    *,
    columns: Columns | None = None,
    limit: int | None = None,
    compare: str | Sequence[str | ModelSpec] = (),
    fail_under: Mapping[str, float] | None = None,
    **changes: Any,
) -> EvaluationPlan:
    """Read the rows and check the arguments of `evaluate_run`, with no call and no key."""
    require_prompt(run, "eval")
    for unknown in changes.keys() - _CHANGES:
        raise InputError(f"evaluate_run takes no {unknown}=. help(runs.evaluate_run) lists its arguments.")
    chosen, fields = resolve_methods(methods), common_fields(run, (), changes)
    fields["rows"], unused = _test_rows(run, rows, columns, limit, fields["seed"])
    own = fields["models"].model
    others = [_rival(each, own) for each in ([compare] if isinstance(compare, str) else compare)]
    plan = EvaluationPlan(
        **fields,
        methods=tuple(method.name for method in chosen),
        own_methods=tuple(method.name for method in chosen if not method.is_built_in),
        learning=Spend.by_stage(journal_usage(run.journal, PART)) if run.journal.exists() else {},
        unused=unused,
        compare=tuple(others),
        prices={spec.model: price(build_lm(spec)) for spec in (own, *others)},
    )
    check_tolerance(plan.tolerance)
    if len(plan.prices) <= len(others):
        raise InputError(f"A model is named twice. Give --compare each model but {own.model} once.")
    if "fgt" not in plan.methods and (others or fail_under):
        raise InputError("--compare and --fail-under are about the figures of fgt. Add fgt to --methods.")
    if fail_under:
        check_bars_apply(_trial(run, plan), fail_under)
    return plan


def _rival(given: str | ModelSpec, own: ModelSpec) -> ModelSpec:
    """`MODEL` or `MODEL@URL`, with the run's sampling. Only a model of the same provider shares the run's server."""
    if isinstance(given, ModelSpec):
        return given
    name, *address = re.split(r"(?<=.)@(?=https?://)", given.strip(), maxsplit=1)
    if name.partition("/")[0] != own.model.partition("/")[0]:
        own = own.model_copy(update={"api_base": None})
    return Models.named(name, Models(model=own), api_base=address[0] if address else None).model


def _test_rows(
    run: Run, source: Source | None, columns: Columns | None = None, limit: int | None = None, seed: int = 0
) -> tuple[Sequence[Row], Account]:
    """The test rows, or a sample of those that count; and the account of the source's other rows."""
    if source is not None:
        data = read_like(run.examples, source, columns)
        rows, unused = data.rows, skipped_in(data.skipped)
        for warning in data.warnings:
            if not warning.startswith("Skipped"):  # The account names those rows.
                _log.warning("%s", warning)
    elif run.examples.test:
        rows, unused = list(run.examples.test), skipped_in([each for each in run.examples.skipped if each.test])
    else:
        raise InputError(f"{run.path} has no held-out rows. Add --data FILE, or learn again with --holdout 0.25.")
    if limit is None:
        return rows, unused
    entries = uncounted(rows, learned_rows(run))
    fresh = [row for row in rows if row.id not in entries] or rows
    chosen = sample(fresh, limit, seed)
    return chosen, unused + Account.of(entries.values()) + Account.counting("not sampled", len(fresh) - len(chosen))


def estimate(run: Run, plan: Plan, methods: Methods = ()) -> Usage:
    """What a plan would take with an empty cache."""
    if isinstance(plan, ScorePlan):
        return estimate_rating(_trial(run, plan), plan.limit)
    trials = trials_for(_trial(run, plan), [build_lm(spec) for spec in plan.compare])
    return sum((estimate_trial(each, methods) for each in trials), Usage())


def measure(run: Run, plan: Plan, methods: Methods) -> Evaluation | Scores:
    trial = _trial(run, plan)
    with using(trial.lm):
        if isinstance(plan, ScorePlan):
            return score(trial, plan.limit)
        others = [build_lm(spec) for spec in plan.compare]
        found = compare_models(trial, others, methods, plan.tolerance) if others else evaluate(trial, methods)
    return found.updated(warnings=(*Account(untaught=account(run).untaught).notes(), *found.warnings))


def _carry_out(run: Run, plan: Plan, methods: Methods, used: list[Models], source: Source | None, trust: bool) -> Any:
    """Check all that can be checked before the first call, then measure, and keep the result."""
    require_trust(*used, plan.metric if plan.rows else None, trust=trust)
    if plan.rows or isinstance(plan, EvaluationPlan):
        check(_trial(run, plan), methods)
    for each in used:
        each.check()
    with holding(run.path):
        close_off(run.path, openness(source))
        if isinstance(plan, EvaluationPlan):
            run.write_prompt()
        with session(journal=run.journal, part=plan.name):
            result = measure(run, plan, methods)
        keep(run, plan.with_result(result))
    return result


def _trial(run: Run, plan: Plan) -> Trial:
    """Other methods get every row that FGT saw. Only the run's own tree is rated, and not one that it adds to."""
    lm, teacher = plan.models.build()
    return Trial(
        task=plan.guidebook.task,
        train=learned_rows(run),
        test=plan.rows,
        lm=lm,
        teacher=teacher,
        settings=Settings.of(plan.settings, concurrency=plan.concurrency),
        provenance=Provenance(rounds=run.own_rounds) if isinstance(plan, ScorePlan) else run.provenance,
        prompts=plan.wording,
        **{name: value for name, value in plan if name in _AS_PLANNED},
    )
