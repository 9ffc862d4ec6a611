"""Make sure that the process may open the files that its calls in flight need."""

import contextlib
import sys

from fgt_dspy.errors import InputError

_A_CALL = 4
"""A connection to each of two models, and the cache's database and its log."""
_BESIDES = 32


def reserve_open_files(concurrency: int) -> None:
    """Raise the soft limit on open files to what this many calls need, or raise `InputError` if that is not allowed."""
    if sys.platform == "win32":  # Its sockets and databases are handles, which have no such limit.
        return
    import resource

    needed = _A_CALL * concurrency + _BESIDES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= needed:
        return
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (needed, hard))
        return
    limit = hard if 0 < hard < needed else soft
    raise InputError(
        f"A concurrency of {concurrency:,} needs up to {needed:,} open files, and this process's limit is {limit:,}. "
        f"Give --concurrency {max(1, (limit - _BESIDES) // _A_CALL)}, or raise the limit: ulimit -n {needed}"
    )
