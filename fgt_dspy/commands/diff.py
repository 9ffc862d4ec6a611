"""`fgt diff`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from fgt_dspy.commands import options, output
from fgt_dspy.commands.eval import columns_for
from fgt_dspy.text import plural, shorten

if TYPE_CHECKING:
    from fgt_dspy.data import Columns
    from fgt_dspy.runs.diffing import GuidelineChanges
    from fgt_dspy.runs.regressions import Flip

_SHOWN = 30

predictor_option = click.option("--predictor", metavar="NAME", help="For a compile, only this predictor.")


@click.command("diff")
@click.argument("a", type=options.PATH)
@click.argument("b", type=options.PATH)
@click.option("--fail-if-worse", is_flag=True, help="Exit with 1 if B is measurably worse than A.")
@click.option("--essential", metavar="FILE", help="Exit with 1 if B breaks any row of this file.")
@predictor_option
@options.column_options
@options.json_option
def command(
    a: Path,
    b: Path,
    fail_if_worse: bool,
    essential: str | None,
    predictor: str | None,
    columns: "Columns",
    as_json: bool,
) -> None:
    """Compare two runs' guidelines, and the answers that flipped.

    Answers come from the runs' stored evaluations, on the rows that they share. No call is made. A check with too
    little to compare exits with 2.
    """
    from fgt_dspy.evaluation import CheckFailedError
    from fgt_dspy.runs import Run, diff
    from fgt_dspy.runs.regressions import how_to_evaluate

    old, new, failed = Run(a), Run(b), None
    columns = columns_for(new, columns)
    try:
        found = diff(old, new, fail_if_worse=fail_if_worse, essential=essential, columns=columns, predictor=predictor)
    except CheckFailedError as error:
        found, failed = error.result, error
    if as_json:
        output.say_json(found.model_dump(mode="json"))
    else:
        for name, changes in (found.predictors or {"": found}).items():
            _say_changes(name, changes)
        if test := found.comparison:
            moved = f"{b} fixed {test.fixed} and broke {test.broken} of {plural(test.n, 'answer')}"
            output.say(f"\n{moved}: {test.verdict} (p = {test.p_value:.2g}).", style="bold")
            _say_flips(found.flips)
        else:
            output.say(f"\nThe runs, as they stand, share no evaluated rows. {how_to_evaluate(old, new)}")
        if essential is not None:
            output.say(f"\nEssential rows broken: {len(found.essential_broken) or 'none'}.", style="bold")
            _say_flips(found.essential_broken)
        if found.notes:
            output.say("\n".join(["", *found.notes]))
    if failed:
        raise failed


def _say_changes(predictor: str, found: "GuidelineChanges") -> None:
    counts = f"{len(found.changed)} changed, {len(found.removed)} removed, {len(found.added)} added"
    output.say(f"Guidelines{predictor and f' of {predictor}'}: {len(found.same)} the same, {counts}.", style="bold")
    for before, after in found.changed:
        output.say(f"~ {before}\n→ {after}", style="yellow")
    for mark, texts, colour in (("-", found.removed, "red"), ("+", found.added, "green")):
        for text in texts:
            output.say(f"{mark} {text}", style=colour)


def _say_flips(flips: "list[Flip]") -> None:
    rows = [
        (
            "fixed" if flip.fixed else "broke",
            shorten(flip.question, 60),
            *(shorten(text or "(none)", 24) for text in (flip.label, flip.before, flip.after)),
        )
        for flip in flips[:_SHOWN]
    ]
    if rows:
        output.table(("", "Question", "Label", "Before", "After"), rows, text_columns=range(5))
    if len(flips) > _SHOWN:
        output.say(f"and {len(flips) - _SHOWN:,} more, which --json lists")
