"""Recompute a run from its journal, with no network, key, cache, weights or data file, or else audit it."""

import inspect
import json
from pathlib import Path
from typing import Any

import dspy
from pydantic import BaseModel, computed_field

from fgt_dspy.concurrency.progress import progress_bars
from fgt_dspy.display import Shown
from fgt_dspy.errors import FGTError, InputError, ReplayMissError
from fgt_dspy.evaluation import METHODS
from fgt_dspy.files import openness
from fgt_dspy.guidebook import Guidebook, Provenance
from fgt_dspy.learning.subject import Learned
from fgt_dspy.lm import session
from fgt_dspy.remembering import release
from fgt_dspy.runs.audit import audit_learning, audit_measurement
from fgt_dspy.runs.calls import JOURNAL, PART, release_in
from fgt_dspy.runs.evaluations import measure
from fgt_dspy.runs.folder import Run, as_run, prompt_digest
from fgt_dspy.runs.learning import compute
from fgt_dspy.runs.manifest import REVISION
from fgt_dspy.runs.measurements import StoredEvaluation, StoredScores, stored
from fgt_dspy.runs.migrations import settings_used
from fgt_dspy.runs.programs import predictors_of, require_prompt
from fgt_dspy.runs.protection import check_target, close_off, holding, swapping
from fgt_dspy.runs.writing import copy_files, write_run
from fgt_dspy.settings import Settings


class Replayed(Shown, BaseModel):
    compared: dict[str, bool] = {}
    """For each file, whether no difference was found."""
    audited: list[str] = []
    """The files that were checked against the journal, and not recomputed."""
    edited: bool = False
    notes: list[str] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def identical(self) -> bool:
        return all(self.compared.values())

    @computed_field  # type: ignore[prop-decorator]
    @property
    def recomputed(self) -> bool:
        return not self.audited

    def _caption(self) -> str:
        verdict = "Identical" if self.identical else "Not identical"
        if self.edited:
            verdict += " as learned, without your edits"
        if self.audited:
            verdict += ": checked against its journal, not recomputed"
        return "\n".join([f"{verdict}.", *self.notes])

    def _add_audit(self, name: str, faults: list[str]) -> None:
        self.compared[name] = not faults
        self.audited.append(name)
        self.notes += [f"In {name}, {fault}." for fault in faults[:3]]


@progress_bars()
def replay_run(run: Run | str | Path, out: str | Path | None = None, concurrency: int = 8) -> Replayed:
    """Recompute a run and compare, or else audit it. With `out`, also write the result there, as a run of its own."""
    run, result = as_run(run, finished=False), Replayed()
    if not run.manifest.finished:
        state = "partial" if run.manifest.partial else "not finished"
        raise InputError(f"{run.path} is {state}, so it cannot be replayed yet. {run.how_to_finish}")
    if out is not None:
        _check_replaceable(run, Path(out).expanduser())
    again = None if run.is_program else _recomputed(run, concurrency)
    for part in predictors_of(run).values():
        _compare_learning(part, part.path.relative_to(run.path), again, result)
    if run.is_program:
        result.notes.append(f"To recompute a compile, repeat it in Python under `with replay({str(run.path)!r})`.")
        return result
    if again is None:
        result.notes.append("Another version of fgt-dspy made this run, and this one would learn it differently.")
    _compare_prompt(run, again.guidebook if again else run.guidebook, result)
    measured, notes = replay_measurements(run, concurrency)
    result.compared |= measured
    result.notes += notes
    for name, same in measured.items():
        if not same and json.loads(run.read(name)).get("revision") != REVISION:
            result._add_audit(name, audit_measurement(run, name))
    if out is not None:
        write_copy(run, Path(out).expanduser(), again)
    return result


def is_todays(run: Run) -> bool:
    """Whether the installed code made it. The journal says so too, so no change to the manifest earns a mere audit."""
    return release() in (run.manifest.release, release_in(run.journal))


def write_copy(run: Run, out: Path, again: Learned | None = None) -> None:
    """Copy a run as it is stored or, with `again`, as it was recomputed."""
    with holding(out):
        close_off(out, openness(run.path))
        with swapping(out, gone=[Path("start.json")]) as draft:
            if again:
                copy_files(run.path, draft, (JOURNAL, "evaluations", "scores"))
                write_run(draft, run.manifest, run.examples, run.start, run.prompts, again)
            else:
                copy_files(run.path, draft)


def _recomputed(run: Run, concurrency: int) -> Learned | None:
    """What today's method makes of the journal. For another release's run, None unless that is the stored result."""
    todays = is_todays(run)
    settings = Settings.of(settings_used(run.manifest), concurrency=concurrency)
    recipe, examples = run.recipe.model_copy(update={"settings": settings}), run.examples
    try:
        with session(journal=run.journal, part=PART, replaying=True):
            book, own = compute(recipe, examples, run.start, run.prompts)
    except Exception:
        if todays:
            raise
        return None  # The method owes an older run nothing, so it may fail on one in any way.
    if not todays and (book, own.rounds) != (run.guidebook, run.own_rounds):
        return None
    return Learned(book, Provenance(rounds=(*run.provenance.rounds[: run.manifest.inherited_rounds], *own.rounds)))


def _compare_learning(run: Run, folder: Path, again: Learned | None, result: Replayed) -> None:
    if again:
        # As values, so that a field added in a later release does not make an old run differ.
        result.compared["guidebook.json"] = again.guidebook == run.guidebook
        result.compared["provenance.json"] = again.provenance.rounds == run.provenance.rounds
    else:
        for name, faults in audit_learning(run).items():
            result._add_audit((folder / name).as_posix(), faults)
    if run.manifest.hashes or release_in(run.journal):
        for name in sorted({name for name, _ in run.hashes().items() ^ run.manifest.hashes.items()}):
            result.compared[(folder / name).as_posix()] = False
            result.notes.append(f"{folder / name} has changed since it was written: its hash is not the manifest's.")
    result.edited |= run.edited is not run.guidebook


def _compare_prompt(run: Run, book: Guidebook, result: Replayed) -> None:
    file, written = run.file("prompt.txt"), run.manifest.prompt_sha256
    prompt = prompt_digest(file.read_bytes().decode(errors="replace")) if file.is_file() else None
    if written != prompt_digest(run.guidebook.prompt) and (result.edited or prompt == written):
        result.notes.append("prompt.txt and program.json were left out: they follow your edits to guidelines.txt.")
        return
    result.compared["prompt.txt"] = prompt == written == prompt_digest(book.prompt)
    try:
        instructions = json.loads(run.file("program.json").read_bytes())["signature"]["instructions"]
        result.compared["program.json"] = inspect.cleandoc(instructions) == inspect.cleandoc(book.prompt)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        result.compared["program.json"] = False


def _check_replaceable(run: Run, out: Path) -> None:
    require_prompt(run, "replay --out")
    check_target(out)
    if any((out / name).exists() for name in ("guidelines.txt", "guidebook.json", "predictors")):
        target = Run(out, finished=False) if (out / "guidebook.json").exists() else None
        same = target and target.fingerprint == run.fingerprint and target.edited is target.guidebook
        if not same or out.samefile(run.path):
            raise InputError(f"{out} holds guidelines that a replay would overwrite. Give --out a new folder.")


def replay_measurements(run: Run, concurrency: int = 8) -> tuple[dict[str, bool], list[str]]:
    """For each stored file, whether recomputing it gives the same; and notes on those left out."""
    compared, notes = {}, []
    for name, kept in (stored(run, StoredEvaluation) | stored(run, StoredScores)).items():
        reason = _left_out(run, kept)
        if reason:
            notes.append(f"{name}.json was left out: {reason}.")
            continue
        try:
            compared[f"{name}.json"] = _recomputes(run, kept.updated(concurrency=concurrency), name)
        except FGTError as error:
            if kept.revision == REVISION:
                raise ReplayMissError(f"In {name}.json: {error}") from None
            compared[f"{name}.json"] = False
    return compared, notes


def _left_out(run: Run, kept: StoredEvaluation | StoredScores) -> str | None:
    if kept.is_stale(run):
        return "it is of an earlier learning in this folder"
    if isinstance(kept, StoredScores):
        return None
    for name in kept.methods:
        if name in kept.own_methods or name not in METHODS:
            return f"{name} is not a built-in method, and a replay runs no code that a run folder names"
        if not METHODS[name].is_installed:
            return f"{name} needs an extra that is not installed"
        if name in ("gepa", "mipro") and kept.dspy_version != dspy.__version__:
            return f"DSPy's optimizers use its own prompts, and it was made with DSPy {kept.dspy_version}"
    for name, each in kept.result.models.items():
        if each.failure:
            return f"{name} failed in it, and a journal holds no faults. The same `fgt eval` again finishes it"
    return None


def _recomputes(run: Run, kept: StoredEvaluation | StoredScores, part: str) -> bool:
    with session(journal=run.journal, part=part, replaying=True):
        again = measure(run, kept, kept.methods if isinstance(kept, StoredEvaluation) else ())
    if kept.revision == REVISION:
        return bool(_figures(again) == _figures(kept.result))
    return _includes(_figures(again), _figures(kept.result, exclude_unset=True))


def _figures(result: BaseModel, *, exclude_unset: bool = False) -> Any:
    """A result without our own sentences, which may be reworded, or last digits, which vary between machines."""

    def unworded(fields: dict[str, Any]) -> dict[str, Any]:
        return fields | {name: True for name in ("left_out", "failure", "reason") if isinstance(fields.get(name), str)}

    marks = {"confidence": {"verdict"}}
    sentences: Any = {"warnings": True, "verdict": True, "choice": {"verdict"}, "models": {"__all__": marks}, **marks}
    text = result.model_dump_json(exclude=sentences, exclude_unset=exclude_unset)
    return json.loads(text, parse_float=lambda number: round(float(number), 9), object_hook=unworded)


def _includes(new: Any, old: Any) -> bool:
    """Whether `new` is `old`, but for figures that have been added since."""
    if isinstance(new, dict) and isinstance(old, dict):
        return all(name in new and _includes(new[name], value) for name, value in old.items())
    if isinstance(new, list) and isinstance(old, list):
        return len(new) == len(old) and all(map(_includes, new, old))
    return bool(new == old)
