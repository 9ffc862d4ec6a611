"""A number as a spreadsheet shows it under a cell's format.

formatted(1 / 6, "0.0%") == "16.7%"
"""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].'
    r"|(?P<fraction>(?:[#0]+\\? )?[?#]+/(?:[?#]+|[1-9]\d*))"
    r"|(?P<digits>\.?[0#?][0#?,]*(?:\.[0#?]*)?,*(?:[Ee][-+]0+)?)|(?P<general>(?i:general)|@)|(?P<plain>.)"
)
_SECTION = re.compile(r'(?:^|;)((?:"[^"]*"|\\.|[^;])*)')
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)


def formatted(value: float, style: str) -> str:
    """The number with its format's rounding, separators and units. A format with conditions is ignored."""
    # Excel keeps 15 digits, so it shows 0.1 + 0.2 as 0.3.
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    if style == "General" or not number.is_finite() or re.search(r"\[[<>=]", style):
        return _general(number)
    sections = _SECTION.findall(style)
    section = 1 if number < 0 and len(sections) > 1 else 2 if number == 0 and len(sections) > 2 else 0
    tokens = [
        (token.lastgroup, token[token.lastgroup]) for token in _TOKEN.finditer(sections[section]) if token.lastgroup
    ]
    size = abs(number) * 100 ** tokens.count(("plain", "%"))
    masks = [text for kind, text in tokens if kind == "digits"]
    if len(masks) > 1:  # A code, such as 000-0000.
        if size != int(size) or set("".join(masks)) - set("0#"):
            return _general(number)
        digits = str(int(size)).zfill(len("".join(masks).lstrip("#"))).rjust(len("".join(masks)))
        pieces = []
        for mask in masks[:0:-1]:
            digits, piece = digits[: -len(mask)], digits[-len(mask) :]
            pieces.append(piece.strip())
        pieces.append(digits.strip())
    else:
        pieces = [_digits(size, mask) for mask in masks]
    text = "".join(
        pieces.pop()
        if kind == "digits"
        else _fraction(size, text)
        if kind == "fraction"
        else _general(size)
        if kind == "general"
        else text
        for kind, text in tokens
    ).strip()
    sign = "-" if number < 0 and not section and re.search("[1-9]", text) else ""
    # Accountants' formats show zero as a dash.
    return sign + text if text.strip("-$€£¥ ") else _general(number)


def _general(number: Decimal) -> str:
    return (
        str(int(number))
        if number.is_finite() and number == int(number) and abs(number) < 10**16
        else str(float(number))
    )


def _digits(size: Decimal, mask: str) -> str:
    mask, _, exponent = mask.upper().partition("E")
    size = size.scaleb(-3 * (len(mask) - len(mask.rstrip(","))))  # Each closing comma stands for a thousand.
    whole, _, decimals = mask.rstrip(",").partition(".")
    if exponent:
        rounded = Context(prec=len(decimals) + 1, rounding=ROUND_HALF_UP).plus(size)
        power = rounded.adjusted() if size else 0
        return f"{rounded.scaleb(-power):.{len(decimals)}f}E{power:+0{len(exponent)}d}"
    rounded = size.quantize(Decimal(1).scaleb(-len(decimals)), context=_ROUNDING)
    before, _, after = format(rounded, ",f" if "," in whole else "f").partition(".")
    after = after.rstrip("0").ljust(decimals.count("0"), "0")
    return before.lstrip("0").zfill(whole.count("0")) + (f".{after}" if after else "")


def _fraction(size: Decimal, mask: str) -> str:
    below = mask.partition("/")[2]
    parts = int(below) if below.isdecimal() else Fraction(size).limit_denominator(10 ** len(below) - 1).denominator
    above = round(size * parts)
    whole, above = divmod(above, parts) if " " in mask else (0, above)
    return f"{whole or ''} {above}/{parts}".strip() if above else str(whole)
