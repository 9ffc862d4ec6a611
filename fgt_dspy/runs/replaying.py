"""Recompute a run from its journal, through the real pipeline, with no network, key, cache, weights or data file.

replay_run(Run("runs/tickets")).identical
"""

import inspect
import json
import shutil
from pathlib import Path

from pydantic import BaseModel, computed_field

from fgt_dspy.errors import InputError
from fgt_dspy.files import inside, storage_error
from fgt_dspy.guidebook import Provenance
from fgt_dspy.lm import session
from fgt_dspy.runs.evaluations import replay_evaluations
from fgt_dspy.runs.folder import Run, program_json, prompt_digest, write_run
from fgt_dspy.runs.learning import PART, compute
from fgt_dspy.runs.programs import require_prompt
from fgt_dspy.runs.protection import check_target, holding
from fgt_dspy.runs.scores import replay_scores
from fgt_dspy.settings import Settings
from fgt_dspy.signatures import using_wording


class Replayed(BaseModel):
    compared: dict[str, bool]
    """For each file, whether the recomputed one is the same."""
    notes: list[str] = []
    followed: int = 0
    """How often the run's own decision was followed, where today's guards or grader would make another."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def identical(self) -> bool:
        return all(self.compared.values())


def replay_run(run: Run, out: str | Path | None = None, concurrency: int = 8) -> Replayed:
    """Recompute and compare. With `out`, also write the result there, as a run of its own."""
    require_prompt(run, "replay")
    if not run.manifest.finished:
        state = "partial" if run.manifest.partial else "not finished"
        raise InputError(f"{run.path} is {state}, so it cannot be replayed yet. {run.how_to_finish}")
    if out is not None:
        check_target(Path(out))
        if (Path(out) / "manifest.json").exists() and Run(out, finished=False).manifest.has_result:
            _check_replaceable(run, Run(out))
        elif (Path(out) / "guidelines.txt").exists():
            raise InputError(f"{out} holds a guidelines.txt that a replay would overwrite. Give --out a new folder.")
    recipe = run.recipe.model_copy(update={"settings": Settings.of(run.recipe.settings, concurrency=concurrency)})
    with using_wording(run.prompts), session(journal=run.journal, part=PART, replaying=True):
        book, provenance = compute(recipe, run.examples, run.start)
    provenance = Provenance(rounds=(*run.provenance.rounds[: run.manifest.inherited_rounds], *provenance.rounds))
    # Compared as values, so that a field added in a later release does not make an old run differ.
    compared = {"guidebook.json": book == run.guidebook, "provenance.json": provenance.rounds == run.provenance.rounds}
    notes = []
    if run.manifest.prompt_sha256 == prompt_digest(run.guidebook.prompt):
        compared["prompt.txt"] = prompt_digest(_text(run.file("prompt.txt"))) == prompt_digest(book.prompt)
        compared["program.json"] = _instructions(_text(run.file("program.json"))) == _instructions(program_json(book))
    else:
        notes.append("prompt.txt and program.json were left out: they follow your edits to guidelines.txt.")
    for same, left_out in (replay_evaluations(run, concurrency), replay_scores(run, concurrency)):
        compared |= same
        notes += left_out
    if out is not None:
        with holding(Path(out)):
            write_run(Path(out), run.manifest, run.examples, run.start, run.prompts, book, provenance)
            _copy_records(run, Path(out))
    return Replayed(compared=compared, notes=notes)


def _check_replaceable(run: Run, target: Run) -> None:
    if target.path.samefile(run.path) or target.fingerprint != run.fingerprint or target.edited is not target.guidebook:
        raise InputError(f"{target.path} holds a run that a replay would overwrite. Give --out a new folder.")


def _text(path: Path) -> str:
    return path.read_bytes().decode(errors="replace") if path.is_file() else ""


def _instructions(program: str) -> str | None:
    """As DSPy reads them."""
    try:
        return inspect.cleandoc(json.loads(program)["signature"]["instructions"])
    except (ValueError, KeyError, TypeError, AttributeError):
        return None


def _copy_records(run: Run, out: Path) -> None:
    try:
        shutil.copyfile(run.journal, out / run.journal.name)
        for folder in ("evaluations", "scores"):
            for name in (f"{folder}/{file.name}" for file in run.file(folder).glob("*.json")):
                (out / folder).mkdir(exist_ok=True)
                shutil.copyfile(run.file(name), inside(out, name))
    except OSError as error:
        raise storage_error(out, error) from None
