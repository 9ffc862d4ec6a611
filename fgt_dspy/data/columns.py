"""Decide which columns hold the input, the label and written feedback.

columns = resolve(read_records("tickets.csv"), Columns(label="team"), labelled=True)
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator

from fgt_dspy.data import exports, names
from fgt_dspy.data.advice import check_header, flag_for, report_unused, undecided
from fgt_dspy.data.judges import judged_columns, rivals
from fgt_dspy.data.leaks import gives_away, named_as_answer
from fgt_dspy.data.options import first_index, labels_point_to, option_columns
from fgt_dspy.data.table import ANSWER_NOTES, SUSPECT_NOTES, WHY_PICKED, Table, quoted
from fgt_dspy.errors import InputError

_SERIAL = re.compile(r"[A-Za-z]{0,8}[-#_]?\d[\d\-/:.TZ+ ]*")


class Columns(BaseModel):
    """Where the examples are. Whatever is left unset is recognised by its name.

    Args:
        input: One column, or several to combine as `Name: value` lines.
        label: The right answer.
        feedback: Written feedback, which takes the place of the feedback agent's.
        sheet: A workbook's sheet, or one of a JSON object's lists.
        options: The options of a multiple choice: a column for each, or one that holds a list.
        index_from: The number of the first option, where the label is a position.
        encoding: A text file's encoding, such as "cp1250".
        header: False if the first row is an example. The columns are then `column 1`, `column 2` and so on.
        group: Rows that share its value stay on one side of every split.

    Example:
        `Columns(input=("subject", "body"), label="team", group="customer")`
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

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

    def overridden(self, **fields: str | None) -> Self:
        """A copy with those of `fields` that are given."""
        return self.model_copy(update={name: value for name, value in fields.items() if value})


def resolve(table: Table, asked: Columns, *, labelled: bool, like: Columns | None = None) -> Columns:
    """The table's own name for each role. Guesses and unused columns are added to its warnings.

    `like` is how an earlier file was read, and fills what `asked` leaves open.
    """
    given = _carried(table, asked, like, labelled=labelled) if like else asked
    found = None
    if not given.options and not (like and given.input and not asked.input):
        found = _with_options(table, given, labelled=labelled, sure=bool(asked.input))
    found = found or _roles(table, given, labelled=labelled, sure=bool(asked.input))
    first: int | None = asked.index_from
    if found.options and found.label and labelled and first is None:
        flag = "Columns(index_from=0) or 1" if table.in_memory else "--index-from 0 or --index-from 1"
        first = first_index(table, found.options, found.label, like.index_from if like else None, flag)
    about = {"sheet": table.sheet, "encoding": asked.encoding, "header": asked.header}
    return found.model_copy(update=about | {"index_from": first if found.options else None})


def _carried(table: Table, asked: Columns, like: Columns, *, labelled: bool) -> Columns:
    """`asked`, with the columns of `like` that the table has."""

    def here(wanted: Sequence[str]) -> tuple[str, ...]:
        # `fgt ask --data` writes a column that clashes with one of its own as `input_NAME`.
        plain = [name.removeprefix("input_") for name in wanted]
        found = [
            (table.is_answers and table.find(f"input_{name}")) or table.find(stored, name)
            for stored, name in zip(wanted, plain, strict=True)
        ]
        return tuple(filter(None, found)) if all(found) else ()

    taken = {table.find(name) for name in asked.names if name != asked.group}
    inputs, options, feedback = here(like.input), here(like.options), here([like.feedback] if like.feedback else [])
    label = table.find(like.label) if like.label else None
    # No other column of a pool may stand in for the labels that nobody has filled in yet.
    if labelled and not (label and (table.is_picked or any(record.cells[label].strip() for record in table.records))):
        label = "answer" if table.is_answers else None
    carried = {
        "input": asked.input or tuple(column for column in inputs if column not in taken),
        "options": asked.options or (options if inputs and not taken & set(options) else ()),
        "label": asked.label or (None if label in taken else label),
        "feedback": asked.feedback or next((column for column in feedback if column not in taken), None),
        "group": asked.group or (table.find(like.group) if like.group else None),
    }
    for role, stored in (("input", like.input), ("options", like.options), ("label", [like.label] if labelled else [])):
        if not carried[role] and any(stored):
            table.warnings.append(
                f"The run had its {role} in {quoted([str(name) for name in stored])}, which this data lacks or leaves"
                " empty. Looked for the usual names instead."
            )
    return asked.model_copy(update=carried)


def _with_options(table: Table, asked: Columns, *, labelled: bool, sure: bool) -> Columns | None:
    """The roles of a multiple choice, if some columns are named like options and the labels bear that out."""
    taken = {table.find(name) for name in (asked.label, asked.feedback) if name}
    options = option_columns([column for column in table.columns if column not in taken])
    inputs = tuple(name for name in asked.input if table.find(name) not in options)
    # Columns named as inputs already show as `A: text`. A list named as one has no letters for a label to point to.
    if not options or (inputs != asked.input and (len(options) > 1 or not inputs)):
        return None
    trial = replace(table, warnings=[])
    with suppress(InputError):
        found = _roles(
            trial, asked.model_copy(update={"input": inputs, "options": options}), labelled=labelled, sure=sure
        )
        if labels_point_to(table, options, found.label, by_text=not asked.input):
            table.warnings += trial.warnings
            return found
    return None


def _roles(table: Table, asked: Columns, *, labelled: bool, sure: bool) -> Columns:
    """`sure` says that the user named the input."""

    def given(name: str, role: str) -> str:
        return table.require(name, role=role, flag=flag_for(table, role))

    def optional(name: str | None, role: str) -> str | None:
        """New questions are read with the training file's settings, though they have no labels or feedback."""
        return None if not name else given(name, role) if labelled else table.find(name)

    label, feedback = optional(asked.label, "label"), optional(asked.feedback, "feedback")
    group = optional(asked.group, "group")
    options = tuple(given(name, "option") for name in asked.options)
    inputs = tuple(dict.fromkeys(given(name, "input") for name in asked.input))
    inputs = inputs or tuple(column for column in table.inputs if column not in (label, feedback, *options))
    taken = [column for column in (*inputs, *options, label, feedback) if column]
    if twice := [column for column in taken if taken.count(column) > 1]:
        raise InputError(f"Column {twice[0]!r} is given two roles. Input, label and feedback each need their own.")
    notes = {*exports.tool_columns(table.columns), WHY_PICKED}
    if table.is_suspects:
        notes.update((*SUSPECT_NOTES, "guideline", "guideline_id"))
    if table.is_answers:
        notes.update(ANSWER_NOTES)

    def free() -> list[str]:
        return [column for column in table.columns if column not in (*inputs, *options, *notes, label, feedback)]

    if group and not names.is_one_of(group, names.INPUT[0] | names.LABEL[0]):
        notes.add(group)
    if table.header_row == 0 and not inputs and not label:
        inputs, label = _unnamed(table, _informative(table, free()))
    label = label or _find_label(table, free(), has_options=bool(options), required=labelled)
    if not inputs:
        judged = judged_columns(table, _informative(table, free()), label)
        others = [column for column in free() if column not in judged]
        inputs = (*_find_inputs(table, others, label, has_label=bool(label) or not labelled), *judged)
    feedback = feedback or _find_feedback(table, free(), inputs, label, sure=sure or bool(table.inputs))
    if group and group == label:
        raise InputError(f"Grouped by the label {label!r}, no held-out label would be taught. Group by another column.")
    rest = [column for column in _informative(table, free()) if names.name_key(column) != "feedback"]
    if labelled and not label:
        label = _only(table, "label", rest, required=True) if table.labels is None else None
        if not label:
            raise undecided(table, "label", [])
        if not table.inputs:
            table.warnings.append(
                f"Took {label!r}, the only other column, as the label. Confirm it with {flag_for(table, 'label')}."
            )
    check_header(table, inputs, label, sure=bool(asked.input or asked.label))

    if not asked.input:
        report_unused(table, inputs, label, [column for column in rest if column != label])
    return Columns(input=inputs, label=label, feedback=feedback, options=options, group=group)


def _unnamed(table: Table, columns: list[str]) -> tuple[tuple[str, ...], str | None]:
    """The input and label of a table with no header. Of two columns, the label is the one that repeats itself more."""
    if len(columns) != 2:
        return tuple(columns) if len(columns) == 1 else (), None
    first, second = (len({record.cells[column] for record in table.head}) for column in columns)
    text, label = columns[::-1] if first < 0.8 * second else columns
    table.warnings.append(
        f"Took {text!r} as the input and {label!r} as the label."
        f" Confirm them with {flag_for(table, 'input')} and {flag_for(table, 'label')}."
    )
    return (text,), label


def _find_label(table: Table, free: list[str], *, has_options: bool, required: bool) -> str | None:
    if checks := exports.expected_columns(table.columns):
        return checks[0]
    if table.labels is not None:
        marked = [column for column in free if column in table.labels or column == "assistant"]
        return _only(table, "label", _usual(marked, names.LABEL) or marked, required=required)
    tiers = (names.LABEL[0], names.OPTION_LABEL | {"solution"}) if has_options else names.LABEL
    usual = _usual(free, tiers)
    if usual and not has_options and all(names.is_named(column, names.REPLY) for column in usual):
        usual += rivals(table, usual[0], _informative(table, [column for column in free if column not in usual]))
    verdicts = [column for column in usual if names.is_named(column, names.VERDICT)]
    if len(verdicts) == 1 and all(names.is_named(column, names.VERDICT | {"response", "reply"}) for column in usual):
        return verdicts[0]
    return _only(table, "label", usual, required=required)


def _find_inputs(table: Table, free: list[str], label: str | None, *, has_label: bool) -> tuple[str, ...]:
    free = [column for column in free if column not in (table.labels or ())]
    candidates = _informative(table, free)
    # A `ticket` of serial numbers is not the text, when another column could be. A `question` may be 12-5.
    worded = [
        column
        for column in candidates
        if names.is_one_of(column, names.INPUT[0]) or not _all_match(table, column, _SERIAL)
    ] or candidates
    # An empty `ticket` is still the input, so that its rows are reported and no other column stands in for it.
    plain = [column for column in worded if not named_as_answer(column)]
    usual = _usual(plain, names.INPUT) or _usual([column for column in free if column not in candidates], names.INPUT)
    if sorted(map(names.name_key, usual)) == ["input", "instruction"]:  # Alpaca's layout.
        return tuple(sorted(usual, key=names.name_key, reverse=True))
    # A list of questions with no header would lose its first one.
    headerless = bool(table.header_row) and len(table.columns) == 1 and not names.header_evidence(table.columns, ())
    found = usual or (worded if has_label and not headerless else [])
    if len(found) > 1 and (safe := [column for column in found if not gives_away(table, column, label)]) != found:
        raise undecided(table, "input", safe, telling=[column for column in found if column not in safe])
    column = _only(table, "input", found, required=True)
    if not column:
        raise undecided(table, "input", [], also_label=not has_label)
    return (column,)


def _find_feedback(
    table: Table, free: list[str], inputs: Sequence[str], label: str | None, *, sure: bool
) -> str | None:
    """A `feedback` column that the input has not claimed. `sure` says that the input was named, not recognised."""
    column = next((column for column in free if names.name_key(column) == "feedback"), None)
    # Beside a survey's `question` and a `sentiment`, feedback is what the customer wrote.
    doubtful = names.is_one_of(label or "", {"sentiment", "rating"}) or not all(
        names.is_one_of(name, names.INPUT[0] | names.INPUT[1]) for name in inputs
    )
    if column and doubtful and not sure and _informative(table, [column]):
        table.warnings.append(
            f"Not used: column {column!r}, which could be input or written feedback on the answers."
            f" Name it with {flag_for(table, 'input')} or {flag_for(table, 'feedback')}."
        )
        return None
    return column


def _usual(columns: Sequence[str], tiers: tuple[set[str], set[str]]) -> list[str]:
    """The columns with the plainest names for a role."""
    return (
        [column for column in columns if names.is_one_of(column, tiers[0])]
        or [column for column in columns if names.is_one_of(column, tiers[1])]
        or [column for column in columns if names.ends_with_one_of(column, tiers[0] | tiers[1])]
    )


def _informative(table: Table, columns: Sequence[str]) -> list[str]:
    """Those that are neither empty nor ids."""
    return [
        column
        for column in columns
        if not names.is_bookkeeping(column)
        and any(record.cells[column].strip() for record in table.records)
        and not (column == "column 1" and _all_match(table, column, _SERIAL))
    ]


def _all_match(table: Table, column: str, pattern: re.Pattern[str]) -> bool:
    return all(pattern.fullmatch(cell) for record in table.records if (cell := record.cells[column].strip()))


def _only(table: Table, role: str, candidates: list[str], *, required: bool) -> str | None:
    if len(candidates) > 1 and required:
        raise undecided(table, role, candidates)
    return candidates[0] if len(candidates) == 1 else None
