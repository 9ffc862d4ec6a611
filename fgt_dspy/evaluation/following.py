"""Replay an evaluation or ratings of an earlier revision, following its prompts and grades where today's code differs.

Only what the guards and the grader decide is followed. Every test reply and rating is read again from the journal.
"""

from contextlib import suppress
from functools import partial

from fgt_dspy.errors import ReplayMissError
from fgt_dspy.evaluation.methods import METHODS
from fgt_dspy.evaluation.results import Answer, Evaluation, Sample
from fgt_dspy.evaluation.running import Examiner, MethodRun, prepare, reused
from fgt_dspy.evaluation.scoring import DIRECT, Scores, check_ratings, direct_prompts, score
from fgt_dspy.evaluation.trial import Training, Trial
from fgt_dspy.evaluation.verdicts import conclude
from fgt_dspy.lm import Usage, current_session, optional_calls

_ESTIMATED = {"input_tokens", "output_tokens"}


def follow_evaluation(trial: Trial, recorded: Evaluation, journalled: Usage, followed: list[object]) -> Evaluation:
    """The evaluation again. `journalled` is its part of the journal, and `followed` gains each decision followed."""
    examiner, samples = Examiner(trial), {name: list[Sample]() for name in recorded.methods}
    for repeat in range(trial.seeds):
        training = trial.training(repeat)
        for name, result in recorded.methods.items():
            kept = result.samples[repeat]
            entry = _prepared(name, training, kept, journalled, followed)
            answers: tuple[Answer, ...] = ()
            failure = entry.sample.failure
            if kept.answers:
                today = training.map(partial(examiner.answer, entry), trial.test)
                answers, failure = tuple(map(partial(_graded, followed), today, kept.answers)), kept.failure
            elif not failure:  # It did not fit, and was tried on one row only.
                failure = examiner.answer(entry, examiner.shortest).left_out
            samples[name].append(entry.sample.model_copy(update={"answers": answers, "failure": failure}))
    return conclude(trial, samples, [])


def follow_scores(
    training: Training, trial: Trial | None, limit: int, recorded: Scores, followed: list[object]
) -> Scores:
    """The ratings again. The direct merge is the guards' decision, and a tested prompt's accuracy the grader's."""
    kept = [rating.prompt for rating in recorded.ratings if rating.level == DIRECT]

    def direct(training: Training) -> list[str]:
        # Today's guards may ask for another merge than was recorded, but several guidelines never came of none.
        calls, several = current_session(), "".join(kept).removeprefix(training.task).count("\n- ") > 1
        if several and calls and not calls.recorded("gather"):
            return direct_prompts(training)
        with suppress(ReplayMissError), optional_calls():
            if direct_prompts(training) == kept:
                return kept
        followed.append(kept)
        return kept

    scores = score(training, limit, direct)
    if trial is None:
        return scores
    scores = check_ratings(trial, scores)
    chosen = [[(each.position, each.level, each.rating) for each in side.tested] for side in (scores, recorded)]
    if chosen[0] != chosen[1]:
        return scores
    followed += [old for new, old in zip(scores.tested, recorded.tested, strict=True) if new.accuracy != old.accuracy]
    return recorded.model_copy(update={"levels": scores.levels, "ratings": scores.ratings})


def _prepared(name: str, training: Training, kept: Sample, journalled: Usage, followed: list[object]) -> MethodRun:
    """A method that makes calls may grade or merge as it prepares, so its prompt is a decision too."""
    made = kept.preparation.calls - reused(METHODS[name], training).calls
    if not made and not METHODS[name].taught:
        return prepare(METHODS[name], training)
    # A request that several methods made is journalled under the first of their names, so this is only a bound.
    shared = [stage for stage in journalled.stages if "judge" <= stage <= f"prepare {name}"]
    stages = ["gather"] if METHODS[name].reuses else shared
    held = sum(each.live.calls for stage, each in journalled.stages.items() if stage in stages)
    if held < made:
        raise ReplayMissError(f"Preparing {name} took {made:,} calls, and the journal holds only {held:,}. Restore it.")
    with suppress(ReplayMissError), optional_calls():
        today = prepare(METHODS[name], training)
        if (today.sample.prompt, today.sample.preparation) == (kept.prompt, kept.preparation):
            return today
    followed.append(kept)
    return MethodRun(name, training.lm, kept.model_copy(update={"failure": None if kept.prompt else kept.failure}))


def _graded(followed: list[object], today: Answer, kept: Answer) -> Answer:
    if today.reply != kept.reply:
        return today
    if _grade(today) != _grade(kept):
        followed.append(kept)
        return kept
    return today.model_copy(update=kept.model_dump(include=_ESTIMATED))


def _grade(answer: Answer) -> object:
    """Being left out is part of it: a refusal with no text was once a wrong answer."""
    return answer.answer, answer.correct, answer.score, bool(answer.left_out)
