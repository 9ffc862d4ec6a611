"""Choose the guidelines that one question is given, from a guidebook that is larger than a prompt."""

import functools
from collections.abc import Sequence

from fgt_dspy import retrieval
from fgt_dspy.guidebook.guideline import Guideline
from fgt_dspy.text import count_tokens


def nearest_guidelines(guidelines: Sequence[Guideline], question: str, count: int) -> list[Guideline]:
    """The `count` nearest to a question, nearest first, by their texts and their cues."""
    index = _index(tuple((rule.text, rule.cues) for rule in guidelines))
    return [guidelines[at] for at in index.nearest(question, count)]


def select(guidelines: Sequence[Guideline], question: str, count: int, room: int | None) -> list[Guideline]:
    """The pinned and general guidelines, which never change and so come first, then the nearest that fit `room`."""
    pinned = [rule for rule in guidelines if rule.pinned]
    general = [rule for rule in guidelines if rule.general and not rule.pinned]
    nearest = nearest_guidelines([rule for rule in guidelines if not (rule.pinned or rule.general)], question, count)
    if room is None:
        return [*pinned, *general, *nearest]
    room -= sum(map(_size, pinned))
    general = _fitting(general, room // 2)  # They must not crowd out what the question is about.
    return [*pinned, *general, *_fitting(nearest, room - sum(map(_size, general)))]


@functools.lru_cache(maxsize=16)
def _index(guidelines: tuple[tuple[str, str], ...]) -> "retrieval.Index":
    return retrieval.Index(f"{text} {cues}" for text, cues in guidelines)


def _size(rule: Guideline) -> int:
    return count_tokens(f"\n- {rule.text}")


def _fitting(guidelines: Sequence[Guideline], room: int) -> list[Guideline]:
    kept = []
    for rule in guidelines:
        if (size := _size(rule)) <= room:
            kept.append(rule)
            room -= size
    return kept
