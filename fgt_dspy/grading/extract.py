"""Find a reply's final answer. Nothing here sees the gold label."""

import re
from collections.abc import Collection, Iterator

from ..text import strip_thinking
from . import ratings, sets, structured
from .choices import Choices, only
from .kinds import AnswerKind
from .labels import letter_of
from .numbers import as_quantity, stated_quantity
from .prose import CONCLUSION, list_items, plain, sentences, trim, without_reason
from .statements import Statement, statements
from .values import is_brackets

_HEAD, _TAIL = 4_000, 12_000
_SHORT = 400
_BOLD = re.compile(r"(?<!not )\*\*([^*\n]{1,400})\*\*|(?<!`)`([^`\n]{1,400})`")
_PLEASANTRY = re.compile(r"(?i)let me know|(?:I )?hope (?:this|that)|feel free|would you like|is there anything")
_NO_ANSWER = re.compile(
    r"(?i)(?:(?:I'm |I am )?sorry, (?:but )?)?(?:hmm|let(?:'s| me| us) (?:think|solve|see|work|break|start)"
    r"|(?:I(?: really)? (?:do not|don't|cannot|can't|am not|am unable|need more)|I'm (?:not|unable)|not sure|no idea"
    r"|as an AI)\b)|.*\banswer(?: is\W*|:)(?: ?[<\[{.…].*)?$"
)
_INTERJECTIONS = r"sure|certainly|of course|ok|okay|alright|well|hello|hi|\w+ question|solution|analysis|reasoning"
_HEADING = re.compile(rf"(?i)(?:{_INTERJECTIONS}|step.*)\W*|.*:")
_EXPLANATION = re.compile(r"(?i)(?:explanation|reason(?:ing)?|because|this is because)\b")
_HEDGE = re.compile(r"(?i)(?:either )?(\S+),? \(?or (?:maybe |possibly |perhaps )?(\S+?)\)?")
_WEIGHING = re.compile(r"\(\w\) (?:is|seems|looks|says|would|could|might|has|does)\b")
_DANGLING = re.compile(r"(?:,| (?:the|an|of|to|and|or|that|is|are|but|because|so|with|[-+*/=]))$")
_FULL_STOP = re.compile(r"[.!。।][\"')]?$")


def extract_answer(reply: str, question: str = "", labels: Collection[str] | AnswerKind = ()) -> str | None:
    """The final answer, or None if the reply gives none or hedges between two.

    It is "(B)" for an option, a label's own spelling for a class, "fear, joy" for a set, one line for JSON and a
    number for a rating. An answer that is stated outright but is none of the choices comes back as written.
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
    return _closed_answer(text, question, choices) if choices else _open_answer(text)


def visible(reply: str) -> str:
    """The reply less its thinking, and less its middle if it is very long: answers come first or last."""
    text = strip_thinking(reply)
    return text[:_HEAD].rpartition("\n")[0] + "\n…\n" + text[-_TAIL:] if len(text) > _HEAD + _TAIL else text


class _Layout:
    """How a reply opens and closes, which is all there is to go by when it has no `Answer:`."""

    def __init__(self, text: str) -> None:
        self.text, self.body = text, plain(text)
        self.lines = [line.strip() for line in self.body.split("\n") if line.strip()] or [""]
        if len(self.lines) > 1 and _PLEASANTRY.match(self.lines[-1]):
            self.lines.pop()
        self.said = sentences("\n".join(self.lines))
        self.first, self.last = self.said[0], self.said[-1]
        self.short = len(self.body) <= _SHORT
        # Short replies often have no full stop, and are seldom cut off.
        closed = _FULL_STOP.search(self.last) or text.endswith(("**", "`", "$", "\\]")) or self.short
        self.finished = closed and (text.endswith("*") or not _DANGLING.search(self.last))
        self.ends_apart = len(self.lines) > 1 and (self.lines[-2].endswith(":") or f"\n\n{self.lines[-1]}" in self.body)


def _closed_answer(text: str, question: str, choices: Choices) -> str | None:
    if len(text) <= _HEAD and (answer := choices.exactly(plain(text))):
        return answer
    stated = statements(text)
    # "supported currencies" reads like a remark on the answer, unless it is one of the labels.
    firm = [each for each in stated if each.firm or (each.kind == "remark" and choices.exactly(each.claim))]
    for statement in reversed(firm):
        if named := choices.stated_by(statement.text, question):
            return only(named)
        if statement.kind == "field" and len(statement.text.split()) <= 5:
            return _as_written(statement.text)
    # "The answer is none of these" must not be overruled by an option that the reasoning happened to name.
    if firm and firm[-1].kind == "prose" and len(sentences(firm[-1].text)[0].split()) <= 5:
        return _as_written(firm[-1].text)
    hints = [each.text for each in reversed(stated) if each.kind == "weak"]
    return only(next(filter(None, _readings(_Layout(text), hints, question, choices)), []))


def _readings(reply: _Layout, hints: list[str], question: str, choices: Choices) -> Iterator[list[str]]:
    """What each part of a reply with no firm cue names, the most telling first. The first that names any decides."""
    lines = reply.lines
    openings = [choices.opening(re.sub(r"^[-*] ", "", line[:200])) for line in lines[-60:]]
    # A walk through the options begins and ends with one, and chooses neither.
    walk = len(set(filter(None, openings))) > 1
    if not walk or (reply.ends_apart and not openings[-2]):
        # After a prompt that ends in `Q: ...`, "A: blue" is the answer blue, not option A.
        if closing := choices.exactly(lines[-1].removeprefix("A: ").removeprefix("- ")):
            yield [closing]
        if re.match(r"A: (?:\(?[A-Z][.)]|Option )", lines[-1]) and (closing := choices.opening(lines[-1][3:600])):
            yield [closing]
        if len(lines) > 1 and letter_of(lines[-1][:3]) and reply.finished and openings[-1]:
            yield [openings[-1]]
    bold = [name for piece, _ in _BOLD.findall(reply.text) if piece and (name := choices.exactly(plain(piece)))]
    bold = bold if only(bold) else []
    final = choices.named_by(reply.last, question)
    if reply.finished and CONCLUSION.match(reply.last):
        yield bold if bold and len(final) > 1 else final
    yield from (choices.stated_by(hint, question) for hint in hints)
    opening = None if _WEIGHING.match(lines[0]) else choices.opening(lines[0])
    if opening and (not walk or (reply.body.startswith(f"{lines[0]}\n\n") and not openings[1])):
        yield [opening]
    if not reply.finished or (walk and openings[-1]) or _NO_ANSWER.match(reply.last):
        return
    yield bold
    yield from (choices.named_by(each, question) for each in reversed(reply.said[-3:-1]) if CONCLUSION.match(each))
    first = choices.named_by(reply.first, question)
    yield first if first and final and choices.ends(reply.first) and not choices.ends(reply.last) else final
    if first:  # An opening claim stands only if nothing after it names another answer.
        yield [name for sentence in reply.said[:40] for name in choices.named_by(sentence, question)]


def _open_answer(text: str) -> str | None:
    answer = None
    for statement in statements(text):
        if statement.firm and _replaces(statement, answer):
            answer = statement
    return _as_written(answer.text if answer else _unstated_value(_Layout(text)))


def _replaces(new: Statement, old: Statement | None) -> bool:
    """The last statement wins, unless it is only a remark on a value, such as "the answer is unclear at first"."""
    if old is None or new.kind == "field":
        return new.kind != "correction"
    if _is_value(old.claim) and not (_is_value(new.claim) or stated_quantity(new.claim)):
        return False
    if new.kind == "correction":
        return _is_value(new.claim) or (len(new.claim.split()) <= 3 and new.claim not in ("correct", "right", "fine"))
    return not re.match(r"(?:un)?(?:clear|certain)\b|(?:in)?correct$|right$|the same$", new.claim)


def _unstated_value(reply: _Layout) -> str:
    """The passage that holds an open answer, or "". A reply that was cut off has none, wherever it stopped."""
    lines, first, last = reply.lines, reply.first, reply.last
    if lines[-1].endswith((":", "?", "...", "…")) and len(reply.body.split()) > 3:
        return ""
    after_colon = lines[max((at + 1 for at, line in enumerate(lines) if line.endswith(":")), default=0) :]
    items = list_items(after_colon) or (after_colon if "\n\n" not in reply.body else [])
    if len(items) == len(after_colon) > 1 and all(re.fullmatch(r"\S*\w", item) for item in items):
        return ", ".join(items)
    if reply.finished and (emphasised := _emphasised_in(last, reply.text)):
        return emphasised
    if reply.finished and (conclusion := CONCLUSION.match(last)):
        return last[conclusion.end() :]
    if len(reply.said) == 1:
        return last if len(last) <= _SHORT else ""
    if (_is_value(first) and not lines[0].startswith("1. ")) or (len(lines) > 1 and _EXPLANATION.match(lines[1])):
        return first
    if list_items(lines[-1:]) and not list_items(lines) and reply.finished:
        return first if stated_quantity(first) else ""
    is_set_off = len(after_colon) == 2 and f"{after_colon[0]}\n\n" in reply.body
    if is_set_off and _FULL_STOP.search(last) and not re.search(r"[.=:]| (?:is|are|the) ", after_colon[0]):
        return after_colon[0]
    if _closes_on_answer(reply, follows_colon=len(after_colon) == 1):
        return last
    is_bare = (len(first.split()) <= 3 or reply.text.startswith(f"**{first}**")) and not _HEADING.fullmatch(first)
    if is_bare and _FULL_STOP.search(last) and reply.short and not list_items(lines) and reply.text[0] != "#":
        return first
    return last if reply.finished and reply.short else ""


def _closes_on_answer(reply: _Layout, *, follows_colon: bool) -> bool:
    """Whether the last sentence gives a number as a result, or else stands on a line of its own as an answer does."""
    last = reply.last
    if reply.finished and re.search(r"= |\b(?:is|are|ha(?:ve|s)|total\w*|makes)\b", last) and stated_quantity(last):
        return True
    if last != reply.lines[-1]:
        return False
    if _is_value(last):
        return bool(reply.finished or reply.ends_apart)
    if follows_colon and (reply.finished or not re.search(r"[=?:]", last)):
        return True
    # A closing paragraph such as "46 - 22 = 24" or "Sorted list: ant bee".
    shaped = reply.short or re.fullmatch(r"[A-Z][a-z ]{2,30}: [^=:]+|[^=]+= -?[\d.,]+", last)
    return bool(shaped) and f"\n\n{last}" in reply.body and not (_FULL_STOP.search(last) or _DANGLING.search(last))


def _emphasised_in(sentence: str, text: str) -> str | None:
    """The one piece of a sentence that is in bold or in backticks, and is not its heading."""
    pieces = {piece for bold, code in _BOLD.findall(text)[-20:] if (piece := plain(bold or code)) in sentence}
    pieces = {piece for piece in pieces if not piece.endswith(":") and not sentence.startswith(f"{piece}:")}
    return None if re.search(r"\b(?:or|not|than)\b|n't", without_reason(sentence)) else only(pieces)


def _is_value(text: str) -> bool:
    return bool(as_quantity(trim(text))) or is_brackets(trim(text))


def _as_written(text: str) -> str | None:
    answer = trim(sentences(text)[0])
    hedge = _HEDGE.fullmatch(answer)
    if _NO_ANSWER.match(answer) or (hedge and all(as_quantity(side) or letter_of(side) for side in hedge.groups())):
        return None
    return answer if re.search(r"[^\s.…?\"'*]", answer) else None
