"""Compare what a program and its steps wrote with an example's labels, field by field."""

from collections.abc import Mapping
from typing import Any

import dspy

from fgt_dspy.guidebook.programs import is_process
from fgt_dspy.optimizer.examples import Case
from fgt_dspy.optimizer.student import Student
from fgt_dspy.optimizer.tracing import Trace
from fgt_dspy.optimizer.values import plain, show
from fgt_dspy.text import fold


def result_of(case: Case, trace: Trace) -> dict[str, Any]:
    """The program's labelled fields, if there are any. The rest may be the whole trace again, or a timing."""
    prediction = trace.prediction
    if not isinstance(prediction, dspy.Example | dict):
        return {"result": plain(prediction)}
    fields = {str(key): value for key, value in prediction.items() if not isinstance(value, dspy.History)}
    return dict(plain({key: value for key, value in fields.items() if key in case.labels} or fields))


def answer_of(case: Case, trace: Trace) -> dict[str, Any]:
    """The program's result, in the fields that make up the example's label and in their order."""
    result = result_of(case, trace)
    return {name: result[name] for name in case.expected if name in result} or result


def differing(written: Mapping[str, Any], case: Case) -> list[str]:
    """The fields that have a label and another value. Case counts, since the metric may mind it."""
    return [name for name, value in written.items() if name in case.labels and not _same(value, case.labels[name])]


def is_blameless(name: str, case: Case, trace: Trace, student: Student) -> bool:
    """Whether code alone can tell that a step did its job: all that it wrote and that could matter matches a label."""
    own = trace.steps_of(name)
    if any(step.error or differing(step.outputs, case) or not step.outputs.keys() & case.labels for step in own):
        return False
    fields = student.predictors[name].signature.output_fields
    unlabelled = [
        value
        for step in own
        for key, value in step.outputs.items()
        if key not in case.labels and not (key in fields and is_process(key, fields[key]))
    ]
    if not unlabelled:
        return True
    # The metric may have judged those, or they may have misled a later step.
    others = [step for step in trace.steps if step.name != name]
    received = fold("\n".join(show(value) for step in others for value in step.inputs.values()))
    at_fault = any(step.error or differing(step.outputs, case) for step in others)
    return at_fault and not any(fold(show(value)) in received for value in unlabelled)


def _same(value: Any, label: Any) -> bool:
    """A label read from a file is text, where the program may give a number."""
    return bool(value == label) or show(value).strip() == show(label).strip()
