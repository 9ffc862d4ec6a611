"""The report's entries in a terminal, for `show` and `errors`. It imports DSPy, so they import it late."""

from collections.abc import Sequence

from fgt_dspy.commands import output
from fgt_dspy.guidebook import Guideline
from fgt_dspy.guidebook.book import sections_of
from fgt_dspy.report.display import WHOLE_INPUT, Entry, Link, Privacy
from fgt_dspy.report.learning import Part
from fgt_dspy.report.mistakes import EDITED, tables_of, tested_rows
from fgt_dspy.report.verdict import WITHHELD, by_question, steps_of
from fgt_dspy.runs.error_analysis import ErrorAnalysis
from fgt_dspy.runs.suspects import suspects_of
from fgt_dspy.text import shorten

_SHOWN = 10
_IN_A_NOTE = {"Label": ("Label:", "Labelled"), "Answer": ("answered",), "Working": ("answered",)}
"""The words by which an entry's note may have given a field already."""


class Listing:
    """Unless it is to be `everything`, lists and texts are cut short."""

    def __init__(self, everything: bool) -> None:
        self._everything, self._most = everything, None if everything else _SHOWN

    def guidebook(self, part: Part) -> None:
        book = part.run.edited
        output.say(f"\nPredictor {part.name}" if part.name else f"\n{book.task}", style="bold")
        notice = by_question(part.run) if book.guidelines else "No guideline is in force."
        withheld = f"Not shipped ({len(book.withheld):,}). {WITHHELD}" if book.withheld else ""
        for preface, rules in ((notice, book.guidelines), (withheld, book.withheld)):
            if preface:
                output.say(f"\n{preface}")
            for heading, listed in sections_of(rules):
                output.say(f"\n## {heading}" if heading else "", style="bold")
                for rule in listed:
                    number = f"{part.numbers[rule.id]:>3}." if rule.id in part.numbers else "   -"
                    sources = list(map(part.row_number, rule.sources[: self._most]))
                    rows = ", ".join(sources) + (", …" if len(sources) < rule.support else "")
                    notes = part.notes(rule) + (f" · Training rows {rows}" if rows else "")
                    output.say(f"{number} {rule.text}{' (pinned)' if rule.pinned else ''}")
                    output.say(f"     [{rule.id}] {notes}", style="dim")

    def learning(self, part: Part) -> None:
        for done in part.run.own_rounds:
            output.say("\nHow it was learned" if done.kept else "\nA round that was not kept", style="bold")
            output.say("\n".join(f"  {title}: {text}" for title, text in steps_of(done)))
            self._section("Revisions", list(map(part.revision, done.repairs)), fields=1)
        suspects = suspects_of({part.name: part.run})
        for cause, title in (("policy", "Against a pinned guideline"), ("doubted", "Suspect labels")):
            self._section(title, [part.suspect(each) for each in suspects if each.cause == cause], fields=2)
        self._section("Labels that no cue parts", part.pairs(), fields=1)
        self._section("Dropped", part.drops(), fields=1)
        self._section("Skipped", list(map(part.row, part.run.skipped)), fields=0)

    def guideline(self, part: Part, rule: Guideline) -> None:
        lessons, repairs = part.origins(rule)
        output.say(rule.text, style="bold")
        output.say(part.notes(rule) + ("" if rule.id in part.numbers else " · Not in the prompt"))
        self._section("Revisions", list(map(part.revision, repairs)))
        self._section("Pages", [part.page(each) for each in lessons if each.rows])
        self._section("Examples", [part.row(example, under=rule) for example in part.examples_of(rule)])

    def errors(self, found: ErrorAnalysis) -> None:
        output.warn([] if found.current else [EDITED])
        output.say(found.headline, style="bold")
        output.say(f"Answered by {found.model}.")
        for table in tables_of(found, Privacy()):
            output.say(f"\n{table.title}", style="bold")
            output.table(table.header, table.rows[: self._most], text_columns=range(table.texts))
            self._rest(len(table.rows))
        lists = tested_rows(found, lambda rule: Link(f"[{rule.id}] {rule.text}"))
        for name, entries in lists.items():
            self._section("Still wrong" if name == "wrong" else name.capitalize(), entries)

    def _section(self, title: str, entries: Sequence[Entry], fields: int | None = None) -> None:
        """Each entry with its first `fields`, or all."""
        lines = []
        for entry in entries[: self._most]:
            lines += ["  - " + self._cut(": ".join(filter(None, (entry.tag, entry.text)))), f"    {entry.note}"]
            for name, pieces in entry.fields[:fields]:
                texts = [piece if isinstance(piece, str) else piece.text for piece in pieces if piece]
                value = "".join(texts).removeprefix("Answer: ")
                if not value or any(f"{lead} {value}" in entry.note for lead in _IN_A_NOTE.get(name, ())):
                    continue
                if not any(isinstance(piece, str) for piece in pieces):
                    lines += [f"    {name}:", *(f"      {self._cut(text, 240)}" for text in texts)]
                elif self._everything or name != WHOLE_INPUT:
                    lines.append(f"    {name}: {self._cut(''.join(texts))}")
        if entries:
            output.say(f"\n{title} ({len(entries):,})", style="bold")
            output.say("\n".join(filter(str.strip, lines)))
            self._rest(len(entries))

    def _cut(self, text: str, width: int = 600) -> str:
        return shorten(text, len(text) if self._everything else width)

    def _rest(self, count: int) -> None:
        if count > _SHOWN and not self._everything:
            output.say(f"  and {count - _SHOWN:,} more, which --all lists")
