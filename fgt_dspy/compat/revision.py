"""The revision of the guards, the grader and the requests that is in force.

with as_of(1):    # while a run that revision 1 made is replayed
    ...
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

REVISION = 2
"""Raise it in any release that would decide otherwise on the same replies. Format 1 is revision 1."""

_revision: ContextVar[int | None] = ContextVar("fgt_revision", default=None)


def revision() -> int:
    return _revision.get() or REVISION


def is_set() -> bool:
    """Whether `as_of` is in force, as it is for a run folder, whose manifest names its revision."""
    return _revision.get() is not None


@contextmanager
def as_of(number: int) -> Iterator[None]:
    token = _revision.set(number)
    try:
        yield
    finally:
        _revision.reset(token)
