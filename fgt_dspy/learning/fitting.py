"""Fit the guidebook to its reader: a model that cannot follow the whole list may do better with a few at a time."""

from collections.abc import Mapping, Sequence

from fgt_dspy.data import Row
from fgt_dspy.guidebook import Fit, Guidebook
from fgt_dspy.learning.evidence import with_cues
from fgt_dspy.learning.revising import fixed_and_broken
from fgt_dspy.learning.subject import Books, Result, Subject
from fgt_dspy.statistics import sign_test

FEW, WHEN_TOO_LONG = 3, 10
"""How many guidelines each question is given, for a model that loses its way and for one whose context is too short."""
_OFTEN = 0.25
_GAIN_P = 0.05


def fit(subject: Subject, books: Books, rows: Sequence[Row], trial: Sequence[Result]) -> Fit | None:
    """Try guidelines by question, if the model often missed rows of the `trial` that the guidebook gets right."""
    if not subject.selects or subject.settings.select is not None or books[""].select or not trial:
        return None
    too_long = sum(each.overflowed for each in trial) >= _OFTEN * len(trial)
    count = min(WHEN_TOO_LONG, max(1, len(books[""].guidelines) // 4)) if too_long else FEW
    if len(books[""].guidelines) <= 2 * count or sum(each.score < 1 for each in trial) < _OFTEN * len(trial):
        return None
    # A row would find its guideline too easily by its own words.
    tried = {each.row.id for each in trial}
    book = by_question(books[""], count, {row.id: row for row in rows if row.id not in tried})
    fixed, broken = fixed_and_broken(trial, subject.evaluate([each.row for each in trial], {"": book}, "trial"))
    kept = sign_test(len(fixed), len(broken)) <= _GAIN_P
    note = "the whole list is too long for the model" if too_long else ""
    return Fit(select=count, tried=tuple(sorted(tried)), fixed=fixed, broken=broken, kept=kept, note=note)


def by_question(book: Guidebook, count: int | None, rows: Mapping[int, Row]) -> Guidebook:
    """`book`, giving each question `count` guidelines, which it finds by the words of these rows. None gives it all."""
    return with_cues(book.replace(select=count), rows) if count else book
