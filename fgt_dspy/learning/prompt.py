"""A prompt as a subject: the solver answers each row with it, and a metric grades the reply."""

from collections.abc import Callable, Mapping, Sequence

import dspy

from fgt_dspy.agents import Judge
from fgt_dspy.data import Row
from fgt_dspy.grading import Metric
from fgt_dspy.guards import Guards
from fgt_dspy.guidebook import Attempt, Guidebook
from fgt_dspy.learning.starting import guards_for
from fgt_dspy.learning.subject import Books, Learned, Part, Result, Subject
from fgt_dspy.lm import stage
from fgt_dspy.settings import Settings


class PromptSubject(Subject):
    """Without `with_notes`, the agents are not shown the metric's feedback."""

    selects = True

    def __init__(self, solver: dspy.Module, metric: Metric, settings: Settings, *, with_notes: bool = True) -> None:
        self.solver, self.metric, self.settings, self.with_notes = solver, metric, settings, with_notes
        self._first_scores: dict[int, float] = {}

    @property
    def calls_per_row(self) -> int:
        return 2 if isinstance(self.metric, Judge) else 1

    def parts(self, so_far: Mapping[str, Learned], rows: Sequence[Row]) -> list[Part]:
        book = so_far[""].guidebook
        # With no guidelines the prompt is the task alone, but the feedback agent needs to see the working.
        with_process = book.replace(task=f"{book.task}{book.separator}{book.process}".strip())
        run = self.runner({"": book if book.guidelines else with_process}, "solve")

        def attempt(row: Row) -> Attempt | None:
            result = run(row)
            self._first_scores.setdefault(row.id, result.score)
            return result.attempt("")

        return [Part("", book.task, so_far[""], rows, attempt, self.guards("", book, rows))]

    def guards(self, name: str, book: Guidebook, rows: Sequence[Row]) -> Guards:
        return guards_for(book, rows, self.settings)

    def runner(self, guidebooks: Books, purpose: str) -> Callable[[Row], Result]:
        def run(row: Row) -> Result:
            with stage(purpose, f"example {row.id}"):
                said = self.solver(prompt=guidebooks[""].prompt_for(row.input), question=row.input)
                grade = self.metric(row.input, said.get("graded", said.reply), row.label)
            notes = grade.feedback if self.with_notes else None
            tried = Attempt(question=row.input, reply=said.reply, label=row.label, correct=grade.correct, notes=notes)
            return Result(row, grade.score, lambda _: tried, grade.answer)

        return run

    def first_scores(self, rows: Sequence[Row], start: Books) -> list[float]:
        if all(row.id in self._first_scores for row in rows):
            return [self._first_scores[row.id] for row in rows]
        return super().first_scores(rows, start)
