"""Split text into words and sentences, in the same way for replies and for labels.

key("Card_Arrival?") == key("card arrival")
"""

import re

from ..text import tokens

_STOP = re.compile(r"(?<=[.!?।])[\"']? +(?![a-z])|(?<=。)|\n")
_ABBREVIATION = re.compile(
    r"(?:\b(?:Mrs?|Ms|Dr|St|Mt|Jr|Sr|Prof|vs|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)|(?<![^ .])[A-Z])\. $"
)
_REASON = re.compile(
    r",? (?:because|since|given that|due to|as (?:it|the|this|there|they|shown))\b"
    r"|, (?:which|as|not|i\.e\.|meaning|despite)(?!\w)"
    r"|(?<=[\w%)\]}>])(?<! or)(?<!and)(?<!\b[a-z]) \((?![A-Za-z]\))(?=[^()]*\w)"
    r"| (?:[–—]|--?) (?=[^\W\d]{2}|[aI] \w)|—|; (?=\S+ \S)",
)

CONCLUSION = re.compile(r"(?:so|therefore|thus|hence|overall|in (?:conclusion|summary|total)|conclusion)\b[,:]? ", re.I)
FILLERS = frozenset(["a", "an", "the", "of", "to", "is", "it", "it's", "this", "that", "following", "in", "be"])


def key(text: str) -> tuple[str, ...]:
    """The form under which two spellings of one answer are equal."""
    return tuple(token.text for token in tokens(text.rstrip(".?!。 "))) or (text.strip(),)


def sentences(text: str) -> list[str]:
    """Split at line ends and full stops, but not inside "St. Louis" or "J. K. Rowling"."""
    found, start = [], 0
    for stop in _STOP.finditer(text):
        if not _ABBREVIATION.search(text, max(start, stop.end() - 8), stop.end()) or stop[0] == "\n":
            found.append(text[start : stop.end()].strip())
            start = stop.end()
    return [sentence for sentence in (*found, text[start:].strip()) if sentence]


def without_reason(sentence: str) -> str:
    """Cut "8, because 3 + 5 = 8" down to "8". An afterthought that hedges, as in "8 (or 9)", stays."""
    for reason in _REASON.finditer(sentence):
        if not re.match(r" ?(?:or|maybe|possibly|perhaps)\b", sentence[reason.end() : reason.end() + 12]):
            return sentence[: reason.start()] or sentence
    return sentence
