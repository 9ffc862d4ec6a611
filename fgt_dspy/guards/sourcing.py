"""Find the inputs that each line of a merge stands for, by its citations or else by its words and labels."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from fgt_dspy.guards.drafts import Labels, Proposal
from fgt_dspy.guards.facts import wording

_LEAST_COVERED, _LEAST_SPLIT = 0.4, 0.25


def sources_of(proposal: Proposal, given: Sequence[str], labels: Labels) -> list[list[int]]:
    """For each line of a merge, positions in `given`. In a `verbatim` one, other words stand for nothing."""
    copies = defaultdict(list)
    for index, text in enumerate(given):
        copies[wording(text)].append(index)
    # A guideline that was copied through stands for itself alone, whatever it resembles.
    found = [
        sorted({number - 1 for number in citations if 1 <= number <= len(given)}) or copies[wording(text)].copy()
        for text, citations in proposal.guidelines
    ]
    reworded = {at: text for at, (text, _) in enumerate(proposal.guidelines) if not found[at]}
    if reworded:
        inputs = _Inputs(given, labels)
        for at, text in reworded.items():
            found[at] = inputs.covered_by(text)
        if not proposal.verbatim:
            inputs.place_the_rest(reworded, found)
        for at, text in reworded.items() if proposal.settles else ():
            found[at] = found[at] or inputs.split_from(text)
    return list(map(sorted, found))


class _Inputs:
    """A merge's inputs by their words. Guidelines often share a frame, so a word counts by how few of them have it."""

    def __init__(self, given: Sequence[str], labels: Labels) -> None:
        self._labels, self._named = labels, list(map(labels.labels_in, given))
        self._words = list(map(labels.other_words, given))
        self._counts = Counter(word for words in self._words for word in words)
        self._rarest = list(map(self._rarest_of, self._words))

    def _rarest_of(self, words: set[str]) -> set[str]:
        fewest = min((self._counts[word] for word in words), default=0)
        return {word for word in words if self._counts[word] == fewest}

    def _weight(self, words: Iterable[str]) -> float:
        """A word that no input has counts as the rarest."""
        inputs, counts = len(self._words), self._counts
        return math.fsum(math.log((inputs + 0.1) / counts[w] if counts[w] else inputs + 1) for w in words)

    def _covered(self, index: int, words: set[str]) -> float:
        """The share of an input's words that are among these."""
        return self._weight(self._words[index] & words) / (self._weight(self._words[index]) or 1)

    def covered_by(self, text: str) -> list[int]:
        """The inputs that have half their rarest words in a text, and much of the rest."""
        words = self._labels.other_words(text)
        near = (index for index, rarest in enumerate(self._rarest) if 2 * len(rarest & words) >= len(rarest))
        matches = [index for index in near if self._covered(index, words) >= _LEAST_COVERED]
        return [index for index in matches if self._named[index] & self._labels.labels_in(text)] or matches

    def split_from(self, text: str) -> list[int]:
        """The input that has most of a text's words, if one has enough."""
        words = self._labels.other_words(text)
        shared = [self._weight(words & each) for each in self._words]
        return [shared.index(max(shared))] if max(shared, default=0) > _LEAST_SPLIT * self._weight(words) else []

    def place_the_rest(self, reworded: dict[int, str], found: list[list[int]]) -> None:
        """Add each input that no line stands for to the reworded line that is likeliest to hold it, if any is."""
        used = {index for sources in found for index in sources}
        words = {at: self._labels.other_words(text) for at, text in reworded.items()}
        named = {at: self._labels.labels_in(text) for at, text in reworded.items()}
        unexplained = {at: named[at].difference(*(self._named[index] for index in found[at])) for at in reworded}
        advice = [at for at in reworded if not found[at] and not named[at]]
        for index, labels in enumerate(self._named):
            if labels:
                heirs = [at for at in reworded if labels & unexplained[at]]
            else:  # With no label to go by it takes a word in common, or a reply that is in other words throughout.
                heirs = [at for at in advice if not used or self._rarest[index] & words[at]]
            if heirs and index not in used:
                found[max(heirs, key=lambda at: self._covered(index, words[at]))].append(index)
