"""What people call their columns.

name_key(" Expected_Answer ") == name_key("expected answer")
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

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
OPTION_LABEL = {
    "correct",
    "key",
    "answerkey",
    "answerindex",
    "answeridx",
    "answerletter",
    "correctoption",
    "correctchoice",
}
"""Names that count only beside the options of a multiple choice."""
REPLY = {"response", "reply", "answer", "output", "completion"}
"""In a judge's file, this is the work that was judged."""
VERDICT = {"verdict", "judgement", "judgment"}
MARK = VERDICT | {"score", "rating", "grade", "pass", "passed", "correct", "iscorrect", "acceptable", "quality"}
_PREDICTION = {"prediction", "predicted"}
_INPUTS = INPUT[0] | INPUT[1] | {"feedback"} | _PREDICTION
_LABELS = LABEL[0] | LABEL[1]

_REPEAT = re.compile(r" \(\d+\)$")
_WORD = re.compile(r"[A-Z]?[a-z]+|[^\W_a-z]+")
_BOOKKEEPING = {"id", "idx", "index", "uuid", "row", "no", "canary"}


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The form under which two column names that differ in case, spacing or punctuation are equal."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold()) or name.strip()


def is_one_of(name: str, usual: set[str]) -> bool:
    """Also true of a plural, and of the `label (2)` that a repeated header becomes."""
    key = name_key(_REPEAT.sub("", name))
    return key in usual or key.removesuffix("s") in usual


def words(name: str) -> list[str]:
    """The words of `answerKey` or `answer_key`, in lower case."""
    return [word.casefold() for word in _WORD.findall(name)]


def ends_with_one_of(name: str, usual: set[str]) -> bool:
    """True of `Customer message` for "message". A `predicted label` is never the label."""
    parts = words(name)
    return len(parts) > 1 and parts[-1] in usual and parts[0] not in {"predicted", "pred", "model"}


def is_named(name: str, usual: set[str]) -> bool:
    """True of both `response` and `model_response` for "response"."""
    return is_one_of(name, usual) or not usual.isdisjoint(words(name)[-1:])


def is_bookkeeping(name: str) -> bool:
    """True of `id`, `Ticket ID`, `#` and the index that pandas writes."""
    return name_key(name) in _BOOKKEEPING | {"#", "unnamed0", "indexlevel0"} or ends_with_one_of(name, {"id", "uuid"})


def header_evidence(cells: Iterable[str], wanted: Iterable[str]) -> int:
    """2 for a row that surely is a header, 1 for one with a known name, else 0.

    One name is not proof: `question` and `answer` are also labels.
    """
    names = [cell for cell in cells if 0 < len(cell) < 200]
    asked = {name_key(name) for name in wanted}
    known = [name for name in names if is_one_of(name, asked | _INPUTS | _LABELS)]
    has_both = all(any(is_one_of(name, asked | role) for name in known) for role in (_INPUTS, _LABELS))
    return 2 if len(known) > 1 and has_both else min(len(known), 1)
