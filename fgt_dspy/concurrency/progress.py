"""How far a run has come: counted by the core, and drawn in a terminal or a notebook."""

import itertools
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from tqdm import tqdm  # type: ignore[import-untyped, unused-ignore]

from fgt_dspy.text import visible

Listener = Callable[[str, int, int], None]
"""Takes the name of some work, its steps done, and its steps in all."""

listener: ContextVar[Listener | None] = ContextVar("fgt_progress", default=None)
_FORMAT = "{desc}: {percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} [{elapsed}<{remaining}]"


def counter(name: str | None, total: int) -> Callable[[], None]:
    """Announce `total` steps of work. Call the result, from any thread, as each one ends."""
    report, lock, done = listener.get(), threading.Lock(), itertools.count()

    def advance() -> None:
        if report and name and total:
            with lock:
                report(name, next(done), total)

    advance()
    return advance


@contextmanager
def progress_bars(show: bool | None = None) -> Iterator[None]:
    """Show or hide the progress of the work inside. A compile and the calls in `runs` show theirs unasked.

    Args:
        show: by default, as an enclosing block says; or else in a terminal or a notebook, unless `FGT_PROGRESS=0`.

    Example:
        with progress_bars(False):
            tuned = optimizer.compile(program, trainset=trainset)
    """
    enclosing = listener.get() if show is None else None
    if show is None:
        in_notebook = any(kind.__module__.startswith("ipykernel") for kind in type(sys.stderr).__mro__)
        watched = in_notebook or bool(sys.stderr and sys.stderr.isatty())
        show = watched and os.environ.get("FGT_PROGRESS") != "0"
    bar = _Bar()
    token = listener.set(enclosing or (bar if show else lambda name, done, total: None))
    try:
        yield
    finally:
        listener.reset(token)
        bar.close()


def tell(text: str) -> None:
    """Say a line to whoever is watching the progress."""
    if isinstance(listener.get(), _Bar):
        tqdm.write(visible(text), file=sys.stderr)


class _Bar:
    """One line for all the work under way, since a notebook cannot redraw several."""

    def __init__(self) -> None:
        self._work: dict[str, tuple[int, int]] = {}
        self._line: Any = None
        self._lock = threading.Lock()

    def __call__(self, name: str, done: int, total: int) -> None:
        with self._lock:
            self._work[name] = done, total
            title = visible(", ".join(each for each, (made, wanted) in self._work.items() if made < wanted))
            if not title:
                self.close()
                return
            made, wanted = map(sum, zip(*self._work.values(), strict=True))
            if self._line is None:
                self._line = tqdm(desc=title, total=wanted, leave=False, miniters=0, bar_format=_FORMAT)
            self._line.desc, self._line.total = title, wanted
            self._line.update(made - self._line.n)

    def close(self) -> None:
        if self._line is not None:
            self._line.close()
        self._line, self._work = None, {}
