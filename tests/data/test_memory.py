import enum
import io
from collections import namedtuple
from dataclasses import make_dataclass
from types import SimpleNamespace

import dspy
import pytest
from pydantic import create_model

from fgt_dspy.data import Columns, Row, read_examples
from fgt_dspy.errors import InputError
from fgt_dspy.runs import Examples

from .forms import DICTS, PAIRS, pairs


class FakeHubData(list):
    """The parts of `datasets.Dataset` that the reader uses."""

    @property
    def features(self):
        return {"text": SimpleNamespace(dtype="string"), "label": SimpleNamespace(names=["no", "yes"])}

    def with_format(self, type):
        return self


@pytest.mark.parametrize(
    "kind",
    [
        dict,
        dspy.Example,
        namedtuple("Ticket", "text label"),
        make_dataclass("Ticket", ["text", "label"]),
        create_model("Ticket", text=str, label=str),
    ],
)
def test_any_iterable_of_records(kind):
    data = read_examples(kind(**row) for row in DICTS)
    assert (pairs(data), data.warnings) == (PAIRS, [])
    assert read_examples(data) is data


def test_with_inputs_decides_the_input():
    example = dspy.Example(passage="P", claim="C", text="not an input", answer="yes", feedback="Read it.")
    data = read_examples([example.with_inputs("claim", "passage")])
    assert (pairs(data), data.rows[0].feedback, data.warnings) == ([("passage: P\nclaim: C", "yes")], "Read it.", [])
    assert pairs(read_examples([dspy.Example(label="L", mood="M").with_inputs("label")])) == [("L", "M")]
    assert pairs(read_examples([example.with_inputs("claim")], Columns(input="text"))) == [("not an input", "yes")]


def test_python_values_become_text():
    values = [0, False, 3.0, 2.5, {"b", "a"}, enum.Enum("Team", {"BILLING": "billing"}).BILLING, None, float("nan")]
    data = read_examples([{"text": f"q {i}", "label": value} for i, value in enumerate(values)])
    assert [row.label for row in data.rows] == ["0", "False", "3", "2.5", '["a", "b"]', "billing"]
    assert len(data.skipped) == 2


def test_rows_are_kept_as_they_are():
    rows = [Row(id=9, input=" a ", label="x", row=4), Row(id=2, input="b", label="y")]
    assert read_examples(iter(rows)).rows == rows
    with pytest.raises(InputError, match="share the id 9"):
        read_examples([*rows, rows[0]])
    with pytest.raises(InputError, match="mixes Row"):
        read_examples([*rows, DICTS[0]])


def test_dataframe():
    pandas = pytest.importorskip("pandas")
    assert pairs(read_examples(pandas.DataFrame(DICTS))) == PAIRS
    for dtype in ("float64", "Int64", "category"):
        data = read_examples(pandas.DataFrame({"My text": ["a", "b"], "label": pandas.Series([3, None], dtype=dtype)}))
        assert (pairs(data), data.warnings) == ([("a", "3")], ["Skipped row 2: no label in 'label'."])


def test_class_numbers_become_names():
    source = FakeHubData({"text": text, "label": label} for text, label in [("a", 1), ("b", 0), ("c", -1)])
    data = read_examples(source)
    assert (pairs(data), data.format, len(data.skipped)) == ([("a", "yes"), ("b", "no")], "huggingface", 1)
    with pytest.raises(InputError, match=r"data\['train'\]"):
        read_examples({"train": source, "test": source})


@pytest.mark.parametrize("source", [None, 3, [], b"text,label", io.StringIO("text,label"), DICTS[0], PAIRS])
def test_other_objects_are_refused(source):
    with pytest.raises(InputError):
        read_examples(source)


def test_examples_print_as_a_short_table():
    rows = [{"text": f"question {i}", "label": "ab"[i % 2]} for i in range(400)]
    data, examples = read_examples(rows), Examples.read(rows, holdout=0.25)
    assert repr(data).startswith("400 examples with 2 labels")
    assert repr(examples).startswith("Examples: 300 train, 100 test.")
    assert max(len(repr(data)), len(repr(examples))) < 1000
    assert (data.to_pandas().shape, examples.to_pandas().shape) == ((400, 5), (400, 6))
