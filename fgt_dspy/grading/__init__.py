"""Find the final answer in a reply, then compare it with the label."""

from .custom import call_metric, from_dspy_metric, load_metric
from .extract import extract_answer
from .kinds import KINDS, AnswerKind, answer_kind
from .labels import label_set
from .metrics import AnswerMatch, ExactMatch, Grade, Metric
from .scores import Marked, breakdown, compare, figure_text, figure_title, figures, is_per_label, lower_is_better
from .tally import Tally, grade_records

__all__ = [
    "KINDS",
    "AnswerKind",
    "AnswerMatch",
    "ExactMatch",
    "Grade",
    "Marked",
    "Metric",
    "Tally",
    "answer_kind",
    "breakdown",
    "call_metric",
    "compare",
    "extract_answer",
    "figure_text",
    "figure_title",
    "figures",
    "from_dspy_metric",
    "grade_records",
    "is_per_label",
    "label_set",
    "load_metric",
    "lower_is_better",
]
