"""Split a page that gives no usable reply, so that one bad row does not lose it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import dspy

from fgt_dspy.errors import BadReplyError, ExampleError, ReplyFault, TooLongError
from fgt_dspy.learning.paging import Page
from fgt_dspy.lm import Reply, reject, stage, watch

_QUARTERS = 4


class Pieces(NamedTuple):
    replies: list[tuple[Page, dspy.Prediction]]
    faults: dict[int, str]
    """Why each row that is in none of them gave no usable reply."""


def in_pieces(page: Page, ask: Callable[[Page], dspy.Prediction], purpose: str, *, may_overflow: bool = True) -> Pieces:
    """The reply to a page or, failing that, to its halves, and so on: halving finds one bad row among many.

    Without `may_overflow`, a whole page that is too long raises `TooLongError`.
    """
    done, unusable = Pieces([], {}), list[Reply]()
    pieces = [page]
    while pieces:
        failed = []
        for piece in pieces:
            try:
                with stage(purpose, f"{len(piece)} rows from example {piece[0].id}"), watch() as replies:
                    done.replies.append((piece, ask(piece)))
            except ExampleError as error:
                if isinstance(error, TooLongError) and not may_overflow and len(piece) == len(page) > 1:
                    raise
                failed.append((piece, error))
                unusable += replies
        hopeless = not done.replies and len(failed) == _QUARTERS and _is_hopeless(failed, ask, purpose)
        pieces = []
        for piece, fault in failed:
            if len(piece) == 1:
                done.faults[piece[0].id] = str(fault)
            elif hopeless:
                done.faults.update({row.id: f"no usable reply to its page (the last was {fault})" for row in piece})
            else:
                pieces += _halves(piece, fault)
    if not done.replies:
        reject(unusable)
    return done


def _halves(page: Page, fault: ExampleError) -> list[Page]:
    """A reply that was cut off had too many subjects, so its labels are parted. Other halves keep them all."""
    if isinstance(fault, BadReplyError) and fault.fault is ReplyFault.CUT_OFF:
        return [page[: len(page) // 2], page[len(page) // 2 :]]
    return [page[::2], page[1::2]]


def _is_hopeless(quarters: Sequence[tuple[Page, ExampleError]], ask: Callable[[Page], object], purpose: str) -> bool:
    """Whether the fault is the model's and no row's, so that halving further would only cost calls."""
    of_size_or_row = (ReplyFault.CUT_OFF, ReplyFault.REFUSED, ReplyFault.LOOPING)
    if all(isinstance(fault, BadReplyError) and fault.fault not in of_size_or_row for _, fault in quarters):
        return True
    for piece, _ in quarters[::2]:
        shortest = min(piece, key=lambda row: len(row.input))
        with suppress(ExampleError), stage(purpose, f"example {shortest.id}"):
            ask([shortest])
            return False
    return True
