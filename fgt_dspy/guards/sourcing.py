"""Find the inputs that each guideline of a merge stands for, by its citations or else by its words and labels."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from rapidfuzz.fuzz import token_set_ratio

from fgt_dspy.guards.reading import Reading


def sources_of(
    merged: Sequence[tuple[Reading, Sequence[int]]], given: Sequence[Reading], *, verbatim: bool = False
) -> list[list[int]]:
    """For each merged guideline and the numbers that it cites, positions in `given`.

    A `verbatim` merge was asked to copy, so other words in it are a fault and stand for nothing.
    """
    inputs = _Inputs(given)
    found, reworded = [], []
    for at, (reading, citations) in enumerate(merged):
        cited = sorted({number - 1 for number in citations if 1 <= number <= len(given)})
        # A guideline that was copied through stands for itself alone, whatever it resembles.
        found.append(cited or inputs.copied_by(reading) or inputs.covered_by(reading))
        if not (cited or verbatim or inputs.copied_by(reading)):
            reworded.append(at)
    used = {index for sources in found for index in sources}
    answered = {at: {label for index in found[at] for label in given[index].answers} for at in reworded}
    unmatched = [at for at in reworded if not found[at]]
    for index, left in enumerate(given):
        if index in used:
            continue
        if left.answers:  # Other words, but the same label, which nothing else in the line accounts for.
            heirs = [at for at in reworded if set(left.answers) & set(merged[at][0].answers) - answered[at]]
        else:  # With no label to go by it takes a word in common, or a reply that is in other words throughout.
            heirs = [at for at in unmatched if not merged[at][0].answers]
            heirs = [at for at in heirs if not used or inputs.rarest[index] & merged[at][0].vocabulary]
        if heirs:
            found[max(heirs, key=lambda at: _likeness(left, merged[at][0]))].append(index)
    return [sorted(sources) for sources in found]


def _likeness(a: Reading, b: Reading) -> float:
    return token_set_ratio(" ".join(a.words), " ".join(b.words))


class _Inputs:
    def __init__(self, given: Sequence[Reading]) -> None:
        self._given = given
        self._positions = defaultdict(list)
        counts = Counter(word for reading in given for word in reading.vocabulary)
        self.rarest = []
        for index, reading in enumerate(given):
            self._positions[reading].append(index)
            fewest = min((counts[word] for word in reading.vocabulary), default=0)
            self.rarest.append({word for word in reading.vocabulary if counts[word] == fewest})

    def copied_by(self, merged: Reading) -> list[int]:
        return list(self._positions.get(merged, ()))

    def covered_by(self, merged: Reading) -> list[int]:
        """Guidelines often share a frame and differ in one word, so each one's rarest words must be there."""
        present = merged.vocabulary
        matches = [
            index
            for index, (reading, rarest) in enumerate(zip(self._given, self.rarest, strict=True))
            if not present.isdisjoint(rarest)
            and len(reading.vocabulary & present) >= 0.4 * len(reading.vocabulary)
            and len(rarest & present) >= 0.5 * len(rarest)
        ]
        return [index for index in matches if set(self._given[index].answers) & set(merged.answers)] or matches
