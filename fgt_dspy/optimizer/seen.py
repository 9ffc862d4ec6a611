"""Remember which examples a guidebook has learned from, so that none counts twice and a correction replaces its label.

An entry of `Guidebook.seen` is an example's id, a digest of its input and one of its label. It holds no text.
"""

import hashlib
import logging
from collections.abc import Iterable, Mapping, Sequence

from fgt_dspy.data import Row
from fgt_dspy.guidebook import Guidebook, Provenance
from fgt_dspy.guidebook.corrections import withdraw
from fgt_dspy.learning.subject import Books, Learned
from fgt_dspy.optimizer.examples import Case
from fgt_dspy.text import plural

_log = logging.getLogger("fgt_dspy")


def key_of(row: Row) -> tuple[str, str]:
    """The digests of a row's input and label."""
    question, label = (hashlib.sha256(text.encode(errors="replace")).hexdigest() for text in (row.input, row.label))
    return question[:12], label[:6]


def seen_in(book: Guidebook) -> dict[int, tuple[str, str]]:
    """The key of each example that `book` has learned from, by id."""
    entries = (entry.split() for entry in book.seen)
    return {int(each[0]): (each[1], each[2]) for each in entries if len(each) == 3 and each[0].isdecimal()}


def noting(book: Guidebook, rows: Iterable[Row]) -> Guidebook:
    """`book`, having learned from these rows too."""
    return book.replace(seen=(*book.seen, *(" ".join((str(row.id), *key_of(row))) for row in rows)))


def with_seen(learned: Learned, cases: Sequence[Case]) -> Learned:
    """The same, noting the examples that now count in the guidebook. One that was skipped may come again."""
    book, story = learned
    fell_back = book.withheld or (book.validation and book.validation.verdict in ("no better", "nothing to gain"))
    lessons = [lesson for done in story.rounds if done.kept and not fell_back for lesson in done.lessons]
    used = {n for lesson in lessons if not lesson.unreached for n in set(lesson.examples) - lesson.skips.keys()}
    used |= {n for rule in book.guidelines for n in rule.sources}
    known = set(seen_in(book).values())
    rows = [case.row for case in cases if case.row.id in used and key_of(case.row) not in known]
    return Learned(noting(book, rows), story)


def unseen(cases: Sequence[Case], books: Books) -> list[Case]:
    """The examples that some guidebook has yet to learn from."""
    known = set.intersection(*(set(seen_in(book).values()) for book in books.values()))
    new = [case for case in cases if key_of(case.row) not in known]
    if len(new) < len(cases):
        _log.warning("Left out %s that start= has learned from already.", plural(len(cases) - len(new), "example"))
    return new


def corrected(book: Guidebook, story: Provenance, labels: Mapping[int, str], cases: Sequence[Case]) -> Guidebook:
    """`book` without what it learned from examples that now have another label. `labels` has any that are known."""
    seen, now = seen_in(book), {key_of(case.row) for case in cases}
    relabelled = {question for question, _ in now.difference(seen.values())}
    gone = {number for number, key in seen.items() if key[0] in relabelled and key not in now}
    if not gone:
        return book
    book = withdraw(book, story, gone, {number: labels.get(number) or key[1] for number, key in seen.items()})
    return book.replace(seen=[" ".join((str(number), *key)) for number, key in seen.items() if number not in gone])
