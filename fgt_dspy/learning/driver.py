"""The one course of learning: a strategy teaches a subject, the result is checked or validated, and then finished.

learned = drive(subject, agents, {"": Guidebook(task=task)}, rows, held, calls=calls)
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from fgt_dspy.data import Row
from fgt_dspy.errors import BudgetError
from fgt_dspy.guidebook import Check, Guidebook, Provenance, Round
from fgt_dspy.learning import check
from fgt_dspy.learning.finishing import proofread
from fgt_dspy.learning.fitting import fit
from fgt_dspy.learning.paging import shuffled
from fgt_dspy.learning.rounds import guidebook_after
from fgt_dspy.learning.strategy import Agents, Strategy, strategy_named
from fgt_dspy.learning.subject import Books, Learned, Result, Subject, books_of
from fgt_dspy.learning.validation import Validator
from fgt_dspy.lm import Session
from fgt_dspy.settings import Settings

MOST_ROW_BY_ROW = 200


def drive(
    subject: Subject,
    agents: Agents,
    start: Books,
    rows: Sequence[Row],
    held: Sequence[Row] = (),
    test: Sequence[Row] = (),
    *,
    calls: Session,
    validate_empty: bool = True,
) -> dict[str, Learned]:
    """Add to the guidebooks `start` from `rows`. Validation rows, `held`, take the place of the check.

    Guidebooks that are worse there, or on the `test` rows, are withheld. Without `validate_empty`, validation is left
    out when nothing was learned. A `BudgetError` carries the best guidebooks so far as its `partial`.
    """
    settings = agents.settings
    start = {name: _as_start(book, settings, subject) for name, book in start.items()}
    name = choose_strategy(agents, len(rows), start)
    strategy = strategy_named(name)(agents, settings, validated=bool(held))
    checked = settings.check and calls.decide("check", lambda: True, missing=False)
    aside = strategy.set_aside(start, rows) if checked and not held else []
    held_back = {row.id for row in aside}
    course = _Course(subject, strategy, name, start, [row for row in rows if row.id not in held_back], calls)
    try:
        learned, results = course.learn(course.best), list[Result]()
        if held and (validate_empty or _has_changed(start, learned)):
            validator = Validator(subject, start, course.rows, held, calls, 2 * len(test) * subject.calls_per_row)
            learned = course.best = validator.refine(learned, course.learn)
        elif checked:
            learned, results = course.check(learned, shuffled(aside, settings.seed))
        if checked:
            learned = course.finish(learned, results if aside else ())
        if checked and test and _has_changed(start, learned):
            verdict = check.on_test_rows(subject, start, books_of(learned), test)
            learned = course.with_check(learned, verdict) if verdict.verdict == "worse" else learned
    except BudgetError as error:
        error.partial = {
            part: Learned(book.replace(partial=True), story) for part, (book, story) in course.best.items()
        }
        raise
    return learned


def choose_strategy(agents: Agents, rows: int, start: Books | None = None) -> str:
    """The name of the strategy that the settings ask for, or that suits these agents, rows and guidebooks."""
    if agents.settings.strategy != "auto":
        return agents.settings.strategy
    if agents.users_own or agents.pages.plain:
        return "rows"
    # The merges of `rows` know nothing of sections, and would join their subjects.
    sections = any(rule.section and not rule.pinned for book in (start or {}).values() for rule in book.guidelines)
    return "pages" if rows > MOST_ROW_BY_ROW or sections else "rows"


@dataclass
class _Course:
    """The steps of `drive`, which keep `best` up to date for a budget stop."""

    subject: Subject
    strategy: Strategy
    name: str
    start: Books
    rows: Sequence[Row]
    calls: Session
    best: dict[str, Learned] = field(init=False)

    def __post_init__(self) -> None:
        self.best = {part: Learned(book, Provenance()) for part, book in self.start.items()}

    def learn(self, so_far: Mapping[str, Learned]) -> dict[str, Learned]:
        self.best, learned = dict(so_far), {}
        for part, done in self.strategy.teach(self.subject, so_far, self.rows).items():
            book, story = so_far[part]
            done = done.model_copy(update={"strategy": self.name})
            learned[part] = Learned(guidebook_after(book, done, self.rows), Provenance(rounds=(*story.rounds, done)))
        if not any(each.provenance.rounds for each in so_far.values()):
            self.best = learned  # A later round counts only once validation has kept it.
        self.calls.check()
        return learned

    def check(self, learned: dict[str, Learned], aside: Sequence[Row]) -> tuple[dict[str, Learned], list[Result]]:
        """The guidebooks with their verdict, and what they answered."""
        subject, books = self.subject, books_of(learned)
        unfit = {n for book, story in learned.values() for n in (*story.skipped, *(x.example for x in book.suspects))}
        training = shuffled([row for row in self.rows if row.id not in unfit], subject.settings.seed)

        def checked(books: Books) -> check.Checked:
            if aside:
                return check.on_rows_set_aside(subject, self.start, books, aside)
            return check.on_training_rows(
                subject, self.start, books, training if _has_changed(self.start, learned) else []
            )

        verdict, results = checked(books)
        if any(each.overflowed for each in results) and (fitted := fit(subject, books, self.rows, results)):
            learned = {"": self._amended(learned[""], _last(learned[""]).model_copy(update={"fit": fitted}))}
            verdict, results = checked(books_of(learned)) if fitted.kept else (verdict, results)
        for part, each in learned.items():
            done = _last(each).model_copy(update={"check": check.answers_of(results, part, unseen=bool(aside))})
            learned[part] = Learned(each.guidebook, _with_last(each.provenance, done))
        self.best = self.with_check(learned, verdict)
        return self.best, list(results)

    def with_check(self, learned: Mapping[str, Learned], verdict: Check) -> dict[str, Learned]:
        ship_worse = self.subject.settings.ship_worse
        return {
            part: Learned(check.with_check(book, self.start[part], verdict, ship_worse=ship_worse), story)
            for part, (book, story) in learned.items()
        }

    def finish(self, learned: Mapping[str, Learned], aside: Sequence[Result]) -> dict[str, Learned]:
        finished = dict(learned)
        for part, each in learned.items():
            if not each.guidebook.withheld and (aside or each.guidebook.guidelines != self.start[part].guidelines):
                done = self.strategy.finish(self.subject, part, each, self.rows, aside) or self._proofread(part, each)
                finished[part] = self._amended(each, done, [result.row for result in aside])
        self.best = finished
        return finished

    def _proofread(self, part: str, learned: Learned) -> Round:
        book, done = learned.guidebook, _last(learned)
        node = proofread(self.strategy.agents, self.subject.guards(part, book, ()), book.task, book.guidelines)
        if node.guidelines == book.guidelines:
            return done
        return done.model_copy(update={"closing": (*done.closing, node.model_copy(update={"name": "final"}))})

    def _amended(self, learned: Learned, done: Round, more: Sequence[Row] = ()) -> Learned:
        """`learned`, after its last round has gone on to `done`. Its verdicts stay."""
        book, before = learned.guidebook, _last(learned)
        new = {"levels": (done.levels[0][len(before.levels[0]) :],), "closing": done.closing[len(before.closing) :]}
        after = guidebook_after(book, done.model_copy(update=new), [*self.rows, *more])
        return Learned(
            after.replace(check=book.check, validation=book.validation), _with_last(learned.provenance, done)
        )


def _as_start(book: Guidebook, settings: Settings, subject: Subject) -> Guidebook:
    """`book` without its measurements. It selects as the settings say, or else as it did before."""
    select = book.select if settings.select is None and subject.selects else settings.select or None
    cap = settings.max_prompt_tokens if select else None
    unmeasured = [rule.model_copy(update={"effect": None}) for rule in book.guidelines]
    return book.replace(guidelines=unmeasured, select=select, max_prompt_tokens=cap, check=None, withheld=())


def _has_changed(start: Books, learned: Mapping[str, Learned]) -> bool:
    return any(each.guidebook.prompt != start[part].prompt for part, each in learned.items())


def _last(learned: Learned) -> Round:
    return next(done for done in reversed(learned.provenance.rounds) if done.kept)


def _with_last(provenance: Provenance, done: Round) -> Provenance:
    """`provenance`, with `done` in the place of its last round that was kept."""
    at = max(at for at, each in enumerate(provenance.rounds) if each.kept)
    return Provenance(rounds=(*provenance.rounds[:at], done, *provenance.rounds[at + 1 :]))
