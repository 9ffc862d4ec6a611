"""FGT as a method, and the paper's two ablations of it."""

from collections.abc import Callable

from fgt_dspy.agents import TreeGatherAgent
from fgt_dspy.agents.asking import taught_by
from fgt_dspy.agents.gather import Merger
from fgt_dspy.errors import ExampleError
from fgt_dspy.evaluation.trial import ByQuestion, Chosen, Training
from fgt_dspy.guidebook import Guidebook, Node, Provenance
from fgt_dspy.guidebook.confidence import numbered
from fgt_dspy.learning.evidence import with_cues
from fgt_dspy.learning.lengths import asked_of_merges
from fgt_dspy.learning.starting import guards_for
from fgt_dspy.learning.subject import Learned, Part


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
