"""What a column's name and cells say of its role: that it is usual, an id, a verdict, or the answer in disguise."""

import re
from collections.abc import Iterable

from fgt_dspy.data.cells import structure
from fgt_dspy.data.table import Table, most, name_key
from fgt_dspy.text import fold

# Each role has its plain names, then names that count only when no plain one is there:
# beside `answer`, a `category` is a topic and not the label.
INPUT = (
    {"input", "question", "text", "prompt", "query", "instruction", "problem", "sentence", "utterance"},
    {"ticket", "message", "body", "content", "review", "comment", "description", "document", "request", "tweet"},
)
LABEL = (
    {"label", "target", "answer", "output", "expected", "gold", "groundtruth", "completion", "ideal"}
    | {f"{first}{last}" for first in ("expected", "gold", "correct", "true") for last in ("label", "answer", "output")},
    {"category", "class", "intent", "sentiment", "team", "department", "queue", "topic", "tag", "classification"}
    | {"response", "reply", "assistant", "solution", "verdict"},
)
OPTION_LABEL = (
    LABEL[0],
    {"correct", "correctoption", "correctchoice", "key", "solution"}
    | {"answerkey", "answerindex", "answeridx", "answerletter"},
)
INPUTS, LABELS = INPUT[0] | INPUT[1], LABEL[0] | LABEL[1]
_BOOKKEEPING = {"id", "idx", "index", "uuid", "row", "no", "canary", "", "#", "unnamed0", "indexlevel0"}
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


def words(name: str) -> list[str]:
    """The words of `answerKey` or `answer_key`, in lower case."""
    return [word.casefold() for word in re.findall(r"[A-Z]?[a-z]+|[^\W_a-z]+", name)]


def is_one_of(name: str, usual: set[str]) -> bool:
    """Also true of a plural, and of the `label (2)` that a repeated header becomes."""
    key = name_key(re.sub(r" \(\d+\)$", "", name))
    return key in usual or key.removesuffix("s") in usual


def ends_with_one_of(name: str, usual: set[str]) -> bool:
    """True of `Customer message` for "message". A `predicted label` is never the label."""
    parts = words(name)
    return len(parts) > 1 and parts[-1] in usual and parts[0] not in {"predicted", "pred", "model"}


def plainest(columns: list[str], tiers: tuple[set[str], set[str]]) -> list[str]:
    """The columns with the plainest names for a role."""
    return (
        [column for column in columns if is_one_of(column, tiers[0])]
        or [column for column in columns if is_one_of(column, tiers[1])]
        or [column for column in columns if ends_with_one_of(column, tiers[0] | tiers[1])]
    )


def is_bookkeeping(name: str) -> bool:
    return name_key(name) in _BOOKKEEPING or ends_with_one_of(name, {"id", "uuid"})


def header_evidence(cells: Iterable[str], wanted: Iterable[str] = ()) -> int:
    """2 for a row that surely is a header, 0 for one with no known name. One is no proof: `question` may be a label."""
    asked = set(map(name_key, wanted))
    inputs, labels = INPUTS | {"feedback", "prediction", "predicted"} | asked, LABELS | asked
    known = [cell for cell in cells if 0 < len(cell) < 200 and (is_one_of(cell, inputs) or is_one_of(cell, labels))]
    has_both = all(any(is_one_of(name, role) for name in known) for role in (inputs, labels))
    return 2 if len(known) > 1 and has_both else min(len(known), 1)


def informative(table: Table, columns: Iterable[str]) -> list[str]:
    """Those that are neither empty nor ids."""
    kept = [column for column in columns if not is_bookkeeping(column) and table.has_text(column)]
    return [column for column in kept if column != "column 1" or not is_serial(table, column)]


def is_serial(table: Table, column: str) -> bool:
    return all(map(_SERIAL.fullmatch, filter(None, (cells[column].strip() for _, cells in table.records))))


def label_candidates(table: Table, free: list[str]) -> list[str]:
    """The columns with the plainest names for a label. Replies may be attempts, which another column judges."""
    usual = plainest(free, LABEL)
    is_key = usual and {"expected", "gold", "correct", "true", "reference"}.intersection(words(usual[0]))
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
    has_question = any(is_one_of(column, INPUT[0] - {"text", "sentence"}) for column in free)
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
    if len(cells) < 2 or _has_word(column, _PASSAGE_WORDS | INPUTS):
        return False
    return sum(_holds(cell, answer) for cell, answer in pairs) >= 0.8 * len(pairs)


def _holds(cell: str, answer: str) -> bool:
    if cell == answer or (isinstance(items := structure(cell), list) and answer in map(str, items)):
        return True
    return len(answer) > 1 and bool(re.search(rf"(?<!\w){re.escape(answer[:200])}(?!\w)", cell))


def _is_named(column: str, usual: set[str]) -> bool:
    """True of both `response` and `model_response` for "response"."""
    return is_one_of(column, usual) or not usual.isdisjoint(words(column)[-1:])


def _has_word(column: str, usual: set[str]) -> bool:
    return any(is_one_of(word, usual) for word in words(column))
