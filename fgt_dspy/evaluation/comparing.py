"""Put the same rows to several models, and find the cheapest that is good enough."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

import dspy

from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.errors import ProviderError
from fgt_dspy.evaluation.methods import Methods
from fgt_dspy.evaluation.results import Choice, Evaluation, ModelResult, Option, Sample
from fgt_dspy.evaluation.running import check, timed
from fgt_dspy.evaluation.trial import Trial
from fgt_dspy.evaluation.verdicts import both_figures, conclude
from fgt_dspy.lm import session
from fgt_dspy.statistics import Paired, dollars, paired
from fgt_dspy.text import plural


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
