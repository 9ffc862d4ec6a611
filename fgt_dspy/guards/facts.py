"""The facts of a guideline that need no grammar: its exact words, and the labels and numbers among them."""

import functools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

from fgt_dspy.guards.forms import AMOUNT
from fgt_dspy.text import TOKEN

_SPELLING = frozenset("_\"'`‘’“”")
_NUMBER = re.compile(r"(?<![A-Za-z\d_.])(-?\d+(?:[,. ]\d{3}(?!\d))*)(?:[.,](\d+))?")
_ENUMERATOR = re.compile(r"(?<!\w)\(?\d\)")
_OPTION = re.compile(r"\(\w\)|\W*")


def normal(text: str) -> str:
    """`text` with full-width digits and letters, and no-break spaces, in their plain form."""
    return unicodedata.normalize("NFKC", text)


def _pieces(text: str) -> list[str]:
    """Words, numbers and symbols as written. Stems would not do: "charged" is not "charging"."""
    return [piece for piece in TOKEN.findall(normal(text).replace("’", "'")) if piece not in _SPELLING]


def wording(text: str) -> tuple[str, ...]:
    """What duplicates share: every word and symbol in order, less case, commas and the last full stop."""
    return tuple(piece for piece in _pieces(text.casefold().rstrip(".。 ")) if piece != ",")


@functools.lru_cache(maxsize=8192)
def without_limits(text: str) -> tuple[str, ...]:
    """A text's wording, whatever its sums and thresholds. Other numbers may name cases, as in "error 404"."""
    return wording(AMOUNT.sub(lambda limit: re.sub(r"[\d,.]+", "0", limit[0]), text))


def numbers_in(text: str) -> set[Decimal]:
    """The values in a text, so that "1,500" is "1500.00". The "(2)" of a list is none."""
    found = _NUMBER.findall(_ENUMERATOR.sub(" ", normal(text)))
    return {Decimal(f"{re.sub('[,. ]', '', whole)}.{fraction}") for whole, fraction in found}


class LabelFinder:
    """Finds the labels that a text names. Whether it gives a label or refuses it is for a model to say."""

    def __init__(self, labels: Iterable[str] = ()) -> None:
        self._labels: dict[tuple[str, ...], str] = {}
        self._lengths: defaultdict[str, set[int]] = defaultdict(set)
        for label in labels:
            spelling = tuple(_pieces(label.casefold().strip(" ?!.").replace(" - ", " – ")))
            if spelling and not _OPTION.fullmatch(label):  # "(B)" means another thing in each question.
                self._labels[spelling] = label
                self._lengths[spelling[0]].add(len(spelling))
        self.known = frozenset(self._labels.values())
        self.labels_in = functools.lru_cache(maxsize=8192)(self._labels_in)

    def _labels_in(self, text: str) -> frozenset[str]:
        written = _pieces(text.replace(" - ", " – "))
        folded = [piece.casefold() for piece in written]
        found, end = set(), 0
        for at, piece in enumerate(folded):
            for length in sorted(self._lengths.get(piece, ()), reverse=True):
                label = self._labels.get(tuple(folded[at : at + length]))
                if label and at >= end and not _is_plain_word(label, written, at):
                    found.add(label)
                    end = at + length
        return frozenset(found)


def _is_plain_word(label: str, written: list[str], at: int) -> bool:
    """The label "Sales" is not named in "sales tax", "A" in "A printer jams", or "approve" in "pre-approve"."""
    goes_on = at + 1 < len(written) and written[at + 1].isalnum()
    is_unmarked = written[at].islower() or (len(label) == 1 and at == 0)
    return (at > 1 and written[at - 1] == "-") or (goes_on and label.isalpha() and label[0].isupper() and is_unmarked)
