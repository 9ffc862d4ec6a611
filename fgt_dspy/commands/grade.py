"""`fgt grade`."""

import click

from fgt_dspy.commands import options, output


@click.command("grade")
@click.argument("file", type=click.Path(allow_dash=True))
@click.option("--encoding", metavar="NAME", help="A text file's encoding, such as cp1250. Detected by default.")
@options.metric_option
@click.option(
    "--task", default="", help="The task that was set, if it gives what the questions do not, such as a scale."
)
@options.model_options
@options.spending_options
@options.json_option
def command(
    file: str,
    encoding: str | None,
    metric: str | None,
    task: str,
    models: options.ModelChoice,
    spending: options.Spending,
    as_json: bool,
) -> None:
    """Grade a file of replies.

    FILE has the columns prediction and target, and optionally question. Only --metric judge calls a model.
    """
    from fgt_dspy.commands.evaluated import say_figures
    from fgt_dspy.grading.files import read_replies
    from fgt_dspy.grading.tally import grade_records

    records, warnings = read_replies(file, encoding)
    output.warn(warnings)
    if metric == "judge":
        from fgt_dspy.runs.using import judge

        chosen = models.resolve()
        with spending.session() as calls:
            tally = judge(records, chosen, spending.threads(chosen))
        output.note(output.spent(calls.usage))
    else:
        tally = grade_records(records, metric or "auto", task)
    if as_json:
        output.say_json(tally.model_dump(exclude={"grades"}) | {"kind": tally.kind and tally.kind.name})
        return
    low, high = tally.interval
    output.say(
        f"{tally.correct:,} of {tally.n:,} correct: {tally.accuracy:.1%} (95% interval {low:.1%} to {high:.1%})."
    )
    output.say(
        f"{tally.n - tally.correct - tally.unparsed:,} wrong, and {tally.unparsed:,} with no answer to be found."
    )
    if tally.kind:
        output.say(f"Kind of answer: {tally.kind}.")
    say_figures("Figure", {"Value": {name: value for name, value in tally.figures.items() if name != "accuracy"}})
