"""`fgt diff`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fgt_dspy.commands import options, output
from fgt_dspy.commands.eval import columns_for, tolerance_option
from fgt_dspy.text import plural, shorten

if TYPE_CHECKING:
    from fgt_dspy.runs.diffing import GuidelineChanges
    from fgt_dspy.runs.regressions import Flip

_SHOWN = 30

predictor_option = click.option("--predictor", metavar="NAME", help="For a compile, only this predictor.")


@click.command("diff")
@click.argument("a", type=options.PATH)
@click.argument("b", type=options.PATH)
@click.option("--fail-if-worse", is_flag=True, help="Exit with 1 unless B is shown to be within --tolerance of A.")
@tolerance_option("The drop in accuracy, in points, that --fail-if-worse must rule out.")
@click.option("--essential", metavar="FILE", help="Exit with 1 if B breaks any row of this file.")
@predictor_option
@options.column_options
@options.json_option
def command(a: Path, b: Path, as_json: bool, **asked: Any) -> None:
    """Compare two runs' guidelines, and the answers that flipped.

    Answers come from the runs' stored evaluations, on the rows that they share and did not learn from. No call
    is made. A check with next to nothing to compare exits with 2.
    """
    from fgt_dspy.evaluation import CheckFailedError
    from fgt_dspy.runs import Run, diff

    asked["columns"], failed = columns_for(Run(b), asked["columns"]), None
    try:
        found = diff(a, b, **asked)
    except CheckFailedError as error:
        found, failed = error.result, error
    if as_json:
        output.say_json(found.model_dump(mode="json"))
    else:
        for name, changes in (found.predictors or {"": found}).items():
            _say_changes(name, changes)
        if found.comparison and found.gate:
            test = found.comparison
            output.say(f"\n{b} fixed {test.fixed:,} and broke {test.broken:,} of {plural(test.n, 'answer')}.")
            _say_flips(found.flips)
            better = f"{b} is measurably better. " if test.verdict == "better" and found.gate.passed else ""
            output.say(f"{better}{found.gate}", style="bold")
        if asked["essential"] is not None:
            output.say(f"\nEssential rows broken: {len(found.essential_broken) or 'none'}.", style="bold")
            _say_flips(found.essential_broken)
        if found.notes:
            output.say("\n".join(["", *found.notes]))
    if failed:
        raise failed


def _say_changes(predictor: str, found: "GuidelineChanges") -> None:
    output.say(f"Guidelines{predictor and f' of {predictor}'}: {found.counts}.", style="bold")
    lines = [(after, f"~ {before}\n→ {after}", "yellow") for before, after in found.changed]
    lines += [(text, f"- {text}", "red") for text in found.removed]
    lines += [(text, f"+ {text}", "green") for text in found.added]
    for move in found.moved:
        origin = "in a new place" if move.before == move.after else f"from {move.before or 'no section'}"
        lines.append((move.text, f"> {move.text}  ({origin})", "cyan"))
    for heading in dict.fromkeys(["", *found.sections.values()]):
        own = [(line, colour) for text, line, colour in lines if found.sections.get(text, "") == heading]
        if heading and own:
            output.say(f"## {heading}", style="bold")
        for line, colour in own:
            output.say(line, style=colour)


def _say_flips(flips: "list[Flip]") -> None:
    rows = []
    for flip in flips[:_SHOWN]:
        answers = (shorten(text or "(none)", 24) for text in (flip.label, flip.before, flip.after))
        rows.append(("fixed" if flip.fixed else "broke", flip.row, flip.excerpt, *answers))
    if rows:
        output.table(("", "Row", "Question", "Label", "Before", "After"), rows, text_columns=(0, 2, 3, 4, 5))
    if len(flips) > _SHOWN:
        output.say(f"and {len(flips) - _SHOWN:,} more, which --json lists")
