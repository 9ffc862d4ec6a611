"""The plain file in which people pin, edit, move, add and delete guidelines.

edited = apply_edits(book, as_editable(book).replace("Heron", "Wren"), provenance)
"""

import re
import textwrap
from collections.abc import Mapping, Sequence

from fgt_dspy.errors import InputError
from fgt_dspy.guidebook.book import Guidebook
from fgt_dspy.guidebook.guideline import Drop, Guideline
from fgt_dspy.guidebook.lines import NO_SECTIONS, Line, read_lines
from fgt_dspy.guidebook.provenance import Provenance

# No line is so long that an editor would wrap it.
_HELP = """\
# One guideline a line, in the prompt's order. Commands follow it.
#   pin     put ! at the start: it is never merged, cut or removed.
#   edit    change the text after the [id], which also pins it.
#   add     write a new line, with no [id].
#   delete  remove the line: learning again keeps it out.
#   move    move the line, within its section or to another.
#   section start a line with two # and a heading. One # is a comment.
"""
_MOST_WORDINGS = 50


def as_editable(book: Guidebook) -> str:
    parts = [_HELP]
    if book.withheld:
        notice = (
            "The guidelines that were learned did worse in the check, so they are withheld. Any below are those that "
            "learning started from. `fgt show` lists the withheld ones."
        )
        parts.append(textwrap.fill(notice, 70, initial_indent="# ", subsequent_indent="# ") + "\n")
    for heading, rules in book.sections:
        lines = [f"## {heading}"] if heading else []
        lines += [_written(rule.text, rule.id, rule.pinned) for rule in rules]
        parts.append("\n".join(lines) + "\n")
    return "\n".join(parts)


def _written(text: str, id: str | None, pinned: bool) -> str:
    return " ".join(filter(None, ["!" if pinned else None, id and f"[{id}]", text]))


def typed_in(text: str, name: str, *, every_line: bool) -> list[Guideline]:
    """The guidelines that a person added or pinned, in a file with no guidebook to compare it with."""
    lines = filter(_is_guideline, read_lines(text, Guidebook(task=""), name))
    return [_guideline(line, {}) for line in lines if every_line or line.pinned or not line.id]


def written_in(text: str, name: str, *, every_line: bool) -> list[str]:
    return [rule.text for rule in typed_in(text, name, every_line=every_line)]


def _is_guideline(line: Line) -> bool:
    return line.kind == "guideline" and bool(line.text)


def _guideline(line: Line, known: Mapping[str, Guideline]) -> Guideline:
    rule, old = Guideline.written(line.text, pinned=True, section=line.section), known.get(line.id or "")
    if old is None:
        return rule
    if old.text == rule.text:
        return old.model_copy(update={"pinned": line.pinned, "section": rule.section})
    new = {"id": rule.id, "text": rule.text, "section": rule.section}
    return old.model_copy(update=new | {"parents": (old.id,), "pinned": True, "effect": None})


def with_changes(
    book: Guidebook, text: str, changed: Mapping[str, str | None], added: Sequence[Guideline], name: str
) -> str:
    """The file with some guidelines pinned in new words, or deleted for None. Its other lines stay as they are.

    `changed` goes by the ids that `apply_edits` gives. Each of `added` is put at the end of its section.
    """
    if NO_SECTIONS in text and any(rule.section for rule in added):
        text = _HELP + re.sub(r"(?m)^\s*#+", "#", text.replace(NO_SECTIONS, "# Evaluating, asking"))
    known = {rule.id: rule for rule in book.guidelines}
    sections: list[tuple[str, list[str]]] = [("", [])]
    for line in read_lines(text, book, name):
        if line.kind == "heading":
            sections.append((line.section, []))
        id = _guideline(line, known).id if _is_guideline(line) else ""
        if id not in changed:
            sections[-1][1].extend(line.raw)
        elif words := changed[id]:
            sections[-1][1].append(_written(words.replace(" #", " \\#"), line.id, pinned=True))
    for rule in added:
        if rule.section not in dict(sections):
            sections.append((rule.section, ["", f"## {rule.section}"]))
        lines = dict(sections)[rule.section]
        end = len(lines) - 1 if lines and not lines[-1].strip() else len(lines)
        lines.insert(end, _written(rule.text.replace(" #", " \\#"), None, pinned=True))
    return "".join(f"{raw}\n" for _, lines in sections for raw in lines)


def apply_edits(book: Guidebook, text: str, provenance: Provenance, name: str = "The file") -> Guidebook:
    """`book` as the text has it. With no changes, `book` itself."""
    known = {rule.id: rule for rule in book.guidelines}
    rules: dict[str, Guideline] = {}
    for line in filter(_is_guideline, read_lines(text, book, name)):
        if line.id and line.id not in known:
            raise InputError(
                f"{name}, line {line.number}: this guidebook has no guideline [{line.id}]. "
                "Restore the id, or take it off to add the line as your own."
            )
        rule = _guideline(line, known)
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
        check=None,
    )


def choices(book: Guidebook) -> Guidebook:
    """Only what people chose: the pinned guidelines and the deletions, with nothing that was learned."""
    pins = [Guideline.written(rule.text, pinned=True, section=rule.section) for rule in book.guidelines if rule.pinned]
    return Guidebook(task=book.task, guidelines=tuple(pins), deleted=book.deleted)
