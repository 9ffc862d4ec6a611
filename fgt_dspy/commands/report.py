"""`fgt report`."""

from pathlib import Path

import click

from fgt_dspy.commands import options, output


@click.command("report")
@options.run_argument
@click.option("--out", type=options.PATH, metavar="FILE", help="Write to this file, not RUN/report.html.")
@click.option(
    "--no-examples", is_flag=True, help="Hold the guidelines in force and figures, and nothing else from the data."
)
@options.json_option
def command(run_path: Path, out: Path | None, no_examples: bool, as_json: bool) -> None:
    """Write one self-contained web page about a run or a bench.

    It has the verdict, the guidebook, accuracy, cost, and the steps from each guideline back to its examples.
    No model is called.
    """
    from fgt_dspy.report import write_report

    report = write_report(run_path, out, examples=not no_examples)
    size = report.path.stat().st_size
    output.warn(report.warnings)
    if as_json:
        output.say_json({"report": str(report.path), "bytes": size, "verdict": report.verdict})
    else:
        output.say(f"{report.verdict}. The report is in {report.path} ({size / 1000:,.0f} KB).")
