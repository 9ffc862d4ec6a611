"""Answer a whole file, and give it back with the answers beside its own rows and columns.

ask_file(Run("runs/tickets"), "new.csv").write("answered.csv")
"""

import io
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fgt_dspy.data import Columns, Questions, Source, read_questions, read_table, write_csv
from fgt_dspy.errors import InputError
from fgt_dspy.files import replacing
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.models import Models
from fgt_dspy.runs.places import destination
from fgt_dspy.runs.programs import require_prompt
from fgt_dspy.runs.reading import ANSWER_COLUMNS, CLASH, changed_answers, columns_of
from fgt_dspy.runs.using import AnsweredQuestion, ask

_NOTHING = AnsweredQuestion(question="", answer=None, process="", error="the row has no input")


@dataclass(frozen=True)
class AnswerSheet:
    """A file's rows, each with its answer."""

    source: Questions
    answers: list[AnsweredQuestion]
    """One for each of `source.lines`."""
    show_guidelines: bool = False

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
        for line, answered in zip(self.source.lines, self.answers, strict=True):
            ours = dict(answered) | {"guidelines": "\n".join(answered.guidelines)}
            yield [line.cells.get(name, "") for name in self.source.header] + [ours[name] or "" for name in self._added]

    def records(self) -> list[dict[str, Any]]:
        """JSON values: each answer, with its `row` in the file and that row's `cells`."""
        pairs = zip(self.source.lines, self.answers, strict=True)
        return [answered.model_dump() | {"row": line.row, "cells": line.cells} for line, answered in pairs]

    def write(self, path: str | os.PathLike[str]) -> None:
        """Save as CSV in which no cell is a formula, with the mark by which Excel knows UTF-8."""
        text = io.StringIO(newline="")
        write_csv(text, self.header, self.rows())
        with replacing(os.fspath(path)) as file:
            file.write(text.getvalue().encode("utf-8-sig", "replace"))

    @property
    def _shared(self) -> tuple[str, ...]:
        columns = self.source.columns
        return ("question",) if columns.input == ("question",) and not columns.options else ()

    @property
    def _added(self) -> list[str]:
        return [name for name in ANSWER_COLUMNS[: 3 + self.show_guidelines] if name not in self._shared]


def questions_in(run: Run, data: Source | Questions, columns: Columns | None = None) -> Questions:
    """Every row of a file, read with the run's own columns unless `columns` names others."""
    require_prompt(run, "ask")
    if isinstance(data, Questions):
        return data
    table = read_table(data, columns, like=run.columns)
    return read_questions(table, columns, like=columns_of(run.examples, table, columns or Columns()))


def check_replaceable(run: Run, path: Path, source: Questions) -> None:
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
    run: Run,
    data: Source | Questions,
    columns: Columns | None = None,
    *,
    models: Models | None = None,
    concurrency: int = 8,
    show_guidelines: bool = False,
    trust: bool = False,
) -> AnswerSheet:
    """Answer every row that has an input."""
    source = questions_in(run, data, columns)
    questions = [line.input for line in source.lines if line.input]
    answers = iter(ask(run, questions, models, concurrency, show_guidelines=show_guidelines, trust=trust))
    return AnswerSheet(source, [next(answers) if line.input else _NOTHING for line in source.lines], show_guidelines)
