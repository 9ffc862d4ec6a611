"""A row of an evaluation with its answer, its working, and the guidelines that bear on it.

AnsweredRows({"": Tested(run, stored)}).describe(at=3, seed=0).used
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from fgt_dspy import retrieval
from fgt_dspy.evaluation.results import Answer
from fgt_dspy.guidebook.guideline import Frozen
from fgt_dspy.runs.excerpts import Excerpts
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.measurements import StoredEvaluation
from fgt_dspy.runs.places import Places
from fgt_dspy.text import TOKEN

_NEAREST, _SOURCES = 3, 10
_COMPARED = 1000
"""The characters of a row by which nearness is judged."""
_QUOTE = 8
"""So many of a guideline's words in a row are a quotation."""


class Tested(NamedTuple):
    """A prompt's run, or one predictor's, with its evaluation."""

    run: Run
    kept: StoredEvaluation

    def answers(self, method: str, at: int) -> list[Answer]:
        """One row's, under each seed."""
        return [sample.answers[at] for sample in self.kept.result.methods[method].samples]


class NearGuideline(Frozen):
    id: str
    text: str
    predictor: str = ""
    given: bool = True
    """False if the guidebook selects, and left it out of this row's prompt."""


class AnsweredRow(Frozen):
    """One row of an evaluation, as it was answered with the guidelines."""

    example: int
    row: int | None
    place: str
    input: str
    excerpt: str
    """The input in short, without any preamble that the rows share."""
    label: str
    answer: str | None
    working: str
    left_out: str | None = None
    """Why it could not be answered or graded, which counts as wrong."""
    confidence: str | None = None
    used: tuple[NearGuideline, ...] = ()
    """The guidelines that the reply itself names. Empty if that is not known."""
    used_from: Literal["confidence", "working"] | None = None
    """Whether it listed them with its confidence mark, or its working quotes them."""
    guidelines: tuple[NearGuideline, ...]
    """The nearest to its input by their words, nearest first. That is no sign that the model used them."""
    selected: tuple[NearGuideline, ...] = ()
    """If the guidebook selects: all that it was given."""
    answer_before: str | None = None
    working_before: str | None = None
    """With the task alone. None if that was not measured."""
    wrong_seeds: int

    @property
    def leads(self) -> tuple[str, tuple[NearGuideline, ...]]:
        """The guidelines to look at first, under a title that says how they are known."""
        if self.used_from == "confidence":
            return "It says that it used", self.used
        if self.used_from == "working":
            return "Its working quotes", self.used
        return "Similar wording (a guess: it cites no guideline)", self.guidelines


class AnsweredRows:
    def __init__(self, tested: Mapping[str, Tested], shown: Sequence[str]) -> None:
        """Only the parts that are `shown` give their working and guidelines."""
        self._whole = next(iter(tested.values()))
        self._rows = self._whole.kept.result.rows
        self._parts = [_Part(name, tested[name]) for name in shown]
        self._places = Places(self._whole.run)
        self._excerpts = Excerpts([row.input for row in self._rows])

    def describe(self, at: int, seed: int) -> AnsweredRow:
        row, after = self._rows[at], self._whole.answers("fgt", at)
        compared = self._whole.kept.result.methods["fgt"].against_io is not None
        named = [rule for part in self._parts for rule in part.among(part.tested.answers("fgt", at)[seed].used)]
        used = named or [rule for part in self._parts for rule in part.quoted(at, seed)]
        query = self._excerpts.of(row.input, _COMPARED)
        return AnsweredRow(
            example=row.id,
            row=row.row,
            place=self._places.tested(row),
            input=row.input,
            excerpt=self._excerpts.of(row.input, 200),
            label=row.label,
            answer=after[seed].answer,
            working=self._working("fgt", at, seed),
            left_out=after[seed].left_out,
            confidence=after[seed].confidence,
            used=tuple(used),
            used_from="confidence" if named else "working" if used else None,
            guidelines=tuple(rule for part in self._parts for rule in part.nearest(query, at, seed)),
            selected=tuple(
                rule for part in self._parts for rule in part.among(part.tested.answers("fgt", at)[seed].guidelines)
            ),
            answer_before=self._whole.answers("io", at)[seed].answer if compared else None,
            working_before=self._working("io", at, seed) if compared else None,
            wrong_seeds=sum(not each.correct for each in after),
        )

    def _working(self, method: str, at: int, seed: int) -> str:
        replies = {part.name: part.tested.answers(method, at)[seed].reply for part in self._parts}
        if len(replies) == 1:
            return "".join(replies.values())
        return "\n\n".join(f"[{name}]\n{reply}" for name, reply in replies.items() if reply)


class _Part:
    """One part's answers, and its guidelines as they were tested."""

    def __init__(self, name: str, tested: Tested) -> None:
        self.name, self.tested = name, tested
        book = tested.kept.guidebook
        self._rules = [NearGuideline(id=each.id, text=each.text, predictor=name) for each in book.guidelines]
        self._index = retrieval.Index(self._descriptions())
        # Words that two guidelines share, or that the task has too, do not show which one was read.
        runs = [_runs(rule.text) for rule in self._rules]
        counts = Counter(run for each in (*runs, _runs(book.task)) for run in each)
        self._quotes = {run: at for at, each in enumerate(runs) for run in each if counts[run] == 1 and len(run) > 2}
        self._lengths = set(map(len, self._quotes))

    def nearest(self, query: str, at: int, seed: int) -> Iterator[NearGuideline]:
        given = self.tested.answers("fgt", at)[seed].guidelines
        for place in self._index.nearest(query, _NEAREST):
            rule = self._rules[place]
            yield rule.model_copy(update={"given": False}) if given and rule.id not in given else rule

    def among(self, ids: Sequence[str]) -> list[NearGuideline]:
        return [rule for rule in self._rules if rule.id in ids]

    def quoted(self, at: int, seed: int) -> list[NearGuideline]:
        """Those whose own words the reply repeats, unless it could have them from the question."""
        answer, question = self.tested.answers("fgt", at)[seed], self.tested.kept.result.rows[at].input
        found = {run for length in self._lengths for run in _runs(answer.reply, length) if run in self._quotes}
        places = {self._quotes[run] for run in found if run not in _runs(question, len(run))}
        rules = [self._rules[place] for place in sorted(places)]
        return [rule for rule in rules if not answer.guidelines or rule.id in answer.guidelines]

    def _descriptions(self) -> Iterator[str]:
        """Each guideline with some rows behind it, as it seldom uses a question's words. Its own count for as much."""
        rows = self.tested.run.examples.by_id
        excerpts = Excerpts([row.input for row in rows.values()])
        for rule in self.tested.kept.guidebook.guidelines:
            sources = [excerpts.of(rows[n].input, _COMPARED // 4) for n in rule.sources[:_SOURCES] if n in rows]
            yield " ".join([rule.text] * max(1, len(sources)) + sources)


def _runs(text: str, length: int = _QUOTE) -> set[tuple[str, ...]]:
    """Each run of `length` words, or the whole text if it is shorter."""
    words = [word for word in TOKEN.findall(text.casefold()) if word[-1].isalnum() or len(word) > 1]
    return {tuple(words[at : at + length]) for at in range(max(1, len(words) - length + 1))}
