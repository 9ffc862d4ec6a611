"""What an evaluation found. Equal calls give equal JSON: only a comparison of models holds any time."""

from collections.abc import Collection, Iterable, Iterator
from statistics import fmean
from typing import Any, Self

from pydantic import Field

from fgt_dspy.account import Account, Entry, number_of
from fgt_dspy.data import Row
from fgt_dspy.display import Tabular
from fgt_dspy.grading import AnswerKind
from fgt_dspy.guidebook.guideline import Frozen, optional
from fgt_dspy.lm import Reply, Usage
from fgt_dspy.statistics import Paired, Verdict, dollars, interval_text


class Figures(Tabular):
    """A table whose cells read the same in a terminal and a notebook."""

    def cells(self, columns: Collection[str]) -> Iterator[list[str]]:
        for record in self._records():
            yield ["-" if record.get(name) is None else self._cell(name, record[name]) for name in columns]

    def _cell(self, column: str, value: Any) -> str:
        if column.endswith("interval"):
            return interval_text(value)
        if column == "cost_per_1000":
            return dollars(value)
        if column in ("accuracy", "share"):
            return f"{value:.1%}"
        return f"{value:,.{2 if column == 'seconds' else 1}f}" if isinstance(value, float) else str(value)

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
    reply: str = ""
    answer: str | None = None
    correct: bool = False
    score: float = 0.0
    input_tokens: int = 0
    output_tokens: int = 0
    cut_off: bool = False
    left_out: str | None = None  # Why the row could not be answered or graded. It then counts as wrong.
    guidelines: tuple[str, ...] = optional(())  # These two are ids, if the method chooses them by question.
    shots: tuple[int, ...] = optional(())
    confidence: str | None = optional(None)
    used: tuple[str, ...] = optional(())  # The guidelines that the reply names, if it was asked to.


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
        return fmean(answer.correct for answer in self.answers) if self.answers else None


class Comparison(Paired, frozen=True):
    """A paired test whose `verdict` allows for the other comparisons made with it. `interval` does not."""

    adjusted_p: float


class MethodResult(Frozen):
    """One method's figures. Under several seeds, counts are means, and `prompt` and `answers` are the first's."""

    n: int = 0
    correct: int | float = 0
    unparsed: int | float = 0
    left_out: int = 0
    accuracy: float | None = None
    interval: tuple[float, float] | None = None
    score: float | None = None
    figures: dict[str, float | None] = optional({})
    prompt_tokens: float | None = None
    reply_tokens: float | None = None
    cost_per_1000: float | None = None
    preparation: Spend = Spend()
    against_io: Comparison | None = None
    verdict: Verdict | None = None
    failure: str | None = None
    samples: tuple[Sample, ...] = Field(default=(), repr=False)

    @property
    def prompt(self) -> str:
        return self.samples[0].prompt

    @property
    def answers(self) -> tuple[Answer, ...]:
        return self.samples[0].answers

    @property
    def every_answer(self) -> list[Answer]:
        return [answer for sample in self.samples for answer in sample.answers]

    @property
    def by_row(self) -> list[tuple[Answer, ...]]:
        return list(zip(*(sample.answers for sample in self.samples), strict=True))

    def summary(self) -> dict[str, Any]:
        by_seed = [None if self.failure else sample.accuracy for sample in self.samples]
        figures = self.model_dump(mode="json", exclude={"samples"})
        return figures | {"figures": self.figures, "accuracy_by_seed": by_seed}


class Mark(Frozen):
    """The answers that carry one mark of confidence. Intervals are Wilson's, at 95%."""

    n: int | float
    correct: int | float
    share: float
    share_interval: tuple[float, float]
    accuracy: float | None
    interval: tuple[float, float]


class Marks(Figures, Frozen):
    """How far a model's own marks of confidence can be trusted."""

    marks: dict[str, Mark]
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


class Choice(Frozen):
    best: Option
    cheapest: Option | None
    """The cheapest that is shown to be within `tolerance` points of `best`, if any has a known price."""
    tolerance: float
    more_rows: int | None = None
    """About how many more test rows would show that of a cheaper one, if one looks good enough."""
    verdict: str


class Evaluation(Figures, Frozen):
    """Each method's figures on the same rows, and the verdict. `to_pandas()` has a line for each model and method."""

    task: str
    model: str = optional("")
    seeds: tuple[int, ...]
    rows: tuple[Row, ...]
    """The test rows that count. `uncounted_rows` were learned from, or repeat another."""
    uncounted_rows: tuple[Row, ...] = optional(())
    uncounted: Account | None = optional(None)
    """What became of every row that is not in `rows`. It is None until the rows are counted."""
    answer_kind: AnswerKind | None = optional(None)
    majority_rate: float = 0.0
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
        columns = ("accuracy", "interval", "correct", "n", "unparsed", "prompt_tokens", "cost_per_1000")
        for model, each in (self.models or {self.model: ModelResult(methods=self.methods, seconds={})}).items():
            for name, result in each.methods.items():
                yield {
                    "model": model,
                    "method": name,
                    **{column: None if result.failure else getattr(result, column) for column in columns},
                    "preparation_calls": result.preparation.calls,
                    "seconds": each.seconds.get(name),
                    "verdict": result.verdict or (result.failure and "not measured"),
                }
