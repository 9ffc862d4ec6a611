"""Labels that look wrong, and a CSV of them to correct and give to `learn --from`."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from fgt_dspy.data import write_csv
from fgt_dspy.data.table import SUSPECT_NOTES
from fgt_dspy.errors import InputError
from fgt_dspy.files import destination, write_atomic
from fgt_dspy.guidebook.guideline import Frozen, Guideline, Suspect
from fgt_dspy.runs.error_analysis import analyse_errors
from fgt_dspy.runs.folder import Run, as_run
from fgt_dspy.runs.programs import predictors_of

_OUTVOTED = "Weak evidence: a guideline that it taught was outvoted, and no model read the label against the winner."


class SuspectRow(Frozen):
    cause: Literal["doubted", "policy", "wrong"]
    example: int = 0
    predictor: str = ""
    place: str
    input: str
    label: str
    answer: str | None = None
    reason: str
    """The `finding`, then the guideline."""
    finding: str = ""
    guideline: str | None = None
    guideline_text: str = ""
    expected: str | None = None


def suspects_of(parts: Mapping[str, Run]) -> list[SuspectRow]:
    """The training rows whose labels learning doubted, each with the guideline that it contradicts."""
    found: dict[int, SuspectRow] = {}
    for name, run in parts.items():
        book = run.edited
        against = {each.example for each in book.against_policy}
        for each in (*book.against_policy, *book.suspects):
            row = run.examples.by_id.get(each.example)
            if row is None or row.id in found:
                continue
            rule, finding = _contradicted(run, each)
            found[row.id] = SuspectRow(
                cause="policy" if row.id in against else "doubted",
                example=row.id,
                predictor=name,
                place=run.place_of(row.id),
                input=row.input,
                label=row.label,
                answer=each.expected,
                reason=f'{finding} The guideline: "{rule.text}"' if rule and rule.text not in finding else finding,
                finding=finding,
                guideline=rule.id if rule else None,
                guideline_text=rule.text if rule else "",
                expected=each.expected,
            )
    return list(found.values())


def _contradicted(run: Run, suspect: Suspect) -> tuple[Guideline | None, str]:
    """The guideline, and the finding. Formats 1 and 2 name none, but have the conflict that made a label suspect."""
    book = run.edited
    if suspect.guideline:
        known = next((rule for rule in run.guidebook.guidelines if rule.id == suspect.guideline), None)
        rule = known or run.provenance.guidelines.get(suspect.guideline)
        return rule, suspect.reason.removesuffix(f": {rule.text}").rstrip(".") + "." if rule else suspect.reason
    for conflict in reversed(book.conflicts):
        if suspect.reason.startswith("Its guideline contradicts") and suspect.example in conflict.lost.sources:
            return conflict.kept, _OUTVOTED
    return next((rule for rule in book.guidelines if rule.text in suspect.reason), None), suspect.reason


def suspects_csv(run: Run, rows: Sequence[SuspectRow]) -> str:
    """Under the run's own column names, if its input is one. It has the byte-order mark by which Excel knows UTF-8."""
    columns, text = run.columns, io.StringIO(newline="")
    is_one_cell = columns and len(columns.input) == 1 and not columns.options
    names = [*columns.input, columns.label] if columns and columns.label and is_one_cell else []
    cells = ((row.input, row.label, row.answer, row.place, row.reason) for row in rows)
    write_csv(text, [*(names or ("input", "label")), *SUSPECT_NOTES], cells)
    return f"\ufeff{text.getvalue()}"


def save_suspects(run: Run | str | Path, suspects: str | Path, *, with_wrong: bool = False) -> list[SuspectRow]:
    """Write the labels that look wrong to a new CSV file, to correct and give to `learn --from`, and return them.

    Args:
        run: A run, or its folder.
        suspects: The file.
        with_wrong: Add every row that the evaluation still gets wrong.

    Example:
        save_suspects("runs/tickets", "to-correct.csv")[0].reason
    """
    run = as_run(run)
    path = destination(run.path, Path(suspects))
    rows = suspects_of(predictors_of(run))
    if with_wrong:
        wrong = analyse_errors(run).wrong
        rows += [SuspectRow(cause="wrong", reason="The model still gets it wrong.", **dict(row)) for row in wrong]
    text = suspects_csv(run, rows)
    if path.exists() and not (path.is_file() and text.encode(errors="backslashreplace").startswith(path.read_bytes())):
        raise InputError(f"{path} exists and may hold corrections, so it is left alone. Give --suspects a new file.")
    write_atomic(path, text, like=run.path)
    return rows
