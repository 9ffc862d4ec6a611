"""Read labelled examples from files or memory, check them and split them.

`sources` turns bytes into a grid or into objects, whose wrappers `layouts` opens. Either fills a `Table` of text cells.
`columns` gives its columns their roles, and `dataset` builds the examples.
"""

from fgt_dspy.data.copies import conflicting_twins as conflicting_twins
from fgt_dspy.data.copies import families as families
from fgt_dspy.data.copies import overlap as overlap
from fgt_dspy.data.dataset import Dataset as Dataset
from fgt_dspy.data.dataset import Questions as Questions
from fgt_dspy.data.dataset import read_examples as read_examples
from fgt_dspy.data.dataset import read_questions as read_questions
from fgt_dspy.data.dataset import read_table as read_table
from fgt_dspy.data.output import spreadsheet_safe as spreadsheet_safe
from fgt_dspy.data.output import write_csv as write_csv
from fgt_dspy.data.row import Columns as Columns
from fgt_dspy.data.row import Row as Row
from fgt_dspy.data.row import Skipped as Skipped
from fgt_dspy.data.sources import Source as Source
from fgt_dspy.data.sources import read_records as read_records
from fgt_dspy.data.splits import sample as sample
from fgt_dspy.data.splits import split as split
