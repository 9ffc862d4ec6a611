"""Every row is accounted for, and no lost row helps a score."""

import json
import random
import re
from pathlib import Path

import dspy
import pytest

from fgt_dspy import Guidebook, runs
from fgt_dspy.account import skipped_in
from fgt_dspy.data import Row, Skipped
from fgt_dspy.evaluation import CheckFailedError, Shot, Trial, evaluate
from fgt_dspy.evaluation.verdicts import check_bars
from fgt_dspy.guidebook import Check
from fgt_dspy.runs.accounting import account
from fgt_dspy.settings import Settings
from tests import server as faults
from tests.evaluation.conftest import save
from tests.evaluation.standins import Lab
from tests.evaluation.test_evaluate import BOOK
from tests.standins import TASK, in_process, tickets

LOSSES = ("skipped", "refused", "overflows")
FATES = ("right", "right", "wrong", "wrong", *LOSSES, "repeated", "trained on")


def floor_of(messages):
    return int(re.search(r"floor (\d+)", messages[-1]["content"])[1])


def scripted(fates, *, negative=False):
    """The evaluation of rows that meet these fates under the guidelines. The first is right, and io gets all right."""
    rows = [Row(id=at + 1, **row) for at, row in enumerate(tickets(len(fates)))]

    def respond(messages):
        at = floor_of(messages)
        fate = "right" if messages[0]["content"] == TASK else fates[at]
        if fate == "overflows":
            raise dspy.ContextWindowExceededError(model="stand-in", message="too long")
        if fate == "refused":
            return "", "content_filter"
        return f"Answer: {'Eagle' if fate == 'wrong' else rows[at].label}"

    def among(*wanted):
        return [row for row, fate in zip(rows, fates, strict=True) if fate in wanted]

    copies = [rows[0].model_copy(update={"id": row.id, "input": rows[0].input.upper()}) for row in among("repeated")]
    trial = Trial(
        task=TASK,
        train=among("trained on"),
        test=[*among("right", "wrong", "refused", "overflows", "trained on"), *copies],
        unused=skipped_in([Skipped(row=row.id, reason="torn") for row in among("skipped")]),
        lm=in_process(respond),
        guidebook=BOOK,
        metric=(lambda gold, pred: 1 if gold.answer == pred.answer else -1) if negative else "auto",
        settings=Settings(concurrency=1),
    )
    return evaluate(trial)


def passes(evaluation, bar):
    try:
        check_bars(evaluation, {"accuracy": bar})
    except CheckFailedError:
        return False
    return True


@pytest.mark.parametrize("seed", range(12))
def test_the_counts_add_up_and_losing_a_row_never_raises_a_score(seed):
    draws = random.Random(seed)
    fates = ["right", "wrong", "wrong", *draws.choices(FATES, k=draws.randrange(1, 9))]
    found = scripted(fates, negative=seed % 2)
    fgt, counts = found.methods["fgt"], found.summary()["test_rows"]
    answered, unanswered = (
        fates.count("right") + fates.count("wrong"),
        fates.count("refused") + fates.count("overflows"),
    )
    assert {key: counts[key] for key in ("read", "skipped", "learned_from", "repeated", "answered", "left_out")} == {
        "read": len(fates),
        "skipped": fates.count("skipped"),
        "learned_from": fates.count("trained on"),
        "repeated": fates.count("repeated"),
        "answered": answered,
        "left_out": unanswered,
    }
    for method in found.methods:
        numbers = [number for group in found.account(method).groups for number in group.rows]
        assert sorted(numbers) == list(range(1, len(fates) + 1))
    assert "fgt" in repr(found)
    assert fgt.n == found.methods["io"].n == fgt.against_io.n == answered + unanswered
    assert (fgt.correct, fgt.left_out, fgt.against_io.broken) == (fates.count("right"), unanswered, fgt.n - fgt.correct)
    shown = fgt.correct / (fgt.n + fates.count("skipped"))
    assert passes(found, shown)
    assert not passes(found, shown + 1e-6)

    lost = draws.choice([at for at, fate in enumerate(fates) if at > 1 and fate in ("right", "wrong")])
    loss = LOSSES[seed % 3]
    after = scripted([*fates[:lost], loss, *fates[lost + 1 :]], negative=seed % 2)
    assert not passes(after, shown + 1e-6)
    if loss != "skipped":  # A row that no method was given counts only in the gate.
        assert after.methods["fgt"].accuracy <= fgt.accuracy
        assert after.methods["fgt"].score <= fgt.score


@pytest.mark.parametrize("loss", ["refused", "overflows"])
def test_guidelines_that_lose_rows_are_worse_however_many(loss):
    half = scripted(["right"] * 13 + [loss] * 12).methods["fgt"]
    assert (half.accuracy, half.verdict) == (0.52, "worse")
    whole = scripted([loss] * 8)
    assert (whole.methods["fgt"].accuracy, whole.methods["fgt"].verdict) == (None, "worse")
    assert not passes(whole, 0)


def test_worked_examples_are_learned_from_too(trial):
    worked = [Shot(question=tickets(9)[8]["input"], answer="Osprey", working="It is.")]
    found = evaluate(trial(test=tickets(8, start=4), worked=worked), "io")
    assert (found.methods["io"].n, found.account().count("learned from")) == (5, 3)


def test_a_reply_that_was_cut_off_names_no_answer(trial):
    found = evaluate(trial(lambda _: ("It looks like Falcon. But the guidelines say that such a", "length")), "io")
    assert (found.methods["io"].correct, found.methods["io"].unparsed) == (0, 12)


@pytest.fixture
def learn(fgt, server):
    return lambda data, *flags, code=0: fgt("learn", data, "--task", TASK, *server.flags, *flags, code=code)


def test_rows_trained_on_here_or_in_an_earlier_run_do_not_pass_the_gate(fgt, learn):
    learn(save("first.csv", tickets(6)), "--out", "first")
    learn(save("second.csv", tickets(6, start=6)), "--from", "first", "--out", "run")
    unseen = [{"input": f"The kettle in room {at} leaks.", "label": "Wren"} for at in range(2)]
    save("test.csv", [*tickets(11), tickets(12)[11] | {"input": tickets(12)[11]["input"].upper()}, *unseen])
    found = fgt("eval", "run", "--data", "test.csv", "--fail-under", 0.8, "--json", code=1)
    assert (found["methods"]["fgt"]["n"], found["methods"]["fgt"]["accuracy"]) == (2, 0)
    limited = fgt("eval", "run", "--data", "test.csv", "--limit", 1, "--json")["test_rows"]
    assert [limited[key] for key in ("read", "learned_from", "not_sampled", "answered")] == [14, 12, 1, 1]
    assert "were trained on" in fgt("eval", "run", "--data", "first.csv", code=2).stderr
    assert fgt("replay", "run", "--json")["identical"]


def test_rows_that_validated_an_earlier_run_are_no_test_rows(fgt, learn):
    learn(save("first.csv", tickets(12)), "--validate", 0.5, "--out", "first")
    learn(save("second.csv", tickets(6, start=50)), "--from", "first", "--out", "run")
    assert "were trained on" in fgt("eval", "run", "--data", "first.csv", code=2).stderr


def test_rows_lost_in_reading_are_counted_and_fail_the_gate(fgt, learn):
    learn(save("train.csv", tickets(6)), "--out", "run")
    lines = [f"{row['input']},{row['label']}" for row in tickets(10, start=100)]
    torn = [line.replace(" on ", ", on ") for line in lines[6:]]
    Path("test.csv").write_text("\n".join(["input,label", *lines[:6], *torn, "The lamp is out.,"]))
    found = fgt("eval", "run", "--data", "test.csv", "--fail-under", 0.99, "--json", code=1)
    assert (found["skipped"], found["test_rows"]["read"], found["methods"]["fgt"]["n"]) == (5, 11, 6)
    assert (
        "Read 11 rows: 5 skipped, 6 answered." in fgt("eval", "run", "--data", "test.csv", "--fail-under", 0.6).stdout
    )


def test_a_label_whose_rows_were_all_refused_is_named_and_counts_against_the_run(fgt, learn, server):
    server.respond = lambda said: faults.context_overflow() if "The router" in str(said) else Lab()(said)
    learn(save("train.csv", tickets(12)), "--out", "run")
    found = account("run")
    assert (found.read, found.count("skipped"), found.count("learned from"), found.untaught) == (12, 2, 10, ("Wren",))
    tested = runs.evaluate_run("run", save("test.csv", tickets(12, start=100)))
    assert tested.methods["fgt"].accuracy == 10 / 12
    assert "untaught" in tested.warnings[0]


def test_an_evaluation_stored_with_no_account_is_counted_again_from_its_answers(fgt, learn):
    learn(save("train.csv", tickets(6)), "--out", "run")
    fgt("eval", "run", "--data", save("test.csv", tickets(12, start=100)))
    (file,) = Path("run/evaluations").iterdir()
    stored = json.loads(file.read_text())
    result = stored["result"]
    del result["uncounted"], result["model"]
    result["rows"][0].update(tickets(1)[0])
    for answer in result["methods"]["fgt"]["samples"][0]["answers"][1:4]:
        answer.update(correct=False, score=0, answer=None, left_out="refused")
    file.write_text(json.dumps(stored))
    found = runs.evaluations_of("run")[0].result
    assert (found.model, found.methods["fgt"].n, found.methods["fgt"].correct) == ("hosted_vllm/stand-in", 11, 8)
    assert (len(found.uncounted_rows), len(found.methods["fgt"].samples[0].uncounted)) == (1, 1)


def test_a_withheld_guidebook_is_said_to_be(trial):
    check = Check(verdict="worse", source="set aside", rows=40, before=0.9, after=0.5, broken=16)
    found = evaluate(trial(guidebook=Guidebook(task=TASK, withheld=BOOK.guidelines, check=check)))
    assert "withheld, so fgt sends the task alone, as io does. Worse than the task alone" in found.warnings[0]
