"""Decide which columns hold the input, the label, the options and written feedback.

Advice about a column in doubt must lose no row when it is followed, and put no answer in the input.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from fgt_dspy.data import layouts, names
from fgt_dspy.data.layouts import SETTING
from fgt_dspy.data.options import first_index, labels_point_to, option_columns
from fgt_dspy.data.row import Columns
from fgt_dspy.data.table import IN_MEMORY, WHY_PICKED, Table, name_key, quoted
from fgt_dspy.errors import InputError

_NOT_A_NAME = re.compile(r"\S+ \S+ \S+ \S|[.?!。？]$|^[-\d]|.{40}")


def resolve(table: Table, asked: Columns, *, labelled: bool, like: Columns | None = None) -> Columns:
    """The table's own name for each role. `like`, how an earlier file was read, fills what `asked` leaves open."""
    given = _carried(table, asked, like, labelled) if like else asked
    if not given.options and (asked.input or not given.input):
        given = _with_options(table, given, labelled)
    found = _roles(table, given, labelled, input_named=bool(asked.input))
    first: int | None = asked.index_from if found.options else None
    if found.options and found.label and labelled and first is None:
        first = first_index(table, found.options, found.label, like.index_from if like else None)
    return found.overridden(sheet=table.sheet, encoding=asked.encoding, header=asked.header, index_from=first)


def _carried(table: Table, asked: Columns, like: Columns, labelled: bool) -> Columns:
    """`asked`, with the columns of `like` that the table has."""

    def here(stored: str) -> str:
        """`fgt ask --data` writes a column that clashes with one of its own as `input_NAME`."""
        plain = stored.removeprefix("input_")
        return table.find(f"input_{plain}" if table.is_answers else None, stored, plain) or ""

    taken = {table.find(name) for name in asked.names if name != asked.group} | {""}
    inputs, options = tuple(map(here, like.input)), tuple(map(here, like.options))
    inputs = inputs if all(inputs) else ()
    label, feedback = table.find(like.label), here(like.feedback) if like.feedback else None
    # No other column of a pool may stand in for the labels that nobody has filled in yet.
    if labelled and not (label and (WHY_PICKED in table.columns or table.has_text(label))):
        label = "answer" if table.is_answers else None
    given = asked.overridden(
        input=asked.input or tuple(column for column in inputs if column not in taken),
        options=asked.options or (options if inputs and taken.isdisjoint(options) else ()),
        label=asked.label or (None if label in taken else label),
        feedback=asked.feedback or (None if feedback in taken else feedback),
        group=asked.group or table.find(like.group),
    )
    stored = {"input": like.input, "options": like.options, "label": (like.label,) if labelled and like.label else ()}
    table.warnings += [
        f"The run had its {role} in {quoted(columns)}, which this data lacks or leaves empty."
        " Looked for the usual names instead."
        for role, columns in stored.items()
        if columns and not getattr(given, role)
    ]
    return given


def _with_options(table: Table, asked: Columns, labelled: bool) -> Columns:
    """`asked` as a multiple choice, if some columns are named like options and the labels bear that out."""
    taken = (table.find(asked.label), table.find(asked.feedback))
    options = option_columns([column for column in table.columns if column not in taken])
    inputs = tuple(name for name in asked.input if table.find(name) not in options)
    # Columns named as inputs already show as `A: text`. A list named as one has no letters for a label to point to.
    if options and (inputs == asked.input or (inputs and len(options) == 1)):
        choice = asked.overridden(input=inputs, options=options)
        with suppress(InputError):
            label = _roles(replace(table, warnings=[]), choice, labelled).label
            if labels_point_to(table, options, label, by_text=not asked.input):
                return choice
    return asked


def _roles(table: Table, asked: Columns, labelled: bool, *, input_named: bool = False) -> Columns:
    def required(name: str, role: str) -> str:
        return table.require(name, role=role, flag=table.flag(role))

    def optional(name: str | None, role: str) -> str | None:
        """New questions are read with the training file's settings, though they have no labels or feedback."""
        return required(name, role) if name and labelled else table.find(name)

    label, feedback, group = (optional(getattr(asked, role), role) for role in ("label", "feedback", "group"))
    options = tuple(required(name, "option") for name in asked.options)
    inputs = tuple(dict.fromkeys(required(name, "input") for name in asked.input))
    inputs = inputs or tuple(column for column in table.inputs if column not in (label, feedback, *options))
    taken = [column for column in (*inputs, *options, label, feedback) if column]
    if twice := [column for column in taken if taken.count(column) > 1]:
        raise InputError(f"Column {twice[0]!r} is given two roles. Input, label and feedback each need their own.")
    notes = layouts.notes(table)
    if group and not names.is_one_of(group, names.INPUT[0] | names.LABEL[0]):
        notes.add(group)

    def free() -> list[str]:
        return [column for column in table.columns if column not in (*inputs, *options, *notes, label, feedback)]

    if table.header_row == 0 and not inputs and not label:
        inputs, label = _unnamed(table, names.informative(table, free()))
    candidates = [label] if label else _label_candidates(table, free(), options)
    if len(candidates) > 1 and labelled:
        raise _undecided(table, "label", candidates)
    label = candidates[0] if len(candidates) == 1 else None
    inputs = inputs or _find_inputs(table, free(), label, has_label=bool(label) or not labelled)
    feedback = feedback or _find_feedback(table, free(), inputs, label, sure=input_named or bool(table.inputs))
    if group and group == label:
        raise InputError(f"Grouped by the label {label!r}, no held-out label would be taught. Group by another column.")
    rest = [column for column in names.informative(table, free()) if name_key(column) != "feedback"]
    if labelled and not label:
        if len(rest) != 1 or table.labels is not None:
            raise _undecided(table, "label", rest if table.labels is None else [])
        label = rest.pop()
        if not table.inputs:
            confirm = f"Confirm it with {table.flag('label')}."
            table.warnings.append(f"Took {label!r}, the only other column, as the label. {confirm}")
    _check_header(table, [*inputs, *filter(None, [label])], sure=bool(asked.input or asked.label))
    if not asked.input:
        _report_unused(table, inputs, label, rest)
    return Columns(input=inputs, label=label, feedback=feedback, options=options, group=group)


def _unnamed(table: Table, columns: list[str]) -> tuple[tuple[str, ...], str | None]:
    """The input and label of a table with no header. Of two columns, the label is the one that repeats itself more."""
    if len(columns) != 2:
        return tuple(columns) if len(columns) == 1 else (), None
    first, second = (len(set(table.head(column))) for column in columns)
    text, label = columns[::-1] if first < 0.8 * second else columns
    confirm = f"Confirm them with {table.flag('input')} and {table.flag('label')}."
    table.warnings.append(f"Took {text!r} as the input and {label!r} as the label. {confirm}")
    return (text,), label


def _label_candidates(table: Table, free: list[str], options: Sequence[str]) -> list[str]:
    if checks := layouts.check_columns(table):
        return checks[:1]
    if table.labels is not None:
        marked = [column for column in free if column in table.labels or column == "assistant"]
        return names.plainest(marked, names.LABEL) or marked
    return names.plainest(free, names.OPTION_LABEL) if options else names.label_candidates(table, free)


def _find_inputs(table: Table, free: list[str], label: str | None, *, has_label: bool) -> tuple[str, ...]:
    judged = names.judged_columns(table, names.informative(table, free), label)
    free = [column for column in free if column not in (*judged, *(table.labels or ()))]
    filled = names.informative(table, free)
    # A `ticket` of serial numbers is not the text, when another column could be. A `question` may be 12-5.
    worded = [each for each in filled if names.is_one_of(each, names.INPUT[0]) or not names.is_serial(table, each)]
    worded = worded or filled
    found = names.plainest([column for column in worded if not names.named_as_answer(column)], names.INPUT)
    # An empty `ticket` is still the input, so that its rows are reported and no other column stands in for it.
    found = found or names.plainest([column for column in free if column not in filled], names.INPUT)
    if sorted(map(name_key, found)) == ["input", "instruction"]:  # Alpaca's layout.
        return (*sorted(found, key=name_key, reverse=True), *judged)
    # A list of questions with no header would lose its first one.
    if not found and has_label and not (len(table.columns) == 1 and _may_lack_header(table)):
        found = worded
    if len(found) == 1:
        return (*found, *judged)
    safe = [column for column in found if not names.gives_away(table, column, label)]
    also = "" if found or has_label else f" and the label with {table.flag('label')}"
    also += ". Name several to combine them" if len(safe) > 1 else ""
    if telling := [column for column in found if column not in safe]:
        also += f". Leave out {quoted(telling)}, which may give the answer away"
    raise _undecided(table, "input", safe, also)


def _find_feedback(table: Table, free: list[str], inputs: Sequence[str], label: str | None, sure: bool) -> str | None:
    """A `feedback` column that the input has not claimed. `sure` says that the input was named, not recognised."""
    column = next((column for column in free if name_key(column) == "feedback"), None)
    # Beside a survey's `question` and a `sentiment`, feedback is what the customer wrote.
    is_survey = names.is_one_of(label or "", {"sentiment", "rating"})
    is_plain = all(names.is_one_of(name, names.INPUTS) for name in inputs) and not is_survey
    if not column or sure or is_plain or not table.has_text(column):
        return column
    table.warnings.append(
        f"Not used: column {column!r}, which could be input or written feedback on the answers."
        f" Name it with {table.flag('input')} or {table.flag('feedback')}."
    )
    return None


def _undecided(table: Table, role: str, candidates: list[str], also: str = "") -> InputError:
    problem = f"has no column with a usual name for the {role}"
    if len(candidates) > 1:
        problem = f"has several columns that could be the {role}: {quoted(candidates)}"
    fix = f"Name it with {table.flag(role)}{also}"
    if _may_lack_header(table):  # Naming a cell of the first example as a column would lose that example.
        add = "Add --no-header, or add a header row"
        if sign := _name_as_value(table, table.columns):
            return InputError(f"{table.name} seems to have no header row: {sign}. {add}.")
        fix = f"If these are not names but the first example, the header is missing. {add}. If they are names: {fix}"
    return InputError(f"{table.name} {problem}. {table.listing} {fix}.")


def _may_lack_header(table: Table) -> bool:
    return bool(table.header_row) and not names.header_evidence(table.columns)


def _name_as_value(table: Table, columns: Sequence[str]) -> str | None:
    for column in columns:
        if again := next((row for row, cells in table.records if cells[column].strip() == column), None):
            return f"{quoted([column])} in row {table.header_row} is also a value, in row {again}"
    return None


def _check_header(table: Table, columns: list[str], *, sure: bool) -> None:
    """Warn of a first example that passes for the header: its label turns up again, or it does not read like names."""
    evidence = names.header_evidence(table.columns)
    if not table.header_row or evidence == 2:
        return
    sign, odd = _name_as_value(table, columns), list(filter(_NOT_A_NAME.search, columns))
    if odd and not sign and not (sure and evidence):
        sign = f"{quoted(odd[:1])} in row {table.header_row} does not read like a name"
    if sign:
        table.warnings.append(f"The header may be an example: {sign}. If there is no header row, add --no-header.")


def _report_unused(table: Table, inputs: Sequence[str], label: str | None, unused: list[str]) -> None:
    is_chat = "assistant" in table.columns
    if is_chat:
        for name in (name for column, name in SETTING.items() if table.inputs and column in unused):
            table.warnings.append(f"The {name}, the same in every row, is not in the input. Give it as the task.")
        unused = [column for column in unused if column not in (*SETTING, "parallel_tool_calls")]
    # An export that wraps its inputs, or `with_inputs`, has already said that the other fields are not inputs.
    if table.inputs and (table.labels is not None or (table.name == IN_MEMORY and not is_chat)):
        return
    telling = [column for column in unused if column in (table.labels or ()) or names.gives_away(table, column, label)]
    if safe := [column for column in unused if column not in telling]:
        table.warnings.append(
            f"Not used: {_columns(safe)}. The input is {quoted(inputs)}. If the model needs"
            f" more, and will have it for new questions too, name each input column with {table.flag('input')}."
        )
    if telling:
        table.warnings.append(f"Not used: {_columns(telling)}, which may give the answer away.")


def _columns(columns: Sequence[str]) -> str:
    return f"{'column' if len(columns) == 1 else 'columns'} {quoted(columns)}"
