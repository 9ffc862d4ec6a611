"""The figures that suit a kind of answer, beside accuracy, and what each wrong answer got wrong.

rows = [Marked("", "joy, fear", "joy", False), Marked("", "fear", "fear", True)]
figures(answer_kind(["joy, fear", "joy", "fear"]), rows)    # {"accuracy": 0.5, "f1": 0.8, "macro_f1": 0.83...}
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from ..statistics import weighted_kappa
from . import ratings, structured
from .kinds import AnswerKind
from .labels import letter_of, options
from .phrases import key

_NAMES = {"macro_f1": "macro-F1", "f1": "F1", "mean_error": "mean error", "kappa": "kappa"}
_MOST_FIELDS = 50


class Marked(NamedTuple):
    """A graded row. `answer` and `correct` are its Grade's."""

    question: str
    label: str
    answer: str | None
    correct: bool


class Part(NamedTuple):
    """One class or field of a row, as the label has it and as the answer does. None is absent."""

    name: str
    expected: str | None
    given: str | None
    right: bool


@dataclass
class PartScore:
    """The rows of one class or field, by their positions."""

    name: str
    right: list[int] = field(default_factory=list)
    missed: list[int] = field(default_factory=list)
    """The label has it, and the answer lacks it or gives the field another value."""
    added: list[int] = field(default_factory=list)
    """The answer has it, and the label does not."""

    @property
    def support(self) -> int:
        return len(self.right) + len(self.missed)

    @property
    def precision(self) -> float | None:
        """None if no answer has it."""
        given = len(self.right) + len(self.added)
        return len(self.right) / given if given else None

    @property
    def recall(self) -> float | None:
        """None if no label has it."""
        return len(self.right) / self.support if self.support else None

    @property
    def f1(self) -> float:
        return 2 * len(self.right) / (2 * len(self.right) + len(self.missed) + len(self.added))

    @property
    def accuracy(self) -> float:
        return len(self.right) / (self.support + len(self.added))


def figures(kind: AnswerKind, rows: Sequence[Marked]) -> dict[str, float | None]:
    """`accuracy`, then the kind's own figures. Their names depend on the labels alone; None is undefined.

    Args:
        kind: The data set's kind of answer.
        rows: The graded rows.

    Example:
        `figures(answer_kind(["pass", "fail", "pass"]), rows)["recall.fail"]`
    """
    if not rows:
        return {}
    found: dict[str, float | None] = {"accuracy": fmean(row.correct for row in rows)}
    scores = breakdown(kind, rows)
    if kind.name == "set":
        hits, slips = sum(len(s.right) for s in scores), sum(len(s.missed) + len(s.added) for s in scores)
        found["f1"] = 2 * hits / (2 * hits + slips) if scores else None
    if kind.name in ("class", "set"):
        known = [score.f1 for score in scores if score.support or score.name in kind.classes]
        found["macro_f1"] = fmean(known) if known else None
        if kind.name == "class":
            found["kappa"] = _kappa(scores, len(rows))
        for score in sorted((score for score in scores if score.support), key=lambda score: score.name):
            found |= {f"precision.{score.name}": score.precision, f"recall.{score.name}": score.recall}
    if kind.name == "json":
        commonest = sorted((score for score in scores if score.support), key=lambda score: -score.support)
        found |= {f"field.{score.name}": score.accuracy for score in commonest[:_MOST_FIELDS]}
    if kind.name == "rating":
        pairs = list(_ratings(kind, rows))
        found["mean_error"] = fmean(abs(label - answer) for label, answer in pairs) if pairs else None
        found["kappa"] = weighted_kappa([label for label, _ in pairs], [answer for _, answer in pairs])
    return found


def _kappa(scores: Sequence[PartScore], rows: int) -> float | None:
    """Cohen's: 1 is full agreement, and 0 what chance gives. None when every label and answer is one class."""
    agreed = sum(len(score.right) for score in scores) / rows
    by_chance = sum(score.support * (len(score.right) + len(score.added)) for score in scores) / rows**2
    return (agreed - by_chance) / (1 - by_chance) if by_chance < 1 else None


def is_per_label(figure: str) -> bool:
    """Whether it is one label's precision or recall, of which a summary would have too many."""
    return figure.startswith(("precision.", "recall."))


def lower_is_better(figure: str) -> bool:
    """Which way a figure improves."""
    return figure == "mean_error"


def figure_title(figure: str) -> str:
    """A figure's name in a sentence or a table."""
    if is_per_label(figure):
        return figure.replace(".", " of ", 1)
    return _NAMES.get(figure) or figure.replace("field.", "field ", 1)


def figure_text(figure: str, value: float | None) -> str:
    """A figure's value: a percentage for a share of rows, and else a number."""
    return "undefined" if value is None else f"{value:.3f}" if figure in _NAMES else f"{value:.1%}"


def breakdown(kind: AnswerKind, rows: Sequence[Marked]) -> list[PartScore]:
    """A score for each class, rating or field, in order of appearance. Other kinds have none."""
    scores: dict[str, PartScore] = {}
    for at, row in enumerate(rows):
        for part in compare(kind, row):
            score = scores.setdefault(part.name, PartScore(part.name))
            (score.right if part.right else score.added if part.expected is None else score.missed).append(at)
    return list(scores.values())


def compare(kind: AnswerKind, row: Marked) -> list[Part]:
    """Each class or field that a row's label or answer has. A row that was graded correct has all of them right."""
    answer = row.label if row.correct else row.answer
    if kind.name == "json":
        return _fields(row.label, answer)
    if kind.name not in ("class", "set", "rating"):
        return []
    expected = _classes(kind, row.label, row.question)
    given = _classes(kind, answer, row.question) if answer is not None else []
    sides = {name: [name if name in side else None for side in (expected, given)] for name in (*expected, *given)}
    return [Part(name, wanted, said, wanted == said) for name, (wanted, said) in sides.items()]


def _fields(label: str, answer: str | None) -> list[Part]:
    values = (structured.parse(text or "") for text in (label, answer))
    expected, given = ({} if value is None else structured.fields(value) for value in values)
    return [
        Part(
            name,
            structured.written(expected[name]) if name in expected else None,
            structured.written(given[name]) if name in given else None,
            name in expected
            and name in given
            and structured.comparable(expected[name]) == structured.comparable(given[name]),
        )
        for name in expected | given
    ]


def _classes(kind: AnswerKind, text: str, question: str) -> list[str]:
    """The classes of a label or an answer, as the data set spells them: "(B)" may be its "B" or its "blue"."""
    if kind.name == "rating":
        point = ratings.value(text, (kind.scale or ratings.scale_in(question) or (0, 0))[1])
        return [text if point is None else f"{point:g}"]
    spellings, found = _spellings(kind.classes), []
    for name in kind.parts(text):
        if _key(name) not in spellings and (option := options(question).get(letter_of(name) or "")):
            name = spellings.get(_key(option), name)
        found.append(spellings.get(_key(name), name))
    return found


@lru_cache(maxsize=8)
def _spellings(classes: tuple[str, ...]) -> dict[tuple[str, ...], str]:
    return {_key(name): name for name in reversed(classes)}


@lru_cache(maxsize=4096)
def _key(name: str) -> tuple[str, ...]:
    return key(letter_of(name) or name)


def _ratings(kind: AnswerKind, rows: Sequence[Marked]) -> Iterator[tuple[float, float]]:
    """Each label with its answer. No rating counts as the far end of the scale, or silence would improve the error."""
    for row in rows:
        scale = kind.scale or ratings.scale_in(row.question)
        if scale and (label := ratings.value(row.label, scale[1])) is not None:
            answer = label if row.correct else ratings.value(row.answer, scale[1])
            yield label, max(scale, key=lambda end: abs(end - label)) if answer is None else answer
