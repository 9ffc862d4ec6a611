"""Choose the rows of an unlabelled pool that are most worth labelling, and say how much of it is still uncovered."""

import heapq
import random
from array import array
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fgt_dspy import retrieval
from fgt_dspy.data import Columns, Source, families, read_table
from fgt_dspy.data.table import WHY_PICKED
from fgt_dspy.errors import InputError, RunError
from fgt_dspy.guidebook.confidence import Mark
from fgt_dspy.lm import Usage
from fgt_dspy.runs.folder import Run, as_run
from fgt_dspy.runs.measurements import evaluations_of
from fgt_dspy.runs.models import Models
from fgt_dspy.runs.programs import require_prompt
from fgt_dspy.runs.spreadsheets import Sheet, check_out
from fgt_dspy.runs.using import ask, estimate_asking, file_of, questions_in
from fgt_dspy.statistics import wilson
from fgt_dspy.text import plural

Weights = NDArray[np.float64]

_ROWS, _SAMPLE, _CANDIDATES_PER_ROW = 100, 300, 6
_TORN_SHARE = 0.25
"""Of the candidates and of the picks. A new subject is wrong every time, and a torn row only some of the time."""
_MOST_SOURCES = 50
_REASONS: dict[Mark | None, str] = {
    "uncovered": "uncovered: no guideline is about it",
    "torn": "torn: the guidelines do not settle it",
    None: "unmarked: the model did not say how sure it was",
    "sure": "unfamiliar: the model was sure, but it is unlike the rows learned from",
}
_MOST_TERMS = 600
"""Of one text, which bounds the memory that long documents take."""
_FAINT = 0.05
"""A term that points to a guideline less than this is filler. Leaving it out saves most of the work."""
_IMAGINED_ROWS = 8
"""Ordinary rows added to each term's own, so that a rare term must be all the stranger to rank."""
_DISCOUNT = 0.5
"""What is left of the weight of a subject's rows each time that one of them is taken."""


class Pool:
    """Ranks rows with no model. `known` has, for each guideline, its text and then the inputs behind it.

    One strange row may be a typo. A new subject is a term that recurs and whose rows are all strange.
    """

    def __init__(self, texts: Sequence[str], known: Sequence[Sequence[str]]) -> None:
        self._size = len(texts)
        self._ids: dict[str, int] = {}
        terms, lengths = array("i"), []
        for text in texts:
            own = [self._ids.setdefault(term, len(self._ids)) for term in self._terms(text)]
            terms.extend(own)
            lengths.append(len(own))
        rows = np.repeat(np.arange(self._size, dtype=np.int32), lengths)
        self._counts = np.bincount(terms, minlength=len(self._ids))
        self._starts = np.concatenate([[0], np.cumsum(self._counts)])
        self._rows_by_term = rows[np.argsort(terms, kind="stable")]
        best, second = self._likeness(known)
        self.unfamiliar = _surprise(best / np.sqrt(np.array(lengths) + 1))
        """High for a row that is like no guideline."""
        self.divided = _surprise(-second / (best + 1))
        """High for a row that is as like one guideline as another."""

    def spread(self, weights: Weights, count: int, among: Collection[int]) -> list[int]:
        """The positions of `count` of the rows `among`: heavy ones, on as many subjects as can be."""
        weights, free = weights.copy(), np.isin(np.arange(self._size), list(among))
        values = np.add.reduceat(weights[self._rows_by_term], self._starts[:-1]) / (self._counts + _IMAGINED_ROWS)
        waiting = [(-round(values[term], 6), term) for term in np.flatnonzero(self._counts > 1).tolist()]
        heapq.heapify(waiting)
        taken: list[int] = []
        while waiting and len(taken) < min(count, len(among)):
            before, term = heapq.heappop(waiting)
            rows = self._holders(term)
            offered = rows[free[rows]]
            if not len(offered):
                continue
            # Weights only fall, so a term that is still worth what it was is worth the most.
            value = round(weights[rows].sum() / (len(rows) + _IMAGINED_ROWS), 6)
            if value >= -before - 1e-5:
                taken.append(int(offered[weights[offered].argmax()]))
                free[taken[-1]] = False
                weights[rows] *= _DISCOUNT
            heapq.heappush(waiting, (-value, term))
        loners = [int(row) for row in np.argsort(-weights, kind="stable") if free[row]]
        return [*taken, *loners][:count]

    def _terms(self, text: str) -> list[str]:
        stems = [stem for stem in retrieval.words(text) if not stem[0].isdigit()]
        return list(dict.fromkeys([*stems, *map(" ".join, pairwise(stems))]))[:_MOST_TERMS]

    def _holders(self, term: int) -> NDArray[np.int32]:
        return self._rows_by_term[self._starts[term] : self._starts[term + 1]]

    def _likeness(self, known: Sequence[Sequence[str]]) -> tuple[Weights, Weights]:
        """How like each row is to its nearest guideline, and to the next. A term counts as far as it is one's own."""
        # A guideline's own words count twice: they were chosen to name its subject.
        profiles = [Counter(term for text in (texts[0], *texts) for term in self._terms(text)) for texts in known]
        totals: Counter[str] = Counter()
        for profile in profiles:
            totals.update(profile)
        rarity = np.log(self._size / self._counts)
        best, second = np.zeros(self._size), np.zeros(self._size)
        for profile in profiles:
            likeness = np.zeros(self._size)
            for name, times in profile.items():
                share = (times - 0.5) / (totals[name] + 1)
                if name in self._ids and share > _FAINT:
                    likeness[self._holders(self._ids[name])] += share * rarity[self._ids[name]]
            best, second = np.maximum(best, likeness), np.maximum(second, np.minimum(best, likeness))
        return best, second


def _surprise(scores: Weights) -> Weights:
    """How rare so low a score is: 0 for the highest, and about 4.6 for one in a hundred. Equal scores get the same."""
    scores = scores.round(6)  # So that a last digit, which differs between machines, changes no choice.
    as_low = np.searchsorted(np.sort(scores), scores, side="right")
    return np.asarray(np.log(len(scores) / as_low))


class Coverage(NamedTuple):
    """How a model marked a random sample of the pool. Shares are of the marked rows, and None if most are not."""

    sample: int
    unmarked: int
    uncovered: float | None = None
    interval: tuple[float, float] = (0, 1)
    """The 95% interval of `uncovered`."""
    torn: float | None = None

    def __str__(self) -> str:
        rows = f"Of {plural(self.sample, 'random row')}, {self.unmarked:,} got no mark"
        if self.uncovered is None:
            return f"{rows}, so the share that is uncovered is not known. Try a more capable --model."
        low, high = self.interval
        said = f"The model finds {self.uncovered:.1%} of the pool uncovered ({low:.1%} to {high:.1%})"
        return f"{said}, and {self.torn:.1%} torn." + (f" {rows}." if self.unmarked else "")


@dataclass(repr=False, kw_only=True)
class Picked(Sheet):
    coverage: Coverage


class _Shortlist:
    """The rows that the model is asked about: the likely ones, found with no model, and a random sample."""

    def __init__(
        self, run: Run, data: Source, columns: Columns | None, rows: int = _ROWS, sample: int = _SAMPLE, seed: int = 0
    ) -> None:
        require_prompt(run, "pick")
        if min(rows, sample) < 1:
            raise InputError("--rows and --sample must be 1 or more.")
        self.source = questions_in(run, data, columns)
        self.lines = [line for line in self.source.lines if line.input]
        book, examples = run.edited, run.examples.by_id
        known = [*examples.values(), *(row for each in evaluations_of(run, stale=True) for row in each.rows)]
        firsts = families([row.input for row in known] + [line.input for line in self.lines])
        self.new = [line for position, line in enumerate(self.lines, len(known)) if firsts[position] == position]
        if not self.new:
            raise InputError("Every row is a copy of one that the run learned from or was tested on. Give new rows.")
        behind = [
            [rule.text, *(examples[number].input for number in rule.sources[:_MOST_SOURCES] if number in examples)]
            for rule in book.guidelines
        ]
        self.pool = Pool([line.input for line in self.new], behind)
        torn = int(_CANDIDATES_PER_ROW * rows * _TORN_SHARE)
        likely = self.pool.spread(self.pool.unfamiliar, _CANDIDATES_PER_ROW * rows - torn, range(len(self.new)))
        likely += self.pool.spread(self.pool.divided, torn, set(range(len(self.new))).difference(likely))
        # From the pool as it is, copies included: the estimate is of the traffic, not of its different texts.
        self.sample = [line.input for line in random.Random(seed).sample(self.lines, min(sample, len(self.lines)))]
        self.questions = list(dict.fromkeys([*self.sample, *(self.new[position].input for position in likely)]))


def pick(
    run: Run | str | Path,
    data: Source,
    columns: Columns | None = None,
    *,
    rows: int = _ROWS,
    sample: int = _SAMPLE,
    seed: int = 0,
    out: str | Path | None = None,
    **options: Any,
) -> Picked:
    """The rows most worth labelling, as in `pick("runs/tickets", "pool.csv", out="to-label.csv").coverage`.

    Args:
        data, columns: the pool, as a file or rows in memory, and its columns if they are not the run's.
        rows: how many to pick. The model is asked about six times as many.
        sample, seed: how many random rows it is also asked about, to estimate the share that is uncovered.
        out: a CSV or xlsx file for the picked rows, with a reason and an empty label.
        options: `models`, `concurrency` and `trust`, as for `ask`.
    """
    run = as_run(run)
    if out:
        check_out(run, out, [".csv", ".xlsx"], _is_unlabelled)
    short = _Shortlist(run, data, columns, rows, sample, seed)
    said = {each.question: each for each in ask(run, short.questions, confidence=True, **options)}
    asked = {position: said[line.input] for position, line in enumerate(short.new) if line.input in said}
    # A row that is refused or too long could not be learned from either.
    marks = {position: each.confidence for position, each in asked.items() if not each.error}
    if not marks:
        raise RunError(f"No new row was answered: {asked.popitem()[1].error}. Check the rows, or change the model.")
    label = (columns and columns.label) or (run.columns and run.columns.label) or "label"
    if label in short.source.columns.input:
        label = "correct label"
    own = [name for name in short.source.header if name not in (WHY_PICKED, label)]
    chosen = [
        {name: short.new[position].cells[name] for name in own} | {WHY_PICKED: _REASONS[marks[position]], label: ""}
        for position in _choose(short.pool, marks, rows)
    ]
    coverage = _coverage([said[text].confidence for text in short.sample], len(short.lines))
    kinds = Counter(row[WHY_PICKED].partition(":")[0] for row in chosen)
    caption = (
        f"Picked {len(chosen):,} of {plural(len(short.lines), 'row')} ({len(short.new):,} new, {len(said):,} asked "
        f"about): {', '.join(f'{count:,} {kind}' for kind, count in kinds.items())}.\n{coverage}"
    )
    picked = Picked(caption=caption, header=list(chosen[0]), rows=chosen, like=file_of(run, data), coverage=coverage)
    if out:
        check_out(run, out, [".csv", ".xlsx"], _is_unlabelled)  # People may have begun on it meanwhile.
        picked.write(out)
    return picked


def estimate_picking(
    run: Run | str | Path, data: Source, columns: Columns | None = None, *, models: Models | None = None, **choice: int
) -> Usage:
    """What `pick` would take with an empty cache, given its `rows`, `sample` and `seed`. It makes no call."""
    return estimate_asking(run, _Shortlist(as_run(run), data, columns, **choice).questions, models, confidence=True)


def _choose(pool: Pool, marks: dict[int, Mark | None], rows: int) -> list[int]:
    """Uncovered rows, with room kept for torn ones. If they are too few, the least familiar of the others."""
    ranked = {}
    for mark in _REASONS:
        among = [position for position in marks if marks[position] == mark]
        ranked[mark] = pool.spread(pool.divided if mark == "torn" else pool.unfamiliar, rows, among)
    room = min(len(ranked["torn"]), int(rows * _TORN_SHARE))
    return [*ranked["uncovered"][: rows - room], *ranked["torn"], *ranked[None], *ranked["sure"]][:rows]


def _coverage(marks: Sequence[Mark | None], pool: int) -> Coverage:
    counts = Counter(marks)
    marked = len(marks) - counts[None]
    if marked <= counts[None]:
        return Coverage(len(marks), counts[None])
    share = counts["uncovered"] / marked
    interval = (share, share) if marked == pool else wilson(counts["uncovered"], marked)
    return Coverage(len(marks), counts[None], share, interval, counts["torn"] / marked)


def _is_unlabelled(path: Path) -> bool:
    table = read_table(path)
    return table.columns[-2:-1] == (WHY_PICKED,) and not any(cells[table.columns[-1]] for _, cells in table.records)
