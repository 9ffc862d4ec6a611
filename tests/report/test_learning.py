"""Pages, the check, repairs, findings, selection and predictors, on the page and in `fgt show`."""

import json
import re
import shutil

import pytest

from fgt_dspy import runs
from fgt_dspy.runs.citations import numberings_of
from fgt_dspy.runs.programs import instructions_of, predictors_of
from tests.report.making import edit, fgt, serving
from tests.standins import TASK, World, tickets


def test_a_format_2_repair_is_traced_and_its_numbers_are_read_from_the_journal(repaired, report):
    (done,) = repaired.own_rounds
    shown = report(repaired)
    assert f"Trial Under the draft: {done.check}" in shown["tree"]
    assert "wrong before learning" not in shown["guidebook"]
    for repair in done.repairs:
        numbering = numberings_of(repaired)[repair.feedback]
        assert numbering.rows[0] in {each.mistakes[0] for each in done.repairs}
        assert set(numbering.guidelines) <= {rule.id for rule in done.closing[0].guidelines}
    assert numbering.guidelines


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
    assert re.search("For extract When .* For classify No guideline", shown["guidebook"])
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
