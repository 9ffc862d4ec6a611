"""Whether an answer has the same value as a label: as text, a number, a date or a sequence.

same_value("$1,200.00 in total", "1200")    # True
same_value("25", "5")                       # False: never match by suffix
"""

import re
from datetime import date

from .markup import trim
from .numbers import as_quantity, stated_quantity
from .phrases import FILLERS, key, without_reason

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_DATES = [
    re.compile(rf"(?:[a-z]{{3,6}}day,? )?(?:the )?{pattern}", re.IGNORECASE)
    for pattern in (
        r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?:[ T]00:00:00)?",
        r"(?P<month>\d\d?)[-/](?P<day>\d\d?)[-/](?P<year>\d{4})",
        r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
        rf"{_MONTH} {_DAY},? (?P<year>\d{{4}})",
        rf"{_DAY} (?:of )?{_MONTH},? (?P<year>\d{{4}})",
    )
]
_BRACKETS = "()[]{}<> "
_LINK = re.compile(r"\b(?:is|are|was|were|be|[Ii]t's|equals|need|gives|get)(?::? )|: | = ")
_DENIAL = re.compile(r"\b(?:not|never|if|whether|or|wrong|incorrect|doubt)\b|n't", re.IGNORECASE)


def same_value(answer: str, label: str, question: str = "") -> bool:
    """The label's kind decides how the answer is read. Its value never decides which part is read."""
    answer, label = trim(answer), trim(label)
    if key(answer) == key(label):
        return True
    is_version = "." in label and re.search(r"(?i)\bversion", question)  # 3.10 is not 3.1.
    if not is_version and (expected := as_quantity(label)):
        given = stated_quantity(answer, question)
        return given is not None and given.equals(expected)
    if is_version and re.findall(r"\d+(?:\.\d+)+", answer) == [label] and not _DENIAL.search(answer):
        return True
    return any(_equal(reading, label, question) for reading in _readings(answer, question))


def _readings(answer: str, question: str) -> list[str]:
    """The answer with less and less of the sentence around it: "It is Paris, as..." is "Paris"."""
    claim = trim(without_reason(answer))
    readings = [answer, claim]
    if links := list(_LINK.finditer(claim)):
        subject, rest = claim[: links[-1].start()], claim[links[-1].end() :]
        # In "Paris is the capital", the half that repeats the question is not the answer.
        asked = set(key(question)) | FILLERS
        if links[-1][0] in ("is ", "was ", "are ") and set(key(rest)) <= asked and not set(key(subject)) <= asked:
            readings += [] if _DENIAL.search(rest) else [trim(subject)]
        else:
            readings += [] if _DENIAL.search(subject) else [trim(rest)]
    return readings


def _equal(answer: str, label: str, question: str) -> bool:
    given, expected = key(answer), key(label)
    if day := as_date(label, question):
        return as_date(answer, question) == day
    if is_brackets(label):
        # Asked to complete `( [`, a model may well write out all of `( [ ] )`.
        opening = question[len(question.rstrip(_BRACKETS + "\n")) :]
        return given in (expected, key(opening + label))
    if answer.startswith("1. ") and key(re.sub(r"\b\d+\. ", "", answer)) == expected:
        return True
    # A list may be written as "ant, bee, and cow" or as ['ant', 'bee', 'cow'].
    if "," in answer and key(re.sub(r"^\[|\]$| and (?=\S+$)", " ", answer)) == expected:
        return True
    return _without_article(given) == _without_article(expected)


def _without_article(words: tuple[str, ...]) -> tuple[str, ...]:
    # In a longer run of words, "a" may be one of the items.
    longest = {"the": 5, "a": 2, "an": 2}.get(words[0] if words else "", 0)
    return words[1:] if 1 < len(words) <= longest and len(words[1]) > 1 else words


def is_brackets(text: str) -> bool:
    """Whether the text is brackets and nothing else."""
    return bool(text.strip()) and not text.strip(_BRACKETS)


def as_date(text: str, question: str = "") -> date | None:
    """Read a whole text as a date. 03/04/2020 is in March, unless the question asks for DD/MM."""
    for pattern in _DATES:
        if match := pattern.fullmatch(text):
            name, day = match["month"].lower(), int(match["day"])
            month = int(name) if name.isdigit() else _MONTHS.index(name) + 1 if name in _MONTHS else 0
            if pattern is _DATES[1] and (month > 12 or (day <= 12 and re.search("(?i)dd[-/]mm", question))):
                month, day = day, month
            try:
                return date(int(match["year"]), month, day)
            except ValueError:
                return None
    return None
