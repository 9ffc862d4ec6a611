import json

import pytest

from fgt_dspy.data import Columns, read_examples
from fgt_dspy.errors import InputError
from fgt_dspy.grading import answer_kind

from .forms import as_csv, pairs


def lines(rows):
    return "\n".join(map(json.dumps, rows))


@pytest.mark.parametrize(
    "check",
    [
        "contains: red",
        "not-equals: red",
        "icontains-any: a,b",
        "similar(0.8): red",
        "is-sql",
        "fn: output == 1",
        "grade: is polite",
        "file://check.py",
        "model-graded-closedqa: polite",
    ],
)
def test_promptfoo_assertions_are_not_labels(read, check):
    data = read(as_csv([("text", "__expected"), ("a", "equals: x: y"), ("b", check), ("c", "costly: yes")]))
    assert pairs(data) == [("a", "x: y"), ("c", "costly: yes")]
    assert data.warnings[0].startswith("Skipped row 3: promptfoo assertions")


def test_promptfoo_notes_are_not_input_and_any_check_may_hold_the_answer(read):
    header = ("wish", "__description", "__metadata:topic", "__expected1", "__expected2")
    data = read(as_csv([header, ("Tea", "case one", "t", "is-json", "equals:hot"), ("Cola", "two", "t", "cold", "")]))
    assert (pairs(data), data.warnings) == ([("Tea", "hot"), ("Cola", "cold")], [])


def test_promptfoo_syntax_means_nothing_in_other_columns(read):
    assert pairs(read("text,expected\na,python\nb,equals: 2\n")) == [("a", "python"), ("b", "equals: 2")]


def test_promptfoo_checks_under_another_name(read):
    assert pairs(read("text,Expected\na,equals: 1\nb,equals: 2\nc,is-json\n")) == [("a", "1"), ("b", "2")]


def test_promptfoo_tests_in_json(read):
    checks = [[{"type": "is-json"}, {"type": "equals", "value": 4}], [{"type": "contains", "value": "4"}]]
    data = read(json.dumps([{"description": "sum", "vars": {"sum": "2+2"}, "assert": each} for each in checks]))
    assert pairs(data) == [("2+2", "4")]
    assert "row 2: promptfoo assertions" in data.warnings[0]


def annotation(*choices, name="mood", **flags):
    return {"result": [{"from_name": name, "type": "choices", "value": {"choices": list(choices)}}], **flags}


def tasks(*annotations):
    guess = [annotation("guessed")]
    return json.dumps(
        [
            {"id": n, "data": {"review": f"r{n}"}, "annotations": each, "predictions": guess, "project": 3}
            for n, each in enumerate(annotations, 1)
        ]
    )


def test_label_studio_takes_the_ground_truth_or_the_majority(read):
    glad, sad = annotation("glad"), annotation("sad")
    data = read(
        tasks(
            [annotation("sad", was_cancelled=True), glad],
            [glad, glad, annotation("sad", ground_truth=True)],
            [sad, glad, glad],
            [sad, glad],
            [],
        )
    )
    assert pairs(data) == [("r1", "glad"), ("r2", "sad"), ("r3", "glad")]
    assert "annotators of row 4 are split" in data.warnings[0]
    assert data.warnings[1:] == ["Skipped rows 4, 5: no label in 'mood'."]


def test_label_studio_choices_reach_the_grader_as_a_set(read):
    data = read(
        tasks([annotation("sad", "glad")], [annotation("glad")], [annotation("sad")], [annotation("glad", "sad")])
    )
    kind = answer_kind(row.label for row in data)
    assert (kind.name, kind.classes) == ("set", ("glad", "sad"))


@pytest.mark.parametrize(
    ("kind", "value", "label"),
    [
        ("rating", {"rating": 4}, "4"),
        ("textarea", {"text": ["In Oslo"]}, "In Oslo"),
        ("taxonomy", {"taxonomy": [["Food", "Fruit"]]}, "Food > Fruit"),
    ],
)
def test_label_studio_controls(read, kind, value, label):
    assert pairs(read(tasks([{"result": [{"from_name": "x", "type": kind, "value": value}]}]))) == [("r1", label)]


def test_label_studio_with_two_questions_asks_which_and_never_advises_the_other_as_input(read):
    content = tasks([{"result": annotation("glad")["result"] + annotation("low", name="urgency")["result"]}])
    with pytest.raises(InputError, match="could be the label: 'mood', 'urgency'"):
        read(content)
    data = read(content, Columns(label="urgency"))
    assert (pairs(data), data.warnings) == (
        [("r1", "low")],
        ["Not used: column 'mood', which may give the answer away."],
    )


def test_label_studio_paths_still_work(read):
    columns = Columns(input="data.review", label="annotations.0.result.0.value.choices.0")
    assert pairs(read(tasks([annotation("glad")]), columns)) == [("r1", "glad")]


def test_label_studio_csv(read):
    header = ("annotation_id", "annotator", "created_at", "id", "lead_time", "mood", "text")
    data = read(as_csv([header, (1, 1, "2026-01-01", 7, 2.5, '{"choices": ["glad", "sad"]}', "Hm")]))
    assert pairs(data) == [("Hm", '["glad", "sad"]')]
    assert not any("Not used" in warning for warning in data.warnings)


MLFLOW = [
    {
        "inputs": {"ask": "Tea?"},
        "outputs": "cold",
        "expectations": {"expected_response": "hot", "guidelines": ["Brief"]},
    },
    {"inputs": {"ask": "Cola?"}, "outputs": "cold", "expectations": {"expected_response": "cold"}},
]


def test_mlflow_in_every_form(read):
    saved = as_csv([MLFLOW[0], *(row.values() for row in MLFLOW)])
    for data in (read(lines(MLFLOW)), read(json.dumps({"records": MLFLOW})), read(saved), read_examples(MLFLOW)):
        assert (pairs(data), data.warnings) == ([("Tea?", "hot"), ("Cola?", "cold")], [])
    assert pairs(read(lines([{"inputs": {"ask": "Tea?"}}]), labelled=False)) == [("Tea?", "")]


def test_mlflow_inputs_combine_and_a_models_output_is_never_the_label(read):
    row = {"inputs": {"ask": "Tea?", "place": "Oslo"}, "outputs": "cold", "expectations": {"warmth": "hot"}}
    assert pairs(read(lines([row]))) == [("ask: Tea?\nplace: Oslo", "hot")]
    with pytest.raises(InputError, match="--label-column"):
        read(lines([row | {"expectations": {"guidelines": ["Brief"]}}]))


def test_wrappers_stay_whole_when_named_or_not_an_export(read):
    assert pairs(read(lines(MLFLOW[1:]), Columns(input="inputs", label="expectations"))) == [
        ('{"ask": "Cola?"}', '{"expected_response": "cold"}')
    ]
    assert pairs(read(lines([{"inputs": {"a": 1}, "team": "x"}]))) == [('{"a": 1}', "x")]
