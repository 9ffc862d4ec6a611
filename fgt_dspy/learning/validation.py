"""Measure guidelines on validation rows: remove those that hurt, learn again, or fall back to the original prompt.

It works on a set of named guidebooks, so that the predictors of one program are judged together.
"""

import hashlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from fgt_dspy.data import Row, overlap
from fgt_dspy.guidebook import Drop, Effect, Guidebook, Guideline, Provenance, Validation
from fgt_dspy.learning import check
from fgt_dspy.learning.evidence import classes_in, concerned
from fgt_dspy.learning.starting import without_repeats
from fgt_dspy.learning.subject import Books, Learned, Parts, Result, Subject, books_of, fixed_and_broken, scores_of
from fgt_dspy.lm import Session
from fgt_dspy.statistics import paired, sign_test

_HARM_P = 0.1
"""The one-sided mid-p at or below which a guideline counts as harmful: 3 rows broken and none fixed, or 5 against 1."""

Results = dict[int, Result]
"""Of the validation rows that were run, by position."""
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
    reserve_calls: int
    """Calls to leave in the budget for what comes after."""

    def __post_init__(self) -> None:
        """Rows that were trained on do not count. If all were, they can still show harm, but no gain."""
        trained_on = {row.id for row in overlap(self.training, self.rows)}
        self._source: check.Source = "training" if len(trained_on) == len(self.rows) else "validation"
        self.rows = [row for row in self.rows if row.id not in trained_on] or self.rows
        self._all = range(len(self.rows))

    def refine(self, best: Parts, learn_again: Callable[[Parts], Parts]) -> Parts:
        """The guidebooks after validation.

        A row is answered five times at most: before, after, without each of two guidelines, and without the harmful
        ones. A second round takes the place of one of those guidelines, and each later round adds one time.
        """
        if self._affordable_passes("baseline", books_of(best), 2) < 2:
            return self._conclude(best, {}, {}, rounds=1)
        before, after = self._run([(self._all, self.start), (self._all, books_of(best))])
        rounds, a_row = 1, 2
        while rounds < self.subject.settings.rounds and not _is_perfect(after) and self._has_runs_for_a_round():
            again, a_row = learn_again(best), 1
            (results,) = self._run([(self._all, books_of(again))])
            if _gain(after, results) <= 0:
                best = {name: Learned(best[name].guidebook, _rejected(again[name].provenance)) for name in best}
                break
            best, after, rounds = again, results, rounds + 1
        # Guidelines for labels that these rows lack outlive a fall-back, so they must not be what does the harm.
        at_risk = _gain(before, after) < 0 and any(self._untested(name, best[name].guidebook) for name in best)
        if at_risk or not _has_nothing_to_gain(before, after):
            books, after = self._prune(books_of(best), after, a_row)
            best = {name: Learned(books[name], best[name].provenance) for name in best}
        return self._conclude(best, before, after, rounds)

    def _run(self, trials: Sequence[tuple[Sequence[int], Books]]) -> list[Results]:
        """For each trial, the rows at some positions under some guidebooks."""
        jobs = [([self.rows[at] for at in places], books) for places, books in trials]
        results = self.subject.evaluate_each(jobs, "validate")
        return [dict(zip(places, each, strict=True)) for (places, _), each in zip(trials, results, strict=True)]

    def _has_runs_for_a_round(self) -> bool:
        runs = self.subject.affordable_runs("solve")
        return runs is None or runs >= len(self.training) + len(self.rows)

    def _affordable_passes(self, step: str, books: Books, wanted: int) -> int:
        """How many of `wanted` passes over the rows the budget allows. Journalled, so that a replay stops there too."""
        runs, calls = self.subject.affordable_runs("validate"), self.session.affordable_calls()
        if runs is not None:
            wanted = min(wanted, runs // len(self.rows))
        if calls is not None:
            wanted = min(wanted, max(0, calls - self.reserve_calls) // (len(self.rows) * self.subject.calls_per_row))
        digest = hashlib.sha256("\n".join(book.prompt for book in books.values()).encode()).hexdigest()
        return int(self.session.decide(f"{step}:{digest[:12]}", lambda: wanted))

    def _leave_out_each(self, books: Books, results: Results, a_row: int) -> dict[Key, Results]:
        """The results without each guideline, on the rows that it concerns, with `a_row` guidelines for each row."""
        rules = {(name, rule.id): rule for name in books for rule in books[name].guidelines}
        # One pass is held back, to check the guidebook that is left.
        a_row = self._affordable_passes("effects", books, a_row + 1) - 1 if rules else 0
        if a_row < 1:
            return {}
        keys = list(rules)
        labels = {label for book in books.values() for label in book.labels}
        answers = {at: each.answer for at, each in results.items()}
        places = concerned(list(rules.values()), labels, self.training, self.rows, answers, a_row)
        trials = {keys[number]: (rows, _without(books, [keys[number]])) for number, rows in places.items()}
        return dict(zip(trials, self._run(list(trials.values())), strict=True))

    def _prune(self, books: Books, results: Results, a_row: int) -> tuple[Books, Results]:
        """The guidebooks with each guideline's effect and without the harmful ones, and their results."""
        left_out = self._leave_out_each(books, results, a_row)
        effects = {key: _effect(without, results) for key, without in left_out.items()}
        measured: Books = {}
        harm: dict[Key, float] = {}
        for name, book in books.items():
            rules = [rule.updated(effect=effects.get((name, rule.id))) for rule in book.guidelines]
            measured[name] = book.replace(guidelines=rules)
            harm |= {(name, rule.id): _harm(rule) for rule in rules}
        harmful = sorted((key for key in harm if harm[key] <= _HARM_P), key=harm.__getitem__)
        if not harmful:
            return measured, results
        # Two guidelines may hurt only together, so taking out all of them is weighed against the worst alone.
        without_worst = results | left_out[harmful[0]]
        (without_all,) = self._run([(self._all, _without(measured, harmful))])
        if len(harmful) > 1 and _gain(without_worst, without_all) < 0:
            return _without(measured, harmful[:1]), without_worst
        return _without(measured, harmful), without_all

    def _conclude(self, best: Parts, before: Results, after: Results, rounds: int) -> Parts:
        books, old, new = books_of(best), scores_of(before.values()), scores_of(after.values())
        distinct = {row.id for row in without_repeats(self.rows)}
        evidence = [at for at in after if self.rows[at].id in distinct]
        checked = check.verdict(self._source, self.start, [old[at] for at in evidence], [new[at] for at in evidence])
        untested = {name: self._untested(name, book) for name, book in books.items()}
        missing = sorted({label for each in untested.values() for labels in each.values() for label in labels})
        verdict: Any
        if checked.verdict in ("not measured", "worse"):
            verdict, missing = checked.verdict, []
        elif fmean(new) <= fmean(old):
            verdict = "nothing to gain" if _has_nothing_to_gain(before, after) and not missing else "no better"
            books = {name: _back_to(self.start[name], book, untested[name]) for name, book in books.items()}
        else:
            verdict = "better" if checked.verdict == "better" else "not measurably better"
        validation = Validation(
            rows=len(new),
            before=fmean(old or [0]),
            after=fmean(new or [0]),
            verdict=verdict,
            rounds=rounds,
            paired=paired(old, new) if new else None,
            unseen_labels=tuple(missing),
        )
        validated = {name: Learned(books[name].replace(validation=validation), best[name].provenance) for name in best}
        return check.with_verdict(self.subject, self.start, validated, checked)

    def _untested(self, name: str, book: Guidebook) -> dict[str, set[str]]:
        """The new guidelines, by id, that rest on labels which no validation row has, with those labels."""
        classes = set(book.labels)
        absent = classes.difference(*(classes_in(row.label, classes) for row in self.rows))
        taught = {row.id: classes_in(row.label, absent) for row in self.training if absent}
        untested = {}
        for rule in _learned_since(self.start[name], book):
            labels = {label for source in rule.sources for label in taught.get(source, ())}
            # One that broke rows with other labels has been tested after all.
            if labels and not (rule.effect and rule.effect.broken > rule.effect.fixed):
                untested[rule.id] = labels
        return untested


def _is_perfect(results: Results) -> bool:
    return all(each.score >= 1 for each in results.values())


def _has_nothing_to_gain(before: Results, after: Results) -> bool:
    return _is_perfect(before) and all(after[at].score <= before[at].score for at in after)


def _gain(before: Results, after: Results) -> float:
    return sum(after[at].score - before[at].score for at in after)


def _effect(without: Results, whole: Results) -> Effect:
    fixed, broken = fixed_and_broken(list(without.values()), [whole[at] for at in without])
    return Effect(rows=len(without), fixed=len(fixed), broken=len(broken))


def _harm(rule: Guideline) -> float:
    if rule.pinned or rule.effect is None or rule.effect.broken <= rule.effect.fixed:
        return 1.0
    return sign_test(rule.effect.broken, rule.effect.fixed, mid=True)


def _without(books: Books, harmful: Sequence[Key]) -> Books:
    books = dict(books)
    for name, id in harmful:
        book, rule = books[name], books[name].find(id)
        drop = Drop(guideline=rule, reason="harmful", detail=f"On the validation rows it {rule.effect}.")
        kept = [each for each in book.guidelines if each.id != id]
        books[name] = book.replace(guidelines=kept, dropped=(*book.dropped, drop))
    return books


def _learned_since(start: Guidebook, book: Guidebook) -> list[Guideline]:
    old = {rule.id for rule in start.guidelines}
    return [rule for rule in book.guidelines if rule.id not in old and not rule.pinned]


def _back_to(start: Guidebook, book: Guidebook, untested: Collection[str]) -> Guidebook:
    """`book` with the guidelines of `start` again, and those of its own whose ids are `untested`."""
    old, new = {rule.id for rule in start.guidelines}, _learned_since(start, book)
    detail = "The guidebook did no better than the original prompt."
    dropped = [drop for drop in book.dropped if drop.guideline.id not in old]
    dropped += [Drop(guideline=rule, reason="no gain", detail=detail) for rule in new if rule.id not in untested]
    kept = [rule for rule in new if rule.id in untested]
    return book.replace(guidelines=[*start.guidelines, *kept], dropped=dropped, select=start.select)


def _rejected(provenance: Provenance) -> Provenance:
    *earlier, last = provenance.rounds
    return Provenance(rounds=(*earlier, last.updated(kept=False)))
