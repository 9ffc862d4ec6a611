"""What a person should know about a run, in plain sentences."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from fgt_dspy.data.table import listed, name_rows
from fgt_dspy.runs.folder import Run, as_run
from fgt_dspy.text import plural, shorten

REASONS = {
    "copied": "copied from an example",
    "deleted": "deleted by a person",
    "contradicts": "garbled by a merge",
    "unsourced": "invented by a merge",
    "forgotten": "forgotten by a merge",
    "conflict": "overruled in a conflict",
    "size": "cut for size",
    "harmful": "harmful on validation",
    "no gain": "of no gain",
    "repaired": "replaced by a revision",
    "corrected": "taught by a label since corrected",
}
_SHOWN = 5


def findings(run: Run | str | Path) -> list[str]:
    """How far the guidelines were tested, what was dropped, and what learning found out about the data."""
    run = as_run(run)
    return [*_about_learning(run), *_about_data(run)]


def _about_learning(run: Run) -> Iterator[str]:
    book, first = run.guidebook, run.own_rounds[0]
    if book.partial:
        yield f"This guidebook is partial: a budget stopped its learning. {run.how_to_finish}"
    if first.sample:
        yield f"It was learned from a sample of {plural(first.sample, 'row')}."
    if book.check:
        yield str(book.check)
    if book.withheld:
        yield "So the guidelines do not ship, and the prompt is the starting one. To ship them, add --ship-worse."
    if book.validation and book.validation.verdict != "worse":
        yield str(book.validation)
    elif not run.examples.test and not book.withheld and (book.check is None or book.check.source == "training"):
        yield "To see whether the guidelines help on new rows, add --holdout 0.25."
    if first.fit and first.fit.kept and book.select:
        yield (
            f"The model could not use the whole list, so each question is given its {first.fit.select} nearest "
            f"guidelines. That fixed {len(first.fit.fixed)} and broke {len(first.fit.broken)} of "
            f"{len(first.fit.tried)} rows. To give it all of them, add --select 0."
        )
    if first.page_tokens:
        yield f"The teacher's context was too small for a page, so pages held about {first.page_tokens:,} tokens."
    if first.audit and first.audit.unread:
        yield f"The teacher could not audit {plural(first.audit.unread, 'row')}, so their labels were not checked."
    if counts := Counter(drop.reason for drop in book.dropped):
        yield f"Dropped: {', '.join(f'{count:,} {REASONS[reason]}' for reason, count in counts.most_common())}."
    if counts["size"]:
        yield "To keep those that were cut for size, raise --max-prompt-tokens or use --select."


def _about_data(run: Run) -> Iterator[str]:
    book, rows = run.guidebook, run.examples.by_id
    if book.suspects:
        yield f"The label looks wrong in {plural(len(book.suspects), 'example')}."
    if pairs := [" and ".join(repr(shorten(label, 40)) for label in pair.labels) for pair in book.inseparable]:
        named_pairs = "; ".join(pairs[:_SHOWN])
        if len(pairs) > _SHOWN:
            named_pairs += f"; and {len(pairs) - _SHOWN:,} more pairs"
        yield f"No cue in the inputs parts these labels: {named_pairs}. Merge them, or add what tells them apart."
    against: dict[str, list[int]] = {}
    for row in (rows[each.example] for each in book.against_policy if each.example in rows):
        against.setdefault(row.label, []).append(row.row or row.id)
    if against:
        labels = [f"{shorten(label, 40)!r} in {name_rows(numbers)}" for label, numbers in against.items()]
        yield f"These labels disagree with the policy, which stands: {listed(labels, _SHOWN)}."
    if book.answer_kind.name in ("set", "aliases", "json", "rating", "worked") and run.recipe.metric == "auto":
        yield f"Kind of answer: {book.answer_kind}. If that is wrong, name it with --metric."
