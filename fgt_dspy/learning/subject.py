"""What is taught: a prompt, or a program's predictors. A strategy sees either only through `Subject`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import dspy

from fgt_dspy.data import Row
from fgt_dspy.errors import ExampleError
from fgt_dspy.guards import Guards
from fgt_dspy.guidebook import Attempt, Guidebook, Guideline, Provenance
from fgt_dspy.signatures import phrase

Books = dict[str, Guidebook]
"""A guidebook for each part of a subject, by name. A prompt has one part, whose name is ""."""

Attempter = Callable[[Row], Attempt | None]
"""Has the model try one row. None means that the row does not concern the part."""


class Learned(NamedTuple):
    guidebook: Guidebook
    provenance: Provenance


class Graded(NamedTuple):
    """One run of the whole subject on one row."""

    score: float
    """0 is a failure and 1 is perfect."""
    attempt: Callable[[str], Attempt | None]
    """What a part did in the run, given its name."""
    answer: str | None = None
    """The final answer, in the form of a label."""


@dataclass(frozen=True)
class Part:
    """One guidebook's share of a round of learning."""

    name: str
    task: str
    earlier: Learned
    rows: Sequence[Row]
    attempt: Attempter
    guards: Guards
    passed: Mapping[int, bool] | None = None
    """For one step of several: whether the whole program got each row right, among those that reached this step."""

    @property
    def pins(self) -> tuple[Guideline, ...]:
        return tuple(rule for rule in self.earlier.guidebook.guidelines if rule.pinned)

    @property
    def brief(self) -> str:
        """The task as the agents are told it, with any pinned guidelines."""
        if not self.pins:
            return self.task
        return phrase("guideline.policy", task=self.task, guidelines="\n".join(f"- {rule}" for rule in self.pins))

    @property
    def round(self) -> int:
        """The number of this round, from 1."""
        return len(self.earlier.provenance.rounds) + 1


class Caller(NamedTuple):
    """Something that calls a model in each run of the subject, as the estimator sees it. Sizes are in tokens."""

    lm: dspy.BaseLM
    task: int
    calls: float = 1
    taught: bool = True


class Subject(Protocol):
    @property
    def labelled(self) -> bool:
        """Whether a row's label is what the only part should answer, so that it can be learned with no run."""

    @property
    def calls_per_row(self) -> int:
        """The most calls that running and grading one row is known to take."""

    def affordable_runs(self, purpose: str) -> int | None:
        """How many more rows may be run as the stage `purpose` under a limit of the subject's own, or None."""

    def parts(self, so_far: Mapping[str, Learned], rows: Sequence[Row]) -> list[Part]:
        """Each part, wearing what it has learned so far, ready to try these rows."""

    def wearing(self, books: Books, purpose: str) -> Callable[[Row], Graded]:
        """A function that runs one row under these guidebooks, as the stage `purpose`. It may raise `ExampleError`."""


def graded(run: Callable[[Row], Graded], row: Row) -> Graded | None:
    """`run(row)`, or None if the row cannot be answered."""
    try:
        return run(row)
    except ExampleError:
        return None


def books_of(learned: Mapping[str, Learned]) -> Books:
    return {name: each.guidebook for name, each in learned.items()}
