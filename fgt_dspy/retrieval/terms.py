"""Cut a text into the pieces by which it is compared.

words("Printers keep jamming!")    # ["printer", "keep", "jam"]
"""

import functools
import re
import unicodedata

from fgt_dspy.text import TOKEN, UNSPACED

_WORD = re.compile(rf"(?=([{UNSPACED}]{{2}}))|((?:[^\W_{UNSPACED}]|[\u0900-\u0dff])+|[{UNSPACED}])")
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_PAIR = re.compile(rf"(?=([{UNSPACED}]{{2}}))")
_GRAM = 4
_LONGEST_WORD = 50
_STEMMERS = {
    **{"ar": "arabic", "ca": "catalan", "da": "danish", "de": "german", "el": "greek", "en": "english"},
    **{"es": "spanish", "fi": "finnish", "fr": "french", "hi": "hindi", "hu": "hungarian", "id": "indonesian"},
    **{"it": "italian", "lt": "lithuanian", "nl": "dutch", "no": "norwegian", "pt": "portuguese", "ro": "romanian"},
    **{"ru": "russian", "sr": "serbian", "sv": "swedish", "ta": "tamil", "tr": "turkish"},
}


def words(text: str, language: str = "en") -> list[str]:
    """The stems of the words, and the numbers. Scripts with no spaces give each character, and at the end each pair."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    stems = [stem(token, language) for token in TOKEN.findall(text) if len(token) > 1 or token.isalnum()]
    return stems if text.isascii() else stems + _PAIR.findall(text)


@functools.lru_cache(maxsize=65_536)
def stem(word: str, language: str = "en") -> str:
    """A lower-case word less its ending. `language` is an ISO 639 code; one that Snowball lacks keeps its endings."""
    import snowballstemmer  # type: ignore[import-untyped, unused-ignore]

    if language not in _STEMMERS or len(word) > _LONGEST_WORD or word[-1:].isdigit():
        return word
    # A stemmer holds the word that it works on, so threads cannot share one.
    return str(snowballstemmer.stemmer(_STEMMERS[language]).stemWord(word))


def words_of(text: str) -> list[str]:
    """The words in lower case. Scripts with no spaces give each character and each pair of characters."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return [pair or word for pair, word in _WORD.findall(unicodedata.normalize("NFKC", text).casefold())]


def terms_of(text: str) -> list[str]:
    """Each run of four characters in each word, counting its two ends. They survive typos and endings."""
    return [gram for word in words_of(text) for gram in _grams(word)]


@functools.lru_cache(maxsize=65_536)
def _grams(word: str) -> tuple[str, ...]:
    padded = f" {word} "
    return tuple(padded[start : start + _GRAM] for start in range(max(1, len(padded) - _GRAM + 1)))
