"""Have the answering model try the draft. One that cannot follow the whole list may do better with a few at a time."""

from collections.abc import Sequence

from fgt_dspy.data import Row
from fgt_dspy.guidebook import Fit, Guidebook, Round
from fgt_dspy.learning.check import answers_of
from fgt_dspy.learning.drafting import Drafted
from fgt_dspy.learning.evidence import with_cues
from fgt_dspy.learning.paging import shuffled
from fgt_dspy.learning.subject import Result, Subject, fixed_and_broken
from fgt_dspy.statistics import sign_test

MOST_TRIED, MOST_TRIED_BY_QUESTION = 60, 30
FEW, WHEN_TOO_LONG = 3, 10
"""How many guidelines each question is given, for a model that loses its way and for one whose context is too short."""
_OFTEN = 0.25
_GAIN_P = 0.05


def trial_size(rows: int) -> int:
    return min(MOST_TRIED, rows, max(12, rows // 4))


def try_out(subject: Subject, drafts: Sequence[Drafted]) -> tuple[list[Drafted], list[Result]]:
    """The drafts with the record of their trial, on rows that the audit did not list, and the answers to learn from."""
    rows = list({row.id: row for draft in drafts for row in draft.rows}.values())
    listed = {miss.example for draft in drafts for miss in draft.misses}
    seed = subject.settings.seed + drafts[0].pager.part.round
    some = shuffled([row for row in rows if row.id not in listed], seed)[: trial_size(len(rows))]
    books = {draft.name: draft.book for draft in drafts}
    # Under a limit on runs, this leaves two thirds for the revision and the check.
    answers = subject.evaluate(subject.affordable(some, "trial", times=3), books, "trial")
    fitted = fit(subject, drafts[0].book, rows, answers)
    drafts = [each.after(Round(trial=answers_of(answers, each.name, unseen=False), fit=fitted)) for each in drafts]
    if fitted and fitted.kept:  # Mistakes that came of the list's length are no fault of a guideline.
        answers = [each for each in answers if each.row.id in fitted.tried and each.row.id not in fitted.fixed]
    return drafts, answers


def fit(subject: Subject, book: Guidebook, rows: Sequence[Row], answers: Sequence[Result]) -> Fit | None:
    """Try guidelines by question, if these answers, to rows that the guidebook gets right, were often wrong."""
    if not subject.selects or subject.settings.select is not None or book.select or not answers:
        return None
    too_long = sum(each.overflowed for each in answers) >= _OFTEN * len(answers)
    count = min(WHEN_TOO_LONG, max(1, len(book.guidelines) // 4)) if too_long else FEW
    if len(book.guidelines) <= 2 * count or sum(each.score < 1 for each in answers) < _OFTEN * len(answers):
        return None
    answers = answers[:MOST_TRIED_BY_QUESTION]
    # A row would find its guideline too easily by its own words.
    tried = {each.row.id for each in answers}
    book = with_cues(book.replace(select=count), {row.id: row for row in rows if row.id not in tried})
    fixed, broken = fixed_and_broken(answers, subject.evaluate([each.row for each in answers], {"": book}, "trial"))
    kept = sign_test(len(fixed), len(broken)) <= _GAIN_P
    note = "the whole list is too long for the model" if too_long else ""
    return Fit(select=count, tried=tuple(sorted(tried)), fixed=fixed, broken=broken, kept=kept, note=note)
