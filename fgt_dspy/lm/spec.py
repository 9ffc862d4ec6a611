"""A model and its settings, as a run's manifest stores them."""

import functools
import json
import re
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, JsonValue, WrapValidator, field_validator

LOCAL = "local/"
EXAMPLE_MODEL = "openai/gpt-5.4-mini"
"""The model that messages suggest. A test holds it, and each that the docs name, to have no shutdown date."""

# Up to the last "@" before the path, as a password may hold one too.
_USER = re.compile(r"(^|://)[^/\s]*@")
_SECRET_PARAMETER = re.compile(r"key|token|secret|sig|pass|auth|code|credential", re.IGNORECASE)
# A manifest stores parameters and is passed around, so none may say where a call goes, or what it asks.
_NOT_A_PARAMETER = re.compile(
    r"(?:api|aws|azure|vertex|extra)_.*|(?:.*_)?(?:key|secret|password|url|endpoint|headers)|.*_provider"
    r"|models?|messages|input|contents|system|instructions|prompt|tools|stream|n|num_generations|cache|rollout_id"
    r"|engine|timeout|organization|project|(?:access|auth)_token"
)


@functools.lru_cache(maxsize=64)
def without_credentials(url: str) -> str:
    """`https://me:pw@host/v1?key=k&api-version=1` becomes `https://host/v1?api-version=1`."""
    address, _, query = _USER.sub(r"\1", url, count=1).partition("?")
    kept = [pair for pair in query.split("&") if pair and not _SECRET_PARAMETER.search(pair.partition("=")[0])]
    return f"{address}?{'&'.join(kept)}" if kept else address


def _as_given(text: Any, check: Any) -> Any:
    """Keep a subclass of `str`, by which a run marks what its manifest names."""
    checked = check(text)
    return text if isinstance(text, str) else checked


_Text = Annotated[str, WrapValidator(_as_given)]


class ModelSpec(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """A model and its settings, as in `ModelSpec(model="hosted_vllm/qwen3-8b", params={"min_p": 0.1})`, with no key.

    Args:
        model: A DSPy model string, or `local/<hub id or folder>`.
        api_base: Its server, if that is not the provider's own.
        temperature, top_p, max_tokens: Sent only when set.
        timeout: Seconds to wait for the server's next byte.
        params: More request parameters. They win over the others, and None unsets one.
    """

    model: _Text = Field(min_length=1)
    api_base: _Text | None = None
    temperature: float | None = Field(default=None, ge=0)
    top_p: float | None = Field(default=None, gt=0, le=1)
    max_tokens: int | None = Field(default=None, gt=0)
    timeout: float | None = Field(default=None, gt=0)
    params: dict[_Text, JsonValue] = Field(default={}, exclude_if=lambda params: not params)

    @field_validator("params")
    @classmethod
    def _only_request_parameters(cls, params: dict[str, JsonValue]) -> dict[str, JsonValue]:
        for name in params:
            if not re.fullmatch(r"[A-Za-z]\w*", name) or _NOT_A_PARAMETER.fullmatch(name.lower()):
                raise ValueError(f"{name!r} is not a parameter of the reply, such as reasoning_effort, seed or top_k")
        json.dumps(params, allow_nan=False)
        return params

    def __hash__(self) -> int:
        return hash((self.model, self.api_base))

    @property
    def is_local(self) -> bool:
        return self.model.startswith(LOCAL)

    def public(self) -> Self:
        """A copy that is safe to store or show: its URL holds no credentials."""
        return self.model_copy(update={"api_base": without_credentials(self.api_base)}) if self.api_base else self
