"""What the whole data set says about a word or a passage. Nothing is counted before it is asked for.

Evidence(lambda: ["The printer jams.", "A printer is off."]).rows_with("printer")  # 2
"""

import re
import threading
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from fgt_dspy.text import UNSPACED, language_of

WORD = re.compile(rf"[^\W{UNSPACED}]+|[{UNSPACED}]")
"""A word as it is written, or one character of a script with no spaces. Names need their capitals and endings."""

_LINK = re.compile(r"(?<![!-~])[!-~]*(?:@|://)[!-~]*")
_SAMPLE = 25


def normal(text: str) -> str:
    """`text` with full-width digits and letters, and no-break spaces, in their plain form."""
    return unicodedata.normalize("NFKC", text)


def without_links(text: str) -> str:
    """An address repeats its owner's name in lower case, which would make the name look like a word."""
    return _LINK.sub(" ", text) if "@" in text or "://" in text else text


def spaced(text: str) -> str:
    """The words of a text, folded, each between spaces."""
    return f" {' '.join(WORD.findall(text.casefold()))} "


class _Index(NamedTuple):
    texts: list[str]
    rows: dict[str, Sequence[int]]
    lower_case: set[str]


class Evidence:
    """An index of the distinct rows, which `texts` gives when they are first needed."""

    def __init__(self, texts: Callable[[], Iterable[str]]) -> None:
        self._texts = texts
        self._built: _Index | None = None
        self._lock = threading.Lock()

    def rows_with(self, word: str) -> int:
        return len(self._index().rows.get(word.casefold(), ()))

    def in_lower_case(self, word: str) -> bool:
        """Whether some row writes this word with no capital."""
        return word.lower() in self._index().lower_case

    def shares(self, words: Sequence[str]) -> bool:
        """Whether two rows or more hold these words in a row."""
        index, wanted = self._index(), f" {' '.join(words).casefold()} "
        rarest, *others = sorted((index.rows.get(word.casefold(), ()) for word in words), key=len)
        # Among many rows, a second word rules out most of them far sooner than reading them does.
        rows = set(rarest).intersection(others[0]) if others and len(others[0]) < 100 * len(rarest) else rarest
        holders = (row for row in rows if wanted in spaced(normal(index.texts[row])))
        return next(holders, None) is not None and next(holders, None) is not None

    def share_in(self, language: str) -> float:
        """The share of a sample of the rows that is in this language."""
        texts = self._index().texts
        sample = texts[:: 1 + len(texts) // _SAMPLE]
        return sum(language_of(text) == language for text in sample) / max(1, len(sample))

    def _index(self) -> _Index:
        with self._lock:
            self._built = self._built or _index(list(self._texts()))
            return self._built


def _index(texts: list[str]) -> _Index:
    rows: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
    lower_case: set[str] = set()
    for row, text in enumerate(map(normal, texts)):
        written, unlinked = WORD.findall(text), without_links(text)
        prose = written if unlinked == text else WORD.findall(unlinked)
        lower_case.update(filter(str.islower, prose))
        for word in set(map(str.casefold, written)):
            rows[word].append(row)
    return _Index(texts, dict(rows), lower_case)
