"""Read what the teacher wrote about pages. Only guidelines can fail a reply: any other field may be unreadable."""

import re
from typing import NamedTuple

from fgt_dspy.agents import replies
from fgt_dspy.errors import BadReplyError, ReplyFault

_HEADING = re.compile(r"^[ \t]*#{1,6}[ \t]+(.*?)[ \t#:]*$", re.MULTILINE)
_EVIDENCE = re.compile(r"\s*\{(?:pages: |in use, )[^{}]*\}")
_AND_SO_ON = re.compile(r"(?<=\d),? ?(?:\.\.\.|…|etc\.?)(?=\])")
_NO_CITATION = re.compile(
    r"(?<=[.!。])\s*\[(?:[^\w\]]|\b(?:all|rows?|none|n/a|various|several|most|above|general|\d+)\b){0,60}\]\.?$",
    re.IGNORECASE,
)
"""Brackets after a guideline that name no rows which can be read: "[]", "[all rows]"."""
_PLACE = re.compile(r"\**(after )?G(\d{1,5})\**[:.]\**\s+", re.IGNORECASE)
_MISS = re.compile(r"^\W*(?:row )?(\d{1,6})\W+G(\d{1,5})\W+(?:gives\b\W*?\s)?(.+)$", re.IGNORECASE | re.MULTILINE)
_REMARK = re.compile(r"^\W*G?(\d{1,5})\**[ \t]*[:.]\**[ \t]*(.*)$", re.MULTILINE)
_CLASH = re.compile(r"^\W*G(\d{1,5})\W+(?:vs|versus)\W+G(\d{1,5})", re.IGNORECASE | re.MULTILINE)
_NONE = re.compile(r"\W*none\b", re.IGNORECASE)


class Written(NamedTuple):
    """One guideline of a reply. Its numbers are those of the request, from 1."""

    text: str
    section: str
    cited: list[int]
    replaces: int | None = None
    follows: int | None = None


class Missed(NamedTuple):
    row: int
    guideline: int
    gives: str


def guidelines(text: str, most_repeats: int = 3) -> list[Written]:
    """The guidelines in a field, under any headings. "None" is an empty list."""
    opening, *rest = _HEADING.split(_AND_SO_ON.sub("", _EVIDENCE.sub("", text)))
    if not rest:
        return [_written(rule, "") for rule in replies.rules(opening, most_repeats)]
    # Above the first heading, only a list can be guidelines: a sentence there introduces them.
    bodies = [("", opening)] if opening.lstrip().startswith("- ") else []
    bodies += zip(rest[::2], rest[1::2], strict=True)
    found = []
    for heading, body in bodies:
        try:
            found += [_written(rule, heading.strip("*")) for rule in replies.rules(body, most_repeats)]
        except BadReplyError as error:
            if error.fault is ReplyFault.LOOPING:
                raise
    return [each for each in found if each.text]


def _written(line: str, section: str) -> Written:
    text, cited = replies.cited(line)
    text = _NO_CITATION.sub("", text)
    place = _PLACE.match(text)
    if place is None:
        return Written(text, section, cited)
    if place[1]:
        return Written(text[place.end() :], section, cited, follows=int(place[2]))
    return Written(text[place.end() :], section, cited, replaces=int(place[2]))


def misses(text: str) -> list[Missed] | None:
    """The rows that an audit lists, or None if it cannot be read."""
    found = [Missed(int(row), int(rule), gives.strip(" \r*`\"'.")) for row, rule, gives in _MISS.findall(text)]
    return found if found or _NONE.match(text) else None


def remarks(text: str) -> dict[int, str] | None:
    """What lines such as "G3: …" say of each number, or None if the field cannot be read."""
    found = {int(number): remark.strip() for number, remark in _REMARK.findall(text)}
    return found if found or _NONE.match(text) else None


def clashes(text: str) -> list[tuple[int, int]]:
    return [(int(first), int(second)) for first, second in _CLASH.findall(text)]


def numbers(text: str) -> list[int]:
    """The numbers in a bare list, such as "G2, G5". Prose gives none: "G2 is sound" removes nothing."""
    bare = re.sub(r"\(.*?\)|\band\b", " ", text)
    return list(map(int, re.findall(r"\d{1,5}", bare))) if re.fullmatch(r"[G\d\W]+", bare) else []
