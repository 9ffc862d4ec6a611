"""Write a sheet in which an expert reviews the guidelines, and apply the decisions that come back.

review("runs/tickets", "review.xlsx")
print(apply_review("runs/tickets", "review.xlsx"))
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fgt_dspy.data import read_records
from fgt_dspy.data.table import SUSPECT_NOTES
from fgt_dspy.display import Tabular
from fgt_dspy.errors import InputError
from fgt_dspy.files import write_atomic
from fgt_dspy.guidebook import Guideline
from fgt_dspy.guidebook.edits import apply_edits, as_editable, with_changes
from fgt_dspy.runs.decisions import DECISIONS, GUIDELINES_SHEET, Change, changes_in, read_sheet
from fgt_dspy.runs.folder import Run, as_run
from fgt_dspy.runs.places import destination
from fgt_dspy.runs.programs import predictors_of
from fgt_dspy.runs.protection import holding
from fgt_dspy.runs.spreadsheets import Sheet, check_name, is_xlsx, write_sheets
from fgt_dspy.runs.suspects import suspects_of
from fgt_dspy.text import fold, plural, shorten

SUSPECTS_SHEET = "Suspect labels"
_COLUMNS = ("id", "section", "guideline", "examples", "decision", "new text", "comment")
_EXAMPLES, _LONGEST_EXAMPLE = 3, 200


@dataclass(frozen=True, repr=False)
class ReviewSheet(Tabular):
    """The guidelines as they were written out for review."""

    path: Path
    rows: list[dict[str, str]]
    suspects: int
    """How many labels look wrong. Only a workbook lists them."""

    @property
    def summary(self) -> str:
        said = f"Wrote {plural(len(self.rows), 'guideline')} to {self.path}"
        if not self.suspects:
            return f"{said}."
        suspects = plural(self.suspects, "suspect label")
        if is_xlsx(self.path):
            return f"{said}, and {suspects} on its second sheet."
        return f"{said}. An .xlsx file would also list {suspects}."

    def _caption(self) -> str:
        return self.summary

    def _records(self) -> list[dict[str, str]]:
        return self.rows


@dataclass(frozen=True, repr=False)
class Review(Tabular):
    """What a reviewed sheet changes."""

    changes: list[Change]
    comments: dict[int, str]
    """By row of the sheet. They are for you, and never reach the prompt."""
    relabelled: int
    """The labels that were corrected on the second sheet, which `learn --from` takes."""
    applied: bool
    warnings: list[str]

    @property
    def summary(self) -> str:
        if not self.changes:
            return "The sheet changes no guideline."
        counts = ", ".join(f"{count} {kind}" for kind, count in Counter(each.decision for each in self.changes).items())
        return f"{'Made' if self.applied else 'Would make'} {plural(len(self.changes), 'change')}: {counts}."

    def _caption(self) -> str:
        return self.summary

    def _records(self) -> Iterator[dict[str, Any]]:
        return (each._asdict() for each in self.changes)


def review(run: Run | str | Path, out: str | Path, *, predictor: str | None = None) -> ReviewSheet:
    """Write each guideline, as edited, in its section, with example rows and room for a decision.

    Args:
        run: a run or a compile, or its folder.
        out: a CSV file, or an xlsx file, which also gets drop-downs and a sheet of suspect labels.
        predictor: of a compile, only this one.

    Example:
        runs.review("runs/tickets", "review.xlsx")
    """
    run = as_run(run)
    path, parts = destination(run.path, Path(out)), predictors_of(run, predictor)
    check_name(path, ".xlsx", ".csv")
    _check_replaceable(path, parts)
    rows = []
    for name, part in parts.items():
        named = {"predictor": name} if run.is_program else {}
        for rule in part.edited.guidelines:
            cells = (rule.id, rule.section, rule.text, _examples(part, rule), "", "", "")
            rows.append(dict(zip(_COLUMNS, cells, strict=True)) | named)
    if not rows:
        raise InputError(f"{run.path} has no guidelines in force to review. `fgt show {run.path}` says why.")
    cells_by_row = [list(row.values()) for row in rows]
    widths = {"new text": 60, "comment": 40}
    sheets = [Sheet(GUIDELINES_SHEET, list(rows[0]), cells_by_row, {"decision": DECISIONS}, widths)]
    suspects = [
        (
            each.input,
            each.label,
            each.guideline_text,
            each.guideline or "",
            each.expected or "",
            each.place,
            each.reason,
        )
        for each in suspects_of(parts)
    ]
    sheets.append(Sheet(SUSPECTS_SHEET, ("input", "label", "guideline", "guideline_id", *SUSPECT_NOTES), suspects))
    write_sheets(path, sheets, like=run.path)
    return ReviewSheet(path, rows, len(suspects))


def apply_review(
    run: Run | str | Path,
    apply: str | Path,
    *,
    predictor: str | None = None,
    dry_run: bool = False,
    encoding: str | None = None,
) -> Review:
    """Put a sheet's decisions into `guidelines.txt`. If any row is refused, nothing changes.

    Args:
        run: the run or compile that the sheet was written from, or its folder.
        apply: the sheet, as xlsx or CSV. Its rows may have been sorted or deleted.
        predictor: of a compile, take only this one's rows.
        dry_run: only say what would change.
        encoding: of a CSV file, if it is not detected.

    Example:
        runs.apply_review("runs/tickets", "review.xlsx", dry_run=True).changes
    """
    run, path = as_run(run), Path(apply)
    table = read_sheet(path, encoding)
    if dry_run:
        parts = predictors_of(run.path, predictor)
        changes, warnings = changes_in(table, parts, predictor)
    else:
        with holding(run.path):
            parts = predictors_of(run.path, predictor)  # Read again: the caller's may predate an edit.
            changes, warnings = changes_in(table, parts, predictor)
            _make(changes, parts)
        vars(run).pop("edited", None)
    comments = {each.row: each.cells["comment"] for each in table.records if each.cells["comment"]}
    return Review(changes, comments, _relabelled(path, parts), not dry_run, [*table.warnings, *warnings])


def _make(changes: list[Change], parts: Mapping[str, Run]) -> None:
    texts = {}
    for name in dict.fromkeys(each.predictor for each in changes):
        part, own = parts[name], [each for each in changes if each.predictor == name]
        part.check_prompt()
        file = part.file("guidelines.txt")
        before = part.typed(file.name) if file.exists() else as_editable(part.guidebook)
        changed = {each.id: each.new for each in own if each.id}
        added = [Guideline.written(each.new, section=each.section) for each in own if each.new and not each.id]
        texts[name] = with_changes(part.guidebook, before, changed, added, str(file))
        apply_edits(part.guidebook, texts[name], part.provenance, str(file))  # A file that is refused is not written.
    for name, text in texts.items():
        write_atomic(parts[name].file("guidelines.txt"), text)
        Run(parts[name].path).write_prompt()


def _examples(run: Run, rule: Guideline) -> str:
    """A few of the rows behind a guideline, those that were answered wrong without it first."""
    doubted = {each.example for each in run.guidebook.suspects}
    numbers = dict.fromkeys(number for number in (*rule.wrong, *rule.sources) if number not in doubted)
    rows = [run.examples.by_id[number] for number in numbers if number in run.examples.by_id]
    lines = [f"{shorten(row.input, _LONGEST_EXAMPLE)} → {shorten(row.label)}" for row in rows[:_EXAMPLES]]
    if len(rows) > _EXAMPLES:
        lines.append(f"({rule.standing})")
    return "\n".join(lines)


def _relabelled(path: Path, parts: Mapping[str, Run]) -> int:
    """How many rows of the second sheet no longer have the run's label."""
    known = {(fold(row.input), fold(row.label)) for part in parts.values() for _, row in part.examples.splits()}
    with suppress(InputError):  # A CSV file has no second sheet, and a workbook's may be empty.
        table = read_records(path, sheet=SUSPECTS_SHEET, wanted=("input", "label"))
        input, label = table.require("input"), table.require("label")
        pairs = [(fold(cells[input]), fold(cells[label])) for _, cells in table.records]
        return sum(all(pair) and pair not in known for pair in pairs)
    return 0


def _check_replaceable(path: Path, parts: Mapping[str, Run]) -> None:
    """Refuse to write over a file, unless it is empty or is a sheet of these guidelines that nobody has touched."""
    if not (path.is_file() and path.stat().st_size):
        return
    with suppress(InputError):
        table = read_sheet(path)
        typed = any(cells["decision"] or cells["new text"] or cells["comment"] for _, cells in table.records)
        if not (typed or _relabelled(path, parts) or changes_in(table, parts, None)[0]):
            return
    raise InputError(f"{path} exists and holds a review or other work, so it is left alone. Give --out a new file.")
