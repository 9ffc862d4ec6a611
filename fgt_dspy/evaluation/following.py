"""Replay an evaluation of an earlier revision, following its prompts and grades where today's code gives others."""

from functools import partial

from fgt_dspy.errors import ReplayMissError
from fgt_dspy.evaluation.methods import METHODS
from fgt_dspy.evaluation.results import Answer, Evaluation, Sample
from fgt_dspy.evaluation.running import Examiner, MethodRun, prepare
from fgt_dspy.evaluation.trial import Training, Trial
from fgt_dspy.evaluation.verdicts import conclude
from fgt_dspy.lm import optional_calls

_GRADE = {"answer", "correct", "score"}


def replay_earlier(trial: Trial, recorded: Evaluation, followed: list[object]) -> Evaluation:
    """The evaluation, with every test reply read again from the journal. `followed` gains each decision followed."""
    samples: dict[str, list[Sample]] = {name: [] for name in recorded.methods}
    for repeat in range(trial.seeds):
        training = trial.training(repeat)
        for name, result in recorded.methods.items():
            kept = result.samples[repeat]
            (tested,) = Examiner(trial).test([MethodRun(name, training.lm, _prepared(name, training, kept, followed))])
            answers = tuple(map(partial(_graded, followed), tested.sample.answers, kept.answers))
            samples[name].append(tested.sample.model_copy(update={"answers": answers}))
    return conclude(trial, samples, [])


def _prepared(name: str, training: Training, kept: Sample, followed: list[object]) -> Sample:
    """A method that makes calls may grade or merge as it prepares, so its prompt is a decision too."""
    try:
        with optional_calls():
            today = prepare(METHODS[name], training)
        if (today.prompt, today.preparation) == (kept.prompt, kept.preparation) or not kept.preparation.calls:
            return today
    except ReplayMissError:
        pass
    followed.append(kept)
    return kept.model_copy(update={"answers": (), "failure": None if kept.prompt else kept.failure})


def _graded(followed: list[object], today: Answer, kept: Answer) -> Answer:
    if today.reply == kept.reply and today.model_dump(include=_GRADE) != kept.model_dump(include=_GRADE):
        followed.append(kept)
        return today.model_copy(update=kept.model_dump(include=_GRADE))
    return today
