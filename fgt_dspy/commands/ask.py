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
    from fgt_dspy.runs.sheets import AnswerSheet
    from fgt_dspy.runs.using import AnsweredQuestion

_NAMED = 10


@click.command("ask")
@options.trust_option
@options.run_argument
@click.argument("question", required=False)
@click.option("--data", metavar="FILE", help="Answer every row of this file, and print it as CSV with the answers.")
@click.option("--out", type=options.PATH, metavar="FILE", help="With --data, write the CSV to this file.")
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
    from fgt_dspy.runs.sheets import AnswerSheet, ask_file, check_replaceable, questions_in
    from fgt_dspy.runs.trust import require_trust
    from fgt_dspy.runs.using import ask, estimate_asking

    if (question is None) == (data is None):
        raise InputError('Give a question or a file: fgt ask RUN "The printer is jammed.", or fgt ask RUN --data FILE')
    _check_out(out, data)
    run = Run(run_path, trust=trust)
    require_prompt(run, "ask")
    chosen = models.resolve(run.recipe.models)
    if not dry_run:
        require_trust(chosen.model)  # Before standard input is read.
    source = None if data is None else questions_in(run, data, columns_for(run, columns))
    if source is None:
        questions = [sys.stdin.read() if question == "-" else question or ""]
    else:
        if out:
            check_replaceable(run, out, source)
        output.warn(source.warnings)
        questions = [line.input for line in source.lines if line.input]
    if dry_run:
        output.say_estimate(estimate_asking(run, questions, chosen), as_json, rows=len(questions), rounds=1)
        return
    given: dict[str, Any] = {
        "models": chosen,
        "concurrency": spending.threads(chosen),
        "show_guidelines": show_guidelines,
    }
    with spending.session() as calls:
        answered = ask(run, questions, **given)[0] if source is None else ask_file(run, source, **given)
    if isinstance(answered, AnswerSheet):
        _say_sheet(answered, out, as_json, calls.usage)
    else:
        _say_answer(answered, show_guidelines, as_json, calls.usage)


def _check_out(out: Path | None, data: str | None) -> None:
    if out is None:
        return
    if data is None:
        raise InputError("--out saves the answers to a file of questions. Add --data FILE, or drop --out.")
    if out.is_dir() or out.suffix.lower() in (".xlsx", ".xls", ".json", ".jsonl", ".parquet", ".tsv"):
        raise InputError(
            f"--out {out} cannot be used: the answers are written as CSV. Give a name such as answers.csv."
        )
    if out.exists() and Path(data).exists() and out.samefile(data):
        raise InputError(f"--out {out} would overwrite the questions. Give another name.")


def _say_answer(answered: "AnsweredQuestion", show_guidelines: bool, as_json: bool, usage: "Usage") -> None:
    if answered.error:
        raise FGTError(f"No answer: {answered.error.rstrip('.')}. Change the question, or the model or its settings.")
    if as_json:
        output.say_json(answered.model_dump() | usage.summary())
        return
    output.say(answered.process)
    if show_guidelines:
        output.say(f"\nIt was given {plural(len(answered.guidelines), 'guideline')}.", style="bold")
        for text in answered.guidelines:
            output.say(f"- {text}")


def _say_sheet(sheet: "AnswerSheet", out: Path | None, as_json: bool, usage: "Usage") -> None:
    from fgt_dspy.data import write_csv

    pairs = zip(sheet.source.lines, sheet.answers, strict=True)
    failed = [f"Row {line.row} has no answer: {each.error}." for line, each in pairs if line.input and each.error]
    output.warn(failed[:_NAMED] + [f"{len(failed) - _NAMED:,} more rows have no answer."] * (len(failed) > _NAMED))
    output.warn(
        f"The file's own column {old!r} is written as {new!r}."
        for old, new in zip(sheet.source.header, sheet.header, strict=False)
        if old != new
    )
    if out:
        sheet.write(out)
    if as_json:
        output.say_json({"answers": sheet.records()} | usage.summary())
        return
    if not out:
        write_csv(sys.stdout, map(visible, sheet.header), (map(visible, row) for row in sheet.rows()))
    output.note(output.spent(usage) + f" The answers are in {out}." * bool(out))
