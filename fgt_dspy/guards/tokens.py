"""Split a guideline into the tokens that carry its meaning: labels, numbers, content words and breaks.

    Tokenizer(["Ann"]).split("If printers jam, pick Ann.")
    # cue if, word printer, word jam, pause, label Ann, stop

The word lists are English. In other languages labels and numbers are still read, and fewer duplicates fold.
"""

import functools
import re
from collections.abc import Iterable
from itertools import groupby

from rapidfuzz.distance import Prefix

from fgt_dspy.text import UNSPACED

Token = tuple[str, str]


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_CUES = word_set("when whenever if for where")
_NEGATIONS = word_set("not no never nor cannot avoid without instead rather")
_DETERMINERS = word_set("a an the about of my your their")
_FILLER = (
    _CUES
    | _DETERMINERS
    | word_set(
        """this that these those it its they them there then so than to in into on onto at by as with is are was were be
    been being do does did has have had you we our any each always please kindly just simply should must shall make sure
    ensure remember carefully properly correctly regarding concerning concerns mention mentions mentioned involves
    involving relates related refers referring which who and also such anything something"""
    )
)
# Filler in "return Billing", but the whole point of "when it is about a return".
_ANSWER_VERBS = word_set(
    """answer reply respond say output return choose pick select use label labelled labeled classify categorize
    categorise mark rate route routed send sent forward direct assign assigned go goes belong belongs give"""
)
_SAME = {"verify": "check", "confirm": "check", "recheck": "check", "double-check": "check", "prior": "before"}
_SAME |= dict.fromkeys(("question", "input", "message", "text", "query", "ticket", "request"), "input")
_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_NUMBERS = {word: str(value) for value, word in enumerate(_NUMBER_WORDS, 2)}
# "No" is a label in "answer no." and an ordinary word in "there is no path".
_EVERYDAY = _FILLER | _ANSWER_VERBS | _NEGATIONS | word_set("yes none other or all right correct")
_ENDS_AN_ANSWER = re.compile(r"""\s*(?:$|[^\w\s-]|(?:when|whenever|if|for|unless|only|because)\b)""", re.IGNORECASE)
# Scripts with no spaces, or with endings joined to a word, are read a character at a time.
_LETTER = rf"[^\W{UNSPACED}]"
_NUMBER = rf"(?<!{_LETTER}|\.)-?\d+(?:,\d{{3}})*(?:\.\d+)?"
_TOKEN = rf"(?P<number>{_NUMBER})|(?P<word>{_LETTER}+(?:[-'’]{_LETTER}+)*)|(?P<mark>\S)"
_NAME = re.compile(r"[A-Z][a-z]+|[A-Za-z]+(?:_[A-Za-z]+)+")
_ENUMERATOR = re.compile(r"\(\d\)|(?<![\w(])\d\)|\b(?:e\.g|i\.e)\.|\bstep \d\b", re.IGNORECASE)
_PLURAL = re.compile(r"(?:(?<=x)|(?<=ch|sh|ss))es$|(?<=\w\w[^s])s$")
_ENDING = re.compile(r"(?<=\w{4})(?:ing|ed)$|(?<=\w{5})e$")
_STOPS = {".", ";", "!", "?", "。", "；", "but", "whereas", "otherwise"}
_PAUSES = {",", "，", "、", "and", "then", "while"}
_SILENT = set("\"'`‘’“”*:…—–")


def stem(word: str) -> str:
    """Light on purpose: "note" must not become "not", nor "plane" "plan"."""
    word = _PLURAL.sub("", re.sub(r"(?<=\w\w)ies$", "y", word))
    return _ENDING.sub("", word)


def _spelling(label: str) -> str:
    return " ".join(re.split(r"[\s_]+", label.casefold().strip(" ?!.")))


_SAME_STEMS = {stem(word): stem(same) for word, same in _SAME.items()}


@functools.lru_cache(maxsize=32768)
def _token(written: str, is_number: bool, is_first: bool) -> Token | None:
    """What a piece that is no label stands for, or None for a filler."""
    value = written.casefold()
    if is_number or value in _NUMBERS:
        number = _NUMBERS.get(value, value.replace(",", ""))
        return "number", number.rstrip("0").rstrip(".") if "." in number else number
    if value in _STOPS or value in _PAUSES:
        return "stop" if value in _STOPS else "pause", value
    if value in _NEGATIONS or value.endswith(("n't", "n’t")):
        return "word", "not"
    if value in _CUES:
        return "cue", value
    if (value not in _FILLER and value not in _SILENT) or (written == "A" and not is_first):
        word = stem(re.sub(r"['’]s$", "", value))
        return "word", _SAME_STEMS.get(word, word)
    return None


def _any_of(spellings: list[str]) -> str:
    """A pattern for sorted spellings, longest first. It branches letter by letter, so 1,000 cost no more than 10."""
    shared = spellings[0][: Prefix.similarity(spellings[0], spellings[-1])]
    rests = [spelling[len(shared) :] for spelling in spellings]
    branches = [_any_of(list(group)) for first, group in groupby(rests, lambda rest: rest[:1]) if first]
    start = r"[\s_]+".join(map(re.escape, shared.split(" ")))
    return f"{start}(?:{'|'.join(branches)}){'?' * ('' in rests)}" if branches else start


class Tokenizer:
    def __init__(self, labels: Iterable[str] = ()) -> None:
        # "(B)" means another thing in each question, so it is no label to a guideline.
        self.labels = {_spelling(label): label for label in labels if not re.fullmatch(r"\(\w\)|\W*", label)}
        anyone = _any_of(sorted(self.labels)) if self.labels else "(?!)"
        label = rf"(?<!{_LETTER}|-)(?:{anyone})(?!{_LETTER}|-|[.,]\d)"
        self._pattern = re.compile(rf"(?P<label>{label})|{_TOKEN}", re.IGNORECASE)

    def _label(self, match: re.Match[str], after_verb: bool) -> str | None:
        spelling = _spelling(match[0]) if match.lastgroup == "label" else ""
        if spelling in self.labels:
            label = self.labels[spelling]
            # "Sales" is a label, but not in "sales tax".
            plain = spelling in _EVERYDAY or (label.istitle() and match[0].islower() and not after_verb)
            return label if not plain or _ends_an_answer(match) else None
        # "Route it to Finance" gives an answer, even if the task has no such label.
        named = after_verb and _NAME.fullmatch(match[0]) and _ends_an_answer(match)
        return match[0] if named else None

    def split(self, text: str) -> list[Token]:
        """A label is a "topic" inside a condition, "refused" after a negation, and otherwise a "label"."""
        tokens: list[Token] = []
        previous, verb, in_condition = "", None, False
        for match in self._pattern.finditer(_ENUMERATOR.sub(" ", text)):
            if label := self._label(match, after_verb=verb == len(tokens) - 1):
                kind = "topic" if in_condition and verb is None else "label"
                if verb is not None:
                    del tokens[verb]
                also_not = tokens[-1:] == [("word", "or")] and tokens[-2:][0][0] == "refused"
                if previous == "over" or tokens[-1:] == [("word", "not")] or also_not:
                    kind, tokens = "refused", tokens[:-1]
                tokens.append((kind, label))
                verb = None
            elif token := _token(match[0], match.lastgroup == "number", match.start() == 0):
                if match[0].casefold() in _ANSWER_VERBS and (previous not in _DETERMINERS or token[1] == "answer"):
                    verb = len(tokens)
                elif token[0] in ("stop", "pause", "cue"):
                    verb, in_condition = None, token[0] == "cue"
                tokens.append(token)
            previous = match[0].casefold()
        return tokens


def _ends_an_answer(match: re.Match[str]) -> bool:
    return bool(_ENDS_AN_ANSWER.match(match.string, match.end()))
