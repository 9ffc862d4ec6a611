"""What can honestly be said of the prompt as it now stands.

verdict_of([run], evaluations_of(run), Names()).headline    # "The guidelines help"
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from fgt_dspy.evaluation import Evaluation
from fgt_dspy.report.display import model_name, percent, points
from fgt_dspy.report.figures import title_of
from fgt_dspy.report.privacy import Names
from fgt_dspy.runs import Run
from fgt_dspy.runs.measurements import StoredEvaluation
from fgt_dspy.text import plural

Tone = Literal["good", "bad", "unsure"]

_HOW_TO_TEST = "To measure it on rows of your own: fgt eval RUN --data FILE"
_HOW_TO_TEST_A_PROGRAM = "To measure it, give runs.apply(RUN, program) to dspy.Evaluate, or compile with valset=."
_MEASURED: dict[str, tuple[Tone, str]] = {
    "better": ("good", "The guidelines help"),
    "worse": ("bad", "The guidelines make answers worse"),
    "no measurable difference": ("unsure", "No measurable difference at this sample size"),
    "no harm found": ("unsure", "No harm found, but untested on fresh rows"),
}


class Verdict(NamedTuple):
    tone: Tone
    headline: str
    sentences: list[str]
    tested: Evaluation | None = None
    """The evaluation behind the headline, if it is of this very prompt."""


def verdict_of(
    parts: Sequence[Run], evaluations: Sequence[StoredEvaluation], names: Names, *, others_current: bool = True
) -> Verdict:
    """`evaluations` start with the leading one. `others_current` is whether a compile's later parts are as tested."""
    run = parts[0]
    measured = [kept for kept in evaluations if "fgt" in kept.result.methods and not kept.result.methods["fgt"].failure]
    current = [kept for kept in measured if others_current and kept.is_current(run)]
    # The leading evaluation may lack the task alone. The verdict is then the next one's that has it.
    paired = next((kept for kept in current if kept.result.methods["fgt"].against_io), None)
    figures = list(dict.fromkeys(_figures(run, kept) for kept in (paired, *current[:1]) if kept))
    how = _HOW_TO_TEST_A_PROGRAM if run.is_program else _HOW_TO_TEST
    # Pinning a rule leaves the prompt as it was checked, and any other edit does not.
    is_edited = any(each.edited.prompt != each.guidebook.prompt for each in parts)
    check, validation = (None, None) if is_edited else (run.guidebook.check, run.guidebook.validation)
    if validation:
        validation = validation.model_copy(update={"unseen_labels": tuple(map(names.of, validation.unseen_labels))})
    own = [str(each) for each in (check, validation) if each]
    has_guidelines = any(each.edited.guidelines for each in parts)

    if not is_edited and any(each.guidebook.withheld for each in parts):
        kept = "So the prompt and every export are the starting ones."
        return Verdict("bad", "Not shipped: the guidelines made answers worse", [*own, kept])
    if validation and validation.verdict in ("no better", "nothing to gain"):
        headline = "No gain" if validation.verdict == "no better" else "Nothing to gain"
        return Verdict("unsure", f"{headline}: the original prompt is kept", [*own, *figures])
    if not has_guidelines:
        cause = "Every guideline was deleted by hand" if is_edited else "Learning left no guideline"
        return Verdict("unsure", "No guidelines", [f"{cause}, so the prompt is the task alone.", *figures])
    last = max(evaluations, key=lambda kept: kept.number, default=None)
    fgt = last.result.methods.get("fgt") if last and last.is_current(run) else None
    if fgt and fgt.failure and fgt.verdict == "worse":
        return Verdict(*_MEASURED["worse"], ["In the latest evaluation, no row could be answered with them.", *figures])
    if paired and (test := paired.result.methods["fgt"].against_io):
        checked = [f"When it was learned: {check}"] if check and check.source in ("set aside", "training") else []
        sentences = [*figures, *checked, *_dissent(current, test.verdict, paired.result)]
        return Verdict(*_MEASURED[test.verdict], sentences, paired.result)
    if check and check.verdict in _MEASURED:
        tone, headline = _MEASURED[check.verdict]
        if check.source == "validation" and check.verdict == "better":
            tone, headline = "unsure", "Validated, but untested on fresh rows"
        return Verdict(tone, headline, [*own, *(figures or [how])])
    if current:
        advice = "Add io (the task alone) to --methods to see whether the guidelines help."
        return Verdict("unsure", "Measured, with nothing to compare", [*figures, advice])
    if measured or (is_edited and run.guidebook.check):
        outdated = "The guidelines were edited after they were tested, so no figure here is of the prompt below."
        before = _figures(run, measured[0]) if measured else run.guidebook.check
        return Verdict("unsure", "Untested since it was edited", [outdated, f"Before the edits: {before}", how])
    if validation and validation.rows:
        return Verdict("unsure", "Validated, but untested on fresh rows", [*own, how])
    untested = "This prompt has not been measured on test rows, so nothing here shows that it helps."
    return Verdict("unsure", "Untested", [untested, *own, how])


def _figures(run: Run, kept: StoredEvaluation) -> str:
    fgt, model = kept.result.methods["fgt"], model_name(kept.models.model.model)
    rows = plural(fgt.n, "validation row" if run.is_program else "test row")
    start = f"On {rows}, {model} got {percent(fgt.accuracy)} right with the guidelines"
    test = fgt.against_io
    if test is None:
        return f"{start}."
    io = kept.result.methods["io"]
    partial = any(abs((each.score or 0) - (each.accuracy or 0)) > 1e-9 for each in (fgt, io))
    low, high = map(points, test.interval)
    chance = "p < 0.001" if test.adjusted_p < 0.001 else f"p = {test.adjusted_p:.2g}"
    return (
        f"{start} and {percent(io.accuracy)} with the task alone. The difference"
        f"{' in mean score, with partial credit,' if partial else ''} is {points(test.difference)} points "
        f"(95% interval {low} to {high}, {chance})."
    )


def _dissent(evaluations: Sequence[StoredEvaluation], verdict: str, tested: Evaluation) -> list[str]:
    """What a reader who stops at the headline would be wrong not to know."""
    sentences = []
    rivals = [title_of(name) for name, test in tested.fgt_against.items() if test.verdict == "worse"]
    if rivals:
        sentences.append(f"Measurably better than the guidelines: {', '.join(rivals)}.")
    count = sum(kept.result.methods["fgt"].verdict not in (None, verdict) for kept in evaluations)
    if count:
        sentences.append(f"{plural(count, 'other evaluation')} of this prompt came out differently: see Accuracy.")
    return sentences
