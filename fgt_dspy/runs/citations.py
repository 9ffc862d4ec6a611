"""Resolve "G5" and "row 18" in what an agent wrote. Those are numbers in its request, which a reader cannot see.

Numbering(rows=(40, 77)).split("Row 2 is odd.")    # ["Row ", Citation(77), " is odd."]
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from fgt_dspy.guidebook import LabelPair, Lesson, Repair
from fgt_dspy.runs.folder import Run

T = TypeVar("T")

_NUMBER = r"\d{1,5}(?: ?[-–] ?\d{1,5})?(?![\d%]|[.,]\d)"
_CITED = re.compile(
    rf"\bG(?P<guideline>\d{{1,5}})\b|(?:(?<=\b[Rr]ow )|(?<=\b[Rr]ows ))"
    rf"(?P<rows>{_NUMBER}(?:(?:, ?|,? (?:and|or) ){_NUMBER})*)"
)


class Citation(NamedTuple):
    id: int | str
    """An example's, or a guideline's."""


class Numbering(NamedTuple):
    """The ids of the rows and the guidelines in one request, in its order. None is one that cannot be traced."""

    rows: Sequence[int | None] = ()
    guidelines: Sequence[str | None] = ()

    def split(self, text: str) -> list[str | Citation]:
        """The text in pieces, with a `Citation` in place of each number that names something in the request."""
        if not self.rows:
            return [text]
        pieces: list[str | Citation] = []
        end = 0
        for found in _CITED.finditer(text):
            pieces.append(text[end : found.start()])
            end = found.end()
            if found["guideline"]:
                rule = _nth(self.guidelines, int(found["guideline"]))
                pieces.append(Citation(rule) if rule else found[0])
                continue
            listed = found["rows"]
            if text[found.start() - 2] != "s":  # In "row 3, 45 days old", only the first number is a row.
                listed = re.split(",| [ao]", listed)[0]
                end = found.start() + len(listed)
            pieces += self._rows(listed)
        return [piece for piece in (*pieces, text[end:]) if piece]

    def _rows(self, listed: str) -> Iterator[str | Citation]:
        """A range is spelled out, as its rows are not neighbours in the file."""
        for piece in re.split(r"(\d+(?: ?[-–] ?\d+)?)", listed):
            ends = [int(number) for number in re.findall(r"\d+", piece)]
            rows = [_nth(self.rows, n) for n in range(ends[0], ends[-1] + 1)] if ends else []
            if not rows or None in rows:
                yield f"{piece} (as numbered in the request)" if rows else piece
                continue
            for at, example in enumerate(filter(None, rows)):
                yield ", " if at else ""
                yield Citation(example)


class Numberings:
    """The numbering of each request in a run that showed an agent several rows."""

    def __init__(self, run: Run) -> None:
        self._rounds = run.provenance.rounds
        repairs = [repair for done in self._rounds for repair in done.repairs]
        self._journalled = _from_journal(run, [each for each in repairs if each.feedback and not each.rows_shown])

    def of(self, said: Lesson | Repair | LabelPair) -> Numbering:
        if isinstance(said, Repair):
            return self._journalled.get(said.mistakes) or Numbering(said.rows_shown, said.guidelines_shown)
        if isinstance(said, Lesson):
            # In format 2 each part of a split page counts from 1, and their words are joined.
            return Numbering(() if said.split_to or said.left_out else said.rows)
        requests = (each for done in self._rounds for each in (*done.repairs, *done.lessons))
        first = next((each for each in requests if any(pair.labels == said.labels for pair in each.inseparable)), None)
        return self.of(first) if first else Numbering()


def row_number(run: Run, example: int) -> int:
    """The number by which a file shows an example, where that is known."""
    row = run.examples.by_id.get(example)
    return row.row if row and row.row else example


def _from_journal(run: Run, repairs: Sequence[Repair]) -> dict[tuple[int, ...], Numbering]:
    """Format 2 did not store what a repair's reviewer was shown, but its journal has the request."""
    if not repairs or not run.journal.exists():
        return {}
    items = {f"mistakes from example {repair.mistakes[0]}": repair for repair in repairs if repair.mistakes}
    rows = {row.input: row.id for row in (*run.examples.earlier, *run.examples.train)}
    drafts = [node for done in run.provenance.rounds for node in done.closing if node.name == "draft"]
    rules = {rule.text: rule.id for node in drafts for rule in node.guidelines}
    found, texts = {}, {}
    with run.journal.open("rb") as file:
        for raw in file:
            try:
                line = json.loads(raw)
                if "ref" in line:
                    texts[line["ref"]] = line["text"]
                repair = items[line["item"]]
                if line["stage"] != "feedback" or not line["outcome"]["answers"]:
                    continue
                content = line["request"]["messages"][-1]["content"]
                asked = texts[content["ref"]] if isinstance(content, dict) else content
                shown = [json.loads(each) for each in re.findall(r'^\{"row": .*', asked, re.MULTILINE)]
                current = re.findall(r"^G\d+\. (.*)", asked, re.MULTILINE)
                found[repair.mistakes] = Numbering(
                    [rows.get(row["question"]) for row in shown], list(map(rules.get, current))
                )
            except (ValueError, LookupError, TypeError):  # Another call's line, or a damaged one.
                continue
    return found


def _nth(items: Sequence[T], number: int) -> T | None:
    return items[number - 1] if 1 <= number <= len(items) else None
