"""Annotation tools' exports, judges' files, and the files that fgt writes for people to fill in."""

import json

import pytest

from fgt_dspy.data import Columns, limits, read_examples
from fgt_dspy.errors import InputError
from fgt_dspy.runs import Examples

from .forms import as_csv, pairs


def test_prodigy_choices():
    options = [{"id": 0, "text": "LATE"}, {"id": 1, "text": "BROKEN"}]
    picks = [(["LOST"], "accept"), ([1], "accept"), ([1, 0], "accept"), ([], "ignore"), ([0], "reject")]
    data = read_examples(
        {"text": f"t{i}", "options": options, "_task_hash": i, "accept": chosen, "answer": pressed}
        for i, (chosen, pressed) in enumerate(picks)
    )
    assert pairs(data) == [("t0", "LOST"), ("t1", "BROKEN"), ("t2", '["BROKEN", "LATE"]')]
    assert data.warnings == ["Skipped rows 4, 5: no label in 'label'."]


def test_prodigy_yes_or_no_and_spans():
    tasks = [{"text": "Oslo won", "label": "SPORT", "_task_hash": 1, "answer": each} for each in ("reject", "ignore")]
    assert pairs(read_examples(tasks)) == [("text: Oslo won\nlabel: SPORT", "reject")]
    task = {"text": "Oslo won", "spans": [{"start": 0, "end": 4, "label": "CITY"}], "_task_hash": 1, "answer": "accept"}
    assert pairs(read_examples([task])) == [("Oslo won", '[{"text": "Oslo", "label": "CITY"}]')]


@pytest.mark.parametrize(
    ("outputs", "label"),
    [
        ({"team": "post"}, "post"),
        ({"reasoning": "It is a parcel.", "answer": "post"}, "post"),
        ({"item": "lamp", "count": 2}, '{"item": "lamp", "count": 2}'),
    ],
)
def test_langsmith(read, outputs, label):
    row = {"inputs": {"ticket": "Where is it?"}, "outputs": outputs, "metadata": {"split": ["base"]}}
    sheet = as_csv([list(row), [json.dumps(value) for value in row.values()]])
    for data in (read_examples([row]), read(sheet)):
        assert pairs(data) == [("Where is it?", label)]
    assert read_examples([row], Columns(label="outputs")).rows[0].label == json.dumps(outputs)


@pytest.mark.parametrize(
    "turn",
    [
        {
            "tool_calls": [
                {"id": "x1", "type": "function", "function": {"name": "brew", "arguments": '{"cups":2}', "x": 1}}
            ]
        },
        {"content": "On it.", "function_call": {"name": "brew", "arguments": '{ "cups": 2 }'}},
        {"content": [{"type": "tool_use", "id": "x2", "name": "brew", "input": {"cups": 2}}]},
    ],
)
def test_a_closing_tool_call_is_its_name_and_arguments(turn):
    chat = {"messages": [{"role": "user", "content": "Two teas"}, {"role": "assistant", **turn}], "tools": ["brew"]}
    data = read_examples([chat])
    assert pairs(data) == [("Two teas", '{"name": "brew", "arguments": {"cups": 2}}')]
    assert data.warnings == ["The list of tools, the same in every row, is not in the input. Give it as the task."]
    assert read_examples([chat, chat | {"tools": ["brew", "pour"]}]).columns.input == ("tools", "messages")


def judged(reply, verdict):
    rows = [(f"Why {i}?", f"It is so for reason {i}.", str(i % 2), f"Note {i}") for i in range(6)]
    return as_csv([("question", reply, verdict, "comment"), *rows])


@pytest.mark.parametrize(("reply", "verdict"), [("response", "verdict"), ("model_response", "Human verdict")])
def test_a_verdict_is_the_label_and_the_reply_is_input(read, reply, verdict):
    assert read(judged(reply, verdict)).columns == Columns(input=("question", reply), label=verdict)


@pytest.mark.parametrize(("reply", "mark"), [("answer", "verdict"), ("output", "score"), ("response", "urgent")])
def test_a_script_is_told_to_name_a_doubtful_label(read, reply, mark):
    with pytest.raises(InputError, match=f"could be the label: '{reply}', '{mark}'.*--label-column"):
        read(judged(reply, mark))
    assert read(judged("expected_answer", mark)).columns.label == "expected_answer"


@pytest.fixture
def earlier():
    return Examples.read([{"ticket": f"old {i}", "team": team} for i, team in enumerate(["post", "bank"] * 2)])


def added(tmp_path, earlier, rows):
    (tmp_path / "new.csv").write_text(as_csv(rows))
    return Examples.read(tmp_path / "new.csv", earlier=earlier)


def test_picked_rows_are_learned_as_far_as_they_were_labelled(tmp_path, earlier):
    rows = [("ticket", "topic", "why_picked", "team"), *((f"new {i}", "misc", "torn", "") for i in range(9))]
    with pytest.raises(InputError, match="no label in 'team'"):
        added(tmp_path, earlier, rows)
    examples = added(tmp_path, earlier, [*rows, ("'=1 fee", "misc", "uncovered", "bank")])
    assert [(row.input, row.label, row.feedback) for row in examples.train] == [("=1 fee", "bank", None)]
    examples.check_lost(0)


def test_marks_in_a_file_of_answers_are_neither_input_nor_label(tmp_path, earlier):
    reply = "post\nGuidelines used: G1\nConfidence: torn"
    header = ("ticket", "question", "answer", "process", "confidence", "guidelines_used")
    rows = [(text, text, answer, reply, "torn", "e1.1") for text, answer in (("a", "post"), ("b", "bank"))]
    examples = added(tmp_path, earlier, [header, *rows])
    assert [(row.input, row.label, row.feedback) for row in examples.train] == [("b", "bank", None)]
    assert "confidence" not in str(examples.warnings)


@pytest.mark.parametrize("frame", ["[{}", '{{"data": [{}'])
@pytest.mark.parametrize("row", ['{"text": "a, [b"},', '["a", "b"],', '{"a": {"b": 1}},'])
def test_a_long_array_is_refused_before_it_is_parsed(read, monkeypatch, frame, row):
    monkeypatch.setattr(limits, "MAX_ROWS", 20)
    with pytest.raises(InputError, match="limit of 20 rows"):
        read(frame.format(row * 21), name="a.json")  # It never closes, so parsing it would be another error.
    assert len(read(json.dumps([{"text": f"{i}" + "," * 30, "label": "a"} for i in range(20)]))) == 20


def test_a_line_of_countless_columns_is_refused(read):
    with pytest.raises(InputError, match="limit of 1,000 columns"):
        read("text,label\n" + "," * 300_000)
