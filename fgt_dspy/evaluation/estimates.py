"""The calls that each method makes, for `learning.estimate` to price. A search is counted at its budget."""

from collections.abc import Sequence
from typing import NamedTuple

from fgt_dspy.agents.asking import is_plain_for
from fgt_dspy.evaluation.baselines import ape, leap, prompt_agent, shots
from fgt_dspy.evaluation.methods import Methods, resolve_methods
from fgt_dspy.evaluation.running import check, rows_asked
from fgt_dspy.evaluation.scoring import CRITERIA
from fgt_dspy.evaluation.trial import Trial
from fgt_dspy.learning.estimate import priced
from fgt_dspy.learning.lengths import ANSWER, FEEDBACK, GUIDELINE, GUIDELINES_A_ROW, GUIDELINES_AT_MOST
from fgt_dspy.learning.strategy import Calls
from fgt_dspy.learning.subject import Caller
from fgt_dspy.lm import Usage
from fgt_dspy.text import count_tokens
from fgt_dspy.tree_reduce import plan

# Assumed lengths, in tokens, of an agent's instructions, a prompt that a search has written, and a cheat sheet.
_FRAME, _WRITTEN, _SHEET = 250, 300, 1000
_BARE_ANSWER = 15
_SEARCHES = ("few-shot-cot", "leap", "ape", "prompt-agent", "gepa", "mipro")


class _Needs(NamedTuple):
    """The size of a method's prompt; its answers to training rows; its calls to the teacher, and their sizes."""

    prompt: float
    answers: int = 0
    lessons: int = 0
    reading: float = 0
    writing: float = _WRITTEN


def estimate_trial(trial: Trial, methods: Methods) -> Usage:
    """The calls of preparing and testing, leaving out FGT's learning and the preparation of the user's own methods."""
    needs, calls = _needs(trial), []
    for method in check(trial, methods, importing=False):
        need, name = needs[method.name] if method.is_built_in else _Needs(_WRITTEN), method.name
        reply = reply_tokens(method.reasons or trial.settings.process)
        by_question = name == "nearest" or (method.reuses and trial.guidebook and trial.guidebook.select)
        shared = count_tokens(trial.task) if by_question else need.prompt
        calls += [
            Calls(f"prepare {name}", need.answers, min(need.prompt, _WRITTEN), reply, runs=True),
            Calls(f"prepare {name}", need.lessons, _FRAME + need.reading, need.writing),
            Calls(f"test {name}", len(rows_asked(trial, name)), need.prompt, reply, runs=True, shared=shared),
        ]
    return _priced(calls * trial.seeds, trial)


def estimate_rating(trial: Trial, limit: int) -> Usage:
    """The calls of `scoring.score`."""
    if trial.provenance:
        sizes = [len(level) for level in trial.provenance.rounds[0].levels]
    else:
        sizes = [len(trial.train), *map(len, plan(max(1, len(trial.train)), trial.settings.k))]
    merge, prompts = _needs(trial)["direct-combine"], 1 + sum(min(size, limit) for size in sizes)
    calls_a_prompt = len(CRITERIA) if is_plain_for(trial.settings.style, trial.teacher or trial.lm) else 1
    calls = [
        Calls("gather", 1, _FRAME + merge.reading, merge.prompt),
        Calls("score", prompts * calls_a_prompt, _FRAME + _WRITTEN, FEEDBACK),
        Calls("test rated prompts", 3 * len(trial.test), _WRITTEN, reply_tokens(trial.settings.process), runs=True),
    ]
    return _priced(calls, trial)


def estimate_rounds(methods: Methods, *, judged: bool) -> int | None:
    """How many batches must follow one another, or None if that depends on how a method's search goes."""
    chosen = resolve_methods(methods)
    if not all(method.is_built_in and method.name not in _SEARCHES for method in chosen):
        return None
    return [any(method.taught for method in chosen), True, judged].count(True)  # Prepare, answer, judge.


def reply_tokens(process: bool) -> int:
    """The assumed length of a reply, with its working or without."""
    return ANSWER if process else _BARE_ANSWER


def _priced(calls: Sequence[Calls], trial: Trial) -> Usage:
    teacher, judged = trial.teacher or trial.lm, trial.metric == "judge"
    return priced(calls, [Caller(trial.lm, 0)], teacher, trial.test or trial.train, judged=judged)


def _needs(trial: Trial) -> dict[str, _Needs]:
    rows, task, every = len(trial.train), count_tokens(trial.task), count_tokens(shots.many_shot(trial))
    source, held = map(len, trial.halves())
    shot = (every - task) / max(rows, 1)
    case = shot + ANSWER
    chains, worked = min(rows, shots.MOST_CHAIN_TRIES), task + shots.SHOTS * case
    if trial.worked:
        chains, worked = 0, count_tokens(shots.few_shot_cot(trial.training()))
    book, drafts = task + GUIDELINES_AT_MOST * GUIDELINE / 2, rows * GUIDELINES_A_ROW * GUIDELINE
    if trial.guidebook:
        book = count_tokens(trial.guidebook.prompt_for(trial.task))
    mistakes = shots.SHOTS * leap.SAMPLES
    proposals, variants = ape.SUBSAMPLES * ape.PROPOSALS_A_SUBSAMPLE, ape.FINALISTS * ape.VARIANTS
    selecting = proposals * min(held, ape.FIRST_ROWS) + (ape.FINALISTS + variants) * held
    revisions = prompt_agent.MOST_EXPANSIONS * prompt_agent.WIDTH
    drawn = prompt_agent.MOST_EXPANSIONS * prompt_agent.MOST_BATCHES * prompt_agent.BATCH
    return {
        "io": _Needs(task),
        "cot": _Needs(count_tokens(shots.cot(trial))),
        "few-shot": _Needs(task + shots.SHOTS * shot),
        "few-shot-cot": _Needs(worked, chains),
        "many-shot": _Needs(every),
        "nearest": _Needs(task + min(rows, shots.NEAREST_SHOTS) * shot),
        "cheat-sheet": _Needs(task + _SHEET, 0, 1, every, _SHEET),
        "leap": _Needs(worked + _WRITTEN, chains + mistakes, mistakes + 1, case + ANSWER),
        "fgt": _Needs(book),
        "fgt-no-process": _Needs(book),
        "direct-combine": _Needs(book, 0, 1, drafts),
        "ape": _Needs(2 * GUIDELINE, selecting, proposals + variants, ape.DEMOS * shot),
        "prompt-agent": _Needs(_WRITTEN, drawn + (1 + revisions) * held, 2 * revisions, 3 * case + 2 * _WRITTEN),
        # DSPy's `auto="light"`: GEPA's budget of metric calls, and MIPROv2's ten trials after four bootstraps.
        "gepa": _Needs(2 * _WRITTEN, 380 + 4 * held, 64, 3 * case + _WRITTEN),
        "mipro": _Needs(4 * case, 11 * held + 4 * min(source, shots.MOST_CHAIN_TRIES), 15, 10 * shot),
    }
