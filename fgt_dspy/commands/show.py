"""`fgt show`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fgt_dspy.commands import listing, options, output
from fgt_dspy.commands.diff import predictor_option
from fgt_dspy.errors import InputError
from fgt_dspy.text import plural, shorten

if TYPE_CHECKING:
    from fgt_dspy.guidebook import Guideline, Lesson, Repair, Round
    from fgt_dspy.runs import Run

_SHOWN = 10


@click.command("show")
@options.run_argument
@click.argument("guideline", required=False)
@predictor_option
@click.option("--all", "everything", is_flag=True, help=f"List every source and drop, not the first {_SHOWN}.")
@options.json_option
def command(run_path: Path, guideline: str | None, predictor: str | None, everything: bool, as_json: bool) -> None:
    """List a run's guidelines with their support, effect and source rows, and what learning found.

    With GUIDELINE, a number or an id, follow that one back to the feedback and examples behind it.
    """
    from fgt_dspy.runs.programs import predictors_of

    most = None if everything else _SHOWN
    parts = {name: _Shown(run, most) for name, run in predictors_of(run_path, predictor).items()}
    if guideline:
        holders = [part for part in parts.values() if part.find(guideline)]
        if len(holders) > 1:
            raise InputError(f"Several predictors have a guideline {guideline}. Add --predictor {'|'.join(parts)}.")
        if not holders or not (rule := holders[0].find(guideline)):
            raise InputError(
                f"There is no guideline {guideline!r}. Give a number or an id that `fgt show {run_path}` lists."
            )
        holders[0].trace(rule, as_json)
    elif as_json:
        shown = {name: part.as_json() for name, part in parts.items()}
        output.say_json(shown.get("", {"predictors": shown}))
    else:
        for at, (name, part) in enumerate(parts.items()):
            output.say("\n" * bool(at) + (f"Predictor {name}" if name else part.run.edited.task) + "\n", style="bold")
            part.say()
        # A compile is validated as a whole, and an edit to any predictor outdates that.
        if "" not in parts and all(validations := [part.run.edited.validation for part in parts.values()]):
            output.say(f"\n{validations[0]}")


class _Shown:
    """A prompt's run, or one predictor's, with at most `most` entries in each list."""

    def __init__(self, run: "Run", most: int | None) -> None:
        from fgt_dspy.runs.places import Places

        self.run, self._most, self._places = run, most, Places(run)

    def as_json(self) -> dict[str, Any]:
        run = self.run
        rounds = [
            done.model_dump(mode="json", include={"strategy", "kept", "check", "repairs", "sample"})
            | {"pages": [lesson.rows for lesson in done.lessons if lesson.rows]}
            for done in run.own_rounds
        ]
        rows = {row.id: row.row for _, row in run.examples.splits()}
        more = {"skipped": run.skipped, "rows": rows, "partial": run.edited.partial, "rounds": rounds}
        return run.edited.model_dump(mode="json") | more

    def say(self) -> None:
        from fgt_dspy.runs.notes import reason_in_words

        book = self.run.edited
        for number, rule in enumerate(book.guidelines, 1):
            mark = " (pinned)" if rule.pinned else " (general)" * bool(book.select and rule.general)
            output.say(f"{number:>3}. {rule.text}{mark}\n     {self._evidence(rule)}")
        if not book.guidelines:
            output.say("No guidelines.")
        if book.select:
            output.say(f"\nEach question is given the pinned and general guidelines, and its {book.select:,} nearest.")
        if book.partial:
            output.say("\nPartial: the budget stopped learning early, so these are the best guidelines so far.")
        for done in self.run.own_rounds:
            self._say_round(done)
        if book.validation and not self.run.is_program:
            output.say(f"\n{book.validation}")
        # What was measured or settled comes last in the guidebook, and matters most.
        drops = [
            (
                drop.guideline.text,
                f"{reason_in_words(drop.reason).capitalize()}. {drop.detail}",
                self._evidence(drop.guideline),
            )
            for drop in reversed(book.dropped)
        ]
        pairs = [(" and ".join(each.labels), each.note, self._rows(each.examples)) for each in book.inseparable]
        self._section("Dropped", drops)
        self._section("Labels that no cue parts", pairs)
        for title, suspects in (("Against a pinned guideline", book.against_policy), ("Suspect labels", book.suspects)):
            self._section(title, [(self._example(each.example), each.reason) for each in suspects])
        self._section("Skipped", [(self._example(example), why) for example, why in self.run.skipped.items()])

    def _say_round(self, done: "Round") -> None:
        pages = [lesson for lesson in done.lessons if lesson.rows and not lesson.unreached]
        if pages:
            rows = plural(sum(len(page.rows) for page in pages), "row")
            output.say(f"\nRead {rows} on {plural(len(pages), 'page')}.")
        if done.check:
            output.say("\n" * (not pages) + str(done.check) + " This round was not kept." * (not done.kept))
        self._section("Repairs", [self._repair(each) for each in sorted(done.repairs, key=lambda each: not each.kept)])

    def _repair(self, repair: "Repair") -> list[str]:
        changes = [
            *(f"Adds: {rule.text}" for rule in repair.added),
            *(f"Takes out: {rule.text}" for rule in repair.removed),
        ]
        results = (("Fixed", repair.fixed), ("Broke", repair.broken))
        return [str(repair), *changes, *(f"{verb} {self._rows(rows)}" for verb, rows in results if rows)]

    def find(self, name: str) -> "Guideline | None":
        rules = self.run.edited.guidelines
        known = self.run.provenance.guidelines | {rule.id: rule for rule in rules}
        return (known | {str(number): rule for number, rule in enumerate(rules, 1)}).get(name.strip("[]"))

    def trace(self, rule: "Guideline", as_json: bool) -> None:
        provenance = self.run.provenance
        leaves = {leaf.id for leaf in provenance.leaves_of(rule)}
        lessons = [n for each in provenance.rounds for n in each.lessons if leaves & {g.id for g in n.guidelines}]
        repairs = [r for each in provenance.rounds for r in each.repairs if leaves & {g.id for g in r.added}]
        if as_json:
            found = {"lessons": [each.model_dump() for each in lessons], "repairs": [r.model_dump() for r in repairs]}
            output.say_json({"guideline": rule.model_dump(), **found})
            return
        output.say(rule.text, style="bold")
        output.say(self._evidence(rule))
        answered = {lesson.example: self._lesson(lesson, leaves) for lesson in lessons if not lesson.rows}
        self._section("Repairs", [[*self._repair(each), _said("Feedback", each.feedback)] for each in repairs])
        self._section("Pages", [self._lesson(lesson, leaves) for lesson in lessons if lesson.rows])
        read = [[self._example(example)] for example in rule.sources if example not in answered]
        self._section("Examples", [*answered.values(), *read])

    def _lesson(self, lesson: "Lesson", leaves: set[str]) -> list[str]:
        drawn = [f"Guideline: {rule.text}" for rule in lesson.guidelines if rule.id in leaves]
        if lesson.rows or lesson.attempt is None:
            return [f"A page of {plural(len(lesson.examples), 'row')}", _said("Discussion", lesson.discussion), *drawn]
        answered = f"{'Right' if lesson.attempt.correct else 'Wrong'} before learning"
        said = [_said(answered, lesson.attempt.reply, 300), _said("Feedback", lesson.feedback)]
        return [self._example(lesson.example), *said, *drawn]

    def _section(self, title: str, entries: Sequence[Sequence[str]]) -> None:
        listing.section(title, entries, self._most)

    def _evidence(self, rule: "Guideline") -> str:
        support = plural(rule.support, "example")
        if rule.wrong or rule.right:
            support += f" ({len(rule.wrong)} wrong before learning, {len(rule.right)} right)"
        facts = [f"[{rule.id}] {support}", f"effect: {rule.effect or 'untested'}", self._rows(rule.sources)]
        return "; ".join(filter(None, facts))

    def _rows(self, examples: Sequence[int]) -> str:
        """The rows' numbers in their file. Those of an earlier run may be from another file."""
        known, earlier = self.run.examples.by_id, self.run.examples.earlier
        numbers = [
            f"{known[n].row or n}{' (earlier)' * bool(earlier and n <= earlier[-1].id)}"
            if n in known
            else "(corrected)"
            for n in examples[: self._most]
        ]
        return f"training rows {', '.join(numbers)}{', …' * (len(examples) > len(numbers))}" * bool(numbers)

    def _example(self, example: int) -> str:
        row, place = self.run.examples.by_id.get(example), self._places.of(example)
        if row is None:
            return place
        return f"{place}{f' (example {example})' * bool(row.row)}: {shorten(row.input, 120)} → {shorten(row.label)}"


def _said(name: str, text: str, width: int = 600) -> str:
    return f"{name}: {shorten(text, width)}" * bool(text)
