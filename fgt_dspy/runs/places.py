"""Name an example as a person would look for it.

Places(run).of(12)    # "Training row 13"
"""

from fgt_dspy.data import Row
from fgt_dspy.runs.folder import Run

_SPLITS = {"earlier": "Earlier run's", "train": "Training", "validation": "Validation", "test": "Test"}


class Places:
    def __init__(self, run: Run) -> None:
        self._rows = {row.id: (split, row) for split, row in run.examples.splits()}
        self._files: dict[str, str] = {}

    def of(self, example: int) -> str:
        """One of the run's own examples. A row whose label a later run corrected is no longer among them."""
        if example not in self._rows:
            return f"Example {example} (since corrected)"
        return self._name(*self._rows[example])

    def tested(self, row: Row) -> str:
        """A row of an evaluation, which may come from a file that the run never saw."""
        split, own = self._rows.get(row.id, ("", None))
        return self._name(split, row) if own == row and split in ("validation", "test") else self._name("", row)

    def _name(self, split: str, row: Row) -> str:
        name = f"{_SPLITS.get(split, 'Test')} {f'row {row.row}' if row.row else f'example {row.id}'}"
        file = self._files.get("train" if split == "validation" else split)
        return f"{name} of {file}" if file else name
