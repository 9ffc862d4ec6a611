"""The checks that code makes on guidelines: as they are drawn, at each merge, and at the end.

Each step gives a `Node` that accounts for every guideline that went in.
"""

import functools
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from fgt_dspy.guards.comparing import garbles, opposes, repeat_keys, repeats, situation_key
from fgt_dspy.guards.copying import Particulars
from fgt_dspy.guards.drafts import Draft, NodeBuilder, Proposal, Twins
from fgt_dspy.guards.reading import Reader, Reading
from fgt_dspy.guards.sizing import Candidate, by_value, fitting, size
from fgt_dspy.guards.sourcing import sources_of
from fgt_dspy.guidebook.guideline import Conflict, Drop, Guideline
from fgt_dspy.guidebook.provenance import Node
from fgt_dspy.text import fold, plural

__all__ = ["Draft", "Guards", "NodeBuilder", "Proposal", "size"]

_ROWS_A_LABEL = 30


@dataclass
class Guards:
    """With `enabled` off, models are trusted as in the paper, and only the size cap and people's choices hold."""

    enabled: bool = True
    room: int | None = None
    """The tokens that the guidelines may take."""
    labels: Sequence[str] = ()
    questions: Mapping[int, str] = field(default_factory=dict)
    allowed: Sequence[str] = ()
    """Texts whose words are never particular: the task, class names and terms to keep."""
    deleted: Sequence[str] = ()
    fields: Mapping[str, str] = field(default_factory=dict)
    """The output field of each label, where there are several: "urgent" does not contradict "Facilities"."""
    row_labels: Mapping[int, Collection[str]] = field(default_factory=dict)
    """Each example's label, or its labels."""
    classes: bool = True
    """Whether labels are classes, and not answers that each example has for itself."""
    several: bool = False
    """Whether an example can have several classes, so that one does not rule out another."""
    cautious_room: int | None = None
    """`room` by `most_tokens`, in which a merge that is well within the cap is told its limit."""

    def __post_init__(self) -> None:
        reader = Reader(self.labels)
        self.read, self._known = reader.read, reader.labels
        self._keys = functools.lru_cache(maxsize=4096)(lambda text: repeat_keys(self.read(text)))
        self._particulars = Particulars(self.questions.values(), self.allowed)
        self._words_in = functools.lru_cache(maxsize=1024)(
            lambda source: self.read(self.questions.get(source, "")[:5000]).vocabulary
        )
        self._words_of = functools.cache(
            lambda label: frozenset().union(*map(self._words_in, self._rows_of[label][:_ROWS_A_LABEL]))
        )
        self._deleted = Twins(self._keys, self._same)
        for text in self.deleted:
            self._deleted.add(Draft(text, []))

    @functools.cached_property
    def _rows_of(self) -> defaultdict[str, list[int]]:
        rows = defaultdict(list)
        for row, labels in self.row_labels.items():
            for label in labels:
                rows[label].append(row)
        return rows

    def admit(self, guidelines: Iterable[Guideline], question: str = "", rows: Sequence[int] = ()) -> Node:
        """Check the guidelines drawn from one `question`, or else from a page: its `rows` and those that each cites."""
        building, on_page = NodeBuilder(), set(rows)
        page = question or self._text_of(rows)
        for guideline in guidelines:
            draft = Draft(guideline.text, [guideline])
            others = () if question else [row for row in guideline.sources if row not in on_page]
            source = f"{page}\n{self._text_of(others)}" if others else page
            found = self._particulars.find(draft.text, source) if self.enabled else None
            if found is None:
                building.drafts.append(draft)
            elif trimmed := self._particulars.remove(draft.text, source):
                building.drafts.append(Draft(trimmed, [guideline]))
            else:
                building.drop(draft, "copied", f'It copies {found[0]} from its example: "{found[1]}".')
        return self.close(building)

    def _text_of(self, rows: Sequence[int]) -> str:
        return "\n".join(self.questions.get(row, "") for row in rows)

    def drafts(self, guidelines: Iterable[Guideline]) -> list[Draft]:
        """A merge's inputs, with duplicates folded."""
        return self._fold([Draft(guideline.text, [guideline]) for guideline in guidelines])

    def audit(self, given: Sequence[Draft], proposal: Proposal, building: NodeBuilder) -> None:
        """Add a model's merge of `given` to `building`: what is sound in it, and what it forgot."""
        readings = [self.read(draft.text) for draft in given]
        merged = [(self.read(text), citations) for text, citations in proposal.guidelines]
        found = sources_of(merged, readings, verbatim=proposal.verbatim)
        used: set[int] = set()
        for (text, _), sources in zip(proposal.guidelines, found, strict=True):
            draft = Draft(text, [member for index in sources for member in given[index].members])
            if self.enabled and not sources:
                detail = "The merge wrote it from none of its inputs."
                building.dropped.append(Drop(guideline=draft.guideline(), reason="unsourced", detail=detail))
            elif self.enabled and (fault := self._fault(text, sources, given, readings)):
                rejected = Guideline.absorbing(text, draft.members)
                building.dropped.append(Drop(guideline=rejected, reason="contradicts", detail=fault))
            else:
                building.drafts.append(draft)
                used.update(sources)
        for index, draft in enumerate(given):
            if index not in used and self.enabled:
                building.carry(draft)
            elif index not in used:
                building.drop(draft, "forgotten", "The merge left it out.")
        for pair in proposal.disputes:
            if all(1 <= number <= len(given) for number in pair):
                building.disputes.append((given[pair[0] - 1].members[0].id, given[pair[1] - 1].members[0].id))

    def _fault(self, text: str, sources: list[int], given: Sequence[Draft], readings: list[Reading]) -> str | None:
        if [given[index].text for index in sources] == [text]:
            return None
        others = readings.copy()
        for index in reversed(sources):
            del others[index]
        return garbles(self.read(text), [self._reading(given[index]) for index in sources], others, self._words_of)

    def _reading(self, draft: Draft) -> Reading:
        """A draft's reading. Outside English, its answers are only those labels that its examples have."""
        reading = self.read(draft.text)
        labels = self._labels_behind(draft) if reading.answers else None
        if not labels or all(label in labels for label in reading.answers) or reading.is_english:
            return reading
        return replace(reading, answers=tuple(label for label in reading.answers if label in labels))

    def _labels_behind(self, draft: Draft) -> Counter[str]:
        rows = {row for member in draft.members for row in member.sources}
        return Counter(label for row in rows for label in self.row_labels.get(row, ()))

    def close(self, building: NodeBuilder) -> Node:
        """Fold, drop what a person deleted, and cut to size. A label's only guideline is left for `settle` to cut."""
        drafts = []
        for draft in self._fold(building.drafts):
            if self._deleted.find(draft):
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
        """The final list: people's guidelines first, each contradiction settled by support, and all within the cap.

        Only here, because a rule that loses in one window may have most of its support in others.
        """
        building, conflicts, twins = NodeBuilder(), [], Twins(self._keys, self._same)
        pins = [twins.add(Draft(rule.text, [rule])) for rule in pinned]
        disputed = defaultdict(set)
        for a, b in root.disputes:
            disputed[a].add(b)
            disputed[b].add(a)
        kept: dict[str, tuple[int, Guideline]] = {}
        alike = defaultdict(list)

        def keep(rule: Guideline) -> None:
            kept[rule.id] = len(kept), rule
            alike[situation_key(self.read(rule.text))].append(rule.id)

        for rule in pinned:
            keep(rule)
        for rule in sorted(root.guidelines, key=lambda rule: (-rule.support, -len(rule.wrong))):
            names = {*alike[situation_key(self.read(rule.text))], *disputed[rule.id]}
            rivals = [other for _, other in sorted((kept[name] for name in names if name in kept), key=lambda x: x[0])]
            if twin := twins.find(Draft(rule.text, [rule])):
                twin.members.append(rule)
            elif winner := next((one for one in rivals if self._opposed(one, rule, one.id in disputed[rule.id])), None):
                conflicts.append(Conflict(kept=winner, lost=rule))
                evidence = f"which has {plural(winner.support, 'example')} to its {rule.support}"
                detail = f'It contradicts "{winner.text}", {"which is pinned" if winner.pinned else evidence}.'
                building.drop(Draft(rule.text, [rule]), "conflict", detail)
            else:
                keep(rule)
        learned = kept.keys() - {rule.id for rule in pinned}
        drafts = self._cut([Draft(rule.text, [rule]) for rule in root.guidelines if rule.id in learned], building, pins)
        guidelines = tuple(map(Draft.guideline, (*pins, *drafts)))
        return Node(guidelines=guidelines, dropped=tuple(building.dropped), conflicts=tuple(conflicts))

    def _opposed(self, kept: Guideline, rule: Guideline, disputed: bool) -> bool:
        if not (self.enabled or kept.pinned):
            return False
        first, second = self.read(kept.text), self.read(rule.text)
        refused = {*first.answers, *second.answers} & (first.refused | second.refused)
        if self.several and first.answers and second.answers and not refused:
            return False
        if disputed:
            return True
        if not opposes(first, second) or len({self.fields.get(label) for label in first.answers + second.answers}) > 1:
            return False
        if (
            first.answers
            and second.answers
            and not any(self._reading(Draft(r.text, [r])).answers for r in (kept, rule))
        ):
            return False  # "Nicht Ann" and "nicht Bob".
        # "Choose Ann only when sure" and "Choose Bob only when sure" share their words, but no situation.
        situated = first.condition or not (first.answers and first.words and self.questions)
        return bool(situated or self._topics([kept, rule]) & set(first.words))

    def _topics(self, guidelines: Iterable[Guideline]) -> set[str]:
        """The words of a few of the examples behind these guidelines."""
        return {word for rule in guidelines for source in rule.sources[:3] for word in self._words_in(source)}

    def _same(self, a: Draft, b: Draft) -> bool:
        first, second = self.read(a.text), self.read(b.text)
        if fold(a.text) == fold(b.text):
            return True
        if not repeats(first, second):
            return False
        # "dark red" is not "red" if the examples themselves speak of "dark".
        return first.words == second.words or repeats(first, second, self._topics(a.members[:3] + b.members[:3]))

    def _fold(self, drafts: Sequence[Draft]) -> list[Draft]:
        if not self.enabled:
            return list(drafts)
        folded: list[Draft] = []
        twins = Twins(self._keys, self._same)
        for draft in drafts:
            if (twin := twins.find(draft)) is None:
                folded.append(twins.add(Draft(draft.text, list(draft.members))))
                continue
            twin.members += draft.members
            if len(self.read(draft.text).words) > len(self.read(twin.text).words):
                twin.text = draft.text
                twins.add(twin)
        return folded

    def _cut(self, drafts: list[Draft], building: NodeBuilder, pins: Sequence[Draft] | None = None) -> list[Draft]:
        """Keep the most valuable guidelines that fit. The cut is the final one if `pins` are given."""
        if self.room is None or sum(size(draft.text) for draft in drafts) <= self.room:
            return drafts
        served = {label for pin in pins or () for label in self.read(pin.text).answers}
        final = pins is not None
        candidates = list(map(self._candidate, drafts))
        kept = fitting(candidates, self.room, final=final, served=served)
        for index in by_value(candidates):
            if index not in kept:
                building.drop(drafts[index], "size", "It was cut to fit the size cap: others had more support.")
        return [draft for index, draft in enumerate(drafts) if index in kept]

    def _candidate(self, draft: Draft) -> Candidate:
        """A mistake counts double, as it shows something that the model lacks.

        A guideline serves the labels that it gives or, if it names none, any that a third of its examples have.
        """
        rule = draft.guideline()
        behind = [label for label, rows in self._labels_behind(draft).items() if 3 * rows >= rule.support]
        serves = self._known.intersection(self._reading(draft).answers or (behind if self.classes else ()))
        return Candidate(size(draft.text), rule.support + len(rule.wrong), self.read(draft.text).answers, serves)
