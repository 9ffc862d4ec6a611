"""Put a run's prompt to use: ask with it, or judge replies.

ask(Run("runs/tickets"), ["The printer is jammed."])[0].answer
"""

from collections.abc import Sequence
from statistics import fmean

from pydantic import BaseModel

from fgt_dspy.agents import Solver, build_metric
from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.errors import ExampleError, InputError
from fgt_dspy.evaluation.estimates import prompt_tokens, reply_tokens
from fgt_dspy.grading import Tally, extract_answer
from fgt_dspy.guidebook.guideline import optional
from fgt_dspy.guidebook.language import answer_line
from fgt_dspy.learning.estimate import stage_of
from fgt_dspy.lm import Usage, build_lm, session, stage
from fgt_dspy.runs.exporting import export as export
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.learning import using
from fgt_dspy.runs.measurements import asks_for_process
from fgt_dspy.runs.models import Models
from fgt_dspy.runs.programs import require_prompt
from fgt_dspy.runs.trust import require_trust
from fgt_dspy.signatures import using_wording
from fgt_dspy.text import count_tokens


class AnsweredQuestion(BaseModel):
    question: str
    answer: str | None
    """None if the reply states none."""
    process: str
    """The whole reply."""
    error: str | None = None
    guidelines: tuple[str, ...] = optional(())
    """Those that it was given, if the guidebook selects them by question or they were asked for."""


Answer = AnsweredQuestion  # Its released name.


def ask(
    run: Run,
    questions: Sequence[str],
    models: Models | None = None,
    concurrency: int = 8,
    *,
    show_guidelines: bool = False,
    trust: bool = False,
) -> list[AnsweredQuestion]:
    """Answer with the guidebook as edited. The calls are cached, and the run is left as it is."""
    _check(run, questions)
    spec = (models or run.recipe.models).model
    require_trust(spec, trust=trust)
    whole, answering = run.edited, Models(model=spec)
    answering.check()

    def answer(numbered: tuple[int, str]) -> AnsweredQuestion:
        number, question = numbered
        book = whole.for_question(question)
        given = tuple(rule.text for rule in book.guidelines) if show_guidelines or whole.select else ()
        try:
            with stage("ask", f"question {number}"):
                reply = solver(prompt=book.prompt, question=question).reply
        except ExampleError as error:
            return AnsweredQuestion(question=question, answer=None, process="", error=str(error), guidelines=given)
        found = extract_answer(reply, question, book.answer_kind)
        return AnsweredQuestion(question=question, answer=found, process=reply, guidelines=given)

    with using_wording(run.prompts), using(answering.build()[0]), session():
        solver = Solver(process=asks_for_process(run))
        return parallel_map(answer, list(enumerate(questions, 1)), concurrency, "questions")


def estimate_asking(run: Run, questions: Sequence[str], models: Models | None = None) -> Usage:
    """What `ask` would take with an empty cache. It makes no call and needs no key."""
    _check(run, questions)
    distinct, process = list(dict.fromkeys(questions)), asks_for_process(run)
    asked = fmean(map(count_tokens, distinct[:: 1 + len(distinct) // 1000] or [""])) + count_tokens(
        answer_line(run.edited.prompt, process=process)
    )
    read, lm = prompt_tokens(run.edited, distinct) + asked, build_lm((models or run.recipe.models).model)
    return stage_of("ask", lm, len(distinct), read, reply_tokens(process))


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
