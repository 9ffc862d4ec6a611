"""`fgt pick`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fgt_dspy.commands import options, output
from fgt_dspy.commands.eval import columns_for
from fgt_dspy.errors import InputError

if TYPE_CHECKING:
    from fgt_dspy.data import Columns


@click.command("pick")
@options.trust_option
@options.run_argument
@click.option("--data", required=True, metavar="FILE", help="The pool of unlabelled rows.")
@click.option("--rows", type=options.COUNT, default=100, show_default=True, help="How many rows to pick.")
@click.option("--out", type=options.PATH, metavar="FILE", help="Write them to this CSV or xlsx file.")
@click.option("--sample", type=options.COUNT, default=300, show_default=True, help="Random rows, for the estimate.")
@options.seed_option
@options.answering_options
def command(
    run_path: Path,
    data: str,
    out: Path | None,
    models: options.ModelChoice,
    columns: "Columns",
    spending: options.Spending,
    dry_run: bool,
    as_json: bool,
    trust: bool,
    **choice: Any,
) -> None:
    """Choose the rows most worth labelling.

    They are those that no guideline covers or settles, spread over different subjects. Once people have filled in the
    labels, the file goes straight into `fgt learn --from`. It also estimates how much of the pool is still uncovered.
    """
    from fgt_dspy.runs import Run, estimate_picking, pick
    from fgt_dspy.runs.programs import require_prompt

    if not (out or dry_run or as_json):
        raise InputError("Name the file for the picked rows, as in --out to-label.csv.")
    run = Run(run_path, trust=trust)
    require_prompt(run, "pick")
    chosen, columns = models.resolve(run.recipe.models), columns_for(run, columns)
    if dry_run:
        output.say_estimate(estimate_picking(run, data, columns, models=chosen, **choice), as_json, rounds=1)
        return
    with spending.session() as calls:
        picked = pick(run, data, columns, out=out, models=chosen, concurrency=spending.threads(chosen), **choice)
    if as_json:
        output.say_json({"picked": picked.rows, "coverage": picked.coverage._asdict()} | calls.usage.summary())
        return
    learning = shlex.join(["fgt", "learn", str(out), "--from", str(run_path), "--out", "NEW_RUN"])
    output.say(f"{picked.caption}\nFill in the column {picked.header[-1]!r} of {out}, then run: {learning}")
    output.note(output.spent(calls.usage))
