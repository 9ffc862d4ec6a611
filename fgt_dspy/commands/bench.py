"""`fgt bench`."""

from pathlib import Path
from typing import Any

import click

from fgt_dspy.commands import options, output
from fgt_dspy.commands.eval import METHOD_NAMES, names


@click.group("bench")
def command() -> None:
    """Run the paper's experiments."""


@command.command("bbh")
@click.option("--tasks", type=names, metavar="A,B", help="Tasks, or the groups math, logic and context. Default: all.")
@click.option("--data-dir", type=options.PATH, help="A checkout of BIG-Bench Hard. Without it, BBH is downloaded.")
@click.option("--out", type=options.PATH, default="runs/bbh", show_default=True, help="The folder to make or resume.")
@click.option("--methods", type=names, metavar="A,B", help=f"By default, the paper's. Any of {METHOD_NAMES}.")
@click.option("--score/--no-score", default=None, help="Table 5 and Figure 8. On unless --methods is given.")
@click.option("--limit", type=options.COUNT, metavar="N", help="Take N rows of each task, before the split.")
@options.seed_option
@click.option("--seeds", type=options.COUNT, default=1, metavar="N", help="Test N times with new shots and samples.")
@options.model_options
@options.settings_options
@options.spending_options
@options.dry_run_option
@options.json_option
def bbh(
    tasks: list[str] | None,
    data_dir: Path | None,
    out: Path,
    models: options.ModelChoice,
    settings: options.SettingsChoice,
    spending: options.Spending,
    dry_run: bool,
    as_json: bool,
    **design: Any,
) -> None:
    """Tables 1 to 7 and Figure 8, on BIG-Bench Hard.

    A quarter of each task's rows train, and the rest test. The tables are written as Markdown, CSV and JSON, with the
    paper's figures beside ours. The same command again resumes.
    """
    from fgt_dspy.bench.results import Setup
    from fgt_dspy.bench.running import estimate_bench, load_tasks, run_bench
    from fgt_dspy.bench.tables import markdown
    from fgt_dspy.evaluation.methods import resolve_methods
    from fgt_dspy.report import write_report

    chosen = models.resolve(None, settings.preset)
    if design["score"] is None:
        design["score"] = design["methods"] is None
    setup = Setup(models=chosen, settings=settings.resolve(spending.threads(chosen)), **design)
    resolve_methods(setup.methods or "io")  # These checks come before a download.
    if not dry_run:
        chosen.check()
    with output.progress_bars():
        loaded = load_tasks(tasks, data_dir, spending.cache_dir)
    if dry_run:
        output.say_estimate(estimate_bench(setup, loaded), as_json, tasks=len(loaded))
        return
    with spending.session() as calls:
        bench = run_bench(setup, loaded, out)
    write_report(out)
    output.warn(f"{task}: {warning}" for task, result in bench.tasks.items() for warning in result.warnings)
    if as_json:
        output.say_json(bench.model_dump(mode="json") | {"out": str(out)} | calls.usage.summary())
    else:
        output.note(output.spent(calls.usage))
        output.say(f"{markdown(bench)}\nThis is {out / 'tables.md'}. The tables are beside it as CSV and JSON.")
