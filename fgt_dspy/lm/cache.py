"""The disk cache that all runs share. It holds JSON only and evicts nothing.

print(cache_info().entries); clear_cache()
"""

import contextlib
import json
import logging
import os
import shutil
import sqlite3
import threading
import time
from pathlib import Path
from typing import Any

import diskcache
import platformdirs
from pydantic import BaseModel, ConfigDict

from fgt_dspy.errors import StorageError
from fgt_dspy.files import restrict, storage_error
from fgt_dspy.lm.records import StoredOutcome
from fgt_dspy.text import shorten

logger = logging.getLogger("fgt_dspy")

# A folder of our own, as `--cache-dir .` must be safe to clear. The number is the format's version.
_SUBFOLDER = "fgt-calls-1"
_BATCHES = "fgt-batches-1"
_FILES = ("cache.db", "cache.db-wal", "cache.db-shm", "cache.db-journal")
_BATCH_SECONDS = 0.2
_FAULTS = (sqlite3.Error, OSError, ValueError, diskcache.Timeout)


class _BytesOnly(diskcache.Disk):  # type: ignore[misc]
    """Stores bytes only. diskcache would unpickle a row marked as a pickle, and run the code of whoever wrote it."""

    def store(self, value: bytes, read: bool, key: object = None) -> tuple[int, int, None, bytes]:
        return 0, diskcache.core.MODE_RAW, None, value

    def fetch(self, mode: int, filename: str | None, value: object, read: bool) -> bytes:
        if mode != diskcache.core.MODE_RAW or not isinstance(value, bytes):
            raise ValueError("an entry is not JSON")
        return value

    def remove(self, file_path: str) -> None:
        """Do nothing: values are never kept in files, so a row that names one is not ours to follow."""


def cache_folder(cache_dir: str | Path | None = None) -> Path:
    """The argument, else `FGT_CACHE_DIR`, else the user's cache folder."""
    chosen = cache_dir or os.environ.get("FGT_CACHE_DIR") or platformdirs.user_cache_path("fgt-dspy", appauthor=False)
    return Path(chosen).expanduser().absolute()


def batch_folder(cache_dir: str | Path | None = None) -> Path:
    """Where the jobs sent to batch APIs are kept until their results have been used."""
    return cache_folder(cache_dir) / _BATCHES


def _open(folder: Path) -> Any:
    # Replies quote the user's data. SQLite gives its log the database's mode.
    (folder / _SUBFOLDER).mkdir(mode=0o700, parents=True, exist_ok=True)
    if not _files(folder):
        (folder / _SUBFOLDER / _FILES[0]).touch(mode=0o600)
    with contextlib.suppress(OSError):  # A cache that cannot be written can still be read.
        for path in (folder / _SUBFOLDER, *_files(folder)):
            restrict(path, 0o700)
    return diskcache.Cache(str(folder / _SUBFOLDER), timeout=10, disk=_BytesOnly, eviction_policy="none", cull_limit=0)


class Cache:
    """Stored outcomes by key. It opens on first use and never raises: a fault is a miss, with one warning."""

    def __init__(self, cache_dir: str | Path | None = None) -> None:
        self.folder = cache_folder(cache_dir)
        self._lock = threading.Lock()  # Cheaper than SQLite's own lock, which threads wait for by sleeping.
        self._store: Any = None
        self._tried = self._warned = self._busy = False
        self._unwritten: dict[str, bytes] = {}
        self._next_write = 0.0

    def get(self, key: str) -> StoredOutcome | None:
        try:
            if self._store is None:
                with self._lock:
                    self._ready()
            # Readers need no lock: each thread has its own connection, and SQLite lets them run beside a writer.
            value = self._unwritten.get(key) or (None if self._store is None else self._store.get(key))
            outcome = None if value is None else StoredOutcome.model_validate(json.loads(value))
        except _FAULTS as error:
            self._warn(error)
            return None
        return outcome if outcome and outcome.answers else None

    def put(self, key: str, outcome: bytes, *, journalled: bool) -> None:
        """Store an outcome. A commit is slow, so those that a journal keeps safe meanwhile are written together."""
        with self._lock:
            self._unwritten[key] = outcome
            if not journalled or time.monotonic() >= self._next_write:
                self._write()

    def remove(self, key: str) -> None:
        with self._lock:
            self._unwritten.pop(key, None)
            self._write(remove=key)

    def close(self) -> None:
        with self._lock:
            if self._unwritten:
                self._write()
            self._next_write = 0.0
            if self._store is not None:
                with contextlib.suppress(*_FAULTS):
                    self._store.close()

    def _ready(self) -> bool:
        if not self._tried:
            self._tried = True
            self._store = _open(self.folder)
        return self._store is not None

    def _write(self, remove: str | None = None) -> None:
        try:
            if self._ready() and not self._busy:
                with self._store.transact(retry=False):
                    for key, outcome in self._unwritten.items():
                        self._store.set(key, outcome)
                    if remove:
                        self._store.delete(remove)
        except _FAULTS as error:
            self._busy |= isinstance(error, diskcache.Timeout)  # Or every later write would wait as long.
            self._warn(error)
        self._unwritten = {}  # Only now, so that a reader finds each entry in one place or the other.
        self._next_write = time.monotonic() + _BATCH_SECONDS

    def _warn(self, error: Exception) -> None:
        if not self._warned:
            self._warned = True
            logger.warning(
                "The cache in %s cannot be used in full (%s). The run goes on, but a later one may pay again. "
                "Check the folder's space and permissions, clear it with `fgt cache clear`, or choose another with "
                "--cache-dir.",
                self.folder,
                shorten(str(error)) or "another process holds it",
            )


class CacheInfo(BaseModel):
    """Where the cache is, how many calls it holds, and its size on disk."""

    model_config = ConfigDict(frozen=True)

    folder: Path
    entries: int
    bytes: int


def _files(folder: Path) -> list[Path]:
    return [path for name in _FILES if (path := folder / _SUBFOLDER / name).is_file()]


def _count(folder: Path) -> int:
    with _open(folder) as store:
        return len(store)


def cache_info(cache_dir: str | Path | None = None) -> CacheInfo:
    """Describe the cache, without making one. Raises `StorageError` if it cannot be read."""
    folder = cache_folder(cache_dir)
    try:
        entries = _count(folder) if _files(folder) else 0
        return CacheInfo(folder=folder, entries=entries, bytes=sum(path.stat().st_size for path in _files(folder)))
    except _FAULTS as error:
        raise StorageError(f"The cache in {folder} cannot be read ({error}). Clear it, or choose another.") from error


def clear_cache(cache_dir: str | Path | None = None) -> CacheInfo:
    """Remove the cache's own files, even damaged ones, and nothing else in the folder. Returns what was removed."""
    folder = cache_folder(cache_dir)
    try:
        size = sum(path.stat().st_size for path in _files(folder))
        try:
            entries = cache_info(folder).entries
        except StorageError:
            entries = 0
        for path in _files(folder):
            path.unlink(missing_ok=True)
        if batch_folder(folder).is_dir():
            shutil.rmtree(batch_folder(folder))
    except OSError as error:
        raise storage_error(folder, error) from error
    with contextlib.suppress(OSError):
        (folder / _SUBFOLDER).rmdir()
    return CacheInfo(folder=folder, entries=entries, bytes=size)
