"""The gather tree and every guideline's ancestry, as the page's script reads them.

Guidelines are named by their place in `rules`, and examples by their place among all rounds' lessons. An id is a
digest of its text, so none is written: it would let a reader test a guess at text that was left out.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from fgt_dspy.guidebook import Guideline, Node, Round
from fgt_dspy.report.display import clipped
from fgt_dspy.report.entries import OUTCOMES, Entries, outcome_of
from fgt_dspy.report.privacy import Disclosure
from fgt_dspy.runs import Run
from fgt_dspy.runs.notes import reason_in_words
from fgt_dspy.text import plural, visible

_LONGEST_RULE = 4000


class TreeLevel(NamedTuple):
    name: str
    lists: int
    guidelines: int
    dropped: int


class TreeData:
    def __init__(self, run: Run, allowed: Disclosure) -> None:
        self._run, self._allowed = run, allowed
        books = [book for book in (run.start, run.guidebook, run.edited) if book]
        self._rules = dict(run.provenance.guidelines)
        for book in books:
            self._rules |= {rule.id: rule for rule in (*(drop.guideline for drop in book.dropped), *book.guidelines)}
        self.places = {name: place for place, name in enumerate(self._rules)}

    def round_names(self) -> list[str]:
        run, inherited = self._run, self._run.manifest.inherited_rounds
        return [
            (f"Earlier run, round {number}" if number <= inherited else f"Round {number - inherited}")
            + " (not kept)" * (not each.kept)
            for number, each in enumerate(run.provenance.rounds, 1)
        ]

    def data(self, entries: Entries) -> dict[str, Any]:
        run = self._run
        lessons = [lesson for each in run.provenance.rounds for lesson in each.lessons]
        drawn_from = {rule.id: at for at, lesson in enumerate(lessons) for rule in lesson.guidelines}
        drops = [drop for each in run.provenance.rounds for node in each.nodes() for drop in node.dropped]
        return {
            "rules": [self._rule(rule, drawn_from.get(rule.id)) for rule in self._rules.values()],
            "prompt": [self.places[rule.id] for rule in run.edited.guidelines],
            "drops": {
                self.places[drop.guideline.id]: visible(
                    f"Dropped: {reason_in_words(drop.reason)}. {clipped(self._allowed.text(drop.detail), 1000)}"
                )
                for drop in (*drops, *run.edited.dropped)
            },
            "rounds": [
                self._round(each, name, entries)
                for each, name in zip(run.provenance.rounds, self.round_names(), strict=True)
            ],
            "outcomes": OUTCOMES,
        }

    def _rule(self, rule: Guideline, lesson: int | None) -> list[Any]:
        parents = [self.places[parent] for parent in rule.parents if parent in self.places]
        text = visible(clipped(self._allowed.rule(rule), _LONGEST_RULE))
        return [text, parents, rule.support, len(rule.wrong), lesson]

    def _round(self, done: Round, name: str, entries: Entries) -> dict[str, Any]:
        return {
            "name": name,
            "k": done.k,
            "kept": done.kept,
            "names": [level.name for level in levels_of(done)],
            "levels": [[self._node(node) for node in nodes] for nodes in _rows(done)],
            "examples": [[entries.tag(lesson.example), outcome_of(lesson)] for lesson in done.lessons],
        }

    def _node(self, node: Node) -> list[Any]:
        notes = []
        if node.failure:
            cause = self._allowed.message(node.failure) or "nothing usable"
            notes.append(f"The merge gave {cause}, so its guidelines went on unmerged.")
        elif node.carried:
            notes.append(f"The merge forgot or garbled {plural(len(node.carried), 'guideline')}, carried on by code.")
        kept, dropped = node.guidelines, [drop.guideline for drop in node.dropped]
        return [*([self.places[rule.id] for rule in rules] for rules in (kept, dropped)), visible(" ".join(notes))]


def _rows(done: Round) -> Iterator[list[Node]]:
    """The tree's levels, then the steps after its root. A window of one repeats the node below, but drops nothing."""
    below = 0
    for level in done.levels:
        yield [*level[:-1], Node(guidelines=level[-1].guidelines)] if below % done.k == 1 else list(level)
        below = len(level)
    yield from ([node] for node in done.closing)


def levels_of(done: Round) -> list[TreeLevel]:
    closing = ["With earlier rules"] * (len(done.closing) - 1) + ["Settled"] * bool(done.closing)
    names = ["Examples", *(f"Merge level {height}" for height in range(1, len(done.levels))), *closing]
    return [
        TreeLevel(
            name, len(nodes), sum(len(node.guidelines) for node in nodes), sum(len(node.dropped) for node in nodes)
        )
        for name, nodes in zip(names, _rows(done), strict=True)
    ]
