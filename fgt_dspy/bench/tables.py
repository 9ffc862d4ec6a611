"""From each task's result to the paper's tables, and from those to Markdown and CSV."""

import io
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from fgt_dspy.bench import paper
from fgt_dspy.bench.bbh import GROUPS, TASKS
from fgt_dspy.bench.results import FILE, Bench, Cell, Line, RatedPrompt, ResultTable, Setup, TaskResult
from fgt_dspy.data import write_csv
from fgt_dspy.files import inside, write_atomic
from fgt_dspy.statistics import pearson
from fgt_dspy.text import plural

Results = Mapping[str, TaskResult]

_GROUP_NAMES = {"math": "Math calculating", "logic": "Logic reasoning", "context": "Context understanding"}
_COT = ("io", "cot", "few-shot-cot", "leap", "fgt")
_SHOTS = ("few-shot", "many-shot", "fgt")
_SEARCHES = ("ape", "prompt-agent", "fgt")
_POINT = ("task", "position", "level", "rating", "accuracy", "low", "high", "n")
_CELL = ("row", "method", "ours", "ours_low", "ours_high", "tasks", "paper")


class _Span(NamedTuple):
    """The tasks behind one line of a table. For a `group`, the paper prints a figure of its own."""

    label: str
    tasks: Sequence[str]
    group: str | None = None


def tabulate(setup: Setup, results: Results, *, finished: bool) -> Bench:
    every = tuple(dict.fromkeys(name for result in results.values() for name in result.methods))
    groups = [_Span(label, GROUPS[group], group) for group, label in _GROUP_NAMES.items()]
    searched = [_Span(task, [task]) for task in paper.TABLE_3_TASKS]
    tasks = [_Span(task, [task]) for task in TASKS] + ([_Span("Mean", TASKS, "all")] if len(results) > 1 else [])
    tables = [
        _table(results, "table-1", "Table 1. Against chain of thought", _COT, groups),
        _table(results, "table-2", "Table 2. Against few-shot and many-shot", _SHOTS, groups),
        _table(results, "table-3", "Table 3. Against prompt search", _SEARCHES, searched),
        _table(results, "table-4", "Table 4. Without the process sentence", ("fgt-no-process", "fgt"), groups),
        _ratings(results),
        _table(results, "table-6", "Table 6. Against chain of thought, by task", _COT, tasks),
        _table(results, "table-7", "Table 7. Against few-shot and many-shot, by task", _SHOTS, tasks),
        _table(results, "all-methods", "Every method that was run", every, tasks),
    ]
    points = [RatedPrompt(task=task, **dict(point)) for task, result in results.items() for point in result.tested]
    # Tasks differ far more in difficulty than prompts do within a task, which would drown the link or fake one.
    ratings = [each for result in results.values() for each in _centred([point.rating for point in result.tested])]
    accuracies = [each for result in results.values() for each in _centred([point.accuracy for point in result.tested])]
    return Bench(
        finished=finished,
        setup=setup,
        tasks=dict(results),
        tables=tuple(table for table in tables if any(cell.tasks for row in table.rows for cell in row.cells.values())),
        figure_8=tuple(points),
        correlation=pearson(ratings, accuracies),
        notes=tuple(_notes(setup, results, finished)),
    )


def _centred(values: Sequence[float]) -> list[float]:
    return [round(value - fmean(values), 9) for value in values]


def _table(results: Results, name: str, title: str, columns: tuple[str, ...], spans: list[_Span]) -> ResultTable:
    rows = []
    for span in spans:
        ran = [task for task in span.tasks if task in results]
        part = f" ({len(ran)} of {len(span.tasks)} tasks)" if len(ran) < len(span.tasks) else ""
        if ran:
            cells = {method: _cell(results, span, ran, method) for method in columns}
            rows.append(Line(label=span.label + part, tasks=len(ran), cells=cells))
    return ResultTable(id=name, title=title, columns=columns, rows=tuple(rows))


def _cell(results: Results, span: _Span, ran: Sequence[str], method: str) -> Cell:
    """The mean over the tasks on which the method was measured, beside the paper's over the same tasks."""
    found = {}
    for task in ran:
        result = results[task].methods.get(method)
        if result and result.accuracy is not None and result.interval:
            found[task] = result.accuracy, *result.interval
    same = list(found) or ran
    printed = [paper.BY_TASK[task][method] for task in same if method in paper.BY_TASK[task]]
    theirs = fmean(printed) if len(printed) == len(same) else None
    if span.group and len(same) == len(span.tasks):
        theirs = paper.BY_GROUP[span.group].get(method)
    if not found:
        return Cell(paper=theirs)
    # Tasks' errors are independent, so the distances to their Wilson bounds add in quadrature.
    mean = fmean(accuracy for accuracy, _, _ in found.values())
    below = math.hypot(*(accuracy - low for accuracy, low, _ in found.values())) / len(found)
    above = math.hypot(*(high - accuracy for accuracy, _, high in found.values())) / len(found)
    return Cell(ours=mean, interval=(max(0, mean - below), min(1, mean + above)), paper=theirs, tasks=len(found))


def _ratings(results: Results) -> ResultTable:
    means: dict[str, list[float]] = {}
    for level in (level for result in results.values() for level in result.levels):
        if level.mean is not None:
            means.setdefault(level.name, []).append(level.mean)
    rows = []
    for name in sorted(means, key=lambda name: (name.startswith("gather"), len(name), name)):
        # The paper gives only its mean over all tasks.
        theirs = paper.RATINGS.get(name) if len(results) == len(TASKS) else None
        cell = Cell(ours=fmean(means[name]), paper=theirs, tasks=len(means[name]))
        rows.append(Line(label=name.capitalize(), tasks=len(results), cells={"rating": cell}))
    title = "Table 5. A model's ratings of the prompts, from 0 to 100"
    return ResultTable(id="table-5", title=title, unit="rating", columns=("rating",), rows=tuple(rows))


def _notes(setup: Setup, results: Results, finished: bool) -> Iterable[str]:
    models = setup.models
    taught = f", taught by {models.teacher.model}" if models.teacher else ""
    rows, tasks = plural(sum(result.test for result in results.values()), "test row"), plural(len(results), "task")
    yield f"Our figures are for {models.model.model}{taught}, on {rows} of {tasks}, with 95% intervals."
    yield (
        "Figures marked as the paper's are those that it prints for GPT-4-32k-0613, or their mean over the same tasks "
        "as ours. They were not measured here. Its LEAP figures are cited from LEAP's own paper."
    )
    if not finished:
        yield "This bench is not finished. Run the same command again to resume it."
    if setup.settings.guards:
        yield "FGT ran with its guards, which the paper's method lacks. --preset paper turns them off."
    if setup.limit:
        yield f"Each task was cut to at most {plural(setup.limit, 'row')} before its split."
    changed = [task for task, result in results.items() if not result.pinned]
    if changed:
        yield f"The data of {plural(len(changed), 'task')} is not that of BBH's pinned commit, such as {changed[0]}."
    for task, result in results.items():
        for name, method in result.methods.items():
            if method.failure:
                yield f"On {task}, {name} was not measured: {method.failure}."


def grid(table: ResultTable) -> tuple[list[str], list[list[str]]]:
    """A table as a header and rows of text. Each of the paper's columns follows ours, and says whose it is."""
    digits = 3 if table.unit == "accuracy" else 2
    header, rows = [""], [[row.label] for row in table.rows]
    for column in table.columns:
        cells = [row.cells[column] for row in table.rows]
        printed = table.id != "all-methods" and any(cell.paper is not None for cell in cells)
        header += [column, f"{column} (paper's)"] if printed else [column]
        for texts, row, cell in zip(rows, table.rows, cells, strict=True):
            ours = "-" if cell.ours is None else f"{cell.ours:.{digits}f}"
            ours += f" ({cell.interval[0]:.2f}-{cell.interval[1]:.2f})" if cell.interval else ""
            texts.append(ours + (f" on {plural(cell.tasks, 'task')}" if 0 < cell.tasks < row.tasks else ""))
            if printed:
                texts.append("-" if cell.paper is None else f"{cell.paper:.{digits}f}")
    return header, rows


def markdown(bench: Bench) -> str:
    parts = ["# BIG-Bench Hard", "\n".join(f"- {_literal(note)}" for note in bench.notes)]
    for table in bench.tables:
        parts += [f"## {table.title}", _markdown_table(*grid(table))]
    if bench.figure_8:
        rows = [[each.task, each.position, f"{each.rating:.1f}", f"{each.accuracy:.3f}"] for each in bench.figure_8]
        found = "undefined" if bench.correlation is None else f"{bench.correlation:+.2f}"
        parts += [
            "## Figure 8. Rating against accuracy",
            f"The correlation within tasks is {found}. The paper prints no figure for it.",
            _markdown_table(["Task", "Prompt", "Rating", "Accuracy"], rows),
        ]
    verdicts = [[task, result.verdict] for task, result in bench.tasks.items()]
    return "\n\n".join([*parts, "## Verdicts", _markdown_table(["Task", "Verdict"], verdicts)]) + "\n"


def _markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(map(_literal, row))} |" for row in (header, ["---"] * len(header), *rows))


def _literal(text: str) -> str:
    return "".join(f"\\{character}" if character in "\\`*[]<>|&" else character for character in " ".join(text.split()))


def write_bench(bench: Bench, out: Path) -> None:
    """Write `bench.json`, `tables.md` and a CSV for each table, and remove the CSVs of an earlier bench's others."""
    write_atomic(inside(out, FILE), bench.model_dump_json(indent=1) + "\n")
    write_atomic(inside(out, "tables.md"), markdown(bench))
    files: dict[str, list[Sequence[object]]] = {}
    for table in bench.tables:
        files[table.id] = [
            (row.label, column, cell.ours, *(cell.interval or (None, None)), cell.tasks, cell.paper)
            for row in table.rows
            for column, cell in row.cells.items()
        ]
    files["figure-8"] = [(p.task, p.position, p.level, p.rating, p.accuracy, *p.interval, p.n) for p in bench.figure_8]
    for name in (*(f"table-{number}" for number in range(1, 8)), "all-methods", "figure-8"):
        rows = [[round(cell, 4) if isinstance(cell, float) else cell for cell in row] for row in files.get(name, ())]
        if rows:
            text = io.StringIO(newline="")
            write_csv(text, _POINT if name == "figure-8" else _CELL, rows)
            write_atomic(inside(out, f"{name}.csv"), text.getvalue())
        else:
            (out / f"{name}.csv").unlink(missing_ok=True)
