"""Add a round of learning to a guidebook: its guidelines, its drops and its findings."""

from collections.abc import Sequence

from fgt_dspy.data import Row
from fgt_dspy.guidebook import Conflict, Guidebook, Provenance, Round, Suspect
from fgt_dspy.learning.evidence import with_cues
from fgt_dspy.learning.subject import Learned


def after(earlier: Learned, done: Round, rows: Sequence[Row]) -> Learned:
    """What was learned earlier, with one more round on these rows."""
    book = _guidebook_after(earlier.guidebook, done, rows).replace(validation=None)
    return Learned(book, Provenance(rounds=(*earlier.provenance.rounds, done)))


def amended(learned: Learned, more: Round, rows: Sequence[Row]) -> Learned:
    """What was learned, with a later step of its last round."""
    return Learned(_guidebook_after(learned.guidebook, more, rows), learned.provenance.followed_by(more))


def _guidebook_after(book: Guidebook, done: Round, rows: Sequence[Row]) -> Guidebook:
    """`book` with the guidelines, drops and findings of a round on these rows."""
    conflicts = [conflict for node in done.closing for conflict in node.conflicts]
    doubted = [Suspect(example=each.example, reason=each.suspect) for each in done.lessons if each.suspect]
    pairs = {pair.labels: pair for pair in (*book.inseparable, *done.inseparable)}
    book = book.replace(
        guidelines=done.closing[-1].guidelines if done.closing else book.guidelines,
        select=done.select or book.select,
        dropped=(*book.dropped, *(drop for node in done.nodes() for drop in node.dropped)),
        conflicts=(*book.conflicts, *conflicts),
        suspects=_once([*book.suspects, *doubted, *done.suspects]),
        against_policy=_once([*book.against_policy, *_against_policy(conflicts, rows), *done.against_policy]),
        inseparable=sorted(pairs.values(), key=lambda pair: (-len(pair.examples), pair.labels)),
        last_example=max(book.last_example, *(row.id for row in rows)),
        partial=False,
    )
    return with_cues(book, {row.id: row for row in rows}) if book.select else book


def _once(suspects: Sequence[Suspect]) -> list[Suspect]:
    return sorted({each.example: each for each in suspects}.values(), key=lambda each: each.example)


def _against_policy(conflicts: Sequence[Conflict], rows: Sequence[Row]) -> list[Suspect]:
    """The rows whose own guideline lost to a pinned one."""
    known, found = {row.id for row in rows}, []
    for conflict in (each for each in conflicts if each.kept.pinned):
        reason = f'What it teaches contradicts the pinned guideline "{conflict.kept.text}"'
        sources = known.intersection(conflict.lost.sources)
        found += [Suspect(example=number, reason=reason, guideline=conflict.kept.id) for number in sources]
    return found
