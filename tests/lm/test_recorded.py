"""What a replay across releases asks of a journal."""

import pytest

from fgt_dspy.errors import ReplayMissError
from fgt_dspy.lm import RecordedCall, optional_calls, record, replay, session, stage
from tests.lm.helpers import lm_at


@pytest.fixture
def folder(server, tmp_path):
    with record(tmp_path / "run") as run:
        for item in "ab":
            with stage("merge", item):
                lm_at(server)(f"question {item}")
        run.decide("revision", lambda: 2)
    return tmp_path / "run"


def test_only_a_miss_outside_optional_calls_stops_a_replay(server, folder):
    lm = lm_at(server)
    with replay(folder) as run:
        with optional_calls():
            with pytest.raises(ReplayMissError):
                lm("new")
            with pytest.raises(ReplayMissError):
                run.decide("new", int)
        assert lm("question b") == ["reply 1"]
    with pytest.raises(ReplayMissError), replay(folder), pytest.raises(ReplayMissError):
        lm("new")


@pytest.mark.parametrize("opening", [replay, record])
def test_a_session_reads_the_calls_and_decisions_that_its_journal_held(folder, opening):
    with opening(folder), session() as run:
        assert run.recorded("merge", "b") == [RecordedCall("question b", "reply 1", "b")]
        assert [call.item for call in run.recorded("merge")] == ["a", "b"]
        assert run.recorded("feedback") == []
        assert (run.decided("revision"), run.decided("other")) == (True, False)


def test_other_parts_and_new_calls_are_not_recorded_ones(server, folder):
    with session(journal=folder / "calls.jsonl", part="eval") as run, stage("merge", "a"):
        lm_at(server)("question c")
        assert (run.recorded("merge"), run.decided("revision")) == ([], False)
        run.decide("revision", int)
        assert run.decided("revision")
    with session() as run:
        assert (run.recorded("merge"), run.decided("revision")) == ([], False)
