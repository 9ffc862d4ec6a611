"""Every failure that FGT raises, and what each one does to a run.

- `InputError` is raised before money is spent. The command line exits with 2.
- `ExampleError` skips one example, which is counted and named. Many of them end the run.
- `RunError` ends the run. Finished calls are kept, so the same command resumes. The command line exits with 1,
  or with 3 for `BatchPendingError`.
"""

from enum import Enum
from pathlib import Path
from typing import Any


class FGTError(Exception):
    """The base of all FGT's errors. The message names the cause and the fix."""


class InputError(FGTError, ValueError):
    """A file, folder, argument or setting cannot be used."""


class ExampleError(FGTError):
    """One example cannot be learned from or answered."""


class ReplyFault(Enum):
    """Why a reply cannot be used. The values are keys: what a model is told of each is in `signatures`."""

    CUT_OFF = "cut_off"
    EMPTY = "empty"
    REFUSED = "refused"
    LOOPING = "looping"
    MALFORMED = "malformed"
    NOT_A_LIST = "not_a_list"
    NO_VERDICT = "no_verdict"
    NO_BLAME = "no_blame"
    NO_RATING = "no_rating"
    OFF_TOPIC = "off_topic"


class BadReplyError(ExampleError):
    """A reply cannot be used. Its `fault` is for programs, and its message for people."""

    def __init__(self, message: str = "", fault: ReplyFault = ReplyFault.MALFORMED) -> None:
        super().__init__(message)
        self.fault = fault


class TooLongError(ExampleError):
    """A request does not fit the model's context."""


class RunError(FGTError):
    """The run cannot go on. Never scored as a wrong answer."""


class ProviderError(RunError):
    """A bad key, spent quota or unknown model, or a passing fault that outlasted its retries."""


class BudgetError(RunError):
    """The next call would pass `max_calls` or `max_cost`."""

    partial: dict[str, Any] | None = None
    """If it stopped learning: the best `(guidebook, provenance)` so far, by predictor name, or by "" for a prompt."""
    program: Any = None
    """If it stopped `FGTOptimizer.compile`: a copy of the student with the guidebooks of `partial`."""


class BatchPendingError(RunError):
    """Calls wait in a `batch_dir` for their results. The command line exits with 3."""

    files: tuple[Path, ...] = ()
    """Each `NAME.requests.jsonl` that needs a `NAME.results.jsonl` beside it."""


class ReplayMissError(RunError):
    """A replayed program made a request that its journal does not hold."""


class StorageError(RunError):
    """A run folder or journal cannot be written, or another process holds it."""


class TooManySkippedError(RunError):
    """So many examples were skipped that the result would mislead."""
