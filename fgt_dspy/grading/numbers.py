"""Read numbers exactly, as people write them."""

import math
import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from text_to_num import text2num  # type: ignore[import-untyped, unused-ignore]

from .prose import without_reason

_CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
)
DIGITS = {word: str(text2num(word, "en")) for word in _CARDINALS.split()}
_SCALES = {
    12: "dozen",
    100: "hundred|hundert|百(?![分万萬])",
    10**3: r"thousands?|tausend|tsd\.?|mille|mila|mil|千(?![米克瓦卡帕焦])",
    10**4: "万|萬|만",
    10**5: "lakhs?|十万|十萬",
    10**6: r"million(?:s|en)?|mill[oó]n(?:es)?|milion[ei]|milh(?:ão|ões)|mio\.?|ml?n|百万|百萬",
    10**7: "crores?",
    10**8: "亿|億|억",
    10**9: r"billions?|milliarden?|milliards?|miliard[oi]|bilh(?:ão|ões)|mrd\.?|bn|十亿|十億",
    10**12: "trillion|billionen|bill[oó]n(?:es)?|兆(?![瓦赫字帕])",
}
_SCALE = re.compile(rf"(?:{'|'.join(_SCALES.values())})(?!(?<=[a-zó])[^\W\d])", re.IGNORECASE)
# These count beside a currency, and in 5k and 5M. Elsewhere 5m is metres, and 5 M a concentration.
_MONEY_SCALES = {"k": 10**3, "m": 10**6, "mm": 10**6, "b": 10**9, "t": 10**12}
_SPELLINGS = (
    "% percent, $ dollar usd, € euro eur, £ gbp, ¥ yen, ₹ rupee, ° degree, km kilometer kilometre, m meter metre, "
    "cm centimeter centimetre, mm millimeter millimetre, kg kilogram, g gram, lb pound, l liter litre, ml, mi mile, "
    "ft foot feet, in inch inche, yd yard, oz ounce, h hr hour, min minute, s sec second, mi/h mph, km/h kph kmh"
)
_UNITS = {name: names.split()[0] for names in _SPELLINGS.split(", ") for name in names.split()}
_WORD = rf"(?:{'|'.join(DIGITS)}|hundred|thousand|million|billion)\b"
_NUMBER = re.compile(
    r"(?<![\w.^/√\\])(?<!step )(?!(?<=no )one|(?<=the )one|(?<=this )one|one of )"
    r"(?P<sign>[-–+]|minus |negative )?(?:(?P<currency>[$€£¥₹]) ?(?P<late_sign>-)?)?"
    r"(?:(?:(?P<whole>\d{1,9}) )?(?P<top>\d{1,30}) ?/ ?(?P<bottom>-?\d{1,30})"
    r"|(?:(?P<units>\d{1,9}) ?)?(?P<glyph>[¼-¾⅐-⅞])"
    r"|(?P<myriads>(?:\d{1,4}[千百]?[兆亿億万萬千]){1,3}\d{1,4}(?![.,]?\d))"
    rf"|(?P<comma>\d{{1,3}},\d\d?)(?= ?(?:{_SCALE.pattern}|[km][€$]))"
    r"|(?P<digits>(?:\d{1,3}(?:[, \u202f\u2009]\d{3}){1,20}(?!\d)|\d{1,300})(?:\.\d{1,300})?|\.\d{1,300})"
    r"(?:(?:e| ?[×x*] ?10\^\{?)(?P<power>[-+]?\d{1,3})\}?)?"
    rf"|(?P<words>{_WORD}(?:(?:[ -]|(?<=hundred) and |(?<=thousand) and ){_WORD}){{0,20}}|dozen\b))"
    rf"(?P<scale>(?: ?{_SCALE.pattern}){{0,3}})"
    r"(?P<short>(?(currency) ?(?:mm|[kmbt])(?![\w-])|(?: ?[kmb](?= ?(?:[€$£]|(?:eur|usd|gbp)\b))|(?-i:[kM])\b))|)"
    r"(?![\d^/]|[.,:]\d)(?P<gap> ?)(?:(?P<shape>square|sq\.?|cubic) (?=[^\W\d]))?"
    r"(?:(?P<unit>[%°$€£]|[^\W\d_]+)(?:\^(?P<exponent>[23]))?"
    r"(?:(?: ?/ ?| per | an? (?=hour|minute|second))(?P<per>[^\W\d_]+))?)?",
    re.IGNORECASE,
)
# After "12 in", these leave the "in" a unit. In "12 in total" it is none.
_AFTER_INCHES = re.compile(r"\W*$|[.,;)]| (?:long|wide|tall|high|deep|thick)\b")
_RESULT = re.compile(r"[=≈]|: |\b(?:is|are|be|equals|makes?|making|gives|giving|leaves|total of|totals?|to get)\b")
_INEXACT = re.compile(
    r"(?i)\b(?:not|or|than|at least|at most|between|either|if|sqrt|squared|cubed|pi|half|thirds?|quarters?)\b"
    r"|n't|[<>≤≥±π]|\w [-+*/×] (?!10\^)\w"
)
_RELATED = re.compile(r"\b(?:in|on|for|of|after|over|across|per|from|with|have|has|costs?|takes?)\b")


class Quantity(NamedTuple):
    value: Fraction
    unit: str

    def equals(self, other: "Quantity") -> bool:
        """A unit may be left out, but 5 miles is not 5 km. 50% is both 50 and 0.5."""
        if self.unit and other.unit and self.unit != other.unit:
            return False
        ours, theirs = (each.value / 100 if each.unit == "%" else each.value for each in (self, other))
        return self.value == other.value or ours == theirs


def as_quantity(text: str) -> Quantity | None:
    """Read a whole text as a number, with or without a unit. `007` is a code, and "12 Monkeys" a title."""
    match = _NUMBER.fullmatch(text)
    if match is None or re.match(r"0\d", text):
        return None
    unit = match["unit"]
    is_noun = unit and not match["words"] and not match["per"] and (unit.islower() or match["scale"])
    return _quantity(match) if not unit or is_noun or _singular(unit) in _UNITS else None


def stated_quantity(sentence: str, question: str = "") -> Quantity | None:
    """The one number that a sentence gives as its result, or None if it gives a bound, a range or a choice."""
    claim = without_reason(sentence) if _NUMBER.search(without_reason(sentence)) else sentence
    # "8 fruits: 3 pears and 5 figs" gives the total first.
    total, _, parts = claim.partition(": ")
    if _NUMBER.search(total) and len(_NUMBER.findall(parts)) > 1 and "=" not in parts:
        claim = total
    last = max((match.start() for match in _NUMBER.finditer(claim)), default=0)
    start = max((link.end() for link in _RESULT.finditer(claim) if link.end() <= last), default=0)
    found = list(_NUMBER.finditer(claim, start))
    if not found or _INEXACT.search(claim[start:]) or re.search(r"\bor\b", claim):
        return None
    first, *others = found
    before, after = claim[start : first.start()], claim[first.end() :]
    if not others:
        return None if re.search(r"\d", before + after.replace("^2", "")) else _quantity(first)
    between = claim[first.end("gap") : others[0].start()]
    if between in ("in ", "of ", "out of ", "over ", "per ") or not _RELATED.search(between):
        return None
    # "The 3 boxes have 12 eggs": the 3 came from the question.
    asked = {quantity.value for quantity in map(_quantity, _NUMBER.finditer(question[-2000:])) if quantity}
    fresh = [quantity for quantity in map(_quantity, found) if quantity and quantity.value not in asked]
    if len(fresh) == 1:
        return fresh[0]
    return None if before.strip() else _quantity(first)


def _quantity(match: re.Match[str]) -> Quantity | None:
    unit = _singular(match["unit"] or "")
    # Letters that touch a number and are no unit change what it means: 2x, 3B.
    if unit.isascii() and unit and not match["gap"] and unit not in (*_UNITS, "st", "nd", "rd", "th"):
        return None
    try:
        value = _size(match) * _MONEY_SCALES.get(match["short"].strip().casefold(), 1)
    except (ValueError, ZeroDivisionError):  # "twenty one" is a number, and "one two" is two of them.
        return None
    negative = match["late_sign"] or match["sign"] not in (None, "+")
    return Quantity(-value if negative else value, match["currency"] or _unit(match))


def _size(match: re.Match[str]) -> Fraction:
    if match["myriads"]:
        return Fraction(_myriads(match["myriads"] + match["scale"]))
    if match["words"]:
        value = Fraction(12 if match["words"].casefold() == "dozen" else text2num(match["words"], "en"))
    elif match["glyph"]:
        value = int(match["units"] or 0) + Fraction(unicodedata.numeric(match["glyph"])).limit_denominator(10)
    elif match["comma"]:
        value = Fraction(match["comma"].replace(",", "."))
    elif match["top"]:
        value = int(match["whole"] or 0) + Fraction(int(match["top"]), int(match["bottom"]))
    else:
        value = Fraction(re.sub(r"[,\s]", "", match["digits"])) * Fraction(10) ** int(match["power"] or 0)
    return value * math.prod(map(_scale, _SCALE.findall(match["scale"])))


def _unit(match: re.Match[str]) -> str:
    """The unit with its power and rate, in one spelling: 5 km is not 5 km², nor 5 km/h."""
    word, per = _singular(match["unit"] or ""), _singular(match["per"] or "")
    is_preposition = word == "in" and not _AFTER_INCHES.match(match.string, match.end())
    if is_preposition or word in ("at", "for", "total", "and", "each"):
        return ""
    power = {"s": "²", "2": "²", "c": "³", "3": "³"}.get((match["shape"] or match["exponent"] or " ")[0].lower(), "")
    rate = f"/{_UNITS.get(per, per)}" if per and word in _UNITS else ""
    return _UNITS.get(word, word) + power + rate


def _scale(word: str) -> int:
    return next((scale for scale, spellings in _SCALES.items() if re.fullmatch(spellings, word, re.IGNORECASE)), 1)


def _myriads(text: str) -> int:
    """The value of 1億2000万 or 3万5千. In 3万5 the 5 is thousands, as it is said."""
    total = group = last = 0
    for digits, word in re.findall(r"(\d*)([^\d\s]?)", text)[:-1]:
        if not word:
            group += int(digits or 0) * (last // 10 if len(digits) == 1 else 1)
        elif (last := _scale(word)) < 10**4:
            group += int(digits or 1) * last
        else:
            total, group = total + (group + int(digits or 0)) * last, 0
    return total + group


def _singular(word: str) -> str:
    return word.casefold().removesuffix("s") if len(word) > 2 else word.casefold()
