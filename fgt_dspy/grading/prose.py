"""Take the markup off a text and split it, in the same way for replies and for labels."""

import re
import unicodedata
from itertools import accumulate, takewhile

from ..text import TOKEN

CONCLUSION = re.compile(r"(?:so|therefore|thus|hence|overall|in (?:conclusion|summary|total)|conclusion)\b[,:]? ", re.I)
FILLERS = frozenset(["a", "an", "the", "of", "to", "is", "it", "it's", "this", "that", "following", "in", "be"])

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_LOOKALIKES = _FULL_WIDTH | str.maketrans("−‑’‘“”\u00a0\u202f\u3000\t", "--''\"\"    ", "\u200b\ufeff\ufe0f✅👉")
_FONT = r"\\(?:text(?:bf|it|tt|rm|sf)?|math(?:bf|rm|it|tt|sf)|mbox|emph|operatorname|boldsymbol|underline)"
_MARKED = re.compile(r"[\\*_`$<>#~]|---|===|\{,")
# Every repeat is bounded or stops at its own opener, so that a reply of 20,000 `*` takes linear time.
_MARKUP = [
    (r"<\|\w{1,30}\|>|</s>|<(?:eos|pad|end_of_turn)>|</?(?:b|i|u|p|em|strong|code)>", ""),
    (r"^ *(?:(?:```|~~~)[\w+-]*|([-*_=])\1{2,}|\$\$|\\\[|\\\]) *$", ""),
    (r"\\\(((?:(?!\\\().){1,300}?)\\\)|\\\[((?:(?!\\\[).){1,300}?)\\\]", r"\1\2"),
    # "$5 or $6" is money: a closing dollar follows no space and precedes no digit.
    (r"\$\$([^$\n]+)\$\$|(?<!\\)\$([^$\n]*[^$\s\\])\$(?!\d)|\$ ([^$\n]+) \$(?!\d)", r"\1\2\3"),
    (r"\{,\}|,\\!", ","),
    (r"(?<=\d)\\[, ](?=\d{3}\b)|\\(?:left|right|displaystyle)\b|\\!", ""),
    *[(rf"{_FONT} ?\{{((?:\\.|[^{{}}\\]){{0,500}})\}}", r"\1")] * 2,
    (r"(?<=\d)(?=\\[dt]?frac)|\\[,;: ]|\\q?quad\b", " "),
    (r"\\[dt]?frac(?:\{(-?[\w.]+)\}|(\d))(?:\{(-?[\w.]+)\}|(\d))", r"\1\2/\3\4"),
    (r"\^\{?\\circ\}?", "°"),
    (r"\\(?:times|cdot)\b", "×"),
    (r"\\rangle\b", ">"),
    (r"\\langle\b", "<"),
    (r"\\([$%&#_{}*])", r"\1"),
    (r"^ *(?:#{1,6} +|> +(?=[*\w])(?!is ))", ""),
    (r"(?<!\w)\*{2,3}|\*{2,3}(?!\w)|(?<=[^\W\d])\*\*|`", ""),
    (r"(?<![\w*])\*(?=\S)([^*\n]+)(?<=\S)\*(?![\w*])", r"\1"),
    (r"(?<!\w)_{1,2}([^\W_][^\n]{0,200}?)(?<!_)_{1,2}(?!\w)", r"\1"),
]
_BRACE = re.compile(r"\\.|[{}]")
_WRAPPED = re.compile(r"[<\[{]([^<>\[\]{},]*\w[^<>\[\]{},]*)[>\]}]")
_QUOTES = {'"': '"', "'": "'", "«": "»", "「": "」", "„": '"'}
_SILENT = re.compile(r"""[_,;"'«»「」、]|(?<=[^\W\d_])-[^\W\d_]""")
_STOP = re.compile(r"(?<=[.!?।])[\"']? +(?![a-z])|(?<=。)|\n")
_ABBREVIATED = "Mrs?|Ms|Dr|St|Mt|Jr|Sr|Prof|vs|Jan|Feb|Aug|Sept?|Oct|Nov|Dec"
_ABBREVIATION = re.compile(rf"(?:\b(?:{_ABBREVIATED})|(?<![^ .])[A-Z])\. \Z")
_REASON = re.compile(
    r"(?>,? (?:because|since|given that|due to|as (?:it|the|this|there|they|shown))\b"
    r"|, (?:which|as|not|i\.e\.|meaning|despite)(?!\w)"
    r"|(?<=[\w%)\]}>])(?<! or)(?<!and)(?<!\b[a-z]) \((?![A-Za-z]\))(?=[^()]*\w)"
    r"| (?:[–—]|--?) (?=[^\W\d]{2}|[aI] \w)|—|; (?=\S+ \S))"
    r"(?! ?(?:or|maybe|possibly|perhaps)\b)"
)
_ITEM = re.compile(r" ?(?:\d{1,3}[.)]|[-*•]) (?=\S)")


def plain(text: str) -> str:
    """The text without Markdown and LaTeX. Symbols that may be the answer stay."""
    text = unicodedata.normalize("NFC", text).translate(_LOOKALIKES).replace("\r\n", "\n")
    for start, end, content in reversed(boxes(text)):
        text = text[:start] + content + text[end:]
    text = re.sub(" {2,}", " ", text)
    for pattern, replacement in _MARKUP if _MARKED.search(text) else ():
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    return re.sub(" {2,}", " ", text).strip()


def boxes(text: str) -> list[tuple[int, int, str]]:
    r"""The start, end and content of each `\boxed{...}` that is closed."""
    found: list[tuple[int, int, str]] = []
    for box in list(re.finditer(r"\\(?:boxed|fbox) ?\{", text))[-50:]:
        braces = list(_BRACE.finditer(text, box.end(), box.end() + 600))
        depths = list(accumulate({"{": 1, "}": -1}.get(brace[0], 0) for brace in braces))
        if -1 in depths and not (found and box.start() < found[-1][1]):
            closing = braces[depths.index(-1)]
            found.append((box.start(), closing.end(), text[box.end() : closing.start()]))
    return found


def trim(text: str) -> str:
    """Unwrap `"8".` or `<8>`. Brackets around nothing stay: `[ ]` is an answer."""
    text = text.strip()
    for _ in range(2):
        text = text.rstrip(".。।!,; ") or text
        if len(text) > 2 and _QUOTES.get(text[0]) == text[-1] and text[0] not in text[1:-1]:
            text = text[1:-1].strip()
        elif len(text) < 200 and (wrapped := _WRAPPED.fullmatch(text)):
            text = wrapped[1].strip()
    return text


def tokens(text: str) -> list[re.Match[str]]:
    """Words, numbers and symbols, less mere punctuation. Symbols count, or `C++` would be `C#`."""
    return [token for token in TOKEN.finditer(text) if not _SILENT.match(text, token.start())]


def key(text: str) -> tuple[str, ...]:
    """The form under which two spellings of one answer are equal, as "Card_Arrival?" and "card arrival" are."""
    return tuple(token[0].casefold() for token in tokens(text.rstrip(".?!。 "))) or (text.strip(),)


def sentences(text: str) -> list[str]:
    """Split at line ends and full stops, but not inside "St. Louis" or "J. K. Rowling". There is always one."""
    found, start = [], 0
    for stop in _STOP.finditer(text):
        if not _ABBREVIATION.search(text, max(start, stop.end() - 8), stop.end()):
            found.append(text[start : stop.end()].strip())
            start = stop.end()
    return [sentence for sentence in (*found, text[start:].strip()) if sentence] or [""]


def without_reason(sentence: str) -> str:
    """Cut "8, because 3 + 5 = 8" down to "8". An afterthought that hedges, as in "8 (or 9)", stays."""
    return _REASON.split(sentence, 1)[0] or sentence


def list_items(lines: list[str]) -> list[str]:
    """The items of the bulleted or numbered list that the lines begin with."""
    return [_ITEM.sub("", line, 1).strip() for line in takewhile(_ITEM.match, lines)]
