"""Draft guidelines from each page."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import dspy

from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.data import Row
from fgt_dspy.errors import BudgetError, ExampleError, TooLongError
from fgt_dspy.guidebook import Attempt, Guideline, Lesson
from fgt_dspy.learning import lengths
from fgt_dspy.learning.paging import LEAST_TOKENS, Page, Pager, Pieces, in_pieces
from fgt_dspy.learning.rounds import Skips
from fgt_dspy.learning.sources import sourced
from fgt_dspy.learning.subject import Part
from fgt_dspy.lm import stage


def run_first(part: Part, concurrency: int) -> tuple[dict[int, Attempt], list[Lesson]]:
    """Where there is no label to show: the part's attempt at each row, and a lesson for each that could not be run."""

    def tried(row: Row) -> Attempt | Lesson | None:
        try:
            with stage("solve", f"example {row.id}"):
                return part.attempt(row)
        except ExampleError as error:
            return Lesson(example=row.id, skipped=str(error))
        except BudgetError:
            return None

    results = list(zip(part.rows, parallel_map(tried, part.rows, concurrency), strict=True))
    attempts = {row.id: each for row, each in results if isinstance(each, Attempt)}
    return attempts, [each for _, each in results if isinstance(each, Lesson)]


def draft(pager: Pager, rows: Sequence[Row], skips: Skips) -> tuple[list[Lesson], Pager]:
    """A lesson from each page, and the pager to go on with: an overflow makes its pages smaller for the whole run."""
    known = pager.fitting(_known(pager), rows[:1])
    pages, threads = pager.pages(rows, known), pager.agents.settings.concurrency
    results = parallel_map(partial(_read, pager, skips, False), pages, threads, "pages")
    lessons = [lesson for each in results for lesson in each or ()]
    too_long = [page for page, each in zip(pages, results, strict=True) if each is None]
    left = [row for page in too_long for row in page]
    # One page at a time is tried at half the size, so that finding what fits costs few calls.
    while too_long:
        tokens = max(LEAST_TOKENS, (sum(map(pager.tokens_of, too_long[0])) + lengths.of_guidelines(known)) // 2)
        pager = replace(pager, size=pager.size._replace(tokens=tokens, with_guidelines=tokens))
        known = pager.fitting(_known(pager), rows[:1])
        first, *rest = sorted(pager.pages(left, known), key=len, reverse=True)
        (result,) = parallel_map(partial(_read, pager, skips, tokens == LEAST_TOKENS), [first], threads)
        too_long = [] if result else [first]
        if result:
            others = parallel_map(partial(_read, pager, skips, True), rest, threads, "smaller pages")
            lessons += [lesson for each in (result, *others) for lesson in each or ()]
    return lessons, pager


def _known(pager: Pager) -> list[Guideline]:
    """Pinned guidelines are part of the task, as the agents are told it."""
    return [rule for rule in pager.part.earlier.guidebook.guidelines if not rule.pinned]


def _read(pager: Pager, skips: Skips, may_overflow: bool, page: Page) -> list[Lesson] | None:
    """What a page, or each of its pieces, teaches. None if it is too long and may not be split."""
    agents, part = pager.agents, pager.part

    def ask(piece: Page) -> dspy.Prediction:
        known, length = pager.fitting(_known(pager), piece), lengths.asked_of_pages(part, agents.prompts)
        return agents.pages.draft(part.brief(agents.prompts), pager.shown(piece), length, known)

    try:
        pieces = in_pieces(page, ask, "draft", may_overflow=may_overflow)
    except TooLongError:
        return None
    except BudgetError:
        return [Lesson(example=page[0].id, rows=tuple(row.id for row in page), unreached=True)]
    return [skips.count(lesson) for lesson in lessons_of(pager, pieces)]


def lessons_of(pager: Pager, pieces: Pieces) -> list[Lesson]:
    """A lesson for each reply, and one for each reason why rows gave none."""
    lessons = []
    for page, said in pieces.replies:
        rules = [sourced(pager, "g", written, page) for written in said.guidelines]
        if pager.agents.pages.plain and pager.classes:  # A tiny model often answers its format examples instead.
            rules = [rule for rule in rules if rule.sources]
        ids, unique = tuple(row.id for row in page), tuple({rule.id: rule for rule in rules}.values())
        lessons.append(Lesson(example=ids[0], rows=ids, discussion=said.get("discussion", ""), guidelines=unique))
    for reason in dict.fromkeys(pieces.faults.values()):
        ids = tuple(number for number, fault in pieces.faults.items() if fault == reason)
        lessons.append(Lesson(example=ids[0], rows=ids, skipped=reason))
    return lessons
