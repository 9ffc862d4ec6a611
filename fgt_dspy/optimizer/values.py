"""Any value as bounded text that is the same in every run, so that the cache and the journal still match."""

import dataclasses
import enum
import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any, cast

import dspy
from pydantic import BaseModel

from fgt_dspy.signatures import Prompts, built_in

_DEEPEST = 12
_MOST_ITEMS = 500
_SHORTEST_FIELD = 200

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+(?=[>;,])")
_FRAMES = re.compile(r"Traceback \(most recent call last\):\n(?:[ \t].*+\n)++")
_PATH = re.compile(r"""(?<![\w:/.<>-])(?:[A-Za-z]:\\++|/)(?:[^\s/\\'"]++[/\\]++)++[^\s/\\'",:;)]*+""")
_PYDANTIC_LINK = re.compile(r"\s{0,8}For further information visit https://errors\.pydantic\.dev/\S+")


def plain(value: Any, depth: int = 0) -> Any:
    """A snapshot of `value` as JSON data. ReAct, for one, goes on changing the history that it passed in."""
    if isinstance(value, enum.Enum):
        value = value.value
    if value is None or isinstance(value, bool | int | float):
        return value
    if isinstance(value, str):
        return _steady(value)
    if depth > _DEEPEST:
        return "…"
    parts = _parts(value)
    if isinstance(parts, Mapping):
        return {str(plain(key, depth + 1)): plain(item, depth + 1) for key, item in list(parts.items())[:_MOST_ITEMS]}
    if isinstance(parts, set | frozenset):
        return sorted((plain(item, depth + 1) for item in parts), key=str)[:_MOST_ITEMS]
    if isinstance(parts, list | tuple):
        items = [plain(item, depth + 1) for item in parts[:_MOST_ITEMS]]
        return [*items, "…"] if len(parts) > _MOST_ITEMS else items
    return plain(parts, depth + 1)


def _parts(value: Any) -> Any:
    """The container or the text that stands for an object."""
    if isinstance(value, Mapping | list | tuple | set | frozenset):
        return value
    if isinstance(value, dspy.Example):
        return dict(value.items())
    if isinstance(value, dspy.Reasoning):  # Early: the first use of `dspy.Image` takes a fifth of a second to import.
        return value.format()
    if isinstance(value, dspy.History):
        return value.messages
    if isinstance(value, dspy.ToolCalls):  # Without their ids, which providers draw at random.
        results = getattr(value.tool_call_results, "tool_call_results", [])
        calls = [{"name": call.name, "args": call.args} for call in value.tool_calls]
        return {"calls": calls, "results": [result.value for result in results]} if results else calls
    if isinstance(value, bytes | bytearray):
        return _placeholder("bytes", bytes(value))
    if isinstance(value, dspy.Image | dspy.Audio | dspy.File):
        return _placeholder(type(value).__name__, repr(sorted(vars(value).items())).encode(errors="replace"))
    if isinstance(value, dspy.Tool | dspy.Code):
        return cast(Any, value).format()
    if isinstance(value, BaseModel):
        return {name: item for name, item in value if not getattr(type(value).model_fields.get(name), "exclude", None)}
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.repr}
    return _ADDRESS.sub("", str(value))


def _placeholder(kind: str, content: bytes) -> str:
    return built_in().phrase("program.media", kind=kind, digest=hashlib.sha256(content).hexdigest()[:8])


def _steady(text: str) -> str:
    """ReAct reports a tool's exception as a traceback, with this machine's paths in it."""
    if frames := _FRAMES.search(text):
        text = text[: frames.start()] + _without_places(_FRAMES.sub("", text[frames.start() :]))
    return _ADDRESS.sub("", text).encode(errors="replace").decode()


def _without_places(text: str) -> str:
    return _PATH.sub(built_in().phrase("program.path"), _PYDANTIC_LINK.sub("", text))


def show_error(error: BaseException, prompts: Prompts) -> str:
    message = error.message if isinstance(error, dspy.LMError) else str(error)
    return prompts.clip(f"{type(error).__name__}: {_without_places(_steady(message[:10_000]))}".strip(": \n"), 600)


def show(data: Any) -> str:
    """Text as it is, and other `plain` data as JSON."""
    return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)


def show_fields(fields: Mapping[str, Any], width: int, prompts: Prompts, *, bare: bool = False) -> str:
    """A "name: value" line for each field, in about `width` characters. With `bare`, a lone field goes unnamed.

    Short fields are kept whole and long ones share what is left, so a long document never pushes out the question.
    """
    texts = {name: show(value) for name, value in fields.items()}
    left = width
    for done, name in enumerate(sorted(texts, key=lambda name: len(texts[name]))):
        texts[name] = prompts.clip(texts[name], max(_SHORTEST_FIELD, left // (len(texts) - done)))
        left -= len(texts[name])
    if bare and len(texts) == 1:
        return next(iter(texts.values()))
    return prompts.clip("\n".join(f"{name}: {text}" for name, text in texts.items()), 2 * width)
