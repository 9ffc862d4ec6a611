"""The gather trees and every guideline's ancestry, as the page's script reads them.

Guidelines are named by their number, and examples by their place in `examples`. An id is a digest of its text, so none
is written: it would let a reader test a guess at text that was left out.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from fgt_dspy.guidebook import Guidebook, Guideline, Node, Round
from fgt_dspy.report.display import clipped
from fgt_dspy.report.entries import Entry
from fgt_dspy.report.learning import OUTCOMES, Part, outcome_of
from fgt_dspy.runs.notes import reason_in_words
from fgt_dspy.text import plural, visible

_LONGEST_RULE = 4000
_CLOSING = {"draft": "Draft", "repaired": "Repaired", "final": "Final list"}


class TreeLevel(NamedTuple):
    name: str
    lists: int
    guidelines: int
    dropped: int


class Trace:
    def __init__(self, parts: Sequence[Part], tested: Mapping[str, Guidebook]) -> None:
        """Number the guidelines from 1, those in the prompt first. `tested` has the guidebooks that were evaluated."""
        self._parts = parts
        known = {part.name: _every_guideline(part, tested.get(part.name)) for part in parts}
        order = [(part, rule.id) for part in parts for rule in part.run.edited.guidelines]
        self._in_prompt = len(order)
        order += [(part, name) for part in parts for name in known[part.name]]
        self._rules = [(part, known[part.name][name]) for part, name in dict.fromkeys(order)]
        for number, (part, rule) in enumerate(self._rules, 1):
            part.numbers[rule.id] = number
        self.examples: list[Entry] = []
        self._rows: dict[tuple[str, int], int] = {}
        self._drawn_from: dict[tuple[str, str], list[int]] = {}

    def rounds(self) -> Iterator[tuple[Part, str, Round]]:
        """Each round, with its name."""
        for part in self._parts:
            rounds, inherited = part.run.provenance.rounds, part.run.manifest.inherited_rounds
            for number, done in enumerate(rounds, 1):
                name = f"Earlier run, round {number}" if number <= inherited else f"Round {number - inherited}"
                name = part.name if part.name and len(rounds) == 1 else part.titled(name)
                yield part, name + " (not kept)" * (not done.kept), done

    def data(self) -> dict[str, Any]:
        """It fills `examples` too."""
        rounds = [self._round(*each) for each in self.rounds()]
        drops = {}
        for part in self._parts:
            nodes = (node for each in part.run.provenance.rounds for node in each.nodes())
            for drop in (*(drop for node in nodes for drop in node.dropped), *part.run.edited.dropped):
                detail = clipped(part.allowed.text(drop.detail), 1000)
                drops[part.numbers[drop.guideline.id]] = visible(f"Dropped: {reason_in_words(drop.reason)}. {detail}")
        rules = [self._rule(*each) for each in self._rules]
        return {"rules": rules, "prompt": self._in_prompt, "drops": drops, "rounds": rounds, "outcomes": OUTCOMES}

    def _rule(self, part: Part, rule: Guideline) -> list[Any]:
        parents = [part.numbers[parent] for parent in rule.parents if parent in part.numbers]
        text = visible(clipped(part.allowed.rule(rule), _LONGEST_RULE))
        return [text, parents, rule.support, len(rule.wrong), self._drawn_from.get((part.name, rule.id), [])]

    def _listed(self, entry: Entry) -> int:
        self.examples.append(entry)
        return len(self.examples) - 1

    def _on_pages(self, part: Part, examples: Sequence[int]) -> list[int]:
        """A row that was only read is the same entry wherever it is named."""
        for example in examples:
            if (part.name, example) not in self._rows:
                self._rows[part.name, example] = self._listed(part.example(example))
        return [self._rows[part.name, example] for example in examples]

    def _round(self, part: Part, name: str, done: Round) -> dict[str, Any]:
        leaves, pages = [], 0
        for lesson in done.lessons:
            own, pages = self._listed(part.lesson(lesson)), pages + bool(lesson.rows)
            title = f"Page {pages:,}" if lesson.rows else part.places.of(lesson.example)
            leaves.append([visible(title), outcome_of(lesson), own, self._on_pages(part, lesson.rows)])
            for rule in lesson.guidelines:
                self._drawn_from[part.name, rule.id] = self._on_pages(part, rule.sources) if lesson.rows else [own]
        for rule in (rule for repair in done.repairs for rule in repair.added):
            self._drawn_from[part.name, rule.id] = self._on_pages(part, rule.sources)
        levels = list(_levels(done))
        return {
            "name": visible(name),
            "kept": done.kept,
            "names": [name for name, _ in levels],
            "levels": [[_node(part, node) for node in nodes] for _, nodes in levels],
            "leaves": leaves,
            "repairs": [part.numbers[rule.id] for repair in done.repairs for rule in repair.added],
        }


def _every_guideline(part: Part, tested: Guidebook | None) -> dict[str, Guideline]:
    run, rules = part.run, dict(part.run.provenance.guidelines)
    for book in filter(None, (run.start, tested, run.guidebook, run.edited)):
        rules |= {rule.id: rule for rule in (*(drop.guideline for drop in book.dropped), *book.guidelines)}
    return rules


def _node(part: Part, node: Node) -> list[Any]:
    note = ""
    if node.failure:
        cause = part.allowed.message(node.failure) or "nothing usable"
        note = f"The merge gave {cause}, so its guidelines went on unmerged."
    elif node.carried:
        note = f"The merge forgot or garbled {plural(len(node.carried), 'guideline')}, carried on by code."
    kept, dropped = node.guidelines, [drop.guideline for drop in node.dropped]
    return [*([part.numbers[rule.id] for rule in rules] for rules in (kept, dropped)), visible(note), node.children]


def _levels(done: Round) -> Iterator[tuple[str, list[Node]]]:
    """The tree's levels by name, then each step after its root. A node with one child repeats it, but drops nothing."""
    for height, level in enumerate(done.levels):
        name = f"Merge level {height}" if height else "Pages" if done.strategy == "pages" else "Examples"
        yield name, [Node(guidelines=n.guidelines, children=n.children) if len(n.children) == 1 else n for n in level]
    has_root = len(done.levels) > 1 or any(not lesson.set_aside for lesson in done.lessons[:1])
    for at, node in enumerate(done.closing):
        name = _CLOSING.get(node.name) or ("Final list" if at == len(done.closing) - 1 else "With earlier rules")
        yield name, [node.model_copy(update={"children": (0,) if at or has_root else ()})]


def levels_of(done: Round) -> list[TreeLevel]:
    return [
        TreeLevel(name, len(nodes), sum(len(n.guidelines) for n in nodes), sum(len(n.dropped) for n in nodes))
        for name, nodes in _levels(done)
    ]
