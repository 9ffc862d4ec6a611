"""One self-contained HTML page about a run or a bench."""

from dataclasses import dataclass
from pathlib import Path

from fgt_dspy.bench.results import FILE, Bench
from fgt_dspy.errors import InputError
from fgt_dspy.files import destination, write_atomic
from fgt_dspy.report import bench_page, run_page
from fgt_dspy.runs.folder import Run, as_run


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
        html, verdict, warnings = bench_page.bench_page(Bench.load(folder), examples=examples)
    else:
        html, verdict, warnings = run_page.run_page(as_run(run), examples=examples)
    write_atomic(path, html, like=folder if examples else None)
    return Report(path, verdict, warnings)
