"""Replay a run of an earlier revision: where today's guards or grader decide otherwise, follow what it recorded.

    with following({"": Learned(run.guidebook, run.provenance)}) as record:
        ...
    record.followed    # how often

Only decisions are followed. A recorded text must still come from the journal's replies, so a changed run is noticed.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache, partial
from typing import TypeVar

from fgt_dspy.compat.revision import revision
from fgt_dspy.data import Row
from fgt_dspy.errors import ReplayMissError
from fgt_dspy.guards import Guards
from fgt_dspy.guidebook import Attempt, Lesson, Node, Round
from fgt_dspy.learning.old_journals import RecordedMerges, graded_as_recorded
from fgt_dspy.learning.subject import Attempter, Learned, Part
from fgt_dspy.lm import current_session, optional_calls, watch

T = TypeVar("T")


@dataclass
class RecordedRun:
    learned: Mapping[str, Learned]
    """With only the rounds that the replay computes."""
    decisions: list[object] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.index = cache(self._index)

    @property
    def followed(self) -> int:
        return len(self.decisions)

    def _index(self, name: str, number: int) -> tuple[dict[int, Lesson], dict[str, Node]]:
        """A round's lessons by example, and its nodes by the names that `gather` gives them."""
        rounds: Sequence[Round] = self.learned[name].provenance.rounds[number - 1 : number]
        nodes: dict[str, Node] = {}
        for done in rounds:
            for height, level in enumerate(done.levels):
                place = f"level {height}, merge" if height else "leaf"
                nodes |= {f"{place} {at}": node for at, node in enumerate(level, 1)}
            nodes |= dict(zip(("settled", "the earlier guidebook"), done.closing[::-1], strict=False))
        return {each.example: each for done in rounds for each in done.lessons}, nodes

    def decide(self, recorded: T, compute: Callable[[], T], fits: Callable[[list[str], bool], bool]) -> T:
        """What `compute` gives, or else `recorded` if it `fits` the replies that were read and whether one missed."""
        with optional_calls(), watch() as replies:
            try:
                today = compute()
            except ReplayMissError:
                if not fits([reply.text for reply in replies], True):
                    raise
            else:
                if today == recorded or not fits([reply.text for reply in replies], False):
                    return today
        self.decisions.append(recorded)
        return recorded


_record: ContextVar[RecordedRun | None] = ContextVar("fgt_recorded_run", default=None)


@contextmanager
def following(learned: Mapping[str, Learned]) -> Iterator[RecordedRun]:
    token = _record.set(record := RecordedRun(learned))
    try:
        yield record
    finally:
        _record.reset(token)


def labels(found: tuple[str, ...]) -> tuple[str, ...]:
    """The classes of a prompt's task."""
    record = _record.get()
    return record.decide(record.learned[""].guidebook.labels, lambda: found, lambda *_: True) if record else found


def attempter(part: Part) -> Attempter:
    """`part.attempt`, with the grades that the run gave."""
    if (record := _record.get()) is None:
        return part.attempt if revision() > 1 else lambda row: graded_as_recorded(part.attempt(row), row.id)

    def attempt(row: Row) -> Attempt | None:
        lesson = record.index(part.name, part.round)[0].get(row.id)
        if lesson is None or (tried := lesson.attempt) is None:
            return part.attempt(row)

        def fits(said: list[str], missed: bool) -> bool:
            return not missed and tried.label == row.label and _drawn_from([tried.reply], said)

        return record.decide(lesson.attempt, lambda: part.attempt(row), fits)

    return attempt


def lesson(part: Part, row: Row, compute: Callable[[], Lesson]) -> Lesson:
    record = _record.get()
    if record is None or (recorded := record.index(part.name, part.round)[0].get(row.id)) is None:
        return compute()
    texts = [recorded.feedback, recorded.discussion, recorded.design, *map(str, recorded.guidelines)]
    given = [row.feedback or ""]
    if tried := recorded.attempt:
        texts, given = [*texts, tried.reply], [*given, tried.notes or ""]

    def fits(said: list[str], missed: bool) -> bool:
        if tried and (tried.question, tried.label) != (row.input, row.label):
            return False
        return _drawn_from(texts, [*given, *said, *_journalled(f"example {row.id}", "feedback", "guideline")])

    return record.decide(recorded, compute, fits)


def nodes(part: Part) -> Callable[[str, Sequence[Node], Callable[[Guards], Node]], Node]:
    """A function that makes each node of a round, from its name, the nodes that go in and how to compute it."""
    return RecordedMerges(part.guards).node if revision() == 1 and _record.get() is None else partial(_node, part)


def _node(part: Part, name: str, given: Sequence[Node], compute: Callable[[Guards], Node]) -> Node:
    record = _record.get()
    if record is None or (recorded := record.index(part.name, part.round)[1].get(name)) is None:
        return compute(part.guards)
    recorded = recorded.model_copy(update={"children": ()})

    def fits(said: list[str], missed: bool) -> bool:
        journalled = _journalled(name, "gather")
        if missed and not journalled and len(recorded.guidelines) > 1:
            return False  # Only guidelines that folded into one can have needed no call.
        inputs = [rule.text for each in given for rule in each.guidelines]
        return _drawn_from(map(str, recorded.guidelines), [*inputs, *said, *journalled])

    return record.decide(recorded, partial(compute, part.guards), fits)


def validation(first: dict[str, Learned], compute: Callable[[], dict[str, Learned]]) -> dict[str, Learned]:
    """The guidebooks after validation. Its grades are not stored, so its outcome is followed as one decision."""
    if (record := _record.get()) is None:
        return compute()

    def fits(name: str) -> bool:
        book, provenance = record.learned[name]
        kept = [done for done in provenance.rounds if done.kept]
        settled = {(rule.id, rule.text) for rule in kept[-1].closing[-1].guidelines}
        accounted = {(rule.id, rule.text) for rule in (*book.guidelines, *(drop.guideline for drop in book.dropped))}
        fell_back = book.validation and book.validation.verdict in ("no better", "nothing to gain")
        whole = settled <= accounted and (fell_back or all((rule.id, rule.text) in settled for rule in book.guidelines))
        return bool(whole) and provenance.rounds[:1] == first[name].provenance.rounds

    return record.decide(dict(record.learned), compute, lambda *_: all(map(fits, first)))


def _journalled(item: str, *stages: str) -> list[str]:
    calls = current_session()
    return [call.reply for name in stages for call in calls.recorded(name, item)] if calls else []


def _drawn_from(texts: Iterable[str], sources: Sequence[str]) -> bool:
    """Whether each text has only the words of one source. Reading a reply can drop words, but never adds one."""
    held = [set(re.findall(r"[^\W_]+", source.casefold())) for source in ("", *sources)]
    return all(any(set(re.findall(r"[^\W_]+", text.casefold())) <= words for words in held) for text in texts)
