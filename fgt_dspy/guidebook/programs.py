"""Put guidebooks on a DSPy program's predictors, and read them back.

tuned = with_guidebooks(program, {"classify": book})
guidebooks_of(tuned, Guidebook)["classify"]
"""

import contextlib
import copy
import functools
import html
import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from types import CellType, FunctionType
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


class Records(dict[str, Any]):
    """Frozen records by predictor. Copies share them: later optimizers copy a program hundreds of times."""

    def __copy__(self) -> Self:
        return type(self)(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return type(self)(self)


class _Guidebooks(Records):
    def __reduce__(self) -> tuple[Any, ...]:
        """What ships, as plain data, so that `save_program=True` loads where this package is absent."""
        return dict, ({name: shipped(book).model_dump(mode="json") for name, book in self.items()},)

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
    for _, module in tuned.named_sub_modules():
        for value in vars(module).values():
            if isinstance(value, dspy.BaseLM):
                value.history = _UnsavedHistory(value.history)
    return tuned


def with_guidelines(program: Any, books: Mapping[str, "Guidebook"]) -> Any:
    """A copy whose named predictors' instructions end with these guidelines, in place of any earlier ones."""
    tuned, originals = _copy_of(program), every_predictor(program)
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
    known = {id(predictor) for predictor in found.values()}
    # Not through named_sub_modules alone, which would also find the candidates that an earlier optimizer attached.
    for name, module in members(program):
        if not isinstance(module, dspy.Module):
            continue
        for inner, predictor in every_predictor(module).items():
            if id(predictor) not in known:
                known.add(id(predictor))
                found[f"{name}.{inner}"] = predictor
    return found


def members(module: Any) -> Iterator[tuple[str, Any]]:
    """A module's attributes, and the items of those that are lists or dicts, named as DSPy names them."""
    for name, value in vars(module).items():
        if isinstance(value, list | tuple) and name != "candidate_programs":
            yield from ((f"{name}[{index}]", item) for index, item in enumerate(value))
        elif isinstance(value, dict):
            yield from ((f"{name}['{key}']", item) for key, item in value.items())
        else:
            yield name, value


def _copy_of(program: Any) -> Any:
    """A deep copy whose closures use the copy's modules.

    `deepcopy` shares functions, so a tool that calls `self.specialist` would go on calling the original's.
    """
    modules = [module for _, module in program.named_sub_modules()]
    closures = _closures_over(modules)
    if not closures:
        return program.deepcopy()
    moved = {id(each) for each in (*modules, *closures)}
    cells = {id(cell): CellType() for each in closures for cell, value in _filled(each) if id(value) in moved}
    memo = {id(each): _with_cells(each, cells) for each in closures}
    try:
        twin = copy.deepcopy(program, memo)
    except Exception:  # As in DSPy, whose own copy then shares what cannot be copied.
        return program.deepcopy()
    for cell, value in (pair for each in closures for pair in _filled(each)):
        if id(cell) in cells:
            cells[id(cell)].cell_contents = memo.get(id(value), value)
    return twin


def _closures_over(modules: list[Any]) -> list[FunctionType]:
    """The functions that these modules hold and that close over one of them, directly or through a decorator."""
    held = (value for module in modules for _, value in members(module))
    functions = list(_functions((each.func if isinstance(each, dspy.Tool) else each for each in held), set()))
    reached, found = {id(module) for module in modules}, []
    while new := [f for f in functions if id(f) not in reached and any(id(v) in reached for _, v in _filled(f))]:
        reached.update(map(id, new))
        found += new
    return found


def _functions(values: Iterable[Any], seen: set[int]) -> Iterator[FunctionType]:
    for value in values:
        if isinstance(value, FunctionType) and id(value) not in seen:
            seen.add(id(value))
            yield value
            yield from _functions((inner for _, inner in _filled(value)), seen)


def _filled(function: FunctionType) -> Iterator[tuple[CellType, Any]]:
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # A variable that was never set.
            yield cell, cell.cell_contents


def _with_cells(function: FunctionType, cells: dict[int, CellType]) -> FunctionType:
    closure = tuple(cells.get(id(cell), cell) for cell in function.__closure__ or ())
    twin = FunctionType(function.__code__, function.__globals__, function.__name__, function.__defaults__, closure)
    twin.__kwdefaults__ = function.__kwdefaults__
    functools.update_wrapper(twin, function)
    del twin.__wrapped__  # type: ignore[attr-defined]  # It would keep the original program alive, and be saved.
    return twin
