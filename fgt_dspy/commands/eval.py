"""`fgt eval`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fgt_dspy.commands import options, output
from fgt_dspy.errors import FGTError, InputError
from fgt_dspy.text import plural

if TYPE_CHECKING:
    from fgt_dspy.data import Columns, Row
    from fgt_dspy.evaluation import Evaluation, MethodResult
    from fgt_dspy.runs import Run

METHOD_NAMES = (
    "io, cot, few-shot, few-shot-cot, many-shot, nearest, cheat-sheet, leap, fgt, fgt-no-process, direct-combine, "
    "ape, prompt-agent, gepa, mipro, all, or your own as package.module:name"
)


class _Names(click.types.StringParamType):
    """`a,b` on the command line, or a list in `[tool.fgt]`."""

    name = "names"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


NAMES = _Names()

data_option = click.option("--data", metavar="FILE", help="The test rows. By default, those that the run held out.")

_row_options = options.grouped(
    "test",
    dict,
    data_option,
    options.limit_option,
    click.option("--seed", type=int, help="For sampling rows and shots. By default, the run's."),
    click.option(
        "--seeds", type=options.COUNT, default=1, metavar="N", help="Repeat N times with new shots and samples."
    ),
)


@click.command("eval")
@options.run_argument
@click.option(
    "--methods", type=NAMES, default="io,fgt", show_default=True, metavar="A,B", help=f"Any of {METHOD_NAMES}."
)
@_row_options
@options.metric_option
@click.option("--fail-under", type=float, metavar="X", help="Exit with 1 if fgt's accuracy, from 0 to 1, is below X.")
@options.model_options
@options.column_options
@options.spending_options
@options.dry_run_option
@options.json_option
def command(
    run_path: Path,
    methods: str,
    test: dict[str, Any],
    metric: str | None,
    fail_under: float | None,
    models: options.ModelChoice,
    columns: "Columns",
    spending: options.Spending,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Measure a run's guidelines beside other methods.

    It tests the guidelines as edited, on rows that they were not learned from, and ends with a verdict.
    """
    from fgt_dspy.data import sample
    from fgt_dspy.evaluation import resolve_methods
    from fgt_dspy.runs import Run
    from fgt_dspy.runs.evaluations import estimate_evaluation, evaluate_run

    chosen = resolve_methods(methods)
    if fail_under is not None and not 0 <= fail_under <= 1:
        raise InputError(f"--fail-under {fail_under:g} is not an accuracy. Give one from 0 to 1, such as 0.85.")
    if fail_under is not None and "fgt" not in [method.name for method in chosen]:
        raise InputError("--fail-under checks the accuracy of fgt. Add fgt to --methods.")
    run = Run(run_path)
    seed = test["seed"] if options.typed("seed") else run.recipe.seed
    rows = read_rows(run, test["data"], columns)
    rows = sample(rows, test["limit"], seed) if test["limit"] else rows
    resolved = models.resolve(run.recipe.models)
    given: dict[str, Any] = {"models": resolved, "seed": seed, "seeds": test["seeds"]}
    given["metric"] = metric if options.typed("metric") else None
    if dry_run:
        output.say_estimate(estimate_evaluation(run, rows, chosen, **given), as_json, rows=len(rows))
        return
    with spending.session() as calls:
        evaluation = evaluate_run(run, rows, chosen, concurrency=spending.threads(resolved), **given)
    if as_json:
        output.warn(evaluation.warnings)
        output.say_json(evaluation.summary() | calls.usage.summary())
    else:
        output.note(output.spent(calls.usage))
        say_evaluation(evaluation)
    _check(evaluation, fail_under)


def read_rows(run: "Run", data: str | None, columns: "Columns") -> "list[Row]":
    from fgt_dspy.data import read_examples
    from fgt_dspy.runs.evaluations import rows_to_test

    if data is None:
        return list(rows_to_test(run, None))
    dataset = read_examples(data, columns)
    output.warn(dataset.warnings)
    return dataset.rows


def say_evaluation(evaluation: "Evaluation") -> None:
    """Warnings, the table, then the verdict."""
    output.warn(evaluation.warnings)
    header = ("Method", "Accuracy", "95% interval", "Right", "Unparsed", "Tokens", "Prep calls", "Against io")
    output.table(header, [(name, *_cells(result)) for name, result in evaluation.methods.items()], text_columns=(0, 7))
    output.say(
        f"\nAlways giving the commonest label gets {evaluation.majority_rate:.1%} of "
        f"{plural(len(evaluation.rows), 'row')}. Tokens are those sent for each question."
    )
    for name, result in evaluation.methods.items():
        if len(evaluation.seeds) > 1 and not result.failure:
            output.say(f"{name} by seed: {', '.join(f'{each.accuracy:.1%}' for each in result.samples)}")
        if result.score is not None and result.accuracy is not None and abs(result.score - result.accuracy) > 1e-9:
            output.say(
                f"{name} has a mean score of {result.score:.3f} with partial credit. The verdict compares scores."
            )
    output.say(f"\n{evaluation.verdict}", style="bold")


def interval_text(interval: tuple[float, float]) -> str:
    return f"{100 * interval[0]:.1f}-{interval[1]:.1%}"


def _cells(result: "MethodResult") -> tuple[str, ...]:
    prepared = f"{result.preparation.calls:,}"
    if result.interval is None:
        return "-", "-", "-", "-", "-", prepared, "does not fit" if "not fit" in str(result.failure) else "failed"
    return (
        f"{result.accuracy:.1%}",
        interval_text(result.interval),
        f"{round(result.correct, 1):g}/{result.n}",
        f"{round(result.unparsed, 1):g}",
        f"{result.prompt_tokens:,.0f}",
        prepared,
        (result.verdict or "").replace("no measurable difference", "not measurable"),
    )


def _check(evaluation: "Evaluation", fail_under: float | None) -> None:
    if all(result.failure for result in evaluation.methods.values()):
        raise FGTError("No method could be measured. The warnings above say why.")
    if fail_under is None:
        return
    # Rows that were left out must not let a check pass that it would have failed with them.
    result, rows = evaluation.methods["fgt"], len(evaluation.rows)
    if result.failure or result.correct / rows < fail_under:
        raise FGTError(
            f"fgt got {result.correct:g} of {plural(rows, 'row')} right ({result.correct / rows:.1%}), "
            f"which fails --fail-under {fail_under:g}."
        )
