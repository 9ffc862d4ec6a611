"""Files that people have edited, and what happens when a message's advice is followed."""

import pytest

from fgt_dspy.data import Columns, read_examples
from fgt_dspy.errors import InputError

from .forms import as_csv, as_xlsx, pairs

ROWS = [("My bus was late", "travel"), ("Cold soup", "food"), ("Lost bag", "travel"), ("Stale bread", "food")]
CLEAN = as_csv([("text", "label"), *ROWS])


@pytest.mark.parametrize("save", [as_csv, lambda grid: as_csv(grid, delimiter="\t"), lambda grid: as_xlsx(Data=grid)])
@pytest.mark.parametrize("step", [1, -1])
def test_a_missing_header_loses_no_row(read, save, step):
    content = save([row[::step] for row in ROWS])
    with pytest.raises(InputError, match=r"no header row.*--no-header") as error:
        read(content)
    assert "--input-column" not in str(error.value)
    assert pairs(read(content, Columns(header=False))) == ROWS
    assert "--no-header" in read(content, Columns(input=ROWS[0][0], label="travel")).warnings[0]


def test_a_missing_header_above_answers_that_never_repeat(read):
    content = "Capital of Peru?,Lima\nCapital of Mali?,Bamako\n"
    with pytest.raises(InputError, match=r"the header is missing\. Add --no-header"):
        read(content)
    assert pairs(read(content, Columns(header=False))) == [("Capital of Peru?", "Lima"), ("Capital of Mali?", "Bamako")]
    assert "--no-header" in read(content, Columns(input="Capital of Peru?", label="Lima")).warnings[0]
    assert "--no-header" in read("Why so late?,question\nGo away,order\n").warnings[-1]


def test_a_plain_list_of_questions_keeps_its_commas(read):
    questions = ["Hello, is it open?", "Where is it?", "When?"]
    assert [row.input for row in read("\n".join(questions), Columns(header=False), labelled=False)] == questions


@pytest.mark.parametrize("title", ["Reviews, week 3", "Reviews,week 3", "Questions, answers", "Tickets, by team, May"])
def test_a_title_with_a_comma(read, title):
    assert pairs(read(f"{title}\n{CLEAN}")) == ROWS


def test_a_title_above_unusual_names_or_in_a_workbook(read):
    assert pairs(read("Reviews, week 3\n" + CLEAN.replace("label", "desk"))) == ROWS
    assert pairs(read(as_xlsx(Data=[("Reviews", "week 3"), ("text", "label"), *ROWS]))) == ROWS


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("labels", ["abab", "wxyz"])
def test_a_stray_quote_is_named_and_removing_it_gives_every_row(read, separator, labels):
    texts = ["One", '"Two', "Three", 'Four is 4"']
    content = "\n".join(map(separator.join, [("text", "label"), *zip(texts, labels, strict=True)]))
    assert read(content).warnings[0].startswith("A quote in row 3 swallows")
    assert [row.label for row in read(content.replace('"Two', "Two"))] == list(labels)


@pytest.mark.parametrize("cell", ["Dear Sam,\nIt broke, again.\nThanks, Al", "Hi,\nhelp", "a\nb", "Hi, Sam\nBye, Al"])
def test_an_ordinary_cell_of_several_lines_draws_no_warning(read, cell):
    assert read(as_csv([("text", "label"), *ROWS, (cell, "food")])).warnings == []


def test_an_unquoted_comma_before_an_empty_last_cell(read):
    content = "text,label,note\na,x,\nb,y,seen\nc, and d,x,\ne,y,,\n"
    data = read(content, Columns(input="text"))
    assert pairs(data) == [("a", "x"), ("b", "y"), ("e", "y")]
    assert [warning.partition(":")[0] for warning in data.warnings] == ["Skipped row 4"]
    assert ("c, and d", "x") in pairs(read(content.replace("c, and d", '"c, and d"')))
    assert read("text,label,note\na,x,\nb,y,\nc, and d,z,\n").warnings[0].startswith("Check row 4")


def test_error_cells_are_empty(read):
    labels = ["#N/A", "NA", "#DIV/0!", "N/A", "#WERT!", "#1", "#news"]
    data = read(as_csv([("text", "label"), *((f"q {n}", label) for n, label in enumerate(labels)), ("#REF!", "a")]))
    assert [row.label for row in data] == ["NA", "N/A", "#1", "#news"]
    assert data.warnings == ["Skipped row 9: no input in 'text'.", "Skipped rows 2, 4, 6: no label in 'label'."]


@pytest.mark.parametrize("total", ["Total,4", "GRAND TOTAL:,4 rows", "Summe,4", "Total: 4,"])
def test_a_total_is_skipped(read, total):
    data = read(CLEAN + total)
    assert (pairs(data), data.warnings) == (ROWS, ["Skipped row 6: a total, not an example."])


def test_what_may_not_be_a_total_is_kept(read):
    assert pairs(read(CLEAN + "Total,food"))[-1] == ("Total", "food")
    data = read("question,answer\nAnt,3\nTotal,5\n")
    assert (len(data), data.warnings[0][:11]) == (2, "Check row 3")
    assert len(read("label,text\ntotal,4.50\ntax,0.20\ntotal,9.10\n")) == 3


@pytest.mark.parametrize(
    ("value", "style", "shown"),
    [
        (2 / 3, "0%", "67%"),
        (0.125, "0%", "13%"),
        (2.675, "0.00", "2.68"),
        (2.5, "0", "3"),
        (3, "0.0#", "3.0"),
        (-0.001, "0.00", "0.00"),
        (-1234.5, '"$"#,##0.00', "-$1,234.50"),
        (-1234.5, "#,##0.00_);[Red](#,##0.00)", "(1,234.50)"),
        (9.5, "#,##0.00\\ [$€-407]", "9.50 €"),
        (0, '_(* #,##0_);_(* (#,##0);_(* "-"_)', "0"),
        (1_250_000, '0.0,,"M"', "1.3M"),
        (12, '0" kg"', "12 kg"),
        (5, '0"%"', "5%"),
        (99_960, "0.00E+00", "1.00E+05"),
        (1.75, "# ?/?", "1 3/4"),
        (551234, "000-0000", "055-1234"),
        (1.5, "@", "1.5"),
        (1.5, '[>1]"big";"small"', "1.5"),
    ],
)
def test_numbers_read_as_the_sheet_shows_them(read, value, style, shown):
    def styled(book):
        book["Data"]["B2"].number_format = style

    assert pairs(read(as_xlsx(styled, Data=[("text", "label"), ("q", value)]))) == [("q", shown)]


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("aliases", lambda n: ["other", "names"]),
        ("Explanation", lambda n: "Because."),
        ("label_text", lambda n: "words"),
        ("also", lambda n: [f"city{n % 2}", f"town {n}"]),
        ("memo", lambda n: f"Row {n} is about City{n % 2}."),
        ("code", lambda n: n % 2),
    ],
)
def test_a_column_that_gives_the_answer_away_is_never_advised(column, cell):
    rows = [
        {"question": f"q{n}", "context": f"See city{n % 2} {n}", column: cell(n), "answer": f"city{n % 2}"}
        for n in range(6)
    ]
    advice, caution = read_examples(rows).warnings
    assert "'context'" in advice and "--input-column" in advice and column not in advice
    assert caution == f"Not used: column {column!r}, which may give the answer away."


def test_nor_is_it_offered_or_taken_as_the_input(read):
    with pytest.raises(InputError, match=r"could be the input: 'Frage', 'Ort'\..*Leave out 'label_text'"):
        read("Frage,Ort,label_text,label\nWo?,Bonn,here,1\n")
