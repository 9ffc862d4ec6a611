"""A run's measured figures, ready for tables and charts: accuracy by method, and cost by stage."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from fgt_dspy.evaluation import Evaluation
from fgt_dspy.grading import figure_text, figure_title, is_per_label
from fgt_dspy.lm import Totals, Usage
from fgt_dspy.report import charts
from fgt_dspy.report.display import dollars, file_name, model_name, model_names, number, percent
from fgt_dspy.report.privacy import Names, shown_warnings
from fgt_dspy.runs.measurements import StoredEvaluation
from fgt_dspy.text import shorten

_METHODS = {
    "io": "The task alone",
    "cot": "Step by step",
    "few-shot": "A few examples",
    "few-shot-cot": "Worked examples",
    "many-shot": "All training rows",
    "nearest": "Nearest examples",
    "cheat-sheet": "A cheat sheet",
    "leap": "LEAP's principles",
    "fgt": "The guidelines",
    "fgt-no-process": "With no working",
    "direct-combine": "In one merge",
    "ape": "APE's proposals",
    "prompt-agent": "PromptAgent",
    "gepa": "DSPy's GEPA",
    "mipro": "DSPy's MIPROv2",
}
_SUBJECT = re.compile(r"^[\w-]+(?=: )", re.MULTILINE)
_NAMED = re.compile(r"(?<![\w,`-])(?:io|fgt(?! (?:eval|learn|show|errors|data)))(?![\w-])")
_STAGES = {
    "solve": "answer the training rows",
    "judge": "grade answers",
    "feedback": "analyse answers",
    "guideline": "write guidelines",
    "draft": "write guidelines from pages",
    "gather": "merge guidelines",
    "audit": "read the rows against the guidelines",
    "trial": "try the draft",
    "revise": "write a revision",
    "repair": "write repairs",
    "check": "compare with the starting prompt",
    "finish": "read the rows set aside",
    "proofread": "look for personal data",
    "validate": "measure each guideline",
    "test": "answer the test rows",
    "score": "rate the tree",
}


class Results(NamedTuple):
    evaluation: Evaluation
    models: str
    metric: str
    current: bool
    """Whether it tested the prompt as it now stands."""
    warnings: list[str]
    accuracy: charts.Intervals | None
    tokens: charts.Scatter | None
    figures: list[tuple[str, list[str]]]
    """Each figure beside accuracy, such as macro-F1, with its value for each method."""
    verdict: str
    choice: str
    """Which of the compared models to use, if any were."""


def title_of(method: str) -> str:
    """A method in plain words."""
    return _METHODS.get(method, method)


def explained(text: str) -> str:
    """An evaluation's own sentences, with the methods that they name in plain words."""
    text = _SUBJECT.sub(lambda name: title_of(name[0]), text)
    return _NAMED.sub(lambda name: f"{name[0]} ({title_of(name[0]).lower()})", text)


def kind_of(method: str) -> str:
    return method if method in ("fgt", "io") else "other"


def results_of(kept: StoredEvaluation, current: bool, names: Names, *, examples: bool) -> Results:
    evaluation, estimates, points = kept.result, [], []
    for name, result in evaluation.methods.items():
        if result.accuracy is not None and result.interval:
            tokens = result.prompt_tokens or 0
            estimates.append(charts.Estimate(title_of(name), result.accuracy, result.interval, kind_of(name)))
            description = f"{title_of(name)}: {percent(result.accuracy)} with {number(tokens)} tokens"
            points.append(charts.Point(tokens, result.accuracy, title_of(name), kind_of(name), description))
    accuracy = by_tokens = None
    if estimates:
        accuracy = charts.intervals(estimates, "Accuracy, with its 95% interval", evaluation.majority_rate)
        across = charts.Axis.logarithmic("Prompt tokens a question (log scale)", [point.x for point in points])
        points.sort(key=lambda point: point.kind == "other")
        by_tokens = charts.scatter(points, across, charts.Axis.shares("Accuracy"))
    warnings = list(map(explained, shown_warnings(evaluation.warnings, examples=examples)))
    models, metric = model_names(kept.models), file_name(kept.metric)
    others, verdict = list(_other_figures(evaluation, names)), explained(evaluation.verdict)
    choice = evaluation.choice.verdict if evaluation.choice else ""
    for model in sorted(evaluation.models, key=len, reverse=True):
        choice = choice.replace(model, model_name(model))
    return Results(evaluation, models, metric, current, warnings, accuracy, by_tokens, others, verdict, choice)


def _other_figures(evaluation: Evaluation, names: Names) -> Iterator[tuple[str, list[str]]]:
    measured = [result.figures for result in evaluation.methods.values()]
    for name in dict.fromkeys(
        name for figures in measured for name in figures if name != "accuracy" and not is_per_label(name)
    ):
        field = name.removeprefix("field.")
        title = figure_title(name if field == name else f"field.{names.of(field)}")
        yield title, [figure_text(name, figures[name]) if name in figures else "–" for figures in measured]


def cost_chart(evaluation: Evaluation) -> charts.Scatter | None:
    """Each compared model's accuracy against its cost, with and without the guidelines, where it has a price."""
    points = []
    for model, each in evaluation.models.items():
        for method, result in each.methods.items():
            if result.accuracy is None or result.cost_per_1000 is None:
                continue
            name = shorten(file_name(model), 18) + (
                "" if method == "fgt" else " alone" if method == "io" else f" {method}"
            )
            figures = f"{percent(result.accuracy)} for {dollars(result.cost_per_1000)}"
            description = f"{model_name(model)}, {title_of(method).lower()}: {figures}"
            points.append(
                charts.Point(result.cost_per_1000, result.accuracy, name, kind_of(method), description, result.interval)
            )
    if not points:
        return None
    across = charts.Axis.dollars("Cost of 1,000 answers", [point.x for point in points])
    return charts.scatter(points, across, charts.Axis.shares("Accuracy"))


class Stage(NamedTuple):
    name: str
    meaning: str
    tally: Totals
    share: float
    """Of the whole cost, or of all tokens where the cost is unknown or nil."""


class Costs(NamedTuple):
    stages: list[Stage]
    total: Totals


def costs_of(usage: Usage) -> Costs:
    total, order = usage.total, {name: place for place, name in enumerate(_STAGES)}

    def weight(tally: Totals) -> float:
        return (tally.cost or 0) if total.cost else tally.input_tokens + tally.output_tokens

    # Tests are one stage: two methods with the same prompt share their calls, and one would seem to be free.
    tallies: defaultdict[str, Totals] = defaultdict(Totals)
    for name, spent in sorted(usage.stages.items()):
        tallies["test" if name.startswith("test ") else name or "other"] += spent.live + spent.cached
    stages = [
        Stage(name, _STAGES.get(name, ""), tallies[name], weight(tallies[name]) / (weight(total) or 1))
        for name in sorted(tallies, key=lambda name: order.get(name, order["validate"] + 0.5))
    ]
    return Costs(stages, total)
