"""Models side by side, and marks of confidence. The stand-ins' scores say nothing about any real model."""

import re

import pytest

from fgt_dspy import Guidebook, runs
from fgt_dspy.evaluation import evaluate
from fgt_dspy.evaluation.running import compare_models
from fgt_dspy.lm import ModelSpec, price, session
from fgt_dspy.runs.evaluations import plan_evaluation
from tests import server as faults
from tests.evaluation.conftest import save
from tests.evaluation.standins import Lab
from tests.evaluation.test_account import floor_of
from tests.evaluation.test_evaluate import BOOK
from tests.server import Server
from tests.standins import TASK, in_process, tickets

OWN, SMALL = "hosted_vllm/stand-in", "hosted_vllm/small"
PRICES = ("--price", f"{OWN}=10/30", "--price", f"{SMALL}=1/2")


def slipping(*floors):
    return lambda messages: "Answer: Eagle" if floor_of(messages) in floors else Lab()(messages)


@pytest.fixture
def run(fgt, server):
    fgt("learn", save("train.csv", tickets(6)), "--task", TASK, *server.flags, "--out", "run")
    return "eval", "run", "--data", save("test.csv", tickets(12, start=100))


def test_models_are_compared_priced_timed_estimated_and_replayed(fgt, run):
    with Server(slipping(101)) as small:
        command = (*run, "--compare", f"{SMALL}@{small.url}", *PRICES)
        estimate = fgt(*command, "--dry-run", "--json")
        assert "limit of 30 calls" in fgt(*command, "--max-calls", 30, code=1).stderr
        found = fgt(*command, "--max-cost", 5, "--json")
        assert (estimate["calls"]["live"], small.calls, estimate["cost"] > 0) == (48, 24, True)
        again = fgt(*command, "--tolerance", 40, "--json")
        shown = fgt(*command).stdout
    assert {name: each["accuracy"] for name, each in found["models"].items()} == {OWN: 1, SMALL: 11 / 12}
    (kept,) = runs.evaluations_of("run")
    answers = kept.result.models[SMALL].methods["fgt"].answers
    paid = sum(answer.input_tokens + 2 * answer.output_tokens for answer in answers) / 1e6
    assert found["models"][SMALL]["cost_per_1000"] == pytest.approx(1000 * paid / 12)
    assert found["models"][SMALL]["seconds"] == again["models"][SMALL]["seconds"] > 0
    assert (found["choice"]["cheapest"]["model"], again["choice"]["cheapest"]["model"]) == (OWN, SMALL)
    assert re.search(rf"{SMALL} +fgt +91.7% +64.6-98.5% +11 +\d\.\d\d +\$0\.\d+ +better", shown)
    assert fgt("replay", "run", "--json")["identical"]
    assert list(kept.result.to_pandas()["model"]) == [OWN, OWN, SMALL, SMALL]
    assert len(repr(kept.result)) < 2000


def test_a_model_that_fails_loses_nothing_and_the_same_command_finishes(fgt, run, server):
    with Server(lambda _: faults.bad_key()) as small:
        command = (*run, "--compare", f"{SMALL}@{small.url}", "--compare", "hosted_vllm/third", "--json")
        found = fgt(*command, code=1)["models"]
        assert [each["accuracy"] for each in found.values()] == [1, None, 1]
        assert found[SMALL]["failure"]
        assert runs.evaluations_of("run")[0].result.methods["fgt"].accuracy == 1
        small.respond, before = Lab(), server.calls
        assert fgt(*command)["models"][SMALL]["accuracy"] == 1
    assert (server.calls, len(runs.evaluations_of("run"))) == (before, 1)


def test_only_a_model_of_the_same_provider_shares_the_runs_server(fgt, run, server):
    names = [SMALL, "ollama_chat/other", "openai/gpt-5.4-mini", "local/tiny", "vertex_ai/claude@2025"]
    others = plan_evaluation(
        runs.Run("run"), "test.csv", "fgt", compare=[*names, f"hosted_vllm/far@{server.url}/far"]
    ).compare
    assert [spec.api_base for spec in others] == [server.url, None, None, None, None, f"{server.url}/far"]
    assert [spec.model for spec in others[:5]] == names
    before = server.calls
    for flags, message in [
        (["--compare", OWN], "named twice"),
        (["--compare", SMALL, "--methods", "io"], "Add fgt"),
        (["--compare", SMALL, "--max-cost", 1, "--price", f"{OWN}=1/1"], "price"),
    ]:
        assert message in fgt(*run, *flags, code=2).stderr
    assert server.calls == before


def test_an_address_is_stored_without_its_password(fgt, run, server):
    spec = ModelSpec(model=SMALL, api_base=f"{server.url}?key=hunter2")
    assert (
        "hunter2"
        not in plan_evaluation(
            runs.Run("run"),
            "test.csv",
            "fgt",
            models=runs.Models(model=spec),
            compare=[spec.model_copy(update={"model": OWN})],
        ).model_dump_json()
    )


def test_the_cheapest_must_be_shown_to_be_good_enough(trial):
    def choice(rows, **prices):
        others = [in_process(slipping(), "stand-in/same"), in_process(slipping(*range(100, 110)), "stand-in/poor")]
        with session(prices={name: (rate, rate) for name, rate in prices.items()}):
            return compare_models(trial(guidebook=BOOK, test=tickets(rows, start=100)), others, ["fgt"], 12).choice

    few = choice(12, world=9, same=3, poor=1)
    assert (few.best.model, few.cheapest.model) == ("stand-in/same", "stand-in/same")
    assert few.more_rows is None
    unpriced = choice(12, same=3)
    assert "Add --price stand-in/world=IN/OUT" in unpriced.verdict


def test_partial_credit_does_not_make_a_far_less_accurate_model_good_enough(trial):
    given = trial(guidebook=BOOK, metric=lambda gold, pred: 1 if gold.answer == pred.answer else 0.98)
    with session(prices={"world": (9, 9), "small": (1, 1)}):
        found = compare_models(given, [in_process(slipping(*range(100, 106)), "s/small")], ["fgt"], 5)
    assert (found.models["s/small"].methods["fgt"].accuracy, found.choice.cheapest.model) == (0.5, "stand-in/world")


def test_it_says_how_many_more_rows_would_show_it(trial):
    def choice(rows):
        given = trial(guidebook=BOOK, test=tickets(rows, start=100))
        with session(prices={"world": (9, 9), "small": (1, 1)}):
            return compare_models(given, [in_process(slipping(*range(100, 200, 20)), "s/small")], ["fgt"], 15).choice

    few = choice(20)
    assert few.cheapest == few.best
    assert f"about {few.more_rows} more row" in few.verdict
    assert choice(20 + few.more_rows).cheapest.model == "s/small"


def test_a_long_prompt_is_priced_as_cached(trial):
    lm = in_process(Lab(), "openai/gpt-5.4-mini")
    book = Guidebook(task=TASK, guidelines=[f"Rule {at} is that all is well, as it was." for at in range(200)])
    io, fgt = evaluate(trial(lm=lm, guidebook=book)).methods.values()
    rate = price(lm)
    assert io.cost_per_1000 == pytest.approx(1000 * rate.cost(io.prompt_tokens, io.reply_tokens), rel=0.01)
    assert io.cost_per_1000 < fgt.cost_per_1000 < 300 * rate.cost(fgt.prompt_tokens, fgt.reply_tokens)


def marking(mark_of, wrong=range(100, 106)):
    def respond(messages):
        floor = floor_of(messages)
        answer = "Eagle" if floor in wrong else tickets(1, start=floor)[0]["label"]
        mark = f"Confidence: {mark_of(floor)}\n" if mark_of(floor) else ""
        return f"Guidelines used: G{1 + floor % 6}\n{mark}Answer: {answer}"

    return respond


def test_marks_are_measured_stored_and_replayed(fgt, run, server):
    server.respond = marking(lambda floor: {100: "torn", 101: "torn", 102: "uncovered", 103: None}.get(floor, "sure"))
    command = (*run[:3], save("test.csv", tickets(40, start=100)), "--confidence", "--methods", "fgt")
    found = fgt(*command, "--json")["confidence"]
    assert {name: (mark["n"], mark["correct"]) for name, mark in found["marks"].items()} == {
        "sure": (36, 34),
        "torn": (2, 0),
        "uncovered": (1, 0),
        "unmarked": (1, 0),
    }
    assert "Accept the 90% of answers that are marked sure, at 94.4% (95% interval 81.9-98.5%)" in fgt(*command).stdout
    (kept,) = runs.evaluations_of("run")
    assert kept.result.methods["fgt"].answers[0].used == (kept.guidebook.guidelines[4].id,)
    assert fgt("replay", "run", "--json")["identical"]


@pytest.mark.parametrize(
    ("mark_of", "why"),
    [
        (lambda _: None, "the 0%"),
        (lambda _: "sure", "the 100%"),
        (lambda _: "torn", "the 0%"),
        (lambda floor: "sure" if floor % 2 else "torn", "not measurably better"),
    ],
)
def test_marks_that_tell_nothing_are_said_to(trial, mark_of, why):
    found = evaluate(trial(marking(mark_of), guidebook=BOOK, confidence=True), "fgt").confidence
    assert not found.informative
    assert found.verdict.startswith("The marks tell nothing")
    assert why in found.verdict
