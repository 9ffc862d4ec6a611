"""Find the inputs that each line of a merge stands for, by its citations or else by its words and labels."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from fgt_dspy import retrieval
from fgt_dspy.guards.drafts import Proposal
from fgt_dspy.guards.facts import wording

LabelsIn = Callable[[str], frozenset[str]]

_LEAST_COVERED = 0.4
_LEAST_SPLIT = 0.25


def sources_of(proposal: Proposal, given: Sequence[str], labels_in: LabelsIn) -> list[list[int]]:
    """For each line of a merge, positions in `given`.

    A `verbatim` merge was asked to copy, so other words in it are a fault and stand for nothing.
    """
    copies = defaultdict(list)
    for index, text in enumerate(given):
        copies[wording(text)].append(index)
    found = []
    for text, citations in proposal.guidelines:
        cited = sorted({number - 1 for number in citations if 1 <= number <= len(given)})
        # A guideline that was copied through stands for itself alone, whatever it resembles.
        found.append(cited or list(copies.get(wording(text), ())))
    reworded = {at: text for at, (text, _) in enumerate(proposal.guidelines) if not found[at]}
    if not reworded:
        return found
    inputs = _Inputs(given, labels_in)
    for at, text in reworded.items():
        found[at] = inputs.covered_by(text)
    if not proposal.verbatim:
        inputs.place_the_rest(reworded, found)
    for at, text in reworded.items() if proposal.settles else ():
        found[at] = found[at] or inputs.split_from(text)
    return [sorted(sources) for sources in found]


class _Inputs:
    """A merge's inputs by their words. Guidelines often share a frame, so a word counts by how few of them have it."""

    def __init__(self, given: Sequence[str], labels_in: LabelsIn) -> None:
        self._labels_in = labels_in
        self._labels = [labels_in(text) for text in given]
        self._words = [self._words_in(text) for text in given]
        counts = Counter(word for words in self._words for word in words)
        self._weights = {word: math.log((len(given) + 0.1) / count) for word, count in counts.items()}
        self._rarest = []
        self._holders = defaultdict(list)
        for index, words in enumerate(self._words):
            fewest = min((counts[word] for word in words), default=0)
            self._rarest.append({word for word in words if counts[word] == fewest})
            for word in self._rarest[index]:
                self._holders[word].append(index)

    def _words_in(self, text: str) -> set[str]:
        return set(retrieval.words(text)).difference(*map(retrieval.words, self._labels_in(text)))

    def _covered(self, index: int, words: set[str]) -> float:
        """The share of an input's words that are among these."""
        whole = math.fsum(self._weights[word] for word in self._words[index])
        return math.fsum(self._weights[word] for word in self._words[index] & words) / (whole or 1)

    def covered_by(self, text: str) -> list[int]:
        """The inputs that have half their rarest words in a text, and much of the rest."""
        words = self._words_in(text)
        hits = Counter(index for word in words for index in self._holders.get(word, ()))
        matches = [
            index
            for index in sorted(hits)
            if 2 * hits[index] >= len(self._rarest[index]) and self._covered(index, words) >= _LEAST_COVERED
        ]
        return [index for index in matches if self._labels[index] & self._labels_in(text)] or matches

    def split_from(self, text: str) -> list[int]:
        """The input that has most of a text's words, if one has enough. A word that none has counts as the rarest."""
        weights = {word: self._weights.get(word, math.log1p(len(self._words))) for word in self._words_in(text)}
        shared = [math.fsum(weights[word] for word in words.intersection(weights)) for words in self._words]
        enough = shared and max(shared) > _LEAST_SPLIT * math.fsum(weights.values())
        return [shared.index(max(shared))] if enough else []

    def place_the_rest(self, reworded: dict[int, str], found: list[list[int]]) -> None:
        """Add each input that no line stands for to the reworded line that is likeliest to hold it, if any is."""
        used = {index for sources in found for index in sources}
        words = {at: self._words_in(text) for at, text in reworded.items()}
        named = {at: self._labels_in(text) for at, text in reworded.items()}
        unexplained = {at: named[at].difference(*(self._labels[index] for index in found[at])) for at in reworded}
        advice = [at for at in reworded if not found[at] and not named[at]]
        for index, labels in enumerate(self._labels):
            if index in used:
                continue
            if labels:
                heirs = [at for at in reworded if labels & unexplained[at]]
            else:  # With no label to go by it takes a word in common, or a reply that is in other words throughout.
                heirs = [at for at in advice if not used or self._rarest[index] & words[at]]
            if heirs:
                found[max(heirs, key=lambda at: self._covered(index, words[at]))].append(index)
