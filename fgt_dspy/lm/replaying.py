"""Answering from a journal, and explaining a miss."""

import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fgt_dspy.errors import ReplayMissError
from fgt_dspy.lm.cache import StoredRequest, encode
from fgt_dspy.lm.journal import Entry, Journal

_MOST_COMPARED = 2000
_FIX = "If the program, its data or its settings changed on purpose, record it again."


class Replayer(Journal):
    """Serves one part of a journal, or all of it. It neither locks nor writes, so a read-only folder works."""

    def __init__(self, path: Path, part: str | None) -> None:
        super().__init__(path)
        self._part = part
        self.decided = {key[1:]: span for key, span in reversed(self.decisions.items()) if part in (None, key[0])}

    def answer(self, request: StoredRequest, label: tuple[str, str], endpoint: Callable[[], str]) -> Entry:
        """The recorded call for a request. The endpoint, then the label, only break ties."""
        with self._lock:
            held = [entry for entry in self.calls.get(request.id, {}).values() if self._part in (None, entry.part)]
            found = [entry for entry in held if entry.repeat is None or not entry.used]
            if not found:
                what = "holds this request, but fewer times than it is made." if held else self._miss(request, label)
                raise ReplayMissError(f"Replay missed at {_where(*label)}: {self.path} {what}\n{_FIX}")
            here = endpoint() if len({entry.endpoint for entry in found}) > 1 else None
            entry = min(found, key=lambda e: (e.endpoint != here, (e.stage, e.item) != label, e.part, e.repeat or 0))
            entry.used = True
            return entry

    def decision(self, name: str) -> Any:
        with self._lock:
            span = self.decided.get((name, self._next(name)))
        if span is None:
            raise ReplayMissError(f"{self.path} holds no decision {name!r}. Record the run again.")
        return json.loads(self.read(span))["value"]

    def _miss(self, request: StoredRequest, label: tuple[str, str]) -> str:
        """Show where a request parts from the nearest that was recorded."""
        entries = [entry for _, entry in self.entries(self._part)]
        if not entries:
            return f"holds no calls{f' in its part {self._part!r}' if self._part else ''}. Record the run first."
        same_item = [entry for entry in entries if (entry.stage, entry.item) == label]
        near = same_item or [entry for entry in entries if entry.stage == label[0]] or entries
        requests = (json.loads(self.read(entry.span))["request"] for entry in near[:_MOST_COMPARED])
        recorded = [self._whole(encode(each, canonical=True), {}) for each in requests]
        return f"does not hold this request. {first_difference(self._whole(request.body, request.texts), recorded)}"

    def _whole(self, body: bytes, texts: dict[str, str]) -> str:
        """A request with its long texts in place of their digests."""

        def text(found: re.Match[str]) -> str:
            ref = found[1]
            return str(json.loads(self.read(self.texts[ref]))["text"]) if ref in self.texts else texts.get(ref, ref)

        return re.sub(r'\{"ref":"(\w+)"\}', text, body.decode())


def _where(stage: str, item: str) -> str:
    return f"stage {stage!r}, {item}" if item else f"stage {stage!r}"


def first_difference(asked: str, recorded: list[str]) -> str:
    same, nearest = max((len(os.path.commonprefix([asked, each])), each) for each in recorded)  # noqa: RUF071
    around = slice(max(0, same - 40), same + 80)
    return f"It has {asked[around]!r} where the nearest recorded one has {nearest[around]!r}."
