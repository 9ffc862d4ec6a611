"""Frames, data sets, dicts and files as a trainset."""

from types import SimpleNamespace

import pandas
import pytest

from fgt_dspy import FGTOptimizer
from fgt_dspy.optimizer.examples import read_cases
from fgt_dspy.optimizer.student import Student
from fgt_dspy.signatures import built_in
from tests.optimizer.programs import Pipeline, exact, examples, router, texts

ROWS = [each.toDict() for each in examples(3)]


class Split:
    """What is used of a Hugging Face data set. Its classes are numbers."""

    def __init__(self):
        self.features = {"text": None, "label": SimpleNamespace(names=[row["team"] for row in ROWS])}

    def with_format(self, _):
        return [{"text": row["ticket"], "label": number} for number, row in enumerate(ROWS)]


@pytest.mark.parametrize("student", [router(), Pipeline(owners="")])
def test_each_form_teaches_what_examples_do(lm, student):
    def learned(trainset):
        return [texts(book) for book in FGTOptimizer(exact).compile(student, trainset=trainset).guidebooks.values()]

    frame, expected = pandas.DataFrame(ROWS), learned(examples(3))
    assert any(expected)
    for trainset in (frame, ROWS, Split()):
        assert learned(trainset) == expected


def test_values_keep_their_types_and_a_group_is_no_label():
    frame = pandas.DataFrame({"ticket": ["a", "b"], "team": [3, None], "customer": [7, 8]})
    first, second = read_cases(frame, "trainset", Student(router(), None, built_in()), group_by="customer")
    assert (first.labels, first.row.group, first.example.inputs().toDict()) == ({"team": 3}, "7", {"ticket": "a"})
    assert (second.example.team, second.row.label) == (None, "")
