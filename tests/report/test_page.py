"""What the page says of each kind of run, read without a browser."""

import json
import re

import pytest

from fgt_dspy import runs
from fgt_dspy.bench.results import Bench
from fgt_dspy.lm import journal_usage
from fgt_dspy.report import page, run_page, write_report
from tests.evaluation.standins import Lab, write_bbh
from tests.report.making import Page, edit, evaluate, fgt, make, serving
from tests.standins import TASK, World, rule, tickets


def test_the_verdict_prompt_and_tables_need_no_script(canaries, report):
    shown = report(canaries)
    assert list(shown.sections)[1:6] == ["verdict", "guidebook", "errors", "changes", "suspects"]
    assert shown["verdict"].startswith("The guidelines help On 36 test rows, openai/gpt-4o-mini got 94.4% right")
    assert "The task alone 19.4% With the guidelines 94.4% Answers fixed 28 Answers broken 1" in shown["verdict"]
    assert canaries.guidebook.prompt in shown.sections["prompt"]
    assert "The guidelines fgt 94.4% 81.9% to 98.5% 34 of 36" in shown["accuracy"]
    total = journal_usage(canaries.journal).total
    assert f"Total ${total.cost:.4f} {total.calls} {total.input_tokens:,} {total.output_tokens:,}" in shown["cost"]
    assert "Merge level 1 8" in shown["tree"]
    assert re.search(r"Fixed 28 .* Broken 1 Test row 2 The router on floor 101 .* Falcon → Wren", shown["changes"])
    assert "Copied from an example" in shown["dropped"]
    assert "Training row 9 The badge on floor 8" in shown["suspects"]
    assert "1 of 60 rows could not be used" in shown["verdict"]
    assert "a refusal" in shown["skipped"]


def test_the_command_writes_the_same_bytes_wherever_the_run_is(canaries, run, tmp_path):
    said = json.loads(fgt("report", run.path, "--json").stdout)
    file = run.path / "report.html"
    assert said == {"report": str(file), "bytes": file.stat().st_size, "verdict": "The guidelines help"}
    fgt("report", canaries.path, "--out", tmp_path / "new" / "other.html")
    assert (tmp_path / "new" / "other.html").read_bytes() == file.read_bytes()


@pytest.mark.parametrize(("name", "message"), [("guidebook.json", "left alone"), ("evaluations", "left alone")])
def test_out_never_replaces_what_is_not_a_page(run, name, message):
    before = (run.path / "guidebook.json").read_bytes()
    assert message in fgt("report", run.path, "--out", run.path / name, code=2).stderr
    assert (run.path / "guidebook.json").read_bytes() == before


def test_a_folder_that_is_no_run_is_named(tmp_path):
    assert "is not a run" in fgt("report", tmp_path, code=2).stderr
    assert not list(tmp_path.iterdir())


def test_one_example_is_untested_and_its_unknown_cost_is_unknown(tmp_path, report):
    run = make(tmp_path / "run", tickets(1, start=1), check=False)
    shown = report(run)
    assert shown["verdict"].startswith("Untested This prompt has not been measured")
    assert "1 guideline from 1 example · hosted_vllm/stand-in" in shown["header"]
    assert "Total unknown 3" in shown["cost"]
    assert "$" not in shown["cost"]
    run.journal.unlink()
    assert "Unknown" in report(run)["cost"]


def test_edits_outdate_the_evaluation_until_it_is_run_again(run, report):
    pinned = edit(run, lambda text: text.replace("\n[", "\n! [", 1))
    assert report(pinned)["verdict"].startswith("The guidelines help")
    edited = edit(run, lambda text: text.replace("Heron", "Wren") + "Be brief.\n")
    shown = report(edited)
    assert shown["verdict"].startswith("Untested since it was edited")
    assert "With the guidelines" not in shown["verdict"]
    assert "These figures are not of the present prompt" in shown["accuracy"]
    assert "laptop, answer Wren." in shown["prompt"]
    assert re.search("Pinned .* Edited by a person .* Be brief. .* Written by a person", shown["guidebook"])
    evaluate(edited, World())
    shown = report(edited)
    assert "got 77.8% right" in shown["verdict"]
    assert "Another evaluation, before the edits" in shown["accuracy"]


def test_a_prompt_changed_by_hand_and_deleting_every_guideline_are_told(run, report):
    (run.path / "prompt.txt").write_text("Mine.")
    verdict = report(edit(run, lambda text: ""))["verdict"]
    assert verdict.startswith("No guidelines Every guideline was deleted by hand")
    assert "prompt.txt was changed by hand" in verdict


def test_the_latest_evaluation_leads_even_if_it_is_the_worst(run, report):
    all_falcon = [row | {"label": "Falcon"} for row in tickets(12, start=500)]
    evaluate(run, World(), all_falcon)
    evaluate(run, World(), all_falcon[:2], methods=["cot"])
    verdict = report(run)["verdict"]
    assert verdict.startswith("The guidelines make answers worse")
    assert "1 other evaluation of this prompt came out differently" in verdict


def test_a_better_method_and_the_ratings_are_told(run, report):
    def by_heart(training):
        return f"{rule('laptop', 'Wren')} {training.task}"

    evaluate(run, World(), [row | {"label": "Wren"} for row in tickets(60)[1::6]], methods=["io", "fgt", by_heart])
    with serving(Lab(), run.path) as models:
        runs.score_run(run, models=models, limit=1)
    shown = report(run)
    assert "Measurably better than the guidelines: by_heart." in shown["verdict"]
    assert "by hosted_vllm/stand-in. They are a model's opinions, not accuracy." in shown["tree"]
    assert "gather level 3 1 100 100 100 100 100 100" in shown["tree"]


def test_a_gain_within_noise_or_without_a_baseline_is_no_gain(tmp_path, report):
    run = make(tmp_path / "run", tickets(2), test=tickets(2, start=6), methods=["fgt"], check=False)
    assert report(run)["verdict"].startswith("Measured, with nothing to compare")
    evaluate(run, World(), seeds=2)
    shown = report(run)
    assert shown["verdict"].startswith("No measurable difference")
    assert "On 2 test rows" in shown["verdict"]
    assert re.search("Fixed 1 .* Broken 0", shown["changes"])


def test_a_fall_back_to_the_original_prompt_is_the_headline(tmp_path, report):
    class Deaf(World):
        def solve(self, prompt, question):
            return "Answer: Falcon"

    shown = report(make(tmp_path / "run", tickets(12), Deaf(), validate=0.5))
    assert shown["verdict"].startswith("No gain: the original prompt is kept")
    assert shown.data["prompts"] == [TASK]
    assert "of no gain" in shown["dropped"]


def test_learning_again_leaves_out_the_older_evaluation(tmp_path, report):
    make(tmp_path / "run", tickets(2), test=tickets(2, start=6))
    verdict = report(make(tmp_path / "run", tickets(3), check=False))["verdict"]
    assert verdict.startswith("Untested")
    assert "Left out: 1 evaluation from before" in verdict


def test_every_guideline_goes_back_to_its_own_examples_across_runs_and_rounds(tmp_path, report):
    class Slow(World):
        """Says nothing of routers until it has seen the other guidelines."""

        def solve(self, prompt, question):
            return "Informed. " * ("Heron" in prompt and "Plover" in prompt) + super().solve(prompt, question)

        def guideline(self, question, expected, answer, **_):
            silent = "router" in question and "Informed" not in answer
            return super().guideline(*(("The laptop", "Heron") if silent else (question, expected)))

    first = make(tmp_path / "first", tickets(3), k=2)
    run = make(tmp_path / "next", tickets(18, start=6), Slow(), earlier=first, validate=1 / 3, rounds=2, k=3)
    shown = report(run)
    trace = shown.data["trace"]
    assert [each["name"] for each in trace["rounds"]] == ["Earlier run, round 1", "Round 1", "Round 2"]
    assert str(run.guidebook.validation) in shown["verdict"]
    assert "Earlier run's row 2" in json.dumps(trace)
    for (text, _, _, examples), each in zip(trace["rules"], run.edited.guidelines, strict=False):
        assert text == each.text
        assert {shown.data["examples-0"][at][1] for at in examples} == {
            run.examples.by_id[n].input for n in each.sources
        }
    assert rule("router", "Wren") in shown["prompt"]
    assert "Pass 3: Feedback" in shown.everything


def test_a_large_run_is_packed_cut_and_says_so(canaries, report, monkeypatch):
    whole = report(canaries)
    monkeypatch.setattr(page, "PLAIN_DATA", 0)
    packed = report(canaries)
    assert packed.data == whole.data
    assert "canarydesign" not in packed.html
    monkeypatch.setattr(run_page, "MOST_LISTED", 10)
    cut = report(canaries)
    assert "The page lists 10 of the 28" in cut["changes"]
    assert len(cut.data["fixed-0"]) == 10


def test_a_bench_writes_its_report_with_the_papers_figures_marked(tmp_path):
    data, out = write_bbh(tmp_path / "data", ["navigate"], rows=12), tmp_path / "bench"
    with serving(Lab(), out) as models:
        flags = ["--model", "hosted_vllm//home/someone/models/tiny", "--api-base", models.model.api_base]
        fgt("bench", "bbh", "--data-dir", data, "--out", out, "--methods", "io,fgt", "--score", *flags)
    shown = Page(out / "report.html")
    bench = Bench.load(out)
    assert f"help on {int(bench.tasks['navigate'].methods['fgt'].verdict == 'better')} of 1 task" in shown["verdict"]
    assert "io ours io paper's" in shown["table-1"]
    assert "Shaded columns are the paper's figures" in shown["table-1"]
    cells = re.findall(r'<td( class="paper")?>([\d.]+) ', shown.html.partition('id="table-1"')[2])[:2]
    assert cells == [("", f"{bench.tasks['navigate'].methods['io'].accuracy:.3f}"), (' class="paper"', "0.748")]
    assert "Figure 8" in shown["charts"]
    assert shown.html.count("rated prompt</title>") == len(bench.figure_8) > 1
    assert "hosted_vllm/…/tiny" in shown["verdict"]
    assert "someone" not in shown.html
    assert write_report(out, tmp_path / "again.html").path.read_text(encoding="utf-8") == shown.html
