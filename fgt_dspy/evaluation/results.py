"""What an evaluation found. Equal calls give equal JSON: it holds no time, path or count of cached calls.

evaluation.methods["fgt"].accuracy, evaluation.methods["fgt"].against_io.fixed, evaluation.verdict
"""

from collections.abc import Iterable
from typing import Any, Self

from fgt_dspy.data import Row
from fgt_dspy.grading import AnswerKind
from fgt_dspy.guidebook.guideline import Frozen, optional
from fgt_dspy.lm import Reply, Usage
from fgt_dspy.statistics import Paired, Verdict


class Spend(Frozen):
    """Calls and their tokens, as they would be paid for with an empty cache."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Spend") -> "Spend":
        return Spend(**{name: value + getattr(other, name) for name, value in self})

    @classmethod
    def of(cls, replies: Iterable[Reply]) -> Self:
        """A request that is made twice is paid for once."""
        distinct = {(reply.key, reply.text): reply for reply in replies}.values()
        return cls(
            calls=len(distinct),
            input_tokens=sum(reply.input_tokens for reply in distinct),
            output_tokens=sum(reply.output_tokens for reply in distinct),
        )

    @classmethod
    def by_stage(cls, usage: Usage) -> dict[str, Self]:
        totals = {name: usage.stages[name].live + usage.stages[name].cached for name in sorted(usage.stages)}
        return {name: cls(**total.model_dump(exclude={"cost"})) for name, total in totals.items()}


class Answer(Frozen):
    """One reply to one test row."""

    example: int
    """The row's `id`."""
    reply: str = ""
    answer: str | None = None
    """The final answer found in the reply, or None if it is unparsed."""
    correct: bool = False
    score: float = 0.0
    input_tokens: int = 0
    output_tokens: int = 0
    cut_off: bool = False
    left_out: str | None = None
    """Why the row could not be answered or graded. It then counts as neither right nor wrong."""
    guidelines: tuple[str, ...] = optional(())
    """The ids of the guidelines that it was given, if the guidebook selects them by question."""
    shots: tuple[int, ...] = optional(())
    """The ids of the training rows that it was shown, if the method chooses them by question."""


class Sample(Frozen):
    """One method under one seed."""

    seed: int
    prompt: str = ""
    """The system message, exactly as sent. With `by_question`, only the part that never changes."""
    by_question: bool = optional(False)
    preparation: Spend = Spend()
    answers: tuple[Answer, ...] = ()
    """One for each test row, in their order, or none if no prompt could be made or sent."""
    failure: str | None = None

    @property
    def accuracy(self) -> float | None:
        graded = [answer.correct for answer in self.answers if answer.left_out is None]
        return sum(graded) / len(graded) if graded else None


class Comparison(Paired):
    """A paired test whose `verdict` allows for the other comparisons made with it. `interval` does not."""

    adjusted_p: float


class MethodResult(Frozen):
    """With several seeds, `n` still counts rows, and `correct` and `unparsed` are means over the seeds."""

    n: int = 0
    correct: int | float = 0
    unparsed: int | float = 0
    left_out: int = 0
    accuracy: float | None = None
    """None when there is a `failure`."""
    interval: tuple[float, float] | None = None
    """Wilson's, at 95%."""
    score: float | None = None
    """The metric's mean. It differs from `accuracy` only if the metric gives partial credit."""
    figures: dict[str, float | None] = optional({})
    """Those of the kind of answer, such as `macro_f1`, `f1`, `field.NAME`, `mean_error` and `kappa`."""
    prompt_tokens: float | None = None
    """Input tokens a question: the prompt, the question and the answer-format line."""
    reply_tokens: float | None = None
    preparation: Spend = Spend()
    """What making the prompt took, under the first seed."""
    against_io: Comparison | None = None
    verdict: Verdict | None = None
    """That of `against_io`."""
    failure: str | None = None
    """Why the method has no accuracy, such as a prompt that does not fit the context."""
    samples: tuple[Sample, ...] = ()

    @property
    def prompt(self) -> str:
        """The prompt under the first seed."""
        return self.samples[0].prompt

    @property
    def answers(self) -> tuple[Answer, ...]:
        """The answers under the first seed."""
        return self.samples[0].answers


class Evaluation(Frozen):
    task: str
    seeds: tuple[int, ...]
    rows: tuple[Row, ...]
    """The test rows."""
    answer_kind: AnswerKind | None = optional(None)
    """None in an evaluation of revision 1."""
    majority_rate: float
    """The accuracy of always giving the test rows' commonest label."""
    methods: dict[str, MethodResult]
    fgt_against: dict[str, Comparison]
    """`fgt` against each method but `io`. "better" means that `fgt` is."""
    warnings: tuple[str, ...] = ()
    verdict: str
    """A few plain sentences, one a line. The first is about `fgt` against `io`, if both were run."""

    def summary(self) -> dict[str, Any]:
        """The figures as JSON values, without rows, prompts or replies."""
        summary = self.model_dump(mode="json", exclude={"rows": True, "methods": {"__all__": {"samples"}}})
        for name, result in self.methods.items():
            summary["methods"][name]["figures"] = result.figures
            summary["methods"][name]["accuracy_by_seed"] = [sample.accuracy for sample in result.samples]
        return summary
