import io
import json
import sys
from unittest import mock

from hypothesis import given
from hypothesis import strategies as st

from fgt_dspy.data import read_examples
from fgt_dspy.errors import InputError

from .forms import as_csv, as_xlsx, pairs

KEYS = ["text", "label", "messages", "role", "content", "data", "columns", "0", "choices", "inputs", "expectations"]
KEYS += ["annotations", "result", "from_name", "value", "vars", "assert"]
awkward = st.text(st.sampled_from("ab 07,;|\t\n\"'\\{}[]é€"), max_size=12)
cell = awkward.map(str.strip).filter(bool)
examples = st.lists(st.tuples(cell, cell), min_size=1, max_size=8)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=12,
)


def piped(raw):
    with mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(raw))):
        return read_examples("-")


@given(
    examples,
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["", "Export\n", "March, week 2\n\n"]),
)
def test_delimited_text_round_trips(rows, separator, newline, encoding, title):
    text = title + as_csv([("text", "label"), *rows], delimiter=separator)
    assert pairs(piped(text.replace("\n", newline).encode(encoding))) == rows


@given(examples, st.booleans())
def test_json_round_trips(rows, lines):
    objects = [json.dumps({"input": text, "target": label}) for text, label in rows]
    assert pairs(piped(("\n".join(objects) if lines else f"[{','.join(objects)}]").encode())) == rows


@given(examples)
def test_workbooks_round_trip(rows):
    assert pairs(piped(as_xlsx(Data=[("text", "label"), *rows]))) == rows


@given(
    st.binary()
    | awkward.map(lambda text: f"text,label\n{text}".encode())
    | json_values.map(lambda value: json.dumps(value).encode())
)
def test_any_file_gives_storable_rows_or_a_clear_error(raw):
    try:
        rows = piped(raw).rows
    except InputError as error:
        assert str(error).startswith("Standard input")
    else:
        assert rows
        assert all(row.input.strip() and row.label.strip() and row.model_dump_json() for row in rows)
