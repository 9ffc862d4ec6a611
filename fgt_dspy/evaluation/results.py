"""What an evaluation found. Equal calls give equal JSON: only a comparison of models holds any time.

evaluation.methods["fgt"].accuracy, evaluation.methods["fgt"].against_io.fixed, evaluation.verdict
"""

from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import Any, Self

from pydantic import Field

from fgt_dspy.account import Account, Entry, number_of
from fgt_dspy.data import Row
from fgt_dspy.display import Tabular
from fgt_dspy.grading import AnswerKind
from fgt_dspy.guidebook.guideline import Frozen, optional
from fgt_dspy.lm import Reply, Usage
from fgt_dspy.statistics import Paired, Verdict, interval_text


class _Figures(Tabular):
    def _cell(self, column: str, value: Any) -> str:
        if column.endswith("interval"):
            return interval_text(value)
        return f"{value:.1%}" if column in ("accuracy", "share") else super()._cell(column, value)

    def _most_rows(self) -> int:
        return 20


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
    """Why the row could not be answered or graded. It then counts as wrong."""
    guidelines: tuple[str, ...] = optional(())
    """The ids of the guidelines that it was given, if the guidebook selects them by question."""
    shots: tuple[int, ...] = optional(())
    """The ids of the training rows that it was shown, if the method chooses them by question."""
    confidence: str | None = optional(None)
    """"sure", "torn" or "uncovered", if the model was asked for a mark and gave one."""
    used: tuple[str, ...] = optional(())
    """The ids of the guidelines that the reply names, if it was asked to."""


class Sample(Frozen):
    """One method under one seed."""

    seed: int
    prompt: str = ""
    """The system message, exactly as sent. With `by_question`, only the part that never changes."""
    by_question: bool = optional(False)
    preparation: Spend = Spend()
    answers: tuple[Answer, ...] = ()
    """One for each row that counts, in their order, or none if no prompt could be made."""
    uncounted: tuple[Answer, ...] = optional(())
    """Answers to rows that do not count. `fgt` answers those that it learned from, for `diff --essential`."""
    failure: str | None = None

    @property
    def accuracy(self) -> float | None:
        return fmean(answer.correct for answer in self.answers) if self.answers and not self.failure else None


class Comparison(Paired):
    """A paired test whose `verdict` allows for the other comparisons made with it. `interval` does not."""

    adjusted_p: float


class MethodResult(Frozen):
    """With several seeds, `n` still counts rows, and `correct` and `unparsed` are means over the seeds."""

    n: int = 0
    """The rows that count, which are the same for every method."""
    correct: int | float = 0
    unparsed: int | float = 0
    left_out: int = 0
    """Rows that it could not answer. They are among `n`, as wrong."""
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
    cost_per_1000: float | None = None
    """Dollars for 1,000 answers, with the provider's prompt cache. None if the price is unknown."""
    preparation: Spend = Spend()
    """What making the prompt took, under the first seed."""
    against_io: Comparison | None = None
    verdict: Verdict | None = None
    """That of `against_io`."""
    failure: str | None = None
    """Why the method has no accuracy, such as a prompt that does not fit the context."""
    samples: tuple[Sample, ...] = Field(default=(), repr=False)

    @property
    def prompt(self) -> str:
        """The prompt under the first seed."""
        return self.samples[0].prompt

    @property
    def answers(self) -> tuple[Answer, ...]:
        """The answers under the first seed."""
        return self.samples[0].answers

    def summary(self) -> dict[str, Any]:
        by_seed = [sample.accuracy for sample in self.samples]
        figures = self.model_dump(mode="json", exclude={"samples"})
        return figures | {"figures": self.figures, "accuracy_by_seed": by_seed}


def per_seed(count: int, seeds: int) -> int | float:
    """The mean of a count over the seeds, as a whole number where it is one."""
    return count / seeds if count % seeds else count // seeds


class Mark(Frozen):
    """The answers that carry one mark of confidence. Intervals are Wilson's, at 95%."""

    n: int | float
    correct: int | float
    share: float
    share_interval: tuple[float, float]
    accuracy: float | None
    interval: tuple[float, float]


class Marks(_Figures, Frozen):
    """How far a model's own marks of confidence can be trusted."""

    marks: dict[str, Mark]
    """For "sure", "torn", "uncovered" and "unmarked"."""
    informative: bool
    """Whether the sure answers are shown to be right more often than the rest."""
    verdict: str

    def _caption(self) -> str:
        return self.verdict

    def _records(self) -> list[dict[str, Any]]:
        return [{"mark": name, **dict(mark)} for name, mark in self.marks.items()]


class ModelResult(Frozen):
    """One model's part of a comparison."""

    methods: dict[str, MethodResult]
    seconds: dict[str, float | None]
    """For each method, the median time that its answers took when they were live."""
    confidence: Marks | None = optional(None)
    failure: str | None = None

    def summary(self) -> dict[str, Any]:
        """Its figures with the guidelines, then those of each method."""
        methods = {name: each.summary() | {"seconds": self.seconds.get(name)} for name, each in self.methods.items()}
        guided = methods.get("fgt", {})
        figures = {key: guided.get(key) for key in ("accuracy", "interval", "cost_per_1000", "seconds")}
        return figures | self.model_dump(mode="json", include={"confidence", "failure"}) | {"methods": methods}


class Option(Frozen):
    """A model with a way to prompt it."""

    model: str
    method: str

    def __str__(self) -> str:
        prompt = {"fgt": "with the guidelines", "io": "with the task alone"}.get(self.method, f"with {self.method}")
        return f"{self.model} {prompt}"


class Rival(Option):
    """An option that is cheaper than the one chosen, but is not shown to be good enough."""

    against_best: Paired
    more_rows: int | None
    """About how many more test rows would show it, or None if it lies outside the tolerance on these."""


class Choice(Frozen):
    best: Option
    cheapest: Option | None
    """The cheapest that is shown to be within `tolerance` of `best`, or None if none of those has a known price."""
    tolerance: float
    """In points."""
    rivals: tuple[Rival, ...] = ()
    verdict: str


class Evaluation(_Figures, Frozen):
    """Each method's figures on the same rows, and the verdict. `to_pandas()` has a line for each model and method."""

    task: str
    model: str = optional("")
    """The one that answered."""
    seeds: tuple[int, ...]
    rows: tuple[Row, ...]
    """The test rows that count."""
    uncounted_rows: tuple[Row, ...] = optional(())
    """Those that were learned from, or that repeat another."""
    uncounted: Account | None = optional(None)
    """What became of every row that is not in `rows`. It is None until the rows are counted."""
    answer_kind: AnswerKind | None = optional(None)
    majority_rate: float = 0.0
    """The accuracy of always giving the test rows' commonest label."""
    methods: dict[str, MethodResult]
    fgt_against: dict[str, Comparison]
    """`fgt` against each method but `io`. "better" means that `fgt` is."""
    confidence: Marks | None = optional(None)
    models: dict[str, ModelResult] = optional({})
    """In a comparison, each model by name, starting with `model`."""
    choice: Choice | None = optional(None)
    warnings: tuple[str, ...] = ()
    verdict: str = ""
    """A few plain sentences, one a line. The first is about `fgt` against `io`, if both were run."""

    def account(self, method: str | None = None) -> Account:
        """What became of every row that was read, under a method: by default `fgt`, or else the first."""
        result = self.methods[method] if method else self.methods.get("fgt") or next(iter(self.methods.values()))
        entries: list[Entry] = []
        for at, row in enumerate(self.rows):
            reasons = (each.answers[at].left_out if each.answers else each.failure for each in result.samples)
            reason = next(filter(None, reasons), "")
            entries.append((number_of(row), "left out" if reason else "answered", reason))
        return (self.uncounted or Account()) + Account.of(entries)

    def summary(self) -> dict[str, Any]:
        """The figures as JSON values, without rows, prompts or replies."""
        summary = self.model_dump(mode="json", exclude={"rows", "uncounted_rows", "uncounted", "methods", "models"})
        summary["test_rows"] = self.account().summary()
        summary["methods"] = {name: result.summary() for name, result in self.methods.items()}
        if self.models:
            summary["models"] = {name: result.summary() for name, result in self.models.items()}
        return summary

    def _caption(self) -> str:
        verdicts = [each.verdict for each in (self, self.confidence, self.choice) if each]
        return "\n".join([str(self.account()), *verdicts])

    def _records(self) -> Iterator[dict[str, Any]]:
        columns = ("accuracy", "interval", "correct", "n", "cost_per_1000", "verdict")
        for model, each in (self.models or {self.model: ModelResult(methods=self.methods, seconds={})}).items():
            for name, result in each.methods.items():
                figures = {column: getattr(result, column) for column in columns}
                timing = {"seconds": each.seconds.get(name)} if self.models else {}
                yield {"model": model, "method": name, **figures, **timing, "failure": result.failure}
