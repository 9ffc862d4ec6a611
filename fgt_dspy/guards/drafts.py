"""Guidelines while a merge is being checked."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from fgt_dspy.guidebook.guideline import Drop, Guideline, Reason
from fgt_dspy.text import fold


@dataclass
class Draft:
    """A text that stands for some of a merge's inputs."""

    text: str
    members: list[Guideline]

    def guideline(self) -> Guideline:
        return Guideline.absorbing(self.text, self.members)


@dataclass(frozen=True)
class Proposal:
    """What a model made of some drafts. Numbers count from 1, as the model saw them."""

    guidelines: Sequence[tuple[str, Sequence[int]]]
    """Each text, with the numbers that it cites."""
    disputes: Sequence[tuple[int, int]] = ()
    verbatim: bool = False
    """Whether the model was asked to copy word for word."""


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


class Twins:
    """Drafts, among which one that says the same as another is found without reading them all."""

    def __init__(self, keys: Callable[[str], list[Hashable]], same: Callable[[Draft, Draft], bool]) -> None:
        """`keys` gives a text's `repeat_keys`."""
        self._keys, self._same = keys, same
        self._drafts: list[Draft] = []
        self._whole: defaultdict[Hashable, list[int]] = defaultdict(list)
        self._beginning: defaultdict[Hashable, list[int]] = defaultdict(list)

    def add(self, draft: Draft) -> Draft:
        whole, *beginnings = self._keys(draft.text)
        for key in (whole, fold(draft.text)):
            self._whole[key].append(len(self._drafts))
        for key in beginnings:
            self._beginning[key].append(len(self._drafts))
        self._drafts.append(draft)
        return draft

    def find(self, draft: Draft) -> Draft | None:
        """The first that says the same."""
        if not self._drafts:
            return None
        keys = self._keys(draft.text)
        alike = {at for key in (*keys, fold(draft.text)) for at in self._whole.get(key, ())}
        alike.update(self._beginning.get(keys[0], ()))
        return next((self._drafts[at] for at in sorted(alike) if self._same(self._drafts[at], draft)), None)
