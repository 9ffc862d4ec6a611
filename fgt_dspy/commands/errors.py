"""`fgt errors`."""

from pathlib import Path

import click

from fgt_dspy.commands import options, output
from fgt_dspy.commands.diff import predictor_option
from fgt_dspy.errors import InputError
from fgt_dspy.text import plural


@click.command("errors")
@options.run_argument
@click.option("--label", metavar="NAME", help="List only the rows that miss or wrongly give this label or field.")
@predictor_option
@click.option("--suspects", type=options.PATH, metavar="FILE", help="Save labels that look wrong as a CSV to correct.")
@click.option("--with-wrong", is_flag=True, help="Put every row that is still wrong in that CSV too.")
@click.option("--all", "everything", is_flag=True, help="List every row in full, not 10 in short.")
@options.json_option
def command(
    run_path: Path,
    label: str | None,
    predictor: str | None,
    suspects: Path | None,
    with_wrong: bool,
    everything: bool,
    as_json: bool,
) -> None:
    """List what the latest evaluation still gets wrong, and what the guidelines fixed and broke.

    The commonest confusions and the weakest labels come first. No model is called.
    """
    from fgt_dspy.commands.listing import Listing
    from fgt_dspy.runs import Run, analyse_errors, predictors_of, save_suspects
    from fgt_dspy.runs.error_analysis import latest

    if with_wrong and not suspects:
        raise InputError("--with-wrong adds rows to a file. Name it, as in --suspects to-correct.csv.")
    run = Run(run_path)
    if not suspects:
        found = analyse_errors(run, predictor, label=label)
        if as_json:
            output.say_json(found.model_dump(mode="json"))
        else:
            Listing(everything).errors(found)
        return
    analysis: dict[str, object] = {"wrong": [], "confusions": []}
    if latest(predictors_of(run)):  # Learning doubts labels too, and those can be saved before any evaluation.
        analysis = analyse_errors(run, predictor, label=label).model_dump(mode="json")
    rows = save_suspects(run, suspects, with_wrong=with_wrong)
    (output.note if as_json else output.say)(f"Saved {plural(len(rows), 'row')} in {suspects}.")
    if not rows:
        output.note("No label looks wrong. --with-wrong saves any rows that are still wrong.")
    elif not run.is_program and {row.input for row in rows} <= {row.input for row in run.examples.test}:
        output.note(f"All are held-out rows. Correct them, and add them to your next `fgt learn --from {run.path}`.")
    elif not run.is_program:
        output.note(f"Correct the labels, then: fgt learn {suspects} --from {run.path} --out NEW")
    if any(row.cause == "wrong" for row in rows):
        output.note("Test rows that you correct or learn from stop being a fair test. Measure on fresh rows next.")
    if as_json:
        output.say_json(analysis | {"suspects": [row.model_dump() for row in rows], "file": str(suspects)})
