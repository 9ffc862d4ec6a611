"""Pair two runs' stored answers row by row, and say whether the second is shown to be as good."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from pydantic import BaseModel

from fgt_dspy.account import number_of, uncounted
from fgt_dspy.data import Row
from fgt_dspy.errors import InputError
from fgt_dspy.evaluation.results import Answer
from fgt_dspy.evaluation.verdicts import both_figures
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.measurements import StoredEvaluation, evaluations_of, learned_rows, prompts_of
from fgt_dspy.runs.programs import predictors_of
from fgt_dspy.statistics import Paired, paired
from fgt_dspy.text import Excerpts, plural, shorten

_LEAST_ROWS = 6
_EXCERPT = 60
_COMPILE_AGAIN = "Compile both with the same valset=, which holds those rows."
_EVALUATE_AGAIN = "Run `fgt eval RUN --data FILE` on each, with the same file."


class Flip(BaseModel):
    question: str
    label: str
    before: str | None
    after: str | None
    fixed: bool
    row: int
    excerpt: str  # The start of the question, without the wording that many rows share.


class Gate(BaseModel):
    """Whether the second run's drop in a figure is shown to be within a tolerance."""

    verdict: Literal["unchanged", "within tolerance", "inconclusive", "worse"] = "inconclusive"
    tolerance: float
    figure: str  # "accuracy", or "score" if partial credit fails the gate where right answers do not.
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


class _Graded(NamedTuple):
    """A row with its answer under each seed."""

    row: Row
    answers: list[Answer]
    plan: StoredEvaluation

    @property
    def right(self) -> float:
        return fmean(answer.correct for answer in self.answers)

    @property
    def worst(self) -> Answer:
        return min(self.answers, key=lambda answer: answer.correct)

    @property
    def grader(self) -> str:
        judge = self.plan.models.teacher or self.plan.models.model
        return f"judge ({judge.model})" if self.plan.metric == "judge" else self.plan.metric


class Pairing:
    """Each run's answers, as it now stands, to each row that both were evaluated on and neither learned from."""

    def __init__(self, a: Run, b: Run) -> None:
        self._a, self._b, self._before, self._after = a, b, _graded(a), _graded(b)
        self._excerpts = Excerpts([question for question, _ in self._after])
        shared = [key for key in self._before if key in self._after]
        rows = [Row(id=at, input=question, label=label) for at, (question, label) in enumerate(shared)]
        learned = [row for run in (a, b) for row in learned_rows(next(iter(predictors_of(run).values())))]
        self._spared = uncounted(rows, learned)
        self._pairs = [(self._before[key], self._after[key]) for at, key in enumerate(shared) if at not in self._spared]
        self._advice = _COMPILE_AGAIN if a.is_program or b.is_program else _EVALUATE_AGAIN
        self.flips = [self._flip(old, new) for old, new in self._pairs if old.right != new.right]

    def gates(self, tolerance: float) -> Iterator[Gate]:
        """That on right answers, then that on the metric's partial credit. None if the runs share no row."""
        if not self._pairs:
            return
        sides = ([each.answers for each in side] for side in zip(*self._pairs, strict=True))
        for figure, (before, after) in both_figures(*sides).items():
            test = paired(before, after)
            gate = Gate(tolerance=tolerance, figure=figure, before=fmean(before), after=fmean(after), test=test)
            if before == after and self._same_requests():
                gate.verdict = "unchanged"  # No sample is needed to show that a prompt is as good as itself.
            elif test.within(tolerance):
                gate.verdict = "within tolerance"
            elif test.verdict == "worse":
                gate.verdict = "worse"
            yield gate

    def require_evidence(self, gate: Gate | None) -> None:
        """Refuse to pass or fail a run on next to no rows, or on grades that were given in different ways."""
        if len(self._pairs) < _LEAST_ROWS and not (gate and gate.verdict == "unchanged"):
            raise InputError(
                f"Inconclusive: the runs, as they stand, share {plural(len(self._pairs), 'evaluated row')} that "
                f"neither learned from, and it takes {_LEAST_ROWS} at the least. {self._advice}"
            )
        for old, new in self._pairs:
            if old.grader != new.grader:
                graders = f"the metrics {old.grader} and {new.grader}"
                raise InputError(f"The runs were graded by {graders}. Evaluate both with one --metric and --teacher.")

    def essential(self, rows: Sequence[Row]) -> tuple[list[Flip], int]:
        """Those of `rows` that the second run gets wrong, but for the number that the first got wrong as often."""
        latest = {question: (question, label) for question, label in self._after}
        keys = {(row.input, row.label) if row.label else latest.get(row.input, (row.input, "")) for row in rows}
        missing = sorted(keys - self._after.keys())
        if missing:
            raise InputError(
                f"{self._b.path}, as it stands, was not evaluated on {plural(len(missing), 'essential row')}, such as "
                f"{shorten(missing[0][0], 60)!r}. {self._advice}"
            )
        wrong = [(self._before.get(key), new) for key, new in self._after.items() if key in keys and new.right < 1]
        broken = [self._flip(old, new) for old, new in wrong if not old or old.right > new.right or old.worst.left_out]
        return broken, len(wrong) - len(broken)

    def notes(self) -> Iterator[str]:
        """What else differs between the evaluations, and which rows were not compared. A note may repeat."""
        if not self._pairs:
            yield f"The runs, as they stand, share no evaluated rows. {self._advice}"
        for old, new in self._pairs:
            if old.grader != new.grader:
                yield f"They were evaluated with the metrics {old.grader} and {new.grader}."
            if old.plan.result.model != new.plan.result.model:
                yield f"They were evaluated with the models {old.plan.result.model} and {new.plan.result.model}."
            if old.plan.revision != new.plan.revision:
                yield "Different releases graded them. Run `fgt eval` on each again: cached calls are free."
        for side, run in enumerate((self._a, self._b)):
            left_out = sum(any(answer.left_out for answer in pair[side].answers) for pair in self._pairs)
            if left_out:
                yield f"{run.path} could not answer {plural(left_out, 'row')}, which count against it."
        apart = {
            "only one of them was evaluated on": len(self._before.keys() ^ self._after.keys()) if self._pairs else 0,
            "could not be read": max((new.plan.unused.unreadable for _, new in self._pairs), default=0),
            "one of them learned from": len(self._spared),
        }
        yield from (f"Not compared: {plural(count, 'row')} that {why}." for why, count in apart.items() if count)

    def _flip(self, old: _Graded | None, new: _Graded) -> Flip:
        return Flip(
            question=new.row.input,
            label=new.row.label,
            before=old.worst.answer if old else None,
            after=new.worst.answer,
            fixed=old is not None and new.right > old.right,
            row=number_of(new.row),
            excerpt=self._excerpts.of(new.row.input, _EXCERPT),
        )

    def _same_requests(self) -> bool:
        old, new = ([prompts_of(part.edited) for part in predictors_of(run).values()] for run in (self._a, self._b))
        return old == new and all(
            (a.models.model, a.settings.process, a.confidence) == (b.models.model, b.settings.process, b.confidence)
            for a, b in ((before.plan, after.plan) for before, after in self._pairs)
        )


def _graded(run: Run) -> dict[tuple[str, str], _Graded]:
    """The latest answers to each input and label with the run's present guidelines."""
    current = [[each for each in evaluations_of(part) if each.is_current(part)] for part in predictors_of(run).values()]
    found: dict[tuple[str, str], _Graded] = {}
    # A compile's evaluation is of the whole program, so an edit to any predictor outdates it.
    for kept in current[0] if all(current) else ():
        result = kept.result
        if "fgt" not in result.methods or (result.models and result.models[result.model].failure):
            continue
        samples, rows = result.methods["fgt"].samples, {row.id: row for row in (*result.rows, *result.uncounted_rows)}
        unsent = [Answer(example=row.id, left_out="no prompt was made") for row in result.rows]
        for answers in zip(*((*each.uncounted, *(each.answers or unsent)) for each in samples), strict=True):
            row = rows[answers[0].example]
            found.pop((row.input, row.label), None)  # So that the latest is last.
            found[row.input, row.label] = _Graded(row, list(answers), kept)
    return found
