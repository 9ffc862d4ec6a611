"""Give a guideline that the teacher wrote the rows that it really decides."""

import functools
import math
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Literal

from fgt_dspy import retrieval
from fgt_dspy.agents.page_replies import Written
from fgt_dspy.data import Row
from fgt_dspy.guidebook import Guideline
from fgt_dspy.learning.evidence import classes_in
from fgt_dspy.learning.paging import Pager

MOST_CITED = 10
"""The teacher cites this many rows for a guideline that decides more."""


def sourced(
    pager: Pager, kind: Literal["g", "r"], written: Written, page: Sequence[Row], wrong: Collection[int] = ()
) -> Guideline:
    """A guideline with the rows that it cites, less those with none of its labels. Failing those, code finds some."""
    named = pager.part.guards.labels_in(written.text)
    cited = [page[number - 1] for number in dict.fromkeys(written.cited) if 1 <= number <= len(page)]
    rows = [row for row in cited if not named or classes_in(row.label, named)]
    sampled = len(cited) == MOST_CITED
    if not rows and (named or not pager.classes):
        rows = _sharing_words(written.text, [row for row in page if not named or classes_in(row.label, named)], page)
        sampled = bool(rows)
    ids = {row.id for row in rows}
    answered = ids & pager.attempts.keys()
    missed = ids.intersection(wrong) | {number for number in answered if not pager.attempts[number].correct}
    sources = {"wrong": missed, "right": answered - missed, "read": ids - answered - missed}
    rule = Guideline.drawn(kind, written.text, written.section, **{n: tuple(sorted(x)) for n, x in sources.items()})
    return rule.updated(sampled=sampled)


def _sharing_words(text: str, candidates: Sequence[Row], page: Sequence[Row]) -> list[Row]:
    """The candidates that share a text's words about as well as any row of the page. Rare words count most."""
    own = stems(text)
    counts = Counter(stem for row in page for stem in own & stems(row.input))
    scores = {
        row.id: sum(math.log((len(page) + 1) / counts[x]) for x in sorted(own & stems(row.input))) for row in page
    }
    best = max(scores.values())
    return [row for row in candidates if scores[row.id] and 2 * scores[row.id] >= best]


@functools.lru_cache(maxsize=4096)
def stems(text: str) -> frozenset[str]:
    return frozenset(retrieval.words(text))
