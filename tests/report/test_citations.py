import pytest

from fgt_dspy.runs.citations import Numbering

SHOWN = Numbering(rows=(40, 77, 12, 90, None), guidelines=("a", "b"))


@pytest.mark.parametrize(
    ("text", "resolved"),
    [
        ("Row 2 breaks G1's limit.", "Row <77> breaks <a>'s limit."),
        ("(rows 1, 3 and 4) or G2", "(rows <40>, <12> and <90>) or <b>"),
        ("rows 2-4, 1.", "rows <77>, <12>, <90>, <40>."),
        ("row 3, 4 days late", "row <12>, 4 days late"),
        ("rows 1, 2.5 kg", "rows <40>, 2.5 kg"),
        ("row 5, row 18", "row 5 (as numbered in the request), row 18 (as numbered in the request)"),
        ("The G20 and an arrow 2", "The G20 and an arrow 2"),
    ],
)
def test_a_requests_numbers_become_the_runs(text, resolved):
    assert "".join(SHOWN.split(text, "<{}>".format, "<{}>".format)) == resolved
