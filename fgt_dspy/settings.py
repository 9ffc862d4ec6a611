"""How FGT learns."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from fgt_dspy.errors import InputError

Style = Literal["auto", "structured", "staged", "plain"]

PAPER_SETTINGS = {"guards": False, "max_prompt_tokens": None, "strategy": "rows", "check": False}
PAPER_SAMPLING = {"temperature": 0.7, "top_p": 0.95}


class Settings(BaseModel):
    """How FGT learns. `FGT` and `FGTOptimizer` take each field as a keyword too.

    Example:
        Settings(k=3, strategy="pages")
        Settings.of(preset="paper")
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    k: int = Field(default=5, ge=2)
    """How many lists one merge takes."""
    concurrency: int = Field(default=8, ge=1, le=1024)
    """Calls in flight. It never changes the result."""
    strategy: str = "auto"
    """`rows`: the paper's method. `pages`: draft, audit and revise. `auto` is `pages` above 200 rows."""
    page_rows: int | None = Field(default=None, ge=1)
    """The most rows on a page. By default a page holds as many as the teacher can read."""
    seed: int = 0
    """For the rows that are set aside, tried and checked."""
    select: int | None = Field(default=None, ge=0)
    """Give each question only this many guidelines, its nearest, besides the pinned and general ones.
    0 gives it all of them, and so does None unless the model is found to do better with a few."""
    style: Style = "auto"
    """`structured`: one call an agent. `staged`: discuss, design and write apart. `plain`: no markup, for tiny models.
    `auto` is `plain` for `local/` models and `structured` for all others."""
    process: bool = True
    """Whether the prompt asks for the process as well as the answer."""
    guards: bool = True
    """Check merges, fold duplicates, settle conflicts, flag suspect labels and keep particulars out."""
    max_prompt_tokens: int | None = Field(default=None, ge=1)
    """A hard cap on the prompt. By default nothing is cut."""
    keep_terms: tuple[str, ...] = ()
    """Terms that the guard against copying must let through."""
    rounds: int = Field(default=1, ge=1)
    max_skipped: float = Field(default=0.25, ge=0, le=1)
    """The share of examples that may be skipped before the run fails."""
    language: str | None = Field(default=None, pattern="^[a-z]{2,3}$")
    """The code of the language for guidelines and our own sentences, such as "de". By default it is the task's."""
    check: bool = True
    """End with a verdict against the starting prompt, and have the teacher read the result for personal data."""
    ship_worse: bool = False
    """Ship a guidebook even if the check finds it worse than the starting prompt."""

    @classmethod
    def of(cls, base: Self | None = None, /, *, preset: str | None = None, **options: Any) -> Self:
        """Settings from a base, then a preset, then single options."""
        if preset not in (None, "paper"):
            raise InputError(f'There is no preset {preset!r}. Use preset="paper", or leave it out.')
        values = (base.model_dump() if base else {}) | (PAPER_SETTINGS if preset else {}) | options
        if preset and values["strategy"] == "auto":
            values["strategy"] = "rows"
        if preset and values["strategy"] != "rows":
            raise InputError("The paper's preset learns row by row. Leave out either the preset or the strategy.")
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            fault = error.errors()[0]
            name = fault["loc"][0]
            if fault["type"] == "extra_forbidden":
                raise InputError(f"There is no setting {name!r}. Use: {', '.join(cls.model_fields)}.") from None
            raise InputError(f"{name}={fault['input']!r} cannot be used. {fault['msg']}.") from None
