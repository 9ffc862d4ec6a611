"""Prompts that differ from one question to the next."""

from collections.abc import Callable
from typing import NamedTuple

from fgt_dspy.guidebook import Guidebook
from fgt_dspy.guidebook.confidence import numbered


class Chosen(NamedTuple):
    """The prompt for one question, and the ids of the guidelines and training rows in it."""

    prompt: str
    guidelines: tuple[str, ...] = ()
    shots: tuple[int, ...] = ()


class ByQuestion(NamedTuple):
    """What a method gives in place of one prompt.

    Args:
        opening: The part that never changes.
        choose: Gives a question its whole prompt.

    Example:
        ByQuestion(task, lambda question: Chosen(f"{task} It has {len(question.split())} words."))
    """

    opening: str
    choose: Callable[[str], Chosen]


Prompt = str | ByQuestion


def prompt_of(book: Guidebook, *, process: bool = True, numbers: bool = False) -> Prompt:
    """A guidebook's prompt, which is by question if it selects. With `numbers`, a reply can name its guidelines."""

    def text(given: Guidebook) -> str:
        given = numbered(given) if numbers else given
        return (given if process else given.replace(process="")).prompt

    def choose(question: str) -> Chosen:
        given = book.for_question(question)
        return Chosen(text(given), guidelines=tuple(rule.id for rule in given.guidelines))

    return ByQuestion(book.task, choose) if book.select and book.guidelines else text(book)
