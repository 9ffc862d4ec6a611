import csv
import gzip
import io
import json
import re
import sys
import zipfile
from datetime import datetime

import pytest

from fgt_dspy.data import Columns, limits, read_examples, read_records
from fgt_dspy.errors import InputError

from .forms import DICTS, GRID, PAIRS, as_csv, as_xlsx, pairs

JSONL = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in DICTS)
COLUMNS = {key: [row[key] for row in DICTS] for key in GRID[0]}
FORMS = {
    "clean": as_csv(),
    "bom": as_csv().encode("utf-8-sig"),
    "utf-16": as_csv(delimiter="\t").encode("utf-16"),
    "utf-16 without a bom": as_csv().encode("utf-16-be"),
    "semicolons": as_csv(delimiter=";"),
    "tabs": as_csv(delimiter="\t"),
    "pipes": as_csv(delimiter="|"),
    "excel's hint": "sep=;\n" + as_csv(delimiter=";"),
    "crlf": as_csv().replace("\n", "\r\n"),
    "cr": as_csv().replace("\n", "\r"),
    "doubled cr": as_csv().replace("\n", "\r\r\n"),
    "no last newline": as_csv().rstrip(),
    "title": "Tickets\n\n" + as_csv(),
    "title with commas": "March, April, May\n" + as_csv(delimiter=";"),
    "padded title": as_csv([("Export", "", ""), ("", "", ""), *[(*row, "") for row in GRID]]),
    "blank rows": as_csv([(), *GRID[:2], ("", ""), (" ",), *GRID[2:], ()]),
    "empty columns": as_csv([("", *row, "", "") for row in GRID]),
    "header spelling": as_csv([(" TEXT ", "Expected_Answer"), *PAIRS]),
    "pandas' index": as_csv([("", *GRID[0]), *[(index, *row) for index, row in enumerate(PAIRS)]]),
    "spaces round quotes": as_csv(quoting=csv.QUOTE_ALL).replace('","', '" , "'),
    "markdown fence": f"```csv\n{as_csv()}```\n",
    "jsonl": JSONL,
    "jsonl, messy": ("\n" + JSONL.replace('"label"', '"Label"', 2).replace("\n", "\r\n\r\n")).encode("utf-16"),
    "jq": "\n".join(json.dumps(row, indent=2) for row in DICTS),
    "json": json.dumps(DICTS, indent=1),
    "bbh": json.dumps({"canary": "x", "examples": [{"input": text, "target": label} for text, label in PAIRS]}),
    "wrapped twice": json.dumps({"result": {"tickets": DICTS}}),
    "json by id": json.dumps({f"t{index}": row for index, row in enumerate(DICTS)}),
    "json grid": json.dumps(GRID),
    "json columns": json.dumps(COLUMNS),
    "pandas' json": json.dumps({key: dict(enumerate(cells)) for key, cells in COLUMNS.items()}),
    "pandas' split": json.dumps({"columns": GRID[0], "index": list(range(5)), "data": PAIRS}),
    "xlsx": as_xlsx(Data=GRID),
    "xlsx, messy": as_xlsx(Empty=[], Data=[("Export",), (), *[(None, *row, None) for row in GRID]]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_file(read, form):
    data = read(FORMS[form], name="export")
    assert pairs(data) == PAIRS
    assert [row.id for row in data.rows] == [1, 2, 3, 4, 5]
    assert data.warnings == []


@pytest.mark.parametrize(("form", "format"), [("tabs", "tsv"), ("jsonl", "jsonl"), ("bbh", "json"), ("xlsx", "xlsx")])
def test_standard_input(monkeypatch, form, format):
    content = FORMS[form]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content if form == "xlsx" else content.encode())))
    data = read_examples("-")
    assert (pairs(data), data.format) == (PAIRS, format)


def test_rows_are_numbered_as_the_user_sees_them(read):
    assert [row.row for row in read(FORMS["title"]).rows] == [4, 5, 6, 7, 8]
    assert [row.row for row in read(FORMS["xlsx, messy"]).rows] == [4, 5, 6, 7, 8]
    assert [row.row for row in read(FORMS["jsonl, messy"]).rows] == [2, 4, 6, 8, 10]


def test_an_unquoted_comma_is_reported_and_not_read_as_a_label(read):
    data = read("text,label\nHello, world,greeting\nBye,farewell\ntext,label\n")
    assert (pairs(data), len(data.skipped)) == ([("Bye", "farewell")], 2)
    assert "row 4: a repeat of the header" in data.warnings[0]
    assert "row 2: more cells than the header" in data.warnings[1]


def test_stray_quotes_swallow_no_rows(read):
    assert pairs(read('text,label\n"Now" they said,a\nA 5" disk,b\n')) == [('"Now" they said', "a"), ('A 5" disk', "b")]
    assert pairs(read('text\tlabel\n"Open\ta\nNext\tb\n')) == [('"Open', "a"), ("Next", "b")]
    with pytest.raises(InputError, match="row 3, opens a quote"):
        read('text,label\nFine,a\n"Open,a\nNext,b\n"Closed, here",c\n')


def test_wide_rows_above_the_header_are_reported(read):
    data = read("Exported,Monday\n" + as_csv())
    assert (pairs(data), data.warnings) == (PAIRS, ["Took row 2 as the header, and left out row 1 above it."])


def test_json_labels_keep_their_spelling(read):
    labels = ["true", "1.10", "3", "3.0", "12345678901234567890", '{"a": [1, 2.5, null]}']
    data = read("".join(f'{{"text": "q{i}", "label": {label}}}\n' for i, label in enumerate(labels)))
    assert [row.label for row in data.rows] == labels


def test_a_torn_line_is_reported_but_broken_json_is_refused(read):
    data = read(JSONL + '7\n{"text": "cut')
    assert (pairs(data), len(data.skipped)) == (PAIRS, 2)
    assert data.warnings[1] == "Skipped row 7: not valid JSON."
    with pytest.raises(InputError, match=r"not valid JSON.*line \d+"):
        read("[\n" + ",\n".join(map(json.dumps, DICTS)))


def test_one_of_several_json_lists_is_chosen_by_name(read):
    content = json.dumps({"train": DICTS[:3], "test": DICTS[3:]})
    with pytest.raises(InputError, match="'train', 'test' with --sheet"):
        read(content)
    assert pairs(read(content, Columns(sheet="test"))) == PAIRS[3:]


def test_nested_fields_by_dotted_name(read):
    content = json.dumps({"request": {"texts": ["Hi"]}, "review": {"label": "a"}})
    assert pairs(read(content, Columns(input=("request.texts.0",), label="review.label"))) == [("Hi", "a")]


def test_lone_surrogates_and_nuls_can_be_stored(read):
    row = read('{"text": "a\\u0000b \\ud83d", "label": "\\udc00x"}').rows[0]
    assert json.loads(row.model_dump_json())["input"] == "ab \ufffd"
    assert row.label == "\ufffdx"


def chat(*turns):
    return json.dumps({"messages": [{"role": role, "content": content} for role, content in turns]}) + "\n"


def test_chat(read):
    system = ("system", "Route it.")
    picture = [{"type": "text", "text": "Look"}, {"type": "image_url", "image_url": {}}]
    data = read(
        chat(system, ("user", "Hi"), ("assistant", "Yes?"), ("user", "Refund"), ("assistant", "billing"))
        + chat(system, ("user", picture), ("assistant", "tech"))
        + chat(system, ("user", "Unanswered"))
    )
    assert pairs(data) == [("User: Hi\nAssistant: Yes?\nUser: Refund", "billing"), ("Look", "tech")]
    for warning, words in zip(
        data.warnings, ["attachments of row 2", "system message", "row 3: no label"], strict=True
    ):
        assert words in warning


def test_a_system_message_that_varies_is_input(read):
    data = read("".join(chat(("system", plan), ("user", "Help"), ("assistant", plan)) for plan in ("Free", "Paid")))
    assert data.rows[1].input == "system: Paid\nmessages: Help"


@pytest.mark.parametrize(
    "record",
    [
        {"conversations": [{"from": "human", "value": "Hi"}, {"from": "gpt", "value": "a"}]},
        {"prompt": [{"role": "user", "content": "Hi"}], "completion": [{"role": "assistant", "content": "a"}]},
        {"input": [{"role": "user", "content": "Hi"}], "ideal": "a"},
    ],
)
def test_other_chat_layouts(read, record):
    assert pairs(read(json.dumps(record))) == [("Hi", "a")]


def test_spreadsheet_cells_read_as_shown(read):
    def style(book):
        book["Data"]["B2"].number_format = "000"
        book["Data"]["B3"].number_format = "0%"

    values = [7, 0.25, 3.0, 0.1 + 0.2, True, datetime(2024, 3, 1), "a_x000D_\nb", "#N/A", "=A1"]
    data = read(as_xlsx(style, Data=[GRID[0], *[(f"q {i}", value) for i, value in enumerate(values)]]))
    assert [row.label for row in data.rows] == ["007", "25%", "3", "0.3", "TRUE", "2024-03-01", "a\nb"]
    assert data.warnings == ["Skipped rows 9, 10: no label in 'label'."]


def test_sheets(read):
    data = read(as_xlsx(Notes=[("Read me first",)], Data=GRID))
    assert (pairs(data), data.columns.sheet) == (PAIRS, "Data")
    assert "not 'Notes'" in data.warnings[0]
    two = as_xlsx(Train=GRID[:2], Test=GRID)
    assert pairs(read(two, Columns(sheet="test"))) == PAIRS
    for columns in (None, Columns(sheet="Dev")):
        with pytest.raises(InputError, match="'Train', 'Test' with --sheet"):
            read(two, columns)


def test_parquet(read, monkeypatch):
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    about = {"info": {"features": {"label": {"names": ["no", "yes"], "_type": "ClassLabel"}}}}
    stream = io.BytesIO()
    parquet.write_table(
        pyarrow.table({"text": ["a", "b"], "label": [1, 0]}, metadata={"huggingface": json.dumps(about)}), stream
    )
    raw = stream.getvalue()
    assert pairs(read(raw)) == [("a", "yes"), ("b", "no")]
    with pytest.raises(InputError, match="damaged Parquet"):
        read(raw[:-20])
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match=re.escape("fgt-dspy[parquet]")):
        read(raw)


REFUSED = {
    "no rows of data": "",
    "only row is 'text', 'label'": "text,label\n",
    "no usable rows. Skipped row 2: no label": "text,label\nHi,\n",
    "has no rows": '{"examples": []}',
    "gzip": gzip.compress(b"text,label"),
    "old or password-protected": b"\xd0\xcf\x11\xe0\xa1\xb1",
    "damaged or not an xlsx": FORMS["xlsx"][:500],
    "not text": bytes(range(1, 256)) * 4,
    "different lengths": '{"text": ["a", "b"], "label": ["c"]}',
    "row 2, has a cell longer than the limit": "text,label\n" + "x" * (limits.MAX_CELL + 1) + ",a",
    "row 1, has a cell longer than the limit": json.dumps({"text": "x" * (limits.MAX_CELL + 1), "label": "a"}),
    "nested deeper": "[" * 100_000,
    "row 1, is nested deeper": '{"label": "a", "text": ' + "[" * 65 + "]" * 65 + "}",
    "1,000 columns": "a," * 1001,
    "10,000,000 lines": "\n" * (limits.MAX_LINES + 1),
}


@pytest.mark.parametrize("message", REFUSED)
def test_refusals_name_the_cause(read, message):
    with pytest.raises(InputError, match=message):
        read(REFUSED[message])


def test_bad_paths(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*absent\.csv"):
        read_examples(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="is a folder"):
        read_examples(tmp_path)


def test_size_limits(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 4)
    for form in ("clean", "jsonl", "json", "xlsx"):
        with pytest.raises(InputError, match="limit of 4 rows"):
            read(FORMS[form])
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    with pytest.raises(InputError, match="limit of 1 MB"):
        read(b"x" * (2**20 + 1))
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", "x" * 2**21)
    with pytest.raises(InputError, match="once unpacked"):
        read(stream.getvalue())


def test_a_long_cell_is_read_and_the_hosts_csv_limit_is_kept(read):
    before = csv.field_size_limit()
    assert len(read("text,label\n" + "x" * 200_000 + ",a").rows[0].input) == 200_000
    assert csv.field_size_limit() == before


def test_records_keep_empty_cells_and_find_columns(tmp_path):
    path = tmp_path / "answers.csv"
    path.write_text("Results\nModel Answer,TARGET\n,(B)\n B ,(B)\n")
    table = read_records(path)
    assert table.require("prediction", "model_answer") == "Model Answer"
    assert table.find("question") is None
    assert table.records[0] == (3, {"Model Answer": "", "TARGET": "(B)"})
    with pytest.raises(InputError, match=r"no question column.*'Model Answer', 'TARGET'.*--input-column"):
        table.require("question", role="question", flag="--input-column")
