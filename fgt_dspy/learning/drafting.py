"""Turn a part's rows into pages, and each page into a lesson. A page that gives no usable reply is split."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import dspy

from fgt_dspy import retrieval
from fgt_dspy.agents.asking import is_plain_for, model_of, taught_by
from fgt_dspy.agents.feedback import judgement
from fgt_dspy.agents.pages import PageAgent, Shown
from fgt_dspy.concurrency.pool import parallel_map
from fgt_dspy.data import Row
from fgt_dspy.errors import BudgetError, ExampleError, TooLongError
from fgt_dspy.guidebook import Attempt, Guideline, LabelPair, Lesson, Suspect
from fgt_dspy.guidebook.selection import nearest_guidelines
from fgt_dspy.learning.evidence import classes_in, rows_behind
from fgt_dspy.learning.rounds import Skips
from fgt_dspy.learning.strategy import Agents
from fgt_dspy.learning.subject import Part
from fgt_dspy.lm import Reply, reject, stage, watch
from fgt_dspy.settings import Settings
from fgt_dspy.signatures import phrase
from fgt_dspy.text import count_tokens

PAGE_TOKENS, PLAIN_PAGE_ROWS, ROW_FRAME = 8000, 3, 12
_QUARTERS, _MOST_KNOWN = 4, 80
_LONGEST = {"reply": 1200, "trace": 2000, "judgement": 800}

Page = list[Row]


@dataclass
class Drafter:
    part: Part
    agents: Agents
    settings: Settings
    attempts: dict[int, Attempt] = field(default_factory=dict)
    """Empty where the rows' own labels are shown."""

    def __post_init__(self) -> None:
        with taught_by(self.agents.teacher):
            self.lm = model_of(self.agents.guideline)
        self.plain = is_plain_for(self.settings.style, self.lm)
        self.most_rows = min(self.settings.page_rows, PLAIN_PAGE_ROWS) if self.plain else self.settings.page_rows
        self._agent = PageAgent(self.settings.style)

    def run_first(self) -> tuple[list[Row], dict[int, str]]:
        """Have the subject try every row. Give those that concern this part, and why any could not be run."""

        def tried(row: Row) -> Attempt | ExampleError | None:
            try:
                with stage("solve", f"example {row.id}"):
                    return self.part.attempt(row)
            except ExampleError as error:
                return error
            except BudgetError:
                return None

        rows = self.part.rows
        results = dict(zip((row.id for row in rows), parallel_map(tried, rows, self.settings.concurrency), strict=True))
        self.attempts = {number: each for number, each in results.items() if isinstance(each, Attempt)}
        failures = {number: str(each) for number, each in results.items() if isinstance(each, ExampleError)}
        return [row for row in rows if row.id in self.attempts], failures

    def shown(self, row: Row, tried: Attempt | None = None) -> Shown:
        """A row as the agents see it, with the subject's attempt at it if there is one."""
        fields: dict[str, str | None] = dict(as_labelled(row))
        if tried := tried or self.attempts.get(row.id):
            fields |= {"question": tried.question, "label": tried.label, "reply": tried.reply or phrase("pages.none")}
            fields["judgement"] = judgement(self._agent.prompts, tried.correct, tried.notes, tried.score)
            fields["trace"] = None if tried.correct else tried.trace
        return {name: _clipped(text, _LONGEST.get(name)) for name, text in fields.items() if text or name == "question"}

    def pages(self, rows: Sequence[Row]) -> list[Page]:
        """Every row on one page, beside those that look like it. Within a page, rows go by label."""
        groups = grouped([self.shown(row) for row in rows], self.most_rows)
        return [sorted((rows[at] for at in group), key=lambda row: row.label) for group in groups]

    def lesson(self, page: Page, skips: Skips, known: Sequence[Guideline] = ()) -> Lesson:
        """What one page teaches beyond the `known` guidelines."""
        lesson: dict[str, Any] = {"example": page[0].id, "rows": [row.id for row in page]}
        try:
            said, faults, overflowed = self._read(page, known)
        except BudgetError:
            return Lesson(**lesson, unreached=True)
        for number, fault in faults.items():
            skips.count(Lesson(example=number, skipped=fault))
        if not said:
            return Lesson(**lesson, skipped=faults[page[0].id])
        drawn = (rule for piece, reply in said for rule in self.guidelines("g", reply.guidelines, piece))
        against = {piece[n - 1].id for piece, reply in said for n in reply.against_policy if 1 <= n <= len(piece)}
        return Lesson(
            **lesson,
            discussion="\n\n".join(reply.discussion for _, reply in said).strip(),
            design="\n\n".join(reply.design for _, reply in said).strip(),
            guidelines=tuple({rule.id: rule for rule in drawn}.values()),
            split_to=max(len(piece) for piece, _ in said) if overflowed and not faults else None,
            left_out=tuple(Suspect(example=number, reason=fault) for number, fault in faults.items()),
            inseparable=tuple(pair for piece, reply in said for pair in self.pairs(reply.inseparable, piece)),
            against_policy=tuple(sorted(against)) if self.part.pins else (),
        )

    def ask(self, page: Page, known: Sequence[Guideline] = (), share: float = 1) -> dspy.Prediction:
        """The guideline agent's reply to a page, or to a `share` of one, which is shown as much less of the `known`."""
        question = " ".join(row.input[:300] for row in page)
        near = (
            {rule.id for rule in nearest_guidelines(known, question, math.ceil(_MOST_KNOWN * share))} if known else ()
        )
        texts = [rule.text for rule in known if rule.id in near]
        room = self.part.guards.room
        with dspy.context(lm=self.lm):
            reply: dspy.Prediction = self._agent(
                self.part.brief, list(map(self.shown, page)), texts, room and room // 2
            )
        return reply

    def _read(
        self, page: Page, known: Sequence[Guideline]
    ) -> tuple[list[tuple[Page, dspy.Prediction]], dict[int, str], bool]:
        """The replies to a page or to its pieces, why any rows gave none, and whether the context was too small.

        Halving finds one bad row among many.
        """
        said: list[tuple[Page, dspy.Prediction]] = []
        faults: dict[int, str] = {}
        pieces, unusable, overflowed = [page], list[Reply](), False
        while pieces:
            failed = []
            for piece in pieces:
                name = f"page from example {piece[0].id}" + f", part of {len(piece)} rows" * (piece is not page)
                try:
                    with stage("draft", name), watch() as replies:
                        said.append((piece, self.ask(piece, known, len(piece) / len(page))))
                except ExampleError as error:
                    failed.append((piece, error))
                    unusable += replies
                    overflowed |= isinstance(error, TooLongError)
            hopeless = not said and len(failed) == _QUARTERS and self._is_hopeless(failed)
            pieces = []
            for piece, fault in failed:
                if len(piece) == 1 or hopeless:
                    reason = str(fault) if len(piece) == 1 else f"no usable reply to its page (the last was {fault})"
                    faults |= {row.id: reason for row in piece}
                else:
                    pieces += [piece[: len(piece) // 2], piece[len(piece) // 2 :]]
        if not said:
            reject(unusable)
        return said, faults, overflowed

    def _is_hopeless(self, quarters: Sequence[tuple[Page, ExampleError]]) -> bool:
        """Whether the fault is the model's and no row's, so that halving further would only cost calls."""
        if not any(_splits(fault) for _, fault in quarters):
            return True
        for piece, _ in quarters[::2]:
            shortest = min(piece, key=lambda row: len(row.input))
            with suppress(ExampleError), stage("draft", f"example {shortest.id}"):
                self.ask([shortest])
                return False
        return True

    def guidelines(
        self, kind: Literal["g", "r"], written: Iterable[tuple[str, list[int]]], rows: Sequence[Row]
    ) -> list[Guideline]:
        """Guidelines with their sources, from texts and the numbers that they cite among `rows`."""
        guards = self.part.guards
        # A tiny model often answers its format examples instead of the rows.
        own = [pair for pair in written if not (self.plain and self._classes) or self._named(pair[0], rows)]
        return [self.sourced(kind, text, rows_behind(text, cited, rows, guards)) for text, cited in own]

    def sourced(self, kind: Literal["g", "r"], text: str, rows: Iterable[Row], wrong: Iterable[int] = ()) -> Guideline:
        ids = {row.id for row in rows}
        missed = ids & {*wrong, *(n for n in ids & self.attempts.keys() if not self.attempts[n].correct)}
        sources: Mapping[str, set[int]] = {
            "wrong": missed,
            "right": (ids & self.attempts.keys()) - missed,
            "read": {number for number in ids - missed if number not in self.attempts},
        }
        return Guideline.drawn(kind, text, **{name: tuple(sorted(each)) for name, each in sources.items()})

    def pairs(self, lines: Iterable[tuple[str, list[int]]], rows: Sequence[Row]) -> list[LabelPair]:
        """The pairs of labels that an agent could not part, where it names two that these rows have."""
        pairs = []
        for text, cited in lines:
            head, _, note = text.partition(": ")
            if len(named := self._named(head, rows)) == 2:
                both = [(n, row) for n, row in enumerate(rows, 1) if classes_in(row.label, named)]
                examples = [row.id for n, row in both if n in cited] or [row.id for _, row in both]
                pairs.append(LabelPair(labels=(named[0], named[1]), examples=tuple(sorted(examples)), note=note))
        return pairs

    @cached_property
    def _classes(self) -> frozenset[str]:
        return frozenset(self.part.earlier.guidebook.labels)

    def _named(self, text: str, rows: Sequence[Row]) -> list[str]:
        """The labels of these rows that a text names. A label inside a longer one does not count."""
        named, left = [], text.casefold()
        for label in sorted(
            {each for row in rows for each in classes_in(row.label, self._classes)}, key=lambda x: (-len(x), x)
        ):
            if label.casefold() in left:
                named.append(label)
                left = left.replace(label.casefold(), " ")
        return sorted(named)


def as_labelled(row: Row) -> dict[str, str]:
    """A row as the agents see it when nothing has been run on it."""
    return {"question": row.input, "label": row.label} | ({"feedback": row.feedback} if row.feedback else {})


def size_of(shown: Shown) -> int:
    """The tokens that a row takes on a page."""
    return ROW_FRAME + count_tokens(" ".join(shown.values()))


def grouped(shown: Sequence[Shown], most: int) -> list[list[int]]:
    """The positions of each page's rows."""
    return retrieval.group_alike([each["question"] for each in shown], most, list(map(size_of, shown)), PAGE_TOKENS)


def _splits(fault: ExampleError) -> bool:
    """Whether a smaller page, or one without some row, could do better."""
    return isinstance(fault, TooLongError) or str(fault) in ("cut off", "a refusal", "looping")


def _clipped(text: str | None, width: int | None) -> str:
    """The start and the end of a long text, where a reply has its plan and its answer."""
    text = text or ""
    if width is None or len(text) <= width:
        return text
    return text[: width // 2] + phrase("program.text_left_out", count=len(text) - width) + text[-width // 2 :]
