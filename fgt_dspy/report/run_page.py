"""The page about one run, or about every predictor of a compile.

run_page(Run("runs/tickets"), examples=False).html

`_shareable` is all that a page with no examples holds: the guidelines that ship, and figures. Whatever quotes the data
comes from `_quoting`, which is then never called.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from fgt_dspy import runs
from fgt_dspy.lm import journal_usage
from fgt_dspy.report import display, facts, figures
from fgt_dspy.report.entries import LONGEST_TEXT, Entry, width_for
from fgt_dspy.report.learning import OUTCOMES, outcome_of
from fgt_dspy.report.mistakes import Mistakes, tested_rows
from fgt_dspy.report.page import Page, render
from fgt_dspy.report.privacy import Names, shown_warnings
from fgt_dspy.report.trace import Trace, levels_of, rounds_of
from fgt_dspy.report.verdict import verdict_of
from fgt_dspy.runs import Run
from fgt_dspy.runs.accounting import account
from fgt_dspy.runs.answered_rows import Tested
from fgt_dspy.runs.error_analysis import analyse, latest
from fgt_dspy.runs.explaining import WITHHELD, steps_of
from fgt_dspy.runs.measurements import StoredEvaluation
from fgt_dspy.runs.notes import reason_in_words
from fgt_dspy.runs.suspects import suspects_csv, suspects_of

FIRST = 8
"""The entries of a list that are in the HTML itself. The script adds the others on request."""
MOST_LISTED = 2000
"""In any list but those that addresses lead into."""
_BLOCK = 250
_UNGUARDED = "The guard against copying was off in this run, so the prompt itself may quote examples."


class Listing(NamedTuple):
    name: str
    first: list[Entry]
    listed: int
    total: int


def run_page(run: Run, *, examples: bool = True) -> Page:
    parts = runs.predictors_of(run)
    every = {name: runs.evaluations_of(part, stale=True) for name, part in parts.items()}
    fresh = {name: [kept for kept in every[name] if kept.fingerprint == parts[name].fingerprint] for name in parts}
    tested = latest(parts, fresh)
    # A compile's evaluation, rows and models are the same in each predictor's folder.
    first = next(iter(parts))
    context = _shareable(parts, tested, fresh[first], examples=examples)
    warnings = [] if examples or parts[first].recipe.settings.guards else [_UNGUARDED]
    context["caveats"] = [*facts.caveats(parts, len(every[first]) - len(fresh[first])), *warnings]
    data = {"prompts": [book.prompt for book in context["books"]]}
    if examples:
        quoted, blocks = _quoting(parts, tested, context["mistakes"])
        context, data = context | quoted, data | blocks
    return Page(render("run.html", context, data), context["verdict"].headline, tuple(warnings))


def _shareable(
    parts: Mapping[str, Run], tested: Mapping[str, Tested], evaluations: Sequence[StoredEvaluation], *, examples: bool
) -> dict[str, Any]:
    """With `examples`, labels and warnings are given as they are."""
    main, books = next(iter(parts.values())), list(facts.books_of(parts, tested))
    names = Names(None if examples else "\n".join(book.prompt for book in books))
    lead = next((each.kept for each in tested.values()), None)
    others_current = all(each.kept.is_current(each.run) for each in list(tested.values())[1:])
    own = main.recipe.models.model.model
    ordered = sorted(evaluations, key=lambda kept: (kept is not lead, kept.result.model != own, -kept.number))
    results = [
        figures.results_of(kept, others_current and kept.is_current(main), names, examples=examples) for kept in ordered
    ]
    compared = next((each for each in results if each.evaluation.models), None)
    drops = Counter(reason_in_words(drop.reason) for part in parts.values() for drop in part.edited.dropped)
    scores = runs.scores_of(main)
    return {
        "title": f"A DSPy program: {', '.join(parts)}" if main.is_program else main.edited.task,
        "is_program": main.is_program,
        "examples": examples,
        "verdict": verdict_of(list(parts.values()), ordered, names, others_current=others_current),
        "models": display.model_names(main.recipe.models),
        "in_prompt": sum(len(part.edited.guidelines) for part in parts.values()),
        "learned_from": account(main).count("learned from") + len(main.examples.earlier),
        "books": books,
        "withheld": {},
        "withheld_count": sum(len(part.edited.withheld) for part in parts.values()),
        "withheld_note": WITHHELD,
        "results": results,
        "compared": compared and (compared, figures.cost_chart(compared.evaluation)),
        "marked": next((each for each in results if each.evaluation.confidence), None),
        "mistakes": Mistakes(analyse(tested), names) if tested else None,
        "costs": figures.costs_of(journal_usage(main.journal)) if main.journal.exists() else None,
        "rounds": [(name, list(steps_of(done)), levels_of(done)) for _, name, done in rounds_of(parts)],
        "reasons": drops.most_common(),
        "lists": {},
        "first": FIRST,
        "block_size": _BLOCK,
        "scores": scores[-1].result if scores else None,
        "rater": display.model_name(scores[-1].models.specs[-1].model) if scores else None,
        "facts": facts.about_run(main),
        "data_warnings": shown_warnings(main.examples.warnings, examples=examples),
    }


def _quoting(
    parts: Mapping[str, Run], tested: Mapping[str, Tested], mistakes: Mistakes | None
) -> tuple[dict[str, Any], dict[str, Any]]:
    """All that quotes the data: more for the template, and the script's blocks."""
    trace = Trace(parts, {name: each.kept.guidebook for name, each in tested.items()})
    shown, suspects = trace.parts.values(), suspects_of(parts)
    drops = [(part, drop) for part in shown for drop in part.run.edited.dropped]
    drops.sort(key=lambda each: (each[1].reason != "harmful", -each[1].guideline.support))
    lists = {
        "dropped": [part.drop(drop) for part, drop in drops[:MOST_LISTED]],
        "skipped": [entry for part in shown for entry in part.skipped()],
        "pairs": [part.pair(pair) for part in shown for pair in part.run.edited.inseparable],
        **{cause: [] for cause in ("doubted", "policy")},
        **(tested_rows(mistakes.found, trace.parts) if mistakes else {}),
    }
    for row in suspects:
        lists[row.cause].append(trace.parts[row.predictor].suspect(row))
    for at, (predictor, _, done) in enumerate(rounds_of(parts)):
        lists |= {
            f"{step.replace(' ', '-')}{at}": entries for step, entries in trace.parts[predictor].steps(done).items()
        }
    totals = {name: len(entries) for name, entries in lists.items()} | {"dropped": len(drops)}

    traced, linked = trace.data()
    lists = {name: each if name == "wrong" else each[:MOST_LISTED] for name, each in lists.items()} | linked
    width = width_for(entry for each in lists.values() for entry in each)
    lists = {name: [entry.cut(width) for entry in each] for name, each in lists.items()}
    data: dict[str, Any] = {"trace": traced, "groups": mistakes.groups if mistakes else {}}
    for name, entries in lists.items():
        data |= {f"{name}-{at // _BLOCK}": entries[at : at + _BLOCK] for at in range(0, len(entries), _BLOCK)}
    if suspects:
        data["suspects-csv"] = suspects_csv(next(iter(parts.values())), suspects)
    outcomes = {outcome_of(lesson) for _, _, done in rounds_of(parts) for lesson in done.lessons}
    context = {
        "withheld": {part.name: facts.withheld_of(part.run, part.numbers) for part in shown},
        "outcomes": {name: text for name, text in OUTCOMES.items() if name in outcomes},
        "lists": {name: Listing(name, lists[name][:FIRST], len(lists[name]), total) for name, total in totals.items()},
        "width": width if width < LONGEST_TEXT else None,
    }
    return context, data
