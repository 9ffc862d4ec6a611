"""The page about a bench: the paper's tables and Figure 8, with its figures marked as the paper's."""

from collections import Counter

from fgt_dspy.bench.results import Bench
from fgt_dspy.bench.tables import grid
from fgt_dspy.report.display import Privacy, model_name, scrubbed
from fgt_dspy.report.figures import Point, scatter
from fgt_dspy.report.page import Page, render
from fgt_dspy.report.verdict import Verdict
from fgt_dspy.text import plural


def bench_page(bench: Bench, *, examples: bool = True) -> Page:
    verdict, privacy = _verdict(bench), Privacy(None if examples else "")
    rated = [
        Point("", each.position, each.accuracy, None, each.rating, f"{each.task}, {each.position} rated prompt")
        for each in bench.figure_8
    ]
    context = {
        "bench": bench,
        "verdict": verdict,
        "notes": _notes(bench, examples),
        "tables": [(table, *grid(table)) for table in bench.tables],
        "figure_8": scatter(rated, "A model's rating of the prompt, out of 100", from_zero=False),
        "warnings": {name: privacy.warnings(task.warnings) for name, task in bench.tasks.items()},
    }
    return Page(render("bench.html", context), verdict.headline)


def _verdict(bench: Bench) -> Verdict:
    results = [task.methods["fgt"] for task in bench.tasks.values() if "fgt" in task.methods]
    counts = Counter(result.verdict for result in results if result.verdict)
    start = "" if bench.finished else "Unfinished: "
    better, worse, total = counts["better"], counts["worse"], counts.total()
    if not counts:
        return Verdict("unsure", f"{start}No verdict", ["No task has both the guidelines and the task alone measured."])
    tone = "good" if 2 * better > total and not worse else "bad" if worse > better else "unsure"
    sentence = (
        f"Against the task alone, the guidelines are measurably better on {better}, worse on {worse}, and not "
        f"measurably different on {total - better - worse}. Each task is tested by itself, at the 5% level."
    )
    return Verdict(tone, f"{start}The guidelines measurably help on {better} of {plural(total, 'task')}", [sentence])


def _notes(bench: Bench, examples: bool) -> list[str]:
    """They name models by their whole path, and say why a method failed, which may quote a row."""
    swaps = {spec.model: model_name(spec.model) for spec in bench.setup.models.specs}
    for failure in filter(None, (result.failure for task in bench.tasks.values() for result in task.methods.values())):
        swaps[failure] = scrubbed(failure) if examples else "the reason is left out"
    notes = list(bench.notes)
    for text in sorted(swaps, key=len, reverse=True):
        notes = [note.replace(text, swaps[text]) for note in notes]
    return notes
