"""What users stored with earlier releases opens whole, reports, can be added to, and replays or passes the audit."""

import json
import tarfile
from pathlib import Path

import dspy
import pytest
from click.testing import CliRunner

from fgt_dspy import replay, runs, session
from fgt_dspy.commands import cli
from fgt_dspy.errors import ReplayMissError
from fgt_dspy.report import write_report
from tests.released import programs
from tests.server import Server
from tests.standins import World, rule, tickets

HERE = Path(__file__).parent
LARGE = HERE.parents[2] / "shared" / "cases" / "runs"
"""Real models' runs that are not ours to publish, if they lie beside the checkout."""
PORT = 28417
MODEL = "hosted_vllm/stand-in"


def pins(kind, *more):
    archives = sorted(file for folder in (HERE / kind, *more) for file in folder.glob("*.tar.gz"))
    return pytest.mark.parametrize("archive", archives, ids=lambda file: file.name.split(".")[0])


def unpack(archive, folder):
    """`archive` is a path, or a name such as "runs/teacher"."""
    with tarfile.open(HERE / f"{archive}.tar.gz" if isinstance(archive, str) else archive) as opened:
        opened.extractall(folder, filter="data")
    inside = list(folder.iterdir())
    return inside[0] if len(inside) == 1 and (inside[0] / "manifest.json").exists() else folder


def read(file):
    return json.loads(file.read_bytes())


def as_in(stored, value):
    """`value` with only the fields that `stored` has, since later formats add some."""
    if hasattr(value, "model_dump"):
        value = value.model_dump(mode="json")
    if isinstance(stored, dict) and isinstance(value, dict):
        return {key: stored[key] if key == "format" else as_in(stored[key], value[key]) for key in stored}
    if isinstance(stored, list) and isinstance(value, list) and len(stored) == len(value):
        return [as_in(*pair) for pair in zip(stored, value, strict=True)]
    return value


def assert_holds(stored, value):
    assert as_in(stored, value) == stored


@pytest.fixture(scope="module")
def server():
    with Server(World()) as server:
        yield server


@pins("runs", LARGE)
def test_a_run_opens_whole_replays_reports_and_is_added_to(archive, tmp_path, server):
    folder = unpack(archive, tmp_path / "old")
    run = runs.Run(folder)
    assert_holds(read(folder / "guidebook.json"), run.guidebook)
    assert_holds(read(folder / "provenance.json"), run.provenance)
    assert_holds(read(folder / "manifest.json")["recipe"], run.recipe)
    assert run.edited.prompt == (folder / "prompt.txt").read_text(encoding="utf-8")
    rows = [json.loads(line) for line in (folder / "examples.jsonl").read_bytes().splitlines()]
    for split in ("train", "validation", "test", "earlier"):
        stored = [{key: row[key] for key in row if key != "split"} for row in rows if row["split"] == split]
        assert_holds(stored, list(getattr(run.examples, split)))
    measured = {file.relative_to(folder).as_posix() for file in folder.glob("*/*.json")}
    assert len(runs.evaluations_of(run)) + len(runs.scores_of(run)) == len(measured)

    result = runs.replay_run(folder)
    assert result.identical, result.notes
    assert {"guidebook.json", "provenance.json", *measured} <= set(result.compared)
    assert write_report(folder).path.stat().st_size > 1000

    recipe = runs.Recipe(task=run.recipe.task, models=runs.Models.named(MODEL, api_base=server.url))
    more = runs.Examples.read(tickets(1, {"harp": "Swift"}), earlier=run.examples)
    added = runs.learn(recipe, more, tmp_path / "new", folder)
    assert rule("harp", "Swift") in added.guidebook.prompt
    assert set(run.edited.guidelines) <= set(added.start.guidelines)


@pins("compiles")
def test_a_compile_passes_the_audit_and_gives_its_stored_result(archive, tmp_path):
    expected = read(unpack(archive, tmp_path) / "expected.json")
    assert runs.replay_run(tmp_path / "run").identical
    with dspy.context(lm=dspy.LM(MODEL)):
        with replay(tmp_path / "run") as calls:
            assert_holds(expected["result"], programs.compile_program(**expected["arguments"], log_dir=tmp_path / "b"))
        assert calls.usage.total.calls == 0
        assert runs.replay_run(tmp_path / "b").identical
        for change in ({"train": tickets(8, start=70)}, {"steps": 3 - expected["arguments"].get("steps", 1)}):
            with pytest.raises(ReplayMissError), replay(tmp_path / "run"):
                programs.compile_program(**expected["arguments"] | change)


CHANGED = (
    *("many-rows", "merges", "wrong-two-clauses", "wrong-worked-labels", "compile-partial-credit"),
    "2-pages",
    *("rounds", "compile-valset", "compile-two-steps-valset"),
)
"""The journals whose requests today's method does not make: its strategy, guards, grader or validation has changed."""


@pins("journals")
def test_a_journal_replays_or_says_to_record_again(archive, tmp_path):
    expected = read(unpack(archive, tmp_path) / "expected.json")

    def replayed():
        with dspy.context(lm=dspy.LM(MODEL)), replay(tmp_path):
            return getattr(programs, expected["program"])(**expected["arguments"])

    if archive.name.split(".")[0] in CHANGED:
        with pytest.raises(ReplayMissError, match=r"[Rr]ecord (it|the run) again"):
            replayed()
    else:
        words = "prompt" if "prompt" in expected["result"] else "instructions"
        assert replayed()[words] == expected["result"][words]


def test_no_call_in_a_cache_or_an_unfinished_run_is_paid_for_twice(tmp_path):
    """One test for all, since a stored call answers only for the address that gave it, and so needs this port."""
    with Server(port=PORT) as server, session(cache_dir=unpack("caches/one-call", tmp_path / "cache")):
        assert dspy.LM(MODEL, api_base=server.url)("Who owns the laptop?") == ["Heron"]
    assert server.calls == 0
    for name, strategy in (("few-rows", "auto"), ("many-rows", "rows"), ("2-pages", "auto")):
        folder = unpack(f"unfinished/{name}", tmp_path / name)
        expected, task = read(folder / "expected.json"), read(folder / "run" / "manifest.json")["recipe"]["task"]
        with Server(World(), port=PORT) as server:
            model = ["--model", MODEL, "--api-base", server.url, "--cache-dir", str(folder / "cache")]
            command = ["learn", str(folder / "rows.jsonl"), "--task", task, "--out", str(folder / "run"), *model]
            result = CliRunner().invoke(cli, [*command, "--strategy", strategy, "--max-prompt-tokens", "2000"])
        assert result.exit_code == 0, result.output
        run = runs.Run(folder / "run")
        assert {each.text for each in run.guidebook.guidelines} == {
            each["text"] for each in expected["guidebook"]["guidelines"]
        }
        if run.own_rounds[0].strategy == "rows":
            assert expected["calls"] <= server.calls <= expected["calls"] + 41  # The check came later.
