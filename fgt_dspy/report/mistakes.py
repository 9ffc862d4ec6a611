"""The error analysis as `fgt errors` and the page both show it: two tables, and the rows that they lead to."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from fgt_dspy.report.display import WHOLE_INPUT, Entry, Field, Link, Privacy, in_short, scrubbed
from fgt_dspy.runs.answered_rows import AnsweredRow, NearGuideline
from fgt_dspy.runs.error_analysis import ErrorAnalysis
from fgt_dspy.text import plural, shorten

EDITED = "The guidelines were edited after this evaluation, so these rows show the earlier ones at work."


class Group(NamedTuple):
    """A cell that counts some wrong rows."""

    address: str
    title: str
    examples: Sequence[int]

    def __str__(self) -> str:
        return plural(len(self.examples), "row") if self.examples else "–"


class Table(NamedTuple):
    name: str
    title: str
    header: list[str]
    texts: int
    """How many of the first columns hold words."""
    rows: list[list[str | Group]]


def tables_of(found: ErrorAnalysis, privacy: Privacy) -> Iterator[Table]:
    def name(text: str | None, absent: str) -> str:
        return shorten(privacy.name(text)) if text else absent

    by_field, rows = found.kind.name == "json", list[list[str | Group]]()
    # Where answers are free, a pair that occurs once is only its row over again.
    for number, each in enumerate((each for each in found.confusions if found.labels or each.count > 1), 1):
        is_part = each.field or found.kind.name == "set"
        label = name(each.label, "(not in the label)")
        answer = name(each.answer, "(left out)" if is_part else "(no answer found)")
        title = f"Labelled {label}, answered {answer}" if each.label else f"{answer} given by mistake"
        title = f"{label} left out" if is_part and each.answer is None else title
        field = [name(each.field, "(all)")] if by_field else []
        rows.append([*field, label, answer, Group(f"confusion-{number}", ": ".join([*field, title]), each.examples)])
    if rows:
        header = [*(["Field"] if by_field else []), "Label", "Answered instead", "Wrong"]
        yield Table("confusions", "Confusions, commonest first", header, len(header) - 1, rows)
    rows = []
    for number, score in enumerate(found.labels if found.wrong else (), 1):
        label = name(score.name, "")
        missed = Group(f"missed-{number}", f"{label} missed", score.missed)
        added = Group(f"given-{number}", f"{label} given by mistake", score.added)
        rows.append([label, f"{score.rows:,}", missed, added, format(score.score, ".0%" if by_field else ".2f")])
    if rows:
        noun, figure = ("Field", "Right") if by_field else ("Label", "F1")
        yield Table("labels", f"{noun}s, weakest first", [noun, "Rows", "Missed", "Given by mistake", figure], 1, rows)


def tested_rows(found: ErrorAnalysis, link: Callable[[NearGuideline], Link]) -> dict[str, list[Entry]]:
    """The rows that are still wrong, and if the task alone was measured, those that were broken and fixed."""

    def entry(row: AnsweredRow, *, changed: bool) -> Entry:
        label = found.kind.parts(row.label)[0] if found.kind.name == "worked" else row.label
        note = in_short(label, row.answer)
        if changed:
            answers = (shorten(each or "no answer found", 60) for each in (row.answer_before, row.answer))
            note = " → ".join(answers)
        elif found.seeds > 1:
            note += f" · Wrong under {row.wrong_seeds} of {found.seeds} seeds"
        answer = row.answer or scrubbed(row.left_out or "None was found.")
        lead = "Its working quotes" if row.used_from == "working" else "It says that it used"
        fields: list[Field] = [
            (WHOLE_INPUT, [row.input if "…" in row.excerpt else ""]),
            ("Label", [row.label]),
            ("Answer", [answer, row.confidence and f" ({row.confidence})"]),
            ("Working", [row.working]),
            ("With the task alone", [row.working_before if changed else row.answer_before]),
            (lead, list(map(link, row.guidelines))),
            ("It was given", list(map(link, row.selected))),
        ]
        return Entry(row.place, row.excerpt, shorten(note, 200), fields)

    names = ("wrong", "broken", "fixed") if found.compared else ("wrong",)
    return {name: [entry(row, changed=name != "wrong") for row in getattr(found, name)] for name in names}
