"""`fgt export`."""

import sys
from pathlib import Path
from typing import Any

import click

from fgt_dspy.commands import options
from fgt_dspy.commands.diff import predictor_option
from fgt_dspy.text import visible


@click.command("export")
@options.run_argument
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "markdown", "messages", "json"]),
    help="json is the guidebook as edited.  [default: text, or json for a run learned with --select]",
)
@predictor_option
@click.option("--out", type=options.PATH, metavar="FILE", help="Write to this file.")
def command(run_path: Path, form: Any, predictor: str | None, out: Path | None) -> None:
    """Print a run's prompt as text, Markdown or chat messages, or its guidebook as JSON."""
    from fgt_dspy import runs
    from fgt_dspy.files import write_atomic

    text = runs.export(run_path, form, predictor=predictor)
    if out:
        write_atomic(out, f"{text}\n")
    elif sys.stdout.isatty():
        click.echo(visible(text))  # Not wrapped, so that it can be copied as it is.
    else:
        click.echo(text.encode(errors="backslashreplace"))
