"""Read what people wrote before learning: a long task, and a policy."""

import logging
import re
import unicodedata
from pathlib import Path

from fgt_dspy.data.sources import decode
from fgt_dspy.errors import InputError
from fgt_dspy.guidebook.edits import check_merged

_MOST_BYTES = 4_000_000
_BULLET = re.compile(r"(?:[-*+–]\s+|[•◦▪]\s*|\(?\d{1,4}[.)]\s+)(?:\[[ xX]\]\s+)?")
_LAYOUT = re.compile(r"#+(?:\s.*)?|```\w*|[-*_=+\s]*")
"""A heading, a fence, a rule or a blank line."""
_UNDERLINED = re.compile(r"^(.+)\n *={3,} *$", re.MULTILINE)

_log = logging.getLogger("fgt_dspy")


def read_task(path: str | Path) -> str:
    """The file's text, word for word, with plain line ends and no space before or after it."""
    return _text(Path(path), "--task-file").strip()


def read_policy(path: str | Path) -> tuple[str, ...]:
    """A guideline for each line or bullet, with what is indented under it. Headings are left out."""
    text = _text(Path(path), "--policy")
    check_merged(text, str(path), underlines=True)
    text = _UNDERLINED.sub(r"# \1", unicodedata.normalize("NFC", text).expandtabs())
    rules: list[str] = []
    open_at: int | None = None  # The indent of the bullet that later lines can go on.
    for line in text.split("\n"):
        words, indent = " ".join(line.split()), len(line) - len(line.lstrip())
        if _LAYOUT.fullmatch(words):
            open_at = None if words else open_at
            continue
        bullet = _BULLET.match(words)
        words = words[bullet.end() :] if bullet else words
        if open_at is not None and indent > open_at + 1:
            rules[-1] += f"; {words}" if bullet and rules[-1][-1] not in ".,:;" else f" {words}"
        elif words:
            rules.append(words)
            open_at = indent if bullet else None
    if not rules:
        raise InputError(f"{path} holds no guideline. Write one on each line, or in each bullet.")
    return tuple(dict.fromkeys(rules))


def _text(path: Path, flag: str) -> str:
    try:
        with path.expanduser().open("rb") as file:
            raw = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Give {flag} a text file.") from None
    if len(raw) > _MOST_BYTES:
        raise InputError(f"{path} is over {_MOST_BYTES // 10**6} MB, more than a prompt holds. Give {flag} less text.")
    try:
        text, warnings = decode(raw, str(path), None)
    except InputError:
        text, warnings = "\0", []
    if "\0" in text or text.startswith(("%PDF-", "{\\rtf")):
        raise InputError(f"{path} is not plain text. Save it as UTF-8 text or Markdown, and give {flag} that file.")
    if warnings:
        _log.warning("%s If that is wrong, save it as UTF-8.", warnings[0].partition(" If that is wrong")[0])
    text = re.sub("\r\n?", "\n", text.lstrip("\ufeff"))
    if not text.strip():
        raise InputError(f"{path} is empty. Give {flag} a file with text in it.")
    return text
