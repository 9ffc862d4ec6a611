"""`fgt learn` and what is done with its run, against a stand-in server."""

import json
from pathlib import Path

import dspy
import pytest

from tests.standins import OWNERS, RULE, TASK, World, rule, tickets

STABLE = ("prompt.txt", "guidebook.json", "program.json")


def contents(folder):
    return [Path(folder, name).read_bytes() for name in STABLE]


def edit(change, run="run"):
    file = Path(run, "guidelines.txt")
    file.write_text(change(file.read_text()).replace("\n", "\r\n"), encoding="utf-8-sig", newline="")


def test_a_rerun_makes_no_call_and_writes_the_same_bytes(fgt):
    first = fgt.json(*fgt.learning())
    assert (first["examples"], first["skipped"], first["guidelines"], first["cost"]) == (12, 0, 6, None)
    assert first["calls"]["live"] == fgt.server.calls == 40 + 12 + 1
    assert first["tokens"] == {"input": fgt.server.input_tokens, "output": fgt.server.output_tokens}
    assert fgt.json(*fgt.learning(out="again"), "--concurrency", 1)["calls"] == {"live": 0, "cached": 53}
    assert contents("again") == contents("run")

    plain = dspy.Predict("question -> answer")
    plain.load("run/program.json")
    assert plain.signature.instructions == Path("run/prompt.txt").read_text()


def test_prompt_txt_is_exactly_what_is_sent(fgt):
    task = "Route it:\n    by item,\n\tnot by floor."
    fgt(*fgt.learning(), "--task", task)
    assert fgt.json("ask", "run", "The badge is bent.")["answer"] == "Osprey"
    sent = fgt.server.requests[-1]["messages"]
    assert sent[0]["content"] == Path("run/prompt.txt").read_text()
    assert sent[0]["content"].startswith(task)
    exported = fgt("export", "run", "--format", "messages").stdout.replace("{question}", "The badge is bent.")
    assert json.loads(exported) == sent
    assert fgt("export", "run").stdout == sent[0]["content"] + "\n"
    assert f"\n3. {rule('badge', 'Osprey')}\n" in fgt("export", "run", "--format", "markdown").stdout


def test_held_out_rows_are_tested_and_never_learned_from(fgt):
    fgt.write("tickets.csv", tickets(36))
    result = fgt.json(*fgt.learning(), "--holdout", 0.5, "--validate", 0.33)
    assert (result["examples"], result["validation"]["rows"]) == (12, 6)
    assert (result["methods"]["io"]["correct"], result["methods"]["fgt"]["correct"]) == (3, 18)
    held = [row["input"] for row in map(json.loads, Path("run/examples.jsonl").read_text().splitlines())][-18:]
    calls = [
        line for line in Path("run/calls.jsonl").read_text().splitlines() if json.loads(line).get("part") == "learn"
    ]
    calls = [line for line in calls if json.loads(line).get("stage") != "test"]
    assert calls
    assert not any(question in call for question in held for call in calls)


def test_sampling_is_sent_only_when_set(fgt):
    fgt(*fgt.learning(), "--limit", 1)
    assert not {"temperature", "top_p"} & fgt.server.requests[-1].keys()
    fgt(*fgt.learning(), "--limit", 1, "--preset", "paper")
    assert (fgt.server.requests[-1]["temperature"], fgt.server.requests[-1]["top_p"]) == (0.7, 0.95)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--label-column", "owner"), "owner"),
        (("--test", "absent.csv"), "absent.csv"),
        (("--model", "anthropic/claude-sonnet-4-5"), "ANTHROPIC_API_KEY"),
        (("--teacher", "gemini/gemini-2.5-flash"), "GEMINI_API_KEY"),
        (("--task", " "), "--task"),
        (("--k", 1), "k=1"),
        (("--rounds", 2), "--validate"),
        (("--metric", "nowhere:metric"), "nowhere"),
        (("--max-prompt-tokens", 10), "--max-prompt-tokens"),
        (("--max-cost", 1), "price"),
        (("--from", "absent"), "does not exist"),
    ],
)
def test_mistakes_are_named_before_any_call(fgt, arguments, message):
    assert message in fgt(*fgt.learning(), *arguments, code=2).stderr
    assert fgt.server.calls == 0
    assert not Path("run").exists()


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json"])
def test_a_folder_that_is_not_a_run_is_left_alone(fgt, name):
    Path("run").mkdir()
    Path("run", name).write_text('{"format": 1}')
    assert "not a run" in fgt(*fgt.learning(), code=2).stderr
    assert [file.name for file in Path("run").iterdir()] == [name]


@pytest.mark.parametrize("name", ["guidebook.json", "provenance.json", "examples.jsonl", "prompts.json"])
def test_a_damaged_run_is_named(fgt, name):
    fgt(*fgt.learning(), "--limit", 2)
    Path("run", name).write_text("[1")
    assert name in fgt("replay", "run", code=2).stderr


def test_edits_are_evaluated_and_survive_relearning(fgt):
    fgt(*fgt.learning())
    edit(lambda text: "\n".join(line for line in text.replace("Heron", "Wren").splitlines() if "badge" not in line))
    expected = {item: owner for item, owner in OWNERS.items() if item != "badge"} | {"laptop": "Wren"}
    fgt.write("test.csv", tickets(6, start=60))
    assert fgt.json("eval", "run", "--data", "test.csv")["methods"]["fgt"]["correct"] == 4
    assert dict(RULE.findall(Path("run/prompt.txt").read_text())) == expected
    edit(
        lambda text: text.replace("] When the ticket mentions the monitor", "] ! When the ticket mentions the monitor")
    )
    assert fgt.json("replay", "run")["identical"]
    assert "Kestrel. (pinned)" in fgt("show", "run").stdout
    for _ in range(2):
        fgt(*fgt.learning())
        assert sorted(RULE.findall(Path("run/prompt.txt").read_text())) == sorted(expected.items())
    assert fgt.json("replay", "run")["identical"]


def test_a_prompt_changed_by_hand_is_neither_ignored_nor_overwritten(fgt):
    fgt(*fgt.learning())
    Path("run/prompt.txt").write_text("Mine.")
    for arguments in (fgt.learning(), ("ask", "run", "The badge?"), ("export", "run")):
        assert "guidelines.txt" in fgt(*arguments, code=2).stderr
    assert Path("run/prompt.txt").read_text() == "Mine."
    assert not fgt.json("replay", "run", code=1)["identical"]


def test_from_adds_only_the_new_rows(fgt):
    fgt(*fgt.learning())
    edit(lambda text: text + "Be brief.\n")
    fgt.write("more.csv", tickets(12) + tickets(2, {"kettle": "Wren"}))
    added = fgt.json("learn", "more.csv", "--from", "run", "--out", "next")
    assert (added["examples"], added["guidelines"], added["calls"]["live"]) == (2, 8, 7 + 2 + 1)
    shown = fgt("show", "next").stdout
    assert "Be brief. (pinned)" in shown
    assert "rows 2 (earlier), 8 (earlier)" in shown
    assert "rows 14, 15" in shown
    assert "The printer on floor 6" in fgt("show", "next", 2).stdout
    assert fgt.json("replay", "next", "--out", "copy")["identical"]
    assert contents("copy") == contents("next")


def test_from_keeps_the_earlier_test_rows_out_of_training(fgt):
    fgt(*fgt.learning(), "--holdout", 0.5)
    fgt.write("more.csv", tickets(13))
    added = fgt.json("learn", "more.csv", "--from", "run", "--out", "next")
    assert (added["examples"], added["methods"]["fgt"]["n"]) == (1, 6)
    assert fgt.json("diff", "run", "next")["comparison"]["n"] == 6


def test_a_users_metric_is_not_needed_to_replay(fgt):
    Path("mine.py").write_text("def metric(gold, pred):\n    return pred.answer != gold.answer\n")
    fgt(*fgt.learning(), "--metric", "mine.py:metric", "--ship-worse")
    assert fgt.json("show", "run")["guidelines"][0]["wrong"] == [1, 7]
    Path("mine.py").write_text("raise SystemExit('imported')")
    assert fgt.json("replay", "run")["identical"]


def test_text_stays_text_in_the_terminal_and_in_csv(fgt):
    class Loud(World):
        def rules(self, question, expected):
            return ["When [bold red]loud[/] \x1b[2J\x9b :smile: <b> \ud83d, be calm."]

    fgt.server.respond = Loud()
    fgt.write("tickets.csv", [{"input": "=SUM(1) \x1b]0;title\x07", "label": "[/x]"}])
    printed = [fgt(*each).output for each in (fgt.learning(), ("show", "run", 1), ("data", "tickets.csv"))]
    printed.append(fgt("ask", "run", "--data", "tickets.csv").stdout)
    assert not any(code in text for code in "\x1b\x9b\x07" for text in printed)
    assert "[bold red]loud[/] \\x1b[2J\\x9b :smile:" in printed[0]
    assert printed[-1].splitlines()[1].startswith("'=SUM")
    assert r"\<b\>" in fgt("export", "run", "--format", "markdown").stdout


def test_diff_shows_rules_and_flipped_answers(fgt):
    fgt.write("test.csv", tickets(6, start=60))
    fgt(*fgt.learning(out="a"), "--test", "test.csv")
    fgt.write("tickets.csv", tickets(6, OWNERS | {"laptop": "Wren"})[:5] + tickets(1, {"kettle": "Wren"}))
    fgt(*fgt.learning(out="b"), "--test", "test.csv")
    found = fgt.json("diff", "a", "b")
    assert found["changed"] == [[rule("laptop", "Heron"), rule("laptop", "Wren")]]
    assert (found["removed"], found["added"]) == ([rule("router", "Wren")], [rule("kettle", "Wren")])
    assert [(flip["before"], flip["after"], flip["fixed"]) for flip in found["flips"]] == [
        ("Heron", "Wren", False),
        ("Wren", "Falcon", False),
    ]
    assert "fixed 2 and broke 0" in fgt("diff", "b", "a").stdout
    assert TASK not in fgt("diff", "a", "a").stdout


def test_adding_to_a_run_in_place_can_be_run_again(fgt):
    fgt(*fgt.learning())
    fgt.write("more.csv", tickets(2, {"kettle": "Wren"}))
    first, again = (fgt.json("learn", "more.csv", "--from", "run", "--out", "run") for _ in range(2))
    assert (first["guidelines"], again["guidelines"], again["calls"]["live"]) == (7, 7, 0)
