"""Repair a draft from its mistakes. Each repair is tried, and stays only if it fixes more rows than it breaks."""

import copy
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import dspy

from fgt_dspy import retrieval
from fgt_dspy.agents.pages import RepairAgent
from fgt_dspy.data import Row
from fgt_dspy.errors import ExampleError, TooLongError
from fgt_dspy.guards.checks import NodeBuilder, size
from fgt_dspy.guidebook import Attempt, Drop, Guideline, Node, Repair
from fgt_dspy.guidebook.selection import nearest_guidelines
from fgt_dspy.learning.drafting import PAGE_TOKENS, Drafter, size_of
from fgt_dspy.learning.evidence import classes_in
from fgt_dspy.learning.subject import Part
from fgt_dspy.lm import stage
from fgt_dspy.signatures import phrase

MOST_MISTAKES, MOST_NEIGHBOURS, MOST_CONCERNED = 8, 20, 12
_MOST_REPAIRS, _MOST_SEARCHED = 24, 300
_REPLACED = "A repair that was tried on the rows took its place."
_REFUTED = "Trying the draft or a repair on the rows showed it to be wrong."


class Checked(NamedTuple):
    """One row set aside, under the draft."""

    row: Row
    score: float
    attempt: Attempt
    answer: str | None


class Proposed(NamedTuple):
    repair: Repair
    rows: Sequence[Row] = ()
    """Those to try it on."""


def most_repairs(checked: int) -> int:
    return min(_MOST_REPAIRS, max(1, checked // 5))


def runs_a_repair(checked: int) -> int:
    """With `most_repairs`, this keeps the trials to under two runs for each row that was checked."""
    return 7 + checked // 25


def with_repairs(part: Part, others: Sequence[Guideline], repairs: Sequence[Repair], name: str = "") -> Node:
    """The pins, the repairs and then the `others`. A repair wins every conflict, and is never cut for size."""
    removed = {rule.id: rule for repair in repairs for rule in repair.removed}
    added = list({rule.id: rule for repair in repairs for rule in repair.added}.values())
    guards, fixed = copy.copy(part.guards), {rule.id for rule in added}
    if guards.room is not None:
        guards.room = max(0, guards.room - sum(size(rule.text) for rule in added))
    rest = [rule for rule in others if not rule.pinned and rule.id not in removed and rule.id not in fixed]
    folded = guards.close(NodeBuilder(guards.drafts(rest)))
    settled = guards.settle(folded, [*(rule for rule in others if rule.pinned), *added])
    beaten = {each.lost.id for each in settled.conflicts if each.kept.id in fixed}
    dropped = [drop for drop in (*folded.dropped, *settled.dropped) if drop.guideline.id not in beaten]
    replaced = [rule for rule in (*others, *folded.guidelines) if rule.id in beaten or rule.id in removed]
    detail = _REPLACED if added else _REFUTED
    dropped += {rule.id: Drop(guideline=rule, reason="repaired", detail=detail) for rule in replaced}.values()
    conflicts = tuple(each for each in settled.conflicts if each.lost.id not in beaten)
    return Node(name=name, guidelines=settled.guidelines, dropped=tuple(dropped), conflicts=conflicts)


@dataclass
class Repairer:
    drafter: Drafter
    draft: Sequence[Guideline]
    learned_from: Sequence[Row]
    checked: Sequence[Checked]
    _indexes: dict[tuple[int, ...], "retrieval.Index"] = field(default_factory=dict)

    def groups(self) -> list[list[Checked]]:
        """Related mistakes, the most numerous first: those of one label, or of two that are taken for each other."""
        mistakes, most = [each for each in self.checked if not each.attempt.correct], most_repairs(len(self.checked))
        if not self._classes:
            each_has = min(MOST_MISTAKES, max(1, -(-len(mistakes) // most)))
            alike = retrieval.group_alike([each.row.input for each in mistakes], each_has)
            return [[mistakes[at] for at in group] for group in alike][:most]
        confused = {(each.row.label, each.answer) for each in mistakes}
        groups: defaultdict[frozenset[str | None], list[Checked]] = defaultdict(list)
        for each in mistakes:
            mutual = (each.answer, each.row.label) in confused
            groups[frozenset((each.row.label, each.answer) if mutual else (each.row.label,))].append(each)
        return sorted(groups.values(), key=len, reverse=True)[:most]

    def propose(self, group: Sequence[Checked]) -> Proposed:
        """Have the agents review a group of mistakes and write a repair, from less of the case if it is too long."""
        drafter, mistakes = self.drafter, list(group[:MOST_MISTAKES])
        near, concerned = self._neighbours(mistakes), self._concerned(mistakes)
        sizes = {each.row.id: size_of(drafter.shown(each.row, each.attempt)) for each in mistakes}
        sizes |= {row.id: size_of(drafter.shown(row)) for row in near}
        while True:
            smallest = len(mistakes) == 1 and not near
            if smallest or sum(sizes[row.id] for row in (*(each.row for each in mistakes), *near)) <= 2 * PAGE_TOKENS:
                try:
                    return self._propose(group, mistakes, near, concerned)
                except TooLongError as error:
                    if smallest or drafter.plain:
                        ids = tuple(each.row.id for each in group)
                        return Proposed(Repair(mistakes=ids, note=f"the agent gave none: {error}"))
                    concerned = concerned[: max(3, len(concerned) // 2)]
            mistakes, near = mistakes[: max(1, len(mistakes) // 2)], near[::2] if len(near) > 1 else []

    def _propose(
        self, group: Sequence[Checked], mistakes: Sequence[Checked], near: Sequence[Row], concerned: Sequence[Guideline]
    ) -> Proposed:
        drafter = self.drafter
        rows, repair = [*(each.row for each in mistakes), *near], Repair(mistakes=tuple(each.row.id for each in group))
        name = f"mistakes from example {rows[0].id}"
        try:
            if drafter.plain:
                with stage("repair", name):
                    said = dspy.Prediction(guidelines=drafter.ask(rows := rows[:1]).guidelines, remove=[])
            else:
                shown = [drafter.shown(each.row, each.attempt) for each in mistakes]
                agent, current = RepairAgent(), [rule.text for rule in concerned]
                case = agent.case(
                    drafter.part.brief, current, self._confusions(group), shown, list(map(drafter.shown, near))
                )
                with dspy.context(lm=drafter.lm), stage("feedback", name):
                    try:
                        review = agent.reviewed(case)
                    except TooLongError:
                        raise
                    except ExampleError:  # The guideline agent sees all that this one did.
                        review = dspy.Prediction(feedback="", inseparable=[])
                    pairs = tuple(drafter.pairs(review.inseparable, rows))
                    repair = repair.model_copy(update={"feedback": review.feedback, "inseparable": pairs})
                    with stage("repair"):
                        said = agent(case, review.feedback)
        except TooLongError:
            raise
        except ExampleError as error:
            return Proposed(repair.model_copy(update={"note": f"the agent gave none: {error}"}))
        removed = tuple(concerned[n - 1] for n in dict.fromkeys(said.remove) if 1 <= n <= len(concerned))
        written = [self._inheriting(rule, removed, repair) for rule in drafter.guidelines("r", said.guidelines, rows)]
        admitted = drafter.part.guards.admit(written, rows=[row.id for row in rows])
        repair = repair.model_copy(update={"added": admitted.guidelines, "removed": removed})
        if admitted.dropped:  # Without its rewritten guideline, a repair would only take the old one away.
            return Proposed(
                repair.model_copy(update={"note": f"a guard stopped it: {admitted.dropped[0].detail.rstrip('.')}"})
            )
        after = with_repairs(drafter.part, self.draft, [repair])
        if {rule.text for rule in after.guidelines} == {rule.text for rule in self.draft}:
            return Proposed(repair.model_copy(update={"note": "it changes nothing"}))
        gone = tuple(drop.guideline for drop in after.dropped if drop.reason == "repaired")
        return Proposed(repair.model_copy(update={"removed": gone}), self._trial_rows(group, gone, near))

    def _inheriting(self, rule: Guideline, removed: Sequence[Guideline], repair: Repair) -> Guideline:
        """A repair's guideline, resting also on those rows of the removed guidelines whose labels it gives."""
        named = set(self.drafter.part.guards.read(rule.text).answers)
        earlier = (self._by_id[n] for old in removed for n in old.sources if n in self._by_id)
        rows = [
            *map(self._by_id.__getitem__, rule.sources),
            *(r for r in earlier if not named or classes_in(r.label, named)),
        ]
        return self.drafter.sourced("r", rule.text, rows, repair.mistakes)

    def _trial_rows(self, group: Sequence[Checked], removed: Sequence[Guideline], near: Sequence[Row]) -> list[Row]:
        """The mistakes, and the rows that the repair is likeliest to break. One that was not checked takes two runs."""
        runs = runs_a_repair(len(self.checked))
        rows = [each.row for each in group[: runs // 2]]
        at_risk = {each.answer for each in group} | {
            self._by_id[n].label for old in removed for n in old.sources if n in self._by_id
        }
        right = [each.row for each in self.checked if each.attempt.correct]
        right = self._nearest(right, " ".join(row.input for row in rows), len(right))
        related = [row for row in right if row.label in at_risk or row.label == rows[0].label]
        rivals = [row for row in near if row.label in at_risk - {rows[0].label}]
        runs -= len(rows)
        for row, cost in (*((row, 1) for row in related), *((row, 2) for row in rivals), *((row, 1) for row in right)):
            if cost <= runs and row not in rows:
                rows.append(row)
                runs -= cost
        return rows

    def _neighbours(self, mistakes: Sequence[Checked]) -> list[Row]:
        """The nearest rows of the right labels, and of those that were given instead."""
        query, found = " ".join(each.row.input for each in mistakes), []
        labels = dict.fromkeys((*(each.row.label for each in mistakes), *(each.answer for each in mistakes)))
        pools = [self._by_label[label] for label in labels if label in self._by_label][:4] if self._classes else []
        for pool in pools or [list(self.learned_from)]:
            found += self._nearest(
                pool[:: 1 + len(pool) // _MOST_SEARCHED], query, max(2, MOST_NEIGHBOURS // max(2, len(pools)))
            )
        return found

    def _nearest(self, rows: Sequence[Row], query: str, count: int) -> list[Row]:
        """The nearest of some rows. Repairs search the same rows again and again, so their index is kept."""
        if (ids := tuple(row.id for row in rows)) not in self._indexes:
            self._indexes[ids] = retrieval.Index(row.input for row in rows)
        return [rows[at] for at in self._indexes[ids].nearest(query, count)]

    def _concerned(self, mistakes: Sequence[Checked]) -> list[Guideline]:
        """The guidelines nearest to the mistakes, with room kept for those that give either label."""
        rules, read = [rule for rule in self.draft if not rule.pinned], self.drafter.part.guards.read
        labels = {
            name
            for each in mistakes
            for text in (each.row.label, each.answer or "")
            for name in classes_in(text, self._classes)
        }
        ranked = nearest_guidelines(rules, " ".join(each.row.input for each in mistakes), len(rules))
        naming = [rule for rule in ranked if labels & set(read(rule.text).answers)]
        chosen = {rule.id: rule for rule in (*ranked[:3], *naming[: MOST_CONCERNED - 3], *ranked)}
        return list(chosen.values())[:MOST_CONCERNED]

    def _confusions(self, group: Sequence[Checked]) -> list[str]:
        totals = Counter(each.row.label for each in self.checked)
        counts = Counter((each.row.label, each.answer) for each in group if self._classes and each.answer)
        return [
            phrase("pages.confusion", label=label, answer=answer, count=count, total=totals[label])
            for (label, answer), count in counts.most_common(MOST_MISTAKES)
        ] or [phrase("pages.wrong", count=len(group), total=len(self.checked))]

    @cached_property
    def _classes(self) -> frozenset[str]:
        return frozenset(self.drafter.part.earlier.guidebook.labels)

    @cached_property
    def _by_id(self) -> dict[int, Row]:
        return {row.id: row for row in self.drafter.part.rows}

    @cached_property
    def _by_label(self) -> dict[str | None, list[Row]]:
        rows: defaultdict[str | None, list[Row]] = defaultdict(list)
        for row in self.learned_from:
            rows[row.label].append(row)
        return dict(rows)


def refuted(
    part: Part, rules: Sequence[Guideline], checked: Sequence[Checked], repairs: Sequence[Repair]
) -> list[Guideline]:
    """Those of some unmeasured guidelines that the check or a trial has already shown to be wrong.

    They repeat what a repair removed, or a repair that did harm, or give a row of theirs the wrong answer that it got.
    """
    texts = {rule.text for each in repairs if each.kept for rule in each.removed}
    texts |= {rule.text for each in repairs if len(each.broken) > len(each.fixed) for rule in each.added}
    mistakes = {each.row.id: each for each in checked if not each.attempt.correct}

    def repeats_a_mistake(rule: Guideline) -> bool:
        reading, cited = part.guards.read(rule.text), (mistakes[n] for n in rule.sources if n in mistakes)
        return any(each.answer in reading.answers and not classes_in(each.row.label, reading.labels) for each in cited)

    return [rule for rule in rules if rule.text in texts or (part.guards.enabled and repeats_a_mistake(rule))]


def judged(proposed: Sequence[Proposed], score: Callable[[int | None, Row], float | None]) -> list[Repair]:
    """The repairs with their results. `score(n, row)` is under repair n, or under the draft for None."""
    repairs = []
    for number, (repair, rows) in enumerate(proposed):
        both = {row.id: (score(None, row), score(number, row)) for row in rows}
        gains: Mapping[int, float] = {
            n: new - old for n, (old, new) in both.items() if old is not None and new is not None
        }
        fixed, broken = (tuple(n for n in gains if sign * gains[n] > 0) for sign in (1, -1))
        repairs.append(repair.model_copy(update={"tried": tuple(gains), "fixed": fixed, "broken": broken}))
    gone: set[str] = set()
    for number, repair in sorted(enumerate(repairs), key=lambda pair: len(pair[1].broken) - len(pair[1].fixed)):
        if len(repair.fixed) > len(repair.broken):
            # Each was tried alone. Two rewrites of one guideline could each bring back what the other took out.
            clash = not gone.isdisjoint(removed := {rule.id for rule in repair.removed})
            note = "another repair replaced the same guideline" * clash
            repairs[number] = repair.model_copy(update={"kept": not clash, "note": note})
            gone |= set() if clash else removed
    return repairs
