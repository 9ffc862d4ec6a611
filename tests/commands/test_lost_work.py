"""Edits, corrections and paid-for calls survive whatever happens to a run."""

import errno
import json
import os
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from fgt_dspy import runs, session
from fgt_dspy.errors import BudgetError
from tests.standins import OWNERS, RULE, TASK, World, rule, tickets

ADDED = "When two items are named, go by the first."


def taught(run):
    return sorted(RULE.findall(runs.Run(run).edited.prompt))


def stored(run):
    return [json.loads(line) for line in Path(run, "examples.jsonl").read_text().splitlines()]


def append(text, file="run/guidelines.txt"):
    with Path(file).open("a") as lines:
        lines.write(f"{text}\n")


@pytest.mark.parametrize("first", [True, False], ids=["first learning", "learning again"])
@pytest.mark.parametrize("budget", [(), ("--max-calls", 5)], ids=["whole", "stopped"])
def test_an_edit_made_while_learning_is_kept(fgt, first, budget):
    class Edited(World):
        def feedback(self, **fields):
            append(ADDED)
            return super().feedback(**fields)

    if not first:
        fgt(*fgt.learning(), "--limit", 2)
    fgt.write("tickets.csv", tickets(2, start=40))
    fgt.server.respond = Edited()
    said = fgt(*fgt.learning(), *budget, "--concurrency", 1, code=1).stderr
    assert "guidelines.txt was changed" in said or (budget and not first)
    assert ADDED in Path("run/guidelines.txt").read_text()
    assert first or fgt.json("replay", "run")["identical"]
    fgt.server.respond = World()
    fgt(*fgt.learning())
    assert Path("run/prompt.txt").read_text().count(ADDED) == 1
    assert fgt.json("replay", "run")["identical"]


@pytest.mark.parametrize("marker", ["<<<<<<< HEAD", "=======", "||||||| base", ">>>>>>> theirs", "  >>>>>>>>> a/b"])
def test_a_conflict_marker_is_not_a_guideline(fgt, marker):
    fgt(*fgt.learning(), "--limit", 1)
    append(f"When a > b, answer <<<.\n{marker}")
    line = len(Path("run/guidelines.txt").read_text().splitlines())
    for command in (("export", "run"), ("ask", "run", "The badge?"), fgt.learning()):
        assert f"guidelines.txt, line {line}:" in fgt(*command, code=2).stderr


def test_a_file_that_was_only_saved_another_way_is_no_edit_and_an_empty_one_is_named(fgt):
    fgt.write("tickets.csv", tickets(1, {"café": "Wren"}))
    fgt(*fgt.learning())
    file = Path("run/guidelines.txt")
    file.write_text(f"```txt\n{unicodedata.normalize('NFD', file.read_text('utf-8'))}```", encoding="utf-16")
    assert runs.Run("run").edited == runs.Run("run").guidebook
    file.write_text("")
    assert "guidelines.txt is empty" in fgt("export", "run").stderr


@pytest.mark.parametrize("kept", [slice(-2), slice(2, None), slice(0)])
def test_missing_examples_are_noticed(fgt, kept):
    fgt(*fgt.learning(), "--limit", 6, "--holdout", 0.5)
    file = Path("run/examples.jsonl")
    file.write_text("".join(file.read_text().splitlines(keepends=True)[kept]))
    for command in (("eval", "run"), ("replay", "run"), ("show", "run", 1), ("report", "run")):
        assert "examples.jsonl" in fgt(*command, code=2).stderr


@pytest.mark.parametrize("strategy", ["rows", "pages"])
def test_a_corrected_label_replaces_the_old_row_and_what_it_taught(fgt, strategy):
    fgt.write("tickets.csv", tickets(6))
    fgt(*fgt.learning(), "--strategy", strategy)
    owners = OWNERS | {"laptop": "Comet"}
    fgt.write("more.csv", tickets(6, owners))
    result = fgt("learn", "more.csv", "--from", "run", "--out", "next", "--json")
    assert "row 3 (Heron, now Comet)" in result.stderr
    assert [json.loads(result.stdout)[key] for key in ("examples", "corrected", "conflicts")] == [1, 1, 0]
    assert taught("next") == sorted(owners.items())
    assert sorted(row["label"] for row in stored("next")) == sorted(owners.values())
    assert set(runs.Run("next").guidebook.labels) <= set(owners.values())
    assert fgt.json("replay", "next")["identical"]
    for command in (("show", "next"), ("show", "next", 1), ("report", "next"), ("diff", "run", "next")):
        fgt(*command)


def test_a_correction_takes_a_merged_guideline_apart_and_so_does_the_next(fgt):
    class Joining(World):
        def merge(self, numbered):
            return [(" ".join(dict.fromkeys(text for _, text in numbered)), [number for number, _ in numbered])]

    fgt.server.respond = Joining()
    fgt.write("tickets.csv", tickets(3))
    assert fgt.json(*fgt.learning(out="0"))["guidelines"] == 1
    owners = dict(list(OWNERS.items())[:3])
    for step, item in enumerate(("laptop", "badge", "laptop"), 1):
        owners[item] = f"Comet{step}"
        fgt.write("more.csv", tickets(3, owners))
        fgt("learn", "more.csv", "--from", step - 1, "--out", step)
        assert taught(str(step)) == sorted(owners.items())


def test_a_correction_leaves_what_other_rows_and_people_stand_for(fgt):
    fgt(*fgt.learning())
    file = Path("run/guidelines.txt")
    file.write_text(
        file.read_text().replace("] When the ticket mentions the badge", "] ! When the ticket mentions the badge")
    )
    fgt.write("more.csv", [row | {"label": "Comet"} for row in tickets(2, start=1)])
    assert "pinned guideline stays" in fgt("learn", "more.csv", "--from", "run", "--out", "next").stderr
    sources = {each.text: each.sources for each in runs.Run("next").start.guidelines}
    assert (sources[rule("laptop", "Heron")], sources[rule("badge", "Osprey")]) == ((8,), (9,))


def test_a_correction_is_never_sampled_out_and_a_test_row_stays_one():
    rows = tickets(8)
    earlier = runs.Examples.read(rows[:4], test=rows[4:])
    changed = [rows[0] | {"label": "Comet"}, rows[4] | {"label": "Maple"}, *tickets(12, start=20)]
    now = runs.Examples.read(changed, earlier=earlier, limit=2)
    assert (now.train[0].label, len(now.train), len(now.earlier), now.replaced) == ("Comet", 3, 3, (1,))
    assert [row.label for row in now.test] == ["Maple", *(row["label"] for row in rows[5:])]


def test_a_new_label_joins_the_earlier_ones(fgt):
    four = dict(list(OWNERS.items())[:4])
    fgt.write("tickets.csv", tickets(12, four))
    fgt(*fgt.learning())
    fgt.write("more.csv", tickets(1, {"kettle": "Comet"}))
    fgt("learn", "more.csv", "--from", "run", "--out", "next")
    assert set(runs.Run("next").guidebook.labels) == {*four.values(), "Comet"}


@pytest.mark.parametrize(("strategy", "rows", "calls"), [("rows", 12, 20), ("pages", 48, 4)])
def test_a_budget_stop_leaves_a_partial_run_that_can_be_used_and_resumed(fgt, strategy, rows, calls):
    fgt.write("tickets.csv", tickets(rows))
    options = ("--strategy", strategy, "--concurrency", 1)
    assert "partial guidebook" in fgt(*fgt.learning(), *options, "--max-calls", calls, code=1).stderr
    assert json.loads(Path("run/guidebook.json").read_text())["partial"]
    assert taught("run")
    assert set(taught("run")) <= set(OWNERS.items())
    for command in (("show", "run"), ("export", "run"), ("report", "run")):
        assert "partial" in fgt(*command).stderr
    for command in (("replay", "run"), ("learn", "tickets.csv", "--from", "run", "--out", "next")):
        assert "same `fgt learn` command" in fgt(*command, code=2).stderr

    fgt(*fgt.learning(), *options)
    paid = fgt.server.calls
    assert fgt.json(*fgt.learning(out="whole"), *options, "--cache-dir", "empty")["calls"]["live"] == paid
    assert Path("run/guidebook.json").read_bytes() == Path("whole/guidebook.json").read_bytes()
    assert "partial" not in fgt("show", "run").output
    assert fgt.json("replay", "run")["identical"]


def test_a_partial_run_answers_and_keeps_its_edits(fgt):
    recipe = runs.Recipe(task=TASK, models=runs.Models.named("hosted_vllm/x", api_base=fgt.server.url))
    recipe = recipe.model_copy(update={"settings": recipe.settings.model_copy(update={"concurrency": 1})})
    with pytest.raises(BudgetError, match="partial guidebook"), session(max_calls=8):
        runs.learn(recipe, runs.Examples.read("tickets.csv"), "run")
    assert fgt.json("ask", "run", "The laptop is slow.")["answer"] == "Heron"
    append(ADDED)
    assert ADDED in runs.learn(recipe, runs.Examples.read("tickets.csv"), "run").guidebook.prompt


def test_a_partial_result_never_replaces_a_finished_one(fgt):
    fgt(*fgt.learning(), "--limit", 3)
    before = Path("run/guidebook.json").read_bytes()
    assert "keeps its finished result" in fgt(*fgt.learning(), "--max-calls", 12, code=1).stderr
    assert Path("run/guidebook.json").read_bytes() == before
    assert fgt.json("replay", "run")["identical"]


@pytest.mark.parametrize("writes", [0, 6, 18])
def test_a_disk_that_fills_at_any_write_gives_a_message_and_loses_no_edit(fgt, monkeypatch, writes):
    fgt(*fgt.learning(), "--limit", 2)
    append(ADDED)
    left, sync = iter(range(writes)), os.fsync

    def filling(file):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        sync(file)

    with monkeypatch.context() as full:
        full.setattr(os, "fsync", filling)
        assert "Free some space" in fgt(*fgt.learning(), "--limit", 3, code=1).stderr
    assert fgt.json(*fgt.learning(), "--limit", 3)["guidelines"] == 4
    assert [each.text for each in runs.Run("run").guidebook.guidelines if each.pinned] == [ADDED]
    assert fgt.json("replay", "run")["identical"]


@pytest.mark.skipif(sys.platform == "win32", reason="It limits the size of files.")
def test_no_room_for_standard_output_gives_a_message(tmp_path):
    program = "import resource as r, fgt_dspy.commands as c; r.setrlimit(r.RLIMIT_FSIZE, (0, 0)); c.main()"
    with (tmp_path / "out.txt").open("w") as out:
        done = subprocess.run([sys.executable, "-Bc", program, "-h"], stdout=out, stderr=subprocess.PIPE, check=False)
    assert done.returncode == 1
    assert done.stderr.decode().startswith("Error: Cannot write the output")
    assert len(done.stderr.splitlines()) == 1
