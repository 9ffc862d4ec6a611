"""The gather trees and every guideline's ancestry, as the page's script reads them.

Guidelines are named by their number from 1, and examples by their place in one list of entries.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from fgt_dspy.guidebook import Node, Round
from fgt_dspy.report.display import scrubbed
from fgt_dspy.report.entries import Entry, Link, clipped
from fgt_dspy.report.learning import OUTCOMES, Part, outcome_of
from fgt_dspy.report.steps import notes_on
from fgt_dspy.runs import Run
from fgt_dspy.runs.answered_rows import Tested
from fgt_dspy.runs.notes import reason_in_words
from fgt_dspy.text import plural, visible

_CLOSING = {"draft": "Draft", "repaired": "Revised", "revised": "Revised", "final": "Final list"}


def rounds_of(runs: Mapping[str, Run]) -> Iterator[tuple[str, str, Round]]:
    """Each round, with its predictor and its name."""
    for predictor, run in runs.items():
        rounds, inherited = run.provenance.rounds, run.manifest.inherited_rounds
        for number, done in enumerate(rounds, 1):
            name = f"Earlier run, round {number}" if number <= inherited else f"Round {number - inherited}"
            if predictor:
                name = predictor if len(rounds) == 1 else f"{predictor}: {name}"
            yield predictor, name if done.kept else f"{name} (not kept)", done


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
        grown = [(who, name, done) for who, name, done in rounds_of(runs) if done.closing or any(done.levels[-1:])]
        self._rounds = [self._round(n, self.parts[who], name, done) for n, (who, name, done) in enumerate(grown, 1)]

    def data(self) -> tuple[dict[str, Any], dict[str, list[Entry]]]:
        """The trace, and the entries that it refers to. Ask last, when every row that the page links has its place."""
        rules, drops = [], {}
        for part, name in self._order:
            rule = part.rules[name]
            parents = [part.numbers[parent] for parent in rule.parents if parent in part.numbers]
            examples = list(map(part.place_of, part.examples_of(rule)))
            rules.append([clipped(rule.text, 4000), parents, notes_on(rule, part.run, part.missed), examples])
        for part in self.parts.values():
            nodes = (node for each in part.run.provenance.rounds for node in each.nodes())
            for drop in (*(drop for node in nodes for drop in node.dropped), *part.run.edited.dropped):
                why = f"Dropped: {reason_in_words(drop.reason)}. {drop.detail}"
                drops[part.numbers[drop.guideline.id]] = clipped(why, 1000)
            drops |= {part.numbers[rule.id]: "Withheld: it does not ship." for rule in part.run.edited.withheld}
        entries = {"examples": [part.row(example) for part, example in list(self._rows)], "pages": self._pages}
        trace = {"rules": rules, "prompt": self._in_prompt, "rows": len(self._rows), "drops": drops}
        return trace | {"rounds": self._rounds, "outcomes": OUTCOMES}, entries

    def _round(self, number: int, part: Part, name: str, done: Round) -> dict[str, Any]:
        leaves = []
        for at, lesson in enumerate(done.lessons, 1):
            title, entry = part.places.of(lesson.example), part.place_of(lesson.example)
            if lesson.rows:
                title, entry = f"Page {at:,}", len(self._pages)
                self._pages.append(part.page(lesson))
            for example in lesson.rows:
                part.pages[example].append(Link(title, f"box-{number}-0-{at}"))
            leaves.append([visible(title), outcome_of(lesson), entry, list(map(part.place_of, lesson.rows))])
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
