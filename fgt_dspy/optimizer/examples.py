"""DSPy examples as the rows that FGT learns from.

cases = read_cases(trainset, "trainset", student)
"""

import copy
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

import dspy

from fgt_dspy.data import Row
from fgt_dspy.errors import InputError
from fgt_dspy.grading import label_set
from fgt_dspy.optimizer.student import Student
from fgt_dspy.optimizer.values import plain, show, show_fields

_FORM = 'dspy.Example(question=..., answer=...).with_inputs("question")'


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
        given = self.example.inputs().items()
        return {name: _detached(value) for name, value in given}


def _detached(value: Any) -> Any:
    if isinstance(value, dspy.History):
        return value.model_copy(update={"messages": list(value.messages)})
    return copy.copy(value) if isinstance(value, list | dict | set) else value


def read_cases(examples: Any, argument: str, student: Student) -> list[Case]:
    if not isinstance(examples, Iterable) or isinstance(examples, str | Mapping | dspy.Example):
        raise InputError(f"{argument}= takes a list of examples, each made as {_FORM}.")
    written = {
        name: field for each in student.predictors.values() for name, field in each.signature.output_fields.items()
    }
    optional = {name for name, field in written.items() if type(None) in get_args(field.annotation)}
    cases: list[Case] = []
    first_with: dict[str, dspy.Example] = {}
    for number, example in enumerate(examples, 1):
        _check(example, f"{argument}[{number - 1}]", student.input_fields())
        inputs, labels = plain(example.inputs()), plain(example.labels())
        feedback = None
        if "feedback" not in written and isinstance(labels.get("feedback"), str | None):
            feedback = (labels.pop("feedback", None) or "").strip() or None
        labels = {name: value for name, value in labels.items() if value is not None or name in optional}
        # An id or a note beside the label must not make two copies of an example look as if they disagreed.
        compared = {name: value for name, value in labels.items() if name in written} or labels
        text = "\n".join(map(show, inputs.values()))
        if not _same_inputs(first_with.setdefault(text, example), example):
            text += f"\n#{number}"  # Two large arrays print alike, and are not twins.
        row = Row(id=number, input=text, label=label_text(compared), feedback=feedback)
        cases.append(Case(example, inputs, labels, compared, row))
    return cases


def label_text(fields: Mapping[str, Any]) -> str:
    """Labels as a row holds them: a lone value, or a line for each field."""
    return show_fields(fields, 2000, bare=True)


def _check(example: Any, where: str, wanted: list[str]) -> None:
    if not isinstance(example, dspy.Example):
        raise InputError(f"{where} is a {type(example).__name__}. Make each example as {_FORM}.")
    try:
        named = example.inputs().keys()
    except ValueError:
        named = []
    if not named:
        fields = example.keys()
        raise InputError(
            f"{where} does not say which of its fields ({', '.join(fields)}) are inputs. "
            f'Mark them: example = example.with_inputs("{fields[0] if fields else "question"}").'
        )
    if wanted and not set(named) & set(wanted):  # DSPy would only warn, and send a request with no question in it.
        raise InputError(
            f"{where} has the inputs {', '.join(named)}, but the student takes {', '.join(wanted)}. "
            "Use the same names in both."
        )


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
