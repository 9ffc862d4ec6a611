"""Text and figures as a page or a terminal shows them: in entries of a fit size, with no folder, address or key."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from fgt_dspy import statistics
from fgt_dspy.runs import Models
from fgt_dspy.text import shorten, visible

LONGEST_TEXT = 20_000
WHOLE_INPUT = "The whole input"
_ADDRESS = re.compile(r"\b[a-z][a-z0-9+]{1,15}://\S*[^\s.,;:)'\"]")
_KEY = re.compile(r"\b(?:sk-|gsk_|hf_|xai-|AIza|Bearer )[\w*.-]{8,}")
_FOLDERS = re.compile(r"(?<![\w/\\.~…<])(?:~|\.{1,2}|[A-Za-z]:)?[/\\]+(?:[^\s/\\]+(?: [^\s/\\]+)?[/\\]+)+")
_HUB_ID = re.compile(r"\w[\w.-]*(?:/[\w.-]+)?")


class Link(NamedTuple):
    text: str
    address: str = ""


Field = tuple[str, Sequence[str | Link | None]]
"""A name, and its value in pieces. It is not shown if they are all empty."""


class Entry(NamedTuple):
    tag: str
    text: str
    note: str
    fields: Sequence[Field] = ()

    def cut(self) -> "Entry":
        def short(piece: str | Link) -> str | Link:
            return Link(clipped(piece.text, 400), piece.address) if isinstance(piece, Link) else clipped(piece)

        fields = [(name, list(map(short, filter(None, pieces)))) for name, pieces in self.fields if any(pieces)]
        return Entry(visible(self.tag), clipped(self.text), visible(self.note), fields)


class Privacy:
    """Given the `prompt` that ships, it lets through no word of the data that the prompt lacks."""

    def __init__(self, prompt: str | None = None) -> None:
        self._prompt, self.examples = prompt, prompt is None
        self._masks: dict[str, str] = {}

    def name(self, text: str) -> str:
        """A label, an answer or a field."""
        word = re.escape(text.strip('"'))
        if self._prompt is None or re.search(rf"(?<![A-Za-z0-9]){word}(?![A-Za-z0-9])", self._prompt):
            return text
        return self._masks.setdefault(text, f"(Name {len(self._masks) + 1})")

    def warnings(self, warnings: Sequence[str]) -> list[str]:
        if warnings and not self.examples:
            return [f"Warnings left out because they may quote an example: {len(warnings):,}."]
        return list(map(scrubbed, warnings))


def clipped(text: str, width: int = LONGEST_TEXT) -> str:
    """At most about `width` visible characters. The end is kept too, since a reply's answer comes last."""
    return visible(text if len(text) <= width else f"{text[: 2 * width // 3]} […] {text[-width // 3 :]}")


def in_short(label: str, answer: str | None) -> str:
    """A program that a metric alone grades has no labels."""
    said = f"answered {shorten(answer, 60)}" if answer else "no answer found"
    return f"Labelled {shorten(label, 60)}, {said}" if label else said[0].upper() + said[1:]


def scrubbed(message: str) -> str:
    """A library's or a provider's message, without the addresses, keys and folders that it may quote."""
    return _FOLDERS.sub("…/", _KEY.sub("[key]", _ADDRESS.sub("[address]", message)))


def file_name(path: str) -> str:
    return re.split(r"[/\\]", path.rstrip("/\\"))[-1]


def model_name(model: str) -> str:
    """A model that is served from a folder is named by that folder alone."""
    provider, _, name = model.partition("/")
    is_path = not _HUB_ID.fullmatch(name) if provider == "local" else bool(re.match(r"[/\\~.]|[A-Za-z]:[/\\]", name))
    return f"{provider}/…/{file_name(name)}" if is_path else model


def model_names(models: Models) -> str:
    return ", taught by ".join(dict.fromkeys(model_name(spec.model) for spec in models.specs))


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def span(interval: tuple[float, float] | None) -> str:
    return "–" if interval is None else " to ".join(map(percent, interval))


def number(value: float | None) -> str:
    return "–" if value is None else f"{value:,.1f}".removesuffix(".0")


def dollars(cost: float | None) -> str:
    if cost is None:
        return "unknown"
    return "< $0.0001" if 0 < cost < 0.0001 else statistics.dollars(cost)
