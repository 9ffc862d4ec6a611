"""Put guidebooks on a DSPy program's predictors, and read them back."""

import html
import logging
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self

import dspy

from fgt_dspy.errors import InputError
from fgt_dspy.guidebook.guideline import Guideline
from fgt_dspy.guidebook.shipping import shipped

if TYPE_CHECKING:
    from fgt_dspy.guidebook.book import Guidebook

OPEN, CLOSE = "<fgt-guidelines>", "</fgt-guidelines>"
_BLOCK = re.compile(rf"(?:\n\n)?^{OPEN}\n.*?\n{CLOSE}$", re.DOTALL | re.MULTILINE)
_PROCESS_FIELDS = {"reasoning", "rationale", "process", "next_thought", "thought", "thoughts", "explanation", "steps"}
_ATTACHED = "_fgt_attached"
_MEASUREMENTS = ("evaluation", "detailed_results")

_log = logging.getLogger("fgt_dspy")


class Attached:
    """A record on a tuned program. Copies share it, as later optimizers copy a program hundreds of times.

    It is saved as plain data with nothing of the examples, so `save_program=True` loads where this package is absent.
    """

    def _saved(self) -> dict[str, Any]:
        return {}

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return dict, (self._saved(),)

    def __deepcopy__(self, memo: Any = None) -> Self:
        return self


class Records(Attached, dict[str, Any]):
    def __copy__(self) -> Self:
        return type(self)(self)


class _Guidebooks(Records):
    def _saved(self) -> dict[str, Any]:
        return {name: shipped(book).model_dump(mode="json") for name, book in self.items()}

    def _repr_html_(self) -> str:
        return "".join(f"<h4>{html.escape(name)}</h4>{book._repr_html_()}" for name, book in self.items())


class _UnsavedHistory(list[Any]):
    """DSPy saves a program's own LM with its history, which holds every example that it was sent."""

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return list, ()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return type(self)(self)


def with_guidebooks(program: Any, books: Mapping[str, "Guidebook"]) -> Any:
    """A copy that has these guidelines and lists them in `guidebooks`. Measurements of other ones are cleared."""
    tuned = with_guidelines(program, books)
    if books:
        book_class = type(next(iter(books.values())))
        attach(tuned, "guidebooks", _Guidebooks(guidebooks_of(program, book_class) | dict(books)))
    before, after = every_predictor(program), every_predictor(tuned)
    changed = any(before[name].signature.instructions != after[name].signature.instructions for name in books)
    for name in _MEASUREMENTS:
        if changed and attached(tuned, name) is not None:
            attach(tuned, name, None)
    for lm in held_by(tuned, dspy.BaseLM):
        lm.history = _UnsavedHistory(lm.history)
    return tuned


def with_guidelines(program: Any, books: Mapping[str, "Guidebook"]) -> Any:
    """A copy whose named predictors' instructions end with these guidelines, in place of any earlier ones."""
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


def guidebooks_of(program: Any, book_class: type["Guidebook"]) -> dict[str, "Guidebook"]:
    """The guidebook of each predictor that has one, as its instructions now have it.

    DSPy's `load` restores only instructions, so a guideline that no attached guidebook holds comes with no sources.
    """
    books = {name: book_class.model_validate(book) for name, book in (attached(program, "guidebooks") or {}).items()}
    for name, predictor in every_predictor(program).items():
        book = books.get(name) or book_class(task=own_instructions(predictor.signature))
        known = {rule.text: rule for rule in book.guidelines}
        rules = tuple(
            known.get(rule.text, rule).model_copy(update={"section": rule.section})
            for rule in _guidelines_in(predictor.signature.instructions)
        )
        if rules != book.guidelines:
            books[name] = book.replace(guidelines=rules, validation=None, check=None)
    return books


def _guidelines_in(instructions: str) -> list[Guideline]:
    rules, section = [], ""
    for line in "\n".join(_BLOCK.findall(instructions)).split("\n"):
        if line.startswith("## "):
            section = line.removeprefix("## ")
        elif line.startswith("- "):
            rules.append(Guideline.written(line.removeprefix("- "), section=section))
    return rules


def own_instructions(signature: Any) -> str:
    """A signature's instructions, word for word, without the block of guidelines."""
    return _BLOCK.sub("", signature.instructions)


def shows_process(signature: Any) -> bool:
    """Whether a signature has an output field for the model's working."""
    return any(is_process(name, field) for name, field in signature.output_fields.items())


def is_process(name: str, field: Any) -> bool:
    """Whether an output field holds the model's working, as opposed to a result."""
    return name in _PROCESS_FIELDS or field.annotation is dspy.Reasoning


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
    # Not through named_sub_modules alone, which would also find the candidates that an earlier optimizer attached.
    for name, module in _members(program, dspy.Module):
        for inner, predictor in every_predictor(module).items():
            if not any(predictor is known for known in found.values()):
                found[f"{name}.{inner}"] = predictor
    return found


def held_by(program: Any, kind: type) -> list[Any]:
    """The tools or the LMs of a program and its sub-modules."""
    return [each for _, module in program.named_sub_modules() for _, each in _members(module, kind)]


def _members(module: Any, kind: type) -> Iterator[tuple[str, Any]]:
    """A module's attributes of one kind, and such items of its lists and dicts, named as DSPy names them."""
    for name, value in vars(module).items():
        items = [(name, value)]
        if isinstance(value, list | tuple) and name != "candidate_programs":
            items = [(f"{name}[{index}]", item) for index, item in enumerate(value)]
        elif isinstance(value, dict):
            items = [(f"{name}['{key}']", item) for key, item in value.items()]
        yield from ((path, item) for path, item in items if isinstance(item, kind))
