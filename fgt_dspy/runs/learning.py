"""Learn into a run folder. Learning into the same folder again resumes it, and keeps people's choices.

with session(max_cost=2.0):
    run = learn(recipe, Examples.read("tickets.csv"), "runs/tickets")
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dspy

from fgt_dspy import __version__
from fgt_dspy.compat.revision import REVISION, as_of
from fgt_dspy.grading import load_metric
from fgt_dspy.guidebook import Guidebook, Provenance
from fgt_dspy.guidebook.edits import choices
from fgt_dspy.learning.rounds import guards_for, rows_for
from fgt_dspy.lm import Usage, session
from fgt_dspy.program import FGT
from fgt_dspy.runs.examples import Examples
from fgt_dspy.runs.folder import Manifest, Run, begin_run, check_target, holding, write_run
from fgt_dspy.runs.recipe import Recipe
from fgt_dspy.runs.trust import remember_as_own, require_trust
from fgt_dspy.settings import Settings
from fgt_dspy.signatures import current_wording

PART = "learn"


@contextmanager
def using(lm: dspy.BaseLM) -> Iterator[None]:
    """Answer with this LM, whatever the host has configured. DSPy's history and trace would grow with every call."""
    with dspy.context(lm=lm, adapter=None, disable_history=True, trace=None):
        yield


@contextmanager
def _program(recipe: Recipe) -> Iterator[FGT]:
    lm, teacher = recipe.models.build()
    with using(lm):
        yield FGT(recipe.task, metric=recipe.metric, teacher=teacher, settings=recipe.settings)


def compute(recipe: Recipe, examples: Examples, start: Guidebook | None) -> tuple[Guidebook, Provenance]:
    """The pipeline itself, which learning and replaying share."""
    testing = 2 * len(examples.test) * (2 if recipe.metric == "judge" else 1)
    with _program(recipe) as fgt:
        result = fgt(list(examples.train), list(examples.validation) or None, start, reserve_calls=testing)
    return result.guidebook, result.provenance


def estimate_run(recipe: Recipe, examples: Examples) -> Usage:
    """What `learn`, and the test of any held-out rows, would take. It makes no call and needs no key."""
    with _program(recipe) as fgt:
        return fgt.estimate(list(examples.train), list(examples.validation) or None, examples.test)


def learn(
    recipe: Recipe, examples: Examples, out: str | Path, earlier: Run | None = None, *, trust: bool = False
) -> Run:
    """Learn and write the run. With `earlier`, add to its guidebook; `examples.earlier` then holds its rows."""
    path = Path(out)
    check_target(path)
    require_trust(recipe.models, recipe.metric, trust=trust)
    _check(recipe, examples)
    inherited = earlier.provenance.rounds if earlier else ()
    manifest = Manifest(
        recipe=recipe.model_copy(update={"models": recipe.models.public()}),
        revision=REVISION,
        data_sha256=examples.sha256,
        columns=examples.columns,
        inherited_rounds=len(inherited),
        versions={"fgt-dspy": __version__, "dspy": dspy.__version__},
    )
    with holding(path):
        remember_as_own(manifest.identity, manifest.recipe.models, recipe.metric)
        # A finished run stays whole until the new result is there to replace it.
        existing = Run(path, finished=False) if (path / "manifest.json").exists() else begin_run(path, manifest)
        start = start_for(existing, earlier.edited if earlier else None)
        if existing.manifest.format == 1 and recipe.settings.strategy == "auto":
            recipe = recipe.model_copy(update={"settings": Settings.of(recipe.settings, strategy="rows")})
            manifest.recipe = manifest.recipe.model_copy(update={"settings": recipe.settings})
        # So do its calls: with a new reply in the place of a bad one, it would no longer replay if this try stopped.
        with (
            as_of(REVISION),
            session(journal=existing.journal, part="relearn" if existing.manifest.finished else PART) as calls,
        ):
            book, provenance = compute(recipe, examples, start)
            calls.supersede(PART)
        provenance = Provenance(rounds=(*inherited, *provenance.rounds))
        return write_run(path, manifest, examples, start, current_wording(), book, provenance)


def _check(recipe: Recipe, examples: Examples) -> None:
    """Everything that can be refused before a folder is made or a call is paid for."""
    book = FGT(recipe.task, settings=recipe.settings).first_guidebook()
    rows_for(book, list(examples.train[:1]), list(examples.validation[:1]) or None, recipe.settings)
    guards_for(book, (), recipe.settings)
    if recipe.metric != "judge":
        load_metric(recipe.metric)
    recipe.models.check()


def start_for(existing: Run | None, earlier: Guidebook | None) -> Guidebook | None:
    """The earlier run's guidebook, if any, with what people pinned and deleted in the folder that is being written."""
    if existing is None:
        return earlier
    existing.check_prompt()
    here = existing.edited if existing.manifest.has_result else existing.start
    chosen = choices(here) if here else None
    if earlier is None:
        return chosen if chosen and (chosen.guidelines or chosen.deleted) else None
    start = earlier
    if chosen is None:
        return start
    pinned = {rule.text for rule in start.guidelines if rule.pinned}
    rules = [rule for rule in start.guidelines if not (rule.pinned and rule.text in chosen.deleted)]
    rules += [rule for rule in chosen.guidelines if rule.text not in pinned]
    return start.replace(guidelines=rules, deleted=tuple(dict.fromkeys((*start.deleted, *chosen.deleted))))
