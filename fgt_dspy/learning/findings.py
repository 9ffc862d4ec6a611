"""What a round found out about the data: labels that no cue parts, and rows that disagree with pinned guidelines."""

import logging
from collections.abc import Mapping, Sequence
from itertools import chain

from fgt_dspy.data import Row
from fgt_dspy.guards import Guards
from fgt_dspy.guidebook import Guidebook, LabelPair, Round, Suspect
from fgt_dspy.learning.evidence import classes_in
from fgt_dspy.learning.subject import Learned

_log = logging.getLogger("fgt_dspy.findings")


def log_findings(learned: Mapping[str, Learned]) -> None:
    """Log how the draft did, and what looks wrong in the data. The command line says these in its own way."""
    books = [each.guidebook for each in learned.values()]
    if check := next((done.check for each in learned.values() for done in each.provenance.rounds if done.check), None):
        _log.info("%s", check)
    for field, finding in {"suspects": "look wrong", "against_policy": "disagree with a pinned guideline"}.items():
        if found := sorted({each.example for book in books for each in getattr(book, field)}):
            shown = ", ".join(map(str, found[:10])) + ", …" * (len(found) > 10)
            _log.warning("These examples, counted from 1, have labels that %s: %s. See `%s`.", finding, shown, field)
    if pairs := dict.fromkeys(" and ".join(pair.labels) for book in books for pair in book.inseparable):
        _log.warning("No cue in the inputs parts these labels: %s. See `inseparable`.", "; ".join(list(pairs)[:10]))


def with_findings(book: Guidebook, done: Round, rows: Sequence[Row]) -> Guidebook:
    pairs: dict[tuple[str, str], LabelPair] = {}
    found = [each.inseparable for each in done.repairs] + [each.inseparable for each in done.lessons]
    for pair in chain(book.inseparable, *found):
        first = pairs.get(pair.labels, pair)
        pairs[pair.labels] = first.model_copy(update={"examples": tuple(sorted({*first.examples, *pair.examples}))})
    return book.replace(
        inseparable=sorted(pairs.values(), key=lambda pair: (-len(pair.examples), pair.labels)),
        against_policy=_once([*book.against_policy, *_against_policy(book, done, rows)]),
        suspects=_once([*book.suspects, *done.suspects]),
        last_example=max(book.last_example, *(row.id for row in rows)),
    )


def _once(suspects: Sequence[Suspect]) -> list[Suspect]:
    return sorted({each.example: each for each in suspects}.values(), key=lambda each: each.example)


def _against_policy(book: Guidebook, done: Round, rows: Sequence[Row]) -> list[Suspect]:
    """The rows whose labels seem to disagree with a pinned guideline, by an agent's word or by the pin's own words."""
    pins = [rule for rule in book.guidelines if rule.pinned]
    if not pins:
        return []
    guards = Guards(labels=book.labels)
    found = {n: "A pinned guideline calls for another label." for each in done.lessons for n in each.against_policy}
    found |= {each.example: each.suspect for each in done.lessons if each.suspect and each.attempt}
    # A pin that gives one label applies to a row that has all its words.
    readings = [(rule, guards.read(rule.text)) for rule in pins]
    rules = [
        (rule, set(each.words) - {"input"}, each.answers) for rule, each in readings if len(set(each.answers)) == 1
    ]
    for row in rows if rules else ():
        lower = row.input.casefold()
        near = [each for each in rules if each[1] and all(word[:-1] in lower for word in each[1])]
        applying = [each for each in near if each[1] <= set(guards.read(row.input).words)]
        if applying and not any(classes_in(row.label, answers) for *_, answers in applying):
            found[row.id] = f'It is labelled "{row.label}", against the pinned guideline "{applying[0][0].text}"'
    for conflict in (conflict for node in done.closing for conflict in node.conflicts):
        if conflict.kept.pinned:
            reason = f'What it teaches contradicts the pinned guideline "{conflict.kept.text}"'
            found = dict.fromkeys(conflict.lost.sources, reason) | found
    known = {row.id for row in rows}
    return [Suspect(example=number, reason=found[number]) for number in sorted(found) if number in known]
