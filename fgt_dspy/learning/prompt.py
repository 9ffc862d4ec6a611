"""A prompt as a subject: the solver answers each row with it, and a metric grades the reply."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import dspy

from fgt_dspy.agents import Judge
from fgt_dspy.data import Row
from fgt_dspy.grading import Metric
from fgt_dspy.guidebook import Attempt, Guidebook
from fgt_dspy.learning.rounds import guards_for
from fgt_dspy.learning.subject import Books, Graded, Learned, Part
from fgt_dspy.lm import stage
from fgt_dspy.settings import Settings


@dataclass(frozen=True)
class PromptSubject:
    solver: dspy.Module
    metric: Metric
    settings: Settings
    with_notes: bool = True
    labelled: bool = True

    @property
    def calls_per_row(self) -> int:
        return 1 + isinstance(self.metric, Judge)

    def affordable_runs(self, purpose: str) -> None:
        return None

    def parts(self, so_far: Mapping[str, Learned], rows: Sequence[Row]) -> list[Part]:
        book = so_far[""].guidebook
        # With no guidelines the prompt is the task alone, but the feedback agent needs to see the working.
        run = self.wearing({"": book if book.guidelines else _asking_for_process(book)}, "solve")
        guards = guards_for(book, rows, self.settings)
        return [Part("", book.task, so_far[""], rows, lambda row: run(row).attempt(""), guards)]

    def wearing(self, books: Books, purpose: str) -> Callable[[Row], Graded]:
        def run(row: Row) -> Graded:
            with stage(purpose, f"example {row.id}"):
                reply = self.solver(prompt=books[""].prompt_for(row.input), question=row.input).reply
                grade = self.metric(row.input, reply, row.label)
            notes = grade.feedback if self.with_notes else None
            case = {"question": row.input, "reply": reply, "label": row.label}
            return Graded(grade.score, lambda _: Attempt(**case, correct=grade.correct, notes=notes), grade.answer)

        return run


def _asking_for_process(book: Guidebook) -> Guidebook:
    return book.replace(task=f"{book.task}{book.separator}{book.process}".strip())
