import json

import pytest

from fgt_dspy.data import Columns, read_examples
from fgt_dspy.errors import InputError
from fgt_dspy.grading import answer_kind

from .forms import as_csv, pairs

BIRDS = ["owl", "hen", "emu"]
INPUTS = [f"{question}\n(A) owl\n(B) hen\n(C) emu" for question in ("Hoots?", "Runs?")]
RIGHT = list(zip(INPUTS, "AC", strict=True))


def listed(choices, *answers, label="answer"):
    return [
        {"question": text, "choices": choices, label: answer}
        for text, answer in zip(("Hoots?", "Runs?"), answers, strict=False)
    ]


@pytest.mark.parametrize(
    ("names", "answers"),
    [
        ("A,B,C", "AC"),
        ("a,b,c", "ac"),
        ("Option A,Option B,Option C", ("Option A", "option c")),
        ("answer_a,answer_b,answer_c", (0, 2)),
        ("choice1,choice2,choice3", (1, 3)),
        ("ending0,ending1,ending2", ("0.0", "2.0")),
    ],
)
def test_options_in_columns(read, names, answers):
    grid = [("question", *names.split(","), "answer"), ("Hoots?", *BIRDS, answers[0]), ("Runs?", *BIRDS, answers[1])]
    data = read(as_csv(grid))
    assert (pairs(data), data.warnings) == (RIGHT, [])
    assert pairs(read(as_csv(grid), data.columns)) == RIGHT


@pytest.mark.parametrize(
    "rows",
    [
        listed(BIRDS, 0, 2),
        listed(BIRDS, 1, 3),
        listed(str(BIRDS), 0, "C"),
        listed("['owl' 'hen'\n 'emu']", 0, 2),
        listed(["A) owl", "B) hen", "C) emu"], "A", "C"),
        listed(dict(zip("ABC", BIRDS, strict=True)), "A", "C"),
        listed({"text": BIRDS, "label": ["1", "2", "3"]}, "1", "3", label="answerKey"),
        listed([{"label": letter, "text": bird} for letter, bird in zip("ABC", BIRDS, strict=True)], "A", "C"),
    ],
)
def test_options_in_a_list(read, rows):
    for data in (read(json.dumps(rows)), read_examples(rows, Columns(input=("question", "choices")))):
        assert (pairs(data), data.warnings) == (RIGHT, [])


def test_an_unclear_index_is_refused_until_it_is_named_or_remembered(read):
    content = json.dumps(listed(BIRDS, 1, 2))
    with pytest.raises(InputError, match=r"from 0 or from 1.*--index-from"):
        read(content)
    assert [row.label for row in read(content, Columns(index_from=0))] == ["B", "C"]
    assert [row.label for row in read(content, like=read_examples(listed(BIRDS, 1, 3)).columns)] == ["A", "B"]
    assert [row.input for row in read(content, labelled=False)] == INPUTS


def test_numbers_may_be_the_options_themselves():
    assert [row.label for row in read_examples(listed([10, 20, 30], 10, 30))] == ["10", "30"]
    with pytest.raises(InputError, match="an option's own text"):
        read_examples(listed([2, 0, 1], 0, 2))


def test_a_label_that_names_no_option_is_skipped():
    data = read_examples([*listed(BIRDS, 0, 2), *listed(BIRDS, 7), *listed(BIRDS, 0), *listed([], 0)])
    assert pairs(data) == [*RIGHT, RIGHT[0]]
    assert "row 3: the label in 'answer' names none" in data.warnings[0]
    assert "row 5: no options" in data.warnings[1]


def test_an_empty_option_moves_no_letter(read):
    assert pairs(read("question,A,B,C,answer\nRuns?,owl,,emu,C\n")) == [("Runs?\n(A) owl\n(C) emu", "C")]


def test_options_are_not_added_twice():
    assert pairs(read_examples([{"question": INPUTS[0], "choices": BIRDS, "answer": 0}])) == RIGHT[:1]


def test_columns_that_only_look_like_options(read):
    data = read("question,a,b,answer\nAdd them,11,30,41\n")
    assert (pairs(data), data.columns.options) == ([("Add them", "41")], ())
    named = read("question,A,B,answer\nHoots?,owl,hen,A\n", Columns(input=("question", "A", "B")))
    assert pairs(named) == [("question: Hoots?\nA: owl\nB: hen", "A")]


def test_options_with_other_names_can_be_named(read):
    assert pairs(read("question,x,y,z,answer\nHoots?,owl,hen,emu,0\n", Columns(options=("x", "y", "z")))) == RIGHT[:1]


def test_text_among_letters():
    labels = ["A", "(C)", "B", "A", "B", "C", "A", "B", "emu", "A, C", "ask Sam", "B"]
    data = read_examples([{"question": f"{n}. {INPUTS[0]}", "answer": label} for n, label in enumerate(labels)])
    assert len(data) == len(labels)
    assert [warning.partition(":")[0] for warning in data.warnings] == ["Check row 11"]
    grades = [{"text": f"essay {n}", "label": label} for n, label in enumerate([*"ABCAB", "absent"])]
    assert read_examples(grades).warnings == []


def test_lists_and_objects_reach_the_grader_whole(read):
    labels = [["Oslo", "Christiania, the old name"], ["Tromsø", 'the "Paris" of the North']]
    data = read("\n".join(json.dumps({"question": f"q{n}", "answer": label}) for n, label in enumerate(labels)))
    kind = answer_kind(row.label for row in data)
    assert [list(kind.parts(row.label)) for row in data] == labels
    record = {"ok": True, "items": [1, 2.5, None]}
    assert json.loads(read(json.dumps([{"text": "q", "label": record}])).rows[0].label) == record
