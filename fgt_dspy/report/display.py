"""Text and figures as the page shows them.

scrubbed("Cannot load /home/ada/models/tiny")    # "Cannot load …/tiny"
"""

import re

from fgt_dspy.runs import Models

_ADDRESS = re.compile(r"\b[a-z][a-z0-9+]{1,15}://\S*[^\s.,;:)'\"]")
_KEY = re.compile(r"\b(?:sk-|gsk_|hf_|xai-|AIza|Bearer )[\w*.-]{8,}")
_FOLDERS = re.compile(r"(?<![\w/\\.~…<])(?:~|\.{1,2}|[A-Za-z]:)?[/\\]+(?:[^\s/\\]+(?: [^\s/\\]+)?[/\\]+)+")
_HUB_ID = re.compile(r"\w[\w.-]*(?:/[\w.-]+)?")


def scrubbed(message: str) -> str:
    """A library's or a provider's message, without the addresses, keys and folders that it may quote."""
    return _FOLDERS.sub("…/", _KEY.sub("[key]", _ADDRESS.sub("[address]", message)))


def clipped(text: str, width: int) -> str:
    """At most about `width` characters. The end is kept too, since a reply's answer comes last."""
    if len(text) <= width:
        return text
    head = 2 * width // 3
    return f"{text[:head]} […] {text[len(text) - (width - head) :]}"


def file_name(path: str) -> str:
    return re.split(r"[/\\]", path.rstrip("/\\"))[-1]


def model_name(model: str) -> str:
    """A model that is served from a folder is named by that folder alone."""
    provider, _, name = model.partition("/")
    is_path = not _HUB_ID.fullmatch(name) if provider == "local" else bool(re.match(r"[/\\~.]|[A-Za-z]:[/\\]", name))
    return f"{provider}/…/{file_name(name)}" if is_path else model


def model_names(models: Models) -> str:
    """As in "openai/gpt-5.4-mini, taught by openai/gpt-6.1-terra"."""
    names = dict.fromkeys(model_name(spec.model) for spec in models.specs)
    return ", taught by ".join(names)


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def span(interval: tuple[float, float] | None) -> str:
    return "–" if interval is None else " to ".join(map(percent, interval))


def points(difference: float) -> str:
    return f"{100 * difference:+.1f}".replace("-", "−")


def number(value: float | None) -> str:
    return "–" if value is None else f"{value:,.1f}".removesuffix(".0")


def dollars(cost: float | None) -> str:
    if cost is None:
        return "unknown"
    if 0 < cost < 0.0001:
        return "< $0.0001"
    return f"${cost:,.{4 if 0 < cost < 1 else 2}f}"
