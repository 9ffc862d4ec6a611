"""Answers that hold several classes, in any order."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import takewhile

from . import structured
from .choices import Choices
from .labels import is_value, letter_of
from .prose import key, list_items, plain, sentences, trim, without_reason
from .statements import statements

_SEPARATOR = re.compile(r"[,;|\n、，；]|\b#\b")  # doccano joins labels with "#".
_JOINER = re.compile(r"(?i)( ?[,;|/、和] ?(?:(?:and|und|et|y) )?|\b#\b| (?:and|und|et|y|&|\+|as well as|plus) )")
_ASIDE = re.compile(r" \((?![A-Za-z]\))[^()]*\)")
_NOTHING = re.compile(r"none(?: of (?:them|these|the above))?(?: appl(?:y|ies))?|nothing|no \w+s|n/a|\[ ?\]", re.I)
_DENIAL = re.compile(r"(?:but )?(?:not|no|without|nor)\b", re.IGNORECASE)
_REASON = re.compile(r"(?:because|since|as|which|given|due to|meaning|despite)\b|i\.e\.", re.IGNORECASE)
_CLAUSE = re.compile(r"\b(?:it|this|that|there|they|I|we|so|is|are|was|has|have)\b", re.IGNORECASE)
_MOST_PIECES = 200


def items(label: str, *, letters: bool = False) -> tuple[str, ...]:
    """The items of a label that is a JSON list or is split by commas. With `letters`, `AC` is A and C."""
    if isinstance(value := structured.parse(label), list):
        found = [item if isinstance(item, str) else structured.written(item) for item in value]
    else:
        found = [label] if "," in label and " " not in label and is_value(label) else _SEPARATOR.split(label)
    found = [item.strip() for item in found if item.strip()]
    return tuple([letter for item in found for letter in _letters(item) or [item]] if letters else found)


def are_letters(classes: Collection[str]) -> bool:
    """Whether a set's classes are the letters of options."""
    return bool(classes) and all(re.fullmatch("[A-Z]", name) for name in classes)


def written(names: Iterable[str]) -> str:
    """A set as text that `items` reads back."""
    names = tuple(sorted(names))
    return text if (text := ", ".join(names)) and items(text) == names else structured.written(names)


def find(reply: str, question: str, classes: Collection[str]) -> tuple[str, ...] | None:
    """The classes that a reply gives, with any that are none of `classes` as written. None for no answer or a hedge."""
    lettered = are_letters(classes)
    choices = Choices.of(question if lettered or not classes else "", classes) or Choices({}, {})
    # Classes that end the reply, one a line, are one list.
    lines = reply.rstrip().split("\n")
    run = list(takewhile(lambda line: choices.exactly(plain(line)), lines[:-_MOST_PIECES:-1]))
    stated = statements("\n".join([*lines[: len(lines) - len(run)], ", ".join(reversed(run))]))
    if firm := [statement.text for statement in stated if statement.firm]:
        return _listed(firm[-1], choices, lettered)
    # With no `Answer:`, only a passage that names a class is an answer: the rest is the working.
    for text in (*(statement.text for statement in stated[-1:]), *_unstated(reply)):
        found = _listed(text, choices, lettered)
        if found is not None and (not found or not classes or set(found) & set(classes)):
            return found
    return None


def _unstated(reply: str) -> Iterator[str]:
    """A JSON list, the list that a reply ends on, or its last or first sentence."""
    if isinstance(value := structured.find(reply), list):
        yield structured.written(value)
    lines = [line.strip() for line in plain(reply).split("\n") if line.strip()]
    if bullets := list_items(lines[::-1]):
        verdicts = (item.partition(": ") for item in reversed(bullets))
        yield ", ".join(without_reason(name) for name, _, verdict in verdicts if not _DENIAL.match(verdict))
    elif len(lines) > 1 and all(len(line.split()) <= 3 and not line.endswith(".") for line in lines):
        yield ", ".join(line for line in lines if not line.endswith(":"))
    elif lines:
        ends = [line.rpartition(": ")[2] for line in (sentences(lines[-1])[-1], sentences(lines[0])[0])]
        # A bare list outranks a sentence. One with no full stop was cut off.
        yield from (line for line in ends if not _CLAUSE.search(line) and not re.search(r"(?:,| and)$", line))
        if ends[0].endswith("."):
            yield ends[0]


def _listed(text: str, choices: Choices, lettered: bool) -> tuple[str, ...] | None:
    """The classes of a list, up to where it turns into a reason or a denial."""
    if not choices.exactly(text) and _NOTHING.fullmatch(trim(without_reason(text))):
        return ()
    is_json = isinstance(structured.parse(text.rstrip(".")), list)
    found: list[str] = []
    for written_piece in items(text.rstrip(".")) if is_json else _pieces(text, choices, lettered):
        if name := choices.exactly(written_piece):
            found.append(name)
            continue
        piece = _ASIDE.sub("", written_piece).strip()
        claim = trim(without_reason(piece))
        if found and (_DENIAL.match(piece) or _REASON.match(piece)):
            break
        if re.search(r"(?i)\b(?:or|maybe|possibly|perhaps)\b", claim):
            return None
        # "mild joy" may be joy, but "travel" is a class too many, though no label has it.
        is_name = 0 < len(claim.split()) <= (3 if _CLAUSE.search(claim) else 10) and not _DENIAL.match(claim)
        found += (lettered and _letters(claim)) or choices.named_by(claim) or ([claim] if is_name else [])
        if claim != trim(piece):
            break
    names = {key(name): (lettered and letter_of(name)) or name for name in found}
    return tuple(sorted(set(names.values()))) or None


def _pieces(text: str, choices: Choices, lettered: bool) -> Iterator[str]:
    """The first sentence, split at each joiner that is not inside brackets or a class such as "food and drink"."""
    if lettered:  # "A. 2, C. 11" is one sentence.
        text = re.sub(r"\b([A-Z])\. (?=\S)(?!(?:The|This|These|Both|They)\b)", r"(\1) ", text)
    parts = _JOINER.split(sentences(text)[0].strip("[]{}."))[: 2 * _MOST_PIECES]
    while parts:
        end = next((n for n in (7, 5, 3) if n <= len(parts) and choices.exactly("".join(parts[:n]))), 1)
        while end < len(parts) and "".join(parts[:end]).count("(") > "".join(parts[:end]).count(")"):
            end += 2
        yield "".join(parts[:end])
        parts = parts[end + 1 :]


def _letters(text: str) -> list[str]:
    """The letters of `(b)`, `AC` or `A C`."""
    if letter := letter_of(text.upper() if len(text) == 1 else text):
        return [letter]
    run = re.sub(r"[ ()]", "", text)
    return list(run) if re.fullmatch("[A-Z]{2,8}", run) and len(set(run)) == len(run) else []
