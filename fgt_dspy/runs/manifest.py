"""What `manifest.json` says of a run."""

import hashlib
from typing import Literal

from pydantic import BaseModel

from fgt_dspy.data import Columns, Skipped
from fgt_dspy.guidebook.guideline import optional
from fgt_dspy.runs.recipe import Recipe

FORMAT = 3
REVISION = 3
"""Of the method. Raise it in any release that would ask or decide otherwise on the same rows and replies."""
ABOUT_EXAMPLES = ("columns", "files", "replaced", "skipped", "unsampled", "repeated")
"""The fields that a manifest keeps for `Examples`."""


class Predictor(BaseModel):
    """The predictor of a DSPy program that a folder holds the guidelines of."""

    name: str
    instructions: str
    """Its own, without guidelines."""
    process: bool
    """Whether it has a field for its working."""


class Manifest(BaseModel):
    kind: Literal["fgt-run"] = "fgt-run"
    format: int = FORMAT
    revision: int = 1
    """Of the method that made the run. Format 1 names none."""
    release: str = optional("")
    """A digest of that method's code."""
    finished: bool = False
    partial: bool = optional(False)
    """Whether, although unfinished, it holds the best guidebook that a budget allowed."""
    recipe: Recipe
    data_sha256: str
    prompt_sha256: str = ""
    """Of `prompt.txt` as it was last written, to notice a change by hand."""
    hashes: dict[str, str] = optional({})
    """Of each file that holds the result. That of the journal is of learning's replies, as evaluations add to it."""
    inherited_rounds: int = 0
    """How many of the provenance's rounds came from the run that this one adds to."""
    adapter: dict[str, str] = {"solver": "plain", "agents": "tags, or plain in the plain style"}
    versions: dict[str, str] = {}
    columns: Columns | None = optional(None)
    """How the training file was read, so that later files are read alike."""
    files: dict[str, str] = optional({})
    """For each split that came from one file, that file's name."""
    replaced: tuple[int, ...] = optional(())
    """The ids of earlier examples that are gone, as their label was corrected."""
    skipped: tuple[Skipped, ...] = optional(())
    """The rows of the files that gave no example."""
    unsampled: int = optional(0)
    """How many rows `--limit` left out."""
    repeated: int = optional(0)
    """How many were left out because the earlier run had used them."""
    unlearned: tuple[int, ...] = optional(())
    """The examples that taught nothing, as they were skipped or their guidelines withheld. They may be given again."""
    predictors: tuple[str, ...] = optional(())
    """For a compile: the predictors, each of which has a run of its own in `predictors/`."""
    predictor: Predictor | None = optional(None)
    """For one of those runs."""

    @property
    def has_result(self) -> bool:
        return self.finished or self.partial

    @property
    def identity(self) -> str:
        """Tells this run from others, wherever it is moved."""
        return sha256(f"{self.data_sha256}\n{self.recipe.task}")


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
