import pytest

from fgt_dspy.data import Columns, read_examples
from fgt_dspy.errors import InputError

from .forms import as_csv, pairs


def sheet(header):
    names = header.split(",")
    return as_csv([names, *[[f"{name} of row {row}" for name in names] for row in "ab"]])


@pytest.mark.parametrize(
    ("header", "inputs", "label", "feedback", "warning"),
    [
        ("ticket,team,feedback", ["ticket"], "team", "feedback", None),
        ("feedback,sentiment", ["feedback"], "sentiment", None, None),
        ("Ticket ID,Feedback,Label", ["Feedback"], "Label", None, None),
        ("question,feedback,sentiment", ["question"], "sentiment", None, "--feedback-column"),
        ("product description,feedback,label", ["product description"], "label", None, "--feedback-column"),
        ("Questions,Answers", ["Questions"], "Answers", None, None),
        ("Customer message,Assigned team", ["Customer message"], "Assigned team", None, None),
        ("id,Frage,label", ["Frage"], "label", None, None),
        ("instruction,input,output", ["instruction", "input"], "output", None, None),
        ("text,priority", ["text"], "priority", None, "Took 'priority'"),
        ("question,context,answer", ["question"], "answer", None, "Not used: column 'context'"),
        ("question,category,answer", ["question"], "answer", None, "Not used: column 'category'"),
        ("subject,body,team", ["body"], "team", None, "--input-column"),
    ],
)
def test_usual_names(read, header, inputs, label, feedback, warning):
    data = read(sheet(header))
    assert data.columns == Columns(input=inputs, label=label, feedback=feedback)
    assert [warning in text for text in data.warnings] == ([True] if warning else [])


@pytest.mark.parametrize(
    ("header", "flag"),
    [
        ("Frage,Antwort", "--input-column NAME and the label with --label-column"),
        ("text,prompt,label", "--input-column"),
        ("customer,feedback,sentiment", "--input-column"),
        ("text,category,team", "--label-column"),
        ("text,label,label", "--label-column"),
        ("text,priority,owner", "--label-column"),
        ("text,feedback", "--label-column"),
    ],
)
def test_an_ambiguous_file_lists_its_columns_and_the_flag(read, header, flag):
    with pytest.raises(InputError, match=flag) as error:
        read(sheet(header))
    assert all(repr(name) in str(error.value) for name in header.split(","))


def test_named_columns_combine(read):
    columns = Columns(input=("subject", "the body"), label="owner", feedback="why")
    data = read("Report,March\nSubject,The_Body,Owner,Why,Age\nHi,Help,a,Because,3\n,Only,b,,4\n,,c,,5\n", columns)
    assert pairs(data) == [("Subject: Hi\nThe_Body: Help", "a"), ("The_Body: Only", "b")]
    assert [row.feedback for row in data.rows] == ["Because", None]
    assert data.warnings == ["Skipped row 5: no input in 'Subject', 'The_Body'."]


def test_wrong_names(read):
    with pytest.raises(InputError, match=r"no label column called 'lable'.*'text', 'label'.*--label-column"):
        read(sheet("text,label"), Columns(label="lable"))
    with pytest.raises(InputError, match="two roles"):
        read(sheet("text,label"), Columns(input=("text",), label="Text"))
    with pytest.raises(InputError, match=r'Columns\(label="NAME"\)'):
        read_examples([{"text": "a", "x": "b", "y": "c"}])


def test_serial_numbers_are_not_the_input_but_sums_are(read):
    assert pairs(read("ticket,feedback,team\nT-101,Too slow,tech\n")) == [("Too slow", "tech")]
    assert pairs(read("question,feedback,answer\n12-5,Subtract.,7\n")) == [("12-5", "7")]


def test_feedback_does_not_stand_in_for_an_empty_input(read):
    with pytest.raises(InputError, match="no input in 'ticket'"):
        read("ticket,team,feedback\n,tech,Errors go to tech.\n")


def test_a_label_that_looks_like_a_column_name(read):
    assert pairs(read("Wortlaut,Art\nWarum?,question\n", Columns(input=("Wortlaut",), label="Art"))) == [
        ("Warum?", "question")
    ]
    assert "no header row" in read("Because,answer\nWhy?,other\nSince,answer\n").warnings[0]


def test_unlabelled_questions(read):
    data = read("question\nHello, world\nHi, you\n", Columns(label="team", feedback="why"), labelled=False)
    assert (pairs(data), data.label_counts) == ([("Hello, world", ""), ("Hi, you", "")], {})
    assert pairs(read("text,label\na,x\nb,\n", labelled=False)) == [("a", "x"), ("b", "")]
    with pytest.raises(InputError, match="add a header row"):
        read("Where is my card?\nReset my password\n", labelled=False)
    with pytest.raises(InputError, match="no labels"):
        read_examples(data)


def test_faulty_rows_are_named(read):
    data = read("text,label\nHi,Yes\n,Yes\nLost,\n hi ,No\nOther,yes\nMore,No \n")
    assert [(row.id, row.row, row.label) for row in data.rows] == [
        (1, 2, "Yes"),
        (2, 5, "No"),
        (3, 6, "yes"),
        (4, 7, "No"),
    ]
    assert (len(data.skipped), data.label_counts) == (2, {"No": 2, "Yes": 1, "yes": 1})
    assert data.warnings == [
        "Skipped row 3: no input in 'text'.",
        "Skipped row 4: no label in 'label'.",
        "The same input has conflicting labels in rows 2, 5: 'Yes', 'No'.",
        "These labels differ only in case, spacing or a full stop: 'Yes' (row 2), 'yes' (row 6).",
        "These labels differ only in case, spacing or a full stop: 'No' (row 5), 'No ' (row 7).",
    ]


def test_long_lists_are_bounded_but_counted():
    labels = ("", "a{}", "A{}", "b")
    data = read_examples([{"text": f"q {i}", "label": label.format(i)} for i in range(500) for label in labels])
    assert len(data.warnings) == 23
    assert max(map(len, data.warnings)) < 200
    assert sum("490 more" in warning for warning in data.warnings) == 3


def test_code_keeps_its_indent():
    assert read_examples([{"text": "\n  a = 1\n  b = 2\n", "label": "ok"}]).rows[0].input == "  a = 1\n  b = 2"


def test_composed_and_decomposed_accents_are_one_label(read):
    data = read("text,label\na,caf\u00e9\nb,cafe\u0301\n")
    assert (data.label_counts, data.warnings) == ({"café": 2}, [])
