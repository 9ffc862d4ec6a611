"""What learning did for one prompt or predictor, as entries: its rows, pages, steps, findings and drops."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from fgt_dspy.guidebook import Guideline, LabelPair, Lesson, Repair, Round
from fgt_dspy.report.display import WHOLE_INPUT, Entry, Field, Link, in_short, scrubbed
from fgt_dspy.report.verdict import added_last, answers_of
from fgt_dspy.runs import Run
from fgt_dspy.runs.citations import Numberings
from fgt_dspy.runs.notes import REASONS
from fgt_dspy.runs.suspects import SuspectRow
from fgt_dspy.text import Excerpts, plural, shorten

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
_AGAINST = "The guideline that it contradicts"


def outcome_of(lesson: Lesson) -> str:
    if lesson.unreached or lesson.suspect:
        return "unreached" if lesson.unreached else "suspect"
    if lesson.rows and not lesson.skipped:
        return "held" if lesson.set_aside else "page"
    if not lesson.skipped and (lesson.blameless or (lesson.attempt and lesson.attempt.blameless)):
        return "blameless"
    if lesson.skipped or lesson.attempt is None:
        return "skipped"
    return "right" if lesson.attempt.correct else "wrong"


class Part:
    """A prompt's run, or one predictor's. All parts share `rows`, which places each linked example in one list."""

    def __init__(self, name: str, run: Run, rows: dict[tuple["Part", int], int]) -> None:
        self.name, self.run, self.rows = name, run, rows
        self.rules = dict(run.provenance.guidelines)
        for book in filter(None, (run.start, run.guidebook, run.edited)):
            dropped = [drop.guideline for drop in book.dropped]
            self.rules |= {each.id: each for each in (*dropped, *book.withheld, *book.guidelines)}
        self.numbers = {rule.id: number for number, rule in enumerate(run.edited.guidelines, 1)}
        """The page numbers the other guidelines too, and gives each example its `pages`."""
        self.pages: defaultdict[int, list[Link]] = defaultdict(list)
        self._numberings = Numberings(run)
        self._excerpts = Excerpts([row.input for row in run.examples.by_id.values()])

    def find(self, name: str) -> Guideline | None:
        return self.rules.get(next((rule for rule, number in self.numbers.items() if str(number) == name), name))

    def index_of(self, example: int) -> int:
        return self.rows.setdefault((self, example), len(self.rows))

    def row_number(self, example: int) -> str:
        """A row's number in its file. That of an earlier run may be from another file."""
        row, earlier = self.run.examples.by_id.get(example), self.run.examples.earlier
        if row is None:
            return "(corrected)"
        return f"{row.row or example}{' (earlier)' if earlier and example <= earlier[-1].id else ''}"

    def notes(self, rule: Guideline) -> str:
        """As in "From 12 examples, 9 wrong before learning · Pinned". It quotes no example."""
        later, book = sum(example in self._missed for example in rule.wrong), self.run.edited
        evidence = f"From {plural(rule.support, 'example')}" if rule.support else "No example behind it"
        evidence += " (only a sample)" if rule.sampled and rule.support else ""
        for count, when in ((len(rule.wrong) - later, "before learning"), (later, "under the draft")):
            evidence += f", {count:,} wrong {when}" if count else ""
        author = {"p": "Edited by a person" if rule.parents else "Written by a person", "r": "Revised"}
        notes = [evidence, author.get(rule.id[:1]), "Pinned" if rule.pinned else None]
        if book.select and (rule.pinned or rule.general):
            notes.append("Given to every question")
        if rule.effect:
            outdated = "" if book.prompt == self.run.guidebook.prompt else " before the edits"
            notes.append(f"{str(rule.effect).capitalize()} validation rows{outdated}")
        return " · ".join(filter(None, notes))

    def origins(self, rule: Guideline) -> tuple[list[Lesson], list[Repair]]:
        rounds, leaves = self.run.provenance.rounds, {leaf.id for leaf in self.run.provenance.leaves_of(rule)}
        lessons = [each for done in rounds for each in done.lessons if leaves & {g.id for g in each.guidelines}]
        return lessons, [each for done in rounds for each in done.repairs if leaves & {g.id for g in each.added}]

    def as_json(self) -> dict[str, Any]:
        run, steps = self.run, {"strategy", "kept", "audit", "trial", "repairs", "fit", "check", "sample"}
        rounds = []
        for done in run.own_rounds:
            pages = [lesson.rows for lesson in done.lessons if lesson.rows]
            rounds.append(done.model_dump(mode="json", include=steps) | {"pages": pages})
        rows = {row.id: row.row for row in run.examples.by_id.values()}
        more = {"skipped": run.skipped, "rows": rows, "partial": run.edited.partial, "rounds": rounds}
        return run.edited.model_dump(mode="json") | more

    def examples_of(self, rule: Guideline) -> list[int]:
        """First those that went wrong, which have the most to show."""
        return list(dict.fromkeys((*rule.wrong, *rule.sources)))

    def to_guidelines(self, ids: Iterable[str | None]) -> list[Link]:
        known = [(self._to_guideline(name), self.rules[name].text) for name in ids if name and name in self.rules]
        return [Link(f"{link.text.capitalize()}: {text}", link.address) for link, text in known]

    def row(self, example: int, under: Guideline | None = None) -> Entry:
        """One example, with all that was said of it, and links to where it went besides the guideline it is `under`."""
        row, (notes, history) = self.run.examples.by_id.get(example), self._history
        text, label, feedback = (row.input, row.label, row.feedback) if row else ("", "", "")
        excerpt = self._excerpts.of(text, 400) if len(text) > 400 else text
        is_told = any(feedback in pieces for _, pieces in history[example])  # It took the feedback agent's place.
        supported = self.to_guidelines(rule.id for rule in self._supported[example] if rule != under)
        fields: list[Field] = [
            (WHOLE_INPUT, ["" if excerpt == text else text]),
            ("Label", [label]),
            ("Written feedback", ["" if is_told else feedback]),
            *history[example],
            ("It also stands behind" if under else "It stands behind", supported),
            ("It was read on", self.pages[example]),
        ]
        note = notes.get(example) or shorten(label and f"Label: {label}")
        return Entry(self.run.place_of(example), excerpt, note, fields)

    def page(self, lesson: Lesson) -> Entry:
        return Entry(plural(len(lesson.rows), "row"), "", OUTCOMES[outcome_of(lesson)], self._reasoning(lesson))

    def steps(self, done: Round) -> dict[str, list[Entry]]:
        """What to list under each of a round's steps, by its title."""
        trial, check = ([self.row(m.example) for m in each.mistakes] if each else [] for each in answers_of(done))
        misses = sorted(done.audit.misses if done.audit else (), key=lambda miss: not miss.recurring)
        return {
            "Audit": [self.row(miss.example) for miss in misses],
            "Trial": trial,
            "Revision": list(map(self.revision, done.repairs)),
            "Check": check,
            "Rows set aside": [self._guideline(rule, "") for rule in added_last(done)],
        }

    def revision(self, repair: Repair) -> Entry:
        fields: list[Field] = [
            ("It takes out", self.to_guidelines(rule.id for rule in repair.removed)),
            ("It adds", self.to_guidelines(rule.id for rule in repair.added)),
            ("Feedback", self._cited(repair, repair.feedback)),
            ("The mistakes that it was written for", self._to_rows(repair.mistakes)),
            ("It fixed", self._to_rows(repair.fixed)),
            ("It broke", self._to_rows(repair.broken)),
        ]
        return Entry("", "\n".join(map(str, repair.added)) or "It adds nothing.", scrubbed(str(repair)), fields)

    def suspect(self, suspect: SuspectRow) -> Entry:
        entry, against = self.row(suspect.example), self.to_guidelines([suspect.guideline])
        rest = [field for field in entry.fields if not field[0].endswith(_AGAINST)]
        note = f"Labelled {shorten(suspect.label, 60)}"
        note += f", against {self._to_guideline(suspect.guideline).text}" if suspect.guideline else ""
        return entry._replace(note=note, fields=[("Why", [suspect.finding]), (_AGAINST, against), *rest])

    def drops(self) -> list[Entry]:
        drops = sorted(self.run.edited.dropped, key=lambda drop: (drop.reason != "harmful", -drop.guideline.support))
        return [self._guideline(d.guideline, f"{REASONS[d.reason].capitalize()} · ", d.detail) for d in drops]

    def pairs(self) -> list[Entry]:
        entries = []
        for pair in self.run.edited.inseparable:
            fields: list[Field] = [("Why", self._cited(pair, pair.note)), ("Rows", self._to_rows(pair.examples))]
            rows = plural(sum(row.label in pair.labels for row in self.run.examples.by_id.values()), "row")
            note = f"Confused in {len(pair.examples):,} of {rows} with these labels"
            entries.append(Entry(self.name, " and ".join(pair.labels), note, fields))
        return entries

    @cached_property
    def _missed(self) -> set[int]:
        """The examples that went wrong with guidelines already written: by the model's answer, or by the audit."""
        missed = set()
        for done in (done for done in self.run.provenance.rounds if done.strategy == "pages"):
            missed |= {each.example for answers in (done.trial, done.check) if answers for each in answers.mistakes}
            missed |= {miss.example for miss in done.audit.misses} if done.audit else set()
        return missed

    @cached_property
    def _supported(self) -> defaultdict[int, list[Guideline]]:
        supported = defaultdict(list)
        for rule in (*self.run.edited.guidelines, *self.run.edited.withheld):
            for example in rule.sources:
                supported[example].append(rule)
        return supported

    @cached_property
    def _history(self) -> tuple[dict[int, str], defaultdict[int, list[Field]]]:
        """For each example, its latest outcome in short, and all that was said of it."""
        rules, rounds = (*self.run.edited.guidelines, *self.run.edited.withheld), self.run.provenance.rounds
        notes = {example: OUTCOMES["wrong"] for rule in rules for example in rule.wrong}
        history = defaultdict[int, list[Field]](list)
        for number, done in enumerate(rounds, 1):
            for example, note, fields in self._events(done):
                notes[example] = note or notes.get(example, "")
                history[example] += [(f"Pass {number}: {n}" if len(rounds) > 1 else n, value) for n, value in fields]
        return notes, history

    def _events(self, done: Round) -> Iterator[tuple[int, str, list[Field]]]:
        for lesson in done.lessons:
            if not lesson.rows:
                yield lesson.example, OUTCOMES[outcome_of(lesson)], self._reasoning(lesson)
            for example, why in lesson.skips.items():
                yield example, shorten(f"Skipped: {scrubbed(why)}", 600), []
        for miss in done.audit.misses if done.audit else ():
            note = f"The audit found that the draft gives {shorten(miss.expected, 60)}"
            yield miss.example, note, [(_AGAINST, self.to_guidelines([miss.guideline]))]
        for answers, when in zip(answers_of(done), ("under the draft", "in the check"), strict=True):
            for each in answers.mistakes if answers else ():
                note = f"Wrong {when} · {in_short(each.label, each.answer)}"
                yield each.example, note, [(f"The model's reply, {when}", [each.reply])]
        for repair in done.repairs:
            fields: list[Field] = [("Feedback", self._cited(repair, repair.feedback))]
            yield from ((example, "", fields) for example in repair.mistakes)

    def _reasoning(self, lesson: Lesson) -> list[Field]:
        tried = lesson.attempt
        return [
            ("The model's reply, before learning", [tried.reply if tried else ""]),
            ("Its score", [f"{tried.score:.2f}" if tried and tried.score is not None else ""]),
            ("The metric's note", [scrubbed(tried.notes or "") if tried else ""]),
            ("Feedback", [lesson.feedback]),
            ("Why the label looks wrong", [lesson.suspect if lesson.suspect != lesson.feedback else ""]),
            ("Discussion", self._cited(lesson, lesson.discussion)),
            ("Design", self._cited(lesson, lesson.design)),
        ]

    def _guideline(self, rule: Guideline, fate: str, why: str = "") -> Entry:
        link = Link("Follow it to its examples", self._to_guideline(rule.id).address)
        note = fate + self.notes(rule)
        return Entry(self.name, rule.text, note, [("Why", [why]), ("Where it came from", [link])])

    def _cited(self, said: Lesson | Repair | LabelPair, text: str) -> list[str | Link]:
        """An agent's words, with links by the run's own numbers in place of its request's."""
        return self._numberings.of(said).split(text, self._to_row, self._to_guideline)

    def _to_guideline(self, name: str) -> Link:
        return Link(f"guideline {self.numbers.get(name, f'[{name}]')}", f"guideline-{self.numbers.get(name)}")

    def _to_row(self, example: int) -> Link:
        return Link(self.row_number(example), f"row-{self.index_of(example) + 1}")

    def _to_rows(self, examples: Iterable[int]) -> list[Link]:
        rows = filter(None, map(self.run.examples.by_id.get, examples))
        texts = {row.id: f"{self._excerpts.of(row.input, 200)} → {shorten(row.label, 60)}" for row in rows}
        return [Link(f"{self.run.place_of(n)}: {text}", self._to_row(n).address) for n, text in texts.items()]
