"""Shorten rows to the part that tells them apart, by leaving out wording that many of them share."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from fgt_dspy.text import UNSPACED, shorten

_WORD = re.compile(rf"[^\W{UNSPACED}]+\s*|\S\s*")
_RUN = 12
"""The words and marks in a row that must recur to count as shared. A mere turn of phrase is shorter."""
_SAMPLE = 40


class Excerpts:
    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = list(dict.fromkeys(texts))

    def of(self, text: str, width: int) -> str:
        """One line of at most `width` characters. A text that fits is whole, and "…" marks what is left out."""
        if len(text) <= width:
            return shorten(text, width)
        words = _WORD.findall(text)
        pieces, shared_until = list[str](), 0
        for at, word in enumerate(words):
            if tuple(words[at : at + _RUN]) in self._shared:
                shared_until = at + _RUN
            if at >= shared_until:
                pieces.append(word)
            elif pieces[-1:] != [" … "]:
                pieces.append(" … ")
            if len(pieces) > width:
                break
        return shorten(text if pieces == [" … "] else "".join(pieces), width)

    @cached_property
    def _shared(self) -> set[tuple[str, ...]]:
        """The runs of words that a quarter of the texts have, so that a file may mix several preambles."""
        sample = self._texts[:: 1 + len(self._texts) // _SAMPLE]
        counts: Counter[tuple[str, ...]] = Counter()
        for words in map(_WORD.findall, sample):
            counts.update({tuple(words[at : at + _RUN]) for at in range(len(words) - _RUN + 1)})
        return {run for run, count in counts.items() if count >= max(2, len(sample) / 4)}
