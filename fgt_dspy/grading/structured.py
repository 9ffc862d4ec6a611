"""JSON in labels and replies: find it, and split it into fields."""

import json
import re
from typing import Any

from ..data.cells import structure
from ..data.layouts import tool_calls
from ..text import strip_thinking
from .statements import after_last_cue

Structure = dict[str, Any] | list[Any]

_LONGEST = 200_000
_DEEPEST = 50
_OPENER = re.compile(r"[\[{]")
_INSIDE = re.compile(r'"(?:\\.|[^"\\\n]){0,20000}"|[\[\]{}]')
_WRAPPERS = {"answer", "output", "label", "result", "response"}


def parse(text: str) -> Structure | None:
    """Read a whole text as an object or a list, in JSON or as Python prints one. Tool calls lose their ids."""
    text = re.sub(r"\A```\w*\s|```\Z", "", text.strip()).strip()
    if text[:1] + text[-1:] not in ("[]", "{}") or len(text) > _LONGEST:
        return None
    try:
        value: Structure | None = json.loads(json.dumps(structure(text)))  # Python's tuples become lists.
        return (tool_calls(value) or value) if _depth(value) <= _DEEPEST else None
    except (TypeError, ValueError, RecursionError):
        return None


def wrapped_answer(label: str) -> str | None:
    """The "billing" of `{"answer": "billing"}`, as LangSmith keeps a plain label."""
    value = parse(label)
    for name, inner in value.items() if isinstance(value, dict) and len(value) == 1 else ():
        if name.casefold() in _WRAPPERS and not isinstance(inner, dict | list):
            return inner if isinstance(inner, str) else written(inner)
    return None


def find(reply: str) -> Structure | None:
    """The first value after the reply's last `Answer:`, or else its last value."""
    text = strip_thinking(reply)[-_LONGEST:].replace("\0", "")
    found = [(start, end, value) for start, end in _spans(text) if (value := parse(text[start:end])) is not None]
    # A footnote's [1] is JSON too.
    found = [each for each in found if not re.fullmatch(r"\[\d*\]", text[each[0] : each[1]])] or found
    prose = text
    for start, end, _ in reversed(found):
        prose = f"{prose[:start]}\0{prose[end:]}"
    stated = after_last_cue(prose).count("\0")
    return found[-max(stated, 1)][2] if found else None


def written(value: Any, *, sort_keys: bool = False) -> str:
    """A value as one line of JSON."""
    return json.dumps(value, ensure_ascii=False, sort_keys=sort_keys)


def fields(value: Structure, prefix: str = "") -> dict[str, Any]:
    """An object's values by their dotted paths. A list is one value."""
    if not isinstance(value, dict):
        return {"(whole)": value}
    found: dict[str, Any] = {}
    for name, inner in value.items():
        path = prefix + name.replace(".", r"\.")
        found |= fields(inner, f"{path}.") if isinstance(inner, dict) and inner else {path: inner}
    return found


def comparable(value: Any) -> Any:
    """The form under which two values are equal: 3 is 3.0 and "Lamp" is "lamp", but "3" is not 3, nor true 1."""
    if isinstance(value, dict):
        return {name: comparable(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [comparable(inner) for inner in value]
    if isinstance(value, str):
        return " ".join(value.casefold().split())
    return (str(value),) if isinstance(value, bool) or value != value else value


def _spans(text: str) -> list[tuple[int, int]]:
    """Where the outermost brackets that are closed start and end."""
    spans: list[tuple[int, int]] = []
    opened: list[int] = []
    at = 0
    while token := (_INSIDE if opened else _OPENER).search(text, at):
        at = token.end()
        if token[0] in "[{":
            opened.append(token.start())
        elif token[0] in "]}":
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, at))
    # The parts of a value that was cut off are not values of their own.
    cut = opened[0] if opened else len(text)
    return [span for span in spans[-50:] if not text[cut : span[0]].rstrip().endswith(('":', ",", "["))]


def _depth(value: Any) -> int:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return 1 + max(map(_depth, inner), default=0)
