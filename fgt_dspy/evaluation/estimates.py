"""The calls that each method makes, for `learning.estimate` to price."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from fgt_dspy.agents.asking import is_plain_for
from fgt_dspy.data import Row
from fgt_dspy.evaluation.baselines import ape, leap, prompt_agent, shots
from fgt_dspy.evaluation.guidelines import leaves_of
from fgt_dspy.evaluation.methods import Methods, is_built_in, resolve_methods
from fgt_dspy.evaluation.running import check, rows_asked
from fgt_dspy.evaluation.scoring import CRITERIA
from fgt_dspy.evaluation.trial import Training, Trial
from fgt_dspy.learning.estimate import priced
from fgt_dspy.learning.lengths import ANSWER, FEEDBACK, GUIDELINE, GUIDELINES_A_ROW, GUIDELINES_AT_MOST
from fgt_dspy.learning.strategy import Calls
from fgt_dspy.learning.subject import Caller
from fgt_dspy.lm import Usage
from fgt_dspy.text import count_tokens
from fgt_dspy.tree_reduce import plan

# Assumed lengths, in tokens, of an agent's instructions, a prompt that a search has written, and a cheat sheet.
_FRAME, _WRITTEN, _SHEET = 250, 300, 1000
_BARE_ANSWER, _MARKS = 15, 20
_PROMPTS_MEASURED = 20
_SEARCHES = ("few-shot-cot", "leap", "ape", "prompt-agent", "gepa", "mipro")


class _Needs(NamedTuple):
    """The size of a method's prompt; its answers to training rows; its calls to the teacher, and their sizes."""

    prompt: float
    answers: int = 0
    lessons: int = 0
    reading: float = 0
    writing: float = _WRITTEN


def estimate_trial(trial: Trial, methods: Methods) -> Usage:
    """The calls of preparing and testing, leaving out FGT's learning and the preparation of the user's own methods.

    A search is counted at its budget, which it often does not use up.
    """
    training, calls = trial.training(), []
    needs = _needs(training)
    for method in check(trial, methods, importing=False):
        need, name = needs[method.name] if is_built_in(method) else _Needs(_WRITTEN), method.name
        reply = reply_tokens(method.reasons or trial.settings.process)
        marks = _MARKS if trial.confidence and name == "fgt" else 0
        by_question = name == "nearest" or (method.reuses and trial.guidebook and trial.guidebook.select)
        shared = count_tokens(trial.task) if by_question else need.prompt
        calls += [
            Calls(f"prepare {name}", need.answers, min(need.prompt, _WRITTEN), reply, runs=True),
            Calls(f"prepare {name}", need.lessons, _FRAME + need.reading, need.writing),
            Calls(f"test {name}", len(rows_asked(trial, name)), need.prompt, reply + marks, runs=True, shared=shared),
        ]
    return _priced(calls * trial.seeds, training, trial.test)


def _priced(calls: Sequence[Calls], training: Training, rows: Sequence[Row]) -> Usage:
    teacher = training.teacher or training.lm
    return priced(calls, [Caller(training.lm, 0)], teacher, rows, judged=training.metric == "judge")


def estimate_rounds(methods: Methods, *, judged: bool) -> int | None:
    """How many batches must follow one another, or None if that depends on how a method's search goes."""
    chosen = resolve_methods(methods)
    if not all(is_built_in(method) and method.name not in _SEARCHES for method in chosen):
        return None
    steps = [any(method.taught for method in chosen), True, judged]  # Prepare, answer, judge.
    return steps.count(True)


def estimate_rating(training: Training, limit: int, test: Sequence[Row] = ()) -> Usage:
    """The calls of `score` and, with `test` rows, of `check_ratings`."""
    if training.provenance:
        sizes = [len(level) for level in training.provenance.rounds[0].levels]
    else:
        sizes = [len(training.train), *map(len, plan(max(1, len(training.train)), training.settings.k))]
    teacher, style, needs = training.teacher or training.lm, training.settings.style, _needs(training)
    plain = is_plain_for(style, teacher)
    calls = (1 + sum(min(size, limit) for size in sizes)) * (len(CRITERIA) if plain else 1)
    reply = reply_tokens(training.settings.process)
    steps = [
        Calls("gather", 1, _FRAME + needs["direct-combine"].reading, needs["fgt"].prompt),
        Calls("score", calls, _FRAME + _WRITTEN, FEEDBACK),
        Calls("test rated prompts", 3 * len(test), _WRITTEN, reply, runs=True),
    ]
    return _priced(steps, training, test or training.train)


def reply_tokens(process: bool) -> int:
    """The assumed length of a reply, with its working or without."""
    return ANSWER if process else _BARE_ANSWER


def _needs(training: Training) -> dict[str, _Needs]:
    rows, task = len(training.train), count_tokens(training.task)
    source, held = map(len, training.halves())
    every = count_tokens(shots.many_shot(training))
    case = every / max(rows, 1) + ANSWER
    few = count_tokens(shots.few_shot(training)) if rows else task
    chains = 0 if training.worked else min(rows, shots.MOST_CHAIN_TRIES)
    worked = shots.SHOTS * case
    if training.worked:
        worked = count_tokens(shots.with_shots(training, training.task, training.worked))
    book, drafts = task + GUIDELINES_AT_MOST * GUIDELINE / 2, rows * GUIDELINES_A_ROW * GUIDELINE
    if training.guidebook:
        some = [row.input for row in training.train[:: 1 + rows // _PROMPTS_MEASURED]] or [""]
        book = fmean(count_tokens(training.guidebook.prompt_for(question)) for question in some)
    if training.provenance:
        drafts = sum(count_tokens(rule.text) for leaf in leaves_of(training.provenance) for rule in leaf.guidelines)
    mistakes = shots.SHOTS * leap.SAMPLES
    proposals, variants = ape.SUBSAMPLES * ape.PROPOSALS_A_SUBSAMPLE, ape.FINALISTS * ape.VARIANTS
    expansion = prompt_agent.MOST_BATCHES * prompt_agent.BATCH + prompt_agent.WIDTH * held
    return {
        "io": _Needs(task),
        "cot": _Needs(count_tokens(shots.cot(training))),
        "few-shot": _Needs(few),
        "few-shot-cot": _Needs(worked, chains),
        "many-shot": _Needs(every),
        "nearest": _Needs(task + (every - task) * min(1, shots.NEAREST_SHOTS / max(rows, 1))),
        "cheat-sheet": _Needs(task + _SHEET, 0, 1, every, _SHEET),
        "leap": _Needs(worked + _WRITTEN, chains + mistakes, mistakes + 1, case + ANSWER),
        "fgt": _Needs(book),
        "fgt-no-process": _Needs(book),
        "direct-combine": _Needs(book, 0, 1, drafts),
        "ape": _Needs(
            2 * GUIDELINE,
            proposals * min(held, ape.FIRST_ROWS) + (ape.FINALISTS + variants) * held,
            proposals + variants,
            ape.DEMOS * (case - ANSWER),
        ),
        "prompt-agent": _Needs(
            _WRITTEN,
            held + prompt_agent.MOST_EXPANSIONS * expansion,
            2 * prompt_agent.MOST_EXPANSIONS * prompt_agent.WIDTH,
            3 * case + 2 * _WRITTEN,
        ),
        # DSPy's `auto="light"`: GEPA's budget of metric calls, and MIPROv2's ten trials after four bootstraps.
        "gepa": _Needs(2 * _WRITTEN, 380 + 4 * held, 64, 3 * case + _WRITTEN),
        "mipro": _Needs(4 * case, 11 * held + 4 * min(source, shots.MOST_CHAIN_TRIES), 15, 10 * (case - ANSWER)),
    }
