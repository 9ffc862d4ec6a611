"""Choose the rows of an unlabelled pool that are most worth labelling, and say how much of it is still uncovered.

pick("runs/tickets", "pool.csv", rows=100, out="to-label.csv")
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from fgt_dspy.data import Columns, Question, Questions, Source, families, read_table
from fgt_dspy.data.table import WHY_PICKED
from fgt_dspy.display import Tabular
from fgt_dspy.errors import InputError, RunError
from fgt_dspy.guidebook.confidence import Mark
from fgt_dspy.lm import Usage
from fgt_dspy.runs.folder import Run, as_run
from fgt_dspy.runs.measurements import evaluations_of
from fgt_dspy.runs.models import Models
from fgt_dspy.runs.narrowing import Pool
from fgt_dspy.runs.places import destination
from fgt_dspy.runs.programs import require_prompt
from fgt_dspy.runs.sheets import file_of, questions_in
from fgt_dspy.runs.spreadsheets import Sheet, check_name, write_sheets
from fgt_dspy.runs.using import AnsweredQuestion, ask, estimate_asking
from fgt_dspy.statistics import wilson
from fgt_dspy.text import language_of, plural

_CANDIDATES_PER_ROW = 6
_TORN_SHARE = 0.25
"""Of the candidates and of the picks. A new subject is wrong every time, and a torn row only some of the time."""
_MOST_SOURCES = 50
_REASONS: dict[Mark | None, str] = {
    "uncovered": "uncovered: no guideline is about it",
    "torn": "torn: the guidelines do not settle it",
    None: "unmarked: the model did not say how sure it was",
    "sure": "unfamiliar: the model was sure, but it is unlike the rows learned from",
}


class Coverage(BaseModel):
    """How a model marked a random sample of the pool. The shares are of the rows that have a mark."""

    sample: int
    unmarked: int
    uncovered: float | None
    """None if most rows have no mark."""
    interval: tuple[float, float] | None
    """The 95% interval of `uncovered`."""
    torn: float | None

    def __str__(self) -> str:
        unmarked = f"{self.unmarked:,} of {plural(self.sample, 'random row')} got no mark"
        if self.uncovered is None or self.interval is None:
            return f"How much of the pool is uncovered is not known: {unmarked}. Try a more capable --model."
        low, high = self.interval
        said = f"The model finds {self.uncovered:.1%} of the pool uncovered, and {self.torn:.1%} torn."
        if low < high:
            said += f" That is from {self.sample:,} random rows, so {low:.1%} to {high:.1%} may be uncovered."
        return f"{said} {unmarked}." if self.unmarked else said


class PickedRow(NamedTuple):
    row: int
    """Its place in the pool's file."""
    cells: dict[str, str]
    confidence: Mark | None
    reason: str


@dataclass(frozen=True, repr=False)
class Picked(Tabular):
    """The rows to label, the most valuable first."""

    rows: list[PickedRow]
    coverage: Coverage
    pool: int
    """The rows that have an input."""
    new: int
    """Those that are no copy of another, or of one that the run knows."""
    asked: int
    columns: tuple[str, ...]
    """The pool's own."""
    label: str
    """The column to fill in."""

    @property
    def summary(self) -> str:
        kinds = Counter(each.reason.partition(":")[0] for each in self.rows)
        return (
            f"Picked {len(self.rows):,} of {plural(self.pool, 'row')} ({self.new:,} new, {self.asked:,} asked about): "
            f"{', '.join(f'{count:,} {kind}' for kind, count in kinds.items())}.\n{self.coverage}"
        )

    def write(self, path: str | Path, like: Path | None = None) -> None:
        """Save as CSV or xlsx, for people to fill in and `learn --from` to read."""
        records = list(self._records())
        rows = [list(record.values()) for record in records]
        write_sheets(Path(path), [Sheet("To label", list(records[0]), rows, widths={self.label: 30})], like)

    def _caption(self) -> str:
        return self.summary

    def _records(self) -> Iterator[dict[str, Any]]:
        own = [name for name in self.columns if name not in (WHY_PICKED, self.label)]
        for each in self.rows:
            yield {name: each.cells.get(name, "") for name in own} | {WHY_PICKED: each.reason, self.label: ""}


class _Shortlist(NamedTuple):
    source: Questions
    new: list[Question]
    pool: Pool
    """Of `new`."""
    sample: list[str]
    questions: list[str]
    """All that the model is asked, each once."""


def pick(
    run: Run | str | Path,
    data: Source,
    columns: Columns | None = None,
    *,
    rows: int = 100,
    out: str | Path | None = None,
    exclude: Sequence[Source] = (),
    candidates: int | None = None,
    sample: int = 300,
    seed: int = 0,
    models: Models | None = None,
    concurrency: int = 8,
    trust: bool = False,
) -> Picked:
    """The rows that the guidelines do not cover or do not settle, spread over different subjects.

    None is a copy of another, or of a row that the run has learned from or was tested on.

    Args:
        run, models, concurrency, trust: as for `ask`.
        data: the pool, as a file or rows in memory.
        columns: in place of those that the run remembers.
        rows: how many to pick.
        out: a CSV or xlsx file for them, with a reason and an empty label.
        exclude: files of other rows never to pick, such as those that are being labelled.
        candidates: how many rows, chosen with no model, the model is asked about. By default, six for each pick.
        sample: how many random rows it is also asked about, to estimate the share that is uncovered.
        seed: for that sample.

    Example:
        picked = runs.pick("runs/tickets", "pool.csv", rows=100, out="to-label.csv")
        print(picked.coverage.uncovered)
    """
    run = as_run(run)
    label = (columns and columns.label) or (run.columns and run.columns.label) or "label"
    like = file_of(run, data)
    if out:
        _check_out(destination(run.path, Path(out)), like, label)
    short = _shortlist(run, data, columns, rows, exclude, candidates, sample, seed)
    answers = ask(run, short.questions, models, concurrency, confidence=True, trust=trust)
    said = dict(zip(short.questions, answers, strict=True))
    # A row that is refused or too long could not be learned from either.
    marks = {
        position: said[line.input].confidence
        for position, line in enumerate(short.new)
        if line.input in said and not said[line.input].error
    }
    if not marks:
        cause = next(each.error for each in answers if each.error)
        raise RunError(f"No new row was answered: {cause}. Check the rows, or change the model or its settings.")
    chosen = [(short.new[position], marks[position]) for position in _choose(short.pool, marks, rows)]
    size = sum(bool(line.input) for line in short.source.lines)
    picked = Picked(
        rows=[PickedRow(line.row, line.cells, mark, _REASONS[mark]) for line, mark in chosen],
        coverage=_coverage([said[text] for text in short.sample], size),
        pool=size,
        new=len(short.new),
        asked=len(said),
        columns=short.source.header,
        label=label if label not in short.source.columns.input else "correct label",
    )
    if out:
        _check_out(Path(out), like, label)  # People may have begun on it meanwhile.
        picked.write(out, like)
    return picked


def estimate_picking(
    run: Run | str | Path,
    data: Source,
    columns: Columns | None = None,
    *,
    rows: int = 100,
    exclude: Sequence[Source] = (),
    candidates: int | None = None,
    sample: int = 300,
    seed: int = 0,
    models: Models | None = None,
) -> Usage:
    """What `pick` would take with an empty cache. It makes no call and needs no key.

    Args:
        run, data, columns, rows, exclude, candidates, sample, seed, models: as for `pick`.

    Example:
        runs.estimate_picking("runs/tickets", "pool.csv", rows=100).live.cost
    """
    run = as_run(run)
    short = _shortlist(run, data, columns, rows, exclude, candidates, sample, seed)
    return estimate_asking(run, short.questions, models, confidence=True)


def _shortlist(
    run: Run,
    data: Source,
    columns: Columns | None,
    rows: int,
    exclude: Sequence[Source],
    candidates: int | None,
    sample: int,
    seed: int,
) -> _Shortlist:
    require_prompt(run, "pick")
    candidates = _CANDIDATES_PER_ROW * rows if candidates is None else candidates
    if not 1 <= rows <= candidates or sample < 1:
        raise InputError("--rows and --sample must be 1 or more, and --candidates no fewer than --rows.")
    source = questions_in(run, data, columns)
    lines = [line for line in source.lines if line.input]
    known = [row.input for _, row in run.examples.splits()]
    known += [row.input for each in evaluations_of(run, stale=True) for row in each.rows]
    for other in [exclude] if isinstance(exclude, str | Path) else exclude:
        known += [line.input for line in questions_in(run, other).lines]
    firsts = families([*known, *(line.input for line in lines)])
    new = [line for position, line in enumerate(lines, len(known)) if firsts[position] == position]
    if not new:
        raise InputError("Every row is a copy of one that the run learned from or was tested on. Give --data new rows.")
    book, examples = run.edited, run.examples.by_id
    behind = [
        [rule.text, *(examples[number].input for number in rule.sources[:_MOST_SOURCES] if number in examples)]
        for rule in book.guidelines
    ]
    pool = Pool([line.input for line in new], behind, book.language or language_of(book.task))
    places = pool.spread(pool.unfamiliar, candidates - int(candidates * _TORN_SHARE))
    places += pool.spread(pool.divided, candidates - len(places), set(range(len(new))).difference(places))
    # From the pool as it is, copies included: the estimate is of the traffic, not of its different texts.
    drawn = [line.input for line in random.Random(seed).sample(lines, min(sample, len(lines)))]
    return _Shortlist(source, new, pool, drawn, list(dict.fromkeys([*drawn, *(new[at].input for at in places)])))


def _choose(pool: Pool, marks: dict[int, Mark | None], rows: int) -> list[int]:
    """Uncovered rows, with room kept for torn ones. If they are too few, the least familiar of the others."""
    ranked = {}
    for mark in _REASONS:
        among = [position for position in marks if marks[position] == mark]
        ranked[mark] = pool.spread(pool.divided if mark == "torn" else pool.unfamiliar, min(rows, len(among)), among)
    room = min(len(ranked["torn"]), int(rows * _TORN_SHARE))
    return [*ranked["uncovered"][: rows - room], *ranked["torn"], *ranked[None], *ranked["sure"]][:rows]


def _coverage(sample: Sequence[AnsweredQuestion], pool: int) -> Coverage:
    counts = Counter(each.confidence for each in sample)
    marked = len(sample) - counts[None]
    if marked <= counts[None]:
        return Coverage(sample=len(sample), unmarked=counts[None], uncovered=None, interval=None, torn=None)
    share = counts["uncovered"] / marked
    interval = (share, share) if marked == pool else wilson(counts["uncovered"], marked)
    torn = counts["torn"] / marked
    return Coverage(sample=len(sample), unmarked=counts[None], uncovered=share, interval=interval, torn=torn)


def _check_out(out: Path, source: Path, label: str) -> None:
    """Refuse to write over a file, unless it is empty or holds picked rows that nobody has labelled."""
    check_name(out, ".csv", ".xlsx", source=source)
    if not (out.is_file() and out.stat().st_size):
        return
    with suppress(InputError):
        table = read_table(out)
        if table.columns[-2:] == (WHY_PICKED, label) and not any(each.cells[label] for each in table.records):
            return
    raise InputError(f"{out} exists and holds labels or other work, so it is left alone. Give --out a new file.")
