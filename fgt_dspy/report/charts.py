"""Where each mark and label of a chart goes. The templates draw them as SVG, so charts need no script.

scatter([Point(120, 0.85, "fgt")], Axis.logarithmic("Tokens", [120]), Axis.shares("Accuracy"))
"""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from fgt_dspy.text import shorten, visible

WIDTH = 440
_LINE = 16
_NAME = 24
_MARK = 6


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def meets(self, other: "Box") -> bool:
        apart = self.right <= other.left or other.right <= self.left
        return not (apart or self.bottom <= other.top or other.bottom <= self.top)

    def holds(self, other: "Box") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom


@dataclass(frozen=True)
class Axis:
    title: str
    ticks: dict[float, str]
    """The first and the last are its ends."""
    log: bool = False

    @classmethod
    def shares(cls, title: str) -> Self:
        """Always from 0 to 100%: a cut axis would make a small gain look large."""
        return cls(title, {step / 4: f"{step / 4:.0%}" for step in range(5)})

    @classmethod
    def ratings(cls, title: str, values: Sequence[float]) -> Self:
        low = min(90, 10 * math.floor(min(values) / 10))
        step = 5 if low >= 80 else 10 if low >= 50 else 20
        return cls(title, {tick: str(tick) for tick in range(low - low % step, 101, step)})

    @classmethod
    def logarithmic(cls, title: str, values: Sequence[float]) -> Self:
        low, high = max(1, min(values) / 1.1), max(2, max(values) * 1.1)
        steps = (1, 2, 5) if high / low < 30 else (1, 3) if high / low < 300 else (1,)
        ticks = [step * 10**power for power in range(math.ceil(math.log10(high)) + 1) for step in steps]
        first, last = max(tick for tick in ticks if tick <= low), min(tick for tick in ticks if tick >= high)
        return cls(title, {tick: _compact(tick) for tick in ticks if first <= tick <= last}, log=True)

    @classmethod
    def dollars(cls, title: str, values: Sequence[float]) -> Self:
        """Logarithmic where the prices lie far apart, unless one of them is nil."""
        top = math.ceil(math.log10(max(values) or 1))
        if min(values) > 0 and max(values) > 20 * min(values):
            powers = range(math.floor(math.log10(min(values))), top + 1)
            return cls(f"{title} (log scale)", {10.0**power: f"${10.0**power:g}" for power in powers}, log=True)
        end = min(
            step * 10.0 ** (top - 1) for step in (2, 4, 6, 8, 10) if step * 10.0 ** (top - 1) >= 0.999 * max(values)
        )
        return cls(title, {end * step / 4: f"${end * step / 4:g}" for step in range(5)})

    def place(self, value: float, start: float, end: float) -> float:
        low, high = min(self.ticks), max(self.ticks)
        value = min(max(value, low), high)
        share = math.log(value / low, high / low) if self.log else (value - low) / (high - low)
        return start + share * (end - start)

    def placed(self, start: float, end: float) -> list[tuple[float, str]]:
        return [(self.place(tick, start, end), text) for tick, text in self.ticks.items()]


def _compact(count: int) -> str:
    return f"{count // 10**6}M" if count >= 10**6 else f"{count // 1000}k" if count >= 1000 else str(count)


def text_width(text: str) -> float:
    """At 13 px, erring wide: the reader's font is not known."""
    return sum(14 if unicodedata.east_asian_width(each) in "WF" or each in "MWmw%@…" else 8.6 for each in text)


def _name(text: str) -> str:
    return shorten(visible(text), _NAME)


class Estimate(NamedTuple):
    name: str
    value: float
    interval: tuple[float, float]
    kind: str = "other"
    """The CSS class that colours it."""


class Bar(NamedTuple):
    estimate: Estimate
    name: str
    y: float
    x: float
    low: float
    high: float


class Intervals(NamedTuple):
    axis: Axis
    plot: Box
    bars: list[Bar]
    reference: float | None
    width: int = WIDTH


def intervals(estimates: Sequence[Estimate], title: str, reference: float | None = None) -> Intervals:
    """A dot and its interval for each estimate, one a line, with a dashed line at `reference`."""
    names, axis = [_name(each.name) for each in estimates], Axis.shares(title)
    pitch = min(113, max(26, 226 / len(estimates)))
    plot = Box(min(230, max(map(text_width, names)) + 14), 12, WIDTH - 62, 12 + pitch * len(estimates))

    def at(value: float) -> float:
        return axis.place(value, plot.left, plot.right)

    bars = [
        Bar(each, name, plot.top + pitch * (line + 0.5), at(each.value), *map(at, each.interval))
        for line, (each, name) in enumerate(zip(estimates, names, strict=True))
    ]
    return Intervals(axis, plot, bars, None if reference is None else at(reference))


class Point(NamedTuple):
    x: float
    y: float
    name: str = ""
    """Written beside it."""
    kind: str = "other"
    description: str = ""
    interval: tuple[float, float] | None = None
    """Of `y`."""


class Dot(NamedTuple):
    point: Point
    x: float
    y: float
    name: str
    label: Box | None
    leader: tuple[float, float] | None
    """Where a line from the dot meets its label, if that had to go far."""


class Scatter(NamedTuple):
    x: Axis
    y: Axis
    plot: Box
    dots: list[Dot]
    width: int = WIDTH


def scatter(points: Sequence[Point], x: Axis, y: Axis) -> Scatter:
    """No label covers a dot or another label. Earlier points get the nearer places."""
    plot = Box(62, 12, WIDTH - 20, 12 + max(226, 26 * sum(bool(point.name) for point in points)))
    room = Box(plot.left + 2, 0, WIDTH, plot.bottom)
    places = [(x.place(each.x, plot.left, plot.right), y.place(each.y, plot.bottom, plot.top)) for each in points]
    taken = [Box(across - _MARK, down - _MARK, across + _MARK, down + _MARK) for across, down in places]
    dots = []
    for point, (across, down) in zip(points, places, strict=True):
        name, label, leader = _name(point.name), None, None
        if name:
            boxes = filter(room.holds, _around(across, down, text_width(name), plot.bottom))
            label = next((box for box in boxes if not any(map(box.meets, taken))), None)
        if label:
            taken.append(label)
            nearest = min(max(across, label.left), label.right), min(max(down, label.top + 4), label.bottom - 4)
            leader = nearest if math.dist(nearest, (across, down)) > 2.5 * _MARK else None
        dots.append(Dot(point, across, down, name, label, leader))
    return Scatter(x, y, plot, dots)


def _around(x: float, y: float, width: float, reach: float) -> Iterator[Box]:
    """Places for a label, nearest first."""
    gap, lines = _MARK + 3, int(reach / _LINE)
    offsets = [(gap, 0.0), (-gap - width, 0.0), (-width / 2, -_LINE), (-width / 2, _LINE)]
    farther = [(step * 20 + gap + 10, line * _LINE) for step in range(12) for line in range(-lines, lines + 1)]
    for across, down in sorted(farther, key=lambda offset: math.hypot(*offset)):
        offsets += [(across, down), (-across - width, down)]
    for left, middle in offsets:
        yield Box(x + left, y + middle - _LINE / 2, x + left + width, y + middle + _LINE / 2)
