"""What people call their columns."""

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
OPTION_LABEL = (
    LABEL[0],
    {"correct", "correctoption", "correctchoice", "key", "solution"}
    | {"answerkey", "answerindex", "answeridx", "answerletter"},
)
INPUTS, LABELS = INPUT[0] | INPUT[1], LABEL[0] | LABEL[1]
_BOOKKEEPING = {"id", "idx", "index", "uuid", "row", "no", "canary", "", "#", "unnamed0", "indexlevel0"}


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """The form under which two column names that differ in case, spacing or punctuation are equal."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold()) or name.strip()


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
