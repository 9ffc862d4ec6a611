"""What the whole data set says about a word or a passage. Nothing is counted before it is asked for."""

import functools
import re
import threading
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import islice

from fgt_dspy.guards.facts import normal
from fgt_dspy.text import fold, language_of, split

_LINK = re.compile(r"(?<![!-~])[!-~]*(?:@|://)[!-~]*")
_MARK = re.compile(r"(?=\W)[\u0300-\u036f\u0900-\u0dff]")
_LOW_LINE = "\u02cd"  # It looks like an underscore, but is a letter.
_ROUND = re.compile(r"\d{1,2}(?:0+|0?(?:[ .]000)+)|\d{1,3}00+(?:[-–]\d{1,3}00+)?")
_NEVER_NAMES = (
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june july august "
    "september october november december when whenever if for where the a an do never always use treat check answer "
    "please in on to"
)


def words_in(text: str) -> list[str]:
    """Words as they are written. The handle priya_nair is one, or it would make "Priya" look like a common word.

    Indic words part at their vowel signs: those scripts have no capitals, so only a short passage shows a name.
    """
    return split((text if text.isascii() else _MARK.sub(" ", text)).replace("_", _LOW_LINE))


def spaced(text: str) -> str:
    """The words of a text, folded, each between spaces."""
    return f" {' '.join(words_in(text.casefold()))} "


def without_links(text: str) -> str:
    """An address repeats its owner's name in lower case, which would make the name look like a word."""
    return _LINK.sub(" ", text) if "@" in text or "://" in text else text


def is_answer(label: str) -> bool:
    """Whether a label is short. A long one is prose, and may hold anything that an input may."""
    return len(label.split()) <= 4 and len(label) <= 60


class Corpus:
    """The examples' inputs, labels and feedback, by row, and the texts whose words are `allowed` anywhere."""

    def __init__(
        self,
        questions: Mapping[int, str],
        labels: Mapping[int, Collection[str]],
        feedback: Mapping[int, str],
        allowed: Collection[str],
    ) -> None:
        self.questions, self.labels, self._feedback = questions, labels, feedback
        # A long label of one row may be a note typed in the wrong column, so it vouches for nothing but its whole self.
        long = Counter(label for each in labels.values() for label in each if not is_answer(label))
        self.lone_classes = [text for text in allowed if long[text] == 1]
        self.allowed = fold(normal("\n".join(text for text in allowed if long[text] != 1)))
        self.allowed_passages = spaced(self.allowed)
        self.allowed_words = {*words_in(self.allowed.replace("_", " ")), *_NEVER_NAMES.split()}
        self._texts: list[str] = []
        self._rows: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
        self._lower_case: set[str] = set()
        self._indexing = threading.Lock()

    def prose(self, row: int) -> str:
        labels = (label for label in self.labels.get(row, ()) if not is_answer(label))
        return normal("\n".join(filter(None, (self.questions.get(row), *labels, self._feedback.get(row)))))

    def is_public(self, text: str) -> bool:
        """A round number is a threshold, not an account."""
        return fold(text) in self.allowed or bool(_ROUND.fullmatch(text))

    def is_rare(self, text: str) -> bool:
        return text.casefold() not in self.allowed_words and not self.shares(text)

    def is_common_noun(self, word: str) -> bool:
        """Whether it is allowed, or some row writes it with no capital."""
        self._index()
        return word.casefold() in self.allowed_words or word.lower() in self._lower_case

    def rows_with(self, word: str) -> Sequence[int]:
        self._index()
        return self._rows.get(word.casefold(), ())

    def shares(self, text: str) -> bool:
        """Whether two rows or more hold the words of this text in a run."""
        wanted = spaced(text)
        rarest, *others = sorted(map(self.rows_with, wanted.split() or [""]), key=len)
        if not others:
            return len(rarest) > 1
        # Among many rows, a second word rules out most of them far sooner than reading them does.
        rows = set(rarest).intersection(others[0]) if len(others[0]) < 100 * len(rarest) else rarest
        holders = (row for row in rows if wanted in spaced(self._texts[row]))
        return len(list(islice(holders, 2))) == 2

    @functools.cached_property
    def is_german(self) -> bool:
        self._index()
        sample = self._texts[:: 1 + len(self._texts) // 25]
        return 3 * sum(language_of(text) == "de" for text in sample) > len(sample)

    def _index(self) -> None:
        with self._indexing:
            if self._texts:
                return
            # A customer who sends one message twice has still written only once.
            distinct = {fold(question): row for row, question in self.questions.items()}
            self._texts = list(map(self.prose, distinct.values()))
            for row, text in enumerate(self._texts):
                written, unlinked = words_in(text), without_links(text)
                self._lower_case.update(filter(str.islower, written if unlinked == text else words_in(unlinked)))
                for word in set(map(str.casefold, written)):
                    self._rows[word].append(row)
