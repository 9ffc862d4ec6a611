"""Print the report's entries under a title, and say how many are left out."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from fgt_dspy.commands import output
from fgt_dspy.text import shorten

if TYPE_CHECKING:
    from fgt_dspy.report.entries import Entry

SHOWN = 10


def section(title: str, entries: Sequence["Entry"], *, everything: bool, fields: int | None = None) -> None:
    """Each entry with its first `fields`, or all. Unless it is to be `everything`, lists and texts are cut short."""
    from fgt_dspy.report.entries import WHOLE_INPUT

    def cut(text: str) -> str:
        return shorten(text, len(text) if everything else 600)

    lines = []
    for entry in entries if everything else entries[:SHOWN]:
        lines += ["  - " + cut(": ".join(filter(None, (entry.tag, entry.text)))), f"    {entry.note}"]
        for name, pieces in entry.fields[:fields]:
            texts = [piece if isinstance(piece, str) else piece.text for piece in pieces if piece]
            if texts and not any(isinstance(piece, str) for piece in pieces):
                lines += [f"    {name}:", *(f"      {cut(text)}" for text in texts)]
            elif texts and (everything or name != WHOLE_INPUT):
                lines.append(f"    {name}: {cut(''.join(texts))}")
    if entries:
        output.say(f"\n{title} ({len(entries):,})", style="bold")
        output.say("\n".join(filter(str.strip, lines)))
        say_rest(len(entries), everything=everything)


def say_rest(count: int, *, everything: bool) -> None:
    if count > SHOWN and not everything:
        output.say(f"  and {count - SHOWN:,} more, which --all lists")
