"""Evaluations and ratings of revision 1 follow their own decisions, and still notice a damaged journal."""

import json
import re

import pytest

from fgt_dspy.errors import ReplayMissError
from fgt_dspy.evaluation import running
from fgt_dspy.grading import Grade
from fgt_dspy.guards import Guards
from fgt_dspy.runs import Run
from fgt_dspy.runs.evaluations import replay_evaluations
from fgt_dspy.runs.scores import replay_scores
from tests.released.test_released import unpack

FEW, SEARCHES, SCORES = "evaluations/05fe63d07681", "evaluations/87d579cefa43", "scores/94965250c2c1"


@pytest.fixture
def replayed(tmp_path):
    """Replays one part, after `change` of the first call of a stage. A change that gives nothing deletes it."""
    unpack("runs", "evaluations", tmp_path)

    def replay(part, stage=None, change=None):
        for file in tmp_path.glob("*/*.json"):
            if not file.match(f"{part}.json"):
                file.unlink()
        lines = [json.loads(line) for line in (tmp_path / "calls.jsonl").read_bytes().splitlines()]
        if stage:
            at = next(at for at, line in enumerate(lines) if (line.get("part"), line.get("stage")) == (part, stage))
            lines[at] = change and change(lines[at])
        (tmp_path / "calls.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines if line))
        followed = []
        same, _ = (replay_scores if part == SCORES else replay_evaluations)(Run(tmp_path), 2, followed)
        return same[f"{part}.json"], len(followed)

    return replay


def reworded(line):
    answer = line["outcome"]["answers"][0]
    answer["text"] = re.sub(r"(?<=<logic>\n)\d+", "1", answer["text"].replace("I looked", "I searched"))
    return line


def test_a_changed_reply_shows(replayed):
    assert replayed(FEW, "test fgt", reworded) == (False, 0)


def test_a_changed_rating_shows(replayed):
    with pytest.raises(ReplayMissError, match="stage 'test "):  # Other prompts would now be tested.
        replayed(SCORES, "score", reworded)


@pytest.mark.parametrize(
    ("part", "stage"),
    [(FEW, "test io"), (SEARCHES, "gather"), (SEARCHES, "prepare ape")]
    + [(SCORES, stage) for stage in ("score", "gather", "test lowest")],
)
def test_a_missing_reply_shows(replayed, part, stage):
    with pytest.raises(ReplayMissError):
        replayed(part, stage)


@pytest.mark.parametrize(("part", "followed"), [(FEW, 12), (SCORES, 3)])
def test_another_grader_strands_nothing(replayed, monkeypatch, part, followed):
    monkeypatch.setattr(running, "build_metric", lambda *_: lambda *_: Grade(answer="?", correct=False, score=0))
    assert replayed(part) == (True, followed)


@pytest.mark.parametrize("part", [SEARCHES, SCORES])
def test_other_guards_strand_nothing(replayed, monkeypatch, part):
    drafts = Guards.drafts
    monkeypatch.setattr(Guards, "drafts", lambda self, rules: drafts(self, rules)[1:])
    assert replayed(part) == (True, 1)
