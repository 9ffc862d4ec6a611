"""Where a session's answers come from and go.

stores = Stores(Cache()).with_journal(path, "learn", replaying=False, stack=stack)
"""

import json
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol, Self

import dspy
from dspy.lm15 import Request

from fgt_dspy.lm.cache import Cache
from fgt_dspy.lm.journal import Journal
from fgt_dspy.lm.recording import Recorder
from fgt_dspy.lm.records import encode
from fgt_dspy.lm.replaying import Replayer
from fgt_dspy.lm.seam import Route


class Batches(Protocol):
    """What the rest of this layer sees of `batch.queue.BatchQueue`."""

    hosted: bool

    def takes(self, lm: dspy.BaseLM, route: Route) -> bool: ...

    def holds(self, key: str) -> bool: ...

    def engine(self, call: Any, requests: list[Request]) -> Any: ...


@dataclass(frozen=True)
class Stores:
    """Each recorder comes with the part that it writes, the nearest session's first."""

    cache: Cache
    replayer: Replayer | None = None
    recorders: tuple[tuple[Recorder, str], ...] = ()
    batches: Batches | None = None

    def with_journal(self, path: Path, part: str | None, replaying: bool, stack: ExitStack) -> Self:
        """These stores and one more journal, which `stack` will close."""
        others = tuple(pair for pair in self.recorders if pair[0].path.resolve() != path.resolve())
        if replaying or (self.replayer and self.replayer.journal.path.resolve() == path.resolve()):
            journal = stack.enter_context(closing(Journal.read(path)))
            return replace(self, replayer=Replayer(journal, part), recorders=others)
        recorder = next((pair[0] for pair in self.recorders if pair not in others), None)
        recorder = recorder or stack.enter_context(closing(Recorder.open(path)))
        return replace(self, recorders=((recorder, part or "main"), *others))

    def decide(self, name: str, compute: Callable[[], Any]) -> Any:
        value = self.replayer.decision(name) if self.replayer else json.loads(encode(compute()))
        for recorder, part in self.recorders:
            recorder.add_decision(part, name, json.loads(encode(value)))
        return value
