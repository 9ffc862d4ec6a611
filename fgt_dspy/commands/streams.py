"""Turn a full disk behind standard output, or behind any other write, into a message."""

import contextlib
import os
import sys
from collections.abc import Iterator

from fgt_dspy.files import NO_SPACE


@contextlib.contextmanager
def reporting_full_disk() -> Iterator[None]:
    """Exit with 1 and say why, if the block's output cannot be written for want of space."""
    try:
        try:
            yield
        finally:
            with contextlib.suppress(BrokenPipeError):
                sys.stdout.flush()
    except OSError as error:
        if error.errno not in NO_SPACE:
            raise
        what = error.filename or "the output"
        with contextlib.suppress(OSError):
            sys.stderr.write(
                f"Error: Cannot write {what}: {error.strerror}. Free some space, then run the same command again: "
                "finished calls are kept.\n"
            )
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:  # Python would try once more as it exits, and print the failure.
                with contextlib.suppress(OSError):
                    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        sys.exit(1)
