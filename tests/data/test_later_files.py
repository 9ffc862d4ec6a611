import json

import pytest
from click.testing import CliRunner

from fgt_dspy.commands.data import command
from fgt_dspy.data import Columns, read_examples, read_questions, read_table, write_csv

from .forms import pairs

LIKE = Columns(input=("subject", "question"), label="desk")


def test_a_later_file_is_read_like_the_first_unless_flags_say_otherwise(read):
    content = "subject,question,desk,category\nHi,Open?,front,x\n"
    data = read(content, like=LIKE)
    assert (pairs(data), data.warnings) == ([("subject: Hi\nquestion: Open?", "front")], [])
    assert pairs(read(content, Columns(input="subject", label="category"), like=LIKE)) == [("Hi", "x")]


def test_a_later_file_of_another_shape_says_so(read):
    data = read("text,label\nHi,front\n", like=LIKE)
    assert pairs(data) == [("Hi", "front")]
    assert "input in 'subject', 'question'" in data.warnings[0] and "label in 'desk'" in data.warnings[1]


def test_a_file_of_answers_gives_back_the_same_inputs(tmp_path):
    header = ("subject", "input_question", "desk", "question", "answer", "process")
    with (tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as file:
        write_csv(file, header, [("=Hi", "'Tis open?", "", "asked", "-ve", "Because.")])
    data = read_examples(tmp_path / "a.csv", like=LIKE)
    assert pairs(data) == [("subject: =Hi\nquestion: 'Tis open?", "-ve")]
    assert (
        read_examples([{"subject": "Hi", "question": "?", "desk": "a"}], like=data.columns).columns.input == LIKE.input
    )


def test_questions_keep_every_row_and_cell(tmp_path):
    path = tmp_path / "new.csv"
    path.write_text("Title\nid,text\n1,Hi\n\n2,\n3,Hello, you\n4,#N/A\n5,Bye\n")
    questions = read_questions(read_table(path))
    assert questions.header == ("id", "text")
    assert [(line.row, *line.cells.values(), line.input) for line in questions.lines] == [
        (3, "1", "Hi", "Hi"),
        (4, "", "", ""),
        (5, "2", "", ""),
        (6, "3", "Hello,you", ""),
        (7, "4", "#N/A", ""),
        (8, "5", "Bye", "Bye"),
    ]
    path.write_text('{"text": "Hi"}\n{"text": "to\n{"text": "Bye"}\n')
    assert [line.cells["text"] for line in read_questions(path).lines] == ["Hi", '{"text": "to', "Bye"]


def test_questions_get_their_options():
    row = {"question": "Hoots?", "x": "owl", "y": "hen"}
    learned = read_examples([row | {"answer": 0}], Columns(options=("x", "y")))
    assert read_questions([row], like=learned.columns).lines[0].input == learned.rows[0].input


@pytest.mark.parametrize(("flags", "kind"), [([], "class"), (["--metric", "text"], "text")])
def test_the_command_takes_the_reading_flags_and_shows_the_kind(tmp_path, flags, kind):
    (tmp_path / "a.csv").write_bytes("Кто?,да,нет,1\nЧто?,да,нет,1\nГде?,да,нет,2\n".encode("cp1251"))
    flags = [*flags, "--no-header", "--encoding", "cp1251", "--index-from", "1", "--json"]
    flags += ["--option-column", "column 2", "--option-column", "column 3"]
    shown = json.loads(CliRunner().invoke(command, [str(tmp_path / "a.csv"), *flags]).stdout)
    assert (shown["examples"][0]["input"], shown["labels"]) == ("Кто?\n(A) да\n(B) нет", {"A": 2, "B": 1})
    assert shown["kind"] == kind
