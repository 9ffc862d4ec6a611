"""What users stored with b0fa05c opens whole, replays and resumes. Only the public API is used here."""

import json
import tarfile
from pathlib import Path

import dspy
import pytest
from click.testing import CliRunner

from fgt_dspy import replay, session
from fgt_dspy.commands import cli
from fgt_dspy.runs import Run, evaluations_of, replay_run, scores_of
from tests.released import programs
from tests.server import Server
from tests.standins import World

HERE = Path(__file__).parent
PORT = 28417


def pins(kind):
    return pytest.mark.parametrize("name", sorted(file.name.split(".")[0] for file in (HERE / kind).glob("*.tar.gz")))


def unpack(kind, name, folder):
    with tarfile.open(HERE / kind / f"{name}.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    return folder


def read(file):
    return json.loads(file.read_bytes())


def as_in(stored, value):
    """`value` with only the fields that `stored` has, since later formats add some."""
    if hasattr(value, "model_dump"):
        value = value.model_dump(mode="json")
    if isinstance(stored, dict) and isinstance(value, dict):
        return {key: as_in(stored[key], value[key]) for key in stored if key in value}
    if isinstance(stored, list) and isinstance(value, list) and len(stored) == len(value):
        return [as_in(*pair) for pair in zip(stored, value, strict=True)]
    return value


def assert_holds(stored, value):
    assert as_in(stored, value) == stored


@pins("runs")
def test_a_run_opens_whole_and_replays(name, tmp_path):
    run = Run(unpack("runs", name, tmp_path))
    assert_holds(read(tmp_path / "guidebook.json"), run.guidebook)
    assert_holds(read(tmp_path / "provenance.json"), run.provenance)
    assert_holds(read(tmp_path / "manifest.json")["recipe"], run.recipe)
    assert run.edited.prompt == (tmp_path / "prompt.txt").read_text(encoding="utf-8")
    rows = [json.loads(line) for line in (tmp_path / "examples.jsonl").read_bytes().splitlines()]
    for split in ("train", "validation", "test", "earlier"):
        stored = [{key: row[key] for key in row if key != "split"} for row in rows if row["split"] == split]
        assert_holds(stored, list(getattr(run.examples, split)))
    measured = {file.relative_to(tmp_path).as_posix() for file in tmp_path.glob("*/*.json")}
    assert len(evaluations_of(run)) + len(scores_of(run)) == len(measured)

    result = replay_run(run)
    assert result.identical, result.compared
    assert {"guidebook.json", "provenance.json", *measured} <= set(result.compared)
    if not name.startswith("wrong-"):
        assert result.followed == 0


@pins("journals")
def test_a_journal_replays(name, tmp_path):
    expected = read(unpack("journals", name, tmp_path) / "expected.json")
    with Server() as server, dspy.context(lm=dspy.LM("hosted_vllm/stand-in", api_base=server.url)), replay(tmp_path):
        result = getattr(programs, expected["program"])(**expected["arguments"])
    if name == "wrong-two-clauses":  # A journal records no verdict on a merge, so the wrong rejection is not listed.
        expected["result"]["guidebook"]["dropped"] = []
    assert_holds(expected["result"], result)
    assert server.calls == 0


def test_no_call_in_a_cache_or_an_unfinished_run_is_paid_for_twice(tmp_path):
    """One test for all, since a stored call answers only for the address that gave it, and so needs this port."""
    with Server(port=PORT) as server, session(cache_dir=unpack("caches", "one-call", tmp_path / "cache")):
        assert dspy.LM("hosted_vllm/stand-in", api_base=server.url)("Who owns the laptop?") == ["Heron"]
    assert server.calls == 0
    for name in ("few-rows", "many-rows"):
        folder = unpack("unfinished", name, tmp_path / name)
        expected, task = read(folder / "expected.json"), read(folder / "run" / "manifest.json")["recipe"]["task"]
        with Server(World(), port=PORT) as server:
            model = ["--model", "hosted_vllm/stand-in", "--api-base", server.url, "--cache-dir", str(folder / "cache")]
            command = ["learn", str(folder / "rows.jsonl"), "--task", task, "--out", str(folder / "run"), *model]
            result = CliRunner().invoke(cli, command)
        assert result.exit_code == 0, result.output
        assert server.calls == expected["calls"]
        assert_holds(expected["guidebook"]["guidelines"], list(Run(folder / "run").guidebook.guidelines))
