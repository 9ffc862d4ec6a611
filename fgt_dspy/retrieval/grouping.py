"""Deal texts into groups of bounded size, so that those which look alike share one.

The texts are halved again and again, each time along the line between two clusters (bisecting 2-means). Every sum is
of whole numbers, so each machine makes the same groups.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from fgt_dspy.retrieval.terms import words_of

_STEM, _MOST_STEMS, _PASSES, _SCALE = 5, 100, 6, 1000

Whole = NDArray[np.int64]


def group_alike(texts: Sequence[str], most: int, sizes: Sequence[int] = (), room: int = 0) -> list[list[int]]:
    """The positions of the texts, in even groups of at most `most`. Neighbouring groups are alike too.

    With `sizes`, a group's also add up to at most `room`, unless it is a single text.
    """
    ids: dict[str, int] = {}
    stems = [
        list(dict.fromkeys(word[:_STEM] for word in words_of(text) if not word.isdigit()))[:_MOST_STEMS]
        for text in texts
    ]
    terms = np.array([ids.setdefault(stem, len(ids)) for each in stems for stem in each], dtype=np.int64)
    owners = np.repeat(np.arange(len(texts)), [len(each) for each in stems])
    # A stem that no other text has says nothing of likeness.
    rarity = [0 if count == 1 else round(16 * math.log(len(texts) / count)) for count in np.bincount(terms).tolist()]
    weights = np.array(rarity, dtype=np.int64)[terms]
    norms = np.sqrt(np.bincount(owners, weights * weights, len(texts)) + 1)
    weights = (_SCALE * weights / norms[owners]).astype(np.int64)
    loads = np.array(sizes if room else np.zeros(len(texts)), dtype=np.int64)

    def halve(members: Whole, owners: Whole, terms: Whole, weights: Whole) -> Iterator[list[int]]:
        groups = min(len(members), max(-(-len(members) // most), -(-int(loads[members].sum()) // (room or 1))))
        if groups < 2:
            yield members.tolist()
            return
        terms = np.unique(terms, return_inverse=True)[1]
        first = _first_half(owners, terms, weights, len(members), len(members) * (groups // 2) // groups)
        for side in (first, ~first):
            kept = side[owners]
            yield from halve(members[side], (np.cumsum(side) - 1)[owners[kept]], terms[kept], weights[kept])

    return list(halve(np.arange(len(texts)), owners, terms, weights)) if texts else []


def _first_half(owners: Whole, terms: Whole, weights: Whole, count: int, size: int) -> NDArray[np.bool_]:
    """Which `size` of `count` texts go together. It starts from the stem that best tells some from the others."""
    holders = np.bincount(terms, minlength=1)
    lead = np.bincount(terms, weights, 1) * (count - holders)
    scores = np.bincount(owners, weights * (terms == lead.argmax()), count)
    first = scores > 0
    for _ in range(_PASSES):
        inside = first[owners]
        centres = [np.bincount(terms[side], weights[side], len(holders)).astype(np.int64) for side in (inside, ~inside)]
        pull = centres[0] // max(1, first.sum()) - centres[1] // max(1, count - first.sum())
        scores = np.bincount(owners, weights * pull[terms], count)
        first = np.zeros(count, dtype=bool)
        first[np.argsort(-scores, kind="stable")[:size]] = True
    return first
