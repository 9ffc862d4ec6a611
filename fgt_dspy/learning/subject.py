"""What is taught: a prompt, or a program's predictors. The method sees either only through `Subject`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import dspy

from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.data import Row
from fgt_dspy.errors import ExampleError, TooLongError
from fgt_dspy.guards import Guards
from fgt_dspy.guidebook import Attempt, Guidebook, Provenance
from fgt_dspy.settings import Settings
from fgt_dspy.signatures import Prompts

Books = dict[str, Guidebook]
"""A guidebook for each part of a subject, by name. A prompt has one part, whose name is ""."""


class Learned(NamedTuple):
    guidebook: Guidebook
    provenance: Provenance


Parts = dict[str, Learned]


class Result(NamedTuple):
    """One run of the whole subject on one row."""

    row: Row
    score: float = 0
    """0 is a failure and 1 is perfect. A row that could not be answered scores 0."""
    attempt: Callable[[str], Attempt | None] = lambda _: None
    """What a part did in the run, given its name."""
    answer: str | None = None
    """The final answer, in the form of a label."""
    error: ExampleError | None = None

    @property
    def overflowed(self) -> bool:
        return isinstance(self.error, TooLongError)


@dataclass(frozen=True)
class Part:
    """One guidebook's share of a round of learning."""

    name: str
    task: str
    earlier: Learned
    rows: Sequence[Row]
    attempt: Callable[[Row], Attempt | None]
    """Has the model try one row. None means that the row does not concern the part."""
    guards: Guards
    passed: Mapping[int, bool] | None = None
    """For one step of several: whether the whole program got each row right, among those that reached this step."""

    @property
    def book(self) -> Guidebook:
        """The guidebook that this round adds to."""
        return self.earlier.guidebook

    def brief(self, prompts: Prompts) -> str:
        """The task as the agents are told it, with any pinned guidelines."""
        pins = "\n".join(f"- {rule}" for rule in self.book.pins)
        return prompts.phrase("guideline.policy", task=self.task, guidelines=pins) if pins else self.task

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


class Subject(ABC):
    settings: Settings
    selects = False
    """Whether each question can be given its own guidelines."""

    @property
    def labelled(self) -> bool:
        """Whether a row's label is what the only part should answer, so that it can be learned with no run."""
        return True

    @property
    def calls_per_row(self) -> int:
        """The most calls that running and grading one row is known to take."""
        return 1

    @abstractmethod
    def parts(self, so_far: Mapping[str, Learned], rows: Sequence[Row]) -> list[Part]:
        """Each part, with what it has learned so far, ready to try these rows."""

    @abstractmethod
    def guards(self, name: str, book: Guidebook, rows: Sequence[Row]) -> Guards:
        """The guards for adding to a part's guidebook from these rows."""

    @abstractmethod
    def runner(self, guidebooks: Books, purpose: str) -> Callable[[Row], Result]:
        """What `evaluate` calls for each row. It may raise `ExampleError`."""

    def evaluate(self, rows: Sequence[Row], guidebooks: Books, purpose: str) -> list[Result]:
        """Run and grade each row under these guidebooks. Its calls are counted as the stage `purpose`."""
        return self.evaluate_each([(rows, guidebooks)], purpose)[0]

    def evaluate_each(self, trials: Sequence[tuple[Sequence[Row], Books]], purpose: str) -> list[list[Result]]:
        """`evaluate` for several pairs of rows and guidebooks at once, so that they share one round of a batch."""

        def result(job: tuple[Callable[[Row], Result], Row]) -> Result:
            run, row = job
            try:
                return run(row)
            except ExampleError as error:
                return Result(row, error=error)

        runs = [self.runner(guidebooks, purpose) for _, guidebooks in trials]
        jobs = [(run, row) for run, (rows, _) in zip(runs, trials, strict=True) for row in rows]
        results = iter(parallel_map(result, jobs, self.settings.concurrency, purpose))
        return [[next(results) for _ in rows] for rows, _ in trials]

    def first_scores(self, rows: Sequence[Row], start: Books) -> list[float]:
        """The scores under the starting guidebooks, with no call for a row that was run to be learned from."""
        return scores_of(self.evaluate(rows, start, "check"))

    def affordable_runs(self, purpose: str) -> int | None:
        """How many more rows may be run as the stage `purpose` under a limit of the subject's own, or None."""
        return None

    def affordable(self, rows: Sequence[Row], purpose: str, times: int = 1) -> list[Row]:
        """As many of these rows as that limit lets be run so many times."""
        runs = self.affordable_runs(purpose)
        return list(rows if runs is None else rows[: runs // times])


def scores_of(results: Iterable[Result]) -> list[float]:
    return [each.score for each in results]


def fixed_and_broken(before: Sequence[Result], after: Sequence[Result]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    changes = [(new.row.id, new.score - old.score) for old, new in zip(before, after, strict=True)]
    return tuple(n for n, change in changes if change > 0), tuple(n for n, change in changes if change < 0)


def books_of(learned: Mapping[str, Learned]) -> Books:
    return {name: each.guidebook for name, each in learned.items()}
