"""Rows that teach nothing: those that cannot be read or used, and those whose own twins contradict them."""

import threading
from collections import Counter
from collections.abc import Iterable, Sequence

from fgt_dspy.data import Row, Skipped, conflicting_twins
from fgt_dspy.errors import TooManySkippedError
from fgt_dspy.guidebook import Lesson
from fgt_dspy.text import fold

_HOPELESS_START = 20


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
