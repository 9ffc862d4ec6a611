"""Keep what was learned in a `record()` journal, so that a release which would ask otherwise can return it."""

import functools
import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import dspy

from fgt_dspy import __version__, signatures
from fgt_dspy.data import Row
from fgt_dspy.guidebook import Guidebook, Provenance
from fgt_dspy.learning.subject import Books, Learned
from fgt_dspy.lm import Session
from fgt_dspy.settings import Settings


@functools.cache
def release() -> str:
    """A digest of the installed code, as two installs from git can differ and have one version number."""
    digest = hashlib.sha256(__version__.encode())
    for package in (__file__, signatures.__file__):
        for file in sorted(Path(package).parent.rglob("*.py")):
            digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def remembered(
    calls: Session,
    learn: Callable[[], dict[str, Learned]],
    start: Books,
    rows: Sequence[Row],
    held: Sequence[Row],
    settings: Settings,
    metric: object,
    lms: Sequence[dspy.BaseLM | None],
) -> dict[str, Learned]:
    """The result of `learn()`, which is journalled. A replay of what other code recorded returns it uncomputed.

    The other arguments are its key. Under the same code a replay computes, so that a change of the user's own shows.
    """
    if not (calls.replaying or calls.recording):
        return learn()
    inputs = [
        {name: [book.task, [(rule.text, rule.pinned) for rule in book.guidelines]] for name, book in start.items()},
        [[(row.input, row.label, row.feedback) for row in each] for each in (rows, held)],
        settings.model_dump(exclude_defaults=True, exclude={"concurrency"}),  # A later release may change a default.
        metric if isinstance(metric, str) else getattr(metric, "__name__", type(metric).__name__),
        [lm.model for lm in lms if lm is not None],
    ]
    name = "result " + hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()[:16]
    code = [release(), dspy.__version__]
    if calls.replaying:
        stored: Any = calls.decide(name, dict, missing={})
        if not stored or stored["code"] == code:
            return learn()
        return {
            part: Learned(Guidebook.model_validate(book), Provenance.model_validate(provenance))
            for part, (book, provenance) in stored["learned"].items()
        }
    learned = learn()
    dumped = {part: [each.model_dump(mode="json") for each in pair] for part, pair in learned.items()}
    calls.decide(name, lambda: {"code": code, "learned": dumped})
    return learned
