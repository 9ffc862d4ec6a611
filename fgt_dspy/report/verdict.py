"""What can honestly be said of the prompt as it now stands, and how it came about."""

from collections.abc import Iterator
from typing import NamedTuple

from fgt_dspy.errors import InputError
from fgt_dspy.evaluation import Evaluation
from fgt_dspy.guidebook import Answers, Guideline, Repair, Round
from fgt_dspy.report.display import Privacy, model_name, percent
from fgt_dspy.report.figures import title_of
from fgt_dspy.runs import Run, account, evaluations_of, predictors_of
from fgt_dspy.runs.error_analysis import latest
from fgt_dspy.runs.measurements import StoredEvaluation
from fgt_dspy.text import plural

_HOW_TO_TEST = "To measure it on rows of your own: fgt eval RUN --data FILE"
_HOW_TO_TEST_A_PROGRAM = "To measure it, give runs.apply(RUN, program) to dspy.Evaluate, or compile with valset=."
_VALIDATED = "unsure", "Validated, but untested on fresh rows"
_MEASURED = {
    "better": ("good", "The guidelines help"),
    "worse": ("bad", "The guidelines make answers worse"),
    "no measurable difference": ("unsure", "No measurable difference at this sample size"),
    "no harm found": ("unsure", "No harm found, but untested on fresh rows"),
}
WITHHELD = "These were learned, but made answers worse. They are in no prompt or export, and are kept only to read."


class Verdict(NamedTuple):
    tone: str
    headline: str
    sentences: list[str]
    tested: Evaluation | None = None
    """The evaluation behind the headline, if there is one."""


class Standing:
    """A run with its evaluations. A compile's are the same in each predictor's folder, so the first speaks for all."""

    def __init__(self, run: Run) -> None:
        self.parts = predictors_of(run)
        first, self.run = next(iter(self.parts.items()))
        every = evaluations_of(self.run, stale=True)
        fresh = [each for each in every if each.fingerprint == self.run.fingerprint]
        self.tested = latest(self.parts, lambda part: fresh if part is self.run else evaluations_of(part))
        self._stale = len(every) - len(fresh)
        lead, own = self.tested[first].kept if self.tested else None, self.run.recipe.models.model.model
        self.evaluations = sorted(fresh, key=lambda e: (e is not lead, e.result.model != own, -e.number))

    def is_current(self, kept: StoredEvaluation) -> bool:
        others = list(self.tested.values())[1:]
        return kept.is_current(self.run) and all(each.kept.is_current(each.run) for each in others)

    def verdict(self, privacy: Privacy | None = None) -> Verdict:
        books, learned = [part.edited for part in self.parts.values()], self.run.guidebook
        tried = [kept for kept in self.evaluations if "fgt" in kept.result.methods]
        measured = [kept for kept in tried if not kept.result.methods["fgt"].failure]
        current = [kept.result for kept in measured if self.is_current(kept)]
        # The leading evaluation may lack the task alone. The verdict is then the next one's that has it.
        paired = next((each for each in current if each.methods["fgt"].against_io), None)
        figures = list(dict.fromkeys(self._figures(each) for each in (paired, *current[:1]) if each))
        how = _HOW_TO_TEST_A_PROGRAM if self.run.is_program else _HOW_TO_TEST
        # Pinning a rule leaves the prompt as it was checked, and any other edit does not.
        is_edited = any(part.edited.prompt != part.guidebook.prompt for part in self.parts.values())
        check, validation = (None, None) if is_edited else (learned.check, learned.validation)
        if validation and privacy:
            validation = validation.model_copy(update={"unseen_labels": [*map(privacy.name, validation.unseen_labels)]})
        own = [str(each) for each in (check, validation) if each]

        if not is_edited and any(book.withheld for book in books):
            kept = "So the prompt and every export are the starting ones."
            return Verdict("bad", "Not shipped: the guidelines made answers worse", [*own, kept])
        if validation and validation.verdict in ("no better", "nothing to gain"):
            headline = "No gain" if validation.verdict == "no better" else "Nothing to gain"
            return Verdict("unsure", f"{headline}: the original prompt is kept", [*own, *figures])
        if not any(book.guidelines for book in books):
            cause = "Every guideline was deleted by hand" if is_edited else "Learning left no guideline"
            return Verdict("unsure", "No guidelines", [f"{cause}, so the prompt is the task alone.", *figures])
        last = max(filter(self.is_current, tried), key=lambda kept: kept.number, default=None)
        if last and last not in measured and last.result.methods["fgt"].verdict == "worse":
            return Verdict(
                *_MEASURED["worse"], ["In the latest evaluation, no row could be answered with them.", *figures]
            )
        if paired:
            checked = [f"When it was learned: {check}"] if check and check.source in ("set aside", "training") else []
            sentences = [*figures, *checked, *_dissent(paired, current)]
            return Verdict(*_MEASURED[str(paired.methods["fgt"].verdict)], sentences, paired)
        if check and check.verdict in _MEASURED:
            chose_the_rules = check.source == "validation" and check.verdict == "better"
            return Verdict(*(_VALIDATED if chose_the_rules else _MEASURED[check.verdict]), [*own, *(figures or [how])])
        if current:
            advice = "Add io (the task alone) to --methods to see whether the guidelines help."
            return Verdict("unsure", "Measured, with nothing to compare", [*figures, advice])
        if measured or (is_edited and learned.check):
            before = self._figures(measured[0].result) if measured else learned.check
            return Verdict("unsure", "Untested since it was edited", [f"Before the edits: {before}", how])
        if validation and validation.rows:
            return Verdict(*_VALIDATED, [*own, how])
        return Verdict("unsure", "Untested", ["This prompt has not been measured, so it may not help.", *own, how])

    def caveats(self) -> Iterator[str]:
        if self.run.edited.partial:
            yield f"Partial: the budget stopped learning early, so this is the best so far. {self.run.how_to_finish}"
        rows = account(self.run)
        if rows.count("skipped"):
            yield f"{rows.count('skipped'):,} of {plural(rows.read, 'row')} could not be used."
        if rows.count("not sampled"):
            yield f"It learned from a sample. {rows}"
        if self._stale:
            yield f"Left out: {plural(self._stale, 'evaluation')} from before this folder was learned into again."
        try:
            self.run.check_prompt()
        except InputError:
            yield "The run's prompt.txt was changed by hand. The prompt here is from guidelines.txt."

    def _figures(self, evaluation: Evaluation) -> str:
        fgt, split = evaluation.methods["fgt"], "validation" if self.run.is_program else "test"
        start = f"On {plural(fgt.n, f'{split} row')}, {model_name(evaluation.model)} got {percent(fgt.accuracy)} right"
        if fgt.against_io is None:
            return f"{start} with the guidelines."
        io, p = evaluation.methods["io"], fgt.against_io.adjusted_p
        partial = any(abs((each.score or 0) - (each.accuracy or 0)) > 1e-9 for each in (fgt, io))
        return (
            f"{start} with the guidelines and {percent(io.accuracy)} with the task alone. The difference"
            f"{' in mean score, with partial credit,' if partial else ''} is {fgt.against_io.points}, "
            f"{'p < 0.001' if p < 0.001 else f'p = {p:.2g}'}."
        )


def _dissent(tested: Evaluation, evaluations: list[Evaluation]) -> Iterator[str]:
    """What a reader who stops at the headline would be wrong not to know."""
    rivals = [title_of(name) for name, test in tested.fgt_against.items() if test.verdict == "worse"]
    if rivals:
        yield f"Measurably better than the guidelines: {', '.join(rivals)}."
    count = sum(each.methods["fgt"].verdict not in (None, tested.methods["fgt"].verdict) for each in evaluations)
    if count:
        yield f"{plural(count, 'other evaluation')} of this prompt came out differently."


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
        cause, result = done.fit.note or "the model often failed to follow the whole list", done.fit.updated(note="")
        yield "By question", f"Tried {done.fit.select:,} a question, as {cause}. {result}"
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
    was_asked = run.recipe.settings.select or (run.start and run.start.select)
    return what if was_asked else f"{what} The run chose this, as the model could not use the whole list."
