"""One compile whose arguments have been checked: learn, measure, write the run, and make the tuned copy."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from fgt_dspy.data import sample
from fgt_dspy.errors import BudgetError, InputError
from fgt_dspy.guidebook import Provenance, own_instructions
from fgt_dspy.guidebook.programs import attach, with_guidebooks
from fgt_dspy.learning.check import MOST_CALLS_ON_TRAINING_ROWS
from fgt_dspy.learning.driver import drive
from fgt_dspy.learning.strategy import Agents, choose_strategy
from fgt_dspy.learning.subject import Books, Learned, books_of
from fgt_dspy.lm import Session
from fgt_dspy.optimizer import results
from fgt_dspy.optimizer.attempts import Narrator
from fgt_dspy.optimizer.examples import Case
from fgt_dspy.optimizer.folder import Folder
from fgt_dspy.optimizer.scoring import Outcome, Scoring
from fgt_dspy.optimizer.starts import unseen, with_seen
from fgt_dspy.optimizer.student import Student
from fgt_dspy.optimizer.subject import ProgramSubject
from fgt_dspy.optimizer.tracing import calling
from fgt_dspy.remembering import remembered

MOST_SCORED = 200
"""The training examples that `track_stats` scores where there is no valset. Each costs two runs."""

_log = logging.getLogger("fgt_dspy")


@dataclass
class Compile:
    student: Student
    scoring: Scoring
    agents: Agents
    folder: Folder
    start: Books
    cases: Sequence[Case]
    held: Sequence[Case]
    track_stats: bool
    track_best_outputs: bool

    def __post_init__(self) -> None:
        self._given, self._validated = self.held or self.cases, bool(self.held)
        self.scored = self.held or self._some(self.cases, MOST_SCORED if self.track_stats else 0)
        """The examples on which the result is measured against no guidelines."""
        # With no `start`, validation's first run serves as the one with no guidelines.
        self._scoring_cost = 1 if self.held and not any(book.guidelines for book in self.start.values()) else 2

    def choose_examples(self) -> None:
        """Leave out those that are known, and those that a limit on the metric's calls cannot pay for."""
        self.cases, limit = unseen(self.cases, self.start), self.scoring.limit
        if limit is None:
            return
        each = self.scoring.calls_a_run(len(self.student.chosen))
        labelled = self.student.is_alone and all(case.row.label for case in self.cases)
        training = 0 if labelled and choose_strategy(self.agents, len(self.cases), self.start) == "pages" else each
        if limit < max(1, training):
            raise InputError(f"One example takes {each} calls of this metric. Raise max_metric_calls= to that.")
        # Validation runs each example twice, and so does the check where learning has run none.
        scoring = self._scoring_cost + (2 if self.held else 0)
        checked = (
            min(len(self.cases), MOST_CALLS_ON_TRAINING_ROWS) if self.agents.settings.check and not self.held else 0
        )
        check = checked * (training or 2 * each)
        # The check gets up to a quarter of the calls, and validation up to half.
        left = max(training, limit - min(check, limit // 4))
        for_scoring = min(max(left // 2, left - training * len(self.cases)), left - training)
        scored = self._some(self.scored, for_scoring // scoring)
        cases = self._some(self.cases, (left - len(scored) * scoring) // training) if training else self.cases
        if len(cases) + len(scored) < len(self.cases) + len(self.scored):
            _log.warning(
                "A limit of %d metric calls pays for %d of %d training and %d of %d validation examples. All take %d.",
                *(limit, len(cases), len(self.cases), len(scored), len(self.scored)),
                training * len(self.cases) + scoring * len(self.scored) + check,
            )
        self.cases, self.scored, self.held = cases, scored, scored if self.held else ()

    def run(self, calls: Session) -> Any:
        """The tuned copy. A `BudgetError` carries the best one so far as its `program`."""
        stored = self.folder.stored(self.cases, self.held)
        learned, passes = (stored[0], []) if stored else self._learn_and_measure(calls)
        books, evaluations = books_of(learned), stored[1] if stored else {}
        if passes and self.held:
            narrator = Narrator(self.student, self.scoring)
            evaluations = results.evaluations_of(books, self.cases, self.held, passes, narrator, self.agents.teacher)
        self.folder.write(learned, self.cases, self.held, evaluations)
        evaluation = next(iter(evaluations.values()), None)
        tuned = results.tuned_copy(self.student.program, learned, calls.usage)
        if self._validated:
            attach(tuned, "evaluation", evaluation and results.SavedEvaluation(**dict(evaluation)))
        if self.track_stats:
            from fgt_dspy.optimizer.statistics import detailed_results

            candidates = [with_guidebooks(self.student.program, each) for each in (_emptied(books), books)]
            places = {case.row.id: place for place, case in enumerate(self._given)}
            runs = [{places[case.row.id]: run for case, run in zip(self.scored, made, strict=True)} for made in passes]
            facts = {"log_dir": self.folder.path and str(self.folder.path), "seed": self.agents.settings.seed}
            statistics = detailed_results(candidates, runs or [{}, {}], self.scoring, self.track_best_outputs, **facts)
            attach(tuned, "detailed_results", statistics)
        results.log_to_mlflow(books, evaluation, calls.usage, self.scoring.made)
        return tuned

    def _learn_and_measure(self, calls: Session) -> tuple[dict[str, Learned], list[list[Outcome]]]:
        settings, reserved = self.agents.settings, self._scoring_cost * len(self.scored)
        learned = {name: Learned(book, Provenance()) for name, book in self.start.items()}
        with calling(self.student.program, settings.concurrency) as call:
            subject = ProgramSubject(
                self.student, self.scoring, self.cases, self.held, self.start, settings, call, reserved
            )
            try:
                if self.cases:
                    learned = with_seen(self._learn(subject, calls), self.cases)
                passes = self._passes(subject, books_of(learned), calls)
            except BudgetError as error:
                stopped = {name: Learned(book.replace(partial=True), story) for name, (book, story) in learned.items()}
                error.partial = best = with_seen(error.partial or stopped, self.cases)
                if any(story.rounds for _, story in best.values()):
                    self.folder.write(best, self.cases, self.held, {})
                error.program = results.tuned_copy(self.student.program, best, calls.usage)
                raise
        subject.warn()
        if self.cases:
            results.log_findings(learned)
        return learned, passes

    def _learn(self, subject: ProgramSubject, calls: Session) -> dict[str, Learned]:
        rows, held = ([case.row for case in each] for each in (self.cases, self.held))
        learn = partial(drive, subject, self.agents, self.start, rows, held, calls=calls, validate_empty=False)
        # A journal keeps the result, under a key with none of our own words in it. A run folder holds its own.
        signatures = {name: self.student.predictors[name].signature for name in self.start}
        tasks = {name: f"{each.signature}\n{own_instructions(each)}" for name, each in signatures.items()}
        program = {name: book.replace(task=tasks[name]) for name, book in self.start.items()}
        key = (program, rows, held, subject.settings, self.scoring.metric, [self.agents.teacher, *self.student.lms])
        try:
            return learn() if self.folder.path else remembered(calls, learn, *key)
        except BudgetError as error:
            if not (self.scoring.refused and error.partial):  # GEPA's limit ends the search, and is no failure.
                raise
            _log.warning("%s These are the best guidelines so far.", error)
            return error.partial

    def _passes(self, subject: ProgramSubject, books: Books, calls: Session) -> list[list[Outcome]]:
        """A run of each example with no guidelines and with `books`, or none if the budget cannot pay for them."""
        subject.reserved = 0
        variants = [_emptied(books), books]
        distinct = variants if any(book.guidelines for book in books.values()) else [books]
        missing = sum(len(self.scored) - len(subject.outcomes(each, self.scored)) for each in distinct)

        def affordable() -> bool:
            live, metric = calls.affordable_calls(), subject.affordable_runs("validate")
            return (live is None or live >= missing * subject.calls_per_row) and (metric is None or metric >= missing)

        if not self.scored or not calls.decide("verdict", affordable, missing=not missing):
            return []
        subject.evaluate_each([([case.row for case in self.scored], each) for each in variants], "validate")
        return [subject.outcomes(each, self.scored) for each in variants]

    def _some(self, cases: Sequence[Case], count: int) -> list[Case]:
        """At most `count` examples, in their order, with each label's share kept."""
        rows = sample([case.row for case in cases], count, self.agents.settings.seed) if count else []
        chosen = {row.id for row in rows}
        return [case for case in cases if case.row.id in chosen]


def _emptied(books: Books) -> Books:
    return {name: book.replace(guidelines=(), validation=None, check=None, seen=()) for name, book in books.items()}
