"""Read a later file as a run read its own, a corrected copy of what `fgt ask --data` wrote included.

read_like(run.examples, "corrected.csv", learning=True).rows
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from fgt_dspy.data import Columns, Dataset, Record, Row, Source, Table, limits, read_examples, read_table
from fgt_dspy.data.columns import resolve
from fgt_dspy.data.names import LABEL, ends_with_one_of, is_one_of
from fgt_dspy.data.table import ANSWER_NOTES, quoted
from fgt_dspy.grading import AnswerKind, AnswerMatch, answer_kind, extract_answer
from fgt_dspy.guidebook.confidence import without_marks
from fgt_dspy.text import fold, plural

if TYPE_CHECKING:
    from fgt_dspy.runs.examples import Examples

ANSWER_COLUMNS = ("question", "answer", "process", *ANSWER_NOTES)
"""Those that `fgt ask --data` adds. A column of the input with one of these names gets `CLASH` before it."""
CLASH = "input_"
_ROWS_COMPARED = 200


def read_like(
    earlier: "Examples | None",
    source: Source,
    columns: Columns | None = None,
    *,
    labelled: bool = True,
    learning: bool = False,
) -> Dataset:
    """Examples from the columns that `earlier` was read from, unless `columns` names others.

    In a file of answers, an `answer` that a person changed is the row's label. With `learning`, one that nobody changed
    is not, since the model's own word would outvote the corrections.
    """
    if isinstance(source, Iterator) and not hasattr(source, "read"):
        source = list(islice(source, limits.MAX_ROWS + 1))
    rows_already = isinstance(source, list | tuple) and any(isinstance(item, Row) for item in source)
    if earlier is None or rows_already or isinstance(source, Dataset):
        return read_examples(source, columns, labelled=labelled)
    asked = columns or Columns()
    table = read_table(source, asked, like=earlier.columns)
    if table.is_suspects and not asked.names and {"input", "label"} <= set(table.columns):
        asked = asked.model_copy(update={"input": ("input",), "label": "label"})
    # Its input is the whole text that was asked, whatever columns and options that was made from.
    like = None if table.is_suspects and asked.input else columns_of(earlier, table, asked)
    if table.is_answers and not table.is_picked and labelled and not asked.label:
        before, asked = _unanswered(table, asked, like)
        label = _label_column(table, before, asked, like, _known(earlier))
        table = _corrected(table, before, label, earlier, learning)
        asked = asked.model_copy(update={"label": label})
    elif labelled and not asked.label and not table.is_picked and _has_lost_process(table, like):
        table.warnings.append(
            "If `fgt ask` wrote this file, it has lost its 'process' column, without which a corrected 'answer' cannot "
            "be told from the model's own. Put the column back or, if every answer was checked, add --label-column "
            "answer."
        )
    data = read_examples(table, asked, labelled=labelled, like=like)
    if earlier.columns is None and not asked.input and len(table.columns) > 2:
        also = f" and the label from {data.columns.label!r}" if labelled else ""
        data.warnings.append(f"The run remembers no columns. Took the input from {quoted(data.columns.input)}{also}.")
    return data


def columns_of(earlier: "Examples", table: Table, asked: Columns) -> Columns | None:
    """The run's columns. Format 1 stored none, so they are told from its rows where the table bears that out."""
    if earlier.columns:
        return earlier.columns
    rows = _known(earlier)
    cells = {name: {fold(each.cells[name]) for each in table.records[:_ROWS_COMPARED]} - {""} for name in table.columns}
    free = [name for name in table.columns if name not in asked.names and cells[name]]

    def only_holder(texts: set[str]) -> list[str]:
        holders = [name for name in free if 2 * len(cells[name] & texts) > len(cells[name])]
        return holders if len(holders) == 1 else []

    # Several input columns were joined as `Name: value` lines.
    joined = [[name for line in row.input.split("\n") if (name := line.partition(": ")[0]) in free] for row in rows]
    fullest = max(joined, key=len, default=[])
    inputs = list(dict.fromkeys(fullest)) if all(joined) else []
    inputs = inputs if len(inputs) > 1 else only_holder({fold(row.input) for row in rows})
    free = [name for name in free if name not in inputs and not (table.is_answers and name in ANSWER_COLUMNS)]
    label = only_holder({fold(row.label) for row in rows})
    return Columns(input=tuple(inputs), label=label[0] if label else None) if inputs or label else None


def _has_lost_process(table: Table, like: Columns | None) -> bool:
    """Whether it has a `question` and an `answer` that the run's own data had no use for."""
    return {"question", "answer"} <= set(table.columns) and like is not None and "answer" not in like.names


def _known(earlier: "Examples") -> list[Row]:
    return [row for _, row in earlier.splits()]


def _unanswered(table: Table, asked: Columns, like: Columns | None) -> tuple[Table, Columns]:
    """A file of answers as it was before it was answered, and `asked` with its input where `like` lacks that."""
    wanted = (*asked.names, *(like.names if like else ()))
    theirs = [name for name in ANSWER_NOTES if name in wanted and CLASH + name not in table.columns]
    names = {
        name: plain if (plain := name.removeprefix(CLASH)) in ANSWER_COLUMNS else name
        for name in table.columns
        if name not in ANSWER_COLUMNS or name in theirs
    }
    inputs = asked.input or (like.input if like else ())
    # `question` is the text that was asked, so it stands in for input columns that are unknown or were deleted.
    stands_in = not asked.input and not (inputs and all(map(table.find, inputs)))
    if stands_in or ("question" in inputs and "question" not in names.values()):
        names = {old: old if new == "question" else new for old, new in names.items()} | {"question": "question"}
        asked = asked.model_copy(update={"input": ("question",)} if stands_in else {})
    records = [Record(each.row, {new: each.cells[old] for old, new in names.items()}) for each in table.records]
    before = replace(table, columns=tuple(names.values()), records=records, warnings=list(table.warnings))
    return before, asked


def _label_column(table: Table, before: Table, asked: Columns, like: Columns | None, known: Sequence[Row]) -> str:
    """The run's own label column, or one that people added for their labels, or else a free name."""
    stored = like.label if like else None
    stored = stored and (before.find(stored) or before.find(stored.removeprefix(CLASH)) or stored)
    usual = resolve(replace(before, warnings=[]), asked, labelled=False, like=like).label
    added = [name for name in table.columns[table.columns.index("process") :] if name in before.columns]
    labels = {fold(row.label) for row in known}
    for name in filter(None, dict.fromkeys((stored, usual, *added))):
        if cells := [cell for each in before.records if (cell := fold(each.cells.get(name, "")))]:
            # A file's own `answer` may be an agent's reply to the customer, and an added column may be comments.
            familiar = 2 * sum(cell in labels for cell in cells) > len(cells)
            usually = any(is_named(name, LABEL[0] | LABEL[1]) for is_named in (is_one_of, ends_with_one_of))
            if name == stored or familiar or (usually if name in added else not stored):
                return name
            if name in added:
                before.warnings.append(
                    f"Column {name!r} was not taken for labels. If it holds them, use --label-column."
                )
    return stored or next(name for name in ("answer", "corrected answer") if not before.find(name))


def changed_answers(table: Table, kind: AnswerKind) -> list[bool]:
    """For each row of a file of answers, whether its `answer` is no longer the one that its `process` gives."""
    states = AnswerMatch(kind)

    def is_changed(question: str, reply: str, answer: str) -> bool:
        """Graded, not compared, since a spreadsheet may save `0.50` as `0.5`."""
        if "confidence" in table.columns:
            reply = without_marks(reply)
        return (
            bool(answer)
            and answer != extract_answer(reply, question, kind)
            and not states(question, reply, answer).correct
        )

    return [is_changed(cells["question"], cells["process"], cells["answer"].strip()) for _, cells in table.records]


def _corrected(table: Table, before: Table, column: str, earlier: "Examples", learning: bool) -> Table:
    """`before`, with each row's label in `column`, and less the rows that only the model has answered."""
    labelled = any(each.cells.get(column, "").strip() for each in before.records)
    known = _known(earlier)
    kind = earlier.kind or answer_kind((row.label for row in known), (row.input for row in known))
    changed = changed_answers(table, kind)
    trusted = not labelled and not (learning and any(changed))
    settled = {row.input for row in known} if learning else set()
    kept, unchanged = [], 0
    for answered, record, corrected in zip(table.records, before.records, changed, strict=True):
        answer, label = answered.cells["answer"], record.cells.get(column, "")
        own_word = not corrected and not label.strip() and bool(answer.strip())
        unchanged += own_word
        if own_word and not (trusted and answered.cells["question"] not in settled):
            continue
        kept.append(Record(record.row, record.cells | {column: answer if corrected or own_word else label}))
    warnings = before.warnings
    if any(changed):
        rest = f" Other labels come from {column!r}." if labelled else ""
        warnings.append(f"Took the 'answer' of {plural(sum(changed), 'row')} as the label, as it was changed.{rest}")
    if unchanged and trusted:
        warnings.append(
            f"In {plural(unchanged, 'row')} the label is the model's own answer. Make sure that it was checked."
        )
    elif unchanged:
        warnings.append(
            f"Left out {plural(unchanged, 'row')} with no label and an answer that nobody changed. "
            "If every answer was checked, add --label-column answer."
        )
    return replace(before, columns=tuple(dict.fromkeys((*before.columns, column))), records=kept)
