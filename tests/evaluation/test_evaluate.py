import itertools

import dspy
import pytest

from fgt_dspy.errors import InputError, ProviderError, RunError
from fgt_dspy.evaluation import Evaluation, Method, evaluate
from fgt_dspy.guidebook import Guidebook
from fgt_dspy.lm import ModelSpec, build_lm, session
from fgt_dspy.settings import Settings
from fgt_dspy.statistics import wilson
from tests import server as faults
from tests.evaluation.standins import Lab, number
from tests.standins import OWNERS, TASK, in_process, rule, tickets

BOOK = Guidebook(task=TASK, guidelines=[rule(*pair) for pair in OWNERS.items()])


def knowing(items, name):
    return Method(name, lambda _: " ".join([TASK, *(rule(item, OWNERS[item]) for item in items)]))


def served(server):
    return build_lm(ModelSpec(model="hosted_vllm/stand-in", api_base=server.url))


def test_fgt_sends_the_guidebooks_prompt_and_is_compared_with_io(trial):
    given = trial(guidebook=BOOK)
    result = evaluate(given)
    io, fgt = result.methods["io"], result.methods["fgt"]
    assert {request[0]["content"] for request in given.lm.engine.requests} == {TASK, BOOK.prompt}
    assert (io.n, io.correct, fgt.correct, fgt.interval) == (12, 2, 12, wilson(12, 12))
    assert (fgt.against_io.fixed, fgt.against_io.broken, fgt.against_io.p_value) == (10, 0, 2 / 2**10)
    assert result.verdict.startswith("fgt is better than io: +83.3 points")
    assert result.majority_rate == 2 / 12
    assert fgt.prompt_tokens - io.prompt_tokens == pytest.approx((len(BOOK.prompt) - len(TASK)) / 4, abs=1)
    assert Evaluation.model_validate_json(result.model_dump_json()) == result


def test_the_verdict_can_be_worse_or_undecided_or_absent(trial):
    wrong = Guidebook(task=TASK, guidelines=[rule("printer", "Wren")])
    printers = tickets(8, {"printer": "Falcon"}, start=50)
    assert evaluate(trial(guidebook=wrong, test=printers)).verdict.startswith("fgt is worse than io: -100.0")
    few = evaluate(trial(guidebook=BOOK, test=tickets(6, start=50)))
    assert few.methods["fgt"].accuracy == 1
    assert "no measurable difference between fgt and io at this sample size" in few.verdict
    assert "Add io" in evaluate(trial(guidebook=BOOK), ["fgt"]).verdict


def test_seeds_ask_afresh_but_do_not_multiply_the_evidence(trial):
    given = trial(guidebook=BOOK, test=tickets(6, start=50), seeds=3)
    fgt = evaluate(given).methods["fgt"]
    assert len(given.lm.engine.requests) == 3 * 2 * 6
    assert (fgt.n, fgt.against_io.fixed, fgt.interval) == (6, 5, wilson(6, 6))
    assert fgt.verdict == "no measurable difference"  # Pooled, 15 fixes and no break would be "better".


def test_a_row_that_seeds_disagree_on_counts_in_part(trial):
    replies = itertools.cycle(["Answer: Falcon", "Answer: Wren"])
    io = evaluate(trial(lambda _: next(replies), test=tickets(1, start=60), seeds=2), "io").methods["io"]
    assert (io.n, io.correct, io.accuracy) == (1, 0.5, 0.5)


def test_more_methods_need_more_evidence_but_leave_fgts_verdict_alone(trial):
    three = ["laptop", "badge", "monitor"]
    given = trial(guidebook=Guidebook(task=TASK, guidelines=[rule(item, OWNERS[item]) for item in three]))
    assert evaluate(given, ["io", knowing(three, "mine")]).methods["mine"].verdict == "better"
    result = evaluate(given, ["io", "cot", "fgt", knowing(three, "mine")])
    assert result.methods["mine"].against_io.adjusted_p == 2 * result.methods["fgt"].against_io.adjusted_p == 1 / 16
    assert (result.methods["mine"].verdict, result.methods["fgt"].verdict) == ("no measurable difference", "better")


def test_the_result_is_the_same_at_any_concurrency_and_from_the_cache(trial, tmp_path):
    def run(concurrency, cache):
        with session(cache_dir=tmp_path / cache):
            given = trial(lm=lm, settings=Settings(concurrency=concurrency))
            return evaluate(given, "io,few-shot-cot,fgt,direct-combine").model_dump_json()

    lm = in_process(Lab())
    assert run(1, "a") == run(16, "b") == run(3, "b")


def test_unparsed_and_cut_off_replies_count_against_a_method_and_are_named(trial):
    result = evaluate(trial(lambda _: ("Let me see", "length")), "io")
    assert (result.methods["io"].n, result.methods["io"].unparsed, result.methods["io"].accuracy) == (12, 12, 0)
    assert "12 of 12 replies were cut off" in " ".join(result.warnings)


@pytest.mark.parametrize(("rows", "refused"), [(30, 12), (400, 1)])
def test_shots_that_do_not_fit_are_reported_and_the_others_go_on(trial, server, rows, refused):
    server.respond = lambda messages: faults.context_overflow() if len(messages[0]["content"]) > 999 else "Falcon"
    result = evaluate(trial(lm=served(server), train=tickets(rows, start=200)), "io,many-shot,few-shot")
    assert "does not fit" in result.methods["many-shot"].failure
    assert (result.methods["many-shot"].accuracy, result.methods["few-shot"].n) == (None, 12)
    assert server.calls == 24 + refused


@pytest.mark.parametrize("method", ["io", "leap", "ape", "prompt-agent", "gepa", "mipro"])
def test_a_dead_key_is_never_a_wrong_answer(trial, server, method, capfd):
    server.respond = lambda messages: faults.bad_key() if server.calls > 4 else Lab()(messages)
    with pytest.raises(ProviderError):
        evaluate(trial(lm=served(server)), [method])
    assert capfd.readouterr().out == ""


def test_the_judge_and_partial_credit(trial):
    assert evaluate(trial(metric="judge"), "io").methods["io"].correct == 2
    io = evaluate(trial(metric=lambda gold, pred: 1 if gold.answer == pred.answer else 0.4), "io").methods["io"]
    assert (io.correct, io.score) == (2, pytest.approx(0.5))


def test_half_an_emoji_in_a_reply_or_a_prompt_can_be_stored(trial, server):
    server.respond = lambda messages: f"Hm \ud83d, {number(str(messages), 2)} it is.\nAnswer: Falcon"
    result = evaluate(trial(lm=served(server)), "io,few-shot-cot")
    assert Evaluation.model_validate_json(result.model_dump_json()).methods["few-shot-cot"].correct == 2


def test_the_hosts_settings_are_neither_used_nor_changed(trial):
    host = in_process()
    with dspy.context(lm=host):
        evaluate(trial(metric="judge"), "io,fgt,direct-combine")
        assert dspy.settings.lm is host
    assert not host.engine.requests


@pytest.mark.parametrize(
    ("fields", "methods", "message"),
    [
        ({}, "io,fewshot", "Did you mean few-shot"),
        ({}, " , ", "No method"),
        ({}, ["absent_module:mine"], "Cannot import the method"),
        ({}, ["json:absent"], "has no function"),
        ({}, ["io", Method("io", str)], "Two methods"),
        ({}, ["io", Method("mine", str, needs="absent_module")], r"fgt-dspy\[mine\]"),
        ({"train": []}, "io,fgt", "at least 1 training row"),
        ({"train": tickets(1)}, "io,ape", "at least 2 training rows"),
        ({"test": tickets(3)}, "io", "All 3 test rows were trained on"),
        ({"confidence": True}, "io", "Add fgt"),
        ({"test": []}, "io", "no test rows"),
        ({"metric": "absent_module:mine"}, "io", "Cannot import the metric"),
    ],
)
def test_bad_input_is_refused_before_any_call(trial, fields, methods, message):
    lm = in_process()
    with pytest.raises(InputError, match=message):
        evaluate(trial(lm=lm, **fields), methods)
    assert not lm.engine.requests


@pytest.mark.parametrize(("mine", "message"), [(lambda _: 1 / 0, "raised ZeroDivisionError"), (lambda _: None, "None")])
def test_a_fault_in_the_users_method_is_named(trial, mine, message):
    with pytest.raises(RunError, match=f"The method mine .*{message}"):
        evaluate(trial(), [Method("mine", mine)])
