r"""Take Markdown and LaTeX off a reply, and keep the symbols that may be the answer.

plain(r"**Answer:** $\frac{1}{2}$")    # "Answer: 1/2"
"""

import re
import unicodedata

_LOOKALIKES = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    {
        "−": "-",
        "‑": "-",
        "’": "'",
        "‘": "'",
        "“": '"',
        "”": '"',
    }
    | dict.fromkeys("\u00a0\u202f\u3000\t", " ")
    | dict.fromkeys("\u200b\ufeff\ufe0f✅👉", "")
)
_BOX = re.compile(r"\\(?:boxed|fbox) ?\{")
_BRACE = re.compile(r"\\.|[{}]")
_FONT = r"\\(?:text(?:bf|it|tt|rm|sf)?|math(?:bf|rm|it|tt|sf)|mbox|emph|operatorname|boldsymbol|underline)"
# Every repeat is bounded or stops at its own opener, so that a reply of 20,000 `*` takes linear time.
_RULES = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        (r"<\|\w{1,30}\|>|</s>|<(?:eos|pad|end_of_turn)>|</?(?:b|i|u|p|em|strong|code)>", ""),
        (r"^ *(?:```|~~~)[\w+-]* *$|^ *([-*_=])\1{2,} *$", ""),
        (r"^ *(?:\$\$|\\\[|\\\]) *$", ""),
        (r"\\\(((?:(?!\\\().){1,300}?)\\\)|\\\[((?:(?!\\\[).){1,300}?)\\\]", r"\1\2"),
        # "$5 or $6" is money: a closing dollar follows no space and precedes no digit.
        (r"\$\$([^$\n]+)\$\$|(?<!\\)\$([^$\n]*[^$\s\\])\$(?!\d)|\$ ([^$\n]+) \$(?!\d)", r"\1\2\3"),
        (r"\{,\}|,\\!", ","),
        (r"(?<=\d)\\[, ](?=\d{3}\b)|\\(?:left|right|displaystyle)\b|\\!", ""),
        *[(rf"{_FONT} ?\{{((?:\\.|[^{{}}\\]){{0,500}})\}}", r"\1")] * 2,
        (r"(?<=\d)(?=\\[dt]?frac)", " "),
        (r"\\[dt]?frac(?:\{(-?[\w.]+)\}|(\d))(?:\{(-?[\w.]+)\}|(\d))", r"\1\2/\3\4"),
        (r"\^\{?\\circ\}?", "°"),
        (r"\\(?:times|cdot)\b", "×"),
        (r"\\rangle\b", ">"),
        (r"\\langle\b", "<"),
        (r"\\[,;: ]|\\q?quad\b", " "),
        (r"\\([$%&#_{}*])", r"\1"),
        (r"^ *(?:#{1,6} +|> +(?=[*\w])(?!is ))", ""),
        (r"(?<!\w)\*{2,3}|\*{2,3}(?!\w)|(?<=[^\W\d])\*\*|`", ""),
        (r"(?<![\w*])\*(?=\S)([^*\n]+)(?<=\S)\*(?![\w*])", r"\1"),
        (r"(?<!\w)_{1,2}([^\W_][^\n]{0,200}?)(?<!_)_{1,2}(?!\w)", r"\1"),
    ]
]
_MARKED = re.compile(r"[\\*_`$<>#~]|---|===|\{,")
_WRAPPED = re.compile(r"[<\[{]([^<>\[\]{},]*\w[^<>\[\]{},]*)[>\]}]")
_QUOTES = {'"': '"', "'": "'", "«": "»", "「": "」", "„": '"'}


def plain(text: str) -> str:
    """The text without its markup."""
    text = unicodedata.normalize("NFC", text).translate(_LOOKALIKES).replace("\r\n", "\n")
    for start, end, content in reversed(boxes(text)):
        text = text[:start] + content + text[end:]
    text = re.sub(" {2,}", " ", text)
    for pattern, replacement in _RULES if _MARKED.search(text) else ():
        text = pattern.sub(replacement, text)
    return re.sub(" {2,}", " ", text).strip()


def boxes(text: str) -> list[tuple[int, int, str]]:
    r"""The start, end and content of each `\boxed{...}` that is closed."""
    found: list[tuple[int, int, str]] = []
    for box in list(_BOX.finditer(text))[-50:]:
        if found and box.start() < found[-1][1]:
            continue
        depth = 1
        for brace in _BRACE.finditer(text, box.end(), box.end() + 600):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if depth == 0:
                found.append((box.start(), brace.end(), text[box.end() : brace.start()]))
                break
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
