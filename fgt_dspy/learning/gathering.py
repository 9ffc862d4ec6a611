"""Gather lessons up the tree, then settle the root with the earlier guidebook. Every strategy ends a draft with this.

done = gather(agents, part, rows, lesson_from)
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from fgt_dspy import retrieval, signatures
from fgt_dspy.agents.asking import taught_by
from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.errors import BudgetError
from fgt_dspy.guards.checks import NodeBuilder
from fgt_dspy.guidebook import Lesson, Node, Round
from fgt_dspy.guidebook.provenance import Levels
from fgt_dspy.learning import lengths
from fgt_dspy.learning.strategy import Agents, Calls
from fgt_dspy.learning.subject import Part
from fgt_dspy.settings import Settings
from fgt_dspy.tree_reduce import plan

T = TypeVar("T")

MOST_MERGED = 100
UNPAID = "no reply, as the budget was spent"


def gather(
    agents: Agents, part: Part, items: Sequence[T], lesson_from: Callable[[T], Lesson], unit: str = "examples"
) -> Round:
    """The round in which each item gives a lesson. A merge starts as soon as its own lessons are there.

    `unit` is what the items are called in reports of progress.
    """
    lessons: dict[int, Lesson] = {}

    def leaf(index: int) -> Node:
        lessons[index] = lesson = lesson_from(items[index])
        return admit(part, lesson)

    def merge(nodes: Sequence[Node], name: str) -> Node:
        try:
            return agents.gather.combine(part.brief, nodes, part.guards, name)
        except BudgetError:
            drafts = part.guards.drafts(rule for node in nodes for rule in node.guidelines)
            return part.guards.close(NodeBuilder(drafts, failure=UNPAID))

    def combine(nodes: Sequence[Node], name: str) -> Node:
        rules = [rule for node in nodes for rule in node.guidelines]
        if not part.earlier.guidebook.select or len(rules) <= MOST_MERGED:
            return merge(nodes, name)
        # With no cap on the guidebook, a merge would outgrow any reply. Guidelines that look alike are merged together.
        groups = [{rules[at].id for at in each} for each in retrieval.group_alike(list(map(str, rules)), MOST_MERGED)]

        def merge_group(number: int) -> Node:
            shares = [Node(guidelines=tuple(r for r in each.guidelines if r.id in groups[number])) for each in nodes]
            return merge(shares, f"{name}, part {number + 1}")

        merged = parallel_map(merge_group, range(len(groups)), agents.gather.tree.concurrency)
        joined = NodeBuilder(
            part.guards.drafts(rule for each in merged for rule in each.guidelines),
            [drop for each in merged for drop in each.dropped],
            [rule for each in merged for rule in each.carried],
            [pair for each in (*nodes, *merged) for pair in each.disputes],
            next((each.failure for each in merged if each.failure), None),
        )
        return part.guards.close(joined)

    tree = agents.gather(
        task=part.task,
        lists=range(len(items)),
        leaf=leaf,
        guards=part.guards,
        teacher=agents.teacher,
        combine=combine,
        unit=unit,
    )
    earlier, root, closing = part.earlier.guidebook.guidelines, tree.levels[-1][0], []
    if before := tuple(rule for rule in earlier if not rule.pinned):
        with taught_by(agents.teacher):
            closing.append(root := combine([Node(guidelines=before), root], "the earlier guidebook"))
    closing.append(part.guards.settle(root, part.pins))
    in_order = tuple(lessons[index] for index in range(len(items)))
    return Round(
        k=agents.gather.tree.k,
        lessons=in_order,
        levels=_linked(tree.levels, agents.gather.tree.k),
        closing=tuple(closing),
    )


def _linked(levels: Sequence[Sequence[Node]], k: int) -> Levels:
    """The tree, in which each node above the leaves names its children."""
    linked = [tuple(levels[0])]
    for nodes, windows in zip(levels[1:], plan(len(levels[0]), k), strict=True):
        pairs = zip(nodes, windows, strict=True)
        linked.append(tuple(node.model_copy(update={"children": tuple(window)}) for node, window in pairs))
    return tuple(linked)


def admit(part: Part, lesson: Lesson) -> Node:
    """A lesson's guidelines, checked against the rows that they were drawn from."""
    if lesson.rows:
        return part.guards.admit(lesson.guidelines, rows=lesson.rows)
    return part.guards.admit(lesson.guidelines, lesson.attempt.question if lesson.attempt else "")


def merges_for(settings: Settings, guidelines: float) -> int:
    """The calls that it takes to merge one window of this many guidelines."""
    return math.ceil(guidelines / MOST_MERGED) if settings.select else 1


def estimate_gathering(
    settings: Settings, leaves: int, guidelines_a_leaf: float, most_a_leaf: int = 0
) -> Iterator[Calls]:
    """The merges, level by level. Their number allows for `most_a_leaf` guidelines, of which none is a repeat."""
    most = max(most_a_leaf, guidelines_a_leaf)
    listed = guidelines_a_leaf * lengths.GUIDELINE
    longest = min(max(listed, lengths.GUIDELINES_AT_MOST * lengths.GUIDELINE), settings.max_prompt_tokens or 10**9)
    frame = lengths.of_signature(signatures.gather.Merge)
    for level in plan(leaves, settings.k):
        merged = min(longest, listed * 2)
        calls = sum(merges_for(settings, len(window) * most) for window in level if len(window) > 1)
        yield Calls("gather", calls, frame + settings.k * listed, merged)
        most *= settings.k
        listed = merged
