"""A DSPy program as a subject: each predictor is a part, and learns from traced runs of the whole.

subject = ProgramSubject(student, scoring, cases, held, start, settings, awaiter)
"""

import logging
import math
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import Any

import dspy

from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.data import Row
from fgt_dspy.errors import ExampleError, InputError
from fgt_dspy.guards import Guards
from fgt_dspy.guidebook import Attempt, Guidebook
from fgt_dspy.learning.rounds import guards_for
from fgt_dspy.learning.subject import Books, Learned, Part, Result, Subject, books_of
from fgt_dspy.optimizer.attempts import Narrator, unparsed
from fgt_dspy.optimizer.awaiting import Awaiter
from fgt_dspy.optimizer.examples import Case, class_labels, label_text
from fgt_dspy.optimizer.fields import answer_of, differing, result_of
from fgt_dspy.optimizer.scoring import ScoredRun, Scoring
from fgt_dspy.optimizer.seen import key_of, seen_in
from fgt_dspy.optimizer.student import Student
from fgt_dspy.optimizer.values import show_error
from fgt_dspy.settings import Settings
from fgt_dspy.signatures import Prompts
from fgt_dspy.text import plural, shorten

_log = logging.getLogger("fgt_dspy")

_FIRST_FEW = 6
_BY_REFERENCE = (
    "the student's own was called, and never the copy that is tuned. Something holds a direct reference to it, such as "
    "a global or a default argument. Reach it through `self`, in a method: tools=[self.ask_specialist]"
)

Runs = dict[int, ScoredRun | ExampleError]


class ProgramSubject(Subject):
    def __init__(
        self,
        student: Student,
        scoring: Scoring,
        cases: Sequence[Case],
        held: Sequence[Case],
        start: Books,
        settings: Settings,
        awaiter: Awaiter,
    ) -> None:
        self.student, self.scoring, self.settings, self.awaiter = student, scoring, settings, awaiter
        self.narrator = Narrator(student, scoring)
        self._training, self._start = cases, start
        self._cases = {case.row.id: case for case in (*cases, *held)}
        self._owed = 2 * len(held)
        """The metric calls that validation is sure to need, until it has begun."""
        self._several = False
        self._runs: defaultdict[Hashable, Runs] = defaultdict(dict)
        """By the guidelines worn, so that the metric is not called twice for one run."""
        self._locks: dict[Hashable, threading.Lock] = {}
        self._calls = {1}
        self._as_it_started = self._once_each(start, "solve")

    @property
    def labelled(self) -> bool:
        return self.student.is_alone and all(case.row.label for case in self._training)

    @property
    def calls_per_row(self) -> int:
        return max(self._calls)

    def affordable_runs(self, purpose: str) -> int | None:
        if purpose == "validate":
            return self.scoring.calls.affordable(1)
        return self.scoring.calls.affordable(self.scoring.calls_a_run(len(self.student.chosen)), self._owed)

    def affordable(self, rows: Sequence[Row], purpose: str, times: int = 1) -> list[Row]:
        both_ways = purpose == "check" and not self._finished()  # No example has been run as the program started.
        return super().affordable(rows, purpose, 2 if both_ways else times)

    def parts(self, so_far: Mapping[str, Learned], rows: Sequence[Row]) -> list[Part]:
        books = books_of(so_far)
        run = self._runner(books, "solve")
        seen_by = {name: set(seen_in(book).values()) for name, book in books.items()}

        def attempt(name: str, row: Row) -> Attempt | None:
            done = run(row)
            if isinstance(done, ExampleError):
                raise done
            case = self._cases[row.id]
            return None if key_of(row) in seen_by[name] else self._attempt(name, case, done)

        if self.student.is_alone:  # It shares no blame, so no review waits for other runs.
            ((name, earlier),) = so_far.items()
            guards = self.guards(name, earlier.guidebook, rows)
            return [Part(name, earlier.guidebook.task, earlier, rows, partial(attempt, name), guards)]

        results = parallel_map(run, rows, self.settings.concurrency, "runs")
        finished = {row.id: each for row, each in zip(rows, results, strict=True) if isinstance(each, ScoredRun)}
        several = any(self.narrator.has_several_steps(each) for each in finished.values())
        self._several |= several
        # Written feedback is about the whole program, so it cannot replace the review that finds the step at fault.
        shown = [row.model_copy(update={"feedback": None}) if several else row for row in rows]
        parts = []
        for name, earlier in so_far.items():
            asked = {
                n: text
                for n, each in finished.items()
                if (text := self.narrator.question(name, each)) is not None
                and key_of(self._cases[n].row) not in seen_by[name]
            }
            seen = [row.model_copy(update={"input": asked[row.id]}) for row in rows if row.id in asked]
            passed = {number: finished[number].correct for number in asked} if several else None
            guards = self.guards(name, earlier.guidebook, seen)
            parts.append(Part(name, earlier.guidebook.task, earlier, shown, partial(attempt, name), guards, passed))
        return parts

    def runner(self, guidebooks: Books, purpose: str) -> Callable[[Row], Result]:
        run = self._runner(guidebooks, purpose)
        if purpose == "validate":
            self._owed = 0

        def graded(row: Row) -> Result:
            if isinstance(done := run(row), ExampleError):
                raise done
            case = self._cases[row.id]
            answer = None if done.trace.error else label_text(answer_of(case, done.trace), self.student.prompts)
            return Result(row, self.scoring.share(done), lambda name: self._attempt(name, case, done), answer)

        return graded

    def runs(self, variants: Sequence[Books], cases: Sequence[Case]) -> list[list[ScoredRun | ExampleError]]:
        """Evaluate these examples under each set of guidebooks, and give the runs in full."""
        self.evaluate_each([([case.row for case in cases], books) for books in variants], "validate")
        return [[self._runs[_worn(books)][case.row.id] for case in cases] for books in variants]

    def missing_runs(self, variants: Sequence[Books], cases: Sequence[Case]) -> int:
        """How many runs of these examples, under these guidebooks, have yet to be made."""
        return sum(case.row.id not in self._runs[worn] for worn in set(map(_worn, variants)) for case in cases)

    def idle(self, learned: Mapping[str, Learned]) -> dict[str, str]:
        """Why some predictors had nothing to learn from, in the first round."""
        reasons, finished = {}, self._finished()
        for name, (book, provenance) in learned.items():
            tried = [lesson for done in provenance.rounds[:1] for lesson in done.lessons if lesson.attempt]
            called = [each for each in finished if self.narrator.question(name, each) is not None]
            if finished and not called:
                original = self.student.predictors[name]
                by_reference = any(entry[0] is original for each in finished for entry in each.trace.native)
                reasons[name] = _BY_REFERENCE if by_reference else "it was never called"
            elif self._several and not book.guidelines and all(x.blameless or x.suspect or x.skipped for x in tried):
                failed = not all(each.correct for each in called)
                reasons[name] = "it was at fault on no failed example" if failed else "no example that called it failed"
        return reasons

    def warn(self) -> None:
        """Log what the runs show of a student or a metric that is set up wrongly."""
        if errors := [each.trace.error for each in self._finished() if each.trace.error is not None]:
            count, first = plural(len(errors), "example"), shorten(show_error(errors[0], self.student.prompts), 300)
            _log.warning("The student raised on %s of %d, which count as failed: %s", count, len(self._training), first)
        runs = [(n, each) for made in self._runs.values() for n, each in made.items() if isinstance(each, ScoredRun)]
        best, perfect = max((each.score for _, each in runs), default=self.scoring.failure), self.scoring.perfect
        classes = set(class_labels(self._training).values())

        def could_be_right(number: int, run: ScoredRun) -> bool:
            case = self._cases[number]
            return run.score == best and classes.isdisjoint(differing(result_of(case, run.trace), case))

        if best > perfect + 1e-6:
            _log.warning(
                "The metric gave %g, and any score from %g up counts as right. To ask for more, set perfect_score=.",
                best,
                perfect,
            )
        elif self.scoring.failure < best < perfect - 1e-6 and any(could_be_right(*each) for each in runs):
            _log.warning(
                "No run scored %g, so each was studied as only partly right. If the best, %g, is all that a right "
                "answer earns, set perfect_score=%g.",
                *(perfect, best, math.floor(best * 1e4 + 1e-6) / 1e4),
            )

    def _runner(self, books: Books, purpose: str) -> Callable[[Row], ScoredRun | ExampleError]:
        run = self._once_each(books, purpose)

        def checked(row: Row) -> ScoredRun | ExampleError:
            done = run(row)
            if _is_broken(done):
                self._stop_if_all_are_broken()
            return done

        return checked

    def _once_each(self, books: Books, purpose: str) -> Callable[[Row], ScoredRun | ExampleError]:
        program, worn = self.student.working_copy(books), _worn(books)
        runs = self._runs[worn]

        def run(row: Row) -> ScoredRun | ExampleError:
            with self._locks.setdefault((worn, row.id), threading.Lock()):
                if row.id not in runs:
                    runs[row.id] = done = self.scoring.judge(program, self._cases[row.id], purpose, self.awaiter)
                    self._calls.add(done.calls if isinstance(done, ScoredRun) else 1)
                return runs[row.id]

        return run

    def _stop_if_all_are_broken(self) -> None:
        """Try the same few examples whichever failed first, from all over a trainset that may be sorted."""
        few = self._training[:: math.ceil(len(self._training) / _FIRST_FEW) or 1]
        if few and all(_is_broken(self._as_it_started(case.row)) for case in few):
            raise _unusable(self._as_it_started(few[0].row), len(few), self.student.prompts)

    def _attempt(self, name: str, case: Case, done: ScoredRun) -> Attempt | None:
        if name not in done.attempts:
            done.attempts[name] = self.narrator.attempt(name, case, done)
        return done.attempts[name]

    def _finished(self) -> list[ScoredRun]:
        runs = (self._runs[_worn(self._start)].get(case.row.id) for case in self._training)
        return [each for each in runs if isinstance(each, ScoredRun)]

    def guards(self, name: str, book: Guidebook, rows: Sequence[Row]) -> Guards:
        """The guards of one predictor. What is particular to an example is judged among the texts that it saw."""
        seen = [row.model_copy(update={"label": _one_label(row)}) for row in rows]
        guards = guards_for(book, seen, self.settings, count_task=False)
        fields = class_labels(self._training) | self.student.choices(name)
        if len(set(fields.values())) > 1:
            guards.fields = fields
        return guards


def _worn(books: Books) -> Hashable:
    return tuple((name, book.block()) for name, book in books.items() if book.guidelines)


def _is_broken(outcome: ScoredRun | ExampleError) -> bool:
    """Whether a run failed in a way that says nothing of the task: before any call, or on a reply's form."""
    if isinstance(outcome, ExampleError) or outcome.trace.error is None:
        return False
    return not outcome.calls or isinstance(outcome.trace.error, dspy.AdapterParseError)


def _unusable(first: Any, tried: int, prompts: Prompts) -> InputError:
    cause = first.trace.error
    if isinstance(cause, dspy.AdapterParseError):
        reply, fields = unparsed(cause)
        shown = f"AdapterParseError: this reply lacks the fields {fields}: {shorten(reply, 300)!r}."
        fix = "Use a model or an adapter that keeps to DSPy's format, or raise max_tokens."
    else:
        shown, fix = shorten(show_error(cause, prompts), 300), "It had not yet called a model."
    error = InputError(
        f"The student raised on every example that was tried ({tried}), so the compile stopped. The first error was "
        f"{shown} {fix} Check that `student(**trainset[0].inputs())` runs."
    )
    error.__cause__ = cause
    return error


def _one_label(row: Row) -> str:
    """Several fields, a line each, are not a class's name."""
    return "" if "\n" in row.label else row.label
