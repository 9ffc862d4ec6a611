"""Learn into a run folder, or say what that would take."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import dspy

from fgt_dspy.concurrency.progress import progress_bars
from fgt_dspy.errors import BudgetError, InputError, StorageError
from fgt_dspy.grading import load_metric
from fgt_dspy.guidebook import Guidebook, Provenance
from fgt_dspy.learning.starting import guards_for, rows_for
from fgt_dspy.learning.strategy import choose_strategy, strategy_named
from fgt_dspy.learning.subject import Learned
from fgt_dspy.lm import Usage, session
from fgt_dspy.program import FGT
from fgt_dspy.runs.calls import PART as PART
from fgt_dspy.runs.examples import Examples
from fgt_dspy.runs.folder import Run, as_run, existing_run
from fgt_dspy.runs.manifest import AboutExamples, Manifest
from fgt_dspy.runs.programs import require_prompt
from fgt_dspy.runs.protection import check_target, holding
from fgt_dspy.runs.recipe import Recipe
from fgt_dspy.runs.starting import inherited_book, start_for, with_policy
from fgt_dspy.runs.trust import remember_as_own, require_trust
from fgt_dspy.runs.writing import Target, write_run
from fgt_dspy.settings import Settings
from fgt_dspy.signatures import Prompts, built_in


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
def _program(recipe: Recipe, prompts: Prompts | None = None) -> Iterator[FGT]:
    lm, teacher = recipe.models.build()
    settings = Settings.of(recipe.settings, seed=recipe.settings.seed or recipe.seed)
    with using(lm):
        yield FGT(recipe.task, metric=recipe.metric, teacher=teacher, settings=settings, prompts=prompts)


def compute(recipe: Recipe, examples: Examples, start: Guidebook | None, prompts: Prompts) -> Learned:
    """The pipeline itself, which learning and replaying share."""
    with _program(recipe, prompts) as fgt:
        held, test = list(examples.validation) or None, list(examples.test) or None
        result = fgt(list(examples.train), held, start, test, remember=False)
    return Learned(result.guidebook, result.provenance)


def estimate_run(recipe: Recipe, examples: Examples) -> Usage:
    """What `learn`, and the test of any held-out rows, would take. It makes no call and needs no key."""
    train, held = list(examples.train), list(examples.validation) or None
    with _program(recipe) as fgt:
        return fgt.estimate(train, held, examples.test, len(examples.earlier))


def estimate_strategies(
    recipe: Recipe, examples: Examples, out: str | Path | None = None, earlier: Run | str | Path | None = None
) -> dict[str, Plan]:
    """`estimate_run` for each strategy, starting with the one that `learn` would use, given these arguments."""
    if out is not None:
        check_target(Path(out))
    with _program(recipe) as fgt:
        chosen = choose_strategy(fgt.agents, len(examples.train), {"": as_run(earlier).edited} if earlier else {})
    plans, counts = {}, (len(examples.validation), len(examples.test), len(examples.earlier))
    for name in dict.fromkeys((chosen, "rows", "pages")):
        each = recipe.model_copy(update={"settings": Settings.of(recipe.settings, strategy=name)})
        with _program(each) as fgt:
            waves = sum(stage.waves for stage in fgt.expected_calls(examples.train, *counts))
        plans[name] = Plan(estimate_run(each, examples), waves)
    return plans


@progress_bars()
def learn(
    recipe: Recipe, examples: Examples, out: str | Path, earlier: Run | str | Path | None = None, *, trust: bool = False
) -> Run:
    """Learn and write the run. Learning into the same folder again resumes it, and keeps people's choices.

    A budget stop writes the best guidebook so far as a partial run, unless a finished one is there, and then raises.

    Args:
        recipe, examples, out: how to learn, from which rows, and into which folder.
        earlier: a run to add to. Read the examples with `earlier=` its `examples`.
        trust: allow the servers and the metric that a recipe from someone else's run names.

    Example:
        run = learn(recipe, Examples.read("tickets.csv"), "runs/tickets")
    """
    path = Path(out).expanduser()
    earlier = None if earlier is None else as_run(earlier, finished=False)
    check_target(path)
    require_trust(recipe.models, recipe.metric, trust=trust)
    inherited = inherited_book(earlier, examples, recipe.settings) if earlier else None
    _check(recipe, examples, with_policy(inherited, recipe, earlier.recipe.policy if earlier else ()))
    rounds = earlier.provenance.rounds if earlier else ()
    with holding(path):
        sources = [run for run in (existing_run(path), earlier) if run]
        for run in sources:
            require_prompt(run, "learn")
        policies = [run.recipe.policy for run in sources if run.manifest.has_result]
        stored = {"models": recipe.models.public(), "policy": next(filter(None, (recipe.policy, *policies)), ())}
        manifest = Manifest.new(
            recipe=recipe.model_copy(update=stored),
            data_sha256=examples.sha256,
            inherited_rounds=len(rounds),
            **{name: getattr(examples, name) for name in AboutExamples.model_fields},
        )
        remember_as_own(manifest.identity, manifest.recipe.models, recipe.metric)
        target = Target(path, manifest, examples.openness, [path])
        start = with_policy(start_for(target.run, inherited), recipe, [line for each in policies for line in each])

        def write(book: Guidebook, provenance: Provenance) -> Run:
            unlearned = {*(earlier.unlearned if earlier else ()), *provenance.skipped}
            if book.withheld:
                unlearned.update(row.id for row in examples.train)
            manifest.unlearned = tuple(sorted(unlearned - set(examples.replaced)))
            whole = Provenance(rounds=(*rounds, *provenance.rounds))
            with target.draft() as draft:
                write_run(draft, manifest, examples, start, built_in(), Learned(book, whole))
            run = Run(path, finished=False)
            run.guidebook, run.provenance = book, whole  # Reading them back would double a large run's memory.
            run.examples = examples.model_copy(update={"kind": book.answer_kind, "unlearned": manifest.unlearned})
            return run

        try:
            with session(journal=target.run.journal, part=target.part):
                book, provenance = compute(recipe, examples, start, built_in())
        except BudgetError as error:
            if target.run.manifest.finished:
                error.args = (f"{error} {path} keeps its finished result meanwhile.",)
            elif (best := (error.partial or {}).get("")) and best[1].rounds:
                try:
                    write(*best)
                    error.args = (f"{error} For now, {path} holds a partial guidebook: the best so far.",)
                except StorageError as failure:  # An enclosing session would show the budget's error alone.
                    error.args = (f"{error} {failure}",)
            raise
        return write(book, provenance)


def _check(recipe: Recipe, examples: Examples, start: Guidebook | None) -> None:
    """Everything that can be refused before a folder is made or a call is paid for."""
    if not examples.train:
        raise InputError("There are no training rows. Give some, or hold out fewer.")
    examples.check_lost(recipe.settings.max_skipped)
    if recipe.settings.strategy != "auto":
        strategy_named(recipe.settings.strategy)
    book = FGT(recipe.task, settings=recipe.settings).first_guidebook(start)
    rows_for(book, list(examples.train[:1]), list(examples.validation[:1]) or None, recipe.settings)
    guards_for(book, (), recipe.settings)
    if recipe.metric != "judge":
        load_metric(recipe.metric)
    recipe.models.check()
