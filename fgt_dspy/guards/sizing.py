"""Choose the guidelines that fit the size cap."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from fgt_dspy.text import count_tokens


def cap_tokens(text: str) -> int:
    """A text's tokens, as the cap counts them."""
    return count_tokens(text)


def size(text: str) -> int:
    """The tokens that a guideline adds to the prompt."""
    return cap_tokens(f"\n- {text}")


class Candidate(NamedTuple):
    size: int
    worth: int
    answers: tuple[str, ...]
    serves: frozenset[str]
    """The labels that it is a guideline for."""


def fitting(candidates: Sequence[Candidate], room: int, *, final: bool, served: Collection[str] = ()) -> set[int]:
    """The positions of the most valuable guidelines that fit, with no label given two while another has none.

    `served` labels have a pinned guideline. Unless the cut is `final`, each label keeps one even beyond `room`: a
    later merge may make room for it.
    """
    order = [index for index in by_value(candidates) if candidates[index].size <= room]
    wanted = {label for index in order for label in candidates[index].serves}.difference(served)

    def missing(kept: Iterable[int]) -> set[str]:
        return wanted.difference(*(candidates[index].serves for index in kept))

    def fill(kept: list[int], offered: Iterable[int], *, seconds: bool = True, beyond: bool = False) -> list[int]:
        left, lacking, taken = room - sum(candidates[index].size for index in kept), missing(kept), set(kept)
        for index in offered:
            each = candidates[index]
            first = not lacking.isdisjoint(each.serves)
            if (
                index not in taken
                and (each.size <= left or (beyond and first))
                and (first or seconds or not each.serves)
            ):
                kept, left = [*kept, index], left - each.size
                lacking -= each.serves
        return kept

    kept = fill([], order)
    if not missing(kept):
        return set(kept)
    kept = []
    # A later guideline for several labels can make an earlier one needless, which frees room for a further label.
    while (more := _needed(fill(kept, order, seconds=False, beyond=not final), candidates, served)) != kept:
        kept = more
    return set(kept if missing(kept) else fill(kept, order))


def by_value(candidates: Sequence[Candidate]) -> list[int]:
    """A label's second guideline counts half and its third a third."""
    value, seen = {}, Counter[tuple[str, ...]]()
    for index in sorted(range(len(candidates)), key=lambda index: -candidates[index].worth):
        each = candidates[index]
        seen[each.answers] += 1
        value[index] = each.worth / (seen[each.answers] if each.answers else 1)
    return sorted(value, key=lambda index: (-value[index], candidates[index].size, index))


def _needed(kept: list[int], candidates: Sequence[Candidate], served: Collection[str]) -> list[int]:
    """`kept` without the guidelines whose labels all have another, from the last."""
    counts = Counter([*served, *(label for index in kept for label in candidates[index].serves)])
    needless = set()
    for index in reversed(kept):
        if (serves := candidates[index].serves) and all(counts[label] > 1 for label in serves):
            counts.subtract(serves)
            needless.add(index)
    return [index for index in kept if index not in needless]
