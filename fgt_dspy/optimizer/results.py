"""What a tuned program carries beside its instructions, its evaluation included, and what is logged of it."""

import logging
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from fgt_dspy.concurrency.progress import tell
from fgt_dspy.errors import ExampleError
from fgt_dspy.evaluation import Evaluation, Trial
from fgt_dspy.evaluation.results import Answer, Sample
from fgt_dspy.evaluation.verdicts import conclude
from fgt_dspy.guidebook.programs import Attached, Records, attach, attached, with_guidebooks
from fgt_dspy.guidebook.shipping import shipped
from fgt_dspy.learning import driver
from fgt_dspy.learning.subject import Books, Learned, books_of
from fgt_dspy.lm import Usage
from fgt_dspy.optimizer.attempts import Narrator
from fgt_dspy.optimizer.examples import Case, as_text, stored_rows
from fgt_dspy.optimizer.scoring import Outcome

_SAVED_FIGURES = {"n", "correct", "accuracy", "interval", "score", "verdict", "against_io"}

_log = logging.getLogger("fgt_dspy")
_CHOSE = "These validation rows also chose the guidelines, so the gain on new rows may be less."


class _Usage(Attached, Usage, frozen=True):
    def _saved(self) -> dict[str, Any]:
        return self.summary()


class SavedEvaluation(Attached, Evaluation):
    def _saved(self) -> dict[str, Any]:
        """Its warnings can quote rows, and its other figures name labels."""
        methods = self.summary()["methods"]
        kept = {name: {key: each[key] for key in _SAVED_FIGURES & each.keys()} for name, each in methods.items()}
        return {"verdict": self.verdict, "methods": kept}


def tuned_copy(student: Any, learned: Mapping[str, Learned], usage: Usage) -> Any:
    """Predictors that were not tuned this time keep their guidelines, and so their earlier records."""
    tuned = with_guidebooks(student, books_of(learned))
    stories = {name: each.provenance for name, each in learned.items()}
    attach(tuned, "provenance", Records((attached(student, "provenance") or {}) | stories))
    attach(tuned, "usage", _Usage(**dict(usage)))
    return tuned


def log_findings(learned: Mapping[str, Learned]) -> None:
    """Log what was skipped, what looks wrong in the data, and the verdict."""
    books = [each.guidebook for each in learned.values()]
    told: set[tuple[int, str]] = set()
    for _, provenance in learned.values():
        skipped = set(provenance.skipped.items())
        # An example that the program could not run is skipped for every predictor, and is said once.
        if not skipped or not skipped <= told:
            driver.warn_of_losses(provenance)
        told |= skipped
    driver.log_findings(learned)
    if validation := books[0].validation:
        _log.log(logging.INFO if validation.verdict == "better" else logging.WARNING, "%s", validation)
    elif not any(book.withheld or any(not rule.pinned for rule in book.guidelines) for book in books):
        _log.warning("Nothing was learned: no guideline was written and kept.")
    if books[0].check and not any(book.withheld for book in books):  # That is a warning, which shows by itself.
        tell(str(books[0].check))


def log_to_mlflow(books: Books, evaluation: Evaluation | None, usage: Usage, metric_calls: int) -> None:
    """Log to the host's active run, if it has one. A failure to log does not lose what the compile paid for."""
    mlflow: Any = sys.modules.get("mlflow")
    figures = usage.total.model_dump(include={"input_tokens", "output_tokens"})
    figures |= {"calls": usage.live.calls, "cached_calls": usage.cached.calls, "cost": usage.live.cost}
    figures |= {"guidelines": sum(len(book.guidelines) for book in books.values()), "metric_calls": metric_calls}
    try:
        if mlflow is None or not mlflow.active_run():
            return
        if evaluation and (test := evaluation.methods["fgt"].against_io):
            before, after = (evaluation.methods[method].score or 0.0 for method in ("io", "fgt"))
            figures |= {"score_before": before, "score_after": after}
            figures |= test.model_dump(include={"fixed", "broken", "p_value"})
            for step, score in enumerate((before, after)):  # The curve that MLflow draws for other optimizers.
                mlflow.log_metric("eval", 100 * score, step=step)
            mlflow.set_tag("fgt.verdict", evaluation.verdict)
        mlflow.log_metrics({name: value for name, value in figures.items() if value is not None})
        mlflow.log_dict(
            {name: shipped(book).model_dump(mode="json") for name, book in books.items()}, "guidebooks.json"
        )
        mlflow.log_dict(usage.summary(), "usage.json")
    except Exception as error:
        _log.warning("The compile could not be logged to MLflow: %s", error)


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
