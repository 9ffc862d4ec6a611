"""Tie guidelines to rows in code: which rows a guideline rests on, and which it concerns."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from fgt_dspy import retrieval
from fgt_dspy.data import Row
from fgt_dspy.guards import Guards
from fgt_dspy.guidebook import Guidebook, Guideline
from fgt_dspy.text import fold

_STEM = 5
_ROWS_FOR_CUES, _MOST_CUES = 40, 400
_GENERAL_SHARE = 0.1
_CONTACT = re.compile(r"\S*(?:@|://)\S*|\d+")
_NAME = re.compile(r"(?<=[^\s.!?] )[^\W\d_]{2,}")


def classes_in(label: str, classes: Collection[str]) -> set[str]:
    """The classes that a row's label holds: itself, or several as a list or as a line for each field."""
    if label in classes:
        return {label}
    return {piece for each in re.split(r"[\n,;]|: ", label) if (piece := each.strip(' "[]{}')) in classes}


def rows_behind(text: str, cited: Iterable[int], rows: Sequence[Row], guards: Guards) -> list[Row]:
    """The rows that a guideline cites, counted from 1, or else those that share its labels and its rarest words."""
    if found := [rows[number - 1] for number in dict.fromkeys(cited) if 1 <= number <= len(rows)]:
        return found
    named = set(guards.read(text).answers)
    candidates = [row for row in rows if classes_in(row.label, named)] or list(rows)
    stems = {row.id: {word[:_STEM] for word in retrieval.words_of(row.input)} for row in rows}
    counts = Counter(stem for each in stems.values() for stem in each)
    own = {word[:_STEM] for word in retrieval.words_of(text)}
    scores = [sum(math.log(len(rows) / counts[stem]) for stem in sorted(own & stems[row.id])) for row in candidates]
    return [row for row, score in zip(candidates, scores, strict=True) if 2 * score >= max(scores)]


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
    decided it, and then to the nearest of all.
    """
    by_id = {row.id: row for row in training}
    sources = ([by_id[n].input[:1000] for n in rule.sources[:_ROWS_FOR_CUES] if n in by_id] for rule in guidelines)
    index = retrieval.Index(" ".join([rule.text, *texts]) for rule, texts in zip(guidelines, sources, strict=True))
    texts, places = [fold(rule.text) for rule in guidelines], defaultdict(list)
    for at, row in enumerate(rows):
        given = [fold(name) for name in classes_in(answers.get(at) or row.label, classes)]
        naming = [number for number, text in enumerate(texts) if any(name in text for name in given)]
        ranked = [*index.nearest(row.input, 1, naming), *index.nearest(row.input, a_row)]
        for number in list(dict.fromkeys(ranked))[:a_row]:
            places[number].append(at)
    return dict(sorted(places.items()))


def with_cues(book: Guidebook, rows: Mapping[int, Row]) -> Guidebook:
    """`book` with the words by which questions find each guideline, and with the general ones marked."""

    def marked(rule: Guideline) -> Guideline:
        sources = [rows[source] for source in rule.sources if source in rows]
        if not sources:
            return rule
        folded = fold(rule.text)
        widespread = len({row.label for row in sources}) > 2 and not any(fold(each) in folded for each in book.labels)
        general = widespread and (bool(book.labels) or len(sources) >= _GENERAL_SHARE * len(rows))
        earlier = rule.cues.split() if len(sources) < rule.support else []
        words = [*earlier[:: 1 + 2 * len(earlier) // _MOST_CUES], *_common_words(sources)]
        return rule.model_copy(update={"cues": " ".join(sorted(words[:_MOST_CUES])), "general": general})

    return book.replace(guidelines=list(map(marked, book.guidelines)))


def _common_words(rows: Sequence[Row]) -> list[str]:
    """The words of some of these rows, less numbers, addresses and the capitalised words that only one row has."""
    texts = [_CONTACT.sub(" ", row.input[:1000]) for row in rows[:: math.ceil(len(rows) / _ROWS_FOR_CUES)]]
    words = [list(dict.fromkeys(retrieval.words_of(text))) for text in texts]
    counts = Counter(word for each in words for word in each)
    names = {word.casefold() for text in texts for word in _NAME.findall(text) if word.istitle()}
    kept = [word for each in words for word in each if counts[word] > 1 or word not in names]
    return sorted(kept, key=lambda word: -counts[word]) if len(kept) > _MOST_CUES else kept
