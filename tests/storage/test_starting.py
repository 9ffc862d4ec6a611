"""What a run takes from the files and the run that it starts from."""

import os
import sys
from pathlib import Path

import pytest

from fgt_dspy import record, runs
from fgt_dspy.errors import InputError
from fgt_dspy.runs.migrations import settings_chosen
from fgt_dspy.settings import Settings
from tests.released.test_released import unpack
from tests.standins import OWNERS, RULE, World, role_of, tickets


def taught(run):
    return dict(RULE.findall(runs.Run(run).edited.prompt))


@pytest.fixture
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.mark.skipif(sys.platform == "win32", reason="It has no such permissions.")
@pytest.mark.usefixtures("usual_umask")
def test_a_run_is_no_more_open_than_its_data(fgt):
    def readable(folder):
        paths = (Path(folder), *Path(folder).rglob("[!.]*"))
        return {path.name: bool(path.stat().st_mode & 0o077) for path in paths}

    Path("tickets.csv").chmod(0o644)
    fgt(*fgt.learning(), "--limit", 4, "--holdout", 0.5)
    assert all(readable("run").values())
    Path("tickets.csv").chmod(0o600)
    fgt.write("more.csv", tickets(1, {"harp": "Swift"}))
    for out in ("run", "first"):
        fgt(*fgt.learning(out=out), "--limit", 3, "--holdout", 0.5)
    fgt("report", "first")
    fgt("replay", "run", "--out", "copy")
    fgt("learn", "more.csv", "--from", "run", "--out", "next")
    fgt(*fgt.learning(out="stopped"), "--max-calls", 1, code=1)
    for folder in ("run", "first", "copy", "next", "stopped"):
        assert [name for name, is_open in readable(folder).items() if is_open] == []


@pytest.mark.parametrize("room", [("--max-prompt-tokens", 900), ("--max-prompt-tokens", 0), ("--select", 3)], ids=str)
def test_guidelines_cut_for_size_come_back_with_more_room(fgt, room):
    fgt.write("tickets.csv", tickets(6))
    fgt(*fgt.learning(), "--max-prompt-tokens", 70)
    assert 0 < len(taught("run")) < 5
    deleted, file = next(iter(taught("run"))), Path("run/guidelines.txt")
    file.write_text("".join(line for line in file.read_text().splitlines(True) if deleted not in line))
    fgt.write("more.csv", tickets(1, {"harp": "Swift"}))
    fgt("learn", "more.csv", "--from", "run", "--out", "next", *room)
    assert taught("next") == {item: owner for item, owner in OWNERS.items() if item != deleted} | {"harp": "Swift"}
    assert "size" not in {drop.reason for drop in runs.Run("next").guidebook.dropped}
    assert runs.replay_run("next").identical


def test_a_skipped_row_is_learned_when_it_is_given_again_even_two_runs_later(fgt):
    world = World()
    fgt.server.respond = lambda said: (
        "" if role_of(said) == "guideline" and "badge" in said[-1]["content"] else world(said)
    )
    fgt.write("tickets.csv", tickets(4))
    fgt(*fgt.learning())
    fgt.server.respond = world
    fgt.write("more.csv", tickets(1, {"harp": "Swift"}))
    fgt("learn", "more.csv", "--from", "run", "--out", "run")
    assert "badge" not in taught("run")
    fgt("learn", "tickets.csv", "--from", "run", "--out", "run")
    assert (taught("run")["badge"], runs.Run("run").unlearned) == ("Osprey", ())


@pytest.mark.parametrize(("name", "cap"), [("2-pages", None), ("2-pages-capped", 90), ("size-cap", 110)])
def test_an_older_runs_defaults_are_not_handed_on(name, cap, tmp_path):
    settings = settings_chosen(runs.Run(unpack(f"runs/{name}", tmp_path)).manifest)
    assert (settings.max_prompt_tokens, settings.page_rows) == (
        cap or Settings().max_prompt_tokens,
        Settings().page_rows,
    )


def test_a_path_works_wherever_a_run_does_and_results_are_short(tmp_path):
    folder = str(unpack("runs/2-pages", tmp_path))
    assert runs.findings(folder) == runs.findings(runs.Run(folder))
    assert repr(runs.Run(folder)).endswith("for 'Route the ticket to a team.'")
    assert repr(runs.replay_run(folder)).startswith("Identical")
    with pytest.raises(InputError, match="A dict is not a run"):
        runs.findings({})


def test_a_run_is_not_learned_into_while_its_journal_is_being_recorded(fgt):
    fgt(*fgt.learning(), "--limit", 1)
    with record("run"):
        assert "or record() is" in fgt(*fgt.learning(), code=1).stderr
    assert runs.replay_run("run").identical
