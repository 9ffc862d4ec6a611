"""A guideline, and the records of what became of guidelines and examples."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from typing import Any, Literal, Self, TypeVar, cast

from pydantic import BaseModel, ConfigDict, Field, computed_field, field_validator

from fgt_dspy.statistics import Paired
from fgt_dspy.text import plural, shorten

T = TypeVar("T")


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)

    def updated(self, **fields: Any) -> Self:
        """A copy with some fields changed, unchecked."""
        return self.model_copy(update=fields)


def optional(default: T) -> T:
    """A field that is written only when it differs from its default, so that files without it stay as they were."""
    return Field(default=default, exclude_if=lambda value: value == default)


class Effect(Frozen):
    """What one guideline does on the validation rows that it concerns, against the same guidebook without it."""

    rows: int
    fixed: int
    broken: int

    def __str__(self) -> str:
        return f"fixes {self.fixed}, breaks {self.broken} of {self.rows}"


class Guideline(Frozen):
    id: str
    """`e12.1` is example 12's first guideline. `g…` is from a page, `r…` a revision, `m…` a merge and `p…` a person."""
    text: str
    section: str = optional("")
    """The heading that it stands under."""
    right: tuple[int, ...] = ()
    """The examples behind it that the model had answered right."""
    wrong: tuple[int, ...] = ()
    read: tuple[int, ...] = optional(())
    """The examples behind it that were read with their labels, and not answered."""
    sampled: bool = optional(False)
    """Whether its sources are only a sample of the examples that it decides."""
    parents: tuple[str, ...] = ()
    """The guidelines that it absorbed."""
    pinned: bool = False
    effect: Effect | None = None
    general: bool = optional(False)
    """In a guidebook that selects: whether every question is given it."""
    cues: str = optional("")
    """In a guidebook that selects: the common words of the examples behind it, sorted, by which questions find it."""

    @field_validator("text", "section")
    @classmethod
    def _one_line(cls, text: str) -> str:
        """A line break would let one guideline pass for several."""
        return " ".join(text.split())

    @computed_field  # type: ignore[prop-decorator]
    @property
    def sources(self) -> tuple[int, ...]:
        return tuple(sorted({*self.right, *self.wrong, *self.read}))

    @property
    def support(self) -> int:
        return len({*self.right, *self.wrong, *self.read})

    @property
    def standing(self) -> str:
        """What it rests on, in a few words."""
        if self.pinned:
            return "pinned"
        examples = plural(self.support, "example")
        return f"{examples} or more" if self.sampled else examples

    def __str__(self) -> str:
        return self.text

    def without_sources(self, examples: Collection[int]) -> Self:
        kinds = {"right": self.right, "wrong": self.wrong, "read": self.read}
        return self.updated(**{kind: tuple(n for n in ids if n not in examples) for kind, ids in kinds.items()})

    def rewritten(self, text: str) -> Self:
        """In a person's words, and so pinned. It keeps its sources."""
        new = self.written(text)
        return self.updated(id=new.id, text=new.text, parents=(self.id,), pinned=True, effect=None)

    @classmethod
    def written(cls, text: str, *, pinned: bool = False, section: str = "") -> Self:
        """A guideline that comes from a person, not from an example."""
        return cls(id=_digest("p", text), text=text, pinned=pinned, section=section)

    @classmethod
    def drawn(cls, kind: Literal["g", "r"], text: str, section: str = "", **sources: Any) -> Self:
        """A guideline from a page or a revision, with the examples behind it as `right`, `wrong` and `read`."""
        return cls(id=_digest(kind, text, str(sources)), text=text, section=section, **sources)

    @classmethod
    def absorbing(cls, text: str, parents: Sequence[Self]) -> Self:
        """The guideline that stands for `parents`: the parent itself, if it is alone and says the same."""
        if len(parents) == 1 and parents[0].text == text:
            return parents[0]
        ids = tuple(dict.fromkeys(parent.id for parent in parents))
        wrong = {source for parent in parents for source in parent.wrong}
        right = {source for parent in parents for source in parent.right} - wrong
        return cls(
            id=_digest("m", text, *ids),
            text=text,
            section=next((parent.section for parent in parents if parent.section), ""),
            sampled=any(parent.sampled for parent in parents),
            right=tuple(sorted(right)),
            wrong=tuple(sorted(wrong)),
            read=tuple(sorted({source for parent in parents for source in parent.read} - wrong - right)),
            parents=ids,
            cues=" ".join(filter(None, dict.fromkeys(parent.cues for parent in parents))),
            pinned=any(parent.pinned for parent in parents),
        )


def in_sections(guidelines: Iterable[T]) -> list[T]:
    """Guidelines or their drafts, with each section in one run. Those with none go first, or would fall under one."""
    sections: dict[str, list[T]] = {"": []}
    for rule in guidelines:
        sections.setdefault(cast(Guideline, rule).section, []).append(rule)
    return [rule for section in sections.values() for rule in section]


def _digest(kind: str, *parts: str) -> str:
    return kind + hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:10]


Reason = Literal[
    "copied", "deleted", "contradicts", "unsourced", "forgotten", "conflict", "size", "harmful", "no gain",
    "repaired", "corrected",
]  # fmt: skip


class Drop(Frozen):
    """A guideline that is not in the prompt, and why."""

    guideline: Guideline
    reason: Reason
    detail: str


class Conflict(Frozen):
    """Two guidelines that demand different things in one situation. The better supported one was kept."""

    kept: Guideline
    lost: Guideline


class Suspect(Frozen):
    """An example whose label looks wrong."""

    example: int
    reason: str
    guideline: str | None = optional(None)
    """The id of the guideline that the label contradicts."""
    expected: str | None = optional(None)
    """The label that the guideline gives."""


class LabelPair(Frozen):
    """Two labels that no cue in the inputs parts: a finding about the data, which no guideline can mend."""

    labels: tuple[str, str]
    examples: tuple[int, ...] = ()
    note: str = ""


class Check(Frozen):
    """The guidebook against the prompt that learning started from, paired row by row."""

    verdict: Literal["better", "worse", "no measurable difference", "no harm found", "not measured"]
    """Rows that were learned from can show harm but no gain, so they give "worse" or "no harm found"."""
    source: Literal["set aside", "training", "validation", "test"]
    rows: int = 0
    """Those that were answered both ways."""
    before: float = 0
    after: float = 0
    fixed: int = 0
    broken: int = 0
    against: Literal["the task alone", "the starting guidebook"] = "the task alone"

    def __str__(self) -> str:
        if self.verdict == "not measured":
            return f"Not checked against {self.against}: no rows, or no budget, were left for it."
        rows = plural(self.rows, f"{self.source} row")
        if self.source == "set aside":
            rows = f"{plural(self.rows, 'row')} set aside"
        scores = f"{self.after:.0%} against {self.before:.0%} on {rows} ({self.fixed} fixed, {self.broken} broken)."
        if self.verdict == "no harm found":
            return f"No harm found against {self.against}: {scores} Rows that were learned from cannot show a gain."
        if self.verdict == "no measurable difference":
            return f"No measurable difference from {self.against}: {scores}"
        return f"{self.verdict.capitalize()} than {self.against}: {scores}"


class Validation(Frozen):
    """The guidebook against the original prompt, on rows that it did not learn from."""

    rows: int
    before: float
    after: float
    """The mean score with the learned guidelines, whether or not they were then kept."""
    verdict: Literal["better", "not measurably better", "no better", "worse", "nothing to gain", "not measured"]
    rounds: int = 1
    """How many rounds of learning were kept."""
    paired: Paired | None = optional(None)
    """The same paired test that an evaluation makes."""
    unseen_labels: tuple[str, ...] = optional(())
    """Labels with guidelines but no validation row. Those guidelines are kept, untested."""

    def __str__(self) -> str:
        if self.verdict == "not measured":
            return "The budget left no room for validation, so the guidelines are kept untested."
        if self.verdict == "nothing to gain":
            return f"Nothing to gain: the original prompt gets all {self.rows} validation rows right, so it is kept."
        scores = f"{self.after:.1%} against {self.before:.1%} for the original prompt, on {self.rows} validation rows"
        if self.verdict == "no better" and self.unseen_labels:
            missing = shorten(", ".join(self.unseen_labels), 100)
            return (
                f"The guidelines did no better ({scores}), so those that were tested are dropped. No validation row "
                f"has the label {missing}: the guidelines for those are kept, untested."
            )
        if self.verdict == "no better":
            return f"The guidelines did no better ({scores}), so this falls back to the original prompt."
        return f"The guidelines are {self.verdict}: {scores}. These rows chose the rules, so the gain may be less."
