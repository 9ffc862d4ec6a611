"""The paper's five-criteria ratings for each level of the tree (Table 5), and their link to accuracy (Figure 8)."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import dspy

from fgt_dspy import signatures
from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.errors import BadReplyError, ExampleError, InputError, ReplyFault
from fgt_dspy.evaluation.methods import Method, combined
from fgt_dspy.evaluation.results import Figures
from fgt_dspy.evaluation.running import evaluate
from fgt_dspy.evaluation.trial import Training, Trial
from fgt_dspy.guidebook import Provenance
from fgt_dspy.guidebook.guideline import Frozen
from fgt_dspy.lm import session, stage
from fgt_dspy.statistics import pearson

CRITERIA = ("adherence", "generality", "comprehensiveness", "logic", "correctness")
MOST_A_LEVEL = 100

_RATING = re.compile(
    r"(?:[a-z* ]+:)?[\s*\"'(\[]*(\d{1,3}(?:\.\d+)?)(?:\s*(?:/|out of)\s*(\d{1,3}))?(?![-–.]?\d)", re.IGNORECASE
)


class Rating(Frozen):
    level: str  # "before gather", "gather level 1" and so on, or "direct combine".
    prompt: str
    criteria: dict[str, float]  # Each from 0 to 100. Empty if the model gave no usable rating.
    mean: float | None

    def prepare(self, _: Training) -> str:
        return self.prompt


class Level(Frozen):
    name: str
    prompts: int
    criteria: dict[str, float]
    mean: float | None


class Tested(Frozen):
    position: str  # "lowest", "middle" or "highest".
    level: str
    rating: float
    n: int
    accuracy: float
    interval: tuple[float, float]


class Scores(Figures, Frozen):
    levels: tuple[Level, ...]
    ratings: tuple[Rating, ...]
    tested: tuple[Tested, ...] = ()
    correlation: float | None = None
    """Pearson's, between rating and accuracy in `tested`. None if either never varies."""
    warnings: tuple[str, ...] = ()

    def summary(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude={"ratings"})

    def _caption(self) -> str:
        return "A model's ratings, from 0 to 100. They are not accuracy."

    def _records(self) -> list[dict[str, Any]]:
        return [
            {"level": each.name, "prompts": each.prompts, **each.criteria, "mean": each.mean} for each in self.levels
        ]


def score(trial: Trial, limit: int = MOST_A_LEVEL) -> Scores:
    """Rate the tree's prompts and, if the trial has test rows, test the lowest, middle and highest rated."""
    training = trial.training()
    with session():
        levels = _prompts(training, limit)
        jobs = [(name, prompt) for name, prompts in levels.items() for prompt in prompts]
        with stage("score"), dspy.context(lm=trial.teacher or trial.lm):
            ratings = parallel_map(lambda job: _rate(training, *job), jobs, trial.settings.concurrency, "Rating")
    rated, warnings = [rating for rating in ratings if rating.criteria], training.notes
    if not jobs:
        warnings.append("No example gave a guideline, so there is nothing to rate.")
    if len(rated) < len(jobs):
        warnings.append(f"No usable rating for {len(jobs) - len(rated):,} of {len(jobs):,}. Try a stronger --teacher.")
    tested = _test(trial, rated, warnings) if trial.test else []
    return Scores(
        levels=tuple(_level(name, [each for each in rated if each.level == name]) for name in levels),
        ratings=tuple(ratings),
        tested=tuple(tested),
        correlation=pearson([each.rating for each in tested], [each.accuracy for each in tested]),
        warnings=tuple(warnings),
    )


def _prompts(training: Training, limit: int) -> dict[str, list[str]]:
    """Of the first round's tree, the prompts of a seeded sample of each level's nodes; and of one direct merge."""
    book, provenance, _ = training.learned()
    if not provenance or not provenance.rounds:
        raise InputError("Rating the tree needs the guidebook's provenance. Give provenance=, or no guidebook.")
    levels = {}
    for height, nodes in enumerate(provenance.rounds[0].levels):
        chosen = training.shuffled([node for node in nodes if node.guidelines], "score")[:limit]
        name = f"gather level {height}" if height else "before gather"
        levels[name] = [book.replace(guidelines=node.guidelines).prompt for node in chosen]
    direct = combined(replace(training, guidebook=book, provenance=Provenance(rounds=provenance.rounds[:1])))
    return levels | {"direct combine": [direct.prompt] if direct.guidelines else []}


def _test(trial: Trial, rated: Sequence[Rating], warnings: list[str]) -> list[Tested]:
    distinct = {rating.prompt: rating for rating in reversed(rated)}
    ranked = sorted(distinct.values(), key=lambda rating: (rating.mean, rating.prompt))
    if len(ranked) < 2:
        warnings.append("Too few prompts were rated to test any.")
        return []
    middle = {"middle": ranked[len(ranked) // 2]} if len(ranked) > 2 else {}
    chosen = {"lowest": ranked[0], **middle, "highest": ranked[-1]}
    evaluation = evaluate(trial, [Method(position, rating.prepare) for position, rating in chosen.items()])
    warnings += evaluation.warnings
    return [
        Tested(position=name, level=chosen[name].level, rating=chosen[name].mean or 0, **dict(result))
        for name, result in evaluation.methods.items()
        if result.failure is None
    ]


def _rate(training: Training, level: str, prompt: str) -> Rating:
    """The rater is not told the level."""
    agent, prompts = training.agent(), training.prompts
    rate, rate_one = prompts.predictor(signatures.scorer.Rate), prompts.predictor(signatures.scorer.RateOne)

    def one(criterion: str) -> float:
        asked = prompts.phrase(f"scorer.{criterion}")
        return agent.ask(rate_one, lambda said: read_rating(said.rating), plain=True, prompt=prompt, criterion=asked)

    def every(said: dspy.Prediction) -> dict[str, float]:
        return {name: read_rating(said[name]) for name in CRITERIA}

    try:
        if agent.is_plain(rate):
            criteria = {name: one(name) for name in CRITERIA}
        else:
            criteria = agent.ask(rate, every, task=training.task, prompt=prompt)
    except ExampleError:
        return Rating(level=level, prompt=prompt, criteria={}, mean=None)
    return Rating(level=level, prompt=prompt, criteria=criteria, mean=fmean(criteria.values()))


def read_rating(text: str) -> float:
    """The number that opens a reply. "8/10" is 80, and "0-100" is no rating."""
    found = _RATING.match(text.strip())
    scale = int(found[2] or 100) if found else 0
    if not found or not scale or float(found[1]) > scale:
        raise BadReplyError("not a number from 0 to 100", ReplyFault.NO_RATING)
    return 100 * float(found[1]) / scale


def _level(name: str, rated: Sequence[Rating]) -> Level:
    criteria = {each: fmean(rating.criteria[each] for rating in rated) for each in CRITERIA} if rated else {}
    return Level(name=name, prompts=len(rated), criteria=criteria, mean=fmean(criteria.values()) if rated else None)
