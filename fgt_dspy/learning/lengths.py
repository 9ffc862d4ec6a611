"""The lengths, in tokens, that estimates assume. Only a real run can tell, and a model's thinking comes on top."""

import dspy

from fgt_dspy.data import Row
from fgt_dspy.lm.adapters import TagAdapter
from fgt_dspy.text import count_tokens

ANSWER, FEEDBACK, DRAWING, GUIDELINE = 200, 120, 180, 40
GUIDELINES_A_ROW, GUIDELINES_A_PAGE, GUIDELINES_AT_MOST = 2, 15, 25


def of_row(row: Row) -> int:
    return count_tokens(row.input) + count_tokens(row.label)


def of_signature(signature: type[dspy.Signature]) -> int:
    return count_tokens(str(TagAdapter().format(signature, [], {}).system))
