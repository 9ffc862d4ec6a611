"""`fgt show`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fgt_dspy.commands import listing, options, output
from fgt_dspy.commands.diff import predictor_option
from fgt_dspy.errors import InputError
from fgt_dspy.text import plural, shorten

if TYPE_CHECKING:
    from fgt_dspy.guidebook import Guideline, LabelPair, Lesson, Repair
    from fgt_dspy.runs import Run

_SHOWN = 10


@click.command("show")
@options.run_argument
@click.argument("guideline", required=False)
@predictor_option
@click.option("--all", "everything", is_flag=True, help=f"List every source and drop, not the first {_SHOWN}.")
@options.json_option
def command(run_path: Path, guideline: str | None, predictor: str | None, everything: bool, as_json: bool) -> None:
    """Give a run's verdict, its guidelines in their sections with their source rows, and what learning found.

    With GUIDELINE, a number or an id, follow that one back to the feedback and examples behind it.
    """
    from fgt_dspy.runs.programs import predictors_of

    most = None if everything else _SHOWN
    parts = {name: _Shown(run, most) for name, run in predictors_of(run_path, predictor).items()}
    if guideline:
        holders = [part for part in parts.values() if part.find(guideline)]
        if len(holders) > 1:
            raise InputError(f"Several predictors have a guideline {guideline}. Add --predictor {'|'.join(parts)}.")
        rule = holders[0].find(guideline) if holders else None
        if rule is None:
            listing_command = f"fgt show {run_path}"
            raise InputError(
                f"There is no guideline {guideline!r}. Give a number or an id that `{listing_command}` lists."
            )
        holders[0].trace(rule, as_json)
    elif as_json:
        shown = {name: part.as_json() for name, part in parts.items()}
        output.say_json(shown.get("", {"predictors": shown}))
    else:
        _say_verdict([part.run for part in parts.values()])
        for name, part in parts.items():
            output.say(f"\nPredictor {name}" if name else f"\n{part.run.edited.task}", style="bold")
            part.say_guidebook()
            part.say_learning()


def _say_verdict(parts: Sequence["Run"]) -> None:
    """A compile is checked as a whole, and an edit to any predictor outdates that."""
    from fgt_dspy.runs.measurements import leading

    run, kept = parts[0], leading(parts[0])
    is_edited = any(part.edited.prompt != part.guidebook.prompt for part in parts)
    lines = [] if is_edited else [str(each) for each in (run.guidebook.check, run.guidebook.validation) if each]
    if kept and kept.is_current(run) and not run.is_program and kept.result.methods["fgt"].against_io:
        lines.append(f"Evaluated with {kept.result.model}: {kept.result.verdict.splitlines()[0]}")
    if not lines:
        lines.append("Untested since it was edited." if is_edited else "Not compared with the task alone.")
    if any(part.edited.withheld for part in parts):
        lines.append("The learned guidelines are not shipped. They are listed apart, below those in force.")
    if run.edited.partial:
        lines.append("Partial: the budget stopped learning early, so these are the best guidelines so far.")
    output.say("\n".join(lines), style="bold")


class _Shown:
    """A prompt's run, or one predictor's, with at most `most` entries in each list."""

    def __init__(self, run: "Run", most: int | None) -> None:
        from fgt_dspy.runs.citations import Numberings
        from fgt_dspy.runs.excerpts import Excerpts
        from fgt_dspy.runs.explaining import missed_by_drafts
        from fgt_dspy.runs.places import Places

        self.run, self._most, self._places = run, most, Places(run)
        self._missed, self._numberings = missed_by_drafts(run), Numberings(run)
        self._numbers = {rule.id: number for number, rule in enumerate(run.edited.guidelines, 1)}
        self._excerpts = Excerpts([row.input for row in run.examples.by_id.values()])

    def as_json(self) -> dict[str, Any]:
        run, steps = self.run, {"strategy", "kept", "audit", "trial", "repairs", "fit", "check", "sample"}
        rounds = [
            done.model_dump(mode="json", include=steps) | {"pages": [each.rows for each in done.lessons if each.rows]}
            for done in run.own_rounds
        ]
        rows = {row.id: row.row for _, row in run.examples.splits()}
        more = {"skipped": run.skipped, "rows": rows, "partial": run.edited.partial, "rounds": rounds}
        return run.edited.model_dump(mode="json") | more

    def say_guidebook(self) -> None:
        from fgt_dspy.guidebook.book import sections_of
        from fgt_dspy.runs.explaining import WITHHELD, by_question

        book = self.run.edited
        self._say_sections(book.sections)
        if not book.guidelines:
            output.say("\nNo guidelines are in force.")
        if book.select:
            output.say(f"\n{by_question(self.run)}")
        if book.withheld:
            output.say(f"\nNot shipped ({len(book.withheld):,})", style="bold")
            output.say(WITHHELD)
            self._say_sections(sections_of(book.withheld))

    def _say_sections(self, sections: Iterable[tuple[str, Sequence["Guideline"]]]) -> None:
        for heading, rules in sections:
            output.say(f"\n## {heading}" if heading else "", style="bold")
            for rule in rules:
                number = f"{self._numbers[rule.id]:>3}." if rule.id in self._numbers else "   -"
                mark = " (pinned)" if rule.pinned else " (general)" if self.run.edited.select and rule.general else ""
                output.say(f"{number} {rule.text}{mark}")
                output.say(f"     {self._evidence(rule)}", style="dim")

    def say_learning(self) -> None:
        from fgt_dspy.runs.explaining import steps_of
        from fgt_dspy.runs.notes import reason_in_words
        from fgt_dspy.runs.suspects import suspects_of

        book = self.run.edited
        for done in self.run.own_rounds:
            output.say("\nHow it was learned" if done.kept else "\nA round that was not kept", style="bold")
            output.say("\n".join(f"  {step.title}: {step.text}" for step in steps_of(done)))
            repairs = sorted(done.repairs, key=lambda each: not each.kept)
            self._section("Revisions", list(map(self._repair, repairs)))
        suspects: dict[str, list[list[str]]] = {"policy": [], "doubted": []}
        for each in suspects_of({"": self.run}):
            against = f"Against {self._name(each.guideline)}: {each.guideline_text}" if each.guideline else ""
            suspects[each.cause].append([self._example(each.example), each.finding, against])
        self._section("Against a pinned guideline", suspects["policy"])
        self._section("Suspect labels", suspects["doubted"])
        pairs = [
            (" and ".join(each.labels), self._cited(each, each.note), self._rows(each.examples))
            for each in book.inseparable
        ]
        self._section("Labels that no cue parts", pairs)
        drops = []
        for drop in reversed(book.dropped):  # What was measured or settled comes last, and matters most.
            why = f"{reason_in_words(drop.reason).capitalize()}. {drop.detail}"
            drops.append((drop.guideline.text, why, self._evidence(drop.guideline)))
        self._section("Dropped", drops)
        self._section("Skipped", [(self._example(example), why) for example, why in self.run.skipped.items()])

    def find(self, name: str) -> "Guideline | None":
        book = self.run.edited
        known = self.run.provenance.guidelines | {rule.id: rule for rule in (*book.withheld, *book.guidelines)}
        return (known | {str(number): known[each] for each, number in self._numbers.items()}).get(name.strip("[]"))

    def trace(self, rule: "Guideline", as_json: bool) -> None:
        rounds = self.run.provenance.rounds
        leaves = {leaf.id for leaf in self.run.provenance.leaves_of(rule)}
        lessons = [n for each in rounds for n in each.lessons if leaves & {g.id for g in n.guidelines}]
        repairs = [r for each in rounds for r in each.repairs if leaves & {g.id for g in r.added}]
        if as_json:
            found = {"lessons": [each.model_dump() for each in lessons], "repairs": [r.model_dump() for r in repairs]}
            output.say_json({"guideline": rule.model_dump(), **found})
            return
        output.say(rule.text, style="bold")
        output.say(self._evidence(rule) + ("" if rule.id in self._numbers else "; not in the prompt"))
        self._section("Revisions", [[*self._repair(r), _said("Feedback", self._cited(r, r.feedback))] for r in repairs])
        self._section("Pages", [self._lesson(lesson, leaves) for lesson in lessons if lesson.rows])
        examples = {example: [self._example(example)] for example in (*rule.wrong, *rule.sources)}
        for answers in filter(None, (each for done in rounds for each in (done.check, done.trial))):
            for mistake in (each for each in answers.mistakes if each.example in examples):
                examples[mistake.example][1:] = [_said("Answered wrong", mistake.reply, 300)]
        examples |= {lesson.example: self._lesson(lesson, leaves) for lesson in lessons if not lesson.rows}
        self._section("Examples", list(examples.values()))

    def _repair(self, repair: "Repair") -> list[str]:
        lines = [str(repair), *(f"Adds: {rule.text}" for rule in repair.added)]
        lines += [f"Takes out: {rule.text}" for rule in repair.removed]
        results = (("Fixed", repair.fixed), ("Broke", repair.broken))
        return lines + [f"{verb} {self._rows(rows)}" for verb, rows in results if rows]

    def _lesson(self, lesson: "Lesson", leaves: set[str]) -> list[str]:
        known = self.run.provenance.guidelines  # These have any secret masked, and a lesson's own do not.
        drawn = [f"Guideline: {known[rule.id].text}" for rule in lesson.guidelines if rule.id in leaves]
        if lesson.rows or lesson.attempt is None:
            discussion = _said("Discussion", self._cited(lesson, lesson.discussion))
            return [f"A page of {plural(len(lesson.examples), 'row')}", discussion, *drawn]
        answered = f"{'Right' if lesson.attempt.correct else 'Wrong'} before learning"
        said = [_said(answered, lesson.attempt.reply, 300), _said("Feedback", lesson.feedback)]
        return [self._example(lesson.example), *said, *drawn]

    def _section(self, title: str, entries: Sequence[Sequence[str]]) -> None:
        listing.section(title, entries, self._most)

    def _evidence(self, rule: "Guideline") -> str:
        from fgt_dspy.runs.explaining import evidence

        effect = f"{rule.effect} validation rows" if rule.effect else ""
        return "; ".join(
            filter(None, [f"[{rule.id}] {evidence(rule, self._missed)}", effect, self._rows(rule.sources)])
        )

    def _name(self, guideline: str) -> str:
        return f"guideline {self._numbers.get(guideline, f'[{guideline}]')}"

    def _number(self, example: int) -> str:
        """A row's number in its file. That of an earlier run may be from another file."""
        row, earlier = self.run.examples.by_id.get(example), self.run.examples.earlier
        if row is None:
            return "(corrected)"
        return f"{row.row or example}{' (earlier)' if earlier and example <= earlier[-1].id else ''}"

    def _cited(self, said: "Lesson | Repair | LabelPair", text: str) -> str:
        """An agent's words, with these numbers in place of its request's."""
        words = []
        for piece in self._numberings.of(said).split(text):
            if isinstance(piece, str):
                words.append(piece)
            else:
                words.append(self._number(piece.id) if isinstance(piece.id, int) else self._name(piece.id))
        return "".join(words)

    def _rows(self, examples: Sequence[int]) -> str:
        numbers = list(map(self._number, examples[: self._most]))
        more = ", …" if len(examples) > len(numbers) else ""
        return f"training rows {', '.join(numbers)}{more}" if numbers else ""

    def _example(self, example: int) -> str:
        row, place = self.run.examples.by_id.get(example), self._places.of(example)
        return f"{place}: {self._excerpts.of(row.input, 200)} → {shorten(row.label)}" if row else place


def _said(name: str, text: str, width: int = 600) -> str:
    return f"{name}: {shorten(text, width)}" if text else ""
