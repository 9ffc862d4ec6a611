"""How a guidebook came about, in the words that `fgt show` and the report share. They quote no example.

for step in steps_of(run.own_rounds[0]):
    print(step.title, step.text)
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from fgt_dspy.guidebook import Answers, Audit, Guideline, Round
from fgt_dspy.runs.folder import Run
from fgt_dspy.text import plural

WITHHELD = "These were learned, but made answers worse. They are in no prompt or export, and are kept only to read."
_LOST = "the model often failed to follow the whole list"


class Step(NamedTuple):
    title: str
    text: str


def steps_of(done: Round) -> Iterator[Step]:
    """What each step of one round of learning did, in order."""
    lessons = [lesson for lesson in done.lessons if not (lesson.unreached or lesson.skipped or lesson.set_aside)]
    rows = plural(sum(len(lesson.examples) for lesson in lessons), "row")
    if lessons and done.strategy == "pages":
        smaller = f" The teacher's context held pages of {done.page_tokens:,} tokens." if done.page_tokens else ""
        yield Step("Pages", f"Drafted from {rows} on {plural(len(lessons), 'page')}.{smaller}")
    elif lessons:
        yield Step("Rows", f"Drew guidelines from {rows}, each with the model's answer and the feedback on it.")
    if len(done.levels) > 1 and done.levels[-1]:
        written = plural(sum(len(lesson.guidelines) for lesson in lessons), "guideline")
        yield Step("Gather", f"Merged their {written} into {len(done.levels[-1][0].guidelines):,}.")
    if done.audit:
        yield Step("Audit", _audited(done.audit))
    trial = trial_of(done)
    if trial:
        yield Step("Trial", f"Under the draft: {trial}")
    if done.repairs:
        yield Step("Revision", _revised(done))
    elif done.trial and done.audit:
        yield Step("Revision", "None was written, as no mistake recurred.")
    if done.fit:
        result = done.fit.model_copy(update={"note": ""})
        yield Step("By question", f"Tried {done.fit.select:,} a question, as {done.fit.note or _LOST}. {result}")
    if done.check and done.check is not trial:
        yield Step("Check", str(done.check))
    aside = [lesson for lesson in done.lessons if lesson.set_aside and not lesson.unreached]
    if aside:
        rows, added = plural(sum(len(lesson.rows) for lesson in aside), "row"), len(added_last(done))
        yield Step("Rows set aside", f"The {rows} set aside were read last, and gave {plural(added, 'guideline')}.")


def trial_of(done: Round) -> Answers | None:
    """The answers under the draft. Format 2 has them as the check, which came before its repairs."""
    return done.trial or (done.check if done.repairs and not done.audit else None)


def added_last(done: Round) -> list[Guideline]:
    """The guidelines that the rows set aside taught, less any that were dropped."""
    leaves = zip(done.lessons, done.levels[0] if done.levels else (), strict=False)
    dropped = {drop.guideline.id for node in done.closing for drop in node.dropped}
    return [rule for lesson, leaf in leaves if lesson.set_aside for rule in leaf.guidelines if rule.id not in dropped]


def missed_by_drafts(run: Run) -> set[int]:
    """The examples that went wrong with guidelines already written: by the model's answer, or by the audit."""
    missed = set()
    for done in (done for done in run.provenance.rounds if done.strategy == "pages"):
        missed |= {mistake.example for answers in (done.trial, done.check) if answers for mistake in answers.mistakes}
        missed |= {miss.example for miss in done.audit.misses} if done.audit else set()
    return missed


def evidence(rule: Guideline, missed: Collection[int] = ()) -> str:
    """As in "From 12 examples, 9 wrong before learning". `missed` is from `missed_by_drafts`."""
    if not rule.support:
        return "No example behind it"
    examples = plural(rule.support, "example")
    parts = [f"From {examples} (only a sample of those that it decides)" if rule.sampled else f"From {examples}"]
    later = sum(example in missed for example in rule.wrong)
    for count, when in ((len(rule.wrong) - later, "before learning"), (later, "under the draft")):
        if count:
            parts.append(f"{count:,} wrong {when}")
    return ", ".join(parts)


def by_question(run: Run) -> str:
    """What it means, and why, that this run's guidelines are given by question. "" if they are not."""
    book = run.edited
    if not book.select:
        return ""
    what = f"Each question is given the pinned and general guidelines, and its {book.select:,} nearest."
    fit = next((done.fit for done in reversed(run.provenance.rounds) if done.kept and done.select), None)
    if fit:
        effect = f"fixed {len(fit.fixed):,} and broke {len(fit.broken):,} of {plural(len(fit.tried), 'row')}"
        return f"{what} The run chose this, as {fit.note or _LOST}: it {effect}."
    if not (run.recipe.settings.select or (run.start and run.start.select)):
        return f"{what} The run chose this, as the whole list is too long for the model."
    return what


def _audited(audit: Audit) -> str:
    recurring = sum(miss.recurring for miss in audit.misses)
    text = f"Read {plural(audit.rows, 'row')} against the guidelines, and listed {len(audit.misses):,} that disagree."
    if recurring:
        text += f" Of those, {recurring:,} recur, and were put to the revision."
    return f"{text} {plural(audit.unread, 'row')} could not be read." if audit.unread else text


def _revised(done: Round) -> str:
    kept = [repair for repair in done.repairs if repair.kept]
    if len(done.repairs) > 1:
        return f"Kept {len(kept):,} of {len(done.repairs):,}."
    (repair,) = done.repairs
    changes = f"It adds {plural(len(repair.added), 'guideline')} and takes out {len(repair.removed):,}."
    return f"{changes} {repair.model_copy(update={'note': '' if repair.tried else 'it was not tried'})}"
