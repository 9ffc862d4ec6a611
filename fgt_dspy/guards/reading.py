"""A guideline's words and labels, for callers that have yet to move to `retrieval.words` and `Guards.labels_in`."""

from collections.abc import Iterable
from typing import NamedTuple

from fgt_dspy import retrieval
from fgt_dspy.guards.facts import LabelFinder


class Reading(NamedTuple):
    words: tuple[str, ...]
    labels: frozenset[str]
    answers: tuple[str, ...]


class Reader:
    def __init__(self, labels: Iterable[str] = ()) -> None:
        self._finder = LabelFinder(labels)

    def read(self, text: str) -> Reading:
        from bm25s.stopwords import STOPWORDS_EN_PLUS

        labels = self._finder.labels_in(text)
        frame = set(retrieval.words(" ".join([*labels, *STOPWORDS_EN_PLUS, "answer choose mentions ticket"])))
        return Reading(tuple(word for word in retrieval.words(text) if word not in frame), labels, tuple(labels))
