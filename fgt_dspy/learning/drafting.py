"""Draft guidelines from each page, tie each to the rows that it decides, and gather the drafts up the tree."""

import functools
import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import dspy

from fgt_dspy import retrieval
from fgt_dspy.agents.gather import Merging
from fgt_dspy.agents.replies import Written
from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.data import Row
from fgt_dspy.errors import BudgetError, ExampleError, TooLongError
from fgt_dspy.guards import Draft, Proposal
from fgt_dspy.guidebook import Attempt, Guidebook, Guideline, Lesson, Miss, Node, Round
from fgt_dspy.learning import lengths
from fgt_dspy.learning.evidence import classes_in, with_cues
from fgt_dspy.learning.gathering import gather
from fgt_dspy.learning.paging import LEAST_TOKENS, Page, Pager, Pieces, in_pieces
from fgt_dspy.learning.starting import Skips
from fgt_dspy.learning.strategy import Agents
from fgt_dspy.learning.subject import Part, Subject
from fgt_dspy.lm import stage

MOST_CITED = 10
"""The teacher cites this many rows for a guideline that decides more."""


@dataclass(frozen=True)
class Drafted:
    """One part's round, as far as it has come."""

    pager: Pager
    rows: Sequence[Row]
    """Those that the teacher has read."""
    done: Round

    @property
    def name(self) -> str:
        return self.pager.part.name

    @property
    def guidelines(self) -> tuple[Guideline, ...]:
        return self.done.closing[-1].guidelines

    @property
    def misses(self) -> tuple[Miss, ...]:
        return self.done.audit.misses if self.done.audit else ()

    @property
    def book(self) -> Guidebook:
        start = self.pager.part.book
        book = start.replace(guidelines=self.guidelines, select=self.done.select or start.select)
        return with_cues(book, {row.id: row for row in self.rows}) if book.select else book

    def after(self, step: Round) -> "Drafted":
        return replace(self, done=self.done.followed_by(step))


def draft_and_gather(subject: Subject, agents: Agents, part: Part) -> Drafted:
    """A later round has no draft of its own: it starts from the guidebook that it is given."""
    attempts, unrun = ({}, []) if subject.labelled else _run_first(part, agents.settings.concurrency)
    rows = [row for row in part.rows if subject.labelled or row.id in attempts]
    pager, skips = Pager.of(agents, part, attempts), Skips(part.rows, agents.settings.max_skipped)
    lessons, size = list(map(skips.count, unrun)), pager.size
    if rows and part.round == 1:
        drafted, pager = _draft(pager, rows, skips)
        lessons = drafted + lessons
    done = Round(k=agents.settings.k, closing=(Node(guidelines=part.book.guidelines),))
    if lessons:
        page_of = {number: at for at, lesson in enumerate(lessons) for number in lesson.examples}
        merging = _by_evidence(pager, page_of) if agents.merges_drafts else None
        done = gather(agents, part, lessons, lambda lesson: lesson, None, merging)
    closing = (*done.closing[:-1], done.closing[-1].updated(name="draft"))
    done = done.updated(closing=closing, page_tokens=None if pager.size == size else pager.size.tokens)
    skipped = {number for lesson in lessons for number in lesson.skips}
    return Drafted(pager, [row for row in rows if row.id not in skipped], done)


def _by_evidence(pager: Pager, page_of: Mapping[int, int]) -> Merging:
    """The teacher merges drafts, seeing how many pages and rows stand behind each guideline."""
    agents, part = pager.agents, pager.part
    phrase, earlier = agents.prompts.phrase, {rule.id for rule in part.book.guidelines}

    def with_evidence(draft: Draft) -> tuple[str, str]:
        rule = draft.guideline()
        rows = phrase("pages.at_least", count=rule.support) if rule.sampled else rule.support
        if any(each.id in earlier for each in draft.members):
            return draft.section, phrase("pages.evidence_in_use", text=draft.text, rows=rows)
        pages = {page_of[number] for number in rule.sources if number in page_of}
        return draft.section, phrase("pages.evidence", text=draft.text, pages=len(pages) or 1, rows=rows)

    def propose(drafts: Sequence[Draft]) -> Proposal:
        length = lengths.asked_of_pages(part, agents.prompts)
        said = agents.pages.merge(part.brief(agents.prompts), list(map(with_evidence, drafts)), length)
        merged, sections = [(x.text, x.cited) for x in said.guidelines], [x.section for x in said.guidelines]
        return Proposal(merged, sections=sections, overruled=said.overruled, settles=True)

    def is_too_many(drafts: Sequence[Draft]) -> bool:
        labels = {label for draft in drafts for label in part.guards.labels_in(draft.text)}
        return len(labels) > pager.size.labels or lengths.of_guidelines(drafts) > pager.size.tokens

    return Merging(part.guards, propose, is_too_many, agents.settings.concurrency)


def _run_first(part: Part, concurrency: int) -> tuple[dict[int, Attempt], list[Lesson]]:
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


def _draft(pager: Pager, rows: Sequence[Row], skips: Skips) -> tuple[list[Lesson], Pager]:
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
        pager = replace(pager, size=pager.size.lowered_to(tokens))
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
    return [rule for rule in pager.part.book.guidelines if not rule.pinned]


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


def sourced(
    pager: Pager, kind: Literal["g", "r"], written: Written, page: Sequence[Row], wrong: Collection[int] = ()
) -> Guideline:
    """A guideline with the rows that it cites, less those with none of its labels. Failing those, code finds some."""
    named = pager.part.guards.labels_in(written.text)
    cited = [page[number - 1] for number in dict.fromkeys(written.cited) if 1 <= number <= len(page)]
    rows = [row for row in cited if not named or classes_in(row.label, named)]
    sampled = len(cited) == MOST_CITED
    if not rows and (named or not pager.classes):
        rows = _sharing_words(written.text, [row for row in page if not named or classes_in(row.label, named)], page)
        sampled = bool(rows)
    ids = {row.id for row in rows}
    answered = ids & pager.attempts.keys()
    missed = ids.intersection(wrong) | {number for number in answered if not pager.attempts[number].correct}
    sources = {"wrong": missed, "right": answered - missed, "read": ids - answered - missed}
    rule = Guideline.drawn(kind, written.text, written.section, **{n: tuple(sorted(x)) for n, x in sources.items()})
    return rule.updated(sampled=sampled)


def _sharing_words(text: str, candidates: Sequence[Row], page: Sequence[Row]) -> list[Row]:
    """The candidates that share a text's words about as well as any row of the page. Rare words count most."""
    own = stems(text)
    counts = Counter(stem for row in page for stem in own & stems(row.input))
    scores = {
        row.id: sum(math.log((len(page) + 1) / counts[x]) for x in sorted(own & stems(row.input))) for row in page
    }
    best = max(scores.values())
    return [row for row in candidates if scores[row.id] and 2 * scores[row.id] >= best]


@functools.lru_cache(maxsize=4096)
def stems(text: str) -> frozenset[str]:
    return frozenset(retrieval.words(text))
