"""What learning will take, worked out with no call. The strategy says which calls it makes, and this prices them.

FGT(task).estimate(examples).total    # calls, tokens and cost
"""

from collections.abc import Sequence
from statistics import fmean

import dspy

from fgt_dspy import signatures
from fgt_dspy.data import Row
from fgt_dspy.learning import check, lengths
from fgt_dspy.learning.driver import choose_strategy
from fgt_dspy.learning.gathering import merges_for
from fgt_dspy.learning.lengths import ANSWER, GUIDELINE
from fgt_dspy.learning.strategy import Agents, Calls, strategy_named
from fgt_dspy.learning.subject import Caller
from fgt_dspy.learning.validation import estimate_validation
from fgt_dspy.lm import StageUsage, Totals, Usage, price
from fgt_dspy.settings import Settings
from fgt_dspy.text import count_tokens

_VERDICT = 50


def stage_of(name: str, lm: dspy.BaseLM, calls: int, read: float, written: float, shared: float = 0) -> Usage:
    """The usage of `calls` calls that each read and write this many tokens, of which all read the same `shared`."""
    rate = price(lm)
    cost = round(rate.cost_of_calls(calls, read, written, shared), 6) if rate else None
    tally = Totals(calls=calls, input_tokens=round(calls * read), output_tokens=round(calls * written), cost=cost)
    return Usage(stages={name: StageUsage(live=tally)} if calls else {})


def expected_calls(
    callers: Sequence[Caller],
    agents: Agents,
    settings: Settings,
    rows: Sequence[Row],
    held: int,
    test: int = 0,
    earlier: int = 0,
) -> list[Calls]:
    """The calls of learning from `rows`, validating on `held` rows and testing on `test` rows, for each part.

    `earlier` is the number of guidelines that learning adds to.
    """
    several = len(callers) > 1
    trace = fmean(map(lengths.of_row, rows)) + ANSWER * sum(each.calls for each in callers) if several else 0
    strategy = strategy_named(choose_strategy(agents, len(rows)))(agents, settings, validated=bool(held))
    once = list(strategy.estimate(rows, labelled=not several and all(row.label for row in rows), trace=trace))
    listed = max(
        [lengths.GUIDELINES_A_ROW * GUIDELINE, *(each.written for each in once if each.stage in ("gather", "draft"))]
    )
    merges = merges_for(settings, earlier + lengths.GUIDELINES_A_ROW * len(rows) * settings.rounds)
    merge = Calls("gather", merges, lengths.of_signature(signatures.gather.Merge) + 2 * listed, listed)
    ending = [each for each in once if each.stage in ("check", "finish")]
    calls = [each for each in once if each not in ending] * settings.rounds
    calls += [merge] * (settings.rounds - 1 + bool(earlier))
    calls.append(estimate_validation(held, settings.rounds, listed))
    if settings.check and not held and not ending:
        checked = min(len(rows), check.MOST_CALLS_ON_TRAINING_ROWS)
        answered = any(each.stage == "solve" and each.number for each in once)
        calls.append(Calls("check", checked if answered else 2 * checked, listed, runs=True))
    if settings.check and not agents.pages.plain:
        # The call that reads the rows set aside proofreads too, unless its reply fails to.
        read = lengths.of_signature(signatures.proofreading.Proofread) + listed
        ending.append(Calls("proofread", 1, read, GUIDELINE, waves=0 if ending else 1, chance=0 if ending else 1))
    calls += ending
    test += test // 2 if earlier else 0  # The starting guidebook answers them too.
    return [each for each in (*calls, Calls("test", 2 * test, listed / 2, runs=True)) if each.number]


def priced(
    calls: Sequence[Calls],
    callers: Sequence[Caller],
    teacher: dspy.BaseLM,
    rows: Sequence[Row],
    *,
    judged: bool = False,
) -> Usage:
    """The usage of these calls with an empty cache and no bad reply. With `judged`, a model grades each run."""
    question = fmean(map(lengths.of_row, rows))
    asked = question + count_tokens(signatures.built_in().phrase("solver.answer_format"))
    usage = Usage()
    for each in calls:
        for caller in callers:
            if each.runs:
                prompt = caller.task + (each.read if caller.taught else 0)
                sizes = (prompt + asked, each.written or ANSWER, prompt if each.shared is None else each.shared)
                number, lm = each.number * caller.calls, caller.lm
            elif caller.taught:
                sizes, number, lm = (caller.task + each.read, each.written, 0), each.number, teacher
            else:
                continue
            usage += stage_of(each.stage, lm, round(number), *(size * each.chance for size in sizes))
    runs = round(sum(each.number for each in calls if each.runs)) if judged else 0
    read = lengths.of_signature(signatures.feedback.Judge) + question + ANSWER
    return usage + stage_of("judge", teacher, runs, read, _VERDICT)
