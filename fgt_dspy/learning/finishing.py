"""The last changes to a checked guidebook: what the rows set aside add, and what proofreading takes out."""

import logging
import re
from collections import Counter
from collections.abc import Mapping, Sequence

import dspy

from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.data import Row
from fgt_dspy.errors import BadReplyError, TooLongError
from fgt_dspy.guards import Guards
from fgt_dspy.guidebook import Audit, Conflict, Drop, Guideline, Miss, Node, Round
from fgt_dspy.learning.auditing import findings, marked, misses_of
from fgt_dspy.learning.drafting import lessons_of
from fgt_dspy.learning.gathering import admit, settled
from fgt_dspy.learning.paging import Page, Pager, in_pieces
from fgt_dspy.learning.strategy import Agents
from fgt_dspy.learning.subject import Learned, Part, Result, Subject
from fgt_dspy.lm import stage

_MANY, _MOST = 3, 0.8

_log = logging.getLogger("fgt_dspy")


def read_rows_set_aside(
    subject: Subject, agents: Agents, name: str, so_far: Learned, learned: Sequence[Row], results: Sequence[Result]
) -> Round | None:
    """What the teacher makes of the rows set aside. They teach only subjects that no guideline covers."""
    attempts = {} if subject.labelled else {x.row.id: tried for x in results if (tried := x.attempt(name))}
    aside = [each.row for each in results if subject.labelled or each.row.id in attempts]
    if not aside:
        return None
    book, guidelines, every = so_far.guidebook, so_far.guidebook.guidelines, [*learned, *aside]
    seen = [row.model_copy(update={"input": attempts[row.id].question}) if row.id in attempts else row for row in every]
    part = Part(name, book.task, so_far, every, lambda _: None, subject.guards(name, book, seen))
    pager = Pager.of(agents, part, attempts)

    def ask(page: Page) -> dspy.Prediction:
        known = pager.fitting(guidelines, page)
        said = agents.pages.finish(part.task, known, pager.shown(page))
        if len(known) < len(guidelines):
            said.misses = said.personal = None
        return said

    pages = pager.pages(aside, pager.fitting(guidelines, aside))
    read = parallel_map(lambda page: in_pieces(page, ask, "finish"), pages, agents.settings.concurrency, "last pages")
    replies = [reply for pieces in read for reply in pieces.replies]
    audited = [(page, said.misses) for page, said in replies if said.misses is not None and not pager.attempts]
    misses = [miss for page, listed in audited for miss in misses_of(pager, listed, page, guidelines)]

    lessons = [each.updated(set_aside=True) for pieces in read for each in lessons_of(pager, pieces)]
    leaves = [admit(part, lesson) for lesson in lessons]
    new, dropped = [], []
    missed, by_id = {miss.example for miss in misses}, {row.id: row for row in aside}
    for rule in (rule for leaf in leaves for rule in leaf.guidelines):
        rows = [by_id[number] for number in rule.sources]
        if missed.intersection(rule.sources) or (not pager.attempts and _is_outnumbered(rule, rows, learned)):
            dropped.append(Drop(guideline=rule, reason="conflict", detail="Many rows like its own have another label."))
        else:
            new.append(rule)

    whole = next((said for _, said in replies if said.personal is not None), None)
    checked = (
        corrected(part.guards, guidelines, whole) if whole else proofread(agents, part.guards, part.task, guidelines)
    )
    added = proofread(agents, part.guards, part.task, new)
    dropped += [*checked.dropped, *added.dropped]
    final = settled(part.guards, [*checked.guidelines, *added.guidelines], dropped, "final")
    earlier, count = so_far.provenance.rounds[-1].audit, sum(len(page) for page, _ in audited)
    return _findings(pager, earlier, misses).updated(
        lessons=tuple(lessons),
        levels=(tuple(leaves),),
        closing=(final.updated(conflicts=checked.conflicts + final.conflicts),),
        audit=Audit(rows=count, unread=len(aside) - count, misses=tuple(misses)) if earlier else None,
    )


def _findings(pager: Pager, earlier: Audit | None, misses: Sequence[Miss]) -> Round:
    """What these misses say of their rows. Whether they are scattered is judged with the training rows' misses."""
    guidelines = pager.part.book.guidelines
    in_force, own = {rule.id for rule in guidelines}, {miss.example for miss in misses}
    every = [*misses, *(miss for miss in (earlier.misses if earlier else ()) if miss.guideline in in_force)]
    found = findings(pager, marked(every, guidelines, pager.part.rows), guidelines)
    suspects = tuple(each for each in found.suspects if each.example in own)
    return Round(suspects=suspects, against_policy=tuple(x for x in found.against_policy if x.example in own))


def _is_outnumbered(rule: Guideline, sources: Sequence[Row], learned: Sequence[Row]) -> bool:
    """Whether its subject, the words that it shares with its rows, is in many rows, nearly all of another label."""
    texts = [row.input.casefold() for row in sources]
    subject = [word for word in re.findall(r"\w{4,}", rule.text.casefold()) if all(word in text for text in texts)]
    if not texts or not subject:
        return False
    labels = Counter(row.label for row in learned if all(word in row.input.casefold() for word in subject))
    others = [count for label, count in labels.items() if label not in {row.label for row in sources}]
    return max(others, default=0) >= max(_MANY, _MOST * labels.total())


def proofread(agents: Agents, guards: Guards, task: str, guidelines: Sequence[Guideline]) -> Node:
    """The guidelines after the teacher has read them for personal data, and for clashes with pinned ones."""
    if all(rule.pinned for rule in guidelines) or agents.pages.plain or agents.lm is None:
        return Node(guidelines=tuple(guidelines))
    try:
        with stage("proofread", f"{len(guidelines)} guidelines"):
            said = agents.pages.proofread(task, guidelines)
        if said.personal is not None:
            return corrected(guards, guidelines, said)
    except TooLongError:
        if len(guidelines) > 1:
            halves = (guidelines[: len(guidelines) // 2], guidelines[len(guidelines) // 2 :])
            first, second = (proofread(agents, guards, task, half) for half in halves)
            kept, dropped = first.guidelines + second.guidelines, first.dropped + second.dropped
            return Node(guidelines=kept, dropped=dropped, conflicts=first.conflicts + second.conflicts)
    except BadReplyError:
        pass
    _log.warning("The teacher could not proofread the guidelines. Read them for personal data before you share them.")
    return Node(guidelines=tuple(guidelines))


def corrected(guards: Guards, guidelines: Sequence[Guideline], said: dspy.Prediction) -> Node:
    """The guidelines with the teacher's corrections made. Pinned ones are a person's own, and stay as they are."""
    numbered = dict(enumerate(guidelines, 1))
    pins = _pins_contradicted(numbered, said.contradicts)
    kept, dropped, conflicts = [], [], []
    for number, rule in numbered.items():
        text = said.personal.get(number)
        if number in pins:
            conflicts.append(Conflict(kept=pins[number], lost=rule))
            detail = f'It contradicts "{pins[number].text}", which is pinned.'
            dropped.append(Drop(guideline=rule, reason="conflict", detail=detail))
        elif text is None or rule.pinned:
            kept.append(rule)
        elif _is_rewriting(guards, rule, text):
            kept.append(Guideline.absorbing(text, [rule]))
        else:
            dropped.append(Drop(guideline=rule, reason="copied", detail="The teacher found personal data in it."))
    return Node(guidelines=tuple(kept), dropped=tuple(dropped), conflicts=tuple(conflicts))


def _pins_contradicted(numbered: Mapping[int, Guideline], pairs: Sequence[tuple[int, int]]) -> dict[int, Guideline]:
    """The pinned guideline that each learned one contradicts, by the learned one's number."""
    known = [(a, b) for pair in pairs for a, b in (pair, pair[::-1]) if a in numbered and b in numbered]
    return {a: numbered[b] for a, b in known if numbered[b].pinned and not numbered[a].pinned}


def _is_rewriting(guards: Guards, rule: Guideline, text: str) -> bool:
    """Whether a text is the same rule in other words, and neither "drop" nor a remark on it."""
    same_labels = set(guards.labels_in(text)) == set(guards.labels_in(rule.text))
    return same_labels and text != rule.text and len(text) > len(rule.text) / 3
