"""Find the places where a reply says what its answer is."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from .prose import CONCLUSION, boxes, list_items, plain, sentences, trim, without_reason

_FOREIGN = "antwort|respuesta|r[ée]ponse|resposta|risposta|antwoord|odpowiedź|jawaban|cevap|ответ|उत्तर|الإجابة|الجواب"
_NOUN = rf"(?:\b(?:answer|{_FOREIGN})(?: (?:finale?|correcta|correcte))?|答案|答え|回答|정답|\b답)"
_ASIDE = r"(?: (?:to|for) (?:the|this|your) \w+(?: \"[^\"\n]{1,200}\")?| here| \([\w /]{4,30}\))?"
_SUBJECT = rf"(?:{_NOUN}|\b(?:correct|right|best|final|closest|most \w+) (?:option|choice|response)){_ASIDE}"
_ADVERB = "(?:,? (?:therefore|thus|then|actually|clearly|indeed|simply|still|(?:most )?likely|probably|definitely),?)?"
_VERB = r"(?: (?:is|(?:would|should|must|will) be|remains|ist|lautet|es|est|é|è)(?![\w'])|'s|是|为|は|은)"
_CLASS = "label|category|class|classification|intent|sentiment|verdict|prediction|decision|conclusion|result|output"
_CUE = re.compile(
    rf"(?im)(?<![a-z])(?:(?P<field>{_SUBJECT} ?(?::|=|-+>|→| [-–—] )"
    r"|^(?:\d\. )?(?:(?:the|my) )?(?:final |correct )?answer *$)"
    rf"|(?P<prose>{_SUBJECT}{_ADVERB}{_VERB}{_ADVERB} ?:?)"
    r"|(?P<correction>\b(?:actually|wait|sorry|on (?:second thought|reflection))[,.!]? "
    r"(?:no:|(?:no[,.] )?(?:it's|it is|it should be|make that)\b)"
    r"|\bno,? wait[,:]|\b(?:wrong|mistake|incorrect)[,.!;:] it should be\b|\bcorrection:|\bI meant?\b)"
    rf"|\b(?:{_CLASS})(?: ?:| is\b:?)|\bI(?:'d|'ll| would| will)? (?:choose|pick|select|go with)\b)"
)
_AFTERWARDS = re.compile(
    r"(?im) is (?:(the (?:(?:correct|right|best|final) )?answer)|(?:the )?(?:correct|best)(?: option| choice| one)?)"
    r"(?=[.,!]| because| since| here|$)"
)
_FIELDS = r"(?:final[_ ]?)?answer"
_TAG = re.compile(rf"(?is)<({_FIELDS})>((?:(?!<{_FIELDS}>).){{0,2000}}?)</\1>")
_MARKER = re.compile(rf"(?im)\[\[ ## {_FIELDS} ## \]\]|(?:^|(?<=[.\d] ))#### ?(?=-?[\d$][\d,./]* *$)")
# A judge's verdict, where it follows a colon or ends a line. "[[1]] or [[2]]" is none.
_BRACKETED = r"\[\[([\w.>=/-][\w.>=/ -]{0,30})\]\]"
_VERDICT = re.compile(rf"(?<=: ){_BRACKETED}(?! or )|(?<!\bor )(?<![\w\[]){_BRACKETED}(?=[.* ]*$)", re.MULTILINE)
_QUOTE = re.compile(r'"[^"\n]{0,2000}"|“[^“”\n]{0,2000}”')
_CLOSING = re.compile(rf"(?i)(?:\b(?:the|final|correct|die|la) |^|[.。\n*] ?){_NOUN}")
_JSON = re.compile(
    rf"""(?i)(["'])(?P<name>{_FIELDS}|label|category|intent|result|prediction|choice)\1 ?: ?"""
    r"""(?P<value>"(?:\\.|[^"\\]){0,2000}"|'[^'\n]{0,2000}'|\[[^\[\]]{0,2000}\]|[\w.+-]+)"""
)
_DISOWNED = re.compile(
    r"(?i)\b(?:whether|suppose|(?:might|may|some|some would) (?:think|say)|I (?:\w+ )?thought|tempting"
    r"|(?:not|n't) (?:think|mean))\b|\b(?:wrong|incorrect|previous|initial|original|an|each) $"
)
_CONDITION = re.compile(r"(?i)\b(?:if|unless|otherwise)\b")
_TURN = re.compile(r"(?i)\b(?:so|therefore|thus|hence|but|however)\b")
_RETRACTION = re.compile(r"(?i)\b(wait|hmm|actually|mistake|correction|oops|sorry|(that|this)( is|'s| was) wrong)\b")
_GRAMMAR = re.compile(r"(?i)\b(?:the|is|are|has|have|we|of|to)\b")
_PREAMBLE = re.compile(r"(?i)let(?:'s| me| us) |to (?:find|solve|determine) |as follows\W*$")
_COMMENTARY = re.compile(
    r"(?i)not (?!\w+\W*$)|(?:based|derived|obtained|found|given|supported|consistent|because|in the|one of) "
    r"|(?:correct|wrong|incorrect|right|reasonable)(?:[.,]| because| since| as |$)|(?:clear|evident|obvious) from "
)
_PLACEHOLDER = re.compile(
    r"(?i)(?:[<\[{]{1,2}[\w ]{0,30}(?:answer|label|letter|option|value|number)(?! \w\b)[\w ]{0,30}[>\]}]{1,2}"
    r"|\(?your (?:final )?answer(?: here)?\)?|\.{3}|…|_{2,})[\"'.]*(?: |$)"
)
_MOST_CUES = 30  # A reply that loops states its answer thousands of times.


class Statement(NamedTuple):
    start: int
    text: str
    kind: str
    """`field` (`Answer: 5`), `prose` (`the answer is 5`), `correction` (`wait, it's 5`), `weak` (`Label: 5`) or
    `remark` (`the answer is based on...`)."""
    conditional: bool = False

    @property
    def firm(self) -> bool:
        return self.kind not in ("weak", "remark")

    @property
    def claim(self) -> str:
        return trim(without_reason(sentences(self.text)[0]))


def statements(reply: str) -> list[Statement]:
    """Every statement of an answer, in order, less the ones that only suppose or echo a format."""
    text = plain(_as_fields(reply))
    ending = sentences(text[-600:])[-1]
    kept: list[Statement] = []
    for statement in sorted([*_cued(text, ending), *_cued_afterwards(text)]):
        if any(earlier.firm for earlier in kept):
            passage = text[kept[-1].start : statement.start]
            # A base model goes on to invent the next question and answer that too.
            if re.search(r"\n\n(?:Q|Question): ", passage) and "final answer" not in text[kept[-1].start :].lower():
                break
            if statement.conditional and not _RETRACTION.search(passage):
                continue
        kept.append(statement)
    # "The answer is 7. Wait, I missed one. So there are 8."
    conclusion, start = CONCLUSION.match(ending), len(text) - len(ending)
    if kept and conclusion and _RETRACTION.search(text, kept[-1].start, start):
        kept.append(Statement(start, ending[conclusion.end() :], "correction"))
    return kept


def after_last_cue(reply: str) -> str:
    """All that follows the last `Answer:` or "the answer is", or "" if there is none."""
    text = plain(reply[-12_000:])
    ends = [cue.end() for cue in _CUE.finditer(text) if cue.lastgroup in ("field", "prose")]
    return text[ends[-1] :] if ends else ""


def final_answer(label: str) -> str | None:
    """What a label that is a worked solution comes to: after `####`, in a box, or after a closing "The answer is"."""
    if marked := re.search(r"(?:^|\s)#### *(\S.{0,200})\Z", label[-300:].rstrip()):
        return marked[1]
    if boxed := boxes(label):
        return boxed[-1][2].strip() or None
    # "No answer: call back" is a class, and "The answer is in the manual, on page 4. Look there." is free text.
    if label.startswith(("[", "{")) or not _CLOSING.search(label[-300:]):
        return None
    stated = [statement.text for statement in statements(label[-2000:]) if statement.kind in ("field", "prose")]
    closes = stated and len(sentences(stated[-1])) == 1 and plain(label[-2000:]).endswith(stated[-1])
    return trim(stated[-1]) if closes and len(stated[-1].split()) <= 8 else None


def _cued(text: str, ending: str) -> Iterator[Statement]:
    """Each value that follows a cue. `ending` is the text's last sentence."""
    for cue in list(_CUE.finditer(text))[-_MOST_CUES:]:
        kind, value = cue.lastgroup or "weak", _value(text[cue.end() : cue.end() + 3000])
        if _PREAMBLE.match(value) or (kind != "field" and _COMMENTARY.match(value)):
            kind = "remark"
        clause = _TURN.split(_lead(text, cue.start()))[-1]
        conditional = kind != "field" and bool(_CONDITION.search(clause))
        disowned = _DISOWNED.search(clause[-12:] if kind == "field" else clause) or (conditional and "would" in cue[0])
        # Some models write `Answer:` and only then begin to reason.
        if kind == "field" and CONCLUSION.match(ending) and not ending.endswith(value):
            opening = without_reason(sentences(value)[0])
            if len(opening.split()) > 5 and _GRAMMAR.search(opening) and not opening.startswith("("):
                kind = "weak"
        if value and not disowned and not _PLACEHOLDER.match(value):
            yield Statement(cue.start(), value, kind, conditional)


def _cued_afterwards(text: str) -> Iterator[Statement]:
    """Each value that precedes a cue, as in "5 is the answer"."""
    for cue in list(_AFTERWARDS.finditer(text))[-_MOST_CUES:]:
        lead = _lead(text, cue.start())
        subject = _TURN.split(lead)[-1].strip(", ")
        is_pronoun = re.search(r"(?i)\b(?:this|that|which|it|what|here|answer)$", subject)
        if subject and not (is_pronoun or _DISOWNED.search(lead) or _CONDITION.search(lead)):
            yield Statement(cue.start(), subject, "prose" if cue[1] else "weak")


def _lead(text: str, position: int) -> str:
    """The part of a sentence before a cue."""
    return re.split(r"[.!?]\"? |\n", text[max(0, position - 300) : position])[-1]


def _value(rest: str) -> str:
    """What follows a cue: the rest of its line, or else the next line or list."""
    lines = [line.strip() for line in rest.split("\n", 200)]
    while lines and (not lines[0] or (lines[0].endswith(":") and len(lines[0]) > 3)):
        lines.pop(0)
    if lines and not rest.lstrip(" ").startswith(lines[0]) and (items := list_items(lines)):
        # A list of sentences is the working, not the answer.
        return ", ".join(items) if len(items) == 1 or all(len(item.split()) <= 4 for item in items) else ""
    return lines[0] if lines else ""


def _as_fields(reply: str) -> str:
    """Rewrite verdicts, boxes, tags and JSON as `Answer:` lines, so that one rule orders them all."""
    if "[[" in reply and _VERDICT.search(unquoted := _QUOTE.sub('""', reply)):
        # What a judge quotes is the reply under review, whose answer is not the judge's.
        reply = _VERDICT.sub(r"\nAnswer: \1\2\n", unquoted)
    for start, end, content in reversed(boxes(reply)):
        reply = f"{reply[:start]}\nAnswer: {' '.join(content.split())}\0{reply[end:]}"
    # "\boxed{A} or \boxed{B}" is one hedge, not an answer and its correction.
    reply = re.sub(r"\0[$\\() ]*(or|and|,)[$\\() ]*\nAnswer: ", r" \1 ", reply).replace("\0", "\n")
    reply = _TAG.sub(lambda tag: f"\nAnswer:\n{tag[2].strip() or '...'}\n", reply)
    return _JSON.sub(_json_field, _MARKER.sub("\nAnswer: ", reply))


def _json_field(match: re.Match[str]) -> str:
    value = match["value"]
    with suppress(ValueError):
        parsed = json.loads(value) if value[0] in '"[' else value
        value = ", ".join(map(str, parsed)) if isinstance(parsed, list) else parsed
    name = "Answer" if "answer" in match["name"].lower() else "Label"
    return f"\n{name}: {'...' if value in ('', 'null') else value}\n"
