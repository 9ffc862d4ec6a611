"""Cut a text into the pieces by which it is compared."""

import functools
import re
import unicodedata

from fgt_dspy.text import TOKEN, UNSPACED, split

_PAIR = re.compile(rf"(?=([{UNSPACED}]{{2}}))")
_LONGEST_WORD = 50


def words(text: str) -> list[str]:
    """The stems of the words, and the numbers. Scripts with no spaces give each character, and at the end each pair."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    stems = [stem(token) for token in TOKEN.findall(text) if len(token) > 1 or token.isalnum()]
    return stems + _PAIR.findall(text)


@functools.lru_cache(maxsize=65_536)
def stem(word: str) -> str:
    """A lower-case word less its English ending."""
    import snowballstemmer  # type: ignore[import-untyped, unused-ignore]

    if len(word) > _LONGEST_WORD or word[-1:].isdigit():
        return word
    # A stemmer holds the word that it works on, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


def words_of(text: str) -> list[str]:
    """The words in lower case, with their endings. Scripts with no spaces give each character and each pair."""
    text = unicodedata.normalize("NFKC", text).casefold()
    return split(text) + _PAIR.findall(text)
