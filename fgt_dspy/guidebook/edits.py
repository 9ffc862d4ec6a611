"""People's changes to a guidebook: the plain file in which they edit it, and the labels that they correct.

A line of the file that could mean two things is refused by its number.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal
from unicodedata import normalize

from fgt_dspy.errors import InputError
from fgt_dspy.guidebook.book import Guidebook
from fgt_dspy.guidebook.guideline import Drop, Guideline
from fgt_dspy.guidebook.provenance import Provenance
from fgt_dspy.text import fold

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
_WITHHELD = """\
# The learned guidelines did worse in the check, and are withheld.
# `fgt show` lists them. Any below are those that learning began with.
"""
_MOST_WORDINGS = 50
_NO_SECTIONS = "# One guideline a line. Evaluating, asking"
"""How the help opens in a file that knows no sections, in which `##` is a comment like any other."""

_ID = r"\[(?P<id>e\d+\.\d+(?:r\d+)?|[gmpr][0-9a-f]{10})\]"
_GUIDELINE = re.compile(rf"(?:(?:[-*•]|\d{{1,4}}[.)]) )?(?P<pin>!\s*)?(?:{_ID}\s*(?P<late>! )?)?(?P<text>.*)")
_HEADING = re.compile(rf"##+\s*(?!.*{_ID})(?P<text>.*\w.*?)(?:\s+#+)?")
_NOTE = re.compile(r"#.*|```\w*|[-*_]{3,}|")
_MARKER = re.compile(r"([<>|])\1{6,}(?:\s.*)?|={7,}")
_ESCAPED = re.compile(r"\\([\\`*_\[\]<>#|~&])")
_ENDED = re.compile(r"[.!?。！？][\"'”’)」]*$")
_WRAP_WIDTHS = range(56, 140)
"""An editor breaks a line where the next word would take it to one of these lengths."""


@dataclass
class _Line:
    number: int
    raw: str
    kind: Literal["guideline", "heading", "note"]
    text: str = ""
    id: str | None = None
    pinned: bool = False
    section: str = ""


def as_editable(book: Guidebook) -> str:
    parts = [_HELP, _WITHHELD] if book.withheld else [_HELP]
    for heading, rules in book.sections:
        lines = [f"## {heading}"] if heading else []
        lines += [_written(rule.text, rule.id, rule.pinned) for rule in rules]
        parts.append("\n".join(lines) + "\n")
    return "\n".join(parts)


def _written(text: str, id: str | None, pinned: bool) -> str:
    return " ".join(filter(None, ["!" if pinned else None, id and f"[{id}]", text]))


def typed_in(text: str, name: str, *, every_line: bool) -> list[Guideline]:
    """The guidelines that a person added or pinned, in a file with no guidebook to compare it with."""
    lines = filter(_is_guideline, _read_lines(text, Guidebook(task=""), name))
    return [_guideline(line, {}) for line in lines if every_line or line.pinned or not line.id]


def _is_guideline(line: _Line) -> bool:
    return line.kind == "guideline" and bool(line.text)


def _guideline(line: _Line, known: Mapping[str, Guideline]) -> Guideline:
    rule, old = Guideline.written(line.text, pinned=True, section=line.section), known.get(line.id or "")
    if old is None:
        return rule
    if old.text == rule.text:
        return old.updated(pinned=line.pinned, section=rule.section)
    return old.rewritten(rule.text).updated(section=rule.section)


def with_changes(book: Guidebook, text: str, changed: Mapping[str, str | None]) -> str:
    """The file with the guidelines of some ids, as edited, pinned in new words or deleted. Other lines stay."""
    known, lines = {rule.id: rule for rule in book.guidelines}, []
    for line in _read_lines(text, book, "guidelines.txt"):
        id = _guideline(line, known).id if _is_guideline(line) else ""
        if id not in changed:
            lines.append(line.raw)
        elif words := changed[id]:
            lines.append(_written(words.replace(" #", " \\#"), line.id, pinned=True))
    return "\n".join(lines) + "\n"


def apply_edits(book: Guidebook, text: str, provenance: Provenance, name: str = "The file") -> Guidebook:
    """`book` as the text has it. With no changes, `book` itself."""
    known = {rule.id: rule for rule in book.guidelines}
    rules: dict[str, Guideline] = {}
    for line in filter(_is_guideline, _read_lines(text, book, name)):
        if line.id and line.id not in known:
            raise InputError(
                f"{name}, line {line.number}: this guidebook has no guideline [{line.id}]. "
                "Restore the id, or take it off to add the line as your own."
            )
        rule = _guideline(line, known)
        rules[rule.id] = rule
    if tuple(rules.values()) == book.guidelines:
        return book
    # A merge may word a deleted guideline anew, so the single-example guidelines behind it are kept out too.
    wanted = {leaf.text for rule in book.guidelines if rule.id in rules for leaf in provenance.leaves_of(rule)}
    deleted = dict.fromkeys(book.deleted)
    for rule in (rule for rule in book.guidelines if rule.id not in rules):
        wordings = dict.fromkeys(leaf.text for leaf in provenance.leaves_of(rule) if leaf.text not in wanted)
        deleted |= dict.fromkeys([rule.text, *list(wordings)[:_MOST_WORDINGS]])
    return book.edited_to(list(rules.values())).replace(deleted=tuple(deleted))


def choices(book: Guidebook) -> Guidebook:
    """Only what people chose: the pinned guidelines and the deletions, with nothing that was learned."""
    pins = [Guideline.written(rule.text, pinned=True, section=rule.section) for rule in book.pins]
    return Guidebook(task=book.task, guidelines=tuple(pins), deleted=book.deleted)


def _read_lines(text: str, book: Guidebook, name: str) -> list[_Line]:
    """Every line, blank ones and comments too. `book` is what the file was written from."""
    check_merged(text, name)
    known, headed = {rule.id: rule.text for rule in book.guidelines}, _NO_SECTIONS not in text
    lines = [_line(number, raw, headed) for number, raw in enumerate(text.splitlines(), 1)]
    for line in lines:
        if line.kind == "guideline" and not line.id and _is_pasted(line.text, book):
            raise InputError(
                f"{name}, line {line.number}: this was pasted from the prompt or an export. Keep only guidelines, "
                "with no Markdown. To start again, delete the file."
            )
    for above, below in pairwise(lines):
        if below.raw.strip() and _may_go_on(above, below, known.get(above.id or "", "")):
            raise InputError(
                f"{name}, line {below.number}: this may be the rest of the line above. Put each guideline on one line, "
                'and "- " before a new one.'
            )
    section = ""
    for line in lines:
        if line.kind == "heading":
            section = line.text
        elif line.kind == "guideline":
            line.text = _own_words(line, known, name)
        line.section = section
    return lines


def check_merged(text: str, name: str, *, underlines: bool = False) -> None:
    """Refuse the markers of a conflict in version control. With `underlines`, `=======` alone is under a heading."""
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if _MARKER.fullmatch(line) and not (underlines and line.startswith("=")):
            raise InputError(
                f"{name}, line {number}: {line[:7]} marks a merge conflict. Keep the lines that you want, and delete "
                "the markers."
            )


def _line(number: int, raw: str, headed: bool) -> _Line:
    words = raw.strip()
    if headed and (heading := _HEADING.fullmatch(words)):
        return _Line(number, raw, "heading", " ".join(heading["text"].split()))
    parts = _GUIDELINE.fullmatch(words)
    if parts is None or _NOTE.fullmatch(words):
        return _Line(number, raw, "note")
    pinned = bool(parts["pin"] or parts["late"])
    return _Line(number, raw, "guideline", parts["text"], parts["id"], pinned)


def _plain(text: str) -> str:
    return " ".join(normalize("NFC", text).split())


def _is_pasted(text: str, book: Guidebook) -> bool:
    """Whether a line is the task, the sentence that follows it, or a guideline with Markdown's backslashes."""
    texts, plain = {rule.text for rule in book.guidelines}, _ESCAPED.sub(r"\1", text)
    is_frame = plain == book.task or (book.heading and plain.endswith(book.heading))
    return bool(text and text not in texts and (is_frame or plain in texts))


def _may_go_on(above: _Line, below: _Line, learned: str) -> bool:
    """Whether an editor may have wrapped the line above, which was written as `learned`."""
    full = len(above.raw.rstrip()) + 1 + len(below.raw.split()[0][:20]) in _WRAP_WIDTHS
    ended = _ENDED.search(above.raw.rstrip())
    if learned.replace(" ", "").startswith(_plain(above.text + below.raw).replace(" ", "")):
        return full or not ended  # Or else the person has made two guidelines of it.
    if below.kind != "guideline" or below.text != below.raw.strip():  # An id, a pin or a bullet starts a new one.
        return False
    if above.kind == "guideline" and below.raw[0].isspace() and not above.raw[0].isspace():
        return True
    if not full or ended or (learned and above.text == learned):
        return False
    reads_on = below.text[0].islower() and not above.text[:1].islower()
    return reads_on or (above.kind == "guideline" and bool(_ENDED.search(below.text)))


def _own_words(line: _Line, known: dict[str, str], name: str) -> str:
    where, text, learned = f"{name}, line {line.number}", line.text, known.get(line.id or "", "")
    if learned and _plain(learned) in (_plain(text), _plain(text.replace(" \\#", " #"))):
        return learned
    for other in re.finditer(_ID, text):
        if other["id"] in known and other[0] not in learned:
            raise InputError(f"{where}: {other[0]} is in the middle of the line. Start a new line before it.")
    for mark in re.finditer(r"\s#", text):
        before, after = text[: mark.start()].rstrip(), text[mark.end() :]
        if f"#{after[:2]}" not in learned and (_ENDED.search(before) or not after[:1].strip()):
            raise InputError(f"{where}: put a comment on a line of its own, or else write \\# for #.")
    return text.replace(" \\#", " #")


def withdraw(
    book: Guidebook, provenance: Provenance, corrected: Collection[int], labels: Mapping[int, str]
) -> Guidebook:
    """`book` without what the `corrected` examples taught. `labels` holds each example's label as it was learned.

    A merged guideline is taken apart again, so that what its other examples taught stays. A pinned one stays whole.
    """
    gone = frozenset(corrected)

    def still_taught(leaf: Guideline) -> bool:
        others = {labels.get(n) for n in leaf.sources if n not in gone}
        withdrawn = {labels[n] for n in gone.intersection(leaf.sources) if n in labels} - others
        return bool(others) and not any(fold(label) in fold(leaf.text) for label in withdrawn)

    def remains(rule: Guideline) -> list[Guideline]:
        if gone.isdisjoint(rule.sources):
            return [rule]
        leaves = provenance.leaves_of(rule)
        if rule.pinned or {leaf.text for leaf in leaves} == {leaf.text for leaf in leaves if still_taught(leaf)}:
            return [rule.without_sources(gone)]
        parents = [provenance.guidelines[name] for name in rule.parents if name in provenance.guidelines]
        return [part for parent in parents for part in remains(parent)]

    kept: dict[str, Guideline] = {}
    drops = []
    for rule in book.guidelines:
        parts = remains(rule)
        if [part.id for part in parts] != [rule.id]:
            examples = ", ".join(map(str, sorted(gone.intersection(rule.sources))))
            detail = f"The label of example {examples} was corrected."
            if parts:
                detail += " What others taught is kept."
            drops.append(Drop(guideline=rule, reason="corrected", detail=detail))
        kept |= {part.id: part.updated(cues=part.cues or rule.cues) for part in parts}
    unused = {labels[n] for n in gone if n in labels} - {label for n, label in labels.items() if n not in gone}
    return book.replace(
        guidelines=list(kept.values()),
        dropped=(*book.dropped, *drops),
        labels=[label for label in book.labels if label not in unused or book.answer_kind.name != "class"],
        suspects=[each for each in book.suspects if each.example not in gone],
        against_policy=[each for each in book.against_policy if each.example not in gone],
        inseparable=[pair for pair in book.inseparable if gone.isdisjoint(pair.examples)],
        validation=None,
        check=None,
    )
