"""Choose the guidelines that one question is given, from a guidebook that is larger than a prompt."""

import functools
from collections.abc import Iterable, Sequence

from fgt_dspy import retrieval
from fgt_dspy.guidebook.guideline import Guideline
from fgt_dspy.text import count_tokens


class Vocabulary:
    """The words of some guidelines and their headings, and English function words such as "why" and "not".

    Only these can be cues. Code cannot tell a name or a password from other words, so none passes because rows have it.
    """

    def __init__(self, texts: Iterable[str]) -> None:
        from bm25s.stopwords import STOPWORDS_EN_PLUS  # It loads NumPy.

        text = " ".join([*STOPWORDS_EN_PLUS, *texts])
        self._words = {word for word in retrieval.words_of(text) if not any(map(str.isdigit, word))}
        self._by_stem = {retrieval.stem(word): word for word in sorted(self._words)}

    def cues(self, words: Iterable[str]) -> list[str]:
        """Those that it has, sorted so that no phrase survives, and in its own spelling: "Billings" is "billing"."""
        spelled = (word if word in self._words else self._by_stem.get(retrieval.stem(word)) for word in words)
        return sorted(filter(None, spelled))


@functools.lru_cache(maxsize=4096)
def size(text: str) -> int:
    """The tokens that a guideline adds to the prompt."""
    return count_tokens(f"\n- {text}")


def heading_size(section: str) -> int:
    return count_tokens(f"\n\n## {section}") if section else 0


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
    texts = (" ".join([section, text, *vocabulary.cues(cues.split())]) for section, text, cues in guidelines)
    return retrieval.Index(texts)


def _size(guidelines: Sequence[Guideline], places: Sequence[int]) -> int:
    headings = {guidelines[at].section for at in places}
    return sum(map(heading_size, headings)) + sum(size(guidelines[at].text) for at in places)


def _fitting(guidelines: Sequence[Guideline], places: Sequence[int], room: int) -> list[int]:
    kept: list[int] = []
    for at in places:
        if _size(guidelines, [*kept, at]) <= room:
            kept.append(at)
    return kept
