"""The gather trees and every guideline's ancestry, as the page's script reads them.

Guidelines are named by their number from 1, and examples by their place in one list of entries.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from fgt_dspy.guidebook import Guidebook, Guideline, Node, Round
from fgt_dspy.report.display import clipped, scrubbed
from fgt_dspy.report.entries import Entry, link
from fgt_dspy.report.learning import OUTCOMES, Part, outcome_of
from fgt_dspy.runs import Run
from fgt_dspy.runs.explaining import evidence
from fgt_dspy.runs.notes import reason_in_words
from fgt_dspy.text import plural, visible

_LONGEST_RULE = 4000
_CLOSING = {"draft": "Draft", "repaired": "Revised", "revised": "Revised", "final": "Final list"}


class TreeLevel(NamedTuple):
    name: str
    lists: int
    guidelines: int
    dropped: int


def rounds_of(runs: Mapping[str, Run]) -> Iterator[tuple[str, str, Round]]:
    """Each round, with its predictor and its name."""
    for predictor, run in runs.items():
        rounds, inherited = run.provenance.rounds, run.manifest.inherited_rounds
        for number, done in enumerate(rounds, 1):
            name = f"Earlier run, round {number}" if number <= inherited else f"Round {number - inherited}"
            if predictor:
                name = predictor if len(rounds) == 1 else f"{predictor}: {name}"
            yield predictor, name if done.kept else f"{name} (not kept)", done


class Trace:
    def __init__(self, runs: Mapping[str, Run], tested: Mapping[str, Guidebook]) -> None:
        """Number the guidelines: those in force, any withheld, then all others. `tested` has those evaluated."""
        self._rows: dict[tuple[Part, int], int] = {}
        self._pages: list[Entry] = []
        self.parts = {name: Part(name, run, self._rows) for name, run in runs.items()}
        parts = self.parts.values()
        for part in parts:
            part.rules = _every_guideline(part.run, tested.get(part.name))
        order = [(part, rule.id) for part in parts for rule in part.run.edited.guidelines]
        self._in_prompt = len(order)
        order += [(part, rule.id) for part in parts for rule in part.run.edited.withheld]
        order += [(part, name) for part in parts for name in part.rules]
        self._order = list(dict.fromkeys(order))
        for number, (part, name) in enumerate(self._order, 1):
            part.numbers[name] = number
        grown = [each for each in rounds_of(runs) if each[2].closing or any(each[2].levels[-1:])]
        self._rounds = [self._round(n, self.parts[who], name, done) for n, (who, name, done) in enumerate(grown, 1)]
        for part in parts:
            part.read_history()

    def data(self) -> tuple[dict[str, Any], dict[str, list[Entry]]]:
        """The trace, and the entries that it refers to. Ask last, when every row that the page links has its place."""
        rules = [_rule(part, part.rules[name]) for part, name in self._order]
        drops = {}
        for part in self.parts.values():
            nodes = (node for each in part.run.provenance.rounds for node in each.nodes())
            for drop in (*(drop for node in nodes for drop in node.dropped), *part.run.edited.dropped):
                why = f"Dropped: {reason_in_words(drop.reason)}. {clipped(drop.detail, 1000)}"
                drops[part.numbers[drop.guideline.id]] = visible(why)
            drops |= {part.numbers[rule.id]: "Withheld: it does not ship." for rule in part.run.edited.withheld}
        trace = {"rules": rules, "prompt": self._in_prompt, "rows": len(self._rows), "drops": drops}
        entries = {"examples": [part.row(example) for part, example in self._rows], "pages": self._pages}
        return trace | {"rounds": self._rounds, "outcomes": OUTCOMES}, entries

    def _round(self, number: int, part: Part, name: str, done: Round) -> dict[str, Any]:
        leaves, pages = [], 0
        for at, lesson in enumerate(done.lessons, 1):
            title, entry = part.places.of(lesson.example), part.place_of(lesson.example)
            if lesson.rows:
                pages += 1
                title, entry = f"Page {pages:,}", len(self._pages)
                self._pages.append(part.page(lesson))
                for example in lesson.rows:
                    part.pages[example].append(link(title, f"box-{number}-0-{at}"))
            leaves.append([visible(title), outcome_of(lesson), entry, list(map(part.place_of, lesson.rows))])
        levels = list(_levels(done))
        return {
            "name": visible(name),
            "kept": done.kept,
            "names": [name for name, _ in levels],
            "levels": [[_node(part, node) for node in nodes] for _, nodes in levels],
            "leaves": leaves,
            "repairs": [part.numbers[rule.id] for repair in done.repairs for rule in repair.added],
        }


def _every_guideline(run: Run, tested: Guidebook | None) -> dict[str, Guideline]:
    rules = dict(run.provenance.guidelines)
    for book in filter(None, (run.start, tested, run.guidebook, run.edited)):
        rules |= {rule.id: rule for rule in (*(d.guideline for d in book.dropped), *book.withheld, *book.guidelines)}
    return rules


def _rule(part: Part, rule: Guideline) -> list[Any]:
    """Its examples start with those that the model got wrong, which have the most to show."""
    parents = [part.numbers[parent] for parent in rule.parents if parent in part.numbers]
    examples = map(part.place_of, dict.fromkeys((*rule.wrong, *rule.sources)))
    return [visible(clipped(rule.text, _LONGEST_RULE)), parents, evidence(rule, part.missed), list(examples)]


def _node(part: Part, node: Node) -> list[Any]:
    note = ""
    if node.failure:
        note = f"The merge gave {scrubbed(node.failure)}, so its guidelines went on unmerged."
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
