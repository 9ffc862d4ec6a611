"""`fgt errors`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from fgt_dspy.commands import listing, options, output
from fgt_dspy.commands.diff import predictor_option
from fgt_dspy.errors import InputError
from fgt_dspy.text import plural

if TYPE_CHECKING:
    from fgt_dspy.runs import Run
    from fgt_dspy.runs.error_analysis import ErrorAnalysis


@click.command("errors")
@options.run_argument
@click.option("--label", metavar="NAME", help="List only the rows that miss or wrongly give this label or field.")
@click.option("--model", metavar="NAME", help="Take the answers of this model, not the run's own.")
@predictor_option
@click.option("--suspects", type=options.PATH, metavar="FILE", help="Save labels that look wrong as a CSV to correct.")
@click.option("--with-wrong", is_flag=True, help="Put every row that is still wrong in that CSV too.")
@click.option("--all", "everything", is_flag=True, help=f"List every row in full, not {listing.SHOWN} in short.")
@options.json_option
def command(
    run_path: Path,
    label: str | None,
    model: str | None,
    predictor: str | None,
    suspects: Path | None,
    with_wrong: bool,
    everything: bool,
    as_json: bool,
) -> None:
    """List what the latest evaluation still gets wrong, and what the guidelines fixed and broke.

    The commonest confusions and the weakest labels come first. No model is called.
    """
    from fgt_dspy.runs import Run, evaluations_of, predictors_of
    from fgt_dspy.runs.error_analysis import analyse_errors, latest

    if with_wrong and not suspects:
        raise InputError("--with-wrong adds rows to a file. Name it, as in --suspects to-correct.csv.")
    model = model if options.typed("model") else None  # FGT_MODEL is the default for new runs, and no filter.
    run = Run(run_path)
    # Learning doubts labels too, and those can be saved before any evaluation.
    parts = predictors_of(run)
    is_untested = suspects and not latest(parts, {name: evaluations_of(part) for name, part in parts.items()})
    found = None if is_untested else analyse_errors(run, predictor, label=label, model=model)
    if found and not (as_json or suspects):
        _say(found, everything)
    saved = _save(run, suspects, with_wrong, model, as_json) if suspects else {}
    if as_json:
        output.say_json((found.model_dump(mode="json") if found else {"wrong": [], "confusions": []}) | saved)


def _save(run: "Run", path: Path, with_wrong: bool, model: str | None, as_json: bool) -> dict[str, object]:
    from fgt_dspy.runs.suspects import save_suspects

    rows = save_suspects(run, path, with_wrong=with_wrong, model=model)
    (output.note if as_json else output.say)(f"Saved {plural(len(rows), 'row')} in {path}.")
    if not rows:
        output.note("No label looks wrong. --with-wrong saves any rows that are still wrong.")
    elif not run.is_program and {row.input for row in rows} <= {row.input for row in run.examples.test}:
        output.note(f"All are held-out rows. Correct them, and add them to your next `fgt learn --from {run.path}`.")
    elif not run.is_program:
        output.note(f"Correct the labels, then: fgt learn {path} --from {run.path} --out NEW")
    if any(row.cause == "wrong" for row in rows):
        output.note("Test rows that you correct or learn from stop being a fair test. Measure on fresh rows next.")
    return {"suspects": [row.model_dump() for row in rows], "file": str(path)}


def _say(found: "ErrorAnalysis", everything: bool) -> None:
    from fgt_dspy.report.display import Privacy
    from fgt_dspy.report.entries import Link
    from fgt_dspy.report.mistakes import EDITED, tables_of, tested_rows

    output.warn([] if found.current else [EDITED])
    output.say(found.headline, style="bold")
    output.say(f"Answered by {found.model}.")
    for table in tables_of(found, Privacy()):
        output.say(f"\n{table.title}", style="bold")
        output.table(table.header, table.rows[: None if everything else listing.SHOWN], text_columns=range(table.texts))
        listing.say_rest(len(table.rows), everything=everything)
    lists = tested_rows(found, lambda rule: Link(f"[{rule.id}] {rule.text}{'' if rule.given else ' (not given)'}"))
    for name, entries in lists.items():
        listing.section("Still wrong" if name == "wrong" else name.capitalize(), entries, everything=everything)
