"""The cues by which questions find a guideline. They weigh words that the guidelines already have, and add none.

Code cannot tell a name or a password from any other word, so no word passes just because rows have it.

Vocabulary(["A printer goes to Ann."]).cues(["printers", "for", "priya"])    # "for printer"
"""

from collections.abc import Iterable

from fgt_dspy import retrieval


class Vocabulary:
    """The words of some guidelines and their headings, and English function words such as "why" and "not"."""

    def __init__(self, texts: Iterable[str]) -> None:
        from bm25s.stopwords import STOPWORDS_EN_PLUS  # It loads NumPy.

        text = " ".join([*STOPWORDS_EN_PLUS, *texts])
        words = sorted({word for word in retrieval.words_of(text) if not any(map(str.isdigit, word))})
        self._words = set(words)
        self._by_stem = {retrieval.stem(word): word for word in words}

    def known(self, words: Iterable[str]) -> list[str]:
        """Those that it has, in its own spelling: a row's "Billings" is only the guidelines' "billing"."""
        spelled = (word if word in self._words else self._by_stem.get(retrieval.stem(word)) for word in words)
        return [word for word in spelled if word]

    def cues(self, words: Iterable[str]) -> str:
        """Sorted, so that no phrase survives."""
        return " ".join(sorted(self.known(words)))
