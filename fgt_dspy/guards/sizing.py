"""Choose the guidelines that fit the size cap."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from fgt_dspy.guards.drafts import Draft, Labels
from fgt_dspy.guidebook.selection import heading_size, size


class _Candidate(NamedTuple):
    place: int
    size: int
    serves: frozenset[str]
    section: str


def fitting(
    drafts: Sequence[Draft], labels: Labels, room: int, pins: Sequence[Draft] | None
) -> tuple[list[Draft], list[Draft]]:
    """The most valuable drafts that fit, with no label given two while another has none, and then those that do not.

    The cut is the last if `pins` are given. Before that, each label keeps one even beyond `room`: a later merge may
    make room for it.
    """
    room -= sum(map(heading_size, {pin.section for pin in pins or ()}))
    pinned = {label for pin in pins or () for label in labels.given_by(pin)}
    ranked = _by_value(drafts, labels)
    order = [each for each in ranked if each.size <= room]

    def missing(kept: list[_Candidate]) -> set[str]:
        return {label for each in order for label in each.serves}.difference(pinned, *(each.serves for each in kept))

    def fill(kept: list[_Candidate], *, seconds: bool) -> list[_Candidate]:
        kept, lacking, taken, sections = kept.copy(), missing(kept), set(kept), {each.section for each in kept}
        left = room - sum(each.size for each in kept) - sum(map(heading_size, sections))
        for each in order:
            first = not lacking.isdisjoint(each.serves)
            cost = each.size if each.section in sections else each.size + heading_size(each.section)
            fits = cost <= left or (first and not seconds and pins is None)
            if each not in taken and fits and (first or seconds or not each.serves):
                kept.append(each)
                sections.add(each.section)
                left, lacking = left - cost, lacking - each.serves
        return kept

    kept = fill([], seconds=True)
    if missing(kept):
        kept = []
        # A later guideline for several labels can make an earlier one needless, which frees room for a further label.
        while (more := _needed(fill(kept, seconds=False), pinned)) != kept:
            kept = more
        kept = kept if missing(kept) else fill(kept, seconds=True)
    places = {each.place for each in kept}
    return [drafts[at] for at in sorted(places)], [drafts[each.place] for each in ranked if each.place not in places]


def _by_value(drafts: Sequence[Draft], labels: Labels) -> list[_Candidate]:
    """A mistake counts double, as it shows what the model lacks. A label's second guideline counts half, and so on."""
    worths = [rule.support + len(rule.wrong) for rule in map(Draft.guideline, drafts)]
    value, seen = {}, Counter[frozenset[str]]()
    for at in sorted(range(len(drafts)), key=lambda at: -worths[at]):
        draft, given = drafts[at], labels.given_by(drafts[at])
        seen[given] += 1
        candidate = _Candidate(at, size(draft.text), labels.served_by(draft), draft.section)
        value[candidate] = worths[at] / (seen[given] if given else 1)
    return sorted(value, key=lambda each: (-value[each], each.size, each.place))


def _needed(kept: list[_Candidate], pinned: set[str]) -> list[_Candidate]:
    """`kept` without the guidelines whose labels all have another, from the last."""
    counts = Counter([*pinned, *(label for each in kept for label in each.serves)])
    for each in kept[::-1]:
        if each.serves and all(counts[label] > 1 for label in each.serves):
            counts.subtract(each.serves)
            kept.remove(each)
    return kept
