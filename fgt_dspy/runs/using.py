"""Put a run's prompt to use: ask with it, or judge replies."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from pydantic import BaseModel

from fgt_dspy.agents import Solver, build_metric
from fgt_dspy.agents.guided import answer_with
from fgt_dspy.agents.solver import CUT_OFF
from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.display import Tabular
from fgt_dspy.errors import ExampleError, InputError
from fgt_dspy.evaluation.estimates import reply_tokens
from fgt_dspy.grading import Tally
from fgt_dspy.guidebook import Guidebook
from fgt_dspy.guidebook.confidence import MARKS, Mark, numbered
from fgt_dspy.guidebook.guideline import optional
from fgt_dspy.learning.estimate import stage_of
from fgt_dspy.lm import Usage, build_lm, session, stage
from fgt_dspy.runs.bars import progress_bars
from fgt_dspy.runs.folder import Run, as_run
from fgt_dspy.runs.learning import using
from fgt_dspy.runs.models import Models
from fgt_dspy.runs.programs import require_prompt
from fgt_dspy.runs.trust import require_trust
from fgt_dspy.text import count_tokens, plural

_MEASURED = 200


class AnsweredQuestion(BaseModel):
    question: str
    answer: str | None = None
    """None if the reply states none."""
    process: str = ""
    """The whole reply."""
    error: str | None = None
    """Why there is no whole reply."""
    confidence: Mark | None = None
    """None if it was not asked for, or not given."""
    guidelines_used: tuple[str, ...] = ()
    """With `confidence`, the ids of those that the reply names."""
    guidelines: tuple[str, ...] = optional(())
    """Those that it was given, if the guidebook selects them by question or they were asked for."""


class Answers(Tabular, list[AnsweredQuestion]):
    """A list of answers, in the order of their questions."""

    @property
    def summary(self) -> str:
        answered = [each for each in self if each.answer is not None]
        caption = f"Answered {len(answered):,} of {plural(len(self), 'row')}"
        counts = Counter(each.confidence for each in answered)
        marks = [f"{counts[mark]:,} {mark or 'unmarked'}" for mark in (*MARKS, None) if counts[mark]]
        return f"{caption}: {', '.join(marks)}." if any(counts) else f"{caption}."

    def _caption(self) -> str:
        return self.summary

    def _records(self) -> Iterator[dict[str, Any]]:
        return (each.model_dump() for each in self)


@progress_bars()
def ask(
    run: Run | str | Path,
    questions: Sequence[str],
    models: Models | None = None,
    concurrency: int = 8,
    *,
    confidence: bool = False,
    show_guidelines: bool = False,
    trust: bool = False,
    on_answer: Callable[[AnsweredQuestion], object] | None = None,
) -> Answers:
    """Answer with the guidebook as edited, as in `ask("runs/tickets", ["The printer is jammed."])[0].answer`.

    Args:
        models: in place of the run's own.
        confidence: have each answer marked sure, torn or uncovered, with the guidelines that it used.
        show_guidelines: give each answer the texts of the guidelines that its prompt held.
        trust: allow the server that someone else's run names.
        on_answer: called with each answer as it arrives, from any thread.
    """
    run = as_run(run)
    _check(run, questions)
    spec = (models or run.recipe.models).model
    require_trust(spec, trust=trust)
    whole, answering = run.edited, Models(model=spec)
    answering.check()

    def answer(position: int) -> AnsweredQuestion:
        book = whole.for_question(questions[position])
        with stage("ask", f"question {position + 1}"):
            answered = _answer(solver, book, questions[position])
        if show_guidelines or whole.select:
            answered.guidelines = tuple(rule.text for rule in book.guidelines)
        if on_answer:
            on_answer(answered)
        return answered

    with using(answering.build()[0]), session():
        solver = _solver(run, confidence)
        return Answers(parallel_map(answer, range(len(questions)), concurrency, "questions"))


def _solver(run: Run, confidence: bool) -> Solver:
    process, language = run.recipe.settings.process, run.edited.language
    return Solver(process=process, confidence=confidence, prompts=run.prompts, language=language)


def _answer(solver: Solver, book: Guidebook, question: str) -> AnsweredQuestion:
    try:
        said = answer_with(solver, book, question)
    except ExampleError as error:
        return AnsweredQuestion(question=question, error=str(error))
    if said.cut_off or not said.reply:
        error_text = CUT_OFF if said.cut_off else "the reply was empty"
        return AnsweredQuestion(question=question, process=said.reply, error=error_text)
    marks = {"confidence": said.confidence, "guidelines_used": said.guidelines_used} if solver.confidence else {}
    return AnsweredQuestion(question=question, answer=said.answer, process=said.reply, **marks)


def estimate_asking(
    run: Run | str | Path, questions: Sequence[str], models: Models | None = None, *, confidence: bool = False
) -> Usage:
    """What `ask` would take with an empty cache. It makes no call and needs no key."""
    run = as_run(run)
    _check(run, questions)
    distinct, solver = list(dict.fromkeys(questions)), _solver(run, confidence)
    prompts, asked = [], []
    for question in distinct[:: 1 + len(distinct) // _MEASURED] or [""]:
        book = run.edited.for_question(question)
        system, ending = solver.frame((numbered(book) if confidence else book).prompt)
        prompts.append(count_tokens(system))
        asked.append(count_tokens(question) + count_tokens(ending))
    lm, written = build_lm((models or run.recipe.models).model), reply_tokens(solver.process)
    shared = 0 if run.edited.select else prompts[0]
    return stage_of("ask", lm, len(distinct), fmean(prompts) + fmean(asked), written, shared)


def _check(run: Run, questions: Sequence[str]) -> None:
    require_prompt(run, "ask")
    if isinstance(questions, str):
        raise InputError('Give the questions as a list, as in ask(run, ["The printer is jammed."]).')
    if not all(question.strip() for question in questions):
        raise InputError('The question is empty. Give one, as in: fgt ask RUN "The printer is jammed."')
    run.check_prompt()


def judge(records: Sequence[tuple[str, str, str]], models: Models, concurrency: int = 8) -> Tally:
    """Have a model grade (question, prediction, target) records."""
    require_trust(models.teacher or models.model)
    judging = Models(model=models.teacher or models.model)
    judging.check()
    with using(judging.build()[0]), session():
        metric = build_metric("judge")
        return Tally.of(parallel_map(lambda record: metric(*record), records, concurrency, "replies"))
