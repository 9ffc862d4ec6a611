"""`fgt data`."""

from typing import TYPE_CHECKING

import click

from fgt_dspy.commands import options, output
from fgt_dspy.text import plural, shorten

if TYPE_CHECKING:
    from fgt_dspy.data import Columns

_EXAMPLES, _LABELS = 5, 100


@click.command("data")
@click.argument("file", type=click.Path(allow_dash=True))
@options.column_options
@options.metric_option
@options.limit_option
@options.seed_option
@options.json_option
def command(file: str, columns: "Columns", metric: str | None, limit: int | None, seed: int, as_json: bool) -> None:
    """Show how a file is read."""
    from collections import Counter
    from dataclasses import replace

    from fgt_dspy.data import read_examples, sample
    from fgt_dspy.grading import answer_kind
    from fgt_dspy.grading.custom import load_metric

    if metric and metric != "judge" and ":" not in metric:
        load_metric(metric)  # Refuses a misspelt kind.
    data = read_examples(file, columns)
    if limit:
        data = replace(data, rows=sample(data.rows, limit, seed))
    found, counts = data.columns, data.label_counts
    kind = answer_kind((row.label for row in data), (row.input for row in data), metric=metric or "auto")
    if as_json:
        read = {"format": data.format, "columns": found.model_dump(), "labels": counts, "skipped": len(data.skipped)}
        examples = [row.model_dump() for row in data.rows]
        output.say_json(read | {"kind": kind.name, "examples": examples, "warnings": data.warnings})
        return
    output.warn(data.warnings)
    output.say(f"{plural(len(data.rows), 'example')} with {plural(len(counts), 'label')} ({data.format}).", "bold")
    roles = {"Input": found.input, "Options": found.options, "Label": [found.label]}
    named = " ".join(f"{role}: {', '.join(map(str, names))}." for role, names in roles.items() if names)
    output.say(f"{named} Feedback: {found.feedback or '(none)'}.")
    if found.group:
        output.say(f"Grouped by {found.group}: {plural(len({row.group for row in data} - {None}), 'group')}.")
    output.say(f"Kind of answer: {kind}. If that is wrong, name it with --metric.\n")
    first = [(row.row or row.id, shorten(row.input, 70), shorten(row.label, 30)) for row in data.rows[:_EXAMPLES]]
    output.table(("Row", "Input", "Label"), first, text_columns=(1, 2))
    if kind.name == "set":
        counts = dict(Counter(part for row in data for part in kind.parts(row.label)).most_common())
    elif len(counts) == len(data) > _LABELS:  # Each would have a count of 1.
        return
    output.say()
    output.table(("Label", "Rows"), [(shorten(label, 60), count) for label, count in list(counts.items())[:_LABELS]])
    if len(counts) > _LABELS:
        output.say(f"and {len(counts) - _LABELS:,} more, which --json lists")
