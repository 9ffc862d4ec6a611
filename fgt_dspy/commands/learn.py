"""`fgt learn`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fgt_dspy.commands import options, output
from fgt_dspy.commands.eval import say_evaluation
from fgt_dspy.errors import InputError
from fgt_dspy.text import plural

if TYPE_CHECKING:
    from fgt_dspy.data import Columns
    from fgt_dspy.runs import Run

split_options = options.grouped(
    "splits",
    dict,
    click.option("--holdout", type=options.FRACTION, metavar="FRACTION", help="Keep this share of rows to test on."),
    click.option("--test", metavar="FILE", help="Test on this file."),
    click.option("--validate", type=options.FRACTION, metavar="FRACTION", help="Measure each guideline on this share."),
    options.limit_option,
    options.seed_option,
)


@click.command("learn")
@click.argument("data", type=click.Path(allow_dash=True))
@click.option("--task", help="What the model is to do, in a sentence or two. Name the labels, if there is a set.")
@click.option("--out", type=options.PATH, metavar="RUN", help="The run folder to make or resume.")
@click.option("--from", "earlier_path", type=options.PATH, metavar="RUN", help="Add to this run's guidebook.")
@options.trust_option
@options.model_options
@options.column_options
@split_options
@click.option("--rounds", type=options.COUNT, default=1, metavar="N", help="Relearn from mistakes; needs --validate.")
@options.metric_option
@options.settings_options
@options.spending_options
@options.dry_run_option
@options.json_option
def command(
    data: str,
    task: str | None,
    out: Path | None,
    earlier_path: Path | None,
    trust: bool,
    models: options.ModelChoice,
    columns: "Columns",
    splits: dict[str, Any],
    rounds: int,
    metric: str | None,
    settings: options.SettingsChoice,
    spending: options.Spending,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Learn guidelines from labelled examples.

    DATA is a CSV, TSV, xlsx, JSON, JSONL or Parquet file, or - for standard input. Every row is learned from unless
    some are held out. The same command again resumes, or repeats from the cache at no cost.
    """
    from fgt_dspy import runs

    earlier = runs.Run(earlier_path, trust=trust) if earlier_path else None
    base = earlier.recipe if earlier else None
    if base:
        task, metric = task if options.typed("task") else base.task, metric if options.typed("metric") else base.metric
    if not task or not task.strip():
        raise InputError('No task is given. Say what the model is to do: --task "Route the ticket to a team."')
    chosen = models.resolve(base.models if base else None, settings.preset)
    resolved = settings.resolve(spending.threads(chosen), base.settings if base else None)
    resolved = resolved.model_copy(update={"rounds": rounds})
    recipe = runs.Recipe(task=task, models=chosen, settings=resolved, metric=metric or "auto", seed=splits["seed"])
    examples = runs.Examples.read(data, columns, earlier=earlier.examples if earlier else None, **splits)
    output.warn(examples.warnings)
    if dry_run:
        output.say_estimate(runs.estimate_run(recipe, examples), as_json, examples=len(examples.train))
        return
    if out is None:
        raise InputError("No run folder is given. Add --out, as in --out runs/first.")
    with spending.session() as calls:
        run = runs.learn(recipe, examples, out, earlier)
        tested = runs.evaluate_run(run) if examples.test else None
    if as_json:
        output.say_json(_counts(run) | calls.usage.summary() | (tested.summary() if tested else {}))
        return
    _say_learned(run)
    if tested:
        say_evaluation(tested)
        output.say()
    output.say_usage(calls.usage)
    output.say(f"\nThe prompt is in {out / 'prompt.txt'}. To trace its guidelines: fgt show {out}")


def _counts(run: "Run") -> dict[str, Any]:
    from fgt_dspy.runs import findings

    book = run.guidebook
    return {
        "run": str(run.path),
        "examples": len(run.examples.train),
        "skipped": len(run.skipped),
        "guidelines": len(book.guidelines),
        "dropped": len(book.dropped),
        "conflicts": len(book.conflicts),
        "suspects": len(book.suspects),
        "validation": book.validation and book.validation.model_dump(),
        "notes": findings(run),
    }


def _say_learned(run: "Run") -> None:
    from fgt_dspy.runs import findings

    rules, rows = run.guidebook.guidelines, len(run.examples.train)
    skipped = f" ({len(run.skipped):,} skipped)" if run.skipped else ""
    earlier = f", with {len(run.examples.earlier):,} from before" if run.examples.earlier else ""
    output.say(
        f"Learned {plural(len(rules), 'guideline')} from {plural(rows, 'example')}{skipped}{earlier}.\n", style="bold"
    )
    for number, rule in enumerate(rules, 1):
        output.say(f"{number:>3}. {rule.text}  ({'pinned' if rule.pinned else plural(rule.support, 'example')})")
    output.say("\n".join(["", *notes, ""]) if (notes := findings(run)) else "")
