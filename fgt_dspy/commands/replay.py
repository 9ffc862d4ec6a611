"""`fgt replay`."""

from pathlib import Path

import click

from fgt_dspy.commands import options, output


@click.command("replay")
@options.run_argument
@click.option("--out", type=options.PATH, metavar="DIR", help="Also write the run here.")
@options.concurrency_option
@options.json_option
def command(run_path: Path, out: Path | None, concurrency: int | None, as_json: bool) -> None:
    """Recompute a run from its journal, and compare.

    It needs no network, key, cache, model weights or data file. A compile, or an older run that today's method would
    learn otherwise, is checked against its journal instead. It exits with 1 if it finds a difference.
    """
    from fgt_dspy import runs
    from fgt_dspy.lm import session

    with session() as calls:
        replayed = runs.replay_run(run_path, out, concurrency or 8)
    if as_json:
        output.say_json(replayed.model_dump() | {"followed": len(replayed.audited)} | calls.usage.summary())
    else:
        rows = [
            (name, "audited" if name in replayed.audited else "recomputed", "same" if same else "DIFFERENT")
            for name, same in replayed.compared.items()
        ]
        output.table(("File", "How", "Result"), rows, text_columns=(0, 1, 2))
        output.say(f"\n{replayed}")
        if replayed.recomputed:
            output.say(f"{calls.usage.cached.calls:,} calls were answered from the journal, and none was sent.")
    click.get_current_context().exit(0 if replayed.identical else 1)
