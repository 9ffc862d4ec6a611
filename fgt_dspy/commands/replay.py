"""`fgt replay`."""

from pathlib import Path

import click

from fgt_dspy.commands import options, output


@click.command("replay")
@options.run_argument
@click.option("--out", type=options.PATH, metavar="DIR", help="Also write the recomputed run here.")
@options.concurrency_option
@options.json_option
def command(run_path: Path, out: Path | None, concurrency: int | None, as_json: bool) -> None:
    """Recompute a run from its journal, and compare.

    It needs no network, key, cache, model weights or data file. It exits with 1 if the result differs.
    """
    from fgt_dspy import runs
    from fgt_dspy.lm import session

    with output.progress_bars(), session() as calls:
        replayed = runs.replay_run(runs.Run(run_path, finished=False), out, concurrency or 8)
    if as_json:
        output.say_json(replayed.model_dump() | calls.usage.summary())
    else:
        output.table(
            ("File", "Replayed"),
            [(name, "same" if same else "DIFFERENT") for name, same in replayed.compared.items()],
            text_columns=(0, 1),
        )
        verdict = "Identical" if replayed.identical else "Not identical"
        answered = f"{calls.usage.cached.calls:,} calls were answered from the journal, and none was sent."
        output.say("\n".join(["", *replayed.notes, f"{verdict}. {answered}"]))
    click.get_current_context().exit(0 if replayed.identical else 1)
