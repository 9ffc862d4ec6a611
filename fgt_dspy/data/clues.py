"""What a column's name and cells say of its role: that it is an id, a judge's verdict, or the answer in disguise."""

import re
from collections.abc import Iterable

from fgt_dspy.data import names
from fgt_dspy.data.cells import structure
from fgt_dspy.data.table import Table, most
from fgt_dspy.text import fold

_SERIAL = re.compile(r"[A-Za-z]{0,8}[-#_]?\d[\d\-/:.TZ+ ]*")
_RESPONSE = {"response", "reply"}
_REPLY = _RESPONSE | {"answer", "output", "completion"}  # In a judge's file, this is the work that was judged.
_VERDICT = {"verdict", "judgement", "judgment"}
_MARK = _VERDICT | {"score", "rating", "grade", "pass", "passed", "correct", "iscorrect", "acceptable", "quality"}
_VERDICT_CELLS = {"pass", "fail", "good", "bad", "correct", "incorrect", "wrong", "acceptable", "unacceptable"}
_ANSWER_WORDS = {
    *("alias", "aliases", "synonym", "answer", "label", "target", "gold", "expected", "correct", "accepted"),
    *("solution", "explanation", "rationale", "reasoning", "justification", "process", "prediction", "predicted"),
}
# A passage holds the answer by design, and the model is meant to find it there.
_PASSAGE_WORDS = {"context", "passage", "paragraph", "article", "story", "table", "choice", "option"}


def informative(table: Table, columns: Iterable[str]) -> list[str]:
    """Those that are neither empty nor ids."""
    kept = [column for column in columns if not names.is_bookkeeping(column) and table.has_text(column)]
    return [column for column in kept if column != "column 1" or not is_serial(table, column)]


def is_serial(table: Table, column: str) -> bool:
    return all(map(_SERIAL.fullmatch, filter(None, (cells[column].strip() for _, cells in table.records))))


def label_candidates(table: Table, free: list[str]) -> list[str]:
    """The columns with the plainest names for a label. Replies may be attempts, which another column judges."""
    usual = names.plainest(free, names.LABEL)
    is_key = usual and {"expected", "gold", "correct", "true", "reference"}.intersection(names.words(usual[0]))
    if usual and not is_key and all(_is_named(column, _REPLY) for column in usual):
        others = informative(table, (column for column in free if column not in usual))
        usual += [column for column in others if _may_judge(table, column, usual[0])]
    verdicts = [column for column in usual if _is_named(column, _VERDICT)]
    return verdicts if len(verdicts) == 1 and all(_is_named(each, _VERDICT | _RESPONSE) for each in usual) else usual


def _may_judge(table: Table, column: str, reply: str) -> bool:
    is_prose, is_weak = most(len(cell.split()) > 3 for cell in table.head(reply)), _is_named(reply, _RESPONSE)
    is_class = 1 < len(set(table.head(column))) <= len(table.head(column)) / 2
    is_mark = _is_named(column, _MARK)
    return _is_verdict(table, column) or (is_mark and (is_prose or is_weak)) or (is_class and is_prose and is_weak)


def judged_columns(table: Table, free: list[str], label: str | None) -> list[str]:
    """Where the label is a verdict on a reply to a question, the reply is part of the input."""
    has_question = any(names.is_one_of(column, names.INPUT[0] - {"text", "sentence"}) for column in free)
    is_judged = has_question and label and (_is_verdict(table, label) or _is_named(label, _MARK))
    return [column for column in free if is_judged and _is_named(column, _REPLY)]


def _is_verdict(table: Table, column: str) -> bool:
    cells = set(map(fold, table.head(column))) - {""}
    return _is_named(column, _VERDICT) or (len(cells) > 1 and cells <= _VERDICT_CELLS)


def named_as_answer(column: str) -> bool:
    """True of `aliases`, `explanation` and `label_text`, but not of `answer choices`."""
    return _has_word(column, _ANSWER_WORDS) and not _has_word(column, _PASSAGE_WORDS)


def gives_away(table: Table, column: str, label: str | None) -> bool:
    """Whether the column's name says that it is about the answer, or its cells repeat or recode the label."""
    if named_as_answer(column) or not label:
        return named_as_answer(column)
    pairs = list(filter(all, zip(map(fold, table.head(column)), map(fold, table.head(label)), strict=True)))
    cells, answers = {cell for cell, _ in pairs}, {answer for _, answer in pairs}
    if 1 < len(answers) == len(cells) == len(set(pairs)) <= len(pairs) / 3:
        return True
    # A cell that is the same in every row, such as a list of all the classes, singles out nothing.
    if len(cells) < 2 or _has_word(column, _PASSAGE_WORDS | names.INPUTS):
        return False
    return sum(_holds(cell, answer) for cell, answer in pairs) >= 0.8 * len(pairs)


def _holds(cell: str, answer: str) -> bool:
    if cell == answer or (isinstance(items := structure(cell), list) and answer in map(str, items)):
        return True
    return len(answer) > 1 and bool(re.search(rf"(?<!\w){re.escape(answer[:200])}(?!\w)", cell))


def _is_named(column: str, usual: set[str]) -> bool:
    """True of both `response` and `model_response` for "response"."""
    return names.is_one_of(column, usual) or not usual.isdisjoint(names.words(column)[-1:])


def _has_word(column: str, usual: set[str]) -> bool:
    return any(names.is_one_of(word, usual) for word in names.words(column))
