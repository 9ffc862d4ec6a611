"""Draw the progress that the core reports, in a terminal or a notebook.

with progress_bars(False):
    run = learn(recipe, examples, "runs/quiet")
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from contextvars import ContextVar
from typing import Any, cast

from tqdm import tqdm  # type: ignore[import-untyped, unused-ignore]

from fgt_dspy.concurrency import progress
from fgt_dspy.text import visible

_FORMAT = "{desc}: {percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} [{elapsed}<{remaining}]"

_shown: ContextVar[bool] = ContextVar("fgt_bars", default=False)


@contextmanager
def progress_bars(show: bool | None = None) -> Iterator[None]:
    """Show or hide the progress of the work inside. A compile and the calls in `runs` show theirs unasked.

        with progress_bars(False):
            tuned = FGTOptimizer(metric).compile(program, trainset=trainset)

    Args:
        show: by default, as an enclosing block says; or else in a terminal or a notebook, unless `FGT_PROGRESS=0`.
    """
    if show is None and progress.has_listener():
        yield
        return
    if show is None:
        watched = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        show = watched and os.environ.get("FGT_PROGRESS", "").lower() not in ("0", "false", "no", "off")
    token = _shown.set(show)
    try:
        with closing(_Bar()) as bar, progress.listening(bar.update if show else lambda name, done, total: None):
            yield
    finally:
        _shown.reset(token)


def tell(text: str) -> None:
    """Say a line to whoever is watching the progress."""
    if _shown.get():
        tqdm.write(visible(text), file=sys.stderr)


def above_bars() -> AbstractContextManager[None]:
    """A block in which a line can be written to stderr without running into a bar."""
    return cast(AbstractContextManager[None], tqdm.external_write_mode(file=sys.stderr))


class _Bar:
    """One line for all the work under way, since a notebook cannot redraw several."""

    def __init__(self) -> None:
        self._work: dict[str, tuple[int, int]] = {}
        self._line: Any = None
        self._lock = threading.Lock()

    def update(self, name: str, done: int, total: int) -> None:
        with self._lock:
            self._work[name] = done, total
            unfinished = [each for each, (made, wanted) in self._work.items() if made < wanted]
            if not unfinished:
                self.close()
                return
            title = visible(", ".join(unfinished))
            made, wanted = map(sum, zip(*self._work.values(), strict=True))
            if self._line is None:
                self._line = tqdm(desc=title, total=wanted, leave=False, miniters=0, bar_format=_FORMAT)
            self._line.desc, self._line.total = title, wanted
            self._line.update(made - self._line.n)

    def close(self) -> None:
        if self._line is not None:
            self._line.close()
        self._line, self._work = None, {}
