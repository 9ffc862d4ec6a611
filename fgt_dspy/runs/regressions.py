"""Pair two runs' stored answers row by row, and say whether the second is shown to be as good."""

from collections.abc import Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from pydantic import BaseModel

from fgt_dspy.account import number_of, uncounted
from fgt_dspy.data import Row
from fgt_dspy.errors import InputError
from fgt_dspy.evaluation import Answer
from fgt_dspy.runs.excerpts import Excerpts
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.measurements import StoredEvaluation, evaluations_of, learned_rows, prompts_of
from fgt_dspy.runs.programs import predictors_of
from fgt_dspy.statistics import Paired, paired
from fgt_dspy.text import plural, shorten

_LEAST_ROWS = 6
_EXCERPT = 60

GateVerdict = Literal["unchanged", "within tolerance", "inconclusive", "worse"]


class Flip(BaseModel):
    question: str
    label: str
    before: str | None
    after: str | None
    fixed: bool
    row: int
    excerpt: str
    """The start of the question, without the wording that many rows share."""


class Gate(BaseModel):
    """Whether the second run's drop is shown to be within a tolerance."""

    verdict: GateVerdict
    tolerance: float
    figure: Literal["accuracy", "score"]
    """The one that decided: `score` if partial credit fails the gate where right answers do not."""
    before: float
    after: float
    test: Paired

    @property
    def passed(self) -> bool:
        return self.verdict in ("unchanged", "within tolerance")

    def __str__(self) -> str:
        moved = f"{self.figure} went from {self.before:.1%} to {self.after:.1%} on {plural(self.test.n, 'row')}"
        if self.verdict == "unchanged":
            return f"Unchanged: with the same prompts and model, {moved}."
        drop = f"a drop of more than {self.tolerance:g} points is {'ruled out' if self.passed else 'not ruled out'}"
        text = f"{self.verdict.capitalize()}: {moved}, {self.test.points}, so {drop}."
        more = None if self.passed else self.test.more_rows(self.tolerance)
        return f"{text} That would take about {plural(more, 'more row')} like these." if more else text


class _Stored(NamedTuple):
    row: Row
    answer: Answer
    evaluation: StoredEvaluation


class Pairing:
    """Each run's answer, as it now stands, to each row that both were evaluated on and neither learned from."""

    def __init__(self, a: Run, b: Run) -> None:
        self._a, self._b = a, b
        self._before, self._after = _answers(a), _answers(b)
        self._excerpts = Excerpts([question for question, _ in self._after])
        shared = [key for key in self._before if key in self._after]
        rows = [Row(id=at, input=question, label=label) for at, (question, label) in enumerate(shared)]
        learned = [row for run in (a, b) for row in learned_rows(next(iter(predictors_of(run).values())))]
        self._uncounted = uncounted(rows, learned)
        self._pairs = [
            (self._before[key], self._after[key]) for at, key in enumerate(shared) if at not in self._uncounted
        ]

    @property
    def flips(self) -> list[Flip]:
        return [self._flip(old, new) for old, new in self._pairs if old.answer.correct != new.answer.correct]

    @property
    def notes(self) -> list[str]:
        """What else differs between the evaluations, and which rows were not compared."""
        notes = [f"They were {differs}." for differs in (self._other("metric"), self._other("model")) if differs]
        if any(old.evaluation.revision != new.evaluation.revision for old, new in self._pairs):
            notes.append("Different releases graded them. Run `fgt eval` on each again: cached calls are free.")
        for side, run in enumerate((self._a, self._b)):
            left_out = sum(bool(pair[side].answer.left_out) for pair in self._pairs)
            if left_out:
                notes.append(f"{run.path} could not answer {plural(left_out, 'row')}, which count against it.")
        apart = {
            "only one of them was evaluated on": len(self._before.keys() ^ self._after.keys()) if self._pairs else 0,
            "could not be read": max((new.evaluation.unused.unreadable for _, new in self._pairs), default=0),
            "one of them learned from": len(self._uncounted),
        }
        return notes + [f"Not compared: {plural(count, 'row')} that {why}." for why, count in apart.items() if count]

    def gate(self, tolerance: float, figure: Literal["accuracy", "score"] = "accuracy") -> Gate | None:
        """None if the runs share no row. A row that a run left out is wrong, and has the lowest score."""
        if not self._pairs:
            return None
        least = min(0.0, *(each.answer.score for pair in self._pairs for each in pair))

        def value(answer: Answer) -> float:
            if figure == "accuracy":
                return float(answer.correct)
            return least if answer.left_out else answer.score

        before, after = ([value(pair[side].answer) for pair in self._pairs] for side in (0, 1))
        test = paired(before, after)
        verdict: GateVerdict = "inconclusive"
        if before == after and self._same_requests():
            verdict = "unchanged"  # No sample is needed to show that a prompt is as good as itself.
        elif test.within(tolerance):
            verdict = "within tolerance"
        elif test.verdict == "worse":
            verdict = "worse"
        means = {"before": fmean(before), "after": fmean(after)}
        return Gate(verdict=verdict, tolerance=tolerance, figure=figure, test=test, **means)

    def checked(self, tolerance: float) -> Gate:
        """The gate on right answers, or that on a metric's partial credit if it fails where the first does not."""
        by_answers, by_score = self.gate(tolerance), self.gate(tolerance, "score")
        if not by_answers or not by_score or (len(self._pairs) < _LEAST_ROWS and by_answers.verdict != "unchanged"):
            raise InputError(
                f"Inconclusive: the runs, as they stand, share {plural(len(self._pairs), 'evaluated row')} that "
                f"neither learned from, and it takes {_LEAST_ROWS} at the least. {how_to_evaluate(self._a, self._b)}"
            )
        differs = self._other("metric")
        if differs:
            raise InputError(f"The runs cannot be compared: they were {differs}. Evaluate both with one --metric.")
        return max(by_answers, by_score, key=lambda gate: (gate.verdict == "worse", not gate.passed))

    def essential(self, rows: Sequence[Row]) -> tuple[list[Flip], int]:
        """Those of `rows` that the second run gets wrong, but for the number that the first got wrong as well."""
        latest = {question: (question, label) for question, label in self._after}
        keys = {(row.input, row.label) if row.label else latest.get(row.input, (row.input, "")) for row in rows}
        missing = sorted(keys - self._after.keys())
        if missing:
            raise InputError(
                f"{self._b.path}, as it stands, was not evaluated on {plural(len(missing), 'essential row')}, such as "
                f"{shorten(missing[0][0], 60)!r}. {how_to_evaluate(self._a, self._b)}"
            )
        wrong = [(self._before.get(key), new) for key, new in self._after.items() if key in keys]
        wrong = [(old, new) for old, new in wrong if not new.answer.correct]
        broken = [
            self._flip(old, new) for old, new in wrong if old is None or old.answer.correct or old.answer.left_out
        ]
        return broken, len(wrong) - len(broken)

    def _flip(self, old: _Stored | None, new: _Stored) -> Flip:
        return Flip(
            question=new.row.input,
            label=new.row.label,
            before=old.answer.answer if old else None,
            after=new.answer.answer,
            fixed=new.answer.correct,
            row=number_of(new.row),
            excerpt=self._excerpts.of(new.row.input, _EXCERPT),
        )

    def _same_requests(self) -> bool:
        old, new = ([prompts_of(part.edited) for part in predictors_of(run).values()] for run in (self._a, self._b))
        plans = [(before.evaluation, after.evaluation) for before, after in self._pairs]
        return old == new and all(
            (a.models.model, a.settings.process, a.confidence) == (b.models.model, b.settings.process, b.confidence)
            for a, b in plans
        )

    def _other(self, what: str) -> str | None:
        """How the evaluations differ in their `metric` or their `model`, if they do."""
        for pair in self._pairs:
            old, new = (each.evaluation.metric if what == "metric" else each.evaluation.result.model for each in pair)
            if old != new:
                return f"evaluated with the {what}s {old} and {new}"
        return None


def how_to_evaluate(a: Run, b: Run) -> str:
    """What gives two runs rows to compare."""
    if a.is_program or b.is_program:
        return "Compile both with the same valset=, which holds those rows."
    return "Run `fgt eval RUN --data FILE` on each, with the same file."


def _answers(run: Run) -> dict[tuple[str, str], _Stored]:
    """The latest answer to each input and label with the run's present guidelines."""
    parts = predictors_of(run).values()
    current = [[each for each in evaluations_of(part) if each.is_current(part)] for part in parts]
    if not all(current):  # A compile's evaluation is of the whole program, so an edit to any predictor outdates it.
        return {}
    found: dict[tuple[str, str], _Stored] = {}
    for kept in current[0]:
        result = kept.result
        if "fgt" not in result.methods or (result.models and result.models[result.model].failure):
            continue
        sample = result.methods["fgt"].samples[0]
        unsent = [Answer(example=row.id, left_out=sample.failure) for row in result.rows]
        rows = {row.id: row for row in (*result.rows, *result.uncounted_rows)}
        for answer in (*sample.uncounted, *(sample.answers or unsent)):
            row = rows[answer.example]
            found.pop((row.input, row.label), None)  # So that the latest is last.
            found[row.input, row.label] = _Stored(row, answer, kept)
    return found
