"""What learning will take, worked out with no call. The strategy says which calls it makes, and this prices them.

FGT(task).estimate(examples).total    # calls, tokens and cost
"""

from collections.abc import Sequence
from statistics import fmean

import dspy

from fgt_dspy import signatures
from fgt_dspy.data import Row
from fgt_dspy.learning import lengths
from fgt_dspy.learning.driver import choose_strategy
from fgt_dspy.learning.gathering import merges_for
from fgt_dspy.learning.lengths import ANSWER, GUIDELINE
from fgt_dspy.learning.strategy import Agents, Calls, strategy_named
from fgt_dspy.learning.subject import Caller
from fgt_dspy.learning.validation import estimate_validation
from fgt_dspy.lm import StageUsage, Totals, Usage, price
from fgt_dspy.settings import Settings
from fgt_dspy.text import count_tokens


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
    strategy = strategy_named(choose_strategy(agents, settings, len(rows)))(agents, settings)
    once = list(strategy.estimate(rows, labelled=not several and all(row.label for row in rows), trace=trace))
    listed = max(
        [lengths.GUIDELINES_A_ROW * GUIDELINE, *(each.written for each in once if each.stage in ("gather", "draft"))]
    )
    merges = merges_for(settings, earlier + lengths.GUIDELINES_A_ROW * len(rows) * settings.rounds)
    merge = Calls("gather", merges, lengths.of_signature(signatures.gather.Merge) + 2 * listed, listed)
    calls = [
        *once * settings.rounds,
        *[merge] * (settings.rounds - 1 + bool(earlier)),
        estimate_validation(held, settings.rounds, listed),
    ]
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
    asked = question + count_tokens(signatures.phrase("solver.answer_format"))
    usage = Usage()
    for each in calls:
        for caller in callers:
            if each.runs:
                read = caller.task + asked + each.read * caller.taught
                usage += stage_of(each.stage, caller.lm, round(each.number * caller.calls), read, ANSWER)
            elif caller.taught:
                usage += stage_of(each.stage, teacher, round(each.number), caller.task + each.read, each.written)
    runs = round(sum(each.number for each in calls if each.runs)) * judged
    return usage + stage_of(
        "judge", teacher, runs, lengths.of_signature(signatures.feedback.Judge) + question + ANSWER, 50
    )
