"""A chat transcript as columns: what was asked, the reply, and any system message."""

import json
from collections.abc import Mapping
from typing import Any

from fgt_dspy.data.cells import cell_text, structure
from fgt_dspy.data.names import name_key

SETTING = {
    "system": "system message",
    "tools": "list of tools",
}  # The columns that set a chat up, as messages call them.
_ROLES = {"human": "user", "gpt": "assistant", "model": "assistant", "ai": "assistant", "developer": "system"}
_KEYS = {"messages", "conversation", "conversations", "input", "prompt"}
_CALL_KEYS = {"id", "call_id", "index", "type", "name", "arguments", "args", "input"}


def chat_key(record: Mapping[Any, Any]) -> str | None:
    return next((key for key, value in record.items() if _is_chat(value) and name_key(str(key)) in _KEYS), None)


def chat_columns(record: Mapping[Any, Any], key: str, where: str) -> tuple[dict[Any, Any], bool]:
    """The cells, and whether attachments were left out. Only a closing assistant turn is a reply."""
    cells, turns, has_media, calls = dict(record), [], False, None
    # Fine-tuning data may keep the closing turn apart, under `completion`.
    closing = cells.pop("completion") if _is_chat(record.get("completion")) else []
    for message in [*record[key], *closing]:
        role = cell_text(message.get("role") or message.get("from"), where).strip().casefold()
        content = message.get("content", message.get("value"))
        parts = content if isinstance(content, list) else [content]
        calls = message.get("tool_calls") or message.get("function_call") or list(filter(_call, parts))
        if isinstance(content, list):
            parts = [part.get("text") if isinstance(part, Mapping) else part for part in parts if not _call(part)]
            has_media |= None in parts
        texts = [cell_text(part, where) for part in [*parts, calls or None]]
        turns.append((_ROLES.get(role, role), "\n".join(filter(None, texts))))
    if system := [text for role, text in turns if role == "system"]:
        cells["system"] = "\n".join(system)
    turns = [turn for turn in turns if turn[0] != "system"]
    if turns and turns[-1][0] == "assistant":
        _, reply = turns.pop()
        cells["assistant"] = tool_calls(calls) or reply
    cells[key] = turns[0][1] if len(turns) == 1 else "\n".join(f"{role.title()}: {text}" for role, text in turns)
    return cells, has_media


def tool_calls(value: Any) -> dict[str, Any] | list[Any] | None:
    """A call as `{"name": ..., "arguments": {...}}`, or several as a sorted list. None if the value is anything else.

    A call's id is random, and the spacing of arguments that are held as text means nothing.
    """
    if isinstance(value, Mapping) and "tool_calls" in value:
        value = value["tool_calls"]
    calls = [_call(item) for item in (value if isinstance(value, list) else [value])]
    if not calls or None in calls:
        return None
    calls.sort(key=lambda call: json.dumps(call, sort_keys=True, default=str))
    return calls[0] if len(calls) == 1 else calls


def _call(item: Any) -> dict[str, Any] | None:
    """One call, as OpenAI, Anthropic or LangChain writes it."""
    call = item.get("function", item) if isinstance(item, Mapping) else None
    if not isinstance(call, Mapping) or "name" not in call:
        return None
    if call is item and not _CALL_KEYS.issuperset(call):  # A record of the user's own, whose other fields count.
        return None
    arguments = call.get("input") if call.get("type") == "tool_use" else call.get("arguments", call.get("args"))
    if isinstance(arguments, str):
        arguments = structure(arguments or "{}")
    return {"name": call["name"], "arguments": arguments} if isinstance(arguments, Mapping) else None


def _is_chat(value: Any) -> bool:
    is_list = isinstance(value, list) or getattr(value, "ndim", 0) == 1  # pandas holds Parquet's lists as NumPy arrays.
    return (
        is_list and len(value) > 0 and all(isinstance(turn, Mapping) and {"role", "from"} & {*turn} for turn in value)
    )
