"""What can honestly be said of the prompt as it now stands.

verdict_of(run, evaluations_of(run)).headline    # "The guidelines help"
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from fgt_dspy.evaluation import Evaluation
from fgt_dspy.report.display import model_name, percent, points
from fgt_dspy.report.figures import title_of
from fgt_dspy.runs import Run
from fgt_dspy.runs.evaluations import StoredEvaluation
from fgt_dspy.text import plural

Tone = Literal["good", "bad", "unsure"]

_HOW_TO_TEST = "To measure it: fgt eval RUN --data FILE"
_HOW_TO_TEST_A_PROGRAM = "To measure it, give runs.apply(RUN, program) to dspy.Evaluate, or compile with valset=."
_MEASURED: dict[str, tuple[Tone, str]] = {
    "better": ("good", "The guidelines help"),
    "worse": ("bad", "The guidelines make answers worse"),
    "no measurable difference": ("unsure", "No measurable difference at this sample size"),
}


class Verdict(NamedTuple):
    tone: Tone
    headline: str
    sentences: list[str]
    tested: Evaluation | None = None
    """The evaluation behind the headline, if it is of this very prompt."""


def leading(run: Run, evaluations: Sequence[StoredEvaluation]) -> StoredEvaluation | None:
    """The latest of those that say most about this prompt. Never the best: that would be picking a winner."""

    def relevance(kept: StoredEvaluation) -> tuple[bool, bool, bool, int]:
        fgt = kept.result.methods.get("fgt")
        measured = fgt is not None and fgt.failure is None
        return measured, kept.is_current(run), bool(fgt and fgt.against_io), kept.number

    return max(evaluations, key=relevance, default=None)


def verdict_of(
    run: Run, evaluations: Sequence[StoredEvaluation], others: Sequence[Run] = (), *, others_current: bool = True
) -> Verdict:
    """`others` are a compile's other predictors, and `others_current` whether they are still as they were tested."""
    kept, parts = leading(run, evaluations), (run, *others)
    has_guidelines = any(each.edited.guidelines for each in parts)
    how = _HOW_TO_TEST_A_PROGRAM if run.is_program else _HOW_TO_TEST
    fgt = kept.result.methods.get("fgt") if kept else None
    if fgt is None or fgt.failure:
        kept = fgt = None
    # Pinning a rule leaves the prompt as it was validated, and any other edit does not.
    is_edited = any(each.edited.prompt != each.guidebook.prompt for each in parts)
    validation = None if is_edited else run.guidebook.validation
    validated = [str(validation)] if validation else []
    tested = kept.result if kept and others_current and kept.is_current(run) else None
    figures = [_figures(run, kept)] if kept and tested else []

    if validation and validation.verdict in ("no better", "nothing to gain"):
        headline = "No gain" if validation.verdict == "no better" else "Nothing to gain"
        pins = ["Only the guidelines that a person pinned are in the prompt."] * has_guidelines
        return Verdict("unsure", f"{headline}: the original prompt is kept", [*validated, *pins, *figures], tested)
    if not has_guidelines:
        cause = "Every guideline was deleted by hand" if is_edited else "Learning left no guideline"
        return Verdict("unsure", "No guidelines", [f"{cause}, so the prompt is the task alone.", *figures], tested)
    if kept and not tested:
        outdated = "The guidelines were edited after they were tested, so no figure here is of the prompt below."
        sentences = [outdated, f"Before the edits: {_figures(run, kept)}", how]
        return Verdict("unsure", "Untested since it was edited", sentences)
    if fgt is None:
        untested = ["This prompt has not been measured on test rows, so nothing here shows that it helps."]
        if validation and validation.rows:
            return Verdict("unsure", "Validated, but untested on fresh rows", [*validated, how])
        return Verdict("unsure", "Untested", [*untested, *validated, how])
    if fgt.against_io is None:
        advice = "Add io (the task alone) to --methods to see whether the guidelines help."
        return Verdict("unsure", "Measured, with nothing to compare", [*figures, advice], tested)
    tone, headline = _MEASURED[fgt.against_io.verdict]
    return Verdict(tone, headline, [*figures, *_dissent(run, evaluations, fgt.against_io.verdict, tested)], tested)


def _figures(run: Run, kept: StoredEvaluation) -> str:
    fgt, model = kept.result.methods["fgt"], model_name(kept.models.model.model)
    rows = plural(fgt.n, "validation row" if run.is_program else "test row")
    start = f"On {rows}, {model} got {percent(fgt.accuracy)} right with the guidelines"
    if (test := fgt.against_io) is None:
        return f"{start}."
    io = kept.result.methods["io"]
    partial = any(abs((each.score or 0) - (each.accuracy or 0)) > 1e-9 for each in (fgt, io))
    low, high = map(points, test.interval)
    chance = "p < 0.001" if test.adjusted_p < 0.001 else f"p = {test.adjusted_p:.2g}"
    return (
        f"{start} and {percent(io.accuracy)} with the task alone. The difference"
        f"{' in mean score, with partial credit,' * partial} is {points(test.difference)} points "
        f"(95% interval {low} to {high}, {chance})."
    )


def _dissent(run: Run, evaluations: Sequence[StoredEvaluation], verdict: str, tested: Evaluation | None) -> list[str]:
    """What a reader who stops at the headline would be wrong not to know."""
    sentences = []
    rivals = [title_of(name) for name, test in tested.fgt_against.items() if test.verdict == "worse"] if tested else []
    if rivals:
        sentences.append(f"Measurably better than the guidelines: {', '.join(rivals)}.")
    results = [kept.result.methods.get("fgt") for kept in evaluations if kept.is_current(run)]
    if count := sum(1 for fgt in results if fgt and fgt.verdict not in (None, verdict)):
        sentences.append(f"{plural(count, 'other evaluation')} of this prompt came out differently: see Accuracy.")
    return sentences
