"""The cheat sheet and nearest shots, and the ablations of a run that was learned from pages."""

import re

import pytest

from fgt_dspy.bench.results import Setup
from fgt_dspy.bench.running import estimate_bench, load_tasks
from fgt_dspy.errors import InputError
from fgt_dspy.evaluation import ByQuestion, Chosen, evaluate
from fgt_dspy.evaluation.estimates import estimate_trial
from fgt_dspy.lm import record, replay
from fgt_dspy.runs import Models
from fgt_dspy.settings import Settings
from tests import server as faults
from tests.core.test_pages import Misled
from tests.evaluation.conftest import save
from tests.evaluation.standins import Lab, write_bbh
from tests.standins import OWNERS, TASK, in_process, rule, tickets


def test_the_cheat_sheet_is_one_call_on_every_training_row_and_both_baselines_replay(trial, tmp_path):
    lm, methods = in_process(Lab()), ["cheat-sheet", "nearest"]
    given = trial(lm=lm, train=tickets(30))
    with record(tmp_path):
        result = evaluate(given, methods)
    sheet = result.methods["cheat-sheet"]
    assert (sheet.preparation.calls, sheet.correct, result.methods["nearest"].preparation.calls) == (1, 12, 0)
    assert sorted(map(int, re.findall(r"floor (\d+)", lm.engine.requests[0][-1]["content"]))) == list(range(30))
    assert estimate_trial(given, methods).total.calls == len(lm.engine.requests) == 25
    with replay(tmp_path):
        assert evaluate(given, methods) == result
    assert len(lm.engine.requests) == 25


def test_rows_that_do_not_fit_are_sampled_with_every_label_and_the_user_is_told(fgt, server):
    fgt("learn", save("train.csv", tickets(24)), "--task", TASK, *server.flags, "--out", "run")
    command = ("eval", "run", "--data", save("test.csv", tickets(6, start=50)), "--methods", "io,cheat-sheet", "--json")
    server.respond = lambda said: (
        faults.context_overflow() if said[-1]["content"].count("Question:") > 8 else Lab()(said)
    )
    found = fgt(*command)
    assert found["methods"]["cheat-sheet"]["accuracy"] == 1
    assert any("a sample of 6 of the 24 training rows" in warning for warning in found["warnings"])
    assert fgt("replay", "run", "--json")["identical"]
    server.respond = lambda said: faults.context_overflow() if "Question:" in said[-1]["content"] else Lab()(said)
    assert "does not fit" in fgt(*command, "--seed", 1)["methods"]["cheat-sheet"]["failure"]


def test_each_question_is_shown_its_nearest_rows_with_the_nearest_last(trial):
    lm = in_process(Lab())
    given = trial(lm=lm, train=tickets(120), test=[{"input": "My headset hums.", "label": "Plover"}])
    result = evaluate(given, ["nearest"]).methods["nearest"]
    shown = {row.id: row for row in given.train}
    assert [shown[number].label for number in result.answers[0].shots] == ["Plover"] * 10
    assert lm.engine.requests[0][0]["content"].count("\nAnswer: Plover") == 10
    evaluate(trial(lm=lm, test=[{"input": "My headset hums.", "label": "Plover"}]), ["nearest"])
    assert lm.engine.requests[-1][0]["content"].endswith("\nAnswer: Plover")


def test_a_method_of_your_own_can_differ_by_question(trial):
    def told(training):
        return ByQuestion(training.task, lambda asked: Chosen(rule(item := asked.split()[1], OWNERS[item])))

    assert evaluate(trial(), [told]).methods["told"].correct == 12


def test_a_run_from_pages_is_rated_and_combined_without_its_revision(fgt, server):
    server.respond = type("Both", (Misled, Lab), {})()
    pages = ("--strategy", "pages", "--page-rows", 24)
    fgt("learn", save("train.csv", tickets(96)), "--task", TASK, *server.flags, *pages, "--out", "run")
    found = fgt(
        "eval", "run", "--data", save("test.csv", tickets(6, start=500)), "--methods", "fgt,direct-combine", "--json"
    )
    assert found["methods"]["fgt"]["correct"] == 6
    assert (
        1 < found["methods"]["direct-combine"]["preparation"]["calls"] < found["methods"]["fgt"]["preparation"]["calls"]
    )
    before, estimate = server.calls, fgt("score", "run", "--dry-run", "--json")
    assert all(level["prompts"] for level in fgt("score", "run", "--json")["levels"])
    assert 0 < server.calls - before <= estimate["calls"]["live"]
    assert fgt("replay", "run", "--json")["identical"]


def test_the_bench_keeps_to_the_papers_method(tmp_path):
    tasks = load_tasks("navigate", write_bbh(tmp_path, ["navigate"], rows=840))
    setup = Setup(models=Models.named("hosted_vllm/stand-in"), methods=("fgt",), score=False)
    assert estimate_bench(setup, tasks).stages["solve"].live.calls == 210
    for settings in (Settings(strategy="pages"), Settings(select=3)):
        with pytest.raises(InputError, match="as the paper does"):
            estimate_bench(setup.model_copy(update={"settings": settings}), tasks)
