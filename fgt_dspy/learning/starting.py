"""What learning starts from: the first guidebook, the guards, and the rows, less those that can teach nothing."""

import logging
import re
import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from fgt_dspy.data import Row, Skipped, conflicting_twins, read_examples
from fgt_dspy.errors import InputError, TooManySkippedError
from fgt_dspy.grading import answer_kind
from fgt_dspy.guards import Guards
from fgt_dspy.guidebook import Guidebook, Lesson
from fgt_dspy.guidebook.language import sentence
from fgt_dspy.settings import Settings
from fgt_dspy.signatures import Prompts
from fgt_dspy.text import count_tokens, fold, language_of

_MOST_LABELS, _LONGEST_LABEL = 1000, 80
_MOST_RATINGS = 11
_LEAST_ROOM = 20
_HOPELESS_START = 20


def first_guidebook(
    task: str, settings: Settings, start: Guidebook | None = None, prompts: Prompts | None = None
) -> Guidebook:
    """The guidebook that learning adds to: `start` or an empty one, for this task. A person's own heading stays."""
    book = start or Guidebook(task=task)
    named = settings.language or book.language
    language = named or language_of(task)
    our_headings = [sentence("heading", each, prompts) for each in ("en", book.language or language_of(book.task))]
    if start is None or start.heading in our_headings:
        book = book.updated(heading=sentence("heading", language, prompts))
    process = sentence("process", language, prompts) if settings.process else ""
    return book.replace(task=task, language=named, process=process)


def rows_for(book: Guidebook, examples: Any, valset: Any, settings: Settings) -> tuple[list[Row], list[Row]]:
    """The training and validation rows, the first numbered after those that `book` already names."""
    if settings.rounds > 1 and valset is None:
        raise InputError("A round is kept only if validation agrees. Add --validate 0.25 (in Python, valset=).")
    rows = read_rows(examples, settings.max_skipped)
    if len({row.id for row in rows}) < len(rows):
        raise InputError("Two examples have the same id. Give each Row its own, or pass dicts.")
    if min(row.id for row in rows) <= book.last_example:
        rows = [row.model_copy(update={"id": row.id + book.last_example}) for row in rows]
    return rows, [] if valset is None else read_rows(valset)


def read_rows(source: Any, max_skipped: float = 1) -> list[Row]:
    if isinstance(source, list) and source and all(isinstance(row, Row) for row in source):
        return source
    dataset = read_examples(source)
    for warning in dataset.warnings:
        logging.getLogger("fgt_dspy").warning("%s", warning)
    check_lost(dataset.skipped, len(dataset), max_skipped)
    return dataset.rows


def guards_for(book: Guidebook, rows: Sequence[Row], settings: Settings, *, count_task: bool = True) -> Guards:
    """The guards for adding to `book` from these rows. `count_task` says whether the task counts towards the cap."""
    kind = book.kind or answer_kind([row.label for row in rows], earlier=book.answer_kind)
    several = kind.name == "set"
    parts = {label: kind.parts(label) if several else (label,) for label in {row.label for row in rows}}
    labels = set(book.labels).union(*parts.values())
    is_scale = len(labels) <= min(_MOST_RATINGS, len(rows) / 2)  # Ratings from 1 to 5 are classes; sums are not.
    names = [label for label in labels if len(label) <= _LONGEST_LABEL and (is_scale or re.search(r"[^\W\d]", label))]
    return Guards(
        enabled=settings.guards,
        room=_room(book, settings, count_task),
        labels=sorted(names) if len(names) <= _MOST_LABELS or kind.classes else (),
        questions={row.id: row.input for row in rows},
        row_labels={row.id: parts[row.label] for row in rows},
        feedback={row.id: row.feedback for row in rows if row.feedback},
        classes=bool(kind.classes or is_scale),
        several=several,
        allowed=[book.task, *settings.keep_terms, *book.labels],
        deleted=book.deleted,
    )


def _room(book: Guidebook, settings: Settings, count_task: bool) -> int | None:
    """The tokens that the cap leaves for learned guidelines. One that selects is capped question by question."""
    cap = settings.max_prompt_tokens
    if cap is None:
        return None
    frame = book.frame if count_task else book.replace(guidelines=()).block()
    fixed = count_tokens(frame) + sum(count_tokens(f"\n- {rule.text}") for rule in book.pins)
    if cap < fixed + _LEAST_ROOM:
        raise InputError(
            f"The task, the heading and any pinned guidelines take about {fixed} tokens, which leaves no room "
            f"under a cap of {cap}. Raise it: --max-prompt-tokens {fixed + 500} (in Python, max_prompt_tokens=)."
        )
    return None if settings.select or book.select else cap - fixed


def _allowed(total: int, share: float) -> int:
    """Any share above 0 lets one row go, however few there are."""
    return max(1, int(share * total)) if share else 0


def check_lost(skipped: Iterable[Skipped], usable: int, share: float) -> None:
    """Refuse to learn if more than this share of a file's examples could not be read."""
    lost = [each for each in skipped if each.lost and not each.test]
    total = len(lost) + usable
    if len(lost) > _allowed(total, share):
        raise TooManySkippedError(
            f"{len(lost):,} of {total:,} rows could not be read. Row {lost[0].row}: {lost[0].reason} "
            "`fgt data` lists them. To accept the loss, raise --max-skipped (in Python, max_skipped=)."
        )


class Skips:
    """Ends the run as soon as too many examples are skipped, rather than after paying for the rest."""

    def __init__(self, rows: Sequence[Row], share: float) -> None:
        self._total = len(rows)
        self._allowed = min(_allowed(len(rows), share), len(rows) - 1)
        self._first = {row.id for row in rows[:_HOPELESS_START]} if share < 1 else None
        self._skipped: dict[int, str] = {}
        self._lock = threading.Lock()

    def count(self, lesson: Lesson) -> Lesson:
        """Note any rows that `lesson` skipped, and give it back."""
        if lesson.skipped is None:
            return lesson
        with self._lock:
            self._skipped |= dict.fromkeys(lesson.examples, lesson.skipped)
            if len(self._skipped) > self._allowed or (self._first and self._first <= self._skipped.keys()):
                example = min(self._skipped)
                raise TooManySkippedError(
                    f"Stopped after skipping {len(self._skipped)} of {self._total} examples. Example {example}: "
                    f"{self._skipped[example]}. If replies are cut off, raise --max-tokens. If the model cannot keep "
                    "to a form, use --style plain or a stronger --teacher. To accept the loss, raise --max-skipped. "
                    "Running again asks again for the bad replies only."
                )
        return lesson


def outvoted_twins(rows: Sequence[Row]) -> dict[int, str]:
    """Examples whose input occurs with another label at least as often, and what to say of each."""
    suspects = {}
    for twins in conflicting_twins(rows):
        votes = Counter(fold(row.label) for row in twins)
        first = {fold(row.label): row for row in reversed(twins)}
        commonest = [label for label, _ in votes.most_common(2)]
        for row in twins:
            own = fold(row.label)
            other = commonest[1] if own == commonest[0] else commonest[0]
            if votes[other] >= votes[own]:
                suspects[row.id] = f'Example {first[other].id} has the same input and the label "{first[other].label}".'
    return suspects


def without_repeats(rows: Iterable[Row]) -> list[Row]:
    """Each row once. A verdict must not take one row that occurs twelve times for twelve pieces of evidence."""
    firsts: dict[tuple[str, str], Row] = {}
    for row in rows:
        firsts.setdefault((row.input, row.label), row)
    return list(firsts.values())
