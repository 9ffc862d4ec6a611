"""The methods by name: FGT with the paper's two ablations of it, the baselines, and the user's own."""

import difflib
import importlib.util
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from fgt_dspy.agents import TreeGatherAgent
from fgt_dspy.agents.asking import taught_by
from fgt_dspy.agents.gather import Merger
from fgt_dspy.errors import ExampleError, InputError
from fgt_dspy.evaluation.baselines import ape, leap, peers, prompt_agent, shots
from fgt_dspy.evaluation.trial import ByQuestion, Chosen, Training
from fgt_dspy.grading.custom import import_source
from fgt_dspy.guidebook import Guidebook, Node, Provenance
from fgt_dspy.guidebook.confidence import numbered
from fgt_dspy.learning.evidence import with_cues
from fgt_dspy.learning.lengths import asked_of_merges
from fgt_dspy.learning.starting import guards_for
from fgt_dspy.learning.subject import Learned, Part

Prepare = Callable[[Training], str | ByQuestion]


def fgt(training: Training) -> str | ByQuestion:
    book = training.learned().guidebook
    if book.withheld:
        found = f" {book.check}" if book.check else ""
        sent = "the starting guidelines" if book.guidelines else "the task alone, as io does"
        training.notes.append(f"The learned guidelines were withheld, so fgt sends {sent}.{found}")
    elif not book.guidelines:
        training.notes.append("The guidebook has no guidelines, so fgt sends the task alone, as io does.")
    if book.partial:
        training.notes.append("The guidebook is partial: a budget stopped its learning.")
    return _prompt(book, numbered) if training.confidence else _prompt(book)


def fgt_no_process(training: Training) -> str | ByQuestion:
    return _prompt(training.learned().guidebook, lambda book: book.replace(process=""))


def direct_combine(training: Training) -> str | ByQuestion:
    return _prompt(combined(training))


def _prompt(book: Guidebook, shape: Callable[[Guidebook], Guidebook] = lambda book: book) -> str | ByQuestion:
    """A guidebook's prompt, which is by question if it selects. `shape` applies after the selection."""

    def choose(question: str) -> Chosen:
        given = book.for_question(question)
        return Chosen(shape(given).prompt, guidelines=tuple(rule.id for rule in given.guidelines))

    return ByQuestion(book.task, choose) if book.select and book.guidelines else shape(book).prompt


def combined(training: Training) -> Guidebook:
    """The guidebook that one merge of every example's or page's guidelines gives, in place of the tree."""
    learned, settings = training.learned(), training.settings
    if learned.provenance is None:
        raise ExampleError("it needs each example's guidelines: give the trial the guidebook's provenance")
    book = learned.guidebook.replace(guidelines=(), withheld=())
    leaves = leaves_of(learned.provenance)
    guards = guards_for(book, training.train, settings)
    merger = Merger(settings.style, prompts=training.prompts, language=settings.language)
    whole = Part("", book.task, Learned(book, Provenance()), training.train, lambda _: None, guards)
    with taught_by(training.teacher or training.lm):
        node = TreeGatherAgent(merger=merger).combine(
            book.task, leaves, guards, "direct combine", asked_of_merges(whole, settings)
        )
    if node.failure:
        training.notes.append(f"The merge of direct-combine gave {node.failure}, so its guidelines are unmerged.")
    book = book.replace(guidelines=guards.settle(node).guidelines)
    return with_cues(book, {row.id: row for row in training.train}) if book.select else book


def leaves_of(provenance: Provenance) -> list[Node]:
    """What went into the tree: a list of guidelines for each example, or for each page."""
    return [leaf for each in provenance.rounds if each.kept for level in each.levels[:1] for leaf in level]


class Method(NamedTuple):
    """One way to make a prompt. Every method's prompt is then sent and graded in the same way."""

    name: str
    prepare: Prepare  # An `ExampleError` reports this method as failed, and the others go on.
    least_rows: int = 0
    taught: bool = False  # Whether it calls the teacher.
    needs: str | None = None  # A module, which the extra of this method's name installs.
    reuses: Literal["guidebook", "lessons"] | None = None  # The part of FGT's learning that prepares it.
    reasons: bool = False  # Whether it asks for working, which is then allowed even in a run with no process.

    @property
    def is_built_in(self) -> bool:
        return METHODS.get(self.name) == self

    @property
    def is_installed(self) -> bool:
        return self.needs is None or importlib.util.find_spec(self.needs) is not None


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
        Method("fgt", fgt, reuses="guidebook"),
        Method("fgt-no-process", fgt_no_process, reuses="guidebook"),
        Method("direct-combine", direct_combine, taught=True, reuses="lessons"),
        Method("ape", ape.ape, least_rows=2, taught=True),
        Method("prompt-agent", prompt_agent.prompt_agent, least_rows=2, taught=True),
        Method("gepa", peers.gepa, least_rows=2, taught=True),
        Method("mipro", peers.mipro, least_rows=2, taught=True, needs="optuna"),
    )
}

Methods = str | Iterable[str | Method | Prepare]


def resolve_methods(methods: Methods) -> list[Method]:
    """Methods from names, "all", import paths, functions or one text with commas. A missing extra is named here."""
    given = [name.strip() for name in methods.split(",") if name.strip()] if isinstance(methods, str) else methods
    found: dict[str, Method] = {}
    for each in given:
        for method in METHODS.values() if each == "all" else [_method(each)]:
            name = method.name
            if found.setdefault(name, method) != method:
                raise InputError(f'Two methods are called {name!r}. Rename one: Method("other", function).')
            if not method.is_installed:
                raise InputError(f"The method {name} needs {method.needs}. Run: pip install 'fgt-dspy[{name}]'")
    if not found:
        raise InputError("No method is named. Give some, as in --methods io,few-shot,fgt.")
    return list(found.values())


def _method(given: object, name: str = "") -> Method:
    if isinstance(given, Method):
        return given
    if callable(given):
        return Method(name or getattr(given, "__name__", type(given).__name__), given)
    if isinstance(given, str) and ":" in given:
        source, _, name = given.rpartition(":")
        found = getattr(import_source(source, "method"), name, None)
        if not (callable(found) or isinstance(found, Method)):
            raise InputError(f"{source} has no function {name!r}. Define it as `def {name}(training): return prompt`.")
        return _method(found, name)
    name = str(given).casefold().replace("_", "-")
    if name not in METHODS:
        hint = "".join(f" Did you mean {close}?" for close in difflib.get_close_matches(name, METHODS, 1))
        raise InputError(f"There is no method {given!r}.{hint} Use all, {', '.join(METHODS)}, or mine.py:name.")
    return METHODS[name]
