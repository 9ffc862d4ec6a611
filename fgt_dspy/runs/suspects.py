"""Labels that look wrong, and a CSV of them to correct and give to `learn --from`.

save_suspects("runs/tickets", "to-correct.csv")
"""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from fgt_dspy.data.output import write_csv
from fgt_dspy.data.table import SUSPECT_NOTES
from fgt_dspy.errors import InputError
from fgt_dspy.files import write_atomic
from fgt_dspy.guidebook.guideline import Frozen
from fgt_dspy.runs.error_analysis import analyse_errors
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.places import Places, destination
from fgt_dspy.runs.programs import predictors_of

FAIR_TEST = (
    "Test rows that you learn from stop being a fair test, and correcting only those that were answered wrong "
    "flatters the score. Measure on fresh rows afterwards."
)


class SuspectRow(Frozen):
    cause: Literal["doubted", "policy", "wrong"]
    """Learning doubted it; a pinned guideline disagrees; or it is only answered wrong."""
    place: str
    input: str
    label: str
    answer: str | None = None
    reason: str


def suspects_of(parts: Mapping[str, Run]) -> list[SuspectRow]:
    """The training rows that learning doubted."""
    found: dict[int, SuspectRow] = {}
    for run in parts.values():
        book, places = run.edited, Places(run)
        against = {each.example for each in book.against_policy}
        for each in (*book.against_policy, *book.suspects):
            if (row := run.examples.by_id.get(each.example)) and row.id not in found:
                found[row.id] = SuspectRow(
                    cause="policy" if row.id in against else "doubted",
                    place=places.of(row.id),
                    input=row.input,
                    label=row.label,
                    reason=each.reason,
                )
    return list(found.values())


def suspects_csv(run: Run, rows: Sequence[SuspectRow]) -> str:
    """Under the run's own column names, if its input is one. It has the byte-order mark by which Excel knows UTF-8."""
    columns, text = run.columns, io.StringIO(newline="")
    is_one_cell = columns and len(columns.input) == 1 and not columns.options
    names = [*columns.input, columns.label] if columns and columns.label and is_one_cell else []
    cells = ((row.input, row.label, row.answer, row.place, row.reason) for row in rows)
    write_csv(text, [*(names or ("input", "label")), *SUSPECT_NOTES], cells)
    return f"\ufeff{text.getvalue()}"


def save_suspects(
    run: Run | str | Path, suspects: str | Path, *, with_wrong: bool = False, model: str | None = None
) -> list[SuspectRow]:
    """Write the suspect rows to a new CSV file, and return them. `with_wrong` adds every row that is still wrong."""
    run = run if isinstance(run, Run) else Run(run)
    path = destination(run.path, Path(suspects))
    rows = suspects_of(predictors_of(run))
    if with_wrong:
        wrong = analyse_errors(run, model=model).wrong
        rows += [SuspectRow(cause="wrong", reason="The model still gets it wrong.", **dict(row)) for row in wrong]
    text = suspects_csv(run, rows)
    if path.exists() and not (path.is_file() and text.encode(errors="backslashreplace").startswith(path.read_bytes())):
        raise InputError(f"{path} exists and may hold corrections, so it is left alone. Give --suspects a new file.")
    write_atomic(path, text)
    return rows
