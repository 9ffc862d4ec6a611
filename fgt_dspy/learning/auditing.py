"""Read the guidebook against every row. Scattered misses are suspect labels, and those that recur are its faults."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from fgt_dspy.agents.replies import Missed
from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.data import Row
from fgt_dspy.guidebook import Audit, Guideline, Miss, Repair, Round, Suspect
from fgt_dspy.learning.drafting import Drafted
from fgt_dspy.learning.paging import LEAST_TOKENS, Page, Pager, in_pieces
from fgt_dspy.text import fold

_RECURS = 3
_FEW_SOURCES = 4
_LARGE_SHARE = 0.25


def audit(draft: Drafted) -> Drafted:
    """The draft, with the rows whose labels it contradicts. That needs labels, and a teacher that can tell."""
    pager, guidelines, rows = draft.pager, draft.guidelines, draft.rows
    if pager.attempts or pager.agents.pages.plain or not guidelines:
        return draft
    if pager.size.beside(guidelines).tokens < LEAST_TOKENS:  # Against a part of the guidebook, right labels would miss.
        return draft.after(Round(audit=Audit(rows=0, unread=len(rows))))
    teacher, task = pager.agents.pages, pager.part.task

    def read(page: Page) -> tuple[int, list[Miss]]:
        pieces = in_pieces(page, lambda piece: teacher.audit(task, guidelines, pager.shown(piece)), "audit")
        readable = [(piece, said.misses) for piece, said in pieces.replies if said.misses is not None]
        found = [miss for piece, listed in readable for miss in misses_of(pager, listed, piece, guidelines)]
        return sum(len(piece) for piece, _ in readable), found

    results = parallel_map(read, pager.pages(rows, guidelines), pager.agents.settings.concurrency, "audit")
    count = sum(count for count, _ in results)
    misses = sorted((miss for _, found in results for miss in found), key=lambda miss: miss.example)
    found = Audit(rows=count, unread=len(rows) - count, misses=marked(misses, guidelines, rows))
    return draft.after(Round(audit=found))


def misses_of(pager: Pager, listed: Iterable[Missed], page: Page, guidelines: Sequence[Guideline]) -> list[Miss]:
    """What the teacher listed, less what names no row, no guideline, or no label other than the row's own."""
    found = {}
    for each in listed:
        if not (1 <= each.row <= len(page) and 1 <= each.guideline <= len(guidelines)):
            continue
        row, expected = page[each.row - 1], each.gives
        if pager.part.book.answer_kind.name == "class":
            expected = _first_named(each.gives, pager.classes)
        if expected and fold(expected) != fold(row.label):
            found[row.id] = Miss(example=row.id, guideline=guidelines[each.guideline - 1].id, expected=expected)
    return list(found.values())


def _first_named(text: str, classes: Sequence[str]) -> str:
    """The class with which a text opens, as in "approve (labelled reject)", or ""."""
    said = fold(text)
    opening = [x for x in classes if said.startswith(fold(x)) and not said[len(fold(x)) :][:1].isalnum()]
    return max(opening, key=len, default="")


def alike(misses: Iterable[Miss], rows: Mapping[int, Row]) -> dict[tuple[str, str], list[Miss]]:
    """The misses by their guideline and their row's label."""
    groups = defaultdict(list)
    for miss in misses:
        groups[miss.guideline, rows[miss.example].label].append(miss)
    return groups


def marked(misses: Sequence[Miss], guidelines: Sequence[Guideline], rows: Sequence[Row]) -> tuple[Miss, ...]:
    """Two alike can be chance, unless few rows stand behind their guideline. A pinned one is never at fault."""
    rules, recurring = {rule.id: rule for rule in guidelines}, set[int]()
    for (name, _), group in alike(misses, {row.id: row for row in rows}).items():
        least = 2 if rules[name].support <= _FEW_SOURCES else _RECURS
        if len(group) >= least and not rules[name].pinned:
            recurring.update(miss.example for miss in group)
    return tuple(miss.updated(recurring=miss.example in recurring) for miss in misses)


def findings(
    pager: Pager, misses: Sequence[Miss], guidelines: Sequence[Guideline], revision: Repair | None = None
) -> Round:
    """What the misses say of the data, once the revision has shown which of them were the guidebook's fault."""
    rows, rules = {row.id: row for row in pager.part.rows}, {rule.id: rule for rule in guidelines}
    sizes = Counter(row.label for row in rows.values())
    naming = Counter(label for rule in guidelines for label in pager.part.guards.labels_in(rule.text))
    # A revision that fixed no other row may only have copied wrong labels, so it explains nothing.
    explained = {n for rule in revision.added for n in rule.sources} if revision and revision.fixed else set()
    explained.update(revision.fixed if revision else ())
    suspects, against_policy, confused = [], [], defaultdict[tuple[str, ...], list[int]](list)
    for (name, label), group in alike(misses, rows).items():
        rule = rules[name]
        if rule.pinned:
            against_policy += [_suspect(miss, label, rule) for miss in group]
        elif explained.isdisjoint(miss.example for miss in group):
            for miss in group:
                confused[tuple(sorted((label, miss.expected)))].append(miss.example)
            # Sources are often a sample, so a label's rows are also shared out among the guidelines that give it.
            decided = max(rule.support, sizes[group[0].expected] / max(1, naming[group[0].expected]))
            common = group[0].recurring and len(group) >= _LARGE_SHARE * (decided + len(group))
            in_force = _in_force(pager, rule, group[0].expected, revision)
            if in_force and rule.support > 1 and not common:
                suspects += [_suspect(miss, label, in_force) for miss in group]
    pairs = []
    for pair in revision.inseparable if revision else ():
        examples = confused[pair.labels]
        if len(examples) >= max(_RECURS, _LARGE_SHARE * sum(sizes[label] for label in pair.labels)):
            pairs.append(pair.updated(examples=tuple(sorted(examples))))
    known = pager.part.book.inseparable
    excused = {number for pair in (*known, *pairs) for number in confused[pair.labels]}
    doubted = tuple(each for each in suspects if each.example not in excused)
    return Round(suspects=doubted, against_policy=tuple(against_policy), inseparable=tuple(pairs))


def _in_force(pager: Pager, rule: Guideline, label: str, revision: Repair | None) -> Guideline | None:
    """A guideline or, if the revision replaced it, the new one that gives the same label in its section, if any."""
    if revision is None or not revision.kept or rule not in revision.removed:
        return rule
    heirs = (each for each in revision.added if each.section == rule.section)
    return next((each for each in heirs if label in pager.part.guards.labels_in(each.text)), None)


def _suspect(miss: Miss, label: str, rule: Guideline) -> Suspect:
    reason = f'It is labelled "{label}", but this guideline gives "{miss.expected}": {rule.text}'
    return Suspect(example=miss.example, reason=reason, guideline=rule.id, expected=miss.expected)
