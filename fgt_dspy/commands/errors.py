"""`fgt errors`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fgt_dspy.commands import listing, options, output
from fgt_dspy.commands.diff import predictor_option
from fgt_dspy.errors import InputError
from fgt_dspy.text import plural, shorten

if TYPE_CHECKING:
    from fgt_dspy.runs import Run
    from fgt_dspy.runs.answered_rows import AnsweredRow
    from fgt_dspy.runs.error_analysis import ErrorAnalysis

_SHOWN = 10


@click.command("errors")
@options.run_argument
@click.option("--label", metavar="NAME", help="List only the rows that miss or wrongly give this label or field.")
@click.option("--model", metavar="NAME", help="Take the answers of this model, not the run's own.")
@predictor_option
@click.option(
    "--suspects", type=options.PATH, metavar="FILE", help="Save the labels that look wrong as a CSV to correct."
)
@click.option("--with-wrong", is_flag=True, help="Put every row that is still wrong in that CSV too.")
@click.option("--all", "everything", is_flag=True, help=f"List every row in full, not the first {_SHOWN} in short.")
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
    from fgt_dspy.runs import Run, evaluations_of
    from fgt_dspy.runs.error_analysis import analyse_errors, latest
    from fgt_dspy.runs.programs import predictors_of

    if with_wrong and not suspects:
        raise InputError("--with-wrong adds rows to a file. Name it, as in --suspects to-correct.csv.")
    model = model if options.typed("model") else None  # FGT_MODEL is the default for new runs, and no filter.
    run = Run(run_path)
    # Learning doubts labels too, and those can be saved before any evaluation.
    parts = predictors_of(run)
    is_untested = suspects and not latest(parts, {name: evaluations_of(part) for name, part in parts.items()})
    found = None if is_untested else analyse_errors(run, predictor, label=label, model=model)
    if found and not (as_json or suspects):
        _say(found, None if everything else _SHOWN)
    saved = _save(run, suspects, with_wrong, model, as_json) if suspects else {}
    if as_json:
        output.say_json((found.model_dump(mode="json") if found else {"wrong": [], "confusions": []}) | saved)


def _save(run: "Run", path: Path, with_wrong: bool, model: str | None, as_json: bool) -> dict[str, object]:
    from fgt_dspy.runs.suspects import FAIR_TEST, save_suspects

    rows = save_suspects(run, path, with_wrong=with_wrong, model=model)
    (output.note if as_json else output.say)(f"Saved {plural(len(rows), 'row')} in {path}.")
    if not rows:
        hint = "" if with_wrong else " --with-wrong saves the rows that are still wrong."
        output.note(f"No label looks wrong.{hint}")
    elif not run.is_program and {row.input for row in rows} <= {row.input for row in run.examples.test}:
        output.note(
            "All are held-out rows, which are never learned from. Correct the labels, and add the rows to your next "
            f"file for `fgt learn --from {run.path}`: it tests on the new labels."
        )
    elif not run.is_program:
        output.note(f"Correct the labels, then: fgt learn {path} --from {run.path} --out NEW")
    if any(row.cause == "wrong" for row in rows):
        output.note(FAIR_TEST)
    return {"suspects": [row.model_dump() for row in rows], "file": str(path)}


def _say(found: "ErrorAnalysis", most: int | None) -> None:
    output.warn(found.caveats)
    output.say(f"{found.headline} {found.pattern}".strip(), style="bold")
    output.say(f"Answered by {found.model}.")
    if found.worth_listing:
        header = ["Field", "Label", "Answer", "Rows"]
        rows = [[each.field or "(all)", *map(shorten, found.sides(each)), each.count] for each in found.worth_listing]
        first = 0 if found.kind.name == "json" else 1
        _table("Confusions, commonest first", header[first:], [row[first:] for row in rows], most)
    if found.wrong and found.labels:
        name, score = found.score_names
        scores = [
            [shorten(each.name), each.rows, len(each.missed), len(each.added), found.score_text(each)]
            for each in found.labels
        ]
        _table(f"{name}s, weakest first", [name, "Rows", "Missed", "Given by mistake", score], scores, most, 1)
    for title, listed in (("Still wrong", found.wrong), ("Broken", found.broken), ("Fixed", found.fixed)):
        listing.section(title, [_row(row, whole=most is None) for row in listed], most)


def _table(title: str, header: list[str], rows: Sequence[Sequence[object]], most: int | None, texts: int = -1) -> None:
    output.say(f"\n{title}", style="bold")
    output.table(header, rows[:most], text_columns=range(len(header))[:texts])
    listing.say_rest(len(rows), most)


def _row(row: "AnsweredRow", *, whole: bool) -> list[str]:
    def cut(text: str | None, width: int) -> str:
        return shorten(text, len(text) if whole else width) if text else "(none)"

    answers = f"Label: {cut(row.label, 100)}   Answer: {cut(row.answer or row.left_out, 100)}"
    if row.confidence:
        answers += f" ({row.confidence})"
    if row.working_before is not None:
        answers += f"   With the task alone: {cut(row.answer_before, 60)}"
    lines = [
        f"{row.place}: {cut(row.input if whole else row.excerpt, 200)}",
        answers,
        f"Working: {cut(row.working, 300)}",
    ]
    title, rules = row.leads
    if rules:
        lines.append(f"{title}:")
        lines += [f"  [{each.id}] {cut(each.text, 160)}{'' if each.given else ' (not given)'}" for each in rules]
    if row.selected:
        lines.append(f"Given: {' '.join(f'[{each.id}]' for each in row.selected)}")
    return lines
