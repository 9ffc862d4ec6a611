"""Keep the books of one round of learning: what goes in, what is skipped, and the guidebook that comes out."""

import logging
import math
import re
import threading
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from fgt_dspy.data import Row, conflicting_twins, overlap, read_examples
from fgt_dspy.errors import InputError, TooManySkippedError
from fgt_dspy.grading import answer_kind
from fgt_dspy.guards.checks import Guards
from fgt_dspy.guards.sizing import cap_tokens
from fgt_dspy.guidebook import Guidebook, Lesson, Provenance, Round, Suspect
from fgt_dspy.guidebook.guideline import Reason
from fgt_dspy.guidebook.language import sentence
from fgt_dspy.settings import Settings
from fgt_dspy.signatures import Prompts
from fgt_dspy.text import count_tokens, fold, language_of, most_tokens, plural, shorten, visible

_MOST_LABELS = 1000
_MOST_RATINGS = 11
_LEAST_ROOM = 20
_ROOM_BESIDE_A_LONG_TASK = 1000
_HOPELESS_START = 20
_ADVICE: dict[Reason, tuple[str, str]] = {
    "copied": (
        "The guard against copying",
        "If these are terms of the task, name them in it or with --keep-term (in Python, keep_terms=).",
    ),
    "conflict": (
        "The guard against conflicts",
        "Check that like examples have like labels. If a row can have several labels, say so with --metric set.",
    ),
    "size": (
        "The size cap",
        "Raise --max-prompt-tokens, or give each question its nearest with --select (in Python, the same names).",
    ),
}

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
    rows, held = _read(examples), [] if valset is None else _read(valset)
    if seen := overlap(rows, held):
        _log.warning("%s of the validation set also occur in training, which flatters it.", plural(len(seen), "row"))
    if len({row.id for row in rows}) < len(rows):
        raise InputError("Two examples have the same id. Give each Row its own, or pass dicts.")
    if min(row.id for row in rows) <= book.last_example:
        rows = [row.model_copy(update={"id": row.id + book.last_example}) for row in rows]
    return rows, held


def _read(source: Any) -> list[Row]:
    if isinstance(source, list) and source and all(isinstance(row, Row) for row in source):
        return source
    dataset = read_examples(source)
    for warning in dataset.warnings:
        _log.warning("%s", warning)
    return dataset.rows


def warn_of_losses(provenance: Provenance) -> None:
    skipped = provenance.skipped
    for example in sorted(skipped)[:10]:
        _log.warning("Skipped example %d: %s.", example, skipped[example].rstrip("."))
    if len(skipped) > 10:
        _log.warning("Skipped %d more examples. The provenance names them all.", len(skipped) - 10)
    if failures := [node.failure for each in provenance.rounds for node in each.nodes() if node.failure]:
        _log.warning("%s gave %s. The guidelines went on unmerged.", plural(len(failures), "merge"), failures[0])
    if sizes := [lesson.split_to for each in provenance.rounds for lesson in each.lessons if lesson.split_to]:
        _log.warning(
            "The model's context was too small for %s, so they were read in pieces. --page-rows %d "
            "(in Python, page_rows=) saves the calls that failed.",
            plural(len(sizes), "page"),
            min(sizes),
        )
    for loss in heavy_losses(provenance):
        _log.warning("%s", visible(loss))


def heavy_losses(provenance: Provenance) -> list[str]:
    """A sentence for each guard that dropped more than half of what was learned, with what to do."""
    rounds = [each for each in provenance.rounds if each.kept]
    drawn = {rule.id for each in rounds for lesson in each.lessons for rule in lesson.guidelines}
    lost = defaultdict(list)
    for drop in (drop for each in rounds for node in each.nodes() for drop in node.dropped):
        lost[drop.reason].append(drop)
    sentences = []
    for reason, (guard, advice) in _ADVICE.items():
        gone = drawn & {leaf.id for drop in lost[reason] for leaf in provenance.leaves_of(drop.guideline)}
        if 2 * len(gone) > len(drawn):
            first = lost[reason][0]
            sentences.append(
                f"{guard} dropped {len(gone):,} of the {plural(len(drawn), 'guideline')} learned, such as "
                f'"{shorten(first.guideline.text)}" {first.detail} {advice}'
            )
    return sentences


def default_cap(task: str) -> int:
    """The size cap when none is named. It leaves a long task at least 1,000 tokens for guidelines."""
    return max(Settings().max_prompt_tokens or 0, math.ceil(count_tokens(task) / 100) * 100 + _ROOM_BESIDE_A_LONG_TASK)


def guards_for(book: Guidebook, rows: Sequence[Row], settings: Settings, *, count_task: bool = True) -> Guards:
    """The guards for adding to `book` from these rows. `count_task` says whether the task counts towards the cap."""
    frame = f"{book.task} {book.process} {book.heading}" if count_task else book.block()
    texts = [frame, *(f"\n- {rule.text}" for rule in book.guidelines if rule.pinned)]
    cap, fixed = settings.max_prompt_tokens, sum(map(cap_tokens, texts))
    if cap is not None and cap < fixed + _LEAST_ROOM:
        raise InputError(
            f"The task, the heading and any pinned guidelines take about {fixed} tokens, which leaves no room "
            f"under a cap of {cap}. Raise it: --max-prompt-tokens {fixed + 500} (in Python, max_prompt_tokens=)."
        )
    cap = None if settings.select else cap
    kind = book.kind or answer_kind([row.label for row in rows], earlier=book.answer_kind)
    parts = {label: kind.parts(label) if kind.name == "set" else (label,) for label in {row.label for row in rows}}
    labels = {*book.labels, *(part for each in parts.values() for part in each)}
    scale = len(labels) <= min(_MOST_RATINGS, len(rows) / 2)  # Ratings from 1 to 5 are classes; sums are not.
    names = {label for label in labels if len(label) <= 80 and (scale or re.search(r"[^\W\d]", label))}
    return Guards(
        enabled=settings.guards,
        room=cap and cap - fixed,
        cautious_room=cap and cap - sum(map(most_tokens, texts)),
        labels=sorted(names) if len(names) <= _MOST_LABELS or kind.classes else (),
        questions={row.id: row.input for row in rows},
        row_labels={row.id: parts[row.label] for row in rows},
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
        for row in twins:
            rivals = (twin for twin in twins if fold(twin.label) != fold(row.label))
            if rival := next((twin for twin in rivals if votes[fold(twin.label)] >= votes[fold(row.label)]), None):
                suspects[row.id] = f'Example {rival.id} has the same input and the label "{rival.label}".'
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


def guidebook_after(book: Guidebook, done: Round) -> Guidebook:
    """`book` with the guidelines, drops, conflicts and suspects of a finished round."""
    settled, conflicts = done.closing[-1], [conflict for node in done.closing for conflict in node.conflicts]
    suspects = {suspect.example: suspect.reason for suspect in book.suspects}
    for conflict in conflicts:
        if conflict.kept.support >= 3 * conflict.lost.support:
            reason = f"Its guideline contradicts one that {conflict.kept.support} examples support."
            suspects |= dict.fromkeys(set(conflict.lost.sources) - set(conflict.kept.sources), reason)
    suspects |= {lesson.example: lesson.suspect for lesson in done.lessons if lesson.suspect}
    return book.replace(
        guidelines=[rule.model_copy(update={"effect": None}) for rule in settled.guidelines],
        dropped=(*book.dropped, *(drop for node in done.nodes() for drop in node.dropped)),
        conflicts=(*book.conflicts, *conflicts),
        suspects=[Suspect(example=example, reason=suspects[example]) for example in sorted(suspects)],
        validation=None,
        last_example=max([book.last_example, *(max(lesson.examples) for lesson in done.lessons)]),
        partial=False,
    )
