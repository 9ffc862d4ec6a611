"""What an evaluation still gets wrong, and what the guidelines fixed and broke. No model is called.

found = analyse_errors("runs/tickets")
print(found.confusions[0], found.wrong[0].working)
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from fgt_dspy import retrieval
from fgt_dspy.data import Row
from fgt_dspy.errors import InputError
from fgt_dspy.evaluation.results import Answer
from fgt_dspy.grading import AnswerKind, Marked, answer_kind
from fgt_dspy.guidebook import Guidebook
from fgt_dspy.runs.confusions import confusions_of, label_scores
from fgt_dspy.runs.evaluations import StoredEvaluation, evaluations_of
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.mistakes import AnsweredRow, ErrorAnalysis, NearGuideline
from fgt_dspy.runs.places import Places
from fgt_dspy.runs.programs import predictors_of

NEAREST = 3
COMPARED = 1000
"""The characters of a row by which nearness is judged."""
_SOURCES = 10


class Tested(NamedTuple):
    """A prompt's run, or one predictor's, with its evaluation."""

    run: Run
    kept: StoredEvaluation


def analyse_errors(run: Run | str | Path, predictor: str | None = None, *, label: str | None = None) -> ErrorAnalysis:
    """Analyse the latest evaluation of the guidelines as they now stand, or else the latest before they were edited.

    For a compile, the rows are the whole program's, with the working and guidelines of every predictor or of one.
    """
    parts = predictors_of(run)
    if not (tested := latest(parts)):
        first = next(iter(parts.values()))
        fix = "Compile with valset=." if first.is_program else f"Run `fgt eval {first.path}` first."
        raise InputError(f"{run.path if isinstance(run, Run) else run} has no evaluation of its guidelines. {fix}")
    found = analyse(tested, list(predictors_of(run, predictor)) if predictor else None)
    return found if label is None else found.narrowed(label)


def latest(parts: Mapping[str, Run]) -> dict[str, Tested]:
    """Each part's latest evaluation that measured the guidelines, if all of them have one."""
    found = {}
    for name, run in parts.items():
        if not (measured := list(filter(measures_guidelines, evaluations_of(run)))):
            return {}
        found[name] = Tested(run, max(measured, key=lambda kept: (kept.is_current(run), kept.number)))
    return found


def measures_guidelines(kept: StoredEvaluation) -> bool:
    return "fgt" in kept.result.methods and kept.result.methods["fgt"].failure is None


def analyse(tested: Mapping[str, Tested], shown: Sequence[str] | None = None) -> ErrorAnalysis:
    """Analyse one evaluation, with the working and the guidelines of the parts that are `shown`, or of all."""
    run, kept = next(iter(tested.values()))
    evaluation, places, kind = kept.result, Places(run), _kind(run, kept)
    compared = evaluation.methods["fgt"].against_io is not None
    parts = [_Part(name, *tested[name]) for name in shown or tested]

    def describe(at: int, seed: int) -> AnsweredRow:
        row, after = evaluation.rows[at], _answers(kept, "fgt", at)
        return AnsweredRow(
            **row.model_dump(include={"row", "input", "label"}),
            example=row.id,
            place=places.tested(row),
            answer=after[seed].answer,
            working=_working(parts, "fgt", at, seed),
            guidelines=tuple(rule for part in parts for rule in part.nearest(at, seed)),
            selected=tuple(rule for part in parts for rule in part.selected(at, seed)),
            answer_before=_answers(kept, "io", at)[seed].answer if compared else None,
            working_before=_working(parts, "io", at, seed) if compared else None,
            wrong_seeds=sum(not (each.correct or each.left_out) for each in after),
        )

    graded: list[tuple[int, Marked]] = []
    wrong, fixed, broken = list[AnsweredRow](), list[AnsweredRow](), list[AnsweredRow]()
    for at, row in enumerate(evaluation.rows):
        after = _answers(kept, "fgt", at)
        graded += [(row.id, _marked(row, each)) for each in after if not each.left_out]
        if slips := [seed for seed, each in enumerate(after) if not (each.correct or each.left_out)]:
            wrong.append(describe(at, min(slips, key=lambda seed: after[seed].score)))
        before = _answers(kept, "io", at) if compared else []
        # Counted as the paired test counts them.
        if before and not any(each.left_out for each in (*before, *after)):
            gains = [new.score - old.score for old, new in zip(before, after, strict=True)]
            if gain := fmean(each.score for each in after) - fmean(each.score for each in before):
                (fixed if gain > 0 else broken).append(describe(at, gains.index((max if gain > 0 else min)(gains))))

    marked = {each.example: Marked(each.input, each.label, each.answer, False) for each in wrong if each.label}
    count = len(dict(graded))
    return ErrorAnalysis(
        rows=count,
        rows_are="validation" if run.is_program else "test",
        left_out=len(evaluation.rows) - count,
        seeds=len(evaluation.seeds),
        current=all(each.kept.is_current(each.run) for each in tested.values()),
        compared=compared,
        kind=kind,
        wrong=tuple(wrong),
        fixed=tuple(fixed),
        broken=tuple(broken),
        confusions=tuple(confusions_of(kind, marked)),
        labels=tuple(label_scores(kind, [each for each in graded if each[1].label], marked)),
    )


class _Part:
    """One part's answers, and its guidelines as they were tested."""

    def __init__(self, name: str, run: Run, kept: StoredEvaluation) -> None:
        self.name, self.kept, self._book = name, kept, kept.guidebook
        self._rules = {
            each.id: NearGuideline(id=each.id, text=each.text, predictor=name) for each in self._book.guidelines
        }
        self._index = retrieval.Index(_descriptions(self._book, run.examples.by_id))

    def nearest(self, at: int, seed: int) -> Iterator[NearGuideline]:
        given = _answers(self.kept, "fgt", at)[seed].guidelines
        for place in self._index.nearest(self.kept.result.rows[at].input[:COMPARED], NEAREST):
            rule = self._rules[self._book.guidelines[place].id]
            yield rule.model_copy(update={"given": False}) if given and rule.id not in given else rule

    def selected(self, at: int, seed: int) -> list[NearGuideline]:
        return [self._rules[name] for name in _answers(self.kept, "fgt", at)[seed].guidelines if name in self._rules]


def _descriptions(book: Guidebook, rows: Mapping[int, Row]) -> Iterator[str]:
    """Each guideline with some rows behind it, as it seldom uses a question's words. Its own count for as much."""
    for rule in book.guidelines:
        sources = [rows[each].input[: COMPARED // 4] for each in rule.sources[:_SOURCES] if each in rows]
        yield " ".join([rule.text] * max(1, len(sources)) + sources)


def _answers(kept: StoredEvaluation, method: str, at: int) -> list[Answer]:
    return [sample.answers[at] for sample in kept.result.methods[method].samples]


def _working(parts: Sequence[_Part], method: str, at: int, seed: int) -> str:
    replies = {part.name: _answers(part.kept, method, at)[seed].reply for part in parts}
    return "\n\n".join(f"[{name}]\n{reply}" if len(parts) > 1 else reply for name, reply in replies.items() if reply)


def _marked(row: Row, answer: Answer) -> Marked:
    return Marked(row.input, row.label, answer.answer, answer.correct)


def _kind(run: Run, kept: StoredEvaluation) -> AnswerKind:
    """The stored kind, or else the labels'. A compile's are the whole program's, and not of its predictor's kind."""
    if kept.result.answer_kind and not run.is_program:
        return kept.result.answer_kind
    rows = (*run.examples.train, *kept.result.rows)
    earlier = None if run.is_program else kept.guidebook.answer_kind
    labels, questions = [row.label for row in rows], [row.input for row in rows]
    return answer_kind(labels, questions, task=kept.result.task, metric=kept.metric, earlier=earlier)
