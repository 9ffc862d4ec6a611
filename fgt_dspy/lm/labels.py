"""Naming LM calls, and seeing their replies. Both live in `dspy.context`, so they follow DSPy's threads."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Self

import dspy

from fgt_dspy.errors import BadReplyError, ReplyFault
from fgt_dspy.text import strip_thinking


class NotCopied:
    """Makes a deep copy the object itself, and a saved copy None. For objects kept in DSPy's settings."""

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()


@dataclass(frozen=True, slots=True)
class Reply:
    """One completion. `seconds` is how long it took when it was live, even if it now comes from the cache."""

    key: str
    text: str
    finish_reason: str
    refused: bool
    input_tokens: int
    output_tokens: int
    forget: Callable[[], None] = field(default=lambda: None, repr=False, compare=False)
    seconds: float | None = None

    @property
    def is_blank(self) -> bool:
        return self.finish_reason != "tool_call" and not strip_thinking(self.text).strip()

    @property
    def fault(self) -> ReplyFault | None:
        if self.refused:
            return ReplyFault.REFUSED
        if self.finish_reason == "length":
            return ReplyFault.CUT_OFF
        return ReplyFault.EMPTY if self.is_blank else None


class _Watchers(NotCopied, tuple[list[Reply], ...]):
    pass


def current_label() -> tuple[str, str]:
    return dspy.settings.get("fgt_stage") or ("other", "")


def current_watchers() -> tuple[list[Reply], ...]:
    return dspy.settings.get("fgt_watchers") or ()


@contextmanager
def stage(name: str, item: str | None = None) -> Iterator[None]:
    """Label the calls made inside, as in `with stage("triage", "ticket 12"):`, for totals, the journal and errors.

    Args:
        name: The stage, under which `usage.stages` totals the calls.
        item: What the calls are about. By default, that of an enclosing stage.
    """
    with dspy.context(fgt_stage=(str(name), current_label()[1] if item is None else str(item))):
        yield


@contextmanager
def watch() -> Iterator[list[Reply]]:
    """Yield a list that gains a `Reply` for each completion made inside, in a session, live or not. Watches nest."""
    replies: list[Reply] = []
    with dspy.context(fgt_watchers=_Watchers((*current_watchers(), replies))):
        yield replies


def reject(replies: Iterable[Reply]) -> None:
    """Let a rerun ask again for these. They still replay, and answer their requests until the session ends."""
    for reply in replies:
        reply.forget()


@contextmanager
def checked_replies() -> Iterator[list[Reply]]:
    """`reject` the empty and refused replies made inside. A last one that was refused raises, as a refusal does."""
    unparsed = None
    with watch() as replies:
        try:
            yield replies
        except dspy.AdapterParseError as error:
            unparsed = error
    reject(reply for reply in replies if reply.refused or reply.is_blank)
    if replies and replies[-1].refused:
        raise BadReplyError("the model refused to answer", ReplyFault.REFUSED)
    if unparsed:
        raise unparsed
