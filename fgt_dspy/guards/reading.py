"""Read a guideline as clauses of content words, answers and numbers, so that code can compare two of them.

Reader(["Ann", "Bob"]).read("When it is about printers, answer Ann, not Bob.")
# words: printer; answers: Ann; refused: Bob
"""

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from fgt_dspy.guards.tokens import Token, Tokenizer, stem

_NUANCE = re.compile(r"\b(?:any|each|was|were|had|my|your|our|their|but|into|without|question|request)\b")


@dataclass(frozen=True)
class Clause:
    words: tuple[str, ...]
    answers: frozenset[str]
    numbers: frozenset[str]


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


class Reader:
    """Reads guidelines for a task with these labels."""

    def __init__(self, labels: Iterable[str] = ()) -> None:
        self._tokenizer = Tokenizer(labels)
        self.read = functools.lru_cache(maxsize=4096)(self._read)

    def _read(self, text: str) -> Reading:
        tokens = self._tokenizer.split(text)
        sentences = [_resolve_topics(sentence) for sentence in _split(tokens, "stop")]
        flat = [token for sentence in sentences for token in sentence]
        runs = [run for each in sentences for run in _clauses(each, "label" if _of(flat, "label") else "number")]
        opening = _split(flat, "pause")
        return Reading(
            clauses=tuple(
                Clause(_of(r, "word"), frozenset(_of(r, "label")), frozenset(_of(r, "number"))) for r in runs
            ),
            words=_of(flat, "word", "number"),
            numbers=frozenset(_of(flat, "number")),
            answers=_of(flat, "label"),
            refused=frozenset(_of(flat, "refused")),
            labels=frozenset(_of(tokens, "label", "refused", "topic")),
            condition=_of(opening[0], "word", "number") if len(opening) > 1 and flat[0][0] == "cue" else (),
            nuances=frozenset(_NUANCE.findall(text.casefold())),
            exhaustive=("word", "only") in flat and len(self._tokenizer.labels) == 2,
        )


def _of(tokens: list[Token], *kinds: str) -> tuple[str, ...]:
    return tuple(value for kind, value in tokens if kind in kinds)


def _split(tokens: list[Token], at: str) -> list[list[Token]]:
    return [list(run) for is_break, run in groupby(tokens, lambda token: token[0] == at) if not is_break]


def _resolve_topics(sentence: list[Token]) -> list[Token]:
    """In "if it is about shipping, answer billing", "shipping" is a word. In "if printer: Ann", "Ann" is the answer."""
    answered = bool(_of(sentence, "label"))
    return [
        token if token[0] != "topic" else ("word", stem(token[1].casefold())) if answered else ("label", token[1])
        for token in sentence
    ]


def _clauses(sentence: list[Token], fact: str) -> list[list[Token]]:
    """Cut "printers go to Ann, laptops to Bob" and "pick Ann for ink and toner, Bob for mice" in two, at the comma."""
    fragments = _split(sentence, "pause")
    clauses: list[list[Token]] = [[]]
    for index, fragment in enumerate(fragments):
        clauses[-1] += fragment
        rest = fragments[index + 1 :]
        if _of(clauses[-1], fact) and any(_of(later, fact) for later in rest):
            ends = fragment[-1][0] == fact and len(clauses[-1]) > 1
            if ends or _of(rest[0], fact) or (rest[0][0][0] == "cue" and len(clauses[-1]) > 1):
                clauses.append([])
    return clauses
