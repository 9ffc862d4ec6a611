"""The feedback agent: judge one answer, then analyse it, right or wrong."""

from typing import Any

import dspy

from fgt_dspy import signatures
from fgt_dspy.agents import plain, replies
from fgt_dspy.agents.asking import Agent
from fgt_dspy.errors import ReplyFault
from fgt_dspy.grading import AnswerMatch
from fgt_dspy.signatures import Prompts

_RESPONSIBLE, _BLAMELESS = ("responsible", "yes"), ("blameless", "not", "no")


class FeedbackAgent(Agent):
    """Review one answer. It takes the arguments of `Agent`."""

    def __init__(self, *args: Any, **words: Any) -> None:
        super().__init__(*args, **words)
        self.review = self.prompts.predictor(signatures.feedback.Review)
        self.review_step = self.prompts.predictor(signatures.feedback.ReviewStep)
        self.review_plainly = self.prompts.predictor(signatures.plain.Review)

    def forward(
        self,
        task: str,
        question: str,
        answer: str,
        expected: str = "",
        correct: bool | None = None,
        notes: str | None = None,
        trace: str | None = None,
        score: float | None = None,
    ) -> dspy.Prediction:
        """Give `feedback`, `correct`, `doubtful` (the label looks wrong) and `blameless`.

        `correct` is the metric's judgement, and `notes` its feedback and `score` any partial credit. Without a
        judgement, the answer is compared with `expected` in code. With a `trace`, the answer is one step of a program,
        and may be blameless.
        """
        if correct is None:
            correct = AnswerMatch()(question, answer, expected).correct
        if self.is_plain(self.review_plainly):
            feedback = notes or plain.review(self, self.review_plainly, task, question, expected)
            return dspy.Prediction(feedback=feedback, correct=correct, doubtful=False, blameless=False)

        def read(said: dspy.Prediction) -> dspy.Prediction:
            blamed = trace is None or replies.choice(said.blame, _RESPONSIBLE, _BLAMELESS, ReplyFault.NO_BLAME)
            return dspy.Prediction(
                feedback=replies.prose(said.analysis),
                correct=correct,
                doubtful=said.label_check.strip("*`\"' ").casefold().startswith("doubtful"),
                blameless=not blamed,
            )

        case = describe_case(self.prompts, task, question, answer, expected)
        case["judgement"] = judgement(self.prompts, correct, notes, score)
        if trace is None:
            return self.ask(self.review, read, **case)
        return self.ask(self.review_step, read, trace=trace, **case)


def judgement(prompts: Prompts, correct: bool, notes: str | None, score: float | None = None) -> str:
    if correct:
        verdict = prompts.phrase("feedback.right")
    else:
        verdict = prompts.phrase("feedback.wrong" if score is None else "feedback.partly")
    return prompts.phrase("feedback.notes", judgement=verdict, notes=notes) if notes else verdict


def describe_case(prompts: Prompts, task: str, question: str, answer: str, expected: str) -> dict[str, Any]:
    """The fields that open every request about one example, the one that never changes first."""
    return {
        "task": task,
        "question": question,
        "answer": answer or prompts.phrase("feedback.no_answer"),
        "expected": expected or prompts.phrase("feedback.no_label"),
    }
