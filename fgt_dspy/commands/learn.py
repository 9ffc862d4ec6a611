"""`fgt learn`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fgt_dspy.commands import options, output
from fgt_dspy.commands.learned import say_learned, say_plans, summary
from fgt_dspy.errors import InputError

if TYPE_CHECKING:
    from fgt_dspy.data import Columns
    from fgt_dspy.runs import Recipe


def _task(written: dict[str, Any], base: "Recipe | None") -> str:
    """The task that was given, or else that of `base`, an earlier run's recipe. A typed flag beats a default."""
    from fgt_dspy.runs.written import read_task

    if "task" in written and "task_file" in written and options.typed("task") == options.typed("task_file"):
        raise InputError("Give --task or --task-file, not both.")
    if "task_file" in written and not options.typed("task"):
        return read_task(written["task_file"])
    task: str = written.get("task", base.task if base else "")
    if not task.strip():
        raise InputError('No task is given. Say what the model is to do: --task "Route the ticket to a team."')
    return task


_written_options = options.grouped(
    "written",
    options.Given,
    click.option("--task", help="What the model is to do, in a sentence or two. Name the labels, if there is a set."),
    click.option("--task-file", type=options.PATH, metavar="FILE", help="The task, or a prompt in use, word for word."),
    click.option("--policy", type=options.PATH, metavar="FILE", help="Guidelines to pin: one a line, or a bullet."),
)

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
@_written_options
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
    written: options.Given,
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
    from fgt_dspy.commands.evaluated import say_evaluation
    from fgt_dspy.runs.examples import NothingNewError
    from fgt_dspy.runs.starting import check_earlier, inherited_settings

    earlier = runs.Run(earlier_path, finished=False, trust=trust) if earlier_path else None
    if earlier:
        check_earlier(earlier)
    base = earlier.recipe if earlier else None
    task, policy = _task(written.over(base), base), written.over(base).get("policy")
    chosen = models.resolve(base.models if base else None, settings.preset)
    resolved = settings.resolve(spending.threads(chosen), inherited_settings(earlier) if earlier else None)
    resolved = resolved.model_copy(update={"rounds": rounds, "ship_worse": bool(settings.values.get("ship_worse"))})
    metric = (metric if base is None or options.typed("metric") else base.metric) or "auto"
    recipe = runs.Recipe(task=task, policy=policy, models=chosen, settings=resolved, metric=metric, seed=splits["seed"])
    try:
        examples = runs.Examples.read(data, columns, earlier=earlier.examples if earlier else None, **splits)
    except NothingNewError:
        if not (earlier and out and out.exists() and out.samefile(earlier.path) and not dry_run):
            raise
        examples = None  # The run in this folder has these rows: the same command was stopped after it had learned.
    output.warn(examples.warnings if examples else [f"{out} has learned from all of these rows already."])
    if examples and dry_run:
        say_plans(runs.estimate_strategies(recipe, examples, out, earlier), len(examples.train), as_json)
        return
    if out is None:
        raise InputError("No run folder is given. Add --out, as in --out runs/first.")
    with spending.session() as calls:
        run = runs.learn(recipe, examples, out, earlier) if examples else runs.Run(out, trust=trust)
        tested = runs.evaluate_run(run) if run.examples.test else None
    if as_json:
        output.say_json(summary(run, earlier) | calls.usage.summary() | (tested.summary() if tested else {}))
        return
    say_learned(run)
    if tested:
        say_evaluation(tested)
        output.say()
    output.say_usage(calls.usage)
    where = f"The prompt is in {out / 'prompt.txt'}."
    if run.guidebook.select:
        where = f"There is no single prompt: each question gets its {run.guidebook.select:,} nearest guidelines."
    output.say(f"\n{where} To trace its guidelines: fgt show {out}")
