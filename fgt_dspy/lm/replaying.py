"""Answering from a journal, and explaining a miss.

Replayer(Journal.read(path), part="learn").answer(request, ("feedback", "example 12"), lambda: endpoint)
"""

import difflib
import json
import threading
from collections import Counter
from collections.abc import Callable
from typing import Any

from fgt_dspy.errors import ReplayMissError
from fgt_dspy.lm.journal import IndexedCall, Journal
from fgt_dspy.lm.records import StoredRequest

_MOST_COMPARED = 2000
_DIFF_LINES = 12
_WIDTH = 160


def _where(stage: str, item: str) -> str:
    return f"stage {stage!r}, {item}" if item else f"stage {stage!r}"


class Replayer:
    """Serves one part of a journal, or all of it."""

    def __init__(self, journal: Journal, part: str | None) -> None:
        self.journal = journal
        self.part = part
        self._lock = threading.Lock()
        self._deciders = [part] if part else list(dict.fromkeys(key[0] for key in journal.decisions))
        self._decided: Counter[str] = Counter()

    def answer(self, request: StoredRequest, label: tuple[str, str], endpoint: Callable[[], str]) -> IndexedCall | None:
        """The recorded call for a request. The endpoint, then the label, only break ties."""
        with self._lock:
            slots = self.journal.calls.get(request.id, {})
            found = [e for e in slots.values() if self.part in (None, e.part) and (e.repeat is None or not e.used)]
            if not found:
                return None
            if len({entry.endpoint for entry in found}) > 1:
                here = endpoint()
                found = [entry for entry in found if entry.endpoint == here] or found
            entry = min(found, key=lambda e: ((e.stage, e.item) != label, e.part, e.repeat or 0))
            entry.used = True
            return entry

    def has_decision(self, name: str) -> bool:
        return any((part, name, 0) in self.journal.decisions for part in self._deciders)

    def decision(self, name: str) -> Any:
        with self._lock:
            repeat = self._decided[name]
            self._decided[name] += 1
        for part in self._deciders:
            if (part, name, repeat) in self.journal.decisions:
                return self.journal.decisions[part, name, repeat]
        raise ReplayMissError(f"{self.journal.path} holds no decision {name!r}. Record the run again.")

    def miss(self, request: StoredRequest, label: tuple[str, str]) -> ReplayMissError:
        """Name the request that was not recorded, and show how it differs from the nearest that was."""
        start = f"Replay missed at {_where(*label)}: {self.journal.path}"
        fix = "If the program, its data or its settings changed on purpose, record it again."
        entries = list(self.journal.entries(self.part))
        if not entries:
            part = f" in its part {self.part!r}" if self.part else ""
            return ReplayMissError(f"{start} holds no calls{part}. Record the run first.")
        if any(self.part in (None, entry.part) for entry in self.journal.calls.get(request.id, {}).values()):
            return ReplayMissError(f"{start} holds this request, but fewer times than it is now made. {fix}")
        asked = self._render(json.loads(request.body), request.texts)
        same_item = [entry for entry in entries if (entry.stage, entry.item) == label]
        candidates = same_item or [entry for entry in entries if entry.stage == label[0]] or entries
        nearest = max(candidates[:_MOST_COMPARED], key=lambda e: _likeness(asked, self._recorded(e)))
        return ReplayMissError(
            f"{start} does not hold this request. Against the nearest, at {_where(nearest.stage, nearest.item)} "
            f"(- recorded, + now):\n{_diff(self._recorded(nearest), asked)}\n{fix}"
        )

    def _recorded(self, entry: IndexedCall) -> list[str]:
        return self._render(self.journal.line(entry.span)["request"], {})

    def _render(self, request: dict[str, Any], texts: dict[str, str]) -> list[str]:
        turns = [("system", request.pop("system", ""))]
        turns += [(message.get("role", ""), message["content"]) for message in request.pop("messages")]
        request |= request.pop("settings", {})
        lines = [f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in request.items()]
        for role, content in turns:
            text = (isinstance(content, dict) and texts.get(content["ref"])) or self.journal.text(content)
            lines += [f"{role}: {line}" for line in text.split("\n") if text]
        return lines


def _likeness(asked: list[str], recorded: list[str]) -> float:
    """Score two requests by the lines that differ: a long shared prompt would drown them, and take seconds."""
    from rapidfuzz import fuzz  # Only a miss needs it, so no other run waits for its import.

    ours, theirs = set(asked), set(recorded)
    left = "\n".join(line for line in asked if line not in theirs)
    right = "\n".join(line for line in recorded if line not in ours)
    return -(len(left) + len(right)) * (1 - fuzz.ratio(left[:2000], right[:2000]) / 100)


def _diff(recorded: list[str], asked: list[str]) -> str:
    from rapidfuzz.distance import Prefix

    lines: list[str] = []
    for action, a, b, c, d in difflib.SequenceMatcher(None, recorded, asked).get_opcodes():
        if action == "equal":
            continue
        # Two long lines may differ only at their ends.
        start = max(0, Prefix.similarity(recorded[a], asked[c]) - _WIDTH // 2) if action == "replace" else 0
        for sign, changed in (("-", recorded[a:b]), ("+", asked[c:d])):
            shown = changed[: _DIFF_LINES // 2]
            lines += [f"  {sign} {_excerpt(line, 0 if index else start)}" for index, line in enumerate(shown)]
    return "\n".join(lines[:_DIFF_LINES] + ["  …"] * (len(lines) > _DIFF_LINES))


def _excerpt(line: str, start: int) -> str:
    """Part of a line, with escapes that show a stray tab or carriage return and keep terminal codes harmless."""
    piece = "".join(c if c.isprintable() else repr(c)[1:-1] for c in line[start : start + _WIDTH])
    return "…" * (start > 0) + piece + "…" * (len(line) > start + _WIDTH)
