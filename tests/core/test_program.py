"""The method end to end, with stand-in models."""

import json
from collections import Counter

import dspy
import pytest

from fgt_dspy import FGT, FGTError, Guidebook
from fgt_dspy.errors import TooManySkippedError
from fgt_dspy.guidebook.edits import apply_edits, as_editable, choices
from tests.flawed import learn, many_owners
from tests.standins import OWNERS, RULE, TASK, World, fields_of, in_process, role_of, rule, tickets


def roles(lm):
    return Counter(role_of(messages) for messages in lm.engine.requests)


def test_63_examples_cost_206_calls_and_40_to_check_and_a_rerun_none():
    lm, rows = in_process(), tickets(63, many_owners(63))
    with dspy.context(lm=lm):
        assert FGT(TASK).estimate(rows).total.calls == 246
        first = FGT(TASK, concurrency=16)(examples=rows)
        again = FGT(TASK, concurrency=1)(examples=rows)
    assert roles(lm) == {"solve": 63 + 39, "feedback": 63, "guideline": 63, "gather": 17, "proofread": 1}
    assert (first.usage.live.calls, again.usage.live.calls) == (246, 0)
    assert again.guidebook.to_json() == first.guidebook.to_json()
    assert again.provenance == first.provenance


def test_the_prompt_is_the_papers_and_every_stage_is_kept():
    result = learn(World(), tickets(8, {"printer": "Falcon", "laptop": "Heron"}))
    assert result.guidebook.prompt == (
        "Route the ticket to a team. Please give the process, not only the answer. Here are the guidelines to follow:\n"
        "- When the ticket mentions the printer, answer Falcon.\n"
        "- When the ticket mentions the laptop, answer Heron."
    )
    printer, laptop = result.guidebook.guidelines
    assert (printer.right, printer.wrong, laptop.right, laptop.wrong) == ((1, 3, 5, 7), (), (), (2, 4, 6, 8))
    assert [leaf.id for leaf in result.provenance.leaves_of(laptop)] == ["e2.1", "e4.1", "e6.1", "e8.1"]
    lesson = result.provenance.rounds[0].lessons[1]
    assert (lesson.feedback, lesson.discussion, lesson.design) == (
        "The item belongs to Heron.",
        "Items have owners.",
        "Name the owner.",
    )


def test_the_teacher_runs_the_agents_and_sees_the_working():
    student, teacher = in_process(), in_process(model="stand-in/teacher")
    rows = tickets(2)
    rows[1]["feedback"] = "Laptops are Heron's."
    with dspy.context(lm=student):
        FGT(TASK, teacher=teacher, concurrency=1)(examples=rows)
    assert (roles(student), roles(teacher)) == (
        {"solve": 4},
        {"feedback": 1, "guideline": 2, "gather": 1, "proofread": 1},
    )
    asked = [fields_of(messages[-1]["content"]) for messages in teacher.engine.requests]
    assert asked[0]["answer"].startswith("I looked for a guideline")
    assert asked[2]["feedback"] == "Laptops are Heron's."


@pytest.mark.parametrize(
    ("options", "calls"), [({"style": "staged"}, {"guideline": 18}), ({"metric": "judge"}, {"judge": 6 + 5})]
)
def test_stages_and_the_judge_on_request(options, calls):
    lm = in_process()
    with dspy.context(lm=lm):
        book = FGT(TASK, **options)(examples=tickets(6)).guidebook
    assert calls.items() <= roles(lm).items()
    assert dict(RULE.findall(book.prompt)) == OWNERS
    assert [each.right for each in book.guidelines if each.right] == [(1,)]


def test_new_examples_add_to_an_earlier_guidebook():
    first = learn(World(), tickets(3)).guidebook
    book = learn(World(), tickets(4, start=2), start=first).guidebook
    assert dict(RULE.findall(book.prompt)) == OWNERS
    assert [each.sources for each in book.guidelines] == [(1,), (2,), (3, 4), (5,), (6,), (7,)]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: FGT(" "), "task is empty"),
        (lambda: FGT(TASK, k=1), "k=1"),
        (lambda: FGT(TASK, threads=4), "no setting 'threads'"),
        (lambda: FGT(TASK, teacher="openai/gpt-5"), "must be an LM"),
        (lambda: FGT(TASK)(examples=tickets(1)), "No model is set"),
    ],
)
def test_mistakes_are_named(make, message):
    with pytest.raises(FGTError, match=message):
        make()


def test_a_guidebook_saves_and_loads(tmp_path):
    book, path = learn(World(), tickets(7), tickets(6, start=60)).guidebook, tmp_path / "book.json"
    book.save(path)
    assert Guidebook.load(path) == book
    for text, message in (('{"format": 99}', "Upgrade"), ("[", "not a guidebook"), ("[]", "not a guidebook")):
        path.write_text(text)
        with pytest.raises(FGTError, match=message):
            Guidebook.load(path)


def test_relearning_respects_pins_edits_and_deletions():
    class Rewording(World):
        def merge(self, numbered):
            return [(text.replace("ticket", "note on file"), numbers) for text, numbers in super().merge(numbered)]

    first = learn(Rewording(), tickets(12))
    lines = as_editable(first.guidebook).splitlines()
    assert apply_edits(first.guidebook, "\n".join(lines), first.provenance) is first.guidebook
    lines = [line.replace("Heron", "Wren") for line in lines if "badge" not in line] + [rule("router", "Wren")]
    lines = [f"! {line}" if "monitor" in line else line for line in lines]
    edited = apply_edits(first.guidebook, "\n".join(lines), first.provenance)

    book = learn(World(), tickets(12), start=choices(edited)).guidebook
    assert set(RULE.findall(book.prompt)) == (OWNERS | {"laptop": "Wren"}).items() - {("badge", "Osprey")}
    pinned = {RULE.search(each.text)[1]: each.support for each in book.guidelines if each.pinned}
    assert pinned.keys() == {"laptop", "monitor", "router"}
    assert (pinned["laptop"], pinned["router"]) == (0, 2)


def test_an_unknown_id_is_refused():
    result = learn(World(), tickets(2))
    with pytest.raises(FGTError, match=r"line 1: .*\[e9.1\]"):
        apply_edits(result.guidebook, "[e9.1] Stale.", result.provenance)


@pytest.mark.parametrize(("task", "gap"), [("Route it:\n```\n{ticket}\n```", "\n\n"), ("Route it.\nBe brief.", " ")])
def test_our_sentence_does_not_run_into_the_last_line_of_a_long_task(task, gap):
    with dspy.context(lm=in_process()):
        assert FGT(task)(examples=tickets(2)).guidebook.prompt.startswith(f"{task}{gap}Please give")


def test_rows_lost_in_reading_count_against_max_skipped(tmp_path):
    file = tmp_path / "tickets.jsonl"
    file.write_text("".join(f"{json.dumps(row)}\n" for row in tickets(6)) + '{"input": "cut\n' * 3)
    with dspy.context(lm=(lm := in_process())):
        with pytest.raises(TooManySkippedError, match="3 of 9 rows could not be read"):
            FGT(TASK)(examples=file)
        assert lm.engine.requests == []
        assert len(FGT(TASK, max_skipped=0.4)(examples=file).guidebook.guidelines) == 6
