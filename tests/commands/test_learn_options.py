"""What `fgt learn` takes besides rows: a long task, a policy, an earlier run's columns, a strategy."""

import csv
import io
import json
import random
from pathlib import Path

import pytest

from fgt_dspy import runs
from fgt_dspy.errors import InputError
from fgt_dspy.runs.recipe import read_policy, read_task
from tests.core.test_check import Harmful
from tests.standins import OWNERS, RULE, TASK, World, rule, tagged, tickets

LONG = (
    'You route tickets for {company}. Reply as {"team": "$team"} or {{team}}, never 100%s.\n\n'
    + "".join(f"    {number}.\tBe fair to floor {number}, whatever it sends.\n" for number in range(300))
    + "    Ticket: {question}"
)


def pins(run="run"):
    return [each.text for each in runs.Run(run).edited.guidelines if each.pinned]


def test_a_long_task_is_kept_word_for_word(fgt):
    Path("task.txt").write_text(LONG.replace("\n", "\r\n") + "\r\n", encoding="utf-8-sig", newline="")
    assert fgt.json("learn", "tickets.csv", "--task-file", "task.txt", *fgt.model, "--out", "run")["guidelines"] == 6
    fgt("ask", "run", "The badge is bent.")
    prompt = Path("run/prompt.txt").read_text()
    assert prompt.startswith(LONG)
    assert fgt.server.requests[-1]["messages"][0]["content"] == prompt
    assert fgt("export", "run").stdout == f"{prompt}\n"
    assert json.loads(Path("run/program.json").read_text())["signature"]["instructions"] == prompt
    assert fgt.json("replay", "run")["identical"]
    recipe = runs.Recipe(task_file="task.txt", models=runs.Run("run").recipe.models)
    assert (recipe.task, recipe.settings) == (LONG, runs.Run("run").recipe.settings)


def test_a_task_file_beats_a_default_task_and_not_a_typed_cap(fgt, monkeypatch):
    Path("task.txt").write_text(LONG)
    command = ("learn", "tickets.csv", "--task-file", "task.txt", *fgt.model, "--out", "run", "--limit", 1)
    assert "not both" in fgt(*command, "--task", TASK, code=2).stderr
    monkeypatch.setenv("FGT_TASK", TASK)
    assert "--max-prompt-tokens" in fgt(*command, "--max-prompt-tokens", 2000, code=2).stderr


@pytest.mark.parametrize("read", [read_task, read_policy])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "empty"),
        (b"PK\x03\x04\x14\x00\x00\x00\x08", "plain text"),
        (b"%PDF-1.7\n", "plain text"),
        (None, "read"),
    ],
)
def test_a_file_that_is_no_text_is_named(tmp_path, read, content, cause):
    if content is not None:
        (tmp_path / "a.txt").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "a.txt")


def test_no_process_learns_and_tests_a_prompt_that_asks_for_none(fgt):
    assert fgt.json(*fgt.learning(), "--no-process", "--holdout", 0.5)["methods"]["fgt"]["correct"] == 6
    prompts = [request["messages"][0]["content"] for request in fgt.server.requests]
    assert not any("process" in prompt for prompt in prompts if prompt.startswith(TASK))
    fgt.write("more.csv", tickets(1, {"kettle": "Wren"}))
    fgt("learn", "more.csv", "--from", "run", "--out", "next")
    assert "process" not in Path("run/prompt.txt").read_text() + Path("next/prompt.txt").read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_policy_is_read_as_people_write_it(tmp_path, encoding):
    text = (
        "Routing\n=======\n\n## Hardware\n- Café machines go\n  to Falcon.\n\n* Refunds:\n    - over 50, Otter\n"
        "\t- else Maple\n---\n2) 3.5 stars is fine.\n• Be brief.\n-5 degrees is cold.\n#1 customers first.\n- Be brief."
    )
    (tmp_path / "policy.md").write_text(text, encoding=encoding, newline="\r\n")
    assert read_policy(tmp_path / "policy.md") == (
        *("Café machines go to Falcon.", "Refunds: over 50, Otter; else Maple", "3.5 stars is fine.", "Be brief."),
        *("-5 degrees is cold.", "#1 customers first."),
    )


def test_a_policy_is_pinned_and_a_new_one_takes_its_place(fgt):
    policy = [rule("laptop", "Wren"), "Be brief.", "Be kind."]
    Path("policy.md").write_text("\n".join(f"- {line}" for line in policy))
    result = fgt.json(*fgt.learning(), "--policy", "policy.md")
    assert pins() == policy
    assert sorted(RULE.findall(Path("run/prompt.txt").read_text())) == sorted((OWNERS | {"laptop": "Wren"}).items())
    assert [(each["row"], each["label"]) for each in result["against_policy"]] == [(3, "Heron"), (9, "Heron")]
    assert any("'Heron' in rows 3, 9" in note for note in result["notes"])
    assert fgt.json(*fgt.learning(), "--policy", "policy.md")["calls"]["live"] == 0
    assert fgt.json("replay", "run")["identical"]

    file = Path("run/guidelines.txt")
    file.write_text(file.read_text().replace("Be kind.", "Be very kind."))
    Path("policy.md").write_text(f"{policy[0]}\nBe kind.\nBe exact.")
    fgt(*fgt.learning(), "--policy", "policy.md")
    assert pins() == [policy[0], "Be very kind.", "Be exact."]


def test_a_hand_written_guidelines_file_seeds_a_new_folder(fgt):
    Path("run").mkdir()
    Path("run/guidelines.txt").write_text("# Ours\n- Be brief.\n[e1.1] Be kind.\n")
    fgt(*fgt.learning(), "--max-calls", 0, code=1)
    assert fgt.json(*fgt.learning())["guidelines"] == 8
    assert pins() == ["Be brief.", "Be kind."]


def odd(rows):
    """Rows whose columns would be guessed wrongly."""
    return [{"text": "Hello", "body": row["input"], "label": "open", "owner": row["label"]} for row in rows]


def test_from_reads_the_columns_that_the_run_was_read_by(fgt):
    fgt.write("tickets.csv", odd(tickets(6)))
    fgt(*fgt.learning(), "--input-column", "body", "--label-column", "owner")
    for earlier, out, item in (("run", "next", "kettle"), ("next", "last", "lamp")):
        fgt.write("more.csv", odd(tickets(1, {item: "Wren"})))
        fgt("learn", "more.csv", "--from", earlier, "--out", out)
        assert rule(item, "Wren") in Path(out, "prompt.txt").read_text()


@pytest.mark.parametrize("column", ["answer", "owner"])
def test_a_corrected_copy_of_the_answers_goes_straight_in(fgt, column):
    fgt.write("tickets.csv", odd(tickets(6)))
    fgt(*fgt.learning(), "--input-column", "body", "--label-column", "owner")
    fgt.write("new.csv", [row | {"owner": ""} for row in odd(tickets(3) + tickets(1, {"kettle": ""}))])
    answers = list(csv.DictReader(io.StringIO(fgt("ask", "run", "--data", "new.csv").stdout)))
    answers[1][column], answers[3][column] = "Comet", "Maple"
    fgt.write("corrected.csv", answers)
    assert fgt.json("learn", "corrected.csv", "--from", "run", "--out", "next")["corrected"] == 1
    expected = OWNERS | {"laptop": "Comet", "kettle": "Maple"}
    assert sorted(RULE.findall(Path("next/prompt.txt").read_text())) == sorted(expected.items())


def test_a_dry_run_prices_both_strategies(fgt):
    fgt.write("tickets.csv", tickets(240))
    for strategy, more in (("pages", ()), ("rows", ("--strategy", "rows")), ("rows", ("--preset", "paper"))):
        priced = fgt.json(*fgt.learning(), "--dry-run", *more)
        assert (priced["strategy"], priced["calls"]) == (strategy, priced["strategies"][strategy]["calls"])
        assert priced["strategies"]["pages"]["calls"]["live"] < 720 < priced["strategies"]["rows"]["calls"]["live"]
    assert "pages (chosen)" in fgt(*fgt.learning(), "--dry-run").stdout
    assert "rows" in fgt(*fgt.learning(), "--strategy", "leaves", code=2).stderr
    assert (fgt.server.calls, Path("run").exists()) == (0, False)


def test_pages_gives_its_verdict(fgt):
    fgt.write("tickets.csv", tickets(48))
    result = fgt.json(*fgt.learning(), "--strategy", "pages")
    expected = {"verdict": "better", "shipped": True, "answered": 12, "wrong": 0, "score": 1, "unseen": True}
    assert (result["strategy"], expected.items() <= result["check"].items()) == ("pages", True)
    assert (
        "Better than the task alone: 100% against 20% on 10 rows set aside"
        in fgt(*fgt.learning(), "--strategy", "pages").stdout
    )
    fgt(*fgt.learning(out="other"), "--strategy", "pages", "--seed", 1)
    assert runs.Run("other").own_rounds[0].check.examples != runs.Run("run").own_rounds[0].check.examples
    assert fgt.json("replay", "other")["recomputed"]


def test_pages_tells_what_each_repair_did(fgt):
    class Misled(World):
        def rules(self, question, expected):
            return super().rules(question, "Wren" if "laptop" in question else expected)

    fgt.server.respond = Misled()
    fgt.write("tickets.csv", tickets(48))
    (repair,) = fgt.json(*fgt.learning(), "--strategy", "pages")["repairs"]
    assert (repair["kept"], repair["broken"], repair["added"]) == (True, [], [rule("laptop", "Heron")])
    said = fgt(*fgt.learning(), "--strategy", "pages").stdout
    assert f"Kept: fixed {len(repair['fixed'])} and broke 0" in said


def test_select_is_suggested_when_the_cap_cuts_many_and_then_keeps_them_all(fgt):
    assert "--select" in fgt(*fgt.learning(), "--max-prompt-tokens", 70).stdout
    result = fgt.json(*fgt.learning(), "--max-prompt-tokens", 70, "--select", 2)
    assert (result["guidelines"], result["select"]) == (6, 2)
    assert fgt.json("ask", "run", "The router is down.")["answer"] == "Wren"
    assert len(RULE.findall(fgt.server.requests[-1]["messages"][0]["content"])) == 2
    assert fgt.json("replay", "run")["identical"]


def test_labels_that_no_cue_parts_are_named(fgt):
    class Puzzled(World):
        def revise(self, **_):
            return tagged(analysis="Nothing tells them apart.", guidelines="none", inseparable="Falcon | Heron")

    fgt.server.respond = Puzzled()
    fgt.write("two.csv", tickets(16, {"printer": "Falcon"}) + tickets(14, {"printer": "Heron"}, start=50))
    said = fgt(*fgt.learning("two.csv"), "--strategy", "pages").stdout
    assert "No cue in the inputs parts these labels: 'Falcon' and 'Heron'." in said


def test_a_guard_that_drops_most_guidelines_is_named_once(fgt):
    class Copying(World):
        def rules(self, question, expected):
            return [f"When {question.split()[-1]} writes, answer {expected}."]

    fgt.server.respond = Copying()
    fgt.write("mail.csv", [row | {"input": f"{row['input']} kim{n}@example.com"} for n, row in enumerate(tickets(4))])
    note = "dropped 4 of the 4 guidelines learned"
    assert fgt(*fgt.learning("mail.csv")).output.count(note) == 1
    assert any(each.startswith("Dropped: 4") for each in fgt.json(*fgt.learning("mail.csv"))["notes"])


def test_a_guidebook_that_is_worse_is_kept_to_read_and_ships_only_by_a_flag(fgt):
    fgt.server.respond = Harmful()
    said = fgt(*fgt.learning()).stdout
    assert "and withheld them" in said and "Worse than the task alone" in said and "--ship-worse" in said
    assert Path("run/prompt.txt").read_text() == fgt("export", "run").stdout.strip() == TASK
    assert "printer, answer Wren" in fgt("show", "run").stdout
    assert fgt.json("replay", "run")["identical"]
    forced = fgt.json(*fgt.learning(), "--ship-worse")
    assert (forced["check"]["verdict"], forced["check"]["shipped"], forced["guidelines"]) == ("worse", True, 6)


def test_a_group_stays_on_one_side_of_the_check(fgt):
    Path("grouped.jsonl").write_text(
        "".join(json.dumps(row | {"site": f"s{n // 7}"}) + "\n" for n, row in enumerate(tickets(84)))
    )
    fgt(*fgt.learning("grouped.jsonl"), "--strategy", "pages", "--group-by", "site")
    aside = runs.Run("run").own_rounds[0].check.examples
    assert len(aside) == 7 * len({(number - 1) // 7 for number in aside}) > 0


def test_a_dry_run_of_long_rows_is_near_the_real_cost(fgt):
    words = random.Random(0)
    rows = [
        row | {"input": f"{row['input']} {' '.join(words.choices(('some', 'other', 'plain', 'words'), k=1500))}"}
        for row in tickets(225)
    ]
    fgt.write("long.csv", rows)
    guessed, real = (fgt.json(*fgt.learning("long.csv"), *flags) for flags in (["--dry-run"], []))
    assert real["calls"]["live"] <= guessed["calls"]["live"]
    assert 0.7 < guessed["tokens"]["input"] / real["tokens"]["input"] < 1.4
