"""What ships, as opposed to what a run stores."""

import re
from typing import TYPE_CHECKING

from fgt_dspy import retrieval
from fgt_dspy.guidebook.selection import Vocabulary

if TYPE_CHECKING:
    from fgt_dspy.guidebook.book import Guidebook

# Named one by one, so that a field which is added later stays behind until someone decides otherwise.
_WORDING = {"task", "language", "process", "heading", "separator"}
_FIGURES = {"select", "max_prompt_tokens", "check", "partial", "last_example"}
# An option's letter, a rating or a stock answer tells nothing, whether or not the prompt names it.
_MARK = re.compile(r"\(?[a-z]\)?|-?\d\d?|yes|no|true|false|none|other", re.IGNORECASE)


def shipped(book: "Guidebook") -> "Guidebook":
    """A guidebook that gives the same prompts, and holds no word from the data that its guidelines lack.

    Dropped, deleted and withheld guidelines stay behind, as do findings, digests of rows, and labels that the prompt
    does not name. Not even a digest of a deleted text ships, since it would confirm a guess at it.

    Args:
        book: any guidebook, such as a run's.

    Example:
        shipped(Guidebook.load("runs/tickets/guidebook.json")).save("tickets.json")
    """
    vocabulary = Vocabulary(f"{rule.section} {rule.text}" for rule in book.guidelines) if book.select else None
    guidelines = [
        rule.updated(parents=(), cues=" ".join(vocabulary.cues(rule.cues.split())) if vocabulary else "")
        for rule in book.guidelines
    ]
    said = set(retrieval.words_of(book.prompt))

    def named(labels: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(each for each in labels if _MARK.fullmatch(each) or said.issuperset(retrieval.words_of(each)))

    kind, validation = book.kind, book.validation
    return type(book)(
        **{name: value for name, value in book if name in _WORDING | _FIGURES},
        guidelines=tuple(guidelines),
        labels=named(book.labels),
        kind=kind and kind.model_copy(update={"classes": named(kind.classes)}),
        validation=validation and validation.model_copy(update={"unseen_labels": named(validation.unseen_labels)}),
    )
