import csv
import io
import json
import re
from pathlib import Path

import pytest

from fgt_dspy import Guidebook
from fgt_dspy.runs import Run
from fgt_dspy.runs.reading import read_like
from fgt_dspy.runs.suspects import SuspectRow, suspects_csv
from tests import server as faults
from tests.evaluation.conftest import forget_columns, load, save
from tests.evaluation.standins import Lab
from tests.standins import TASK, rule, tickets


def desk(n, start=0, label="team", body="body"):
    """The usual names, `text` and `label`, are on the wrong columns."""
    return [
        {"id": f"00{at}", "text": "Hello", body: row["input"], "label": "open", label: row["label"]}
        for at, row in enumerate(tickets(n, start=start))
    ]


@pytest.fixture
def learn(fgt, server):
    def learned(label="team", body="body"):
        columns = ("--input-column", body, "--label-column", label)
        data = save("train.csv", desk(6, label=label, body=body))
        fgt("learn", data, "--task", TASK, *server.flags, *columns, "--out", "run")
        return Run("run")

    return learned


def test_later_files_are_read_with_the_runs_columns_unless_flags_name_others(fgt, learn):
    learn()
    Path("pyproject.toml").write_text('[tool.fgt]\ninput-column = "text"\n')
    data = save("new.csv", desk(6, start=50))
    assert fgt("eval", "run", "--data", data, "--json")["methods"]["fgt"]["accuracy"] == 1
    assert fgt("ask", "run", "--data", data, "--json")["answers"][0]["answer"] == "Osprey"
    assert fgt("ask", "run", "--data", data, "--input-column", "text", "--json")["answers"][0]["question"] == "Hello"
    assert "wrong column" in fgt("eval", "run", "--data", data, "--label-column", "label").stderr


def test_a_run_that_remembers_no_columns_tells_them_from_its_rows(fgt, server):
    flags = ("--input-column", "text", "--input-column", "body", "--label-column", "team")
    fgt("learn", save("train.csv", tickets(6)), "--task", TASK, *server.flags, "--out", "run")
    fgt("learn", save("train.csv", desk(6)), "--task", TASK, *server.flags, *flags, "--out", "joined")
    forget_columns("joined")
    data = read_like(Run("joined").examples, save("new.csv", desk(6, start=50)))
    assert (data.columns.input, data.columns.label) == (("text", "body"), "team")
    assert "remembers no columns" in data.warnings[-1]


def test_every_row_and_column_comes_back_in_order_beside_the_answers(fgt, learn, server):
    learn()
    server.respond = lambda said: faults.context_overflow() if "floor 53" in said[-1]["content"] else Lab()(said)
    rows = [row | {"answer": "=1+1", "process": "refund", "question": "why?"} for row in desk(4, start=50)]
    rows[1]["body"] = ""
    result = fgt("ask", "run", "--data", save("new.csv", rows))
    back = list(csv.DictReader(io.StringIO(result.stdout)))
    theirs = ["id", "text", "body", "label", "team", "input_answer", "input_process", "input_question"]
    assert list(back[0]) == [*theirs, "question", "answer", "process"]
    assert [(row["id"], row["answer"]) for row in back] == [
        ("000", "Osprey"),
        ("001", ""),
        ("002", "Plover"),
        ("003", ""),
    ]
    assert (back[0]["question"], back[0]["input_answer"]) == (rows[0]["body"], "'=1+1")
    assert back[0]["process"].endswith("Answer: Osprey")
    assert "No answer for row 5: too long" in result.stderr
    answers = fgt("ask", "run", "--data", "new.csv", "--json")["answers"]
    assert [(each["row"], each["cells"]) for each in answers] == list(enumerate(rows, 2))


def test_a_file_of_questions_alone_comes_back_as_it_always_did(fgt, learn):
    learn()
    printed = fgt("ask", "run", "--data", save("new.csv", [{"question": "The badge?"}])).stdout
    assert printed.startswith('question,answer,process\nThe badge?,Osprey,"')


def test_a_dry_run_counts_the_calls_and_makes_none(fgt, learn, server):
    learn()
    data, before = save("new.csv", desk(4, start=50) * 2), server.calls
    estimate = fgt("ask", "run", "--data", data, "--dry-run", "--out", "answers.csv", "--json")
    assert (estimate["rows"], server.calls, Path("answers.csv").exists()) == (8, before, False)
    fgt("ask", "run", "--data", data)
    assert estimate["calls"]["live"] == server.calls - before == 4


@pytest.mark.parametrize("out", ["new.csv", "answers.xlsx", "run"])
def test_an_out_that_would_lose_or_mislabel_a_file_is_refused_before_any_call(fgt, learn, server, out):
    learn()
    before = server.calls
    fgt("ask", "run", "--data", save("new.csv", desk(2, start=50)), "--out", out, code=2)
    assert (server.calls, load("new.csv")) == (before, desk(2, start=50))


@pytest.mark.parametrize("names", [{}, {"label": "answer", "body": "question"}, {"body": "process"}])
@pytest.mark.parametrize("remembers", [True, False])
def test_a_changed_answer_beats_the_rows_label_and_an_unchanged_one_is_not_learned(fgt, learn, names, remembers):
    learn(**names)
    label, body = names.get("label", "team"), names.get("body", "body")
    rows = desk(5, start=50, **names)
    rows[0][body] = '=HYPERLINK("x")\n- the badge, \u202b café'
    rows[3][label] = rows[4][label] = ""
    fgt("ask", "run", "--data", save("new.csv", rows), "--out", "answers.csv")
    answers = load("answers.csv")
    assert answers[0]["question"].startswith("'=")
    answers[0]["answer"] = answers[3]["answer"] = "Comet"
    answers[4]["answer"] = answers[4]["answer"].lower()
    if not remembers:
        forget_columns("run")
    data = read_like(Run("run").examples, save("answers.csv", answers), learning=True)
    labels = ["Comet", rows[1][label], rows[2][label], "Comet"]
    assert [(row.input, row.label) for row in data.rows] == list(zip((row[body] for row in rows), labels, strict=False))
    assert any("Left out 1 row" in warning for warning in data.warnings)


@pytest.mark.parametrize(
    ("added", "value", "labels"),
    [("label", "Comet", ["Wren", "Comet"]), ("Checked by Kim", "Heron", ["Wren", "Heron"]), ("remark", "Hm", ["Wren"])],
)
def test_a_column_that_people_add_holds_labels_and_a_stray_answer_column_does_not(fgt, learn, added, value, labels):
    learn()
    rows = [{"body": row["body"], "answer": "We are on it."} for row in desk(3, 50)]
    fgt("ask", "run", "--data", save("new.csv", rows), "--out", "a.csv")
    answers = [row | {added: ""} for row in load("a.csv")]
    answers[0]["answer"], answers[1][added] = "Wren", value
    assert [row.label for row in read_like(Run("run").examples, save("a.csv", answers), learning=True).rows] == labels


def test_a_reviewed_file_with_no_labels_is_tested_on_whole_with_a_warning(fgt, learn):
    learn()
    fgt("ask", "run", "--data", save("new.csv", [{"body": row["body"]} for row in desk(4, 50)]), "--out", "a.csv")
    answers = load("a.csv")
    answers[0]["answer"] = "Wren"
    result = fgt("eval", "run", "--data", save("a.csv", answers), "--methods", "fgt")
    assert re.search(r"^fgt +75", result.stdout, re.MULTILINE)
    assert "In 3 rows the label is the model's own answer" in result.stderr
    assert [row.label for row in read_like(Run("run").examples, "a.csv", learning=True).rows] == ["Wren"]


def test_a_run_that_selects_shows_evaluates_exports_and_replays_each_questions_guidelines(fgt, server):
    fgt("learn", save("train.csv", tickets(6)), "--task", TASK, *server.flags, "--select", 2, "--out", "run")
    asked = fgt("ask", "run", "The badge is bent.", "--json")
    sent = server.requests[-1]["messages"]
    assert (asked["answer"], len(asked["guidelines"])) == ("Osprey", 2)
    assert sent[0]["content"].split("\n- ")[1:] == asked["guidelines"]
    assert f"- {rule('badge', 'Osprey')}" in fgt("ask", "run", "The badge is bent.", "--show-guidelines").stdout
    fgt("ask", "run", "--data", "train.csv", "--show-guidelines", "--out", "answers.csv")
    assert rule("printer", "Falcon") in load("answers.csv")[0]["guidelines"].split("\n")

    assert "no single prompt" in fgt("export", "run", "--out", "book.json").stderr
    assert Guidebook.load("book.json").prompt_for("The badge is bent.") == sent[0]["content"]
    template = json.loads(Path("book.json").read_text())["messages"]
    assert template[0]["content"].replace("{guideline}", "\n- ".join(asked["guidelines"])) == sent[0]["content"]
    assert "not what was evaluated" in fgt("export", "run", "--format", "text").stderr

    test = save("test.csv", tickets(6, start=50))
    found = fgt("eval", "run", "--data", test, "--methods", "fgt,fgt-no-process,direct-combine,nearest", "--json")
    assert [result["accuracy"] for result in found["methods"].values()][:3] == [1, 1, 1]
    assert fgt("replay", "run", "--json")["identical"]
    (file,) = Path("run/evaluations").iterdir()
    stored = json.loads(file.read_text())
    texts = {each["id"]: each["text"] for each in stored["guidebook"]["guidelines"]}
    given = stored["result"]["methods"]["fgt"]["samples"][0]["answers"][0]["guidelines"]
    assert (len(given), texts[given[0]]) == (2, rule("badge", "Osprey"))
    assert fgt("diff", "run", "run", "--json")["comparison"]["n"] == 6


@pytest.mark.parametrize(
    ("task", "flags", "ending"),
    [(TASK, ["--no-process"], "no working"), ("Ordne jedes Ticket dem richtigen Team zu.", [], '"Antwort:"')],
)
def test_ask_eval_and_export_send_the_same_messages(fgt, server, task, flags, ending):
    fgt("learn", save("train.csv", tickets(6)), "--task", task, *server.flags, *flags, "--out", "run")
    test, question = save("test.csv", tickets(1, start=50)), tickets(1, start=50)[0]["input"]
    fgt("ask", "run", question)
    sent = server.requests[-1]["messages"]
    assert ending in sent[1]["content"]
    assert "Please give the process" not in sent[0]["content"]
    assert json.loads(fgt("export", "run", "--format", "messages").stdout.replace("{question}", question)) == sent
    assert fgt("eval", "run", "--data", test, "--methods", "fgt", "--json")["calls"] == {"live": 0, "cached": 1}
    fgt("eval", "run", "--data", test, "--methods", "few-shot")
    assert server.requests[-1]["messages"][1] == sent[1]
    assert ("\nAntwort: " in server.requests[-1]["messages"][0]["content"]) == (not flags)
    fgt("eval", "run", "--data", test, "--methods", "cot")
    assert "no working" not in server.requests[-1]["messages"][1]["content"]


@pytest.mark.parametrize(
    ("task", "metric", "reply", "answer"),
    [("Rate the urgency from 1 to 5.", "auto", "Answer: 3/5", "3"), (TASK, "rating", "Answer: 3 out of 5", "3")],
)
def test_an_answer_is_unchanged_if_it_is_what_the_run_reads_in_the_reply(fgt, server, task, metric, reply, answer):
    rows = [row | {"label": 1 + at % 5} for at, row in enumerate(tickets(5))]
    fgt("learn", save("train.csv", rows), "--task", task, "--metric", metric, *server.flags, "--out", "run")
    server.respond = lambda said: reply
    fgt("ask", "run", "--data", save("new.csv", [{"input": "One"}, {"input": "Two"}]), "--out", "a.csv")
    answers = load("a.csv")
    assert [row["answer"] for row in answers] == [answer] * 2
    answers[1]["answer"] = "4"
    data = read_like(Run("run").examples, save("a.csv", answers), learning=True)
    assert [(row.input, row.label) for row in data.rows] == [("Two", "4")]


@pytest.mark.parametrize("shape", ["one column", "forgotten", "two columns", "options"])
def test_a_file_of_suspects_is_read_with_no_doubt_about_its_columns(fgt, server, shape):
    rows, flags = desk(6), ["--input-column", "body", "--label-column", "team"]
    if shape == "two columns":
        flags += ["--input-column", "text"]
    if shape == "options":
        rows, flags = [{"question": row["body"], "A": "yes", "B": "no", "answer": "B"} for row in rows], []
    fgt("learn", save("train.csv", rows), "--task", TASK, *server.flags, *flags, "--out", "run")
    if shape == "forgotten":
        forget_columns("run")
    first = Run("run").examples.train[0]
    suspect = SuspectRow(cause="wrong", place="Row 2", input=first.input, label="A", answer="B", reason="Odd.")
    Path("fix.csv").write_text(suspects_csv(Run("run"), [suspect]), encoding="utf-8", newline="")
    data = read_like(Run("run").examples, "fix.csv", learning=True)
    assert ([(row.input, row.label) for row in data.rows], data.warnings) == ([(first.input, "A")], [])


def test_suspects_that_are_all_held_out_are_not_sent_to_learn_alone(fgt, server):
    test = save("test.csv", [row | {"label": "Comet"} for row in tickets(2, start=50)])
    fgt("learn", save("train.csv", tickets(6)), "--task", TASK, *server.flags, "--test", test, "--out", "run")
    assert "--with-wrong saves" in fgt("errors", "run", "--suspects", "a.csv").stderr
    assert "All are held-out rows" in fgt("errors", "run", "--suspects", "a.csv", "--with-wrong").stderr
    fgt("eval", "run", "--data", save("more.csv", [row | {"label": "Comet"} for row in tickets(2, start=60)]))
    assert "fgt learn b.csv --from run" in fgt("errors", "run", "--suspects", "b.csv", "--with-wrong").stderr
    fgt("learn", "b.csv", "--from", "run", "--out", "next")
    assert [row.label for row in Run("next").examples.train] == ["Comet", "Comet"]


def test_answers_replace_earlier_answers_but_no_corrections_or_other_files(fgt, learn):
    learn()
    asking = ("ask", "run", "--data", save("new.csv", desk(2, start=50)), "--out")
    fgt(*asking, "a.csv")
    fgt(*asking, "a.csv")
    save("c.csv", [{Run("run").columns.label: ""} | row | {Run("run").columns.label: "Comet"} for row in load("a.csv")])
    save("b.csv", [row | {"checked": "Comet"} for row in load("a.csv")])
    save("a.csv", [row | {"answer": "Comet"} for row in load("a.csv")])
    for file in map(Path, ("a.csv", "b.csv", "c.csv", "train.csv", "run/guidelines.txt")):
        before = file.read_bytes()
        assert "left alone" in fgt(*asking, file, code=2).stderr
        assert file.read_bytes() == before


def test_a_file_of_answers_is_not_misread_in_silence(fgt, learn):
    learn()
    fgt("ask", "run", "--data", save("new.csv", desk(2, start=50)), "--out", "a.csv")
    for flag, *value in (["--no-header"], ["--encoding", "cp1251"]):
        assert f"Leave out {flag}" in fgt("eval", "run", "--data", "a.csv", flag, *value, code=2).stderr
    cut = save("cut.csv", [{name: cell for name, cell in row.items() if name != "process"} for row in load("a.csv")])
    assert "lost its 'process' column" in fgt("eval", "run", "--data", cut).stderr
    assert "'process'" not in fgt("eval", "run", "--data", cut, "--label-column", "answer").stderr
