"""What `manifest.json` says of a run."""

import hashlib
from pathlib import Path
from typing import Any, Literal, Self

import dspy
from pydantic import BaseModel

from fgt_dspy import __version__
from fgt_dspy.data import Columns, Skipped
from fgt_dspy.files import write_atomic
from fgt_dspy.guidebook.guideline import optional
from fgt_dspy.remembering import release
from fgt_dspy.runs.recipe import Recipe

FORMAT = 3
REVISION = 3
"""Of the method. Raise it in any release that would ask or decide otherwise on the same rows and replies."""


class Predictor(BaseModel):
    """A predictor of a DSPy program: its instructions without guidelines, and whether it has a field for working."""

    name: str
    instructions: str
    process: bool


class AboutExamples(BaseModel):
    """The fields of `Examples` that are not rows."""

    columns: Columns | None = optional(None)
    files: dict[str, str] = optional({})
    replaced: tuple[int, ...] = optional(())
    skipped: tuple[Skipped, ...] = optional(())
    unsampled: int = optional(0)
    repeated: int = optional(0)
    unlearned: tuple[int, ...] = optional(())


class Manifest(AboutExamples):
    kind: Literal["fgt-run"] = "fgt-run"
    format: int = FORMAT
    revision: int = 1
    release: str = optional("")
    finished: bool = False
    partial: bool = optional(False)
    """Whether, although unfinished, it holds the best guidebook that a budget allowed."""
    recipe: Recipe
    data_sha256: str = ""
    prompt_sha256: str = ""
    """Of `prompt.txt` as it was last written, to notice a change by hand."""
    hashes: dict[str, str] = optional({})
    inherited_rounds: int = 0
    """How many of the provenance's rounds came from the run that this one adds to."""
    adapter: dict[str, str] = {"solver": "plain", "agents": "tags, or plain in the plain style"}
    versions: dict[str, str] = {}
    predictors: tuple[str, ...] = optional(())
    """For a compile: the predictors, each of which has a run of its own in `predictors/`."""
    predictor: Predictor | None = optional(None)

    @classmethod
    def new(cls, **fields: Any) -> Self:
        versions = {"fgt-dspy": __version__, "dspy": dspy.__version__}
        return cls(revision=REVISION, release=release(), versions=versions, **fields)

    @property
    def has_result(self) -> bool:
        return self.finished or self.partial

    @property
    def identity(self) -> str:
        """Tells this run from others, wherever it is moved."""
        return sha256(f"{self.data_sha256}\n{self.recipe.task}")

    def save(self, folder: Path) -> None:
        write_atomic(folder / "manifest.json", self.model_dump_json(indent=1) + "\n", like=folder)


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
