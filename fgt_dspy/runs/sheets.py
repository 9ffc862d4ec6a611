"""Answer a whole file, and give it back with the answers beside its own rows and columns."""

import logging
import random
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from fgt_dspy.data import Columns, Questions, Source, read_questions, read_table
from fgt_dspy.data.table import name_rows
from fgt_dspy.runs.folder import Run, as_run
from fgt_dspy.runs.programs import require_prompt
from fgt_dspy.runs.reading import ANSWER_COLUMNS, CLASH, changed_answers, columns_of
from fgt_dspy.runs.spreadsheets import Sheet, check_out
from fgt_dspy.runs.using import AnsweredQuestion, Answers, ask

_NOT_ASKED = "the run stopped before it, and the same command resumes"

_log = logging.getLogger("fgt_dspy")


@dataclass(repr=False, kw_only=True)
class AnswerSheet(Sheet):
    source: Questions
    answers: Answers
    """One for each of `source.lines`."""


def ask_file(
    run: Run | str | Path,
    data: Source,
    columns: Columns | None = None,
    *,
    out: str | Path | None = None,
    limit: int | None = None,
    seed: int = 0,
    **options: Any,
) -> AnswerSheet:
    """Answer every row that has an input, as in `ask_file("runs/tickets", "new.csv", out="answers.csv")`.

    Args:
        data, columns: a file or rows in memory, and its columns if they are not the run's.
        out: a CSV file for the answers. If a budget, a fault or Ctrl-C stops the work, it gets those so far.
        limit, seed: answer only a random sample of this many rows.
        options: `models`, `concurrency`, `confidence`, `show_guidelines` and `trust`, as for `ask`.
    """
    run = as_run(run)
    source = questions_in(run, data, columns, limit, seed)
    is_untouched = partial(_is_untouched, run, source, file_of(run, data))
    if out:
        check_out(run, out, [".csv"], is_untouched)
    found: dict[str, AnsweredQuestion] = {}

    def so_far() -> AnswerSheet:
        sheet = _sheet(source, found, options, file_of(run, data))
        if out:
            check_out(run, out, [".csv"], is_untouched)  # People may have begun on it meanwhile.
            sheet.write(out)
        return sheet

    questions = list(dict.fromkeys(line.input for line in source.lines if line.input))
    try:
        ask(run, questions, on_answer=lambda answered: found.setdefault(answered.question, answered), **options)
    except BaseException:
        if found and out:
            _log.warning("%s They are in %s.", so_far().caption, out)
        raise
    return so_far()


def questions_in(run: Run, data: Source, columns: Columns | None, limit: int | None = None, seed: int = 0) -> Questions:
    """A file's rows, read with the run's own columns unless `columns` names others. `limit` takes a sample."""
    require_prompt(run, "ask")
    table = read_table(data, columns, like=run.columns)
    source = read_questions(table, columns, like=columns_of(run.examples, table, columns or Columns()))
    for warning in source.warnings:  # Now, while a wrong column has cost nothing.
        _log.warning("%s", warning)
    if limit is None:
        return source
    lines = [line for line in source.lines if line.input]
    random.Random(seed).shuffle(lines)  # So a larger limit holds the rows of a smaller one, whose calls are cached.
    return source._replace(lines=sorted(lines[:limit], key=lambda line: line.row))


def file_of(run: Run, data: object) -> Path:
    """The file whose permissions bound those of a sheet of its rows. Rows in memory go by the run's."""
    return Path(data) if isinstance(data, str | Path) and data != "-" else run.path


def _sheet(source: Questions, found: dict[str, AnsweredQuestion], options: dict[str, Any], like: Path) -> AnswerSheet:
    added = ["question", "answer", "process"]
    if source.columns.input == ("question",) and not source.columns.options:
        added.remove("question")  # The file's own is the whole input, and serves as both.
    if options.get("confidence"):
        added += ["confidence", "guidelines_used"]
    if options.get("show_guidelines"):
        added.append("guidelines")
    names = {name: name for name in source.header}
    for name in (name for name in source.header if name in added):
        while names[name] in source.header:
            names[name] = CLASH + names[name]
        _log.warning("The file's own column %r is written as %r.", name, names[name])
    answers, rows = Answers(), []
    failed: dict[str, list[int]] = {}
    for line in source.lines:
        unasked = AnsweredQuestion(question=line.input, error=_NOT_ASKED if line.input else "the row has no input")
        said = found.get(line.input, unasked)
        ours = dict(said, guidelines="\n".join(said.guidelines), guidelines_used=", ".join(said.guidelines_used))
        if said.error and line.input:
            # Not half a reply: a label typed beside one that names it would pass for the model's own.
            ours["process"] = f"({said.error})"
            failed.setdefault(said.error, []).append(line.row)
        answers.append(said)
        rows.append({new: line.cells.get(old, "") for old, new in names.items()} | {n: ours[n] or "" for n in added})
    for error, numbers in failed.items():
        _log.warning("No answer for %s: %s.", name_rows(numbers), error)
    header = [*names.values(), *added]
    return AnswerSheet(caption=answers.summary, header=header, rows=rows, like=like, source=source, answers=answers)


def _is_untouched(run: Run, source: Questions, data: Path, path: Path) -> bool:
    """Whether a file other than `data` holds our answers, with no answer, label or column changed."""
    table = read_table(path)
    if (data.exists() and path.samefile(data)) or not (table.is_answers and table.columns[-1] in ANSWER_COLUMNS):
        return False
    label = (run.columns and run.columns.label) or ""
    given = [line.cells.get(label) for line in source.lines]
    typed = [record.cells.get(label) for record in table.records if label not in ANSWER_COLUMNS]
    relabelled = any(typed) and list(filter(None, typed)) != list(filter(None, given))
    return not relabelled and not any(changed_answers(table, run.guidebook.answer_kind))
