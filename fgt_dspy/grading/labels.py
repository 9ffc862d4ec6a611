"""What a task's labels and a question's options say about the answers that are possible."""

import re
from collections import Counter
from collections.abc import Iterable
from string import ascii_uppercase

from .numbers import as_quantity
from .values import as_date, is_brackets

_OPPOSITES = (("yes", "no"), ("true", "false"), ("valid", "invalid"))
_LETTER = re.compile(r"\(([A-Za-z])\)|([A-Z])[.)]?")
_OPTION_LINE = re.compile(r"^[ \t]*(?:[-*] )?(?:Option )?[(\[]?([A-Za-z])[)\].:][ \t]+(?=\S)", re.MULTILINE)
_OPTION_INLINE = re.compile(r"(?<!\S)(?:\(([A-Za-z])\)|([A-Z])[).:]) ?(?=\S)")
_BULLETS = re.compile(r"^(?:options|choices):[ \t]*((?:\r?\n[-*] .+){2,})", re.IGNORECASE | re.MULTILINE)


def label_set(labels: Iterable[str]) -> tuple[str, ...]:
    """The sorted distinct labels if they look like classes, and () for numbers, sequences and free text."""
    counts = Counter(label.strip() for label in labels if label.strip())
    distinct, rows = len(counts), counts.total()
    values = sum(map(is_value, counts))
    if distinct < 2 or values * 2 > distinct or any("\n" in label or len(label) > 200 for label in counts):
        return ()
    # Letters beside numbers or beside yes and no: the rows come from several tasks.
    kinds = {"value" if is_value(label) else family(label) for label in counts} - {()}
    if len(kinds) > 1 and (family("A") in kinds or "value" in kinds):
        return ()
    # Classes repeat. Long ones must repeat often, and ones that are spelled like classes need not.
    short = sum(len(label.split()) <= 6 for label in counts) >= 0.9 * distinct
    named = sum(bool(family(label) or re.fullmatch(r"[^\W_]+(?:_[^\W_]+)+\??", label)) for label in counts)
    closed = distinct <= rows * (0.85 if short else 0.5) or (named >= 0.75 * distinct and not values)
    return tuple(sorted(counts)) if closed else ()


def is_value(label: str) -> bool:
    """Whether a label is a number, a date or brackets, which are compared by value even when they repeat."""
    return bool(as_quantity(label) or as_date(label) or is_brackets(label))


def family(label: str) -> tuple[str, ...]:
    """The label set that a label's kind implies. "yes" and "no" give the same one, so it gives nothing away."""
    if letter_of(label):
        return tuple(f"({letter})" for letter in ascii_uppercase)
    return next((pair for pair in _OPPOSITES if label.casefold() in pair), ())


def letter_of(label: str) -> str | None:
    """The B of `(B)`, `(b)`, `B)` or `B`."""
    match = _LETTER.fullmatch(label)
    return (match[1] or match[2]).upper() if match else None


def options(question: str) -> dict[str, str]:
    """The question's last run of options lettered from A, on separate lines or on one."""
    for pattern in (_OPTION_LINE, _OPTION_INLINE):
        runs: list[list[re.Match[str]]] = [[]]
        for match in pattern.finditer(question):
            position = ascii_uppercase.index(match[match.lastindex or 1].upper())
            if position == 0:
                runs.append([match])
            elif position == len(runs[-1]):
                runs[-1].append(match)
        if run := next((run for run in reversed(runs) if len(run) > 1), None):
            ends = [match.start() for match in run[1:]] + [len(question)]
            texts = (question[match.end() : end].partition("\n")[0] for match, end in zip(run, ends, strict=True))
            return {letter: text.strip(" ,;\r") for letter, text in zip(ascii_uppercase, texts, strict=False)}
    return {}


def listed_labels(question: str) -> tuple[str, ...]:
    """Options that have no letters: `Options:`, `- Yes`, `- No`."""
    lists = _BULLETS.findall(question)
    return tuple(line[2:].strip() for line in lists[-1].strip().splitlines()) if lists else ()
