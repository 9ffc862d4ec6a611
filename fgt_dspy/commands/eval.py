"""`fgt eval`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fgt_dspy.commands import options, output
from fgt_dspy.errors import FGTError

if TYPE_CHECKING:
    from fgt_dspy.data import Columns
    from fgt_dspy.runs import Run

METHOD_NAMES = (
    "io, cot, few-shot, few-shot-cot, many-shot, nearest, cheat-sheet, leap, fgt, fgt-no-process, direct-combine, "
    "ape, prompt-agent, gepa, mipro, all, or your own as package.module:name"
)


def names(given: object) -> list[str]:
    """`a,b` on the command line, or a list in `[tool.fgt]`."""
    text = ",".join(map(str, given)) if isinstance(given, list) else str(given)
    return [name.strip() for name in text.split(",") if name.strip()]


def _bars(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, float] | None:
    bars = {}
    for each in given:
        name, _, number = each.rpartition("=")
        try:
            bars[name.strip() or "accuracy"] = float(number)
        except ValueError:
            message = f"{each!r} is not a bar. Give an accuracy, as in 0.85, or a figure, as in macro_f1=0.8."
            raise click.BadParameter(message) from None
    return bars or None


def tolerance_option(text: str) -> Callable[..., Any]:
    """Its default is `statistics.TOLERANCE`, which --help would be slow to import."""
    return click.option("--tolerance", type=float, default=5.0, show_default=True, metavar="POINTS", help=text)


data_option = click.option("--data", metavar="FILE", help="The test rows. By default, those that the run held out.")
_seed = click.option("--seed", type=int, help="For sampling rows and shots. By default, the run's.")
_seeds = click.option("--seeds", type=options.COUNT, default=1, metavar="N", help="Repeat N times, sampling anew.")


@click.command("eval")
@options.trust_option
@options.run_argument
@click.option("--methods", type=names, default="io,fgt", show_default=True, metavar="A,B", help=f"From {METHOD_NAMES}.")
@options.grouped("test", dict, data_option, options.limit_option, _seed, _seeds)
@options.metric_option
@click.option(
    "--fail-under",
    callback=_bars,
    multiple=True,
    metavar="[FIGURE=]X",
    help="Exit with 1 if fgt's accuracy, from 0 to 1, is below X, or if a figure is worse than X: macro_f1, f1, "
    "kappa, precision.LABEL, recall.LABEL, field.NAME, mean_error, or score for your metric's mean. It repeats.",
)
@click.option("--confidence", is_flag=True, help="Have each answer marked sure, torn or uncovered, and test the marks.")
@click.option(
    "--compare",
    multiple=True,
    metavar="MODEL[@URL]",
    help="Measure this model too, and name the cheapest that is good enough. It repeats. Without a URL, only a model "
    "of the same provider shares the run's server.",
)
@tolerance_option("With --compare, the drop from the best accuracy, in points, that is good enough.")
@options.answering_options
def command(
    run_path: Path,
    test: dict[str, Any],
    models: options.ModelChoice,
    spending: options.Spending,
    dry_run: bool,
    as_json: bool,
    trust: bool,
    **asked: Any,
) -> None:
    """Measure a run's guidelines beside other methods, or with other models.

    It tests the guidelines as edited, on rows that they were not learned from, and ends with a verdict.
    """
    from fgt_dspy.commands.evaluated import say_evaluation
    from fgt_dspy.evaluation import CheckFailedError
    from fgt_dspy.evaluation.estimates import estimate_rounds
    from fgt_dspy.runs import Run
    from fgt_dspy.runs.evaluations import estimate, evaluate_run, plan_evaluation

    run, data, missed = Run(run_path, trust=trust), test.pop("data"), None
    asked = changes_to(run, models, spending, asked | test)
    if dry_run:
        plan = plan_evaluation(run, data, **asked)
        rounds = estimate_rounds(asked["methods"], judged=plan.metric == "judge")
        output.say_estimate(estimate(run, plan, asked["methods"]), as_json, rounds, rows=len(plan.rows))
        return
    with spending.session() as calls:
        try:
            evaluation = evaluate_run(run, data, **asked)
        except CheckFailedError as error:
            evaluation, missed = error.result, error
    if as_json:
        output.warn(evaluation.warnings)
        skipped = evaluation.account().count("skipped")
        output.say_json(evaluation.summary() | {"skipped": skipped} | calls.usage.summary())
    else:
        output.note(output.spent(calls.usage))
        say_evaluation(evaluation)
    failed = [name for name, result in evaluation.models.items() if result.failure]
    if failed:
        raise FGTError(f"{', '.join(failed)} failed. The other results are kept, and the same command again resumes.")
    if all(result.failure for result in evaluation.methods.values()):
        raise FGTError("No method could be measured. The warnings above say why.")
    if missed:
        raise missed


def changes_to(run: "Run", models: options.ModelChoice, spending: options.Spending, asked: Any) -> dict[str, Any]:
    """The options as `runs` takes them. Only a metric or a seed that was typed takes the place of the run's own."""
    given = {name: value for name, value in asked.items() if name not in ("metric", "seed") or options.typed(name)}
    chosen, columns = models.resolve(run.recipe.models), columns_for(run, asked["columns"])
    return given | {"models": chosen, "concurrency": spending.threads(chosen), "columns": columns}


def columns_for(run: "Run", columns: "Columns") -> "Columns":
    """The column flags, less defaults from a variable or `[tool.fgt]` for roles that the run remembers."""
    from fgt_dspy.data import Columns

    flags = {role: f"{role.removesuffix('s')}_column" for role in ("input", "label", "feedback", "options")}
    own = [role for role, flag in flags.items() if getattr(run.columns, role, None) and not options.typed(flag)]
    return Columns(**columns.model_dump(exclude=set(own)))
