"""Find the keys, passwords and dates of birth that a guideline took from its examples."""

import re
from collections import Counter
from collections.abc import Iterator

from fgt_dspy.guards.corpus import Corpus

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
