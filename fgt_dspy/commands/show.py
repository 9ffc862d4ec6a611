"""`fgt show`."""

from pathlib import Path

import click

from fgt_dspy.commands import options, output
from fgt_dspy.commands.diff import predictor_option
from fgt_dspy.errors import InputError


@click.command("show")
@options.run_argument
@click.argument("guideline", required=False)
@predictor_option
@click.option("--all", "everything", is_flag=True, help="List every source and drop, not the first 10.")
@options.json_option
def command(run_path: Path, guideline: str | None, predictor: str | None, everything: bool, as_json: bool) -> None:
    """Give a run's verdict, its guidelines in their sections with their source rows, and what learning found.

    With GUIDELINE, a number or an id, follow that one back to the feedback and examples behind it.
    """
    from fgt_dspy.commands.listing import Listing
    from fgt_dspy.report.learning import Part
    from fgt_dspy.report.verdict import Standing
    from fgt_dspy.runs import Run, predictors_of

    run, listing = Run(run_path), Listing(everything)
    parts = [Part(name, each, {}) for name, each in predictors_of(run, predictor).items()]
    if guideline:
        found = [(part, rule) for part in parts if (rule := part.find(guideline.strip("[]")))]
        if len(found) > 1:
            names = "|".join(part.name for part in parts)
            raise InputError(f"Several predictors have a guideline {guideline}. Add --predictor {names}.")
        if not found:
            raise InputError(f"There is no guideline {guideline!r}. Give a number or id from `fgt show {run_path}`.")
        part, rule = found[0]
        if as_json:
            lessons, repairs = ([each.model_dump() for each in steps] for steps in part.origins(rule))
            output.say_json({"guideline": rule.model_dump(), "lessons": lessons, "repairs": repairs})
        else:
            listing.guideline(part, rule)
    elif as_json:
        shown = {part.name: part.as_json() for part in parts}
        output.say_json(shown.get("", {"predictors": shown}))
    else:
        standing = Standing(run)
        verdict = standing.verdict()
        output.say(verdict.headline, style="bold")
        warnings = [warning for kept in standing.evaluations[:1] for warning in kept.result.warnings]
        output.say("\n".join([*verdict.sentences, *warnings, *standing.caveats()]))
        for part in parts:
            listing.guidebook(part)
            listing.learning(part)
