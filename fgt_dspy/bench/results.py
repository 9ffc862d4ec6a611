"""What a bench found, as `OUT/bench.json` holds it. It has no time, path or text from BBH's rows."""

import json
from pathlib import Path
from typing import Literal, Self

from fgt_dspy.errors import InputError
from fgt_dspy.evaluation.results import Comparison, MethodResult
from fgt_dspy.evaluation.scoring import Level, Tested
from fgt_dspy.files import check_format
from fgt_dspy.guidebook.guideline import Frozen
from fgt_dspy.runs.models import Models
from fgt_dspy.settings import Settings

FORMAT = 1
FILE = "bench.json"


class Setup(Frozen):
    models: Models
    settings: Settings = Settings()
    methods: tuple[str, ...] | None = None
    """None is the paper's: those of Tables 1, 2 and 4 on every task, and those of Table 3 on its five."""
    score: bool = True
    """Whether to rate the tree (Table 5) and test the ratings (Figure 8)."""
    seed: int = 0
    seeds: int = 1
    limit: int | None = None
    """The most rows of a task, before they are split."""


class TaskResult(Frozen):
    group: str
    train: int
    test: int
    pinned: bool
    """Whether the data was that of BBH's pinned commit."""
    majority_rate: float
    methods: dict[str, MethodResult]
    """Without `samples`: prompts and replies stay in the task's own folder."""
    fgt_against: dict[str, Comparison]
    verdict: str
    levels: tuple[Level, ...] = ()
    tested: tuple[Tested, ...] = ()
    correlation: float | None = None
    warnings: tuple[str, ...] = ()


class Cell(Frozen):
    ours: float | None = None
    interval: tuple[float, float] | None = None
    """95%, for `ours`."""
    paper: float | None = None
    """The paper's figure for the same tasks, with GPT-4. It is never ours."""
    tasks: int = 0
    """How many tasks `ours` is the mean of."""


class Line(Frozen):
    label: str
    tasks: int
    """How many tasks were run for it. A cell may have fewer, where a method failed."""
    cells: dict[str, Cell]
    """By column."""


class ResultTable(Frozen):
    id: str
    """"table-1" to "table-7" as in the paper, or "all-methods"."""
    title: str
    unit: Literal["accuracy", "rating"] = "accuracy"
    columns: tuple[str, ...]
    rows: tuple[Line, ...]


class RatedPrompt(Tested):
    """One point of Figure 8."""

    task: str


class Bench(Frozen):
    kind: Literal["fgt-bench"] = "fgt-bench"
    format: int = FORMAT
    finished: bool
    setup: Setup
    tasks: dict[str, TaskResult]
    tables: tuple[ResultTable, ...]
    """Those for which any figure was measured."""
    figure_8: tuple[RatedPrompt, ...]
    correlation: float | None
    """Pearson's, between rating and accuracy over Figure 8's points, each less its task's mean."""
    notes: tuple[str, ...]
    """What a reader must be told beside the tables."""

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """From a bench's folder, or its `bench.json`."""
        file = Path(path) / FILE if Path(path).is_dir() else Path(path)
        try:
            data = json.loads(file.read_bytes())
            check_format(file, data.get("format", FORMAT), FORMAT)
            return cls.model_validate(data)
        except (OSError, ValueError, AttributeError):
            raise InputError(f"{file} is not a bench's result. Give a folder that `fgt bench bbh` made.") from None
