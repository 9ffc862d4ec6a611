"""What learning did for one prompt or predictor, as entries: its examples, pages, drops, check and repairs."""

from collections.abc import Iterable, Sequence

from fgt_dspy.guidebook import Drop, Guideline, LabelPair, Lesson, Mistake, Repair
from fgt_dspy.report.display import scrubbed
from fgt_dspy.report.entries import Entry, Links
from fgt_dspy.report.privacy import Disclosure
from fgt_dspy.runs import Run
from fgt_dspy.runs.notes import reason_in_words
from fgt_dspy.runs.places import Places
from fgt_dspy.text import plural, shorten

OUTCOMES = {
    "wrong": "Wrong before learning",
    "right": "Right before learning",
    "blameless": "This step was not at fault",
    "page": "A page of rows",
    "held": "A page of rows set aside",
    "suspect": "Suspect label",
    "skipped": "Skipped",
    "unreached": "Not reached within the budget",
}
_MOST_QUOTED = 10


def outcome_of(lesson: Lesson) -> str:
    if lesson.unreached:
        return "unreached"
    if lesson.suspect:
        return "suspect"
    if not lesson.skipped and not lesson.rows and (lesson.blameless or (lesson.attempt and lesson.attempt.blameless)):
        return "blameless"
    if lesson.skipped or not (lesson.attempt or lesson.rows):
        return "skipped"
    if lesson.rows or lesson.attempt is None:
        return "held" if lesson.set_aside else "page"
    return "right" if lesson.attempt.correct else "wrong"


def evidence(rule: Guideline) -> str:
    """As in "From 12 examples, 9 wrong before learning". The script's `about` says the same."""
    if not rule.support:
        return "No example behind it"
    return f"From {plural(rule.support, 'example')}" + f", {len(rule.wrong):,} wrong before learning" * bool(rule.wrong)


class Part:
    """A prompt's run, or one predictor's."""

    def __init__(self, name: str, run: Run, *, examples: bool) -> None:
        self.name, self.run = name, run
        self.allowed, self.places = Disclosure(run, examples=examples), Places(run)
        self.numbers: dict[str, int] = {}
        """The number by which the page names each guideline, by its id. `Trace` fills it."""

    def titled(self, text: str) -> str:
        return f"{self.name}: {text}" if self.name else text

    def links(self, rules: Iterable[Guideline]) -> Links:
        return [(self.allowed.rule(rule), self.numbers[rule.id]) for rule in rules if rule.id in self.numbers]

    def example(self, example: int, note: str | None = None, fields: Sequence[tuple[str, str]] = ()) -> Entry:
        """A row. With no `note`, its label is the note."""
        row, text = self.run.examples.by_id.get(example), self.allowed.text
        question, label, feedback = map(text, (row.input, row.label, row.feedback) if row else ("", "", ""))
        if note is None:
            note, fields = f"Label: {shorten(label)}" * bool(label), [("Written feedback", feedback)]
        return Entry(self.places.of(example), question, note, [("Label", label), *fields])

    def lesson(self, lesson: Lesson) -> Entry:
        attempt, text, note = lesson.attempt, self.allowed.text, OUTCOMES[outcome_of(lesson)]
        fields = [
            ("The model's reply, before learning", text(attempt.reply if attempt else "")),
            ("The metric's note", self.allowed.message(attempt.notes if attempt else "")),
            ("Feedback", text(lesson.feedback)),
            ("Why the label looks wrong", text(lesson.suspect if lesson.suspect != lesson.feedback else "")),
            ("Why it was skipped", self.allowed.message(lesson.skipped)),
            ("Discussion", text(lesson.discussion)),
            ("Design", text(lesson.design)),
        ]
        if lesson.rows:
            return Entry(plural(len(lesson.rows), "row"), "", note, fields)
        if attempt and attempt.score is not None:
            note += f" · Scored {attempt.score:.2f}"
        return self.example(lesson.example, note, fields)

    def skipped(self) -> list[Entry]:
        reasons = {example: self.allowed.message(why) for example, why in self.run.skipped.items()}
        return [self.example(n, self.titled(shorten(why, 140)), [("Why", why)]) for n, why in reasons.items()]

    def drop(self, drop: Drop) -> Entry:
        rule = drop.guideline
        note = f"{reason_in_words(drop.reason).capitalize()} · {evidence(rule)}"
        fields = [("Why", self.allowed.text(drop.detail)), ("On the validation rows", str(rule.effect or ""))]
        links = [("Where it came from", [("Follow it in the tree", self.numbers[rule.id])])]
        return Entry(self.name, self.allowed.rule(rule), note, fields, links)

    def mistake(self, mistake: Mistake) -> Entry:
        text = self.allowed.text
        fields = [("The draft's answer", text(mistake.answer)), ("Working", text(mistake.reply))]
        return self.example(mistake.example, text(in_short(mistake.label, mistake.answer)), fields)

    def repair(self, repair: Repair) -> Entry:
        note = repair.note if self.allowed.examples or not repair.note else "see `fgt show`"
        written = [self.allowed.rule(rule) for rule in repair.added]
        removed = [f"Remove: {self.allowed.rule(rule)}" for rule in repair.removed]
        fields = [
            ("The mistakes that it was written for", self._quoted(repair.mistakes)),
            ("Feedback", self.allowed.text(repair.feedback)),
            ("It fixed", self._quoted(repair.fixed)),
            ("It broke", self._quoted(repair.broken)),
        ]
        links = [("It adds", self.links(repair.added)), ("It takes out", self.links(repair.removed))]
        result = scrubbed(str(repair.model_copy(update={"note": note})))
        return Entry("", "\n".join(written or removed) or "No change was proposed.", result, fields, links)

    def pair(self, pair: LabelPair) -> Entry:
        first, second = map(self.allowed.name, pair.labels)
        note = shorten(self.allowed.text(pair.note), 140)
        fields = [("Why", self.allowed.text(pair.note)), ("Rows", self._quoted(pair.examples))]
        return Entry(plural(len(pair.examples), "row"), self.titled(f"{first} and {second}"), note, fields)

    def _quoted(self, examples: Sequence[int]) -> str:
        """Some rows, one a line."""
        rows = [self.example(example) for example in examples[:_MOST_QUOTED]]
        lines = [
            row.tag + f": {shorten(row.text, 200)}" * bool(row.text) + f" ({row.note})" * bool(row.note) for row in rows
        ]
        rest = len(examples) - len(rows)
        return "\n".join(lines + [f"and {rest:,} more"] * bool(rest))


def in_short(label: str, answer: str | None) -> str:
    """As in "Labelled Otter, answered Falcon". A program that a metric alone grades has no labels."""
    said = f"answered {shorten(answer, 60)}" if answer else "no answer found"
    return f"Labelled {shorten(label, 60)}, {said}" if label else said[0].upper() + said[1:]
