"""What learning made of each row."""

from pathlib import Path

from fgt_dspy.account import Account, Entry, number_of, skipped_in
from fgt_dspy.runs.folder import Run, as_run
from fgt_dspy.runs.programs import predictors_of

_CLOSED_KINDS = ("class", "set", "rating")


def account(run: Run | str | Path) -> Account:
    """The account of the rows that a run was given, with the labels that it could not teach.

    Args:
        run: A run or its path. For a compile, a row is skipped if every predictor skipped it.

    Example:
        account("runs/tickets").count("skipped")
    """
    parts = list(predictors_of(as_run(run)).values())
    examples, book = parts[0].examples, parts[0].guidebook
    skips = [part.skipped for part in parts]
    lessons = [lesson for part in parts for done in part.own_rounds[:1] for lesson in done.lessons]
    reached = {example for lesson in lessons if not lesson.unreached for example in lesson.examples}
    reached.update(row for part in parts for done in part.own_rounds if done.check for row in done.check.examples)
    unreached = {example for lesson in lessons for example in lesson.examples} - reached
    sampled = any(done.sample for part in parts for done in part.own_rounds[:1])

    # A file of test rows has an account of its own, in each evaluation.
    from_one_file = examples.files.get("test") == examples.files.get("train")
    held = (*examples.validation, *(examples.test if from_one_file else ()))
    entries: list[Entry] = [(number_of(row), "held out", "") for row in held]
    taught, lost = {row.label for row in examples.earlier}, []
    for row in examples.train:
        if all(row.id in each for each in skips):
            entries.append((number_of(row), "skipped", skips[0][row.id]))
            lost.append(row.label)
            continue
        taught.add(row.label)
        if row.id in unreached:
            entries.append((number_of(row), "left out", "the budget ran out first"))
        elif sampled and row.id not in reached:
            entries.append((number_of(row), "not sampled", ""))
        else:
            entries.append((number_of(row), "learned from", ""))

    # A free-text answer is no label: it would never have been taught as such.
    untaught = [label for label in lost if label and label not in taught and book.answer_kind.name in _CLOSED_KINDS]
    unused = Account.counting("not sampled", examples.unsampled) + Account.counting("repeated", examples.repeated)
    return (
        skipped_in([each for each in examples.skipped if not each.test])
        + unused
        + Account.of(entries, dict.fromkeys(untaught))
    )
