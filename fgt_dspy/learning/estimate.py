"""What learning will take, worked out with no call. The strategy says which calls it makes, and this prices them."""

from collections.abc import Iterator, Sequence
from itertools import product
from statistics import fmean

import dspy

from fgt_dspy import signatures
from fgt_dspy.data import Row
from fgt_dspy.learning import check, lengths, revising
from fgt_dspy.learning.gathering import merges_for, pieces_by_halving
from fgt_dspy.learning.lengths import ANSWER, DRAWING, GUIDELINE, GUIDELINES_A_ROW
from fgt_dspy.learning.paging import MOST_RUN, deal, page_size, set_aside, shown
from fgt_dspy.learning.strategy import Agents, Calls, choose_strategy, strategy_named
from fgt_dspy.learning.subject import Caller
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
    is_one_step = len(callers) == 1
    trace = 0 if is_one_step else fmean(map(lengths.of_row, rows)) + ANSWER * sum(each.calls for each in callers)
    strategy = strategy_named(choose_strategy(agents, len(rows)))(agents, settings, validated=bool(held))
    planned = list(strategy.estimate(rows, labelled=is_one_step and all(row.label for row in rows), trace=trace))
    a_round = [each for each in planned if each.stage not in ("check", "finish")]
    own_check = [each for each in planned if each not in a_round]
    lists = [each.written for each in a_round if each.stage in ("gather", "draft")]
    listed = max([GUIDELINES_A_ROW * GUIDELINE, *lists])

    merges = merges_for(settings, earlier + GUIDELINES_A_ROW * len(rows) * settings.rounds)
    with_earlier = Calls("gather", merges, lengths.of_signature(signatures.gather.Merge) + 2 * listed, listed)
    calls = a_round * settings.rounds + [with_earlier] * (settings.rounds if earlier else settings.rounds - 1)
    calls.append(Calls("validate", held * max(5, 3 + settings.rounds), listed, runs=True, waves=2 + settings.rounds))
    calls += own_check
    if settings.check and not held and not own_check:
        checked = min(len(rows), check.MOST_CALLS_ON_TRAINING_ROWS)
        has_first_answers = any(each.stage == "solve" and each.number for each in a_round)
        calls.append(Calls("check", checked if has_first_answers else 2 * checked, listed, runs=True))
    if settings.check and not agents.pages.plain:
        read = lengths.of_signature(signatures.proofreading.Proofread) + listed
        proofreading = Calls("proofread", 1, read, GUIDELINE)
        # The call that reads the rows set aside proofreads too, unless its reply fails to.
        calls.append(proofreading._replace(waves=0, chance=0) if own_check else proofreading)
    if earlier:
        test += test // 2  # The starting guidebook answers them too.
    calls.append(Calls("test", 2 * test, listed / 2, runs=True))
    return [each for each in calls if each.number]


def estimate_pages(
    agents: Agents, rows: Sequence[Row], labelled: bool, trace: float, *, checked: bool
) -> Iterator[Calls]:
    """The calls of `pages`. Rows are dealt as they would be, to count the pages."""
    settings, size, plain = agents.settings, page_size(agents, ""), agents.pages.plain
    labels = len({row.label for row in rows})
    classes = labels if labelled and labels <= len(rows) / 2 else 0
    aside = set_aside(rows, bool(classes), settings.seed) if checked else []
    held = {row.id for row in aside}
    rest, working = [row for row in rows if row.id not in held], 0
    if not labelled:  # Each row is run first, and shown with its reply. About one in four fails, and has its trace.
        rest, working = rest[:MOST_RUN], round(ANSWER + trace / 4)
        yield Calls("solve", len(rest), 0, runs=True)
    tokens = {row.id: lengths.on_a_page(shown(row, None, agents.prompts)) + working for row in rows}
    guidelines = min(len(rest), max(lengths.GUIDELINES_AT_MOST, classes))
    listed = guidelines * GUIDELINE
    a_draft = min(guidelines, size.labels, size.rows or guidelines) * lengths.CITING_GUIDELINE

    def reading(stage: str, signature: type, some: Sequence[Row], beside: int, written: float) -> Calls:
        room = size.tokens
        if size.with_guidelines:  # The rows keep at least a third of a page.
            room = min(room, max(room // 3, size.with_guidelines - beside))
        pages = len(deal(some, size._replace(tokens=room), lambda row: tokens[row.id], bool(classes)))
        on_a_page = sum(tokens[row.id] for row in some) / pages
        return Calls(stage, pages, lengths.of_signature(signature) + beside + on_a_page, written)

    drafts = reading("draft", signatures.pages.Draft, rest, 0, DRAWING + a_draft)
    yield drafts
    pieces = pieces_by_halving(max(classes / size.labels, settings.k * listed / size.tokens))
    for level in plan(int(drafts.number), settings.k):
        read = lengths.of_signature(signatures.pages.MergeDrafts) + len(level[0]) * a_draft / pieces
        yield Calls("gather", pieces * sum(len(window) > 1 for window in level), read, a_draft)
    if labelled and not plain:
        yield reading("audit", signatures.pages.Audit, rest, listed, DRAWING)
    tried = revising.trial_size(len(rest))
    yield Calls("trial", tried, listed, runs=True)
    if labelled:
        yield Calls(
            "trial", min(tried, revising.MOST_TRIED_BY_QUESTION), revising.FEW * GUIDELINE, runs=True, chance=0.2
        )
    if not plain:
        cases = min(3 * revising.MOST_SHOWN, len(rest))  # Each mistake comes with two rows like it.
        read = lengths.of_signature(signatures.pages.Revise) + listed + min(size.tokens, cases * fmean(tokens.values()))
        yield Calls("revise", 1, read, 3 * DRAWING, chance=0.5)
        yield Calls("trial", 2 * min(revising.MOST_TESTED, len(rest) // 2), listed, runs=True, chance=0.2)
    if aside:
        early = check.first_look(len(aside))
        yield Calls("check", len(aside) + early, listed, runs=True)
        yield Calls("check", len(aside) - early, 0, runs=True, chance=0.5)
        yield reading("finish", signatures.pages.Finish, aside, listed, DRAWING)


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
    for each, caller in product(calls, callers):
        if each.runs:
            prompt = caller.task + each.read if caller.taught else caller.task
            shared = prompt if each.shared is None else each.shared
            sizes = [size * each.chance for size in (prompt + asked, each.written or ANSWER, shared)]
            usage += stage_of(each.stage, caller.lm, round(each.number * caller.calls), *sizes)
        elif caller.taught:
            sizes = [size * each.chance for size in (caller.task + each.read, each.written)]
            usage += stage_of(each.stage, teacher, round(each.number), *sizes)
    runs = round(sum(each.number for each in calls if each.runs)) if judged else 0
    read = lengths.of_signature(signatures.feedback.Judge) + question + ANSWER
    return usage + stage_of("judge", teacher, runs, read, _VERDICT)
