"""A DSPy program as a subject: each predictor is a part, and learns from traced runs of the whole.

subject = ProgramSubject(student, scoring, cases, held, settings)
"""

import logging
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import dspy

from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.data import Row
from fgt_dspy.errors import ExampleError, InputError
from fgt_dspy.guards import Guards
from fgt_dspy.guidebook import Attempt
from fgt_dspy.learning.rounds import guards_for
from fgt_dspy.learning.subject import Books, Graded, Learned, Part, books_of
from fgt_dspy.optimizer.attempts import attempt_of, has_several_steps, question_of
from fgt_dspy.optimizer.examples import Case, class_labels
from fgt_dspy.optimizer.scoring import ScoredRun, Scoring
from fgt_dspy.optimizer.student import Student
from fgt_dspy.optimizer.values import show_error
from fgt_dspy.settings import Settings
from fgt_dspy.text import plural, shorten

_log = logging.getLogger("fgt_dspy")

Runs = dict[int, ScoredRun | ExampleError]


class ProgramSubject:
    def __init__(
        self, student: Student, scoring: Scoring, cases: Sequence[Case], held: Sequence[Case], settings: Settings
    ) -> None:
        self.student, self.scoring, self.settings = student, scoring, settings
        self._cases, self._held = ({case.row.id: case for case in each} for each in (cases, held))
        self._alone = type(student.program) in (dspy.Predict, dspy.ChainOfThought)
        self._several = False
        self._first_runs: Runs = {}
        self._calls = {1}

    @property
    def labelled(self) -> bool:
        return self._alone and all(case.row.label for case in self._cases.values())

    @property
    def calls_per_row(self) -> int:
        return max(self._calls)

    def affordable_runs(self, purpose: str) -> int | None:
        return None

    def parts(self, so_far: Mapping[str, Learned], rows: Sequence[Row]) -> list[Part]:
        program = self.student.working_copy(books_of(so_far))
        runs: Runs = {} if any(each.provenance.rounds for each in so_far.values()) else self._first_runs

        def run(row: Row) -> ScoredRun | ExampleError:
            if row.id not in runs:
                runs[row.id] = done = self.scoring.judge(program, self._cases[row.id], "solve")
                self._calls.add(done.calls if isinstance(done, ScoredRun) else 1)
            return runs[row.id]

        def attempt(name: str, row: Row) -> Attempt | None:
            if _never_ran(done := run(row)) and runs is self._first_runs and all(map(_never_ran, map(run, rows))):
                raise _unrunnable(runs[rows[0].id])  # Before any review is paid for.
            if isinstance(done, ExampleError):
                raise done
            return attempt_of(name, self._cases[row.id], done, self.student, self.scoring)

        if self._alone:  # It sees the examples as they are and shares no blame, so no review waits for other runs.
            ((name, earlier),) = so_far.items()
            return [
                Part(
                    name,
                    earlier.guidebook.task,
                    earlier,
                    rows,
                    partial(attempt, name),
                    self._guards(name, earlier, rows),
                )
            ]

        results = parallel_map(run, rows, self.settings.concurrency, "runs")
        finished = {row.id: each for row, each in zip(rows, results, strict=True) if isinstance(each, ScoredRun)}
        if runs is self._first_runs and finished and all(map(_never_ran, finished.values())):
            raise _unrunnable(next(iter(finished.values())))
        several = any(has_several_steps(self.student, each) for each in finished.values())
        self._several |= several
        # Written feedback is about the whole program, so it cannot replace the review that finds the step at fault.
        shown = [row.model_copy(update={"feedback": None}) if several else row for row in rows]
        parts = []
        for name, earlier in so_far.items():
            asked = {
                n: text for n, each in finished.items() if (text := question_of(name, each, self.student)) is not None
            }
            seen = [row.model_copy(update={"input": asked[row.id]}) for row in rows if row.id in asked]
            passed = {number: finished[number].correct for number in asked} if several else None
            guards = self._guards(name, earlier, seen)
            parts.append(Part(name, earlier.guidebook.task, earlier, shown, partial(attempt, name), guards, passed))
        return parts

    def wearing(self, books: Books, purpose: str) -> Callable[[Row], Graded]:
        program, cases = self.student.working_copy(books), self._held if purpose == "validate" else self._cases

        def run(row: Row) -> Graded:
            if isinstance(done := self.scoring.judge(program, case := cases[row.id], purpose), ExampleError):
                raise done
            return Graded(
                self.scoring.share(done), lambda name: attempt_of(name, case, done, self.student, self.scoring)
            )

        return run

    def idle(self, learned: Mapping[str, Learned]) -> dict[str, str]:
        """Why some predictors had nothing to learn from, in the first round."""
        reasons = {}
        for name, (_, provenance) in learned.items():
            tried = [lesson for lesson in provenance.rounds[0].lessons if lesson.attempt]
            failed = [lesson for lesson in tried if lesson.attempt and not lesson.attempt.correct]
            if self._first_runs and all(question_of(name, each, self.student) is None for each in self._finished()):
                reasons[name] = "it was never called"
            elif self._several and all(each.blameless or each.suspect or each.skipped for each in tried):
                reasons[name] = "it was at fault on no failed example" if failed else "no example that called it failed"
        return reasons

    def warn(self) -> None:
        """Log what the first runs show of a student or a metric that is set up wrongly."""
        if errors := [each.trace.error for each in self._finished() if each.trace.error is not None]:
            count, first = plural(len(errors), "example"), shorten(show_error(errors[0]), 300)
            _log.warning("The student raised on %s of %d, which count as failed: %s", count, len(self._cases), first)
        if (best := max((each.score for each in self._finished()), default=0)) > self.scoring.perfect + 1e-6:
            _log.warning(
                "The metric gave %g, and any score from %g up counts as right. To ask for more, set perfect_score=.",
                best,
                self.scoring.perfect,
            )

    def _finished(self) -> list[ScoredRun]:
        return [each for _, each in sorted(self._first_runs.items()) if isinstance(each, ScoredRun)]

    def _guards(self, name: str, earlier: Learned, seen: Sequence[Row]) -> Guards:
        """The guards of one predictor. What is particular to an example is judged among the texts that it saw."""
        rows = [Row(id=row.id, input=row.input, label=_one_label(row)) for row in seen]
        guards = guards_for(earlier.guidebook, rows, self.settings, count_task=False)
        fields = class_labels(list(self._cases.values())) | self.student.choices(name)
        if len(set(fields.values())) > 1:
            guards.fields = fields
        return guards


def _unrunnable(first: ScoredRun | ExampleError) -> InputError:
    cause = first.trace.error if isinstance(first, ScoredRun) else first
    error = InputError(
        "The student raised on every example before it called a model. The first error was "
        f"{shorten(show_error(cause), 300) if cause else ''} Check that `student(**trainset[0].inputs())` runs."
    )
    error.__cause__ = cause
    return error


def _never_ran(outcome: ScoredRun | ExampleError) -> bool:
    return isinstance(outcome, ScoredRun) and outcome.trace.error is not None and not outcome.calls


def _one_label(row: Row) -> str:
    """Several fields, a line each, are not a class's name."""
    return "" if "\n" in row.label else row.label
