"""A run outlives the method that made it, and one that was changed is still noticed."""

import hashlib
import json
import re
from pathlib import Path

import dspy
import pytest

from fgt_dspy import record, remembering, replay, runs
from fgt_dspy.errors import ReplayMissError
from fgt_dspy.learning import auditing, pages, revising
from fgt_dspy.runs import replaying
from fgt_dspy.signatures import built_in
from tests.commands.conftest import fgt
from tests.core.test_check import Harmful
from tests.core.test_pages import Misled
from tests.released import programs
from tests.released.cases import Scripted
from tests.released.test_released import LARGE, pins, read, unpack
from tests.server import context_overflow
from tests.standins import World, in_process, tagged, tickets

__all__ = ["fgt"]


def change(file, edit):
    value = read(file)
    edit(value)
    file.write_text(json.dumps(value))


def alter(folder, old, new):
    """Change a text in every file but the journal, and the prompt's hash to match."""
    for file in (each for each in Path(folder).rglob("[!.]*.*") if each.name != "calls.jsonl"):
        text = file.read_text(encoding="utf-8")
        file.write_text(text.replace(old, new), encoding="utf-8")
    if (folder / "prompt.txt").exists():
        digest = hashlib.sha256((folder / "prompt.txt").read_bytes().strip()).hexdigest()
        change(folder / "manifest.json", lambda manifest: manifest.update(prompt_sha256=digest))


@pytest.fixture
def later_release(monkeypatch):
    """Call it to install a release that asks everything in other words."""

    def install():
        for module in (remembering, replaying):
            monkeypatch.setattr(module, "release", lambda: "a later one")
        monkeypatch.setattr(built_in(), "phrases", {key: f"{text} Now." for key, text in built_in().phrases.items()})

    return install


@pytest.fixture
def no_method(monkeypatch):
    def compute(*_):
        raise KeyError("a method that has nothing in common with the old one")

    return lambda: monkeypatch.setattr(replaying, "compute", compute)


@pins("runs", LARGE)
def test_a_run_passes_the_audit_until_a_guideline_is_altered_in_all_its_files(
    archive, tmp_path, no_method, monkeypatch
):
    no_method()
    monkeypatch.setattr(replaying, "replay_measurements", lambda *_: ({}, []))
    folder = unpack(archive, tmp_path)
    result, run = runs.replay_run(folder), runs.Run(folder)
    assert (result.identical, result.recomputed) == (True, False), result.notes
    for file in folder.glob("*/*.json"):
        assert replaying.audit_measurement(run, file.relative_to(folder).as_posix()) == []
    started = {rule.text for rule in run.start.guidelines} if run.start else set()
    learned = [rule.text for rule in run.guidebook.guidelines if rule.text not in started and '"' not in rule.text]
    if learned:
        alter(folder, learned[-1], re.sub(r"\w+(\W*)$", r"Swift\1", learned[-1]))
        assert not runs.replay_run(folder).compared["guidebook.json"]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("teacher", "laptop, answer Heron", "laptop, answer Wren"),
        ("2-pages", "badge, answer Osprey", "badge, answer Heron"),
        ("2-pages-edited-relearned", "fridge, answer Wren", "fridge, answer Heron"),
        ("from", "laptop, answer Heron", "laptop, answer Wren"),
    ],
)
def test_a_label_that_another_guideline_gives_is_no_cover(name, old, new, tmp_path):
    alter(unpack(f"runs/{name}", tmp_path), old, new)
    assert not runs.replay_run(tmp_path).identical


def test_a_guideline_that_has_gone_missing_and_an_altered_compile_are_noticed(tmp_path):
    change(unpack("runs/2-pages", tmp_path / "a") / "guidebook.json", lambda book: book["guidelines"].pop())
    (tmp_path / "a" / "guidelines.txt").unlink()
    assert "is missing" in " ".join(runs.replay_run(tmp_path / "a").notes)
    alter(unpack("compiles/2-pages", tmp_path / "b") / "run", "badge, answer Osprey", "badge, answer Heron")
    assert not runs.replay_run(tmp_path / "b" / "run").compared["predictors/self/guidebook.json"]


def first_answer(stored):
    return stored["result"]["methods"]["io"]["samples"][0]["answers"][0]


@pytest.mark.parametrize(
    ("folder", "edit"),
    [
        ("evaluations", lambda stored: stored["result"]["methods"]["io"].update(accuracy=0.9)),
        ("evaluations", lambda stored: first_answer(stored).update(correct=not first_answer(stored)["correct"])),
        ("evaluations", lambda stored: first_answer(stored).update(reply="Answer: Swift")),
        ("evaluations", lambda stored: stored["rows"][0].update(label="Swift")),
        ("scores", lambda stored: stored["result"]["levels"][0].update(mean=99)),
        ("scores", lambda stored: stored["result"]["ratings"][0].update(criteria={"logic": 97}, mean=97)),
    ],
)
def test_a_figure_that_the_grades_do_not_give_is_noticed(folder, edit, tmp_path):
    file = min(unpack("runs/2-pages-evaluations", tmp_path).glob(f"{folder}/*.json"))
    change(file, edit)
    assert replaying.audit_measurement(runs.Run(tmp_path), f"{folder}/{file.name}")


def test_todays_evaluation_passes_the_audit_with_rows_unanswered_and_trained_on(fgt):
    fgt(*fgt.learning(), "--limit", 2)
    fgt.server.respond = lambda said: context_overflow() if "floor 9" in said[-1]["content"] else World()(said)
    fgt("eval", "run", "--data", "tickets.csv", "--seeds", 2)
    (file,) = Path("run/evaluations").glob("*.json")
    assert read(file)["result"]["methods"]["fgt"]["n"] == 10
    assert replaying.audit_measurement(runs.Run("run"), f"evaluations/{file.name}") == []


def test_the_command_says_what_was_audited_and_that_edits_were_no_part_of_it(fgt, no_method):
    no_method()
    unpack("runs/2-pages-edited", Path("old"))
    said = fgt("replay", "old", "--out", "copy").stdout
    assert "without your edits: checked against its journal, not recomputed" in said
    assert {key: fgt.json("replay", "copy")[key] for key in ("identical", "recomputed", "edited")} == {
        "identical": True,
        "recomputed": False,
        "edited": True,
    }


def test_todays_run_cannot_be_passed_off_as_an_older_one(fgt):
    """Its count of supporting rows is something that no audit could check."""
    fgt(*fgt.learning(), "--limit", 2)
    assert fgt.json("replay", "run")["recomputed"]
    change(Path("run/guidebook.json"), lambda book: book["guidelines"][0].update(wrong=[1, 2, 3]))
    older = {"format": 2, "revision": 2, "release": "", "hashes": {}}
    change(Path("run/manifest.json"), lambda manifest: manifest.update(older))
    result = runs.replay_run("run")
    assert (result.identical, result.recomputed) == (False, True)


@pytest.mark.parametrize("name", ["guidebook.json", "provenance.json", "prompts.json", "calls.jsonl"])
def test_a_later_release_audits_todays_run_with_its_hashes(fgt, name, later_release, no_method):
    fgt(*fgt.learning(), "--limit", 2)
    later_release()
    assert runs.replay_run("run").recomputed
    no_method()
    result = runs.replay_run("run")
    assert (result.identical, result.recomputed) == (True, False)
    file = Path("run", name)
    file.write_text(re.sub("Route the|Items have", "Send the", file.read_text()).replace("analysis", "review"))
    assert not runs.replay_run("run").compared[name]


class Copying(World):
    """It quotes an address in an aside, which a guard cuts, and names a person, whom its proofreading takes out."""

    def rules(self, question, expected):
        aside = {"badge": " (as for ola@example.org)", "router": " as quill asks"}.get(question.split()[1], "")
        return [f"{text[:-1]}{aside}." for text in super().rules(question, expected)]

    def proofread(self, guidebook, **_):
        lines = [
            line.replace(".", ":", 1).replace(" as quill asks", "") for line in guidebook.split("\n") if "quill" in line
        ]
        return tagged(personal="\n".join(f"- {line}" for line in lines) or "none", contradicts="none")


@pytest.mark.parametrize("model", [Misled, Harmful, Copying])
def test_a_run_of_pages_outlives_a_new_prompt_constant_and_order_of_steps(fgt, model, later_release, monkeypatch):
    fgt.server.respond = model()
    signed = [row | {"input": row["input"].replace("badge", "badge of ola@example.org")} for row in tickets(66)]
    fgt.write("tickets.csv", signed)
    fgt(*fgt.learning(), "--strategy", "pages", "--page-rows", 30)
    run = runs.Run("run")
    learned = run.guidebook.withheld or run.guidebook.guidelines
    assert len(learned) == 6 and all(rule.section for rule in learned)
    assert bool(run.guidebook.withheld) == (model is Harmful)
    assert any(repair.kept for repair in run.own_rounds[0].repairs) == (model is Misled)
    assert not re.search("ola@|quill", run.guidebook.prompt)

    later_release()

    def try_out_and_then_audit(subject, drafts):
        drafts, answers = revising.try_out(subject, drafts)
        return [auditing.audit(draft) for draft in drafts], answers

    monkeypatch.setattr(pages, "audit", lambda draft: draft)
    monkeypatch.setattr(pages, "try_out", try_out_and_then_audit)
    monkeypatch.setattr(revising, "MOST_TRIED", 5)
    for folder in (Path("run"), unpack("runs/2-pages-evaluations", Path("older"))):
        result = runs.replay_run(folder)
        assert (result.identical, result.recomputed) == (True, False), result.notes
        assert not replaying.audit_learning(runs.Run(folder))["guidebook.json"]
        alter(folder, "mentions the laptop", "mentions the harp")
        assert replaying.audit_learning(runs.Run(folder))["guidebook.json"]


@pytest.mark.parametrize("program", [programs.learn, programs.compile_program])
def test_a_later_release_returns_a_journals_result_for_the_same_inputs(program, tmp_path, later_release):
    with dspy.context(lm=in_process(Scripted())):
        with record(tmp_path):
            first = program(tickets(3))
        with replay(tmp_path) as calls:
            assert program(tickets(3)) == first
        assert calls.usage.total.calls > 0
        later_release()
        with replay(tmp_path):
            assert program(tickets(3), concurrency=2)["guidebook" if program is programs.learn else "guidebooks"] in (
                first.values()
            )
        for rows, options in ((tickets(4), {}), (tickets(3), {"k": 2})):
            with pytest.raises(ReplayMissError), replay(tmp_path):
                program(rows, **options)
