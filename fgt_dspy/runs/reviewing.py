"""Write a sheet in which an expert reviews the guidelines, and apply the decisions that come back."""

import logging
import re
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from fgt_dspy.data import read_records
from fgt_dspy.data.cells import unguarded
from fgt_dspy.data.table import SUSPECT_NOTES, name_rows
from fgt_dspy.display import Tabular
from fgt_dspy.errors import InputError
from fgt_dspy.guidebook import Guidebook, Guideline
from fgt_dspy.guidebook.edits import as_editable, with_changes
from fgt_dspy.runs.folder import Run, as_run
from fgt_dspy.runs.programs import predictors_of
from fgt_dspy.runs.protection import holding
from fgt_dspy.runs.spreadsheets import Sheet, check_out, is_xlsx
from fgt_dspy.runs.suspects import suspects_of
from fgt_dspy.runs.writing import write_edits
from fgt_dspy.text import plural, shorten

SUSPECTS_SHEET = "Suspect labels"
_DECISIONS = ("keep", "pin", "edit", "reject")
_COLUMNS = ("id", "section", "guideline", "examples", "decision", "new text", "comment")
_NEEDED = ("id", "guideline", "decision")
_SUSPECT_COLUMNS = ("input", "label", "guideline", "guideline_id", *SUSPECT_NOTES)
_EXAMPLES, _LONGEST_EXAMPLE = 3, 200

_log = logging.getLogger("fgt_dspy")


class Change(NamedTuple):
    row: int
    predictor: str
    decision: str
    id: str
    old: str
    new: str | None
    """None for a guideline that is rejected."""


@dataclass(repr=False)
class Review(Tabular):
    changes: list[Change]
    comments: dict[int, str]
    """By row of the sheet. They never reach the prompt."""
    caption: str

    def _caption(self) -> str:
        return self.caption

    def _records(self) -> list[dict[str, Any]]:
        return [each._asdict() for each in self.changes]


def review(run: Run | str | Path, out: str | Path, *, predictor: str | None = None) -> Sheet:
    """Write each guideline with examples and room for a decision, as in `review("runs/tickets", "review.xlsx")`.

    Args:
        out: a CSV file, or an xlsx file, which also gets drop-downs and a sheet of suspect labels.
        predictor: of a compile, only this one.
    """
    run = as_run(run)
    parts = predictors_of(run, predictor)
    check_out(run, out, [".xlsx", ".csv"])
    rows = []
    for name, part in parts.items():
        for rule in part.edited.guidelines:
            cells = {"id": rule.id, "section": rule.section, "guideline": rule.text, "examples": _examples(part, rule)}
            row = dict.fromkeys(_COLUMNS, "") | cells
            rows.append(row | {"predictor": name} if run.is_program else row)
    if not rows:
        raise InputError(f"{run.path} has no guidelines in force to review. `fgt show {run.path}` says why.")
    suspects = Sheet(title=SUSPECTS_SHEET, header=_SUSPECT_COLUMNS, rows=[], like=run.path)
    for each in suspects_of(parts):
        texts = (each.input, each.label, each.guideline_text, each.guideline, each.expected, each.place, each.finding)
        suspects.rows.append({name: cell or "" for name, cell in zip(_SUSPECT_COLUMNS, texts, strict=True)})
    sheet = Sheet(title="Guidelines", header=list(rows[0]), rows=rows, like=run.path, menus={"decision": _DECISIONS})
    sheet.write(out, suspects)
    also = f" and {plural(len(suspects.rows), 'suspect label')}" if is_xlsx(out) else ""
    sheet.caption = f"Wrote {plural(len(rows), 'guideline')}{also} to {out}."
    return sheet


def apply_review(
    run: Run | str | Path,
    apply: str | Path,
    *,
    predictor: str | None = None,
    dry_run: bool = False,
    encoding: str | None = None,
) -> Review:
    """Put a sheet's decisions into `guidelines.txt`, as in `apply_review("runs/tickets", "review.xlsx").changes`.

    Args:
        apply: the sheet, as xlsx or CSV, sorted and filtered at will. If any row is refused, nothing changes.
        predictor: of a compile, take only this one's rows.
        dry_run: only say what would change.
        encoding: of a CSV file, if it is not detected.
    """
    run = as_run(run)
    rows = _read(Path(apply), encoding)
    rows = {number: cells for number, cells in rows.items() if not predictor or cells["predictor"] == predictor}
    with nullcontext() if dry_run else holding(run.path):
        parts = predictors_of(run.path, predictor)  # Read again: the caller's may predate an edit.
        changes = _changes(rows, parts)
        texts = {name: _edited_text(parts[name], changes, name) for name in {each.predictor for each in changes}}
        if texts and not dry_run:
            write_edits(run, texts)
            vars(run).pop("edited", None)
    comments = {number: cells["comment"] for number, cells in rows.items() if cells["comment"]}
    caption = f"{'Would make' if dry_run else 'Made'} {plural(len(changes), 'change')}."
    return Review(changes, comments, caption)


def _edited_text(run: Run, changes: list[Change], predictor: str) -> str:
    run.check_prompt()
    file = run.file("guidelines.txt")
    text = run.typed(file.name) if file.exists() else as_editable(run.guidebook)
    return with_changes(run.guidebook, text, {each.id: each.new for each in changes if each.predictor == predictor})


def _examples(run: Run, rule: Guideline) -> str:
    """A few of the rows behind a guideline, those that were answered wrong without it first."""
    doubted = {each.example for each in run.guidebook.suspects}
    numbers = dict.fromkeys(number for number in (*rule.wrong, *rule.sources) if number not in doubted)
    rows = [run.examples.by_id[number] for number in numbers if number in run.examples.by_id]
    return "\n".join(f"{shorten(row.input, _LONGEST_EXAMPLE)} → {shorten(row.label)}" for row in rows[:_EXAMPLES])


def _read(path: Path, encoding: str | None = None) -> dict[int, dict[str, str]]:
    """The cells of each row, on one line and under our names for the columns."""
    try:
        table = read_records(path, sheet="Guidelines", wanted=_NEEDED, encoding=encoding)
    except InputError:  # It is a CSV file, or was one before it was saved as a workbook.
        table = read_records(path, wanted=_NEEDED, encoding=encoding)
    for warning in table.warnings:
        _log.warning("%s", warning)
    if table.damaged:
        lost = name_rows([each.row for each in table.damaged])
        raise InputError(f"{path} has a misplaced quote or separator in {lost}. Save it again, or as xlsx.")
    columns = {name: table.require(name) if name in _NEEDED else table.find(name) for name in (*_COLUMNS, "predictor")}
    return {
        number: {name: _plain(unguarded(cells[column])) if column else "" for name, column in columns.items()}
        for number, cells in table.records
    }


def _changes(rows: dict[int, dict[str, str]], parts: Mapping[str, Run]) -> list[Change]:
    """What the rows would change in the runs as now edited. All that cannot be followed are refused together."""
    changes, refused = [], []
    decided: dict[tuple[str, str], int] = {}
    for number, cells in rows.items():
        name = cells["predictor"] or next(iter(parts))
        try:
            if name not in parts or (len(parts) > 1 and not cells["predictor"]):
                raise InputError(f"its column 'predictor' must name one of the run's: {', '.join(parts)}")
            if cells["decision"] and decided.setdefault((name, cells["id"]), number) != number:
                raise InputError(f"row {decided[name, cells['id']]} decides on the same guideline. Delete one of them")
            change = _change(cells, parts[name].edited)
            if change:
                changes.append(Change(number, name, *change))
        except InputError as refusal:
            refused.append(f"Row {number}: {refusal}.")
    if refused:
        raise InputError("\n".join(["The sheet is not applied, and nothing was changed.", *refused]))
    return changes


def _change(cells: dict[str, str], book: Guidebook) -> tuple[str, str, str, str | None] | None:
    """A row's decision, id, old text and new text. None if it asks for nothing, or for what is already so."""
    id, shown, new, decision = cells["id"], cells["guideline"], cells["new text"], cells["decision"].casefold()
    if decision not in ("", *_DECISIONS):
        raise InputError(f"{shorten(decision, 30)!r} is no decision. Write keep, pin, edit or reject, or nothing")
    if not id and (shown or new or decision):
        raise InputError("it has no id. Put that back or, to add a guideline, write it in guidelines.txt")
    if (decision == "edit") != bool(new):
        raise InputError("the decision 'edit' and a 'new text' go together. Give both, or neither")
    rule = next((rule for rule in book.guidelines if rule.id == id), None)
    if rule is None:
        rewritten = [_plain(each.text) for each in book.guidelines if id in each.parents]
        rejected = decision == "reject" and not rewritten and any(_is_copy(shown, text) for text in book.deleted)
        if not decision or rejected or (new and new in (_plain(each.text) for each in book.guidelines)):
            return None
        raise InputError(f"guideline {id} has changed or gone since. Empty the decision, or write a new sheet")
    if not _is_copy(shown, rule.text) or (cells["section"] and not _is_copy(cells["section"], rule.section)):
        raise InputError(
            f"this is not the text or section that guideline {id} has now. If the run has changed, write a new sheet. "
            "New wording goes in the column 'new text', and guidelines are moved in guidelines.txt"
        )
    if shown != _plain(rule.text) and new.count("?") > rule.text.count("?"):
        raise InputError("the file's encoding has turned characters into '?'. Save it as xlsx or as CSV UTF-8")
    if decision == "reject" or new not in ("", _plain(rule.text)):
        return decision, id, rule.text, new or None
    return ("pin", id, rule.text, rule.text) if decision in ("pin", "edit") and not rule.pinned else None


def _plain(text: str) -> str:
    return " ".join(normalize("NFC", text).split())


def _is_copy(cell: str, text: str) -> bool:
    """Whether a cell holds this text. Saved in a legacy encoding, "≥" comes back as "?" or "=", and "ő" as "o"."""
    pattern = (re.escape(letter) if letter.isascii() else f"[{letter} -~]" for letter in _plain(text))
    return cell == _plain(text) or bool(re.fullmatch("".join(pattern), cell))
