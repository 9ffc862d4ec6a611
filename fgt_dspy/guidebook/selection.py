"""Choose the guidelines that one question is given, from a guidebook that is larger than a prompt."""

import functools
from collections.abc import Sequence

from fgt_dspy import retrieval
from fgt_dspy.guidebook.cues import Vocabulary
from fgt_dspy.guidebook.guideline import Guideline
from fgt_dspy.text import count_tokens


def nearest_guidelines(guidelines: Sequence[Guideline], question: str, count: int) -> list[Guideline]:
    """The `count` nearest to a question, nearest first, by their texts and their cues."""
    return [guidelines[at] for at in _index_of(guidelines).nearest(question, count)]


def select(guidelines: Sequence[Guideline], question: str, count: int, room: int | None) -> list[Guideline]:
    """The pinned and general guidelines, which never change and so come first, then the nearest that fit `room`.

    Each of the two parts is in the guidebook's order, since an earlier guideline may override a later one.
    """
    pinned = [at for at, rule in enumerate(guidelines) if rule.pinned]
    general = [at for at, rule in enumerate(guidelines) if rule.general and not rule.pinned]
    others = set(range(len(guidelines))).difference(pinned, general)
    nearest = _index_of(guidelines).nearest(question, count, others)
    if room is not None:
        room -= _size(guidelines, pinned)
        general = _fitting(guidelines, general, room // 2)  # They must not crowd out what the question is about.
        nearest = _fitting(guidelines, nearest, room - _size(guidelines, general))
    chosen = [guidelines[at] for at in (*sorted(pinned + general), *sorted(nearest))]
    return sorted(chosen, key=lambda rule: bool(rule.section))  # One with no heading must not fall under another's.


def _index_of(guidelines: Sequence[Guideline]) -> "retrieval.Index":
    return _index(tuple((rule.section, rule.text, rule.cues) for rule in guidelines))


@functools.lru_cache(maxsize=16)
def _index(guidelines: tuple[tuple[str, str, str], ...]) -> "retrieval.Index":
    """Only cues that may ship are used, so that what was measured is what ships."""
    vocabulary = Vocabulary(f"{section} {text}" for section, text, _ in guidelines)
    return retrieval.Index(f"{section} {text} {vocabulary.cues(cues.split())}" for section, text, cues in guidelines)


def _size(guidelines: Sequence[Guideline], places: Sequence[int]) -> int:
    headings = {guidelines[at].section for at in places} - {""}
    lines = [*(f"\n\n## {heading}" for heading in headings), *(f"\n- {guidelines[at].text}" for at in places)]
    return sum(map(_tokens, lines))


_tokens = functools.lru_cache(maxsize=4096)(count_tokens)


def _fitting(guidelines: Sequence[Guideline], places: Sequence[int], room: int) -> list[int]:
    kept: list[int] = []
    for at in places:
        if _size(guidelines, [*kept, at]) <= room:
            kept.append(at)
    return kept
