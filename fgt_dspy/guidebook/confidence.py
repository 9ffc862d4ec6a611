"""The mark that a model gives its own answer, and the guidelines that it says it used."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from fgt_dspy.guidebook.book import Guidebook
from fgt_dspy.guidebook.guideline import Guideline
from fgt_dspy.text import strip_thinking

Mark = Literal["sure", "torn", "uncovered"]
MARKS: tuple[Mark, ...] = ("sure", "torn", "uncovered")

# A field opens a line or a sentence, in any Markdown, and runs to the end of the line or to the next field.
_FIELD = re.compile(
    r"(?:^[ \t#-]*|(?<=[.;,|] ))[*_`]*(?P<name>confidence|guidelines?(?: used)?)[*_`]* ?[:：]"
    r"(?P<value>.*?)(?=[*_`]*\b(?:confidence|guidelines? used|answer)[*_`]* ?[:：]|$)",
    re.IGNORECASE | re.MULTILINE,
)
_WAVERING = re.compile(r"\b(?:torn|uncovered|not|but|ish)\b|\?")
_NUMBERS = re.compile(r"(?:[\W_]|\d|and|to)*")
_SPAN = r"(\d{1,6})(?:\]? ?(?:[-–]|to) ?\[?G?(\d{1,6}))?"


class Marks(NamedTuple):
    confidence: Mark | None
    """None if the reply has no mark that can be read. That is never taken for "sure"."""
    used: tuple[str, ...]
    """The ids of the guidelines that it names."""


def numbered(book: Guidebook) -> Guidebook:
    """A copy whose prompt numbers the guidelines, so that a model can name them. Give it `book.for_question(...)`."""
    rules = [rule.updated(text=f"[G{number}] {rule.text}") for number, rule in enumerate(book.guidelines, 1)]
    return book.updated(guidelines=tuple(rules))


def read_marks(reply: str, guidelines: Sequence[Guideline] = ()) -> Marks:
    """What a reply says of itself. `guidelines` are those that its prompt listed, in that order."""
    mark = named = ""
    for field in _FIELD.finditer(strip_thinking(reply)):
        if field["name"].lower() == "confidence":
            mark = field["value"]
        else:
            named = field["value"]
    return Marks(mark_in(mark), used_in(named, guidelines))


def without_marks(reply: str) -> str:
    """The reply to grade: "G3" must not pass for the number 3, nor "torn" for the state of a parcel."""
    return _FIELD.sub("", reply).strip()


def mark_in(text: str) -> Mark | None:
    """The mark that a text opens with. "sure, torn or uncovered" only repeats the request, and is none."""
    first = re.match(r"[\W_]*([a-z]+)(.*)", text.lower(), re.DOTALL)
    if not first or (first[1] == "sure" and _WAVERING.search(first[2])):
        return None
    return next((mark for mark in MARKS if mark == first[1]), None)


def used_in(text: str, guidelines: Sequence[Guideline]) -> tuple[str, ...]:
    """The ids of the guidelines that a text names, as "G2, G5-G7", as bare numbers, or word for word."""
    if re.match(r"[\W_]*none\b", text, re.IGNORECASE):
        return ()
    # Among words a bare number may be anything, as in "the limit of 3 nights".
    pattern = _SPAN if _NUMBERS.fullmatch(text) else rf"\bG{_SPAN}"
    spans = [(int(first), int(last or first)) for first, last in re.findall(pattern, text, re.IGNORECASE)]
    return tuple(
        rule.id
        for number, rule in enumerate(guidelines, 1)
        if any(first <= number <= last for first, last in spans) or rule.text.rstrip(".") in text
    )
