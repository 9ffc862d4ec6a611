"""Tie guidelines to rows in code: which rows a guideline concerns, and the cues that they give it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from fgt_dspy import retrieval
from fgt_dspy.data import Row
from fgt_dspy.guards.facts import LabelFinder
from fgt_dspy.guidebook import Guidebook, Guideline
from fgt_dspy.guidebook.selection import Vocabulary

_ROWS_FOR_CUES, _MOST_CUES = 40, 400
_GENERAL_SHARE = 0.1


def classes_in(label: str, classes: Collection[str]) -> set[str]:
    """The classes that a row's label holds: itself, or several as a list or as a line for each field."""
    if label in classes:
        return {label}
    return {piece for each in re.split(r"[\n,;]|: ", label) if (piece := each.strip(' "[]{}')) in classes}


def concerned(
    guidelines: Sequence[Guideline],
    classes: Collection[str],
    training: Sequence[Row],
    rows: Sequence[Row],
    answers: Mapping[int, str | None],
    a_row: int,
) -> dict[int, list[int]]:
    """The positions of the rows that each guideline concerns, by its position, with `a_row` guidelines for each row.

    A row goes first to the nearest guideline that names the answer which it was given, as that is likeliest to have
    decided it. It goes next to the nearest broad one, such as a method or an inner step's, which is tied to no label.
    Those bear on any row, so each gets its share even if it is never the nearest.
    """
    by_id, finder = {row.id: row for row in training}, LabelFinder(classes)
    sources = [[by_id[n] for n in rule.sources[:_ROWS_FOR_CUES] if n in by_id] for rule in guidelines]
    texts = [
        " ".join([r.text, *(row.input[:1000] for row in each)]) for r, each in zip(guidelines, sources, strict=True)
    ]
    named = [finder.labels_in(rule.text) for rule in guidelines]
    broad = [n for n, each in enumerate(sources) if not named[n] and (classes or len({r.label for r in each}) > 2)]
    index, chosen = retrieval.Index(texts), []
    for at, row in enumerate(rows):
        given = classes_in(answers.get(at) or row.label, classes)
        nearest = index.nearest(row.input, a_row)
        first = index.nearest(row.input, 1, (n for n, labels in enumerate(named) if given & labels)) or nearest[:1]
        chosen.append(list(dict.fromkeys([*first, *index.nearest(row.input, 1, broad), *nearest]))[:a_row])
    counts, share = Counter(n for each in chosen for n in each), max(1, a_row * len(rows) // len(guidelines))
    by_row = retrieval.Index(row.input for row in rows if broad)
    for number in (n for n in broad if counts[n] < share):
        for each in map(chosen.__getitem__, by_row.nearest(texts[number], len(rows))):
            if counts[number] < share < counts[each[-1]] and number not in each:
                counts.update({each[-1]: -1, number: 1})
                each[-1] = number
    places = defaultdict(list)
    for at, each in enumerate(chosen):
        for number in each:
            places[number].append(at)
    return dict(sorted(places.items()))


def with_cues(book: Guidebook, rows: Mapping[int, Row]) -> Guidebook:
    """`book` with the words by which questions find each guideline, and with the general ones marked."""
    finder = LabelFinder(book.labels)
    vocabulary = Vocabulary(f"{rule.section} {rule.text}" for rule in book.guidelines)

    def marked(rule: Guideline) -> Guideline:
        sources = [rows[source] for source in rule.sources if source in rows]
        if not sources:
            return rule
        widespread = len({row.label for row in sources}) > 2 and not finder.labels_in(rule.text)
        general = widespread and (bool(book.labels) or len(sources) >= _GENERAL_SHARE * len(rows))
        words = rule.cues.split() if len(sources) < rule.support else []  # From an earlier run's rows.
        for row in sources[:: math.ceil(len(sources) / _ROWS_FOR_CUES)]:
            words += dict.fromkeys(retrieval.words_of(row.input))
        known = vocabulary.cues(words)
        thinned = known[:: 1 + len(known) // _MOST_CUES]  # Each word keeps its share.
        return rule.updated(cues=" ".join(thinned), general=general)

    return book.replace(guidelines=list(map(marked, book.guidelines)))
