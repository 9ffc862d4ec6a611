"""Grade many replies at once.

grade_records([("What is 3 + 5?", "Answer: 8", "8")]).accuracy    # 1.0
"""

from collections.abc import Iterable

from pydantic import BaseModel, ConfigDict, Field

from ..errors import InputError
from ..statistics import wilson
from .custom import load_metric
from .kinds import AnswerKind, answer_kind
from .metrics import AnswerMatch, Grade, Metric
from .scores import Marked, figures


class Tally(BaseModel):
    """Counts over a set of grades. Unparsed replies count against `accuracy`."""

    model_config = ConfigDict(frozen=True)

    n: int
    correct: int
    unparsed: int
    accuracy: float
    interval: tuple[float, float]
    """Wilson's, at 95%."""
    grades: tuple[Grade, ...] = Field(repr=False)
    kind: AnswerKind | None = None
    figures: dict[str, float | None] = {}
    """Accuracy and the kind's own figures, by name."""

    @classmethod
    def of(cls, grades: Iterable[Grade]) -> "Tally":
        """Count grades that are already made."""
        kept = tuple(grades)
        if not kept:
            raise InputError("There is nothing to grade. Give at least one row with a prediction and a target.")
        correct = sum(grade.correct for grade in kept)
        return cls(
            n=len(kept),
            correct=correct,
            unparsed=sum(grade.answer is None for grade in kept),
            accuracy=correct / len(kept),
            interval=wilson(correct, len(kept)),
            grades=kept,
        )


def grade_records(records: Iterable[tuple[str, str, str]], metric: str | Metric = "auto", task: str = "") -> Tally:
    """Grade (question, prediction, target) records. The kind of answer is worked out from all of them."""
    rows = list(records)
    kind = answer_kind((row[2] for row in rows), (row[0] for row in rows), task=task, metric=metric)
    kind = metric.kind if isinstance(metric, AnswerMatch) else kind
    grade = load_metric(metric, kind) if isinstance(metric, str) else metric
    tally = Tally.of(grade(*row) for row in rows)
    marked = [Marked(q, label, got.answer, got.correct) for (q, _, label), got in zip(rows, tally.grades, strict=True)]
    return tally.model_copy(update={"kind": kind, "figures": figures(kind, marked)})
