"""`fgt review`."""

import shlex
from pathlib import Path
from typing import Any

import click

from fgt_dspy.commands import options, output
from fgt_dspy.commands.diff import predictor_option
from fgt_dspy.errors import InputError


@click.command("review")
@options.run_argument
@click.option("--out", type=options.PATH, metavar="FILE", help="Write the sheet to this xlsx or CSV file.")
@click.option("--apply", type=options.PATH, metavar="FILE", help="Put this sheet's decisions into guidelines.txt.")
@click.option("--dry-run", is_flag=True, help="With --apply, only show what would change.")
@click.option("--encoding", metavar="NAME", help="With --apply, that of a CSV file. By default it is detected.")
@predictor_option
@options.json_option
def command(run_path: Path, out: Path | None, apply: Path | None, as_json: bool, **applying: Any) -> None:
    """Have an expert review the guidelines in a spreadsheet.

    Each guideline gets a decision: keep, pin, edit (with its new text), reject, or none. No model is called.
    """
    from fgt_dspy.runs.reviewing import SUSPECTS_SHEET, apply_review, review

    if out and not (apply or applying["dry_run"]):
        sheet = review(run_path, out, predictor=applying["predictor"])
        if as_json:
            output.say_json({"guidelines": sheet.rows})
        else:
            output.say(f"{sheet.caption} Once it is filled in, give it to --apply.")
        return
    if not apply or options.typed("out"):
        raise InputError("Write a sheet with --out review.xlsx, or else take one back with --apply review.xlsx.")
    found = apply_review(run_path, apply, **applying)
    if as_json:
        changes = [each._asdict() for each in found.changes]
        output.say_json({"changes": changes, "comments": found.comments})
        return
    for each in found.changes:
        output.say(f"Row {each.row}, {each.decision}: {each.old}")
        if each.decision == "edit":
            output.say(f"  becomes: {each.new}", style="green")
    for row, text in found.comments.items():
        output.say(f"Comment on row {row}: {text}")
    output.say(found.caption)
    if apply.suffix.lower() == ".xlsx":
        learning = shlex.join(["fgt", "learn", str(apply), "--sheet", SUSPECTS_SHEET, "--from", str(run_path)])
        output.say(f"To learn any labels that its second sheet corrects, run: {learning} --out NEW_RUN")
