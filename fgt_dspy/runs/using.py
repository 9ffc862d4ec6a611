"""Put a run's prompt to use: answer questions or a whole file with it, or judge replies."""

import logging
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from pydantic import BaseModel

from fgt_dspy.agents import Solver, build_metric
from fgt_dspy.agents.guided import answer_with
from fgt_dspy.agents.solver import CUT_OFF
from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.concurrency.progress import progress_bars
from fgt_dspy.data import Columns, Questions, Source, read_questions, read_table
from fgt_dspy.data.table import name_rows
from fgt_dspy.display import Tabular
from fgt_dspy.errors import ExampleError, InputError
from fgt_dspy.evaluation.estimates import reply_tokens
from fgt_dspy.grading import Tally
from fgt_dspy.guidebook import Guidebook
from fgt_dspy.guidebook.confidence import MARKS, Mark, numbered
from fgt_dspy.guidebook.guideline import optional
from fgt_dspy.learning.estimate import stage_of
from fgt_dspy.lm import Usage, build_lm, session, stage
from fgt_dspy.runs.folder import Run, as_run
from fgt_dspy.runs.learning import using
from fgt_dspy.runs.models import Models
from fgt_dspy.runs.programs import require_prompt
from fgt_dspy.runs.reading import ANSWER_COLUMNS, CLASH, changed_answers, columns_of
from fgt_dspy.runs.spreadsheets import Sheet, check_out
from fgt_dspy.runs.trust import require_trust
from fgt_dspy.text import count_tokens, plural

_MEASURED = 200
_NOT_ASKED = "the run stopped before it, and the same command resumes"

_log = logging.getLogger("fgt_dspy")


class AnsweredQuestion(BaseModel):
    question: str
    answer: str | None = None
    """None if the reply states none."""
    process: str = ""
    """The whole reply."""
    error: str | None = None
    """Why there is no whole reply."""
    confidence: Mark | None = None
    """None if it was not asked for, or not given."""
    guidelines_used: tuple[str, ...] = ()
    """With `confidence`, the ids of those that the reply names."""
    guidelines: tuple[str, ...] = optional(())
    """Those that it was given, if the guidebook selects them by question or they were asked for."""


class Answers(Tabular, list[AnsweredQuestion]):
    """A list of answers, in the order of their questions."""

    @property
    def summary(self) -> str:
        answered = [each for each in self if each.answer is not None]
        caption = f"Answered {len(answered):,} of {plural(len(self), 'row')}"
        counts = Counter(each.confidence for each in answered)
        marks = [f"{counts[mark]:,} {mark or 'unmarked'}" for mark in (*MARKS, None) if counts[mark]]
        return f"{caption}: {', '.join(marks)}." if any(counts) else f"{caption}."

    def _caption(self) -> str:
        return self.summary

    def _records(self) -> Iterator[dict[str, Any]]:
        return (each.model_dump() for each in self)


@progress_bars()
def ask(
    run: Run | str | Path,
    questions: Sequence[str],
    models: Models | None = None,
    concurrency: int = 8,
    *,
    confidence: bool = False,
    show_guidelines: bool = False,
    trust: bool = False,
    on_answer: Callable[[AnsweredQuestion], object] | None = None,
) -> Answers:
    """Answer with the guidebook as edited, as in `ask("runs/tickets", ["The printer is jammed."])[0].answer`.

    Args:
        models: in place of the run's own.
        confidence: have each answer marked sure, torn or uncovered, with the guidelines that it used.
        show_guidelines: give each answer the texts of the guidelines that its prompt held.
        trust: allow the server that someone else's run names.
        on_answer: called with each answer as it arrives, from any thread.
    """
    run = as_run(run)
    _check(run, questions)
    spec = (models or run.recipe.models).model
    require_trust(spec, trust=trust)
    whole, answering = run.edited, Models(model=spec)
    answering.check()

    def answer(position: int) -> AnsweredQuestion:
        book = whole.for_question(questions[position])
        with stage("ask", f"question {position + 1}"):
            answered = _answer(solver, book, questions[position])
        if show_guidelines or whole.select:
            answered.guidelines = tuple(rule.text for rule in book.guidelines)
        if on_answer:
            on_answer(answered)
        return answered

    with using(answering.build()[0]), session():
        solver = _solver(run, confidence)
        return Answers(parallel_map(answer, range(len(questions)), concurrency, "questions"))


def _solver(run: Run, confidence: bool) -> Solver:
    process, language = run.recipe.settings.process, run.edited.language
    return Solver(process=process, confidence=confidence, prompts=run.prompts, language=language)


def _answer(solver: Solver, book: Guidebook, question: str) -> AnsweredQuestion:
    try:
        said = answer_with(solver, book, question)
    except ExampleError as error:
        return AnsweredQuestion(question=question, error=str(error))
    if said.cut_off or not said.reply:
        error_text = CUT_OFF if said.cut_off else "the reply was empty"
        return AnsweredQuestion(question=question, process=said.reply, error=error_text)
    marks = {"confidence": said.confidence, "guidelines_used": said.guidelines_used} if solver.confidence else {}
    return AnsweredQuestion(question=question, answer=said.answer, process=said.reply, **marks)


def estimate_asking(
    run: Run | str | Path, questions: Sequence[str], models: Models | None = None, *, confidence: bool = False
) -> Usage:
    """What `ask` would take with an empty cache. It makes no call and needs no key."""
    run = as_run(run)
    _check(run, questions)
    distinct, solver = list(dict.fromkeys(questions)), _solver(run, confidence)
    book = run.edited.for_question(distinct[0] if distinct else "")
    prompt, ending = map(count_tokens, solver.frame((numbered(book) if confidence else book).prompt))
    read = prompt + ending + fmean(map(count_tokens, distinct[:: 1 + len(distinct) // _MEASURED] or [""]))
    lm = build_lm((models or run.recipe.models).model)
    return stage_of("ask", lm, len(distinct), read, reply_tokens(solver.process), 0 if run.edited.select else prompt)


def _check(run: Run, questions: Sequence[str]) -> None:
    require_prompt(run, "ask")
    if isinstance(questions, str):
        raise InputError('Give the questions as a list, as in ask(run, ["The printer is jammed."]).')
    if not all(question.strip() for question in questions):
        raise InputError('The question is empty. Give one, as in: fgt ask RUN "The printer is jammed."')
    run.check_prompt()


def judge(records: Sequence[tuple[str, str, str]], models: Models, concurrency: int = 8) -> Tally:
    """Have a model grade (question, prediction, target) records."""
    require_trust(models.teacher or models.model)
    judging = Models(model=models.teacher or models.model)
    judging.check()
    with using(judging.build()[0]), session():
        metric = build_metric("judge")
        return Tally.of(parallel_map(lambda record: metric(*record), records, concurrency, "replies"))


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
