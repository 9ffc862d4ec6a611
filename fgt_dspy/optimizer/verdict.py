"""Compare a program with and without its guidelines on validation examples, as `fgt eval` compares a prompt."""

from collections.abc import Mapping, Sequence
from typing import Any

from fgt_dspy.data import Row
from fgt_dspy.errors import ExampleError
from fgt_dspy.evaluation import Evaluation, Trial
from fgt_dspy.evaluation.results import Answer, Sample
from fgt_dspy.evaluation.verdicts import conclude
from fgt_dspy.guidebook import Guidebook
from fgt_dspy.optimizer.attempts import Narrator
from fgt_dspy.optimizer.examples import Case
from fgt_dspy.optimizer.fields import answer_of
from fgt_dspy.optimizer.scoring import ScoredRun
from fgt_dspy.optimizer.values import show, show_error

Passes = Mapping[str, Sequence[ScoredRun | ExampleError]]
"""A run for each example, under "io" (no guidelines) and under "fgt"."""

_CHOSE = "These validation rows also chose the guidelines, so the gain on new rows may be less."


def evaluation_of(
    name: str, book: Guidebook, train: Sequence[Case], held: Sequence[Case], passes: Passes, narrator: Narrator, lm: Any
) -> Evaluation:
    """The whole program's evaluation, with the working of the predictor `name` as each reply."""
    scoring = narrator.scoring

    def answer(case: Case, run: ScoredRun | ExampleError) -> Answer:
        if isinstance(run, ExampleError):
            return Answer(example=case.row.id, left_out=str(run))
        error = run.trace.error
        return Answer(
            example=case.row.id,
            reply=narrator.reply(name, run) or (show_error(error, narrator.prompts) if error else ""),
            answer=None if error else _as_text(answer_of(case, run.trace)),
            correct=run.correct,
            score=scoring.share(run),
            input_tokens=run.tokens[0],
            output_tokens=run.tokens[1],
        )

    prompts = {"io": book.task, "fgt": book.prompt}
    samples = {
        method: [Sample(seed=0, prompt=prompts[method], answers=tuple(map(answer, held, runs)))]
        for method, runs in passes.items()
    }
    trial = Trial(task=book.task, train=stored_rows(train), test=stored_rows(held), lm=lm, metric=scoring.metric)
    result = conclude(trial, samples, [_CHOSE])
    # Advice about labels and command-line flags does not apply to a program that its own metric grades.
    warnings = [each for each in result.warnings if "commonest" not in each and "--" not in each]
    return result.model_copy(update={"warnings": tuple(warnings)})


def stored_rows(cases: Sequence[Case]) -> tuple[Row, ...]:
    """The examples as a run folder keeps them. A label of several fields is a JSON object."""
    return tuple(case.row.model_copy(update={"label": _as_text(case.expected)}) for case in cases)


def _as_text(fields: Mapping[str, Any]) -> str:
    return show(next(iter(fields.values())) if len(fields) == 1 else fields or "")
