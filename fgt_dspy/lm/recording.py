"""Writing `calls.jsonl`: one flushed line a call while a run lasts, then a tidy rewrite.

recorder = Recorder.open(path); recorder.add("learn", label, request, endpoint, outcome, shared=True); recorder.close()
"""

import contextlib
import glob
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import filelock

from fgt_dspy.errors import StorageError
from fgt_dspy.files import inside, replacing, storage_error
from fgt_dspy.lm.journal import HEADER, IndexedCall, Journal, Span
from fgt_dspy.lm.records import StoredOutcome, StoredRequest, encode


def _order(stage: str, item: str) -> tuple[str, int, str]:
    return stage, len(item), item  # "example 9" before "example 10".


def _head(entry: IndexedCall) -> dict[str, Any]:
    head: dict[str, Any] = {"part": entry.part, "stage": entry.stage, "item": entry.item, "endpoint": entry.endpoint}
    if entry.repeat is not None:
        head["repeat"] = entry.repeat
    if entry.rejected:
        head["rejected"] = True
    return head


def _decision(key: tuple[str, str, int], value: Any) -> bytes:
    return encode({"part": key[0], "decision": key[1], "repeat": key[2], "value": value}) + b"\n"


class Recorder(Journal):
    """A journal that this process alone may write. Safe under threads; once closed, it ignores late ones."""

    _hold: filelock.BaseFileLock
    _counts: Counter[tuple[str, ...]]
    _finished: set[str]

    @classmethod
    def open(cls, path: Path) -> "Recorder":
        """Lock the journal, index it and repair a torn last line."""
        hold = filelock.FileLock(inside(path.parent, f".{path.name}.lock"), timeout=0, thread_local=False)
        with contextlib.ExitStack() as undo:
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                undo.enter_context(hold)
                # Unbuffered: a line is with the operating system as soon as it is written, and so survives kill -9.
                recorder = cls(path, undo.enter_context(path.open("a+b", buffering=0)))
                recorder._hold, recorder._counts, recorder._finished = hold, Counter(), set()
                recorder._repair()
            except filelock.Timeout:
                raise StorageError(
                    f"Another run is writing to {path.parent}. Wait for it to end, or choose another folder."
                ) from None
            except OSError as error:
                raise storage_error(path, error) from error
            undo.pop_all()
        return recorder

    def find(self, request_id: str, endpoint: str, part: str) -> StoredOutcome | None:
        """An answer to resume with: from `part` if that has made the call, else from any other."""
        if not (slots := self.calls.get(request_id)):  # The usual case need not queue behind writers.
            return None
        with self._lock:
            if self._file.closed:
                return None
            own = slots.get((part, endpoint))  # It alone counts: another part's copy would undo its rejection.
            for entry in [own] if own else slots.values():
                if entry.endpoint == endpoint and entry.repeat is None and not (entry.failed or entry.rejected):
                    return self.outcome(entry)
            return None

    def add(
        self, part: str, label: tuple[str, str], request: StoredRequest, endpoint: str, outcome: bytes, *, shared: bool
    ) -> None:
        """Note that `part` used a call. A `shared` call has one line, however many ask it."""
        with self._lock:
            if self._file.closed:
                return
            slots = self.calls.setdefault(request.id, {})
            known = slots.get((part, endpoint)) if shared else None
            if known and known.used:
                if _order(*label) < _order(known.stage, known.item):  # Not whichever thread came first.
                    known.stage, known.item = label
                    known.relabelled = True
                return
            repeat = None if shared else self._next(part, endpoint, request.id, *label)
            refs = tuple(map(sys.intern, request.texts))
            entry = IndexedCall(part, *label, endpoint, repeat, refs, outcome.startswith(b'{"error"'), used=True)
            for ref in refs:
                if ref not in self.texts:
                    self.texts[ref] = self._append(encode({"ref": ref, "text": request.texts[ref]}) + b"\n")
            line = b'%s,"request":%s,"outcome":%s}\n' % (encode(_head(entry))[:-1], request.body, outcome)
            entry.span = known.span if known and self._bytes(known.span).rstrip() == line[:-1] else self._append(line)
            slots[entry.slot] = entry

    def reject(self, request_id: str, endpoint: str, part: str) -> None:
        """Keep a call for replay, but do not resume from it."""
        with self._lock:
            entry = self.calls.get(request_id, {}).get((part, endpoint))
            if entry and not entry.rejected and not self._file.closed:
                entry.rejected = True
                entry.span = self._append(self._current(entry))

    def add_decision(self, part: str, name: str, value: Any) -> None:
        with self._lock:
            if not self._file.closed:
                key = part, name, self._next(part, name)
                self._append(_decision(key, value))
                self.decisions[key] = value

    def finish(self, part: str) -> None:
        """Mark `part` as run to its end, so that closing drops the calls that it no longer uses."""
        self._finished.add(part)

    def close(self) -> None:
        with self._lock:
            try:
                if self._finished and not self._file.closed:
                    self._rewrite()
            finally:
                self._file.close()
                self._hold.release()

    def _next(self, *what: str) -> int:
        self._counts[what] += 1
        return self._counts[what] - 1

    def _was_made(self, decision: tuple[str, str, int]) -> bool:
        """Whether this process made the decision, as opposed to reading it from the file."""
        return decision[2] < self._counts[decision[:2]]

    def _repair(self) -> None:
        with self.path.open("rb") as file:
            self._scan(file)
        self._file.truncate(self._end)
        if not self._end:
            self._append(HEADER)
        elif self._bytes((self._end - 1, 1)) != b"\n":
            self._append(b"\n")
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

    def _current(self, entry: IndexedCall) -> bytes:
        line = self.line(entry.span)
        return encode({**_head(entry), "request": line["request"], "outcome": line["outcome"]}) + b"\n"

    def _rewrite(self) -> None:
        kept = [
            (entry, request_id)
            for request_id, slots in self.calls.items()
            for entry in slots.values()
            if entry.used or entry.part not in self._finished
        ]
        kept.sort(key=lambda k: (k[0].part, *_order(k[0].stage, k[0].item), k[1], k[0].endpoint, k[0].repeat or 0))
        with replacing(self.path) as file:
            file.write(HEADER)
            for ref in sorted({ref for entry, _ in kept for ref in entry.refs} & self.texts.keys()):
                file.write(self._bytes(self.texts[ref]).rstrip() + b"\n")
            for entry, _ in kept:
                file.write(self._current(entry) if entry.relabelled else self._bytes(entry.span).rstrip() + b"\n")
            for key in sorted(self.decisions):
                if key[0] not in self._finished or self._was_made(key):
                    file.write(_decision(key, self.decisions[key]))
            self._file.close()  # Windows cannot replace an open file.
