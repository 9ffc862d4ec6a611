from pathlib import Path

import pytest

from fgt_dspy.data import overlap, read_examples, sample, split

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="BBH and Banking77 are not in ../shared/data")


def test_all_of_bbh():
    tasks = {path.stem: read_examples(path) for path in (DATA / "bbh" / "bbh").glob("*.json")}
    assert len(tasks) == 27
    assert {name: len(data) for name, data in tasks.items() if len(data) != 250} == {
        "causal_judgement": 187,
        "penguins_in_a_table": 146,
        "snarks": 178,
    }
    assert len(tasks["causal_judgement"].warnings) == 2
    for data in tasks.values():
        rest, held = split(data.rows, 0.25, 0)
        assert len(held) == (len(data) + 2) // 4
        assert overlap(rest, held) == []


@pytest.mark.parametrize(("part", "count"), [("train", 10_003), ("test", 3_080)])
def test_banking77(part, count):
    data = read_examples(DATA / "banking77" / f"{part}.csv")
    assert (len(data), len(data.label_counts), len(data.skipped)) == (count, 77, 0)
    assert len({row.label for row in sample(data.rows, 62, 0)}) == 62
