"""Labels that look wrong, and a CSV of them to correct and give to `learn --from`.

save_suspects("runs/tickets", "to-correct.csv")
"""

import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from fgt_dspy import retrieval
from fgt_dspy.data.output import write_csv
from fgt_dspy.data.table import SUSPECT_NOTES
from fgt_dspy.errors import InputError
from fgt_dspy.files import write_atomic
from fgt_dspy.guidebook.guideline import Frozen
from fgt_dspy.runs.analysis import COMPARED, analyse, latest
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.mistakes import ErrorAnalysis
from fgt_dspy.runs.places import Places, destination
from fgt_dspy.runs.programs import predictors_of

FAIR_TEST = (
    "Test rows that you learn from stop being a fair test, and correcting only those that were answered wrong "
    "flatters the score. Measure on fresh rows afterwards."
)
_NEIGHBOURS, _MOST_SEARCHED = 3, 20_000


class SuspectRow(Frozen):
    cause: Literal["doubted", "policy", "neighbours", "wrong"]
    """Learning doubted it; a pinned guideline or the nearest training rows disagree; or it is only answered wrong."""
    place: str
    input: str
    label: str
    answer: str | None = None
    reason: str


def suspects_of(parts: Mapping[str, Run], errors: ErrorAnalysis | None) -> list[SuspectRow]:
    """The training rows that learning doubted, then the test rows whose answer looks likelier than their label."""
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
    return [*found.values(), *(_outvoted(next(iter(parts.values())), errors) if errors else ())]


def _outvoted(run: Run, errors: ErrorAnalysis) -> Iterator[SuspectRow]:
    """Wrong rows whose nearest training rows all have the model's answer as their label."""
    train = (*run.examples.earlier, *run.examples.train)
    train = train[:: 1 + len(train) // _MOST_SEARCHED]
    answers = {example: each.answer for each in errors.confusions for example in each.examples}
    if errors.kind.name != "class" or not errors.wrong or len(train) < _NEIGHBOURS:
        return
    index = retrieval.Index(row.input[:COMPARED] for row in train)
    for row in errors.wrong:
        near = {train[at].label for at in index.nearest(row.input[:COMPARED], _NEIGHBOURS)}
        if row.wrong_seeds == errors.seeds and near == {answers.get(row.example)}:
            reason = f'The model and the {_NEIGHBOURS} most similar training rows all say "{answers[row.example]}".'
            yield SuspectRow(cause="neighbours", reason=reason, **dict(row))


def suspects_csv(run: Run, rows: Sequence[SuspectRow]) -> str:
    """Under the run's own column names, if its input is one. It has the byte-order mark by which Excel knows UTF-8."""
    columns, text = run.columns, io.StringIO(newline="")
    is_one_cell = columns and len(columns.input) == 1 and not columns.options
    names = [*columns.input, columns.label] if columns and columns.label and is_one_cell else []
    cells = ((row.input, row.label, row.answer, row.place, row.reason) for row in rows)
    write_csv(text, [*(names or ("input", "label")), *SUSPECT_NOTES], cells)
    return f"\ufeff{text.getvalue()}"


def save_suspects(run: Run | str | Path, suspects: str | Path, *, with_wrong: bool = False) -> list[SuspectRow]:
    """Write the suspect rows to a new CSV file, and return them. `with_wrong` adds every row that is still wrong."""
    run = run if isinstance(run, Run) else Run(run)
    path = destination(run.path, Path(suspects))
    parts = predictors_of(run)
    errors = analyse(tested) if (tested := latest(parts)) else None
    rows = suspects_of(parts, errors)
    listed = {row.place for row in rows}
    wrong = [row for row in errors.wrong if row.place not in listed] if errors and with_wrong else []
    rows += [SuspectRow(cause="wrong", reason="The model still gets it wrong.", **dict(row)) for row in wrong]
    text = suspects_csv(run, rows)
    if path.exists() and not (path.is_file() and text.encode(errors="backslashreplace").startswith(path.read_bytes())):
        raise InputError(f"{path} exists and may hold corrections, so it is left alone. Give --suspects a new file.")
    write_atomic(path, text)
    return rows
