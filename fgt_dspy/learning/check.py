"""The guidebooks against the prompt that learning started from. One that is measurably worse does not ship."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, Literal, NamedTuple

from fgt_dspy.data import Row
from fgt_dspy.guidebook import Answers, Check, Guidebook, Mistake
from fgt_dspy.learning.subject import Books, Learned, Result, Subject, scores_of
from fgt_dspy.statistics import paired

MOST_CALLS_ON_TRAINING_ROWS = 39
"""With the teacher's proofreading, 40."""
_EARLY_P, _LAST_P = 0.01, 0.04
"""The rows set aside get two looks, whose chances of a false verdict add up to the usual 0.05."""

Source = Literal["set aside", "training", "validation", "test"]


class Checked(NamedTuple):
    check: Check
    results: Sequence[Result] = ()
    """Under the new guidebooks."""


def first_look(rows: int) -> int:
    return min(rows, max(10, round(0.3 * rows)))


def on_rows_set_aside(subject: Subject, start: Books, books: Books, rows: Sequence[Row]) -> Checked:
    """The new guidebooks answer every row, and the starting ones only a first few, if those settle the verdict."""
    rows = subject.affordable(rows, "check", times=2)
    early = first_look(len(rows))
    after, before = subject.evaluate_each([(rows, books), (rows[:early], start)], "check")
    check = verdict("set aside", start, scores_of(before), scores_of(after[:early]), _EARLY_P)
    if check.verdict not in ("better", "worse"):
        before += subject.evaluate(rows[early:], start, "check")
        check = verdict("set aside", start, scores_of(before), scores_of(after), _LAST_P)
    return Checked(check, after)


def on_training_rows(subject: Subject, start: Books, books: Books, rows: Sequence[Row]) -> Checked:
    """The first of these rows, whose answers under the starting guidebooks are known as a rule."""
    rows = subject.affordable(rows[: max(1, MOST_CALLS_ON_TRAINING_ROWS // subject.calls_per_row)], "check")
    after = subject.evaluate(rows, books, "check")
    return Checked(verdict("training", start, subject.first_scores(rows, start), scores_of(after)), after)


def on_test_rows(subject: Subject, start: Books, books: Books, rows: Sequence[Row]) -> Check:
    before, after = subject.evaluate_each([(rows, start), (rows, books)], "test")
    return verdict("test", start, scores_of(before), scores_of(after))


def verdict(source: Source, start: Books, before: Sequence[float], after: Sequence[float], p: float = 0.05) -> Check:
    """The paired test, at the level `p`."""
    against: Any = "the starting guidebook" if any(book.guidelines for book in start.values()) else "the task alone"
    if not after:
        return Check(verdict="not measured", source=source, against=against)
    test = paired(before, after)
    found: Any = test.verdict if test.p_value < p else "no measurable difference"
    return Check(
        verdict="no harm found" if source == "training" and found != "worse" else found,
        source=source,
        rows=test.n,
        before=fmean(before),
        after=fmean(after),
        fixed=test.fixed,
        broken=test.broken,
        against=against,
    )


def with_verdict(subject: Subject, start: Books, learned: Mapping[str, Learned], check: Check) -> dict[str, Learned]:
    """What was learned, with its verdict. If that is "worse", the starting guidelines are in force again."""
    books = {part: each.guidebook.replace(check=check) for part, each in learned.items()}
    if check.verdict == "worse" and not subject.settings.ship_worse:
        books = {part: _withheld(book, start[part]) for part, book in books.items()}
    return {part: Learned(books[part], each.provenance) for part, each in learned.items()}


def _withheld(book: Guidebook, start: Guidebook) -> Guidebook:
    restored = {rule.id for rule in start.guidelines}
    return book.replace(
        guidelines=start.guidelines,
        select=start.select,
        withheld=book.guidelines,
        dropped=[drop for drop in book.dropped if drop.guideline.id not in restored],
        # A label is not in doubt for contradicting guidelines that do harm.
        suspects=[each for each in book.suspects if each.guideline is None or each.guideline in restored],
        inseparable=start.inseparable,
    )


def answers_of(results: Sequence[Result], part: str, *, unseen: bool) -> Answers | None:
    """The record of some results, with one part's working in each mistake."""
    if not results:
        return None
    mistakes = []
    for result in (each for each in results if each.score < 1):
        tried = result.attempt(part)
        reply = tried.reply if tried else str(result.error or "")
        mistakes.append(Mistake(example=result.row.id, label=result.row.label, answer=result.answer, reply=reply))
    examples, score = tuple(each.row.id for each in results), fmean(scores_of(results))
    return Answers(examples=examples, score=score, mistakes=tuple(mistakes), unseen=unseen)
