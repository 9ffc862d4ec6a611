"""Cheat-sheet ICL (Honda et al. 2025): one call reads the training rows and sums up how to answer them.

prompt = cheat_sheet(training)
"""

from fgt_dspy import signatures
from fgt_dspy.data import sample
from fgt_dspy.errors import TooLongError
from fgt_dspy.evaluation.baselines import shots
from fgt_dspy.evaluation.trial import Training


def cheat_sheet(training: Training) -> str:
    """The task and the teacher's sheet. Rows that do not fit its context are halved until they do, with a warning."""
    rows = list(training.train)
    while True:
        examples = shots.shown(training, map(shots.shot_of, training.shuffled(rows)))
        try:
            sheet = training.ask(signatures.baselines.CheatSheet, task=training.task, examples=examples)
            break
        except TooLongError:
            if len(rows) == 1:
                raise TooLongError("one training row does not fit the teacher's context") from None
            rows = sample(training.train, len(rows) // 2, training.seed)
    if len(rows) < len(training.train):
        training.notes.append(
            f"cheat-sheet read a sample of {len(rows):,} of the {len(training.train):,} training rows, "
            "as all of them do not fit the teacher's context."
        )
    return f"{training.task}\n\n{shots.wording(training, 'baselines.cheat_sheet')}\n\n{sheet}"
