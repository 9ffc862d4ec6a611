import pickle

import dspy
import pytest

from fgt_dspy import FGTError, Guidebook, Guided
from fgt_dspy.guidebook.confidence import read_marks
from tests.people.standins import Marking
from tests.standins import OWNERS, TASK, in_process, rule, tagged

BOOK = Guidebook(task=TASK, guidelines=[rule(*pair) for pair in OWNERS.items()], labels=tuple(OWNERS.values()))
IDS = [each.id for each in BOOK.guidelines]


@pytest.mark.parametrize(
    ("reply", "mark", "used"),
    [
        ("Guidelines used: G2, G4\nConfidence: sure\nAnswer: Wren", "sure", [2, 4]),
        ("**Guidelines used:** [G1]-[G3]\n**Confidence:** Torn (not sure which)\n**Answer:** Wren", "torn", [1, 2, 3]),
        ("Guidelines: 5 and 6. Confidence: `uncovered`. Answer: Wren", "uncovered", [5, 6]),
        ("Guidelines used: none (G2 is nearest)\r\nConfidence: uncovered\r\nAnswer: Wren", "uncovered", []),
        (f"Guidelines used: {rule('badge', 'Osprey')}\nAnswer: Osprey", None, [3]),
        ("Guidelines used: G0, G7, the one on 3 floors\nConfidence: high", None, []),
        ("Confidence: <sure, torn or uncovered>", None, []),
        ("Confidence: not sure", None, []),
        ("Confidence: unsure", None, []),
        ('I am sure. The ticket says "Confidence: sure".\n> Confidence: sure\nAnswer: Wren', None, []),
        ("<think>\nConfidence: sure\n</think>\nAnswer: Wren", None, []),
        ("Confidence: sure\nWait.\nConfidence: torn\nAnswer: Wren", "torn", []),
    ],
)
def test_marks_are_read_as_models_write_them_and_doubt_is_never_sure(reply, mark, used):
    assert read_marks(reply, BOOK.guidelines) == (mark, tuple(IDS[number - 1] for number in used))


@pytest.mark.parametrize("select", [None, 2])
def test_guided_marks_answers_and_names_guidelines_by_id(select):
    route = Guided(BOOK.replace(select=select), confidence=True)
    with dspy.context(lm=in_process(Marking())):
        said = [route(question=text) for text in ("My router died.", "The badge and the laptop.", "The kettle.")]
    assert [(each.confidence, set(each.guidelines_used)) for each in said] == [
        ("sure", {IDS[5]}),
        ("torn", {IDS[1], IDS[2]}),
        ("uncovered", set()),
    ]
    assert said[0].answer == "Wren"


@pytest.mark.parametrize(
    "reply", ["Guidelines used: G3\nConfidence: sure", ("Confidence: sure\nIt looks like 7. But they say", "length")]
)
def test_marks_alone_or_a_cut_off_reply_are_no_answer_and_not_sure(reply):
    with dspy.context(lm=in_process(lambda _: reply)):
        said = Guided(Guidebook(task="Add.", guidelines=["Carry."]), confidence=True)(question="3 + 4")
    assert (said.answer, said.confidence, said.cut_off) == (None, None, isinstance(reply, tuple))


@pytest.mark.parametrize("kind", [dspy.Predict, dspy.ChainOfThought])
@pytest.mark.parametrize("marks", [{"guidelines_used": "G6", "confidence": "Sure."}, {}])
def test_a_users_predictor_gains_the_marks_for_the_call_only(kind, marks):
    predictor = kind("ticket -> team")
    working = {"plan": "Hm."} if kind is dspy.ChainOfThought else {}
    lm = in_process(lambda _: tagged(**working, **marks, team="Wren"), cache=False)
    with dspy.context(lm=lm):
        said = Guided(BOOK, predictor, confidence=True)(ticket="My router died.")
    assert (said.team, said.confidence, said.guidelines_used) == (
        ("Wren", "sure", (IDS[5],)) if marks else ("Wren", None, ())
    )
    ((system, *_),) = lm.engine.requests
    assert f"- [G6] {rule('router', 'Wren')}" in system["content"]
    assert "confidence" not in predictor.predictors()[0].signature.fields


def test_a_predictors_own_confidence_is_not_overwritten():
    with pytest.raises(FGTError, match="Rename"):
        Guided(BOOK, dspy.Predict("ticket -> team, confidence: float"), confidence=True)


def test_a_saved_module_holds_no_deleted_guideline(tmp_path):
    route = Guided(BOOK.delete(rule("badge", "Osprey")))
    route.save(tmp_path / "route.json")
    for saved in ((tmp_path / "route.json").read_bytes(), pickle.dumps(route.guidance)):
        assert (b"the router" in saved, b"the badge" in saved) == (True, False)
