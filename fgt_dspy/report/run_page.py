"""The page about one run.

run_page(Run("runs/tickets"), examples=False).html
"""

from collections import Counter
from typing import Any, NamedTuple

from fgt_dspy.errors import InputError
from fgt_dspy.guidebook import Guideline
from fgt_dspy.lm import journal_usage
from fgt_dspy.report import display, figures
from fgt_dspy.report.entries import LONGEST_TEXT, OUTCOMES, Entries, Entry, evidence, width_for
from fgt_dspy.report.page import Page, render
from fgt_dspy.report.privacy import Disclosure, shown_warnings
from fgt_dspy.report.trace import TreeData, levels_of
from fgt_dspy.report.verdict import leading, verdict_of
from fgt_dspy.runs import Run, evaluations_of, scores_of
from fgt_dspy.runs.notes import reason_in_words
from fgt_dspy.text import count_tokens, plural

FIRST = 8
"""The entries of a list that are in the HTML itself. The script adds the others on request."""
MOST_LISTED = 2000
_EXAMPLES_A_BLOCK = 250
_UNGUARDED = "The guard against copying was off in this run, so the prompt itself may quote examples."


class Listing(NamedTuple):
    name: str
    first: list[Entry]
    listed: int
    total: int


def run_page(run: Run, *, examples: bool = True) -> Page:
    allowed = Disclosure(run, examples=examples)
    every = evaluations_of(run, stale=True)
    evaluations = [kept for kept in every if kept.fingerprint == run.fingerprint]
    lead, verdict = leading(run, evaluations), verdict_of(run, evaluations)
    ordered = sorted(evaluations, key=lambda kept: (kept is not lead, -kept.number))
    entries, trace = Entries(run, allowed), TreeData(run, allowed)

    drops = sorted(run.edited.dropped, key=lambda drop: (drop.reason != "harmful", -drop.guideline.support))
    lists = {
        "dropped": [entries.drop(drop, trace.places[drop.guideline.id]) for drop in drops],
        "suspects": entries.suspects(),
        "skipped": entries.skipped(),
    }
    if lead and "fgt" in lead.result.methods and lead.result.methods["fgt"].against_io:
        lists["fixed"], lists["broken"] = entries.changes(lead.result)
    lessons = [entries.lesson(lesson) for each in run.provenance.rounds for lesson in each.lessons]
    width = width_for([*lessons, *(entry for listed in lists.values() for entry in listed[:MOST_LISTED])])
    shown = {name: [entry.cut(width) for entry in listed[:MOST_LISTED]] for name, listed in lists.items()}

    data: dict[str, Any] = {"prompt": run.edited.prompt, "trace": trace.data(entries) | {"block": _EXAMPLES_A_BLOCK}}
    data |= {name: listed[FIRST:] for name, listed in shown.items() if listed[FIRST:]}
    for block, start in enumerate(range(0, len(lessons), _EXAMPLES_A_BLOCK)):
        data[f"examples-{block}"] = [entry.cut(width) for entry in lessons[start : start + _EXAMPLES_A_BLOCK]]

    warnings = [_UNGUARDED] if not examples and not run.recipe.settings.guards else []
    scores = scores_of(run)
    context = {
        "book": run.edited,
        "examples": examples,
        "verdict": verdict,
        "caveats": [*_caveats(run, len(every) - len(evaluations)), *warnings],
        "models": display.model_names(run.recipe.models),
        "learned_from": len(run.examples.train) + len(run.examples.earlier),
        "prompt_tokens": count_tokens(run.edited.prompt),
        "results": [figures.results_of(kept, kept.is_current(run), allowed) for kept in ordered],
        "meanings": figures.METHODS,
        "costs": figures.costs_of(journal_usage(run.journal)) if run.journal.exists() else None,
        "rules": [(trace.places[rule.id], rule.text, _about(run, rule)) for rule in run.edited.guidelines],
        "rounds": list(zip(trace.round_names(), map(levels_of, run.provenance.rounds), strict=True)),
        "outcomes": OUTCOMES,
        "reasons": Counter(reason_in_words(drop.reason) for drop in drops).most_common(),
        "lists": {name: Listing(name, each[:FIRST], len(each), len(lists[name])) for name, each in shown.items()},
        "scores": scores[-1].result if scores else None,
        "rater": display.model_name(scores[-1].models.specs[-1]) if scores else None,
        "facts": _facts(run),
        "data_warnings": shown_warnings(run.examples.warnings, examples=examples),
        "width": width if width < LONGEST_TEXT else None,
    }
    return Page(render("run.html", context, data), verdict.headline, tuple(warnings))


def _about(run: Run, rule: Guideline) -> str:
    notes = [evidence(rule)] if rule.support or not rule.id.startswith("p") else []
    if rule.id.startswith("p"):
        notes.append("Edited by a person" if rule.parents else "Written by a person")
    if rule.pinned:
        notes.append("Pinned")
    if rule.effect:
        outdated = " before the edits" * (run.edited.prompt != run.guidebook.prompt)
        notes.append(f"{str(rule.effect).capitalize()} validation rows{outdated}")
    return " · ".join(notes)


def _caveats(run: Run, stale: int) -> list[str]:
    caveats = []
    if run.skipped:
        rows = plural(len(run.examples.train), "example")
        caveats.append(f"{len(run.skipped):,} of {rows} could not be used: see Skipped examples.")
    if stale:
        caveats.append(f"Left out: {plural(stale, 'evaluation')} from before this folder was learned into again.")
    try:
        run.check_prompt()
    except InputError:
        caveats.append("The run's prompt.txt was changed by hand. This page shows the prompt from guidelines.txt.")
    return caveats


def _facts(run: Run) -> list[tuple[str, str]]:
    recipe, rows, settings = run.recipe, run.examples, run.recipe.settings
    splits = {"training": rows.train, "from an earlier run": rows.earlier, "validation": rows.validation}
    counts = [f"{len(each):,} {name}" for name, each in (splits | {"held out": rows.test}).items() if each]
    sampling = recipe.models.model.model_dump(include={"temperature", "top_p", "max_tokens"}, exclude_none=True)
    cap = settings.max_prompt_tokens
    validation = run.guidebook.validation
    as_learned = "Before the edits: " * (run.edited.prompt != run.guidebook.prompt)
    facts = {
        "Answering model": display.model_name(recipe.models.model),
        "Agents' model": display.model_name(recipe.models.specs[-1]),
        "Sampling": ", ".join(f"{name} {value:g}" for name, value in sampling.items()) or "The model's defaults",
        "Rows": ", ".join(counts),
        "Metric": display.file_name(recipe.metric),
        "Validation": f"{as_learned}{validation}" if validation else "None",
        "Merging": f"{settings.k} lists at a time, guards {'on' if settings.guards else 'off'}, "
        + (f"prompt capped at {cap:,} tokens" if cap else "no size cap"),
        "Seed": str(recipe.seed),
        "Learned with": ", ".join(f"{name} {version}" for name, version in sorted(run.manifest.versions.items())),
    }
    return [(name, value) for name, value in facts.items() if value]
