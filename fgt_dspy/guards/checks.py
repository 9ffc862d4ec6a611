"""The checks that code makes on guidelines: as they are drawn, at each merge, and at the end.

Each step gives a `Node` that accounts for every guideline that went in.
"""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from fgt_dspy.guards.comparing import covered, garbles, opposes, repeats
from fgt_dspy.guards.copying import Particulars
from fgt_dspy.guards.reading import Reader, Reading
from fgt_dspy.guidebook.guideline import Conflict, Drop, Guideline, Reason
from fgt_dspy.guidebook.provenance import Node
from fgt_dspy.text import count_tokens, fold, plural


@dataclass
class Draft:
    """A text that stands for some of a merge's inputs."""

    text: str
    members: list[Guideline]

    def guideline(self) -> Guideline:
        return Guideline.absorbing(self.text, self.members)


@dataclass(frozen=True)
class Proposal:
    """What a model made of some drafts. Numbers count from 1, as the model saw them."""

    guidelines: Sequence[tuple[str, Sequence[int]]]
    """Each text, with the numbers that it cites."""
    disputes: Sequence[tuple[int, int]] = ()


@dataclass
class NodeBuilder:
    """A merge in progress."""

    drafts: list[Draft] = field(default_factory=list)
    dropped: list[Drop] = field(default_factory=list)
    carried: list[str] = field(default_factory=list)
    disputes: list[tuple[str, str]] = field(default_factory=list)
    failure: str | None = None

    def drop(self, draft: Draft, reason: Reason, detail: str) -> None:
        self.dropped += [Drop(guideline=member, reason=reason, detail=detail) for member in draft.members]

    def carry(self, draft: Draft) -> None:
        self.drafts.append(draft)
        self.carried += [member.id for member in draft.members]


def _besides(readings: Sequence[Reading], positions: Sequence[int]) -> list[Reading]:
    return [reading for index, reading in enumerate(readings) if index not in positions]


def size(text: str) -> int:
    """The tokens that a guideline adds to the prompt."""
    return count_tokens(f"\n- {text}")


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

    def __post_init__(self) -> None:
        self.read = Reader(self.labels).read
        self._particulars = Particulars(self.questions.values(), self.allowed)
        self._words_in = functools.lru_cache(maxsize=1024)(
            lambda source: frozenset(self.read(self.questions.get(source, "")[:5000]).words)
        )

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
        used: set[int] = set()
        for text, citations in proposal.guidelines:
            sources = self._sources(self.read(text), citations, readings)
            draft = Draft(text, [member for index in sources for member in given[index].members])
            cited = [readings[index] for index in sources]
            if self.enabled and not sources:
                detail = "The merge wrote it from none of its inputs."
                building.dropped.append(Drop(guideline=draft.guideline(), reason="unsourced", detail=detail))
            elif self.enabled and (fault := garbles(self.read(text), cited, _besides(readings, sources))):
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

    def _sources(self, merged: Reading, citations: Sequence[int], given: Sequence[Reading]) -> list[int]:
        if cited := sorted({number - 1 for number in citations if 1 <= number <= len(given)}):
            return cited
        # A guideline that was copied through stands for itself alone, whatever it resembles.
        matches = [index for index, reading in enumerate(given) if reading == merged] or covered(merged, given)
        agreeing = [index for index in matches if set(given[index].answers) & set(merged.answers)]
        return agreeing or matches

    def close(self, building: NodeBuilder) -> Node:
        """Fold, drop what a person deleted, and cut to size."""
        drafts = []
        for draft in self._fold(building.drafts):
            if any(self._same(draft, Draft(text, [])) for text in self.deleted):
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
        """The final list: people's guidelines first, and each contradiction settled by support.

        Only here, because a rule that loses in one window may have most of its support in others.
        """
        dropped, conflicts = [], []
        pins = [Draft(rule.text, [rule]) for rule in pinned]
        kept: list[Guideline] = []
        for rule in sorted(root.guidelines, key=lambda rule: (-rule.support, -len(rule.wrong))):
            if twin := next((pin for pin in pins if self._same(pin, Draft(rule.text, [rule]))), None):
                twin.members.append(rule)
            elif winner := next((other for other in (*pinned, *kept) if self._opposed(other, rule, root)), None):
                conflicts.append(Conflict(kept=winner, lost=rule))
                evidence = f"which has {plural(winner.support, 'example')} to its {rule.support}"
                detail = f'It contradicts "{winner.text}", {"which is pinned" if winner.pinned else evidence}.'
                dropped.append(Drop(guideline=rule, reason="conflict", detail=detail))
            else:
                kept.append(rule)
        ids = {rule.id for rule in kept}
        guidelines = (*map(Draft.guideline, pins), *(rule for rule in root.guidelines if rule.id in ids))
        return Node(guidelines=guidelines, dropped=tuple(dropped), conflicts=tuple(conflicts))

    def _opposed(self, kept: Guideline, rule: Guideline, root: Node) -> bool:
        if not (self.enabled or kept.pinned):
            return False
        if (kept.id, rule.id) in root.disputes or (rule.id, kept.id) in root.disputes:
            return True
        first, second = self.read(kept.text), self.read(rule.text)
        if not opposes(first, second) or len({self.fields.get(label) for label in first.answers + second.answers}) > 1:
            return False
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
        alike: defaultdict[object, list[Draft]] = defaultdict(list)
        for draft in drafts:
            reading = self.read(draft.text)
            candidates = alike[reading.answers, reading.numbers]
            twin = next((other for other in candidates if self._same(other, draft)), None)
            if twin is None:
                folded.append(Draft(draft.text, list(draft.members)))
                candidates.append(folded[-1])
                continue
            twin.members += draft.members
            if len(reading.words) > len(self.read(twin.text).words):
                twin.text = draft.text
        return folded

    def _cut(self, drafts: list[Draft], building: NodeBuilder) -> list[Draft]:
        """Keep the most valuable guidelines that fit.

        A mistake counts double, as it shows something that the model lacks. A label's second guideline counts half and
        its third a third, so that a common label cannot crowd out a rare one.
        """
        sizes = [size(draft.text) for draft in drafts]
        if self.room is None or sum(sizes) <= self.room:
            return drafts
        worth = [rule.support + len(rule.wrong) for rule in map(Draft.guideline, drafts)]
        value, seen = {}, Counter[tuple[str, ...]]()
        for index in sorted(range(len(drafts)), key=lambda index: -worth[index]):
            answers = self.read(drafts[index].text).answers
            seen[answers] += 1
            value[index] = worth[index] / (seen[answers] if answers else 1)
        left, kept = self.room, set()
        for index in sorted(value, key=lambda index: (-value[index], sizes[index], index)):
            if sizes[index] <= left:
                left -= sizes[index]
                kept.add(index)
            else:
                building.drop(drafts[index], "size", "It was cut to fit the size cap: others had more support.")
        return [draft for index, draft in enumerate(drafts) if index in kept]
