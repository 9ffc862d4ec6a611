"""Which texts look alike: their words and stems, and BM25 over pieces of words. No model is called here."""

import functools
import logging
import re
import unicodedata
from collections.abc import Iterable

from fgt_dspy.text import TOKEN, UNSPACED, split

_PAIR = re.compile(rf"(?=([{UNSPACED}]{{2}}))")
_LONGEST_WORD = 50


def words(text: str) -> list[str]:
    """The stems of the words, and the numbers. Scripts with no spaces give each character, and at the end each pair."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    stems = [stem(token) for token in TOKEN.findall(text) if len(token) > 1 or token.isalnum()]
    return stems + _PAIR.findall(text)


@functools.lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    """A lower-case word less its English ending."""
    import snowballstemmer  # type: ignore[import-untyped, unused-ignore]

    if len(word) > _LONGEST_WORD or word[-1:].isdigit():
        return word
    # A stemmer holds the word that it works on, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


def words_of(text: str) -> list[str]:
    """The words in lower case, with their endings. Scripts with no spaces give each character and each pair."""
    text = unicodedata.normalize("NFKC", text).casefold()
    return split(text) + _PAIR.findall(text)


class Index:
    def __init__(self, texts: Iterable[str]) -> None:
        import bm25s  # It loads NumPy, which takes a while.

        # It sets its own logger to DEBUG, which would put a line in the host's log for each index.
        logging.getLogger("bm25s").setLevel(logging.NOTSET)
        self._ids: dict[str, int] = {"": 0}
        documents = [[self._ids.setdefault(term, len(self._ids)) for term in _terms(text)] or [0] for text in texts]
        self._size = len(documents)
        # A high k1 lets a word count for more when several rows behind a guideline repeat it.
        self._bm25 = bm25s.BM25(k1=4, b=0.9, dtype="float64")
        if documents:
            self._bm25.index((documents, self._ids), show_progress=False)

    def nearest(self, query: str, count: int, among: Iterable[int] | None = None) -> list[int]:
        """The positions of the `count` nearest texts, nearest first, of all or `among` some. Ties go by position."""
        import numpy as np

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
