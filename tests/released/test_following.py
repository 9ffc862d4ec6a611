"""An earlier release's decisions are followed and counted, and a run that was changed is still noticed."""

import json

import dspy
import pytest

from fgt_dspy import replay
from fgt_dspy.errors import ReplayMissError
from fgt_dspy.grading import AnswerMatch, Grade
from fgt_dspy.runs import Run, replay_run
from tests.released import programs
from tests.released.test_released import assert_holds, read, unpack


@pytest.mark.parametrize("name", ["german", "chinese", "two-clauses", "tags", "label-sets"])
def test_a_corrected_guard_or_grader_is_followed_and_said(name, tmp_path):
    result = replay_run(Run(unpack("runs", f"wrong-{name}", tmp_path)))
    assert (result.identical, result.followed > 0) == (True, True)
    assert f"followed in {result.followed} place" in " ".join(result.notes)


@pytest.fixture
def harsher_grader(monkeypatch):
    """A later release's grader, to which every answer is wrong."""
    monkeypatch.setattr(AnswerMatch, "__call__", lambda *_: Grade(answer="?", correct=False, score=0))


@pytest.mark.parametrize("name", ["teacher", "harmful", "round-kept", "evaluations"])
def test_a_run_outlives_any_change_of_the_grader(name, tmp_path, harsher_grader):
    result = replay_run(Run(unpack("runs", name, tmp_path)))
    assert (result.identical, result.followed > 0) == (True, True)


def test_a_journal_follows_the_grades_that_its_requests_show(tmp_path, harsher_grader):
    expected = read(unpack("journals", "many-rows", tmp_path) / "expected.json")
    with dspy.context(lm=dspy.LM("hosted_vllm/stand-in")), replay(tmp_path):
        assert_holds(expected["result"], programs.learn(**expected["arguments"]))


def change_first_call(folder, stage, change):
    lines = (folder / "calls.jsonl").read_text(encoding="utf-8").splitlines(keepends=True)
    at = next(n for n, line in enumerate(lines) if json.loads(line).get("stage") == stage)
    lines[at] = change(lines[at])
    (folder / "calls.jsonl").write_text("".join(lines), encoding="utf-8")


@pytest.mark.parametrize("stage", ["solve", "feedback", "guideline", "gather"])
def test_a_missing_call_is_not_followed(stage, tmp_path):
    change_first_call(unpack("runs", "teacher", tmp_path), stage, lambda _: "")
    with pytest.raises(ReplayMissError):
        replay_run(Run(tmp_path))


def test_a_changed_reply_is_not_followed(tmp_path):
    def change(line):
        request, outcome = line.split('"outcome"')
        return f'{request}"outcome"{outcome.replace("When the ticket mentions", "Never mind")}'

    change_first_call(unpack("runs", "teacher", tmp_path), "guideline", change)
    try:
        assert not replay_run(Run(tmp_path)).identical
    except ReplayMissError as error:
        assert "gather" in str(error)


@pytest.mark.parametrize("name", ["teacher", "harmful"])
def test_a_changed_guidebook_is_not_followed(name, tmp_path):
    file = unpack("runs", name, tmp_path) / "guidebook.json"
    file.write_text(file.read_text(encoding="utf-8").replace("answer Heron", "answer Wren"), encoding="utf-8")
    assert not replay_run(Run(tmp_path)).compared["guidebook.json"]


def test_a_run_of_todays_revision_follows_nothing(tmp_path):
    file = unpack("runs", "wrong-german", tmp_path) / "manifest.json"
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"revision": 2}))
    with pytest.raises(ReplayMissError):
        replay_run(Run(tmp_path))
