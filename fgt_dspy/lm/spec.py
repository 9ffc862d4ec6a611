"""A model and its settings, as a run's manifest stores them.

ModelSpec(model="hosted_vllm/qwen3-8b", api_base="http://localhost:8000/v1", temperature=0.7).public()
"""

import re
from typing import Self

from pydantic import BaseModel, ConfigDict, Field

LOCAL = "local/"
EXAMPLE_MODEL = "openai/gpt-5.4-mini"
"""The model that messages suggest. A test holds it, and each that the docs name, to have no shutdown date."""

# Up to the last "@" before the path, as a password may hold one too.
_USER = re.compile(r"(^|://)[^/\s]*@")
_SECRET_PARAMETER = re.compile(r"key|token|secret|sig|pass|auth|code|credential", re.IGNORECASE)


def without_credentials(url: str) -> str:
    """`https://me:pw@host/v1?key=k&api-version=1` becomes `https://host/v1?api-version=1`."""
    address, _, query = _USER.sub(r"\1", url, count=1).partition("?")
    kept = [pair for pair in query.split("&") if pair and not _SECRET_PARAMETER.search(pair.partition("=")[0])]
    return f"{address}?{'&'.join(kept)}" if kept else address


class ModelSpec(BaseModel):
    """A DSPy model string or `local/<hub id or folder>`. A setting left as None is not sent. It holds no key."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    model: str = Field(min_length=1)
    api_base: str | None = None
    temperature: float | None = Field(default=None, ge=0)
    top_p: float | None = Field(default=None, gt=0, le=1)
    max_tokens: int | None = Field(default=None, gt=0)
    timeout: float | None = Field(default=None, gt=0)
    """Seconds to wait for the server's next byte."""

    @property
    def is_local(self) -> bool:
        """Whether the model runs in this process."""
        return self.model.startswith(LOCAL)

    def public(self) -> Self:
        """A copy that is safe to store or show: its URL holds no credentials."""
        return self.model_copy(update={"api_base": without_credentials(self.api_base)}) if self.api_base else self
