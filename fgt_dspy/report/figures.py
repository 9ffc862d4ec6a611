"""A run's measured figures, for tables and charts. Templates draw the charts as SVG, so they need no script."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fgt_dspy.grading import figure_text, figure_title, is_per_label
from fgt_dspy.lm import Totals, Usage
from fgt_dspy.report.display import Privacy, dollars, file_name, model_name, number, percent
from fgt_dspy.runs.measurements import StoredEvaluation
from fgt_dspy.text import shorten, visible

_METHODS = {
    "io": "The task alone",
    "cot": "Step by step",
    "few-shot": "A few examples",
    "few-shot-cot": "Worked examples",
    "many-shot": "All training rows",
    "nearest": "Nearest examples",
    "cheat-sheet": "A cheat sheet",
    "leap": "LEAP's principles",
    "fgt": "The guidelines",
    "fgt-no-process": "With no working",
    "direct-combine": "In one merge",
    "ape": "APE's proposals",
    "prompt-agent": "PromptAgent",
    "gepa": "DSPy's GEPA",
    "mipro": "DSPy's MIPROv2",
}
_TOP, _HEIGHT, _LINE = 12, 226, 16


class Axis(NamedTuple):
    title: str
    ticks: dict[float, str]
    """The first and the last are its ends."""
    start: float = 0
    end: float = 1
    log: bool = False

    def place(self, value: float) -> float:
        low, high = min(self.ticks), max(self.ticks)
        share = math.log(value / low, high / low) if self.log else (value - low) / (high - low)
        return self.start + share * (self.end - self.start)


class Point(NamedTuple):
    name: str
    kind: str
    """The CSS class that colours it."""
    accuracy: float
    interval: tuple[float, float] | None = None
    x: float = 0
    description: str = ""


class Chart(NamedTuple):
    across: Axis
    up: Axis
    width: float
    marks: list[tuple[Point, str, float]]
    """Each point, with its label and that label's place from the top."""


def intervals(points: Sequence[Point], title: str) -> Chart | None:
    """Each point's accuracy on a line of its own."""
    if not points:
        return None
    names, room = _labels(points)
    pitch = min(113, max(26, _HEIGHT / len(points)))
    marks = [(point, names[line], _TOP + pitch * (line + 0.5)) for line, point in enumerate(points)]
    return Chart(_shares(title, room, room + 220), Axis("", {}, _TOP + pitch * len(points), _TOP), room + 282, marks)


def scatter(points: Sequence[Point], title: str, unit: str = "", *, from_zero: bool = True) -> Chart | None:
    """Accuracy against `x`. The labels stand in a column at the right, each as near its point's height as it can."""
    if not points:
        return None
    points = sorted(points, key=lambda point: -point.accuracy)
    names, room = _labels(points)
    count = sum(map(bool, names))
    up = _shares("Accuracy", _TOP + max(_HEIGHT, _LINE * count), _TOP)
    marks, height = [], -math.inf
    for line, point in enumerate(points):
        height = min(max(up.place(point.accuracy), height + _LINE), up.start - _LINE * (count - line - 1))
        marks.append((point, names[line], height))
    across = _scale(title, [point.x for point in points], unit, from_zero)._replace(start=62, end=322)
    return Chart(across, up, 340 + room, marks)


def _shares(title: str, start: float, end: float) -> Axis:
    """Always from 0 to 100%: a cut axis would make a small gain look large."""
    return Axis(title, {step / 4: f"{step / 4:.0%}" for step in range(5)}, start, end)


def _scale(title: str, values: Sequence[float], unit: str, from_zero: bool) -> Axis:
    """Round ticks, which are powers of ten where the values lie far apart."""
    low, high = min(values), max(values)
    log = low > 0 and high > 20 * low
    if log:
        ticks = [10.0**power for power in range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)]
    else:
        low = 0 if from_zero else low
        least = (high - low or 1) / 3
        step = min(size for n in (1, 2, 5, 10) if (size := n * 10.0 ** math.floor(math.log10(least))) >= least)
        first = math.floor(low / step)
        ticks = [step * n for n in range(first, max(first + 1, math.ceil(high / step)) + 1)]
    texts = {tick: f"{unit}{tick / 1000:g}k" if tick >= 1000 else f"{unit}{tick:g}" for tick in ticks}
    return Axis(f"{title} (log scale)" if log else title, texts, log=log)


def _labels(points: Sequence[Point]) -> tuple[list[str], float]:
    """The names, and the room that they take at 13 px, erring wide: the reader's font is not known."""
    names = [shorten(visible(point.name), 24) for point in points]
    widths = (sum(14 if unicodedata.east_asian_width(c) in "WF" or c in "MWmw%@…" else 8.6 for c in n) for n in names)
    return names, max(widths) + 14


def title_of(method: str) -> str:
    return _METHODS.get(method, method)


class Results:
    """One evaluation. `current` is whether it tested the prompt as it now stands."""

    def __init__(self, kept: StoredEvaluation, current: bool, privacy: Privacy) -> None:
        self.evaluation, self.metric, self.current, self._privacy = kept.result, kept.metric, current, privacy
        said = kept.result.verdict, *privacy.warnings(kept.result.warnings)
        self.verdict, *self.warnings = (re.sub(r"\bio\b", "io (the task alone)", text) for text in said)
        self.choice = kept.result.choice.verdict if kept.result.choice else ""
        for model in sorted(kept.result.models, key=len, reverse=True):
            self.choice = self.choice.replace(model, model_name(model))
        points = []
        for name, result in kept.result.methods.items():
            if result.accuracy is not None:
                tokens, title = result.prompt_tokens or 0, title_of(name)
                about = f"{title}: {percent(result.accuracy)} with {number(tokens)} tokens"
                points.append(Point(title, name, result.accuracy, result.interval, tokens, about))
        self.by_method = intervals(points, "Accuracy, with its 95% interval")
        self.by_tokens = scatter([each._replace(interval=None) for each in points], "Prompt tokens a question")
        self.by_cost = scatter(list(self._priced()), "Cost of 1,000 answers", "$")

    def figures(self) -> Iterator[tuple[str, list[str]]]:
        """Each figure beside accuracy, such as macro-F1, with its value for each method."""
        measured = [result.figures for result in self.evaluation.methods.values()]
        for name in dict.fromkeys(name for figures in measured for name in figures if not is_per_label(name)):
            field = name.removeprefix("field.")
            title = figure_title(name if field == name else f"field.{self._privacy.name(field)}")
            yield title, [figure_text(name, figures[name]) if name in figures else "–" for figures in measured]

    def _priced(self) -> Iterator[Point]:
        for model, each in self.evaluation.models.items():
            for method, result in each.methods.items():
                accuracy, cost = result.accuracy, result.cost_per_1000
                if accuracy is not None and cost is not None:
                    name = shorten(file_name(model), 18) + {"fgt": "", "io": " alone"}.get(method, f" {method}")
                    about = f"{model_name(model)}, {title_of(method).lower()}: {percent(accuracy)} for {dollars(cost)}"
                    yield Point(name, method, accuracy, result.interval, cost, about)


def costs_of(usage: Usage) -> tuple[dict[str, Totals], Totals]:
    """The totals of each stage, and of all."""
    # Tests are one stage: two methods with the same prompt share their calls, and one would seem to be free.
    stages = defaultdict[str, Totals](Totals)
    for name, spent in sorted(usage.stages.items()):
        stages["test" if name.startswith("test ") else name or "other"] += spent.live + spent.cached
    return stages, usage.total
