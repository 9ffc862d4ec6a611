"""Deal rows to pages that the teacher can read, and split a page that gives no usable reply."""

import hashlib
import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import dspy

from fgt_dspy.agents.feedback import judgement
from fgt_dspy.agents.pages import Shown
from fgt_dspy.data import Row, sample, split
from fgt_dspy.errors import BadReplyError, ExampleError, InputError, ReplyFault, TooLongError
from fgt_dspy.guidebook import Attempt, Guideline, Round, Suspect
from fgt_dspy.guidebook.selection import nearest_guidelines
from fgt_dspy.learning import lengths
from fgt_dspy.learning.starting import outvoted_twins
from fgt_dspy.learning.strategy import Agents
from fgt_dspy.learning.subject import Part, Subject
from fgt_dspy.lm import Reply, longest_reply, reject, session, stage, watch, window
from fgt_dspy.signatures import Prompts
from fgt_dspy.text import count_tokens

PAGE_TOKENS = 32_000
MOST_LABELS = 150
PLAIN_PAGE_ROWS = 3
LEAST_TOKENS = 300
MOST_SET_ASIDE = 100
LEAST_FOR_SETTING_ASIDE = 40
"""A quarter of fewer rows could hardly give a verdict, and the draft would miss them."""
MOST_RUN = 1000
"""The rows to learn from, where the subject must be run on each before there is anything to show."""
_INSTRUCTIONS = 1500
_LABEL_SLACK, _PAGE_SLACK = 1.25, 1.03
_LONGEST = {"reply": 1200, "trace": 2000, "judgement": 800}

Page = list[Row]
_QUARTERS = 4


class PageSize(NamedTuple):
    """The most that one page holds."""

    tokens: int
    rows: int | None
    labels: int
    """As many as one reply can give guidelines for."""
    with_guidelines: int | None = None
    """The tokens of its rows and of any guidelines beside them, if the teacher's context limits that."""

    def lowered_to(self, tokens: int) -> "PageSize":
        return self._replace(tokens=tokens, with_guidelines=tokens)

    def beside(self, guidelines: Sequence[Guideline]) -> "PageSize":
        if self.with_guidelines is None:
            return self
        return self._replace(tokens=min(self.tokens, self.with_guidelines - lengths.of_guidelines(guidelines)))


def page_size(agents: Agents, task: str) -> PageSize:
    """The size that suits the teacher. Where its context is known, half of that is left for the reply."""
    rows = agents.settings.page_rows
    if agents.pages.plain:
        return PageSize(PAGE_TOKENS, min(rows or PLAIN_PAGE_ROWS, PLAIN_PAGE_ROWS), MOST_LABELS)
    context, reply = window(agents.lm), longest_reply(agents.lm) or PAGE_TOKENS
    free = max(2 * LEAST_TOKENS, context - _INSTRUCTIONS - count_tokens(task)) if context else None
    tokens = min(PAGE_TOKENS, free // 2) if free else PAGE_TOKENS
    labels = min(MOST_LABELS, max(10, min(tokens, reply) // lengths.CITING_GUIDELINE))
    return PageSize(tokens, rows, labels, free * 4 // 5 if free else None)


def chance(text: str, seed: int = 0) -> int:
    """A number that is as good as random, and the same for the same text on any machine."""
    return int.from_bytes(hashlib.blake2b(f"{seed} {text}".encode(errors="replace"), digest_size=8).digest())


def shuffled(rows: Sequence[Row], seed: int) -> list[Row]:
    return sorted(rows, key=lambda row: chance(row.input, seed))


def set_aside(rows: Sequence[Row], classes: bool, seed: int) -> list[Row]:
    """A seeded, stratified quarter of the rows, or at most 100. Groups allowing, each class keeps a row."""
    if len(rows) < LEAST_FOR_SETTING_ASIDE:
        return []
    try:
        _, held = split(rows, min(MOST_SET_ASIDE, len(rows) / 4) / len(rows), seed)
    except InputError:  # They are all copies, or of one group.
        return []
    counts, taken = Counter(row.label for row in rows), Counter(row.label for row in held)
    return [row for row in held if row.group or not classes or taken[row.label] < counts[row.label]]


def rows_to_read(subject: Subject, rows: Sequence[Row]) -> tuple[Sequence[Row], Round]:
    """The rows that go on pages, and the record of why any others do not."""
    twins = outvoted_twins(rows) if subject.settings.guards else {}
    usable = [row for row in rows if row.id not in twins] or rows
    left_off = Round(suspects=tuple(Suspect(example=number, reason=twins[number]) for number in sorted(twins)))
    runs = subject.affordable_runs("solve")
    # Under a limit on runs, a third of them are left for the trial and the check.
    most = MOST_RUN if runs is None else min(MOST_RUN, max(1, runs * 2 // 3))
    if subject.labelled or len(usable) <= most:
        return usable, left_off
    return sample(usable, most, subject.settings.seed), left_off.updated(sample=most)


def deal(rows: Sequence[Row], size: PageSize, tokens_of: Callable[[Row], int], classes: bool) -> list[Page]:
    """As few pages as hold these rows, each in the order of its labels. Too many classes are parted first."""
    labels = sorted({row.label for row in rows}) if classes else [""]
    count = math.ceil(len(labels) / size.labels)
    volume_of = {label: at * count // len(labels) for at, label in enumerate(labels)}
    volumes = [[row for row in rows if volume_of.get(row.label, 0) == number] for number in range(count)]
    pages = [page for volume in volumes for page in _stratified(volume, size, tokens_of)]
    return [sorted(page, key=lambda row: (row.label, row.id)) for page in pages if page]


def _stratified(rows: Sequence[Row], size: PageSize, tokens_of: Callable[[Row], int]) -> list[Page]:
    """A row goes where the hash of its input says, so that a new row changes few pages.

    It moves on to the next page only if that one is full, or has its share of the row's label already.
    """
    tokens = {row.id: tokens_of(row) for row in rows}
    total, most_rows = sum(min(each, size.tokens) for each in tokens.values()), size.rows or len(rows) or 1
    count = 1 if total <= size.tokens else math.ceil(total * _PAGE_SLACK / size.tokens)
    count = max(count, math.ceil(len(rows) / most_rows))
    share = {label: math.ceil(n * _LABEL_SLACK / count) for label, n in Counter(row.label for row in rows).items()}
    pages: list[Page] = [[] for _ in range(count)]
    filled, labels = [0] * count, Counter[tuple[int, str]]()

    def page_for(row: Row) -> int:
        first, fallback = chance(row.input) % count, len(pages)
        for step in range(len(pages)):
            at = (first + step) % len(pages)
            if pages[at] and (len(pages[at]) >= most_rows or filled[at] + tokens[row.id] > size.tokens):
                continue
            if labels[at, row.label] < share[row.label]:
                return at
            fallback = min(fallback, at)
        return fallback

    for row in shuffled(rows, seed=-1):
        at = page_for(row)
        if at == len(pages):
            pages.append([])
            filled.append(0)
        pages[at].append(row)
        filled[at] += tokens[row.id]
        labels[at, row.label] += 1
    return pages


def shown(row: Row, tried: Attempt | None, prompts: Prompts) -> Shown:
    """A row as the teacher sees it, with the subject's attempt at it if there is one."""
    fields = {"question": row.input, "label": row.label, "feedback": row.feedback}
    if tried:
        fields |= {"question": tried.question, "label": tried.label}
        fields["reply"] = tried.reply or prompts.phrase("pages.none")
        fields["judgement"] = judgement(prompts, tried.correct, tried.notes, tried.score)
        fields["trace"] = None if tried.correct else tried.trace
    kept = {name: text or "" for name, text in fields.items() if text or name == "question"}
    return {name: prompts.clip(text, _LONGEST.get(name, len(text))) for name, text in kept.items()}


@dataclass(frozen=True)
class Pager:
    """One part's rows, as its teacher reads them."""

    agents: Agents
    part: Part
    size: PageSize
    attempts: Mapping[int, Attempt]
    """Empty where the rows' own labels are shown."""

    @classmethod
    def of(cls, agents: Agents, part: Part, attempts: Mapping[int, Attempt]) -> "Pager":
        """What is known of a model differs between machines, so the journal keeps the size that was used."""
        with session() as calls:
            size = PageSize(*calls.decide("page size", lambda: page_size(agents, part.task)))
        lowered = next((done.page_tokens for done in part.earlier.provenance.rounds), None)
        return cls(agents, part, size.lowered_to(lowered) if lowered else size, attempts)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.part.book.labels

    def shown(self, rows: Sequence[Row]) -> list[Shown]:
        return [shown(row, self.attempts.get(row.id), self.agents.prompts) for row in rows]

    def tokens_of(self, row: Row) -> int:
        return lengths.on_a_page(self.shown([row])[0])

    def pages(self, rows: Sequence[Row], beside: Sequence[Guideline] = ()) -> list[Page]:
        size = self.size.beside(beside)
        size = size._replace(tokens=max(size.tokens, LEAST_TOKENS))
        one_class_a_row = self.part.book.answer_kind.name == "class"
        return deal(rows, size, self.tokens_of, one_class_a_row and not self.attempts)

    def fitting(self, guidelines: Sequence[Guideline], rows: Sequence[Row]) -> list[Guideline]:
        """All the guidelines or, if they would crowd out the rows, those nearest to these rows, in their order."""
        whole = lengths.of_guidelines(guidelines)
        room = self.size.with_guidelines * 2 // 3 if self.size.with_guidelines else PAGE_TOKENS
        if whole <= room:
            return list(guidelines)
        question = " ".join(row.input[:300] for row in rows)
        near = {rule.id for rule in nearest_guidelines(guidelines, question, len(guidelines) * room // whole)}
        return [rule for rule in guidelines if rule.id in near]


class Pieces(NamedTuple):
    replies: list[tuple[Page, dspy.Prediction]]
    faults: dict[int, str]
    """Why each row that is in none of them gave no usable reply."""


def in_pieces(page: Page, ask: Callable[[Page], dspy.Prediction], purpose: str, *, may_overflow: bool = True) -> Pieces:
    """The reply to a page or, failing that, to its halves, and so on: halving finds one bad row among many.

    Without `may_overflow`, a whole page that is too long raises `TooLongError`.
    """
    done, unusable = Pieces([], {}), list[Reply]()
    pieces = [page]
    while pieces:
        failed = []
        for piece in pieces:
            try:
                with stage(purpose, f"{len(piece)} rows from example {piece[0].id}"), watch() as replies:
                    done.replies.append((piece, ask(piece)))
            except ExampleError as error:
                if isinstance(error, TooLongError) and not may_overflow and len(piece) == len(page) > 1:
                    raise
                failed.append((piece, error))
                unusable += replies
        hopeless = not done.replies and len(failed) == _QUARTERS and _is_hopeless(failed, ask, purpose)
        pieces = []
        for piece, fault in failed:
            if len(piece) == 1:
                done.faults[piece[0].id] = str(fault)
            elif hopeless:
                done.faults.update({row.id: f"no usable reply to its page (the last was {fault})" for row in piece})
            else:
                pieces += _halves(piece, fault)
    if not done.replies:
        reject(unusable)
    return done


def _halves(page: Page, fault: ExampleError) -> list[Page]:
    """A reply that was cut off had too many subjects, so its labels are parted. Other halves keep them all."""
    if isinstance(fault, BadReplyError) and fault.fault is ReplyFault.CUT_OFF:
        return [page[: len(page) // 2], page[len(page) // 2 :]]
    return [page[::2], page[1::2]]


def _is_hopeless(quarters: Sequence[tuple[Page, ExampleError]], ask: Callable[[Page], object], purpose: str) -> bool:
    """Whether the fault is the model's and no row's, so that halving further would only cost calls."""
    of_size_or_row = (ReplyFault.CUT_OFF, ReplyFault.REFUSED, ReplyFault.LOOPING)
    if all(isinstance(fault, BadReplyError) and fault.fault not in of_size_or_row for _, fault in quarters):
        return True
    for piece, _ in quarters[::2]:
        shortest = min(piece, key=lambda row: len(row.input))
        with suppress(ExampleError), stage(purpose, f"example {shortest.id}"):
            ask([shortest])
            return False
    return True
