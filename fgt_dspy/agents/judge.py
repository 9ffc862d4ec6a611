"""The judgement of an answer: in code, by the user's metric, or by a model."""

import hashlib
import json
from collections.abc import Callable, Collection
from functools import cache, partial
from typing import Any, cast

import dspy

from fgt_dspy import grading, signatures
from fgt_dspy.agents import replies
from fgt_dspy.agents.asking import Agent
from fgt_dspy.errors import ReplyFault
from fgt_dspy.grading import AnswerKind, AnswerMatch, Grade, Marked, Metric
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
            answer = grading.extract_answer(reply, question) or shorten(reply, 200)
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
        return grading.from_dspy_metric(metric, labels)
    if metric == "judge":
        return cast(Metric, Judge(teacher, prompts=prompts))
    if ":" in metric:
        return _imported(metric, labels)
    match = grading.load_metric(metric, labels)
    if isinstance(match, AnswerMatch) and match.kind.name in ("set", "json"):
        return partial(_explained, match, prompts or built_in())
    return match


def _imported(metric: str, labels: Collection[str] | AnswerKind) -> Metric:
    """A replay takes the grades from the journal, so it neither needs nor runs code that a run folder names."""
    imported = cache(lambda: grading.load_metric(metric, labels))

    def journalled(question: str, reply: str, label: str) -> Grade:
        def grade() -> dict[str, Any]:
            return imported()(question, reply, label).model_dump()

        calls = current_session()
        digest = hashlib.sha256(json.dumps([metric, question, reply, label]).encode()).hexdigest()[:20]
        return Grade.model_validate(calls.decide(f"grade:{digest}", grade) if calls else grade())

    return journalled


def _explained(metric: AnswerMatch, prompts: Prompts, question: str, reply: str, label: str) -> Grade:
    """The grade of a set or a JSON value, with feedback that names the classes or the fields that it got wrong."""
    grade = metric(question, reply, label)
    if grade.correct:
        return grade
    parts = grading.compare(metric.kind, Marked(question, label, grade.answer, grade.correct))
    wrong = [part for part in parts if not part.right]
    told = []
    if grade.answer is None:
        told = [prompts.phrase("grading.no_json")] if wrong and metric.kind.name == "json" else []
    elif metric.kind.name == "set":
        sides = {"missing": [p.name for p in wrong if p.given is None], "added": [p.name for p in wrong if p.given]}
        told = [prompts.phrase(f"grading.{side}", names=", ".join(names)) for side, names in sides.items() if names]
    else:
        for part in wrong[:_MOST_TOLD]:
            fault = "added" if part.expected is None else "missing" if part.given is None else "wrong"
            expected, given = shorten(part.expected or "", 200), shorten(part.given or "", 200)
            told.append(prompts.phrase(f"grading.field_{fault}", name=part.name, expected=expected, given=given))
        if len(wrong) > _MOST_TOLD:
            told.append(prompts.phrase("grading.more", count=len(wrong) - _MOST_TOLD))
    return grade.model_copy(update={"feedback": " ".join(told) or None})
