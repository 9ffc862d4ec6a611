import random
from pathlib import Path

import openpyxl
import pytest

from fgt_dspy import FGTError
from fgt_dspy.runs import Run
from fgt_dspy.runs.picking import Pool, pick
from tests.evaluation.conftest import load, save
from tests.server import Completion
from tests.standins import OWNERS, tickets

NEW = {"kettle": "Wren", "scanner": "Heron", "camera": "Plover", "lamp": "Comet"}


def pool(known=120, new=12, more=()):
    texts = [row["input"] for row in tickets(known, start=100) + tickets(new, NEW, start=500)]
    return save("pool.csv", [{"id": f"00{at}", "ticket": text} for at, text in enumerate([*texts, *more])])


def items(rows):
    return sorted(row["ticket"].split()[1] for row in rows)


def reasons(picked):
    return [row["why_picked"].partition(":")[0] for row in picked.rows]


def test_rare_subjects_are_found_in_few_calls_and_their_labels_are_learned(fgt, run, server):
    picking = ("pick", "run", "--data", pool(more=["The kettle on floor 9 is broken."] * 40), "--rows", 4)
    before = server.calls
    estimate = fgt(*picking, "--sample", 5, "--dry-run", "--json")
    assert server.calls == before
    assert "4 uncovered" in fgt(*picking, "--sample", 5, "--out", "picked.csv").stdout
    assert estimate["calls"]["live"] == server.calls - before <= 29
    picked = load("picked.csv")
    assert (list(picked[0]), items(picked)) == (["id", "ticket", "why_picked", "team"], sorted(NEW))
    assert {(row["id"][:2], row["why_picked"][:9], row["team"]) for row in picked} == {("00", "uncovered", "")}

    for row in picked[:3]:  # There was no time for the last.
        row["team"] = NEW[row["ticket"].split()[1]]
    save("picked.csv", picked)
    assert "left alone" in fgt(*picking, "--out", "picked.csv", code=2).stderr
    fgt("learn", "picked.csv", "--from", "run", "--out", "next")
    assert [row.input for row in Run("next").examples.train] == [row["ticket"] for row in picked[:3]]
    again = fgt("pick", "next", "--data", "pool.csv", "--rows", 1, "--sample", 5, "--json")["picked"]
    assert items(again) == items(picked[3:])


def test_no_copy_of_a_learned_tested_or_picked_row_is_picked(fgt, run):
    tested, fresh = "Our kettle leaks on the desk.", "This scanner skips every page."
    fgt("eval", "run", "--data", save("test.csv", [{"ticket": tested, "team": "Wren"}]), "--methods", "fgt")
    texts = [run.examples.train[0].input.upper(), f"Fwd: {tested}", fresh, f"{fresh} Thanks!"]
    picked = pick("run", pool(0, 0, texts), rows=5)
    assert [row["ticket"] for row in picked.rows] == [fresh]
    with pytest.raises(FGTError, match="Every row is a copy"):
        pick("run", "train.csv")


def test_torn_rows_keep_a_share_and_sure_ones_only_fill_what_is_left(run):
    torn = [f"Both {first} and {second} fail." for first, second in zip(OWNERS, list(OWNERS)[1:], strict=False)]
    data = pool(6, 8, torn)
    assert reasons(pick(run, data, rows=4)) == ["uncovered"] * 3 + ["torn"]
    picked = pick(run, data, rows=15)
    assert reasons(picked) == ["uncovered"] * 8 + ["torn"] * 5 + ["unfamiliar"] * 2
    assert (picked.coverage.interval, picked.coverage.torn) == ((8 / 19, 8 / 19), 5 / 19)
    assert len(picked.to_pandas()) == 15


def test_the_estimate_is_of_the_whole_pool_and_not_of_the_candidates(run):
    coverage = pick(run, pool(180, 20), rows=4, sample=50).coverage
    assert coverage.sample == 50
    assert coverage.interval[0] < 0.1 < coverage.interval[1] < 0.35


def test_a_model_that_gives_no_marks_gives_no_estimate_and_one_that_refuses_no_file(fgt, run, server):
    server.respond = lambda said: Completion(None, "content_filter")
    assert "refused" in fgt("pick", "run", "--data", pool(2, 2), "--out", "p.csv", code=1).stderr
    assert not Path("p.csv").exists()
    server.respond = lambda said: "Answer: Wren"
    said = fgt("pick", "run", "--data", pool(2, 2), "--out", "p.csv").stdout
    assert ("4 unmarked" in said, "is not known" in said) == (True, True)


@pytest.mark.parametrize("out", ["picked.csv", "picked.xlsx"])
def test_a_formula_stays_text_and_comes_back_as_it_was(fgt, run, out):
    text = '=HYPERLINK("x") kettle \x1b café'
    pick(run, pool(0, 0, [text]), out=out)
    if out.endswith(".csv"):
        assert load(out)[0]["ticket"].startswith("'=")
        save(out, [row | {"team": "Wren"} for row in load(out)])
    else:
        book = openpyxl.load_workbook(out)
        assert book.active["B2"].data_type == "s"
        book.active["D2"] = "Wren"
        book.save(out)
    fgt("learn", out, "--from", "run", "--out", "next")
    assert [(row.input, row.label) for row in Run("next").examples.train] == [(text, "Wren")]


def test_names_typos_and_one_large_subject_do_not_crowd_out_small_subjects():
    chance = random.Random(0)

    def word():
        return "".join(chance.choices("bcdfghklmnprtvz", k=7))

    names, small = [word() for _ in range(100)], [word() for _ in range(10)]
    subjects = chance.choices(list(OWNERS), k=1500) + ["kettle"] * 300 + small * 5
    texts = [f"My {subject} broke, says {chance.choice(names)} {word()}" for subject in subjects]
    narrowed = Pool(texts, [[f"A {item} goes to {team}.", f"My {item} broke"] for item, team in OWNERS.items()])
    assert {subjects[at] for at in narrowed.spread(narrowed.unfamiliar, 15, range(len(texts)))} >= {"kettle", *small}


def test_rows_with_no_words_and_a_guidebook_with_no_guidelines_can_be_narrowed():
    narrowed = Pool(["1 + 2", "3 + 4", "5"], [])
    assert narrowed.spread(narrowed.unfamiliar, 2, range(3)) == [0, 1]
