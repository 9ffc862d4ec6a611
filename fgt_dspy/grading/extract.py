"""Find a reply's final answer. Nothing here sees the gold label.

extract_answer("Not (A). So the answer is **blue**.", "Colour?\\n(A) red\\n(B) blue")    # "(B)"
"""

import re
from collections.abc import Collection

from ..text import strip_thinking
from . import ratings, sets, structured
from .choices import Choices
from .kinds import AnswerKind
from .labels import letter_of
from .markup import plain, trim
from .numbers import as_quantity, stated_quantity
from .phrases import CONCLUSION, sentences, without_reason
from .statements import Statement, list_items, statements
from .values import is_brackets

_HEAD, _TAIL = 4_000, 12_000
_SHORT = 400
_BOLD = re.compile(r"(?<!not )\*\*([^*\n]{1,400})\*\*|(?<!`)`([^`\n]{1,400})`")
_PLEASANTRY = re.compile(r"(?:let me know|(?:I )?hope (?:this|that)|feel free|would you like|is there anything)", re.I)
_NO_ANSWER = re.compile(
    r"(?:(?:I'm |I am )?sorry, (?:but )?)?(?:I(?: really)? (?:do not|don't|cannot|can't|am not|am unable|need more)\b"
    r"|I'm (?:not|unable)\b|not sure\b|no idea\b|as an AI\b|hmm|let(?:'s| me| us) (?:think|solve|see|work|break|start))"
    r"|.*\banswer(?: is\W*|:)(?: ?[<\[{.…].*)?$",
    re.IGNORECASE,
)
_INTERJECTION = re.compile(
    r"(?:sure|certainly|of course|ok|okay|alright|well|hello|hi|\w+ question|step.*|solution|analysis|reasoning)\W*",
    re.I,
)
_HEDGE = re.compile(r"(?:either )?(\S+),? \(?or (?:maybe |possibly |perhaps )?(\S+?)\)?", re.IGNORECASE)
_WEIGHING = re.compile(r"\(\w\) (?:is|seems|looks|says|would|could|might|has|does)\b")
_DANGLING = re.compile(r"(?:,| (?:the|an|of|to|and|or|that|is|are|but|because|so|with|[-+*/=]))$")
_GRAMMATICAL = re.compile(r"[.=:]| (?:is|are|the) ")
_FINISHED = re.compile(r"[.!。।][\"')]?$")


def extract_answer(reply: str, question: str = "", labels: Collection[str] | AnswerKind = ()) -> str | None:
    """The final answer, or None if the reply gives none or hedges between two.

    With lettered options it is "(B)", and with `labels` it is the label's own spelling. An answer that is stated
    outright but is none of those comes back as written: it is wrong, not missing. Given the data set's kind in
    place of its labels, a set comes back as "fear, joy", JSON on one line, and a rating as its number.
    """
    kind = AnswerKind.of(labels)
    if kind.name == "json":
        return None if (value := structured.find(reply)) is None else structured.written(value)
    text = visible(reply)
    if kind.name == "set":
        return None if (found := sets.find(text, question, kind.classes)) is None else sets.written(found)
    if kind.name == "rating" and (scale := kind.scale or ratings.scale_in(question)):
        answer = _open_answer(ratings.as_stated(text, scale[1]))
        point = ratings.value(answer, scale[1])
        return answer if point is None else f"{point:g}"
    choices = Choices.of(question, kind.classes)
    if choices is None:
        return _open_answer(text)
    return (len(text) <= _HEAD and choices.exactly(plain(text))) or _closed_answer(text, question, choices)


def visible(reply: str) -> str:
    """The reply less its thinking, and less its middle if it is very long: answers come first or last."""
    text = strip_thinking(reply)
    if len(text) > _HEAD + _TAIL:
        return f"{text[:_HEAD].rpartition(chr(10))[0]}\n…\n{text[-_TAIL:]}"
    return text


def _closed_answer(text: str, question: str, choices: Choices) -> str | None:
    stated = statements(text)
    # "supported currencies" reads like a remark on the answer, unless it is one of the labels.
    firm = [
        s for s in stated if s.firm or (s.kind == "remark" and choices.exactly(without_reason(sentences(s.text)[0])))
    ]
    for statement in reversed(firm):
        if named := choices.stated_by(statement.text, question):
            return _only(named)
        if statement.kind == "field" and len(statement.text.split()) <= 5:
            return _as_written(statement.text)
    # "The answer is none of these" must not be overruled by an option that the reasoning happened to name.
    if firm and firm[-1].kind == "prose" and len(sentences(firm[-1].text)[0].split()) <= 5:
        return _as_written(firm[-1].text)
    weak = (choices.stated_by(statement.text, question) for statement in reversed(stated) if statement.kind == "weak")
    return _unstated_choice(text, question, choices, next(filter(None, weak), []))


def _unstated_choice(text: str, question: str, choices: Choices, hinted: list[str]) -> str | None:
    """A choice with no firm cue, sought in the closing, the opening, bold text and then the prose."""
    body = plain(text)
    if not (lines := _lines(body)):
        return None
    said = sentences("\n".join(lines))
    last = said[-1]
    finished = _finished(text, body, last)
    # A walk through the options begins and ends with one, and chooses neither.
    openings = [choices.opening(re.sub(r"^[-*] ", "", line[:200])) for line in lines[-60:]]
    walk = len(set(filter(None, openings))) > 1
    if not walk or (_set_apart(body, lines) and not openings[-2]):
        # After a prompt that ends in `Q: ...`, "A: blue" is the answer blue, not option A.
        closing = choices.exactly(lines[-1].removeprefix("A: ").removeprefix("- "))
        if not closing and re.match(r"A: (?:\(?[A-Z][.)]|Option )", lines[-1]):
            closing = choices.opening(lines[-1][3:600])
        if closing or (len(lines) > 1 and letter_of(lines[-1][:3]) and finished and (closing := openings[-1])):
            return closing
    if finished and CONCLUSION.match(last) and (named := choices.named_by(last, question)):
        return _only(named) or _emphasised(text, choices)
    if hinted:
        return _only(hinted)
    opening = None if _WEIGHING.match(lines[0]) else choices.opening(lines[0])
    if opening and (not walk or (body.startswith(f"{lines[0]}\n\n") and not openings[1])):
        return opening
    if not finished or (walk and openings[-1]) or _NO_ANSWER.match(last):
        return None
    if answer := _emphasised(text, choices):
        return answer
    for sentence in reversed(said[-3:-1]):
        if CONCLUSION.match(sentence) and (named := choices.named_by(sentence, question)):
            return _only(named)
    first, final = choices.named_by(said[0], question), choices.named_by(last, question)
    if final:
        return _only(first if first and choices.ends(said[0]) and not choices.ends(last) else final)
    # An opening claim stands only if nothing after it names another answer.
    if first:
        return _only([*first, *(name for sentence in said[1:40] for name in choices.named_by(sentence, question))])
    return None


def _emphasised(text: str, choices: Choices) -> str | None:
    """The one answer that is in bold."""
    return _only([name for bold, _ in _BOLD.findall(text) if bold and (name := choices.exactly(plain(bold)))])


def _open_answer(text: str) -> str | None:
    answer: Statement | None = None
    for statement in statements(text):
        if statement.firm and _replaces(statement, answer):
            answer = statement
    if answer:
        return _as_written(answer.text)
    body = plain(text)
    lines = _lines(body)
    if not lines or (lines[-1].endswith((":", "?", "...", "…")) and len(body.split()) > 3):
        return None
    found = _unstated_value(text, body, lines)
    return _as_written(found) if found else None


def _replaces(new: Statement, old: Statement | None) -> bool:
    """The last statement wins, unless it is only a remark on a value, such as "the answer is unclear at first"."""
    if old is None or new.kind == "field":
        return new.kind != "correction"
    before, after = (trim(without_reason(sentences(statement.text)[0])) for statement in (old, new))
    if _is_value(before) and not (_is_value(after) or stated_quantity(after)):
        return False
    if new.kind == "correction":
        return _is_value(after) or (len(after.split()) <= 3 and after not in ("correct", "right", "fine"))
    return not re.match(r"(?:un)?(?:clear|certain)\b|(?:in)?correct$|right$|the same$", after)


def _unstated_value(text: str, body: str, lines: list[str]) -> str | None:
    """An open answer with no cue. A reply that was cut off has none, wherever it happened to stop."""
    said = sentences(lines[-1])
    last = said[-1]
    introduced = max((index for index, line in enumerate(lines) if line.endswith(":")), default=-1)
    rest = lines[introduced + 1 :]
    items = list_items(rest) or (rest if "\n\n" not in body else [])
    if len(items) == len(rest) > 1 and all(re.fullmatch(r"\S*\w", item) for item in items):
        return ", ".join(items)
    finished = _finished(text, body, last)
    if finished and (emphasised := _emphasised_in(last, text)):
        return emphasised
    if finished and (conclusion := CONCLUSION.match(last)):
        return last[conclusion.end() :]
    if len(lines) == len(said) == 1:
        return last if len(last) <= _SHORT else None
    opening = sentences(lines[0])[0]
    if _is_value(opening) and not lines[0].startswith("1. "):
        return opening
    if len(lines) > 1 and re.match(r"(?i)(?:explanation|reason(?:ing)?|because|this is because)\b", lines[1]):
        return lines[0]
    if len(said) == 1 and _is_value(last) and (finished or _set_apart(body, lines)):
        return last
    if list_items(lines[-1:]) and not list_items(lines) and finished:
        return opening if stated_quantity(opening) else None
    if len(rest) == 2 and f"{rest[0]}\n\n" in body and _FINISHED.search(last) and not _GRAMMATICAL.search(rest[0]):
        return rest[0]
    if len(rest) == len(said) == 1 and (finished or not re.search(r"[=?:]", last)):
        return last
    if finished and re.search(r"= |\b(?:is|are|ha(?:ve|s)|total\w*|makes)\b", last) and stated_quantity(last):
        return last
    # A closing paragraph of its own, such as "46 - 22 = 24" or "Sorted list: ant bee".
    shaped = len(body) <= _SHORT or re.fullmatch(r"[A-Z][a-z ]{2,30}: [^=:]+|[^=]+= -?[\d.,]+", last)
    if len(said) == 1 and shaped and f"\n\n{last}" in body and not (_FINISHED.search(last) or _DANGLING.search(last)):
        return last
    bare = len(opening.split()) <= 3 or text.startswith(f"**{opening}**")
    bare = bare and not opening.endswith(":") and not _INTERJECTION.fullmatch(opening)
    if bare and _FINISHED.search(last) and len(body) <= _SHORT and not list_items(lines) and text[0] != "#":
        return opening
    return last if finished and len(body) <= _SHORT else None


def _emphasised_in(sentence: str, text: str) -> str | None:
    """The one piece of a sentence that is in bold or in backticks, and is not its heading."""
    pieces = {piece for bold, code in _BOLD.findall(text)[-20:] if (piece := plain(bold or code)) in sentence}
    pieces = {piece for piece in pieces if not piece.endswith(":") and not sentence.startswith(f"{piece}:")}
    return None if re.search(r"\b(?:or|not|than)\b|n't", without_reason(sentence)) else _only(list(pieces))


def _is_value(text: str) -> bool:
    return bool(as_quantity(trim(text))) or is_brackets(trim(text))


def _finished(text: str, body: str, last: str) -> bool:
    """Whether the reply came to an end. Short ones often have no full stop, and are seldom cut off."""
    if _DANGLING.search(last) and not text.endswith("*"):
        return False
    return bool(_FINISHED.search(last)) or text.endswith(("**", "`", "$", "\\]")) or len(body) <= _SHORT


def _set_apart(body: str, lines: list[str]) -> bool:
    """Whether the last line stands alone, after a colon or a blank line."""
    return len(lines) > 1 and (lines[-2].endswith(":") or f"\n\n{lines[-1]}" in body)


def _as_written(text: str) -> str | None:
    answer = trim(sentences(text)[0])
    hedge = _HEDGE.fullmatch(answer)
    if _NO_ANSWER.match(answer) or (hedge and all(as_quantity(side) or letter_of(side) for side in hedge.groups())):
        return None
    return answer if re.search(r"[^\s.…?\"'*]", answer) else None


def _lines(body: str) -> list[str]:
    lines = [line.strip() for line in body.split("\n") if line.strip()]
    return lines[:-1] if len(lines) > 1 and _PLEASANTRY.match(lines[-1]) else lines


def _only(answers: list[str]) -> str | None:
    return answers[0] if len(set(answers)) == 1 else None
