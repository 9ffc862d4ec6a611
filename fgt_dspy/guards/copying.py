"""Keep what is particular to one example out of the prompt.

particulars = Particulars(questions, labels, feedback, allowed=[task, *labels])
list(particulars.find("When Priya writes, ...", particulars.source([7])))  # [("a name", "Priya")]
"""

import functools
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

from fgt_dspy.guards import forms
from fgt_dspy.guards.evidence import WORD, Evidence, normal, spaced, without_links
from fgt_dspy.guards.secrets import Secrets
from fgt_dspy.text import UNSPACED, fold, language_of

PASSAGE_WORDS = 10
PASSAGE_CHARACTERS = 20
MANY_ROWS = 25
"""A word that this many rows share is no one's name, whatever stands before it."""

_ANSWER_WORDS = 4
_QUOTABLE = ("a name", "an identifier", "a passage")
_SEPARATOR = re.compile(r"[ ()./ー‐–-]")
_ROUND = re.compile(r"\d{1,2}(?:0+|0?(?:[ .]000)+)|\d{1,3}00+(?:[-–]\d{1,3}00+)?")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")
_PAIR = re.compile(rf"(?<![^\W{UNSPACED}])(?=({forms.NAME}) ({forms.NAME}))")
_NEVER_NAMES = (
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june july august "
    "september october november december when whenever if for where the a an do never always use treat check answer "
    "please in on to"
)
_ASIDE = re.compile(
    r"\s*[(（][^()（）]*[)）]|,? (?:such as|e\.g\.,?|for example,?|like|z\. ?B\.|par exemple,?) [^,;]*?(?=[,;]|\.?$)"
)


class Source:
    """What the writer of some guidelines saw, in each form in which it is searched.

    A short label is the answer, which a guideline must be free to give, so a word of `answers` is no name unless
    the `inputs` have it too. Where rows have no label, any one word of the feedback may be the answer.
    """

    def __init__(self, prose: str, inputs: str, answers: str | None, rows: Evidence) -> None:
        prose = normal(prose)
        whole = f"{prose}\n{normal(answers or '')}"
        self.text, self.folded = without_links(prose), fold(whole)
        self.unseparated = _SEPARATOR.sub("", self.folded)
        self.secrets = Secrets(whole, rows)
        self.written = set(WORD.findall(self.text))
        asked = set(WORD.findall(normal(inputs)))
        self.answers = set(WORD.findall(normal(answers or ""))) - asked
        self.possible_answers = self.written - asked if answers is None else self.answers
        self.introduced = {name.casefold() for name in forms.INTRODUCED.findall(self.text)}
        self.spaced = spaced(prose)
        self.words = set(self.spaced.split())
        self.unspaced = bool(_IS_UNSPACED.search(prose))
        found = forms.UNSPACED_INTRODUCED.findall(self.text) if self.unspaced else ()
        self.introduced_unspaced = list(dict.fromkeys(map("".join, found)))

    def line_with(self, text: str) -> str:
        before, found, after = self.text.partition(text)
        return before.rpartition("\n")[2] + found + after.partition("\n")[0] if found else ""


class Particulars:
    """Finds what a guideline copied from its examples' inputs, labels and feedback, and other examples do not share."""

    def __init__(
        self,
        questions: Mapping[int, str],
        labels: Mapping[int, Collection[str]],
        feedback: Mapping[int, str],
        allowed: Collection[str] = (),
    ) -> None:
        self._questions, self._labels, self._feedback = questions, labels, feedback
        self._rows = Evidence(self._distinct_rows)
        # A long label of one row may be a note typed in the wrong column, so it vouches for nothing but its whole self.
        long = Counter(label for each in labels.values() for label in each if not _is_answer(label))
        self._lone_classes = [text for text in allowed if long[text] == 1]
        self._allowed = fold(normal("\n".join(text for text in allowed if long[text] != 1)))
        self._allowed_spaced = spaced(self._allowed)
        self._allowed_words = {*WORD.findall(self._allowed.replace("_", " ")), *_NEVER_NAMES.split()}

    def source(self, rows: Collection[int], more: str = "") -> Source:
        """These rows, and `more` that was shown with them."""
        labels = {label: None for row in rows for label in self._labels.get(row, ()) if label}
        answers = "\n".join(filter(_is_answer, labels)) if labels else None
        inputs = "\n".join(self._questions.get(row, "") for row in rows) or more
        return Source("\n".join([more, *map(self._prose, rows)]), inputs, answers, self._rows)

    def _distinct_rows(self) -> Iterable[str]:
        """A customer who sends one message twice has still written only once."""
        return map(self._prose, {fold(question): row for row, question in self._questions.items()}.values())

    def _prose(self, row: int) -> str:
        labels = (label for label in self._labels.get(row, ()) if not _is_answer(label))
        return "\n".join(filter(None, (self._questions.get(row), *labels, self._feedback.get(row))))

    def find(self, guideline: str, source: Source) -> Iterator[tuple[str, str]]:
        """The kind and the text of each particular, the most private first."""
        guideline = normal(guideline)
        yield from ((kind, text) for kind, text in source.secrets.copied_in(guideline) if self._is_own(text))
        if re.search(r"[\d@/]", guideline):
            yield from self._addresses_and_numbers(forms.AMOUNT.sub(" … ", guideline), source)
        for label in self._lone_classes:
            guideline = guideline.replace(label, "…")
        if name := self._name(guideline, source) or self._unspaced_name(guideline, source):
            yield "a name", name
        if passage := self._passage(guideline, source):
            yield "a passage", passage

    def remove(self, guideline: str, source: Source) -> str | None:
        """The guideline without asides that copy, or None if the copy is part of the rule itself."""
        if not any(self.find(guideline, source)):
            return guideline
        trimmed = _ASIDE.sub(lambda aside: "" if any(self.find(f"of {aside[0]}", source)) else aside[0], guideline)
        return None if any(self.find(trimmed, source)) or not trimmed.strip(" .") else trimmed

    def explain(self, guideline: str, source: Source) -> tuple[str, str]:
        """A guideline that copies and the reason to drop it, both fit to print: no secret or address is repeated."""
        found = list(self.find(guideline, source))
        kind, text = found[0]
        if kind in _QUOTABLE:
            return guideline, f'It copies {kind} from its example: "{text}".'
        masked = normal(guideline)
        for _, text in sorted(found, key=lambda each: -len(each[1])):
            masked = masked.replace(text, "…")
        return masked, f"It copies {kind} from its example."

    def _addresses_and_numbers(self, guideline: str, source: Source) -> Iterator[tuple[str, str]]:
        for kind, pattern in forms.ALWAYS.items():
            for text in pattern.findall(guideline):
                if self._is_own(text) and _SEPARATOR.sub("", fold(text)) in source.unseparated:
                    yield kind, text
        for text in (*forms.URL.findall(guideline), *forms.CODE.findall(guideline)):
            if self._is_own(text) and fold(text) in source.folded and any(map(self._is_rare, WORD.findall(text))):
                yield "an identifier", text

    def _is_own(self, text: str) -> bool:
        """A round number is a threshold, not an account."""
        return fold(text) not in self._allowed and not _ROUND.fullmatch(text)

    def _is_rare(self, word: str) -> bool:
        return word.casefold() not in self._allowed_words and self._rows.rows_with(word) <= 1

    def _is_ordinary(self, word: str) -> bool:
        allowed = word.casefold() in self._allowed_words
        return allowed or self._rows.in_lower_case(word) or self._rows.rows_with(word) >= MANY_ROWS

    def _name(self, guideline: str, source: Source) -> str | None:
        suspects = [
            match
            for match in WORD.finditer(guideline)
            if (match[0] in source.written and _is_capitalised(match[0])) or match[0].casefold() in source.introduced
        ]
        for name in self._full_names(guideline, source) if len(suspects) > 1 else ():
            if name in source.text and not source.answers.issuperset(name.split()):
                return name
        for match in suspects:
            word, lower = match[0], match[0].casefold()
            if lower in self._allowed_words or word in source.answers:
                continue
            if lower in source.introduced and (self._is_rare(word) or not self._is_ordinary(word)):
                return word
            starts = guideline[: match.start()].rstrip()[-1:] in ".:!?"
            if starts or lower in source.written or word in source.possible_answers or not self._is_rare(word):
                continue
            if _is_place(word, guideline) and _is_place(word, source.line_with(word)):
                continue
            if not self._is_german(word, source) or forms.STREET_NAME.search(word):
                return word
            # German capitalises every noun, so there it takes half of a full name, with no article.
            halves = (name.split() for name in self._full_names(source.line_with(word), source))
            if not _has_determiner(word, guideline) and any(word in h and all(map(self._is_rare, h)) for h in halves):
                return word
        return None

    def _full_names(self, text: str, source: Source) -> Iterable[str]:
        """Pairs of capitalised words that one row has. Many people share a first or a last name, so pairs count."""
        for pair in _PAIR.findall(text):
            if not all(map(_is_capitalised, pair)):
                continue
            if any(word.casefold() in self._allowed_words or self._rows.in_lower_case(word) for word in pair):
                continue
            name = " ".join(pair)
            articled = _has_determiner(name, text) and _has_determiner(name, source.text)
            nouns = articled or forms.GERMAN_DETERMINER.fullmatch(pair[0])
            if not (nouns and self._is_german(name, source)) and not self._rows.shares(pair):
                yield name

    def _is_german(self, text: str, source: Source) -> bool:
        """Whether the row that holds `text` is. A short row says little, so it goes by the data set too."""
        return self._mostly_german or language_of(source.line_with(text)) == "de"

    @functools.cached_property
    def _mostly_german(self) -> bool:
        return self._rows.share_in("de") > 1 / 3

    def _unspaced_name(self, guideline: str, source: Source) -> str | None:
        if not source.unspaced or guideline.isascii():
            return None
        familiar = (name for name in forms.UNSPACED_NAME.findall(guideline) if not self._rows.shares(name))
        names = (name for name in (*source.introduced_unspaced, *familiar) if name in guideline and name in source.text)
        return next((name for name in names if name not in self._allowed), None)

    def _passage(self, guideline: str, source: Source) -> str | None:
        words, run = WORD.findall(guideline.casefold()), 0
        for end, word in enumerate(words, 1):
            run = run + 1 if word in source.words else 0
            length = PASSAGE_CHARACTERS if source.unspaced and _IS_UNSPACED.match(word) else PASSAGE_WORDS
            text = f" {' '.join(words[end - length : end])} "
            if run < length or text not in source.spaced:
                continue
            if text not in self._allowed_spaced and not self._rows.shares(text.split()):
                return re.sub(f"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])", "", text.strip())
        return None


def _is_answer(label: str) -> bool:
    return len(label.split()) <= _ANSWER_WORDS and len(label) <= 60


def _is_capitalised(word: str) -> bool:
    """Acronyms and CamelCase are taken for terms, but "McDonald" is not."""
    if len(word) < 2 or not word[0].isupper() or not word.isalpha():
        return False
    return re.sub(r"^(?:Mc|Mac|De)(?=[A-Z])", "", word).istitle()


def _is_place(word: str, text: str) -> bool:
    return bool(re.search(rf"\b[Ii]n {word}\b(?!['’])|\b{word} (?:office|branch|store|warehouse|airport)\b", text))


def _has_determiner(noun: str, text: str) -> bool:
    """Whether German text puts an article, and perhaps an adjective, before `noun`."""
    before = (part.split()[-2:] for part in text.split(noun)[:-1])
    return any(
        forms.GERMAN_DETERMINER.fullmatch(words[-1])
        or (forms.GERMAN_DETERMINER.fullmatch(words[0]) and re.fullmatch(r"[a-zäöüß]+e[mnrs]?", words[-1]))
        for words in before
        if words
    )
