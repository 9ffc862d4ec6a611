"""The built-in ways to grade a reply."""

import re
from collections.abc import Callable, Collection

from pydantic import BaseModel, ConfigDict

from ..text import strip_thinking
from . import ratings, structured
from .choices import Choices
from .extract import extract_answer, visible
from .kinds import AnswerKind
from .labels import family, is_value, letter_of, listed_labels, options
from .prose import key, plain, trim
from .scores import Marked, compare
from .statements import statements
from .values import same_value


class Grade(BaseModel):
    """The judgement of one reply. An unparsed reply has no `answer` and is not `correct`."""

    model_config = ConfigDict(frozen=True)

    answer: str | None
    correct: bool
    score: float
    feedback: str | None = None


Metric = Callable[[str, str, str], Grade]
"""Anything that grades a question's reply against its label."""


class AnswerMatch:
    """Find the final answer, then compare it with the label by value.

    Args:
        labels: The task's kind of answer, or its classes.

    Example:
        `AnswerMatch(["red", "blue"])("Which colour?", "Not red. Answer: Blue", "blue").correct`
    """

    def __init__(self, labels: Collection[str] | AnswerKind = ()) -> None:
        self.kind = AnswerKind.of(labels)

    def __call__(self, question: str, reply: str, label: str) -> Grade:
        kind, label = self.kind, label.strip()
        if kind.name == "set":
            classes = tuple(dict.fromkeys((*kind.classes, *kind.parts(label))))  # Training rows may lack this row's.
            return _whole(AnswerKind(name="set", classes=classes), question, reply, label)
        is_object = kind.name != "aliases" and re.match(r'\[?\s*{\s*"', label)
        if (kind.name == "json" or is_object) and structured.parse(label) is not None:
            wrapped = structured.wrapped_answer(label)
            if wrapped and not isinstance(structured.find(reply), dict):
                return self._single(question, reply, wrapped)
            return _whole(AnswerKind(name="json"), question, reply, label)
        if kind.name != "number" and (scale := ratings.scale_of(question, label, kind.scale)) and not options(question):
            answer = extract_answer(reply, question, AnswerKind(name="rating", scale=scale))
            return _grade(answer, ratings.value(answer, scale[1]) == ratings.value(label, scale[1]))
        grades = [self._single(question, reply, accepted) for accepted in dict.fromkeys((*kind.parts(label), label))]
        return next((grade for grade in grades if grade.correct), grades[0])

    def _single(self, question: str, reply: str, label: str) -> Grade:
        classes = self._classes_for(question, label)
        answer, choices = extract_answer(reply, question, classes), Choices.of(question, classes)
        if choices and (expected := _choice_of(label, choices)):
            is_choice = answer in choices.texts or answer in choices.letters.values()
            return _grade(answer, is_choice and key(answer or "") == key(expected))  # "Yes" and "yes" are one class.
        if answer and not choices and same_value(answer, plain(label), question):
            return _grade(answer, True)
        if written := _verbatim(reply, label):
            return _grade(written, True)
        # A label that is none of the question's options is compared as if there were none.
        if choices and (written := extract_answer(reply)) and same_value(written, plain(label), question):
            return _grade(written, True)
        return _grade(answer, False)

    def _classes_for(self, question: str, label: str) -> tuple[str, ...]:
        classes = self.kind.classes
        if is_value(label):
            return ()
        if classes:  # Those of a few training rows may lack this row's, which is one of the task's all the same.
            return classes if label in classes else tuple(dict.fromkeys((*classes, *family(label), label)))
        return () if listed_labels(question) or (letter_of(label) and options(question)) else family(label)


class ExactMatch:
    """The whole reply, or else the text of its last `Answer:`, equals the label character for character."""

    def __call__(self, question: str, reply: str, label: str) -> Grade:
        answer = strip_thinking(reply)
        if answer != label.strip():
            answer = answer.rpartition("Answer:")[2].strip()
        return _grade(answer or None, bool(answer) and answer == label.strip())


def _whole(kind: AnswerKind, question: str, reply: str, label: str) -> Grade:
    """A set or a JSON value is correct when every part of it is."""
    answer = extract_answer(reply, question, kind)
    parts = compare(kind, Marked(question, label, answer, correct=False))
    return _grade(answer, answer is not None and all(part.right for part in parts))


def _verbatim(reply: str, label: str) -> str | None:
    """The reply's answer if it spells out the label, which may look like a hedge ("A or B") or span sentences."""
    whole, expected = strip_thinking(reply), key(trim(plain(label)))
    stated = [statement.text for statement in statements(visible(reply)) if statement.firm]
    rest = whole.rpartition("Answer:")[2].strip() if len(stated) <= 1 else ""
    texts = (text for text in (whole, *stated[-1:], rest) if 0 < len(text) <= 2 * len(label) + 40)
    return next((text for text in texts if text == label or key(trim(plain(text))) == expected != ("",)), None)


def _choice_of(label: str, choices: Choices) -> str | None:
    """The choice that a label spells, or gives by both its letter and its text, as "B. blue" does."""
    letter, _, text = label.partition(" ")
    lettered = choices.letters.get(letter_of(letter) or "")
    return choices.exactly(plain(label)) or (lettered if lettered == choices.exactly(text) else None)


def _grade(answer: str | None, correct: bool) -> Grade:
    return Grade(answer=answer, correct=correct, score=float(correct))
