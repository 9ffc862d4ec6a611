"""The kind of answer that a data set has, worked out once from all of its labels.

kind = answer_kind(["joy, fear", "joy", "fear"])
kind.name, kind.classes    # "set", ("fear", "joy")
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict

from . import ratings, sets, structured
from .labels import label_set
from .numbers import as_quantity
from .phrases import key
from .statements import final_answer

KindName = Literal["class", "set", "aliases", "json", "rating", "number", "worked", "text"]
KINDS: tuple[KindName, ...] = get_args(KindName)

_MEANINGS = {
    "class": "one class a row",
    "set": "several classes a row, in any order, with none missing or added",
    "aliases": "each label lists accepted answers, and any one is right",
    "json": "compared by value, field by field",
    "rating": "a point on a scale",
    "number": "compared by value",
    "worked": "each label is a worked solution, and stands for its final answer",
    "text": "compared word for word, less case and punctuation",
}
_SEVERAL = re.compile(r"\ball that apply|\bone or more (?:of|labels|tags)|\b(?:name|list|select) (?:every|all)\b", re.I)
_ORDER = re.compile(r"\b(?:sort(?:ed)?|rank|arrange|alphabetical\w*|(?<!any )order|sequence|reverse)\b", re.IGNORECASE)
_SAMPLE = 500


class AnswerKind(BaseModel):
    """How a data set's answers are found and compared."""

    model_config = ConfigDict(frozen=True)

    name: KindName = "text"
    classes: tuple[str, ...] = ()
    """The single classes of a `class` or a `set`."""
    scale: ratings.Scale | None = None
    """The ends of a `rating`'s scale, unless each question gives its own."""

    @classmethod
    def of(cls, labels: "Collection[str] | AnswerKind") -> "AnswerKind":
        """The kind itself, or the kind that a label set stands for."""
        if isinstance(labels, AnswerKind):
            return labels
        return cls(name="class", classes=tuple(labels)) if labels else cls()

    def parts(self, label: str) -> tuple[str, ...]:
        """A set's classes, a list's accepted answers, a worked solution's final answer, or else the label alone."""
        label = label.strip()
        if label in self.classes:
            return (label,)
        if self.name == "set":
            return sets.items(label, letters=sets.are_letters(self.classes))
        if self.name == "aliases":
            return _aliases(label) or tuple(filter(None, map(str.strip, re.split("[|;]", label))))
        return (final_answer(label) or label,)

    def __str__(self) -> str:
        size = f" of {len(self.classes):,} classes" if self.classes else ""
        scale = f" from {self.scale[0]} to {self.scale[1]}" if self.scale else ""
        return f"{self.name} ({_MEANINGS[self.name]}{f', out{size}' if size else scale})"


def answer_kind(
    labels: Iterable[str],
    questions: Iterable[str] = (),
    *,
    task: str = "",
    metric: object = "auto",
    earlier: AnswerKind | None = None,
) -> AnswerKind:
    """The kind of these labels.

    Args:
        labels: Every row's label.
        questions: Their rows' inputs, in the same order.
        task: The task, which may give a scale or ask for several classes.
        metric: If it names a kind, that decides.
        earlier: The kind that the same task had. It holds and gains any new classes, as a few rows are poor evidence.

    Example:
        `answer_kind(["joy, fear", "joy", "fear"]).name == "set"`
    """
    asked = iter(questions)
    rows = [(label.strip(), question) for label in labels for question in [next(asked, "")] if label.strip()]
    texts = [label for label, _ in rows]
    # Questions are long and alike, so a spread of them is read.
    sample = rows[:: len(rows) // _SAMPLE + 1]
    earlier = earlier or AnswerKind()
    name = next((kind for kind in KINDS if kind == metric), None)
    if name is None and earlier.name == "class":
        name = "set" if _are_sets([*earlier.classes, *texts], sample, task) else "class"
    name = name or (earlier.name if earlier.name != "text" else _name(texts, sample, task))
    if name == "class":
        return AnswerKind(name=name, classes=tuple(sorted({*earlier.classes, *texts})))
    if name == "set":
        letters = sets.are_letters(earlier.classes) or _are_letters(texts, sample)
        known = earlier.classes if earlier.name == "set" else ()
        new = {*earlier.classes, *texts}.difference(known)
        classes = {*known, *(item for label in new for item in sets.items(label, letters=letters))}
        # Names drawn from each row's own text are no classes.
        uses = sum(len(sets.items(label, letters=letters)) for label in texts)
        return AnswerKind(
            name=name, classes=() if not known and len(classes) > max(50, 0.85 * uses) else tuple(sorted(classes))
        )
    if name == "rating":
        return AnswerKind(name=name, scale=ratings.scale_in(task) or earlier.scale or _unstated_scale(texts, sample))
    return AnswerKind(name=name)


def _name(labels: Sequence[str], sample: Sequence[tuple[str, str]], task: str) -> KindName:
    def most(found: Iterable[object]) -> bool:
        return 2 * sum(map(bool, found)) > len(sample)

    values = [structured.parse(label) for label, _ in sample]
    if most(isinstance(value, dict) for value in values):
        return "aliases" if most(_aliases(label) for label, _ in sample) else "json"
    if most(final_answer(label) for label, _ in sample):
        return "worked"
    if _are_sets(labels, sample, task):
        return "set"
    # One answer may be written bare beside lists of several. `[ ]` may be brackets to close.
    if any(isinstance(value, list) and value for value in values):
        lists = [value for value in values if isinstance(value, list)]
        flat = all(not isinstance(item, list | dict) for value in lists for item in value)
        worded = 2 * sum(any(isinstance(item, str) for item in value) for value in lists) > len(lists)
        if flat and worded and not _in_order([sets.items(label) for label in labels], sample, task, tuples=False):
            return "aliases"
        if most(value is not None for value in values):
            return "json"
    stated = ratings.scale_in(task)
    if most(ratings.scale_of(task if stated else question, label, None) for label, question in sample):
        return "rating"
    if label_set(labels):
        return "class"
    return "number" if most(as_quantity(label) for label, _ in sample) else "text"


def _are_sets(labels: Sequence[str], sample: Sequence[tuple[str, str]], task: str) -> bool:
    """Whether classes recur across rows in combinations. "Cats, Ltd" beside "Dogs, Ltd" is not enough."""
    letters = _are_letters(labels, sample)
    counts = Counter(labels)
    split = {label: tuple(item.casefold() for item in sets.items(label, letters=letters)) for label in counts}
    uses = Counter(item for label in labels for item in split[label])
    lists = 2 * sum(label.startswith("[") and structured.parse(label) is not None for label in counts) > len(counts)
    several = bool(_SEVERAL.search(task)) or 2 * sum(bool(_SEVERAL.search(q)) for _, q in sample) > len(sample)
    if not uses or any(item[0] in "[{" for item in uses) or sum(len(i.split()) > 6 for i in uses) > 0.1 * len(uses):
        return False
    combinations = {frozenset(items) for items in split.values()}
    combined = [item for items in combinations if len(items) > 1 for item in items]
    if not combined:
        return (lists or several) and bool(label_set(item for label in labels for item in split[label]))
    if _in_order(list(split.values()), sample, task, tuples=not (letters or several or lists)):
        return False
    if letters or several:
        return True
    # Among thousands of lists of accepted answers, many a year or a country recurs by chance.
    if len(uses) > max(0.2 * uses.total(), min(300, 0.85 * uses.total())):
        return False
    company = Counter(item for items in combinations for item in items)
    shared = sum(company[item] > 1 for item in combined) / len(combined)
    return shared > 0.5 or (lists and shared == 0.5)


def _in_order(rows: Sequence[tuple[str, ...]], sample: Sequence[tuple[str, str]], task: str, *, tuples: bool) -> bool:
    """Whether labels are sequences: rankings, sorted words or, with `tuples`, pairs such as "Lyon, France"."""
    distinct = set(rows)
    if tuples and 10 * sum(len(set(row)) < len(row) for row in distinct) > len(distinct):
        return True
    if all(re.fullmatch(r"-?[\d.]{1,30}", item) for row in distinct for item in row):
        ids = all(item.isdigit() for row in distinct for item in row)
        if not ids or any(list(row) != sorted(set(row), key=int) for row in distinct):
            return True
        tuples = True
    lettered = all(len(row) > 1 and all(len(item) == 1 for item in row) for row in distinct)
    if lettered and 3 * sum(list(row) != sorted(row) for row in distinct) > len(distinct):
        return True
    if len(set(map(len, distinct))) == 1 and len(rows[0]) > 1:
        places = Counter(item for item, _ in {(item, at) for row in distinct for at, item in enumerate(row)})
        reordered = len(set(map(frozenset, distinct))) < len(distinct)
        ranked = reordered and (tuples or len(places) == len(rows[0]))
        if ranked or (tuples and (max(places.values()) == 1 or rows[0][0].isdigit())):
            return True
    sorting = sum(
        len(words := sets.items(label)) > 1
        and bool(_ORDER.search(task) or _ORDER.search(question))
        and {word for item in words for word in key(item)} <= set(key(question))
        for label, question in sample
    )
    return sorting > 0.8 * len(sample)


def _are_letters(labels: Sequence[str], sample: Sequence[tuple[str, str]]) -> bool:
    """Whether labels are option letters. With no options in sight, `AB` may be a blood group."""
    if not all(sets.are_letters(sets.items(label, letters=True)) for label, _ in sample):
        return False
    offered = sum(sets.names_options(label, question) for label, question in sample)
    return 2 * offered > len(sample) or any(len(sets.items(label)) > 1 for label in set(labels))


def _aliases(label: str) -> tuple[str, ...]:
    """The accepted answers of a list, or of the objects in which SQuAD and TriviaQA hold theirs."""
    value = structured.parse(label)
    if isinstance(value, dict) and ("answer_start" in value or "normalized_aliases" in value):
        value = value.get("text") or value.get("aliases")
    return sets.items(structured.written(value)) if isinstance(value, list) else ()


def _unstated_scale(labels: Sequence[str], sample: Sequence[tuple[str, str]]) -> ratings.Scale | None:
    """The range of the labels, where no question gives a scale."""
    points = [quantity.value for label in set(labels) if (quantity := as_quantity(label))]
    if not points or any(ratings.scale_in(question) for _, question in sample):
        return None
    return min(points) // 1, -(-max(points) // 1)
