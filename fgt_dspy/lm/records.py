"""The shapes in which the cache and the journal store a call. They are ours, so they outlive DSPy's.

StoredOutcome(answers=[Completion(text="Paris", input_tokens=9, output_tokens=1)], cost=0.0).encode()
"""

import hashlib
import json
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel

from fgt_dspy.lm.usage import Totals

_CANONICAL = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), sort_keys=True, default=str)
_ORDERED = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def encode(value: Any, *, canonical: bool = False) -> bytes:
    """Compact JSON on one line. Equal values give equal bytes when `canonical`."""
    return (_CANONICAL if canonical else _ORDERED).encode(value).encode(errors="backslashreplace")


def digest(data: bytes) -> str:
    """128 bits of SHA-256."""
    return hashlib.sha256(data).hexdigest()[:32]


@dataclass(frozen=True, slots=True)
class StoredRequest:
    """A request as it is stored: canonical JSON in which each long, often repeated text is `{"ref": its digest}`."""

    body: bytes
    id: str
    texts: dict[str, str]


class Completion(BaseModel):
    """One completion."""

    text: str | None = None
    thinking: str | None = None
    refusal: str | None = None
    finish: str = "stop"
    model: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_tokens: int | None = None
    """Those of `input_tokens` that came from the provider's prompt cache."""
    seconds: float | None = None
    """How long the request that brought it took. None in a batch."""
    rich: dict[str, Any] | None = None
    """The whole response in lm15's published JSON form, when it holds more than text: tool calls, media, logprobs."""


class StoredOutcome(BaseModel):
    """What a call came to: its `n` answers, or an error that concerns this request alone."""

    answers: list[Completion] = []
    error: Literal["too_long", "refused"] | None = None
    message: str = ""
    cost: float | None = None

    def encode(self) -> bytes:
        return encode(self.model_dump(exclude_defaults=True))

    def totals(self) -> Totals:
        return Totals(
            calls=len(self.answers) or 1,
            input_tokens=sum(answer.input_tokens or 0 for answer in self.answers),
            output_tokens=sum(answer.output_tokens or 0 for answer in self.answers),
            cost=self.cost,
        )
