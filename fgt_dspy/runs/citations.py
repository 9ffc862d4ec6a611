"""Resolve "G5" and "row 18" in what an agent wrote. Those are numbers in its request, which a reader cannot see."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

from fgt_dspy.guidebook import LabelPair, Lesson, Repair
from fgt_dspy.runs.calls import lines_in
from fgt_dspy.runs.folder import Run

T = TypeVar("T")

_SPAN = r"\d{1,5}(?: ?[-–] ?\d{1,5})?(?![\d%]|[.,]\d)"
# Only the plural takes a list: in "row 3, 45 days old", 45 is no row.
_CITED = re.compile(rf"(\bG\d{{1,5}}\b|(?<=\b[Rr]ow ){_SPAN}|(?<=\b[Rr]ows ){_SPAN}(?:(?:, ?|,? and |,? or ){_SPAN})*)")


class Numbering(NamedTuple):
    """The ids of the rows and the guidelines in one request, in its order. None is one that cannot be traced."""

    rows: Sequence[int | None] = ()
    guidelines: Sequence[str | None] = ()

    def split(self, text: str, row: Callable[[int], T], guideline: Callable[[str], T]) -> list[str | T]:
        """The text in pieces, with `row(id)` or `guideline(id)` in place of each number that names one."""
        pieces: list[str | T] = []
        for at, piece in enumerate(_CITED.split(text) if self.rows else [text]):
            if at % 2 == 0:
                pieces.append(piece)
            elif piece[0] == "G":
                rule = dict(enumerate(self.guidelines, 1)).get(int(piece[1:]))
                pieces.append(guideline(rule) if rule else piece)
            else:
                pieces += (each for span in re.split(f"({_SPAN})", piece) for each in self._span(span, row))
        return pieces

    def _span(self, span: str, row: Callable[[int], T]) -> list[str | T]:
        """A range is spelled out, as its rows are not neighbours in the file."""
        ends = [int(number) for number in re.findall(r"\d+", span)]
        ids = list(filter(None, self.rows[ends[0] - 1 : ends[-1]])) if ends else []
        if not ids or len(ids) != ends[-1] - ends[0] + 1:
            return [f"{span} (as numbered in the request)" if ends else span]
        return [piece for example in ids for piece in (", ", row(example))][1:]


class Numberings:
    """The numbering of each request in a run that showed an agent several rows."""

    def __init__(self, run: Run) -> None:
        self._rounds = run.provenance.rounds
        unknown = [each for done in self._rounds for each in done.repairs if each.feedback and not each.rows_shown]
        self._journalled = _from_journal(run) if unknown and run.journal.exists() else {}

    def of(self, said: Lesson | Repair | LabelPair) -> Numbering:
        if isinstance(said, Lesson):  # In format 2 each part of a split page counts from 1, and their words are joined.
            return Numbering(() if said.split_to or said.left_out else said.rows)
        if isinstance(said, Repair) and said.rows_shown:
            return Numbering(said.rows_shown, said.guidelines_shown)
        if isinstance(said, Repair):
            return self._journalled.get(f"mistakes from example {said.mistakes[0]}", Numbering())
        requests: list[Repair | Lesson] = [repair for done in self._rounds for repair in done.repairs]
        requests += [lesson for done in self._rounds for lesson in done.lessons]
        first = next((each for each in requests if any(pair.labels == said.labels for pair in each.inseparable)), None)
        return self.of(first) if first else Numbering()


def _from_journal(run: Run) -> dict[str, Numbering]:
    """Format 2 did not store what a repair's reviewer was shown, but its journal has each request, by its item."""
    rows = {row.input: row.id for row in (*run.examples.earlier, *run.examples.train)}
    drafts = [node for done in run.provenance.rounds for node in done.closing if node.name == "draft"]
    rules = {rule.text: rule.id for node in drafts for rule in node.guidelines}
    found, texts = {}, {}
    for _, line in lines_in(run.journal):
        with suppress(ValueError, LookupError, TypeError):  # Another kind of line, or a damaged one.
            if "ref" in line:
                texts[line["ref"]] = line["text"]
            elif line["stage"] == "feedback" and line["outcome"]["answers"]:
                content = line["request"]["messages"][-1]["content"]
                asked = texts[content["ref"]] if isinstance(content, dict) else content
                shown = [json.loads(each)["question"] for each in re.findall(r'^\{"row": .*', asked, re.MULTILINE)]
                current = re.findall(r"^G\d+\. (.*)", asked, re.MULTILINE)
                found[line["item"]] = Numbering(list(map(rows.get, shown)), list(map(rules.get, current)))
    return found
