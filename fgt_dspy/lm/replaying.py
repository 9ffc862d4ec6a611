"""Answering from a journal, and explaining a miss."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from fgt_dspy.errors import ReplayMissError
from fgt_dspy.lm.journal import Entry, Journal
from fgt_dspy.lm.records import StoredRequest
from fgt_dspy.text import visible

_MOST_COMPARED, _MOST_SHOWN, _WIDTH = 2000, 6, 160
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
        """Show how a request differs from the nearest that was recorded."""
        from rapidfuzz.distance import Indel  # Only a miss needs it, so no other run waits for its import.

        entries = [entry for _, entry in self.entries(self._part)]
        if not entries:
            return f"holds no calls{f' in its part {self._part!r}' if self._part else ''}. Record the run first."
        asked = self._lines(json.loads(request.body), request.texts)

        def difference(entry: Entry) -> tuple[list[str], list[str]]:
            recorded = self._lines(json.loads(self.read(entry.span))["request"], {})
            return [line for line in recorded if line not in asked], [line for line in asked if line not in recorded]

        same_item = [entry for entry in entries if (entry.stage, entry.item) == label]
        near = same_item or [entry for entry in entries if entry.stage == label[0]] or entries
        nearest = min(near[:_MOST_COMPARED], key=lambda e: Indel.distance(*("".join(x)[:4000] for x in difference(e))))
        old, new = difference(nearest)
        shown = [f"\n  - {_excerpt(line, new)}" for line in old[:_MOST_SHOWN]]
        shown += [f"\n  + {_excerpt(line, old)}" for line in new[:_MOST_SHOWN]]
        where = _where(nearest.stage, nearest.item)
        return f"does not hold this request. Against the nearest, at {where} (- recorded, + now):{''.join(shown)}"

    def _lines(self, request: dict[str, Any], texts: dict[str, str]) -> dict[str, None]:
        """A request's distinct lines, in order."""
        turns = [("system", request.pop("system", ""))]
        turns += [(message.get("role", ""), message["content"]) for message in request.pop("messages")]
        request |= request.pop("settings", {})
        lines = [f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in request.items()]
        for role, content in turns:
            ref = content.get("ref", "") if isinstance(content, dict) else ""
            text = json.loads(self.read(self.texts[ref]))["text"] if ref in self.texts else texts.get(ref, content)
            lines += [f"{role}: {line}" for line in str(text).split("\n") if text]
        return dict.fromkeys(lines)


def _where(stage: str, item: str) -> str:
    return f"stage {stage!r}, {item}" if item else f"stage {stage!r}"


def _excerpt(line: str, others: list[str]) -> str:
    """The stretch of a line where it parts from the most like it: two long lines may differ only at their ends."""
    shared = max((len(os.path.commonprefix([line, other])) for other in others[:_MOST_SHOWN]), default=0)  # noqa: RUF071
    start = max(0, shared - _WIDTH // 2)
    return f"{'…' if start else ''}{visible(line[start : start + _WIDTH])}"
