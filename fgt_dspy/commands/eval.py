"""`fgt eval`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fgt_dspy.commands import options, output
from fgt_dspy.errors import FGTError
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


class _OneOrMore(click.Option):
    """An option that repeats, and to which `[tool.fgt]` may give one number in place of a list."""

    def type_cast_value(self, ctx: click.Context, value: Any) -> Any:
        return super().type_cast_value(ctx, [value] if isinstance(value, float | int) else value)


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
@options.trust_option
@options.run_argument
@click.option(
    "--methods", type=NAMES, default="io,fgt", show_default=True, metavar="A,B", help=f"Any of {METHOD_NAMES}."
)
@_row_options
@options.metric_option
@click.option(
    "--fail-under",
    cls=_OneOrMore,
    callback=_bars,
    multiple=True,
    metavar="[FIGURE=]X",
    help="Exit with 1 if fgt's accuracy, from 0 to 1, is below X, or if a figure is worse than X: macro_f1, f1, "
    "field.NAME, mean_error, kappa, or score for your metric's mean. Repeat it for several.",
)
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
    fail_under: dict[str, float] | None,
    models: options.ModelChoice,
    columns: "Columns",
    spending: options.Spending,
    dry_run: bool,
    as_json: bool,
    trust: bool,
) -> None:
    """Measure a run's guidelines beside other methods.

    It tests the guidelines as edited, on rows that they were not learned from, and ends with a verdict.
    """
    from fgt_dspy.data import sample
    from fgt_dspy.evaluation import CheckFailedError, resolve_methods
    from fgt_dspy.evaluation.estimates import estimate_rounds
    from fgt_dspy.runs import Run
    from fgt_dspy.runs.evaluations import estimate_evaluation, evaluate_run
    from fgt_dspy.runs.programs import require_prompt

    chosen = resolve_methods(methods)
    run = Run(run_path, trust=trust)
    require_prompt(run, "eval")
    seed = test["seed"] if options.typed("seed") else run.recipe.seed
    rows = read_rows(run, test["data"], columns)
    rows = sample(rows, test["limit"], seed) if test["limit"] else rows
    resolved = models.resolve(run.recipe.models)
    given: dict[str, Any] = {"models": resolved, "seed": seed, "seeds": test["seeds"], "fail_under": fail_under}
    given["metric"] = metric if options.typed("metric") else None
    if dry_run:
        rounds = estimate_rounds(chosen, judged=(given["metric"] or run.recipe.metric) == "judge")
        output.say_estimate(estimate_evaluation(run, rows, chosen, **given), as_json, rounds, rows=len(rows))
        return
    missed = None
    with spending.session() as calls:
        try:
            evaluation = evaluate_run(run, rows, chosen, concurrency=spending.threads(resolved), **given)
        except CheckFailedError as error:
            evaluation, missed = error.result, error
    if as_json:
        output.warn(evaluation.warnings)
        output.say_json(evaluation.summary() | calls.usage.summary())
    else:
        output.note(output.spent(calls.usage))
        say_evaluation(evaluation)
    if all(result.failure for result in evaluation.methods.values()):
        raise FGTError("No method could be measured. The warnings above say why.")
    if missed:
        raise missed


def columns_for(run: "Run", columns: "Columns") -> "Columns":
    """The column flags, less defaults from a variable or `[tool.fgt]` for roles that the run remembers."""
    from fgt_dspy.data import Columns

    flags = {
        "input": "input_column",
        "label": "label_column",
        "feedback": "feedback_column",
        "options": "option_column",
    }
    own = [role for role, flag in flags.items() if getattr(run.columns, role, None) and not options.typed(flag)]
    return Columns(**columns.model_dump(exclude=set(own)))


def read_rows(run: "Run", data: str | None, columns: "Columns") -> "list[Row]":
    from fgt_dspy.runs.evaluations import rows_to_test
    from fgt_dspy.runs.reading import read_like

    if data is None:
        return list(rows_to_test(run, None))
    dataset = read_like(run.examples, data, columns_for(run, columns))
    output.warn(dataset.warnings)
    return dataset.rows


def say_evaluation(evaluation: "Evaluation") -> None:
    """Warnings, the table, then the verdict."""
    output.warn(evaluation.warnings)
    header = ("Method", "Accuracy", "95% interval", "Right", "Unparsed", "Tokens", "Prep calls", "Against io")
    output.table(header, [(name, *_cells(result)) for name, result in evaluation.methods.items()], text_columns=(0, 7))
    _say_figures(evaluation)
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


def _say_figures(evaluation: "Evaluation") -> None:
    """A line for each figure of the kind of answer, since JSON may have dozens of fields."""
    from fgt_dspy.grading import figure_text, figure_title

    found = {name: result.figures for name, result in evaluation.methods.items() if result.figures}
    names = dict.fromkeys(name for each in found.values() for name in each)
    if names:
        output.say()
        lines = [
            (figure_title(name), *(figure_text(name, each.get(name)) for each in found.values())) for name in names
        ]
        output.table(("", *found), lines)
