from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fgt_dspy.evaluation import METHODS
from fgt_dspy.report import charts, display, entries

TOKENS = st.sampled_from([0, 40, 41, 120, 90_000]) | st.floats(0, 2e6)
SHARES = st.sampled_from([0, 0.5, 1]) | st.floats(0, 1)


@given(st.lists(st.tuples(TOKENS, SHARES), min_size=1, max_size=len(METHODS)))
def test_every_method_is_labelled_and_no_label_covers_another_or_a_dot(places):
    points = [charts.Point(*place, name) for place, name in zip(places, METHODS, strict=False)]
    across = charts.Axis.logarithmic("Tokens", [point.x for point in points])
    chart = charts.scatter(points, across, charts.Axis.shares("Accuracy"))
    labels = [dot.label for dot in chart.dots]
    assert all(labels)
    assert not any(first.meets(second) for first, second in combinations(labels, 2))
    assert not any(box.meets(charts.Box(dot.x, dot.y, dot.x, dot.y)) for box in labels for dot in chart.dots)
    ticks = [x for x, _ in across.placed(chart.plot.left, chart.plot.right)]
    assert min(b - a for a, b in pairwise(ticks)) > 30


def test_marks_are_where_their_values_are():
    chart = charts.intervals([charts.Estimate("fgt", 0.75, (0.5, 1.0))], "Accuracy", reference=0.25)
    ticks = [x for x, _ in chart.axis.placed(chart.plot.left, chart.plot.right)]
    assert [chart.plot.left, chart.reference, chart.bars[0].low, chart.bars[0].x, chart.bars[0].high] == ticks
    assert charts.Axis.logarithmic("Tokens", [15, 7000]).place(100, 0, 3) == pytest.approx(1)


@pytest.mark.parametrize("costs", [[0], [0, 3], [0.004, 0.03], [0.002, 7], [1, 1], [10, 4000]])
def test_every_cost_has_its_own_place_on_the_axis(costs):
    axis = charts.Axis.dollars("Cost", costs)
    assert min(axis.ticks) <= min(costs) <= max(costs) <= max(axis.ticks)
    assert [float(text[1:]) for text in axis.ticks.values()] == pytest.approx(list(axis.ticks))
    assert len({axis.place(cost, 0, 300) for cost in costs}) == len(set(costs))


def test_long_texts_are_cut_before_short_ones_and_keep_their_end(monkeypatch):
    monkeypatch.setattr(entries, "TEXT_BUDGET", 1000)
    entry = entries.Entry("Row 1", "q" * 200, "", [("Reply", ["r" * 5000 + " Answer: B"])])
    cut = entry.cut(entries.width_for([entry]))
    assert cut.text == entry.text
    assert 600 < len(cut.fields[0][1][0]) < 810
    assert cut.fields[0][1][0].endswith("Answer: B")


@pytest.mark.parametrize(
    ("cost", "shown"),
    [(None, "unknown"), (0, "$0.00"), (0.00002, "< $0.0001"), (0.0123, "$0.0123"), (1200, "$1,200.00")],
)
def test_a_small_or_unknown_cost_never_looks_free(cost, shown):
    assert display.dollars(cost) == shown
