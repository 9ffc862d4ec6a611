"""Our own shapes for a stored call, and the disk cache of them that all runs share. It evicts nothing."""

import contextlib
import hashlib
import json
import logging
import os
import shutil
import sqlite3
import threading
import time
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

import diskcache
import platformdirs
from pydantic import BaseModel

from fgt_dspy.errors import StorageError
from fgt_dspy.files import restrict, storage_error
from fgt_dspy.lm.usage import Totals

# Folders of our own, as `--cache-dir .` must be safe to clear. The number is the format's version.
_CALLS, BATCHES = "fgt-calls-1", "fgt-batches-1"
_COMMIT_SECONDS = 0.2
_FAULTS = (sqlite3.Error, OSError, ValueError, diskcache.Timeout)
_CANONICAL = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), sort_keys=True, default=str)
_ORDERED = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def encode(value: Any, *, canonical: bool = False) -> bytes:
    """Compact JSON on one line. Equal values give equal bytes when `canonical`."""
    return (_CANONICAL if canonical else _ORDERED).encode(value).encode(errors="backslashreplace")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


class StoredRequest(NamedTuple):
    """Canonical JSON, in which each long and often repeated text is `{"ref": its digest}`."""

    body: bytes
    id: str
    texts: dict[str, str]


class Completion(BaseModel):
    """One reply. `rich` is the whole of it in lm15's JSON form, when it holds tool calls, media or logprobs."""

    text: str | None = None
    thinking: str | None = None
    refusal: str | None = None
    finish: str = "stop"
    model: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    seconds: float | None = None
    rich: dict[str, Any] | None = None


class StoredOutcome(BaseModel):
    """What a call came to: its `n` answers, or an error that concerns this request alone."""

    answers: list[Completion] = []
    error: Literal["too_long", "refused"] | None = None
    message: str = ""
    cost: float | None = None

    @cached_property
    def encoded(self) -> bytes:
        return encode(self.model_dump(exclude_defaults=True))

    def __add__(self, other: "StoredOutcome") -> "StoredOutcome":
        return StoredOutcome(answers=self.answers + other.answers, cost=(self.totals() + other.totals()).cost)

    def totals(self) -> Totals:
        read = sum(answer.input_tokens or 0 for answer in self.answers)
        written = sum(answer.output_tokens or 0 for answer in self.answers)
        return Totals(calls=len(self.answers) or 1, input_tokens=read, output_tokens=written, cost=self.cost)


class _BytesOnly(diskcache.Disk):  # type: ignore[misc]
    """diskcache would unpickle a row marked as a pickle, and run the code of whoever wrote it."""

    def store(self, value: bytes, read: bool, key: object = None) -> tuple[int, int, None, bytes]:
        return 0, diskcache.core.MODE_RAW, None, value

    def fetch(self, mode: int, filename: str | None, value: object, read: bool) -> object:
        return value if mode == diskcache.core.MODE_RAW and isinstance(value, bytes) else None

    def remove(self, file_path: str) -> None:
        """Do nothing: values are never kept in files, so a row that names one is not ours to follow."""


def cache_folder(cache_dir: str | Path | None = None) -> Path:
    chosen = cache_dir or os.environ.get("FGT_CACHE_DIR") or platformdirs.user_cache_path("fgt-dspy", appauthor=False)
    return Path(chosen).expanduser().absolute()


def _open(folder: Path) -> Any:
    calls = folder / _CALLS
    calls.mkdir(mode=0o700, parents=True, exist_ok=True)
    store = diskcache.Cache(str(calls), timeout=10, disk=_BytesOnly, eviction_policy="none", cull_limit=0)
    for path in (calls, *calls.iterdir()):  # Replies quote the user's data.
        with contextlib.suppress(OSError):
            restrict(path, 0o700)
    return store


class Cache:
    """Stored outcomes by key. It opens on first use and never raises: a fault is a miss, with one warning."""

    def __init__(self, cache_dir: str | Path | None = None) -> None:
        self.folder = cache_folder(cache_dir)
        self._lock = threading.RLock()  # Cheaper than SQLite's own lock, which threads wait for by sleeping.
        self._store: Any = None
        self._warned = self._unwritable = False
        self._unwritten: dict[str, bytes | None] = {}
        self._next_commit = 0.0

    def get(self, key: str) -> StoredOutcome | None:
        try:
            store = self._opened()
            value = self._unwritten.get(key) or (None if store is None else store.get(key))
            outcome = StoredOutcome.model_validate(json.loads(value)) if value else None
        except _FAULTS as error:
            self._warn(error)
            return None
        return outcome if outcome and outcome.answers else None

    def put(self, key: str, outcome: bytes | None, *, journalled: bool = False) -> None:
        """Store an outcome, or with None remove it. Commits are slow, so those that a journal keeps go together."""
        with self._lock:
            self._unwritten[key] = outcome
            if not journalled or time.monotonic() >= self._next_commit:
                self._commit()

    def close(self) -> None:
        with self._lock, contextlib.suppress(*_FAULTS):
            self._commit()
            if self._store is not None:
                self._store.close()

    def _opened(self) -> Any:
        if self._store is None:
            with self._lock:
                if self._store is None and not self._warned:
                    self._store = _open(self.folder)
        return self._store

    def _commit(self) -> None:
        try:
            if self._unwritten and not self._unwritable and self._opened() is not None:
                with self._store.transact(retry=False):
                    for key, outcome in self._unwritten.items():
                        if outcome:
                            self._store.set(key, outcome)
                        else:
                            self._store.delete(key)
        except _FAULTS as error:
            self._warn(error)
        self._unwritten = {}  # Only now, so that a reader finds each entry in one place or the other.
        self._next_commit = time.monotonic() + _COMMIT_SECONDS

    def _warn(self, error: Exception) -> None:
        self._unwritable |= isinstance(error, diskcache.Timeout)  # Or every later write would wait as long.
        if not self._warned:
            self._warned = True
            logging.getLogger("fgt_dspy").warning(
                f"The cache in {self.folder} cannot be used in full ({str(error) or 'another process holds it'}). "
                "The run goes on, but a later one may pay again. Check the folder's space and permissions, clear "
                "it with `fgt cache clear`, or choose another with --cache-dir."
            )


class CacheInfo(BaseModel, frozen=True):
    folder: Path
    entries: int
    bytes: int


def cache_info(cache_dir: str | Path | None = None) -> CacheInfo:
    """Describe the cache, without making one."""
    folder = cache_folder(cache_dir)
    try:
        size = sum(path.stat().st_size for path in folder.glob(f"{_CALLS}/cache.db*"))
        with _open(folder) if size else contextlib.nullcontext(()) as store:
            return CacheInfo(folder=folder, entries=len(store), bytes=size)
    except _FAULTS as error:
        raise StorageError(f"The cache in {folder} cannot be read ({error}). Clear it, or choose another.") from error


def clear_cache(cache_dir: str | Path | None = None) -> CacheInfo:
    """Remove the cache's own folders, even if damaged, and nothing beside them. Returns what was removed."""
    info = CacheInfo(folder=cache_folder(cache_dir), entries=0, bytes=0)
    with contextlib.suppress(StorageError):
        info = cache_info(cache_dir)
    try:
        for name in (_CALLS, BATCHES):
            if (info.folder / name).is_dir():
                shutil.rmtree(info.folder / name)
    except OSError as error:
        raise storage_error(info.folder, error) from error
    return info
