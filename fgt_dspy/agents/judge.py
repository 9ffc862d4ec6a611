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
from fgt_dspy.agents.asking import ask
from fgt_dspy.concurrency.pool import ThreadedModule
from fgt_dspy.grading import Grade, Metric, extract_answer, from_dspy_metric, load_metric
from fgt_dspy.lm import current_session, stage
from fgt_dspy.text import shorten


class Judge(ThreadedModule):
    """A metric for free-text answers: a model compares the reply with the label."""

    def __init__(self, lm: dspy.BaseLM | None = None) -> None:
        super().__init__()
        self.judge = signatures.predictor(signatures.feedback.Judge)
        self.judge.lm = lm

    def forward(self, question: str, reply: str, label: str) -> Grade:
        if not reply.strip():
            return Grade(answer=None, correct=False, score=0)

        def read(said: dspy.Prediction) -> Grade:
            correct = replies.choice(said.verdict, ("right", "correct", "yes"), ("wrong", "incorrect", "no", "not"))
            answer = extract_answer(reply, question) or shorten(reply, 200)
            return Grade(answer=answer, correct=correct, score=float(correct), feedback=said.comparison)

        with stage("judge", shorten(question, 40)):
            return ask(self.judge, read, question=question, answer=reply, expected=label)


def build_metric(
    metric: str | Callable[..., Any], labels: Collection[str] = (), teacher: dspy.BaseLM | None = None
) -> Metric:
    """The metric for "auto", "exact", "judge", an import path or a DSPy metric."""
    if not isinstance(metric, str):
        return from_dspy_metric(metric, labels)
    if metric == "judge":
        return cast(Metric, Judge(teacher))
    if ":" not in metric:
        return load_metric(metric, labels)
    imported = cache(lambda: load_metric(metric, labels))

    def journalled(question: str, reply: str, label: str) -> Grade:
        """A replay takes the grades from the journal, so it neither needs nor runs code that a run folder names."""

        def grade() -> dict[str, Any]:
            return imported()(question, reply, label).model_dump()

        calls = current_session()
        digest = hashlib.sha256(json.dumps([metric, question, reply, label]).encode()).hexdigest()[:20]
        return Grade.model_validate(calls.decide(f"grade:{digest}", grade) if calls else grade())

    return journalled
