"""Reading and writing `calls.jsonl`, whose lines docs/run-format.md describes. Memory holds only each one's place.

A later line for the same call replaces an earlier one, so the file needs only appends until a run ends.
"""

import contextlib
import glob
import json
import logging
import re
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import filelock

from fgt_dspy.errors import InputError, StorageError
from fgt_dspy.files import inside, replacing, storage_error
from fgt_dspy.lm.cache import StoredOutcome, StoredRequest, digest, encode
from fgt_dspy.lm.usage import StageUsage, Usage
from fgt_dspy.text import plural

JOURNAL = "calls.jsonl"
HEADER = b'{"format":"fgt-calls","version":1}\n'
_READABLE = re.compile(rb'(?:\xef\xbb\xbf)?\{"format": ?"fgt-calls", ?"version": ?1[,}]')
_REF = re.compile(rb'\{"ref": ?"(\w+)"\}')

Span = tuple[int, int]
"""A line's offset and length."""


def label_order(stage: str, item: str) -> tuple[str, int, str]:
    return stage, len(item), item  # "example 9" before "example 10".


@dataclass(slots=True)
class Entry:
    """What is known of a call without reading its line. With an LM's cache off, each asking is its own `repeat`."""

    part: str
    stage: str
    item: str
    endpoint: str
    repeat: int | None
    rejected: bool = False
    span: Span = (0, 0)
    used: bool = False

    @property
    def slot(self) -> tuple[object, ...]:
        """What tells apart the calls that share a request."""
        shared = self.part, self.endpoint
        return shared if self.repeat is None else (*shared, self.stage, self.item, self.repeat)

    def line(self, request: bytes, outcome: bytes) -> bytes:
        head: dict[str, Any] = {"part": self.part, "stage": self.stage, "item": self.item, "endpoint": self.endpoint}
        marks = {"repeat": self.repeat, "rejected": self.rejected or None}
        head |= {name: value for name, value in marks.items() if value is not None}
        return b'%s,"request":%s,"outcome":%s}\n' % (encode(head)[:-1], request, outcome)


class Journal:
    """An index of a journal file. `calls` maps a request's digest to its entries, by slot."""

    def __init__(self, path: Path, file: BinaryIO | None = None) -> None:
        self.path, self._lock = path, threading.RLock()
        self.calls: dict[str, dict[tuple[object, ...], Entry]] = {}
        self.texts: dict[str, Span] = {}
        self.decisions: dict[tuple[str, str, int], Span] = {}
        self._counts: Counter[tuple[str, ...]] = Counter()
        try:
            with path.open("rb") as lines:
                self._end = self._scan(lines)
            self._file = file or path.open("rb")
        except FileNotFoundError:
            raise InputError(f"There is no journal at {path}. Make one with `fgt learn` or record().") from None
        except OSError as error:
            raise InputError(f"Cannot read the journal {path}: {error.strerror}.") from error

    def close(self) -> None:
        with self._lock:
            self._file.close()

    def entries(self, part: str | None = None) -> Iterator[tuple[str, Entry]]:
        """The calls of one part or of all, each with its request's digest."""
        return ((id_, e) for id_, slots in self.calls.items() for e in slots.values() if part in (None, e.part))

    def read(self, span: Span) -> bytes:
        with self._lock:
            self._file.seek(span[0])
            return self._file.read(span[1]).rstrip() + b"\n"

    def outcome(self, entry: Entry) -> StoredOutcome:
        return StoredOutcome.model_validate(json.loads(self.read(entry.span))["outcome"])

    def _next(self, *what: str) -> int:
        self._counts[what] += 1
        return self._counts[what] - 1

    def _scan(self, file: BinaryIO) -> int:
        """Index the file, and return where its last whole line ends."""
        first = file.readline(1000)
        if len(first) < len(HEADER) - 1 and HEADER.startswith(first):
            return 0  # Empty, or killed during the very first write.
        if not _READABLE.match(first):
            fix = "Upgrade fgt-dspy, or choose another folder."
            raise InputError(f"{self.path} is not a journal that this fgt-dspy reads. {fix}")
        end, damaged = len(first), 0
        for raw in file:
            try:
                if raw.strip():
                    self._index(json.loads(raw), (end, len(raw)))
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                if not raw.endswith(b"\n"):
                    break  # Torn by a kill or a full disk.
                damaged += 1
            end += len(raw)
        if damaged:
            logging.getLogger("fgt_dspy").warning("Left out %s of %s.", plural(damaged, "damaged line"), self.path)
        return end

    def _index(self, line: dict[str, Any], span: Span) -> None:
        if "ref" in line:
            self.texts[sys.intern(line["ref"])] = span
        elif "decision" in line:
            self.decisions[sys.intern(line["part"]), sys.intern(line["decision"]), int(line["repeat"])] = span
        else:
            outcome = StoredOutcome.model_validate(line["outcome"])
            if not (outcome.answers or outcome.error) or not isinstance(line["request"]["messages"], list):
                raise ValueError("not a call")
            part, stage, item, endpoint = (sys.intern(line[name]) for name in ("part", "stage", "item", "endpoint"))
            repeat = int(line["repeat"]) if "repeat" in line else None
            entry = Entry(part, stage, item, endpoint, repeat, bool(line.get("rejected")), span)
            self.calls.setdefault(digest(encode(line["request"], canonical=True)), {})[entry.slot] = entry


class Recorder(Journal):
    """A journal that this process alone may write. Safe under threads; once closed, it ignores late ones."""

    def __init__(self, path: Path) -> None:
        self.finished: set[str] = set()
        """The parts that ran to their end. Closing drops the calls that they no longer use."""
        with contextlib.ExitStack() as held:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                lock = inside(path.parent, f".{path.name}.lock")
                held.enter_context(filelock.FileLock(lock, timeout=0, thread_local=False))
                # Unbuffered: a line is with the operating system as soon as it is written, and so survives kill -9.
                super().__init__(path, held.enter_context(path.open("a+b", buffering=0)))
                self._repair()
            except filelock.Timeout:
                raise StorageError(
                    f"Another run is writing to {path.parent}. Wait for it to end, or choose another folder."
                ) from None
            except OSError as error:
                raise storage_error(path, error) from error
            self._held = held.pop_all()

    def find(self, request_id: str, endpoint: str, part: str) -> StoredOutcome | None:
        """An answer to resume with: from `part` if that has made the call, else from any other."""
        if request_id not in self.calls:  # The usual case need not queue behind writers.
            return None
        with self._lock:
            slots = self.calls[request_id]
            own = slots.get((part, endpoint))  # It alone counts: another part's copy would undo its rejection.
            for entry in [own] if own else slots.values():
                if entry.endpoint == endpoint and entry.repeat is None and not (entry.rejected or self._file.closed):
                    outcome = self.outcome(entry)
                    if outcome.answers:
                        return outcome
        return None

    def add(self, entry: Entry, request: StoredRequest, outcome: bytes) -> None:
        """Note that a part used a call. Unless it is a repeat, a call has one line, however many ask it."""
        with self._lock:
            if self._file.closed:
                return
            if entry.repeat is not None:
                entry.repeat = self._next(entry.part, entry.endpoint, request.id, entry.stage, entry.item)
            known = self.calls.setdefault(request.id, {}).get(entry.slot)
            if known and known.used:  # It keeps the least label, and not that of whichever thread came first.
                labels = (known.stage, known.item), (entry.stage, entry.item)
                entry.stage, entry.item = min(labels, key=lambda label: label_order(*label))
                entry.rejected |= known.rejected
            for ref in request.texts.keys() - self.texts.keys():
                self.texts[ref] = self._append(encode({"ref": ref, "text": request.texts[ref]}) + b"\n")
            line = entry.line(request.body, outcome)
            entry.span = known.span if known and self.read(known.span) == line else self._append(line)
            entry.used = True
            self.calls[request.id][entry.slot] = entry

    def add_decision(self, part: str, name: str, value: Any) -> None:
        with self._lock:
            if not self._file.closed:
                repeat = self._next(part, name)
                line = encode({"part": part, "decision": name, "repeat": repeat, "value": value})
                self.decisions[part, name, repeat] = self._append(line + b"\n")

    def close(self) -> None:
        with self._lock, self._held:
            if self.finished:
                self._rewrite()

    def _repair(self) -> None:
        self._file.truncate(self._end)
        self._file.seek(max(self._end - 1, 0))
        if self._file.read(1) != b"\n":
            self._append(b"\n" if self._end else HEADER)
        for draft in self.path.parent.glob(f".{glob.escape(self.path.name)}.*.tmp"):  # Left by a kill in a rewrite.
            draft.unlink()

    def _append(self, line: bytes) -> Span:
        try:
            written = 0
            while written < len(line):
                written += self._file.write(line[written:])
        except BaseException as error:
            with contextlib.suppress(OSError):
                self._file.truncate(self._end)  # Or the next line would be glued to this one's stump.
            if isinstance(error, OSError):
                raise storage_error(self.path, error) from error
            raise
        self._end += len(line)
        return self._end - len(line), len(line)

    def _rewrite(self) -> None:
        """Put the lines in an order that owes nothing to timing."""
        kept = [(id_, entry) for id_, entry in self.entries() if entry.used or entry.part not in self.finished]
        kept.sort(key=lambda k: (k[1].part, *label_order(k[1].stage, k[1].item), k[0], k[1].endpoint, k[1].repeat or 0))
        refs = {ref.decode() for _, entry in kept for ref in _REF.findall(self.read(entry.span))}
        with replacing(self.path) as file:
            file.write(HEADER)
            file.writelines(self.read(self.texts[ref]) for ref in sorted(refs & self.texts.keys()))
            file.writelines(self.read(entry.span) for _, entry in kept)
            for (part, name, repeat), span in sorted(self.decisions.items()):
                if part not in self.finished or repeat < self._counts[part, name]:  # Else it was not made this time.
                    file.write(self.read(span))
            self._file.close()  # Windows cannot replace an open file.


def journal_usage(path: str | Path, part: str | None = None) -> Usage:
    """What the calls of a journal or a run folder cost when they were made, all as `live`. Each counts once."""
    stages: dict[str, StageUsage] = {}
    paid = set()
    with contextlib.closing(Journal(Path(path, JOURNAL) if Path(path).is_dir() else Path(path))) as journal:
        for request_id, entry in journal.entries(part):
            outcome = journal.outcome(entry)
            call = request_id, entry.endpoint, hash(outcome.encoded)  # Two parts may each hold a copy.
            if entry.repeat is not None or call not in paid:
                stages[entry.stage] = stages.get(entry.stage, StageUsage()) + StageUsage(live=outcome.totals())
            paid.add(call)
    return Usage(stages=stages)
