"""Check a model's merge: find each line's sources, compare labels and numbers, and account for every input."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from fgt_dspy import retrieval
from fgt_dspy.guards.drafts import Draft, Labels, NodeBuilder, Proposal
from fgt_dspy.guards.facts import numbers_in, wording
from fgt_dspy.guidebook.guideline import Drop, Guideline

_LEAST_COVERED, _LEAST_SPLIT = 0.4, 0.25


class Merge:
    """One model's proposal for some drafts. Unless it is `checked`, it is trusted as in the paper."""

    def __init__(self, given: Sequence[Draft], proposal: Proposal, labels: Labels, *, checked: bool) -> None:
        self._given, self._proposal, self._labels, self._checked = given, proposal, labels, checked
        self._labels_in = labels.labels_in
        self._all_labels = {label for draft in given for label in self._labels_in(draft.text)}
        headings = {*proposal.sections, *(draft.section for draft in given)}  # "Go on to step 3" cites one.
        self._all_numbers = numbers_in("\n".join([*headings, *(draft.text for draft in given)]))

    def add_to(self, building: NodeBuilder) -> None:
        """Add the sound lines, then what they leave out."""
        found = sources_of(self._proposal, [draft.text for draft in self._given], self._labels)
        found = [[at for at in each if at + 1 not in self._proposal.overruled] or each for each in found]
        citations = Counter(index for sources in found for index in sources)
        heirs: defaultdict[int, list[Draft]] = defaultdict(list)
        for at, sources in enumerate(found):
            line = self._line(at, sources, split={index for index in sources if citations[index] > 1})
            if self._checked and not sources:
                detail = "The merge wrote it from none of its inputs."
                building.dropped.append(Drop(guideline=line.guideline(), reason="unsourced", detail=detail))
            elif self._checked and (fault := self._fault(line, [self._given[index] for index in sources])):
                building.dropped.append(Drop(guideline=line.guideline(), reason="contradicts", detail=fault))
            else:
                building.drafts.append(line)
                for index in sources:
                    heirs[index].append(line)
        self._add_the_rest(building, heirs, citations)
        for pair in self._proposal.disputes:
            if all(1 <= number <= len(self._given) for number in pair):
                first, second = (self._given[number - 1].members[0].id for number in pair)
                building.disputes.append((first, second))

    def _line(self, at: int, sources: list[int], split: set[int]) -> Draft:
        """A line of the merge. Of an input that is `split` among lines, it takes the rows whose labels it names."""
        text, sections = self._proposal.guidelines[at][0], self._proposal.sections
        members = []
        for index in sources:
            own = self._given[index].members
            members += [self._with_rows_of(member, self._labels_in(text)) for member in own] if index in split else own
        if any(sections):
            return Draft(text, members, sections[at])
        return Draft(text, members, self._given[sources[0]].section if sources else "")

    def _with_rows_of(self, rule: Guideline, labels: frozenset[str]) -> Guideline:
        rows = {row for row in rule.sources if labels.intersection(self._labels.of_rows.get(row, ()))}
        kinds = {"right": rule.right, "wrong": rule.wrong, "read": rule.read} if rows else {}
        return rule.updated(**{kind: tuple(n for n in each if n in rows) for kind, each in kinds.items()})

    def _add_the_rest(self, building: NodeBuilder, heirs: Mapping[int, list[Draft]], citations: Counter[int]) -> None:
        """Carry forward what was forgotten or garbled. What was overruled goes, unless a label has nothing else."""
        moved = {self._given[index].section: lines[0].section for index, lines in heirs.items()}
        moved |= {draft.section: draft.section for draft in building.drafts}

        def carry(draft: Draft) -> None:
            building.carry(replace(draft, section=moved.get(draft.section, draft.section)))

        doubtful = []
        for index, draft in enumerate(self._given):
            lines = heirs.get(index, [])
            named = {label for line in lines for label in self._labels_in(line.text)}
            lost_a_label = bool(named and self._labels.given_by(draft) - named)
            if not lines and index + 1 in self._proposal.overruled:
                doubtful.append(index)
            elif not lines and not self._checked:
                building.drop(draft, "forgotten", "The merge left it out.")
            elif not lines or (lost_a_label and len(lines) < citations[index]):
                carry(draft)
            elif lost_a_label and self._checked and self._proposal.settles:
                doubtful.append(index)
        served = {label for draft in building.drafts for label in self._labels.served_by(draft)} if doubtful else set()
        for index in sorted(doubtful, key=lambda index: -self._given[index].guideline().support):
            draft = self._given[index]
            if lacking := self._labels.served_by(draft) - served:
                served |= lacking
                carry(draft)
            elif index not in heirs:
                reason = self._proposal.overruled[index + 1]
                building.drop(draft, "conflict", f"The merge overruled it. {reason}".strip())

    def _fault(self, line: Draft, sources: list[Draft]) -> str | None:
        """How a line departs from its sources on a label or a number, if it does. Any rewording passes."""
        if [source.text for source in sources] == [line.text]:
            return None
        return self._wrong_label(line, sources) or self._wrong_number(line, sources)

    def _wrong_label(self, line: Draft, sources: list[Draft]) -> str | None:
        named = self._labels_in(line.text)
        own = {label for source in sources for label in self._labels_in(source.text)}
        allowed = self._all_labels if self._proposal.settles else own
        if own and (new := named.difference(allowed, self._labels.behind(line))):
            return f"It names {min(new)}, which none of its sources does."
        if self._proposal.settles or not named:
            return None
        for source in sources:
            given = self._labels.given_by(source)
            if given and given.isdisjoint(named):
                return f"It names {min(named)} where a source gives {min(given)}."
        return self._swapped_label(line, sources) if len(named) > 1 else None

    def _swapped_label(self, line: Draft, sources: list[Draft]) -> str | None:
        """A sentence that names one label, with words that only other labels' sources have and none of its own."""
        owners: defaultdict[str, set[str]] = defaultdict(set)
        for source in sources:
            given = self._labels.given_by(source)
            for word in retrieval.words(source.text):
                owners[word] |= given
        for sentence in re.split(r"[.;!?](?: |$)|[。；]", line.text):
            named, words = self._labels_in(sentence), self._labels.other_words(sentence)
            cases = {label for word in words if len(owners[word]) == 1 for label in owners[word]}
            if len(named) == 1 and cases and cases.isdisjoint(named):
                return f"It gives {min(named)} to a case that its sources give to {min(cases)}."
        return None

    def _wrong_number(self, line: Draft, sources: list[Draft]) -> str | None:
        own = {number for source in sources for number in numbers_in(source.text)}
        new = numbers_in(line.text) - own - numbers_in(" ; ".join(self._labels_in(line.text)))
        if self._proposal.settles:
            new = {number for number in new - self._all_numbers if not (own and min(own) < number < max(own))}
        return f"It has the number {min(new)}, which none of its sources has." if new else None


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
