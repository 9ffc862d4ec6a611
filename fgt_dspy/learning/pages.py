"""Learn from whole data sets: draft from pages of like rows, gather, check on rows set aside, and repair."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean

from fgt_dspy import signatures
from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.data import Row, sample, split
from fgt_dspy.errors import BudgetError, InputError
from fgt_dspy.guidebook import Answers, Guidebook, Guideline, Lesson, Mistake, Node, Repair, Round, Suspect
from fgt_dspy.learning import lengths
from fgt_dspy.learning.drafting import (
    PAGE_TOKENS,
    PLAIN_PAGE_ROWS,
    ROW_FRAME,
    Drafter,
    Page,
    as_labelled,
    grouped,
    size_of,
)
from fgt_dspy.learning.evidence import with_cues
from fgt_dspy.learning.gathering import admit, estimate_gathering, gather
from fgt_dspy.learning.repairing import (
    MOST_CONCERNED,
    MOST_NEIGHBOURS,
    Checked,
    Repairer,
    judged,
    most_repairs,
    refuted,
    runs_a_repair,
    with_repairs,
)
from fgt_dspy.learning.rounds import Skips, outvoted_twins
from fgt_dspy.learning.strategy import Calls, Strategy
from fgt_dspy.learning.subject import Graded, Learned, Part, Subject, graded

MOST_SET_ASIDE = 200
MOST_RUN = 1000
"""The rows to learn from, where the subject must be run on each before there is anything to show."""


@dataclass
class _Work:
    """One part's progress through a round."""

    drafter: Drafter
    rows: list[Row]
    aside: list[Row]
    skips: Skips
    done: Round
    checked: list[Checked] = field(default_factory=list)
    repairs: list[Repair] = field(default_factory=list)

    @property
    def draft(self) -> tuple[Guideline, ...]:
        return self.done.closing[-1].guidelines

    def book(self, guidelines: Sequence[Guideline]) -> Guidebook:
        part = self.drafter.part
        book = part.earlier.guidebook.replace(guidelines=guidelines)
        return with_cues(book, {row.id: row for row in self.rows + self.aside}) if book.select else book


class Pages(Strategy):
    def teach(self, subject: Subject, so_far: Mapping[str, Learned], rows: Sequence[Row]) -> dict[str, Round]:
        if self.agents.users_own:
            raise InputError('Your own feedback= and guideline= agents take one row at a time. Use strategy="rows".')
        usable, suspects = self._usable(rows)
        most = (
            len(usable) if subject.labelled else min(MOST_RUN, max(1, _runs(subject, "solve", 3 * MOST_RUN) * 2 // 3))
        )
        chosen = sample(usable, most, self.settings.seed) if most < len(usable) else usable
        first = next(iter(so_far.values()))
        seed = self.settings.seed + len(first.provenance.rounds)
        aside = set_aside(chosen, bool(first.guidebook.labels), seed, _runs(subject, "check", MOST_SET_ASIDE))
        work = {part.name: self._draft(subject, part, aside) for part in subject.parts(so_far, chosen)}
        with suppress(BudgetError):
            self._check(subject, work, aside)
            self._repair(subject, work)
        notes = {
            "suspects": tuple(Suspect(example=number, reason=suspects[number]) for number in sorted(suspects)),
            "sample": most if most < len(usable) else None,
        }
        return {name: self._finish(each).model_copy(update=notes) for name, each in work.items()}

    def _usable(self, rows: Sequence[Row]) -> tuple[list[Row], dict[int, str]]:
        """The rows to learn from, and why the labels of any others look wrong."""
        suspects = outvoted_twins(rows) if self.settings.guards else {}
        return [row for row in rows if row.id not in suspects] or list(rows), suspects

    def _draft(self, subject: Subject, part: Part, aside: Sequence[Row]) -> _Work:
        """Draft from pages and gather. A later round starts from the guidebook that it is given."""
        drafter, held = Drafter(part, self.agents, self.settings), {row.id for row in aside}
        rows, failures = (list(part.rows), {}) if subject.labelled else drafter.run_first()
        rest, kept_back = [row for row in rows if row.id not in held], [row for row in rows if row.id in held]
        pages = drafter.pages(rest) if part.round == 1 else []
        in_order = {row.id: row for row in (*(row for page in pages for row in page), *part.rows)}
        skips = Skips(list(in_order.values()), self.settings.max_skipped)
        unrun = [skips.count(Lesson(example=number, skipped=why)) for number, why in failures.items()]
        if pages:
            done = gather(self.agents, part, pages, partial(drafter.lesson, skips=skips), "pages")
        else:
            start = Node(guidelines=part.earlier.guidebook.guidelines)
            done = Round(k=self.agents.gather.tree.k, lessons=(), levels=((),), closing=(start,))
        closing = (*done.closing[:-1], done.closing[-1].model_copy(update={"name": "draft"}))
        return _Work(
            drafter, rest, kept_back, skips, _with_leaves(done, part, unrun).model_copy(update={"closing": closing})
        )

    def _check(self, subject: Subject, work: Mapping[str, _Work], aside: Sequence[Row]) -> None:
        """Answer the rows set aside, under the draft."""
        run = subject.wearing({name: each.book(each.draft) for name, each in work.items()}, "check")

        def check(row: Row) -> dict[str, Checked]:
            if (result := graded(run, row)) is None:
                return {}
            return {
                name: Checked(row, result.score, tried, result.answer)
                for name in work
                if (tried := result.attempt(name))
            }

        for results in parallel_map(check, aside, self.settings.concurrency, "check"):
            for name, checked in results.items():
                work[name].checked.append(checked)

    def _repair(self, subject: Subject, work: Mapping[str, _Work]) -> None:
        """Propose a repair for each group of mistakes, then try them all at once, each alone on the draft."""
        threads, drafts = self.settings.concurrency, {name: each.book(each.draft) for name, each in work.items()}
        repairers = {
            n: Repairer(each.drafter, drafts[n].guidelines, each.rows, each.checked) for n, each in work.items()
        }
        groups = [(name, group) for name, each in repairers.items() for group in each.groups()]
        checked = max(len(each.checked) for each in work.values())
        groups = groups[: _runs(subject, "check", len(groups) * runs_a_repair(checked)) // runs_a_repair(checked)]
        proposals = parallel_map(lambda job: repairers[job[0]].propose(job[1]), groups, threads, "repairs")

        runs: dict[int | None, Callable[[Row], Graded]] = {None: subject.wearing(drafts, "check")}
        scores: dict[tuple[int | None, int], float | None] = {
            (None, checked.row.id): checked.score for each in work.values() for checked in each.checked
        }
        jobs: dict[tuple[int | None, int], Row] = {}
        for number, ((name, _), (repair, rows)) in enumerate(zip(groups, proposals, strict=True)):
            if rows:
                repaired = with_repairs(work[name].drafter.part, drafts[name].guidelines, [repair]).guidelines
                runs[number] = subject.wearing(drafts | {name: work[name].book(repaired)}, "check")
                jobs |= {key: row for row in rows for key in ((number, row.id), (None, row.id)) if key not in scores}
        results = parallel_map(lambda key: graded(runs[key[0]], jobs[key]), list(jobs), threads, "trials")
        scores |= {key: each.score if each else None for key, each in zip(jobs, results, strict=True)}
        for (name, _), repair in zip(groups, judged(proposals, lambda n, row: scores[n, row.id]), strict=True):
            work[name].repairs.append(repair)

    def _finish(self, work: _Work) -> Round:
        """Apply the repairs that helped, then learn what is still missing from the rows set aside."""
        part, done, kept = work.drafter.part, work.done, [repair for repair in work.repairs if repair.kept]
        closing = [with_repairs(part, work.draft, kept, "repaired")] if kept else []
        so_far = closing[-1].guidelines if kept else work.draft
        learned = [rule for rule in so_far if not rule.pinned]

        def lesson(page: Page) -> Lesson:
            return work.drafter.lesson(page, work.skips, learned).model_copy(update={"set_aside": True})

        if lessons := parallel_map(lesson, work.drafter.pages(work.aside), self.settings.concurrency, "last pages"):
            done = _with_leaves(done, part, lessons)
            new = [rule for leaf in done.levels[0][-len(lessons) :] for rule in leaf.guidelines]
            said = {rule.text for rule in so_far}
            wrong = refuted(part, [rule for rule in new if rule.text not in said], work.checked, work.repairs)
            ids = {rule.id for repair in kept for rule in repair.added}
            added = tuple(rule for rule in so_far if ids & {rule.id, *rule.parents} and not rule.pinned)
            measured = Repair(mistakes=(), added=added, removed=tuple(wrong))
            closing.append(with_repairs(part, [*so_far, *new], [measured], "final"))
        update = {"closing": (*done.closing, *closing), "check": _check_of(work), "repairs": tuple(work.repairs)}
        return done.model_copy(update=update)

    def estimate(self, rows: Sequence[Row], *, labelled: bool, trace: float) -> Iterator[Calls]:
        count = len(rows) if labelled else min(len(rows), MOST_RUN)
        aside = min(MOST_SET_ASIDE, max(int(count > 1), round(count / 4)))
        row = ROW_FRAME + fmean(map(lengths.of_row, rows)) + (0 if labelled else lengths.ANSWER + trace / 4)
        most = PLAIN_PAGE_ROWS if self.settings.style == "plain" else self.settings.page_rows
        on_page = max(1, min(most, count, PAGE_TOKENS // row))
        pages, last_pages = math.ceil((count - aside) / on_page), math.ceil(aside / on_page)
        if labelled:
            pages, aside, last_pages = self._counted(rows, most)
        drawn = min(on_page, lengths.GUIDELINES_A_PAGE)
        read, written = (
            lengths.of_signature(signatures.pages.Draft) + on_page * row,
            lengths.DRAWING + drawn * lengths.GUIDELINE,
        )
        merges = list(estimate_gathering(self.settings, max(1, pages), drawn, most))
        listed = merges[-1].written if merges else drawn * lengths.GUIDELINE
        repairs = most_repairs(aside) * bool(aside)
        case = (3 + MOST_NEIGHBOURS) * row + 3 * lengths.ANSWER + MOST_CONCERNED * lengths.GUIDELINE
        yield Calls("solve", 0 if labelled else count, 0, runs=True)
        yield Calls("draft", pages, read, written)
        yield from merges
        yield Calls("check", aside, listed, runs=True)
        yield Calls("feedback", repairs, lengths.of_signature(signatures.pages.ReviewMistakes) + case, lengths.DRAWING)
        yield Calls(
            "repair", repairs, lengths.of_signature(signatures.pages.Repair) + case + lengths.DRAWING, lengths.DRAWING
        )
        yield Calls("check", repairs * runs_a_repair(aside), listed, runs=True)
        yield Calls("draft", last_pages, read + listed, lengths.DRAWING)

    def _counted(self, rows: Sequence[Row], most: int) -> tuple[int, int, int]:
        """The pages, the rows set aside and their pages, at most. Long rows are dealt to pages to find out."""
        usable, _ = self._usable(rows)
        short = all(size_of(as_labelled(row)) * most <= PAGE_TOKENS for row in usable)

        def pages(some: Sequence[Row]) -> int:
            return math.ceil(len(some) / most) if short else len(grouped(list(map(as_labelled, some)), most))

        # Whether the labels are classes is not known yet.
        choices = {frozenset(row.id for row in set_aside(usable, each, self.settings.seed)) for each in (True, False)}
        return (
            max(pages([row for row in usable if row.id not in held]) for held in choices),
            max(map(len, choices)),
            max(pages([row for row in usable if row.id in held]) for held in choices),
        )


def set_aside(rows: Sequence[Row], classes: bool, seed: int, most: int = MOST_SET_ASIDE) -> list[Row]:
    """A seeded, stratified quarter of the rows, or `most`. Where labels are classes, each keeps a row to draft from."""
    counts = Counter(row.label for row in rows)
    candidates = [row for row in rows if counts[row.label] > 1 or not classes]
    try:
        _, held = split(candidates, min(0.5, min(most, len(rows) / 4) / max(1, len(candidates))), seed)
    except InputError:  # Too few rows, so the draft goes unchecked.
        return []
    taken = Counter(row.label for row in held)
    return [row for row in held if taken[row.label] < counts[row.label] or not classes][:most]


def _runs(subject: Subject, purpose: str, wanted: int) -> int:
    allowed = subject.affordable_runs(purpose)
    return wanted if allowed is None else min(wanted, allowed)


def _with_leaves(done: Round, part: Part, lessons: Sequence[Lesson]) -> Round:
    """`done` with more lessons, whose lists stand beside the tree."""
    levels = ((*done.levels[0], *(admit(part, lesson) for lesson in lessons)), *done.levels[1:])
    return done.model_copy(update={"lessons": (*done.lessons, *lessons), "levels": levels})


def _check_of(work: _Work) -> Answers | None:
    if not work.checked:
        return None
    return Answers(
        examples=tuple(each.row.id for each in work.checked),
        score=fmean(each.score for each in work.checked),
        mistakes=tuple(
            Mistake(example=row.id, label=row.label, answer=answer, reply=tried.reply)
            for row, _, tried, answer in work.checked
            if not tried.correct
        ),
        unseen=work.drafter.part.round == 1,
    )


STRATEGY = Pages
