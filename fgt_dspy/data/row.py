"""An example, a row that gave none, and where in a source the examples are."""

from typing import Any, Literal, Self

from pydantic import BaseModel, Field, field_validator


class Row(BaseModel, frozen=True):
    """A question with its label, as in `Row(id=1, input="I was charged twice", label="billing")`.

    Args:
        id: The example's position in its data, from 1. Guidelines name their sources by it.
        input, label: The question, and its right answer.
        feedback: A person's written feedback, which takes the place of the feedback agent's.
        row: Where an editor or a spreadsheet shows it in the file.
        group: Rows that share it stay on one side of every split.
    """

    id: int
    input: str
    label: str
    feedback: str | None = None
    row: int | None = None
    group: str | None = Field(default=None, exclude_if=lambda group: group is None)


class Skipped(BaseModel, frozen=True):
    """A row of a file that gave no example."""

    row: int
    reason: str
    lost: bool = True
    """Whether it was an example that could not be read. A total, or a row that nobody labelled, was none."""
    test: bool = False
    """Whether it is in a run's file of test rows."""


class Columns(BaseModel, frozen=True, extra="forbid"):
    """Where the examples are, as in `Columns(input=("subject", "body"), label="team")`. The rest go by their names.

    Args:
        input: One column, or several to combine as `Name: value` lines.
        label, feedback: The right answer, and written feedback to use in place of the feedback agent's.
        sheet: A workbook's sheet, or one of a JSON object's lists.
        options: The options of a multiple choice: a column for each, or one that holds a list.
        index_from: The number of the first option, where the label is a position.
        encoding: A text file's encoding, such as "cp1250".
        header: False if the first row is an example. The columns are then `column 1`, `column 2` and so on.
        group: Rows that share its value stay on one side of every split.
    """

    input: tuple[str, ...] = ()
    label: str | None = None
    feedback: str | None = None
    sheet: str | None = None
    options: tuple[str, ...] = ()
    index_from: Literal[0, 1] | None = None
    encoding: str | None = None
    header: bool = True
    group: str | None = Field(default=None, exclude_if=lambda group: group is None)

    @field_validator("input", "options", mode="before")
    @classmethod
    def _one_name(cls, value: Any) -> Any:
        return (value,) if isinstance(value, str) else value

    @property
    def names(self) -> list[str]:
        """Every column that has a role."""
        return [name for name in (*self.input, *self.options, self.label, self.feedback, self.group) if name]

    def overridden(self, **fields: Any) -> Self:
        """A copy with those of `fields` that are not None."""
        return self.model_copy(update={name: value for name, value in fields.items() if value is not None})
