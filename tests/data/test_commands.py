"""Groups and lost rows, from the command line to the stored run."""

from pathlib import Path

from fgt_dspy.runs import Run
from tests.commands.conftest import fgt  # noqa: F401
from tests.standins import tickets


def test_a_run_keeps_its_groups_and_skipped_rows(fgt):  # noqa: F811
    rows = [row | {"customer": f"c{i % 4}"} for i, row in enumerate(tickets(12))]
    fgt.write("a.csv", [*rows, dict.fromkeys(rows[0], "") | {"customer": "c1"}])
    assert "Grouped by customer: 4 groups." in fgt("data", "a.csv", "--group-by", "customer").stdout
    fgt(*fgt.learning("a.csv"), "--group-by", "customer", "--holdout", 0.25)
    examples = Run("run").examples
    assert (len({row.group for row in examples.test}), len({row.group for row in examples.train})) == (1, 3)
    assert [(each.row, each.lost) for each in examples.skipped] == [(14, False)]


def test_learning_stops_before_any_call_if_many_rows_are_lost(fgt):  # noqa: F811
    with Path("tickets.csv").open("a", encoding="utf-8") as file:
        file.write("Hello, my printer, the old one, is jammed,Ann\n" * 8)
    assert "8 of 20 rows could not be read" in fgt(*fgt.learning(), code=1).stderr
    assert not Path("run").exists()
    fgt(*fgt.learning(), "--max-skipped", 0.5)
