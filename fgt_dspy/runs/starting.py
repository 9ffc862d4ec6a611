"""The guidebook that learning adds to: an earlier run's, people's choices in the folder, and a written policy."""

import logging
from collections.abc import Collection

from fgt_dspy.errors import InputError
from fgt_dspy.guidebook import Guidebook
from fgt_dspy.guidebook.edits import choices, typed_in, withdraw
from fgt_dspy.runs.examples import Examples
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.programs import require_prompt
from fgt_dspy.runs.recipe import Recipe
from fgt_dspy.settings import Settings
from fgt_dspy.text import shorten

_log = logging.getLogger("fgt_dspy")


def check_earlier(earlier: Run) -> None:
    """Refuse a run that cannot be added to."""
    require_prompt(earlier, "learn --from")
    if not earlier.manifest.finished:
        raise InputError(
            f"{earlier.path} is not finished, and --from would take all its rows as learned. {earlier.how_to_finish}"
        )
    earlier.check_prompt()


def inherited_book(earlier: Run, examples: Examples, settings: Settings) -> Guidebook:
    """The earlier run's guidebook as edited, without what was taught by the labels that `examples` corrects."""
    check_earlier(earlier)
    book = with_cuts_back(earlier, settings).replace(withheld=(), check=None)
    corrected = set(examples.replaced) - set(earlier.manifest.replaced) - set(earlier.unlearned)
    if not corrected:
        return book
    for rule in book.guidelines:
        if rule.pinned and corrected.intersection(rule.sources):
            _log.warning("A pinned guideline stays, although a label behind it was corrected: %s", shorten(rule.text))
    labels = {row.id: row.label for name, row in earlier.examples.splits() if name != "test"}
    return withdraw(book, earlier.provenance, examples.replaced, labels)


def with_cuts_back(earlier: Run, settings: Settings) -> Guidebook:
    """A run's guidebook as edited and, if `settings` give more room than it had, what its size cap cut."""
    book, was, cap = earlier.edited, earlier.recipe.settings.max_prompt_tokens, settings.max_prompt_tokens
    if not (settings.select or cap is None or (was is not None and cap > was)):
        return book
    settled = {*book.deleted, *(rule.text for rule in book.guidelines)}
    settled |= {drop.guideline.text for drop in book.dropped if drop.reason != "size"}
    corrected = set(earlier.manifest.replaced)
    cut = [drop for drop in book.dropped if drop.reason == "size" and corrected.isdisjoint(drop.guideline.sources)]
    back = {drop.guideline.id: drop.guideline for drop in cut if drop.guideline.text not in settled}
    dropped = [drop for drop in book.dropped if drop.guideline.id not in back]
    return book.replace(guidelines=(*book.guidelines, *back.values()), dropped=dropped)


def start_for(existing: Run | None, earlier: Guidebook | None) -> Guidebook | None:
    """The earlier guidebook, if any, with what people pinned and deleted in the folder that is being written."""
    chosen = _chosen_in(existing) if existing else None
    if chosen is None or not (chosen.guidelines or chosen.deleted):
        return earlier
    if earlier is None:
        return chosen
    pinned = {rule.text for rule in earlier.guidelines if rule.pinned}
    rules = [rule for rule in earlier.guidelines if not (rule.pinned and rule.text in chosen.deleted)]
    rules += [rule for rule in chosen.guidelines if rule.text not in pinned]
    return earlier.replace(guidelines=rules, deleted=tuple(dict.fromkeys((*earlier.deleted, *chosen.deleted))))


def _chosen_in(run: Run) -> Guidebook:
    run.check_prompt()
    if run.manifest.has_result:
        return choices(run.edited)
    chosen = choices(run.start or Guidebook(task=run.recipe.task))
    if (file := run.file("guidelines.txt")).exists():
        # With no guidebook beside it, a person wrote all of it. Otherwise the writing of a result was cut short.
        every_line = not run.file("guidebook.json").exists()
        for rule in typed_in(run.typed(file.name), str(file), every_line=every_line):
            chosen = chosen.add(rule.text, rule.section)
    return chosen


def with_policy(start: Guidebook | None, recipe: Recipe, applied: Collection[str]) -> Guidebook | None:
    """`start` with the recipe's policy pinned, in the place of the one that was `applied` before.

    A line that a person has since deleted or rewritten in `guidelines.txt` stays as they left it.
    """
    if not recipe.policy:
        return start
    book, lines = start or Guidebook(task=recipe.task), [" ".join(line.split()) for line in recipe.policy]
    dropped = set(applied) - set(lines)
    book = book.replace(guidelines=[rule for rule in book.guidelines if not (rule.pinned and rule.text in dropped)])
    for line in lines:
        if not (line in applied and line in book.deleted):
            book = book.add(line)
    return book
