"""Pair two runs' stored answers row by row, and say whether the second has got worse.

Pairing(Run("runs/a"), Run("runs/b")).comparison.verdict
"""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel

from fgt_dspy.data import Row
from fgt_dspy.errors import InputError
from fgt_dspy.evaluation import Answer
from fgt_dspy.runs.evaluations import StoredEvaluation, evaluations_of
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.programs import predictors_of
from fgt_dspy.statistics import Paired, paired
from fgt_dspy.text import fold, plural, shorten

_LEAST_ROWS = 6
"""On fewer, the sign test could not call a run worse even if it broke them all."""

Key = tuple[str, str]
"""A row's input and label."""


class Flip(BaseModel):
    question: str
    label: str
    before: str | None
    after: str | None
    fixed: bool
    """Wrong before and right after. Otherwise it is the reverse."""


class _Stored(NamedTuple):
    answer: Answer
    evaluation: StoredEvaluation


class Pairing:
    """The latest answer of each run, as it now stands, to each row that both were evaluated on."""

    def __init__(self, a: Run, b: Run) -> None:
        self._a, self._b = a, b
        self._before, self._after = _answers(a), _answers(b)
        # A row that only the second run leaves out counts against it in a check, so these keep such rows.
        self._pairs = {
            key: (old, self._after[key])
            for key, old in self._before.items()
            if key in self._after and not old.answer.left_out
        }
        self._answered = {
            key: (old.answer, new.answer) for key, (old, new) in self._pairs.items() if not new.answer.left_out
        }

    @property
    def flips(self) -> list[Flip]:
        return [_flip(key, old, new) for key, (old, new) in self._answered.items() if old.correct != new.correct]

    @property
    def comparison(self) -> Paired | None:
        """On the rows that both answered."""
        pairs = self._answered.values()
        return paired([old.correct for old, _ in pairs], [new.correct for _, new in pairs]) if pairs else None

    @property
    def doubts(self) -> list[str]:
        """What makes the comparison less than fair, or less than whole."""
        doubts = [f"They were {differs}." for differs in (self._other("metric"), self._other("model")) if differs]
        if any(old.evaluation.revision != new.evaluation.revision for old, new in self._pairs.values()):
            doubts.append("Different releases graded them. Run `fgt eval` on each again: cached calls are free.")
        if left := len(self._pairs) - len(self._answered):
            doubts.append(f"{self._b.path} could not answer {plural(left, 'row')} that {self._a.path} answered.")
        if self._pairs and (alone := len(self._before.keys() ^ self._after.keys())):
            doubts.append(f"Not compared: {plural(alone, 'row')} that only one of them was evaluated on.")
        for run in (self._a, self._b):
            examples = next(iter(predictors_of(run).values())).examples
            learned = {fold(row.input) for row in (*examples.earlier, *examples.train)}
            if seen := sum(fold(question) in learned for question, _ in self._pairs):
                doubts.append(f"{run.path} learned from {seen:,} of the rows compared, which flatters it.")
        return list(dict.fromkeys(doubts))

    def worse(self) -> list[str]:
        """Why the second run is measurably worse, if it is: by right answers, or by a metric's partial credit."""
        if len(self._pairs) < _LEAST_ROWS:
            raise InputError(
                f"The runs, as they stand, share {plural(len(self._pairs), 'evaluated row')}, and it takes "
                f"{_LEAST_ROWS} to find one worse. {how_to_evaluate(self._a, self._b)}"
            )
        if differs := self._other("metric"):
            raise InputError(f"The runs cannot be compared: they were {differs}. Evaluate both with one --metric.")
        pairs = [(old.answer, new.answer) for old, new in self._pairs.values()]
        least = min(0, *(answer.score for pair in pairs for answer in pair))
        tests = {
            "right answers": paired([old.correct for old, _ in pairs], [new.correct for _, new in pairs]),
            "score": paired(
                [old.score for old, _ in pairs], [least if new.left_out else new.score for _, new in pairs]
            ),
        }
        return [
            f"{self._b.path} is measurably worse than {self._a.path} in its {name}: it gains on {test.fixed:,} and "
            f"loses on {test.broken:,} of {plural(test.n, 'row')} (p = {test.p_value:.2g})."
            for name, test in tests.items()
            if test.verdict == "worse"
        ][:1]

    def essential(self, rows: Sequence[Row]) -> tuple[list[Flip], int]:
        """Those of `rows` that the second run gets wrong, but for the number that the first got wrong as well."""
        latest = {question: (question, label) for question, label in self._after}
        keys = {(row.input, row.label) if row.label else latest.get(row.input, (row.input, "")) for row in rows}
        if missing := sorted(keys - self._after.keys()):
            raise InputError(
                f"{self._b.path}, as it stands, was not evaluated on {plural(len(missing), 'essential row')}, such as "
                f"{shorten(missing[0][0], 60)!r}. {how_to_evaluate(self._a, self._b)}"
            )
        wrong = {key: new.answer for key, new in self._after.items() if key in keys and not new.answer.correct}
        before = {key: self._before[key].answer for key in wrong if key in self._before}
        excused = {key for key, old in before.items() if not old.correct and not old.left_out}
        return [_flip(key, before.get(key), new) for key, new in wrong.items() if key not in excused], len(excused)

    def _other(self, what: str) -> str | None:
        """How the evaluations differ in their `metric` or their `model`, if they do."""
        for pair in self._pairs.values():
            old, new = (
                each.evaluation.metric if what == "metric" else each.evaluation.models.model.model for each in pair
            )
            if old != new:
                return f"evaluated with the {what}s {old} and {new}"
        return None


def how_to_evaluate(a: Run, b: Run) -> str:
    """What gives two runs rows to compare."""
    if a.is_program or b.is_program:
        return "Compile both with the same valset=, which holds those rows."
    return "Run `fgt eval RUN --data FILE` on each, with the same file."


def _flip(key: Key, old: Answer | None, new: Answer) -> Flip:
    return Flip(question=key[0], label=key[1], before=old.answer if old else None, after=new.answer, fixed=new.correct)


def _answers(run: Run) -> dict[Key, _Stored]:
    """The latest answer to each row with the run's present guidelines, the latest last."""
    found: dict[Key, _Stored] = {}
    # A compile's evaluation is of the whole program, so an edit to any one predictor outdates it.
    current = [[each for each in evaluations_of(part) if each.is_current(part)] for part in predictors_of(run).values()]
    for stored in current[0] if all(current) else ():
        result = stored.result.methods.get("fgt")
        if result and result.samples:
            unsent = [Answer(example=row.id, left_out=result.failure) for row in stored.result.rows]
            for row, answer in zip(stored.result.rows, result.answers or unsent, strict=True):
                earlier = found.pop((row.input, row.label), None)
                found[row.input, row.label] = earlier if earlier and answer.left_out else _Stored(answer, stored)
    return found
