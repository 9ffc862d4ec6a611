"""Guidelines while a merge is being checked, and the labels that they are for."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from fgt_dspy import retrieval
from fgt_dspy.guards.facts import LabelFinder
from fgt_dspy.guidebook.guideline import Drop, Guideline, Reason


@dataclass
class Draft:
    """A text that stands for some of a merge's inputs."""

    text: str
    members: list[Guideline]
    section: str = ""

    @classmethod
    def of(cls, rule: Guideline) -> "Draft":
        return cls(rule.text, [rule], rule.section)

    @property
    def rows(self) -> set[int]:
        return {row for member in self.members for row in member.sources}

    def guideline(self) -> Guideline:
        return Guideline.absorbing(self.text, self.members).updated(section=self.section)


@dataclass(frozen=True)
class Proposal:
    """What a model made of some drafts. Numbers count from 1, as the model saw them."""

    guidelines: Sequence[tuple[str, Sequence[int]]]
    """Each text, with the numbers that it cites."""
    disputes: Sequence[tuple[int, int]] = ()
    verbatim: bool = False
    """Whether the model was asked to copy word for word."""
    sections: Sequence[str] = ()
    """A heading for each guideline. If none has one, each keeps that of its first source."""
    overruled: Mapping[int, str] = field(default_factory=dict)
    """The inputs that the model rejected on purpose, with its reasons."""
    settles: bool = False
    """Whether the model saw the evidence, and so may split an input, narrow a threshold or choose between labels."""


@dataclass
class NodeBuilder:
    """A merge in progress."""

    drafts: list[Draft] = field(default_factory=list)
    dropped: list[Drop] = field(default_factory=list)
    carried: list[str] = field(default_factory=list)
    disputes: list[tuple[str, str]] = field(default_factory=list)
    failure: str | None = None

    def drop(self, draft: Draft, reason: Reason, detail: str) -> None:
        self.dropped += [Drop(guideline=member, reason=reason, detail=detail) for member in draft.members]

    def carry(self, draft: Draft) -> None:
        self.drafts.append(draft)
        self.carried += [member.id for member in draft.members]


class Labels(LabelFinder):
    """Which labels a guideline is for, going by its text and by the rows behind it."""

    def __init__(self, labels: Iterable[str], of_rows: Mapping[int, Collection[str]], are_classes: bool) -> None:
        super().__init__(labels)
        self.of_rows, self._are_classes = of_rows, are_classes

    def other_words(self, text: str) -> set[str]:
        """The stems of a text, less those of the labels that it names."""
        return set(retrieval.words(text)).difference(*map(retrieval.words, self.labels_in(text)))

    def behind(self, draft: Draft) -> Counter[str]:
        return Counter(label for row in draft.rows for label in self.of_rows.get(row, ()))

    def given_by(self, draft: Draft) -> frozenset[str]:
        """The labels that it names and its rows have: "Ann, not Bob" rests on Ann's rows. Else all that it names."""
        named = self.labels_in(draft.text)
        return named.intersection(self.behind(draft)) or named

    def served_by(self, draft: Draft) -> frozenset[str]:
        """The labels that it gives or, if it names none, any class that a third of its rows have."""
        if self.labels_in(draft.text) or not self._are_classes:
            return self.given_by(draft)
        support = len(draft.rows)
        return self.known.intersection(label for label, rows in self.behind(draft).items() if 3 * rows >= support)
