"""What the whole data set says about a word or a passage. Nothing is counted before it is asked for.

Evidence(["The printer jams.", "A printer is off."]).rows_with("printer")  # 2
"""

import re
import threading
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from fgt_dspy.text import UNSPACED, fold, language_of

WORD = re.compile(rf"[^\W{UNSPACED}]+|[{UNSPACED}]")
"""A word, or one character of a script with no spaces."""

_LINK = re.compile(r"(?<![!-~])[!-~]*(?:@|://)[!-~]*")
_SAMPLE = 25


def normal(text: str) -> str:
    """`text` with full-width digits and letters, and no-break spaces, in their plain form."""
    return unicodedata.normalize("NFKC", text)


def without_links(text: str) -> str:
    """An address repeats its owner's name in lower case, which would make the name look like a word."""
    return _LINK.sub(" ", text) if "@" in text or "://" in text else text


class Evidence:
    """An index of the distinct questions."""

    def __init__(self, questions: Iterable[str]) -> None:
        self._questions = list({fold(question): question for question in questions}.values())
        self._rows: dict[str, list[int]] | None = None
        self._lower_case: set[str] = set()
        self._lock = threading.Lock()

    def rows_with(self, word: str) -> int:
        return len(self._index().get(word.casefold(), ()))

    def in_lower_case(self, word: str) -> bool:
        """Whether some question writes this word with no capital."""
        self._index()
        return word.lower() in self._lower_case

    def shares(self, words: Sequence[str]) -> bool:
        """Whether two questions or more hold these words in a row."""
        index, wanted = self._index(), f" {' '.join(words).casefold()} "
        rarest, *others = sorted((index.get(word.casefold(), []) for word in words), key=len)
        # Among many rows, a second word rules out most of them far sooner than reading them does.
        rows = set(rarest).intersection(others[0]) if others and len(others[0]) < 100 * len(rarest) else rarest
        holders = (row for row in rows if wanted in spaced(normal(self._questions[row])))
        return next(holders, None) is not None and next(holders, None) is not None

    def share_in(self, language: str) -> float:
        """The share of a sample of the questions that is in this language."""
        sample = self._questions[:: 1 + len(self._questions) // _SAMPLE]
        return sum(language_of(question) == language for question in sample) / max(1, len(sample))

    def _index(self) -> dict[str, list[int]]:
        with self._lock:
            if self._rows is None:
                rows = defaultdict(list)
                for row, question in enumerate(self._questions):
                    written = WORD.findall(text := normal(question))
                    prose = written if (unlinked := without_links(text)) == text else WORD.findall(unlinked)
                    self._lower_case.update(filter(str.islower, prose))
                    for word in set(map(str.casefold, written)):
                        rows[word].append(row)
                self._rows = dict(rows)
            return self._rows


def spaced(text: str) -> str:
    """The words of a text, folded, each between spaces."""
    return f" {' '.join(WORD.findall(text.casefold()))} "
