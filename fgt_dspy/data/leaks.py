"""Columns that give the answer away, and so must never be advised as input.

gives_away(table, "aliases", label="answer")
"""

import re

from fgt_dspy.data import names
from fgt_dspy.data.cells import structure
from fgt_dspy.data.table import Table
from fgt_dspy.text import fold

_ANSWER_WORDS = {
    *("alias", "aliases", "synonym", "answer", "label", "target", "gold", "expected", "correct", "accepted"),
    *("solution", "explanation", "rationale", "reasoning", "justification", "process", "prediction", "predicted"),
}
# A passage holds the answer by design, and the model is meant to find it there.
_PASSAGE_WORDS = {"context", "passage", "paragraph", "article", "story", "table", "choice", "option"}


def named_as_answer(column: str) -> bool:
    """True of `aliases`, `explanation` and `label_text`, but not of `answer choices`."""
    return _has_word(column, _ANSWER_WORDS) and not _has_word(column, _PASSAGE_WORDS)


def gives_away(table: Table, column: str, label: str | None) -> bool:
    """Whether the column's name says that it is about the answer, or its cells repeat or recode the label."""
    if named_as_answer(column) or not label:
        return named_as_answer(column)
    pairs = [(fold(record.cells[column]), fold(record.cells[label])) for record in table.head]
    pairs = [(cell, answer) for cell, answer in pairs if cell and answer]
    cells, answers = {cell for cell, _ in pairs}, {answer for _, answer in pairs}
    if 1 < len(answers) == len(cells) == len(set(pairs)) <= len(pairs) / 3:
        return True
    if _has_word(column, _PASSAGE_WORDS | names.INPUT[0] | names.INPUT[1]):
        return False
    # A cell that is the same in every row, such as a list of all the classes, singles out nothing.
    return len(cells) > 1 and sum(_holds(cell, answer) for cell, answer in pairs) >= 0.8 * len(pairs)


def _has_word(column: str, usual: set[str]) -> bool:
    return any(names.is_one_of(word, usual) for word in names.words(column))


def _holds(cell: str, answer: str) -> bool:
    if cell == answer or (isinstance(items := structure(cell), list) and answer in map(str, items)):
        return True
    return len(answer) > 1 and bool(re.search(rf"(?<!\w){re.escape(answer[:200])}(?!\w)", cell))
