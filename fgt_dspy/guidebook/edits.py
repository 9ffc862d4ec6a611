"""The plain file in which people pin, edit, add and delete guidelines.

edited = apply_edits(book, as_editable(book).replace("Heron", "Wren"), provenance)
"""

import re
from collections.abc import Iterator
from unicodedata import normalize

from fgt_dspy.errors import InputError
from fgt_dspy.guidebook.book import Guidebook
from fgt_dspy.guidebook.guideline import Drop, Guideline
from fgt_dspy.guidebook.provenance import Provenance

_HELP = """\
# One guideline a line. Evaluating, asking, exporting and learning again all follow this file.
#   pin     put ! at the start of the line: it is then never merged, cut or removed
#   edit    change the text after the [id], which also pins it
#   add     write a new line, with no [id]
#   delete  remove the line: learning again keeps it out
"""
_LINE = re.compile(
    r"(?:[-*] )?(?P<pin>!\s*)?(?:\[(?P<id>e\d+\.\d+(?:r\d+)?|[gmpr][0-9a-f]{10})\]\s*(?P<late_pin>! )?)?(?P<text>.*)"
)
_MARKER = re.compile(r"([<>|])\1{6,}(?:\s.*)?|={7,}")
_NO_GUIDELINE = re.compile(r"#.*|```\w*")
_MOST_WORDINGS = 50


def as_editable(book: Guidebook) -> str:
    return _HELP + "".join(f"\n{'! ' * rule.pinned}[{rule.id}] {rule.text}" for rule in book.guidelines) + "\n"


def check_merged(text: str, name: str, *, underlines: bool = False) -> None:
    """Refuse the markers of a conflict in version control. With `underlines`, `=======` alone is under a heading."""
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if _MARKER.fullmatch(line) and not (underlines and line.startswith("=")):
            raise InputError(
                f"{name}, line {number}: {line[:7]} marks a merge conflict. Keep the lines that you want, and delete "
                "the markers."
            )


def _lines(text: str, name: str) -> Iterator[tuple[int, re.Match[str]]]:
    check_merged(text, name)
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if (parts := _LINE.fullmatch(line)) and parts["text"] and not _NO_GUIDELINE.fullmatch(line):
            yield number, parts


def written_in(text: str, name: str, *, every_line: bool) -> list[str]:
    """The guidelines that a person added or pinned, in a file with no guidebook to compare it with."""
    lines = (parts for _, parts in _lines(text, name))
    return [parts["text"] for parts in lines if every_line or parts["pin"] or parts["late_pin"] or not parts["id"]]


def apply_edits(book: Guidebook, text: str, provenance: Provenance, name: str = "The file") -> Guidebook:
    """`book` as the text has it. With no changes, `book` itself."""
    known = {rule.id: rule for rule in book.guidelines}
    rules: dict[str, Guideline] = {}
    for number, parts in _lines(text, name):
        if parts["id"] and parts["id"] not in known:
            raise InputError(
                f"{name}, line {number}: this guidebook has no guideline [{parts['id']}]. "
                "Restore the id, or take it off to add the line as your own."
            )
        rule, old = Guideline.written(parts["text"], pinned=True), known.get(parts["id"])
        if old and normalize("NFC", old.text) == normalize("NFC", rule.text):  # An editor may respell accents.
            rule = old.model_copy(update={"pinned": bool(parts["pin"] or parts["late_pin"])})
        elif old:
            new = {"id": rule.id, "text": rule.text, "parents": (old.id,), "pinned": True, "effect": None}
            rule = old.model_copy(update=new)
        rules[rule.id] = rule
    if tuple(rules.values()) == book.guidelines:
        return book
    gone = [rule for rule in book.guidelines if rule.id not in rules]
    edited = {parent for rule in rules.values() for parent in rule.parents}
    # A merge may word a deleted guideline anew, so the single-example guidelines behind it are kept out too.
    wanted = {leaf.text for rule in book.guidelines if rule.id in rules for leaf in provenance.leaves_of(rule)}
    deleted = list(book.deleted)
    for rule in gone:
        wordings = dict.fromkeys(leaf.text for leaf in provenance.leaves_of(rule) if leaf.text not in wanted)
        deleted += [rule.text, *list(wordings)[:_MOST_WORDINGS]]
    drops = [
        Drop(guideline=rule, reason="deleted", detail=f"A person {'rewrote' if rule.id in edited else 'deleted'} it.")
        for rule in gone
    ]
    return book.replace(
        guidelines=list(rules.values()),
        dropped=(*book.dropped, *drops),
        deleted=tuple(dict.fromkeys(deleted)),
        validation=None,
    )


def choices(book: Guidebook) -> Guidebook:
    """Only what people chose: the pinned guidelines and the deletions, with nothing that was learned."""
    pins = [Guideline.written(rule.text, pinned=True) for rule in book.guidelines if rule.pinned]
    return Guidebook(task=book.task, guidelines=tuple(pins), deleted=book.deleted)
