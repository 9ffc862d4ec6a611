"""Every stage's output, from each answer up to the last merge.

for leaf in provenance.leaves_of(book.guidelines[0]):
    print(leaf.text, leaf.sources)
"""

from collections.abc import Iterator
from functools import cached_property

from pydantic import ValidationInfo, field_validator

from fgt_dspy.guidebook.guideline import Conflict, Drop, Frozen, Guideline, optional


class Attempt(Frozen):
    """One example as the model met it, with the judgement."""

    question: str
    reply: str
    label: str
    correct: bool
    notes: str | None = None
    """The metric's own feedback."""
    trace: str | None = None
    """The whole program's steps, when the reply is one of several."""


class Lesson(Frozen):
    """What the agents made of one example, or of a page of them."""

    example: int
    """The example, or the first of `rows`."""
    rows: tuple[int, ...] = optional(())
    """The examples, if there are several."""
    attempt: Attempt | None = None
    feedback: str = ""
    discussion: str = ""
    design: str = ""
    guidelines: tuple[Guideline, ...] = ()
    """As written, before any guard."""
    blameless: bool = False
    suspect: str | None = None
    """Why the label looks wrong. Nothing is learned from such an example."""
    skipped: str | None = None
    """Why the example could not be used."""
    unreached: bool = optional(False)
    """Whether the budget ran out before it."""

    @property
    def examples(self) -> tuple[int, ...]:
        return self.rows or (self.example,)


class Node(Frozen):
    """One list in the tree.

    Each guideline that went in is in `guidelines` (kept), among the `parents` of one there (absorbed), or in `dropped`.
    """

    children: tuple[int, ...] = optional(())
    """The positions, in the level below, of the lists that went in. A leaf has none."""
    guidelines: tuple[Guideline, ...] = ()
    dropped: tuple[Drop, ...] = ()
    carried: tuple[str, ...] = ()
    """Guidelines that the merge forgot or garbled, and that code carried forward."""
    disputes: tuple[tuple[str, str], ...] = ()
    """Pairs that the merge reported as contradicting each other."""
    conflicts: tuple[Conflict, ...] = ()
    """Contradictions that were settled here."""
    failure: str | None = None
    """Why the merge gave nothing usable, if so."""


Levels = tuple[tuple[Node, ...], ...]


class Round(Frozen):
    """One pass over the examples."""

    strategy: str = "rows"
    k: int
    lessons: tuple[Lesson, ...]
    levels: Levels
    """Level 0 has one node for each lesson. Each node of a later level names its `children`."""
    closing: tuple[Node, ...] = ()
    """After the root: the merge with an earlier guidebook, if any, then the settling of conflicts, pins and size."""
    kept: bool = True

    @field_validator("levels")
    @classmethod
    def _with_children(cls, levels: Levels, info: ValidationInfo) -> Levels:
        """Give nodes that name no children, as those of format 1, their window of k."""
        k, named = info.data.get("k", 0), list(levels[:1])
        for level in levels[1:]:
            windows = (tuple(range(at * k, min(at * k + k, len(named[-1])))) for at in range(len(level)))
            pairs = zip(level, windows, strict=True)
            named.append(tuple(n if n.children else n.model_copy(update={"children": window}) for n, window in pairs))
        return tuple(named)

    def nodes(self) -> Iterator[Node]:
        """Each node once: one with a single child repeats that child."""
        yield from (node for level in self.levels for node in level if len(node.children) != 1)
        yield from self.closing


class Provenance(Frozen):
    rounds: tuple[Round, ...] = ()

    @property
    def skipped(self) -> dict[int, str]:
        """Why each skipped example was skipped."""
        return {
            n: lesson.skipped
            for each in self.rounds
            for lesson in each.lessons
            if lesson.skipped
            for n in lesson.examples
        }

    @cached_property
    def guidelines(self) -> dict[str, Guideline]:
        """Every guideline at any stage, by id."""
        found: dict[str, Guideline] = {}
        for each in self.rounds:
            found |= {rule.id: rule for lesson in each.lessons for rule in lesson.guidelines}
            for node in each.nodes():
                found |= {rule.id: rule for rule in (*(drop.guideline for drop in node.dropped), *node.guidelines)}
        return found

    def leaves_of(self, guideline: Guideline) -> list[Guideline]:
        """The guidelines, drawn from single examples, that this one goes back to."""
        parents = [self.guidelines[parent] for parent in guideline.parents if parent in self.guidelines]
        leaves = {leaf.id: leaf for parent in parents for leaf in self.leaves_of(parent)}
        return list(leaves.values()) or [guideline]
