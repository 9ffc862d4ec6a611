"""Multiple choice whose options stand apart from the question: in columns, or in a list.

offered({"choices": "['saw', 'axe']"}, ["choices"])["B"].text == "axe"
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import NamedTuple

from fgt_dspy.data import names
from fgt_dspy.data.cells import cell_text, structure
from fgt_dspy.data.table import Record, Table
from fgt_dspy.errors import InputError
from fgt_dspy.text import fold

_COLUMN = re.compile(r"(|option|opt|op|choice|answer|ans|ending|alternative)([a-z]|\d\d?)")
_LISTS = {"choice", "option", "answerchoice", "answeroption", "ending", "alternative"}
_INDEX = re.compile(r"\d{1,2}(?:\.0+)?(?:[Ee]\+00)?")
LETTER = re.compile(r"\(?([A-Za-z])[).]?")
MARK = re.compile(r"(?<!\S)\(?([A-Z])[).:]\s")
"""What opens an option in a question's own text."""


class Option(NamedTuple):
    text: str
    key: str
    """What the file calls it: its column, or its own label in a list."""


def option_columns(columns: Sequence[str]) -> tuple[str, ...]:
    """The columns that are named like options: `choices`, or a series such as A, B, C or `option 1`, `option 2`."""
    series: dict[str, dict[str, str]] = defaultdict(dict)
    for column in columns:
        if match := _COLUMN.fullmatch(names.name_key(column)):
            series[match[1]][match[2]] = column
    for members in series.values():
        for order in (ascii_uppercase.lower(), range(26), range(1, 27)):
            wanted = [str(mark) for mark in order][: len(members)]
            if len(members) > 1 and set(wanted) == set(members):
                return tuple(members[mark] for mark in wanted)
    return tuple(column for column in columns if names.is_one_of(column, _LISTS))[:1]


def offered(cells: Mapping[str, str], columns: Sequence[str]) -> dict[str, Option]:
    """A row's options by letter. An empty one keeps its letter from the others. More than 26 count as none."""
    pairs = [(column, cells[column]) for column in columns] if len(columns) > 1 else _listed(cells[columns[0]])
    if len(pairs) > len(ascii_uppercase):
        return {}
    return {
        letter: Option(text.strip(), key)
        for letter, (key, text) in zip(ascii_uppercase, pairs, strict=False)
        if text.strip()
    }


def _listed(cell: str) -> list[tuple[str, str]]:
    value = structure(cell)
    if isinstance(value, dict) and isinstance(value.get("text"), list) and isinstance(value.get("label"), list):
        pairs = list(zip(value["label"], value["text"], strict=False))
    elif isinstance(value, dict):
        pairs = list(value.items())
    elif isinstance(value, list):
        pairs = [(item.get("label"), item.get("text")) if isinstance(item, dict) else ("", item) for item in value]
    else:
        return []
    return [(cell_text(key, "An option"), cell_text(text, "An option")) for key, text in pairs]


def lists_options(question: str) -> bool:
    return {"A", "B"} <= set(MARK.findall(question))


def with_options(question: str, options: Mapping[str, Option]) -> str:
    """The question with a line for each option, unless it lists them itself."""
    if not question or (lists_options(question) and all(option.text in question for option in options.values())):
        return question
    # Some lists bring their own letters.
    texts = {letter: re.sub(rf"^\(?{letter}[).:] +", "", option.text) for letter, option in options.items()}
    own = all(texts[letter] != option.text for letter, option in options.items())
    return "\n".join(
        [question, *(f"({letter}) {texts[letter] if own else options[letter].text}" for letter in options)]
    )


def named_option(label: str, options: Mapping[str, Option], index_from: int | None) -> str | None:
    """The label as the model should give it: a letter, or the option's own text. None if it names no option."""
    if index_from is not None and _INDEX.fullmatch(label):
        letter = chr(ord("A") + int(float(label)) - index_from)
        return letter if letter in options else None
    if (match := LETTER.fullmatch(label)) and match[1] in options:
        return label
    if any(fold(option.text) == fold(label) for option in options.values()):
        return label
    if match and match[1].upper() in options:
        return match[1].upper()
    keys = {names.name_key(option.key): letter for letter, option in options.items() if option.key}
    if names.name_key(label) in keys:
        return keys[names.name_key(label)]
    several = re.findall(r"\w", label)
    return label if several and set(several) <= set(options) else None


def labels_point_to(table: Table, columns: Sequence[str], label: str | None, *, by_text: bool) -> bool:
    """Whether these columns are options, going by the first rows' labels. With `by_text`, a label may be one's text."""
    rows = [(offered(record.cells, columns), record.cells[label].strip() if label else "") for record in table.head]
    if sum(len(options) > 1 for options, _ in rows) * 2 <= len(rows):
        return False
    fits = [
        (by_text or all(fold(text) != fold(option.text) for option in options.values()) or bool(_INDEX.fullmatch(text)))
        and any(named_option(text, options, first) for first in (None, 0, 1))
        for options, text in rows
        if text and text != "-1"
    ]
    return not fits or sum(fits) * 2 > len(fits)


def first_index(table: Table, columns: Sequence[str], label: str, usual: int | None, flag: str) -> int | None:
    """The number of the first option, or None if the labels are not positions. `usual` settles a doubt."""
    numbered: list[tuple[Record, str]] = []
    words = 0
    for record in table.records:
        text = record.cells[label].strip()
        if _INDEX.fullmatch(text):
            numbered.append((record, text))
        words += bool(text) and text != "-1" and not LETTER.fullmatch(text)
    if len(numbered) * 2 <= words:
        return usual
    fits: dict[int | None, int] = dict.fromkeys((None, 0, 1), 0)
    for record, text in numbered:
        options = offered(record.cells, columns)
        for first in fits:
            fits[first] += named_option(text, options, first) is not None
    best = [first for first in fits if fits[first] == max(fits.values())]
    if len(columns) > 1 and (own := re.search(r"\d+", columns[0])) and int(own[0]) in best:
        return int(own[0])  # `option 1` is number 1.
    if len(best) == 1 or (usual is not None and usual in best):
        return best[0] if len(best) == 1 else usual
    if None in best and len(columns) == 1 and all(option.key for option in options.values()):
        return None  # The list numbers its own options.
    could = "count from 0 or from 1" if None not in best else "be a position among the options, or an option's own text"
    raise InputError(
        f"{table.name} has an index in {label!r} that could {could}. Say which number the first option has with {flag}"
        + (", or write the answers as letters." if None in best else ".")
    )
