"""The entries of a list, which the template, the script and the terminal all draw, and the size of their texts."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fgt_dspy.text import shorten, visible

LONGEST_TEXT = 20_000
TEXT_BUDGET = 12_000_000
"""Bytes of examples' text before compression, which keeps a large run's file small enough to mail."""
WHOLE_INPUT = "The whole input"


class Link(NamedTuple):
    text: str
    address: str = ""


Field = tuple[str, Sequence[str | Link | None]]
"""A name, and its value in pieces. It is not shown if they are all empty."""


class Entry(NamedTuple):
    tag: str
    text: str
    note: str
    fields: Sequence[Field] = ()

    def cut(self, width: int) -> "Entry":
        def short(piece: str | Link) -> str | Link:
            return Link(clipped(piece.text, 400), piece.address) if isinstance(piece, Link) else clipped(piece, width)

        fields = [(name, list(map(short, filter(None, pieces)))) for name, pieces in self.fields if any(pieces)]
        return Entry(visible(self.tag), clipped(self.text, width), visible(self.note), fields)


def clipped(text: str, width: int) -> str:
    """At most about `width` visible characters. The end is kept too, since a reply's answer comes last."""
    return visible(text if len(text) <= width else f"{text[: 2 * width // 3]} […] {text[-width // 3 :]}")


def in_short(label: str, answer: str | None) -> str:
    """A program that a metric alone grades has no labels."""
    said = f"answered {shorten(answer, 60)}" if answer else "no answer found"
    return f"Labelled {shorten(label, 60)}, {said}" if label else said[0].upper() + said[1:]


def width_for(entries: Iterable[Entry]) -> int:
    """The most characters that each text may keep, so that all of them fit the budget. Short texts stay whole."""
    pieces = (piece for entry in entries for _, value in (("", [entry.text]), *entry.fields) for piece in value)
    texts = [piece for piece in pieces if piece and isinstance(piece, str)]
    sizes = [(len(text), len(text.encode(errors="replace")) / len(text)) for text in texts]
    width = LONGEST_TEXT
    while width > 80 and sum(min(length, width) * weight for length, weight in sizes) > TEXT_BUDGET:
        width = max(80, int(width * 0.8) // 10 * 10)
    return width
