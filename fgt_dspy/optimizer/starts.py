"""What a compile adds to: guidebooks, a program that wears some, or a run.

start = read_start("runs/triage", student)
"""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import dspy

from fgt_dspy.data import Row
from fgt_dspy.errors import InputError
from fgt_dspy.guidebook import Guidebook, Round
from fgt_dspy.guidebook.programs import attached, guidebooks_of
from fgt_dspy.learning.subject import Books, Learned
from fgt_dspy.optimizer.examples import Case, digest
from fgt_dspy.optimizer.student import Student
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.programs import predictors_of
from fgt_dspy.text import plural

Start = Guidebook | Mapping[str, Guidebook] | dspy.Module | Run | str | Path

_log = logging.getLogger("fgt_dspy")


@dataclass(frozen=True)
class Earlier:
    books: Books = field(default_factory=dict)
    rounds: Mapping[str, Sequence[Round]] = field(default_factory=dict)
    """How each guidebook was learned, where that is known."""
    rows: Sequence[Row] = ()
    """The examples behind them, where those are known."""


def read_start(start: Start | None, student: Student) -> Earlier:
    """The guidebooks of the predictors that are to be tuned."""
    form = f'start={{"{student.chosen[0]}": guidebook}}'
    books: Any = {} if start is None else start
    stories: dict[str, Any] = {}
    rows: list[Row] = []
    if isinstance(start, str | Path):
        if not Path(start).expanduser().is_dir():
            raise InputError(f"start= is not a folder: {start}. Give a run, or Guidebook.load(path) for one file.")
        start = Run(Path(start).expanduser())
    if isinstance(start, Run):
        parts = predictors_of(start)
        books, stories = {n: part.edited for n, part in parts.items()}, {n: p.provenance for n, p in parts.items()}
        examples = next(iter(parts.values())).examples
        rows = [*examples.earlier, *examples.train]
        if "" in parts:
            books[""] = books[""].replace(seen=[digest(row) for row in rows if row.id not in stories[""].skipped])
    elif isinstance(start, Guidebook):
        books = {"": start}
    elif isinstance(start, dspy.Module):
        books, stories = guidebooks_of(start), attached(start, "provenance") or {}
        if not books:
            _log.warning("The program given as start= has no guidelines, so there is nothing to add to.")
    if not isinstance(books, Mapping) or not all(isinstance(book, Guidebook) for book in books.values()):
        raise InputError(f"start= takes a compiled program, a run folder, or guidebooks as {form}.")
    if "" in books:
        if len(student.chosen) > 1:
            raise InputError(f"Several predictors are tuned. Say whose guidebook this is: {form}.")
        only = student.chosen[0]
        books, stories = {only: books[""]}, {only: stories[""]} if stories else {}
    if unknown := [name for name in books if name not in student.predictors]:
        raise InputError(f"start= names `{unknown[0]}`, but the predictors are: {', '.join(student.chosen)}.")
    chosen = {name: books[name].replace(select=None) for name in student.chosen if name in books}
    return Earlier(chosen, {name: story.rounds for name, story in stories.items()}, rows)


def unseen(cases: Sequence[Case], books: Books) -> list[Case]:
    """The examples that some guidebook has yet to learn from."""
    known = set.intersection(*(set(book.seen) for book in books.values()))
    new = [case for case in cases if digest(case.row) not in known]
    if len(new) < len(cases):
        _log.warning("Left out %s that start= has learned from already.", plural(len(cases) - len(new), "example"))
    return new


def with_seen(learned: Learned, cases: Sequence[Case]) -> Learned:
    """The same, with a note of the examples that now count in the guidebook. One that was skipped may come again."""
    book, story = learned
    fell_back = book.validation and book.validation.verdict in ("no better", "nothing to gain")
    lessons = [lesson for done in story.rounds if done.kept and not fell_back for lesson in done.lessons]
    used = {n for lesson in lessons if not lesson.unreached for n in lesson.examples if n not in lesson.skips}
    used |= {n for rule in book.guidelines for n in rule.sources}
    seen = dict.fromkeys([*book.seen, *(digest(case.row) for case in cases if case.row.id in used)])
    return Learned(book.replace(seen=tuple(seen)), story)
