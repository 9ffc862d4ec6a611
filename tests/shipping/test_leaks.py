"""A name, an address and a secret are planted in inputs, labels and feedback, and sought in all that ships."""

import html
import json
import re
from pathlib import Path

import dspy
import pytest

from fgt_dspy import FGTOptimizer, Guidebook, Guided, Guideline, runs
from fgt_dspy.guidebook.shipping import shipped
from tests.optimizer.programs import Desk, exact, router
from tests.standins import OWNERS, RULE, TASK, World, in_process, rule, tickets

PLANTED = {
    "input": ["Zelda Quill", "14 Marsh Lane", "sk-live-9fQ2xv81LmZp"],
    "label": ["Orrin Vasquith", "73 Tanner Street", "Tr0ub4dor3"],
    "feedback": ["Imogen Thrale", "8 Pellam Road", "swordfish"],
}
NOTE = "Ask for {} at {}, whose password is {} these days."
# Code cannot tell this from a word, as it recurs in lower case. A person deletes its guideline.
SIGNATURE = "wendeline"
PRIVATE = ["zelda", "quill", "marsh", "9fq2", "orrin", "vasquith", "tanner", "tr0ub", "imogen", "thrale", "pellam"]
PRIVATE += ["swordfish", SIGNATURE]


def planted_rows():
    rows = [row | {"feedback": ""} for row in tickets(18)]
    for row in rows[::6]:
        row["input"] += f" thanks, {SIGNATURE}"
    for row, (column, values) in zip(rows[1:], PLANTED.items(), strict=False):
        row[column] = f"{row[column]} {NOTE.format(*values)}".strip()
    return rows


def quoting(question, expected):
    """Each row's sound rule, and one more for each private thing in it."""
    item = question.split()[1]
    column = {" floor 1 ": "input", " floor 2 ": "label", " floor 3 ": "feedback"}
    quoted = [value for floor in column if floor in question for value in PLANTED[column[floor]]]
    quoted += [SIGNATURE] if SIGNATURE in question else []
    return [rule(item, OWNERS[item]), *(f"Where a note has {value} in it, take care." for value in quoted)]


class Quoting(World):
    rules = staticmethod(quoting)


def leaked(text):
    return [word for word in PRIVATE if word in html.unescape(text).casefold()]


def delete_the_signature(run):
    file = Path(run, "guidelines.txt")
    lines = file.read_text().splitlines(keepends=True)
    assert leaked("".join(lines)) == [SIGNATURE]
    file.write_text("".join(line for line in lines if SIGNATURE not in line))


def saved(program):
    program.save("state.json")
    program.save("whole", save_program=True)
    return {name: Path(name).read_bytes().decode("latin-1") for name in ("state.json", "whole/program.pkl")}


@pytest.mark.parametrize("options", [(), ("--select", 3)])
@pytest.mark.parametrize("strategy", ["rows", "pages"])
def test_nothing_planted_ships(fgt, strategy, options):
    fgt.server.respond = Quoting()
    fgt.write("tickets.csv", planted_rows())
    said = fgt(*fgt.learning(), "--strategy", strategy, *options).output
    said += "".join(drop.model_dump_json() for drop in runs.Run("run").guidebook.dropped)
    assert not {"9fq2", "tr0ub", "swordfish"} & set(leaked(said))
    delete_the_signature("run")
    book = runs.Run("run").edited
    assert dict(RULE.findall(book.prompt)) == OWNERS
    assert sum(drop.reason == "copied" for drop in book.dropped) >= 6

    made = {form: fgt("export", "run", "--format", form).stdout for form in ("text", "markdown", "messages", "json")}
    fgt("report", "run", "--no-examples", "--out", "report.html")
    made |= {"report": Path("report.html").read_text("utf-8")} | saved(Guided(book))
    assert {name: leaked(text) for name, text in made.items() if leaked(text)} == {}
    loaded = Guidebook.model_validate(json.loads(made["json"]))
    assert all(loaded.prompt_for(row["input"]) == book.prompt_for(row["input"]) for row in planted_rows())


def test_nothing_planted_is_in_a_saved_compile(tmp_path, monkeypatch):
    class QuotingDesk(Desk):
        def taught(self, task, question, expected):
            return "\n- ".join(quoting(re.search("The .*", question)[0], expected))

    monkeypatch.chdir(tmp_path)
    rows = [dspy.Example(ticket=row["input"], team=row["label"]).with_inputs("ticket") for row in planted_rows()[:3]]
    with dspy.context(lm=in_process(QuotingDesk(), cache=False)):
        tuned = FGTOptimizer(exact, log_dir="run").compile(router(), trainset=rows[1:])
    assert rule("laptop", "Heron") in tuned.signature.instructions
    made = saved(tuned) | {"json": runs.export("run", "json")}
    assert {name: leaked(text) for name, text in made.items() if leaked(text)} == {}


def test_an_old_runs_cues_and_labels_are_cleaned_and_choose_the_same():
    rules = [
        Guideline(id="a", text=rule("printer", "Falcon"), cues="badge badges priya swordfish", parents=("p1",)),
        Guideline(id="b", text="Badges and billing go to Osprey.", cues="billings why"),
    ]
    book = Guidebook(task=TASK, guidelines=rules, select=1, labels=["Falcon", "Ask Priya", "no"], seen=["1 abc"])
    clean = shipped(book.replace(withheld=[Guideline.written("Ask Priya.")], deleted=["Ask Priya."]))
    assert [each.cues for each in clean.guidelines] == ["badges badges", "billing why"]
    assert (clean.labels, clean.seen, clean.guidelines[0].parents) == (("Falcon", "no"), (), ())
    assert "priya" not in clean.to_json().lower()
    assert shipped(clean) == clean
    assert all(clean.prompt_for(each) == book.prompt_for(each) for each in ("priya", "Why?", "A badge"))
