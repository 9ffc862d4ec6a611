"""Signatures, metrics, teachers and validation, on a program of one predictor."""

import datetime
import enum
import threading
from typing import Literal

import dspy
import pydantic
import pytest

from fgt_dspy import FGTOptimizer, Guidebook, Guideline, record, replay
from tests.optimizer.programs import ALL_RULES, Desk, accuracy, asked, count, exact, examples, router, texts
from tests.standins import OWNERS, TASK, World, in_process, role_of, rule, tagged, tickets

EVERY_RULE = sorted(rule(item, owner) for item, owner in OWNERS.items())


def test_a_metric_and_a_trainset_are_enough(lm):
    student = router()
    before = student.dump_state()
    tuned = FGTOptimizer(exact).compile(student, trainset=examples(12))
    book = tuned.guidebooks["self"]
    assert texts(book) == EVERY_RULE
    assert book.guidelines[0].sources == (1, 7)
    assert tuned.signature.instructions == f"{TASK}\n\n{book.block(process=False)}"
    assert (student.dump_state(), hasattr(student, "guidebooks")) == (before, False)
    assert (tuned.demos, tuned._compiled) == ([], False)
    assert tuned.usage.live.calls == len(lm.engine.requests)
    assert tuned.provenance["self"].rounds[0].lessons[1].attempt.reply == "team: Falcon"
    assert all("trace" not in fields for fields in asked(lm, "feedback"))
    assert (accuracy(student, examples(6, 50)), accuracy(tuned, examples(6, 50))) == (1 / 6, 1)


def test_the_estimate_makes_no_call_and_matches_the_run(lm):
    def calls(usage):
        return {name: stage.live.calls + stage.cached.calls for name, stage in usage.stages.items()}

    optimizer = FGTOptimizer(exact)
    estimate = optimizer.estimate(router(), trainset=examples(12))
    assert optimizer.estimate(router(), trainset=examples(63)).total.calls == 206 + 40
    assert (estimate.total.cost, lm.engine.requests) == (None, [])
    assert calls(optimizer.compile(router(), trainset=examples(12)).usage) == calls(estimate)
    with dspy.context(lm=dspy.LM("openai/gpt-4o-mini")):
        loop = FGTOptimizer(exact, rounds=2).estimate(
            router(), trainset=examples(2), valset=examples(3, 50), calls_per_example=4
        )
    # Validation runs each row five times at most.
    assert (calls(loop)["solve"], calls(loop)["validate"]) == (2 * 2 * 4, 5 * 3 * 4)
    assert loop.total.cost > 0


def test_instructions_stay_word_for_word_and_compiling_again_replaces_the_block(lm):
    class Triage(dspy.Signature):
        """Route it:  {braces}, $dollars and \\1 stay.

        1. First
           - indented
        """

        ticket: str = dspy.InputField()
        team: str = dspy.OutputField()

    own = Triage.instructions
    first = FGTOptimizer(exact).compile(dspy.Predict(Triage), trainset=examples(6))
    lm.engine.requests.clear()
    second = FGTOptimizer(exact).compile(first, trainset=examples(2, 60))
    assert second.signature.instructions == f"{own}\n\n{second.guidebooks['self'].block(process=False)}"
    assert (len(first.guidebooks["self"].guidelines), len(second.guidebooks["self"].guidelines)) == (6, 2)
    assert "mentions the badge" not in str(lm.engine.requests), "The first block was sent."
    assert Triage.instructions == own


@pytest.mark.parametrize(
    ("student", "wanted"),
    [
        (dspy.Predict("ticket -> team"), False),
        (dspy.Predict("ticket -> reasoning, team"), True),
        (dspy.ChainOfThought("ticket -> team"), True),
    ],
)
def test_the_process_is_asked_for_only_with_a_field_for_it(lm, student, wanted):
    tuned = FGTOptimizer(exact).compile(student, trainset=examples(2))
    assert ("Please give the process" in tuned.predictors()[0].signature.instructions) is wanted


class Priority(enum.Enum):
    LOW = "routine"
    HIGH = "urgent"


class Order(pydantic.BaseModel):
    placed: datetime.date
    link: pydantic.HttpUrl
    tags: set[str]


class Handle(dspy.Signature):
    """Handle the ticket."""

    ticket: str = dspy.InputField(desc="as the customer wrote it")
    order: Order = dspy.InputField()
    team: Literal["Falcon", "Heron", "Osprey"] = dspy.OutputField()
    priority: Priority = dspy.OutputField()


def test_any_signature_and_rules_for_two_fields_do_not_conflict(tmp_path):
    class TwoFields(Desk):
        def step(self, *_):
            return tagged(team="Falcon", priority="routine")

        def guideline(self, **_):
            rules = f"- {rule('laptop', 'Heron')}\n- {rule('laptop', 'urgent')}"
            return tagged(discussion="Two fields.", design="Two rules.", guidelines=rules)

    order = Order(placed=datetime.date(2031, 5, 1), link="https://shop.example/o/1", tags={"c", "a", "b"})
    row = dspy.Example(ticket="The laptop broke.", order=order, team="Heron", priority=Priority.HIGH)
    with dspy.context(lm=(lm := in_process(TwoFields()))):
        tuned = FGTOptimizer(exact).compile(dspy.Predict(Handle), trainset=[row.with_inputs("ticket", "order")])
    (shown,) = asked(lm, "feedback")
    assert shown["question"] == (
        'ticket: The laptop broke.\norder: {"placed": "2031-05-01", "link": "https://shop.example/o/1", '
        '"tags": ["a", "b", "c"]}'
    )
    assert (shown["answer"], shown["expected"]) == ("team: Falcon\npriority: routine", "team: Heron\npriority: urgent")
    assert all(words in shown["task"] for words in ("Handle the ticket.", "as the customer wrote it", "Osprey"))
    assert tuned.guidebooks["self"].labels == ("Falcon", "Heron", "Osprey", "routine", "urgent")
    assert texts(tuned.guidebooks["self"]) == [rule("laptop", "Heron"), rule("laptop", "urgent")]
    tuned.save(tmp_path / "tuned.json")


class Judged(dspy.Module):
    def forward(self, gold, pred, trace=None):
        return dspy.Prediction(score=float(gold.team == pred.team))


@pytest.mark.parametrize(
    "metric",
    [
        lambda gold, pred: gold.team == pred.team,
        lambda gold, pred, trace: float(gold.team == pred.team),
        lambda gold, pred, trace=None, limit=0.5, loud=False: int(gold.team == pred.team) + limit - 0.5,
        lambda gold, pred, a, b, c: dspy.Prediction(score=gold.team == pred.team, feedback=None),
        lambda gold, pred, *, pred_name=None: {"score": gold.team == pred.team},
        Judged(),
    ],
)
def test_every_form_of_metric(lm, metric):
    lessons = FGTOptimizer(metric).compile(router(), trainset=examples(2)).provenance["self"].rounds[0].lessons
    assert [lesson.attempt.correct for lesson in lessons] == [True, False]


def test_with_no_label_the_metrics_feedback_and_score_reach_both_agents():
    def metric(gold, pred):
        return dspy.Prediction(score=2.5, feedback="Only Heron takes laptops.")

    class Unlabelled(Desk):
        def guideline(self, feedback, **_):
            return tagged(discussion="Told.", design="Told.", guidelines=f"- {rule('laptop', 'Heron')}")

    trainset = [dspy.Example(ticket="The laptop broke.").with_inputs("ticket")]
    with dspy.context(lm=(lm := in_process(Unlabelled()))):
        tuned = FGTOptimizer(metric, perfect_score=5).compile(router(), trainset=trainset)
    told = "Only Heron takes laptops. The score is 2.5, where 5 is perfect."
    assert asked(lm, "feedback")[0]["judgement"] == f"The answer is partly right. The grader adds: {told}"
    assert told in asked(lm, "guideline")[0]["feedback"]
    assert texts(tuned.guidebooks["self"]) == [rule("laptop", "Heron")]


@pytest.mark.parametrize(("signature", "shown"), [("ticket -> team: str | None", "null"), ("ticket -> team", "(none")])
def test_none_is_a_label_only_where_the_field_may_be_none(lm, signature, shown):
    trainset = [dspy.Example(ticket="The weather is fine.", team=None).with_inputs("ticket")]
    FGTOptimizer(exact).compile(dspy.Predict(signature), trainset=trainset)
    assert asked(lm, "feedback")[0]["expected"].startswith(shown)


def test_written_feedback_skips_the_feedback_agent(lm):
    trainset = [each.copy(feedback="Ask the owner.").with_inputs("ticket") for each in examples(2)]
    FGTOptimizer(exact).compile(router(), trainset=trainset)
    assert count(lm, "feedback") == 0
    assert {(each["feedback"], each["expected"]) for each in asked(lm, "guideline")} == {
        ("Ask the owner.", "Falcon"),
        ("Ask the owner.", "Heron"),
    }


def test_the_teacher_runs_the_agents_and_the_students_own_model_answers():
    own, teacher = in_process(Desk()), in_process(Desk())
    student = router()
    student.set_lm(own)
    tuned = FGTOptimizer(exact, reflection_lm=teacher).compile(student, trainset=examples(3))
    assert {role_of(each) for each in own.engine.requests} == {"solve"}
    assert {role_of(each) for each in teacher.engine.requests} == {"feedback", "guideline", "gather", "proofread"}
    assert tuned.lm is own
    FGTOptimizer(exact).compile(student, trainset=examples(3))
    assert count(own, "feedback") == 3


def test_a_teacher_given_to_compile(lm, caplog):
    FGTOptimizer(exact).compile(router(), trainset=examples(2), teacher=(teacher := in_process(Desk())))
    assert (count(teacher, "feedback"), count(lm, "feedback"), caplog.text) == (2, 0, "")
    FGTOptimizer(exact).compile(router(), trainset=examples(2), teacher=router())
    assert "teacher program is not used" in caplog.text


def test_a_compile_replays_with_no_model(lm, tmp_path):
    def compiled(threads):
        optimizer = FGTOptimizer(exact, num_threads=threads)
        return optimizer.compile(router(), trainset=examples(8), valset=examples(6, 50)).guidebooks

    with record(tmp_path):
        books = compiled(8)
    with replay(tmp_path), dspy.context(lm=(dead := in_process(Desk()))):
        assert compiled(1) == books
    assert dead.engine.requests == []


def test_validation_falls_back_and_says_so(lm, caplog):
    moved = dict(zip(OWNERS, reversed(OWNERS.values()), strict=True))
    tuned = FGTOptimizer(exact).compile(router(), trainset=examples(6), valset=examples(6, 50, moved))
    assert tuned.signature.instructions == TASK
    assert "falls back to the original prompt" in caplog.text
    FGTOptimizer(exact).compile(router(ALL_RULES), trainset=examples(6), valset=examples(6, 50))
    assert "Nothing to gain" in caplog.text


def test_learning_nothing_is_said(caplog):
    class Silent(Desk):
        def guideline(self, **_):
            return tagged(discussion="Plain.", design="None.", guidelines="none")

    with dspy.context(lm=in_process(Silent())):
        tuned = FGTOptimizer(exact).compile(router(), trainset=examples(2), valset=examples(2, 50))
    assert tuned.signature.instructions == TASK
    assert "Nothing was learned: no guideline" in caplog.text


def test_start_keeps_pins_and_deletions_and_numbers_new_examples_after_the_old(lm):
    first = FGTOptimizer(exact).compile(router(), trainset=examples(2))
    more = FGTOptimizer(exact).compile(first, trainset=examples(1, 2), start=first)
    assert [each.sources for each in more.guidebooks["self"].guidelines] == [(1,), (2,), (3,)]
    pinned = Guideline.written(rule("laptop", "Wren"), pinned=True)
    edited = Guidebook(task="Anything.", guidelines=[pinned], deleted=[rule("badge", "Osprey")])
    book = FGTOptimizer(exact).compile(router(), trainset=examples(6), start=edited).guidebooks["self"]
    assert texts(book) == sorted({*EVERY_RULE, pinned.text} - {rule("badge", "Osprey"), rule("laptop", "Heron")})


def test_twins_with_different_labels_are_flagged_but_ids_and_images_make_no_twins(lm, caplog):
    def row(team, **more):
        return dspy.Example(ticket="The laptop broke.", team=team, **more).with_inputs("ticket", "photo")

    def suspects(*trainset):
        book = FGTOptimizer(exact).compile(router(), trainset=trainset).guidebooks["self"]
        return [suspect.example for suspect in book.suspects]

    assert suspects(row("Heron", id=1), row("Heron", id=2)) == []
    assert suspects(row("Heron", photo=object()), row("Wren", photo=object())) == []
    assert suspects(row("Heron"), row("Heron"), row("Wren")) == [3]
    assert "look wrong: 3" in caplog.text


def test_a_lone_predictors_reviews_wait_for_no_other_example():
    reviewed = threading.Event()
    world = World()

    def respond(messages):
        if role_of(messages) != "solve":
            reviewed.set()
            return world(messages)
        assert "floor 1 " not in messages[-1]["content"] or reviewed.wait(10)
        return tagged(team="Falcon")

    trainset = [dspy.Example(ticket=row["input"], team=row["label"]).with_inputs("ticket") for row in tickets(2)]
    with dspy.context(lm=in_process(respond)):
        optimizer = FGTOptimizer(lambda gold, pred: gold.team == pred.team)
        tuned = optimizer.compile(dspy.Predict("ticket -> team"), trainset=trainset)
    assert len(tuned.guidebooks["self"].guidelines) == 2
