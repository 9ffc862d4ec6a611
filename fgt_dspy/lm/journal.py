"""Reading `calls.jsonl`. Only each line's place is kept in memory, never its text.

    journal_usage("runs/a/calls.jsonl", part="learn").total.cost

The first line is `{"format": "fgt-calls", "version": 1}`. Each other line is one of:

- a call: `part`, `stage`, `item`, `endpoint` (a digest), `request`, `outcome`; `repeat` when the LM has its cache off
  and so each asking is its own call; `rejected` when the reply was bad and a rerun should ask again
- a long text that requests refer to: `ref`, `text`
- a decision: `part`, `decision`, `repeat`, `value`

A later line for the same call replaces an earlier one, so the file needs only appends while a run is under way.
"""

import json
import logging
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from fgt_dspy.errors import InputError
from fgt_dspy.lm.records import StoredOutcome, digest, encode
from fgt_dspy.lm.usage import StageUsage, Usage
from fgt_dspy.text import plural

logger = logging.getLogger("fgt_dspy")

JOURNAL = "calls.jsonl"
VERSION = 1
HEADER = encode({"format": "fgt-calls", "version": VERSION}) + b"\n"

Span = tuple[int, int]
"""A line's offset and length."""
Slot = tuple[str, str] | tuple[str, str, str, str, int]
"""What tells apart the calls that share a request."""


@dataclass(slots=True)
class IndexedCall:
    """What is known of a call without reading its line."""

    part: str
    stage: str
    item: str
    endpoint: str
    repeat: int | None
    refs: tuple[str, ...]
    failed: bool
    rejected: bool = False
    span: Span = (0, 0)
    used: bool = False
    relabelled: bool = False

    @property
    def slot(self) -> Slot:
        if self.repeat is None:
            return self.part, self.endpoint
        return self.part, self.endpoint, self.stage, self.item, self.repeat


def _refs(request: dict[str, Any]) -> tuple[str, ...]:
    contents = [request.get("system"), *(message["content"] for message in request["messages"])]
    return tuple(sys.intern(content["ref"]) for content in contents if isinstance(content, dict))


class Journal:
    """An index of a journal file. `calls` maps a request's digest to its entries."""

    def __init__(self, path: Path, file: BinaryIO) -> None:
        self.path = path
        self.calls: dict[str, dict[Slot, IndexedCall]] = {}
        self.texts: dict[str, Span] = {}
        self.decisions: dict[tuple[str, str, int], Any] = {}
        self._file = file
        self._lock = threading.RLock()
        self._end = 0
        """Where the last whole line ends."""

    @classmethod
    def read(cls, path: Path) -> "Journal":
        """Open a journal with no lock and no write, so that a read-only folder works."""
        try:
            journal = cls(path, path.open("rb"))
        except FileNotFoundError:
            raise InputError(f"There is no journal at {path}. Make one with `fgt learn` or record().") from None
        except OSError as error:
            raise InputError(f"Cannot read the journal {path}: {error.strerror}.") from error
        try:
            journal._scan(journal._file)
        except BaseException:
            journal.close()
            raise
        return journal

    def close(self) -> None:
        with self._lock:
            self._file.close()

    def entries(self, part: str | None = None) -> Iterator[IndexedCall]:
        """The calls of one part, or of all."""
        return (entry for slots in self.calls.values() for entry in slots.values() if part in (None, entry.part))

    def line(self, span: Span) -> dict[str, Any]:
        line: dict[str, Any] = json.loads(self._bytes(span))
        return line

    def outcome(self, entry: IndexedCall) -> StoredOutcome:
        return StoredOutcome.model_validate(self.line(entry.span)["outcome"])

    def text(self, content: Any) -> str:
        """The words of a stored message."""
        if isinstance(content, dict):
            span = self.texts.get(content["ref"])
            return str(self.line(span).get("text", "")) if span else "(a text that the journal has lost)"
        return content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)

    def _bytes(self, span: Span) -> bytes:
        with self._lock:
            self._file.seek(span[0])
            return self._file.read(span[1])

    def _scan(self, file: BinaryIO) -> None:
        first = file.readline(1000)
        if len(first) < len(HEADER) - 1 and HEADER.startswith(first):
            return  # Empty, or killed during the very first write.
        self._check_header(first)
        offset = self._end = len(first)
        damaged = 0
        for raw in file:
            try:
                if raw.strip():
                    self._index(json.loads(raw), (offset, len(raw)))
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                if not raw.endswith(b"\n"):
                    break  # Torn by a kill or a full disk.
                damaged += 1
            offset = self._end = offset + len(raw)
        if damaged:
            logger.warning("Left out %s of %s.", plural(damaged, "damaged line"), self.path)

    def _check_header(self, first: bytes) -> None:
        try:
            header = json.loads(first)
            version = header["version"] if header["format"] == "fgt-calls" else None
        except (ValueError, LookupError, TypeError):
            version = None
        if not isinstance(version, int):
            raise InputError(f"{self.path} is not a journal of fgt-dspy. Move it away, or choose another folder.")
        if version > VERSION:
            raise InputError(
                f"{self.path} has format version {version}, and this fgt-dspy reads up to {VERSION}. Upgrade fgt-dspy."
            )

    def _index(self, line: dict[str, Any], span: Span) -> None:
        if "ref" in line:
            self.texts[sys.intern(line["ref"])] = span
        elif "decision" in line:
            self.decisions[sys.intern(line["part"]), sys.intern(line["decision"]), int(line["repeat"])] = line["value"]
        else:
            outcome = StoredOutcome.model_validate(line["outcome"])
            if not outcome.answers and not outcome.error:
                raise ValueError("a call with no outcome")
            part, stage, item, endpoint = (sys.intern(line[name]) for name in ("part", "stage", "item", "endpoint"))
            repeat = int(line["repeat"]) if "repeat" in line else None
            refs, rejected = _refs(line["request"]), bool(line.get("rejected"))
            entry = IndexedCall(part, stage, item, endpoint, repeat, refs, bool(outcome.error), rejected, span)
            self.calls.setdefault(digest(encode(line["request"], canonical=True)), {})[entry.slot] = entry


def journal_usage(path: str | Path, part: str | None = None) -> Usage:
    """What the calls in a journal (or in a run folder's) cost when they were made, by stage, all counted as `live`.

    A request that was made several times and answered once counts once. `part=None` reads every part.
    """
    path = Path(path)
    journal = Journal.read(path / JOURNAL if path.is_dir() else path)
    stages: dict[str, StageUsage] = {}
    try:
        for slots in journal.calls.values():
            paid: set[tuple[str, bytes]] = set()
            for entry in slots.values():
                if part not in (None, entry.part):
                    continue
                outcome = journal.outcome(entry)
                if entry.repeat is None and len(slots) > 1:  # Two parts each hold a copy of one call.
                    if (call := (entry.endpoint, outcome.encode())) in paid:
                        continue
                    paid.add(call)
                stages[entry.stage] = stages.get(entry.stage, StageUsage()) + StageUsage(live=outcome.totals())
    finally:
        journal.close()
    return Usage(stages=stages)
