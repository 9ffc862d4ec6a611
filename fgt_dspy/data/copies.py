"""Which texts are copies or near-copies of each other, in linear time.

A near-copy has other punctuation, a greeting, a typo or a few more words. One word in the place of another is a value
filled into a template, as in "a taxi for $40" and "a taxi for $400", and makes another text. Only texts that share
several words which hardly any other has may differ in that way too, as a resent letter does in its reference number.
"""

import sys
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations

from rapidfuzz.distance import OSA, Indel

from fgt_dspy.data.row import Row
from fgt_dspy.text import TOKEN, fold

_PUNCTUATION = ".,;:!?…\"'`“”‘’«»¿¡_。、，！？「」"
_IGNORED = frozenset([*_PUNCTUATION, "re", "fw", "fwd", "hi", "hello", "please", "pls", "thanks"])
_MOST_EDITS = 8
_SHARED_PER_EDIT = 3
_RARE = 5  # A word is rare if at most this many different texts have it.
_RARE_SHARED = 6
_MOST_SWAPPED = 2
_LARGEST_FAMILY = 50

Words = tuple[str, ...]


def families(texts: Iterable[str]) -> list[int]:
    """For each text, the position of the first that is a copy or near-copy of it, which may be its own."""
    distinct: dict[Words, Words] = {}
    given = [distinct.setdefault(words, words) for words in map(_words, texts)]
    corpus = _Corpus(sorted(distinct))  # So that a file's order plays no part.
    # Each of "a b c d", "a b c d e", "a b c d e f"… is near the next. The limit keeps them from becoming one.
    largest = min(_LARGEST_FAMILY, max(_RARE, len(distinct) // 4))
    sets = _linked(len(distinct), (pair for pair in corpus.candidates() if corpus.are_near(*pair)), largest)
    family = {corpus.texts[number]: members[0] for members in sets for number in members}
    first: dict[int, int] = {}
    return [first.setdefault(family[words], position) for position, words in enumerate(given)]


def _words(text: str) -> Words:
    return tuple(sys.intern(word) for word in TOKEN.findall(text.casefold()) if word not in _IGNORED) or (fold(text),)


def conflicting_twins(rows: Iterable[Row]) -> list[list[Row]]:
    """Groups of rows with one input and different labels. `Yes` and `yes` do not conflict, nor does a missing label."""
    twins = defaultdict(list)
    for row in rows:
        if row.label:
            twins[hash(fold(row.input))].append(row)  # A hash saves holding a copy of every input.
    return [group for group in twins.values() if len(group) > 1 and len({fold(row.label) for row in group}) > 1]


def overlap(train: Iterable[Row], test: Iterable[Row]) -> list[Row]:
    """The test rows that are as good as trained on, as in `leaked = overlap(train, test)`.

    Args:
        train: The rows that were learned from.
        test: A row is found if it copies one of them, or nearly does and has its label or none.
    """
    train, test = list(train), list(test)
    if not train or not test:
        return []
    family = families(row.input for row in (*train, *test))
    inputs = {hash(fold(row.input)) for row in train}
    # With "not" added and another label, a row is a new case and a fair test.
    taught = {(number, label) for number, row in zip(family, train, strict=False) for label in (fold(row.label), "")}
    tested = zip(family[len(train) :], test, strict=True)
    return [row for number, row in tested if (number, fold(row.label)) in taught or hash(fold(row.input)) in inputs]


def inseparable(rows: Sequence[Row]) -> list[list[int]]:
    """The rows' positions, in sets that no split may part: copies, near-copies and the rows of one group."""
    first: dict[str, int] = {}
    copies = enumerate(families(row.input for row in rows))
    groups = ((at, first.setdefault(fold(row.group), at)) for at, row in enumerate(rows) if row.group)
    return _linked(len(rows), chain(copies, groups), largest=len(rows))


def _linked(count: int, pairs: Iterable[tuple[int, int]], largest: int) -> list[list[int]]:
    """The numbers below `count`, in the sets that these pairs join. No set grows past `largest`."""
    sets = [[number] for number in range(count)]
    for a, b in pairs:
        small, large = sorted((sets[a], sets[b]), key=len)
        if small is not large and len(small) + len(large) <= largest:
            large += small
            for number in small:
                sets[number] = large
    return sorted(sorted(members) for number, members in enumerate(sets) if members[0] == number)


class _Corpus:
    """The different texts, and how many of them hold each word."""

    def __init__(self, texts: list[Words]) -> None:
        self.texts = texts
        self.holders = Counter(word for text in texts for word in set(text))
        rare = {word for word, count in self.holders.items() if count <= _RARE and word.isalpha()}
        self.has_rare = [not rare.isdisjoint(text) for text in texts]

    def candidates(self) -> Iterator[tuple[int, int]]:
        """A few pairs for each text: it and the next that has the same two of its four rarest words."""
        import numpy as np

        keys, owners = array("q"), array("I")
        for owner, text in enumerate(self.texts):
            shared = sorted((self.holders[word], word) for word in set(text) if self.holders[word] > 1)
            for pair in combinations(shared[:4], 2):
                keys.append(hash(pair))
                owners.append(owner)
        order = np.argsort(keys, kind="stable")
        by_key, by_owner = np.array(keys)[order], np.array(owners, dtype=np.int64)[order]
        # Each of "a b x" and "a b y" may be near "a b" and not near the other.
        count = len(self.texts)
        pairs = [(by_owner[:-step] * count + by_owner[step:])[by_key[:-step] == by_key[step:]] for step in (1, 2)]
        return (divmod(int(pair), count) for pair in np.unique(np.concatenate(pairs)))

    def are_near(self, first: int, second: int) -> bool:
        a, b = self.texts[first], self.texts[second]
        # With no rare word there is no typo and no swap, which leaves only added words. Most pairs end here.
        most = _MOST_EDITS if self.has_rare[first] or self.has_rare[second] else min(_MOST_EDITS, abs(len(a) - len(b)))
        if not most or Indel.distance(a, b, score_cutoff=most) > most:
            return False
        edits = Indel.editops(a, b)
        lost = [a[edit.src_pos] for edit in edits if edit.tag == "delete"]
        added = [b[edit.dest_pos] for edit in edits if edit.tag == "insert"]
        typos = sum(any(self._is_typo(old, new) for new in added) for old in lost)
        swapped = min(len(lost), len(added)) - typos
        holders = [self.holders[word] for word in set(a).intersection(b)]
        if swapped > _MOST_SWAPPED or (swapped > 0 and sum(count <= _RARE for count in holders) < _RARE_SHARED):
            return False
        # What most texts have, such as a preamble, is no sign that two of them are one.
        common = max(_RARE, len(self.texts) // 2)
        return sum(count <= common for count in holders) > _SHARED_PER_EDIT * (len(edits) - typos)

    def _is_typo(self, a: str, b: str) -> bool:
        is_rare = min(self.holders[a], self.holders[b]) <= 2
        return is_rare and (a + b).isalpha() and len(a + b) > 6 and OSA.distance(a, b) == 1
