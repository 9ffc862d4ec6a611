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
    from fgt_dspy.grading import grade_records

    records, rows = _read(file, encoding)
    if metric == "judge":
        from fgt_dspy.runs.using import judge

        chosen = models.resolve()
        with spending.session() as calls:
            tally = judge(records, chosen, spending.threads(chosen))
        output.note(output.spent(calls.usage))
    else:
        tally = grade_records(records, metric or "auto", task)
    if as_json:
        output.say_json(tally.model_dump(exclude={"grades"}) | {"kind": tally.kind and tally.kind.name} | rows)
        return
    (low, high), wrong = tally.interval, tally.n - tally.correct - tally.unparsed
    share = f"{tally.accuracy:.1%} (95% interval {low:.1%} to {high:.1%})"
    output.say(f"{tally.correct:,} of {tally.n:,} correct: {share}.")
    output.say(f"{wrong:,} wrong, and {tally.unparsed:,} with no answer to be found.")
    if tally.kind:
        output.say(f"Kind of answer: {tally.kind}.")
    say_figures("Figure", {"Value": {name: value for name, value in tally.figures.items() if name != "accuracy"}})


def _read(file: str, encoding: str | None) -> tuple[list[tuple[str, str, str]], dict[str, object]]:
    """(question, prediction, target) records, and the account of the rows. An empty prediction is an unparsed reply."""
    from fgt_dspy.account import Account, skipped_in
    from fgt_dspy.data import read_records

    table = read_records(file, wanted=("prediction", "target"), encoding=encoding)
    prediction = table.require("prediction", "reply", "response", "completion", "process", "output", role="prediction")
    target = table.require("target", "label", "gold", "expected", "reference", role="target")
    question = table.find("question", "input", "prompt")
    table.skip([record.row for record in table.records if not record.cells[target].strip()], "no target.", lost=False)
    output.warn(table.warnings)
    rows = [record.cells for record in table.records if record.cells[target].strip()]
    account = skipped_in(table.skipped) + Account.counting("answered", len(rows))
    records = [(row[question] if question else "", row[prediction], row[target]) for row in rows]
    return records, {"skipped": account.count("skipped"), "rows": account.summary()}
