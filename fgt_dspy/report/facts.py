"""Short statements about a run and its guidelines."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from fgt_dspy.errors import InputError
from fgt_dspy.guidebook.book import sections_of
from fgt_dspy.guidebook.shipping import shipped
from fgt_dspy.report import display
from fgt_dspy.runs import Run
from fgt_dspy.runs.accounting import account
from fgt_dspy.runs.answered_rows import Tested
from fgt_dspy.runs.explaining import by_question, evidence, missed_by_drafts
from fgt_dspy.runs.programs import instructions_of
from fgt_dspy.text import count_tokens, plural

_STRATEGIES = {"rows": "Row by row", "pages": "Pages of rows"}
Sections = list[tuple[str, list[tuple[int, str, str]]]]
"""Under each heading, each guideline's number, its text, and what there is to say of it."""


class Book(NamedTuple):
    predictor: str
    sections: Sections
    prompt: str
    tokens: int
    by_question: str


def books_of(parts: Mapping[str, Run], tested: Mapping[str, Tested]) -> Iterator[Book]:
    """The guidelines in force, in the words in which they ship. They are numbered on from one predictor to the next."""
    first = 1
    for name, run in parts.items():
        book = shipped(run.edited)
        notes = _notes(run, tested.get(name))
        lines = iter(
            [(n, rule.text, note) for n, (rule, note) in enumerate(zip(book.guidelines, notes, strict=True), first)]
        )
        sections = [(heading, [next(lines) for _ in rules]) for heading, rules in book.sections]
        prompt = instructions_of(run)
        yield Book(name, sections, prompt, count_tokens(prompt), by_question(run))
        first += len(book.guidelines)


def withheld_of(run: Run, numbers: Mapping[str, int]) -> Sections:
    missed = missed_by_drafts(run)
    return [
        (heading, [(numbers[rule.id], rule.text, evidence(rule, missed)) for rule in rules])
        for heading, rules in sections_of(run.edited.withheld)
    ]


def _notes(run: Run, tested: Tested | None) -> Iterator[str]:
    answers = tested.kept.result.methods["fgt"].answers if tested else ()
    given, missed = Counter(name for answer in answers for name in answer.guidelines), missed_by_drafts(run)
    outdated = "" if run.edited.prompt == run.guidebook.prompt else " before the edits"
    for rule in run.edited.guidelines:
        notes = [evidence(rule, missed)] if rule.support or not rule.id.startswith("p") else []
        if rule.id.startswith("p"):
            notes.append("Edited by a person" if rule.parents else "Written by a person")
        if rule.id.startswith("r"):
            notes.append("Written by a revision")
        if rule.pinned:
            notes.append("Pinned")
        if run.edited.select and (rule.pinned or rule.general):
            notes.append("Given to every question")
        elif given:
            notes.append(f"Given to {given[rule.id]:,} of {plural(len(answers), 'test row')}")
        if rule.effect:
            notes.append(f"{str(rule.effect).capitalize()} validation rows{outdated}")
        yield " · ".join(notes)


def caveats(parts: Mapping[str, Run], stale: int) -> list[str]:
    """What to know beside the verdict. `stale` counts the evaluations of an earlier learning."""
    run, found = next(iter(parts.values())), []
    if any(part.edited.partial for part in parts.values()):
        found.append(f"Partial: the budget stopped learning early, so this is the best so far. {run.how_to_finish}")
    for name, part in parts.items():
        rows = account(part)
        if rows.count("skipped"):
            skipped = f"{rows.count('skipped'):,} of {plural(rows.read, 'row')} could not be used."
            found.append(f"{name}: {skipped}" if name else skipped)
    sample = next((done.sample for done in run.own_rounds if done.sample), None)
    if sample:
        found.append(f"It learned from a sample of {sample:,} of the {len(run.examples.train):,} examples.")
    if stale:
        found.append(f"Left out: {plural(stale, 'evaluation')} from before this folder was learned into again.")
    try:
        run.check_prompt()
    except InputError:
        found.append("The run's prompt.txt was changed by hand. This page shows the prompt from guidelines.txt.")
    return found


def about_run(run: Run) -> list[tuple[str, str]]:
    strategy = next((done.strategy for done in run.own_rounds), "")
    recipe, settings = run.recipe, run.recipe.settings
    sampling = recipe.models.model.model_dump(include={"temperature", "top_p", "max_tokens"}, exclude_none=True)
    cap = settings.max_prompt_tokens
    earlier = f" It adds to a run of {plural(len(run.examples.earlier), 'row')}." if run.examples.earlier else ""
    facts = {
        "Answering model": display.model_name(recipe.models.model.model),
        "Agents' model": display.model_name(recipe.models.specs[-1].model),
        "Sampling": ", ".join(f"{name} {value:g}" for name, value in sampling.items()) or "The model's defaults",
        "Strategy": _STRATEGIES.get(strategy, strategy),
        "Rows": f"{account(run)}{earlier}",
        "Metric": display.file_name(recipe.metric),
        "Merging": f"{settings.k} lists at a time, guards {'on' if settings.guards else 'off'}, "
        + (f"prompt capped at {cap:,} tokens" if cap else "no size cap"),
        "Seed": str(recipe.seed),
        "Learned with": ", ".join(f"{name} {version}" for name, version in sorted(run.manifest.versions.items())),
    }
    return [(name, value) for name, value in facts.items() if value]
