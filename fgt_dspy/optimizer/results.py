"""What a tuned program carries beside its instructions.

attach(tuned, learned, usage)
tuned.guidebooks["classify"], tuned.provenance["classify"], tuned.usage
"""

import html
import logging
from collections.abc import Mapping
from typing import Any, Self

from fgt_dspy.guidebook import Guidebook, Provenance
from fgt_dspy.learning.subject import Learned
from fgt_dspy.lm import Usage

_ATTACHED = "_fgt_attached"

_log = logging.getLogger("fgt_dspy")


class _Records(dict[str, Any]):
    """Frozen records by predictor. Copies share them: later optimizers copy a program hundreds of times."""

    def __copy__(self) -> Self:
        return type(self)(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return type(self)(self)


class _Guidebooks(_Records):
    def __reduce__(self) -> tuple[Any, ...]:
        """As plain data, so that `save_program=True` loads where this package is absent."""
        return dict, ({name: book.model_dump(mode="json") for name, book in self.items()},)

    def _repr_html_(self) -> str:
        return "".join(f"<h4>{html.escape(name)}</h4>{book._repr_html_()}" for name, book in self.items())


class _Provenances(_Records):
    def __reduce__(self) -> tuple[Any, ...]:
        """Left out of a saved program, which must not carry the training examples with it."""
        return dict, ()


class _Usage(Usage):
    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (self.summary(),)


def attach(tuned: Any, learned: Mapping[str, Learned], usage: Usage) -> None:
    """Predictors that were not tuned this time keep their guidelines, and so their earlier records."""
    books = guidebooks_of(tuned) | {name: each.guidebook for name, each in learned.items()}
    stories: dict[str, Provenance] = _earlier(tuned, "provenance") | {n: each.provenance for n, each in learned.items()}
    values = {"guidebooks": _Guidebooks(books), "provenance": _Provenances(stories), "usage": _Usage(**dict(usage))}
    ours, attached = getattr(tuned, _ATTACHED, {}), {}
    for name, value in values.items():
        attached[name] = ours.get(name) or (f"fgt_{name}" if hasattr(tuned, name) else name)
        if attached[name] != name:
            _log.warning("The student has a `%s` of its own, so FGT's is `%s`.", name, attached[name])
        setattr(tuned, attached[name], value)
    setattr(tuned, _ATTACHED, attached)


def guidebooks_of(program: Any) -> dict[str, Guidebook]:
    """The guidebooks of a compiled program, or of one that was saved whole and loaded."""
    return {name: Guidebook.model_validate(book) for name, book in _earlier(program, "guidebooks").items()}


def _earlier(program: Any, name: str) -> dict[str, Any]:
    return dict(getattr(program, getattr(program, _ATTACHED, {}).get(name, ""), {}))
