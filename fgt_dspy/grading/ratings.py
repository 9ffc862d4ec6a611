"""Ratings on a scale, where `4/5` is 4 and not a fraction."""

import re

from .numbers import DIGITS, stated_quantity
from .prose import plain, trim, without_reason

Scale = tuple[int, int]

_NAMED = r"(?: ?\([^()]{1,30}\))?(?: stars?)?"
_RANGE = re.compile(
    rf"(?<![\w.,-])(?P<low>-?\d){_NAMED}(?: (?:to|through|bis|à|a|al) |-to-|[-–~〜到至]| ?から ?| [-–] )"
    r"(?P<high>\d\d?|100)(?![\d/-]|[.,]\d)"
    r"|\bbetween (?P<between>[01]) and (?P<up_to>\d\d?|100)\b"
    r"|\b(?:rat(?:e|ing)|score|stars?|grade|marks?)\b[^.\n\d]{0,60}\bout of (?P<out_of>\d\d?|100)\b"
    r"|\b(?P<points>\d\d?)-(?:point|star) (?:\w+ )?scale",
    re.IGNORECASE | re.ASCII,
)
_RATES = re.compile(
    r"(?i)\b(?:rat(?:e|ings?)|stars?|scores?|scale|grade|marks?|bewert\w+|skala|sterne?n?|note[rz]?|échelle|étoiles?"
    r"|calific\w+|escala|estrellas?)\b|评分|打分|評価"
)
_WORDS = {int(digits): word for word, digits in DIGITS.items()}


def scale_in(text: str) -> Scale | None:
    """The scale that a task or a question gives. "Ships in 1-3 days" is none: a bare range needs a word for rating."""
    text = text if len(text) <= 4000 else f"{text[:2000]}\n{text[-2000:]}"
    for found in _RANGE.finditer(text):
        low = found["low"] or found["between"] or ("0" if found["out_of"] else "1")
        high = int(found["high"] or found["up_to"] or found["out_of"] or found["points"])
        before = text[max(0, found.start() - 120) : found.start()]
        spelled = re.search(r"(?:\b(?:from|von|del?) |\(|从)$", before, re.IGNORECASE) or found["between"]
        rates = _RATES.search(before + text[found.start() : found.end() + 30])
        if high > max(int(low), 1) and (rates or (spelled and low in "01")):
            return int(low), high
    return None


def without_scale(text: str, top: int) -> str:
    """The text with each `k/top` and `k out of top` as k."""
    end = rf"(?:{top}(?:\.0)?|{_WORDS.get(top, top)})(?![\d/]|[.,]\d)(?: stars?\b)?"
    text = re.sub(rf"\\[dt]?frac\{{([\d.]+)\}}\{{{top}\}}", r"\1", text)
    return re.sub(rf"(?<=[\w*])(?: stars?| points?)?(?: ?[/／] ?| (?:out of|of|von|sur|de|sobre) ){end}", "", text)


def as_stated(reply: str, top: int) -> str:
    """A reply less its scale, in which `Rating:` is `Answer:` if nothing else is."""
    text = without_scale(re.sub(rf"(?i)\bscale (?:of|from) \d(?: to |[-–]){top}\b", "scale", reply), top)
    return text if re.search(r"(?i)\banswer\b", text) else re.sub(r"(?i)\b(?:rating|score)(?=\**:)", "Answer", text)


def value(text: str | None, top: int) -> float | None:
    """The rating that a label or an answer gives. `3/10` gives none on a scale that ends at 5."""
    short = trim(without_scale(plain(text or ""), top))
    quantity = None if re.search(r"\d ?/ ?\d", without_reason(short)) else stated_quantity(short)
    return float(quantity.value) if quantity and abs(quantity.value) < 10**9 else None


def scale_of(question: str, label: str, stated: Scale | None) -> Scale | None:
    """The task's `stated` scale, or else the question's, if the label is a point of it."""
    if not label.lstrip("-")[:1].isdecimal() or not (scale := stated or scale_in(question)):
        return None
    short = without_scale(label, scale[1])
    if not re.fullmatch(r"-?\d{1,3}(?:\.\d+)?(?: stars?)?", short):
        return None
    point = float(short.split()[0])
    # The chance 2/5, or 0.4, of drawing a number "from 1 to 5" is no rating.
    is_chance = 0 < point < 1 or (short != label and not _RATES.search(question))
    return scale if stated or (scale[0] <= point <= scale[1] and not is_chance) else None
