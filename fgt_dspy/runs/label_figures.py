"""Group wrong answers by what was mistaken for what, and score each label or field."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from pydantic import computed_field

from fgt_dspy.grading import AnswerKind, Marked, breakdown, compare
from fgt_dspy.guidebook.guideline import Frozen


class Confusion(Frozen):
    """A label, and the answer given in its place. Either is None where it lacks a set's class, or a JSON `field`."""

    label: str | None
    answer: str | None
    field: str | None = None
    examples: tuple[int, ...]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def count(self) -> int:
        return len(self.examples)


class LabelScore(Frozen):
    """How one class, rating or JSON field fared: F1, or for a field the share that is right."""

    name: str
    rows: int
    score: float
    missed: tuple[int, ...]
    added: tuple[int, ...]


def confusions_of(kind: AnswerKind, wrong: Mapping[int, Marked]) -> list[Confusion]:
    """The commonest first. `wrong` has each wrong answer by its example's id."""
    groups = defaultdict(list)
    for example, row in wrong.items():
        for slip in _slips(kind, row):
            groups[slip].append(example)
    found = [
        Confusion(label=label, answer=answer, field=field, examples=tuple(examples))
        for (field, label, answer), examples in groups.items()
    ]
    return sorted(found, key=lambda each: -each.count)


def _slips(kind: AnswerKind, row: Marked) -> Iterator[tuple[str | None, str | None, str | None]]:
    """What one wrong answer got wrong, each as a field, what the label has and what the answer has."""
    parts = [part for part in compare(kind, row) if not part.right]
    missed = [part.name for part in parts if part.expected is not None]
    added = [part.name for part in parts if part.expected is None]
    if not parts or (kind.name == "json" and row.answer is None):
        yield None, kind.parts(row.label)[0] if kind.name == "worked" else row.label, row.answer
    elif kind.name == "json":
        yield from ((part.name, part.expected, part.given) for part in parts)
    elif len(missed) == len(added) == 1:
        yield None, missed[0], added[0]
    else:  # Nothing says which of several classes took the place of which.
        yield from ((None, name, None) for name in missed)
        yield from ((None, None, name) for name in added)


def label_scores(
    kind: AnswerKind, answers: Sequence[tuple[int, Marked]], wrong: Mapping[int, Marked]
) -> list[LabelScore]:
    """The lowest first, of those that some label has. `answers` holds every seed's, each with its example's id."""
    ids = list(wrong)
    listed = {each.name: each for each in breakdown(kind, list(wrong.values()))}
    scores = [
        LabelScore(
            name=each.name,
            rows=len({answers[at][0] for at in (*each.right, *each.missed)}),
            score=each.accuracy if kind.name == "json" else each.f1,
            missed=tuple(ids[at] for at in listed[each.name].missed) if each.name in listed else (),
            added=tuple(ids[at] for at in listed[each.name].added) if each.name in listed else (),
        )
        for each in breakdown(kind, [row for _, row in answers])
        if each.support or each.name in kind.classes
    ]
    return sorted(scores, key=lambda each: (not each.rows, each.score, -len(each.missed), each.name))
