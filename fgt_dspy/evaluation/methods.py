"""The methods by name, and the user's own."""

import difflib
import importlib.util
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from fgt_dspy.errors import InputError
from fgt_dspy.evaluation import guidelines
from fgt_dspy.evaluation.baselines import ape, leap, peers, prompt_agent, shots
from fgt_dspy.evaluation.prompts import Prompt
from fgt_dspy.evaluation.trial import Training
from fgt_dspy.grading.custom import import_source

Prepare = Callable[[Training], Prompt]


@dataclass(frozen=True)
class Method:
    """One way to make a prompt. Every method's prompt is then sent and graded in the same way."""

    name: str
    prepare: Prepare
    """Gives the prompt. An `ExampleError` reports this method as failed, and the others go on."""
    least_rows: int = 0
    taught: bool = False
    """Whether it calls the teacher."""
    extra: tuple[str, str] | None = None
    """A module that it needs, and the extra of this package that installs it."""
    reuses: Literal["guidebook", "lessons"] | None = None
    """The part of FGT's learning that counts as this method's preparation."""
    reasons: bool = False
    """Whether its prompt asks for working, which it is then left room for even beside a run with no process."""


METHODS = {
    method.name: method
    for method in (
        Method("io", shots.io),
        Method("cot", shots.cot, reasons=True),
        Method("few-shot", shots.few_shot, least_rows=1),
        Method("few-shot-cot", shots.few_shot_cot, least_rows=1, reasons=True),
        Method("many-shot", shots.many_shot, least_rows=1),
        Method("nearest", shots.nearest, least_rows=1),
        Method("cheat-sheet", shots.cheat_sheet, least_rows=1, taught=True),
        Method("leap", leap.leap, least_rows=1, taught=True, reasons=True),
        Method("fgt", guidelines.fgt, reuses="guidebook"),
        Method("fgt-no-process", guidelines.fgt_no_process, reuses="guidebook"),
        Method("direct-combine", guidelines.direct_combine, taught=True, reuses="lessons"),
        Method("ape", ape.ape, least_rows=2, taught=True),
        Method("prompt-agent", prompt_agent.prompt_agent, least_rows=2, taught=True),
        Method("gepa", peers.gepa, least_rows=2, taught=True),
        Method("mipro", peers.mipro, least_rows=2, taught=True, extra=("optuna", "mipro")),
    )
}

Methods = str | Iterable[str | Method | Prepare]


def resolve_methods(methods: Methods) -> list[Method]:
    """Methods from names, "all", import paths, functions or one text with commas. A missing extra is named here."""
    given = [name.strip() for name in methods.split(",") if name.strip()] if isinstance(methods, str) else methods
    found: dict[str, Method] = {}
    for each in given:
        for method in METHODS.values() if each == "all" else [_method(each)]:
            if found.setdefault(method.name, method) != method:
                raise InputError(f'Two methods are called {method.name!r}. Rename one: Method("other", function).')
            if not is_installed(method) and method.extra:
                module, extra = method.extra
                raise InputError(f"The method {method.name} needs {module}. Run: pip install 'fgt-dspy[{extra}]'")
    if not found:
        raise InputError("No method is named. Give some, as in --methods io,few-shot,fgt.")
    return list(found.values())


def is_installed(method: Method) -> bool:
    return method.extra is None or importlib.util.find_spec(method.extra[0]) is not None


def is_built_in(method: Method) -> bool:
    return METHODS.get(method.name) == method


def _method(given: object) -> Method:
    if isinstance(given, str) and ":" in given:
        return _imported(given)
    if isinstance(given, Method):
        return given
    if callable(given):
        return Method(getattr(given, "__name__", type(given).__name__), given)
    name = str(given).casefold().replace("_", "-")
    if name not in METHODS:
        hint = "".join(f" Did you mean {close}?" for close in difflib.get_close_matches(name, METHODS, 1))
        raise InputError(
            f"There is no method {given!r}.{hint} Use all, {', '.join(METHODS)}, or your own as package.module:name."
        )
    return METHODS[name]


def _imported(path: str) -> Method:
    source, _, name = path.rpartition(":")
    try:
        found = getattr(import_source(source), name, None)
    except InputError as error:
        cause = f"{type(error.__cause__).__name__}: {error.__cause__}" if error.__cause__ else "no such file"
        raise InputError(
            f"Cannot import the method {path} ({cause}). Give it as my_methods.py:name or package.module:name."
        ) from error
    if isinstance(found, Method):
        return found
    if not callable(found):
        raise InputError(f"{source} has no function {name!r}. Define `def {name or 'mine'}(training): return prompt`.")
    return Method(name, found)
