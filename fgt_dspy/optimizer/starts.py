"""What a compile adds to: guidebooks, a program that has some, or a run.

A guidebook's `seen` has the id of each example that it learned from, and digests of its input and label. So none counts
twice, and a correction replaces the old label.
"""

import hashlib
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import dspy

from fgt_dspy.data import Row
from fgt_dspy.errors import InputError
from fgt_dspy.files import openness
from fgt_dspy.guidebook import Guidebook, Provenance, Round
from fgt_dspy.guidebook.edits import withdraw
from fgt_dspy.guidebook.programs import attached, guidebooks_of
from fgt_dspy.learning.subject import Books, Learned
from fgt_dspy.optimizer.examples import Case, stored_rows
from fgt_dspy.optimizer.student import Student
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.programs import predictors_of
from fgt_dspy.runs.starting import check_earlier, with_cuts_back
from fgt_dspy.settings import Settings
from fgt_dspy.text import plural

Start = Guidebook | Mapping[str, Guidebook] | dspy.Module | Run | str | Path

_log = logging.getLogger("fgt_dspy")


@dataclass(frozen=True)
class Earlier:
    books: Books
    rounds: Mapping[str, Sequence[Round]]
    rows: Sequence[Row]
    """The examples behind them, where those are known."""
    openness: int
    """The permissions of the run that holds those, which a new one may not pass."""


def read_start(start: Start | None, student: Student, cases: Sequence[Case], settings: Settings) -> Earlier:
    """The guidebooks of the predictors that are to be tuned, without what labels that `cases` corrects taught them."""
    if isinstance(start, str | Path) and Path(start).expanduser().is_dir():
        start = Run(Path(start).expanduser())
    books, stories, rows = _contents({} if start is None else start, settings)
    if "" in books and len(student.chosen) == 1:
        books, stories = {student.chosen[0]: books[""]}, {student.chosen[0]: stories.get("", Provenance())}
    if unknown := [name for name in books if name not in student.predictors]:
        whose = f"names `{unknown[0]}`" if unknown[0] else "does not say whose guidebook it is"
        raise InputError(f"start= {whose}. Give guidebooks by these predictors' names: {', '.join(student.chosen)}.")
    if books and not rows:
        given = {key_of(case.row): row for case, row in zip(cases, stored_rows(cases), strict=True)}
        again = {number: key for book in books.values() for number, key in seen_in(book).items() if key in given}
        rows = [given[key].model_copy(update={"id": number}) for number, key in again.items()]
    chosen = {
        name: _corrected(books[name].replace(select=None), stories.get(name, Provenance()), rows, cases)
        for name in student.chosen
        if name in books
    }
    rounds = {name: story.rounds for name, story in stories.items()}
    return Earlier(chosen, rounds, rows, openness(start.path if isinstance(start, Run) else None))


def _contents(start: Any, settings: Settings) -> tuple[Books, dict[str, Provenance], list[Row]]:
    """The guidebooks by name, which is "" for a prompt's; and their provenance and examples, where those are known."""
    if isinstance(start, Run):
        parts = predictors_of(start)
        books = {name: with_cuts_back(part, settings) for name, part in parts.items()}
        first = next(iter(parts.values()))
        rows = [*first.examples.earlier, *first.examples.train]
        if "" in parts:
            check_earlier(first)
            if not books[""].withheld:
                books[""] = _noting(books[""], [row for row in rows if row.id not in first.provenance.skipped])
        return books, {name: part.provenance for name, part in parts.items()}, rows
    if isinstance(start, dspy.Module):
        return guidebooks_of(start, Guidebook), attached(start, "provenance") or {}, []
    books = {"": start} if isinstance(start, Guidebook) else start
    if not isinstance(books, Mapping) or not all(isinstance(book, Guidebook) for book in books.values()):
        raise InputError(
            "start= takes a compiled program, a run folder that exists, or guidebooks by predictor name. Load a file "
            "first, with program.load(path) or Guidebook.load(path)."
        )
    return dict(books), {}, []


def key_of(row: Row) -> tuple[str, str]:
    question, label = (hashlib.sha256(text.encode(errors="replace")).hexdigest() for text in (row.input, row.label))
    return question[:12], label[:6]


def seen_in(book: Guidebook) -> dict[int, tuple[str, str]]:
    entries = (entry.split() for entry in book.seen)
    return {int(each[0]): (each[1], each[2]) for each in entries if len(each) == 3 and each[0].isdecimal()}


def with_seen(learned: Mapping[str, Learned], cases: Sequence[Case]) -> dict[str, Learned]:
    """The same, noting the examples that now count in each guidebook. One that was skipped may come again."""
    noted = {}
    for name, (book, story) in learned.items():
        fell_back = book.withheld or (book.validation and book.validation.verdict in ("no better", "nothing to gain"))
        lessons = [lesson for done in story.rounds if done.kept and not fell_back for lesson in done.lessons]
        used = {n for lesson in lessons if not lesson.unreached for n in set(lesson.examples) - lesson.skips.keys()}
        used |= {n for rule in book.guidelines for n in rule.sources}
        known = set(seen_in(book).values())
        rows = [case.row for case in cases if case.row.id in used and key_of(case.row) not in known]
        noted[name] = Learned(_noting(book, rows), story)
    return noted


def unseen(cases: Sequence[Case], books: Books) -> list[Case]:
    """The examples that some guidebook has yet to learn from."""
    known = set.intersection(*(set(seen_in(book).values()) for book in books.values()))
    new = [case for case in cases if key_of(case.row) not in known]
    if len(new) < len(cases):
        _log.warning("Left out %s that start= has learned from already.", plural(len(cases) - len(new), "example"))
    return new


def _noting(book: Guidebook, rows: Iterable[Row]) -> Guidebook:
    return book.replace(seen=(*book.seen, *(" ".join((str(row.id), *key_of(row))) for row in rows)))


def _corrected(book: Guidebook, story: Provenance, known: Sequence[Row], cases: Sequence[Case]) -> Guidebook:
    """`book` without what it learned from examples that now have another label."""
    seen, now = seen_in(book), {key_of(case.row) for case in cases}
    relabelled = {question for question, _ in now.difference(seen.values())}
    gone = {number for number, key in seen.items() if key[0] in relabelled and key not in now}
    if not gone:
        return book
    labels = {row.id: row.label for row in known}
    book = withdraw(book, story, gone, {number: labels.get(number) or key[1] for number, key in seen.items()})
    return book.replace(seen=[" ".join((str(number), *key)) for number, key in seen.items() if number not in gone])
