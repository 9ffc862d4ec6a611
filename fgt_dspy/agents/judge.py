"""The judgement of an answer: in code, by the user's metric, or by a model.

build_metric("judge")("Why is the sky blue?", reply, "Rayleigh scattering").correct
"""

import hashlib
import json
from collections.abc import Callable, Collection
from functools import cache
from typing import Any, cast

import dspy

from fgt_dspy import signatures
from fgt_dspy.agents import replies
from fgt_dspy.agents.asking import Agent
from fgt_dspy.errors import ReplyFault
from fgt_dspy.grading import (
    AnswerKind,
    AnswerMatch,
    Grade,
    Marked,
    Metric,
    compare,
    extract_answer,
    from_dspy_metric,
    load_metric,
)
from fgt_dspy.lm import current_session, stage
from fgt_dspy.signatures import Prompts, built_in
from fgt_dspy.text import shorten

_MOST_TOLD = 10
_RIGHT, _WRONG = ("right", "correct", "yes"), ("wrong", "incorrect", "no", "not")


class Judge(Agent):
    """A metric for free-text answers: a model compares the reply with the label."""

    def __init__(self, lm: dspy.BaseLM | None = None, *, prompts: Prompts | None = None) -> None:
        super().__init__(prompts=prompts)
        self.judge = self.prompts.predictor(signatures.feedback.Judge)
        self.judge.lm = lm

    def forward(self, question: str, reply: str, label: str) -> Grade:
        if not reply.strip():
            return Grade(answer=None, correct=False, score=0)

        def read(said: dspy.Prediction) -> Grade:
            correct = replies.choice(said.verdict, _RIGHT, _WRONG, ReplyFault.NO_VERDICT)
            answer = extract_answer(reply, question) or shorten(reply, 200)
            return Grade(answer=answer, correct=correct, score=float(correct), feedback=said.comparison)

        with stage("judge", shorten(question, 40)):
            return self.ask(self.judge, read, question=question, answer=reply, expected=label)


def build_metric(
    metric: str | Callable[..., Any],
    labels: Collection[str] | AnswerKind = (),
    teacher: dspy.BaseLM | None = None,
    prompts: Prompts | None = None,
) -> Metric:
    """The metric for "auto", "exact", "judge", a kind of answer, an import path or a DSPy metric."""
    if not isinstance(metric, str):
        return from_dspy_metric(metric, labels)
    if metric == "judge":
        return cast(Metric, Judge(teacher, prompts=prompts))
    if ":" not in metric:
        built_in = load_metric(metric, labels)
        several = isinstance(built_in, AnswerMatch) and built_in.kind.name in ("set", "json")
        return _explaining(cast(AnswerMatch, built_in), prompts) if several else built_in
    imported = cache(lambda: load_metric(metric, labels))

    def journalled(question: str, reply: str, label: str) -> Grade:
        """A replay takes the grades from the journal, so it neither needs nor runs code that a run folder names."""

        def grade() -> dict[str, Any]:
            return imported()(question, reply, label).model_dump()

        calls = current_session()
        digest = hashlib.sha256(json.dumps([metric, question, reply, label]).encode()).hexdigest()[:20]
        return Grade.model_validate(calls.decide(f"grade:{digest}", grade) if calls else grade())

    return journalled


def _explaining(metric: AnswerMatch, prompts: Prompts | None) -> Metric:
    """`metric`, with feedback that names the classes or the fields that a wrong answer got wrong."""

    def explained(question: str, reply: str, label: str) -> Grade:
        grade = metric(question, reply, label)
        if grade.correct:
            return grade
        feedback = what_was_wrong(metric.kind, Marked(question, label, grade.answer, grade.correct), prompts)
        return grade.model_copy(update={"feedback": feedback})

    return explained


def what_was_wrong(kind: AnswerKind, row: Marked, prompts: Prompts | None = None) -> str | None:
    """The classes of a set, or the fields of a JSON value, that an answer got wrong, in words for the agents."""
    phrase = (prompts or built_in()).phrase
    wrong = [part for part in compare(kind, row) if not part.right]
    if kind.name not in ("set", "json") or not wrong:
        return None
    if row.answer is None:
        return phrase("grading.no_json") if kind.name == "json" else None
    if kind.name == "set":
        sides = {"missing": [p.name for p in wrong if p.given is None], "added": [p.name for p in wrong if p.given]}
        told = [phrase(f"grading.{side}", names=", ".join(names)) for side, names in sides.items() if names]
        return " ".join(told)
    told = [
        phrase(
            f"grading.field_{'added' if part.expected is None else 'missing' if part.given is None else 'wrong'}",
            name=part.name,
            expected=shorten(part.expected or "", 200),
            given=shorten(part.given or "", 200),
        )
        for part in wrong[:_MOST_TOLD]
    ]
    if len(wrong) > len(told):
        told.append(phrase("grading.more", count=len(wrong) - len(told)))
    return " ".join(told)
