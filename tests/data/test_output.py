import csv
import io

import pytest

from fgt_dspy.data import spreadsheet_safe, write_csv


@pytest.mark.parametrize(
    "cell", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\tx", "\r=1", " \n=1", "＝1", "- a rule", "-1\n=A1"]
)
def test_formulas_become_text(cell):
    assert spreadsheet_safe(cell) == "'" + cell


@pytest.mark.parametrize("cell", ["", "-3", "-0.25", "+1.5", "-1e-05", "-4%", "a=b", "(B)"])
def test_numbers_and_plain_text_are_left_alone(cell):
    assert spreadsheet_safe(cell) == cell


def test_write_csv():
    stream = io.StringIO(newline="")
    write_csv(stream, ["=h", "gain"], [["café,\n=1", -0.25], ["\0=1", None]])
    stream.seek(0)
    assert list(csv.reader(stream)) == [["'=h", "gain"], ["café,\n=1", "-0.25"], ["'=1", ""]]
