"""Read labelled examples from files or memory, check them and split them.

data = read_examples("tickets.csv", Columns(input=("subject", "body"), label="team"))
train, test = split(data.rows, 0.25, seed=0)
"""

from fgt_dspy.data.checks import conflicting_twins
from fgt_dspy.data.columns import Columns
from fgt_dspy.data.copies import families, overlap
from fgt_dspy.data.dataset import Dataset, Question, Questions, read_examples, read_questions, read_table
from fgt_dspy.data.output import spreadsheet_safe, write_csv
from fgt_dspy.data.row import Row, Skipped
from fgt_dspy.data.sources import Source, read_records
from fgt_dspy.data.splits import sample, split
from fgt_dspy.data.table import Record, Table

__all__ = [
    "Columns",
    "Dataset",
    "Question",
    "Questions",
    "Record",
    "Row",
    "Skipped",
    "Source",
    "Table",
    "conflicting_twins",
    "families",
    "overlap",
    "read_examples",
    "read_questions",
    "read_records",
    "read_table",
    "sample",
    "split",
    "spreadsheet_safe",
    "write_csv",
]
