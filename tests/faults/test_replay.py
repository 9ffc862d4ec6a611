"""`fgt replay` needs the run folder and nothing else."""

import itertools
import json
import shutil
from pathlib import Path

import pytest

from fgt_dspy.runs import Run
from fgt_dspy.signatures import Prompts, built_in
from tests.faults.rig import CALLS, Rig, files_in
from tests.server import Server, quota
from tests.standins import World, tickets


def test_a_moved_run_replays_at_any_concurrency_with_no_server_key_cache_or_data(fgt, monkeypatch):
    world, count = World(), itertools.count()
    fgt.write("tickets.csv", tickets(16, {"laptop": "Heron", "badge": "Osprey"}) * 2)
    with monkeypatch.context() as patch, Server(lambda messages: f"Sample {next(count)}.\n{world(messages)}") as server:
        patch.setenv("OPENAI_API_KEY", "made-up")
        Rig(server).learn("--holdout", 0.25, "--validate", 0.25, "--concurrency", 7)
    monkeypatch.setenv("FGT_CACHE_DIR", "no-cache")
    Path("tickets.csv").unlink()
    shutil.move("run", "moved")
    before = files_in("moved")
    for concurrency in (1, 32):
        said = fgt.assert_replays("--concurrency", concurrency, "--out", f"copy-{concurrency}", out="moved")
        assert (said["calls"]["live"], len(said["compared"])) == (0, 5)
        copy = files_in(f"copy-{concurrency}")
        assert [name for name in before if name[0] != "." and copy[name] != before[name]] == []
    assert files_in("moved") == before
    assert not Path("no-cache").exists()


def test_a_run_answered_from_the_cache_has_the_same_journal(fgt):
    fgt.learn("--concurrency", 16, out="first")
    assert fgt.learn("--concurrency", 1)["calls"] == {"live": 0, "cached": CALLS}
    assert Path("run/calls.jsonl").read_bytes() == Path("first/calls.jsonl").read_bytes()
    fgt.assert_replays()


def test_a_run_replays_after_every_built_in_prompt_is_reworded(fgt, monkeypatch):
    fgt.spoil("guideline", "laptop", lambda _: "")
    options = ("--holdout", 0.2, "--metric", "judge")
    assert fgt.learn(*options)["skipped"] == 1
    later = Prompts.model_validate(built_in().model_dump())
    for words in later.signatures.values():
        words.instructions += " Now."
        words.fields = {name: f"{text} now" for name, text in words.fields.items()}
    monkeypatch.setattr(built_in(), "signatures", later.signatures)
    monkeypatch.setattr(built_in(), "phrases", {name: f"{text} Now." for name, text in later.phrases.items()})
    fgt.assert_replays()
    fgt("show", "run")
    assert fgt.learn(*options, out="later")["stages"]["guideline"]["calls"]["cached"] == 0


def test_a_miss_names_the_stage_and_example_and_shows_the_difference(fgt):
    fgt.learn()
    example = next(row.id for row in Run("run").examples.train if "badge" in row.input)
    calls = Path("run/calls.jsonl")
    calls.write_text(calls.read_text().replace("The badge", "The pass"))
    said = fgt("replay", "run", code=1).stderr
    assert f"stage 'solve', example {example}" in said
    asked, _, recorded = said.partition("where the nearest recorded one has")
    assert "The badge on floor 2 is broken." in asked
    assert "The pass on floor 2 is broken." in recorded
    assert fgt.server.calls == CALLS


@pytest.mark.parametrize("name", ["guidebook.json", "prompt.txt", "program.json", "provenance.json"])
def test_a_result_that_the_journal_does_not_give_is_not_identical(fgt, name):
    fgt.learn()
    file = Path("run", name)
    file.write_text(file.read_text().replace("answer Heron", "answer Wren"))
    said = json.loads(fgt("replay", "run", "--json", code=1).stdout)
    assert (said["identical"], said["compared"][name]) == (False, False)


@pytest.mark.parametrize(
    ("skipped", "options", "limit"),
    [("floor 2", (), ()), ("no row", ("--validate", 0.5), ("--max-calls", 14))],
    ids=["past a bad reply", "with more budget"],
)
def test_a_finished_run_still_replays_when_a_rerun_that_differs_is_stopped(fgt, skipped, options, limit):
    fgt.write("tickets.csv", tickets(8, {"laptop": "Heron", "badge": "Osprey"}))
    fgt.spoil("feedback", skipped, lambda _: "")
    fgt.learn(*options, *limit)
    fgt.fail_after(1, quota())
    fgt.fail(*options, "--concurrency", 1)
    fgt.assert_replays()
    fgt.mend()
    fgt.learn(*options)
    fgt.assert_replays()
    fgt.learn(*options, out="fresh")
    assert Path("run/calls.jsonl").read_bytes() == Path("fresh/calls.jsonl").read_bytes()
