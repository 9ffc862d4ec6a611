"""Learn into a run folder. Learning into the same folder again resumes it, and keeps people's choices.

with session(max_cost=2.0):
    run = learn(recipe, Examples.read("tickets.csv"), "runs/tickets")
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import dspy

from fgt_dspy import __version__
from fgt_dspy.errors import BudgetError, InputError, StorageError
from fgt_dspy.grading import load_metric
from fgt_dspy.guidebook import Guidebook, Provenance
from fgt_dspy.learning.driver import choose_strategy
from fgt_dspy.learning.rounds import guards_for, rows_for
from fgt_dspy.learning.strategy import strategy_named
from fgt_dspy.lm import Usage, session
from fgt_dspy.program import FGT
from fgt_dspy.runs.examples import Examples
from fgt_dspy.runs.folder import Manifest, Run, begin_run, write_run
from fgt_dspy.runs.manifest import REVISION
from fgt_dspy.runs.programs import require_prompt
from fgt_dspy.runs.protection import check_target, holding, keeping_edits
from fgt_dspy.runs.recipe import Recipe
from fgt_dspy.runs.starting import inherited_book, start_for, with_policy
from fgt_dspy.runs.trust import remember_as_own, require_trust
from fgt_dspy.settings import Settings
from fgt_dspy.signatures import current_wording
from fgt_dspy.text import plural

PART = "learn"


class Plan(NamedTuple):
    """What learning with one strategy would take."""

    usage: Usage
    rounds: int
    """How many times its calls wait for each other."""


@contextmanager
def using(lm: dspy.BaseLM) -> Iterator[None]:
    """Answer with this LM, whatever the host has configured. DSPy's history and trace would grow with every call."""
    with dspy.context(lm=lm, adapter=None, disable_history=True, trace=None):
        yield


@contextmanager
def _program(recipe: Recipe) -> Iterator[FGT]:
    lm, teacher = recipe.models.build()
    settings = Settings.of(recipe.settings, seed=recipe.settings.seed or recipe.seed)
    with using(lm):
        yield FGT(recipe.task, metric=recipe.metric, teacher=teacher, settings=settings)


def compute(recipe: Recipe, examples: Examples, start: Guidebook | None) -> tuple[Guidebook, Provenance]:
    """The pipeline itself, which learning and replaying share."""
    testing = 2 * len(examples.test) * (2 if recipe.metric == "judge" else 1)
    with _program(recipe) as fgt:
        result = fgt(list(examples.train), list(examples.validation) or None, start, reserve_calls=testing)
    return result.guidebook, result.provenance


def estimate_run(recipe: Recipe, examples: Examples) -> Usage:
    """What `learn`, and the test of any held-out rows, would take. It makes no call and needs no key."""
    with _program(recipe) as fgt:
        return fgt.estimate(
            list(examples.train), list(examples.validation) or None, examples.test, len(examples.earlier)
        )


def estimate_strategies(recipe: Recipe, examples: Examples, out: str | Path | None = None) -> dict[str, Plan]:
    """`estimate_run` for each strategy, starting with the one that `learn` would use in the folder `out`."""
    if out is not None:
        check_target(Path(out))
        recipe = _resuming(recipe, _existing(Path(out)))
    with _program(recipe) as fgt:
        chosen = choose_strategy(fgt.agents, fgt.settings, len(examples.train))
    plans = {}
    for name in dict.fromkeys((chosen, "rows", "pages")):
        each = _with_strategy(recipe, name)
        with _program(each) as fgt:
            calls = fgt.expected_calls(
                examples.train, len(examples.validation), len(examples.test), len(examples.earlier)
            )
        plans[name] = Plan(estimate_run(each, examples), sum(stage.waves for stage in calls))
    return plans


def learn(
    recipe: Recipe, examples: Examples, out: str | Path, earlier: Run | None = None, *, trust: bool = False
) -> Run:
    """Learn and write the run. With `earlier`, add to its guidebook; `examples.earlier` then holds its rows.

    A budget stop writes the best guidebook so far as a partial run, unless a finished one is there, and then raises.
    """
    path = Path(out)
    check_target(path)
    require_trust(recipe.models, recipe.metric, trust=trust)
    inherited = inherited_book(earlier, examples) if earlier else None
    _check(recipe, examples, with_policy(inherited, recipe, earlier.recipe.policy if earlier else ()))
    rounds = earlier.provenance.rounds if earlier else ()
    with holding(path), keeping_edits(path, on_exit=False) as check_edits:
        existing = _existing(path)
        if existing:
            require_prompt(existing, "learn")
        manifest = _manifest(recipe, examples, existing, earlier)
        remember_as_own(manifest.identity, manifest.recipe.models, recipe.metric)
        applied = existing.recipe.policy if existing and existing.manifest.has_result else ()
        # A finished run stays whole until the new result is there to replace it.
        existing = existing or begin_run(path, manifest)
        start = with_policy(
            start_for(existing, inherited), recipe, (*applied, *(earlier.recipe.policy if earlier else ()))
        )
        recipe = recipe.model_copy(update={"settings": manifest.recipe.settings})

        def write(book: Guidebook, provenance: Provenance) -> Run:
            check_edits()
            whole = Provenance(rounds=(*rounds, *provenance.rounds))
            return write_run(path, manifest, examples, start, current_wording(), book, whole)

        # So do its calls: with a new reply in the place of a bad one, it would no longer replay if this try stopped.
        part = "relearn" if existing.manifest.finished else PART
        try:
            with session(journal=existing.journal, part=part) as calls:
                book, provenance = compute(recipe, examples, start)
                check_edits()
                calls.supersede(PART)
        except BudgetError as error:
            if existing.manifest.finished:
                error.args = (f"{error} {path} keeps its finished result meanwhile.",)
            elif (best := (error.partial or {}).get("")) and best[1].rounds:
                rules = plural(len(best[0].guidelines), "guideline")
                try:
                    write(*best)
                    error.args = (f"{error} For now, {path} holds a partial guidebook: the best so far, with {rules}.",)
                except StorageError as failure:  # An enclosing session would show the budget's error alone.
                    error.args = (f"{error} {failure}",)
            raise
        return write(book, provenance)


def _existing(path: Path) -> Run | None:
    return Run(path, finished=False) if (path / "manifest.json").exists() else None


def _began_as_format_1(run: Run | None) -> bool:
    return run is not None and (run.manifest.begun_as or run.manifest.format) == 1


def _resuming(recipe: Recipe, existing: Run | None) -> Recipe:
    """The recipe for this folder. The calls that one of format 1 holds were made row by row."""
    by_rows = _began_as_format_1(existing) and recipe.settings.strategy == "auto"
    return _with_strategy(recipe, "rows") if by_rows else recipe


def _manifest(recipe: Recipe, examples: Examples, existing: Run | None, earlier: Run | None) -> Manifest:
    recipe = _resuming(recipe, existing)
    policies = (recipe.policy, *(run.recipe.policy for run in (existing, earlier) if run and run.manifest.has_result))
    return Manifest(
        recipe=recipe.model_copy(update={"models": recipe.models.public(), "policy": next(filter(None, policies), ())}),
        revision=REVISION,
        begun_as=1 if _began_as_format_1(existing) else None,
        data_sha256=examples.sha256,
        columns=examples.columns,
        files=examples.files,
        replaced=examples.replaced,
        inherited_rounds=len(earlier.provenance.rounds) if earlier else 0,
        versions={"fgt-dspy": __version__, "dspy": dspy.__version__},
    )


def _with_strategy(recipe: Recipe, name: str) -> Recipe:
    return recipe.model_copy(update={"settings": Settings.of(recipe.settings, strategy=name)})


def _check(recipe: Recipe, examples: Examples, start: Guidebook | None) -> None:
    """Everything that can be refused before a folder is made or a call is paid for."""
    if not examples.train:
        raise InputError("There are no training rows. Give some, or hold out fewer.")
    if recipe.settings.strategy != "auto":
        strategy_named(recipe.settings.strategy)
    book = FGT(recipe.task, settings=recipe.settings).first_guidebook(start)
    rows_for(book, list(examples.train[:1]), list(examples.validation[:1]) or None, recipe.settings)
    guards_for(book, (), recipe.settings)
    if recipe.metric != "judge":
        load_metric(recipe.metric)
    recipe.models.check()
