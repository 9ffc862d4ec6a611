"""Each step of learning, the check, findings, selection and predictors, on the page and in `fgt show`."""

import json
import re
import shutil

import pytest

from fgt_dspy import runs
from fgt_dspy.guidebook import Repair, Round
from fgt_dspy.report.verdict import steps_of
from fgt_dspy.runs.citations import Numberings
from fgt_dspy.runs.programs import instructions_of, predictors_of
from tests.core.test_check import Harmful, ShortSighted, many_owners
from tests.report.making import edit, fgt, make, serving
from tests.standins import TASK, World, rule, tickets


def test_show_and_the_page_open_with_the_verdict_and_read_in_sections(pages, report):
    said, book = fgt("show", pages.path).stdout, pages.guidebook
    assert said.startswith("The guidelines help\nOn 12 test rows")
    assert re.findall(r"^## .*|(?<=^  \d\. ).*", said, re.MULTILINE) == ["## Items", *map(str, book.guidelines)]
    shown = report(pages)
    assert shown["guidebook"].startswith(f"Guidebook Items {book.guidelines[0].text} From")
    assert ("only a sample" in shown["guidebook"]) == any(each.sampled for each in book.guidelines)


def test_with_no_evaluation_the_check_is_the_verdict(tmp_path, report):
    run = make(tmp_path / "run", tickets(60), strategy="pages")
    assert report(run)["verdict"].startswith(f"The guidelines help {run.guidebook.check}")
    assert fgt("show", run.path).stdout.startswith(f"The guidelines help\n{run.guidebook.check}\n")
    assert "only a sample" not in report(make(tmp_path / "rows", tickets(12)))["guidebook"]
    edited = edit(run, lambda text: f"{text}Be brief.\n")
    assert report(edited)["verdict"].startswith("Untested since it was edited")
    assert fgt("show", run.path).stdout.startswith("Untested since it was edited")


def test_every_step_is_traced(pages, report):
    (done,) = pages.own_rounds
    (revision,) = done.repairs
    steps = [
        "Pages: Drafted from 90 rows on",
        "Gather: Merged their",
        f"Audit: Read 120 rows against the guidelines: {len(done.audit.misses)} disagree, of which",
        f"Trial: Under the draft: {done.trial}",
        f"Revision: {revision}",
        f"Check: {done.check}",
        "Rows set aside: Read those 30 last. They gave",
    ]
    said, shown = fgt("show", pages.path).stdout, report(pages)
    assert [step for step in steps if step not in said or step.replace(":", "", 1) not in shown["tree"]] == []
    (stored,) = json.loads(fgt("show", pages.path, "--json").stdout)["rounds"]
    assert (stored["audit"]["rows"], stored["repairs"][0]["kept"]) == (120, True)

    number = list(map(str, pages.guidebook.guidelines)).index(revision.added[0].text) + 1
    cited = f"guideline [{revision.guidelines_shown[0]}] was compared with row {revision.rows_shown[0]}."
    assert cited in fgt("show", pages.path, number).stdout
    assert f"See row {done.lessons[0].rows[1]}." in fgt("show", pages.path, done.lessons[0].guidelines[0].id).stdout


def test_what_the_rows_set_aside_added_is_listed(tmp_path, report):
    owners = {item: ("Heron", "Wren")[at % 2] for at, item in enumerate(many_owners(40))}
    run = make(tmp_path / "run", tickets(40, owners), strategy="pages")
    (done,), shown = run.own_rounds, report(run)
    added = {each.text for each in run.guidebook.guidelines} - {each.text for each in done.closing[0].guidelines}
    assert "Read those 10 last. They gave 10 guidelines." in shown["tree"]
    assert {text for _, text, *_ in shown.data["Rows-set-aside0-0"]} == added


def test_a_suspect_label_names_its_guideline_everywhere(pages, report, tmp_path):
    badge = rule("badge", "Osprey")
    number = list(map(str, pages.guidebook.guidelines)).index(badge) + 1
    assert f"it contradicts:\n      Guideline {number}: {badge}" in fgt("show", pages.path).stdout
    shown = report(pages)
    assert f"Labelled Heron, against guideline {number}" in shown["suspects"]
    assert f'href="#guideline-{number}"' in shown.html.partition('id="suspects"')[2].partition("</section>")[0]
    (row,) = json.loads(fgt("errors", pages.path, "--suspects", tmp_path / "a.csv", "--json").stdout)["suspects"]
    assert (row["place"], row["guideline_text"], row["expected"]) == ("Training row 3", badge, "Osprey")
    assert (tmp_path / "a.csv").read_text(encoding="utf-8").count(badge) == 1


def test_no_examples_keeps_them_out_of_every_step(pages, report):
    whole, private = report(pages), report(pages, examples=False)
    assert set(re.findall(r"canary([a-z]+)", whole.everything)) == {
        "question",
        "reply",
        "discussion",
        "feedback",
        "copied",
    }
    for text in ("canary", "on floor", rule("printer", "Wren")):
        assert text not in private.everything
    assert "Heron Osprey 1 row" in private["errors"]
    assert "Kept: fixed" in private["tree"]


def test_a_withheld_guidebook_can_be_read_and_is_not_shared(tmp_path, report):
    run = make(tmp_path / "run", tickets(12), Harmful())
    text, said, shown = run.guidebook.withheld[0].text, fgt("show", run.path).stdout, report(run)
    assert said.startswith("Not shipped: the guidelines made answers worse\nWorse than the task alone")
    assert re.search(rf"No guideline is in force.*Not shipped \(6\).*{text}", said, re.DOTALL)
    assert shown["verdict"].startswith("Not shipped: the guidelines made answers worse")
    assert re.search(f"No guideline is in force. Not shipped 6 guidelines .* {text}", shown["guidebook"])
    assert shown.data["prompts"] == [TASK]
    assert "When the ticket" not in report(run, examples=False).everything


def test_guidelines_by_question_are_explained(tmp_path, report):
    run = make(tmp_path / "run", tickets(120, many_owners(24)), ShortSighted(), strategy="pages")
    for text in (fgt("show", run.path).stdout, report(run)["guidebook"]):
        assert "its 3 nearest. The run chose this, as the model could not use the whole list." in text
    asked = report(make(tmp_path / "asked", tickets(6), test=tickets(6, start=50), select=2))
    assert "The run chose" not in asked["guidebook"]

    assert "It was given Guideline" in asked["changes"]


def test_a_format_2_repair_is_traced_and_its_numbers_are_read_from_the_journal(repaired, report):
    (done,) = repaired.own_rounds
    shown = report(repaired)
    assert f"Trial Under the draft: {done.check}" in shown["tree"]
    assert "wrong before learning" not in shown["guidebook"]
    for repair in done.repairs:
        numbering = Numberings(repaired).of(repair)
        assert numbering.rows[0] in {each.mistakes[0] for each in done.repairs}
        assert set(numbering.guidelines) <= {rule.id for rule in done.closing[0].guidelines}
    assert numbering.guidelines


@pytest.mark.parametrize("strategy", ["rows", "pages"])
def test_a_partial_guidebook_is_marked(tmp_path, report, strategy):
    (tmp_path / "rows.json").write_text(json.dumps(tickets(200 if strategy == "pages" else 12)))
    with serving(World(), tmp_path / "run") as models:
        flags = ["--model", models.model.model, "--api-base", models.model.api_base, "--concurrency", 1]
        flags += ["--strategy", strategy, "--max-calls", *([2, "--page-rows", 30] if strategy == "pages" else [10])]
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


def test_show_says_each_thing_once_and_gives_the_evaluations_warnings(pages, demo, monkeypatch):
    said = fgt("show", pages.path, 1).stdout
    assert not re.search(r"(    Label: .*\n)\1", said)
    assert "stands behind:\n      Guideline 1:" not in said
    still_wrong = fgt("errors", demo.path).stdout.partition("Broken")[0].partition("Fixed")[0]
    assert (still_wrong.count("    Labelled "), still_wrong.count("    Label: ")) == (10, 0)
    kept = runs.evaluations_of(pages)[-1]
    warned = kept.model_copy(update={"result": kept.result.model_copy(update={"warnings": ("Some were cut off.",)})})
    monkeypatch.setattr("fgt_dspy.report.verdict.evaluations_of", lambda run, stale=False: [warned])
    assert "Some were cut off." in fgt("show", pages.path).stdout


def test_a_revision_that_changes_nothing_says_so():
    done = Round(repairs=(Repair(mistakes=(1,), note="it quotes a row"),))
    assert dict(steps_of(done)) == {"Revision": "It changed nothing."}
