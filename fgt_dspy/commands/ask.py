"""`fgt ask`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fgt_dspy.commands import options, output
from fgt_dspy.commands.eval import columns_for
from fgt_dspy.errors import FGTError, InputError
from fgt_dspy.text import plural, visible

if TYPE_CHECKING:
    from fgt_dspy.data import Columns
    from fgt_dspy.lm import Usage
    from fgt_dspy.runs import Run
    from fgt_dspy.runs.sheets import AnswerSheet
    from fgt_dspy.runs.using import AnsweredQuestion

_NAMED = 10


@click.command("ask")
@options.trust_option
@options.run_argument
@click.argument("question", required=False)
@click.option("--data", metavar="FILE", help="Answer every row of this file, and print it as CSV with the answers.")
@click.option("--out", type=options.PATH, metavar="FILE", help="With --data, write the CSV to this file.")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="With --data, answer a seeded sample of N rows.")
@options.seed_option
@click.option("--confidence", is_flag=True, help="Mark each answer sure, torn or uncovered, with the guidelines used.")
@click.option("--show-guidelines", is_flag=True, help="Also give the guidelines that each answer was given.")
@options.model_options
@options.column_options
@options.spending_options
@options.dry_run_option
@options.json_option
def command(
    run_path: Path,
    question: str | None,
    data: str | None,
    out: Path | None,
    limit: int | None,
    seed: int,
    confidence: bool,
    show_guidelines: bool,
    models: options.ModelChoice,
    columns: "Columns",
    spending: options.Spending,
    dry_run: bool,
    as_json: bool,
    trust: bool,
) -> None:
    """Answer with a run's prompt.

    QUESTION is the text, or - for standard input. A file is read with the run's own columns. Once people have corrected
    its answers, it can go straight into `fgt learn --from`.
    """
    from fgt_dspy.runs import Run
    from fgt_dspy.runs.programs import require_prompt
    from fgt_dspy.runs.sheets import ask_file, questions_in
    from fgt_dspy.runs.trust import require_trust
    from fgt_dspy.runs.using import ask, estimate_asking

    if (question is None) == (data is None):
        raise InputError('Give a question or a file: fgt ask RUN "The printer is jammed.", or fgt ask RUN --data FILE')
    if out and data is None:
        raise InputError("--out saves the answers to a file of questions. Add --data FILE, or drop --out.")
    run = Run(run_path, trust=trust)
    require_prompt(run, "ask")
    chosen = models.resolve(run.recipe.models)
    if not dry_run:
        require_trust(chosen.model)  # Before standard input is read.
    if question == "-":
        question = sys.stdin.read()
    columns = columns_for(run, columns)
    if dry_run:
        questions = [question or ""]
        if data is not None:
            questions = [line.input for line in questions_in(run, data, columns, limit, seed).lines if line.input]
        usage = estimate_asking(run, questions, chosen, confidence=confidence)
        output.say_estimate(usage, as_json, rows=len(questions), rounds=1)
        return
    given: dict[str, Any] = {
        "models": chosen,
        "concurrency": spending.threads(chosen),
        "confidence": confidence,
        "show_guidelines": show_guidelines,
    }
    if data is None:
        with spending.session() as calls:
            (answered,) = ask(run, [question or ""], **given)
        _say_answer(answered, run, show_guidelines, as_json, calls.usage)
        return

    def say_stopped(sheet: "AnswerSheet") -> None:
        if not spending.batch_dir:  # Which prints the files that it waits for.
            _say_sheet(sheet, out, as_json, calls.usage)

    with spending.session() as calls:
        sheet = ask_file(run, data, columns, out=out, limit=limit, seed=seed, on_stop=say_stopped, **given)
    _say_sheet(sheet, out, as_json, calls.usage)
    if not as_json:
        output.note(output.spent(calls.usage))
    if all(each.error for each in sheet.answers):
        raise FGTError("No row was answered. Check the rows, or change the model or its settings.")


def _say_answer(answered: "AnsweredQuestion", run: "Run", show_guidelines: bool, as_json: bool, usage: "Usage") -> None:
    if answered.error:
        raise FGTError(f"No answer: {answered.error.rstrip('.')}. Change the question, or the model or its settings.")
    if as_json:
        output.say_json(answered.model_dump() | usage.summary())
        return
    output.say(answered.process)
    if answered.guidelines_used:
        output.say(f"\nIt says that it used {plural(len(answered.guidelines_used), 'guideline')}.", style="bold")
        for used in answered.guidelines_used:
            output.say(f"[{used}] {run.edited.find(used).text}")
    if show_guidelines:
        output.say(f"\nIt was given {plural(len(answered.guidelines), 'guideline')}.", style="bold")
        for text in answered.guidelines:
            output.say(f"- {text}")


def _say_sheet(sheet: "AnswerSheet", out: Path | None, as_json: bool, usage: "Usage") -> None:
    from fgt_dspy.data import write_csv
    from fgt_dspy.runs.sheets import NOT_ASKED

    failed = [
        f"Row {line.row} has no answer: {each.error}."
        for line, each in zip(sheet.source.lines, sheet.answers, strict=True)
        if line.input and each.error not in (None, NOT_ASKED)
    ]
    output.warn(failed[:_NAMED])
    if len(failed) > _NAMED:
        output.warn([f"{len(failed) - _NAMED:,} more rows have no answer."])
    output.warn(
        f"The file's own column {old!r} is written as {new!r}."
        for old, new in zip(sheet.source.header, sheet.header, strict=False)
        if old != new
    )
    if as_json:
        output.say_json({"answers": sheet.records()} | usage.summary())
    elif out:
        output.note(f"{sheet.answers.summary} The answers are in {out}.")
    else:
        write_csv(sys.stdout, map(visible, sheet.header), (map(visible, row) for row in sheet.rows()))
        output.note(sheet.answers.summary)
