"""The figures that suit a kind of answer, beside accuracy, and what each wrong answer got wrong."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from ..statistics import weighted_kappa
from . import ratings, structured
from .kinds import AnswerKind
from .labels import letter_of, options
from .prose import key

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


class PartScore(NamedTuple):
    """The positions of the rows of one class or field. In those `added`, only the answer has it."""

    name: str
    right: list[int]
    missed: list[int]
    added: list[int]

    @property
    def support(self) -> int:
        return len(self.right) + len(self.missed)

    @property
    def given(self) -> int:
        return len(self.right) + len(self.added)

    @property
    def f1(self) -> float:
        return 2 * len(self.right) / (self.support + self.given)

    @property
    def accuracy(self) -> float:
        return len(self.right) / (self.support + len(self.added))


def figures(kind: AnswerKind, rows: Sequence[Marked]) -> dict[str, float | None]:
    """`accuracy`, then the kind's own figures. Their names depend on the labels alone; None is undefined."""
    if not rows:
        return {}
    found: dict[str, float | None] = {"accuracy": fmean(row.correct for row in rows)}
    scores = breakdown(kind, rows)
    hits, labelled = sum(len(score.right) for score in scores), [score for score in scores if score.support]
    if kind.name == "set":
        found["f1"] = _ratio(2 * hits, sum(score.support + score.given for score in scores))
    if kind.name in ("class", "set"):
        known = [score.f1 for score in scores if score.support or score.name in kind.classes]
        found["macro_f1"] = fmean(known) if known else None
        if kind.name == "class":  # Cohen's kappa: 1 is full agreement, and 0 what chance gives.
            by_chance = sum(score.support * score.given for score in scores) / len(rows) ** 2
            found["kappa"] = _ratio(hits / len(rows) - by_chance, 1 - by_chance)
        for score in sorted(labelled, key=lambda score: score.name):
            found[f"precision.{score.name}"] = _ratio(len(score.right), score.given)
            found[f"recall.{score.name}"] = _ratio(len(score.right), score.support)
    if kind.name == "json":
        commonest = sorted(labelled, key=lambda score: -score.support)[:_MOST_FIELDS]
        found |= {f"field.{score.name}": score.accuracy for score in commonest}
    if kind.name == "rating":
        pairs = list(_ratings(kind, rows))
        found["mean_error"] = fmean(abs(label - answer) for label, answer in pairs) if pairs else None
        found["kappa"] = weighted_kappa([label for label, _ in pairs], [answer for _, answer in pairs])
    return found


def _ratio(part: float, whole: float) -> float | None:
    return part / whole if whole > 0 else None


def is_per_label(figure: str) -> bool:
    """Whether it is one label's precision or recall, of which a summary would have too many."""
    return figure.startswith(("precision.", "recall."))


def lower_is_better(figure: str) -> bool:
    return figure == "mean_error"


def figure_title(figure: str) -> str:
    """A figure's name in a sentence or a table."""
    return _NAMES.get(figure) or figure.replace(".", " of " if is_per_label(figure) else " ", 1)


def figure_text(figure: str, value: float | None) -> str:
    """A figure's value: a percentage for a share of rows, and else a number."""
    return "undefined" if value is None else f"{value:.3f}" if figure in _NAMES else f"{value:.1%}"


def breakdown(kind: AnswerKind, rows: Sequence[Marked]) -> list[PartScore]:
    """A score for each class, rating or field, in order of appearance. Other kinds have none."""
    scores: dict[str, PartScore] = {}
    for at, row in enumerate(rows):
        for part in compare(kind, row):
            score = scores.setdefault(part.name, PartScore(part.name, [], [], []))
            (score.right if part.right else score.added if part.expected is None else score.missed).append(at)
    return list(scores.values())


def compare(kind: AnswerKind, row: Marked) -> list[Part]:
    """Each class or field that a row's label or answer has. A row that was graded correct has all of them right."""
    sides = (row.label, row.label if row.correct else row.answer)
    expected, given = ({} if text is None else _parts(kind, text, row.question) for text in sides)
    parts = []
    for name in expected | given:
        (wanted, wanted_value), (said, said_value) = (side.get(name, (None, None)) for side in (expected, given))
        parts.append(Part(name, wanted, said, None not in (wanted, said) and wanted_value == said_value))
    return parts


def _parts(kind: AnswerKind, text: str, question: str) -> dict[str, tuple[str, object]]:
    """Each class or field of a label or an answer, by name: as it is shown, and as it is compared."""
    if kind.name == "json" and (value := structured.parse(text)) is not None:
        fields = structured.fields(value).items()
        return {name: (structured.written(inner), structured.comparable(inner)) for name, inner in fields}
    classes = _classes(kind, text, question) if kind.name in ("class", "set", "rating") else []
    return {name: (name, name) for name in classes}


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
