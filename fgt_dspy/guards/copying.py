"""Find what a guideline copied from its examples' inputs, labels and feedback, and other examples do not share."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from fgt_dspy.guards import forms
from fgt_dspy.guards.corpus import Corpus, is_answer, spaced, without_links, words_in
from fgt_dspy.guards.facts import normal
from fgt_dspy.text import UNSPACED, fold, language_of

_PASSAGE_WORDS, _PASSAGE_CHARACTERS = 10, 20
_MANY = 25  # A word that this many rows share is no one's name, whatever stands before it.
_SEPARATOR = re.compile(r"[ ()./ー‐–-]")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_PAIR = re.compile(rf"(?<![^\W{UNSPACED}])(?=({forms.NAME}) ({forms.NAME}))")
_ASIDE = re.compile(
    r"\s*[(（][^()（）]*[)）]|,? (?:such as|e\.g\.,?|for example,?|like|z\. ?B\.|par exemple,?) [^,;]*?(?=[,;]|\.?$)"
)
_KEY = re.compile(
    r"(?<![\w-])(?:(?:[sprw]k[-_]|gh[opsu]_|github_pat_|glpat-|xox[a-z]-|hf_|whsec_)[\w-]{6,}"
    r"|(?:AKIA|AIza|eyJ)[\w-]{12,}|(?=[\w+/]*\d[A-Za-z]+\d)[A-Za-z0-9+/]{20,})",
    re.ASCII,
)
_SECRET_CUE = re.compile(
    r"(?:(?<![a-z])(?:pass(?:word|code|phrase|wort)|passwd|pwd?|pin|otp|cv[vc]|secret|token|api[ _-]?key|kennwort"
    r"|(?:access|security|verification|door) (?:code|key)|mot de passe|contraseña|senha|wachtwoord|hasło"
    r"|пароль)(?![a-z])|密码|パスワード|暗証番号|비밀번호)(?=(.{0,60}))",
    re.IGNORECASE,
)
_STATED = re.compile(
    r"""(?: to (?=\S+[.,;]|\S+$)| (?:is|was|ist|lautet|est|es|é)(?: now| still)?:? | ?[:=是は] ?| (?=["'“‘`]))"""
    r"""(?:["'“‘`]([^"'”’`]{4,})["'”’`]|([!-~]{4,})(?![\w!-~]))""",
    re.IGNORECASE,
)
_TOKEN = re.compile(r"[A-Za-z0-9][!#-&*+\-/0-9=?-Z^_a-z~]{3,}")
_ODD = re.compile(r"\d(?!\d*-[a-z]+$)|[!#-&*+=@^~]\w")  # But not "8-character".
# What a password often is, other than a password.
_STATE = re.compile(
    r"\w{,5}|\w+(?:ed|ing|ble|ly|less|ive|ent|ad[ao])|\w+-\w+|(?:in)?(?:correct|v[aá]lid)\w*|stolen|forgotten|always"
    r"|unknown|change|access|unlock|falsch|(?:ab)?ge\w+[tn]",
    re.IGNORECASE,
)
_BIRTH = re.compile(
    r"(?:\b(?:born|d\.?o\.?b|birth ?(?:day|date)?|geboren|geb|geburts\w+|née? le|naissance|naci\w+|nasci\w+|nat[oa] il"
    r"|рождения)\b|date_of_birth|生年月日|出生|生日|생년월일)(?=(.{0,40}))",
    re.IGNORECASE,
)
_DATE = re.compile(
    r"(?<!\d)(?:\d{1,4}[-./年] ?\d{1,2}[-./月] ?\d{1,4}"
    r"|\d{1,2}(?:st|nd|rd|th|\.)?(?: of| de)? [^\W\d]+\.?,?(?: de)? \d{4}"
    r"|[^\W\d]{3,}\.? \d{1,2}(?:st|nd|rd|th)?,? \d{4})(?!\d)"
)


class Source:
    """What the writer of some guidelines saw: these `rows`, and `more` that was shown with them."""

    def __init__(self, corpus: Corpus, rows: Collection[int], more: str = "") -> None:
        labels = {label: None for row in rows for label in corpus.labels.get(row, ()) if label}
        answers = normal("\n".join(filter(is_answer, labels)))
        prose = "\n".join([normal(more), *map(corpus.prose, rows)])
        self._corpus, self._secrets = corpus, Secrets(f"{prose}\n{answers}", corpus)
        self._text, self._spaced, self._folded = without_links(prose), spaced(prose), fold(f"{prose}\n{answers}")
        self._unseparated = _SEPARATOR.sub("", self._folded)
        self._words, self._written = set(self._spaced.split()), set(words_in(self._text))
        self._introduced = {name.casefold() for name in forms.INTRODUCED.findall(self._text)}
        found = forms.UNSPACED_INTRODUCED.findall(self._text) if _UNSPACED.search(prose) else ()
        self._introduced_unspaced = list(map("".join, found))
        # A guideline must be free to give the answer, so a word of a short label is no name unless an input has it.
        # Where rows have no label, any one word of the feedback may be the answer.
        asked = set(words_in(normal("\n".join(corpus.questions.get(row, "") for row in rows) or more)))
        self._answers = set(words_in(answers)) - asked
        self._possible_answers = self._answers if labels else self._written - asked

    def without_copies(self, guideline: str) -> str:
        """The guideline without asides that copy, or "" if the copy is part of the rule itself."""
        if not any(self._copies(guideline)):
            return guideline
        trimmed = _ASIDE.sub(lambda aside: "" if any(self._copies(f"of {aside[0]}")) else aside[0], guideline)
        return "" if any(self._copies(trimmed)) or not trimmed.strip(" .") else trimmed

    def explain(self, guideline: str) -> tuple[str, str]:
        """A guideline that copies and the reason to drop it, both fit to print: no secret or address is repeated."""
        found = list(self._copies(guideline))
        kind, text = found[0]
        if kind in ("a name", "an identifier", "a passage"):
            return guideline, f'It copies {kind} from its example: "{text}".'
        masked = normal(guideline)
        for _, text in sorted(found, key=lambda each: -len(each[1])):
            masked = masked.replace(text, "…")
        return masked, f"It copies {kind} from its example."

    def _copies(self, guideline: str) -> Iterator[tuple[str, str]]:
        """The kind and the text of each copy, the most private first."""
        guideline = normal(guideline)
        private = (*self._secrets.copied_in(guideline), *self._addresses_and_numbers(guideline))
        yield from ((kind, text) for kind, text in private if not self._corpus.is_public(text))
        for label in self._corpus.lone_classes:
            guideline = guideline.replace(label, "…")
        yield from (("a name", name) for name in self._names(guideline))
        yield from (("a passage", passage) for passage in self._passages(guideline))

    def _addresses_and_numbers(self, guideline: str) -> Iterator[tuple[str, str]]:
        if not re.search(r"[\d@/]", guideline):
            return
        guideline = forms.AMOUNT.sub(" … ", guideline)
        for kind, pattern in forms.ALWAYS.items():
            for text in pattern.findall(guideline):
                if _SEPARATOR.sub("", fold(text)) in self._unseparated:
                    yield kind, text
        for text in (*forms.URL.findall(guideline), *forms.CODE.findall(guideline)):
            if fold(text) in self._folded and any(map(self._corpus.is_rare, re.findall(r"\w+", text))):
                yield "an identifier", text

    def _names(self, guideline: str) -> Iterator[str]:
        words = words_in(guideline)
        suspects = [w for w in words if (w in self._written and _is_capitalised(w)) or w.casefold() in self._introduced]
        for name in self._full_names(guideline) if len(suspects) > 1 else ():
            if name in self._text and not self._answers.issuperset(name.split()):
                yield name
        yield from (word for word in suspects if word not in self._answers and self._is_name(word, guideline))
        familiar = (name for name in forms.UNSPACED_NAME.findall(guideline) if not self._corpus.shares(name))
        for name in () if guideline.isascii() else (*self._introduced_unspaced, *familiar):
            if name in guideline and name in self._text and name not in self._corpus.allowed:
                yield name

    def _is_name(self, word: str, guideline: str) -> bool:
        corpus, lower = self._corpus, word.casefold()
        if lower in self._introduced:
            return corpus.is_rare(word) or (not corpus.is_common_noun(word) and len(corpus.rows_with(word)) < _MANY)
        if lower in self._written or word in self._possible_answers or not corpus.is_rare(word):
            return False
        line = self._line_with(word)
        only_opens = not re.search(rf"[^.:!?\s]\s*(?<![^\W_{UNSPACED}]){word}(?![^\W_{UNSPACED}])", guideline)
        if only_opens or (_is_place(word, guideline) and _is_place(word, line)):
            return False
        if not self._is_german(word) or forms.STREET_NAME.search(word):
            return True
        # German capitalises every noun, so there it takes half of a full name, with no article.
        halves = (name.split() for name in self._full_names(line))
        return not _has_determiner(word, guideline) and any(word in h and all(map(corpus.is_rare, h)) for h in halves)

    def _full_names(self, text: str) -> Iterator[str]:
        """Pairs of capitalised words that one row has. Many people share a first or a last name, so pairs count."""
        for pair in _PAIR.findall(text):
            if all(map(_is_capitalised, pair)) and not any(map(self._corpus.is_common_noun, pair)):
                name = " ".join(pair)
                articled = _has_determiner(name, text) and _has_determiner(name, self._text)
                nouns = articled or re.fullmatch(forms.GERMAN_DETERMINER, pair[0])
                if not (nouns and self._is_german(name)) and not self._corpus.shares(name):
                    yield name

    def _is_german(self, text: str) -> bool:
        """Whether the row that holds `text` is. A short row says little, so it goes by the data set too."""
        return self._corpus.is_german or language_of(self._line_with(text)) == "de"

    def _line_with(self, text: str) -> str:
        return next((line for line in self._text.split("\n") if text in line), "")

    def _passages(self, guideline: str) -> Iterator[str]:
        words, run = words_in(guideline.casefold()), 0
        for end, word in enumerate(words, 1):
            run = run + 1 if word in self._words else 0
            length = _PASSAGE_CHARACTERS if _UNSPACED.match(word) else _PASSAGE_WORDS
            text = f" {' '.join(words[end - length : end])} "
            is_copy = run >= length and text in self._spaced and text not in self._corpus.allowed_passages
            if is_copy and not self._corpus.shares(text):
                yield re.sub(f"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])", "", text.strip())


def _is_capitalised(word: str) -> bool:
    """Acronyms and CamelCase are taken for terms, but "McDonald" is not."""
    return len(word) > 1 and word.isalpha() and re.sub(r"^(?:Mc|Mac|De)(?=[A-Z])", "", word).istitle()


def _is_place(word: str, text: str) -> bool:
    return bool(re.search(rf"\b[Ii]n {word}\b(?!['’])|\b{word} (?:office|branch|store|warehouse|airport)\b", text))


def _has_determiner(noun: str, text: str) -> bool:
    """Whether German text puts an article, and perhaps an adjective, before `noun`."""
    return bool(re.search(rf"(?<!\S){forms.GERMAN_DETERMINER}(?:\s+[a-zäöüß]+e[mnrs]?)?\s+{noun}", text))


class Secrets:
    """The secrets of some examples, told from ordinary words by the whole `corpus`."""

    def __init__(self, text: str, corpus: Corpus) -> None:
        self._text = text
        dates = (_DATE.search(following) for following in _BIRTH.findall(text))
        self._births = [_parts(date[0]) for date in dates if date]
        self._passwords: set[str] = set()
        stated: Counter[str] = Counter()
        for following in _SECRET_CUE.findall(text):
            for place, token in enumerate(each.rstrip("?") for each in _TOKEN.findall(following)[:4]):
                # A PIN follows its name at once, unlike the number in "the token limit is 4096".
                if _ODD.search(token) and not (place and token.isdigit()) and not corpus.shares(token):
                    self._passwords.add(token.rstrip("!"))
            if said := _STATED.match(following):
                stated[(said[1] or said[2].rstrip(".,;:?)")).rstrip("!")] += 1
        # "My password is swordfish" gives one away. "My password is broken" does not, if other things break too.
        for word, times in stated.items():
            if _ODD.search(word) or (not _STATE.fullmatch(word) and len(corpus.rows_with(word)) <= times):
                self._passwords.add(word)

    def copied_in(self, guideline: str) -> Iterator[tuple[str, str]]:
        """The kind and the text of each secret in a guideline."""
        for key in _KEY.findall(guideline):
            if key in self._text and (_ODD.search(key) or not key.islower() or len(key) >= 16):
                yield "a key", key
        folded = guideline.casefold()
        for password in sorted(each for each in self._passwords if each.casefold() in folded):
            if found := re.search(rf"(?<![A-Za-z0-9]){re.escape(password)}(?![A-Za-z0-9])", guideline, re.IGNORECASE):
                yield "a password", found[0]
        for date in _DATE.findall(guideline) if self._births else ():
            if any(_parts(date) <= birth or birth <= _parts(date) for birth in self._births):
                yield "a date of birth", date


def _parts(date: str) -> set[int]:
    """A date's numbers, so that "4 March 1987" is found in "1987-03-04"."""
    return {int(number) % 100 for number in re.findall(r"\d+", date)}
