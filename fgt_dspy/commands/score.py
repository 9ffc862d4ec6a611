"""`fgt score`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fgt_dspy.commands import options, output
from fgt_dspy.commands.eval import columns_for, data_option
from fgt_dspy.errors import FGTError

if TYPE_CHECKING:
    from fgt_dspy.data import Columns
    from fgt_dspy.evaluation.scoring import Scores


@click.command("score")
@options.trust_option
@options.run_argument
@click.option("--test", is_flag=True, help="Also test the lowest, middle and highest rated prompts. --data implies it.")
@data_option
@click.option("--prompts", type=options.COUNT, default=100, show_default=True, help="The most to rate at each level.")
@options.metric_option
@options.model_options
@options.column_options
@options.spending_options
@options.dry_run_option
@options.json_option
def command(
    run_path: Path,
    test: bool,
    data: str | None,
    prompts: int,
    metric: str | None,
    models: options.ModelChoice,
    columns: "Columns",
    spending: options.Spending,
    dry_run: bool,
    as_json: bool,
    trust: bool,
) -> None:
    """Have the teacher rate each level of a run's tree.

    The criteria are the paper's five. Ratings are a model's opinion: --test shows whether they follow accuracy.
    """
    from fgt_dspy.runs import Run
    from fgt_dspy.runs.evaluations import estimate_scores, rows_to_test, score_run
    from fgt_dspy.runs.programs import require_prompt

    run = Run(run_path, trust=trust)
    require_prompt(run, "score")
    rows = rows_to_test(run, data, columns_for(run, columns))[0] if test or data else []
    resolved = models.resolve(run.recipe.models)
    given: dict[str, Any] = {
        "models": resolved,
        "metric": metric if options.typed("metric") else None,
        "limit": prompts,
    }
    if dry_run:
        testing = ["test", "judge"] if (given["metric"] or run.recipe.metric) == "judge" else ["test"]
        rounds = ["merge", "rate", *(testing if rows else [])]
        output.say_estimate(estimate_scores(run, rows, **given), as_json, rounds=len(rounds))
        return
    with spending.session() as calls:
        scores = score_run(run, rows, concurrency=spending.threads(resolved), **given)
    output.warn(scores.warnings)
    if as_json:
        output.say_json(scores.summary() | calls.usage.summary())
    else:
        output.note(output.spent(calls.usage))
        _say_scores(scores)
    if not any(level.prompts for level in scores.levels):
        raise FGTError("No prompt was rated. The warnings above say why.")


def _say_scores(scores: "Scores") -> None:
    from fgt_dspy.evaluation.scoring import CRITERIA
    from fgt_dspy.statistics import interval_text

    rows = []
    for level in scores.levels:
        values = [*map(level.criteria.get, CRITERIA), level.mean]
        rows.append((level.name, level.prompts, *("-" if value is None else f"{value:.1f}" for value in values)))
    output.table(("Level", "Prompts", *map(str.capitalize, CRITERIA), "Mean"), rows)
    output.say("\nThese are a model's ratings, from 0 to 100, not accuracy.")
    if not scores.tested:
        return
    output.say()
    tested = [
        (each.position, each.level, f"{each.rating:.1f}", f"{each.accuracy:.1%}", interval_text(each.interval))
        for each in scores.tested
    ]
    output.table(("Prompt", "Level", "Rating", "Accuracy", "95% interval"), tested, text_columns=(0, 1))
    if scores.correlation is None:
        output.say("\nThere is no correlation to give: the ratings or the accuracies are all the same.")
    else:
        output.say(f"\nCorrelation: {scores.correlation:+.2f}. From {len(tested)} prompts, that is a hint and no more.")
