"""`fgt show`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fgt_dspy.commands import listing, options, output
from fgt_dspy.commands.diff import predictor_option
from fgt_dspy.errors import InputError

if TYPE_CHECKING:
    from fgt_dspy.guidebook import Guideline
    from fgt_dspy.report.learning import Part
    from fgt_dspy.runs import Run


@click.command("show")
@options.run_argument
@click.argument("guideline", required=False)
@predictor_option
@click.option("--all", "everything", is_flag=True, help=f"List every source and drop, not the first {listing.SHOWN}.")
@options.json_option
def command(run_path: Path, guideline: str | None, predictor: str | None, everything: bool, as_json: bool) -> None:
    """Give a run's verdict, its guidelines in their sections with their source rows, and what learning found.

    With GUIDELINE, a number or an id, follow that one back to the feedback and examples behind it.
    """
    from fgt_dspy.report.learning import Part
    from fgt_dspy.report.verdict import Standing
    from fgt_dspy.runs import Run, predictors_of

    run = Run(run_path)
    parts = [Part(name, each, {}) for name, each in predictors_of(run, predictor).items()]
    if guideline:
        found = [(part, rule) for part in parts if (rule := part.find(guideline.strip("[]")))]
        if len(found) > 1:
            names = "|".join(part.name for part in parts)
            raise InputError(f"Several predictors have a guideline {guideline}. Add --predictor {names}.")
        if not found:
            raise InputError(f"There is no guideline {guideline!r}. Give a number or id from `fgt show {run_path}`.")
        _trace(*found[0], everything=everything, as_json=as_json)
    elif as_json:
        shown = {part.name: _as_json(part.run) for part in parts}
        output.say_json(shown.get("", {"predictors": shown}))
    else:
        standing = Standing(run)
        verdict = standing.verdict()
        output.say(verdict.headline, style="bold")
        output.say("\n".join([*verdict.sentences, *standing.caveats()]))
        for part in parts:
            _say_guidebook(part, everything=everything)
            _say_learning(part, everything=everything)


def _as_json(run: "Run") -> dict[str, Any]:
    steps = {"strategy", "kept", "audit", "trial", "repairs", "fit", "check", "sample"}
    rounds = [
        done.model_dump(mode="json", include=steps) | {"pages": [each.rows for each in done.lessons if each.rows]}
        for done in run.own_rounds
    ]
    rows = {row.id: row.row for _, row in run.examples.splits()}
    more = {"skipped": run.skipped, "rows": rows, "partial": run.edited.partial, "rounds": rounds}
    return run.edited.model_dump(mode="json") | more


def _say_guidebook(part: "Part", *, everything: bool) -> None:
    from fgt_dspy.guidebook.book import sections_of
    from fgt_dspy.report.steps import WITHHELD, by_question, notes_on

    book = part.run.edited
    output.say(f"\nPredictor {part.name}" if part.name else f"\n{book.task}", style="bold")
    notice = by_question(part.run) if book.guidelines else "No guideline is in force."
    withheld = f"Not shipped ({len(book.withheld):,}). {WITHHELD}" if book.withheld else ""
    for preface, rules in ((notice, book.guidelines), (withheld, book.withheld)):
        if preface:
            output.say(f"\n{preface}")
        for heading, listed in sections_of(rules):
            output.say(f"\n## {heading}" if heading else "", style="bold")
            for rule in listed:
                number = f"{part.numbers[rule.id]:>3}." if rule.id in part.numbers else "   -"
                sources = list(map(part.row_number, rule.sources if everything else rule.sources[: listing.SHOWN]))
                rows = ", ".join(sources) + (", …" if len(sources) < rule.support else "")
                notes = [notes_on(rule, part.run, part.missed), *([f"Training rows {rows}"] if rows else [])]
                output.say(f"{number} {rule.text}{' (pinned)' if rule.pinned else ''}")
                output.say(f"     [{rule.id}] {' · '.join(notes)}", style="dim")


def _say_learning(part: "Part", *, everything: bool) -> None:
    from fgt_dspy.report.steps import steps_of
    from fgt_dspy.runs.suspects import suspects_of

    for done in part.run.own_rounds:
        output.say("\nHow it was learned" if done.kept else "\nA round that was not kept", style="bold")
        output.say("\n".join(f"  {title}: {text}" for title, text in steps_of(done)))
        listing.section("Revisions", list(map(part.revision, done.repairs)), everything=everything, fields=1)
    suspects = suspects_of({part.name: part.run})
    for cause, title in (("policy", "Against a pinned guideline"), ("doubted", "Suspect labels")):
        entries = [part.suspect(each) for each in suspects if each.cause == cause]
        listing.section(title, entries, everything=everything, fields=2)
    listing.section("Labels that no cue parts", part.pairs(), everything=everything, fields=1)
    listing.section("Dropped", part.drops(), everything=everything, fields=1)
    listing.section("Skipped", list(map(part.row, part.run.skipped)), everything=everything, fields=0)


def _trace(part: "Part", rule: "Guideline", *, everything: bool, as_json: bool) -> None:
    from fgt_dspy.report.steps import notes_on

    rounds, leaves = part.run.provenance.rounds, {leaf.id for leaf in part.run.provenance.leaves_of(rule)}
    lessons = [each for done in rounds for each in done.lessons if leaves & {g.id for g in each.guidelines}]
    repairs = [each for done in rounds for each in done.repairs if leaves & {g.id for g in each.added}]
    if as_json:
        found = {"lessons": [each.model_dump() for each in lessons], "repairs": [each.model_dump() for each in repairs]}
        output.say_json({"guideline": rule.model_dump(), **found})
        return
    output.say(rule.text, style="bold")
    output.say(notes_on(rule, part.run, part.missed) + ("" if rule.id in part.numbers else " · Not in the prompt"))
    listing.section("Revisions", list(map(part.revision, repairs)), everything=everything)
    listing.section("Pages", [part.page(each) for each in lessons if each.rows], everything=everything)
    listing.section("Examples", list(map(part.row, part.examples_of(rule))), everything=everything)
