"""`fgt learn`."""

import itertools
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fgt_dspy.commands import options, output
from fgt_dspy.errors import InputError
from fgt_dspy.text import plural

if TYPE_CHECKING:
    from fgt_dspy.data import Columns
    from fgt_dspy.runs import Recipe, Run
    from fgt_dspy.runs.learning import Plan

_MOST_GUIDELINES = 100


def _task(written: dict[str, Any], base: "Recipe | None") -> str:
    """The task that was given, or else that of `base`, an earlier run's recipe. A typed flag beats a default."""
    from fgt_dspy.runs.recipe import read_task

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
    from fgt_dspy.runs.migrations import settings_chosen
    from fgt_dspy.runs.starting import check_earlier

    earlier = runs.Run(earlier_path, finished=False, trust=trust) if earlier_path else None
    if earlier:
        check_earlier(earlier)
    base = earlier.recipe if earlier else None
    task, policy = _task(written.over(base), base), written.over(base).get("policy")
    chosen = models.resolve(base.models if base else None, settings.preset)
    resolved = settings.resolve(spending.threads(chosen), settings_chosen(earlier.manifest) if earlier else None)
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
        _say_plans(runs.estimate_strategies(recipe, examples, out, earlier), len(examples.train), as_json)
        return
    if out is None:
        raise InputError("No run folder is given. Add --out, as in --out runs/first.")
    with spending.session() as calls:
        run = runs.learn(recipe, examples, out, earlier) if examples else runs.Run(out, trust=trust)
        tested = runs.evaluate_run(run) if run.examples.test else None
    if as_json:
        output.say_json(_summary(run, earlier) | calls.usage.summary() | (tested.summary() if tested else {}))
        return
    _say_learned(run)
    if tested:
        say_evaluation(tested)
        output.say()
    output.say_usage(calls.usage)
    where = f"The prompt is in {out / 'prompt.txt'}."
    if run.guidebook.select:
        where = f"There is no single prompt: each question gets its {run.guidebook.select:,} nearest guidelines."
    output.say(f"\n{where} To trace its guidelines: fgt show {out}")


def _say_plans(plans: "dict[str, Plan]", examples: int, as_json: bool) -> None:
    """The result of `--dry-run`: the first strategy, which would be used, in full, and the others beside it."""
    name, plan = next(iter(plans.items()))
    billed = {other: output.as_billed(each.usage) for other, each in plans.items()}
    priced = {other: usage.summary() | {"rounds": plans[other].rounds} for other, usage in billed.items()}
    output.say_estimate(plan.usage, as_json, rounds=plan.rounds, examples=examples, strategy=name, strategies=priced)
    if as_json:
        return
    rows = []
    for other, usage in billed.items():
        counts = (f"{count:,}" for count in (usage.live.calls, usage.live.input_tokens, usage.live.output_tokens))
        rows.append((f"{other} (chosen)" if other == name else other, *counts, output.money(usage.live.cost)))
    output.say()
    output.table(("--strategy", "Calls", "Tokens in", "Tokens out", "Cost"), rows)


def _summary(run: "Run", earlier: "Run | None") -> dict[str, Any]:
    """The keys of `--json` that describe the run."""
    from fgt_dspy.runs import account, findings

    counted = account(run)
    book, first, rows = run.guidebook, run.own_rounds[0], run.examples.by_id
    check = book.check.model_dump() | {"shipped": not book.withheld} if book.check else None
    if check and first.check:
        check |= {"answered": len(first.check.examples), "wrong": len(first.check.mistakes)}
        check |= {"score": first.check.score, "unseen": first.check.unseen}
    repairs = [
        repair.model_dump(mode="json", include={"mistakes", "tried", "fixed", "broken", "kept", "note"})
        | {"added": list(map(str, repair.added)), "removed": list(map(str, repair.removed))}
        for done in run.own_rounds
        for repair in done.repairs
    ]
    against = [
        each.model_dump() | rows[each.example].model_dump(include={"row", "label"})
        for each in book.against_policy
        if each.example in rows
    ]
    corrected = set(run.manifest.replaced).difference(earlier.manifest.replaced, earlier.unlearned) if earlier else ()
    return {
        "run": str(run.path),
        "strategy": first.strategy,
        "select": book.select,
        "examples": len(run.examples.train),
        "skipped": counted.count("skipped"),
        "rows": counted.summary(),
        "guidelines": len(book.guidelines),
        "dropped": len(book.dropped),
        "conflicts": len(book.conflicts),
        "suspects": len(book.suspects),
        "validation": book.validation and book.validation.model_dump(),
        "check": check,
        "repairs": repairs,
        "inseparable": [pair.model_dump() for pair in book.inseparable],
        "against_policy": against,
        "notes": findings(run),
        "corrected": len(corrected),
    }


def _say_learned(run: "Run") -> None:
    """The guidelines in their sections, any revision, then the verdict and the findings."""
    from fgt_dspy.guidebook.book import sections_of
    from fgt_dspy.runs import account, findings

    counted = account(run)
    book, rows = run.guidebook, plural(len(run.examples.train), "example")
    rules = book.withheld or book.guidelines
    skipped = f" ({counted.count('skipped'):,} skipped)" if counted.count("skipped") else ""
    earlier = f", with {len(run.examples.earlier):,} from before" if run.examples.earlier else ""
    strategy = "" if run.own_rounds[0].strategy == "rows" else f", by {run.own_rounds[0].strategy}"
    withheld = ", and withheld them" if book.withheld else ""
    output.say(f"Learned {plural(len(rules), 'guideline')} from {rows}{skipped}{earlier}{strategy}{withheld}.", "bold")
    numbers = itertools.count(1)
    for heading, section in sections_of(rules[:_MOST_GUIDELINES]):
        output.say(f"\n{heading}" if heading else "", style="bold")
        output.say("\n".join(f"{next(numbers):>3}. {rule.text}  ({rule.standing})" for rule in section))
    if len(rules) > _MOST_GUIDELINES:
        output.say(f"     … and {len(rules) - _MOST_GUIDELINES:,} more, which `fgt show {run.path}` lists.")
    for repair in (repair for done in run.own_rounds for repair in done.repairs if repair.tried):
        output.say(f"\nA revision of the draft was tried on other rows. {repair}")
    notes = findings(run) + counted.notes()
    output.say("\n".join(["", *notes, ""]) if notes else "")
