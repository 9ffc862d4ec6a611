"""Read a guideline as clauses of content words, answers and numbers, so that code can compare two of them.

Reader(["Ann", "Bob"]).read("When it is about printers, answer Ann, not Bob.")
# words: printer; answers: Ann; refused: Bob
"""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby

from fgt_dspy.guards.tokens import Token, Tokenizer, stem
from fgt_dspy.text import language_of

_NOT = ("word", "not")
_NUANCE = re.compile(r"\b(?:any|each|was|were|had|my|your|our|their|but|into|without|question|request)\b")


@dataclass(frozen=True)
class Clause:
    words: tuple[str, ...]
    answers: frozenset[str]
    numbers: frozenset[str]
    denied: frozenset[str]
    """Words after a negation: "with no fee" does not claim fees for its label."""


@dataclass(frozen=True)
class Reading:
    clauses: tuple[Clause, ...]
    words: tuple[str, ...]
    """Stems, numbers and symbols in order, without fillers or answers. A negation is "not"."""
    numbers: frozenset[str]
    answers: tuple[str, ...]
    """Labels that the guideline says to give. One inside a condition is only a word."""
    refused: frozenset[str]
    """Labels that it says not to give."""
    labels: frozenset[str]
    """Every label that it names."""
    condition: tuple[str, ...]
    """The words of a leading "When …,"."""
    nuances: frozenset[str]
    """Fillers that can still set two situations apart: "any is late" from "each is late"."""
    exhaustive: bool
    """Whether it settles both of a task's two labels, as "answer yes only when …" does."""
    text: str = field(compare=False)

    @functools.cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self.words)

    @property
    def is_english(self) -> bool:
        """Only then can a label that is given be told from one that is refused or is a word of the condition."""
        return language_of(self.text) == "en"


class Reader:
    """Reads guidelines for a task with these labels."""

    def __init__(self, labels: Iterable[str] = ()) -> None:
        self._tokenizer = Tokenizer(labels)
        self.labels = frozenset(self._tokenizer.labels.values())
        self.read = functools.lru_cache(maxsize=8192)(self._read)

    def _read(self, text: str) -> Reading:
        tokens = self._tokenizer.split(text)
        sentences = [_resolve_topics(sentence) for sentence in _split(tokens, "stop")]
        flat = [token for sentence in sentences for token in sentence]
        answers = _of(flat, "label")
        runs = [run for each in sentences for run in _clauses(each, "label" if answers else "number")]
        opening = _split(flat, "pause")
        return Reading(
            clauses=tuple(map(_clause, runs)),
            words=_of(flat, "word", "number"),
            numbers=_set(_of(flat, "number")),
            answers=answers,
            refused=_set(_of(flat, "refused")),
            labels=_set(_of(tokens, "label", "refused", "topic")),
            condition=_of(opening[0], "word", "number") if len(opening) > 1 and flat[0][0] == "cue" else (),
            nuances=_set(tuple(_NUANCE.findall(text.casefold()))),
            exhaustive=("word", "only") in flat and len(self._tokenizer.labels) == 2,
            text=text,
        )


def _clause(fragments: list[list[Token]]) -> Clause:
    tokens = [token for fragment in fragments for token in fragment]
    denied = (word for each in fragments if _NOT in each for word in _of(each[each.index(_NOT) + 1 :], "word"))
    return Clause(_of(tokens, "word"), _set(_of(tokens, "label")), _set(_of(tokens, "number")), _set(tuple(denied)))


@functools.lru_cache(maxsize=1024)
def _set(values: tuple[str, ...]) -> frozenset[str]:
    """A shared set: most are empty or hold one label, and each takes 216 bytes."""
    return frozenset(values)


def _of(tokens: list[Token], *kinds: str) -> tuple[str, ...]:
    return tuple([value for kind, value in tokens if kind in kinds])


def _split(tokens: list[Token], at: str) -> list[list[Token]]:
    return [list(run) for is_break, run in groupby(tokens, lambda token: token[0] == at) if not is_break]


def _resolve_topics(sentence: list[Token]) -> list[Token]:
    """In "if it is about shipping, answer billing", "shipping" is a word. In "if printer: Ann", "Ann" is the answer."""
    answered = bool(_of(sentence, "label"))
    return [
        token if token[0] != "topic" else ("word", stem(token[1].casefold())) if answered else ("label", token[1])
        for token in sentence
    ]


def _clauses(sentence: list[Token], fact: str) -> list[list[list[Token]]]:
    """Cut "printers go to Ann, laptops to Bob" and "pick Ann for ink and toner, Bob for mice" in two, at the comma."""
    fragments = _split(sentence, "pause")
    last = max((index for index, fragment in enumerate(fragments) if _of(fragment, fact)), default=0)
    clauses: list[list[list[Token]]] = [[]]
    for index, fragment in enumerate(fragments):
        clauses[-1].append(fragment)
        if index < last and _of(so_far := [token for each in clauses[-1] for token in each], fact):
            following = fragments[index + 1]
            if _of(following, fact) or (len(so_far) > 1 and (fragment[-1][0] == fact or following[0][0] == "cue")):
                clauses.append([])
    return clauses
