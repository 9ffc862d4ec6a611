"""The gather trees and every guideline's ancestry, as the page's script reads them.

Guidelines are named by their number from 1, and examples by their place in one list of entries.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from fgt_dspy.guidebook import Node, Round
from fgt_dspy.report.display import Entry, Link, clipped, scrubbed
from fgt_dspy.report.learning import OUTCOMES, Part, outcome_of
from fgt_dspy.runs import Run
from fgt_dspy.runs.answered_rows import Tested
from fgt_dspy.runs.notes import REASONS
from fgt_dspy.text import plural, visible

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
