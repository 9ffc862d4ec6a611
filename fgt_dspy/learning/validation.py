"""Measure guidelines on validation rows: remove those that hurt, learn again, or fall back to the original prompt.

It works on a set of named guidebooks, so that the predictors of one program are judged together.
"""

import hashlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from fgt_dspy.data import Row, overlap
from fgt_dspy.guidebook import Drop, Effect, Guidebook, Guideline, Provenance, Validation
from fgt_dspy.learning import check
from fgt_dspy.learning.evidence import classes_in, concerned
from fgt_dspy.learning.strategy import Calls
from fgt_dspy.learning.subject import Books, Learned, Subject, books_of
from fgt_dspy.lm import Session
from fgt_dspy.statistics import paired, sign_test

HARM_P = 0.1
"""The one-sided mid-p at or below which a guideline counts as harmful: 3 rows broken and none fixed, or 5 against 1."""

Scores = list[float | None]
"""A score for each validation row, or None where the row was not run."""
Key = tuple[str, str]
"""A guideline, by its guidebook's name and its id."""


@dataclass
class Validator:
    subject: Subject
    start: Books
    """As they were before learning: what the new guidebooks must beat, and what they fall back to."""
    training: Sequence[Row]
    rows: Sequence[Row]
    session: Session
    reserve_calls: int = 0
    """Calls to leave in the budget for what comes after."""
    _answers: dict[int, str | None] = field(default_factory=dict)
    """The latest answer to each row, by its position."""

    def __post_init__(self) -> None:
        """Rows that were trained on do not count. If all were, they can still show harm, but no gain."""
        trained_on = {row.id for row in overlap(self.training, self.rows)}
        self._source: check.Source = "training" if len(trained_on) == len(self.rows) else "validation"
        self.rows = [row for row in self.rows if row.id not in trained_on] or self.rows

    def refine(
        self, first: dict[str, Learned], learn_again: Callable[[dict[str, Learned]], dict[str, Learned]]
    ) -> dict[str, Learned]:
        """The guidebooks after validation.

        A row is answered five times at most: before, after, without each of two guidelines, and without the harmful
        ones. A second round takes the place of one of those guidelines, and each later round adds one time.
        With a judge, before and after take four calls of five, and the last goes to the guidelines with most mistakes.
        """
        if self._affordable("baseline", books_of(first), 2) < 2:
            return self._conclude(first, [], [], 1)
        baseline, scores = self._score([self.start, books_of(first)])
        best, kept, tried = first, 1, 1
        while (
            kept < self.subject.settings.rounds
            and not self._is_perfect(scores, scores)
            and self._has_runs_for_a_round()
        ):
            again, tried, answers = learn_again(best), tried + 1, dict(self._answers)
            (new_scores,) = self._score([books_of(again)])
            if _gain(scores, new_scores) <= 0:
                best = {name: Learned(best[name].guidebook, _rejected(again[name].provenance)) for name in best}
                self._answers = answers
                break
            best, scores, kept = again, new_scores, kept + 1
        # Guidelines for labels that these rows lack outlive a fall-back, so they must not be what does the harm.
        at_risk = _gain(baseline, scores) < 0 and any(self._unseen(best[n].guidebook, self.start[n]) for n in best)
        if at_risk or not self._is_perfect(baseline, scores):
            best, scores = self._prune(best, scores, 2 if tried == 1 else 1)
        return self._conclude(best, baseline, scores, kept)

    def _score(self, variants: Sequence[Books], places: Sequence[Collection[int]] = ()) -> list[Scores]:
        """The scores under each variant, on all rows or on those at its `places`."""
        places = places or [range(len(self.rows))] * len(variants)
        trials = [([self.rows[at] for at in each], books) for each, books in zip(places, variants, strict=True)]
        scores: list[Scores] = [[None] * len(self.rows) for _ in variants]
        for number, results in enumerate(self.subject.evaluate_each(trials, "validate")):
            for at, result in zip(places[number], results, strict=True):
                scores[number][at], self._answers[at] = result.score, result.answer
        return scores

    def _has_runs_for_a_round(self) -> bool:
        runs = self.subject.affordable_runs("solve")
        return runs is None or runs >= len(self.training) + len(self.rows)

    def _affordable(self, step: str, books: Books, wanted: int) -> int:
        """How many of `wanted` passes over the rows the budget allows. Journalled, so that a replay stops there too."""

        def passes() -> int:
            calls = self.session.affordable_calls()
            if calls is None:
                return wanted
            return min(wanted, max(0, calls - self.reserve_calls) // (len(self.rows) * self.subject.calls_per_row))

        if (runs := self.subject.affordable_runs("validate")) is not None:
            wanted = min(wanted, runs // len(self.rows))
        prompts = "\n".join(book.prompt for book in books.values())
        return int(self.session.decide(f"{step}:{hashlib.sha256(prompts.encode()).hexdigest()[:12]}", passes))

    def _is_perfect(self, before: Scores, after: Scores) -> bool:
        return all(first >= 1 and second <= first for first, second in _both(before, after))

    def _left_out(self, books: Books, scores: Scores, a_row: int) -> dict[Key, Scores]:
        """The scores without each guideline, on the rows that it concerns, with `a_row` guidelines for each row."""
        rules = [(name, rule) for name in books for rule in books[name].guidelines]
        # One pass is held back, to check the guidebook that is left.
        a_row = self._affordable("effects", books, a_row + 1) - 1 if rules else 0
        if a_row < 1:
            return {}
        labels = {label for book in books.values() for label in book.labels}
        a_row = 1 if self.subject.judged else a_row
        places = concerned([rule for _, rule in rules], labels, self.training, self.rows, self._answers, a_row)
        if self.subject.judged:
            places = _most_mistaken(places, scores, len(self.rows) // 2)
        measured = [rules[number] for number in places]
        results = self._score([_without(books, [each]) for each in measured], list(places.values()))
        return {(name, rule.id): each for (name, rule), each in zip(measured, results, strict=True)}

    def _prune(self, learned: dict[str, Learned], scores: Scores, a_row: int) -> tuple[dict[str, Learned], Scores]:
        """The guidebooks with each guideline's effect and without the harmful ones, and their scores."""
        without = self._left_out(books_of(learned), scores, a_row)

        def measured(name: str, rule: Guideline) -> Guideline:
            rows = _both(without[name, rule.id], scores) if (name, rule.id) in without else None
            fixed, broken = sum(a < b for a, b in rows or ()), sum(a > b for a, b in rows or ())
            return rule.updated(effect=None if rows is None else Effect(rows=len(rows), fixed=fixed, broken=broken))

        books = {
            name: book.replace(guidelines=[measured(name, rule) for rule in book.guidelines])
            for name, book in books_of(learned).items()
        }
        harmful = [(name, rule) for name in books for rule in books[name].guidelines if _harm(rule) <= HARM_P]
        harmful.sort(key=lambda each: _harm(each[1]))
        if harmful and self.subject.judged:  # Each was left out on rows of its own, which give the scores.
            books = _without(books, harmful)
            for name, rule in harmful:
                scores = _updated(scores, without[name, rule.id])
        elif harmful:
            # Two guidelines may hurt only together, so taking out all of them is weighed against the worst alone.
            choices = [_without(books, harmful[:1]), _without(books, harmful)]
            # Rows that the worst does not concern keep their scores.
            results = [_updated(scores, without[harmful[0][0], harmful[0][1].id]), *self._score(choices[1:])]
            best = int(_gain(*results) >= 0 or len(harmful) == 1)
            books, scores = choices[best], results[best]
        return {name: Learned(books[name], learned[name].provenance) for name in books}, scores

    def _conclude(self, best: dict[str, Learned], baseline: Scores, scores: Scores, rounds: int) -> dict[str, Learned]:
        books, rows = books_of(best), _both(baseline, scores)
        before, after = [row[0] for row in rows], [row[1] for row in rows]
        unseen = {name: self._unseen(book, self.start[name]) if rows else {} for name, book in books.items()}
        missing = sorted({label for each in unseen.values() for labels in each.values() for label in labels})
        verdict: Any = "not measured"
        test = paired(before, after) if rows else None
        checked = check.verdict(self._source, self.start, before, after)
        if checked.verdict == "worse":
            verdict, missing = "worse", []
        elif rows and fmean(after) <= fmean(before):
            verdict = "nothing to gain" if self._is_perfect(baseline, scores) and not missing else "no better"
            books = {name: _back_to(self.start[name], book, unseen[name]) for name, book in books.items()}
        elif test:
            verdict = "better" if checked.verdict == "better" else "not measurably better"
        validation = Validation(
            rows=len(rows),
            before=fmean(before or [0]),
            after=fmean(after or [0]),
            verdict=verdict,
            rounds=rounds,
            paired=test,
            unseen_labels=tuple(missing),
        )
        validated = {name: Learned(books[name].replace(validation=validation), best[name].provenance) for name in best}
        return check.with_verdict(self.subject, self.start, validated, checked)

    def _unseen(self, book: Guidebook, start: Guidebook) -> dict[str, set[str]]:
        """The new guidelines, by id, that rest on labels which no validation row has, with those labels."""
        classes, old = set(book.labels), {rule.id for rule in start.guidelines}
        absent = classes.difference(*(classes_in(row.label, classes) for row in self.rows))
        taught = {row.id: found for row in self.training if absent and (found := classes_in(row.label, absent))}
        # One that broke rows with other labels has been tested after all.
        old |= {rule.id for rule in book.guidelines if rule.effect and rule.effect.broken > rule.effect.fixed}
        new = (rule for rule in book.guidelines if rule.id not in old and not rule.pinned)
        return {rule.id: found for rule in new if (found := set().union(*(taught.get(n, ()) for n in rule.sources)))}


def estimate_validation(rows: int, rounds: int, listed: float) -> Calls:
    return Calls("validate", rows * max(5, 3 + rounds), listed, runs=True, waves=2 + rounds)


def _most_mistaken(places: dict[int, list[int]], scores: Scores, runs: int) -> dict[int, list[int]]:
    """The rows of as many guidelines as `runs` allow, starting with those whose rows are most often wrong."""
    kept = {}
    for number in sorted(places, key=lambda number: fmean(scores[at] or 0 for at in places[number])):
        if runs > 0:
            kept[number] = places[number][:runs]
            runs -= len(kept[number])
    return kept


def _updated(scores: Scores, newer: Scores) -> Scores:
    return [old if new is None else new for old, new in zip(scores, newer, strict=True)]


def _gain(before: Scores, after: Scores) -> float:
    return sum(new - old for old, new in _both(before, after))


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


def _back_to(start: Guidebook, book: Guidebook, untested: Collection[str]) -> Guidebook:
    """`book` with the guidelines of `start` again, and those of its own whose ids are `untested`."""
    before, detail = {rule.id for rule in start.guidelines}, "The guidebook did no better than the original prompt."
    new = [rule for rule in book.guidelines if rule.id not in before and not rule.pinned]
    dropped = [drop for drop in book.dropped if drop.guideline.id not in before]
    dropped += [Drop(guideline=rule, reason="no gain", detail=detail) for rule in new if rule.id not in untested]
    return book.replace(guidelines=[*start.guidelines, *(rule for rule in new if rule.id in untested)], dropped=dropped)


def _rejected(provenance: Provenance) -> Provenance:
    *earlier, last = provenance.rounds
    return Provenance(rounds=(*earlier, last.updated(kept=False)))
