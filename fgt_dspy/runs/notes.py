"""What a person should know about a run, in plain sentences."""

from collections import Counter

from fgt_dspy.runs.folder import Run
from fgt_dspy.text import fold, plural

_REASONS = {
    "copied": "copied from an example",
    "deleted": "deleted by a person",
    "contradicts": "garbled by a merge",
    "unsourced": "invented by a merge",
    "forgotten": "forgotten by a merge",
    "conflict": "outvoted in a conflict",
    "size": "cut for size",
    "harmful": "harmful on validation",
    "no gain": "of no gain",
    "repaired": "replaced by a repair",
    "corrected": "taught by a label since corrected",
}


def reason_in_words(reason: str) -> str:
    return _REASONS[reason]


def findings(run: Run) -> list[str]:
    book, notes = run.guidebook, []
    attempts = [lesson.attempt for lesson in run.own_rounds[0].lessons if lesson.attempt]
    if book.validation:
        notes.append(str(book.validation))
    elif attempts and all(attempt.correct for attempt in attempts):
        notes.append(
            f"There may be nothing to gain: the model got all {len(attempts):,} training rows right with no new "
            "guidelines. Add harder examples, or --validate to keep guidelines only if they help."
        )
    elif not run.examples.test:
        notes.append("These guidelines are untested. Add --holdout 0.25 to see whether they help.")
    if book.dropped:
        counts = Counter(drop.reason for drop in book.dropped).most_common()
        notes.append(f"Dropped: {', '.join(f'{count:,} {_REASONS[reason]}' for reason, count in counts)}.")
    if book.suspects:
        notes.append(f"The label looks wrong in {plural(len(book.suspects), 'example')}.")
    question = fold(run.examples.train[0].input)
    named = [label for label in book.labels if any(fold(label) in text for text in (fold(book.task), question))]
    if len(book.labels) > 2 and not named and not any(attempt.correct for attempt in attempts):
        notes.append("The task names none of the labels, and the model guessed none. List them in --task.")
    return notes
