"""The page about a bench: the paper's tables and Figure 8, with its figures marked as the paper's.

bench_page(Bench.load("runs/bbh")).html
"""

from collections import Counter

from fgt_dspy.bench.results import Bench
from fgt_dspy.bench.tables import grid
from fgt_dspy.report import charts, display
from fgt_dspy.report.figures import kind_of
from fgt_dspy.report.page import Page, render
from fgt_dspy.report.privacy import shown_warnings
from fgt_dspy.report.verdict import Tone, Verdict
from fgt_dspy.text import plural


def bench_page(bench: Bench, *, examples: bool = True) -> Page:
    verdict = _verdict(bench)
    context = {
        "bench": bench,
        "verdict": verdict,
        "models": display.model_names(bench.setup.models),
        "notes": _notes(bench, examples),
        "means": _means(bench),
        "tables": [(table, *grid(table)) for table in bench.tables],
        "figure_8": _figure_8(bench),
        "warnings": {name: shown_warnings(task.warnings, examples=examples) for name, task in bench.tasks.items()},
    }
    return Page(render("bench.html", context), verdict.headline)


def _verdict(bench: Bench) -> Verdict:
    results = [task.methods["fgt"] for task in bench.tasks.values() if "fgt" in task.methods]
    counts = Counter(result.verdict for result in results if result.verdict)
    unfinished = "" if bench.finished else "Unfinished: "
    if not counts:
        return Verdict(
            "unsure",
            f"{unfinished}No verdict",
            ["No task has a measurement of both the guidelines and the task alone."],
        )
    better, worse, total = counts["better"], counts["worse"], counts.total()
    tone: Tone = "good" if 2 * better > total and not worse else "bad" if worse > better else "unsure"
    sentence = (
        f"Against the task alone, the guidelines are measurably better on {better}, worse on {worse}, and not "
        f"measurably different on {total - better - worse}. Each task is tested by itself, at the 5% level."
    )
    return Verdict(
        tone, f"{unfinished}The guidelines measurably help on {better} of {plural(total, 'task')}", [sentence]
    )


def _notes(bench: Bench, examples: bool) -> list[str]:
    """They name models by their whole path, and say why a method failed, which may quote a row."""
    swaps = {spec.model: display.model_name(spec.model) for spec in bench.setup.models.specs}
    for result in (result for task in bench.tasks.values() for result in task.methods.values()):
        if result.failure:
            swaps[result.failure] = display.scrubbed(result.failure) if examples else "the reason is left out"
    notes = list(bench.notes)
    for text in sorted(swaps, key=len, reverse=True):
        notes = [note.replace(text, swaps[text]) for note in notes]
    return notes


def _means(bench: Bench) -> charts.Intervals | None:
    """Only methods that were measured on every task: a mean over the easier half would not compare."""
    last = next((table.rows[-1] for table in bench.tables if table.id == "all-methods"), None)
    estimates = [
        charts.Estimate(name, cell.ours, cell.interval, kind_of(name))
        for name, cell in (last.cells.items() if last else ())
        if cell.ours is not None and cell.interval and cell.tasks == len(bench.tasks)
    ]
    return charts.intervals(estimates, "Mean accuracy, with its 95% interval") if estimates else None


def _figure_8(bench: Bench) -> charts.Scatter | None:
    points = [
        charts.Point(each.rating, each.accuracy, "", each.position, f"{each.task}, {each.position} rated prompt")
        for each in bench.figure_8
    ]
    if not points:
        return None
    ratings = charts.Axis.ratings("A model's rating of the prompt, out of 100", [point.x for point in points])
    return charts.scatter(points, ratings, charts.Axis.shares("Test accuracy"))
