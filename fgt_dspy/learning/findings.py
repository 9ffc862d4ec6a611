"""Log what learning found out, for a caller in Python. The command line says the same in its own way."""

import logging
from collections.abc import Mapping

from fgt_dspy.guidebook import Provenance
from fgt_dspy.learning.subject import Learned
from fgt_dspy.text import plural, shorten, visible

_MOST_NAMED = 10
_GUARDS = {
    "copied": "Name the task's own terms in it, or with --keep-term (in Python, keep_terms=).",
    "conflict": "If a row can have several labels, say so with --metric set.",
    "size": "Raise --max-prompt-tokens, or use --select.",
}
_log = logging.getLogger("fgt_dspy")
_findings = logging.getLogger("fgt_dspy.findings")


def log_findings(learned: Mapping[str, Learned]) -> None:
    """Log the verdict, and what looks wrong in the data."""
    books = [each.guidebook for each in learned.values()]
    if any(book.withheld for book in books):
        advice = "So the starting prompt is kept. Read the guidelines in `withheld`, or ship them with ship_worse=True."
        _findings.warning("%s %s", books[0].check, advice)
    elif books[0].check:
        _findings.info("%s", books[0].check)
    select = next((done.select for each in learned.values() for done in each.provenance.rounds), None)
    if select:
        _findings.warning("The model did better with %d guidelines a question than with all, so it gets those.", select)
    for field, finding in {"suspects": "look wrong", "against_policy": "disagree with a pinned guideline"}.items():
        examples = sorted({each.example for book in books for each in getattr(book, field)})
        if examples:
            some = shorten(", ".join(map(str, examples)), 60)
            _findings.warning(f"These examples, counted from 1, have labels that {finding}: {some}. See `{field}`.")
    pairs = list(dict.fromkeys(" and ".join(pair.labels) for book in books for pair in book.inseparable))[:_MOST_NAMED]
    if pairs:
        _findings.warning("No cue in the inputs parts these labels: %s. See `inseparable`.", "; ".join(pairs))


def warn_of_losses(provenance: Provenance) -> None:
    skipped = provenance.skipped
    for example in sorted(skipped)[:_MOST_NAMED]:
        _log.warning("Skipped example %d: %s.", example, skipped[example].rstrip("."))
    if len(skipped) > _MOST_NAMED:
        _log.warning("Skipped %d more examples. The provenance names them all.", len(skipped) - _MOST_NAMED)
    failures = [node.failure for each in provenance.rounds for node in each.nodes() if node.failure]
    if failures:
        _log.warning("%s gave %s. The guidelines went on unmerged.", plural(len(failures), "merge"), failures[0])
    kept = [each for each in provenance.rounds if each.kept]
    drawn = {rule.id for each in kept for lesson in each.lessons for rule in lesson.guidelines}
    drops = [drop for each in kept for node in each.nodes() for drop in node.dropped if drop.reason in _GUARDS]
    gone = drawn & {leaf.id for drop in drops for leaf in provenance.leaves_of(drop.guideline)}
    if 2 * len(gone) > len(drawn):
        first = visible(f'"{shorten(drops[0].guideline.text)}" {drops[0].detail} {_GUARDS[drops[0].reason]}')
        _log.warning("The guards dropped %d of the %d guidelines learned, such as %s", len(gone), len(drawn), first)
