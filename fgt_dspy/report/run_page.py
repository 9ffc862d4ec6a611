"""The page about one run, or about every predictor of a compile.

`_shareable` is all that a page with no examples holds: the guidelines that ship, and figures. Whatever quotes the data
comes from `_quoting`, which is then never called.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from fgt_dspy.guidebook import Guideline, Node, Round
from fgt_dspy.guidebook.book import sections_of
from fgt_dspy.lm import journal_usage
from fgt_dspy.report.display import Entry, Link, Privacy, clipped, scrubbed
from fgt_dspy.report.figures import Results, costs_of
from fgt_dspy.report.learning import OUTCOMES, Part, outcome_of
from fgt_dspy.report.mistakes import EDITED, Group, tables_of, tested_rows
from fgt_dspy.report.page import Page, render
from fgt_dspy.report.verdict import WITHHELD, Standing, by_question, steps_of
from fgt_dspy.runs import Run, account, scores_of
from fgt_dspy.runs.answered_rows import NearGuideline, Tested
from fgt_dspy.runs.error_analysis import analyse
from fgt_dspy.runs.notes import REASONS
from fgt_dspy.runs.programs import instructions_of
from fgt_dspy.runs.suspects import suspects_csv, suspects_of
from fgt_dspy.text import plural, visible

MOST_LISTED = 2000
"""In any list but those that addresses lead into."""
_BLOCK = 250
_UNGUARDED = "The guard against copying was off in this run, so the prompt itself may quote examples."
_CLOSING = {"draft": "Draft", "repaired": "Revised", "revised": "Revised", "final": "Final list"}


def _rounds_of(part: Part) -> Iterator[tuple[Part, str, Round]]:
    rounds, inherited = part.run.provenance.rounds, part.run.manifest.inherited_rounds
    for number, done in enumerate(rounds, 1):
        name = f"Earlier run, round {number}" if number <= inherited else f"Round {number - inherited}"
        if part.name:
            name = part.name if len(rounds) == 1 else f"{part.name}: {name}"
        yield part, name if done.kept else f"{name} (not kept)", done


def levels_of(done: Round) -> Iterator[tuple[str, list[Node]]]:
    """The tree's levels by name, then each step after its root. A node with one child repeats it, but drops nothing."""
    for height, level in enumerate(done.levels):
        name = f"Merge level {height}" if height else "Pages" if done.strategy == "pages" else "Examples"
        yield name, [Node(guidelines=n.guidelines, children=n.children) if len(n.children) == 1 else n for n in level]
    has_root = len(done.levels) > 1 or any(not lesson.set_aside for lesson in done.lessons[:1])
    for at, node in enumerate(done.closing):
        name = _CLOSING.get(node.name) or ("Final list" if at == len(done.closing) - 1 else "With earlier rules")
        yield name, [node.model_copy(update={"children": (0,) if at or has_root else ()})]


class Trace:
    """The trees and each guideline's ancestry for the script: guidelines by number, examples by place in one list."""

    def __init__(self, runs: Mapping[str, Run], tested: Mapping[str, Tested]) -> None:
        """Number the guidelines: those in force, any withheld, then all others."""
        self._rows: dict[tuple[Part, int], int] = {}
        self._pages: list[Entry] = []
        self.parts = {name: Part(name, run, self._rows) for name, run in runs.items()}
        for name, each in tested.items():
            self.parts[name].rules = {rule.id: rule for rule in each.kept.guidebook.guidelines} | self.parts[name].rules
        order = [(part, rule.id) for part in self.parts.values() for rule in part.run.edited.guidelines]
        self._in_prompt = len(order)
        order += [(part, rule.id) for part in self.parts.values() for rule in part.run.edited.withheld]
        self._order = dict.fromkeys([*order, *((part, name) for part in self.parts.values() for name in part.rules)])
        for number, (part, name) in enumerate(self._order, 1):
            part.numbers[name] = number
        self.rounds = [each for part in self.parts.values() for each in _rounds_of(part)]
        grown = [(part, name, done) for part, name, done in self.rounds if done.closing or any(done.levels[-1:])]
        self._trees = [self._round(number, *each) for number, each in enumerate(grown, 1)]

    def data(self) -> tuple[dict[str, Any], dict[str, list[Entry]]]:
        """The trace, and the entries that it refers to. Ask last, when every row that the page links has its place."""
        rules, drops = [], {}
        for part, name in self._order:
            rule = part.rules[name]
            parents = [part.numbers[parent] for parent in rule.parents if parent in part.numbers]
            examples = list(map(part.index_of, part.examples_of(rule)))
            rules.append([clipped(rule.text, 4000), parents, part.notes(rule), examples])
        for part in self.parts.values():
            nodes = (node for each in part.run.provenance.rounds for node in each.nodes())
            for drop in (*(drop for node in nodes for drop in node.dropped), *part.run.edited.dropped):
                why = f"Dropped: {REASONS[drop.reason]}. {drop.detail}"
                drops[part.numbers[drop.guideline.id]] = clipped(why, 1000)
            drops |= {part.numbers[rule.id]: "Withheld: it does not ship." for rule in part.run.edited.withheld}
        entries = {"examples": [part.row(example) for part, example in list(self._rows)], "pages": self._pages}
        trace = {"rules": rules, "prompt": self._in_prompt, "rows": len(self._rows), "drops": drops}
        return trace | {"rounds": self._trees, "outcomes": OUTCOMES}, entries

    def _round(self, number: int, part: Part, name: str, done: Round) -> dict[str, Any]:
        leaves = []
        for at, lesson in enumerate(done.lessons, 1):
            title, entry = part.run.place_of(lesson.example), part.index_of(lesson.example)
            if lesson.rows:
                title, entry = f"Page {at:,}", len(self._pages)
                self._pages.append(part.page(lesson))
            for example in lesson.rows:
                part.pages[example].append(Link(title, f"box-{number}-0-{at}"))
            leaves.append([visible(title), outcome_of(lesson), entry, list(map(part.index_of, lesson.rows))])
        levels = [(title, [_node(part, node) for node in nodes]) for title, nodes in levels_of(done)]
        return {"name": visible(name), "kept": done.kept, "stages": levels, "leaves": leaves}


def _node(part: Part, node: Node) -> list[Any]:
    note = ""
    if node.failure:
        note = f"The merge gave {scrubbed(node.failure)}, so its guidelines went on unmerged."
    elif node.carried:
        note = f"The merge forgot or garbled {plural(len(node.carried), 'guideline')}, carried on by code."
    kept = [part.numbers[rule.id] for rule in node.guidelines]
    return [kept, [part.numbers[drop.guideline.id] for drop in node.dropped], visible(note), node.children]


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
