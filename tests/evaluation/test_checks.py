"""The checks that can fail a CI job."""

import re
import shutil
from pathlib import Path

import dspy
import pytest

from fgt_dspy import FGTOptimizer, Guidebook
from fgt_dspy.evaluation import CheckFailedError, evaluate
from fgt_dspy.evaluation.verdicts import check_bars
from fgt_dspy.guidebook import Guideline
from fgt_dspy.runs import Run, diff
from fgt_dspy.runs.diffing import _changes
from fgt_dspy.runs.measurements import leading
from fgt_dspy.runs.programs import apply
from tests import server as faults
from tests.evaluation.conftest import save
from tests.evaluation.standins import Lab
from tests.optimizer.programs import Desk, Pipeline, exact, slang_examples
from tests.standins import TASK, in_process, tickets

TEST = tickets(18, start=102)


@pytest.fixture
def pair(fgt, server):
    """Makes the runs `a` and `b`, where `b` sends these owners' tickets elsewhere."""

    def make(*broken, evaluated="ab"):
        fgt("learn", save("train.csv", tickets(6)), "--task", TASK, *server.flags, "--out", "a")
        shutil.copytree("a", "b")
        file = Path("b/guidelines.txt")
        for owner in broken:
            file.write_text(file.read_text().replace(f"answer {owner}", "answer Falcon"))
        for run in evaluated:
            fgt("eval", run, "--data", save("test.csv", TEST), "--methods", "fgt")

    return make


def test_a_run_that_is_measurably_worse_fails(fgt, pair):
    pair("Heron", "Wren")
    assert fgt("diff", "a", "b", "--json")["comparison"]["verdict"] == "worse"
    assert (
        "Worse: accuracy went from 100.0% to 66.7% on 18 rows"
        in fgt("diff", "a", "b", "--fail-if-worse", code=1).stderr
    )
    assert len(fgt("diff", "a", "b", "--fail-if-worse", "--json", code=1)["flips"]) == 6
    assert fgt("diff", "b", "a", "--fail-if-worse", "--json")["failures"] == []
    with pytest.raises(CheckFailedError) as raised:
        diff(Run("a"), Run("b"), fail_if_worse=True)
    assert raised.value.result.comparison.broken == 6


def test_one_essential_row_fails_a_run_that_is_within_tolerance(fgt, pair):
    pair("Heron")
    fgt("diff", "a", "b", "--fail-if-worse", "--tolerance", 40)
    fgt("diff", "a", "b", "--essential", save("safe.csv", TEST[2:6]))
    for rows in (TEST[:3], [{"input": row["input"]} for row in TEST[:3]]):
        found = fgt("diff", "a", "b", "--essential", save("vital.csv", rows), "--json", code=1)
        assert [(flip["before"], flip["after"]) for flip in found["essential_broken"]] == [("Heron", "Falcon")]
    assert "Both runs get 1 essential row wrong" in fgt("diff", "b", "b", "--essential", "vital.csv").stdout


def test_a_check_with_too_little_to_compare_never_passes(fgt, pair):
    def refusal(*flags):
        return fgt("diff", "a", "b", *flags, code=2).stderr

    pair("Plover", evaluated="a")
    assert "share 0 evaluated rows" in refusal("--fail-if-worse")
    assert "not evaluated on 18 essential rows" in refusal("--essential", "test.csv")
    fgt("eval", "b", "--data", "test.csv", "--limit", 5)
    assert "it takes 6" in refusal("--fail-if-worse")
    fgt("eval", "b", "--data", "test.csv", "--metric", "exact")
    assert "metrics auto and exact" in refusal("--fail-if-worse")
    fgt("eval", "b", "--data", "test.csv")
    fgt("diff", "a", "b", "--fail-if-worse", "--tolerance", 40)
    assert "not evaluated on 1" in refusal("--essential", save("other.csv", [TEST[0] | {"label": "Wren"}]))
    assert "cannot be read" in refusal("--essential", save("other.csv", [TEST[0], TEST[1] | {"input": ""}]))
    with Path("b/guidelines.txt").open("a") as file:
        file.write("Be brief.\n")
    assert "share 0 evaluated rows" in refusal("--fail-if-worse")


def test_rows_that_the_new_run_cannot_answer_count_against_it(fgt, pair, server):
    pair("Heron", evaluated="a")
    server.respond = lambda said: faults.context_overflow() if "router" in said[-1]["content"] else Lab()(said)
    fgt("eval", "b", "--data", "test.csv", "--methods", "fgt")
    found = fgt("diff", "a", "b", "--fail-if-worse", "--json", code=1)
    assert (found["comparison"]["broken"], found["notes"]) == (
        6,
        ["b could not answer 3 rows, which count against it."],
    )
    fgt("diff", "a", "b", "--essential", save("vital.csv", TEST[5:6]), code=1)


def test_a_fall_in_partial_credit_fails_both_checks(fgt, pair):
    pair("Heron", "Wren", evaluated="")
    Path("mine.py").write_text("def near(gold, pred): return 0.9 if pred.answer == gold.label else 0.3\n")
    flags = (
        "--data",
        save("test.csv", TEST),
        "--methods",
        "fgt",
        "--metric",
        "mine.py:near",
        "--fail-under",
        "score=0.9",
    )
    fgt("eval", "a", *flags)
    assert "score is 0.700" in fgt("eval", "b", *flags, code=1).stderr
    assert "Worse: score went from 90.0% to 70.0%" in fgt("diff", "a", "b", "--fail-if-worse", code=1).stderr
    assert "Worse: score" in fgt("diff", "a", "b").stdout


def test_fail_under_takes_any_figure_of_the_kind_and_refuses_others_before_any_call(fgt, pair, server):
    pair("Heron", evaluated="")
    command = ("eval", "b", "--data", save("test.csv", TEST), "--methods", "fgt")
    before = server.calls
    for bar, message in [
        ("mean_error=0.5", "accuracy, macro_f1"),
        ("macro_f1=80", "from 0 to 1"),
        ("x", "not a bar"),
    ]:
        assert message in fgt(*command, "--fail-under", bar, code=2).stderr
    assert server.calls == before
    # Heron's F1 is 0 and Falcon's 2/3, so macro-F1 is 7/9 while accuracy is 5/6.
    assert fgt(*command, "--fail-under", 0.8, "--json")["methods"]["fgt"]["figures"]["macro_f1"] == pytest.approx(7 / 9)
    missed = fgt(*command, "--fail-under", "macro_f1=0.8", "--fail-under", 0.8, code=1)
    assert "macro-F1 is 0.778" in missed.stderr
    assert re.search(r"macro-F1 +0.778", missed.stdout)
    # Agreement is 5/6 where chance gives 1/6, and half of the answers "Falcon" are Heron's.
    fgt(
        *command, "--fail-under", "kappa=0.8", "--fail-under", "recall.Falcon=1", "--fail-under", "precision.Falcon=0.5"
    )
    for bar in ("kappa=0.81", "precision.Falcon=0.51", "recall.Heron=0.01", "precision.Heron=0"):
        assert f"fails --fail-under {bar}" in fgt(*command, "--fail-under", bar, code=1).stderr
    for setting, code in [("0.8", 0), ("0.9", 1), ('[0.8, "macro_f1=0.8"]', 1), ("0", 0)]:
        Path("pyproject.toml").write_text(f"[tool.fgt.eval]\nfail-under = {setting}\n")
        fgt(*command, code=code)


@pytest.mark.parametrize(
    ("task", "labels", "reply", "passes", "fails"),
    [
        ("Rate it from 1 to 5.", ["2", "4"], "4", {"mean_error": 1, "kappa": 0}, {"mean_error": 0.9}),
        ("Tag it.", ["joy, fear", "joy", "fear, rage", "rage, joy"], "joy", {"f1": 6 / 11}, {"f1": 0.55}),
        ("Fill it in.", ['{"a": 1, "b": 1}', '{"a": 1, "b": 2}'], '{"a": 1, "b": 2}', {"field.a": 1}, {"field.b": 0.6}),
    ],
)
def test_each_kind_of_answer_has_its_figures(trial, task, labels, reply, passes, fails):
    rows = [{"input": f"Item {at}", "label": label} for at, label in enumerate(labels * 4)]
    given = trial(lambda _: f"Answer: {reply}", task=task, train=(), test=rows, guidebook=Guidebook(task=task))
    result = evaluate(given, ["fgt"])
    check_bars(result, passes)
    with pytest.raises(CheckFailedError):
        check_bars(result, fails)


def test_a_compile_is_compared_and_exported_by_predictor_and_says_what_needs_its_code(fgt):
    with dspy.context(lm=in_process(Desk())):
        FGTOptimizer(exact, log_dir="a").compile(Pipeline(), trainset=slang_examples(6), valset=slang_examples(6, 6))
    shutil.copytree("a", "b")
    assert fgt("diff", "a", "b", "--fail-if-worse", "--json")["comparison"]["n"] == 6
    with Path("b/predictors/classify/guidelines.txt").open("a") as file:
        file.write("Be brief.\n")
    found = fgt("diff", "a", "b", "--json")
    assert {name: each["added"] for name, each in found["predictors"].items()} == {
        "extract": [],
        "classify": ["Be brief."],
    }
    assert "valset=" in fgt("diff", "a", "b", "--fail-if-worse", code=2).stderr
    tuned = apply("b", Pipeline())
    assert fgt("export", "b", "--predictor", "classify").stdout == f"{tuned.classify.signature.instructions}\n"
    assert all(f"# {name}\n" in fgt("export", "b", "--format", "markdown").stdout for name in found["predictors"])
    for command in (("ask", "b", "Why?"), ("eval", "b"), ("score", "b"), ("export", "b", "--format", "messages")):
        assert "runs.apply('b', program)" in fgt(*command, code=2).stderr


def test_a_fall_from_92_to_84_on_75_rows_is_inconclusive_and_does_not_pass(fgt, pair, server):
    def respond(messages):
        floor = int(re.search(r"floor (\d+)", messages[-1]["content"])[1]) - 100
        wrong = range(1, 13) if "Be brief" in messages[0]["content"] else range(6)
        return "Answer: Eagle" if floor in wrong else Lab()(messages)

    pair(evaluated="")
    server.respond = respond
    with Path("b/guidelines.txt").open("a") as file:
        file.write("Be brief.\n")
    for run in "ab":
        fgt("eval", run, "--data", save("test.csv", tickets(75, start=100)), "--methods", "fgt")
    failed = fgt("diff", "a", "b", "--fail-if-worse", code=1)
    assert (
        "Inconclusive: accuracy went from 92.0% to 84.0% on 75 rows, -8.0 points (95% interval -15.7" in failed.stdout
    )
    assert (
        fgt("diff", "a", "b", "--fail-if-worse", "--tolerance", 16, "--json")["gate"]["verdict"] == "within tolerance"
    )
    assert fgt("diff", "b", "b", "--fail-if-worse", "--tolerance", 0, "--json")["gate"]["verdict"] == "unchanged"
    assert "from 0 to 100" in fgt("diff", "a", "b", "--tolerance", "nan", code=2).stderr


def test_a_changed_prompt_needs_enough_rows_even_if_no_answer_changes(fgt, pair):
    pair(evaluated="a")
    with Path("b/guidelines.txt").open("a") as file:
        file.write("Be brief.\n")
    fgt("eval", "b", "--data", "test.csv", "--methods", "fgt")
    more = int(re.search(r"about (\d+) more rows", fgt("diff", "a", "b", "--fail-if-worse", code=1).stdout)[1])
    for run in "ab":
        fgt("eval", run, "--data", save("test.csv", tickets(18 + more, start=102)), "--methods", "fgt")
    assert diff("a", "b", fail_if_worse=True).gate.verdict == "within tolerance"


def test_an_essential_row_may_be_a_training_row_but_is_no_evidence(fgt, pair):
    pair("Heron", evaluated="")
    for run in "ab":
        fgt("eval", run, "--data", save("test.csv", [*tickets(6), *TEST]))
    found = fgt("diff", "a", "b", "--essential", "train.csv", "--json", code=1)
    assert ([flip["row"] for flip in found["essential_broken"]], found["comparison"]["n"]) == ([3], 18)


def test_every_seed_counts_in_a_diff_and_not_only_the_first(fgt, pair, server):
    pair(evaluated="a")
    with Path("b/guidelines.txt").open("a") as file:
        file.write("Be brief.\n")
    command = ("eval", "b", "--data", "test.csv", "--methods", "fgt")
    fgt(*command)
    server.respond = lambda said: "Answer: Eagle" if "floor 102" not in str(said) else Lab()(said)
    assert re.search(r"by seed: 100.0%, 5.6%", fgt(*command, "--seeds", 2).stdout)
    found = fgt("diff", "a", "b", "--fail-if-worse", "--essential", save("vital.csv", TEST[:2]), "--json", code=1)
    assert (found["gate"]["verdict"], found["gate"]["after"]) == ("worse", pytest.approx(19 / 36))
    assert [flip["after"] for flip in found["essential_broken"]] == ["Eagle"]


def test_a_seed_under_which_no_row_is_answered_scores_nothing(fgt, pair, server):
    pair(evaluated="a")
    server.respond = lambda _: faults.context_overflow()
    command = ("eval", "a", "--data", "test.csv", "--methods", "fgt", "--seeds", 2)
    assert fgt(*command, "--json")["methods"]["fgt"]["accuracy_by_seed"] == [1, 0]
    assert "by seed: 100.0%, 0.0%" in fgt(*command).stdout


def test_grades_from_different_judges_are_not_compared(fgt, pair, server):
    pair("Heron", evaluated="")
    flags = ("--data", save("test.csv", TEST), "--methods", "fgt", "--metric", "judge")
    fgt("eval", "a", *flags)
    fgt("eval", "b", *flags, "--teacher", "hosted_vllm/lenient", "--teacher-api-base", server.url)
    assert "judge (hosted_vllm/lenient)" in fgt("diff", "a", "b", "--fail-if-worse", code=2).stderr


def test_diff_shows_what_sets_a_row_apart_and_names_another_model(fgt, pair, server):
    pair("Heron", evaluated="")
    preamble = "This message came through the help desk of the head office, and is shown below as it was written. "
    save("test.csv", [row | {"input": preamble + row["input"]} for row in TEST])
    for run in "ab":
        fgt("eval", run, "--data", "test.csv", "--methods", "fgt")
    shown = fgt("diff", "a", "b").stdout
    assert "broke 3 of 18" in shown
    assert re.search(r"broke +3 +…[^\n]* floor 103", shown)
    server.respond = lambda _: "Answer: Wren"
    fgt("eval", "b", "--data", "test.csv", "--methods", "fgt", "--model", "hosted_vllm/other")
    assert "models hosted_vllm/stand-in and hosted_vllm/other" in fgt("diff", "a", "b").stdout
    assert leading(Run("b")).result.model == "hosted_vllm/stand-in"


def test_diff_shows_sections_and_guidelines_that_moved():
    def book(*sections):
        rules = [Guideline(id=text, text=text, section=name) for name, texts in sections for text in texts.split()]
        return Guidebook(task=TASK, guidelines=rules)

    before = book(("Money", "refunds invoices fees taxes"), ("Kit", "printers laptops"))
    after = book(("Money", "taxes refunds invoices"), ("Kit", "fees printers laptops routers"))
    found = _changes(before, after)
    assert [(move.text, move.before, move.after) for move in found.moved] == [
        ("taxes", "Money", "Money"),
        ("fees", "Money", "Kit"),
    ]
    assert (found.added, found.sections["routers"], _changes(after, after).moved) == (["routers"], "Kit", [])
