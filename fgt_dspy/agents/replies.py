"""Turn an agent's text into guidelines, verdicts and citations, or say why it cannot be used."""

import re
from collections import Counter
from typing import NamedTuple

from fgt_dspy.errors import BadReplyError, ReplyFault
from fgt_dspy.signatures import built_in
from fgt_dspy.text import fold

_BULLET = re.compile(
    r"\s*(?:(?:[-*•+–]|\(?\d{1,3}[.)]|\*\*\d{1,3}\.\*\*)\s+|-(?=[A-Z][a-z]|[^\x00-\xff])|・|\d{1,3}[、．](?!\d))"
)
_LAYOUT = re.compile(r"[\s*_=-]*|\s*(?:```|#).*")
_CHAT = re.compile(r"(?:here (?:are|is)|let me know|(?:i )?hope th)", re.IGNORECASE)
_HEADING = re.compile(r"\*\*[^*]{1,80}\*\*:?")
_CONDITION = re.compile(r"\W*(?:(?:when|whenever|if|wenn|falls|si|quand|lorsque|cuando)\b|如果)", re.IGNORECASE)
_NUMBER = r"(?:#|R|rows? )?\d+"
_NUMBERS = rf"{_NUMBER}(?:\s*(?:[,，、;&–-]|and|, and)\s*{_NUMBER})*"
_SOURCES = r"(?:sources?|from|covers|guidelines?|rows?|examples?|zeilen?|lignes?|filas?|行)[:：]?\s*"
_MOST_CITED = 10_000
_CITED = (
    rf"(?:(?:{_SOURCES})?(?:(?:\[{_NUMBER}\],?\s*){{2,50}}|[\[【［](?:{_SOURCES})?{_NUMBERS}[\]】］])"
    rf"|\({_SOURCES}{_NUMBERS}\))"
)
# Joined to a word, "[0]" is an index. Inside the sentence, "(2)" is part of it.
_CITED_LAST = re.compile(
    rf"(?P<cited>(?:(?<![A-Za-z0-9_\]])|(?=\[\d+, ))[*_`]{{0,2}}{_CITED}|(?<=[.!。] )\({_NUMBERS}\))[\s.。*_`]*$",
    re.IGNORECASE,
)
_CITED_WITHIN = re.compile(r" \[[1-9]\d*(?:, \d+)*\](?=;)")
_CITED_FIRST = re.compile(rf"(?P<cited>{_CITED})[\s:]*", re.IGNORECASE)
_NOTHING = re.compile(
    r"\W*(?:(?:none|n/a|nothing)(?: needed| required| new| to add)?[*_\s]*(?:$|[.,:;!(—–]|- )"
    r"|(?:keine|aucune?|ningun[ao]|nessun[ao]|nenhuma?|geen|brak|нет|yok|无|無|なし|없음)\W*$"
    r"|no (?:\w+ )?guidelines?\b(?: (?:is|are|needed|required|to|can)\b|\W*$))",
    re.IGNORECASE,
)
_REFUSAL = re.compile(
    r"\W*(?:unfortunately,? |i['’]m afraid )?"
    r"(?:(?:i['’]m|i am) (?:sorry|unable|not able)|sorry,|i apologi[sz]e|as an ai\b"
    r"|i (?:cannot|can['’]t|won['’]t|will not) (?:help|assist|comply|provide|fulfil|do that))",
    re.IGNORECASE,
)
_DENIAL = re.compile(
    r"(?:\bnone|no conflict|not (?:\w+ )?(?:conflict|contradict)|n['’]t con|exception|compatible)",
    re.IGNORECASE,
)
_SECTION = re.compile(r"^[ \t]*#{1,6}[ \t]+(.*?)[ \t#:]*$", re.MULTILINE)
_EVIDENCE = re.compile(r"\s*\{(?:pages: |in use, )[^{}]*\}")
_AND_SO_ON = re.compile(r"(?<=\d),? ?(?:\.\.\.|…|etc\.?)(?=\])")
_NO_CITATION = re.compile(
    r"(?<=[.!。])\s*\[(?:[^\w\]]|\b(?:all|rows?|none|n/a|various|several|most|above|general|\d+)\b){0,60}\]\.?$",
    re.IGNORECASE,
)
"""Brackets after a guideline that name no rows which can be read: "[]", "[all rows]"."""
_PLACE = re.compile(r"\**(after )?G(\d{1,5})\**[:.]\**\s+", re.IGNORECASE)
_MISS = re.compile(r"^\W*(?:row )?(\d{1,6})\W+G(\d{1,5})\W+(?:gives\b\W*?\s)?(.+)$", re.IGNORECASE | re.MULTILINE)
_REMARK = re.compile(r"^\W*G?(\d{1,5})\**[ \t]*[:.]\**[ \t]*(.*)$", re.MULTILINE)
_CLASH = re.compile(r"^\W*G(\d{1,5})\W+(?:vs|versus)\W+G(\d{1,5})", re.IGNORECASE | re.MULTILINE)
_NONE = re.compile(r"\W*none\b", re.IGNORECASE)


def unusable(fault: ReplyFault) -> BadReplyError:
    return BadReplyError(built_in().phrase(f"layout.fault.{fault.value}"), fault)


def prose(text: str) -> str:
    """The text, if it is not empty, a refusal or a loop."""
    if not text.strip():
        raise unusable(ReplyFault.EMPTY)
    if _REFUSAL.match(text):
        raise unusable(ReplyFault.REFUSED)
    if _loops(re.findall(r"[^\W\d_]{2,}", text.casefold())):
        raise unusable(ReplyFault.LOOPING)
    return text.strip()


def _loops(words: list[str]) -> bool:
    """Whether some phrase runs four times in a row, over at least 16 words: "not not not not" is no loop."""
    # Any such loop holds the same 12 words twice. Looking for that first is ten times quicker.
    dozens = list(zip(*(words[start:] for start in range(12)), strict=False))
    if len(set(dozens)) == len(dozens):
        return False
    for period in range(1, min(40, len(words) // 4) + 1):
        run = 0
        for word, earlier in zip(words[period:], words, strict=False):
            run = run + 1 if word == earlier else 0
            if run + period >= max(16, 4 * period):
                return True
    return False


def rules(text: str, most_repeats: int = 3) -> list[str]:
    """One guideline for each list item, or for each line where there is no list. "None" is an empty list."""
    lines = [line for line in text.split("\n") if not _LAYOUT.fullmatch(line)]
    if not lines:
        raise unusable(ReplyFault.EMPTY)
    if _NOTHING.match(lines[0]) and not any(map(_BULLET.match, lines[1:])):
        return []
    items = _items(lines)
    if not items:
        raise unusable(ReplyFault.NOT_A_LIST)
    if max(Counter(map(fold, items)).values()) > most_repeats:
        raise unusable(ReplyFault.LOOPING)
    return [prose(item) for item in items if not (_NOTHING.match(item) or _is_title(item))]


def merged(text: str, given: int) -> list[str]:
    """The guidelines of a merge of `given` guidelines. Those may all be alike, but cannot come to nothing."""
    found = rules(text, most_repeats=max(3, given))
    if not found:
        raise unusable(ReplyFault.EMPTY)
    return found


def _items(lines: list[str]) -> list[str]:
    """Each item whole: with the lines that go on from it, and after any words that it depends on."""
    bullets = list(filter(_BULLET.match, lines))
    items: list[str] = []
    condition = ""  # "When …, answer Ann:", above a list.
    title = ""  # A bold item, above a list of its own.
    for line in lines:
        bullet = _BULLET.match(line)
        text = line[bullet.end() if bullet else 0 :].strip()
        in_list = bool(items and bullets)
        nested = in_list and _indent(line) > _indent(bullets[0])
        if nested and bullet and (title or _HEADING.fullmatch(items[-1])):
            title = title or f"{items.pop().strip('*:')}: "
            items.append(title + text)
        elif nested:
            items[-1] += f" {line.strip()}"
        elif bullet:
            title = ""
            items.append(condition + text)
        elif text.rstrip("*").endswith((":", "：")):
            condition = f"{text} " if _CONDITION.match(text) else ""
        elif in_list and (text[0].islower() or text[0] == "["):  # The rest of a sentence, or its citation.
            items[-1] += f" {text}"
        elif _CONDITION.match(text) or not (bullets or _CHAT.match(text)):  # Other prose beside a list is chat.
            items.append(condition + text)
    return items


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_title(item: str) -> bool:
    return bool(_HEADING.fullmatch(item)) and len(item.split()) <= 3


def cited(rule: str) -> tuple[str, list[int]]:
    """Part "Check the units. [1, 3-5]", or "… [rows 3, 7-9]" or "… [R3, R7]", into its text and its numbers."""
    match = _CITED_LAST.search(rule) or _CITED_FIRST.match(rule)
    if match is None:
        return rule, []
    text = (rule[: match.start()] + rule[match.end() :]).strip()
    citations = " ".join([*_CITED_WITHIN.findall(text), match["cited"]])
    numbers: list[int] = []
    for first, last in re.findall(r"(\d{1,6})(?:\s*[-–]\s*[R#r]?(\d{1,6}))?", citations):
        numbers += range(int(first), int(last or first) + 1)[:_MOST_CITED]
    text = _CITED_WITHIN.sub("", text)
    text = text.removeprefix("**") if text.count("**") == 1 else text
    stop = match[0].rstrip()[-1]
    if stop in ".。" and not text.endswith(stop):
        text += stop
    return text, numbers


def pairs(text: str) -> list[tuple[int, int]]:
    """Pairs in conflict. "1 and 2 do not conflict" names none."""
    claims = "\n".join(line for line in text.splitlines() if not _DENIAL.search(line)).replace(",", "\n")
    found = re.findall(r"^\W*(\d{1,6})\W* (?:vs|versus|and)\W+(\d{1,6})", claims, re.MULTILINE)
    return [(int(first), int(second)) for first, second in found]


def choice(text: str, yes: tuple[str, ...], no: tuple[str, ...], fault: ReplyFault) -> bool:
    """Read a one-word verdict by its first word, so that "not responsible" is never taken for "responsible"."""
    word = re.search(r"[a-z]+", text.casefold())
    if word is None or word[0] not in (*yes, *no):
        raise unusable(fault)
    return word[0] in yes


def texts(guidelines: object) -> list[str]:
    """The `guidelines` that a module gave, which for a user's own may be one text with a guideline on each line."""
    if isinstance(guidelines, list | tuple):
        return [" ".join(str(rule).split()) for rule in guidelines if str(rule).strip()]
    return rules(str(guidelines)) if guidelines else []


class Written(NamedTuple):
    """One guideline of a reply. Its numbers are those of the request, from 1."""

    text: str
    section: str
    cited: list[int]
    replaces: int | None = None
    follows: int | None = None


class Missed(NamedTuple):
    row: int
    guideline: int
    gives: str


def in_sections(text: str, most_repeats: int = 3) -> list[Written]:
    """The guidelines in a field, under any headings. "None" is an empty list."""
    opening, *rest = _SECTION.split(_AND_SO_ON.sub("", _EVIDENCE.sub("", text)))
    if not rest:
        return [_written(rule, "") for rule in rules(opening, most_repeats)]
    # Above the first heading, only a list can be guidelines: a sentence there introduces them.
    bodies = [("", opening)] if opening.lstrip().startswith("- ") else []
    bodies += zip(rest[::2], rest[1::2], strict=True)
    found = []
    for heading, body in bodies:
        try:
            found += [_written(rule, heading.strip("*")) for rule in rules(body, most_repeats)]
        except BadReplyError as error:
            if error.fault is ReplyFault.LOOPING:
                raise
    return [each for each in found if each.text]


def _written(line: str, section: str) -> Written:
    text, numbers = cited(line)
    text = _NO_CITATION.sub("", text)
    place = _PLACE.match(text)
    if place is None:
        return Written(text, section, numbers)
    if place[1]:
        return Written(text[place.end() :], section, numbers, follows=int(place[2]))
    return Written(text[place.end() :], section, numbers, replaces=int(place[2]))


def misses(text: str) -> list[Missed] | None:
    """The rows that an audit lists, or None if it cannot be read."""
    found = [Missed(int(row), int(rule), gives.strip(" \r*`\"'.")) for row, rule, gives in _MISS.findall(text)]
    return found if found or _NONE.match(text) else None


def remarks(text: str) -> dict[int, str] | None:
    """What lines such as "G3: …" say of each number, or None if the field cannot be read."""
    found = {int(number): remark.strip() for number, remark in _REMARK.findall(text)}
    return found if found or _NONE.match(text) else None


def clashes(text: str) -> list[tuple[int, int]]:
    return [(int(first), int(second)) for first, second in _CLASH.findall(text)]


def bare_numbers(text: str) -> list[int]:
    """The numbers in a bare list, such as "G2, G5". Prose gives none: "G2 is sound" removes nothing."""
    bare = re.sub(r"\(.*?\)|\band\b", " ", text)
    return list(map(int, re.findall(r"\d{1,5}", bare))) if re.fullmatch(r"[G\d\W]+", bare) else []
