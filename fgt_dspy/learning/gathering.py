"""Gather lessons up the tree, then settle the root with the earlier guidebook. Every strategy's draft ends so."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from fgt_dspy import signatures
from fgt_dspy.agents.asking import taught_by
from fgt_dspy.agents.gather import Merging
from fgt_dspy.guards import Draft, Guards, NodeBuilder, Proposal
from fgt_dspy.guidebook import Drop, Guideline, Lesson, Node, Round
from fgt_dspy.guidebook.guideline import in_sections
from fgt_dspy.learning import lengths
from fgt_dspy.learning.strategy import Agents, Calls
from fgt_dspy.learning.subject import Part
from fgt_dspy.settings import Settings
from fgt_dspy.tree_reduce import plan

T = TypeVar("T")

_MOST_MERGED, _MOST_MERGED_TOKENS = 100, 10_000


def gather(
    agents: Agents,
    part: Part,
    items: Sequence[T],
    lesson_from: Callable[[T], Lesson],
    unit: str | None = "examples",
    merging: Merging | None = None,
) -> Round:
    """The round in which each item gives a lesson. A merge starts as soon as its own lessons are there.

    `unit` is what the items are called in reports of progress. By default the tree-gather agent does the `merging`.
    """
    lessons: dict[int, Lesson] = {}
    combine = merging or _by_the_gather_agent(agents, part)

    def leaf(index: int) -> Node:
        lessons[index] = lesson_from(items[index])
        return admit(part, lessons[index])

    tree = agents.gather.tree(items=range(len(items)), merge=combine.at, leaf=leaf, unit=unit)
    root, closing, k = tree.result, [], agents.gather.tree.k
    earlier = tuple(rule for rule in part.book.guidelines if not rule.pinned)
    if earlier:
        root = combine([Node(guidelines=earlier), root], "the earlier guidebook")
        closing.append(root)
    closing.append(_in_order_of(part.book.guidelines, part.guards.settle(root, part.book.pins)))
    levels = [tuple(tree.levels[0])]
    for nodes, windows in zip(tree.levels[1:], plan(len(items), k), strict=True):
        levels.append(tuple(node.updated(children=tuple(window)) for node, window in zip(nodes, windows, strict=True)))
    in_order = tuple(lessons[index] for index in range(len(items)))
    return Round(k=k, lessons=in_order, levels=tuple(levels), closing=tuple(closing))


def admit(part: Part, lesson: Lesson) -> Node:
    """A lesson's guidelines, checked against all that their writer saw."""
    tried = lesson.attempt
    seen = "\n".join(filter(None, (tried.question, tried.notes, tried.trace))) if tried else ""
    return part.guards.admit(lesson.guidelines, seen, lesson.rows)


def settled(guards: Guards, guidelines: Sequence[Guideline], dropped: Sequence[Drop], name: str) -> Node:
    """The node of a list that was changed after its gathering: in the same order, with no repeat and within any cap."""
    folded = guards.close(NodeBuilder(guards.drafts(rule for rule in guidelines if not rule.pinned)))
    node = _in_order_of(guidelines, guards.settle(folded, [rule for rule in guidelines if rule.pinned]))
    return node.updated(name=name, dropped=(*dropped, *folded.dropped, *node.dropped))


def _in_order_of(earlier: Sequence[Guideline], node: Node) -> Node:
    """`node`, in the order of the guidelines that it came from if they have sections, where order has a meaning.

    A new guideline stays after the learned one that it follows.
    """
    if not any(rule.section for rule in earlier):
        return node
    places = {rule.id: at for at, rule in enumerate(earlier)}
    ranks, last = {}, len(earlier)
    for rule in node.guidelines:
        ranks[rule.id] = min((places[name] for name in (rule.id, *rule.parents) if name in places), default=last)
        if not rule.pinned:
            last = ranks[rule.id]
    return node.updated(guidelines=tuple(in_sections(sorted(node.guidelines, key=lambda rule: ranks[rule.id]))))


def _by_the_gather_agent(agents: Agents, part: Part) -> Merging:
    task, length = part.brief(agents.prompts), lengths.asked_of_merges(part, agents.settings)

    def propose(drafts: Sequence[Draft]) -> Proposal:
        with taught_by(agents.teacher):
            return agents.gather.propose(task, length, drafts)

    def is_too_many(drafts: Sequence[Draft]) -> bool:
        """With nothing to condense them, the guidelines would outgrow any reply."""
        is_long = part.book.select or lengths.of_guidelines(drafts) > _MOST_MERGED_TOKENS
        return bool(is_long) and len(drafts) > _MOST_MERGED

    return Merging(part.guards, propose, is_too_many, agents.settings.concurrency, by_place=True)


def pieces_by_halving(times_too_large: float) -> int:
    return int(2 ** math.ceil(math.log2(max(1, times_too_large))))


def merges_for(settings: Settings, guidelines: float) -> int:
    """The calls that it takes to merge one window of this many guidelines."""
    return pieces_by_halving(guidelines / _MOST_MERGED) if settings.select else 1


def estimate_gathering(settings: Settings, leaves: int, guidelines_a_leaf: float) -> Iterator[Calls]:
    """The tree-gather agent's merges, level by level. Their number allows for no guideline being a repeat."""
    most, listed = guidelines_a_leaf, guidelines_a_leaf * lengths.GUIDELINE
    longest = min(max(listed, lengths.GUIDELINES_AT_MOST * lengths.GUIDELINE), settings.max_prompt_tokens or math.inf)
    frame = lengths.of_signature(signatures.gather.Merge)
    for level in plan(leaves, settings.k):
        merged = min(longest, listed * 2)
        calls = sum(merges_for(settings, len(window) * most) for window in level if len(window) > 1)
        yield Calls("gather", calls, frame + settings.k * listed, merged)
        most *= settings.k
        listed = merged
