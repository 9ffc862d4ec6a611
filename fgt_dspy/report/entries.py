"""The entries of the page's lists, which the template and the script draw alike, and the size of their texts."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fgt_dspy.report.display import clipped
from fgt_dspy.text import visible

LONGEST_TEXT = 20_000
TEXT_BUDGET = 12_000_000
"""Bytes of examples' text before compression, which keeps a large run's file small enough to mail."""
_SHORTEST_TEXT = 80


class Link(NamedTuple):
    text: str
    address: str


Field = tuple[str, Sequence[str | Link]]
"""A name, and its value in pieces. A field with no piece but empty ones is not shown."""


class Entry(NamedTuple):
    tag: str
    text: str
    note: str
    fields: Sequence[Field] = ()
    """Shown when it is opened."""

    def cut(self, width: int) -> "Entry":
        def short(piece: str | Link) -> str | Link:
            return piece if isinstance(piece, Link) else visible(clipped(piece, width))

        fields = [(visible(name), list(map(short, pieces))) for name, pieces in self.fields if any(pieces)]
        return Entry(visible(self.tag), visible(clipped(self.text, width)), visible(self.note), fields)


def link(text: str, address: str) -> Link:
    return Link(visible(clipped(text, 400)), address)


def width_for(entries: Iterable[Entry]) -> int:
    """The most characters that each text may keep, so that all of them fit the budget. Short texts stay whole."""
    pieces = (piece for entry in entries for _, value in (("", [entry.text]), *entry.fields) for piece in value)
    texts = [piece for piece in pieces if piece and isinstance(piece, str)]
    sizes = [(len(text), len(text.encode(errors="replace")) / len(text)) for text in texts]
    width = LONGEST_TEXT
    while width > _SHORTEST_TEXT and sum(min(length, width) * weight for length, weight in sizes) > TEXT_BUDGET:
        width = max(_SHORTEST_TEXT, int(width * 0.8) // 10 * 10)
    return width
