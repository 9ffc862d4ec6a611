"""Where an example is, such as "Training row 13 of tickets.csv", and where a file about a run may be written."""

import os
from pathlib import Path

from fgt_dspy.data import Row
from fgt_dspy.files import inside
from fgt_dspy.runs.folder import Run

_SPLITS = {
    "earlier": "Earlier run's",
    "train": "Training",
    "validated": "Earlier run's validation",
    "validation": "Validation",
    "test": "Test",
}


class Places:
    def __init__(self, run: Run) -> None:
        self._rows = {row.id: (split, row) for split, row in run.examples.splits()}
        self._files = run.examples.files

    def of(self, example: int) -> str:
        """One of the run's own examples. A row whose label a later run corrected is no longer among them."""
        if example not in self._rows:
            return f"Example {example} (since corrected)"
        split, row = self._rows[example]
        return _place(_SPLITS[split], row, self._files.get(split))

    def tested(self, row: Row) -> str:
        """A row of an evaluation, which may come from a file that the run never saw."""
        split, own = self._rows.get(row.id, ("", None))
        if own == row and split in ("validation", "test"):
            return self.of(row.id)
        return _place("Test", row, "eval's --data" if row.row else None)


def _place(split: str, row: Row, file: str | None) -> str:
    place = f"{split} row {row.row}" if row.row else f"{split} example {row.id}"
    return f"{place} of {file}" if file else place


def destination(folder: Path, path: Path) -> Path:
    """`path`, unless it is in the run's `folder` and a link there leads it out."""
    named, root = (Path(os.path.normpath(each.absolute())) for each in (path, folder))
    if named.is_relative_to(root):
        inside(folder, str(named.relative_to(root)))
    return path
