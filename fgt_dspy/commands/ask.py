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
    from fgt_dspy.runs.using import AnswerSheet


@click.command("ask")
@options.trust_option
@options.run_argument
@click.argument("question", required=False)
@click.option("--data", metavar="FILE", help="Answer every row of this file, and print it as CSV with the answers.")
@click.option("--out", type=options.PATH, metavar="FILE", help="With --data, write the CSV to this file.")
@click.option("--limit", type=options.COUNT, metavar="N", help="With --data, answer a seeded sample of N rows.")
@options.seed_option
@click.option("--confidence", is_flag=True, help="Mark each answer sure, torn or uncovered, with the guidelines used.")
@click.option("--show-guidelines", is_flag=True, help="Also give the guidelines that each answer was given.")
@options.answering_options
def command(
    run_path: Path,
    question: str | None,
    data: str | None,
    out: Path | None,
    limit: int | None,
    seed: int,
    models: options.ModelChoice,
    columns: "Columns",
    spending: options.Spending,
    dry_run: bool,
    as_json: bool,
    trust: bool,
    **asking: Any,
) -> None:
    """Answer with a run's prompt.

    QUESTION is the text, or - for standard input. A file is read with the run's own columns. Once people have corrected
    its answers, it can go straight into `fgt learn --from`.
    """
    from fgt_dspy.runs import Run
    from fgt_dspy.runs.programs import require_prompt
    from fgt_dspy.runs.trust import require_trust
    from fgt_dspy.runs.using import ask, ask_file, estimate_asking, questions_in

    if (question is None) == (data is None):
        raise InputError('Give a question or a file: fgt ask RUN "The printer is jammed.", or fgt ask RUN --data FILE')
    if out and data is None:
        raise InputError("--out saves the answers to a file of questions. Add --data FILE, or drop --out.")
    run = Run(run_path, trust=trust)
    require_prompt(run, "ask")
    chosen = models.resolve(run.recipe.models)
    if not dry_run:
        require_trust(chosen.model)  # Before standard input is read.
    questions, columns = [sys.stdin.read() if question == "-" else question or ""], columns_for(run, columns)
    if dry_run:
        if data is not None:
            questions = [line.input for line in questions_in(run, data, columns, limit, seed).lines if line.input]
        usage = estimate_asking(run, questions, chosen, confidence=asking["confidence"])
        output.say_estimate(usage, as_json, rows=len(questions), rounds=1)
        return
    asking.update(models=chosen, concurrency=spending.threads(chosen))
    if data is not None:
        with spending.session() as calls:
            sheet = ask_file(run, data, columns, out=out, limit=limit, seed=seed, **asking)
        _say_sheet(sheet, out, as_json, calls.usage)
        if not as_json:
            output.note(output.spent(calls.usage))
        if all(each.error for each in sheet.answers):
            raise FGTError("No row was answered. Check the rows, or change the model or its settings.")
        return
    with spending.session() as calls:
        (said,) = ask(run, questions, **asking)
    if said.error:
        raise FGTError(f"No answer: {said.error.rstrip('.')}. Change the question, or the model or its settings.")
    if as_json:
        output.say_json(said.model_dump() | calls.usage.summary())
        return
    output.say(said.process)
    for used in said.guidelines_used:
        output.say(f"Used: [{used}] {run.edited.find(used).text}", style="dim")
    if asking["show_guidelines"]:
        output.say(f"\nIt was given {plural(len(said.guidelines), 'guideline')}.", style="bold")
        output.say("\n".join(f"- {text}" for text in said.guidelines))


def _say_sheet(sheet: "AnswerSheet", out: Path | None, as_json: bool, usage: "Usage") -> None:
    from fgt_dspy.data import write_csv

    if as_json:
        pairs = zip(sheet.source.lines, sheet.answers, strict=True)
        answers = [said.model_dump() | {"row": line.row, "cells": line.cells} for line, said in pairs]
        output.say_json({"answers": answers} | usage.summary())
    elif out:
        output.note(f"{sheet.caption} The answers are in {out}.")
    else:
        write_csv(sys.stdout, map(visible, sheet.header), (map(visible, row.values()) for row in sheet.rows))
        output.note(sheet.caption)
