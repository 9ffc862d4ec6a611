"""Prepare each method's prompt, then answer and grade the test rows, with one model or with several to compare."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from statistics import fmean, median

import dspy

from fgt_dspy.agents import build_metric
from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.data import Row
from fgt_dspy.errors import (
    ExampleError,
    FGTError,
    InputError,
    ProviderError,
    RunError,
    TooLongError,
    TooManySkippedError,
)
from fgt_dspy.evaluation.methods import Method, Methods, resolve_methods
from fgt_dspy.evaluation.results import Answer, Choice, Evaluation, MethodResult, ModelResult, Option, Sample, Spend
from fgt_dspy.evaluation.trial import ByQuestion, Chosen, Training, Trial
from fgt_dspy.evaluation.verdicts import both_figures, conclude, measure_marks
from fgt_dspy.grading import load_metric
from fgt_dspy.guidebook.confidence import read_marks
from fgt_dspy.lm import Reply, current_session, price, session, stage, watch
from fgt_dspy.settings import Settings
from fgt_dspy.statistics import Paired, dollars, paired
from fgt_dspy.text import count_tokens, plural, shorten

_TOO_LONG = "the prompt does not fit the model's context with the question"
_LONG_PROMPT = 4000
_LESSON_STAGES = ("solve", "judge", "feedback", "guideline", "draft")


@dataclass
class _Entrant:
    """One method under one seed, and its answers so far."""

    name: str
    training: Training
    sample: Sample
    choose: Callable[[str], Chosen] | None = None
    answers: dict[int, Answer] = field(default_factory=dict)
    seconds: list[float] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.solver = self.training.solver(confidence=self.training.confidence and self.name == "fgt")


def evaluate(trial: Trial, methods: Methods = ("io", "fgt")) -> Evaluation:
    """Compare methods on a trial's test rows. A row that a method cannot answer counts against it.

    Args:
        methods: Names, functions from a `Training` to a prompt, or `Method`s.

    Example:
        print(evaluate(trial, ["io", "few-shot", "fgt"]).verdict)
    """
    return timed(trial, methods)[0]


def timed(trial: Trial, methods: Methods) -> tuple[Evaluation, dict[str, float | None]]:
    """The evaluation, and the median seconds that each method's answers took when they were live."""
    chosen = check(trial, methods)
    trainings = [trial.training(repeat) for repeat in range(trial.seeds)]
    with session() as calls:
        calls.check_price(trial.lm)
        if trial.teacher and (trial.guidebook is None or any(method.taught for method in chosen)):
            calls.check_price(trial.teacher)
        # One at a time, but as jobs, so that under a batch engine their calls share rounds.
        jobs = [(method, training) for training in trainings for method in chosen]
        entrants = parallel_map(lambda job: _prepare(*job), jobs, 1, "Preparing prompts")
        _test(trial, [each for each in entrants if each.sample.failure is None], probing=not calls.batching)
    samples = {method.name: [each.sample for each in entrants if each.name == method.name] for method in chosen}
    found = conclude(trial, samples, [note for training in trainings for note in training.notes])
    results = {name: _with_cost(result, trial) for name, result in found.methods.items()}
    marks = measure_marks(results["fgt"]) if trial.confidence and not results["fgt"].failure else None
    seconds = {name: [time for each in entrants if each.name == name for time in each.seconds] for name in samples}
    medians = {name: median(times) if times else None for name, times in seconds.items()}
    return found.updated(methods=results, confidence=marks), medians


def check(trial: Trial, methods: Methods, *, importing: bool = True) -> list[Method]:
    """The methods, or an `InputError` for anything that would stop one. A replay or an estimate imports no metric."""
    chosen, calls = resolve_methods(methods), current_session()
    for method in chosen:
        least = 1 if method.reuses and trial.guidebook is None else method.least_rows
        if len(trial.train) < least:
            raise InputError(f"{method.name} needs at least {plural(least, 'training row')}. Add rows, or drop it.")
    if not trial.test:
        raise InputError("There are no test rows. Give some that the guidelines were not learned from.")
    if len(trial.uncounted) == len(trial.test):
        raise InputError(
            f"All {len(trial.test):,} test rows were trained on, so they cannot show whether anything helps. "
            "Give rows that the run has not learned from, or learn with --holdout 0.25."
        )
    if trial.confidence and all(method.name != "fgt" for method in chosen):
        raise InputError("--confidence measures the marks of fgt. Add fgt to --methods.")
    build_metric(trial.metric)
    if importing and isinstance(trial.metric, str) and ":" in trial.metric and not (calls and calls.replaying):
        load_metric(trial.metric)
    return chosen


def rows_asked(trial: Trial, method: str) -> list[Row]:
    """The test rows that count. `fgt` also answers those that it learned from, which `diff --essential` may ask for."""
    spared = ("repeated",) if method == "fgt" else ("repeated", "learned from")
    return [row for row in trial.test if row.id not in trial.uncounted or trial.uncounted[row.id][1] not in spared]


def _prepare(method: Method, training: Training) -> _Entrant:
    """Have a method make its prompt, and count what that took, with its part of FGT's learning."""
    if method.reasons and not training.settings.process:
        training = replace(training, settings=Settings.of(training.settings, process=True))
    spend, failure, replies = Spend(), None, list[Reply]()
    try:
        stages = training.learned().spend if method.reuses else {}
        reused = stages.keys() - {"test"} if method.reuses == "guidebook" else stages.keys() & _LESSON_STAGES
        spend = sum((stages[name] for name in reused), spend)
        with stage(f"prepare {method.name}", ""), watch() as replies, dspy.context(lm=training.lm):
            made = method.prepare(training)
    except (ExampleError, TooManySkippedError) as error:
        made, failure = "", str(error).rstrip(".")
    except Exception as error:
        if isinstance(error, FGTError) or method.is_built_in:
            raise
        raise RunError(f"The method {method.name} raised {shorten(repr(error), 300)}. Fix it and run again.") from error
    prompt, choose = made if isinstance(made, ByQuestion) else (made, None)
    if failure is None and not (isinstance(prompt, str) and prompt.strip()):
        raise RunError(f"The method {method.name} returned {shorten(repr(prompt))}. Return the prompt, as text.")
    spend += Spend.of(replies)
    sample = Sample(seed=training.seed, prompt=prompt, by_question=bool(choose), preparation=spend, failure=failure)
    return _Entrant(method.name, training, sample, choose)


def _test(trial: Trial, entrants: Sequence[_Entrant], *, probing: bool) -> None:
    """Give each entrant's sample its answers. Every method's calls are made together."""
    if probing:
        # A long prompt is tried on the shortest row first, rather than be sent and refused once for every row.
        shortest = min(rows_asked(trial, "io"), key=lambda row: len(row.input))
        for each in entrants:
            if count_tokens(each.sample.prompt) > _LONG_PROMPT:
                each.answers[shortest.id] = _answer(trial, each, shortest)
                if each.answers[shortest.id].left_out == _TOO_LONG:
                    each.answers = {row.id: Answer(example=row.id, left_out=_TOO_LONG) for row in trial.test}
    jobs = [(each, row) for each in entrants for row in rows_asked(trial, each.name) if row.id not in each.answers]
    given = parallel_map(lambda job: _answer(trial, *job), jobs, trial.settings.concurrency, "Testing")
    for (each, row), answer in zip(jobs, given, strict=True):
        each.answers[row.id] = answer
    for each in entrants:
        each.sample = each.sample.updated(answers=tuple(each.answers[row.id] for row in rows_asked(trial, each.name)))


def _answer(trial: Trial, entrant: _Entrant, row: Row) -> Answer:
    prompt, guidelines, shots = entrant.choose(row.input) if entrant.choose else Chosen(entrant.sample.prompt)
    answer = Answer(example=row.id, guidelines=guidelines, shots=shots)
    try:
        with stage(f"test {entrant.name}", f"example {row.id}"):
            with watch() as replies, dspy.context(lm=entrant.training.lm):
                said = entrant.solver(prompt=prompt, question=row.input)
            answer = answer.updated(reply=said.reply, cut_off=said.cut_off)
            grade = trial.grade(row.input, said.graded, row.label)
    except ExampleError as error:
        reason = _TOO_LONG if isinstance(error, TooLongError) else str(error)
        return answer.updated(left_out=f"not graded: {error}" if answer.reply else reason)
    entrant.seconds += [reply.seconds for reply in replies if reply.seconds is not None]
    if entrant.solver.confidence and grade.answer is not None:
        listed = entrant.training.learned().guidebook.selected(row.input)
        answer = answer.updated(**read_marks(said.reply, listed)._asdict())
    spend = Spend.of(replies)
    return answer.updated(
        answer=grade.answer,
        correct=bool(grade.correct),
        score=float(grade.score),
        input_tokens=spend.input_tokens or count_tokens(prompt) + count_tokens(row.input),
        output_tokens=spend.output_tokens or count_tokens(said.reply),
    )


def _with_cost(result: MethodResult, trial: Trial) -> MethodResult:
    rate = trial.prices[trial.lm.model] if trial.lm.model in trial.prices else price(trial.lm)
    if rate is None or result.failure:
        return result
    given = [answer for answer in result.every_answer if not answer.left_out]
    read, written = fmean(each.input_tokens for each in given), fmean(each.output_tokens for each in given)
    return result.updated(cost_per_1000=round(rate.cost_of_calls(1000, read, written, count_tokens(result.prompt)), 9))


def trials_for(trial: Trial, others: Sequence[dspy.BaseLM]) -> list[Trial]:
    """The trial, then the same for each other model. The teacher stays, so that no model is its own judge."""
    return [trial, *(replace(trial, lm=lm, teacher=trial.teacher or trial.lm) for lm in others)]


def compare_models(trial: Trial, others: Sequence[dspy.BaseLM], methods: Methods, tolerance: float) -> Evaluation:
    """The trial's evaluation, with `models` and `choice`. A provider's error fails that model alone."""
    chosen, trials = check(trial, methods), trials_for(trial, others)

    def measure(each: Trial) -> tuple[Evaluation, ModelResult]:
        try:
            with session(isolated=True):
                found, seconds = timed(each, chosen)
        except ProviderError as error:
            failed = [Sample(seed=each.seed, failure="the model failed")]
            found = conclude(each, {method.name: failed for method in chosen}, [])
            return found, ModelResult(methods=found.methods, seconds={}, failure=str(error))
        return found, ModelResult(methods=found.methods, seconds=seconds, confidence=found.confidence)

    # One at a time, so that none slows another; but as jobs, so that under a batch engine they share rounds.
    measured = parallel_map(measure, trials, 1, "Models")
    first, models = measured[0][0], {found.model: result for found, result in measured}
    warnings = list(first.warnings)
    for found, result in measured:
        own = [result.failure] if result.failure else [each for each in found.warnings if each not in first.warnings]
        warnings += [f"{found.model}: {warning}" for warning in own]
    return first.updated(models=models, choice=choose(models, tolerance), warnings=tuple(warnings))


def choose(models: Mapping[str, ModelResult], tolerance: float) -> Choice | None:
    """The best option, and the cheapest that is shown to be within `tolerance` points of it."""
    results = {
        Option(model=model, method=method): result
        for model, each in models.items()
        for method, result in each.methods.items()
        if not result.failure
    }
    if not results:
        return None

    def described(option: Option) -> str:
        cost = f", {dollars(costs[option])} for 1,000 answers" if option in costs else ""
        return f"{option} ({results[option].accuracy:.1%}{cost})"

    def against_best(option: Option) -> Paired:
        """By accuracy or by score, whichever may have fallen further."""
        figures = both_figures(results[best].by_row, results[option].by_row).values()
        return min((paired(*sides) for sides in figures), key=lambda test: test.interval[0])

    costs = {option: result.cost_per_1000 for option, result in results.items() if result.cost_per_1000 is not None}
    ranked = sorted(results, key=lambda option: (costs.get(option, math.inf), -(results[option].score or 0)))
    best = max(ranked, key=lambda option: results[option].score or 0)
    tests = {option: against_best(option) for option in ranked if option in costs}
    cheapest = next((option for option, test in tests.items() if option == best or test.within(tolerance)), None)
    cheaper = takewhile(lambda option: option != cheapest, tests)
    needed = {option: tests[option].more_rows(tolerance) for option in cheaper}

    lines, within = [f"The best is {described(best)}."], f"shown to be within {tolerance:g} points of it"
    if cheapest == best:
        lines.append(f"Nothing cheaper is {within}.")
    elif cheapest:
        lines.append(f"The cheapest that is {within} is {described(cheapest)}: {tests[cheapest].points}.")
    for option, rows in needed.items():
        if rows:
            more = plural(rows, "more row")
            lines.append(f"{described(option)} may be, at {tests[option].points}: about {more} would tell.")
    for model in dict.fromkeys(option.model for option in results if option not in costs):
        lines.append(f"{model} has no known price, so it is not ranked by cost. Add --price {model}=IN/OUT.")
    more_rows = min(filter(None, needed.values()), default=None)
    return Choice(best=best, cheapest=cheapest, tolerance=tolerance, more_rows=more_rows, verdict="\n".join(lines))
