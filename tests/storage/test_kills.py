"""A kill at any write leaves the old run or the new one, whole."""

import csv
import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import dspy
import pytest

from fgt_dspy import runs
from fgt_dspy.errors import InputError
from fgt_dspy.files import write_atomic
from fgt_dspy.runs.protection import swapping
from tests.evaluation.standins import Lab
from tests.released.cases import Scripted
from tests.released.programs import compile_program
from tests.standins import in_process, rule, tickets

ADDED = "When two items are named, go by the first."


def contents(folder):
    """What a user gets on opening the folder. A journal's calls are checked by replaying it."""
    runs.Run(folder)
    files = (file for file in Path(folder).rglob("*") if file.is_file() and file.name != "calls.jsonl")
    names = {file.relative_to(folder).as_posix(): file for file in files}
    return {name: file.read_bytes() for name, file in names.items() if "/." not in f"/{name}"}


@contextmanager
def kills(monkeypatch, folder):
    """Copies of `folder` as a kill would leave it just before each rename or deletion, with no handler run."""
    left, copying = [], []

    def watched(act):
        def acting(path, *more, **options):
            if not copying and Path(folder).resolve() in Path(path).resolve().parents and Path(path).exists():
                copying.append(True)
                left.append(shutil.copytree(folder, Path("killed", str(len(left)))))
                copying.clear()
            return act(path, *more, **options)

        return acting

    with monkeypatch.context() as patch:
        for name in ("replace", "unlink"):
            patch.setattr(os, name, watched(getattr(os, name)))
        yield left


def append(text, file="run/guidelines.txt"):
    Path(file).write_text(f"{Path(file).read_text()}{text}\n")


def assert_old_or_new(left, *whole):
    """Each is one of the `whole` states, and each distinct journal among them replays."""
    replayed = set()
    for folder in left:
        state = whole.index(contents(folder))
        if (key := (state, (folder / "calls.jsonl").read_bytes())) not in replayed:
            assert runs.replay_run(folder).identical
            replayed.add(key)


@pytest.mark.parametrize("adding", [False, True], ids=["again", "--from itself"])
def test_learning_over_a_run(fgt, monkeypatch, adding):
    fgt(*fgt.learning(), "--limit", 2)
    append(ADDED)
    fgt.write("more.csv", tickets(2, {"harp": "Swift"}))
    command, old = (*fgt.learning("more.csv"), *(("--from", "run") if adding else ())), contents("run")
    with kills(monkeypatch, "run") as left:
        fgt(*command)
    new = contents("run")
    assert len(left) > 20 and ADDED in new["prompt.txt"].decode()
    last = shutil.copytree(left[-1], "last")
    assert_old_or_new(left, old)
    shutil.rmtree("run")
    Path(last).rename("run")
    assert fgt.json(*command, "--cache-dir", "empty")["calls"]["live"] == 0
    assert contents("run") == new


@pytest.mark.parametrize("command", ["learn", "replay"])
def test_writing_a_first_run(fgt, monkeypatch, command):
    fgt.write("tickets.csv", tickets(2))
    fgt(*fgt.learning(out="first"))
    arguments = fgt.learning() if command == "learn" else ("replay", "first", "--out", "run")
    with kills(monkeypatch, "run") as left:
        fgt(*arguments)
    for folder in left:
        with pytest.raises(InputError, match=r"not finished|not a run"):
            runs.Run(shutil.copytree(folder, f"{folder}-read"))
        fgt(*arguments, "--out", folder)
        assert contents(folder) == contents("first")


@pytest.mark.parametrize("command", [("eval", "run"), ("score", "run", "--prompts", 1), ("report", "run")], ids=str)
def test_adding_to_a_run(fgt, monkeypatch, command):
    fgt.server.respond = Lab()
    fgt(*fgt.learning(), "--limit", 4, "--holdout", 0.5)
    append(ADDED)
    old = contents("run")
    with kills(monkeypatch, "run") as left:
        fgt(*command)
    new = contents("run")
    with_prompt = {name: new[name] for name in old}  # An evaluation first brings the prompt in line with the edit.
    assert left and new != old
    assert_old_or_new(left, old, with_prompt, new)


def test_applying_a_review(fgt, monkeypatch):
    fgt(*fgt.learning(), "--limit", 2)
    fgt("review", "run", "--out", "sheet.csv")
    with Path("sheet.csv").open(encoding="utf-8-sig", newline="") as sheet:
        fgt.write("done.csv", [row | {"decision": "reject"} for row in csv.DictReader(sheet)][:1])
    old = contents("run")
    with kills(monkeypatch, "run") as left:
        fgt("review", "run", "--apply", "done.csv")
    assert len(runs.Run("run").edited.guidelines) == 1
    assert_old_or_new(left, old)


def test_compiling_over_a_compile(fgt, monkeypatch):
    with dspy.context(lm=in_process(Scripted())):
        compile_program(tickets(1), log_dir="run")
        append(ADDED, "run/predictors/self/guidelines.txt")
        old = contents("run")
        with kills(monkeypatch, "run") as left:
            compile_program(tickets(2), valset=tickets(2, start=7), log_dir="run")
    assert contents("run") != old
    assert (
        runs.Run(left[-1] / "predictors" / "self").guidebook.to_json().encode() == old["predictors/self/guidebook.json"]
    )
    assert_old_or_new(left, old)


def test_undoing_can_be_killed_too_and_keeps_an_edit_made_since(fgt, monkeypatch):
    fgt(*fgt.learning(), "--limit", 1)
    old = contents("run")
    with kills(monkeypatch, "run") as left, swapping(Path("run"), gone=[Path("prompt.txt")]) as draft:
        for name in ("guidelines.txt", "start.json", "guidebook.json"):
            write_atomic(draft / name, "new\n")
    shutil.move(left[-1], "cut")
    shutil.rmtree("killed")
    append(rule("harp", "Swift"), "cut/guidelines.txt")
    with kills(monkeypatch, "cut") as left:
        runs.Run("cut")
    edited = {"guidelines.txt.edited": f"new\n{rule('harp', 'Swift')}\n".encode()}
    assert all(contents(folder) == old | edited for folder in (*left, "cut"))


@pytest.mark.parametrize(
    "link", [("run/scores", "."), ("run/scores", ".."), ("run/.swap/undo/old", "../../..")], ids=str
)
def test_undoing_touches_only_a_runs_own_files(fgt, link):
    fgt(*fgt.learning(), "--limit", 1)
    mine = [Path(name) for name in ("mine.txt", "prompt.txt", "run/mine.txt")]
    for file in (*mine, Path("run/.swap/undo/absent/mine.txt"), Path("run/.swap/undo/absent/scores/mine.txt")):
        write_atomic(file, "mine")
    Path(link[0]).symlink_to(link[1])
    fgt("show", "run", code=None)
    assert all(file.exists() for file in mine)
