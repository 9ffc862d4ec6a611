"""Keep what is particular to one example out of the prompt.

Particulars(questions, allowed=[task, *labels]).find("When Priya Nair writes, ...", question)  # ("a name", "Priya")
"""

import re
from collections import Counter
from collections.abc import Iterable

from fgt_dspy.guards.tokens import word_set
from fgt_dspy.text import fold

PASSAGE_WORDS = 10

_WORD = re.compile(r"\w+")
_NAME = r"[^\W\d_]+"
_STREET = "street|st|road|rd|avenue|ave|lane|ln|boulevard|blvd|terrace|crescent|square"
# These are particular however many rows hold them: a customer who writes twice is still a customer.
_ALWAYS = {
    "an email address": re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"),
    "an account or phone number": re.compile(r"(?<![\w.,])(?:[A-Za-z]{2})?\d(?:[ ().-]{0,2}\d){7,}"),
    "a street address": re.compile(
        rf"\b\d+[a-zA-Z]?,? (?:{_NAME} ){{1,3}}(?i:{_STREET})\b|\b\d+ (?:[A-Z]\w+ )+(?:Drive|Way|Court|Close|Place)\b"
    ),
}
_URL = re.compile(r"https?://[^\s/]+/[^\s\"')]*\w")
_CODE = re.compile(r"(?<![\w-])(?=[\w-]*?\d{4})[\w-]{5,}")
_ROUND = re.compile(r"\d{1,2}0+")
_INTRODUCED = re.compile(
    r"(?:(?im:\bmy name is|^(?:customer|name):|\b(?:regards|sincerely),)"
    r"|\b(?:Mrs?|Ms|Dr)\.?|\b(?:I am|I['’]m)(?= [A-Z]))"
    rf"\s+({_NAME})"
)
_LINK = re.compile(r"(?<!\S)\S*(?:@|://)\S*")
_PAIR = re.compile(rf"\b(?=({_NAME}) ({_NAME}))")
_GERMAN = word_set("der die das den dem und ist nicht ich mein meine ein eine mit wir")
_CALENDAR = word_set(
    """monday tuesday wednesday thursday friday saturday sunday january february march april may june july august
    september october november december"""
)
_OPENERS = word_set("when whenever if for where the a an do never always use treat check answer please in on to")
_ASIDE = re.compile(r"\s*\([^()]*\)|,? (?:such as|e\.g\.,?|for example,?|like) [^,;]*?(?=[,;]|\.?$)")


class Particulars:
    """Finds text that a guideline copied from its example and that the other examples do not share."""

    def __init__(self, questions: Iterable[str], allowed: Iterable[str] = ()) -> None:
        distinct = {fold(question): _LINK.sub(" ", question) for question in questions}
        self._questions = list(distinct)
        # Many customers share a first name or a last one, so a full name is counted as a whole.
        self._rows_naming = Counter(pair for text in distinct.values() for pair in set(_full_names(text)))
        self._lower_case = {word for text in distinct.values() for word in _WORD.findall(text) if word.islower()}
        self._rows_with = Counter(word for question in self._questions for word in set(_WORD.findall(question)))
        self._allowed = fold("\n".join(allowed))
        self._allowed_words = set(re.findall(r"[^\W_]+", self._allowed)) | _CALENDAR

    def find(self, guideline: str, question: str) -> tuple[str, str] | None:
        """The kind and the text of the first particular, if there is one."""
        folded = fold(question)
        digits = re.sub(r"[ ().-]", "", folded)
        for kind, pattern in _ALWAYS.items():
            for text in pattern.findall(guideline):
                if re.sub(r"[ ().-]", "", fold(text)) in digits and self._is_own(text):
                    return kind, text
        for text in (*_URL.findall(guideline), *_CODE.findall(guideline)):
            if fold(text) in folded and self._is_own(text) and any(map(self._is_rare, _WORD.findall(fold(text)))):
                return "an identifier", text
        if name := self._name(guideline, question):
            return "a name", name
        if passage := self._passage(guideline, folded):
            return "a passage", passage
        return None

    def remove(self, guideline: str, question: str) -> str | None:
        """The guideline without asides that copy, or None if the copy is part of the rule itself."""
        trimmed = _ASIDE.sub(lambda aside: "" if self.find(f"of {aside[0]}", question) else aside[0], guideline)
        return None if self.find(trimmed, question) or not trimmed.strip(" .") else trimmed

    def _is_own(self, text: str) -> bool:
        """A round number is a threshold, not an account."""
        return fold(text) not in self._allowed and not _ROUND.fullmatch(text)

    def _is_rare(self, word: str) -> bool:
        return self._rows_with[word] <= 1 and word not in self._allowed_words

    def _name(self, guideline: str, question: str) -> str | None:
        question = _LINK.sub(" ", question)
        written = set(_WORD.findall(question))
        for first, last in _full_names(guideline):
            alone = self._rows_naming[first, last] <= 1 and f"{first} {last}" in question
            if alone and not any(map(self._is_ordinary, (first, last))):
                return f"{first} {last}"
        introduced = {name.casefold() for name in _INTRODUCED.findall(question)}
        # German capitalises every noun, so there a single capital says nothing.
        german = len(written & _GERMAN) >= 2
        for match in _WORD.finditer(guideline):
            word, lower = match[0], match[0].casefold()
            if lower in _OPENERS or lower in self._allowed_words:
                continue
            if lower in introduced and (self._is_rare(lower) or not self._is_ordinary(word)):
                return word
            starts = guideline[: match.start()].rstrip()[-1:] in ".:!?"
            capitalised = _is_capitalised(word) and word in written and lower not in written
            if capitalised and not (starts or german) and self._is_rare(lower):
                return word
        return None

    def _is_ordinary(self, word: str) -> bool:
        lower = word.casefold()
        return lower in self._lower_case or lower in self._allowed_words or lower in _OPENERS

    def _passage(self, guideline: str, question: str) -> str | None:
        words, source = _WORD.findall(fold(guideline)), f" {' '.join(_WORD.findall(question))} "
        for start in range(len(words) - PASSAGE_WORDS + 1):
            window = words[start : start + PASSAGE_WORDS]
            if f" {' '.join(window)} " in source:
                pattern = re.compile(r"\W+".join(map(re.escape, window)))
                holders = (other for other in self._questions if other != question and pattern.search(other))
                if not pattern.search(self._allowed) and next(holders, None) is None:
                    return " ".join(window)
        return None


def _is_capitalised(word: str) -> bool:
    """Acronyms and CamelCase are taken for terms, but "McDonald" is not."""
    return len(word) > 1 and word.isalpha() and re.sub(r"^(?:Mc|Mac|De)(?=[A-Z])", "", word).istitle()


def _full_names(text: str) -> list[tuple[str, str]]:
    return [pair for pair in _PAIR.findall(text) if all(map(_is_capitalised, pair))]
