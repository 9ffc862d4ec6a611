"""Answers that hold several classes, in any order.

items("joy; fear")                                  # ("joy", "fear")
find("Answer: Fear and joy", "", ("fear", "joy"))    # ("fear", "joy")
"""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import takewhile

from . import structured
from .choices import Choices
from .labels import is_value, letter_of, options
from .markup import plain, trim
from .phrases import key, sentences, without_reason
from .statements import list_items, statements

_SEPARATOR = re.compile(r"[,;|\n、，；]|(?<=\w)#(?=\w)")  # doccano joins labels with "#".
_JOINER = re.compile(
    r"( ?[,;|/、和] ?(?:(?:and|und|et|y) )?|(?<=\w)#(?=\w)| (?:and|und|et|y|&|\+|as well as|plus) )", re.IGNORECASE
)
_ASIDE = re.compile(r" \((?![A-Za-z]\))[^()]*\)")
_NOTHING = re.compile(r"none(?: of (?:them|these|the above))?(?: appl(?:y|ies))?|nothing|no \w+s|n/a|\[ ?\]", re.I)
_DENIAL = re.compile(r"(?:but )?(?:not|no|without|nor)\b", re.IGNORECASE)
_CLAUSE = re.compile(r"\b(?:it|this|that|there|they|I|we|so|is|are|was|has|have)\b", re.IGNORECASE)
_MOST_PIECES = 200


def items(label: str, *, letters: bool = False) -> tuple[str, ...]:
    """The items of a label that is a JSON list or is split by commas. With `letters`, `AC` is A and C."""
    if isinstance(value := structured.parse(label), list):
        found = [item if isinstance(item, str) else structured.written(item) for item in value]
    else:
        found = [label] if "," in label and " " not in label and is_value(label) else _SEPARATOR.split(label)
    found = [item.strip() for item in found if item.strip()]
    if letters:
        found = [letter for item in found for letter in _letters(item) or [item]]
    return tuple(found)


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
    choices = Choices.of(question if lettered or not classes else "", classes)
    stated = statements(_on_one_line(reply, choices) if choices else reply)
    firm = [statement.text for statement in stated if statement.firm]
    if firm:
        return _listed(firm[-1], choices, lettered)
    # With no `Answer:`, only a passage that names a class is an answer: the rest is the working.
    for text in (*(statement.text for statement in stated[-1:]), *_unstated(reply)):
        found = _listed(text, choices, lettered)
        if found is not None and (not found or not classes or set(found) & set(classes)):
            return found
    return None


def _on_one_line(reply: str, choices: Choices) -> str:
    """The reply, with the classes that it ends on, one a line, joined by commas."""
    lines = reply.rstrip().split("\n")
    run = list(takewhile(lambda line: choices.exactly(plain(line)), lines[:-_MOST_PIECES:-1]))
    return "\n".join([*lines[: len(lines) - len(run)], ", ".join(reversed(run))])


def _unstated(reply: str) -> Iterator[str]:
    """A JSON list, the list that a reply ends on, or its last or first sentence."""
    if isinstance(value := structured.find(reply), list):
        yield structured.written(value)
    lines = [line.strip() for line in plain(reply).split("\n") if line.strip()]
    if bullets := list_items(lines[::-1]):
        chosen = (item for item in reversed(bullets) if not _DENIAL.match(item.partition(": ")[2]))
        yield ", ".join(without_reason(item.partition(": ")[0]) for item in chosen)
    elif len(lines) > 1 and all(len(line.split()) <= 3 and not line.endswith(".") for line in lines):
        yield ", ".join(line for line in lines if not line.endswith(":"))
    elif lines:
        ends = [line.rpartition(": ")[2] for line in (sentences(lines[-1])[-1], sentences(lines[0])[0])]
        # A bare list outranks a sentence. One with no full stop was cut off.
        yield from (line for line in ends if not _CLAUSE.search(line) and not re.search(r"(?:,| and)$", line))
        if ends[0].endswith("."):
            yield ends[0]


def _listed(text: str, choices: Choices | None, lettered: bool) -> tuple[str, ...] | None:
    def exactly(piece: str) -> str | None:
        return choices.exactly(piece) if choices else None

    if not exactly(text) and _NOTHING.fullmatch(trim(without_reason(text))):
        return ()
    if isinstance(structured.parse(text.rstrip(".")), list):
        pieces = list(items(text.rstrip(".")))
    else:
        # "A. 2, C. 11" is one sentence.
        text = re.sub(r"\b([A-Z])\. (?=\S)(?!(?:The|This|These|Both|They)\b)", r"(\1) ", text) if lettered else text
        parts = _JOINER.split(next(iter(sentences(text)), "").strip("[]{}."))[: 2 * _MOST_PIECES]
        pieces = []
        while parts:
            # The longest run that is one class, as "food and drink" may be.
            end = next((n for n in (7, 5, 3) if n <= len(parts) and exactly("".join(parts[:n]))), 1)
            while end < len(parts) and "".join(parts[:end]).count("(") > "".join(parts[:end]).count(")"):
                end += 2
            pieces.append("".join(parts[:end]))
            parts = parts[end + 1 :]
    found: list[str] = []
    for piece in pieces:
        if name := exactly(piece):
            found.append(name)
            continue
        piece = _ASIDE.sub("", piece).strip()
        claim = trim(without_reason(f", {piece}" if found else piece).removeprefix(", ")) if piece else ""
        if found and (_DENIAL.match(piece) or re.match(r"(?i)(?:because|since|as|which|given|due to)\b", piece)):
            break
        if re.search(r"\b(?:or|maybe|possibly|perhaps)\b", claim, re.IGNORECASE):
            return None
        named = (lettered and _letters(claim)) or (choices.named_by(claim) if choices and claim else [])
        # "mild joy" may be joy, but "travel" is a class too many, though no label has it.
        name_like = len(claim.split()) <= 3 or (len(claim.split()) <= 10 and not _CLAUSE.search(claim))
        found += named or ([claim] if claim and name_like and not _DENIAL.match(claim) else [])
        if claim != trim(piece):
            break
    names = {key(name): (lettered and letter_of(name)) or name for name in found}
    return tuple(sorted(set(names.values()))) or None


def _letters(text: str) -> list[str]:
    """The letters of `(b)`, `AC` or `A C`."""
    if letter := letter_of(text.upper() if len(text) == 1 else text):
        return [letter]
    run = re.sub(r"[ ()]", "", text)
    return list(run) if re.fullmatch("[A-Z]{2,8}", run) and len(set(run)) == len(run) else []


def names_options(label: str, question: str) -> bool:
    """Whether a label is letters of the question's options, and not the text of one, such as `AC` for a current."""
    offered, letters = options(question), items(label, letters=True)
    return bool(letters) and set(letters) <= set(offered) and (len(letters) == 1 or label not in offered.values())
