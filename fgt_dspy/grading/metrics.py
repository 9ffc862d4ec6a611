"""The built-in ways to grade a reply.

AnswerMatch()("What is 3 + 5?", "Answer: 8.0", "8").correct    # True
"""

import re
from collections.abc import Collection
from typing import Protocol

from pydantic import BaseModel, ConfigDict

from ..text import strip_thinking
from . import ratings, structured
from .choices import Choices
from .extract import extract_answer, visible
from .kinds import AnswerKind
from .labels import family, is_value, letter_of, listed_labels, options
from .markup import plain, trim
from .phrases import key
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


class Metric(Protocol):
    """Anything that grades a reply to a question against its label."""

    def __call__(self, question: str, reply: str, label: str) -> Grade: ...


class AnswerMatch:
    """Find the final answer, then compare it with the label by value.

    Args:
        labels: The task's kind of answer, or its classes.

    Example:
        `AnswerMatch(["red", "blue"])("Which colour?", "Not red. Answer: Blue", "blue").correct`
    """

    def __init__(self, labels: Collection[str] | AnswerKind = ()) -> None:
        self.kind = AnswerKind.of(labels)
        self.labels = self.kind.classes

    def __call__(self, question: str, reply: str, label: str) -> Grade:
        kind, label = self.kind, label.strip()
        if kind.name == "set":
            # As with single classes, a few training rows may lack one of this row's.
            classes = tuple(dict.fromkeys((*kind.classes, *kind.parts(label))))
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
        labels = self._labels_for(question, label)
        answer = extract_answer(reply, question, labels)
        choices = Choices.of(question, labels)
        expected = choices and (choices.exactly(plain(label)) or _lettered(label, choices))
        if choices and expected:
            # The labels "Yes" and "yes" are one class.
            return _grade(answer, answer is not None and key(answer) == key(expected) and _is_choice(answer, choices))
        if answer is not None and not choices and same_value(answer, plain(label), question):
            return _grade(answer, True)
        if written := _verbatim(reply, label):
            return _grade(written, True)
        if choices and (written := extract_answer(reply)) and same_value(written, plain(label), question):
            return _grade(written, True)
        return _grade(answer, False)

    def _labels_for(self, question: str, label: str) -> tuple[str, ...]:
        if is_value(label):
            return ()
        if label in self.labels:
            return self.labels
        # A set drawn from a few training rows may lack this row's class, which is one of the task's all the same.
        if self.labels:
            return tuple(dict.fromkeys((*self.labels, *family(label), label)))
        kind = () if listed_labels(question) else family(label)
        return () if letter_of(label) and options(question) else kind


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
    whole = strip_thinking(reply)
    stated = [statement.text for statement in statements(visible(reply)) if statement.firm]
    for text in (whole, *stated[-1:], *([] if len(stated) > 1 else [whole.rpartition("Answer:")[2]])):
        if 0 < len(text.strip()) <= 2 * len(label) + 40 and (
            text.strip() == label or key(trim(plain(text))) == key(trim(plain(label))) != ("",)
        ):
            return text.strip()
    return None


def _lettered(label: str, choices: Choices) -> str | None:
    """The option meant by a label such as "B. blue"."""
    letter = letter_of(label.partition(" ")[0])
    answer = choices.letters.get(letter or "")
    return answer if answer and answer == choices.exactly(label.partition(" ")[2]) else None


def _is_choice(answer: str, choices: Choices) -> bool:
    return answer in choices.texts or answer in choices.letters.values()


def _grade(answer: str | None, correct: bool) -> Grade:
    return Grade(answer=answer, correct=correct, score=float(correct))
