"""`fgt score`."""

from pathlib import Path
from typing import Any

import click

from fgt_dspy.commands import options, output
from fgt_dspy.commands.eval import changes_to, data_option
from fgt_dspy.errors import FGTError


@click.command("score")
@options.trust_option
@options.run_argument
@click.option("--test", is_flag=True, help="Also test the lowest, middle and highest rated prompts. --data implies it.")
@data_option
@click.option("--prompts", type=options.COUNT, default=100, show_default=True, help="The most to rate at each level.")
@options.metric_option
@options.answering_options
def command(
    run_path: Path,
    test: bool,
    data: str | None,
    models: options.ModelChoice,
    spending: options.Spending,
    dry_run: bool,
    as_json: bool,
    **asked: Any,
) -> None:
    """Have the teacher rate each level of a run's tree.

    The criteria are the paper's five. Ratings are a model's opinion: --test shows whether they follow accuracy.
    """
    from fgt_dspy.commands.evaluated import say_table
    from fgt_dspy.evaluation.scoring import CRITERIA
    from fgt_dspy.runs import Run
    from fgt_dspy.runs.evaluations import estimate, plan_scores, score_run
    from fgt_dspy.statistics import interval_text

    run, rows = Run(run_path, trust=asked.pop("trust")), data if test or data else ()
    given = {"limit": asked.pop("prompts")} | changes_to(run, models, spending, asked)
    if dry_run:
        plan = plan_scores(run, rows, **given)
        steps = ["merge", "rate", plan.rows, plan.rows and plan.metric == "judge"]
        output.say_estimate(estimate(run, plan), as_json, rounds=sum(map(bool, steps)))
        return
    with spending.session() as calls:
        scores = score_run(run, rows, **given)
    output.warn(scores.warnings)
    if as_json:
        output.say_json(scores.summary() | calls.usage.summary())
    else:
        output.note(output.spent(calls.usage))
        say_table(scores, {name: name.capitalize() for name in ("level", "prompts", *CRITERIA, "mean")})
        output.say("\nThese are a model's ratings, from 0 to 100, not accuracy.")
        for each in scores.tested:
            got = f"{each.accuracy:.1%} (95% interval {interval_text(each.interval)})"
            output.say(f"The {each.position} rated, at {each.rating:.1f} ({each.level}), got {got}.")
        if scores.correlation is not None:
            output.say(f"Correlation: {scores.correlation:+.2f}. From so few prompts, that is a hint and no more.")
    if not any(level.prompts for level in scores.levels):
        raise FGTError("No prompt was rated. The warnings above say why.")
