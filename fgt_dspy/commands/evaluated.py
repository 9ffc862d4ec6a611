"""What `fgt eval` prints, and `fgt grade`'s table of figures."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fgt_dspy.commands import output
from fgt_dspy.grading import figure_text, figure_title, is_per_label
from fgt_dspy.statistics import dollars, interval_text
from fgt_dspy.text import plural

if TYPE_CHECKING:
    from fgt_dspy.evaluation.results import Evaluation, Marks, MethodResult

_MOST_LABELS = 12


def say_evaluation(evaluation: Evaluation) -> None:
    """Warnings, the tables, then the verdict."""
    output.warn(evaluation.warnings)
    rows = plural(len(evaluation.rows), "test row")
    if evaluation.account().read != len(evaluation.rows):
        output.say(str(evaluation.account()))
    if evaluation.models:
        _say_models(evaluation)
    else:
        _say_methods(evaluation)
    figures = {name: result.figures for name, result in evaluation.methods.items() if result.figures}
    say_figures(evaluation.model if evaluation.models else "", figures)
    marks = {model: each.confidence for model, each in evaluation.models.items()}
    for model, own in (marks or {evaluation.model: evaluation.confidence}).items():
        if own:
            _say_marks(model, own)
    output.say(f"\nAlways giving the commonest label gets {evaluation.majority_rate:.1%} of the {rows}.")
    for name, result in evaluation.methods.items():
        if len(evaluation.seeds) > 1 and not result.failure:
            output.say(f"{name} by seed: {', '.join(f'{each.accuracy:.1%}' for each in result.samples)}")
        if result.score is not None and result.accuracy is not None and abs(result.score - result.accuracy) > 1e-9:
            output.say(f"{name} has a mean score of {result.score:.3f} with partial credit. Verdicts compare scores.")
    output.say(f"\n{evaluation.choice.verdict if evaluation.choice else evaluation.verdict}", style="bold")


def _say_methods(evaluation: Evaluation) -> None:
    output.say(f"Answers by {evaluation.model}. Tokens are those sent a question; the cost is of 1,000 answers.")
    lines = []
    for name, result in evaluation.methods.items():
        counts = ("-", "-") if result.failure else (f"{round(result.unparsed, 1):g}", f"{result.prompt_tokens:,.0f}")
        lines.append(
            (name, *_scores(result), *counts, _cost(result), f"{result.preparation.calls:,}", _verdict(result))
        )
    header = ("Method", "Accuracy", "95% interval", "Right", "Unparsed", "Tokens", "Cost", "Prep calls", "Against io")
    output.table(header, lines, text_columns=(0, 8))


def _say_models(evaluation: Evaluation) -> None:
    output.say("The cost is of 1,000 answers, with prompt caching. Seconds are the median of the calls timed live.")
    lines = []
    for model, each in evaluation.models.items():
        for name, result in each.methods.items():
            seconds = "-" if each.seconds.get(name) is None else f"{each.seconds[name]:.2f}"
            lines.append((model, name, *_scores(result), _cost(result), seconds, _verdict(result)))
    header = ("Model", "Method", "Accuracy", "95% interval", "Right", "Cost", "Seconds", "Against io")
    output.table(header, lines, text_columns=(0, 1, 7))


def _scores(result: MethodResult) -> tuple[str, ...]:
    if result.interval is None:
        return "-", "-", "-"
    return f"{result.accuracy:.1%}", interval_text(result.interval), f"{round(result.correct, 1):g}/{result.n}"


def _cost(result: MethodResult) -> str:
    return "-" if result.failure else dollars(result.cost_per_1000)


def _verdict(result: MethodResult) -> str:
    if result.failure:
        return "does not fit" if "not fit" in result.failure else "failed"
    return (result.verdict or "").replace("no measurable difference", "not measurable")


def say_figures(title: str, found: dict[str, dict[str, float | None]]) -> None:
    """A line for each figure of the kind of answer. Those of many labels are left to --json."""
    names = list(dict.fromkeys(name for each in found.values() for name in each))
    many = sum(map(is_per_label, names)) > 2 * _MOST_LABELS
    lines = [
        (figure_title(name), *(figure_text(name, each.get(name)) for each in found.values()))
        for name in names
        if not (many and is_per_label(name))
    ]
    if lines:
        output.say()
        output.table((title, *found), lines)
    if many:
        output.say("--json has each label's precision and recall.")


def _say_marks(model: str, marks: Marks) -> None:
    lines = []
    for name, mark in marks.marks.items():
        accuracy = (f"{mark.accuracy:.1%}", interval_text(mark.interval)) if mark.n else ("-", "-")
        lines.append(
            (name, f"{round(mark.n, 1):g}", f"{mark.share:.1%}", interval_text(mark.share_interval), *accuracy)
        )
    output.say(f"\nMarks by {model}:")
    output.table(("Mark", "Answers", "Share", "95% interval", "Accuracy", "95% interval"), lines)
    output.say(marks.verdict, style="bold")
