"""The commands of docs/weekly.md, as written, and what they do."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from fgt_dspy.runs import Run
from tests.evaluation.conftest import load, save
from tests.people.standins import Marking
from tests.standins import rule

ROOT = Path(__file__).parents[2]
ITEM = re.compile(r"printer|router|projector|camera|phone|laptop|scanner|kettle")


class HelpDesk(Marking):
    def rules(self, question, expected):
        return [rule(ITEM.search(question)[0], expected)]


def test_the_weekly_loop(fgt, server, monkeypatch):
    shutil.copytree(ROOT / "examples", "examples")
    server.respond = HelpDesk()
    monkeypatch.setenv("FGT_MODEL", "hosted_vllm/stand-in")
    monkeypatch.setenv("FGT_API_BASE", server.url)
    page = "".join(
        re.findall(r"^```sh\n(.*?)^```", (ROOT / "docs/weekly.md").read_text("utf-8"), re.DOTALL | re.MULTILINE)
    )
    calls = {}
    for script, line in re.findall(r"^python - <<'END'\n(.*?)^END$|^([^\n]+)$", page, re.DOTALL | re.MULTILINE):
        before, words = server.calls, shlex.split(line)
        if script:
            subprocess.run([sys.executable, "-c", script], check=True)
        elif words[0] == "echo":
            Path(words[-1]).write_text(f"{words[1]}\n")
        else:
            fgt(*words[1:])
        calls[line] = server.calls - before

    assert [count for line, count in calls.items() if re.search("--dry-run|fgt diff", line)] == [0, 0]
    assert not any("give the process" in json.dumps(request) for request in server.requests)
    new, answers = load("examples/tickets-new.csv"), load("answers.csv")
    assert [{name: row[name] for name in new[0]} for row in answers] == new
    assert [row["answer"] for row in answers] == ["Falcon", "Falcon", "Otter", "Falcon", "Comet", "Falcon"]
    assert [row["id"] for row in answers if row["confidence"] != "sure"] == ["0413", "0415", "0417"]
    assert [row.label for row in Run("runs/week2").examples.train] == ["Willow", "Willow"]
    assert [row["id"] for row in load("picked.csv")] == ["0417"]
    third = Run("runs/week3")
    added = fgt("diff", "runs/week1", third.path, "--json")["added"]
    assert sorted(added) == [rule("kettle", "Maple"), rule("scanner", "Willow")]
    assert [each.id for each in third.edited.guidelines if each.pinned] == [third.guidebook.guidelines[0].id]
    assert json.loads(Path("prompt.json").read_text())[0]["content"] == third.edited.prompt

    # Next week, corrections overturn those of last week, and a bad edit is stopped before it ships.
    fgt("ask", third.path, "--data", "examples/tickets-new.csv", "--out", "answers.csv")
    answers = load("answers.csv")
    assert answers[1]["answer"] == answers[3]["answer"] == "Willow"
    answers[1]["answer"] = answers[3]["answer"] = "Comet"
    fgt("learn", save("corrected.csv", answers), "--from", third.path, "--out", "runs/week4")
    assert fgt("ask", "runs/week4", "The scanner hums.", "--json")["answer"] == "Comet"
    edits = Path("runs/week4/guidelines.txt")
    edits.write_text(edits.read_text().replace("answer Otter", "answer Maple"))
    fgt("eval", "runs/week4", "--data", "examples/tickets-test.csv", "--methods", "fgt")
    (check,) = (shlex.split(line)[4:] for line in calls if line.startswith("fgt diff"))
    failed = fgt("diff", third.path, "runs/week4", *check, code=1).stderr
    assert "worse" in failed
    assert "breaks 1 essential row" in failed
