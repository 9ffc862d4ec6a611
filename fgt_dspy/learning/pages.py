"""Learn from whole data sets: draft from large pages, gather, audit against every row, and revise once."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from statistics import fmean

from fgt_dspy import signatures
from fgt_dspy.data import Row, sample, split
from fgt_dspy.errors import BudgetError, InputError
from fgt_dspy.guidebook import Attempt, Drop, Guideline, Node, Round, Suspect
from fgt_dspy.learning import check, finishing, lengths, revising
from fgt_dspy.learning.auditing import audit, findings
from fgt_dspy.learning.drafting import draft, run_first
from fgt_dspy.learning.fitting import by_question, fit
from fgt_dspy.learning.gathering import gather, settled
from fgt_dspy.learning.merging import DraftMerger
from fgt_dspy.learning.paging import Pager, PageSize, deal, page_size, shown, shuffled
from fgt_dspy.learning.revising import Revision, judged, revise
from fgt_dspy.learning.rounds import Skips, outvoted_twins
from fgt_dspy.learning.strategy import Calls, Strategy
from fgt_dspy.learning.subject import Books, Learned, Part, Result, Subject
from fgt_dspy.lm import current_session
from fgt_dspy.tree_reduce import plan

MOST_TRIED = 60
MOST_RUN = 1000
"""The rows to learn from, where the subject must be run on each before there is anything to show."""
LEAST_FOR_SETTING_ASIDE = 40
"""A quarter of fewer rows could hardly give a verdict, and the draft would miss them."""


class Pages(Strategy):
    def teach(self, subject: Subject, so_far: Mapping[str, Learned], rows: Sequence[Row]) -> dict[str, Round]:
        if self.agents.users_own:
            raise InputError('Your own feedback= and guideline= agents take one row at a time. Use strategy="rows".')
        twins = outvoted_twins(rows) if self.settings.guards else {}
        usable = [row for row in rows if row.id not in twins] or list(rows)
        chosen = usable if subject.labelled else self._to_run(subject, usable)
        drafts = {part.name: self._draft_and_gather(subject, part) for part in subject.parts(so_far, chosen)}
        pagers = {name: pager for name, (pager, _) in drafts.items()}
        notes = {
            "suspects": tuple(Suspect(example=number, reason=twins[number]) for number in sorted(twins)),
            "sample": len(chosen) if len(chosen) < len(usable) else None,
        }
        rounds = {name: done.model_copy(update=notes) for name, (_, done) in drafts.items()}
        skipped = {number for done in rounds.values() for lesson in done.lessons for number in lesson.skips}
        read = [row for row in chosen if row.id not in skipped]

        with suppress(BudgetError):  # Each step leaves rounds that are whole, so a stop keeps the best so far.
            rounds = {name: _audited(pagers[name], done, read) for name, done in rounds.items()}
            rounds, trial = self._tried(subject, pagers, rounds, read)
            revisions = _revisions(subject, pagers, rounds, read, trial)
            rounds = {name: _concluded(pagers[name], done, revisions.get(name)) for name, done in rounds.items()}
        return rounds

    def set_aside(self, start: Books, rows: Sequence[Row]) -> list[Row]:
        return _set_aside(rows, any(book.labels for book in start.values()), self.settings.seed)

    def finish(
        self, subject: Subject, name: str, learned: Learned, rows: Sequence[Row], aside: Sequence[Result]
    ) -> Round | None:
        attempts = {} if subject.labelled else _attempts(aside, name)
        last = [each.row for each in aside if subject.labelled or each.row.id in attempts]
        if not last:
            return None
        book, done, every = learned.guidebook, learned.provenance.rounds[-1], [*rows, *last]
        seen = [
            row.model_copy(update={"input": attempts[row.id].question}) if row.id in attempts else row for row in every
        ]
        part = Part(name, book.task, learned, every, lambda _: None, subject.guards(name, book, seen))
        pager = Pager(self.agents, part, self._size(book.task, done.page_tokens), attempts)
        return finishing.with_rows_set_aside(pager, done, last, rows)

    def _to_run(self, subject: Subject, rows: Sequence[Row]) -> Sequence[Row]:
        """Under a limit on the subject's runs, a third of them are left for the trial and the check."""
        runs = subject.affordable_runs("solve")
        most = MOST_RUN if runs is None else min(MOST_RUN, max(1, runs * 2 // 3))
        return sample(rows, most, self.settings.seed) if most < len(rows) else rows

    def _size(self, task: str, lowered: int | None) -> PageSize:
        """What is known of a model differs between machines, so the journal keeps the size that was used."""
        calls = current_session()
        assert calls is not None
        size = PageSize(*calls.decide("page size", lambda: page_size(self.agents, task)))
        return size._replace(tokens=lowered, with_guidelines=lowered) if lowered else size

    def _draft_and_gather(self, subject: Subject, part: Part) -> tuple[Pager, Round]:
        """A later round has no draft of its own: it starts from the guidebook that it is given."""
        attempts, unrun = ({}, []) if subject.labelled else run_first(part, self.settings.concurrency)
        lowered = next((done.page_tokens for done in part.earlier.provenance.rounds), None)
        size = self._size(part.task, lowered)
        pager, skips = Pager(self.agents, part, size, attempts), Skips(part.rows, self.settings.max_skipped)
        rows = [row for row in part.rows if subject.labelled or row.id in attempts]
        lessons = list(map(skips.count, unrun))
        if rows and part.round == 1:
            drafted, pager = draft(pager, rows, skips)
            lessons = drafted + lessons
        if lessons:
            page_of = {number: at for at, lesson in enumerate(lessons) for number in lesson.examples}
            merge = DraftMerger(pager, page_of) if self.agents.merges_drafts else None
            done = gather(self.agents, part, lessons, lambda lesson: lesson, None, merge)
        else:
            start = Node(guidelines=part.earlier.guidebook.guidelines)
            done = Round(k=self.settings.k, lessons=(), levels=((),), closing=(start,))
        closing = (*done.closing[:-1], done.closing[-1].model_copy(update={"name": "draft"}))
        tokens = pager.size.tokens if pager.size != size else lowered
        return pager, done.model_copy(update={"closing": closing, "page_tokens": tokens})

    def _tried(
        self, subject: Subject, pagers: Mapping[str, Pager], rounds: Mapping[str, Round], rows: Sequence[Row]
    ) -> tuple[dict[str, Round], list[Result]]:
        """The answering model tries some of the rows that the audit did not list, under the draft."""
        listed = {miss.example for done in rounds.values() if done.audit for miss in done.audit.misses}
        seed = self.settings.seed + next(iter(pagers.values())).part.round
        some = shuffled([row for row in rows if row.id not in listed], seed)[: _trial_size(len(rows))]
        books = _books(pagers, rounds, rows)
        trial = subject.evaluate(subject.affordable(some, "trial", times=3), books, "trial")
        fitted = fit(subject, books, rows, trial)
        updates = {name: {"trial": check.answers_of(trial, name, unseen=False), "fit": fitted} for name in rounds}
        # Where the model does better with fewer guidelines, its mistakes under all of them are not theirs.
        mistakes = [each for each in trial if not (fitted and fitted.kept and each.row.id in fitted.fixed)]
        return {name: done.model_copy(update=updates[name]) for name, done in rounds.items()}, mistakes

    def estimate(self, rows: Sequence[Row], *, labelled: bool, trace: float) -> Iterator[Calls]:
        agents, size = self.agents, page_size(self.agents, "")
        classes = labelled and len({row.label for row in rows}) <= len(rows) / 2
        aside = _set_aside(rows, classes, self.settings.seed) if self.settings.check and not self.validated else []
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
        yield (drafts := reading("draft", signatures.pages.Draft, rest, 0, lengths.DRAWING + written))
        parts = 2 ** math.ceil(math.log2(max(1, labels / size.labels, self.settings.k * listed / size.tokens)))
        for level in plan(max(1, int(drafts.number)), self.settings.k):
            read = lengths.of_signature(signatures.pages.MergeDrafts) + max(map(len, level)) * written / parts
            yield Calls("gather", parts * sum(len(window) > 1 for window in level), read, written)
        if labelled and not agents.pages.plain:
            yield reading("audit", signatures.pages.Audit, rest, listed, lengths.DRAWING)
        yield Calls("trial", _trial_size(len(rest)), listed, runs=True)
        yield Calls("trial", _trial_size(len(rest)) if labelled else 0, 3 * lengths.GUIDELINE, runs=True, chance=0.2)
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


def _set_aside(rows: Sequence[Row], classes: bool, seed: int) -> list[Row]:
    """A seeded, stratified quarter of the rows, or at most 100. Each class keeps a row to draft from."""
    if len(rows) < LEAST_FOR_SETTING_ASIDE:
        return []
    try:
        _, held = split(rows, min(check.MOST_SET_ASIDE, len(rows) / 4) / len(rows), seed)
    except InputError:  # They are all copies, or of one group.
        return []
    counts, taken = Counter(row.label for row in rows), Counter(row.label for row in held)
    return [row for row in held if not classes or taken[row.label] < counts[row.label]]


def _trial_size(rows: int) -> int:
    return min(MOST_TRIED, rows, max(12, rows // 4))


def _attempts(results: Sequence[Result], part: str) -> dict[int, Attempt]:
    return {each.row.id: tried for each in results if (tried := each.attempt(part))}


def _audited(pager: Pager, done: Round, rows: Sequence[Row]) -> Round:
    return done.model_copy(update={"audit": audit(pager, done.closing[-1].guidelines, rows)})


def _books(pagers: Mapping[str, Pager], rounds: Mapping[str, Round], rows: Sequence[Row]) -> Books:
    """Each part's guidebook as it stands."""
    books = {}
    for name, done in rounds.items():
        book = pagers[name].part.earlier.guidebook.replace(guidelines=done.closing[-1].guidelines)
        books[name] = by_question(book, done.select or book.select, {row.id: row for row in rows})
    return books


def _revisions(
    subject: Subject,
    pagers: Mapping[str, Pager],
    rounds: Mapping[str, Round],
    rows: Sequence[Row],
    trial: Sequence[Result],
) -> dict[str, Revision]:
    """Each part's revision, if its mistakes recur, tried alone against the draft."""
    revisions = {}
    for name, done in rounds.items():
        revision = revise(pagers[name], done.closing[-1].guidelines, rows, done.audit, trial)
        if revision and revision.node:
            revised = {**rounds, name: done.model_copy(update={"closing": (revision.node,)})}
            unseen = subject.affordable(revision.unseen, "trial", times=3)
            trials = [(unseen, _books(pagers, each, rows)) for each in (rounds, revised)]
            revision = revision._replace(record=judged(revision.record, *subject.evaluate_each(trials, "trial")))
        if revision:
            revisions[name] = revision
    return revisions


def _concluded(pager: Pager, done: Round, revision: Revision | None) -> Round:
    """`done` with its revision, if that was kept, and with its findings. A suspect label teaches nothing."""
    node, record = done.closing[-1], revision.record if revision else None
    found = findings(pager, done.audit.misses if done.audit else (), node.guidelines, record)
    closing = [revision.node] if revision and revision.node and revision.record.kept else []
    doubted = {each.example for each in (*found.suspects, *found.against_policy)}
    latest = closing[0] if closing else node
    if any(doubted.intersection(rule.sources) for rule in latest.guidelines):
        kept, dropped = _without_sources(latest.guidelines, doubted)
        closing = [settled(pager.part.guards, kept, [*(latest.dropped if closing else ()), *dropped], "revised")]
    return done.model_copy(
        update={
            "closing": (*done.closing, *closing),
            "repairs": (record,) if record else (),
            "suspects": (*done.suspects, *found.suspects),
            "against_policy": tuple(found.against_policy),
            "inseparable": tuple(found.inseparable),
        }
    )


def _without_sources(guidelines: Sequence[Guideline], doubted: set[int]) -> tuple[list[Guideline], list[Drop]]:
    kept, dropped = [], []
    for rule in guidelines:
        if rule.sources and doubted.issuperset(rule.sources) and not rule.pinned:
            dropped.append(Drop(guideline=rule, reason="conflict", detail="It rests only on labels that look wrong."))
        else:
            kept.append(rule.without_sources(doubted))
    return kept, dropped


STRATEGY = Pages
