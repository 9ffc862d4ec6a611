"""Guidelines while a merge is being checked."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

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

    def guideline(self) -> Guideline:
        return Guideline.absorbing(self.text, self.members).model_copy(update={"section": self.section})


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


def in_sections(drafts: Iterable[Draft]) -> list[Draft]:
    """Each section in one run, where it first appears. What has no heading comes first, or it would fall under one."""
    sections: dict[str, list[Draft]] = {"": []}
    for draft in drafts:
        sections.setdefault(draft.section, []).append(draft)
    return [draft for section in sections.values() for draft in section]
