"""Naming LM calls, and seeing their replies.

    with stage("feedback", "example 12"), watch() as replies:
        agent(...)
    cut_off = replies[-1].finish_reason == "length"

Both live in `dspy.context`, so they follow DSPy's threads. They see only calls made inside a session.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Self

import dspy

from fgt_dspy.errors import ReplyFault
from fgt_dspy.lm.records import Completion
from fgt_dspy.text import strip_thinking

_UNLABELLED = ("other", "")


class NotCopied:
    """Makes a deep copy the object itself, and a saved copy None. For objects kept in DSPy's settings."""

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()


@dataclass(frozen=True, slots=True)
class Reply:
    """One completion. `finish_reason` is "stop", "length", "tool_call", "content_filter" or "error".

    `text` leaves out thinking that the provider sent apart, but not `<think>` tags in the reply itself.
    Token counts are 0 when the provider gave none.
    """

    key: str
    text: str
    finish_reason: str
    refused: bool
    input_tokens: int
    output_tokens: int
    forget: Callable[[], None] | None = field(default=None, repr=False, compare=False)
    """What `reject` calls."""
    cached_tokens: int = 0
    """Those of `input_tokens` that came from the provider's prompt cache."""
    seconds: float | None = field(default=None, compare=False)
    """How long the call took when it was live, even if it now comes from the cache. None if it was not timed."""

    @classmethod
    def of(cls, key: str, answer: Completion, forget: Callable[[], None]) -> Self:
        refused = answer.refusal is not None or answer.finish == "content_filter"
        tokens = answer.input_tokens or 0, answer.output_tokens or 0
        cached = answer.cached_tokens or 0
        return cls(key, answer.text or "", answer.finish, refused, *tokens, forget, cached, answer.seconds)

    @property
    def fault(self) -> ReplyFault | None:
        """What is wrong with it, whatever was asked."""
        if self.refused:
            return ReplyFault.REFUSED
        if self.finish_reason == "length":
            return ReplyFault.CUT_OFF
        return ReplyFault.EMPTY if self.is_blank else None

    @property
    def is_blank(self) -> bool:
        return self.finish_reason != "tool_call" and not strip_thinking(self.text).strip()


@dataclass(frozen=True)
class _Watchers(NotCopied):
    lists: tuple[list[Reply], ...]


def current_label() -> tuple[str, str]:
    """The stage and item in force. The item is empty when there is none."""
    label: tuple[str, str] = dspy.settings.get("fgt_stage") or _UNLABELLED
    return label


def current_watchers() -> tuple[list[Reply], ...]:
    watchers: _Watchers | None = dspy.settings.get("fgt_watchers")
    return watchers.lists if watchers else ()


@contextmanager
def stage(name: str, item: str | None = None) -> Iterator[None]:
    """Label the calls made inside, for totals, the journal and errors.

    Args:
        name: The stage, under which `usage.stages` totals the calls.
        item: What the calls are about. By default, that of an enclosing stage.

    Example:
        with session() as run, stage("triage", "ticket 12"):
            program(ticket="The printer is jammed.")
    """
    with dspy.context(fgt_stage=(str(name), current_label()[1] if item is None else str(item))):
        yield


@contextmanager
def watch() -> Iterator[list[Reply]]:
    """Yield a list that gains a `Reply` for each completion made inside, live or not. Watches nest."""
    replies: list[Reply] = []
    with dspy.context(fgt_watchers=_Watchers((*current_watchers(), replies))):
        yield replies
