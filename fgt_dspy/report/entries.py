"""The entries of the page's lists, which the template and the script draw alike, and the size of their texts."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fgt_dspy.report.display import clipped
from fgt_dspy.text import visible

LONGEST_TEXT = 20_000
TEXT_BUDGET = 12_000_000
"""Bytes of examples' text before compression, which keeps a large run's file small enough to mail."""
_SHORTEST_TEXT, _LONGEST_LINK = 80, 300

Links = Sequence[tuple[str, int]]
"""Texts, each with the number of the guideline that it leads to."""


class Entry(NamedTuple):
    tag: str
    text: str
    note: str
    fields: Sequence[tuple[str, str]] = ()
    """Names and texts, shown when it is opened."""
    links: Sequence[tuple[str, Links]] = ()
    """Lists of guidelines under their headings, shown below those."""

    def cut(self, width: int) -> "Entry":
        fields = [(name, visible(clipped(text, width))) for name, text in self.fields if text]
        links = [
            (name, [(visible(clipped(text, _LONGEST_LINK)), number) for text, number in listed])
            for name, listed in self.links
            if listed
        ]
        return Entry(visible(self.tag), visible(clipped(self.text, width)), visible(self.note), fields, links)


def width_for(entries: Iterable[Entry]) -> int:
    """The most characters that each text may keep, so that all of them fit the budget. Short texts stay whole."""
    texts = [text for entry in entries for text in (entry.text, *(text for _, text in entry.fields)) if text]
    sizes = [(len(text), len(text.encode(errors="replace")) / len(text)) for text in texts]
    width = LONGEST_TEXT
    while width > _SHORTEST_TEXT and sum(min(length, width) * weight for length, weight in sizes) > TEXT_BUDGET:
        width = max(_SHORTEST_TEXT, int(width * 0.8) // 10 * 10)
    return width
