"""A judge's file, in which a reply is the work that was judged, and not the label.

rivals(table, "output", ["score", "comment"])    # ["score"]
"""

from fgt_dspy.data import names
from fgt_dspy.data.table import Table

_VERDICTS = {"pass", "fail", "good", "bad", "correct", "incorrect", "wrong", "acceptable", "unacceptable"}


def rivals(table: Table, reply: str, others: list[str]) -> list[str]:
    """The columns that may be the label if `reply` is somebody's attempt, and not the right answer."""

    def is_class(column: str) -> bool:
        return 1 < len({record.cells[column] for record in table.head}) <= len(table.head) / 2

    if any(word in ("expected", "gold", "correct", "true", "reference") for word in names.words(reply)):
        return []
    is_prose = 2 * sum(len(record.cells[reply].split()) > 3 for record in table.head) > len(table.head)
    is_weak = names.is_named(reply, {"response", "reply"})
    return [
        column
        for column in others
        if _is_verdict(table, column)
        or ((is_prose or is_weak) and names.is_named(column, names.MARK))
        or (is_prose and is_weak and is_class(column))
    ]


def judged_columns(table: Table, free: list[str], label: str | None) -> list[str]:
    """Where the label is a verdict on a reply to a question, the reply is part of the input."""
    if not label or not (_is_verdict(table, label) or names.is_named(label, names.MARK)):
        return []
    has_question = any(names.is_one_of(column, names.INPUT[0] - {"text", "sentence"}) for column in free)
    return [column for column in free if has_question and names.is_named(column, names.REPLY)]


def _is_verdict(table: Table, column: str) -> bool:
    cells = {record.cells[column].strip().casefold() for record in table.head} - {""}
    return names.is_named(column, names.VERDICT) or (len(cells) > 1 and cells <= _VERDICTS)
