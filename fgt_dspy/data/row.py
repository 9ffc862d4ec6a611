"""One labelled example, and one row that gave none."""

from pydantic import BaseModel, ConfigDict, Field


class Row(BaseModel):
    """A question with its label, as text.

    Args:
        id: The example's position in its data, from 1. Guidelines name their sources by it.
        input: The question.
        label: Its right answer.
        feedback: A person's written feedback, which takes the place of the feedback agent's.
        row: Where an editor or a spreadsheet shows it in the file.
        group: Rows that share it stay on one side of every split.

    Example:
        `Row(id=1, input="I was charged twice", label="billing", group="customer 17")`
    """

    model_config = ConfigDict(frozen=True)

    id: int
    input: str
    label: str
    feedback: str | None = None
    row: int | None = None
    group: str | None = Field(default=None, exclude_if=lambda group: group is None)


class Skipped(BaseModel):
    """A row of a file that gave no example."""

    model_config = ConfigDict(frozen=True)

    row: int
    reason: str
    lost: bool = True
    """Whether it was an example that could not be read. A total, or a row that nobody labelled, was none."""
    test: bool = False
    """Whether it is in a run's file of test rows."""
