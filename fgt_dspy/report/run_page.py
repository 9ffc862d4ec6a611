"""The page about one run, or about every predictor of a compile.

run_page(Run("runs/tickets"), examples=False).html
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from fgt_dspy.lm import journal_usage
from fgt_dspy.report import display, facts, figures
from fgt_dspy.report.entries import LONGEST_TEXT, Entry, width_for
from fgt_dspy.report.learning import OUTCOMES, Part, outcome_of
from fgt_dspy.report.mistakes import Mistakes, suspect_entry
from fgt_dspy.report.page import Page, render
from fgt_dspy.report.privacy import shown_warnings
from fgt_dspy.report.trace import Trace, levels_of
from fgt_dspy.report.verdict import leading, verdict_of
from fgt_dspy.runs import Run, evaluations_of, scores_of
from fgt_dspy.runs.answered_rows import Tested
from fgt_dspy.runs.error_analysis import analyse, latest
from fgt_dspy.runs.notes import reason_in_words
from fgt_dspy.runs.programs import instructions_of, predictors_of
from fgt_dspy.runs.suspects import FAIR_TEST, suspects_csv, suspects_of
from fgt_dspy.text import count_tokens

FIRST = 8
"""The entries of a list that are in the HTML itself. The script adds the others on request."""
MOST_LISTED = 2000
"""In any list but that of the rows still wrong, which the tables lead into."""
_BLOCK = 250
_UNGUARDED = "The guard against copying was off in this run, so the prompt itself may quote examples."


class Listing(NamedTuple):
    name: str
    first: list[Entry]
    listed: int
    total: int


def run_page(run: Run, *, examples: bool = True) -> Page:
    runs = predictors_of(run)
    parts = {name: Part(name, each, examples=examples) for name, each in runs.items()}
    every = {name: evaluations_of(each, stale=True) for name, each in runs.items()}
    fresh = {name: [kept for kept in every[name] if kept.fingerprint == runs[name].fingerprint] for name in runs}
    leads = {name: Tested(runs[name], kept) for name in runs if (kept := leading(runs[name], fresh[name]))}
    tested = latest(runs, fresh)
    # A compile's evaluation, rows and models are the same in each predictor's folder.
    first = next(iter(parts.values()))
    main, evaluations = first.run, fresh[first.name]
    is_current = all(kept.is_current(each) for each, kept in leads.values() if each is not main)
    verdict = verdict_of(main, evaluations, list(runs.values())[1:], others_current=is_current)
    ordered = sorted(evaluations, key=lambda kept: (kept is not leads[first.name].kept, -kept.number))

    trace = Trace(list(parts.values()), {name: each.kept.guidebook for name, each in tested.items()})
    mistakes = Mistakes(analyse(tested), parts) if tested else None
    suspects = suspects_of(runs)
    lists = _learning_lists(list(parts.values())) | (mistakes.lists() if mistakes else {})
    lists["suspects"] = [suspect_entry(row, examples=examples) for row in suspects if row.cause != "policy"]
    lists["policy"] = [suspect_entry(row, examples=examples) for row in suspects if row.cause == "policy"]
    checks = [(part, name, done) for part, name, done in trace.rounds() if done.check or done.repairs]
    for at, (part, _, done) in enumerate(checks):
        lists[f"checked{at}"] = list(map(part.mistake, done.check.mistakes if done.check else ()))
        lists[f"repairs{at}"] = list(map(part.repair, sorted(done.repairs, key=lambda repair: not repair.kept)))

    prompts = [instructions_of(each) for each in runs.values()]
    data: dict[str, Any] = {"prompts": prompts, "trace": trace.data(), "groups": mistakes.groups if mistakes else {}}
    if examples and suspects:
        data["suspects-csv"] = suspects_csv(main, suspects)
    listings, blocks, width = _packed(lists, trace.examples)
    warnings = [_UNGUARDED] if not examples and not main.recipe.settings.guards else []
    outcomes = {outcome_of(lesson) for _, _, done in trace.rounds() for lesson in done.lessons}
    drops = Counter(reason_in_words(drop.reason) for each in runs.values() for drop in each.edited.dropped)
    scores = scores_of(main)
    context = {
        "title": f"A DSPy program: {', '.join(runs)}" if main.is_program else main.edited.task,
        "is_program": main.is_program,
        "examples": examples,
        "verdict": verdict,
        "caveats": [*facts.caveats(list(parts.values()), len(every[first.name]) - len(evaluations)), *warnings],
        "models": display.model_names(main.recipe.models),
        "learned_from": len(main.examples.train) + len(main.examples.earlier),
        "prompts": [
            (name, runs[name].edited, text, count_tokens(text)) for name, text in zip(runs, prompts, strict=True)
        ],
        "results": [figures.results_of(kept, is_current and kept.is_current(main), first.allowed) for kept in ordered],
        "mistakes": mistakes,
        "costs": figures.costs_of(journal_usage(main.journal)) if main.journal.exists() else None,
        "rules": {name: facts.guidelines(part, tested.get(name)) for name, part in parts.items()},
        "rounds": [(name, levels_of(done)) for _, name, done in trace.rounds()],
        "paged": any(done.strategy == "pages" for _, _, done in trace.rounds()),
        "checks": [(name, done) for _, name, done in checks],
        "outcomes": {name: text for name, text in OUTCOMES.items() if name in outcomes},
        "reasons": drops.most_common(),
        "lists": listings,
        "first": FIRST,
        "block_size": _BLOCK,
        "fair_test": FAIR_TEST,
        "scores": scores[-1].result if scores else None,
        "rater": display.model_name(scores[-1].models.specs[-1].model) if scores else None,
        "facts": facts.about_run(main),
        "data_warnings": shown_warnings(main.examples.warnings, examples=examples),
        "width": width if width < LONGEST_TEXT else None,
    }
    return Page(render("run.html", context, data | blocks), verdict.headline, tuple(warnings))


def _learning_lists(parts: Sequence[Part]) -> dict[str, list[Entry]]:
    drops = [(part, drop) for part in parts for drop in part.run.edited.dropped]
    drops.sort(key=lambda each: (each[1].reason != "harmful", -each[1].guideline.support))
    return {
        "dropped": [part.drop(drop) for part, drop in drops],
        "skipped": [entry for part in parts for entry in part.skipped()],
        "pairs": [part.pair(pair) for part in parts for pair in part.run.edited.inseparable],
    }


def _packed(
    lists: Mapping[str, list[Entry]], examples: list[Entry]
) -> tuple[dict[str, Listing], dict[str, list[Entry]], int]:
    """Each list's start, for the HTML; all entries in blocks, for the script; and the width that texts were cut to."""
    listed = {name: each if name == "wrong" else each[:MOST_LISTED] for name, each in lists.items()}
    listed["examples"] = examples
    width = width_for(entry for each in listed.values() for entry in each)
    cut = {name: [entry.cut(width) for entry in each] for name, each in listed.items()}
    blocks = {
        f"{name}-{start // _BLOCK}": each[start : start + _BLOCK]
        for name, each in cut.items()
        for start in range(0, len(each), _BLOCK)
    }
    return {name: Listing(name, cut[name][:FIRST], len(cut[name]), len(lists[name])) for name in lists}, blocks, width
