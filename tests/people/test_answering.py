from pathlib import Path

import pytest

from fgt_dspy import runs
from fgt_dspy.runs.reading import read_like
from tests.evaluation.conftest import load, save
from tests.people.standins import Marking
from tests.server import Completion, Raw
from tests.standins import rule, tickets


def pool(n):
    return save("pool.csv", [{"ticket": row["input"]} for row in tickets(n, start=60)])


def test_ask_marks_answers_and_names_their_guidelines(fgt, run):
    data = save("new.csv", [{"ticket": text} for text in ("My badge.", "A badge and a laptop.", "The kettle.")])
    asking = ("ask", "run", "--data", data, "--confidence")
    assert [each["confidence"] for each in fgt(*asking, "--json")["answers"]] == ["sure", "torn", "uncovered"]
    assert "1 sure, 1 torn, 1 uncovered" in fgt(*asking, "--out", "a.csv").stderr
    badge = run.guidebook.find(rule("badge", "Osprey"))
    first = load("a.csv")[0]
    assert (first["answer"], first["confidence"], first["guidelines_used"]) == ("Osprey", "sure", badge.id)
    assert f"[{badge.id}] {badge.text}" in fgt("ask", "run", "My badge.", "--confidence").stdout
    plain, marked = (fgt(*asking[:4], *flag, "--dry-run", "--json")["tokens"] for flag in ([], ["--confidence"]))
    assert marked["input"] > plain["input"] + 3 * 150


def test_a_cut_off_reply_is_no_answer_and_a_label_typed_beside_it_is_learned(fgt, run, server):
    cut = Completion("It looks like Wren. But the guidelines say that such a", "length")
    server.respond = lambda said: cut if "floor 60" in said[-1]["content"] else Marking()(said)
    first, second = fgt("ask", "run", "--data", pool(2), "--out", "a.csv", "--json")["answers"]
    assert (first["answer"], second["answer"]) == (None, "Heron")
    assert "cut off" in first["error"]
    answers = load("a.csv")
    answers[0]["answer"] = "Wren"
    assert [row.label for row in read_like(run.examples, save("a.csv", answers), learning=True).rows] == ["Wren"]


def test_a_file_with_no_answer_at_all_is_a_failure(fgt, run, server):
    server.respond = lambda said: Completion(None, "content_filter")
    assert "No row was answered" in fgt("ask", "run", "--data", pool(3), code=1).stderr


@pytest.mark.parametrize("stop", ["budget", "key", "interrupt"])
def test_a_stop_writes_the_answers_so_far_and_the_same_command_finishes(fgt, run, server, monkeypatch, stop):
    asking = ("ask", "run", "--data", pool(8), "--out", "a.csv", "--concurrency", 1)
    answer = runs.using._answer

    def interrupted(solver, book, question):
        if "floor 63" in question:
            raise KeyboardInterrupt
        return answer(solver, book, question)

    with monkeypatch.context() as patch:
        if stop == "key":
            refusal = Raw(401, {"error": {"message": "Bad key"}})
            patch.setattr(server, "respond", lambda said: refusal if "floor 63" in str(said) else Marking()(said))
        if stop == "interrupt":
            patch.setattr(runs.using, "_answer", interrupted)
        budget = ("--max-calls", 3) if stop == "budget" else ()
        assert "Answered 3 of 8 rows" in fgt(*asking, *budget, code=130 if stop == "interrupt" else 1).stderr
    assert [row["answer"] for row in load("a.csv")] == ["Falcon", "Heron", "Osprey", "", "", "", "", ""]
    assert fgt(*asking, "--json")["calls"] == {"live": 5, "cached": 3}
    assert all(row["answer"] for row in load("a.csv"))


def test_a_limit_takes_a_sample_that_a_larger_limit_holds(fgt, run):
    few, more = (fgt("ask", "run", "--data", pool(30), "--limit", n, "--json") for n in (3, 5))
    assert (len(few["answers"]), more["calls"]) == (3, {"live": 2, "cached": 3})
    rows = [each["row"] for each in more["answers"]]
    assert rows == sorted(rows) != [2, 3, 4, 5, 6]


def test_python_takes_paths_and_gives_short_tables(run):
    Path(pool(30)).chmod(0o600)
    sheet = runs.ask_file("run", "pool.csv", confidence=True, out="a.csv")
    assert sheet.to_pandas().to_dict("records") == load("a.csv")
    assert Path("a.csv").stat().st_mode & 0o077 == 0
    answers = runs.ask("run", ["My badge."] * 30)
    assert answers.to_pandas()["answer"].tolist() == ["Osprey"] * 30
    assert max(len(repr(sheet)), len(repr(answers))) < 3000
    assert runs.estimate_asking("run", ["My badge."]).live.calls == 1
