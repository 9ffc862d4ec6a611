import json
from pathlib import Path

from fgt_dspy import Guidebook, runs
from tests.standins import tickets


def test_each_input_column_has_a_slot(fgt):
    fgt.write("tickets.csv", [{"body": row["input"], "site": "North", "label": row["label"]} for row in tickets(2)])
    fgt(*fgt.learning(), "--input-column", "body", "--input-column", "site")
    messages = json.loads(runs.export("run", "messages"))
    assert json.loads(runs.export("run", "json"))["messages"] == messages
    filled = messages[1]["content"].format(body=tickets(1)[0]["input"], site="North")
    assert filled in [request["messages"][-1]["content"] for request in fgt.server.requests]


def test_every_format_shows_sections(fgt):
    fgt(*fgt.learning(), "--limit", 2)
    file = Path("run/guidelines.txt")
    file.write_text(f"{file.read_text()}\n## Tone\nBe brief.\n")
    assert runs.export("run").endswith("\n\n## Tone\n- Be brief.")
    assert runs.export("run", "markdown").endswith("\n\n## Tone\n\n3. Be brief.")
    assert json.loads(runs.export("run", "messages"))[0]["content"] == runs.export("run")
    assert Guidebook.model_validate_json(runs.export("run", "json")).prompt == runs.export("run")


def test_a_sheet_of_answers_has_the_slots_of_the_file_that_it_answered(fgt):
    sheet = {"input_site": "North", "question": "", "answer": "Wren", "process": "None."}
    fgt.write("tickets.csv", [{"input_body": row["input"], **sheet, "label": row["label"]} for row in tickets(2)])
    fgt(*fgt.learning(), "--input-column", "input_body", "--input-column", "input_site", "--label-column", "label")
    assert json.loads(runs.export("run", "messages"))[1]["content"].startswith("body: {body}\nsite: {site}\n\n")
