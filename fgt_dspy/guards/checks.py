"""The checks on guidelines as they are drawn, at each merge and at the end. Each accounts for all that went in."""

import functools
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from fgt_dspy.guards.copying import Source
from fgt_dspy.guards.corpus import Corpus
from fgt_dspy.guards.drafts import Draft, Labels, NodeBuilder, Proposal
from fgt_dspy.guards.facts import without_limits, wording
from fgt_dspy.guards.merging import Merge
from fgt_dspy.guidebook.guideline import Conflict, Guideline, in_sections
from fgt_dspy.guidebook.provenance import Node
from fgt_dspy.guidebook.selection import heading_size, size
from fgt_dspy.text import plural


@dataclass
class Guards:
    """With `enabled` off, models are trusted as in the paper, and only the size cap and people's choices hold."""

    enabled: bool = True
    room: int | None = None
    """The tokens that the guidelines may take. With None, nothing is cut."""
    labels: Sequence[str] = ()
    questions: Mapping[int, str] = field(default_factory=dict)
    row_labels: Mapping[int, Collection[str]] = field(default_factory=dict)
    """Each example's label, or its labels."""
    feedback: Mapping[int, str] = field(default_factory=dict)
    """What people wrote about the examples."""
    allowed: Sequence[str] = ()
    """Texts whose words are never particular: the task, class names and terms to keep."""
    deleted: Sequence[str] = ()
    classes: bool = True
    """Whether labels are classes, and not answers that each example has for itself."""
    several: bool = False
    """Whether an example can have several classes, so that one does not rule out another."""
    fields: Mapping[str, str] = field(default_factory=dict)
    """The output field of each label, where there are several: "urgent" does not contradict "Facilities"."""

    def __post_init__(self) -> None:
        self._labels = Labels(self.labels, self.row_labels, self.classes)
        self._corpus = Corpus(self.questions, self.row_labels, self.feedback, self.allowed)
        self.labels_in = self._labels.labels_in
        self._without_label = functools.lru_cache(maxsize=8192)(self._frame)
        self._deleted = set(map(wording, self.deleted))

    def differ_in_label(self, a: str, b: str) -> bool:
        """Whether two texts have the same words but for their one label, so that they cannot both hold."""
        if self.several or self.labels_in(a) == self.labels_in(b):
            return False
        return self._without_label(a) is not None and self._without_label(a) == self._without_label(b)

    def _frame(self, text: str) -> Hashable:
        """The field of a text's one label, and its other words. None unless it names just one."""
        if len(self.labels_in(text)) != 1:
            return None
        (label,) = self.labels_in(text)
        own = wording(label)
        return self.fields.get(label), tuple(piece for piece in wording(text) if piece not in own)

    def admit(self, guidelines: Iterable[Guideline], question: str = "", rows: Sequence[int] = ()) -> Node:
        """Keep out what guidelines copied from what their writer saw: `question`, `rows` and the rows they cite."""
        guidelines = list(guidelines)
        if not self.enabled:
            return self.close(NodeBuilder(list(map(Draft.of, guidelines))))
        cited = (row for rule in guidelines for row in rule.sources)
        source, building = Source(self._corpus, dict.fromkeys((*rows, *cited)), question), NodeBuilder()
        for rule in guidelines:
            section = source.without_copies(rule.section)
            if text := source.without_copies(rule.text):
                building.drafts.append(Draft(text, [rule], section))
            else:
                masked, detail = source.explain(rule.text)
                building.drop(Draft.of(rule.updated(text=masked, section=section)), "copied", detail)
        return self.close(building)

    def drafts(self, guidelines: Iterable[Guideline]) -> list[Draft]:
        """A merge's inputs, with duplicates folded."""
        return self._fold(map(Draft.of, guidelines))

    def audit(self, given: Sequence[Draft], proposal: Proposal, building: NodeBuilder) -> None:
        """Add a model's merge of `given` to `building`: what is sound in it, and what it forgot."""
        Merge(given, proposal, self._labels, checked=self.enabled).add_to(building)

    def close(self, building: NodeBuilder) -> Node:
        """Fold, drop what a person deleted, and cut to size. A label's only guideline is left for `settle` to cut."""
        drafts = []
        for draft in in_sections(self._fold(building.drafts)):
            if self._deleted and wording(draft.text) in self._deleted:
                building.drop(draft, "deleted", "A person deleted this guideline before.")
            else:
                drafts.append(draft)
        guidelines = tuple({rule.id: rule for rule in map(Draft.guideline, self._cut(drafts, building))}.values())
        heir = {parent: rule.id for rule in guidelines for parent in (*rule.parents, rule.id)}
        disputes = [(heir[a], heir[b]) for a, b in building.disputes if a in heir and b in heir and heir[a] != heir[b]]
        return Node(
            guidelines=guidelines,
            dropped=tuple(building.dropped),
            carried=tuple(building.carried),
            disputes=tuple(disputes),
            failure=building.failure,
        )

    def settle(self, root: Node, pinned: Sequence[Guideline] = ()) -> Node:
        """The final list: with people's guidelines, each of `root.disputes` settled by support, and within the cap.

        Only here, because a rule that loses in one window may have most of its support in others. A pin goes first
        in its section.
        """
        building = NodeBuilder()
        pins = list(map(Draft.of, pinned))
        twins = {wording(pin.text): pin for pin in pins}
        learned = []
        for rule in root.guidelines:
            twin = twins.get(wording(rule.text))
            if twin is None:
                learned.append(rule)
            elif rule != twin.members[0]:
                twin.members.append(rule)
        stands_for = {member.id: pin.members[0].id for pin in pins for member in pin.members}
        disputes = [(stands_for.get(a, a), stands_for.get(b, b)) for a, b in root.disputes]
        conflicts = self._conflicts(learned, pinned, [*disputes, *self._alterations(pinned, learned)])
        for conflict in conflicts:
            building.drop(Draft.of(conflict.lost), "conflict", _why_lost(conflict))
        lost = {conflict.lost.id for conflict in conflicts}
        drafts = self._cut([Draft.of(rule) for rule in learned if rule.id not in lost], building, pins)
        place = {section: at for at, section in enumerate(dict.fromkeys(rule.section for rule in root.guidelines))}
        drafts = in_sections(sorted([*pins, *drafts], key=lambda draft: place.get(draft.section, -1)))
        guidelines = tuple(map(Draft.guideline, drafts))
        return Node(guidelines=guidelines, dropped=tuple(building.dropped), conflicts=tuple(conflicts))

    def _alterations(self, pinned: Sequence[Guideline], learned: Sequence[Guideline]) -> Iterator[tuple[str, str]]:
        """Guidelines that have the very words of a stronger one, but for their one label or for a pin's limit."""
        for pin in pinned:
            limitless = without_limits(pin.text)
            for rule in learned:
                altered = without_limits(rule.text) == limitless or self.differ_in_label(pin.text, rule.text)
                if altered and pin.section in ("", rule.section):
                    yield pin.id, rule.id
        strongest: dict[Hashable, Guideline] = {}
        for rule in sorted(learned, key=_by_support):
            rival = strongest.setdefault((rule.section, self._without_label(rule.text)), rule)
            if self.differ_in_label(rival.text, rule.text):
                yield rival.id, rule.id

    def _conflicts(
        self, learned: Sequence[Guideline], pinned: Sequence[Guideline], disputes: Sequence[tuple[str, str]]
    ) -> list[Conflict]:
        """A pin always wins. Otherwise more rows do, unless the loser is all that some label has."""
        if not disputes:
            return []
        rivals = defaultdict(set)
        for a, b in disputes:
            rivals[a].add(b)
            rivals[b].add(a)
        ranked = [*pinned, *sorted(learned, key=_by_support)]
        rank = {rule.id: number for number, rule in enumerate(ranked)}
        serves = {rule.id: self._labels.served_by(Draft.of(rule)) for rule in ranked}
        guidelines_for = Counter(label for labels in serves.values() for label in labels)
        kept, conflicts = {rule.id: rule for rule in pinned}, []
        for rule in ranked[len(pinned) :]:
            own = serves[rule.id]
            stronger = sorted((name for name in rivals[rule.id] if name in kept), key=rank.__getitem__)
            if self.several and own:  # Two labels can both hold, so only a rival about the same one is a rival.
                stronger = [name for name in stronger if not serves[name] or own & self.labels_in(kept[name].text)]
            winner = kept[stronger[0]] if stronger else None
            spare = self.enabled and all(guidelines_for[label] > 1 for label in own)
            if winner and (winner.pinned or spare):
                conflicts.append(Conflict(kept=winner, lost=rule))
                guidelines_for.subtract(own)
            else:
                kept[rule.id] = rule
        return conflicts

    def _fold(self, drafts: Iterable[Draft]) -> list[Draft]:
        """Join drafts that have the same words. Under two headings they may be about two things, so those stay."""
        if not self.enabled:
            return list(drafts)
        folded: dict[tuple[str, ...], Draft] = {}
        for draft in drafts:
            key = (draft.section.casefold(), *wording(draft.text))
            folded.setdefault(key, replace(draft, members=[])).members += draft.members
        return list(folded.values())

    def _cut(self, drafts: list[Draft], building: NodeBuilder, pins: Sequence[Draft] | None = None) -> list[Draft]:
        """Keep a guideline for each label, then the best supported that fit. The cut is the last if `pins` are given.

        Before that, each label keeps one even beyond the cap: a later merge may make room for it.
        """
        if self.room is None:
            return drafts
        worths = [rule.support + len(rule.wrong) for rule in map(Draft.guideline, drafts)]
        ranked = sorted(range(len(drafts)), key=lambda at: -worths[at])
        serves = list(map(self._labels.served_by, drafts))
        served, firsts = {label for pin in pins or () for label in self._labels.given_by(pin)}, set()
        for at in sorted(ranked, key=lambda at: -len(serves[at])):
            if serves[at] - served and size(drafts[at].text) <= self.room:
                served |= serves[at]
                firsts.add(at)
        headings = {pin.section for pin in pins or ()}
        room, kept = self.room - sum(map(heading_size, headings)), set[int]()
        for at in sorted(ranked, key=lambda at: at not in firsts):
            draft = drafts[at]
            cost = size(draft.text) + (0 if draft.section in headings else heading_size(draft.section))
            has_its_turn = at in firsts or not serves[at] or firsts <= kept
            if (cost <= room and has_its_turn) or (at in firsts and pins is None):
                kept.add(at)
                headings.add(draft.section)
                room -= cost
            else:
                building.drop(draft, "size", "It was cut to fit the size cap: others had more support.")
        return [drafts[at] for at in sorted(kept)]


def _by_support(rule: Guideline) -> tuple[int, int]:
    return -rule.support, -len(rule.wrong)


def _why_lost(conflict: Conflict) -> str:
    kept, lost = conflict.kept, conflict.lost
    strength = "is pinned" if kept.pinned else f"has {plural(kept.support, 'example')} to its {lost.support}"
    return f'It contradicts "{kept.text}", which {strength}.'
