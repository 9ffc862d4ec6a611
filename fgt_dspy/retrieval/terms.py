"""Cut a text into the pieces by which it is compared. They survive typos and endings, and need no word list."""

import functools
import re
import unicodedata

LONGEST_TEXT = 20_000
"""The characters of a text that count."""

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|((?:[^\W_{_UNSPACED}]|[\u0900-\u0dff])+|[{_UNSPACED}])")
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_GRAM = 4


def words_of(text: str) -> list[str]:
    """The words in lower case. Scripts with no spaces give each character and each pair of characters."""
    text = text[:LONGEST_TEXT]
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return [pair or word for pair, word in _WORD.findall(unicodedata.normalize("NFKC", text).casefold())]


def terms_of(text: str) -> list[str]:
    """Each run of four characters in each word, counting its two ends."""
    return [gram for word in words_of(text) for gram in _grams(word)]


@functools.lru_cache(maxsize=65_536)
def _grams(word: str) -> tuple[str, ...]:
    padded = f" {word} "
    return tuple(padded[start : start + _GRAM] for start in range(max(1, len(padded) - _GRAM + 1)))
