"""Put the same rows to several models, and find the cheapest that is good enough.

print(compare_models(trial, [dspy.LM("anthropic/claude-haiku-5-5")]).choice.verdict)
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import dspy

from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.errors import InputError, ProviderError
from fgt_dspy.evaluation.methods import Methods
from fgt_dspy.evaluation.results import Choice, Evaluation, MethodResult, ModelResult, Option, Rival, Sample
from fgt_dspy.evaluation.running import check, timed
from fgt_dspy.evaluation.trial import Trial
from fgt_dspy.evaluation.verdicts import conclude, pair
from fgt_dspy.lm import session
from fgt_dspy.statistics import TOLERANCE, check_tolerance, dollars
from fgt_dspy.text import plural


def trials_for(trial: Trial, others: Sequence[dspy.BaseLM]) -> list[Trial]:
    """The trial, then the same for each other model. The teacher stays, so that no model is its own judge."""
    names = [lm.model for lm in (trial.lm, *others)]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"{name} is named twice. Give --compare each model but {trial.lm.model} once.")
    return [trial, *(replace(trial, lm=lm, teacher=trial.teacher or trial.lm) for lm in others)]


def compare_models(
    trial: Trial, others: Sequence[dspy.BaseLM], methods: Methods = ("io", "fgt"), tolerance: float = TOLERANCE
) -> Evaluation:
    """The trial's evaluation, with `models` and `choice`. A provider's error fails that model alone."""
    chosen, trials = check(trial, methods), trials_for(trial, others)
    check_tolerance(tolerance)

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
    return first.model_copy(update={"models": models, "choice": choose(models, tolerance), "warnings": tuple(warnings)})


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

    def cost(option: Option) -> float:
        known = results[option].cost_per_1000
        return math.inf if known is None else known

    by_cost = sorted(results, key=lambda option: (cost(option), -(results[option].score or 0)))
    best = max(by_cost, key=lambda option: results[option].score or 0)
    cheapest, rivals = None, []
    for option in (each for each in by_cost if cost(each) < math.inf):
        test = pair(results[best], results[option])
        if option == best or test.within(tolerance):
            cheapest = option
            break
        rivals.append(Rival(**dict(option), against_best=test, more_rows=test.more_rows(tolerance)))
    choice = Choice(best=best, cheapest=cheapest, tolerance=tolerance, rivals=tuple(rivals), verdict="")
    return choice.model_copy(update={"verdict": "\n".join(_verdict(choice, results))})


def _verdict(choice: Choice, results: Mapping[Option, MethodResult]) -> list[str]:
    def described(option: Option) -> str:
        result = results[Option(model=option.model, method=option.method)]
        cost = "" if result.cost_per_1000 is None else f", {dollars(result.cost_per_1000)} for 1,000 answers"
        return f"{option} ({result.accuracy:.1%}{cost})"

    within = f"within {choice.tolerance:g} points of it"
    lines = [f"The best is {described(choice.best)}."]
    if choice.cheapest == choice.best:
        lines.append(f"Nothing cheaper is shown to be {within}.")
    elif choice.cheapest:
        test = pair(results[choice.best], results[choice.cheapest])
        lines.append(f"The cheapest that is shown to be {within} is {described(choice.cheapest)}: {test.points}.")
    lines += [
        f"{described(rival)} may be, at {rival.against_best.points}: that would take about "
        f"{plural(rival.more_rows, 'more row')} to show."
        for rival in choice.rivals
        if rival.more_rows
    ]
    unpriced = dict.fromkeys(option.model for option, result in results.items() if result.cost_per_1000 is None)
    lines += [
        f"{model} has no known price, so it is not ranked by cost. Add --price {model}=IN/OUT." for model in unpriced
    ]
    return lines
