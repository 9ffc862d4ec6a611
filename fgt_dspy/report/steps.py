"""How a guidebook came about, in words that quote no example."""

from collections.abc import Iterator

from fgt_dspy.guidebook import Answers, Guideline, Repair, Round
from fgt_dspy.runs import Run
from fgt_dspy.text import plural

WITHHELD = "These were learned, but made answers worse. They are in no prompt or export, and are kept only to read."
_LOST = "the model often failed to follow the whole list"


def steps_of(done: Round) -> Iterator[tuple[str, str]]:
    """The title of each step of a round, and what it did. A revision's own note may quote a row, so it is left out."""
    lessons = [lesson for lesson in done.lessons if not (lesson.unreached or lesson.skipped or lesson.set_aside)]
    rows = plural(sum(len(lesson.examples) for lesson in lessons), "row")
    if lessons and done.strategy == "pages":
        yield "Pages", f"Drafted from {rows} on {plural(len(lessons), 'page')}."
    elif lessons:
        yield "Rows", f"Drew guidelines from {rows}, each with the model's answer and the feedback on it."
    if len(done.levels) > 1 and done.levels[-1]:
        written = plural(sum(len(lesson.guidelines) for lesson in lessons), "guideline")
        yield "Gather", f"Merged their {written} into {len(done.levels[-1][0].guidelines):,}."
    if done.audit:
        misses, unread = done.audit.misses, f" {done.audit.unread:,} could not be read." if done.audit.unread else ""
        recurring = sum(miss.recurring for miss in misses)
        found = f"{len(misses):,} disagree, of which {recurring:,} recur" if misses else "none disagrees"
        yield "Audit", f"Read {plural(done.audit.rows, 'row')} against the guidelines: {found}.{unread}"
    trial, check = answers_of(done)
    if trial:
        yield "Trial", f"Under the draft: {trial}"
    if done.repairs:
        yield "Revision", " ".join(map(_result_of, done.repairs))
    elif done.trial and done.audit:
        yield "Revision", "None was written, as no mistake recurred."
    if done.fit:
        result = done.fit.updated(note="")
        yield "By question", f"Tried {done.fit.select:,} a question, as {done.fit.note or _LOST}. {result}"
    if check:
        yield "Check", str(check)
    aside = sum(len(lesson.rows) for lesson in done.lessons if lesson.set_aside and not lesson.unreached)
    if aside:
        yield "Rows set aside", f"Read those {aside:,} last. They gave {plural(len(added_last(done)), 'guideline')}."


def _result_of(repair: Repair) -> str:
    if repair.tried:
        return str(repair.updated(note=""))
    return str(repair.updated(note="it was not tried")) if repair.added or repair.removed else "It changed nothing."


def answers_of(done: Round) -> tuple[Answers | None, Answers | None]:
    """The answers under the draft, and under the result. A check with no trial before it preceded the repairs."""
    return (done.check, None) if done.repairs and not (done.trial or done.audit) else (done.trial, done.check)


def added_last(done: Round) -> list[Guideline]:
    """The guidelines that the rows set aside taught, less any that were dropped."""
    dropped = {drop.guideline.id for node in done.nodes() for drop in node.dropped}
    return [rule for each in done.lessons if each.set_aside for rule in each.guidelines if rule.id not in dropped]


def by_question(run: Run) -> str:
    """What it means, and why, that this run's guidelines are given by question. "" if they are not."""
    if not run.edited.select:
        return ""
    what = f"Each question is given the pinned and general guidelines, and its {run.edited.select:,} nearest."
    fit = next((done.fit for done in reversed(run.provenance.rounds) if done.kept and done.select), None)
    if fit:
        effect = f"fixed {len(fit.fixed):,} and broke {len(fit.broken):,} of {plural(len(fit.tried), 'row')}"
        return f"{what} The run chose this, as {fit.note or _LOST}: it {effect}."
    was_asked = run.recipe.settings.select or (run.start and run.start.select)
    return what if was_asked else f"{what} The run chose this, as the whole list is too long for the model."
