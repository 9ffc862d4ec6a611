from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fgt_dspy.evaluation import METHODS
from fgt_dspy.report import display, figures

TOKENS = st.sampled_from([0, 40, 41, 120, 90_000]) | st.integers(0, 2_000_000)
SHARES = st.sampled_from([0, 0.5, 1]) | st.floats(0, 1)


@given(st.lists(st.tuples(TOKENS, SHARES), min_size=1, max_size=len(METHODS)))
def test_every_method_is_labelled_and_no_label_or_tick_covers_another(places):
    points = [figures.Point(name, name, share, x=x) for (x, share), name in zip(places, METHODS, strict=False)]
    chart = figures.scatter(points, "Tokens")
    heights = [height for _, name, height in chart.marks if name]
    assert len(heights) == len(points)
    assert all(lower - upper > 15.9 for upper, lower in pairwise(heights))
    assert chart.up.end - 0.1 < heights[0] <= heights[-1] < chart.up.start + 0.1
    assert all(chart.across.start - 0.1 < chart.across.place(point.x) < chart.across.end + 0.1 for point in points)


def test_marks_are_where_their_values_are():
    axis = figures.intervals([figures.Point("fgt", "fgt", 0.75, (0.5, 1.0))], "Accuracy").across
    assert [axis.place(share) - axis.start for share in (0, 0.25, 1)] == pytest.approx([0, 55, 220])
    tokens = figures.scatter([figures.Point("", "", 1, x=x) for x in (15, 7000)], "Tokens").across
    assert tokens.place(100) == pytest.approx(tokens.start + (tokens.end - tokens.start) / 3)


@pytest.mark.parametrize("costs", [[0], [0, 3], [0.004, 0.03], [0.002, 7], [1, 1], [10, 400]])
def test_every_cost_has_its_own_place_on_the_axis(costs):
    axis = figures.scatter([figures.Point("", "", 1, x=cost) for cost in costs], "Cost", "$").across
    assert min(axis.ticks) <= min(costs) <= max(costs) <= max(axis.ticks)
    assert [float(text[1:].replace("k", "e3")) for text in axis.ticks.values()] == pytest.approx(list(axis.ticks))
    assert min(b - a for a, b in pairwise(map(axis.place, axis.ticks))) > 50


def test_a_long_text_is_cut_and_keeps_its_end():
    entry = display.Entry("Row 1", "q" * 200, "", [("Reply", ["r" * 50_000 + " Answer: B"])])
    cut = entry.cut()
    assert cut.text == entry.text
    assert len(cut.fields[0][1][0]) < display.LONGEST_TEXT + 10
    assert cut.fields[0][1][0].endswith("Answer: B")


@pytest.mark.parametrize(
    ("cost", "shown"),
    [(None, "unknown"), (0, "$0.00"), (0.00002, "< $0.0001"), (0.0123, "$0.0123"), (1200, "$1,200.00")],
)
def test_a_small_or_unknown_cost_never_looks_free(cost, shown):
    assert display.dollars(cost) == shown
