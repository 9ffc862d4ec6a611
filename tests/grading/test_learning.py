"""Kinds of answer through a whole run, with a stand-in model."""

import dspy

from fgt_dspy import FGT
from fgt_dspy.grading import AnswerKind
from fgt_dspy.guidebook import Guidebook
from tests.standins import TASK, World, in_process, tickets


def test_the_agents_hear_which_class_was_wrong_and_the_guidebook_keeps_the_kind(tmp_path):
    heard = []

    class Listening(World):
        def feedback(self, judgement, **fields):
            heard.append(judgement)
            return super().feedback(**fields)

    owners = {"printer": "Falcon", "laptop": "Heron, Falcon", "badge": "Heron"}
    with dspy.context(lm=in_process(Listening())):
        FGT(TASK)(examples=tickets(3, owners)).guidebook.save(tmp_path / "guidebook.json")
        assert sorted(heard) == [
            "The answer is right.",
            "The answer is wrong. The grader adds: The answer leaves out Heron.",
            "The answer is wrong. The grader adds: The answer leaves out Heron. The answer should not have Falcon.",
        ]
        start = Guidebook.load(tmp_path / "guidebook.json")
        book = FGT(TASK)(examples=tickets(1, {"router": "Wren"}), start=start).guidebook
    assert book.answer_kind == AnswerKind(name="set", classes=("Falcon", "Heron", "Wren"))
