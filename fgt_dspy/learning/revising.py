"""Try the draft, and revise it once from mistakes that recur. A change stays only if it measures better."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple, TypeVar

import dspy

from fgt_dspy import retrieval
from fgt_dspy.agents.pages import Shown
from fgt_dspy.data import Row
from fgt_dspy.errors import ExampleError
from fgt_dspy.guidebook import Drop, Fit, Guidebook, Guideline, LabelPair, Node, Repair, Round
from fgt_dspy.learning import lengths
from fgt_dspy.learning.auditing import alike, findings
from fgt_dspy.learning.check import answers_of
from fgt_dspy.learning.drafting import Drafted, sourced
from fgt_dspy.learning.evidence import with_cues
from fgt_dspy.learning.gathering import settled
from fgt_dspy.learning.paging import Pager, shown, shuffled
from fgt_dspy.learning.subject import Result, Subject, fixed_and_broken
from fgt_dspy.lm import stage
from fgt_dspy.statistics import sign_test

MOST_TRIED, MOST_TRIED_BY_QUESTION = 60, 30
FEW, WHEN_TOO_LONG = 3, 10
"""How many guidelines each question is given, for a model that loses its way and for one whose context is too short."""
_OFTEN = 0.25
_FIT_P = 0.05
T = TypeVar("T")

MOST_SHOWN, MOST_TESTED = 40, 40
_SHOWN_OF_A_KIND, _MOST_HIDDEN = 8, 10
_MOST_SEARCHED = 3000
_GAIN_P = 0.1


def trial_size(rows: int) -> int:
    return min(MOST_TRIED, rows, max(12, rows // 4))


def try_out(subject: Subject, drafts: Sequence[Drafted]) -> tuple[list[Drafted], list[Result]]:
    """The drafts with the record of their trial, on rows that the audit did not list, and the answers to learn from."""
    rows = list({row.id: row for draft in drafts for row in draft.rows}.values())
    listed = {miss.example for draft in drafts for miss in draft.misses}
    seed = subject.settings.seed + drafts[0].pager.part.round
    some = shuffled([row for row in rows if row.id not in listed], seed)[: trial_size(len(rows))]
    books = {draft.name: draft.book for draft in drafts}
    # Under a limit on runs, this leaves two thirds for the revision and the check.
    answers = subject.evaluate(subject.affordable(some, "trial", times=3), books, "trial")
    fitted = fit(subject, drafts[0].book, rows, answers)
    drafts = [each.after(Round(trial=answers_of(answers, each.name, unseen=False), fit=fitted)) for each in drafts]
    if fitted and fitted.kept:  # Mistakes that came of the list's length are no fault of a guideline.
        answers = [each for each in answers if each.row.id in fitted.tried and each.row.id not in fitted.fixed]
    return drafts, answers


def fit(subject: Subject, book: Guidebook, rows: Sequence[Row], answers: Sequence[Result]) -> Fit | None:
    """Try guidelines by question, if these answers, to rows that the guidebook gets right, were often wrong."""
    if not subject.selects or subject.settings.select is not None or book.select or not answers:
        return None
    too_long = sum(each.overflowed for each in answers) >= _OFTEN * len(answers)
    count = min(WHEN_TOO_LONG, max(1, len(book.guidelines) // 4)) if too_long else FEW
    if len(book.guidelines) <= 2 * count or sum(each.score < 1 for each in answers) < _OFTEN * len(answers):
        return None
    answers = answers[:MOST_TRIED_BY_QUESTION]
    # A row would find its guideline too easily by its own words.
    tried = {each.row.id for each in answers}
    book = with_cues(book.replace(select=count), {row.id: row for row in rows if row.id not in tried})
    fixed, broken = fixed_and_broken(answers, subject.evaluate([each.row for each in answers], {"": book}, "trial"))
    kept = sign_test(len(fixed), len(broken)) <= _FIT_P
    note = "the whole list is too long for the model" if too_long else ""
    return Fit(select=count, tried=tuple(sorted(tried)), fixed=fixed, broken=broken, kept=kept, note=note)


class Recurring(NamedTuple):
    """Mistakes of one kind."""

    frequency: str
    """How often they were seen, in words for the teacher."""
    shown: list[tuple[Row, Shown]]
    hidden: list[Row]
    """Others of the kind, which are kept from the teacher to try its revision on."""


class Revision(NamedTuple):
    record: Repair
    node: Node | None = None
    """The guidelines as revised, if anything was changed."""
    unseen: Sequence[Row] = ()
    """The rows to try it on."""


def revise(subject: Subject, draft: Drafted, drafts: Sequence[Drafted], answers: Sequence[Result]) -> Drafted:
    """The draft with its revision, if that does better beside the other `drafts`, and with its findings."""
    revision = None if draft.pager.agents.pages.plain else _proposed(draft, answers)
    record, node = revision[:2] if revision else (None, None)
    if revision and node:
        books = {each.name: each.book for each in drafts}
        revised = books | {draft.name: draft.after(Round(closing=(node,))).book}
        unseen = subject.affordable(revision.unseen, "trial", times=3)
        record = _judged(revision.record, *subject.evaluate_each([(unseen, books), (unseen, revised)], "trial"))
    found = findings(draft.pager, draft.misses, draft.guidelines, record)
    doubted = {each.example for each in (*found.suspects, *found.against_policy)}
    node = node if node and record and record.kept else Node(guidelines=draft.guidelines)
    node = _without_sources(node, doubted)
    closing = () if node.guidelines == draft.guidelines else (node,)
    return draft.after(found.updated(closing=closing, repairs=(record,) if record else ()))


def _without_sources(node: Node, doubted: set[int]) -> Node:
    """A suspect label teaches nothing."""
    kept, dropped = [], list(node.dropped)
    for rule in node.guidelines:
        if rule.sources and doubted.issuperset(rule.sources) and not rule.pinned:
            dropped.append(Drop(guideline=rule, reason="conflict", detail="It rests only on labels that look wrong."))
        else:
            kept.append(rule.without_sources(doubted))
    return node.updated(name="revised", guidelines=tuple(kept), dropped=tuple(dropped))


def _proposed(draft: Drafted, trial: Sequence[Result]) -> Revision | None:
    """The teacher's review of the mistakes that recur, and its changes. None if none recur."""
    pager, guidelines, rows = draft.pager, draft.guidelines, draft.rows
    misses, by_id = {miss.example: miss for miss in draft.misses}, {row.id: row for row in rows}
    # The model is not at fault where it follows the guidebook against the label.
    own = _own_mistakes(pager, [each for each in trial if each.row.id not in misses])
    groups = alike((miss for miss in misses.values() if miss.recurring), by_id)
    groups = dict(sorted(groups.items(), key=lambda each: -len(each[1]))[: MOST_SHOWN // 4])
    if not groups and not own:
        return None
    concerned = [by_id[each[0].example] for each in groups.values()] + [row for x in own for row, _ in x.shown]
    near = {rule.id for rule in pager.fitting(guidelines, concerned)} | {name for name, _ in groups}
    current = [rule for rule in guidelines if rule.id in near]
    numbers = {rule.id: f"G{number}" for number, rule in enumerate(current, 1)}
    kinds = [_audited(pager, numbers[name], [by_id[x.example] for x in each]) for (name, _), each in groups.items()]
    kinds += own

    room = pager.size.beside(current).tokens
    mistakes = _within(_in_turn(kind.shown for kind in kinds)[:MOST_SHOWN], room * 2 // 3)
    wrong = [row for row, _ in mistakes]
    # The other rows are halved, so that those nearest to a mistake are not all shown, leaving none to test on.
    taken = {*misses, *(row.id for row in wrong)}
    others = shuffled([row for row in rows if row.id not in taken], pager.part.round)
    for_teacher, for_test = others[: 2 * _MOST_SEARCHED : 2], others[1 : 2 * _MOST_SEARCHED : 2]
    like = _nearest(for_teacher, [row.input for row in wrong], 2 * len(wrong))
    context = _within(list(zip(like, pager.shown(like), strict=True)), room // 3)
    page = wrong + [row for row, _ in context]
    record = Repair(
        mistakes=tuple(row.id for row in wrong),
        guidelines_shown=tuple(numbers),
        rows_shown=tuple(row.id for row in page),
    )
    try:
        with stage("revise", pager.part.name):
            counts, texts = [kind.frequency for kind in kinds], ([x for _, x in each] for each in (mistakes, context))
            said = pager.agents.pages.revise(pager.part.task, current, counts, *texts)
    except ExampleError as error:
        return Revision(record.updated(note=f"the teacher's reply could not be used: {error}"))

    record, node = _changed(pager, record, said, guidelines, current, page)
    if node is None:
        return Revision(record.updated(note="the teacher found no change due"))
    hidden = _in_turn(kind.hidden for kind in kinds)[:_MOST_HIDDEN]
    changes = [rule.text for rule in (*record.added, *record.removed)] + [row.input for row in wrong]
    return Revision(record, node, hidden + _nearest(for_test, changes, min(MOST_TESTED, len(rows) // 2) - len(hidden)))


def _judged(record: Repair, before: Sequence[Result], after: Sequence[Result]) -> Repair:
    """A revision stays if it fixes rows and breaks none, or fixes more than chance would."""
    fixed, broken = fixed_and_broken(before, after)
    kept = bool(fixed) and (not broken or sign_test(len(fixed), len(broken), mid=True) <= _GAIN_P)
    note = "" if after else "no rows were left to try it on"
    return record.updated(tried=tuple(each.row.id for each in after), fixed=fixed, broken=broken, kept=kept, note=note)


def _audited(pager: Pager, guideline: str, rows: Sequence[Row]) -> Recurring:
    count = pager.agents.prompts.phrase(
        "pages.recurring_miss", count=len(rows), guideline=guideline, label=rows[0].label
    )
    some = rows[::2][:_SHOWN_OF_A_KIND]
    seen = [{**fields, "contradicts": guideline} for fields in pager.shown(some)]
    return Recurring(count, list(zip(some, seen, strict=True)), list(rows[1::2]))


def _own_mistakes(pager: Pager, trial: Sequence[Result]) -> list[Recurring]:
    """The answering model's mistakes that recur. Where labels are no classes, all are of one kind."""
    prompts, groups = pager.agents.prompts, defaultdict(list)
    by_class = pager.part.book.answer_kind.name == "class" and not pager.attempts
    for result in trial:
        tried = result.attempt(pager.part.name)
        if tried and not tried.correct:
            kind = (result.row.label, result.answer) if by_class and result.answer else None
            groups[kind].append((result.row, shown(result.row, tried, prompts)))
    found = []
    for kind, group in groups.items():
        blanks = {"count": len(group), "total": len(trial)}
        if len(group) > 1 and kind:
            count = prompts.phrase("pages.recurring_mistake", label=kind[0], answer=kind[1], **blanks)
            found.append(Recurring(count, group[:_SHOWN_OF_A_KIND], []))
        elif len(group) > 1:
            found.append(Recurring(prompts.phrase("pages.recurring_failure", **blanks), group[: MOST_SHOWN // 2], []))
    return found


def _changed(
    pager: Pager,
    record: Repair,
    said: dspy.Prediction,
    guidelines: Sequence[Guideline],
    current: Sequence[Guideline],
    page: Sequence[Row],
) -> tuple[Repair, Node | None]:
    """The record of a reply's changes, and the guidelines with them made. `current` are those that it was shown."""
    guards, numbered = pager.part.guards, dict(enumerate(current, 1))
    gone = {numbered[number].id for number in said.remove if number in numbered}
    placed: defaultdict[str, list[Guideline]] = defaultdict(list)
    written, dropped = [], list[Drop]()
    for each in said.guidelines:
        if any(rule.text == each.text for rule in guidelines):
            continue
        rival = next((rule for rule in guidelines if guards.differ_in_label(rule.text, each.text)), None)
        old = numbered.get(each.replaces, rival)
        anchor = old or numbered.get(each.follows)
        if old and old.pinned:
            continue
        rule = sourced(pager, "r", each._replace(section=anchor.section) if anchor else each, page, record.mistakes)
        written.append(_inheriting(pager, rule, old))
        admitted = guards.admit(written[-1:], rows=record.rows_shown)
        dropped += admitted.dropped
        placed[anchor.id if anchor else ""] += admitted.guidelines
        if old and admitted.guidelines:
            gone.add(old.id)
    removed = [rule for rule in guidelines if rule.id in gone and not rule.pinned]
    pairs = _pairs(pager, said.inseparable)
    record = record.updated(feedback=said.feedback, inseparable=pairs, added=tuple(written), removed=tuple(removed))
    if not removed and not any(placed.values()):
        return record, None
    revised = []
    for rule in guidelines:
        revised += placed[rule.id] if rule in removed else [rule, *placed[rule.id]]
    dropped += [Drop(guideline=rule, reason="repaired", detail="The revision did better.") for rule in removed]
    return record, settled(guards, [*revised, *placed[""]], dropped, "revised")


def _inheriting(pager: Pager, rule: Guideline, old: Guideline | None) -> Guideline:
    """A rewritten guideline still decides the old one's rows, if it gives the same labels."""
    labels_in = pager.part.guards.labels_in
    if old is None or not set(labels_in(old.text)) <= set(labels_in(rule.text)):
        return rule
    read = tuple(sorted({*rule.read, *old.sources} - {*rule.wrong, *rule.right}))
    return rule.updated(read=read, sampled=rule.sampled or old.sampled)


def _pairs(pager: Pager, lines: Iterable[str]) -> tuple[LabelPair, ...]:
    pairs = []
    for line in lines:
        head, _, note = line.partition(": ")
        if len(named := sorted(set(pager.part.guards.labels_in(head)))) == 2:
            pairs.append(LabelPair(labels=(named[0], named[1]), note=note))
    return tuple(pairs)


def _nearest(rows: Sequence[Row], texts: Sequence[str], count: int) -> list[Row]:
    """The rows nearest to each text in turn."""
    if not rows or count < 1:
        return []
    index = retrieval.Index(row.input for row in rows)
    places = _in_turn(index.nearest(text, count) for text in texts)
    return [rows[at] for at in dict.fromkeys(places)][:count]


def _in_turn(lists: Iterable[Sequence[T]]) -> list[T]:
    """The first of each list, then the second of each, and so on."""
    return [item for items in zip_longest(*lists) for item in items if item is not None]


def _within(rows: Sequence[tuple[Row, Mapping[str, str]]], tokens: int) -> list[tuple[Row, Shown]]:
    """The first of these rows, and as many more as fit."""
    kept: list[tuple[Row, Shown]] = []
    for row, fields in rows:
        tokens -= lengths.on_a_page(fields)
        if tokens < 0 and kept:
            break
        kept.append((row, fields))
    return kept
