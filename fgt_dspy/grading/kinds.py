"""The kind of answer that a data set has, worked out once from all of its labels."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain, repeat
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict

from . import ratings, sets, structured
from .labels import label_set, options
from .numbers import as_quantity
from .prose import key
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
    scale: ratings.Scale | None = None
    """The ends of a rating's scale, unless each question gives its own."""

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
        size = f", out of {len(self.classes):,} classes" if self.classes else ""
        scale = f" from {self.scale[0]} to {self.scale[1]}" if self.scale else ""
        return f"{self.name} ({_MEANINGS[self.name]}{size or scale})"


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
    rows, earlier = _Rows(labels, questions, task), earlier or AnswerKind()
    name = next((kind for kind in KINDS if kind == metric), None)
    if name is None and earlier.name == "class":
        name = "set" if rows.are_sets([*earlier.classes, *rows.labels]) else "class"
    name = name or (rows.kind() if earlier.name == "text" else earlier.name)
    if name == "class":
        return AnswerKind(name=name, classes=tuple(sorted({*earlier.classes, *rows.labels})))
    if name == "set":
        return AnswerKind(name=name, classes=rows.classes_of_sets(earlier))
    if name == "rating":
        return AnswerKind(name=name, scale=ratings.scale_in(task) or earlier.scale or rows.unstated_scale())
    return AnswerKind(name=name)


class _Rows:
    """What labels, their questions and the task show of the kind of answer."""

    def __init__(self, labels: Iterable[str], questions: Iterable[str], task: str) -> None:
        pairs = zip(labels, chain(questions, repeat("")), strict=False)
        rows = [(label.strip(), question) for label, question in pairs if label.strip()]
        self.task, self.labels = task, [label for label, _ in rows]
        self.sample = rows[:: len(rows) // _SAMPLE + 1]  # Questions are long and alike, so a spread of them is read.

    def most(self, test: Callable[[str, str], object], share: float = 0.5) -> bool:
        return sum(bool(test(label, question)) for label, question in self.sample) > share * len(self.sample)

    def kind(self) -> KindName:
        if self.most(lambda label, _: isinstance(structured.parse(label), dict)):
            return "aliases" if self.most(lambda label, _: _aliases(label)) else "json"
        if self.most(lambda label, _: final_answer(label)):
            return "worked"
        if self.are_sets(self.labels):
            return "set"
        # One answer may be written bare beside lists of several. `[ ]` may be brackets to close.
        lists = [value for label, _ in self.sample if isinstance(value := structured.parse(label), list)]
        flat = all(not isinstance(item, list | dict) for value in lists for item in value)
        worded = 2 * sum(any(isinstance(item, str) for item in value) for value in lists) > len(lists)
        if flat and worded and not self.in_order(set(map(sets.items, self.labels)), tuples=False):
            return "aliases"
        if any(lists) and self.most(lambda label, _: structured.parse(label) is not None):
            return "json"
        stated = ratings.scale_in(self.task)
        if self.most(lambda label, question: ratings.scale_of(self.task if stated else question, label, None)):
            return "rating"
        if label_set(self.labels):
            return "class"
        return "number" if self.most(lambda label, _: as_quantity(label)) else "text"

    def are_sets(self, labels: Sequence[str]) -> bool:
        """Whether classes recur across rows in combinations. "Cats, Ltd" beside "Dogs, Ltd" is not enough."""
        letters = self.are_letters(labels)
        split = {label: tuple(map(str.casefold, sets.items(label, letters=letters))) for label in set(labels)}
        uses = Counter(item for label in labels for item in split[label])
        lists = 2 * sum(label.startswith("[") and structured.parse(label) is not None for label in split) > len(split)
        several = _SEVERAL.search(self.task) or self.most(lambda _, question: _SEVERAL.search(question))
        if any(item[0] in "[{" for item in uses) or sum(len(item.split()) > 6 for item in uses) > 0.1 * len(uses):
            return False
        combinations = set(map(frozenset, split.values()))
        combined = [item for items in combinations if len(items) > 1 for item in items]
        if not combined:
            return bool((lists or several) and label_set(uses.elements()))
        if self.in_order(set(split.values()), tuples=not (letters or several or lists)):
            return False
        # Among thousands of lists of accepted answers, many a year or a country recurs by chance.
        few = len(uses) <= max(0.2 * uses.total(), min(300, 0.85 * uses.total()))
        company = Counter(item for items in combinations for item in items)
        shared = sum(company[item] > 1 for item in combined) / len(combined)
        return bool(letters or several) or (few and (shared > 0.5 or (lists and shared == 0.5)))

    def in_order(self, rows: set[tuple[str, ...]], *, tuples: bool) -> bool:
        """Whether labels are sequences: rankings, sorted words or, with `tuples`, pairs such as "Lyon, France"."""
        items, width = {item for row in rows for item in row}, max(map(len, rows))
        if tuples and 10 * sum(len(set(row)) < len(row) for row in rows) > len(rows):
            return True
        if all(re.fullmatch(r"-?[\d.]{1,30}", item) for item in items):  # The ids of classes come in rising order.
            if not all(map(str.isdigit, items)) or any(list(row) != sorted(set(row), key=int) for row in rows):
                return True
            tuples = True
        lettered = all(len(row) > 1 for row in rows) and all(len(item) == 1 for item in items)
        if lettered and 3 * sum(list(row) != sorted(row) for row in rows) > len(rows):
            return True
        if all(len(row) == width > 1 for row in rows):
            reordered = len(set(map(frozenset, rows))) < len(rows)
            keep_places = len({place for row in rows for place in enumerate(row)}) == len(items)
            if (reordered and len(items) == width) or (tuples and (reordered or keep_places or min(rows)[0].isdigit())):
                return True
        return self.most(self._sorts_its_question, 0.8)

    def _sorts_its_question(self, label: str, question: str) -> bool:
        items, asked = sets.items(label), _ORDER.search(self.task) or _ORDER.search(question)
        return bool(asked) and len(items) > 1 and set(key(" ".join(items))) <= set(key(question))

    def are_letters(self, labels: Sequence[str]) -> bool:
        """Whether labels are option letters. With no options in sight, `AB` may be a blood group."""
        if not all(sets.are_letters(sets.items(label, letters=True)) for label, _ in self.sample):
            return False
        return self.most(_names_options) or any(len(sets.items(label)) > 1 for label in set(labels))

    def classes_of_sets(self, earlier: AnswerKind) -> tuple[str, ...]:
        letters = sets.are_letters(earlier.classes) or self.are_letters(self.labels)
        known = earlier.classes if earlier.name == "set" else ()
        new = (label for label in (*earlier.classes, *self.labels) if label not in known)
        uses = [item for label in new for item in sets.items(label, letters=letters)]
        classes = tuple(sorted({*known, *uses}))
        # Names drawn from each row's own text are no classes.
        return classes if known or len(classes) <= max(50, 0.85 * len(uses)) else ()

    def unstated_scale(self) -> ratings.Scale | None:
        """The range of the labels, where no question gives a scale."""
        points = [quantity.value for label in set(self.labels) if (quantity := as_quantity(label))]
        stated = any(ratings.scale_in(question) for _, question in self.sample)
        return (math.floor(min(points)), math.ceil(max(points))) if points and not stated else None


def _names_options(label: str, question: str) -> bool:
    """Whether a label is letters of the question's options, and not the text of one, such as `AC` for a current."""
    offered, letters = options(question), sets.items(label, letters=True)
    return set(letters) <= set(offered) and (len(letters) == 1 or label not in offered.values())


def _aliases(label: str) -> tuple[str, ...]:
    """The accepted answers of a list, or of the objects in which SQuAD and TriviaQA hold theirs."""
    value = structured.parse(label)
    if isinstance(value, dict) and ("answer_start" in value or "normalized_aliases" in value):
        value = value.get("text") or value.get("aliases")
    return sets.items(structured.written(value)) if isinstance(value, list) else ()
