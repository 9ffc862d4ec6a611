"""Read the decisions in a review sheet, and refuse by row those that cannot be followed.

changes, warnings = changes_in(read_sheet(Path("review.xlsx")), predictors_of(run), None)
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple
from unicodedata import normalize

from fgt_dspy.data import Record, Table, read_records
from fgt_dspy.data.output import unguarded
from fgt_dspy.data.table import SHOWN, name_rows
from fgt_dspy.errors import InputError
from fgt_dspy.guidebook import Guidebook
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.spreadsheets import is_xlsx
from fgt_dspy.text import plural, shorten

GUIDELINES_SHEET = "Guidelines"
DECISIONS = ("keep", "pin", "edit", "reject")
_NEEDED = ("id", "guideline", "decision")
_OPTIONAL = ("section", "new text", "comment", "predictor")


class Change(NamedTuple):
    row: int
    decision: Literal["pin", "edit", "reject", "add"]
    id: str | None
    """None for a guideline that is added."""
    old: str | None
    new: str | None
    """None for one that is rejected."""
    section: str
    predictor: str


class _RefusedError(Exception):
    """What is wrong with one row, and what to do about it."""


def read_sheet(path: Path, encoding: str | None = None) -> Table:
    """The sheet of guidelines, with every column under its own name and each cell on one line."""
    table = read_records(path, sheet=_sheet_name(path), wanted=_NEEDED, encoding=encoding)
    if lost := [each.row for each in table.damaged]:
        raise InputError(f"{path} has a misplaced quote or separator in {name_rows(lost)}. Save it again, or as xlsx.")
    columns = {name: table.require(name) for name in _NEEDED} | {name: table.find(name) for name in _OPTIONAL}

    def text(record: Record, column: str | None) -> str:
        return _plain(unguarded(record.cells[column])) if column else ""

    records = [Record(each.row, {name: text(each, columns[name]) for name in columns}) for each in table.records]
    return replace(table, records=records)


def _sheet_name(path: Path) -> str | None:
    """Ours, unless a person has renamed it. The reader then goes by the columns."""
    if not is_xlsx(path):
        return None
    try:
        return read_records(path, sheet=GUIDELINES_SHEET).sheet
    except InputError:
        return None


def changes_in(table: Table, parts: Mapping[str, Run], predictor: str | None) -> tuple[list[Change], list[str]]:
    """What the sheet would change in the runs as now edited, and warnings. `predictor` leaves out the others' rows."""
    changes: dict[tuple[str, str], Change] = {}
    asked: dict[tuple[str, str], Record] = {}
    refused, moved = [], []
    for record in table.records:
        cells = record.cells
        name = cells["predictor"] or (next(iter(parts)) if len(parts) == 1 else "")
        if predictor is not None and name != predictor:
            continue
        key = name, cells["id"] or cells["new text"] or cells["guideline"]
        try:
            if name not in parts:
                raise _RefusedError(f"the run has no predictor {name!r}. Name one in the column 'predictor'")
            book = parts[name].edited
            if change := _change(record, book, name):
                changes.setdefault(key, change)
            if cells["decision"] and _wish(first := asked.setdefault(key, record)) != _wish(record):
                raise _RefusedError(f"row {first.row} decides otherwise on the same guideline. Delete one of them")
        except _RefusedError as refusal:
            refused.append(f"Row {record.row}: {refusal}.")
            continue
        sections = [rule.section for rule in book.guidelines if rule.id == cells["id"]]
        if cells["section"] and sections and not _is_copy(cells["section"], sections[0]):
            moved.append(record.row)
    if refused:
        more = [f"And {plural(len(refused) - SHOWN, 'more row')}."] if len(refused) > SHOWN else []
        raise InputError("\n".join([f"{table.name} is not applied, and nothing was changed.", *refused[:SHOWN], *more]))
    warning = f"The section in {name_rows(moved)} is not the run's. To move a guideline, edit guidelines.txt."
    return list(changes.values()), [warning] if moved else []


def _wish(record: Record) -> tuple[str, str]:
    return record.cells["decision"].casefold().rstrip(".!"), record.cells["new text"]


def _change(record: Record, book: Guidebook, predictor: str) -> Change | None:
    """None if the row asks for nothing, or for what is already so."""
    decision, new = _wish(record)
    id, shown = record.cells["id"], record.cells["guideline"]
    if decision and decision not in DECISIONS:
        raise _RefusedError(f"{shorten(decision, 30)!r} is no decision. Write keep, pin, edit or reject, or nothing")
    if not id:
        return _addition(record, book, predictor)
    if decision == "edit" and not new:
        raise _RefusedError("'edit' needs the guideline's wording in the column 'new text'")
    if new and decision != "edit":
        raise _RefusedError("it has a new text, but the decision is not 'edit'. Choose that, or empty the cell")
    rule = next((rule for rule in book.guidelines if rule.id == id.lower()), None)
    if rule is None:
        done = {
            "reject": any(_is_copy(shown, text) for text in book.deleted) and not _has_successor(book, id),
            "edit": any(_plain(each.text) == new for each in book.guidelines),
        }
        if not decision or done.get(decision):
            return None
        raise _RefusedError(f"guideline {id} has changed or gone since. Empty the decision, or write a new sheet")
    if not _is_copy(shown, rule.text):
        raise _RefusedError(
            f"this is not the text of guideline {id}, which is now {shorten(rule.text, 60)!r}. Write a new sheet if "
            "the run has changed; new wording belongs in the column 'new text'"
        )
    if shown != _plain(rule.text) and new.count("?") > rule.text.count("?"):
        raise _RefusedError("the file's encoding has turned characters into '?'. Save it as xlsx or as CSV UTF-8")
    if decision == "reject":
        return Change(record.row, "reject", rule.id, rule.text, None, rule.section, predictor)
    if decision == "edit" and new != _plain(rule.text):
        return Change(record.row, "edit", rule.id, rule.text, new, rule.section, predictor)
    if decision in ("pin", "edit") and not rule.pinned:
        return Change(record.row, "pin", rule.id, rule.text, rule.text, rule.section, predictor)
    return None


def _addition(record: Record, book: Guidebook, predictor: str) -> Change | None:
    """A row with no id is a guideline of the expert's own."""
    decision, new = _wish(record)
    shown = record.cells["guideline"]
    if not (shown or new or decision):
        return None
    same = next((rule for rule in book.guidelines if _is_copy(shown or new, rule.text)), None)
    if same and same.pinned and decision != "reject" and not (shown and new):
        return None
    if same or decision == "reject" or bool(shown) == bool(new):
        raise _RefusedError("it has no id. Put that back or, for a new guideline, fill in 'new text' alone")
    return Change(record.row, "add", None, None, new or shown, record.cells["section"], predictor)


def _has_successor(book: Guidebook, id: str) -> bool:
    return any(id in rule.parents for rule in book.guidelines)


def _plain(text: str) -> str:
    return " ".join(normalize("NFC", text).split())


def _is_copy(cell: str, text: str) -> bool:
    """Whether a cell holds this text. Saved in a legacy encoding, "≥" comes back as "?" or "=", and "ő" as "o"."""
    pattern = (re.escape(letter) if letter.isascii() else f"[{letter} -~]" for letter in _plain(text))
    return cell == _plain(text) or bool(re.fullmatch("".join(pattern), cell))
