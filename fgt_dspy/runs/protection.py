"""Keep a write from harming what is in a folder: other files, another process's work, a person's edits.

check_target(path)
with holding(path):
    check_edits = watching_edits(path)
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock

from fgt_dspy.errors import InputError, StorageError
from fgt_dspy.files import inside, restrict, storage_error
from fgt_dspy.runs.swap import SWAP, SWAP_LOCK, WRITTEN, recover

_LOCK, _JOURNAL_LOCK = ".run.lock", ".calls.jsonl.lock"
_WRITTEN = (*WRITTEN, _JOURNAL_LOCK, _LOCK, SWAP, SWAP_LOCK)


def manifest_in(path: Path) -> dict[str, Any] | None:
    """The manifest, if it is ours: web apps and browser extensions have a manifest.json too."""
    recover(path)
    file = inside(path, "manifest.json")
    try:
        head = json.loads(file.read_bytes())
    except (OSError, ValueError):
        return None
    return head if isinstance(head, dict) and head.get("kind") == "fgt-run" else None


def check_target(path: Path, option: str = "--out") -> None:
    """Raise unless `path` is free, a run, or a folder that is empty but for a hand-written `guidelines.txt`."""
    if path.exists() and manifest_in(path) is None:
        leftovers = (_LOCK, SWAP, ".manifest.json.", ".DS_Store")
        if not path.is_dir() or any(
            not each.name.startswith(leftovers) for each in path.iterdir() if each.name != "guidelines.txt"
        ):
            raise InputError(f"{path} exists and is not a run, so it is left alone. Give {option} a new folder.")


@contextmanager
def holding(path: Path) -> Iterator[None]:
    """Keep other processes out of a folder. The system frees the lock if this one is killed."""
    check_links(path)
    lock = filelock.FileLock(path / _LOCK, blocking=False, is_singleton=True)
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except filelock.Timeout:
        raise StorageError(f"Another process is using {path}. Wait for it to end, or use another folder.") from None
    except OSError as error:
        raise storage_error(path, error) from None
    try:
        yield
    finally:
        lock.release()


def check_unrecorded(path: Path) -> None:
    """Refuse a folder that `record()` has open, as it would write its old journal over that of a new result."""
    if (path / _JOURNAL_LOCK).exists():
        try:
            with filelock.FileLock(path / _JOURNAL_LOCK, blocking=False):
                return
        except filelock.Timeout:
            raise StorageError(f"record() is writing to {path}. A run has its own journal: record elsewhere.") from None
        except OSError as error:
            raise storage_error(path, error) from None


def watching_edits(*folders: Path) -> Callable[[], None]:
    """A check that raises `StorageError` if a person has since changed a file that a new result would replace."""
    files = [inside(folder, name) for folder in folders for name in ("guidelines.txt", "prompt.txt")]

    def content(file: Path) -> bytes | None:
        with suppress(OSError):
            return file.read_bytes()
        return None

    def check() -> None:
        for file, was in zip(files, before, strict=True):
            if content(file) not in (was, None):
                raise StorageError(
                    f"{file} was changed while learning, so it is left as it is and the new result is not written. "
                    "Run the same command again to learn with that change: finished calls are kept."
                )

    before = [content(file) for file in files]
    return check


def close_off(path: Path, allowed: int) -> None:
    """Take from a run's folder, and from our files in it, the permissions that `files.openness` has not `allowed`."""
    restrict(path, allowed)
    for top in (path / name for name in (*_WRITTEN, "report.html")):
        if top.exists() and not top.is_symlink():
            for each in (top, *top.rglob("*")):
                if not each.is_symlink():
                    restrict(each, allowed)


def check_links(path: Path) -> None:
    """Refuse a folder in which a write would follow a link, before anything is paid for or half written."""
    for name in _WRITTEN:
        inside(path, name)
