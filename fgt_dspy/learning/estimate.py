"""What learning will take, worked out with no call. The strategy says which calls it makes, and this prices them."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean

import dspy

from fgt_dspy import signatures
from fgt_dspy.data import Row
from fgt_dspy.learning import check, lengths, revising
from fgt_dspy.learning.gathering import merges_for
from fgt_dspy.learning.lengths import ANSWER, GUIDELINE
from fgt_dspy.learning.paging import MOST_RUN, deal, page_size, set_aside, shown
from fgt_dspy.learning.strategy import Agents, Calls, choose_strategy, strategy_named
from fgt_dspy.learning.subject import Caller
from fgt_dspy.learning.trial import MOST_TRIED_BY_QUESTION, trial_size
from fgt_dspy.lm import StageUsage, Totals, Usage, price
from fgt_dspy.settings import Settings
from fgt_dspy.text import count_tokens
from fgt_dspy.tree_reduce import plan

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
    calls.append(Calls("validate", held * max(5, 3 + settings.rounds), listed, runs=True, waves=2 + settings.rounds))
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


def estimate_pages(
    agents: Agents, rows: Sequence[Row], labelled: bool, trace: float, *, checked: bool
) -> Iterator[Calls]:
    """The calls of `pages`. Rows are dealt as they would be, to count the pages."""
    settings, size = agents.settings, page_size(agents, "")
    classes = labelled and len({row.label for row in rows}) <= len(rows) / 2
    aside = set_aside(rows, classes, settings.seed) if checked else []
    held = {row.id for row in aside}
    rest = [row for row in rows if row.id not in held][: None if labelled else MOST_RUN]
    ran = 0 if labelled else round(lengths.ANSWER + trace / 4)
    tokens = {row.id: lengths.on_a_page(shown(row, None, agents.prompts)) + ran for row in rows}
    labels = len({row.label for row in rows}) if classes else 0
    count = min(len(rest), max(lengths.GUIDELINES_AT_MOST, labels))
    listed = count * lengths.GUIDELINE

    def reading(stage: str, signature: type, some: Sequence[Row], beside: int, written: float) -> Calls:
        room = min(size.tokens, max(size.tokens // 3, (size.with_guidelines or math.inf) - beside))
        pages = len(deal(some, size._replace(tokens=int(room)), lambda row: tokens[row.id], classes)) if some else 0
        on_a_page = sum(tokens[row.id] for row in some) / max(1, pages)
        return Calls(stage, pages, lengths.of_signature(signature) + beside + on_a_page, written)

    written = min(count, size.labels, size.rows or count) * lengths.CITING_GUIDELINE
    yield Calls("solve", 0 if labelled else len(rest), 0, runs=True)
    drafts = reading("draft", signatures.pages.Draft, rest, 0, lengths.DRAWING + written)
    yield drafts
    parts = 2 ** math.ceil(math.log2(max(1, labels / size.labels, settings.k * listed / size.tokens)))
    for level in plan(max(1, int(drafts.number)), settings.k):
        read = lengths.of_signature(signatures.pages.MergeDrafts) + max(map(len, level)) * written / parts
        yield Calls("gather", parts * sum(len(window) > 1 for window in level), read, written)
    if labelled and not agents.pages.plain:
        yield reading("audit", signatures.pages.Audit, rest, listed, lengths.DRAWING)
    yield Calls("trial", trial_size(len(rest)), listed, runs=True)
    yield Calls(
        "trial",
        min(trial_size(len(rest)), MOST_TRIED_BY_QUESTION) if labelled else 0,
        3 * lengths.GUIDELINE,
        runs=True,
        chance=0.2,
    )
    if not agents.pages.plain:
        cases = min(size.tokens, 3 * min(revising.MOST_SHOWN, len(rest) / 3) * fmean(tokens.values()))
        read = lengths.of_signature(signatures.pages.Revise) + listed + cases
        yield Calls("revise", 1, read, 3 * lengths.DRAWING, chance=0.5)
        yield Calls("trial", 2 * min(revising.MOST_TESTED, len(rest) // 2), listed, runs=True, chance=0.2)
    if aside:
        early = check.first_look(len(aside))
        yield Calls("check", len(aside) + early, listed, runs=True)
        yield Calls("check", len(aside) - early, 0, runs=True, chance=0.5)
        yield reading("finish", signatures.pages.Finish, aside, listed, lengths.DRAWING)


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
