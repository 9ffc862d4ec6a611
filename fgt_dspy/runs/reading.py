"""Read a later file as a run read its own, a corrected copy of what `fgt ask --data` wrote included."""

from dataclasses import replace
from typing import TYPE_CHECKING

from fgt_dspy.data import Columns, Dataset, Source, read_examples
from fgt_dspy.data.columns import resolve
from fgt_dspy.data.dataset import read_source
from fgt_dspy.data.names import LABEL, plainest
from fgt_dspy.data.table import ANSWER_NOTES, WHY_PICKED, Record, Table, most, quoted
from fgt_dspy.grading import AnswerKind, AnswerMatch, answer_kind, extract_answer
from fgt_dspy.guidebook.confidence import without_marks
from fgt_dspy.text import fold, plural

if TYPE_CHECKING:
    from fgt_dspy.runs.examples import Examples

# The columns that `fgt ask --data` adds. One of the user's with such a name gets `CLASH` before it.
ANSWER_COLUMNS = ("question", "answer", "process", *ANSWER_NOTES)
CLASH = "input_"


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
    asked = columns or Columns()
    if earlier is None:
        return read_examples(source, asked, labelled=labelled)
    table = read_source(source, asked, earlier.columns, labelled)
    if isinstance(table, Dataset):
        return table
    if table.is_suspects and not asked.names and {"input", "label"} <= set(table.columns):
        asked = asked.overridden(input=("input",), label="label")
    # Its input is the whole text that was asked, whatever columns and options that was made from.
    like = None if table.is_suspects and asked.input else columns_of(earlier, table, asked)
    may_be_corrected = labelled and not asked.label and WHY_PICKED not in table.columns
    if may_be_corrected and table.is_answers:
        before, asked = _unanswered(table, asked, like or Columns())
        label = _label_column(table, before, asked, like, earlier)
        table, asked = _corrected(table, before, label, earlier, learning), asked.overridden(label=label)
    elif may_be_corrected and {"question", "answer"} <= set(table.columns) and like and "answer" not in like.names:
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
    rows = earlier.by_id.values()
    cells = {name: set(map(fold, table.head(name))) - {""} for name in table.columns}
    free = [name for name in table.columns if name not in asked.names and cells[name]]

    def only_holder(texts: set[str]) -> list[str]:
        holders = [name for name in free if most(cell in texts for cell in cells[name])]
        return holders if len(holders) == 1 else []

    # Several input columns were joined as `Name: value` lines.
    joined = [[name for line in row.input.split("\n") if (name := line.partition(": ")[0]) in free] for row in rows]
    fullest = max(joined, key=len, default=[])
    inputs = list(dict.fromkeys(fullest)) if all(joined) else []
    inputs = inputs if len(inputs) > 1 else only_holder({fold(row.input) for row in rows})
    free = [name for name in free if name not in inputs and not (table.is_answers and name in ANSWER_COLUMNS)]
    label = only_holder({fold(row.label) for row in rows})
    return Columns(input=tuple(inputs), label=label[0] if label else None) if inputs or label else None


def _unanswered(table: Table, asked: Columns, like: Columns) -> tuple[Table, Columns]:
    """A file of answers as it was before it was answered, and `asked` with its input where `like` lacks that."""
    theirs = [name for name in ANSWER_NOTES if name in asked.names + like.names and CLASH + name not in table.columns]
    clashes = {CLASH + name: name for name in ANSWER_COLUMNS}
    names = {name: clashes.get(name, name) for name in table.columns if name not in ANSWER_COLUMNS or name in theirs}
    # `question` is the text that was asked, so it stands in for input columns that are unknown or were deleted.
    if not asked.input and not (like.input and all(map(table.find, like.input))):
        asked = asked.overridden(input=("question",))
        names = {old: old if new == "question" else new for old, new in names.items()}
    if "question" in (asked.input or like.input) and "question" not in names.values():
        names["question"] = "question"
    records = [Record(row, {new: cells[old] for old, new in names.items()}) for row, cells in table.records]
    return replace(table, columns=tuple(names.values()), records=records), asked


def _label_column(table: Table, before: Table, asked: Columns, like: Columns | None, earlier: "Examples") -> str:
    """The run's own label column, or one that people added for their labels, or else a free name."""
    stored = like and like.label and (before.find(like.label, like.label.removeprefix(CLASH)) or like.label)
    usual = resolve(replace(before, warnings=[]), asked, labelled=False, like=like).label
    added = table.columns[table.columns.index("process") :]
    labels = {fold(row.label) for row in earlier.by_id.values()}
    for name in dict.fromkeys((stored, usual, *added)):
        if name and name in before.columns and before.has_text(name):
            # A file's own `answer` may be an agent's reply to the customer, and an added column may be comments.
            familiar = most(fold(cells[name]) in labels for _, cells in before.records if cells[name].strip())
            if name == stored or familiar or (plainest([name], LABEL) if name in added else not stored):
                return name
            if name in added:
                table.warnings.append(
                    f"Column {name!r} was not taken for labels. If it holds them, use --label-column."
                )
    return stored or ("corrected answer" if before.find("answer") else "answer")


def changed_answers(table: Table, kind: AnswerKind) -> list[bool]:
    """For each row of a file of answers, whether its `answer` is no longer the one that its `process` gives."""
    states = AnswerMatch(kind)

    def is_changed(cells: dict[str, str]) -> bool:
        """Graded, not compared, since a spreadsheet may save `0.50` as `0.5`."""
        question, answer = cells["question"], cells["answer"].strip()
        reply = without_marks(cells["process"]) if "confidence" in cells else cells["process"]
        return answer not in ("", extract_answer(reply, question, kind)) and not states(question, reply, answer).correct

    return [is_changed(cells) for _, cells in table.records]


def _corrected(table: Table, before: Table, column: str, earlier: "Examples", learning: bool) -> Table:
    """`before`, with each row's label in `column`, and less the rows that only the model has answered."""
    labelled, known = column in before.columns and before.has_text(column), earlier.by_id.values()
    kind = earlier.kind or answer_kind((row.label for row in known), (row.input for row in known))
    changed = changed_answers(table, kind)
    trusted = not labelled and not (learning and any(changed))
    settled = {row.input for row in known} if learning else set()
    kept, unchanged = [], 0
    for (row, answered), (_, cells), corrected in zip(table.records, before.records, changed, strict=True):
        answer, label = answered["answer"], cells.get(column, "")
        own_word = not corrected and not label.strip() and bool(answer.strip())
        unchanged += own_word
        if not own_word or (trusted and answered["question"] not in settled):
            kept.append(Record(row, cells | {column: answer if corrected or own_word else label}))
    warn, rows = before.warnings.append, plural(unchanged, "row")
    if any(changed):
        rest = f" Other labels come from {column!r}." if labelled else ""
        warn(f"Took the 'answer' of {plural(sum(changed), 'row')} as the label, as it was changed.{rest}")
    if unchanged and trusted:
        warn(f"In {rows} the label is the model's own answer. Make sure that it was checked.")
    elif unchanged:
        fix = "If every answer was checked, add --label-column answer."
        warn(f"Left out {rows} with no label and an answer that nobody changed. {fix}")
    return replace(before, columns=tuple(dict.fromkeys((*before.columns, column))), records=kept)
