"""What `fgt eval` prints, and `fgt grade`'s table of figures."""

from fgt_dspy.commands import output
from fgt_dspy.evaluation.results import Evaluation, Figures
from fgt_dspy.grading import figure_text, figure_title, is_per_label

_MOST_LABELS = 8
_SCORES = {"method": "Method", "accuracy": "Accuracy", "interval": "95% interval", "correct": "Right"}
_METHODS = _SCORES | {"unparsed": "Unparsed", "prompt_tokens": "Tokens", "preparation_calls": "Prep calls"}
_MODELS = {"model": "Model"} | _SCORES | {"seconds": "Seconds"}
_LAST = {"cost_per_1000": "1,000 answers", "verdict": "Against io"}
_MARKS = {"mark": "Mark", "share": "Share", "share_interval": "95% interval"}


def say_evaluation(evaluation: Evaluation) -> None:
    """Warnings, the tables, then the verdict."""
    output.warn(evaluation.warnings)
    output.say(f"Answers by {', '.join(evaluation.models or [evaluation.model])}. {evaluation.account()}")
    say_table(evaluation, (_MODELS if evaluation.models else _METHODS) | _LAST)
    figures = {name: result.figures for name, result in evaluation.methods.items() if result.figures}
    say_figures(evaluation.model if evaluation.models else "", figures)
    marks = {model: each.confidence for model, each in evaluation.models.items()}
    for model, own in (marks or {evaluation.model: evaluation.confidence}).items():
        if own:
            output.say(f"\nMarks by {model}:")
            say_table(own, _MARKS | {"accuracy": "Accuracy", "interval": "95% interval"})
            output.say(own.verdict, style="bold")
    output.say(f"\nAlways giving the commonest label gets {evaluation.majority_rate:.1%}.")
    for name, result in evaluation.methods.items():
        if len(evaluation.seeds) > 1 and not result.failure:
            output.say(f"{name} by seed: {', '.join(f'{each.accuracy:.1%}' for each in result.samples)}")
        if abs((result.score or 0) - (result.accuracy or 0)) > 1e-9:
            output.say(f"{name} has a mean score of {result.score:.3f} with partial credit. Verdicts compare scores.")
    output.say(f"\n{evaluation.choice.verdict if evaluation.choice else evaluation.verdict}", style="bold")


def say_table(result: Figures, columns: dict[str, str]) -> None:
    """These columns of a result, under these titles."""
    words = [at for at, name in enumerate(columns) if name in ("model", "method", "mark", "level", "verdict")]
    output.table(list(columns.values()), result.cells(columns), text_columns=words)


def say_figures(title: str, found: dict[str, dict[str, float | None]]) -> None:
    """A line for each figure of the kind of answer. Precision and recall share one, or for many labels get none."""
    names = list(dict.fromkeys(name for each in found.values() for name in each))
    lines = {figure_title(name): [name] for name in names if not is_per_label(name)}
    labels = [name.removeprefix("recall.") for name in names if name.startswith("recall.")]
    if len(labels) <= _MOST_LABELS:
        lines |= {f"precision, recall of {label}": [f"precision.{label}", f"recall.{label}"] for label in labels}
    rows = [
        (line, *(", ".join(figure_text(name, each.get(name)) for name in shown) for each in found.values()))
        for line, shown in lines.items()
    ]
    if rows:
        output.say()
        output.table((title, *found), rows)
