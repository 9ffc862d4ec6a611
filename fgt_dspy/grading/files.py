"""Read a file of replies to grade.

records, warnings = read_replies("replies.jsonl")
"""

from fgt_dspy.data import Source, read_records
from fgt_dspy.data.table import name_rows


def read_replies(source: Source, encoding: str | None = None) -> tuple[list[tuple[str, str, str]], list[str]]:
    """(question, prediction, target) records, and warnings. An empty prediction is kept: it is an unparsed reply."""
    table = read_records(source, wanted=("prediction", "target"), encoding=encoding)
    prediction = table.require("prediction", "reply", "response", "completion", "process", "output", role="prediction")
    target = table.require("target", "label", "gold", "expected", "reference", role="target")
    question = table.find("question", "input", "prompt")
    records, blank = [], []
    for record in table.records:
        if record.cells[target].strip():
            records.append((record.cells[question] if question else "", record.cells[prediction], record.cells[target]))
        else:
            blank.append(record.row)
    return records, table.warnings + [f"Skipped {name_rows(blank)}: no target." for _ in blank[:1]]
