"""A run's journal as a stored file: what one part holds, and the copy that goes with a new result.

replies, release = read_part(run.journal, PART)
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from fgt_dspy.errors import InputError
from fgt_dspy.files import replacing
from fgt_dspy.lm.journal import HEADER
from fgt_dspy.lm.journal import JOURNAL as JOURNAL
from fgt_dspy.lm.records import encode
from fgt_dspy.remembering import release

PART = "learn"
RELEARNING = "relearn"
"""The part for calls that are to replace a finished run's. That run must still replay if this try stops."""
_RELEASE = "release"


class Part(NamedTuple):
    replies: list[str]
    release: str | None
    """That which wrote the result, from format 3 on."""


def read_part(journal: Path, part: str) -> Part:
    replies, made_by = [], None
    for _, line in _lines(journal):
        if line.get("part") != part:
            continue
        if line.get("decision") == _RELEASE:
            made_by = line.get("value")
        with suppress(LookupError, TypeError, AttributeError):
            replies += [str(answer.get("text") or "") for answer in line["outcome"]["answers"]]
    return Part(replies, made_by)


def copy_journal(journal: Path, target: Path, part: str) -> None:
    """Copy a journal, with the calls of `part` as the run's learning, in the place of any others."""
    replaced = {PART, RELEARNING} - {part}
    used = {ref for _, line in _lines(journal) if line.get("part") not in replaced for ref in _refs(line)}
    with replacing(target) as file:
        file.write(HEADER + encode({"part": PART, "decision": _RELEASE, "repeat": 0, "value": release()}) + b"\n")
        for raw, line in _lines(journal):
            if "part" not in line:
                wanted = line.get("ref") in used
            else:
                wanted = line["part"] not in replaced and line.get("decision") != _RELEASE
            if wanted:
                file.write(encode(line | {"part": PART}) if line.get("part") == RELEARNING else raw.rstrip())
                file.write(b"\n")


def _refs(line: dict[str, Any]) -> list[str]:
    request = line.get("request", {"messages": []})
    contents = [request.get("system"), *(message["content"] for message in request["messages"])]
    return [content["ref"] for content in contents if isinstance(content, dict)]


def _lines(journal: Path) -> Iterator[tuple[bytes, dict[str, Any]]]:
    """Each line that is whole, as written and as read."""
    try:
        with journal.open("rb") as file:
            for raw in file:
                with suppress(ValueError):
                    if isinstance(line := json.loads(raw), dict):
                        yield raw, line
    except OSError as error:
        raise InputError(f"Cannot read the journal {journal}: {error.strerror}. Restore it.") from None
