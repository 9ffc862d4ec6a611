"""What a run is made from, its rows aside, and the files in which people write its task and its policy."""

import logging
import re
import unicodedata
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, InstanceOf

from fgt_dspy.data.sources import decode
from fgt_dspy.errors import InputError
from fgt_dspy.guidebook.edits import check_merged
from fgt_dspy.guidebook.guideline import optional
from fgt_dspy.runs.models import Models
from fgt_dspy.settings import Settings
from fgt_dspy.text import well_formed

_MOST_BYTES = 4_000_000
_BULLET = re.compile(r"(?:[-*+–]\s+|[•◦▪]\s*|\(?\d{1,4}[.)]\s+)(?:\[[ xX]\]\s+)?")
_LAYOUT = re.compile(r"#+(?:\s.*)?|```\w*|[-*_=+\s]*")
"""A heading, a fence, a rule or a blank line."""
_UNDERLINED = re.compile(r"^(.+)\n *={3,} *$", re.MULTILINE)

_log = logging.getLogger("fgt_dspy")


class Recipe(BaseModel):
    """What a run is made from, its rows aside.

    Args:
        task: what the model is to do. Or give `task_file`, to take it from a file word for word.
        models: the one that answers, and any teacher.
        settings, metric: as for `FGT`. A metric of your own is named by its import path.
        seed: for what learning and testing sample.
        policy: guidelines to pin, or a file of them.

    Example:
        Recipe(task="Route the ticket.", policy="policy.md", models=Models.named("hosted_vllm/small"))
    """

    model_config = ConfigDict(frozen=True)

    task: Annotated[str, BeforeValidator(well_formed)]
    models: Models
    settings: Settings = Settings()
    metric: InstanceOf[str] = "auto"  # A `Claim` must stay one, where pydantic would make it a plain `str`.
    seed: int = 0
    policy: tuple[str, ...] = optional(())

    def __init__(self, *, task_file: str | Path | None = None, **fields: Any) -> None:
        policy = fields.pop("policy", None) or ()
        if task_file is not None:
            if fields.get("task") is not None:
                raise InputError("Give --task or --task-file, not both.")
            fields["task"] = read_task(task_file)
        super().__init__(**fields, policy=read_policy(policy) if isinstance(policy, str | Path) else policy)

    # Or pydantic would call it for a manifest too, which could then name a file to read.
    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]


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
