"""Keep what is particular to one example out of the prompt.

Particulars(questions, allowed=[task, *labels]).find("When Priya writes, ...", question)  # ("a name", "Priya")
"""

import functools
import re
from collections.abc import Iterable

from fgt_dspy.guards import forms
from fgt_dspy.guards.evidence import WORD, Evidence, normal, spaced, without_links
from fgt_dspy.guards.tokens import word_set
from fgt_dspy.text import UNSPACED, fold, language_of

PASSAGE_WORDS = 10
PASSAGE_CHARACTERS = 20

_SEPARATOR = re.compile(r"[ ()./ー‐–-]")
_ROUND = re.compile(r"\d{1,2}(?:0+|0?(?:[ .]000)+)")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")
_PAIR = re.compile(rf"(?<![^\W{UNSPACED}])(?=({forms.NAME}) ({forms.NAME}))")
_CALENDAR = word_set(
    """monday tuesday wednesday thursday friday saturday sunday january february march april may june july august
    september october november december"""
)
_OPENERS = word_set("when whenever if for where the a an do never always use treat check answer please in on to")
_ASIDE = re.compile(
    r"\s*[(（][^()（）]*[)）]|,? (?:such as|e\.g\.,?|for example,?|like|z\. ?B\.|par exemple,?) [^,;]*?(?=[,;]|\.?$)"
)


class _Source:
    """The text that guidelines were drawn from, in each form in which it is searched."""

    def __init__(self, text: str) -> None:
        text = normal(text)
        self.text, self.folded = without_links(text), fold(text)
        self.unseparated = _SEPARATOR.sub("", self.folded)
        self.written = set(WORD.findall(self.text))
        self.introduced = {name.casefold() for name in forms.INTRODUCED.findall(self.text)}
        self.spaced = spaced(text)
        self.words = set(self.spaced.split())
        self.unspaced = bool(_IS_UNSPACED.search(text))

    def line_with(self, text: str) -> str:
        return next((line for line in self.text.split("\n") if text in line), "")


class Particulars:
    """Finds text that a guideline copied from its examples and that the other examples do not share."""

    def __init__(self, questions: Iterable[str], allowed: Iterable[str] = ()) -> None:
        self._rows = Evidence(questions)
        self._allowed = fold(normal("\n".join(allowed)))
        self._allowed_spaced = spaced(self._allowed)
        self._allowed_words = set(WORD.findall(self._allowed.replace("_", " "))) | _CALENDAR
        self._source = functools.lru_cache(maxsize=64)(_Source)

    def find(self, guideline: str, question: str) -> tuple[str, str] | None:
        """The kind and the text of the first particular, if there is one. `question` may be a page of them."""
        guideline, source = normal(guideline), self._source(question)
        if re.search(r"[\d@/]", guideline) and (found := self._address_or_number(guideline, source)):
            return found
        if name := self._name(guideline, source) or self._unspaced_name(guideline, source):
            return "a name", name
        if passage := self._passage(guideline, source):
            return "a passage", passage
        return None

    def remove(self, guideline: str, question: str) -> str | None:
        """The guideline without asides that copy, or None if the copy is part of the rule itself."""
        trimmed = _ASIDE.sub(lambda aside: "" if self.find(f"of {aside[0]}", question) else aside[0], guideline)
        return None if self.find(trimmed, question) or not trimmed.strip(" .") else trimmed

    def _address_or_number(self, guideline: str, source: _Source) -> tuple[str, str] | None:
        for kind, pattern in forms.ALWAYS.items():
            for text in pattern.findall(guideline):
                if _SEPARATOR.sub("", fold(text)) in source.unseparated and self._is_own(text):
                    return kind, text
        for text in (*forms.URL.findall(guideline), *forms.CODE.findall(guideline)):
            if fold(text) in source.folded and self._is_own(text) and any(map(self._is_rare, WORD.findall(text))):
                return "an identifier", text
        return None

    def _is_own(self, text: str) -> bool:
        """A round number is a threshold, not an account."""
        return fold(text) not in self._allowed and not _ROUND.fullmatch(text)

    def _is_rare(self, word: str) -> bool:
        return word.casefold() not in self._allowed_words and self._rows.rows_with(word) <= 1

    def _is_ordinary(self, word: str) -> bool:
        lower = word.casefold()
        return lower in self._allowed_words or lower in _OPENERS or self._rows.in_lower_case(word)

    def _name(self, guideline: str, source: _Source) -> str | None:
        suspects = [
            match
            for match in WORD.finditer(guideline)
            if (match[0] in source.written and _is_capitalised(match[0])) or match[0].casefold() in source.introduced
        ]
        for name in self._full_names(guideline, source) if len(suspects) > 1 else ():
            if name in source.text:
                return name
        for match in suspects:
            word, lower = match[0], match[0].casefold()
            if lower in _OPENERS or lower in self._allowed_words:
                continue
            if lower in source.introduced and (self._is_rare(word) or not self._is_ordinary(word)):
                return word
            starts = guideline[: match.start()].rstrip()[-1:] in ".:!?"
            if starts or lower in source.written or not self._is_rare(word):
                continue
            if not self._is_german(word, source) or forms.STREET_NAME.search(word):
                return word
            # German capitalises every noun, so there it takes half of a full name, with no article.
            halves = (name.split() for name in self._full_names(source.line_with(word), source))
            if not _has_determiner(word, guideline) and any(word in h and all(map(self._is_rare, h)) for h in halves):
                return word
        return None

    def _full_names(self, text: str, source: _Source) -> Iterable[str]:
        """Pairs of capitalised words that one row has. Many people share a first or a last name, so pairs count."""
        for pair in _PAIR.findall(text):
            if not all(map(_is_capitalised, pair)) or any(map(self._is_ordinary, pair)):
                continue
            name = " ".join(pair)
            articled = _has_determiner(name, text) and _has_determiner(name, source.text)
            nouns = articled or pair[0].casefold() in forms.GERMAN_DETERMINERS
            if not (nouns and self._is_german(name, source)) and not self._rows.shares(pair):
                yield name

    def _is_german(self, text: str, source: _Source) -> bool:
        """Whether the row that holds `text` is. A short row says little, so it goes by the data set too."""
        return self._mostly_german or language_of(source.line_with(text)) == "de"

    @functools.cached_property
    def _mostly_german(self) -> bool:
        return self._rows.share_in("de") > 1 / 3

    def _unspaced_name(self, guideline: str, source: _Source) -> str | None:
        if not source.unspaced or guideline.isascii():
            return None
        introduced = ("".join(groups) for groups in _introduced(source.text))
        familiar = (name for name in forms.UNSPACED_NAME.findall(guideline) if not self._rows.shares(name))
        names = (name for name in (*introduced, *familiar) if name in guideline and name in source.text)
        return next((name for name in names if name not in self._allowed), None)

    def _passage(self, guideline: str, source: _Source) -> str | None:
        words, run = WORD.findall(guideline.casefold()), 0
        for end, word in enumerate(words, 1):
            run = run + 1 if word in source.words else 0
            length = PASSAGE_CHARACTERS if source.unspaced and _IS_UNSPACED.match(word) else PASSAGE_WORDS
            if run < length or (text := f" {' '.join(words[end - length : end])} ") not in source.spaced:
                continue
            if text not in self._allowed_spaced and not self._rows.shares(text.split()):
                return re.sub(f"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])", "", text.strip())
        return None


_introduced = functools.lru_cache(maxsize=64)(forms.UNSPACED_INTRODUCED.findall)


def _is_capitalised(word: str) -> bool:
    """Acronyms and CamelCase are taken for terms, but "McDonald" is not."""
    if len(word) < 2 or not word[0].isupper() or not word.isalpha():
        return False
    return re.sub(r"^(?:Mc|Mac|De)(?=[A-Z])", "", word).istitle()


def _has_determiner(noun: str, text: str) -> bool:
    """Whether German text puts an article, and perhaps an adjective, before `noun`."""
    before = (part.split()[-2:] for part in text.split(noun)[:-1])
    return any(
        words[-1].casefold() in forms.GERMAN_DETERMINERS
        or (words[0].casefold() in forms.GERMAN_DETERMINERS and re.fullmatch(r"[a-zäöüß]+e[mnrs]?", words[-1]))
        for words in before
        if words
    )
