"""Choose the rows of an unlabelled pool that are most worth labelling, and say how much of it is still uncovered."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from fgt_dspy.data import Columns, Source, families, read_table
from fgt_dspy.data.table import WHY_PICKED
from fgt_dspy.errors import InputError, RunError
from fgt_dspy.guidebook.confidence import Mark
from fgt_dspy.lm import Usage
from fgt_dspy.runs.folder import Run, as_run
from fgt_dspy.runs.measurements import evaluations_of
from fgt_dspy.runs.models import Models
from fgt_dspy.runs.narrowing import Pool
from fgt_dspy.runs.programs import require_prompt
from fgt_dspy.runs.spreadsheets import Sheet, check_out
from fgt_dspy.runs.using import ask, estimate_asking, file_of, questions_in
from fgt_dspy.statistics import wilson
from fgt_dspy.text import plural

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
