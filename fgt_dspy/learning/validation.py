"""Measure guidelines on validation rows: remove those that hurt, learn again, or fall back to the original prompt.

It works on a set of named guidebooks, so that the predictors of one program are judged together.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.data import Row
from fgt_dspy.errors import ExampleError
from fgt_dspy.guidebook import Drop, Effect, Guidebook, Guideline, Provenance, Validation
from fgt_dspy.learning.strategy import Calls
from fgt_dspy.learning.subject import Books, Graded, Learned, Subject, books_of
from fgt_dspy.lm import Session
from fgt_dspy.settings import Settings
from fgt_dspy.statistics import paired, sign_test

HARM_P = 0.1
"""The one-sided mid-p at or below which a guideline counts as harmful: 3 rows broken and none fixed, or 5 against 1."""


Scores = list[float | None]
"""A score for each validation row, or None where the row could not be answered."""


@dataclass
class Validator:
    subject: Subject
    start: Books
    """As they were before learning: what the new guidebooks must beat, and what they fall back to."""
    training: Sequence[Row]
    rows: Sequence[Row]
    session: Session
    settings: Settings
    reserve_calls: int = 0
    """Calls to leave in the budget for what comes after."""

    def refine(
        self, first: dict[str, Learned], learn_again: Callable[[dict[str, Learned]], dict[str, Learned]]
    ) -> dict[str, Learned]:
        books = books_of(first)
        if self._affordable("baseline", books, 2) < 2:
            return self._conclude(first, [], [], 1)
        baseline, scores = self._score([self.start, books])
        best, kept = first, 1
        if not self._is_perfect(baseline, scores):
            best, scores = self._prune(first, scores)
        while kept < self.settings.rounds and not self._is_perfect(scores, scores):
            again = learn_again(best)
            again, new_scores = self._prune(again, self._score([books_of(again)])[0])
            if sum(after - before for before, after in _both(scores, new_scores)) <= 0:
                best = {name: Learned(best[name].guidebook, _rejected(again[name].provenance)) for name in best}
                break
            best, scores, kept = again, new_scores, kept + 1
        return self._conclude(best, baseline, scores, kept)

    def _score(self, variants: Sequence[Books]) -> list[Scores]:
        jobs = [
            (run, row) for run in (self.subject.wearing(each, "validate") for each in variants) for row in self.rows
        ]
        flat = parallel_map(lambda job: _score(*job), jobs, self.settings.concurrency, "validation")
        return [flat[start : start + len(self.rows)] for start in range(0, len(flat), len(self.rows))]

    def _affordable(self, step: str, books: Books, wanted: int) -> int:
        """How many of `wanted` passes over the rows the budget allows. Journalled, so that a replay stops there too."""

        def passes() -> int:
            calls = self.session.affordable_calls()
            if calls is None:
                return wanted
            return min(wanted, max(0, calls - self.reserve_calls) // (len(self.rows) * self.subject.calls_per_row))

        prompts = "\n".join(book.prompt for book in books.values())
        return int(self.session.decide(f"{step}:{hashlib.sha256(prompts.encode()).hexdigest()[:12]}", passes))

    def _is_perfect(self, before: Scores, after: Scores) -> bool:
        return all(first >= 1 and second <= first for first, second in _both(before, after))

    def _measure(self, books: Books, scores: Scores) -> dict[tuple[str, str], Effect]:
        """Leave each guideline out in turn. The least supported go first, being the likeliest to hurt."""
        waiting = sorted(
            ((name, rule) for name in books for rule in books[name].guidelines), key=lambda x: x[1].support
        )
        effects: dict[tuple[str, str], Effect] = {}
        # One pass is held back, to check the guidebook that is left.
        while waiting and (count := self._affordable(f"effects-{len(effects)}", books, len(waiting) + 1) - 1) > 0:
            batch, waiting = waiting[:count], waiting[count:]
            variants = [_without(books, [each]) for each in batch]
            for (name, rule), without in zip(batch, self._score(variants), strict=True):
                rows = _both(without, scores)
                fixed, broken = sum(a < b for a, b in rows), sum(a > b for a, b in rows)
                effects[name, rule.id] = Effect(rows=len(rows), fixed=fixed, broken=broken)
        return effects

    def _prune(self, learned: dict[str, Learned], scores: Scores) -> tuple[dict[str, Learned], Scores]:
        effects = self._measure(books_of(learned), scores)
        books = {
            name: book.replace(
                guidelines=[
                    rule.model_copy(update={"effect": effects.get((name, rule.id))}) for rule in book.guidelines
                ]
            )
            for name, book in books_of(learned).items()
        }
        harmful = [(name, rule) for name in books for rule in books[name].guidelines if _harm(rule) <= HARM_P]
        harmful.sort(key=lambda each: _harm(each[1]))
        if harmful:
            # Two guidelines may hurt only together, so taking out all of them is weighed against the worst alone.
            choices = [_without(books, harmful[:1]), _without(books, harmful)]
            results = self._score(choices)
            best = int(sum(every - worst for worst, every in _both(*results)) >= 0)
            books, scores = choices[best], results[best]
        return {name: Learned(books[name], learned[name].provenance) for name in books}, scores

    def _conclude(self, best: dict[str, Learned], baseline: Scores, scores: Scores, rounds: int) -> dict[str, Learned]:
        books, rows = books_of(best), _both(baseline, scores)
        before, after = [row[0] for row in rows], [row[1] for row in rows]
        verdict: Any = "not measured"
        if rows and fmean(after) <= fmean(before):
            verdict = "nothing to gain" if self._is_perfect(baseline, scores) else "no better"
            books = {name: _back_to(self.start[name], book) for name, book in books.items()}
        elif rows:
            verdict = "better" if paired(before, after).verdict == "better" else "not measurably better"
        validation = Validation(
            rows=len(rows), before=fmean(before or [0]), after=fmean(after or [0]), verdict=verdict, rounds=rounds
        )
        return {name: Learned(books[name].replace(validation=validation), best[name].provenance) for name in best}


def estimate_validation(rows: int, rounds: int, guidelines: float, listed: float) -> Iterator[Calls]:
    yield Calls("validate", rows * (1 + rounds * (1 + guidelines)), listed, runs=True, waves=3 * rounds)


def _score(run: Callable[[Row], Graded], row: Row) -> float | None:
    try:
        return run(row).score
    except ExampleError:
        return None


def _both(first: Scores, second: Scores) -> list[tuple[float, float]]:
    return [(a, b) for a, b in zip(first, second, strict=True) if a is not None and b is not None]


def _harm(rule: Guideline) -> float:
    if rule.pinned or rule.effect is None or rule.effect.broken <= rule.effect.fixed:
        return 1.0
    return sign_test(rule.effect.broken, rule.effect.fixed, mid=True)


def _without(books: Books, harmful: Sequence[tuple[str, Guideline]]) -> Books:
    def drop(rule: Guideline) -> Drop:
        return Drop(guideline=rule, reason="harmful", detail=f"On the validation rows it {rule.effect}.")

    return {
        name: book.without([drop(rule) for owner, rule in harmful if owner == name]) for name, book in books.items()
    }


def _back_to(start: Guidebook, book: Guidebook) -> Guidebook:
    before, detail = {rule.id for rule in start.guidelines}, "The guidebook did no better than the original prompt."
    new = [rule for rule in book.guidelines if rule.id not in before and not rule.pinned]
    dropped = [drop for drop in book.dropped if drop.guideline.id not in before]
    dropped += [Drop(guideline=rule, reason="no gain", detail=detail) for rule in new]
    return book.replace(guidelines=start.guidelines, dropped=dropped)


def _rejected(provenance: Provenance) -> Provenance:
    *earlier, last = provenance.rounds
    return Provenance(rounds=(*earlier, last.model_copy(update={"kept": False})))
