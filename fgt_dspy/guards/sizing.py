"""Choose the guidelines that fit the size cap."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from fgt_dspy.text import count_tokens


def size(text: str) -> int:
    """The tokens that a guideline adds to the prompt."""
    return count_tokens(f"\n- {text}")


def heading_size(section: str) -> int:
    return count_tokens(f"\n\n## {section}") if section else 0


class Candidate(NamedTuple):
    size: int
    worth: int
    gives: frozenset[str]
    serves: frozenset[str]
    """The labels that it is a guideline for, whether or not it names them."""
    section: str = ""


def fitting(candidates: Sequence[Candidate], room: int, *, final: bool, served: Collection[str] = ()) -> set[int]:
    """The positions of the most valuable guidelines that fit, with no label given two while another has none.

    `served` labels have a pinned guideline. Unless the cut is `final`, each label keeps one even beyond `room`: a
    later merge may make room for it.
    """
    order = [index for index in by_value(candidates) if candidates[index].size <= room]
    wanted = {label for index in order for label in candidates[index].serves}.difference(served)

    def missing(kept: Iterable[int]) -> set[str]:
        return wanted.difference(*(candidates[index].serves for index in kept))

    def fill(kept: list[int], *, seconds: bool = True, beyond: bool = False) -> list[int]:
        sections = {candidates[index].section for index in kept}
        left = room - sum(candidates[index].size for index in kept) - sum(map(heading_size, sections))
        lacking, taken, added = missing(kept), set(kept), []
        for index in order:
            each = candidates[index]
            first = not lacking.isdisjoint(each.serves)
            cost = each.size if each.section in sections else each.size + heading_size(each.section)
            fits = cost <= left or (beyond and first)
            if index not in taken and fits and (first or seconds or not each.serves):
                added.append(index)
                sections.add(each.section)
                left -= cost
                lacking -= each.serves
        return kept + added

    kept = fill([])
    if not missing(kept):
        return set(kept)
    kept = []
    # A later guideline for several labels can make an earlier one needless, which frees room for a further label.
    while (more := _needed(fill(kept, seconds=False, beyond=not final), candidates, served)) != kept:
        kept = more
    return set(kept if missing(kept) else fill(kept))


def by_value(candidates: Sequence[Candidate]) -> list[int]:
    """A label's second guideline counts half and its third a third."""
    value, seen = {}, Counter[frozenset[str]]()
    for index in sorted(range(len(candidates)), key=lambda index: -candidates[index].worth):
        each = candidates[index]
        seen[each.gives] += 1
        value[index] = each.worth / (seen[each.gives] if each.gives else 1)
    return sorted(value, key=lambda index: (-value[index], candidates[index].size, index))


def _needed(kept: list[int], candidates: Sequence[Candidate], served: Collection[str]) -> list[int]:
    """`kept` without the guidelines whose labels all have another, from the last."""
    counts = Counter([*served, *(label for index in kept for label in candidates[index].serves)])
    needless = set()
    for index in reversed(kept):
        serves = candidates[index].serves
        if serves and all(counts[label] > 1 for label in serves):
            counts.subtract(serves)
            needless.add(index)
    return [index for index in kept if index not in needless]
