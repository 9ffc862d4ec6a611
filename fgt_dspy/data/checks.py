"""Faults that lie between rows: twins, and near-identical labels.

disputed = conflicting_twins(rows)
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from fgt_dspy.data.options import LETTER, MARK, lists_options
from fgt_dspy.data.row import Row
from fgt_dspy.text import fold


def by_input(rows: Iterable[Row]) -> dict[str, list[Row]]:
    """Rows grouped by their input, ignoring case and spacing."""
    groups = defaultdict(list)
    for row in rows:
        groups[fold(row.input)].append(row)
    return groups


def conflicting_twins(rows: Iterable[Row]) -> list[list[Row]]:
    """Groups of rows with one input and different labels. `Yes` and `yes` do not conflict, nor does a missing label."""
    labelled = [row for row in rows if row.label]
    # Hashes find the few repeated inputs without holding a copy of every one.
    hashes = [hash(fold(row.input)) for row in labelled]
    times = Counter(hashes)
    repeated = by_input(row for row, key in zip(labelled, hashes, strict=True) if times[key] > 1)
    return [group for group in repeated.values() if len({fold(row.label) for row in group}) > 1]


def not_options(rows: Sequence[Row]) -> list[Row]:
    """Where most labels are option letters, the rows whose label is neither letters nor the text of an option."""
    others = [row for row in rows if row.label and not LETTER.fullmatch(row.label)]
    if len(others) * 3 > sum(bool(row.label) for row in rows):
        return []
    return [row for row in others if lists_options(row.input) and not _names_an_option(row)]


def _names_an_option(row: Row) -> bool:
    parts = MARK.split(row.input)
    marks, texts = parts[1::2], parts[2::2]
    if set(re.findall(r"\w", re.sub(r"\band\b", "", row.label))) <= set(marks):
        return True
    label = fold(MARK.sub("", row.label, count=1)).rstrip(".")
    return any(label == fold(part).rstrip(".,;") for text in texts for part in (text, text.partition("\n")[0]))


def label_spellings(labels: Iterable[tuple[int, str]]) -> list[dict[str, list[int]]]:
    """For each label that is written in more than one way, the row numbers of each spelling."""
    groups: dict[str, dict[str, list[int]]] = defaultdict(dict)
    numbers = defaultdict(list)
    for number, label in labels:
        numbers[label].append(number)
    for label, places in numbers.items():
        groups[fold(unicodedata.normalize("NFKC", label)).removesuffix(".")][label] = places
    return [spellings for key, spellings in groups.items() if key and len(spellings) > 1]
