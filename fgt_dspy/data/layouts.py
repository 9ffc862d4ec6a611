"""The layouts that annotation tools, evaluation tools and chat transcripts come in, as plain columns."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from fgt_dspy.data import names
from fgt_dspy.data.cells import cell_text, structure
from fgt_dspy.data.table import ANSWER_NOTES, SUSPECT_NOTES, WHY_PICKED, Table, most, name_key

WRAPPERS = ("expectations", "outputs")  # Where MLflow and LangSmith keep the label, beside `inputs`.
_WRAPPED_NOTES = {"tags", "source", "source_type", "metadata"}
_WRAPPED_TIMES = {"created_time", "last_update_time", "created_at", "modified_at"}
_NOT_ANSWERS = {"guidelines", "expected_facts", "expected_retrieved_context"}
_PRODIGY_NOTES = {"accept", "answer", "options", "spans", "tokens", "config", "meta", "score", "priority"}
_LABEL_STUDIO_NOTES = {"annotation_id", "annotator", "lead_time", "created_at", "updated_at", "agreement"}
_EXPECTED = re.compile(r"__ ?expected[ _]?\d*", re.IGNORECASE)
_EQUALS = re.compile(r"equals(?:\([\d.]+\))?:")
_ASSERTION = re.compile(
    r"(?s)(?:not-)?(?:(?:i?contains|is|context|trace|rouge|model-graded|perplexity|tool-call)(?:-[a-z0-9]+)+|i?contains"
    r"|(?:answer|conversation)-relevance|(?:llm|search|agent)-rubric|bleu|classifier|cost|equals|factuality|g-eval"
    r"|finish-reason|gleu|guardrails|javascript|latency|levenshtein|max-score|meteor|moderation|perplexity|pi|python"
    r"|regex|ruby|select-best|similar|skill-used|starts-with|webhook|word-count)(?:\([\d.]+\))?(?::.*)?"
    r"|(?:fn|eval|grade|trajectory):.*|file://.*"
)
_DISPUTED = "The annotators of {rows} are split evenly. Mark one as ground truth."
_MEDIA = "Only text is read: left out the images or other attachments of {rows}."
SETTING = {"system": "system message", "tools": "list of tools"}  # What sets a chat up, as messages call it.
_ROLES = {"human": "user", "gpt": "assistant", "model": "assistant", "ai": "assistant", "developer": "system"}
_CHAT_KEYS = {"messages", "conversation", "conversations", "input", "prompt"}
_CALL_KEYS = {"id", "call_id", "index", "type", "name", "arguments", "args", "input"}


@dataclass
class Flat:
    """One row with its wrappers opened, and the keys that it marks as inputs and labels."""

    cells: dict[str, Any]
    inputs: list[str] = field(default_factory=list)
    labels: Sequence[str] = ()
    warnings: tuple[str, ...] = ()


Layout = Callable[[dict[str, Any]], Flat]


def flatten(item: Any, layout: Layout | None, wanted: Sequence[str], where: str) -> Flat:
    """A row with its layout and any chat opened. A dotted name in `wanted`, such as `request.text`, becomes a cell."""
    row = {"input": item} if isinstance(item, str) else dict(item.items())
    flat = layout(row) if layout else Flat(row)
    # A wrapper that is asked for by name stays whole.
    flat.cells |= {key: row[key] for key in row if key in wanted and key not in flat.cells}
    marked = getattr(item, "_input_keys", None) or ()  # Set by dspy.Example.with_inputs.
    flat.inputs[:0] = [key for key in row if key in marked]
    nested = {path: value for path in wanted if "." in path and (value := _follow(row, path)) is not None}
    if key := chat_key(flat.cells):
        _open_chat(flat, key, where)
    flat.cells |= nested
    return flat


def _follow(value: Any, path: str) -> Any:
    for step in path.split("."):
        if isinstance(value, list):
            value = {str(index): item for index, item in enumerate(value)}
        value = value.get(step) if isinstance(value, Mapping) else None
    return value


def _mapping(value: Any) -> dict[str, Any]:
    return {str(key): item for key, item in value.items()} if isinstance(value, Mapping) else {}


def _mappings(value: Any) -> list[dict[str, Any]]:
    return [_mapping(item) for item in value] if isinstance(value, list) else []


def _one_or_sorted(chosen: list[Any]) -> Any:
    return chosen[0] if len(chosen) == 1 else sorted(chosen, key=str) or None


def _wrapped(row: dict[str, Any]) -> Flat:
    """The keys of `inputs` are the input, and those of the first of `WRAPPERS` may be the label."""
    wrapper = next((key for key in WRAPPERS if key in row), WRAPPERS[0])
    inputs, given = _mapping(row.get("inputs")), _mapping(row.get(wrapper))
    if wrapper == "outputs" and len(given) > 1 and not any(names.is_one_of(key, names.LABEL[0]) for key in given):
        given = {wrapper: given}  # The fields of one answer.
    expected = {f"{wrapper}.{key}" if key in inputs else key: value for key, value in given.items()}
    rest = {key: value for key, value in row.items() if key not in ("inputs", wrapper, *inputs, *expected)}
    return Flat(inputs | expected | rest, list(inputs), [key for key in expected if key not in _NOT_ANSWERS])


def _prodigy(task: dict[str, Any]) -> Flat:
    """`answer` is the button that was pressed. The label is what was chosen, or the yes or no to a proposed `label`."""
    cells = {key: value for key, value in _mapping(task).items() if key not in _PRODIGY_NOTES and key[:1] != "_"}
    pressed = task.get("answer")
    if "label" in task and "accept" not in task and "spans" not in task:
        verdict = pressed if pressed in ("accept", "reject") else None
        return Flat(cells | {"answer": verdict}, [key for key in ("text", "label") if key in cells], ["answer"])
    if isinstance(task.get("accept"), list):  # An option's id is often a number, which would tell a model nothing.
        texts = {each["id"]: each.get("text") for each in _mappings(task.get("options")) if type(each.get("id")) is int}
        label = _one_or_sorted([texts.get(each, each) if isinstance(each, int) else each for each in task["accept"]])
    else:
        label = [
            {"text": span.get("text") or str(task.get("text"))[span["start"] : span["end"]], "label": span.get("label")}
            for span in _mappings(task.get("spans"))
            if type(span.get("start")) is type(span.get("end")) is int
        ]
    return Flat(cells | {"label": label if pressed == "accept" else None}, labels=["label"])


def _promptfoo(row: dict[str, Any]) -> Flat:
    inputs = _mapping(row.get("vars"))
    checks = [f"{each.get('type')}: {cell_text(each.get('value'), 'A test')}" for each in _mappings(row.get("assert"))]
    check = next(filter(_EQUALS.match, checks), "llm-rubric:" if checks else "")
    return Flat(inputs | {"__expected": check}, list(inputs), ["__expected"])


def _label_studio(task: dict[str, Any]) -> Flat:
    """Each question of the form is a column. Its answer is the ground truth, or else what most annotators gave."""
    done = [each for each in _mappings(task.get("annotations")) if not each.get("was_cancelled")]
    votes: dict[str, list[Any]] = defaultdict(list)
    for annotation in [each for each in done if each.get("ground_truth")] or done:
        results = [result for result in _mappings(annotation.get("result")) if "from_name" in result]
        for question in dict.fromkeys(str(result["from_name"]) for result in results):
            chosen = [value for each in results if str(each["from_name"]) == question for value in _annotated(each)]
            votes[question].append(_one_or_sorted(chosen))
    answers = {}
    for question, cast in votes.items():
        (best, times), *others = Counter(map(str, cast)).most_common(2)
        tied = others and others[0][1] == times
        answers[question] = None if tied else next(value for value in cast if str(value) == best)
    data = {f"data.{key}" if key in answers else key: value for key, value in _mapping(task.get("data")).items()}
    disputed = any(answers[question] is None and len(cast) > 1 for question, cast in votes.items())
    return Flat({"id": task.get("id")} | data | answers, [], list(answers), (_DISPUTED,) if disputed else ())


def _annotated(result: dict[str, Any]) -> list[Any]:
    value, kind = _mapping(result.get("value")), str(result.get("type"))
    if kind == "labels":  # A span of the text.
        return [{"text": value.get("text"), "labels": value.get("labels")}]
    found = value.get("text" if kind == "textarea" else kind, value)
    items = found if isinstance(found, list) else [found]
    return [" > ".join(map(str, item)) if isinstance(item, list) else item for item in items]  # A taxonomy's paths.


# The keys, with their types, by which each export is known.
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


def find_layout(items: Iterable[Any]) -> Layout | None:
    rows = [row for row in items if isinstance(row, Mapping)]
    for shape, layout in _LAYOUTS:
        if any(all(isinstance(row.get(key), kind) for key, kind in shape.items()) for row in rows):
            return layout
    # New questions have no label. Beside any other column, `inputs` is an ordinary one.
    others = {str(key) for row in rows for key in row} - {"inputs", *WRAPPERS, *_WRAPPED_NOTES, *_WRAPPED_TIMES}
    wrapped = any(isinstance(row.get("inputs"), Mapping) and not row.get("outputs") for row in rows)
    return _wrapped if wrapped and all(map(names.is_bookkeeping, others)) else None


def check_columns(table: Table) -> list[str]:
    """promptfoo's `__expected`, `__expected1` and so on."""
    return list(filter(_EXPECTED.fullmatch, table.columns))


def notes(table: Table) -> set[str]:
    """The columns in which the tool that wrote a flat file keeps its own notes."""
    tools = [
        (bool(check_columns(table)), {column for column in table.columns if column.startswith("__")}),
        ({"annotation_id", "annotator"} <= set(table.columns), _LABEL_STUDIO_NOTES),
        (table.is_suspects, {*SUSPECT_NOTES, "guideline", "guideline_id"}),
        (table.is_answers, set(ANSWER_NOTES)),
    ]
    return {WHY_PICKED}.union(*(columns for wrote_it, columns in tools if wrote_it))


def label_reader(table: Table, label: str | None) -> Callable[[dict[str, str]], str | None]:
    """What gives the answer in a row's cells: "" if it has none, and None if it has only promptfoo's assertions."""
    if not label:
        return lambda cells: ""
    if _EXPECTED.fullmatch(label) or most(map(_EQUALS.match, table.head(label))):
        checks = check_columns(table) if _EXPECTED.fullmatch(label) else [label]
        return lambda cells: _expected([cells[column].strip() for column in checks])
    if "annotation_id" in table.columns:
        return lambda cells: _choices(cells[label])
    return lambda cells: cells[label]


def _expected(checks: list[str]) -> str | None:
    for check in filter(None, checks):
        if equals := _EQUALS.match(check):
            return check[equals.end() :].strip()
        if not _ASSERTION.fullmatch(check):
            return check
    return None if any(checks) else ""


def _choices(cell: str) -> str:
    """Label Studio's CSV wraps several choices in an object."""
    value = _mapping(structure(cell))
    return json.dumps(value["choices"], ensure_ascii=False, default=str) if list(value) == ["choices"] else cell


def chat_key(record: Mapping[Any, Any]) -> str | None:
    return next((key for key, value in record.items() if _is_chat(value) and name_key(str(key)) in _CHAT_KEYS), None)


def _open_chat(flat: Flat, key: str, where: str) -> None:
    """Put what was asked under `key`. Only a closing assistant turn is a reply; earlier ones are context."""
    cells, turns, has_media, calls = flat.cells, [], False, None
    # Fine-tuning data may keep the closing turn apart, under `completion`.
    closing = cells.pop("completion") if _is_chat(cells.get("completion")) else []
    for message in [*cells[key], *closing]:
        role = cell_text(message.get("role") or message.get("from"), where).strip().casefold()
        content = message.get("content", message.get("value"))
        parts = content if isinstance(content, list) else [content]
        calls = message.get("tool_calls") or message.get("function_call") or list(filter(_call, parts))
        if isinstance(content, list):
            parts = [part.get("text") if isinstance(part, Mapping) else part for part in parts if not _call(part)]
            has_media |= None in parts
        texts = [cell_text(part, where) for part in [*parts, calls or None]]
        turns.append((_ROLES.get(role, role), "\n".join(filter(None, texts))))
    if system := [text for role, text in turns if role == "system"]:
        cells["system"] = "\n".join(system)
    turns = [turn for turn in turns if turn[0] != "system"]
    if turns and turns[-1][0] == "assistant":
        _, reply = turns.pop()
        cells["assistant"] = tool_calls(calls) or reply
    cells[key] = turns[0][1] if len(turns) == 1 else "\n".join(f"{role.title()}: {text}" for role, text in turns)
    flat.inputs.append(key)
    flat.warnings += (_MEDIA,) if has_media else ()


def tool_calls(value: Any) -> dict[str, Any] | list[Any] | None:
    """A call as `{"name": ..., "arguments": {...}}`, or several as a sorted list. None if the value is anything else.

    A call's id is random, and the spacing of arguments that are held as text means nothing.
    """
    if isinstance(value, Mapping) and "tool_calls" in value:
        value = value["tool_calls"]
    calls = [_call(item) for item in (value if isinstance(value, list) else [value])]
    if not calls or None in calls:
        return None
    calls.sort(key=lambda call: json.dumps(call, sort_keys=True, default=str))
    return calls[0] if len(calls) == 1 else calls


def _call(item: Any) -> dict[str, Any] | None:
    """One call, as OpenAI, Anthropic or LangChain writes it."""
    call = item.get("function", item) if isinstance(item, Mapping) else None
    if not isinstance(call, Mapping) or "name" not in call:
        return None
    if call is item and not _CALL_KEYS.issuperset(call):  # A record of the user's own, whose other fields count.
        return None
    arguments = call.get("input") if call.get("type") == "tool_use" else call.get("arguments", call.get("args"))
    if isinstance(arguments, str):
        arguments = structure(arguments or "{}")
    return {"name": call["name"], "arguments": arguments} if isinstance(arguments, Mapping) else None


def _is_chat(value: Any) -> bool:
    is_list = isinstance(value, list) or getattr(value, "ndim", 0) == 1  # pandas holds Parquet's lists as NumPy arrays.
    return (
        is_list and len(value) > 0 and all(isinstance(turn, Mapping) and {"role", "from"} & {*turn} for turn in value)
    )
