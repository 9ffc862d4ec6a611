"""`fgt review`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fgt_dspy.commands import options, output
from fgt_dspy.commands.diff import predictor_option
from fgt_dspy.errors import InputError
from fgt_dspy.text import plural

if TYPE_CHECKING:
    from fgt_dspy.runs.reviewing import Review


@click.command("review")
@options.run_argument
@click.option("--out", type=options.PATH, metavar="FILE", help="Write the sheet to this xlsx or CSV file.")
@click.option("--apply", type=options.PATH, metavar="FILE", help="Put this sheet's decisions into guidelines.txt.")
@click.option("--dry-run", is_flag=True, help="With --apply, only show what would change.")
@click.option("--encoding", metavar="NAME", help="With --apply, that of a CSV file. By default it is detected.")
@predictor_option
@options.json_option
def command(
    run_path: Path,
    out: Path | None,
    apply: Path | None,
    dry_run: bool,
    encoding: str | None,
    predictor: str | None,
    as_json: bool,
) -> None:
    """Have an expert review the guidelines in a spreadsheet.

    Each guideline gets a decision: keep, pin, edit (with its new text), reject, or none. No model is called.
    """
    from fgt_dspy.runs import Run
    from fgt_dspy.runs.reviewing import SUSPECTS_SHEET, apply_review, review

    if apply and not (out and options.typed("out")):
        found = apply_review(run_path, apply, predictor=predictor, dry_run=dry_run, encoding=encoding)
        _say_review(found, as_json)
        if found.relabelled and not as_json:
            learning = ["fgt", "learn", str(apply), "--sheet", SUSPECTS_SHEET, "--from", str(run_path)]
            how = (
                "Correct the training set too."
                if Run(run_path).is_program
                else f"Run: {shlex.join(learning)} --out NEW_RUN"
            )
            output.say(f"The second sheet corrects {plural(found.relabelled, 'label')}, not yet learned. {how}")
        return
    if apply or out is None or (dry_run and options.typed("dry_run")):
        raise InputError("Write a sheet with --out review.xlsx, or else take one back with --apply review.xlsx.")
    sheet = review(run_path, out, predictor=predictor)
    if as_json:
        output.say_json({"file": str(out), "guidelines": len(sheet.rows), "suspects": sheet.suspects})
        return
    output.say(sheet.summary)
    output.say(f"Once it is filled in, run: {shlex.join(['fgt', 'review', str(run_path), '--apply', str(out)])}")


def _say_review(found: "Review", as_json: bool) -> None:
    output.warn(found.warnings)
    if as_json:
        changes = [each._asdict() for each in found.changes]
        comments = [{"row": row, "comment": text} for row, text in found.comments.items()]
        output.say_json(
            {"applied": found.applied, "changes": changes, "comments": comments, "relabelled": found.relabelled}
        )
        return
    for each in found.changes:
        output.say(f"Row {each.row}: {each.decision} {each.predictor}".rstrip(), style="bold")
        if each.decision == "pin":
            output.say(f"  ! {each.old}")
            continue
        if each.old:
            output.say(f"  - {each.old}", style="red")
        if each.new:
            output.say(f"  + {each.new}", style="green")
    for row, text in found.comments.items():
        output.say(f"Comment on row {row}: {text}")
    output.say(found.summary)
