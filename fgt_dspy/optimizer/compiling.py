"""One compile whose arguments have been checked: learn, measure, write the run, and make the tuned copy."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import dspy

from fgt_dspy.errors import BudgetError
from fgt_dspy.evaluation import Evaluation
from fgt_dspy.guidebook import Provenance
from fgt_dspy.guidebook.programs import attach, with_guidebooks
from fgt_dspy.learning.check import MOST_CALLS_ON_TRAINING_ROWS
from fgt_dspy.learning.driver import drive
from fgt_dspy.learning.strategy import Agents, choose_strategy
from fgt_dspy.learning.subject import Books, Learned, books_of
from fgt_dspy.lm import Session
from fgt_dspy.optimizer import gepa, tracking
from fgt_dspy.optimizer.attempts import Narrator
from fgt_dspy.optimizer.awaiting import Awaiter
from fgt_dspy.optimizer.examples import Case
from fgt_dspy.optimizer.folder import Folder
from fgt_dspy.optimizer.results import attach_evaluation, log_findings, tuned_copy
from fgt_dspy.optimizer.scoring import ScoredRun, Scoring
from fgt_dspy.optimizer.seen import unseen, with_seen
from fgt_dspy.optimizer.student import Student
from fgt_dspy.optimizer.subject import ProgramSubject
from fgt_dspy.optimizer.verdict import Passes, evaluation_of
from fgt_dspy.remembering import remembered

_log = logging.getLogger("fgt_dspy")


@dataclass
class Compile:
    student: Student
    scoring: Scoring
    agents: Agents
    start: Books
    cases: Sequence[Case]
    held: Sequence[Case]
    track_stats: bool = False
    track_best_outputs: bool = False

    def run(self, calls: Session, folder: Folder) -> Any:
        """The tuned copy. A `BudgetError` carries the best one so far as its `program`."""
        validated, given = bool(self.held), self.held or self.cases
        scored = self._choose_examples()
        passes: Passes = {}
        if stored := folder.stored(self.cases, self.held):
            learned, evaluations = stored
        else:
            learned, passes = self._learn_and_measure(scored, calls, folder)
            evaluations = self._evaluations(books_of(learned), passes) if self.held else {}
        folder.write(learned, self.cases, self.held, evaluations)
        books, evaluation = books_of(learned), next(iter(evaluations.values()), None)
        tuned = tuned_copy(self.student.program, learned, calls.usage)
        if self.track_stats:
            attach(tuned, "detailed_results", self._statistics(books, scored, passes, given, folder))
        if validated:
            attach_evaluation(tuned, evaluation)
        tracking.log_compile(books, evaluation, calls.usage, self.scoring.calls.made)
        return tuned

    def _learn_and_measure(
        self, scored: Sequence[Case], calls: Session, folder: Folder
    ) -> tuple[dict[str, Learned], Passes]:
        settings, learned = self.agents.settings, dict[str, Learned]()
        with Awaiter(self.student.program, settings.concurrency) as awaiter:
            subject = ProgramSubject(self.student, self.scoring, self.cases, self.held, self.start, settings, awaiter)
            try:
                learned = self._learn(subject, calls, remember=folder.path is None)
                passes = self._passes(subject, books_of(learned), scored, calls)
            except BudgetError as error:
                best = error.partial or {n: Learned(book.replace(partial=True), s) for n, (book, s) in learned.items()}
                if any(story.rounds for _, story in best.values()):
                    folder.write(best, self.cases, self.held, {})
                error.partial, error.program = best, tuned_copy(self.student.program, best, calls.usage)
                raise
        subject.warn()
        if self.cases:
            log_findings(learned, subject.idle(learned))
        return learned, passes

    def training_cost(self) -> int:
        """The most calls of the metric that learning from one example takes, in one round."""
        labelled = self.student.is_alone and all(case.row.label for case in self.cases)
        unanswered = labelled and choose_strategy(self.agents, len(self.cases), self.start) == "pages"
        return 0 if unanswered else self.scoring.calls_a_run(len(self.student.chosen))

    def _choose_examples(self) -> Sequence[Case]:
        """Leave out the examples that are known or cannot be paid for, and give those to score the result on."""
        settings, limit = self.agents.settings, self.scoring.calls.limit
        scored = self.held
        if self.track_stats and not scored:
            scored = gepa.some(self.cases, gepa.MOST_SCORED, settings.seed)
        self.cases = unseen(self.cases, self.start)
        if limit is None:
            return scored
        training = self.training_cost()
        check = 0
        if settings.check and not self.held:
            # Examples that are learned from with no run have yet to be run as the program started.
            each = training or 2 * self.scoring.calls_a_run(len(self.student.chosen))
            check = each * min(len(self.cases), MOST_CALLS_ON_TRAINING_ROWS)
        # Validation runs each example twice. With no `start`, its first run also serves for the verdict.
        validating = 2 if self.held else 0
        scoring = 1 if self.held and not any(book.guidelines for book in self.start.values()) else 2
        costs = gepa.Costs(training, validating + scoring, check)
        self.cases, scored = gepa.within(limit, self.cases, scored, costs, settings.seed)
        self.held = scored if self.held else ()
        self.scoring.calls.reserved = scoring * len(scored)
        return scored

    def _learn(self, subject: ProgramSubject, calls: Session, *, remember: bool) -> dict[str, Learned]:
        """With `remember`, a journal keeps the result too. A run folder holds its own."""
        if not self.cases:
            return {name: Learned(book, Provenance()) for name, book in self.start.items()}
        rows, held = ([case.row for case in each] for each in (self.cases, self.held))
        learn = partial(drive, subject, self.agents, self.start, rows, held, calls=calls, validate_empty=False)
        lms = [self.agents.teacher, *(each.lm or dspy.settings.lm for each in self.student.predictors.values())]
        key = (self.start, rows, held, self.agents.settings, self.scoring.metric, lms)
        try:
            learned = remembered(calls, learn, *key) if remember else learn()
        except BudgetError as error:
            learned = error.partial = self._noted(error.partial or {})
            if not self.scoring.calls.refused:  # GEPA's limit ends the search, and is no failure.
                raise
            _log.warning("%s These are the best guidelines so far.", error)
        return self._noted(learned)

    def _noted(self, learned: Mapping[str, Learned]) -> dict[str, Learned]:
        return {name: with_seen(each, self.cases) for name, each in learned.items()}

    def _passes(self, subject: ProgramSubject, books: Books, cases: Sequence[Case], calls: Session) -> Passes:
        """A run of each example with no guidelines and with `books`, or none if the budget cannot pay for them."""
        self.scoring.calls.reserved = 0
        variants = {"io": _emptied(books), "fgt": books}
        missing = subject.missing_runs(list(variants.values()), cases)

        def affordable() -> bool:
            live, metric = calls.affordable_calls(), subject.affordable_runs("validate")
            return (live is None or live >= missing * subject.calls_per_row) and (metric is None or metric >= missing)

        if not cases or not calls.decide("verdict", affordable, missing=not missing):
            return {}
        return dict(zip(variants, subject.runs(list(variants.values()), cases), strict=True))

    def _evaluations(self, books: Books, passes: Passes) -> dict[str, Evaluation]:
        if not passes:
            return {}
        shared = (self.cases, self.held, passes, Narrator(self.student, self.scoring), self.agents.teacher)
        return {name: evaluation_of(name, book, *shared) for name, book in books.items()}

    def _statistics(
        self, books: Books, cases: Sequence[Case], passes: Passes, given: Sequence[Case], folder: Folder
    ) -> Any:
        from fgt_dspy.optimizer.statistics import detailed_results

        index = {case.row.id: at for at, case in enumerate(given)}
        runs: list[dict[int, tuple[float, Any]]] = [{}, {}]
        for outcomes, made in zip(runs, passes.values(), strict=False):
            for case, run in zip(cases, made, strict=True):
                outcomes[index[case.row.id]] = self.scoring.failure, None
                if isinstance(run, ScoredRun):
                    outcomes[index[case.row.id]] = run.score, run.trace.prediction
        candidates = [with_guidebooks(self.student.program, each) for each in (_emptied(books), books)]
        facts = {"log_dir": folder.path and str(folder.path), "seed": self.agents.settings.seed}
        return detailed_results(candidates, runs, self.scoring.calls.made, outputs=self.track_best_outputs, **facts)


def _emptied(books: Books) -> Books:
    return {name: book.replace(guidelines=(), validation=None, check=None, seen=()) for name, book in books.items()}
