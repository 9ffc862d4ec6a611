"""Keep the books of one round of learning: what goes in, what is skipped, and the guidebook that comes out."""

import logging
import re
import threading
from collections import Counter
from collections.abc import Sequence
from typing import Any

from fgt_dspy.data import Row, conflicting_twins, read_examples
from fgt_dspy.errors import InputError, TooManySkippedError
from fgt_dspy.grading import answer_kind
from fgt_dspy.guards.checks import Guards
from fgt_dspy.guidebook import Conflict, Guidebook, Lesson, Provenance, Round, Suspect
from fgt_dspy.guidebook.language import sentence
from fgt_dspy.learning.evidence import with_cues
from fgt_dspy.learning.subject import Learned
from fgt_dspy.settings import Settings
from fgt_dspy.signatures import Prompts
from fgt_dspy.text import count_tokens, fold, language_of

_MOST_LABELS = 1000
_MOST_RATINGS = 11
_LEAST_ROOM = 20
_HOPELESS_START = 20

_log = logging.getLogger("fgt_dspy")


def first_guidebook(
    task: str, settings: Settings, start: Guidebook | None = None, prompts: Prompts | None = None
) -> Guidebook:
    """The guidebook that learning adds to: `start` or an empty one, for this task."""
    book = start or Guidebook(task=task)
    named = settings.language or book.language
    language = named or language_of(task)
    words = {
        "task": task,
        "language": named,
        "process": sentence("process", language, prompts) if settings.process else "",
    }
    ours = [sentence("heading", each, prompts) for each in ("en", book.language or language_of(book.task))]
    if start is None or start.heading in ours:
        words["heading"] = sentence("heading", language, prompts)
    return book.replace(**words)


def rows_for(book: Guidebook, examples: Any, valset: Any, settings: Settings) -> tuple[list[Row], list[Row]]:
    """The training and validation rows, the first numbered after those that `book` already names."""
    if settings.rounds > 1 and valset is None:
        raise InputError("A round is kept only if validation agrees. Add --validate 0.25 (in Python, valset=).")
    rows, held = read_rows(examples), [] if valset is None else read_rows(valset)
    if len({row.id for row in rows}) < len(rows):
        raise InputError("Two examples have the same id. Give each Row its own, or pass dicts.")
    if min(row.id for row in rows) <= book.last_example:
        rows = [row.model_copy(update={"id": row.id + book.last_example}) for row in rows]
    return rows, held


def read_rows(source: Any) -> list[Row]:
    if isinstance(source, list) and source and all(isinstance(row, Row) for row in source):
        return source
    dataset = read_examples(source)
    for warning in dataset.warnings:
        _log.warning("%s", warning)
    return dataset.rows


def guards_for(book: Guidebook, rows: Sequence[Row], settings: Settings, *, count_task: bool = True) -> Guards:
    """The guards for adding to `book` from these rows. `count_task` says whether the task counts towards the cap."""
    frame = f"{book.task} {book.process} {book.heading}" if count_task else book.replace(guidelines=()).block()
    texts = [frame, *(f"\n- {rule.text}" for rule in book.guidelines if rule.pinned)]
    cap, fixed = settings.max_prompt_tokens, sum(map(count_tokens, texts))
    if cap is not None and cap < fixed + _LEAST_ROOM:
        raise InputError(
            f"The task, the heading and any pinned guidelines take about {fixed} tokens, which leaves no room "
            f"under a cap of {cap}. Raise it: --max-prompt-tokens {fixed + 500} (in Python, max_prompt_tokens=)."
        )
    cap = None if settings.select or book.select else cap
    kind = book.kind or answer_kind([row.label for row in rows], earlier=book.answer_kind)
    parts = {label: kind.parts(label) if kind.name == "set" else (label,) for label in {row.label for row in rows}}
    labels = {*book.labels, *(part for each in parts.values() for part in each)}
    scale = len(labels) <= min(_MOST_RATINGS, len(rows) / 2)  # Ratings from 1 to 5 are classes; sums are not.
    names = {label for label in labels if len(label) <= 80 and (scale or re.search(r"[^\W\d]", label))}
    return Guards(
        enabled=settings.guards,
        room=cap and cap - fixed,
        labels=sorted(names) if len(names) <= _MOST_LABELS or kind.classes else (),
        questions={row.id: row.input for row in rows},
        row_labels={row.id: parts[row.label] for row in rows},
        feedback={row.id: row.feedback for row in rows if row.feedback},
        classes=bool(kind.classes or scale),
        several=kind.name == "set",
        allowed=[book.task, *settings.keep_terms, *book.labels],
        deleted=book.deleted,
    )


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


class Skips:
    """Ends the run as soon as too many examples are skipped, rather than after paying for the rest."""

    def __init__(self, rows: Sequence[Row], share: float) -> None:
        self._total = len(rows)
        self._allowed = min(max(int(share > 0), int(share * len(rows))), len(rows) - 1)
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
