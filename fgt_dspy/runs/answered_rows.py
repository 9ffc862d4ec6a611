"""A row of an evaluation with its answer, its working, and the guidelines that bear on it."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from fgt_dspy.evaluation.results import Answer
from fgt_dspy.guidebook.guideline import Frozen
from fgt_dspy.runs.folder import Run
from fgt_dspy.runs.measurements import StoredEvaluation
from fgt_dspy.text import TOKEN, Excerpts

_QUOTE = 8
"""So many of a guideline's words in a row are a quotation."""


class NearGuideline(Frozen):
    id: str
    text: str
    predictor: str = ""


class AnsweredRow(Frozen):
    example: int
    row: int | None
    place: str
    input: str
    excerpt: str
    label: str
    answer: str | None
    working: str
    left_out: str | None
    confidence: str | None
    guidelines: tuple[NearGuideline, ...]
    used_from: Literal["confidence", "working"] | None
    """Whether the reply listed its `guidelines` with its mark, or quotes them. None if it is not known what it used."""
    selected: tuple[NearGuideline, ...]
    answer_before: str | None
    working_before: str | None
    """With the task alone, if that was measured."""
    wrong_seeds: int


class Tested:
    """A prompt's run, or one predictor's, with its evaluation."""

    def __init__(self, name: str, run: Run, kept: StoredEvaluation) -> None:
        self.name, self.run, self.kept = name, run, kept
        self._rules = [NearGuideline(id=each.id, text=each.text, predictor=name) for each in kept.guidebook.guidelines]
        self._excerpts = Excerpts([row.input for row in kept.result.rows])

    def answers(self, method: str, at: int) -> list[Answer]:
        """One row's, under each seed."""
        return [sample.answers[at] for sample in self.kept.result.methods[method].samples]

    def describe(self, at: int, seed: int, shown: Sequence["Tested"]) -> AnsweredRow:
        """One row, with the working and the guidelines of the parts that are `shown`."""
        row, after = self.kept.result.rows[at], self.answers("fgt", at)
        compared = self.kept.result.methods["fgt"].against_io is not None
        own = [(part, part.answers("fgt", at)[seed]) for part in shown]
        named = [rule for part, answer in own for rule in part._rules if rule.id in answer.used]
        used = named or [rule for part, answer in own for rule in part._quoted(answer, row.input)]
        place = f"Test row {row.row} of eval's --data" if row.row else f"Test example {row.id}"
        if self.run.split_of.get(row.id) in ("validation", "test") and self.run.examples.by_id[row.id] == row:
            place = self.run.place_of(row.id)

        def working(method: str) -> str:
            replies = [(part.name, part.answers(method, at)[seed].reply) for part in shown]
            return "\n\n".join(f"[{name}]\n{reply}" if len(shown) > 1 else reply for name, reply in replies if reply)

        return AnsweredRow(
            **row.model_dump(include={"row", "input", "label"}),
            **after[seed].model_dump(include={"example", "answer", "left_out"}),
            confidence=after[seed].confidence,
            place=place,
            excerpt=self._excerpts.of(row.input, 200),
            working=working("fgt"),
            guidelines=tuple(used),
            used_from="confidence" if named else "working" if used else None,
            selected=tuple(rule for part, answer in own for rule in part._rules if rule.id in answer.guidelines),
            answer_before=self.answers("io", at)[seed].answer if compared else None,
            working_before=working("io") if compared else None,
            wrong_seeds=sum(not each.correct for each in after),
        )

    def _quoted(self, answer: Answer, question: str) -> list[NearGuideline]:
        """Those whose own words the reply repeats, unless it could have them from the question."""
        found = {run for length, quotes in self._quotes.items() for run in _runs(answer.reply, length) & quotes.keys()}
        places = sorted({self._quotes[len(run)][run] for run in found if run not in _runs(question, len(run))})
        quoted = [self._rules[place] for place in places]
        return [rule for rule in quoted if not answer.guidelines or rule.id in answer.guidelines]

    @cached_property
    def _quotes(self) -> dict[int, dict[tuple[str, ...], int]]:
        """By length, the runs of words that only one guideline has, each with its place. The task's do not count."""
        runs = [_runs(rule.text) for rule in self._rules]
        counts = Counter(run for each in (*runs, _runs(self.kept.guidebook.task)) for run in each)
        quotes: dict[int, dict[tuple[str, ...], int]] = {}
        for place, each in enumerate(runs):
            for run in (run for run in each if counts[run] == 1 and len(run) > 2):
                quotes.setdefault(len(run), {})[run] = place
        return quotes


def _runs(text: str, length: int = _QUOTE) -> set[tuple[str, ...]]:
    """Each run of `length` words, or the whole text if it is shorter."""
    words = [word for word in TOKEN.findall(text.casefold()) if word[-1].isalnum() or len(word) > 1]
    return {tuple(words[at : at + length]) for at in range(max(1, len(words) - length + 1))}
