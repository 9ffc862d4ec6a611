"""Whether an answer has the same value as a label: as text, a number, a date or a sequence."""

import re
from contextlib import suppress
from datetime import date

from .numbers import as_quantity, stated_quantity
from .prose import FILLERS, key, trim, without_reason

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH_FIRST = r"(?P<month>\d\d?)[-/](?P<day>\d\d?)[-/](?P<year>\d{4})"
_DATES = (
    _MONTH_FIRST,
    r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?:[ T]00:00:00)?",
    r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
    rf"{_MONTH} {_DAY},? (?P<year>\d{{4}})",
    rf"{_DAY} (?:of )?{_MONTH},? (?P<year>\d{{4}})",
)
_BRACKETS = "()[]{}<> "
_LINK = re.compile(r"\b(?:is|are|was|were|be|[Ii]t's|equals|need|gives|get)(?::? )|: | = ")
_DENIAL = re.compile(r"\b(?:not|never|if|whether|or|wrong|incorrect|doubt)\b|n't", re.IGNORECASE)


def same_value(answer: str, label: str, question: str = "") -> bool:
    """The label's kind decides how the answer is read. Its value never decides which part is: "25" ends with "5"."""
    answer, label = trim(answer), trim(label)
    if key(answer) == key(label):
        return True
    is_version = "." in label and re.search(r"(?i)\bversion", question)  # 3.10 is not 3.1.
    if not is_version and (expected := as_quantity(label)):
        given = stated_quantity(answer, question)
        return given is not None and given.equals(expected)
    if is_version and re.findall(r"\d+(?:\.\d+)+", answer) == [label] and not _DENIAL.search(answer):
        return True
    claim = trim(without_reason(answer))
    return any(_equal(reading, label, question) for reading in (answer, claim, _asserted(claim, question)))


def _asserted(claim: str, question: str) -> str:
    """The "Paris" of "It is Paris" or "Paris is the capital". The half that repeats the question is not the answer."""
    links = list(_LINK.finditer(claim))
    if not links:
        return claim
    frame, value = claim[: links[-1].start()], claim[links[-1].end() :]
    asked = set(key(question)) | FILLERS
    if links[-1][0] in ("is ", "was ", "are ") and asked.issuperset(key(value)) and not asked.issuperset(key(frame)):
        frame, value = value, frame
    return claim if _DENIAL.search(frame) else trim(value)


def _equal(answer: str, label: str, question: str) -> bool:
    if day := as_date(label, question):
        return as_date(answer, question) == day
    if is_brackets(label):
        # Asked to complete `( [`, a model may well write out all of `( [ ] )`.
        opening = question[len(question.rstrip(_BRACKETS + "\n")) :]
        return key(answer) in (key(label), key(opening + label))
    # A list may be written as "1. ant 2. bee", as "ant, bee, and cow" or as ['ant', 'bee', 'cow'].
    if answer.startswith("1. ") and key(re.sub(r"\b\d+\. ", "", answer)) == key(label):
        return True
    if "," in answer and key(re.sub(r"^\[|\]$| and (?=\S+$)", " ", answer)) == key(label):
        return True
    return _without_article(key(answer)) == _without_article(key(label))


def _without_article(words: tuple[str, ...]) -> tuple[str, ...]:
    """In a longer run of words, "a" may be one of the items."""
    longest = {"the": 5, "a": 2, "an": 2}.get(words[0], 0)
    return words[1:] if 1 < len(words) <= longest and len(words[1]) > 1 else words


def is_brackets(text: str) -> bool:
    return bool(text.strip()) and not text.strip(_BRACKETS)


def as_date(text: str, question: str = "") -> date | None:
    """Read a whole text as a date. 03/04/2020 is in March, unless the question asks for DD/MM."""
    for form in _DATES:
        if match := re.fullmatch(rf"(?i)(?:[a-z]{{3,6}}day,? )?(?:the )?{form}", text):
            name, day = match["month"].casefold(), int(match["day"])
            with suppress(ValueError):
                month = int(name) if name.isdigit() else _MONTHS.index(name) + 1
                if form == _MONTH_FIRST and (month > 12 or (day <= 12 and re.search("(?i)dd[-/]mm", question))):
                    month, day = day, month
                return date(int(match["year"]), month, day)
    return None
