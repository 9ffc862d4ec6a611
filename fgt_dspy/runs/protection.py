"""Keep a write from harming what is in a folder: other files, another process's work, or the run as it was."""

import json
import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock

from fgt_dspy.errors import InputError, StorageError
from fgt_dspy.files import copy_file, inside, openness, restrict, storage_error, write_atomic

WRITTEN = (
    "manifest.json", "prompt.txt", "guidelines.txt", "guidebook.json", "program.json", "examples.jsonl", "start.json",
    "provenance.json", "prompts.json", "calls.jsonl", "evaluations", "scores", "predictors",
)  # fmt: skip
JOURNAL_LOCK, _LOCK, _SWAP_LOCK = ".calls.jsonl.lock", ".run.lock", ".swap.lock"
_SWAP, _UNDO = ".swap", ".swap/undo"

_log = logging.getLogger("fgt_dspy")


def manifest_in(path: Path) -> dict[str, Any] | None:
    """The manifest, if it is ours: web apps have a manifest.json too. A swap that was cut short is undone first."""
    real = Path(os.path.realpath(path))
    for folder in (real.parent.parent, path) if real.parent.name == "predictors" else (path,):
        if os.path.exists(folder / _UNDO):  # noqa: PTH110 (Path.exists raises on a folder that is closed to us)
            with swapping(folder):  # If the writer is alive, this waits for it, and nothing is left to undo.
                pass
    try:
        head = json.loads(inside(path, "manifest.json").read_bytes())
    except (OSError, json.JSONDecodeError, UnicodeError):
        return None
    return head if isinstance(head, dict) and head.get("kind") == "fgt-run" else None


def check_target(path: Path, option: str = "--out") -> None:
    """Raise unless `path` is free, a run, or a folder that is empty but for a hand-written `guidelines.txt`."""
    if path.exists() and manifest_in(path) is None:
        leftovers = ("guidelines.txt", _LOCK, JOURNAL_LOCK, _SWAP, ".manifest.json.", ".DS_Store")
        if not (path.is_dir() and all(each.name.startswith(leftovers) for each in path.iterdir())):
            raise InputError(f"{path} exists and is not a run, so it is left alone. Give {option} a new folder.")


@contextmanager
def holding(path: Path, lock_file: str = _LOCK) -> Iterator[None]:
    """Keep other processes out of a folder, which must have no link for a write to follow. A kill frees the lock."""
    for name in (*WRITTEN, _SWAP, _SWAP_LOCK, JOURNAL_LOCK, _LOCK):
        inside(path, name)
    lock = filelock.FileLock(path / lock_file, is_singleton=True)
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=lock_file == _SWAP_LOCK)
    except filelock.Timeout:
        raise StorageError(
            f"Another process is using {path}, or record() is. Wait for it to end, or use another folder."
        ) from None
    except OSError as error:
        raise storage_error(path, error) from None
    try:
        yield
    finally:
        lock.release()


def close_off(path: Path, allowed: int) -> None:
    """Take from a run's folder, and from our files in it, the permissions that `files.openness` has not `allowed`."""
    files = [path / name for name in files_in(path, (*WRITTEN, "report.html"))]
    for each in {path, *files, *(file.parent for file in files)}:
        restrict(each, allowed)


def files_in(folder: Path, tops: Iterable[str] = WRITTEN) -> list[Path]:
    """The names of a run's files, under these `tops`. No link is followed, as the run may be someone else's."""
    real = folder.resolve()
    found = (each for top in tops for each in (real / top, *(real / top).rglob("[!.]*")))
    return [each.relative_to(real) for each in found if each.is_file() and each.resolve() == each]


@contextmanager
def swapping(path: Path, gone: Iterable[Path] = (), check: Callable[[], None] = lambda: None) -> Iterator[Path]:
    """An empty folder, whose files replace those of `path` in one step: after a kill, all are new or all are old.

    Files named in `gone` go too, unless they have a new version. `check` may stop the step at the last moment.
    """
    with holding(path, _SWAP_LOCK):
        try:
            _undo(path)
            try:
                (path / _SWAP).mkdir(mode=0o700)
                yield path / _SWAP / "new"
                _swap(path, {*files_in(path / _SWAP / "new"), *gone}, check)
            finally:
                _undo(path)
        except OSError as error:
            raise storage_error(path, error) from None


def _swap(path: Path, names: set[Path], check: Callable[[], None]) -> None:
    """The old files are copied aside first. For as long as their folder is named `undo`, a kill brings them back."""
    new, saved, allowed = path / _SWAP / "new", path / _SWAP / "saved", openness(path)
    saved.mkdir()
    for name in names:
        if inside(path, name).exists():
            copy_file(path / name, saved / "old" / name)
        else:
            write_atomic(saved / "absent" / name, "")
    check()
    saved.replace(path / _UNDO)
    # People's files go first, so that an edit has no time to arrive after the check for one.
    for name in sorted(names, key=lambda name: name.name != "guidelines.txt"):
        if (new / name).exists():
            restrict(new / name, allowed & openness(path / name))
            (path / name).parent.mkdir(mode=allowed, parents=True, exist_ok=True)
            (new / name).replace(path / name)
        else:
            (path / name).unlink(missing_ok=True)
    (path / _UNDO).replace(saved)


def _undo(path: Path) -> None:
    """Safe to repeat, as it can be killed too."""
    undo, old = inside(path, _UNDO), inside(path, f"{_UNDO}/old")
    for name in (*files_in(old), *files_in(inside(path, f"{_UNDO}/absent"))):
        file = path.resolve() / name
        if (path / _SWAP / "new" / name).exists() or file.resolve() != file:
            continue
        if file.name == "guidelines.txt" and file.exists() and file.stat().st_mtime > undo.stat().st_mtime:
            copy_file(file, inside(path, f"{name}.edited"))
            _log.warning("%s is back as it was before a write was cut short. Your edits are in %s.edited.", file, name)
        if (old / name).exists():
            (old / name).replace(file)
        else:
            file.unlink(missing_ok=True)
    if (path / _SWAP).exists():
        shutil.rmtree(path / _SWAP)
