"""Put a run's prompt to use: ask with it, judge replies, or export it.

ask(Run("runs/tickets"), ["The printer is jammed."])[0].answer
"""

import json
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from fgt_dspy.agents import Solver, build_metric
from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.errors import ExampleError, InputError
from fgt_dspy.grading import Tally, extract_answer
from fgt_dspy.lm import session, stage
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.learning import using
from fgt_dspy.runs.models import Models
from fgt_dspy.signatures import phrase, using_wording

ExportFormat = Literal["text", "markdown", "messages"]


class AnsweredQuestion(BaseModel):
    question: str
    answer: str | None
    """None if the reply states none."""
    process: str
    """The whole reply."""
    error: str | None = None


def ask(
    run: Run, questions: Sequence[str], models: Models | None = None, concurrency: int = 8
) -> list[AnsweredQuestion]:
    """Answer with the guidebook as edited. The calls are cached, and the run is left as it is."""
    if not all(question.strip() for question in questions):
        raise InputError('The question is empty. Give one, as in: fgt ask RUN "The printer is jammed."')
    run.check_prompt()
    book, answering = run.edited, Models(model=(models or run.recipe.models).model)
    answering.check()

    def answer(numbered: tuple[int, str]) -> AnsweredQuestion:
        number, question = numbered
        try:
            with stage("ask", f"question {number}"):
                reply = solver(prompt=book.prompt, question=question).reply
        except ExampleError as error:
            return AnsweredQuestion(question=question, answer=None, process="", error=str(error))
        return AnsweredQuestion(question=question, answer=extract_answer(reply, question, book.labels), process=reply)

    with using_wording(run.wording), using(answering.build()[0]), session():
        solver = Solver()
        return parallel_map(answer, list(enumerate(questions, 1)), concurrency, "questions")


def judge(records: Sequence[tuple[str, str, str]], models: Models, concurrency: int = 8) -> Tally:
    """Have a model grade (question, prediction, target) records."""
    judging = Models(model=models.teacher or models.model)
    judging.check()
    with using(judging.build()[0]), session():
        metric = build_metric("judge")
        return Tally.of(parallel_map(lambda record: metric(*record), records, concurrency, "replies"))


def export(run: Run, form: ExportFormat = "text") -> str:
    """The edited guidebook as the prompt itself, as Markdown, or as the chat messages that were evaluated."""
    run.check_prompt()
    book = run.edited
    if form == "text":
        return book.prompt
    if form == "markdown":
        rules = "\n".join(f"{number}. {_literal(rule.text)}" for number, rule in enumerate(book.guidelines, 1))
        listing = f"\n\n{book.process} {book.heading}".replace("\n ", "\n") + f"\n\n{rules}" if rules else ""
        return f"{_literal(book.task)}{listing}"
    with using_wording(run.wording):
        question = f"{{question}}\n\n{phrase('solver.answer_format')}"
    return json.dumps([{"role": "system", "content": book.prompt}, {"role": "user", "content": question}], indent=2)


def _literal(text: str) -> str:
    return "".join(f"\\{character}" if character in "\\`*_[]<>#|~&" else character for character in text)
