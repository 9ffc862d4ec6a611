"""The layouts that annotation and evaluation tools write, as plain columns.

flatten = find_layout(first_rows)
flat = flatten({"inputs": {"question": "Hi"}, "expectations": {"expected_response": "greeting"}})
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from fgt_dspy.data import names
from fgt_dspy.data.cells import cell_text
from fgt_dspy.data.table import Table

_ASSERTION = re.compile(
    r"(?:not-)?(?:(?:i?contains|is|context|trace|rouge|model-graded|perplexity|tool-call)(?:-[a-z0-9]+)+|i?contains"
    r"|(?:answer|conversation)-relevance|(?:llm|search|agent)-rubric|bleu|classifier|cost|equals|factuality|g-eval"
    r"|finish-reason|gleu|guardrails|javascript|latency|levenshtein|max-score|meteor|moderation|perplexity|pi|python"
    r"|regex|ruby|select-best|similar|skill-used|starts-with|webhook|word-count)(?:\([\d.]+\))?(?::.*)?"
    r"|(?:fn|eval|grade|trajectory):.*|file://.*",
    re.DOTALL,
)
_EQUALS = re.compile(r"equals(?:\([\d.]+\))?:")
_EXPECTED = re.compile(r"__ ?expected[ _]?\d*", re.IGNORECASE)
WRAPPERS = ("expectations", "outputs")
"""Where MLflow and LangSmith keep the label, beside `inputs`."""
_RECORD_NOTES = {
    "tags",
    "source",
    "source_type",
    "created_time",
    "last_update_time",
    "metadata",
    "created_at",
    "modified_at",
}
_NOT_ANSWERS = {"guidelines", "expected_facts", "expected_retrieved_context"}
_PRODIGY_NOTES = {"accept", "answer", "options", "spans", "tokens", "config", "meta", "score", "priority"}
_LABEL_STUDIO_NOTES = {"annotation_id", "annotator", "lead_time", "created_at", "updated_at", "agreement"}


class Flat(NamedTuple):
    """One row of an export, with its wrappers opened."""

    cells: dict[str, Any]
    inputs: Sequence[str] = ()
    labels: Sequence[str] = ()
    disputed: bool = False
    """Its annotators are split evenly, so a label is missing."""


Layout = Callable[[Mapping[Any, Any]], Flat]


def find_layout(rows: Sequence[Any]) -> Layout | None:
    """The function that flattens these rows, if they are one of the exports."""
    rows = [row for row in rows if isinstance(row, Mapping)]
    for shape, flatten in _LAYOUTS:
        if any(all(isinstance(row.get(key), kind) for key, kind in shape.items()) for row in rows):
            return flatten
    # New questions have no label. Beside any other column, `inputs` is an ordinary one.
    others = {str(key) for row in rows for key in row} - {"inputs", *WRAPPERS, *_RECORD_NOTES}
    wrapped = any(isinstance(row.get("inputs"), Mapping) and not row.get("outputs") for row in rows)
    return _wrapped if wrapped and all(map(names.is_bookkeeping, others)) else None


def _mapping(value: Any) -> dict[str, Any]:
    return {str(key): item for key, item in value.items()} if isinstance(value, Mapping) else {}


def _mappings(value: Any) -> list[dict[str, Any]]:
    return [_mapping(item) for item in value] if isinstance(value, list) else []


def _wrapped(row: Mapping[Any, Any]) -> Flat:
    """The keys of `inputs` are the input, and those of the first of `WRAPPERS` may be the label."""
    wrapper = next((key for key in WRAPPERS if key in row), WRAPPERS[0])
    inputs, given = _mapping(row.get("inputs")), _mapping(row.get(wrapper))
    if wrapper == "outputs" and len(given) > 1 and not any(names.is_one_of(key, names.LABEL[0]) for key in given):
        given = {wrapper: given}  # The fields of one answer.
    expected = {f"{wrapper}.{key}" if key in inputs else key: value for key, value in given.items()}
    rest = {key: value for key, value in row.items() if key not in ("inputs", wrapper, *inputs, *expected)}
    return Flat(inputs | expected | rest, list(inputs), [key for key in expected if key not in _NOT_ANSWERS])


def _prodigy(task: Mapping[Any, Any]) -> Flat:
    """`answer` is the button that was pressed. The label is what was chosen, or the yes or no to a proposed `label`."""
    cells = {
        str(key): value for key, value in task.items() if key not in _PRODIGY_NOTES and not str(key).startswith("_")
    }
    pressed = task.get("answer")
    if "label" in task and "accept" not in task and "spans" not in task:
        verdict = pressed if pressed in ("accept", "reject") else None
        return Flat(cells | {"answer": verdict}, [key for key in ("text", "label") if key in cells], ["answer"])
    # An option's id is often a number, which would tell a model nothing.
    texts = {each.get("id"): each.get("text") for each in _mappings(task.get("options")) if type(each.get("id")) is int}
    chosen = task.get("accept") if isinstance(task.get("accept"), list) else None
    if chosen is None:
        text = str(task.get("text"))
        label: Any = [
            {"text": span.get("text") or text[span.get("start") : span.get("end")], "label": span.get("label")}
            for span in _mappings(task.get("spans"))
            if type(span.get("start")) is type(span.get("end")) is int
        ]
    else:
        chosen = [texts.get(each, each) if isinstance(each, int) else each for each in chosen]
        label = chosen[0] if len(chosen) == 1 else sorted(chosen, key=str) or None
    return Flat(cells | {"label": label if pressed == "accept" else None}, (), ["label"])


def _promptfoo(row: Mapping[Any, Any]) -> Flat:
    inputs = _mapping(row.get("vars"))
    checks = [
        f"{check.get('type')}: {cell_text(check.get('value'), 'A test')}" for check in _mappings(row.get("assert"))
    ]
    check = next(filter(_EQUALS.match, checks), "llm-rubric:" if checks else "")
    return Flat(inputs | {"__expected": check}, list(inputs), ["__expected"])


def _label_studio(task: Mapping[Any, Any]) -> Flat:
    """Each question of the form is a column. Its answer is the ground truth, or else what most annotators gave."""
    done = [each for each in _mappings(task.get("annotations")) if not each.get("was_cancelled")]
    votes: dict[str, list[Any]] = defaultdict(list)
    for annotation in [each for each in done if each.get("ground_truth")] or done:
        given: dict[str, list[Any]] = defaultdict(list)
        for result in _mappings(annotation.get("result")):
            if "from_name" in result:
                given[str(result["from_name"])] += _annotated(result)
        for question, values in given.items():
            votes[question].append(values[0] if len(values) == 1 else sorted(values, key=str) or None)
    answers = {}
    for question, cast in votes.items():
        (best, most), *others = Counter(map(str, cast)).most_common(2)
        tied = others and others[0][1] == most
        answers[question] = None if tied else next(value for value in cast if str(value) == best)
    data = {f"data.{key}" if key in answers else key: value for key, value in _mapping(task.get("data")).items()}
    disputed = any(answers[question] is None and len(cast) > 1 for question, cast in votes.items())
    return Flat({"id": task.get("id")} | data | answers, (), list(answers), disputed)


def _annotated(result: Mapping[str, Any]) -> list[Any]:
    value, kind = _mapping(result.get("value")), str(result.get("type"))
    if kind == "labels":  # A span of the text.
        return [{"text": value.get("text"), "labels": value.get("labels")}]
    found = value.get("text" if kind == "textarea" else kind, value)
    items = found if isinstance(found, list) else [found]
    return [" > ".join(map(str, item)) if isinstance(item, list) else item for item in items]  # A taxonomy's paths.


_LAYOUTS: list[tuple[dict[str, type], Layout]] = [
    ({"data": Mapping, "annotations": list}, _label_studio),
    ({"data": Mapping, "predictions": list}, _label_studio),
    ({"vars": Mapping, "assert": list}, _promptfoo),
    ({"inputs": Mapping, "expectations": Mapping}, _wrapped),  # MLflow
    ({"inputs": Mapping, "outputs": Mapping}, _wrapped),  # LangSmith
    ({"answer": str, "accept": list}, _prodigy),
    ({"answer": str, "_task_hash": int, "label": str}, _prodigy),
    ({"answer": str, "_task_hash": int, "spans": list}, _prodigy),
]
"""The keys, with their types, by which each export is known."""


def tool_columns(columns: Sequence[str]) -> set[str]:
    """The columns in which promptfoo's and Label Studio's flat files keep their own notes."""
    notes = {column for column in columns if column.startswith("__")} if expected_columns(columns) else set()
    return notes | (_LABEL_STUDIO_NOTES if {"annotation_id", "annotator"} <= set(columns) else set())


def expected_columns(columns: Sequence[str]) -> list[str]:
    """promptfoo's `__expected`, `__expected1` and so on."""
    return [column for column in columns if _EXPECTED.fullmatch(column)]


def check_columns(table: Table, label: str | None) -> list[str]:
    """The columns of promptfoo checks that the label stands for. A renamed one is known by its `equals:`."""
    if not label or expected_columns([label]):
        return expected_columns(table.columns) if label else []
    stated = sum(bool(_EQUALS.match(record.cells[label].strip())) for record in table.head)
    return [label] if stated * 2 > len(table.head) else []


def expected_answer(cells: Sequence[str]) -> str | None:
    """The answer in a row's promptfoo checks: "" if it has none, and None if it has only assertions."""
    checks = [cell.strip() for cell in cells if cell.strip()]
    for check in checks:
        if equals := _EQUALS.match(check):
            return check[equals.end() :].strip()
        if not _ASSERTION.fullmatch(check):
            return check
    return None if checks else ""
