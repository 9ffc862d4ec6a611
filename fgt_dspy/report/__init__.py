"""One self-contained HTML page about a run or a bench."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from fgt_dspy.bench.results import FILE, Bench
from fgt_dspy.bench.tables import grid
from fgt_dspy.errors import InputError
from fgt_dspy.files import destination, write_atomic
from fgt_dspy.report import run_page
from fgt_dspy.report.display import Privacy, model_name, scrubbed
from fgt_dspy.report.figures import Point, scatter
from fgt_dspy.report.page import Page, render
from fgt_dspy.report.verdict import Verdict
from fgt_dspy.runs.folder import Run, as_run
from fgt_dspy.text import plural


@dataclass(frozen=True)
class Report:
    path: Path
    verdict: str
    warnings: tuple[str, ...] = ()
    """What to know before sending it on."""


def write_report(run: Run | str | Path, out: str | Path | None = None, *, examples: bool = True) -> Report:
    """Write the report of a run or a bench. No model is called.

    Args:
        run: A run, or the folder of a run or a bench.
        out: The file, by default `report.html` in that folder. It replaces only a web page or an empty file.
        examples: If false, the page holds the guidelines in force and figures, and nothing else from the data.

    Example:
        write_report("runs/tickets", "shared.html", examples=False).verdict
    """
    folder = run.path if isinstance(run, Run) else Path(run)
    path = destination(folder, folder / "report.html" if out is None else Path(out))
    # A slip such as `--out tickets.csv` would destroy what the report is about.
    try:
        is_page = path.suffix.lower() in (".html", ".htm")
        if path.exists() and not (path.is_file() and (is_page or path.stat().st_size == 0)):
            raise InputError(f"{path} exists and is not a web page, so it is left alone. Give --out a .html file.")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Give --out another file.") from None
    if (folder / FILE).is_file():
        html, verdict, warnings = bench_page(Bench.load(folder), examples=examples)
    else:
        html, verdict, warnings = run_page.run_page(as_run(run), examples=examples)
    write_atomic(path, html, like=folder if examples else None)
    return Report(path, verdict, warnings)


def bench_page(bench: Bench, *, examples: bool = True) -> Page:
    """The paper's tables and Figure 8, with its figures marked as the paper's."""
    verdict, privacy = _bench_verdict(bench), Privacy(None if examples else "")
    rated = [
        Point("", each.position, each.accuracy, None, each.rating, f"{each.task}, {each.position} rated prompt")
        for each in bench.figure_8
    ]
    context = {
        "bench": bench,
        "verdict": verdict,
        "notes": _bench_notes(bench, examples),
        "tables": [(table, *grid(table)) for table in bench.tables],
        "figure_8": scatter(rated, "A model's rating of the prompt, out of 100", from_zero=False),
        "warnings": {name: privacy.warnings(task.warnings) for name, task in bench.tasks.items()},
    }
    return Page(render("bench.html", context), verdict.headline)


def _bench_verdict(bench: Bench) -> Verdict:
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


def _bench_notes(bench: Bench, examples: bool) -> list[str]:
    """They name models by their whole path, and say why a method failed, which may quote a row."""
    swaps = {spec.model: model_name(spec.model) for spec in bench.setup.models.specs}
    for failure in filter(None, (result.failure for task in bench.tasks.values() for result in task.methods.values())):
        swaps[failure] = scrubbed(failure) if examples else "the reason is left out"
    notes = list(bench.notes)
    for text in sorted(swaps, key=len, reverse=True):
        notes = [note.replace(text, swaps[text]) for note in notes]
    return notes
