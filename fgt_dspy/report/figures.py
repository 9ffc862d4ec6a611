"""A run's measured figures, ready for tables and charts: accuracy by method, and cost by stage."""

import re
from collections import defaultdict
from collections.abc import Iterator

from fgt_dspy.grading import figure_text, figure_title, is_per_label
from fgt_dspy.lm import Totals, Usage
from fgt_dspy.report import charts
from fgt_dspy.report.display import Privacy, dollars, file_name, model_name, number, percent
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
_STAGES = {"solve": "answer the training rows", "trial": "try the draft", "finish": "read the rows set aside"}
"""Those whose names do not say what they do."""


def title_of(method: str) -> str:
    return _METHODS.get(method, method)


class Results:
    """One evaluation. `current` is whether it tested the prompt as it now stands."""

    def __init__(self, kept: StoredEvaluation, current: bool, privacy: Privacy) -> None:
        self.evaluation, self.metric, self.current, self._privacy = kept.result, kept.metric, current, privacy
        self.warnings = list(map(_explained, privacy.warnings(kept.result.warnings)))
        self.verdict = _explained(kept.result.verdict)
        self.choice = kept.result.choice.verdict if kept.result.choice else ""
        for model in sorted(kept.result.models, key=len, reverse=True):
            self.choice = self.choice.replace(model, model_name(model))
        points = []
        for name, result in kept.result.methods.items():
            if result.accuracy is not None:
                tokens, title = result.prompt_tokens or 0, title_of(name)
                about = f"{title}: {percent(result.accuracy)} with {number(tokens)} tokens"
                points.append(charts.Point(title, name, result.accuracy, result.interval, tokens, about))
        self.by_method = charts.intervals(points, "Accuracy, with its 95% interval")
        self.by_tokens = charts.scatter([each._replace(interval=None) for each in points], "Prompt tokens a question")
        self.by_cost = charts.scatter(list(self._priced()), "Cost of 1,000 answers", "$")

    def figures(self) -> Iterator[tuple[str, list[str]]]:
        """Each figure beside accuracy, such as macro-F1, with its value for each method."""
        measured = [result.figures for result in self.evaluation.methods.values()]
        for name in dict.fromkeys(name for figures in measured for name in figures if not is_per_label(name)):
            field = name.removeprefix("field.")
            title = figure_title(name if field == name else f"field.{self._privacy.name(field)}")
            yield title, [figure_text(name, figures[name]) if name in figures else "–" for figures in measured]

    def _priced(self) -> Iterator[charts.Point]:
        for model, each in self.evaluation.models.items():
            for method, result in each.methods.items():
                accuracy, cost = result.accuracy, result.cost_per_1000
                if accuracy is not None and cost is not None:
                    name = shorten(file_name(model), 18) + {"fgt": "", "io": " alone"}.get(method, f" {method}")
                    about = f"{model_name(model)}, {title_of(method).lower()}: {percent(accuracy)} for {dollars(cost)}"
                    yield charts.Point(name, method, accuracy, result.interval, cost, about)


def _explained(text: str) -> str:
    """An evaluation's own sentences, with the methods that they name in plain words."""
    text = _SUBJECT.sub(lambda name: title_of(name[0]), text)
    return _NAMED.sub(lambda name: f"{name[0]} ({title_of(name[0]).lower()})", text)


def costs_of(usage: Usage) -> tuple[list[tuple[str, str, Totals, float]], Totals]:
    """Each stage with its meaning, its totals and its share of the cost, or of the tokens if there is no cost."""
    # Tests are one stage: two methods with the same prompt share their calls, and one would seem to be free.
    stages = defaultdict[str, Totals](Totals)
    for name, spent in sorted(usage.stages.items()):
        stages["test" if name.startswith("test ") else name or "other"] += spent.live + spent.cached

    def weight(totals: Totals) -> float:
        return (totals.cost or 0) if usage.total.cost else totals.input_tokens + totals.output_tokens

    shares = {name: weight(totals) / (weight(usage.total) or 1) for name, totals in stages.items()}
    costliest = sorted(stages, key=lambda name: -shares[name])
    return [(name, _STAGES.get(name, ""), stages[name], shares[name]) for name in costliest], usage.total
