"""The paper's five-criteria ratings for each level of the tree (Table 5), and their link to accuracy (Figure 8)."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import dspy

from fgt_dspy import signatures
from fgt_dspy.agents.asking import ask, is_plain_for
from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.errors import BadReplyError, ExampleError, InputError, ReplyFault
from fgt_dspy.evaluation.guidelines import combined
from fgt_dspy.evaluation.methods import Method
from fgt_dspy.evaluation.results import Figures
from fgt_dspy.evaluation.running import evaluate
from fgt_dspy.evaluation.trial import Training, Trial
from fgt_dspy.guidebook import Provenance
from fgt_dspy.guidebook.guideline import Frozen
from fgt_dspy.lm import session, stage
from fgt_dspy.statistics import pearson
from fgt_dspy.text import plural

CRITERIA = ("adherence", "generality", "comprehensiveness", "logic", "correctness")
DIRECT = "direct combine"
MOST_A_LEVEL = 100

_RATING = re.compile(
    r"(?:[a-z* ]+:)?[\s*\"'(\[]*(\d{1,3}(?:\.\d+)?)(?:\s*(?:/|out of)\s*(\d{1,3}))?(?![-–.]?\d)", re.IGNORECASE
)


class Rating(Frozen):
    level: str
    """"before gather", "gather level 1" and so on, or "direct combine"."""
    prompt: str
    criteria: dict[str, float]
    """Each from 0 to 100. Empty if the model gave no usable rating."""
    mean: float | None


class Level(Frozen):
    name: str
    prompts: int
    criteria: dict[str, float]
    mean: float | None


class Tested(Frozen):
    position: str
    """"lowest", "middle" or "highest"."""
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
    return levels | {DIRECT: [direct.prompt] if direct.guidelines else []}


def score(training: Training, limit: int = MOST_A_LEVEL) -> Scores:
    with session():
        levels = _prompts(training, limit)
        jobs = [(name, prompt) for name, prompts in levels.items() for prompt in prompts]
        with stage("score"), dspy.context(lm=training.teacher or training.lm):
            ratings = parallel_map(lambda job: _rate(training, *job), jobs, training.settings.concurrency, "Rating")
    warnings = list(training.notes) if jobs else ["No example gave a guideline, so there is nothing to rate."]
    unrated = sum(rating.mean is None for rating in ratings)
    if unrated:
        warnings.append(f"No usable rating for {unrated:,} of {plural(len(jobs), 'prompt')}. Try a stronger --teacher.")
    summed = tuple(_level(name, [each for each in ratings if each.level == name and each.criteria]) for name in levels)
    return Scores(levels=summed, ratings=tuple(ratings), warnings=tuple(warnings))


def check_ratings(trial: Trial, scores: Scores) -> Scores:
    """`scores`, with the accuracy of the lowest, middle and highest rated prompts on the trial's test rows."""
    distinct = {rating.prompt: rating for rating in reversed(scores.ratings) if rating.mean is not None}
    ranked = sorted(distinct.values(), key=lambda rating: (rating.mean, rating.prompt))
    if len(ranked) < 2:
        return scores.updated(warnings=(*scores.warnings, "Too few prompts were rated to test any."))
    middle = {"middle": ranked[len(ranked) // 2]} if len(ranked) > 2 else {}
    chosen = {"lowest": ranked[0], **middle, "highest": ranked[-1]}
    evaluation = evaluate(trial, [_fixed(position, rating.prompt) for position, rating in chosen.items()])
    tested = [
        Tested(position=name, level=chosen[name].level, rating=chosen[name].mean or 0, **dict(result))
        for name, result in evaluation.methods.items()
        if result.failure is None
    ]
    correlation = pearson([each.rating for each in tested], [each.accuracy for each in tested])
    warnings = (*scores.warnings, *evaluation.warnings)
    return scores.updated(tested=tuple(tested), correlation=correlation, warnings=warnings)


def _fixed(name: str, prompt: str) -> Method:
    return Method(name, lambda _: prompt)


def _rate(training: Training, level: str, prompt: str) -> Rating:
    """The rater is not told the level."""
    prompts = training.prompts
    words: dict[str, Any] = {"prompts": prompts, "language": training.settings.language, "prompt": prompt}

    def one(criterion: str) -> float:
        rate, asked = prompts.predictor(signatures.scorer.RateOne), prompts.phrase(f"scorer.{criterion}")
        return ask(rate, lambda said: read_rating(said.rating), plain=True, **words, criterion=asked)

    def read(said: dspy.Prediction) -> dict[str, float]:
        return {name: read_rating(said[name]) for name in CRITERIA}

    try:
        if is_plain_for(training.settings.style, training.teacher or training.lm):
            criteria = {name: one(name) for name in CRITERIA}
        else:
            criteria = ask(prompts.predictor(signatures.scorer.Rate), read, task=training.task, **words)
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
