"""What to tell the user when columns are in doubt. Following it must lose no row, and put no answer in the input.

raise undecided(table, "label", ["team", "category"])
"""

import re
from collections.abc import Sequence

from fgt_dspy.data import names
from fgt_dspy.data.chat import SETTING
from fgt_dspy.data.leaks import gives_away
from fgt_dspy.data.table import Table, quoted
from fgt_dspy.errors import InputError

_NOT_A_NAME = re.compile(r"\S+ \S+ \S+ \S|[.?!。？]$|^[-\d]|.{40}")


class UndecidedLabelError(InputError):
    """Several columns could be the label. At a terminal, the user is asked which."""

    def __init__(self, message: str, candidates: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.candidates = candidates


def undecided(
    table: Table, role: str, candidates: list[str], *, also_label: bool = False, telling: Sequence[str] = ()
) -> InputError:
    problem = f"has no column with a usual name for the {role}"
    if len(candidates) > 1:
        problem = f"has several columns that could be the {role}: {quoted(candidates)}"
    fix = f"Name it with {flag_for(table, role)}"
    if also_label:
        fix += f" and the label with {flag_for(table, 'label')}"
    if role == "input" and len(candidates) > 1:
        fix += ". Name several to combine them"
    if telling:
        fix += f". Leave out {quoted(telling)}, which may give the answer away"
    if table.header_row and not names.header_evidence(table.columns, ()):
        add = "Add --no-header, or add a header row"
        # Naming a cell of the first example as a column would lose that example.
        if again := _name_as_value(table, table.columns):
            return InputError(f"{table.name} seems to have no header row: {again}. {add}.")
        fix = f"If these are not names but the first example, the header is missing. {add}. If they are names: {fix}"
    message = f"{table.name} {problem}. {table.listing} {fix}."
    return UndecidedLabelError(message, candidates) if role == "label" and candidates else InputError(message)


def _name_as_value(table: Table, columns: Sequence[str]) -> str | None:
    for column in columns:
        if again := next((record.row for record in table.records if record.cells[column].strip() == column), None):
            return f"{quoted([column])} in row {table.header_row} is also a value, in row {again}"
    return None


def check_header(table: Table, inputs: Sequence[str], label: str | None, *, sure: bool) -> None:
    """Warn of a first example that passes for the header: its label turns up again, or it does not read like names."""
    if not table.header_row:
        return
    columns, evidence = [*inputs, *filter(None, [label])], names.header_evidence(table.columns, ())
    sign = _name_as_value(table, columns) if evidence < 2 else None
    if (
        not sign
        and evidence < (1 if sure else 2)
        and (odd := [column for column in columns if _NOT_A_NAME.search(column)])
    ):
        sign = f"{quoted(odd[:1])} in row {table.header_row} does not read like a name"
    if sign:
        table.warnings.append(f"The header may be an example: {sign}. If there is no header row, add --no-header.")


def report_unused(table: Table, inputs: Sequence[str], label: str | None, unused: list[str]) -> None:
    for column, name in SETTING.items():
        if table.inputs and "assistant" in table.columns and column in unused:
            table.warnings.append(f"The {name}, the same in every row, is not in the input. Give it as the task.")
    if "assistant" in table.columns:
        unused = [column for column in unused if column not in (*SETTING, "parallel_tool_calls")]
    # `with_inputs` has already said that an example's other fields are not inputs.
    if table.inputs and table.in_memory and "assistant" not in table.columns:
        return
    if table.inputs and table.labels is not None:  # So has an export that wraps its inputs.
        return
    telling = [column for column in unused if column in (table.labels or ()) or gives_away(table, column, label)]
    if safe := [column for column in unused if column not in telling]:
        table.warnings.append(
            f"Not used: {_columns(safe)}. The input is {quoted(inputs)}. If the model needs"
            f" more, and will have it for new questions too, name each input column with {flag_for(table, 'input')}."
        )
    if telling:
        table.warnings.append(f"Not used: {_columns(telling)}, which may give the answer away.")


def _columns(columns: Sequence[str]) -> str:
    return f"{'column' if len(columns) == 1 else 'columns'} {quoted(columns)}"


def flag_for(table: Table, role: str) -> str:
    if role == "group":
        return 'group_by="NAME"' if table.in_memory else "--group-by NAME"
    python = {"input": 'input=("NAME", ...)', "option": 'options=("NAME", ...)'}.get(role, f'{role}="NAME"')
    return f"Columns({python}) (--{role}-column on the command line)" if table.in_memory else f"--{role}-column NAME"
