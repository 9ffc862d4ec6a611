"""Prepare each method's prompt, then answer and grade the test rows.

evaluate(trial, ["io", "few-shot", "fgt"]).methods["fgt"].accuracy
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import dspy

from fgt_dspy.agents import Solver, build_metric
from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.data import Row
from fgt_dspy.errors import ExampleError, FGTError, InputError, RunError, TooLongError, TooManySkippedError
from fgt_dspy.evaluation.methods import Method, Methods, is_built_in, resolve_methods
from fgt_dspy.evaluation.prompts import ByQuestion, Chosen
from fgt_dspy.evaluation.results import Answer, Evaluation, Sample, Spend
from fgt_dspy.evaluation.trial import Training, Trial
from fgt_dspy.evaluation.verdicts import conclude
from fgt_dspy.grading import load_metric
from fgt_dspy.lm import Reply, current_session, session, stage, watch
from fgt_dspy.settings import Settings
from fgt_dspy.text import count_tokens, plural, shorten

_TOO_LONG = "too long for the model's context"
_LONG_PROMPT = 4000
_LESSON_STAGES = ("solve", "judge", "feedback", "guideline", "draft")


class MethodRun(NamedTuple):
    name: str
    lm: dspy.BaseLM
    sample: Sample
    choose: Callable[[str], Chosen] | None = None
    """If the prompt differs by question."""
    reasons: bool = False

    def chosen(self, question: str) -> Chosen:
        return self.choose(question) if self.choose else Chosen(self.sample.prompt)


def evaluate(trial: Trial, methods: Methods = ("io", "fgt")) -> Evaluation:
    """Compare methods on the trial's test rows. The result is the same at any concurrency.

    A provider's error ends the evaluation. A row that cannot be answered is left out and counted.
    """
    chosen = check(trial, methods)
    trainings = [trial.training(repeat) for repeat in range(trial.seeds)]
    with session() as calls:
        calls.check_price(trial.lm)
        if trial.teacher and (trial.guidebook is None or any(method.taught for method in chosen)):
            calls.check_price(trial.teacher)
        # One at a time, but as jobs, so that under a batch engine their calls share rounds.
        jobs = [(method, training) for training in trainings for method in chosen]
        tested = Examiner(trial).test(parallel_map(lambda job: prepare(*job), jobs, 1, "Preparing prompts"))
        samples = {method.name: [each.sample for each in tested if each.name == method.name] for method in chosen}
        return conclude(trial, samples, [note for training in trainings for note in training.notes])


def check(trial: Trial, methods: Methods, *, importing: bool = True) -> list[Method]:
    """The methods, or an `InputError` for anything that would stop one of them, before any call is made.

    Without `importing`, a metric that is named by its import path is left alone.
    """
    chosen = resolve_methods(methods)
    for method in chosen:
        least = max(method.least_rows, method.reuses is not None and trial.guidebook is None)
        if len(trial.train) < least:
            raise InputError(
                f"The method {method.name} needs at least {plural(least, 'training row')}, and there are "
                f"{len(trial.train)}. Add rows, or leave it out of --methods."
            )
    calls = current_session()
    if not isinstance(trial.metric, str):
        build_metric(trial.metric)
    elif trial.metric != "judge" and (":" not in trial.metric or (importing and not (calls and calls.replaying))):
        load_metric(trial.metric)
    return chosen


def prepare(method: Method, training: Training) -> MethodRun:
    """Have a method make its prompt, and count what that took."""
    if method.reasons and not training.settings.process:
        training = replace(training, settings=Settings.of(training.settings, process=True))
    spend = Spend()
    replies: list[Reply] = []
    try:
        spend = reused(method, training)
        with stage(f"prepare {method.name}", ""), watch() as replies, dspy.context(lm=training.lm):
            prompt = method.prepare(training)
    except (ExampleError, TooManySkippedError) as error:
        failed = Sample(seed=training.seed, preparation=spend + Spend.of(replies), failure=str(error).rstrip("."))
        return MethodRun(method.name, training.lm, failed)
    except Exception as error:
        if isinstance(error, FGTError) or is_built_in(method):
            raise
        cause = f"{type(error).__name__}: {shorten(str(error), 300)}"
        raise RunError(f"The method {method.name} raised {cause}. Fix it and run again.") from error
    prompt, choose = prompt if isinstance(prompt, ByQuestion) else (prompt, None)
    if not isinstance(prompt, str) or not prompt.strip():
        raise RunError(f"The method {method.name} returned {shorten(repr(prompt))}. Return the prompt, as text.")
    sample = Sample(seed=training.seed, prompt=prompt, by_question=bool(choose), preparation=spend + Spend.of(replies))
    return MethodRun(method.name, training.lm, sample, choose, method.reasons)


def reused(method: Method, training: Training) -> Spend:
    """The part of FGT's learning that counts as this method's preparation."""
    stages = training.learned().spend if method.reuses else {}
    shared = stages if method.reuses == "guidebook" else _LESSON_STAGES
    return sum((stages[name] for name in shared if name in stages), Spend())


class Examiner:
    """The only holder of the test rows."""

    def __init__(self, trial: Trial) -> None:
        self._rows, self._concurrency = trial.test, trial.settings.concurrency
        self._grade = build_metric(trial.metric, trial.kind, trial.teacher or trial.lm)
        self._solvers = {False: Solver(process=trial.settings.process), True: Solver()}

    @property
    def shortest(self) -> Row:
        return min(self._rows, key=lambda row: len(row.input))

    def test(self, entries: Sequence[MethodRun]) -> list[MethodRun]:
        """The entries, with their answers. Every method's calls are made together."""
        # A long prompt is tried on the shortest row first, rather than be sent and refused once for every row.
        # In a batch that would cost a round, and a refusal costs nothing.
        shortest, calls = self._rows.index(self.shortest), current_session()
        ready = [number for number, entry in enumerate(entries) if entry.sample.failure is None]
        probes = [(number, shortest) for number in ready if count_tokens(entries[number].sample.prompt) > _LONG_PROMPT]
        places = [(number, at) for number in ready for at in range(len(self._rows))]
        answers = self._answer_all(
            entries, *((places, "Testing") if calls and calls.stores.batches else (probes, None))
        )
        unfit = {number for number, at in probes if answers[number, at].left_out == _TOO_LONG}
        rest = [place for place in places if place[0] not in unfit and place not in answers]
        answers |= self._answer_all(entries, rest, "Testing" if rest else None)

        tested = list(entries)
        for number in ready:
            entry = entries[number]
            given = () if number in unfit else tuple(answers[number, at] for at in range(len(self._rows)))
            update = {"answers": given, "failure": _failure(entry.chosen(self.shortest.input).prompt, given)}
            tested[number] = entry._replace(sample=entry.sample.model_copy(update=update))
        return tested

    def _answer_all(
        self, entries: Sequence[MethodRun], places: list[tuple[int, int]], name: str | None
    ) -> dict[tuple[int, int], Answer]:
        answers = parallel_map(
            lambda at: self.answer(entries[at[0]], self._rows[at[1]]), places, self._concurrency, name
        )
        return dict(zip(places, answers, strict=True))

    def answer(self, entry: MethodRun, row: Row) -> Answer:
        """One graded reply."""
        prompt, guidelines, shots = entry.chosen(row.input)
        answer = partial(Answer, example=row.id, guidelines=guidelines, shots=shots)
        with stage(f"test {entry.name}", f"example {row.id}"):
            try:
                with watch() as replies, dspy.context(lm=entry.lm):
                    reply = self._solvers[entry.reasons](prompt=prompt, question=row.input).reply
            except ExampleError as error:
                return answer(left_out=_TOO_LONG if isinstance(error, TooLongError) else str(error))
            try:
                grade = self._grade(row.input, reply, row.label)
            except ExampleError as error:
                return answer(reply=reply, left_out=f"not graded: {error}")
        spend = Spend.of(replies)
        return answer(
            reply=reply,
            answer=grade.answer,
            correct=grade.correct,
            score=grade.score,
            input_tokens=spend.input_tokens or count_tokens(prompt) + count_tokens(row.input),
            output_tokens=spend.output_tokens or count_tokens(reply),
            cut_off=any(each.finish_reason == "length" for each in replies),
        )


def _failure(prompt: str, answers: Sequence[Answer]) -> str | None:
    """An accuracy on the minority of rows that happened to fit would mislead."""
    reasons = [answer.left_out for answer in answers if answer.left_out]
    if answers and 2 * len(reasons) <= len(answers):
        return None
    if 2 * reasons.count(_TOO_LONG) >= len(reasons):
        return f"its prompt of about {count_tokens(prompt):,} tokens does not fit the model's context with the question"
    return f"{len(reasons)} of {plural(len(answers), 'row')} were left out ({reasons[0]})"
