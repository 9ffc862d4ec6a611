"""DSPy examples, or the rows of a frame, as the rows that FGT learns from."""

import copy
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, get_args

import dspy

from fgt_dspy.data import Row, read_examples
from fgt_dspy.data.sources import is_frame, memory_rows
from fgt_dspy.errors import InputError
from fgt_dspy.grading import label_set
from fgt_dspy.optimizer.student import Student
from fgt_dspy.optimizer.values import plain, show, show_fields
from fgt_dspy.signatures import Prompts


@dataclass(frozen=True)
class Case:
    example: dspy.Example
    inputs: dict[str, Any]
    labels: dict[str, Any]
    """All that is not an input, as `plain` data. Empty where only the metric knows what is right."""
    expected: dict[str, Any]
    """The labels that make up the row's: those that some predictor writes, or else all."""
    row: Row

    def fresh_inputs(self) -> dict[str, Any]:
        """Each run gets its own containers: ReAct appends to a history that it is given."""
        return {name: _detached(value) for name, value in self.example.inputs().items()}


def _detached(value: Any) -> Any:
    if isinstance(value, dspy.History):
        return value.model_copy(update={"messages": list(value.messages)})
    return copy.copy(value) if isinstance(value, list | dict | set) else value


def read_cases(source: Any, argument: str, student: Student, group_by: str | None = None) -> list[Case]:
    """`argument` names the source in messages. Examples that share the field `group_by` stay together in any split."""
    written = student.output_fields
    optional = {name for name, field in written.items() if type(None) in get_args(field.annotation)}
    cases: list[Case] = []
    first_with: dict[str, dspy.Example] = {}
    for number, example in enumerate(_examples(source, argument, student), 1):
        where = f"{argument}[{number - 1}]"
        _check(example, where, student)
        inputs, labels = plain(example.inputs()), plain(example.labels())
        if group_by and group_by not in example:
            raise InputError(f"{where} has no field {group_by!r} for group_by=. It has: {', '.join(example.keys())}.")
        group = (inputs | labels).get(group_by)
        if group_by not in written:
            labels.pop(group_by, None)
        feedback = None
        if "feedback" not in written and isinstance(labels.get("feedback"), str | None):
            feedback = (labels.pop("feedback", None) or "").strip() or None
        labels = {name: value for name, value in labels.items() if value is not None or name in optional}
        # An id or a note beside the label must not make two copies of an example look as if they disagreed.
        compared = {name: value for name, value in labels.items() if name in written} or labels
        text = "\n".join(map(show, inputs.values()))
        if not _same_inputs(first_with.setdefault(text, example), example):
            text += f"\n#{number}"  # Two large arrays print alike, and are not twins.
        label = label_text(compared, student.prompts)
        row = Row(id=number, input=text, label=label, feedback=feedback, group=None if group is None else show(group))
        cases.append(Case(example, inputs, labels, compared, row))
    return cases


def label_text(fields: Mapping[str, Any], prompts: Prompts) -> str:
    """Labels as a row holds them: a lone value, or a line for each field."""
    return show_fields(fields, 2000, prompts, bare=True)


def _examples(source: Any, argument: str, student: Student) -> list[Any]:
    if is_frame(source):
        rows = [{name: _python(value) for name, value in row.items()} for row in memory_rows(source)[1]]
    elif isinstance(source, Iterable) and not isinstance(source, str | Mapping | dspy.Example):
        rows = list(source)
    else:
        raise InputError(f"{argument}= takes a DataFrame, as in pandas.read_csv(FILE), or a list of examples.")
    return _as_examples(rows, argument, student) if rows and all(type(row) is dict for row in rows) else rows


def _python(value: Any) -> Any:
    """A frame's value as a metric would expect it: no NumPy type, and None for a missing one."""
    if type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, float) and math.isnan(value)):
        return None
    return value.tolist() if type(value).__module__ == "numpy" else value


def _as_examples(rows: list[dict[str, Any]], argument: str, student: Student) -> list[dspy.Example]:
    """Columns are inputs by name. A student of one input also takes the columns that `fgt learn` would."""
    wanted, columns = student.input_fields, list(rows[0])
    inputs = [name for name in wanted if name in columns]
    if inputs:
        return [dspy.Example(row).with_inputs(*inputs) for row in rows]
    if len(wanted) == 1:
        found = read_examples(rows).columns
        if len(found.input) == 1 and {*found.input, found.label} <= set(columns):
            copies = {wanted[0]: found.input[0], list(student.output_fields)[-1]: str(found.label)}
            renamed = [{name: row.get(column) for name, column in copies.items()} | row for row in rows]
            return [dspy.Example(row).without(found.input[0]).with_inputs(*wanted) for row in renamed]
    named, takes = ", ".join(map(str, columns)), ", ".join(wanted)
    raise InputError(f"{argument}= has the columns {named}, but the student takes {takes}. Use the same names in both.")


def _check(example: Any, where: str, student: Student) -> None:
    wanted, named = student.input_fields, []
    with suppress(AttributeError, ValueError):  # It is no example, or has no inputs marked.
        named = example.inputs().keys()
    if not named:
        marks = ", ".join(f'"{name}"' for name in wanted)
        raise InputError(
            f"{where} does not say what its inputs are. Make it as dspy.Example(...).with_inputs({marks})."
        )
    # DSPy's own modules would only warn, and send a request with no question in it.
    if student.is_built_in and set(named).isdisjoint(wanted):
        raise InputError(f"{where} has the inputs {', '.join(named)}, but the student takes {', '.join(wanted)}.")


def _same_inputs(first: dspy.Example, second: dspy.Example) -> bool:
    try:
        return first is second or bool(first.inputs().values() == second.inputs().values())
    except (TypeError, ValueError, RuntimeError):
        return False


def class_labels(cases: Sequence[Case]) -> dict[str, str]:
    """The labels that look like classes, each with its field."""
    values: defaultdict[str, list[str]] = defaultdict(list)
    for case in cases:
        for name, value in case.labels.items():
            values[name] += [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
    return {label: name for name, texts in values.items() for label in label_set(texts)}


def stored_rows(cases: Sequence[Case]) -> tuple[Row, ...]:
    """The examples as a run folder keeps them. A label of several fields is a JSON object."""
    return tuple(case.row.model_copy(update={"label": as_text(case.expected)}) for case in cases)


def as_text(fields: Mapping[str, Any]) -> str:
    return show(next(iter(fields.values())) if len(fields) == 1 else fields or "")
