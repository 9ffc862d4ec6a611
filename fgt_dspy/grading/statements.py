r"""Find the places where a reply says what its answer is.

[s.text for s in statements("I think the answer is 4.\n\n## Final answer\n**5**")]    # ["4.", "5"]
"""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from .markup import boxes, plain, trim
from .phrases import CONCLUSION, sentences, without_reason

_FOREIGN = "antwort|respuesta|r[ée]ponse|resposta|risposta|antwoord|odpowiedź|jawaban|cevap|ответ|उत्तर|الإجابة|الجواب"
_NOUN = rf"(?:\b(?:answer|{_FOREIGN})(?: (?:finale?|correcta|correcte))?|答案|答え|回答|정답|\b답)"
_ASIDE = r"(?: (?:to|for) (?:the|this|your) \w+(?: \"[^\"\n]{1,200}\")?| here| \([\w /]{4,30}\))?"
_ADVERB = (
    r"(?:,? (?:therefore|thus|then|actually|clearly|indeed|simply|still|most likely|likely|probably|definitely),?)?"
)
_VERB = r" (?:is|(?:would|should|must|will) be|remains|ist|lautet|es|est|é|è)(?![\w'])"
_PICK = r"\b(?:correct|right|best|final|closest|most \w+) (?:option|choice|response)"
_CLASS = (
    r"\b(?:label|category|class|classification|intent|sentiment|verdict|prediction|decision|conclusion|result|output)"
)
_SUBJECT = rf"(?:{_NOUN}|{_PICK}){_ASIDE}"
_CUE = re.compile(
    rf"(?<![a-z])(?:(?P<field>{_SUBJECT} ?(?::|=|-+>|→| [-–—] )"
    r"|^(?:\d\. )?(?:(?:the|my) )?(?:final |correct )?answer *$)"
    rf"|(?P<prose>{_SUBJECT}{_ADVERB}(?:{_VERB}|'s|是|为|は|은){_ADVERB} ?:?)"
    r"|(?P<correction>\b(?:actually|wait|sorry|on (?:second thought|reflection))[,.!]? "
    r"(?:no:|(?:no[,.] )?(?:it's|it is|it should be|make that)\b)"
    r"|\bno,? wait[,:]|\b(?:wrong|mistake|incorrect)[,.!;:] it should be\b|\bcorrection:|\bI meant?\b)"
    rf"|(?P<weak>{_CLASS}(?: ?:| is\b:?)|\bI(?:'d|'ll| would| will)? (?:choose|pick|select|go with)\b))",
    re.IGNORECASE | re.MULTILINE,
)
_AFTERWARDS = re.compile(
    r" is (?:the (?:(?:correct|right|best|final) )?answer|(?P<weak>(?:the )?(?:correct|best)(?: option| choice| one)?))"
    r"(?=[.,!]| because| since| here|$)",
    re.IGNORECASE | re.MULTILINE,
)
_FIELDS = r"(?:final[_ ]?)?answer"
_TAG = re.compile(rf"<({_FIELDS})>((?:(?!<{_FIELDS}>).){{0,2000}}?)</\1>", re.IGNORECASE | re.DOTALL)
_MARKER = re.compile(
    rf"\[\[ ## {_FIELDS} ## \]\]|(?:^|(?<=[.\d] ))#### ?(?=-?[\d$][\d,./]* *$)", re.IGNORECASE | re.MULTILINE
)
# A judge's verdict, where it follows a colon or ends a line. "[[1]] or [[2]]" is none.
_BRACKETED = r"\[\[([\w.>=/-][\w.>=/ -]{0,30})\]\]"
_VERDICT = re.compile(rf"(?<=: ){_BRACKETED}(?! or )|(?<!\bor )(?<![\w\[]){_BRACKETED}(?=[.* ]*$)", re.MULTILINE)
_QUOTE = re.compile(r'"[^"\n]{0,2000}"|“[^“”\n]{0,2000}”')
_CLOSING = re.compile(rf"(?:\b(?:the|final|correct|die|la) |^|[.。\n*] ?){_NOUN}", re.IGNORECASE)
_JSON = re.compile(
    rf"""(["'])(?P<name>{_FIELDS}|label|category|intent|result|prediction|choice)\1 ?: ?"""
    r"""(?P<value>"(?:\\.|[^"\\]){0,2000}"|'[^'\n]{0,2000}'|\[[^\[\]]{0,2000}\]|[\w.+-]+)""",
    re.IGNORECASE,
)
_DISOWNED = re.compile(
    r"\b(?:whether|suppose|(?:might|may|some|some would) (?:think|say)|"
    r"I (?:\w+ )?thought|(?:not|n't) (?:think|mean)|tempting)\b"
    r"|\b(?:wrong|incorrect|previous|initial|original|an|each) $",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"\b(?:if|unless|otherwise)\b", re.IGNORECASE)
_TURN = re.compile(r"\b(?:so|therefore|thus|hence|but|however)\b", re.IGNORECASE)
_RETRACTION = re.compile(
    r"\b(?:wait|hmm|actually|mistake|correction|oops|sorry|(?:that|this)(?: is|'s| was) wrong)\b", re.I
)
_GRAMMAR = re.compile(r"\b(?:the|is|are|has|have|we|of|to)\b", re.IGNORECASE)
_PREAMBLE = re.compile(r"let(?:'s| me| us) |to (?:find|solve|determine) |as follows\W*$", re.IGNORECASE)
_COMMENTARY = re.compile(
    r"not (?!\w+\W*$)|(?:based|derived|obtained|found|given|supported|consistent|because|in the|one of) "
    r"|(?:correct|wrong|incorrect|right|reasonable)(?:[.,]| because| since| as |$)|(?:clear|evident|obvious) from ",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"(?:[<\[{]{1,2}[\w ]{0,30}(?:answer|label|letter|option|value|number)(?! \w\b)[\w ]{0,30}[>\]}]{1,2}"
    r"|\(?your (?:final )?answer(?: here)?\)?|\.{3}|…|_{2,})[\"'.]*(?: |$)",
    re.IGNORECASE,
)
# A reply that loops states its answer thousands of times.
_MOST_CUES = 30
_ITEM = re.compile(r" ?(?:\d{1,3}[.)]|[-*•]) (?=\S)")
_NEXT_QUESTION = re.compile(r"\n\n(?:Q|Question): ")


class Statement(NamedTuple):
    text: str
    kind: str
    """`field` (`Answer: 5`), `prose` (`the answer is 5`), `correction` (`wait, it's 5`), `weak` (`Label: 5`) or
    `remark` (`the answer is based on...`)."""

    @property
    def firm(self) -> bool:
        return self.kind not in ("weak", "remark")


def statements(reply: str) -> list[Statement]:
    """Every statement of an answer, in order, less the ones that only suppose or echo a format."""
    text = plain(_as_fields(reply))
    kept: list[Statement] = []
    last = 0
    for position, statement, conditional in sorted([*_cued(text), *_cued_afterwards(text)]):
        if any(earlier.firm for earlier in kept):
            passage = text[last:position]
            # A base model goes on to invent the next question and answer that too.
            if _NEXT_QUESTION.search(passage) and "final answer" not in text[last:].lower():
                break
            if conditional and not _RETRACTION.search(passage):
                continue
        kept.append(statement)
        last = position
    # "The answer is 7. Wait, I missed one. So there are 8."
    ending = "".join(sentences(text[-600:])[-1:])
    if kept and (conclusion := CONCLUSION.match(ending)) and _RETRACTION.search(text, last, len(text) - len(ending)):
        kept.append(Statement(ending[conclusion.end() :], "correction"))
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


def _cued(text: str) -> Iterator[tuple[int, Statement, bool]]:
    """Each value that follows a cue, with its position and whether it hangs on an "if"."""
    ending = sentences(text[-600:])[-1:]
    for cue in list(_CUE.finditer(text))[-_MOST_CUES:]:
        kind, value = cue.lastgroup or "weak", _value(text[cue.end() : cue.end() + 3000])
        if not value or _PLACEHOLDER.match(value):
            continue
        if _PREAMBLE.match(value) or (kind != "field" and _COMMENTARY.match(value)):
            kind = "remark"
        clause = _TURN.split(_lead(text, cue.start()))[-1]
        conditional = kind != "field" and bool(_CONDITION.search(clause))
        if _DISOWNED.search(clause[-12:] if kind == "field" else clause) or (conditional and "would" in cue[0]):
            continue
        # Some models write `Answer:` and only then begin to reason.
        if kind == "field" and CONCLUSION.match(ending[0]) and not ending[0].endswith(value):
            opening = without_reason(sentences(value)[0])
            if len(opening.split()) > 5 and _GRAMMAR.search(opening) and not opening.startswith("("):
                kind = "weak"
        yield cue.start(), Statement(value, kind), conditional


def _cued_afterwards(text: str) -> Iterator[tuple[int, Statement, bool]]:
    """The same for "5 is the answer"."""
    for cue in list(_AFTERWARDS.finditer(text))[-_MOST_CUES:]:
        lead = _lead(text, cue.start())
        subject = _TURN.split(lead)[-1].strip(", ")
        if not subject or _DISOWNED.search(lead) or _CONDITION.search(lead):
            continue
        if not re.search(r"(?i)\b(?:this|that|which|it|what|here|answer)$", subject):
            yield cue.start(), Statement(subject, "weak" if cue["weak"] else "prose"), False


def list_items(lines: list[str]) -> list[str]:
    """The items of the bulleted or numbered list that the lines begin with."""
    items = []
    for line in lines:
        if not (marker := _ITEM.match(line)):
            break
        items.append(line[marker.end() :].strip())
    return items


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
    text, end = "", 0
    for start, stop, content in boxes(reply):
        between = reply[end:start]
        # "\boxed{A} or \boxed{B}" is one hedge, not an answer and its correction.
        joined = end and re.fullmatch(r"[$\\() ]*(?:or|and|,)[$\\() ]*", between)
        text = f"{text[:-1]} {between.strip('$() ' + chr(92))} " if joined else f"{text}{between}\nAnswer: "
        text, end = f"{text}{' '.join(content.split())}\n", stop
    text += reply[end:]
    text = _TAG.sub(lambda tag: f"\nAnswer:\n{tag[2].strip() or '...'}\n", text)
    text = _MARKER.sub("\nAnswer: ", text)
    return _JSON.sub(_json_field, text)


def _json_field(match: re.Match[str]) -> str:
    value = match["value"]
    if value[0] in '"[':
        try:
            parsed = json.loads(value)
            value = ", ".join(map(str, parsed)) if isinstance(parsed, list) else parsed
        except ValueError:
            pass
    name = "Answer" if "answer" in match["name"].lower() else "Label"
    return f"\n{name}: {'...' if value in ('', 'null') else value}\n"
