"""Replace several files of a run in one step: after a kill or a full disk, either all are new or all are old.

    with swapping(path) as draft:
        write_atomic(draft / "prompt.txt", prompt)

The old files are copied aside and listed before the first is replaced, and deleting that list ends the step. Whoever
opens a run that still has the list puts them back.
"""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock

from fgt_dspy.errors import InputError
from fgt_dspy.files import inside, openness, replacing, restrict, storage_error, write_atomic

WRITTEN = (
    "manifest.json", "prompt.txt", "guidelines.txt", "guidebook.json", "program.json", "examples.jsonl", "start.json",
    "provenance.json", "prompts.json", "calls.jsonl", "evaluations", "scores", "predictors",
)  # fmt: skip
SWAP, SWAP_LOCK = ".swap", ".swap.lock"
_UNDO = f"{SWAP}/undo.json"

_log = logging.getLogger("fgt_dspy")


@contextmanager
def swapping(path: Path, gone: Iterable[str] = (), check: Callable[[], None] = lambda: None) -> Iterator[Path]:
    """An empty folder, whose files take their places in `path` once the block ends without error.

    Files named in `gone` are deleted in the same step, unless they have a new version. `check` is called at the last
    moment, and stops the step by raising.
    """
    with _locked(path):
        _undo(path)
        draft = path / SWAP / "new"
        try:
            draft.parent.mkdir(mode=0o700)
            draft.mkdir()
            yield draft
            names = {file.relative_to(draft).as_posix() for file in draft.rglob("*") if file.is_file()}
            _swap(path, sorted(names.union(gone)), check)
        finally:
            _undo(path)


def recover(path: Path) -> None:
    """Put back the old files of a run, or of the compile that it is part of, if a kill cut their replacement short."""
    real = Path(os.path.realpath(path))
    for folder in (path, real.parent.parent) if real.parent.name == "predictors" else (path,):
        if os.path.exists(folder / _UNDO):  # noqa: PTH110 (Path.exists raises on a folder that is closed to us)
            with _locked(folder):  # If the writer is alive, this waits for it, and nothing is left to undo.
                _undo(folder)


def copy_file(source: Path, target: Path) -> None:
    with source.open("rb") as old, replacing(target) as new:
        shutil.copyfileobj(old, new)
    shutil.copymode(source, target)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    try:
        with filelock.FileLock(inside(path, SWAP_LOCK)):
            yield
    except OSError as error:
        raise storage_error(path, error) from None


def _swap(path: Path, names: list[str], check: Callable[[], None]) -> None:
    new, allowed = path / SWAP / "new", openness(path)
    existing = [name for name in names if inside(path, name).exists()]
    for name in existing:
        copy_file(path / name, path / SWAP / "old" / name)
    typed = {name: _digest(new / name) for name in names if Path(name).name == "guidelines.txt"}
    write_atomic(path / _UNDO, json.dumps({"names": names, "existing": existing, "typed": typed}))
    check()
    # People's files go first, so that an edit has no time to arrive after the check for one.
    for name in sorted(names, key=lambda name: name not in typed):
        if not (new / name).exists():
            (path / name).unlink(missing_ok=True)
            continue
        if name in existing:
            shutil.copymode(path / name, new / name)
        restrict(new / name, allowed)
        (path / name).parent.mkdir(mode=allowed, parents=True, exist_ok=True)
        (new / name).replace(path / name)
    (path / _UNDO).unlink()


def _undo(path: Path) -> None:
    """Safe to repeat, as it can be killed too."""
    swap = inside(path, SWAP)
    if inside(path, _UNDO).exists():
        names, existing, typed = _listed(path)
        for name in names:
            file, old = inside(path, name), inside(swap, f"old/{name}")
            if (swap / "new" / name).exists() or (name in existing and not old.exists()):
                continue  # It was not replaced yet, or is back already.
            if name in typed and file.exists() and _digest(file) != typed[name]:
                aside = inside(path, f"{name}.edited")
                copy_file(file, aside)
                _log.warning("%s is back as it was before a write was cut short. Your edits are in %s.", file, aside)
            if name in existing:
                old.replace(file)
            else:
                file.unlink(missing_ok=True)
        (path / _UNDO).unlink()
    if swap.exists():
        shutil.rmtree(swap)


def _listed(path: Path) -> tuple[list[str], list[str], dict[str, str]]:
    """The list, if it names only a run's own files: the folder may have come from someone else."""
    try:
        listed = json.loads((path / _UNDO).read_bytes())
        places = [inside(path, name).resolve().relative_to(path.resolve()) for name in listed["names"]]
        if all(place.parts[0] in WRITTEN for place in places):
            return listed["names"], list(listed["existing"]), dict(listed["typed"])
    except (ValueError, LookupError, TypeError):
        pass
    raise InputError(f"{path / _UNDO} is damaged. Copy back the files in {path / SWAP / 'old'}, then delete {SWAP}.")


def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
