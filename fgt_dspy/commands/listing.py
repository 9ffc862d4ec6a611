"""Print a list under its title, and say how much of it is left out."""

from collections.abc import Sequence

from fgt_dspy.commands import output


def section(title: str, entries: Sequence[Sequence[str]], most: int | None) -> None:
    """Each entry is some lines, of which the empty ones are left out. With no entries, nothing is printed."""
    if entries:
        output.say(f"\n{title} ({len(entries):,})", style="bold")
        output.say("\n".join("  - " + "\n    ".join(filter(None, lines)) for lines in entries[:most]))
        say_rest(len(entries), most)


def say_rest(count: int, most: int | None) -> None:
    if most and count > most:
        output.say(f"  and {count - most:,} more, which --all lists")
