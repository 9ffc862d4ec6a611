"""Recompute a run from its journal, with no network, key, cache, weights or data file, or else audit it.

replay_run("runs/tickets").identical
"""

import inspect
import json
import logging
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, computed_field

from fgt_dspy.display import Shown
from fgt_dspy.errors import InputError
from fgt_dspy.files import openness
from fgt_dspy.guidebook import Guidebook, Provenance
from fgt_dspy.lm import session
from fgt_dspy.remembering import release
from fgt_dspy.runs import migrations
from fgt_dspy.runs.audit import audit_learning, audit_measurement
from fgt_dspy.runs.bars import progress_bars
from fgt_dspy.runs.calls import JOURNAL, PART, read_part
from fgt_dspy.runs.folder import Run, as_run, prompt_digest
from fgt_dspy.runs.learning import compute
from fgt_dspy.runs.manifest import REVISION
from fgt_dspy.runs.programs import how_in_python, predictors_of
from fgt_dspy.runs.protection import check_target, close_off, holding
from fgt_dspy.runs.recomputing import replay_measurements
from fgt_dspy.runs.swap import swapping
from fgt_dspy.runs.writing import copy_files, write_run
from fgt_dspy.settings import Settings

_log = logging.getLogger("fgt_dspy")


class Replayed(Shown, BaseModel):
    """What `replay_run` found."""

    compared: dict[str, bool] = {}
    """For each file, whether no difference was found."""
    audited: list[str] = []
    """The files that were checked against the journal, and not recomputed."""
    edited: bool = False
    """Whether people have changed the guidelines since. Their changes are no part of a replay."""
    notes: list[str] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def identical(self) -> bool:
        return all(self.compared.values())

    @computed_field  # type: ignore[prop-decorator]
    @property
    def recomputed(self) -> bool:
        return not self.audited

    @computed_field  # type: ignore[prop-decorator]
    @property
    def followed(self) -> int:
        """How many files were taken as stored, and audited."""
        return len(self.audited)

    @property
    def verdict(self) -> str:
        verdict = "Identical" if self.identical else "Not identical"
        if self.edited:
            verdict += " as learned, without your edits"
        return f"{verdict}." if self.recomputed else f"{verdict}: checked against its journal, not recomputed."

    def _caption(self) -> str:
        different = [f"{name} differs." for name, same in self.compared.items() if not same]
        return "\n".join([self.verdict, *different[:5], *self.notes[:5]])

    def _add_audit(self, name: str, faults: list[str]) -> None:
        self.compared[name] = not faults
        self.audited.append(name)
        self.notes += [f"In {name}, {fault}." for fault in faults[:3]]


@progress_bars()
def replay_run(run: Run | str | Path, out: str | Path | None = None, concurrency: int = 8) -> Replayed:
    """Recompute a run and compare. A compile, or what another release made and this one would not, is audited.

    Args:
        run: a finished run, or its folder.
        out: a folder to write the result to, as a run of its own.
        concurrency: calls in flight. It never changes the result.

    Example:
        assert replay_run("runs/tickets").identical
    """
    run, target = as_run(run, finished=False), None if out is None else Path(out).expanduser()
    if not run.manifest.finished:
        state = "partial" if run.manifest.partial else "not finished"
        raise InputError(f"{run.path} is {state}, so it cannot be replayed yet. {run.how_to_finish}")
    if target:
        _check_replaceable(run, target)
    again = None if run.is_program else _recomputed(run, concurrency)
    result = audit_compile(run) if run.is_program else _compare(run, again, concurrency)
    if target and (again or result.identical):
        write_copy(run, target, again)
    elif target:
        result.notes.append(f"Nothing was written to {target}.")
    return result


def is_todays(run: Run) -> bool:
    """Whether the installed code made it. The journal says so too, so no change to the manifest earns a mere audit."""
    return release() in (run.manifest.release, read_part(run.journal, PART).release)


def audit_compile(run: Run) -> Replayed:
    """A compile cannot be recomputed without its program's code."""
    result = Replayed(notes=[f"To recompute a compile, give it its program. {how_in_python(run, 'replay')}\n"])
    for part in predictors_of(run).values():
        faults = audit_learning(part) | {name: ["the hash is not the manifest's"] for name in _changed(part)}
        for file in sorted(part.file("evaluations").glob("[0-9a-f]" * 12 + ".json")):
            faults[f"evaluations/{file.name}"] = audit_measurement(part, f"evaluations/{file.name}")
        for name, found in faults.items():
            result._add_audit((part.path / name).relative_to(run.path).as_posix(), found)
        result.edited |= part.edited is not part.guidebook
    return result


def write_copy(run: Run, out: Path, again: tuple[Guidebook, Provenance] | None = None) -> None:
    """Copy a run as it is stored or, with `again`, as it was recomputed."""
    with holding(out):
        close_off(out, openness(run.path))
        with swapping(out, gone=["start.json"]) as draft:
            if again:
                copy_files(run.path, draft, (JOURNAL, "evaluations", "scores"))
                write_run(draft, run.manifest, run.examples, run.start, run.prompts, *again)
            else:
                copy_files(run.path, draft)


def _recomputed(run: Run, concurrency: int) -> tuple[Guidebook, Provenance] | None:
    """What today's method makes of the journal. For another release's run, None unless that is the stored result."""
    settings = Settings.of(migrations.settings_used(run.manifest), concurrency=concurrency)
    recipe, examples = run.recipe.model_copy(update={"settings": settings}), run.examples
    todays = is_todays(run)
    try:
        with session(journal=run.journal, part=PART, replaying=True):
            book, own = compute(recipe, examples, run.start, run.prompts)
    except Exception:
        if todays:
            raise
        _log.debug("Today's method cannot recompute %s.", run.path, exc_info=True)  # It owes old runs nothing.
        return None
    if not todays and (book, own.rounds) != (run.guidebook, run.own_rounds):
        return None
    return book, Provenance(rounds=(*run.provenance.rounds[: run.manifest.inherited_rounds], *own.rounds))


def _compare(run: Run, again: tuple[Guidebook, Provenance] | None, concurrency: int) -> Replayed:
    result = Replayed(edited=run.edited is not run.guidebook)
    if again:
        # As values, so that a field added in a later release does not make an old run differ.
        result.compared["guidebook.json"] = again[0] == run.guidebook
        result.compared["provenance.json"] = again[1].rounds == run.provenance.rounds
    else:
        for name, faults in audit_learning(run).items():
            result._add_audit(name, faults)
    for name in _changed(run):
        result.compared[name] = False
        result.notes.append(f"{name} has changed since it was written: its hash is not the manifest's.")
    _compare_prompt(run, again[0] if again else run.guidebook, result)
    measured, notes = replay_measurements(run, concurrency)
    result.compared |= measured
    result.notes += notes
    for name, same in measured.items():
        if not same and json.loads(run.file(name).read_bytes()).get("revision") != REVISION:
            result._add_audit(name, audit_measurement(run, name))
    return result


def _changed(run: Run) -> Iterator[str]:
    """The files whose hash is not the manifest's. A journal that names its release was written with hashes."""
    if run.manifest.hashes or read_part(run.journal, PART).release:
        stored, now = run.manifest.hashes, run.hashes()
        yield from (name for name in now | stored if now.get(name) != stored.get(name))


def _compare_prompt(run: Run, book: Guidebook, result: Replayed) -> None:
    if result.edited:
        result.notes.append("Your edits to guidelines.txt were not part of the replay, which is of what was learned.")
    prompt, written = prompt_digest(_text(run.file("prompt.txt"))), run.manifest.prompt_sha256
    if written != prompt_digest(run.guidebook.prompt) and (result.edited or prompt == written):
        result.notes.append("prompt.txt and program.json were left out: they follow your edits to guidelines.txt.")
        return
    result.compared["prompt.txt"] = prompt == written == prompt_digest(book.prompt)
    result.compared["program.json"] = _instructions(_text(run.file("program.json"))) == inspect.cleandoc(book.prompt)


def _check_replaceable(run: Run, out: Path) -> None:
    check_target(out)
    if run.manifest.predictor:
        raise InputError(f"{run.path} is one predictor of a compile. With --out, give the compile's own folder.")
    target = Run(out, finished=False) if (out / "manifest.json").exists() else None
    if target and target.manifest.has_result:
        if target.path.samefile(run.path) or _held_in(target) != _held_in(run, as_learned=True):
            raise InputError(f"{out} holds a run that a replay would overwrite. Give --out a new folder.")
    elif (out / "guidelines.txt").exists():
        raise InputError(f"{out} holds a guidelines.txt that a replay would overwrite. Give --out a new folder.")


def _held_in(run: Run, *, as_learned: bool = False) -> object:
    books = {name: part.guidebook if as_learned else part.edited for name, part in predictors_of(run).items()}
    return run.manifest.data_sha256, {name: book.guidelines for name, book in books.items()}


def _text(path: Path) -> str:
    return path.read_bytes().decode(errors="replace") if path.is_file() else ""


def _instructions(program: str) -> str | None:
    """As DSPy reads them."""
    try:
        return inspect.cleandoc(json.loads(program)["signature"]["instructions"])
    except (ValueError, KeyError, TypeError, AttributeError):
        return None
