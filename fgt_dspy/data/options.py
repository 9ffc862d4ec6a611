"""Multiple choice: options that stand apart from the question, in columns or in a list, and labels that name them."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from fgt_dspy.data import names
from fgt_dspy.data.cells import cell_text, structure
from fgt_dspy.data.row import Row
from fgt_dspy.data.table import HEAD, IN_MEMORY, Table, most, name_key
from fgt_dspy.errors import InputError
from fgt_dspy.text import fold

_COLUMN = re.compile(r"(|option|opt|op|choice|answer|ans|ending|alternative)([a-z]|\d\d?)")
_LISTS = {"choice", "option", "answerchoice", "answeroption", "ending", "alternative"}
_INDEX = re.compile(r"\d{1,2}(?:\.0+)?(?:[Ee]\+00)?")
_LETTER = re.compile(r"\(?([A-Za-z])[).]?")
_MARK = re.compile(r"(?<!\S)\(?([A-Z])[).:]\s")  # What opens an option in a question's own text.
_STARTS = (None, 0, 1)


class Option(NamedTuple):
    text: str
    key: str  # What the file calls it: its column, or its own label in a list.


def option_columns(columns: Sequence[str]) -> tuple[str, ...]:
    """The columns that are named like options: `choices`, or a series such as A, B, C or `option 1`, `option 2`."""
    series: dict[str, dict[str, str]] = defaultdict(dict)
    for column in columns:
        if match := _COLUMN.fullmatch(name_key(column)):
            series[match[1]][match[2]] = column
    for members in series.values():
        for order in (ascii_lowercase, range(26), range(1, 27)):
            marks = [str(mark) for mark in order][: len(members)]
            if len(members) > 1 and set(marks) == set(members):
                return tuple(members[mark] for mark in marks)
    return tuple(column for column in columns if names.is_one_of(column, _LISTS))[:1]


def offered(cells: Mapping[str, str], columns: Sequence[str]) -> dict[str, Option]:
    """A row's options by letter. An empty one keeps its letter from the others. More than 26 count as none."""
    value = structure(cells[columns[0]]) if len(columns) == 1 else {column: cells[column] for column in columns}
    if isinstance(value, list):
        pairs = [(item.get("text"), item.get("label")) if isinstance(item, dict) else (item, "") for item in value]
    elif not isinstance(value, dict):
        pairs = []
    elif isinstance(value.get("text"), list) and isinstance(value.get("label"), list):
        pairs = list(zip(value["text"], value["label"], strict=False))
    else:
        pairs = [(text, key) for key, text in value.items()]
    options = [Option(cell_text(text, "An option").strip(), cell_text(key, "An option")) for text, key in pairs]
    lettered = zip(ascii_uppercase, options if len(options) <= 26 else [], strict=False)
    return {letter: option for letter, option in lettered if option.text}


def _lists_options(question: str) -> bool:
    return {"A", "B"} <= set(_MARK.findall(question))


def with_options(question: str, options: Mapping[str, Option]) -> str:
    """The question with a line for each option, unless it lists them itself."""
    texts = {letter: option.text for letter, option in options.items()}
    if _lists_options(question) and all(text in question for text in texts.values()):
        return question
    bare = {letter: re.sub(rf"^\(?{letter}[).:] +", "", text) for letter, text in texts.items()}
    if all(bare[letter] != text for letter, text in texts.items()):  # Some lists bring their own letters.
        texts = bare
    return "\n".join([question, *(f"({letter}) {text}" for letter, text in texts.items())])


def named_option(label: str, options: Mapping[str, Option], index_from: int | None) -> str | None:
    """The label as the model should give it: a letter, or the option's own text. None if it names no option."""
    if index_from is not None and _INDEX.fullmatch(label):
        letter = chr(ord("A") + int(float(label)) - index_from)
        return letter if letter in options else None
    match = _LETTER.fullmatch(label)
    if (match and match[1] in options) or _is_text(label, options):
        return label
    if match and match[1].upper() in options:
        return match[1].upper()
    keys = {name_key(option.key): letter for letter, option in options.items() if option.key}
    several = set(re.findall(r"\w", label))
    return keys.get(name_key(label), label if several and several <= set(options) else None)


def _is_text(label: str, options: Mapping[str, Option]) -> bool:
    return any(fold(option.text) == fold(label) for option in options.values())


def labels_point_to(table: Table, columns: Sequence[str], label: str | None, *, by_text: bool) -> bool:
    """Whether these columns are options, going by the first rows' labels. With `by_text`, a label may be one's text."""
    choices = [offered(cells, columns) for _, cells in table.records[:HEAD]]
    fits = [
        (by_text or not _is_text(text, options) or _INDEX.fullmatch(text))
        and any(named_option(text, options, first) for first in _STARTS)
        for options, text in zip(choices, table.head(label) if label else [], strict=False)
        if text not in ("", "-1")
    ]
    return most(len(options) > 1 for options in choices) and (not fits or most(fits))


def first_index(table: Table, columns: Sequence[str], label: str, usual: int | None) -> int | None:
    """The number of the first option, or None if the labels are not positions. `usual` settles a doubt."""
    labels = [(cells[label].strip(), cells) for _, cells in table.records]
    if not most(_INDEX.fullmatch(text) for text, _ in labels if text not in ("", "-1") and not _LETTER.fullmatch(text)):
        return usual
    numbered = [(text, offered(cells, columns)) for text, cells in labels if _INDEX.fullmatch(text)]
    fits = {first: sum(bool(named_option(text, options, first)) for text, options in numbered) for first in _STARTS}
    best = [first for first in fits if fits[first] == max(fits.values())]
    if len(columns) > 1 and (own := re.search(r"\d+", columns[0])) and int(own[0]) in best:
        return int(own[0])  # `option 1` is number 1.
    if len(best) == 1 or (usual is not None and usual in best):
        return best[0] if len(best) == 1 else usual
    if None in best and len(columns) == 1 and all(option.key for option in numbered[-1][1].values()):
        return None  # The list numbers its own options.
    could = "be a position among the options, or an option's own text" if None in best else "count from 0 or from 1"
    fix = "Columns(index_from=0) or 1" if table.name == IN_MEMORY else "--index-from 0 or --index-from 1"
    fix += ", or write the answers as letters" if None in best else ""
    problem = f"has an index in {label!r} that could {could}"
    raise InputError(f"{table.name} {problem}. Say which number the first option has with {fix}.")


def not_options(rows: Sequence[Row]) -> list[Row]:
    """Where most labels are option letters, the rows whose label is neither letters nor the text of an option."""
    others = [row for row in rows if row.label and not _LETTER.fullmatch(row.label)]
    if len(others) * 3 > sum(bool(row.label) for row in rows):
        return []
    return [row for row in others if _lists_options(row.input) and not _names_an_option(row)]


def _names_an_option(row: Row) -> bool:
    parts = _MARK.split(row.input)
    texts = {fold(part).rstrip(".,;") for text in parts[2::2] for part in (text, text.partition("\n")[0])}
    letters = set(re.findall(r"\w", re.sub(r"\band\b", "", row.label)))
    return letters <= set(parts[1::2]) or fold(_MARK.sub("", row.label, count=1)).rstrip(".") in texts
