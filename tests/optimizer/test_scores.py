"""Partial credit, blame that code can place, and the verdict on a valset."""

import dspy
import pytest

from examples.triage import Triage, share_right, tickets
from fgt_dspy import FGTOptimizer
from fgt_dspy.statistics import paired
from tests.optimizer.programs import Desk, TriageDesk, accuracy, asked, exact, examples, router
from tests.standins import in_process, tagged


@pytest.fixture
def desk():
    with dspy.context(lm=in_process(TriageDesk())):
        yield dspy.settings.lm


def test_partial_credit_is_shown_as_a_score_with_the_fields_that_differ(desk):
    FGTOptimizer(share_right).compile(Triage(), trainset=tickets("is broken")[3:4])
    assert {each["judgement"] for each in asked(desk, "feedback")} == {
        "The answer is partly right. The grader adds: The score is 0.3333, where 1 is perfect. These fields differ "
        'from their labels: `priority` is "low", where "high" is expected; `channel` is "email", where "phone" is '
        "expected."
    }


def test_a_step_that_matches_its_label_is_not_reviewed_for_anothers_mistake(desk):
    failing = tickets("is broken")[1:]
    tuned = FGTOptimizer(share_right).compile(Triage(), trainset=failing)
    reviews = asked(desk, "feedback")
    assert len(reviews) == 12, "Of 21 steps, 12 wrote a wrong field."
    assert not any(each["answer"] in each["expected"] for each in reviews)
    assert all(share_right(each, tuned(**each.inputs())) == 1 for each in tickets("will not start"))


@pytest.mark.parametrize(("passes_note", "reviewed"), [(True, 2), (False, 1)])
def test_a_matching_step_is_still_reviewed_if_it_told_a_later_one_something_else(passes_note, reviewed):
    class Noting(dspy.Module):
        def __init__(self):
            self.first, self.second = dspy.Predict("ticket -> team, note"), dspy.Predict("note -> priority")

        def forward(self, ticket):
            first = self.first(ticket=ticket)
            return dspy.Prediction(**first, **self.second(note=first.note if passes_note else ticket))

    class Model(Desk):
        def step(self, outputs, *_):
            return tagged(
                **{name: {"team": "Falcon", "note": "No hurry.", "priority": "low"}[name] for name in outputs}
            )

        def feedback(self, **_):
            return tagged(analysis="Looked.", blame="blameless")

    with dspy.context(lm=(lm := in_process(Model()))):
        example = dspy.Example(ticket="The printer is on fire.", team="Falcon", priority="high").with_inputs("ticket")
        FGTOptimizer(lambda gold, pred: gold.priority == pred.priority).compile(Noting(), trainset=[example])
    assert len(asked(lm, "feedback")) == reviewed


@pytest.mark.parametrize("valset", [None, examples(6, 6)])
def test_a_metric_that_never_reaches_one_learns_and_the_user_is_told_what_to_set(lm, caplog, valset):
    def modest(gold, pred):
        return 0.1 + 0.7 * exact(gold, pred)

    tuned = FGTOptimizer(modest).compile(router(), trainset=examples(6), valset=valset)
    assert accuracy(tuned, examples(6, 12)) == 1
    assert not any("is wrong" in each["judgement"] for each in asked(lm, "feedback"))
    assert "set perfect_score=0.8." in caplog.text
    caplog.clear()
    FGTOptimizer(modest, perfect_score=0.8).compile(router(), trainset=examples(6), valset=valset)
    assert "perfect_score" not in caplog.text


def test_a_low_best_score_that_wrong_classes_explain_is_not_offered_as_perfect(desk, caplog):
    FGTOptimizer(share_right).compile(Triage(), trainset=tickets("is broken")[1:] + tickets("is lost")[1:])
    assert "perfect_score" not in caplog.text


def test_a_valset_gives_the_paired_verdict_against_the_program_without_guidelines(lm):
    held, start = examples(12, 6), FGTOptimizer(exact).compile(router(), trainset=examples(3))
    tuned = FGTOptimizer(exact).compile(router(), trainset=examples(3, 3), valset=held, start=start)
    expected = paired(*([exact(each, program(**each.inputs())) for each in held] for program in (router(), tuned)))
    assert tuned.evaluation.methods["fgt"].against_io.model_dump(exclude={"adjusted_p"}) == expected.model_dump()
    assert tuned.evaluation.verdict.startswith("fgt is better than io: +83.3 points")
    assert any("also chose the guidelines" in each for each in tuned.evaluation.warnings)


def test_a_program_saved_whole_carries_its_verdict_and_no_example(lm, tmp_path):
    tuned = FGTOptimizer(exact).compile(router(), trainset=examples(6), valset=examples(6, 6))
    tuned.save(tmp_path, save_program=True)
    saved = (tmp_path / "program.pkl").read_bytes()
    assert b"on floor" not in saved and b"fgt_dspy" not in saved
    assert dspy.load(tmp_path, allow_pickle=True).evaluation["verdict"] == tuned.evaluation.verdict
