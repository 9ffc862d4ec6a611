import json
import shutil
from pathlib import Path

import pytest

from fgt_dspy import signatures
from fgt_dspy.runs import Run, evaluations_of, scores_of
from tests import server as faults
from tests.evaluation.conftest import save
from tests.evaluation.standins import Lab
from tests.standins import TASK, tickets


@pytest.fixture
def run(fgt, server):
    fgt("learn", save("train.csv", tickets(6)), "--task", TASK, *server.flags, "--out", "run")
    save("test.csv", tickets(12, start=100))
    return Path("run")


def test_eval_gives_the_contracts_keys_then_costs_nothing_and_ends_with_the_verdict(fgt, run, server):
    before = server.calls
    estimate = fgt("eval", run, "--data", "test.csv", "--dry-run", "--json")
    assert server.calls == before
    found = fgt("eval", run, "--data", "test.csv", "--json")
    assert found["calls"]["live"] == estimate["calls"]["live"] == server.calls - before == 24
    figures = {key: found["methods"]["fgt"][key] for key in ("n", "correct", "unparsed", "accuracy", "interval")}
    assert figures == {
        "n": 12,
        "correct": 12,
        "unparsed": 0,
        "accuracy": 1,
        "interval": [pytest.approx(0.7575, 1e-3), 1],
    }
    assert found["methods"]["fgt"]["preparation"]["calls"] == before
    assert fgt("eval", run, "--data", "test.csv").stdout.splitlines()[-1].startswith("fgt is better than io")
    assert (server.calls - before, len(evaluations_of(Run(run)))) == (24, 1)


def test_held_out_rows_are_the_default(fgt, server):
    fgt("learn", save("all.csv", tickets(12)), "--task", TASK, *server.flags, "--out", "run", "--holdout", 0.5)
    found = fgt("eval", "run", "--json")
    assert (found["methods"]["fgt"]["n"], found["calls"]["live"]) == (6, 0)
    assert fgt("eval", "run", "--limit", 3, "--json")["methods"]["io"]["n"] == 3


def test_bad_usage_is_refused_before_any_call(fgt, run, server):
    before = server.calls
    for flags, message in [
        ([], "no held-out rows"),
        (["--data", "test.csv", "--fail-under", "80"], "from 0 to 1"),
        (["--data", "test.csv", "--fail-under", "nan"], "from 0 to 1"),
        (["--data", "test.csv", "--fail-under", "0.8", "--methods", "io"], "Add fgt"),
        (["--data", "test.csv", "--metric", "absent"], "no metric called"),
        (["--data", "test.csv", "--max-cost", "1"], "price"),
    ]:
        assert message in fgt("eval", run, *flags, code=2).stderr
    assert server.calls == before
    assert not (run / "evaluations").exists()


def test_edits_are_evaluated_gated_and_replayed_as_they_were(fgt, run):
    fgt("eval", run, "--data", "test.csv", "--fail-under", 1)
    edits = run / "guidelines.txt"
    edits.write_text(edits.read_text().replace("answer Heron", "answer Wren"))
    assert "10 of 12 rows" in fgt("eval", run, "--data", "test.csv", "--fail-under", 0.9, code=1).stderr
    assert [each.is_current(Run(run)) for each in evaluations_of(Run(run))] == [False, True]
    assert sum(name.startswith("evaluations/") for name in fgt("replay", run, "--json")["compared"]) == 2


def test_rows_left_out_do_not_help_to_pass_the_gate(fgt, run, server):
    server.respond = lambda said: faults.context_overflow() if "floor 101" in said[-1]["content"] else Lab()(said)
    found = fgt("eval", run, "--data", "test.csv", "--fail-under", 1, "--json", code=1)
    assert found["methods"]["fgt"]["accuracy"] == 11 / 12
    server.respond = lambda _: faults.context_overflow()
    assert "No method could be measured" in fgt("eval", run, "--data", "test.csv", "--methods", "cot", code=1).stderr


def test_a_budget_stops_it_and_the_journal_resumes_it(fgt, run, server, tmp_path):
    before = server.calls
    fgt("eval", run, "--data", "test.csv", "--max-calls", 10, code=1)
    assert not evaluations_of(Run(run))
    fgt("eval", run, "--data", "test.csv", "--cache-dir", tmp_path / "empty")
    assert server.calls - before == 24


def test_a_copied_run_replays_under_its_own_wording_and_shows_a_changed_figure(fgt, run, server, monkeypatch):
    fgt("eval", run, "--data", "test.csv", "--methods", "cot,direct-combine", "--seeds", 2, "--limit", 3)
    fgt("score", run, "--data", "test.csv")
    shutil.copytree(run, "copy")
    before = server.calls
    monkeypatch.setitem(signatures.built_in().phrases, "baselines.step_by_step", "Reworded.")
    replayed = fgt("replay", "copy", "--concurrency", 1, "--json")
    assert (replayed["identical"], len(replayed["compared"]), server.calls) == (True, 6, before)

    (file,) = Path("copy/evaluations").iterdir()
    stored = json.loads(file.read_text())
    stored["result"]["methods"]["cot"]["correct"] += 1
    file.write_text(json.dumps(stored))
    assert not fgt("replay", "copy", "--json", code=1)["compared"][f"evaluations/{file.name}"]
    file.write_text(json.dumps(stored | {"format": 99}))
    assert "Upgrade" in fgt("replay", "copy", code=2).stderr


def test_replay_imports_none_of_the_users_code(fgt, run):
    Path("mine.py").write_text(
        "open('imported', 'w').close()\n"
        "def terse(training): return training.task + ' Be brief.'\n"
        "def lenient(gold, pred): return True\n"
    )
    own = fgt("eval", run, "--data", "test.csv", "--methods", "io,mine.py:terse", "--json")
    graded = fgt("eval", run, "--data", "test.csv", "--metric", "mine.py:lenient", "--json")
    assert (own["methods"]["terse"]["correct"], graded["methods"]["io"]["correct"]) == (2, 12)
    Path("imported").unlink()
    replayed = fgt("replay", run, "--json")
    assert not Path("imported").exists()
    assert len(replayed["compared"]) == 5
    assert "left out: terse is not a built-in method" in replayed["notes"][0]


def test_learning_again_outdates_evaluations_and_scores(fgt, run, server):
    fgt("eval", run, "--data", "test.csv", "--methods", "fgt")
    fgt("score", run)
    fgt("learn", "train.csv", "--task", TASK, *server.flags, "--out", run, "--k", 2)  # The same prompt, another tree.
    assert (len(evaluations_of(Run(run))), scores_of(Run(run))) == (1, [])
    fgt("learn", save("train.csv", tickets(3)), "--task", TASK, *server.flags, "--out", run)
    assert (evaluations_of(Run(run)), scores_of(Run(run)), len(evaluations_of(Run(run), stale=True))) == ([], [], 1)
    assert ["earlier learning" in note for note in fgt("replay", run, "--json")["notes"]] == [True, True]


def test_methods_can_be_a_list_in_pyproject(fgt, run):
    Path("pyproject.toml").write_text('[tool.fgt.eval]\nmethods = ["io", "cot"]\n')
    assert list(fgt("eval", run, "--data", "test.csv", "--json")["methods"]) == ["io", "cot"]


def test_score_rates_each_level_and_tests_on_request(fgt, run, server):
    before, estimate = server.calls, fgt("score", run, "--dry-run", "--json")
    rated = fgt("score", run, "--json")
    assert [level["mean"] for level in rated["levels"]] == [50, 70, 100, 100]
    assert rated["tested"] == []
    assert 0 < server.calls - before <= estimate["calls"]["live"]
    assert "no held-out rows" in fgt("score", run, "--test", code=2).stderr
    assert "Correlation: +0.9" in fgt("score", run, "--data", "test.csv").stdout
