"""Answer a whole file, and give it back with the answers beside its own rows and columns.

ask_file("runs/tickets", "new.csv", out="answered.csv")
"""

import logging
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fgt_dspy.data import Columns, Questions, Source, read_questions, read_table
from fgt_dspy.display import Tabular
from fgt_dspy.errors import InputError
from fgt_dspy.runs.folder import Run, as_run
from fgt_dspy.runs.models import Models
from fgt_dspy.runs.places import destination
from fgt_dspy.runs.programs import require_prompt
from fgt_dspy.runs.reading import ANSWER_COLUMNS, CLASH, changed_answers, columns_of
from fgt_dspy.runs.spreadsheets import Sheet, check_name, write_sheets
from fgt_dspy.runs.using import AnsweredQuestion, Answers, ask

NOT_ASKED = "the run stopped before this row; the same command resumes"

_log = logging.getLogger("fgt_dspy")


@dataclass(frozen=True, repr=False)
class AnswerSheet(Tabular):
    """A file's rows, each with its answer."""

    source: Questions
    answers: Answers
    """One for each of `source.lines`."""
    show_guidelines: bool = False
    confidence: bool = False
    like: Path | None = None
    """The file of questions, or else the run. A saved sheet is no more open than it."""

    @property
    def header(self) -> list[str]:
        """The file's columns in their order, then ours. A `question` that is the whole input serves as both."""
        names: list[str] = []
        for name in self.source.header:
            if name in self._added:
                while name in (*self.source.header, *names):
                    name = CLASH + name
            names.append(name)
        return names + self._added

    def rows(self) -> Iterator[list[str]]:
        """The cells under `header`."""
        added = self._added
        for line, answered in zip(self.source.lines, self.answers, strict=True):
            ours = dict(answered)
            ours["guidelines"] = "\n".join(answered.guidelines)
            ours["guidelines_used"] = ", ".join(answered.guidelines_used)
            if answered.error and line.input:
                # Not half a reply: a label typed beside one that names it would pass for the model's own.
                ours["process"] = f"({answered.error})"
            yield [line.cells.get(name, "") for name in self.source.header] + [ours[name] or "" for name in added]

    def records(self) -> list[dict[str, Any]]:
        """JSON values: each answer, with its `row` in the file and that row's `cells`."""
        pairs = zip(self.source.lines, self.answers, strict=True)
        return [answered.model_dump() | {"row": line.row, "cells": line.cells} for line, answered in pairs]

    def write(self, path: str | Path) -> None:
        """Save as CSV in which no cell is a formula, with the mark by which Excel knows UTF-8."""
        write_sheets(Path(path), [Sheet("Answers", self.header, self.rows())], self.like)

    @property
    def _added(self) -> list[str]:
        columns = self.source.columns
        names = ["answer", "process"]
        if columns.input != ("question",) or columns.options:
            names.insert(0, "question")
        if self.confidence:
            names += ["confidence", "guidelines_used"]
        if self.show_guidelines:
            names.append("guidelines")
        return names

    def _caption(self) -> str:
        return self.answers.summary

    def _records(self) -> Iterator[dict[str, str]]:
        header = self.header
        return (dict(zip(header, row, strict=True)) for row in self.rows())


def questions_in(
    run: Run, data: Source | Questions, columns: Columns | None = None, limit: int | None = None, seed: int = 0
) -> Questions:
    """A file's rows, read with the run's own columns unless `columns` names others. `limit` takes a sample."""
    require_prompt(run, "ask")
    if limit is not None and limit < 1:
        raise InputError(f"limit={limit} leaves no row. Give 1 or more.")
    if not isinstance(data, Questions):
        table = read_table(data, columns, like=run.columns)
        data = read_questions(table, columns, like=columns_of(run.examples, table, columns or Columns()))
        for warning in data.warnings:  # Now, while a wrong column has cost nothing.
            _log.warning("%s", warning)
    if limit is None:
        return data
    lines = [line for line in data.lines if line.input]
    random.Random(seed).shuffle(lines)  # So a larger limit holds the rows of a smaller one, whose calls are cached.
    return data._replace(lines=sorted(lines[:limit], key=lambda line: line.row))


def file_of(run: Run, data: object) -> Path:
    """The file whose permissions bound those of a sheet of its rows. Rows in memory go by the run's."""
    return Path(data) if isinstance(data, str | Path) and data != "-" else run.path


def _check_replaceable(run: Run, path: Path, source: Questions) -> None:
    """Refuse to write over a file, unless it is empty or holds answers with no answer, label or column changed."""
    if not (destination(run.path, path).is_file() and path.stat().st_size):
        return
    with suppress(InputError):
        table = read_table(path)
        as_written = table.is_answers and table.columns[-1] in ANSWER_COLUMNS
        label = (run.columns and run.columns.label) or ""
        given = [line.cells.get(label) for line in source.lines]
        typed = [record.cells.get(label) for record in table.records if label not in ANSWER_COLUMNS]
        relabelled = any(typed) and list(filter(None, typed)) != list(filter(None, given))
        if as_written and not relabelled and not any(changed_answers(table, run.guidebook.answer_kind)):
            return
    raise InputError(f"{path} exists and holds corrections or other work, so it is left alone. Give --out a new file.")


def ask_file(
    run: Run | str | Path,
    data: Source | Questions,
    columns: Columns | None = None,
    *,
    out: str | Path | None = None,
    limit: int | None = None,
    seed: int = 0,
    models: Models | None = None,
    concurrency: int = 8,
    confidence: bool = False,
    show_guidelines: bool = False,
    trust: bool = False,
    on_stop: Callable[[AnswerSheet], None] | None = None,
) -> AnswerSheet:
    """Answer every row that has an input.

    Args:
        run, models, concurrency, confidence, show_guidelines, trust: as for `ask`.
        data: a file, or rows in memory.
        columns: in place of those that the run remembers.
        out: a CSV file for the answers. If a budget, a fault or Ctrl-C stops the work, it gets those so far.
        limit: answer only a random sample of this many rows.
        seed: for that sample.
        on_stop: called with the answers so far if the work is stopped, before the error is raised.

    Example:
        runs.ask_file("runs/tickets", "new.csv", confidence=True, out="answers.csv").to_pandas()
    """
    run = as_run(run)
    source = questions_in(run, data, columns, limit, seed)
    like = file_of(run, data)
    if out:
        check_name(Path(out), ".csv", source=like)
        _check_replaceable(run, Path(out), source)
    found: dict[str, AnsweredQuestion] = {}

    def keep(answered: AnsweredQuestion) -> None:
        found[answered.question] = answered

    def sheet_so_far() -> AnswerSheet:
        answers = Answers(found.get(line.input) or _unasked(line.input) for line in source.lines)
        sheet = AnswerSheet(source, answers, show_guidelines, confidence, like)
        if out:
            _check_replaceable(run, Path(out), source)  # People may have begun on it meanwhile.
            sheet.write(out)
        return sheet

    questions = list(dict.fromkeys(line.input for line in source.lines if line.input))
    options = {"confidence": confidence, "show_guidelines": show_guidelines, "trust": trust}
    try:
        ask(run, questions, models, concurrency, on_answer=keep, **options)
    except BaseException:
        if found:
            stopped = sheet_so_far()
            if on_stop:
                on_stop(stopped)
        raise
    return sheet_so_far()


def _unasked(question: str) -> AnsweredQuestion:
    return AnsweredQuestion(question=question, error=NOT_ASKED if question else "the row has no input")
