"""The page about one run, or about every predictor of a compile.

`_shareable` is all that a page with no examples holds: the guidelines that ship, and figures. Whatever quotes the data
comes from `_quoting`, which is then never called.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from fgt_dspy.guidebook import Guideline
from fgt_dspy.guidebook.book import sections_of
from fgt_dspy.lm import journal_usage
from fgt_dspy.report.display import Entry, Link, Privacy
from fgt_dspy.report.figures import Results, costs_of
from fgt_dspy.report.learning import OUTCOMES, Part, outcome_of
from fgt_dspy.report.mistakes import EDITED, Group, tables_of, tested_rows
from fgt_dspy.report.page import Page, render
from fgt_dspy.report.trace import Trace, levels_of
from fgt_dspy.report.verdict import WITHHELD, Standing, by_question, steps_of
from fgt_dspy.runs import Run, account, scores_of
from fgt_dspy.runs.answered_rows import NearGuideline
from fgt_dspy.runs.error_analysis import analyse
from fgt_dspy.runs.notes import REASONS
from fgt_dspy.runs.programs import instructions_of
from fgt_dspy.runs.suspects import suspects_csv, suspects_of
from fgt_dspy.text import visible

MOST_LISTED = 2000
"""In any list but those that addresses lead into."""
_BLOCK = 250
_UNGUARDED = "The guard against copying was off in this run, so the prompt itself may quote examples."


def run_page(run: Run, *, examples: bool = True) -> Page:
    standing = Standing(run)
    trace = Trace(standing.parts, standing.tested)
    data: dict[str, Any] = {"prompts": list(map(instructions_of, standing.parts.values()))}
    context = _shareable(standing, trace, Privacy(None if examples else "\n".join(data["prompts"])))
    warnings = () if examples or standing.run.recipe.settings.guards else (_UNGUARDED,)
    context |= {"caveats": [*standing.caveats(), *warnings], "prompts": data["prompts"], "block_size": _BLOCK}
    if examples:
        context |= _quoting(standing, trace, context, data)
    return Page(render("run.html", context, data), context["verdict"].headline, warnings)


def _shareable(standing: Standing, trace: Trace, privacy: Privacy) -> dict[str, Any]:
    run, parts, scores = standing.run, standing.parts, scores_of(standing.run)
    found = analyse(standing.tested, list(parts)) if standing.tested else None
    return {
        "title": f"A DSPy program: {', '.join(parts)}" if run.is_program else run.edited.task,
        "is_program": run.is_program,
        "examples": privacy.examples,
        "verdict": standing.verdict(privacy),
        "recipe": run.recipe,
        "versions": run.manifest.versions,
        "rows": account(run),
        "earlier": len(run.examples.earlier),
        "books": [_book(part) for part in trace.parts.values()],
        "withheld_count": sum(len(part.edited.withheld) for part in parts.values()),
        "wording": {"withheld": WITHHELD, "edited": EDITED},
        "results": [Results(kept, standing.is_current(kept), privacy) for kept in standing.evaluations],
        "found": found,
        "tables": list(tables_of(found, privacy)) if found else [],
        "costs": costs_of(journal_usage(run.journal)) if run.journal.exists() else None,
        "rounds": [(name, list(steps_of(done)), list(levels_of(done))) for _, name, done in trace.rounds],
        "reasons": Counter(REASONS[drop.reason] for part in parts.values() for drop in part.edited.dropped),
        "scores": scores[-1] if scores else None,
        "data_warnings": privacy.warnings(run.examples.warnings),
        "lists": {},
    }


def _book(part: Part) -> dict[str, Any]:
    """The guidelines that ship."""
    rules = part.run.edited.guidelines
    sections = _sections(part, rules)
    return {"predictor": part.name, "count": len(rules), "sections": sections, "by_question": by_question(part.run)}


def _sections(part: Part, rules: Sequence[Guideline]) -> list[tuple[str, list[Any]]]:
    lines = {rule.id: (part.numbers[rule.id], rule.text, part.notes(rule)) for rule in rules}
    return [(title, [lines[rule.id] for rule in listed]) for title, listed in sections_of(rules)]


def _quoting(standing: Standing, trace: Trace, context: dict[str, Any], data: dict[str, Any]) -> dict[str, Any]:
    """All that quotes the data: more for the template, and more blocks in the script's `data`."""
    suspects, found = suspects_of(standing.parts), context["found"]
    lists: dict[str, list[Entry]] = {name: [] for name in ("dropped", "skipped", "pairs", "doubted", "policy")}

    def link(rule: NearGuideline) -> Link:
        return trace.parts[rule.predictor].to_guidelines([rule.id])[0]

    for part in trace.parts.values():
        lists["dropped"] += part.drops()
        lists["skipped"] += map(part.row, part.run.skipped)
        lists["pairs"] += part.pairs()
    for row in suspects:
        lists[row.cause].append(trace.parts[row.predictor].suspect(row))
    for at, (part, _, done) in enumerate(trace.rounds):
        lists |= {f"{step.replace(' ', '-')}{at}": each for step, each in part.steps(done).items()}
    lists |= tested_rows(found, link) if found else {}
    totals = {name: len(entries) for name, entries in lists.items()}

    data["trace"], linked = trace.data()
    lists = {name: each if name == "wrong" else each[:MOST_LISTED] for name, each in lists.items()} | linked
    for name, entries in lists.items():
        lists[name] = [entry.cut() for entry in entries]
        data |= {f"{name}-{at // _BLOCK}": lists[name][at : at + _BLOCK] for at in range(0, len(entries), _BLOCK)}
    places = {row.example: at for at, row in enumerate(found.wrong if found else ())}
    cells = (cell for table in context["tables"] for row in table.rows for cell in row if isinstance(cell, Group))
    data["groups"] = {cell.address: (visible(cell.title), [places[n] for n in cell.examples]) for cell in cells}
    if suspects:
        data["suspects-csv"] = suspects_csv(standing.run, suspects)
    outcomes = {outcome_of(lesson) for _, _, done in trace.rounds for lesson in done.lessons}
    return {
        "withheld": {name: _sections(part, part.run.edited.withheld) for name, part in trace.parts.items()},
        "outcomes": {name: text for name, text in OUTCOMES.items() if name in outcomes},
        "lists": {name: {"name": name, "entries": lists[name], "total": total} for name, total in totals.items()},
    }
