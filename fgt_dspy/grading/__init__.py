"""Find the final answer in a reply, then compare it with the label."""

# ruff: noqa: F401
# mypy: implicit-reexport
from .custom import call_metric, from_dspy_metric, load_metric
from .extract import extract_answer
from .kinds import KINDS, AnswerKind, answer_kind
from .labels import label_set
from .metrics import AnswerMatch, ExactMatch, Grade, Metric
from .scores import Marked, breakdown, compare, figure_text, figure_title, figures, is_per_label, lower_is_better
from .tally import Tally, grade_records
