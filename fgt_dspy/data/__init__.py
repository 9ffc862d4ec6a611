"""Read labelled examples from files or memory, check them and split them.

`sources` turns bytes into a grid or into objects, whose wrappers `layouts` opens. Either fills a `Table` of text cells.
`columns` gives its columns their roles, and `dataset` builds the examples.
"""

# ruff: noqa: F401
# mypy: implicit-reexport
from fgt_dspy.data.cells import spreadsheet_safe, write_csv
from fgt_dspy.data.copies import conflicting_twins, families, overlap
from fgt_dspy.data.dataset import Dataset, Questions, read_examples, read_questions, read_table
from fgt_dspy.data.row import Columns, Row, Skipped
from fgt_dspy.data.sources import Source, read_records
from fgt_dspy.data.splits import sample, split
