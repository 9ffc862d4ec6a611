"""FGT: examples in, a guidebook out. Its subject is a prompt, with which the solver answers each row."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import dspy

from fgt_dspy.account import uncounted
from fgt_dspy.agents import Judge, Solver, build_metric
from fgt_dspy.agents.asking import model_of
from fgt_dspy.concurrency.pool import ThreadedModule
from fgt_dspy.data import Row
from fgt_dspy.errors import InputError
from fgt_dspy.grading import KINDS, Metric, answer_kind
from fgt_dspy.guards import Guards
from fgt_dspy.guidebook import Attempt, Guidebook
from fgt_dspy.learning.driver import drive, log_findings, warn_of_losses
from fgt_dspy.learning.estimate import expected_calls, priced
from fgt_dspy.learning.starting import first_guidebook, guards_for, read_rows, rows_for
from fgt_dspy.learning.strategy import Agents, Calls
from fgt_dspy.learning.subject import Books, Caller, Learned, Part, Result, Subject
from fgt_dspy.lm import Usage, session, stage
from fgt_dspy.remembering import remembered
from fgt_dspy.settings import Settings
from fgt_dspy.signatures import Prompts, built_in
from fgt_dspy.text import count_tokens


class FGT(ThreadedModule):
    """Learn guidelines from labelled examples: feedback on each answer, guidelines from each, then gather them.

    Args:
        task: what the model is to do, in a sentence or two. It opens the prompt.
        k: how many lists one merge takes (5).
        metric: "auto", a kind of answer such as "set", "exact", "judge", an import path, or a DSPy metric.
        teacher: the agents' LM. The configured LM answers, and by default runs the agents too.
        solver, feedback, guideline, gather: your own modules, in place of the built-in ones.
        prompts: a run's stored words, in place of the built-in ones.
        options: `preset="paper"`, or any field of `Settings`, such as `concurrency=16`.

    Example:
        book = FGT(task="Route the ticket to a team.")(examples=trainset).guidebook
        print(book.prompt, book.check)
    """

    def __init__(
        self,
        task: str,
        k: int | None = None,
        *,
        metric: str | Callable[..., Any] = "auto",
        teacher: dspy.BaseLM | None = None,
        settings: Settings | None = None,
        solver: dspy.Module | None = None,
        feedback: dspy.Module | None = None,
        guideline: dspy.Module | None = None,
        gather: dspy.Module | None = None,
        prompts: Prompts | None = None,
        **options: Any,
    ) -> None:
        super().__init__()
        if not isinstance(task, str) or not task.strip():
            raise InputError('The task is empty. Say what the model is to do: task="Route the ticket to a team."')
        self.task, self.metric, self.teacher = task.strip(), metric, teacher
        self.settings = Settings.of(settings, **(options if k is None else options | {"k": k}))
        self.prompts = prompts or built_in()
        self.solver = solver or Solver(process=self.settings.process, prompts=prompts, language=self.settings.language)
        agents = Agents.of(self.settings, teacher, feedback, guideline, gather, prompts)
        self.feedback, self.guideline, self.gather = agents.feedback, agents.guideline, agents.gather

    def forward(
        self,
        examples: Any,
        valset: Any = None,
        start: Guidebook | None = None,
        test: Any = None,
        *,
        remember: bool = True,
    ) -> dspy.Prediction:
        """Give `guidebook`, `provenance` (every stage's output), `skipped` (reasons by example) and `usage`.

        Args:
            examples: the training rows, as anything that `read_examples` takes.
            valset: rows on which each guideline is measured, and must earn its place.
            start: a guidebook to add to.
            test: held-out rows. They choose nothing, but a guidebook that is measurably worse on them is withheld.
            remember: keep the result in any `record()` journal, so that later releases can replay it.
        """
        with session() as calls:
            book = self.first_guidebook(start)
            rows, held = rows_for(book, examples, valset, self.settings)
            labels, questions = [row.label for row in rows + held], [row.input for row in rows + held]
            kind = answer_kind(labels, questions, task=self.task, metric=self.metric, earlier=book.answer_kind)
            book = book.with_kind(kind)
            unseen = [] if test is None else read_rows(test)
            trained_on = uncounted(unseen, [*rows, *held]) if unseen else {}
            unseen = [row for row in unseen if row.id not in trained_on]
            learn = partial(drive, self._subject(book), self.agents, {"": book}, rows, held, unseen, calls=calls)
            if remember:
                lms = [dspy.settings.lm, self.teacher]
                learned = remembered(calls, learn, {"": book}, rows, [*held, *unseen], self.settings, self.metric, lms)
            else:
                learned = learn()
        book, provenance = learned[""]
        warn_of_losses(provenance)
        log_findings(learned)
        return dspy.Prediction(guidebook=book, provenance=provenance, skipped=provenance.skipped, usage=calls.usage)

    def estimate(self, examples: Any, valset: Any = None, test: Sequence[Row] = (), earlier: int = 0) -> Usage:
        """The calls, tokens and cost with an empty cache, by stage. Learning's calls are a bound; the rest, guesses.

        Args:
            examples, valset, test: as for a call.
            earlier: the number of guidelines in a `start` that the examples will add to.

        Example:
            print(FGT(task="Route the ticket to a team.").estimate(trainset).total)
        """
        rows, held = rows_for(self.first_guidebook(), examples, valset, self.settings)
        teacher, calls = self.teacher or model_of(self.solver), self.expected_calls(rows, len(held), len(test), earlier)
        return priced(calls, self._callers(), teacher, rows, judged=self.metric == "judge")

    def expected_calls(self, rows: Sequence[Row], held: int = 0, test: int = 0, earlier: int = 0) -> list[Calls]:
        """The calls behind `estimate`, in the order in which they wait for each other."""
        return expected_calls(self._callers(), self.agents, self.settings, rows, held, test, earlier)

    def first_guidebook(self, start: Guidebook | None = None) -> Guidebook:
        """The guidebook that learning adds to: `start` or an empty one, for this task."""
        book = first_guidebook(self.task, self.settings, start, self.prompts)
        # On the same line, our sentence would spoil a closing code fence or the last item of a list.
        unfinished = re.search(r"\n.*[^.!?。\s]\Z", self.task)
        return book.replace(separator="\n\n" if unfinished else " ")

    def _subject(self, book: Guidebook) -> "PromptSubject":
        # In the plain style the grader's notes would take the place of the review, which finds the cue.
        quiet = self.agents.pages.plain and self.metric in ("auto", *KINDS)
        metric = build_metric(self.metric, book.answer_kind, self.teacher, self.prompts)
        return PromptSubject(self.solver, metric, self.settings, with_notes=not quiet)

    @property
    def agents(self) -> Agents:
        return Agents.of(self.settings, self.teacher, self.feedback, self.guideline, self.gather, self.prompts)

    def _callers(self) -> list[Caller]:
        return [Caller(model_of(self.solver), count_tokens(self.task))]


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
