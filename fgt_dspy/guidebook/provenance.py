"""Every stage's output, from each answer up to the last merge."""

from collections.abc import Iterator
from functools import cached_property

from fgt_dspy.display import Shown
from fgt_dspy.guidebook.guideline import Conflict, Drop, Frozen, Guideline, LabelPair, Suspect, optional
from fgt_dspy.text import plural


class Attempt(Frozen):
    """One example as the model met it, with the judgement."""

    question: str
    reply: str
    label: str
    correct: bool
    notes: str | None = None
    """The metric's own feedback."""
    trace: str | None = None
    """The whole program's steps, when the reply is one of several."""
    score: float | None = optional(None)
    """Set if the answer earned partial credit, between 0 and 1. `notes` then says what differs."""
    blameless: bool = optional(False)
    """Whether this step's own output matches its label, in a run that failed elsewhere. `correct` is then true."""


class Lesson(Frozen):
    """What the agents made of one example, or of a page of them."""

    example: int
    """The example, or the first of `rows`."""
    rows: tuple[int, ...] = optional(())
    """The examples of a page, which `discussion` calls row 1, row 2 and so on."""
    attempt: Attempt | None = None
    feedback: str = ""
    discussion: str = ""
    design: str = ""
    guidelines: tuple[Guideline, ...] = ()
    """As written, before any guard."""
    blameless: bool = False
    suspect: str | None = None
    """Why the label looks wrong. Nothing is learned from such an example."""
    skipped: str | None = None
    """Why the example could not be used."""
    unreached: bool = optional(False)
    """Whether the budget ran out before it."""
    set_aside: bool = optional(False)
    """Whether it is a page of the rows that checked the draft. Its list joins the last of `closing`, not the tree."""
    split_to: int | None = optional(None)
    """The most rows that the model could take at once, if the page was too long for its context."""
    left_out: tuple[Suspect, ...] = optional(())
    """The rows of a page that could not be used, although the others were."""
    inseparable: tuple[LabelPair, ...] = optional(())
    against_policy: tuple[int, ...] = optional(())
    """The rows of a page whose labels contradict a pinned guideline."""

    @property
    def examples(self) -> tuple[int, ...]:
        return self.rows or (self.example,)

    @property
    def skips(self) -> dict[int, str]:
        """Why each of its examples that could not be used was skipped."""
        if self.skipped:
            return dict.fromkeys(self.examples, self.skipped)
        return {each.example: each.reason for each in self.left_out}


class Node(Frozen):
    """One list in the tree.

    Each guideline that went in is in `guidelines` (kept), among the `parents` of one there (absorbed), or in `dropped`.
    """

    name: str = optional("")
    """For a node of `closing`: "draft", "revised" or "final"."""
    children: tuple[int, ...] = optional(())
    """The positions, in the level below, of the lists that went in. A leaf has none."""
    guidelines: tuple[Guideline, ...] = ()
    dropped: tuple[Drop, ...] = ()
    carried: tuple[str, ...] = ()
    """Guidelines that the merge forgot or garbled, and that code carried forward."""
    disputes: tuple[tuple[str, str], ...] = ()
    """Pairs that the merge reported as contradicting each other."""
    conflicts: tuple[Conflict, ...] = ()
    """Contradictions that were settled here."""
    failure: str | None = None
    """Why the merge gave nothing usable, if so."""


class Mistake(Frozen):
    """A row that the answering model got wrong."""

    example: int
    label: str
    answer: str | None
    reply: str
    """Or why there was none."""


class Answers(Frozen):
    """How the answering model did on some rows, under a guidebook."""

    examples: tuple[int, ...]
    score: float
    mistakes: tuple[Mistake, ...] = ()
    unseen: bool = True
    """Whether the guidebook was learned without these rows."""

    def __str__(self) -> str:
        right = len(self.examples) - len(self.mistakes)
        rows = "rows set aside" if self.unseen else "training rows"
        return f"The model got {right} of {len(self.examples)} {rows} right (a score of {self.score:.1%})."


class Miss(Frozen):
    """A row whose label the guidebook contradicts, as the teacher read them both."""

    example: int
    guideline: str
    """The id of the guideline that decides the row."""
    expected: str
    """The label that the guideline gives."""
    recurring: bool = optional(False)
    """Whether other rows miss in the same way, so that it was put to the revision."""


class Audit(Frozen):
    """The guidebook, read against the rows."""

    rows: int
    """How many were read."""
    unread: int = 0
    """How many were on pages that gave no usable reply."""
    misses: tuple[Miss, ...] = ()

    def __add__(self, other: "Audit") -> "Audit":
        return Audit(rows=self.rows + other.rows, unread=self.unread + other.unread, misses=self.misses + other.misses)


class Tried(Frozen):
    """A change to the draft, and what it did to the rows that it was tried on."""

    tried: tuple[int, ...] = ()
    fixed: tuple[int, ...] = ()
    broken: tuple[int, ...] = ()
    kept: bool = False
    note: str = ""
    """Why it was not tried or not kept, where the counts do not say."""

    def __str__(self) -> str:
        counts = f"fixed {len(self.fixed)} and broke {len(self.broken)} of {len(self.tried)} rows" if self.tried else ""
        return f"{'Kept' if self.kept else 'Not kept'}: {'; '.join(filter(None, (counts, self.note)))}."


class Repair(Tried):
    """A revision of the draft, written from mistakes that recur and tried on other rows."""

    mistakes: tuple[int, ...]
    feedback: str = ""
    added: tuple[Guideline, ...] = ()
    removed: tuple[Guideline, ...] = ()
    inseparable: tuple[LabelPair, ...] = ()
    guidelines_shown: tuple[str, ...] = optional(())
    """The ids of the guidelines that `feedback` calls G1, G2 and so on."""
    rows_shown: tuple[int, ...] = optional(())
    """The examples that it calls row 1, row 2 and so on."""


class Fit(Tried):
    """Guidelines by question, tried because the answering model often failed to follow the whole list."""

    select: int


class Round(Frozen):
    """One pass over the examples."""

    strategy: str = "rows"
    k: int = 0
    lessons: tuple[Lesson, ...] = ()
    levels: tuple[tuple[Node, ...], ...] = ((),)
    """Level 0 has one node for each lesson. Each node of a later level names its `children`."""
    closing: tuple[Node, ...] = ()
    """After the root: the merge with an earlier guidebook, if any, then the settling of conflicts, pins and size."""
    kept: bool = True
    page_tokens: int | None = optional(None)
    """The size of a page, if the teacher's context made it smaller than usual."""
    audit: Audit | None = optional(None)
    trial: Answers | None = optional(None)
    """The draft, on some training rows."""
    fit: Fit | None = optional(None)
    repairs: tuple[Repair, ...] = optional(())
    check: Answers | None = optional(None)
    """The rows that checked the result."""
    inseparable: tuple[LabelPair, ...] = optional(())
    sample: int | None = optional(None)
    """How many of the rows were learned from, if the subject had to be run on them and they were too many."""
    suspects: tuple[Suspect, ...] = optional(())
    """Examples whose labels look wrong: twins that were kept off the pages, and the audit's scattered misses."""
    against_policy: tuple[Suspect, ...] = optional(())

    @property
    def select(self) -> int | None:
        """How many guidelines each question is given, if this round found that better than all of them."""
        return self.fit.select if self.fit and self.fit.kept else None

    def followed_by(self, more: "Round") -> "Round":
        """This round, gone on with what a later step did. That step's leaves stand beside the tree."""
        lists = ("lessons", "closing", "repairs", "inseparable", "suspects", "against_policy")
        records = {name: getattr(more, name) or getattr(self, name) for name in ("trial", "fit", "check", "sample")}
        return self.updated(
            levels=((*self.levels[0], *more.levels[0]), *self.levels[1:]),
            audit=self.audit + more.audit if self.audit and more.audit else self.audit or more.audit,
            **{name: getattr(self, name) + getattr(more, name) for name in lists},
            **records,
        )

    def nodes(self) -> Iterator[Node]:
        """Each node once: one with a single child repeats that child."""
        yield from (node for level in self.levels for node in level if len(node.children) != 1)
        yield from self.closing


class Provenance(Shown, Frozen):
    rounds: tuple[Round, ...] = ()

    def _caption(self) -> str:
        lessons = sum(len(each.lessons) for each in self.rounds)
        return f"Provenance of {plural(len(self.rounds), 'round')} and {plural(lessons, 'lesson')}: see `rounds`."

    def followed_by(self, more: Round) -> "Provenance":
        """With a later step added to the last round that was kept."""
        at = max(at for at, each in enumerate(self.rounds) if each.kept)
        return Provenance(rounds=(*self.rounds[:at], self.rounds[at].followed_by(more), *self.rounds[at + 1 :]))

    @property
    def skipped(self) -> dict[int, str]:
        """Why each skipped example was skipped."""
        return {n: why for each in self.rounds for lesson in each.lessons for n, why in lesson.skips.items()}

    @cached_property
    def guidelines(self) -> dict[str, Guideline]:
        """Every guideline at any stage, by id."""
        found: dict[str, Guideline] = {}
        for each in self.rounds:
            found |= {rule.id: rule for lesson in each.lessons for rule in lesson.guidelines}
            found |= {rule.id: rule for repair in each.repairs for rule in repair.added}
            for node in each.nodes():
                found |= {rule.id: rule for rule in (*(drop.guideline for drop in node.dropped), *node.guidelines)}
        return found

    def leaves_of(self, guideline: Guideline) -> list[Guideline]:
        """The guidelines, drawn from single examples, that this one goes back to."""
        parents = [self.guidelines[parent] for parent in guideline.parents if parent in self.guidelines]
        leaves = {leaf.id: leaf for parent in parents for leaf in self.leaves_of(parent)}
        return list(leaves.values()) or [guideline]
