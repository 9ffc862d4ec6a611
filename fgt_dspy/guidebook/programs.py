"""Put guidebooks on a DSPy program's predictors, and read them back.

tuned = with_guidebooks(program, {"classify": book})
guidebooks_of(tuned)["classify"]
"""

import html
import logging
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

import dspy

from fgt_dspy.errors import InputError
from fgt_dspy.guidebook.book import Guidebook, own_instructions
from fgt_dspy.guidebook.guideline import Guideline

_ATTACHED = "_fgt_attached"
_MEASUREMENTS = ("evaluation", "detailed_results")

_log = logging.getLogger("fgt_dspy")


class Records(dict[str, Any]):
    """Frozen records by predictor. Copies share them: later optimizers copy a program hundreds of times."""

    def __copy__(self) -> Self:
        return type(self)(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return type(self)(self)


class _Guidebooks(Records):
    def __reduce__(self) -> tuple[Any, ...]:
        """As plain data, so that `save_program=True` loads where this package is absent."""
        return dict, ({name: book.model_dump(mode="json") for name, book in self.items()},)

    def _repr_html_(self) -> str:
        return "".join(f"<h4>{html.escape(name)}</h4>{book._repr_html_()}" for name, book in self.items())


def with_guidebooks(program: Any, books: Mapping[str, Guidebook]) -> Any:
    """A copy that wears these guidebooks and lists them in `guidebooks`. Measurements of other ones are cleared."""
    tuned = wearing(program, books)
    attach(tuned, "guidebooks", _Guidebooks(guidebooks_of(program) | dict(books)))
    changed = any(_worn(tuned, name) != _worn(program, name) for name in books)
    for name in _MEASUREMENTS:
        if changed and attached(tuned, name) is not None:
            attach(tuned, name, None)
    return tuned


def wearing(program: Any, books: Mapping[str, Guidebook]) -> Any:
    """A copy whose named predictors end with these guidelines, in place of any earlier ones."""
    tuned, originals = program.deepcopy(), every_predictor(program)
    if unknown := [name for name in books if name not in originals]:
        raise InputError(f"The program has no predictor `{unknown[0]}`. Its predictors are: {', '.join(originals)}.")
    for name, predictor in every_predictor(tuned).items():
        original = originals.get(name)
        if name in books and predictor is original:
            raise InputError(
                f"The student cannot be copied, so tuning `{name}` would change the original. Something beside "
                "that predictor, such as a lock or a client, refuses copy.deepcopy: move it out of the module."
            )
        if original is not None and predictor is not original:
            predictor.lm = original.lm  # A copy would have its own connections, history and scripted answers.
        signature = predictor.signature
        if name in books and (books[name].guidelines or own_instructions(signature) != signature.instructions):
            predictor.signature = books[name].signature_for(signature)
    return tuned


def guidebooks_of(program: Any) -> dict[str, Guidebook]:
    """The guidebook of each predictor that has one, as its instructions now have it.

    DSPy's `load` restores only instructions, so a guideline that no attached guidebook holds comes with no sources.
    """
    books = {name: Guidebook.model_validate(book) for name, book in (attached(program, "guidebooks") or {}).items()}
    for name, predictor in every_predictor(program).items():
        task = own_instructions(predictor.signature)
        block = predictor.signature.instructions.removeprefix(task)
        texts = [line[2:] for line in block.split("\n") if line.startswith("- ")]
        book = books.get(name) or Guidebook(task=task)
        if texts != [rule.text for rule in book.guidelines]:
            known = {rule.text: rule for rule in book.guidelines}
            rules = [known.get(text) or Guideline.written(text) for text in texts]
            books[name] = book.replace(guidelines=rules, validation=None)
    return books


def attach(program: Any, name: str, value: Any) -> None:
    """Set an attribute, under the prefix `fgt_` if the program has one of that name of its own."""
    ours = getattr(program, _ATTACHED, {})
    if name not in ours:
        ours = ours | {name: f"fgt_{name}" if hasattr(program, name) else name}
        if ours[name] != name:
            _log.warning("The student has a `%s` of its own, so FGT's is `%s`.", name, ours[name])
    setattr(program, ours[name], value)
    setattr(program, _ATTACHED, ours)


def attached(program: Any, name: str) -> Any:
    """What `attach` set, or None."""
    return getattr(program, getattr(program, _ATTACHED, {}).get(name, ""), None)


def every_predictor(program: Any) -> dict[str, Any]:
    """The predictors by name, frozen ones too."""
    found = dict(program.named_predictors())
    known = {id(predictor) for predictor in found.values()}
    # Not through named_sub_modules alone, which would also find the candidates that an earlier optimizer attached.
    for name, module in _children(program):
        for inner, predictor in every_predictor(module).items():
            if id(predictor) not in known:
                known.add(id(predictor))
                found[f"{name}.{inner}"] = predictor
    return found


def _children(program: Any) -> Iterator[tuple[str, Any]]:
    """The sub-modules that `named_predictors` looks at."""
    for name, value in vars(program).items():
        items: Iterable[tuple[str, Any]] = [(name, value)]
        if isinstance(value, list | tuple) and name != "candidate_programs":
            items = ((f"{name}[{index}]", item) for index, item in enumerate(value))
        elif isinstance(value, dict):
            items = ((f"{name}['{key}']", item) for key, item in value.items())
        yield from ((path, item) for path, item in items if isinstance(item, dspy.Module))


def _worn(program: Any, name: str) -> str:
    return str(every_predictor(program)[name].signature.instructions)
