"""Pages, the check, repairs, findings, selection and predictors, on the page and in `fgt show`."""

import json
import re
import shutil

import pytest

from fgt_dspy import runs
from fgt_dspy.runs.programs import instructions_of, predictors_of
from tests.report.making import edit, fgt, serving
from tests.standins import TASK, World, rule, tickets

CHECK = "The draft got 10 of 12 right, on rows that it had not seen"


def test_the_page_shows_the_check_repairs_findings_and_selection(pages, report):
    shown = report(pages)
    assert CHECK in shown["check"]
    assert f"Repairs 1 kept of 1 {rule('printer', 'Falcon')} Kept: fixed 2 and broke 0" in shown["check"]
    assert re.search(r"The draft's mistakes 2 Training row \d+ The printer .* answered Wren", shown["check"])
    assert "Pages 4 " in shown["tree"]
    assert re.search(r"Against your pinned guidelines 1 .* Training row 3 The badge", shown["suspects"])
    assert re.search(r"nothing tells apart 1 pair .* Heron and Kestrel canarypair", shown["suspects"])
    assert "There is no single prompt" in shown["prompt"]
    assert re.search(r"Pinned · Given to every question .* Given to \d+ of 12 test rows", shown["tree"])
    assert f"It was given {rule('badge', 'Osprey')}{rule('headset', 'Plover')}" in shown["errors"]


def test_no_examples_keeps_them_out_of_every_new_part(pages, report):
    whole, private = report(pages), report(pages, examples=False)
    found = {"question", "reply", "discussion", "feedback", "pair", "copied"}
    assert set(re.findall(r"canary([a-z]+)", whole.everything)) == found
    assert "canary" not in private.everything
    assert "on floor" not in private.everything
    assert (private.data["groups"], "suspects-csv" in private.data) == ({}, False)
    assert "Heron Plover 1 row" in private["errors"]
    assert "Kept: fixed 2" in private["check"]


def test_show_lists_the_same_and_follows_a_guideline_to_its_page(pages):
    said = fgt("show", pages.path).stdout
    for text in (CHECK, "Read 48 rows on 4 pages", "Kept: fixed 2", "Heron and Kestrel", "its 2 nearest"):
        assert text in said
    assert "Against a pinned guideline (1)\n  - Training row 3 " in said
    assert "Feedback: canaryfeedback" in fgt("show", pages.path, 2).stdout
    assert re.search(r"A page of 12 rows.*The laptop on floor 1 ", fgt("show", pages.path, 3).stdout, re.DOTALL)
    (done,) = json.loads(fgt("show", pages.path, "--json").stdout)["rounds"]
    assert (len(done["pages"]), len(done["check"]["mistakes"]), done["repairs"][0]["kept"]) == (4, 2, True)


@pytest.mark.parametrize("strategy", ["rows", "pages"])
def test_a_partial_guidebook_is_marked(tmp_path, report, strategy):
    (tmp_path / "rows.json").write_text(json.dumps(tickets(200 if strategy == "pages" else 12)))
    with serving(World(), tmp_path / "run") as models:
        flags = ["--model", models.model.model, "--api-base", models.model.api_base, "--concurrency", 1]
        flags += ["--strategy", strategy, "--max-calls", 2 if strategy == "pages" else 10]
        fgt("learn", tmp_path / "rows.json", "--task", TASK, "--out", tmp_path / "run", *flags, code=1)
    shown = report(tmp_path / "run")
    assert "Partial: the budget stopped learning early" in shown["verdict"]
    assert "Not reached within the budget" in shown["tree"]
    assert "Partial" in fgt("show", tmp_path / "run").stdout
    assert json.loads(fgt("show", tmp_path / "run", "--json").stdout)["partial"]


def test_a_compile_shows_each_predictor(program, report):
    shown, parts = report(program), predictors_of(program)
    assert shown.data["prompts"] == [instructions_of(parts[name]) for name in ("extract", "classify")]
    assert re.search("For extract 3 .* For classify 0", shown["tree"])
    assert "This step was not at fault" in shown["tree"]
    assert "Skipped" not in shown["tree"]
    assert "On 6 validation rows" in shown["verdict"]
    assert "[extract] item: laptop [classify] team: Heron" in shown["changes"]
    assert "on floor" not in report(program, examples=False).everything
    assert "Instructions for classify" in report(parts["classify"])["prompt"]

    assert re.search("Predictor extract.*Predictor classify", fgt("show", program.path).stdout, re.DOTALL)
    assert list(json.loads(fgt("show", program.path, "--json").stdout)["predictors"]) == list(parts)
    assert "The clamshell" in fgt("show", program.path, 2).stdout
    assert runs.analyse_errors(program, "classify").fixed[0].working == "team: Heron"


def test_an_edit_to_any_predictor_outdates_the_verdict(program, report, tmp_path):
    copy = shutil.copytree(program.path, tmp_path / "copy")
    edit(predictors_of(copy)["classify"], lambda text: f"{text}Be brief.\n")
    assert report(copy)["verdict"].startswith("Untested since it was edited")
    assert not runs.analyse_errors(copy).current
    assert "Add --predictor extract|classify" in fgt("show", copy, 1, code=2).stderr
