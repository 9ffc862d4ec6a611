"""Evaluate a run or rate its tree, and keep the result in its folder.

print(evaluate_run("runs/tickets", "test.csv", methods=["io", "few-shot", "fgt"]).verdict)
"""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Unpack

import dspy

from fgt_dspy.account import Account, skipped_in, uncounted
from fgt_dspy.data import Columns, Row, Source, sample
from fgt_dspy.errors import InputError
from fgt_dspy.evaluation import Evaluation, Method, Shot, Spend, Training, Trial, evaluate, resolve_methods
from fgt_dspy.evaluation.bars import Bars, check_bars, check_bars_apply
from fgt_dspy.evaluation.comparing import compare_models, trials_for
from fgt_dspy.evaluation.estimates import estimate_rating, estimate_trial
from fgt_dspy.evaluation.methods import Methods, is_built_in
from fgt_dspy.evaluation.running import check
from fgt_dspy.evaluation.scoring import MOST_A_LEVEL, Scores, check_ratings, score
from fgt_dspy.files import openness
from fgt_dspy.guidebook import Provenance
from fgt_dspy.lm import ModelSpec, Usage, build_lm, journal_usage, price, session
from fgt_dspy.runs.accounting import account
from fgt_dspy.runs.bars import progress_bars
from fgt_dspy.runs.folder import Run, as_run
from fgt_dspy.runs.learning import PART, using
from fgt_dspy.runs.measurements import (
    Changes,
    EvaluationPlan,
    Plan,
    ScorePlan,
    StoredEvaluation,
    StoredScores,
    common_fields,
    keep,
    learned_rows,
)
from fgt_dspy.runs.models import Models
from fgt_dspy.runs.programs import require_prompt
from fgt_dspy.runs.protection import close_off, holding
from fgt_dspy.runs.reading import read_like
from fgt_dspy.runs.trust import require_trust
from fgt_dspy.settings import Settings
from fgt_dspy.statistics import TOLERANCE, check_tolerance

_log = logging.getLogger("fgt_dspy")


class Examination(NamedTuple):
    """An evaluation of a run that has been checked, with no call and no key, and can be estimated or carried out."""

    run: Run
    plan: EvaluationPlan
    trial: Trial
    methods: list[Method]
    models: Models
    metric: str
    """Like `models`, as the run names it: the plan's copy does not say that it needs leave."""
    others: list[ModelSpec]
    fail_under: Bars | None
    source: Source | None

    def estimate(self) -> Usage:
        """What it would take with an empty cache."""
        trials = trials_for(self.trial, [build_lm(spec) for spec in self.others])
        return sum((estimate_trial(each, self.methods) for each in trials), Usage())

    def carry_out(self, *, trust: bool = False) -> Evaluation:
        run, plan = self.run, self.plan
        # Neither the teacher's key nor leave to use it is asked for when nothing would call the teacher.
        taught = plan.metric == "judge" or any(method.taught or not is_built_in(method) for method in self.methods)
        used = [self.models if taught else Models(model=self.models.model), *(Models(model=s) for s in self.others)]
        require_trust(*used, self.metric, trust=trust)
        check(self.trial, self.methods)
        for each in used:
            each.check()
        with holding(run.path):
            close_off(run.path, openness(self.source))
            run.write_prompt()
            with progress_bars(), journalled(run, plan, self.trial.lm):
                result = examine(self.trial, self.methods, self.others, plan.tolerance)
            untaught = Account(untaught=account(run).untaught).notes()
            result = result.model_copy(update={"warnings": (*untaught, *result.warnings)})
            keep(run, StoredEvaluation(**dict(plan), result=result))
        if self.fail_under is not None:
            check_bars(result, self.fail_under)
        return result


def evaluate_run(
    run: Run | str | Path,
    rows: Source | None = None,
    methods: Methods = ("io", "fgt"),
    *,
    seeds: int = 1,
    worked: Sequence[Shot] = (),
    confidence: bool = False,
    compare: str | Sequence[str | ModelSpec] = (),
    fail_under: Bars | None = None,
    trust: bool = False,
    **options: Any,
) -> Evaluation:
    """Evaluate a run's guidebook, as edited, and keep the result in its folder.

    Args:
        run: A run or its path.
        rows: A file of test rows, or rows in memory. By default, those that the run held out.
        methods: Names, or functions from a `Training` to a prompt.
        seeds: How many times to repeat it, with new shots and samples.
        worked: Worked examples, for the few-shot methods.
        confidence: Have `fgt` mark each answer, and measure the marks.
        compare: Other models to measure, each as "MODEL" or "MODEL@URL".
        fail_under: The least accuracy, or bars by figure. A result that misses one is kept all the same, and a
            `CheckFailedError` carries it.
        trust: Allow the servers and the metric that someone else's run names.
        **options: `tolerance`, `limit`, `seed`, `metric`, `columns`, `models` and `concurrency`, as in `fgt eval`.

    Example:
        evaluate_run("runs/tickets", "test.csv", compare=["anthropic/claude-haiku-5-5"]).to_pandas()
    """
    options |= {"seeds": seeds, "worked": worked, "confidence": confidence, "compare": compare}
    return examination(run, rows, methods, fail_under=fail_under, **options).carry_out(trust=trust)


def examination(
    run: Run | str | Path,
    rows: Source | None = None,
    methods: Methods = ("io", "fgt"),
    *,
    columns: Columns | None = None,
    limit: int | None = None,
    seeds: int = 1,
    worked: Sequence[Shot] = (),
    confidence: bool = False,
    compare: str | Sequence[str | ModelSpec] = (),
    tolerance: float = TOLERANCE,
    fail_under: Bars | None = None,
    **changes: Unpack[Changes],
) -> Examination:
    """Read the rows and check the arguments of `evaluate_run`."""
    run, chosen = as_run(run), resolve_methods(methods)
    require_prompt(run, "eval")
    for unknown in changes.keys() - Changes.__annotations__.keys():
        raise InputError(f"evaluate_run takes no {unknown}=. help(runs.evaluate_run) lists its arguments.")
    check_tolerance(tolerance)
    models = changes.get("models") or run.recipe.models
    others = [_rival(each, models.model) for each in ([compare] if isinstance(compare, str) else compare)]
    if others and all(method.name != "fgt" for method in chosen):
        raise InputError("--compare measures each model with the guidelines. Add fgt to --methods.")
    fields = common_fields(run, (), changes)
    fields["rows"], unused = rows_to_test(run, rows, columns, limit, fields["seed"])
    plan = EvaluationPlan(
        **fields,
        methods=tuple(method.name for method in chosen),
        own_methods=tuple(method.name for method in chosen if not is_built_in(method)),
        seeds=seeds,
        worked=tuple(worked),
        learning=Spend.by_stage(journal_usage(run.journal, PART)) if run.journal.exists() else {},
        unused=unused,
        confidence=confidence,
        compare=tuple(spec.public() for spec in others),
        tolerance=tolerance,
        prices={spec.model: price(build_lm(spec)) for spec in (models.model, *others)},
    )
    trial = trial_of(run, plan, changes)
    trials_for(trial, [build_lm(spec) for spec in others])
    if fail_under is not None:
        check_bars_apply(trial, plan.methods, fail_under)
    return Examination(
        run, plan, trial, chosen, models, changes.get("metric") or run.recipe.metric, others, fail_under, rows
    )


def examine(trial: Trial, methods: Methods, others: Sequence[ModelSpec], tolerance: float) -> Evaluation:
    if others:
        return compare_models(trial, [build_lm(spec) for spec in others], methods, tolerance)
    return evaluate(trial, methods)


def _rival(given: str | ModelSpec, own: ModelSpec) -> ModelSpec:
    """`MODEL` or `MODEL@URL`, with the run's sampling. Only a model of the same provider shares the run's server."""
    if isinstance(given, ModelSpec):
        return given
    name, *address = re.split(r"@(?=https?://)", given.strip(), maxsplit=1)
    if not name:
        raise InputError("--compare needs a model, as in --compare hosted_vllm/small@http://localhost:8000/v1.")
    if name.partition("/")[0] != own.model.partition("/")[0]:
        own = own.model_copy(update={"api_base": None})
    return Models.named(name, Models(model=own), api_base=address[0] if address else None).model


def rows_to_test(
    run: Run, source: Source | None, columns: Columns | None = None, limit: int | None = None, seed: int = 0
) -> tuple[Sequence[Row], Account]:
    """The test rows, or a sample of those that count; and the account of the source's other rows."""
    if source is not None:
        data = read_like(run.examples, source, columns)
        rows, skipped = data.rows, data.skipped
        for warning in data.warnings:
            if not warning.startswith("Skipped"):  # The account names those rows.
                _log.warning("%s", warning)
    elif run.examples.test:
        rows, skipped = list(run.examples.test), tuple(each for each in run.examples.skipped if each.test)
    else:
        raise InputError(f"{run.path} has no held-out rows. Add --data FILE, or learn again with --holdout 0.25.")
    if limit is None:
        return rows, skipped_in(skipped)
    entries = uncounted(rows, learned_rows(run))
    fresh = [row for row in rows if row.id not in entries]
    chosen = sample(fresh or rows, limit, seed)
    unsampled = Account.counting("not sampled", max(0, len(fresh) - len(chosen)))
    return chosen, skipped_in(skipped) + Account.of(entries.values()) + unsampled


def score_run(
    run: Run | str | Path,
    rows: Source = (),
    *,
    limit: int = MOST_A_LEVEL,
    trust: bool = False,
    **changes: Unpack[Changes],
) -> Scores:
    """Have the teacher rate each level of a run's tree, and keep the ratings in its folder.

    Args:
        run: A run or its path.
        rows: Rows, or a file of them, on which to test the lowest, middle and highest rated prompts.
        limit: The most prompts to rate at each level.
        trust: Allow the servers and the metric that someone else's run names.
        **changes: `models`, `metric`, `seed` or `concurrency`, in place of the run's.

    Example:
        score_run("runs/tickets", "test.csv").correlation
    """
    run = as_run(run)
    plan, models = _score_plan(run, rows, limit, changes), changes.get("models") or run.recipe.models
    used = models if plan.rows else Models(model=models.teacher or models.model)
    metric = changes.get("metric") or run.recipe.metric
    require_trust(used, metric if plan.rows else None, trust=trust)
    training, trial = rated_of(run, plan, changes)
    if trial:
        check(trial, ["io"])
    used.check()
    with holding(run.path):
        close_off(run.path, openness(rows))
        with progress_bars(), journalled(run, plan, training.lm):
            result = rate(training, trial, limit)
        keep(run, StoredScores(**dict(plan), result=result))
    return result


def estimate_scores(run: Run, rows: Source = (), *, limit: int = MOST_A_LEVEL, **changes: Unpack[Changes]) -> Usage:
    """What `score_run` would take with an empty cache. It makes no call and needs no key."""
    plan = _score_plan(run, rows, limit, changes)
    return estimate_rating(rated_of(run, plan, changes)[0], limit, plan.rows)


def _score_plan(run: Run, rows: Source, limit: int, changes: Changes) -> ScorePlan:
    require_prompt(run, "score")
    none = isinstance(rows, list | tuple) and not rows
    return ScorePlan(**common_fields(run, () if none else rows_to_test(run, rows)[0], changes), limit=limit)


def rate(training: Training, trial: Trial | None, limit: int) -> Scores:
    scores = score(training, limit)
    return check_ratings(trial, scores) if trial else scores


def trial_of(run: Run, plan: EvaluationPlan, changes: Changes) -> Trial:
    own = {name: getattr(plan, name) for name in ("seeds", "worked", "learning", "unused", "confidence", "prices")}
    return Trial(**_setting(run, plan, changes), **own, test=plan.rows, provenance=run.provenance)


def rated_of(run: Run, plan: Plan, changes: Changes) -> tuple[Training, Trial | None]:
    """What is rated, which is the run's own tree, and the trial of its test rows if it has any."""
    fields: dict[str, Any] = _setting(run, plan, changes) | {"provenance": Provenance(rounds=run.own_rounds)}
    return Training(**fields), Trial(**fields, test=plan.rows) if plan.rows else None


def _setting(run: Run, plan: Plan, changes: Changes) -> dict[str, Any]:
    """Other methods get every row that FGT saw, its validation rows too."""
    lm, teacher = (changes.get("models") or plan.models).build()
    concurrency = changes.get("concurrency") or run.recipe.settings.concurrency
    return {
        "task": plan.guidebook.task,
        "train": learned_rows(run),
        "lm": lm,
        "teacher": teacher,
        "metric": plan.metric,
        "settings": Settings.of(plan.settings, concurrency=concurrency),
        "seed": plan.seed,
        "guidebook": plan.guidebook,
        "prompts": plan.wording,
    }


@contextmanager
def journalled(run: Run, plan: Plan, lm: dspy.BaseLM, replaying: str | None = None) -> Iterator[None]:
    """Record calls as the plan's own part of the run's journal, or answer them from the part `replaying`."""
    calls = session(journal=run.journal, part=replaying or plan.name, replaying=replaying is not None)
    with using(lm), calls:
        yield
