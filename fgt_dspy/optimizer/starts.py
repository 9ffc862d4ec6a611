"""What a compile adds to: guidebooks, a program that has some, or a run.

start = read_start("runs/triage", student, cases, settings)
"""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import dspy

from fgt_dspy.data import Row
from fgt_dspy.errors import InputError
from fgt_dspy.files import openness
from fgt_dspy.guidebook import Guidebook, Provenance, Round
from fgt_dspy.guidebook.programs import attached, guidebooks_of
from fgt_dspy.learning.subject import Books
from fgt_dspy.optimizer.examples import Case
from fgt_dspy.optimizer.seen import corrected, key_of, noting, seen_in
from fgt_dspy.optimizer.student import Student
from fgt_dspy.optimizer.verdict import stored_rows
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.programs import predictors_of
from fgt_dspy.runs.starting import check_earlier, with_cuts_back
from fgt_dspy.settings import Settings

Start = Guidebook | Mapping[str, Guidebook] | dspy.Module | Run | str | Path

_log = logging.getLogger("fgt_dspy")


@dataclass(frozen=True)
class Earlier:
    books: Books = field(default_factory=dict)
    rounds: Mapping[str, Sequence[Round]] = field(default_factory=dict)
    """How each guidebook was learned, where that is known."""
    rows: Sequence[Row] = ()
    """The examples behind them, where those are known."""
    openness: int = 0o777
    """The permissions of the run that holds those, which a new one may not pass."""


def read_start(start: Start | None, student: Student, cases: Sequence[Case], settings: Settings) -> Earlier:
    """The guidebooks of the predictors that are to be tuned, without what labels that `cases` corrects taught them."""
    form = f'start={{"{student.chosen[0]}": guidebook}}'
    books: Any = {} if start is None else start
    stories: dict[str, Any] = {}
    rows: list[Row] = []
    mode = 0o777
    if isinstance(start, str | Path):
        if not Path(start).expanduser().is_dir():
            raise InputError(
                f"start= is not a folder: {start}. Give a run, or load the file first: program.load(path) for a saved "
                "program, or Guidebook.load(path)."
            )
        start = Run(Path(start).expanduser())
    if isinstance(start, Run):
        parts, mode = predictors_of(start), openness(start.path)
        books = {name: with_cuts_back(part, settings) for name, part in parts.items()}
        stories = {name: part.provenance for name, part in parts.items()}
        examples = next(iter(parts.values())).examples
        rows = [*examples.earlier, *examples.train]
        if "" in parts:
            check_earlier(parts[""])
            if not books[""].withheld:
                books[""] = noting(books[""], [row for row in rows if row.id not in stories[""].skipped])
    elif isinstance(start, Guidebook):
        books = {"": start}
    elif isinstance(start, dspy.Module):
        books, stories = guidebooks_of(start, Guidebook), attached(start, "provenance") or {}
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
    given = {key_of(case.row): row for case, row in zip(cases, stored_rows(cases), strict=True)} if books else {}
    again = {n: given[key] for book in books.values() for n, key in seen_in(book).items() if key in given}
    rows = rows or [row.model_copy(update={"id": number}) for number, row in again.items()]
    labels = {row.id: row.label for row in rows}
    chosen = {
        name: corrected(books[name].replace(select=None), stories.get(name) or Provenance(), labels, cases)
        for name in student.chosen
        if name in books
    }
    return Earlier(chosen, {name: story.rounds for name, story in stories.items()}, rows, mode)
