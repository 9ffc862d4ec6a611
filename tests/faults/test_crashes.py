"""Signals, rival processes, and disks and caches that fail."""

import errno
import itertools
import json
import os
import shutil
import signal
from pathlib import Path

import pytest

from tests import server
from tests.faults.rig import CALLS, RULES, files_in, wait_until
from tests.standins import tickets

resource = pytest.importorskip("resource", reason="these need POSIX signals, limits and permissions")


@pytest.fixture
def ctrl_c_works():
    """A shell that starts the tests in the background ignores Ctrl-C, and children would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("ctrl_c_works")
@pytest.mark.parametrize("sent", ["SIGINT", "SIGKILL"])
def test_a_rival_is_refused_and_a_stopped_run_pays_again_only_for_calls_in_flight(fgt, sent):
    fgt.fail_after(8, server.HANG)
    child = fgt.start(*fgt.learning(), "--concurrency", 3)
    wait_until(lambda: fgt.server.calls == 8 + 3 and len(Path("run/calls.jsonl").read_text().split('"outcome"')) == 9)
    before = files_in("run")
    assert "Another process is using run" in fgt.fail()
    assert (fgt.server.calls, files_in("run")) == (8 + 3, before)

    child.send_signal(getattr(signal, sent))
    _, said = child.communicate(timeout=60)
    if sent == "SIGINT":
        assert child.returncode == 130
        assert "Spent 8 live calls" in said
        assert "run the same command again" in said
        assert "Traceback" not in said
    fgt.assert_resumes("--cache-dir", "empty", paying=CALLS - 8)


@pytest.mark.parametrize("ending", [b"", b"\0" * 100])
def test_a_torn_journal_line_costs_that_call_alone(fgt, ending):
    fgt.fail("--max-calls", 10)
    journal = Path("run/calls.jsonl")
    journal.write_bytes(journal.read_bytes()[:-40] + ending)
    fgt.assert_resumes("--cache-dir", "empty", paying=CALLS - 9)
    assert len(fgt.journalled()) == CALLS


@pytest.mark.parametrize("intact", [0, 4096])
def test_a_corrupt_cache_is_named_once_and_can_be_cleared(fgt, intact):
    fgt.learn(out="first")
    (database,) = Path(os.environ["FGT_CACHE_DIR"]).rglob("cache.db")
    for log in database.parent.glob("cache.db-*"):
        log.unlink()
    database.write_bytes(database.read_bytes()[:intact] + b"damage" * 5000)
    assert fgt(*fgt.learning()).stderr.count("fgt cache clear") == 1
    assert fgt.rules() == RULES
    fgt("cache", "clear")
    assert not fgt(*fgt.learning(out="third")).stderr
    assert fgt.learn(out="fourth")["calls"]["live"] == 0


def _read_only(folder):
    for path in (*Path(folder).rglob("*"), Path(folder)):
        path.chmod(0o555 if path.is_dir() else 0o444)


def test_a_read_only_cache_is_named_and_the_run_goes_on(fgt):
    fgt.fail("--max-calls", 5, "--cache-dir", "cache", out="first")
    _read_only("cache")
    child = fgt.start(*fgt.learning(), "--cache-dir", "cache", obeying_permissions=True)
    _, said = child.communicate(timeout=60)
    assert (child.returncode, said.count("Warning: The cache"), fgt.rules()) == (0, 1, RULES)
    fgt.assert_replays()


def test_a_read_only_run_replays(fgt):
    fgt.learn("--holdout", 0.3)
    for lock in Path("run").glob(".*.lock"):
        lock.unlink()
    _read_only("run")
    printed, said = fgt.start("replay", "run", "--json", obeying_permissions=True).communicate(timeout=60)
    assert (said, json.loads(printed)["identical"]) == ("", True)


def test_a_disk_that_fills_up_mid_run(fgt):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, limits[1]))
    try:
        said = fgt.fail("--concurrency", 2)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "Free some space" in said
    kept = len(fgt.journalled())
    assert 0 < kept < CALLS
    assert fgt.server.calls <= kept + 2
    fgt.assert_resumes(paying=CALLS - kept)


def test_a_disk_that_fills_up_while_writing_loses_no_call_and_no_edit(fgt, monkeypatch):
    fgt.write("tickets.csv", tickets(2))
    fgt.learn(out="edited")
    choices = Path("edited/guidelines.txt")
    choices.write_text("".join(line for line in choices.read_text().splitlines(True) if "laptop" not in line))
    sync = os.fsync
    for room in itertools.count(step=4):
        shutil.rmtree("run", ignore_errors=True)
        shutil.copytree("edited", "run")
        writes = itertools.count()

        def filling(file, room=room, writes=writes):
            if next(writes) >= room:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            sync(file)

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", filling)
            result = fgt.attempt()
        if result.exit_code == 0:
            break
        assert "Free some space" in result.stderr
        assert not list(Path("run").glob(".*.tmp"))
        assert fgt.learn()["calls"]["live"] == 0
        assert fgt.rules() == RULES[:1]
    assert room > 8
