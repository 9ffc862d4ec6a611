"""FGT as a method, and the paper's two ablations of it.

prompt = direct_combine(training)
"""

from fgt_dspy.agents import TreeGatherAgent
from fgt_dspy.agents.asking import taught_by
from fgt_dspy.errors import ExampleError
from fgt_dspy.evaluation.trial import Training
from fgt_dspy.guidebook import Guidebook
from fgt_dspy.learning.rounds import guards_for


def fgt(training: Training) -> str:
    book = training.learned().guidebook
    if not book.guidelines:
        training.notes.append("The guidebook has no guidelines, so fgt sends the task alone, as io does.")
    return book.prompt


def fgt_no_process(training: Training) -> str:
    """The same guidelines, without the sentence that asks for the process."""
    return training.learned().guidebook.replace(process="").prompt


def direct_combine(training: Training) -> str:
    return combined(training).prompt


def combined(training: Training) -> Guidebook:
    """The guidebook that one merge of every example's guidelines gives, in place of the tree."""
    learned, settings = training.learned(), training.settings
    if learned.provenance is None:
        raise ExampleError("it needs each example's guidelines: give the trial the guidebook's provenance")
    book = learned.guidebook.replace(guidelines=())
    leaves = [leaf for each in learned.provenance.rounds if each.kept for leaf in each.levels[0]]
    guards = guards_for(book, training.train, settings)
    with taught_by(training.teacher or training.lm):
        node = TreeGatherAgent(style=settings.style).combine(book.task, leaves, guards, "direct combine")
    if node.failure:
        training.notes.append(f"The merge of direct-combine gave {node.failure}, so its guidelines are unmerged.")
    return book.replace(guidelines=guards.settle(node).guidelines)
