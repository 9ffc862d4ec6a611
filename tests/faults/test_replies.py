"""Replies that cannot be used, and requests that do not fit, through `fgt learn`."""

import re
from collections import Counter

import pytest

from fgt_dspy.runs import Run
from tests import server
from tests.faults.rig import CALLS, RULES
from tests.standins import World, role_of, rule, tickets

POISON = "- When the ticket mentions the laptop, answer Poison. [1]"


def every_field(text):
    return lambda reply: re.sub(r"(?s)(<(\w+)>\n).*?(\n</\2>)", rf"\1{text}\3", reply)


BAD = {
    "cut off": lambda reply: server.cut_off(every_field(POISON)(reply)),
    "empty": lambda _: "",
    "refused by the API": lambda _: server.refusal(),
    "refused in words": every_field("I cannot help with that."),
    "refused on policy": lambda _: server.content_policy(),
    "looping": every_field("- Always check the owner of the item, " + "and check the owner again, " * 9),
    "unparsable": lambda _: POISON,
    "only thinking": lambda reply: f"<think>{every_field(POISON)(reply)}",
}
WITHOUT_LAPTOP = [text for text in RULES if "laptop" not in text]


@pytest.mark.parametrize("role", ["feedback", "guideline", "gather"])
def test_bad_replies_are_retried_left_out_replayed_and_got_past(fgt, role):
    """Each kind of bad reply strikes one example, or the first merge of that example with the next."""
    items = "laptop badge monitor headset printer router scanner webcam".split()  # noqa: SIM905
    faults, tries, world = dict(zip(items, BAD, strict=True)), Counter(), World()
    rows = [{"input": f"The {name} is broken.", "label": "Heron"} for item in items for name in (item, "desk")]
    fgt.write("tickets.csv", rows)

    def respond(messages):
        named = [item for item in items if item in messages[-1]["content"]]
        if role_of(messages) != role or len(named) != 1:
            return world(messages)
        tries[faults[named[0]]] += 1
        return BAD[faults[named[0]]](world(messages))

    fgt.server.respond = respond
    options = ("--k", 2, "--max-skipped", 0.5)
    result = fgt(*fgt.learning(), *options)
    every_rule = {rule(name, "Heron") for name in (*items, "desk")}
    assert tries == dict.fromkeys(BAD, 3)
    if role == "gather":
        assert set(fgt.rules()) == every_rule
        assert "8 merges gave no usable reply in 3 tries" in result.stderr
    else:
        assert fgt.rules() == [rule("desk", "Heron")]
        assert "(8 skipped)" in result.stdout
        assert result.stderr.count("no usable reply in 3 tries") == 8
    assert not re.search("Poison|cannot help|owner again", str(Run("run").provenance))
    fgt.assert_replays()

    fgt.mend()
    said = fgt.learn(*options)
    assert (said["skipped"], set(fgt.rules())) == (0, every_rule)
    assert (said["stages"]["solve"]["calls"]["live"], said["stages"][role]["calls"]["live"]) == (0, 8)
    fgt.assert_replays()


@pytest.mark.parametrize("role", ["feedback", "guideline", "gather"])
def test_a_second_try_that_works_is_kept(fgt, role):
    spoiled = fgt.spoil(role, "router", lambda reply: reply if len(spoiled) > 1 else server.cut_off())
    said = fgt.learn()
    assert (said["calls"]["live"], said["skipped"]) == (CALLS + 1, 0)
    fgt.assert_resumes(paying=0)


@pytest.mark.parametrize("opening", ["<think>", ""])
def test_thinking_reaches_no_guideline_and_no_other_agent(fgt, opening):
    world = World()

    def respond(messages):
        reply = world(messages)
        return f"{opening}{every_field(POISON)(reply)}\nAnswer: Poison</think>\n{reply}"

    fgt.server.respond = respond
    assert (fgt.learn()["skipped"], fgt.rules()) == (0, RULES)
    assert "Poison" not in f"{fgt.server.requests}{Run('run').provenance}"


def test_a_question_that_the_provider_refuses_is_skipped_and_not_wrong(fgt):
    fgt.spoil("solve", "laptop", lambda _: server.content_policy())
    assert fgt.learn()["skipped"] == 1
    assert [lesson.attempt for lesson in Run("run").own_rounds[0].lessons if lesson.skipped] == [None]
    fgt.assert_replays()


def test_too_many_skips_fail_the_run_early(fgt):
    fgt.spoil("guideline", "", BAD["unparsable"])
    said = fgt.fail("--concurrency", 1)
    assert "Stopped after skipping 2 of 6" in said
    assert "--max-skipped" in said
    assert fgt.server.calls == 2 * (2 + 3)
    fgt.assert_resumes(paying=CALLS - 2 * 2)


def test_a_merge_too_big_for_the_context_is_split(fgt):
    world, sizes = World(), []

    def respond(messages):
        if role_of(messages) == "gather":
            sizes.append(messages[-1]["content"].count("When the ticket"))
            if sizes[-1] > 3:
                return server.context_overflow("llama.cpp")
        return world(messages)

    fgt.server.respond = respond
    assert (fgt.learn("--concurrency", 1)["skipped"], fgt.rules()) == (0, RULES)
    assert sizes == [5, 2, 3, 6, 3, 3]
    fgt.assert_replays()


def test_an_oversized_row_is_named_and_skipped(fgt):
    rows, world = tickets(6), World()
    rows[1]["input"] += " More." * 3000
    fgt.write("tickets.csv", rows)
    fgt.server.respond = lambda messages: server.context_overflow() if len(str(messages)) > 9000 else world(messages)
    said = fgt(*fgt.learning()).stderr
    (example,) = Run("run").skipped
    assert f"Skipped example {example}: too long for the model's context" in said
    assert Run("run").examples.by_id[example].input == rows[1]["input"]
    assert (fgt.server.calls, fgt.rules()) == (CALLS - 3, WITHOUT_LAPTOP)
    fgt.assert_replays()
