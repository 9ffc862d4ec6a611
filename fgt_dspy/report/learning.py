"""What learning did for one prompt or predictor, as entries: its rows, pages, steps, findings and drops."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from fgt_dspy.guidebook import Drop, Guideline, LabelPair, Lesson, Repair, Round
from fgt_dspy.report.display import scrubbed
from fgt_dspy.report.entries import Entry, Field, Link, link
from fgt_dspy.runs import Run
from fgt_dspy.runs.citations import Numberings, row_number
from fgt_dspy.runs.excerpts import Excerpts
from fgt_dspy.runs.explaining import added_last, evidence, missed_by_drafts, trial_of
from fgt_dspy.runs.notes import reason_in_words
from fgt_dspy.runs.places import Places
from fgt_dspy.runs.suspects import SuspectRow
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
_EXCERPT = 400
_AGAINST = "The guideline that it contradicts"


def outcome_of(lesson: Lesson) -> str:
    if lesson.unreached:
        return "unreached"
    if lesson.suspect:
        return "suspect"
    if lesson.skipped:
        return "skipped"
    if lesson.rows:
        return "held" if lesson.set_aside else "page"
    if lesson.blameless or (lesson.attempt and lesson.attempt.blameless):
        return "blameless"
    if lesson.attempt is None:
        return "skipped"
    return "right" if lesson.attempt.correct else "wrong"


def in_short(label: str, answer: str | None) -> str:
    """As in "Labelled Otter, answered Falcon". A program that a metric alone grades has no labels."""
    said = f"answered {shorten(answer, 60)}" if answer else "no answer found"
    return f"Labelled {shorten(label, 60)}, {said}" if label else said[0].upper() + said[1:]


class Part:
    """A prompt's run, or one predictor's. `Trace` gives it the page's numbers for its guidelines, and its `pages`."""

    def __init__(self, name: str, run: Run, rows: dict[tuple["Part", int], int]) -> None:
        """All parts share `rows`, which gives each example that the page names its place in one list."""
        self.name, self.run, self._rows = name, run, rows
        self.places, self.missed = Places(run), missed_by_drafts(run)
        self.rules: dict[str, Guideline] = {}
        self.numbers: dict[str, int] = {}
        self.pages: defaultdict[int, list[Link]] = defaultdict(list)
        self._numberings = Numberings(run)
        self._excerpts = Excerpts([row.input for row in run.examples.by_id.values()])
        self._notes: dict[int, str] = {}
        self._history: defaultdict[int, list[Field]] = defaultdict(list)

    def titled(self, text: str) -> str:
        return f"{self.name}: {text}" if self.name else text

    def place_of(self, example: int) -> int:
        return self._rows.setdefault((self, example), len(self._rows))

    def to_guideline(self, name: str, note: str = "") -> Link:
        number = self.numbers[name]
        return link(self.titled(f"Guideline {number}{note}: {self.rules[name].text}"), f"guideline-{number}")

    def read_history(self) -> None:
        """Gather what became of each example, for `row`. Its latest outcome is its note."""
        rounds = self.run.provenance.rounds
        for number, done in enumerate(rounds, 1):
            for example, note, fields in self._events(done):
                self._notes[example] = note or self._notes.get(example, "")
                prefix = f"Pass {number}: " if len(rounds) > 1 else ""
                self._history[example] += [(prefix + name, value) for name, value in fields]
        supported = defaultdict(list)
        for rule in (*self.run.edited.guidelines, *self.run.edited.withheld):
            self._notes |= {example: OUTCOMES["wrong"] for example in rule.wrong if example not in self._notes}
            target = self.to_guideline(rule.id)
            for example in rule.sources:
                supported[example].append(target)
        for example, targets in supported.items():
            self._history[example].append(("It stands behind", targets))

    def row(self, example: int) -> Entry:
        """One example, with all that was said of it and links to where it went."""
        row = self.run.examples.by_id.get(example)
        text, label, feedback = (row.input, row.label, row.feedback or "") if row else ("", "", "")
        excerpt = self._excerpts.of(text, _EXCERPT) if len(text) > _EXCERPT else text
        fields: list[Field] = [
            ("The whole input", ["" if excerpt == text else text]),
            ("Label", [label]),
            ("Written feedback", [feedback]),
            *self._history.get(example, ()),
            ("It was read on", self.pages.get(example, ())),
        ]
        note = self._notes.get(example) or (f"Label: {shorten(label)}" if label else "")
        return Entry(self.places.of(example), excerpt, note, fields)

    def page(self, lesson: Lesson) -> Entry:
        return Entry(plural(len(lesson.rows), "row"), "", OUTCOMES[outcome_of(lesson)], self._reasoning(lesson))

    def steps(self, done: Round) -> dict[str, list[Entry]]:
        """What to list under each of a round's steps, by its title."""
        trial, misses = trial_of(done), done.audit.misses if done.audit else ()
        added = [
            Entry("", rule.text, evidence(rule, self.missed), [("Follow it", self._to_guidelines([rule]))])
            for rule in added_last(done)
        ]
        return {
            "Audit": [self.row(miss.example) for miss in sorted(misses, key=lambda miss: not miss.recurring)],
            "Trial": [self.row(each.example) for each in trial.mistakes] if trial else [],
            "Revision": [self._repair(each) for each in sorted(done.repairs, key=lambda each: not each.kept)],
            "Check": [self.row(each.example) for each in done.check.mistakes] if done.check else [],
            "Rows set aside": added,
        }

    def suspect(self, suspect: SuspectRow) -> Entry:
        entry = self.row(suspect.example)
        contradicted = [self.to_guideline(suspect.guideline)] if suspect.guideline in self.numbers else []
        fields: list[Field] = [("Why", [suspect.finding]), (_AGAINST, contradicted)]
        note = suspect.finding
        if contradicted:
            says = f", which gives {shorten(suspect.expected, 60)}" if suspect.expected else ""
            note = f"Labelled {shorten(suspect.label, 60)}, against guideline {self.numbers[suspect.guideline]}{says}"
        rest = [field for field in entry.fields if not field[0].endswith(_AGAINST)]
        return entry._replace(note=shorten(note, 160), fields=[*fields, *rest])

    def skipped(self) -> list[Entry]:
        return [self.row(example) for example in self.run.skipped]

    def drop(self, drop: Drop) -> Entry:
        rule = drop.guideline
        fields: list[Field] = [
            ("Why", [drop.detail]),
            ("On the validation rows", [str(rule.effect or "")]),
            ("Where it came from", [Link("Follow it to its examples", f"guideline-{self.numbers[rule.id]}")]),
        ]
        note = f"{reason_in_words(drop.reason).capitalize()} · {evidence(rule, self.missed)}"
        return Entry(self.name, rule.text, note, fields)

    def pair(self, pair: LabelPair) -> Entry:
        why = self._cited(pair, pair.note)
        note = shorten("".join(piece if isinstance(piece, str) else piece.text for piece in why), 140)
        fields = [("Why", why), ("Rows", self._to_rows(pair.examples))]
        return Entry(plural(len(pair.examples), "row"), self.titled(" and ".join(pair.labels)), note, fields)

    def _events(self, done: Round) -> Iterator[tuple[int, str, list[Field]]]:
        """What a round did with single examples: each with its outcome in short, and what was said."""
        for lesson in done.lessons:
            if not lesson.rows:
                yield lesson.example, *self._answered(lesson)
            for example, why in lesson.skips.items():
                yield example, f"Skipped: {shorten(scrubbed(why), 140)}", [("Why it was skipped", [scrubbed(why)])]
        for miss in done.audit.misses if done.audit else ():
            against = [self.to_guideline(miss.guideline)] if miss.guideline in self.numbers else []
            note = f"The audit found that the draft gives {shorten(miss.expected, 60)}"
            yield miss.example, note, [(_AGAINST, against)]
        trial = trial_of(done)
        for answers, when in (
            (trial, "under the draft"),
            (None if done.check is trial else done.check, "in the check"),
        ):
            for each in answers.mistakes if answers else ():
                note = f"Wrong {when} · {in_short(each.label, each.answer)}"
                yield each.example, note, [(f"The model's reply, {when}", [each.reply])]
        for repair in done.repairs:
            feedback = self._cited(repair, repair.feedback)
            yield from ((example, "", [("Feedback", feedback)]) for example in repair.mistakes)

    def _answered(self, lesson: Lesson) -> tuple[str, list[Field]]:
        attempt, note = lesson.attempt, OUTCOMES[outcome_of(lesson)]
        if attempt and attempt.score is not None:
            note += f" · Scored {attempt.score:.2f}"
        return note, [
            ("The model's reply, before learning", [attempt.reply if attempt else ""]),
            ("The metric's note", [scrubbed(attempt.notes or "") if attempt else ""]),
            ("Feedback", [lesson.feedback]),
            ("Why the label looks wrong", [lesson.suspect or ""] if lesson.suspect != lesson.feedback else []),
            *self._reasoning(lesson),
        ]

    def _reasoning(self, lesson: Lesson) -> list[Field]:
        fields: list[Field] = [
            ("Discussion", self._cited(lesson, lesson.discussion)),
            ("Design", self._cited(lesson, lesson.design)),
        ]
        return (
            [*fields, ("Why it was skipped", [scrubbed(lesson.skipped)])] if lesson.rows and lesson.skipped else fields
        )

    def _repair(self, repair: Repair) -> Entry:
        changes = [rule.text for rule in repair.added] or [f"Remove: {rule.text}" for rule in repair.removed]
        fields = [
            ("The mistakes that it was written for", self._to_rows(repair.mistakes)),
            ("Feedback", self._cited(repair, repair.feedback)),
            ("It adds", self._to_guidelines(repair.added)),
            ("It takes out", self._to_guidelines(repair.removed)),
            ("It fixed", self._to_rows(repair.fixed)),
            ("It broke", self._to_rows(repair.broken)),
        ]
        return Entry("", "\n".join(changes) or "No change was proposed.", scrubbed(str(repair)), fields)

    def _cited(self, said: Lesson | Repair | LabelPair, text: str) -> list[str | Link]:
        """An agent's words, with links by this page's numbers in place of its request's."""
        pieces: list[str | Link] = []
        for piece in self._numberings.of(said).split(text):
            if isinstance(piece, str):
                pieces.append(piece)
            elif isinstance(piece.id, int):
                pieces.append(Link(str(row_number(self.run, piece.id)), f"row-{self.place_of(piece.id) + 1}"))
            else:
                pieces.append(Link(f"guideline {self.numbers[piece.id]}", f"guideline-{self.numbers[piece.id]}"))
        return pieces

    def _to_guidelines(self, rules: Iterable[Guideline]) -> list[str | Link]:
        return [self.to_guideline(rule.id) for rule in rules if rule.id in self.numbers]

    def _to_rows(self, examples: Iterable[int]) -> list[str | Link]:
        links: list[str | Link] = []
        for example in examples:
            row = self.run.examples.by_id.get(example)
            text = f": {self._excerpts.of(row.input, 200)} → {shorten(row.label, 60)}" if row else ""
            links.append(link(self.places.of(example) + text, f"row-{self.place_of(example) + 1}"))
        return links
