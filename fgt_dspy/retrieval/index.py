"""Find the texts nearest to a query, by BM25 over pieces of words."""

import functools
import logging
from collections.abc import Iterable

import bm25s
import numpy as np

from fgt_dspy.retrieval.terms import words_of

# bm25s sets its own logger to DEBUG, which would put a line in the host's log for each index.
logging.getLogger("bm25s").setLevel(logging.NOTSET)


class Index:
    def __init__(self, texts: Iterable[str]) -> None:
        self._ids: dict[str, int] = {"": 0}
        documents = [[self._ids.setdefault(term, len(self._ids)) for term in _terms(text)] or [0] for text in texts]
        self._size = len(documents)
        # A high k1 lets a word count for more when several rows behind a guideline repeat it.
        self._bm25 = bm25s.BM25(k1=4, b=0.9, dtype="float64")
        if documents:
            self._bm25.index((documents, self._ids), show_progress=False)

    def nearest(self, query: str, count: int, among: Iterable[int] | None = None) -> list[int]:
        """The positions of the `count` nearest texts, nearest first, of all or `among` some. Ties go by position."""
        known = [self._ids[term] for term in _terms(query) if term in self._ids]
        # Rounded, so that a last digit which differs between machines cannot change a prompt and break a replay.
        scores = self._bm25.get_scores_from_ids(known).round(6) if known else np.zeros(self._size)
        places = np.arange(self._size) if among is None else np.array(sorted(among), dtype=int)
        return [int(at) for at in places[np.argsort(-scores[places], kind="stable")[:count]]]


def _terms(text: str) -> list[str]:
    return [gram for word in words_of(text) for gram in _grams(f" {word} ")]


@functools.lru_cache(maxsize=65_536)
def _grams(padded: str) -> list[str]:
    """Each run of four characters in a word, counting its two ends. They survive typos and endings."""
    return [padded[start : start + 4] for start in range(max(1, len(padded) - 3))]
