"""Find, with no model, the rows of a pool that a guidebook is least likely to settle, spread over their subjects.

One strange row is as likely a typo or a name as a new subject. A subject shows as a word, or a pair of words, that
recurs and whose rows are all strange. So terms are ranked, and each gives its strangest row.
"""

import heapq
from array import array
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from fgt_dspy import retrieval

Weights = NDArray[np.float64]

_MOST_TERMS = 600
"""Of one text, which bounds the memory that long documents take."""
_FAINT = 0.05
"""A term that points to a guideline less than this is filler. Leaving it out saves most of the work."""
_IMAGINED_ROWS = 8
"""Ordinary rows added to each term's own, so that a rare term must be all the stranger to rank."""
_DISCOUNT = 0.5
"""What is left of the weight of a subject's rows each time that one of them is taken."""


class Pool:
    """`known` has, for each guideline, its text and then the inputs behind it."""

    def __init__(self, texts: Sequence[str], known: Sequence[Sequence[str]]) -> None:
        self._size = len(texts)
        self._ids: dict[str, int] = {}
        terms, lengths = array("i"), []
        for text in texts:
            own = [self._ids.setdefault(term, len(self._ids)) for term in self._terms(text)]
            terms.extend(own)
            lengths.append(len(own))
        rows = np.repeat(np.arange(self._size, dtype=np.int32), lengths)
        self._counts = np.bincount(terms, minlength=len(self._ids))
        self._starts = np.concatenate([[0], np.cumsum(self._counts)])
        self._rows_by_term = rows[np.argsort(terms, kind="stable")]
        best, second = self._likeness(known)
        self.unfamiliar = _surprise(best / np.sqrt(np.array(lengths) + 1))
        """High for a row that is like no guideline."""
        self.divided = _surprise(-second / (best + 1))
        """High for a row that is as like one guideline as another."""

    def spread(self, weights: Weights, count: int, among: Collection[int]) -> list[int]:
        """The positions of `count` of the rows `among`: heavy ones, on as many subjects as can be."""
        weights, free = weights.copy(), np.isin(np.arange(self._size), list(among))
        values = np.add.reduceat(weights[self._rows_by_term], self._starts[:-1]) / (self._counts + _IMAGINED_ROWS)
        waiting = [(-round(values[term], 6), term) for term in np.flatnonzero(self._counts > 1).tolist()]
        heapq.heapify(waiting)
        taken: list[int] = []
        while waiting and len(taken) < min(count, len(among)):
            before, term = heapq.heappop(waiting)
            rows = self._holders(term)
            offered = rows[free[rows]]
            if not len(offered):
                continue
            # Weights only fall, so a term that is still worth what it was is worth the most.
            value = round(weights[rows].sum() / (len(rows) + _IMAGINED_ROWS), 6)
            if value >= -before - 1e-5:
                taken.append(int(offered[weights[offered].argmax()]))
                free[taken[-1]] = False
                weights[rows] *= _DISCOUNT
            heapq.heappush(waiting, (-value, term))
        loners = [int(row) for row in np.argsort(-weights, kind="stable") if free[row]]
        return [*taken, *loners][:count]

    def _terms(self, text: str) -> list[str]:
        stems = [stem for stem in retrieval.words(text) if not stem[0].isdigit()]
        return list(dict.fromkeys([*stems, *map(" ".join, pairwise(stems))]))[:_MOST_TERMS]

    def _holders(self, term: int) -> NDArray[np.int32]:
        return self._rows_by_term[self._starts[term] : self._starts[term + 1]]

    def _likeness(self, known: Sequence[Sequence[str]]) -> tuple[Weights, Weights]:
        """How like each row is to its nearest guideline, and to the next. A term counts as far as it is one's own."""
        # A guideline's own words count twice: they were chosen to name its subject.
        profiles = [Counter(term for text in (texts[0], *texts) for term in self._terms(text)) for texts in known]
        totals: Counter[str] = Counter()
        for profile in profiles:
            totals.update(profile)
        rarity = np.log(self._size / self._counts)
        best, second = np.zeros(self._size), np.zeros(self._size)
        for profile in profiles:
            likeness = np.zeros(self._size)
            for name, times in profile.items():
                share = (times - 0.5) / (totals[name] + 1)
                if name in self._ids and share > _FAINT:
                    likeness[self._holders(self._ids[name])] += share * rarity[self._ids[name]]
            best, second = np.maximum(best, likeness), np.maximum(second, np.minimum(best, likeness))
        return best, second


def _surprise(scores: Weights) -> Weights:
    """How rare so low a score is: 0 for the highest, and about 4.6 for one in a hundred. Equal scores get the same."""
    scores = scores.round(6)  # So that a last digit, which differs between machines, changes no choice.
    as_low = np.searchsorted(np.sort(scores), scores, side="right")
    return np.asarray(np.log(len(scores) / as_low))
