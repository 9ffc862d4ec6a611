"""The shapes in which the cache and the journal store a call. They are ours, so they outlive DSPy's."""

import hashlib
import json
from functools import cached_property
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from fgt_dspy.lm.usage import Totals

_CANONICAL = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), sort_keys=True, default=str)
_ORDERED = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def encode(value: Any, *, canonical: bool = False) -> bytes:
    """Compact JSON on one line. Equal values give equal bytes when `canonical`."""
    return (_CANONICAL if canonical else _ORDERED).encode(value).encode(errors="backslashreplace")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


class StoredRequest(NamedTuple):
    """Canonical JSON, in which each long and often repeated text is `{"ref": its digest}`."""

    body: bytes
    id: str
    texts: dict[str, str]


class Completion(BaseModel):
    """One reply. `rich` is the whole of it in lm15's JSON form, when it holds tool calls, media or logprobs."""

    text: str | None = None
    thinking: str | None = None
    refusal: str | None = None
    finish: str = "stop"
    model: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    seconds: float | None = None
    rich: dict[str, Any] | None = None


class StoredOutcome(BaseModel):
    """What a call came to: its `n` answers, or an error that concerns this request alone."""

    answers: list[Completion] = []
    error: Literal["too_long", "refused"] | None = None
    message: str = ""
    cost: float | None = None

    @cached_property
    def encoded(self) -> bytes:
        return encode(self.model_dump(exclude_defaults=True))

    def __add__(self, other: "StoredOutcome") -> "StoredOutcome":
        return StoredOutcome(answers=self.answers + other.answers, cost=(self.totals() + other.totals()).cost)

    def totals(self) -> Totals:
        read = sum(answer.input_tokens or 0 for answer in self.answers)
        written = sum(answer.output_tokens or 0 for answer in self.answers)
        return Totals(calls=len(self.answers) or 1, input_tokens=read, output_tokens=written, cost=self.cost)
