"""Grade many replies at once."""

from collections.abc import Iterable
from itertools import starmap
from typing import Any

from pydantic import BaseModel, Field

from ..errors import InputError
from ..statistics import wilson
from .custom import load_metric
from .kinds import AnswerKind, answer_kind
from .metrics import Grade
from .scores import Marked, figures


class Tally(BaseModel):
    """Counts over a set of grades. Unparsed replies count against `accuracy`, whose interval is Wilson's."""

    n: int
    correct: int
    unparsed: int
    accuracy: float
    interval: tuple[float, float]
    grades: tuple[Grade, ...] = Field(repr=False)
    kind: AnswerKind | None = None
    figures: dict[str, float | None] = {}

    @classmethod
    def of(cls, grades: Iterable[Grade], **more: Any) -> "Tally":
        """Count grades that are already made."""
        grades = tuple(grades)
        n, correct = len(grades), sum(grade.correct for grade in grades)
        if not n:
            raise InputError("There is nothing to grade. Give at least one row with a prediction and a target.")
        unparsed, accuracy, interval = sum(grade.answer is None for grade in grades), correct / n, wilson(correct, n)
        return cls(n=n, correct=correct, unparsed=unparsed, accuracy=accuracy, interval=interval, grades=grades, **more)


def grade_records(records: Iterable[tuple[str, str, str]], metric: str = "auto", task: str = "") -> Tally:
    """Grade (question, prediction, target) records. The kind of answer is worked out from all of them."""
    rows = list(records)
    kind = answer_kind((row[2] for row in rows), (row[0] for row in rows), task=task, metric=metric)
    grades = list(starmap(load_metric(metric, kind), rows))
    marked = [Marked(q, label, got.answer, got.correct) for (q, _, label), got in zip(rows, grades, strict=True)]
    return Tally.of(grades, kind=kind, figures=figures(kind, marked))
