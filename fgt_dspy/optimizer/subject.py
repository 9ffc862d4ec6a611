"""A DSPy program as a subject: each predictor is a part, and learns from traced runs of the whole."""

import logging
import math
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import dspy

from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.data import Row
from fgt_dspy.errors import ExampleError, InputError
from fgt_dspy.guards import Guards
from fgt_dspy.guidebook import Attempt, Guidebook
from fgt_dspy.learning.starting import guards_for
from fgt_dspy.learning.subject import Books, Learned, Part, Result, Subject, books_of
from fgt_dspy.optimizer.attempts import Narrator
from fgt_dspy.optimizer.examples import Case, class_labels, label_text
from fgt_dspy.optimizer.scoring import Outcome, ScoredRun, Scoring
from fgt_dspy.optimizer.starts import key_of, seen_in
from fgt_dspy.optimizer.student import Student
from fgt_dspy.optimizer.tracing import Call
from fgt_dspy.optimizer.values import show_error
from fgt_dspy.settings import Settings
from fgt_dspy.text import plural, shorten

_FIRST_FEW = 6
_BY_REFERENCE = (
    "the student's own was called, and never the copy that is tuned. Something holds a direct reference to it, such as "
    "a closure or a global. Reach it through `self`, in a method: tools=[self.ask_specialist]"
)

_log = logging.getLogger("fgt_dspy")


@dataclass
class ProgramSubject(Subject):
    student: Student
    scoring: Scoring
    training: Sequence[Case]
    held: Sequence[Case]
    start: Books
    settings: Settings
    call: Call
    reserved: int
    """The calls of the metric to keep for scoring the result."""

    def __post_init__(self) -> None:
        self._narrator = Narrator(self.student, self.scoring)
        self._cases = {case.row.id: case for case in (*self.training, *self.held)}
        self._owed = 2 * len(self.held)
        """The calls of the metric that validation is sure to need, until it has begun."""
        self._runs: defaultdict[Hashable, dict[int, Outcome]] = defaultdict(dict)
        """By the guidelines in force, so that the metric is not called twice for one run."""
        self._locks: dict[Hashable, threading.Lock] = {}
        self._calls = {1}
        self._as_it_started = partial(self._once, self.student.working_copy(self.start), _key(self.start), "solve")

    @property
    def labelled(self) -> bool:
        return self.student.is_alone and all(case.row.label for case in self.training)

    @property
    def calls_per_row(self) -> int:
        return max(self._calls)

    def affordable_runs(self, purpose: str) -> int | None:
        if self.scoring.limit is None:
            return None
        left = self.scoring.limit - self.scoring.made - self.reserved
        if purpose == "validate":
            return max(0, left)
        return max(0, left - self._owed) // self.scoring.calls_a_run(len(self.student.chosen))

    def affordable(self, rows: Sequence[Row], purpose: str, times: int = 1) -> list[Row]:
        both_ways = purpose == "check" and not self._first_runs()  # No example has been run as the program started.
        return super().affordable(rows, purpose, 2 if both_ways else times)

    def parts(self, so_far: Mapping[str, Learned], rows: Sequence[Row]) -> list[Part]:
        run = self._runner(books_of(so_far), "solve")
        seen_by = {name: set(seen_in(book).values()) for name, book in books_of(so_far).items()}

        def attempt(name: str, row: Row) -> Attempt | None:
            return None if key_of(row) in seen_by[name] else self._result(run(row)).attempt(name)

        if self.student.is_alone:  # It shares no blame, so no review waits for other runs.
            ((name, earlier),) = so_far.items()
            guards = self.guards(name, earlier.guidebook, rows)
            return [Part(name, earlier.guidebook.task, earlier, rows, partial(attempt, name), guards)]

        runs = [
            each for each in parallel_map(run, rows, self.settings.concurrency, "runs") if isinstance(each, ScoredRun)
        ]
        several = any(map(self._narrator.has_several_steps, runs))
        # Written feedback is about the whole program, so it cannot replace the review that finds the step at fault.
        shown = [row.model_copy(update={"feedback": None}) if several else row for row in rows]
        parts = []
        for name, earlier in so_far.items():
            own = [each for each in runs if each.trace.steps_of(name) and key_of(each.case.row) not in seen_by[name]]
            asked = [each.case.row.model_copy(update={"input": self._narrator.question(name, each)}) for each in own]
            passed = {each.case.row.id: each.correct for each in own} if several else None
            guards = self.guards(name, earlier.guidebook, asked)
            parts.append(Part(name, earlier.guidebook.task, earlier, shown, partial(attempt, name), guards, passed))
        return parts

    def guards(self, name: str, book: Guidebook, rows: Sequence[Row]) -> Guards:
        # Several fields, a line each, are not a class's name.
        rows = [row.model_copy(update={"label": ""}) if "\n" in row.label else row for row in rows]
        guards = guards_for(book, rows, self.settings, count_task=False)
        fields = class_labels(self.training) | self.student.choices(name)
        if len(set(fields.values())) > 1:
            guards.fields = fields
        return guards

    def runner(self, guidebooks: Books, purpose: str) -> Callable[[Row], Result]:
        if purpose == "validate":
            self._owed = 0
        run = self._runner(guidebooks, purpose)
        return lambda row: self._result(run(row))

    def outcomes(self, books: Books, cases: Sequence[Case]) -> list[Outcome]:
        """The runs in full of those examples that have been evaluated under these guidebooks."""
        made = self._runs[_key(books)]
        return [made[case.row.id] for case in cases if case.row.id in made]

    def warn(self) -> None:
        """Log what the runs show of a student or a metric that is set up wrongly."""
        first = self._first_runs()
        if errors := [each.trace.error for each in first if each.trace.error is not None]:
            count, shown = plural(len(errors), "example"), shorten(show_error(errors[0], self.student.prompts), 300)
            _log.warning("The student raised on %s of %d, which count as failed: %s", count, len(self.training), shown)
        for name in self.student.chosen:
            if first and not any(each.trace.steps_of(name) for each in first):
                called = any(by is self.student.predictors[name] for each in first for by, *_ in each.trace.native)
                _log.warning("`%s` learned nothing: %s.", name, _BY_REFERENCE if called else "it was never called")
        runs = [each for made in self._runs.values() for each in made.values() if isinstance(each, ScoredRun)]
        best, perfect = max((each.score for each in runs), default=self.scoring.failure), self.scoring.perfect
        classes = set(class_labels(self.training).values())
        seems_right = any(each.score == best and classes.isdisjoint(each.differing(each.result)) for each in runs)
        if seems_right and best > self.scoring.failure and abs(best - perfect) > 1e-6:
            advice = (
                "The metric's best score was %g, and %g counts as right. If it should be that, set perfect_score=%g."
            )
            _log.warning(advice, best, perfect, math.floor(best * 1e4 + 1e-6) / 1e4)

    def _runner(self, books: Books, purpose: str) -> Callable[[Row], Outcome]:
        program, key = self.student.working_copy(books), _key(books)

        def run(row: Row) -> Outcome:
            done = self._once(program, key, purpose, row)
            if _is_broken(done):
                self._stop_if_all_are_broken()
            return done

        return run

    def _once(self, program: Any, key: Hashable, purpose: str, row: Row) -> Outcome:
        runs = self._runs[key]
        with self._locks.setdefault((key, row.id), threading.Lock()):
            if row.id not in runs:
                runs[row.id] = done = self.scoring.judge(program, self._cases[row.id], purpose, self.call)
                self._calls.add(done.calls if isinstance(done, ScoredRun) else 1)
            return runs[row.id]

    def _stop_if_all_are_broken(self) -> None:
        """Try the same few examples whichever failed first, from all over a trainset that may be sorted."""
        few = self.training[:: math.ceil(len(self.training) / _FIRST_FEW) or 1]
        if few and all(_is_broken(self._as_it_started(case.row)) for case in few):
            first = self._first_runs()[0]
            reply = self._narrator.reply(first.trace.steps[-1].name, first) if first.trace.steps else ""
            raise InputError(
                f"The student raised on every example that was tried ({len(few)}), so the compile stopped. "
                f"{shorten(self._narrator.ending(first) + '. ' + reply, 600)} Check that `student(**example.inputs())` "
                "runs, with a model that keeps to DSPy's format."
            ) from first.trace.error

    def _result(self, done: Outcome) -> Result:
        if isinstance(done, ExampleError):
            raise done

        def attempt(name: str) -> Attempt | None:
            if name not in done.attempts:
                done.attempts[name] = self._narrator.attempt(name, done)
            return done.attempts[name]

        answer = None if done.trace.error else label_text(done.answer, self.student.prompts)
        return Result(done.case.row, self.scoring.share(done), attempt, answer)

    def _first_runs(self) -> list[ScoredRun]:
        return [each for each in self.outcomes(self.start, self.training) if isinstance(each, ScoredRun)]


def _key(books: Books) -> Hashable:
    return tuple((name, book.block()) for name, book in books.items() if book.guidelines)


def _is_broken(outcome: Outcome) -> bool:
    """Whether a run failed in a way that says nothing of the task: before any call, or on a reply's form."""
    if isinstance(outcome, ExampleError) or outcome.trace.error is None:
        return False
    return not outcome.calls or isinstance(outcome.trace.error, dspy.AdapterParseError)
