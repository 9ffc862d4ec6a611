"""A run's journal as a stored file: what one part holds, and the copy that goes with a new result."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from fgt_dspy.errors import InputError
from fgt_dspy.files import replacing
from fgt_dspy.lm.cache import encode
from fgt_dspy.lm.journal import HEADER
from fgt_dspy.lm.journal import JOURNAL as JOURNAL
from fgt_dspy.remembering import release

PART = "learn"
RELEARNING = "relearn"
"""The part for calls that are to replace a finished run's. That run must still replay if this try stops."""


def replies_in(journal: Path, part: str = PART) -> Iterator[str]:
    outcomes = (line.get("outcome", {}) for _, line in lines_in(journal) if line.get("part") == part)
    return (answer.get("text") or "" for outcome in outcomes for answer in outcome.get("answers", ()))


def release_in(journal: Path) -> str | None:
    """The code that wrote the result, from format 3 on."""
    return next((line["value"] for _, line in lines_in(journal) if line.get("decision") == "release"), None)


def copy_journal(journal: Path, target: Path, part: str) -> None:
    """Copy a journal, with the calls of `part` as the run's learning, in the place of any others."""
    replaced = {PART, RELEARNING} - {part}
    staying = (raw for raw, line in lines_in(journal) if line.get("part") not in replaced)
    used = {ref.decode() for raw in staying for ref in re.findall(rb'\{"ref":"(\w+)"\}', raw)}
    with replacing(target) as file:
        file.write(HEADER + encode({"part": PART, "decision": "release", "repeat": 0, "value": release()}) + b"\n")
        for raw, line in lines_in(journal):
            stays = "part" in line and line["part"] not in replaced and line.get("decision") != "release"
            if stays or line.get("ref") in used:
                file.writelines([encode(line | {"part": PART}) if line.get("part") == RELEARNING else raw, b"\n"])


def lines_in(journal: Path) -> Iterator[tuple[bytes, dict[str, Any]]]:
    """Each line that is whole, as written and as read."""
    try:
        with journal.open("rb") as file:
            for raw in file:
                with suppress(ValueError, TypeError):
                    yield raw.rstrip(), dict(json.loads(raw))
    except OSError as error:
        raise InputError(f"Cannot read the journal {journal}: {error.strerror}. Restore it.") from None
