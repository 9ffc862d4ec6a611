"""Compare a program with and without its guidelines on validation examples, as `fgt eval` compares a prompt."""

from collections.abc import Sequence
from typing import Any

from fgt_dspy.errors import ExampleError
from fgt_dspy.evaluation import Evaluation, Trial
from fgt_dspy.evaluation.results import Answer, Sample
from fgt_dspy.evaluation.verdicts import conclude
from fgt_dspy.learning.subject import Books
from fgt_dspy.optimizer.attempts import Narrator
from fgt_dspy.optimizer.examples import Case, as_text, stored_rows
from fgt_dspy.optimizer.scoring import Outcome

_CHOSE = "These validation rows also chose the guidelines, so the gain on new rows may be less."


def evaluations_of(
    books: Books, train: Sequence[Case], held: Sequence[Case], passes: list[list[Outcome]], narrator: Narrator, lm: Any
) -> dict[str, Evaluation]:
    """The whole program's evaluation for each predictor, with that one's working as the replies."""

    def answer(name: str, case: Case, run: Outcome) -> Answer:
        if isinstance(run, ExampleError):
            return Answer(example=case.row.id, left_out=str(run))
        reply = narrator.reply(name, run) or (narrator.ending(run) if run.trace.error else "")
        said, score = None if run.trace.error else as_text(run.answer), narrator.scoring.share(run)
        return Answer(example=case.row.id, reply=reply, answer=said, correct=run.correct, score=score, **run.tokens)

    evaluations, metric = {}, narrator.scoring.metric
    for name, book in books.items():
        samples = {}
        for method, prompt, runs in zip(("io", "fgt"), (book.task, book.prompt), passes, strict=True):
            answers = tuple(answer(name, case, run) for case, run in zip(held, runs, strict=True))
            samples[method] = [Sample(seed=0, prompt=prompt, answers=answers)]
        trial = Trial(task=book.task, train=stored_rows(train), test=stored_rows(held), lm=lm, metric=metric)
        result = conclude(trial, samples, [_CHOSE])
        # Advice about labels and command-line flags does not apply to a program that its own metric grades.
        warnings = tuple(each for each in result.warnings if "commonest" not in each and "--" not in each)
        evaluations[name] = result.model_copy(update={"warnings": warnings})
    return evaluations
