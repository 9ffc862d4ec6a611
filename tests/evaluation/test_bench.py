import csv
import functools
import hashlib
import http.server
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from statistics import fmean

import pytest

from fgt_dspy.bench import bbh, paper
from fgt_dspy.bench.results import Bench, Setup, TaskResult
from fgt_dspy.bench.running import load_tasks
from fgt_dspy.bench.tables import markdown, tabulate
from fgt_dspy.errors import InputError, RunError
from fgt_dspy.evaluation.results import MethodResult
from fgt_dspy.runs import Models
from fgt_dspy.statistics import wilson
from tests import server as faults
from tests.evaluation.standins import Lab, write_bbh
from tests.standins import TASK, role_of

CHECKOUT = Path(__file__).parents[2]
REAL = CHECKOUT.parent / "shared" / "data" / "bbh"


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    """A loopback server in place of BBH's repository, so that no test can reach the real one."""
    served, asked = write_bbh(tmp_path / "mirror", ["navigate"]), []

    class Files(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

        def log_error(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Files, directory=served)) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        monkeypatch.setattr(bbh, "SOURCE", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield served, asked
        server.shutdown()


@pytest.fixture
def bench(server, tmp_path):
    data = write_bbh(tmp_path / "data", ["causal_judgement", "snarks"], rows=8)
    return ["bench", "bbh", "--data-dir", str(data), *server.flags]


def test_one_command_gives_every_table_and_each_task_is_a_run(fgt, bench, server):
    estimate = fgt(*bench, "--dry-run", "--json")
    assert server.calls == 0
    assert not Path("runs").exists()
    shown = fgt(*bench, "--preset", "paper").stdout
    assert "fgt (paper's)" in shown
    assert server.calls <= estimate["calls"]["live"]
    assert {(body["temperature"], body["top_p"]) for body in server.requests} == {(0.7, 0.95)}
    out = Path("runs/bbh")
    tables = {*(f"table-{number}" for number in range(1, 8)), "all-methods"}
    assert {file.stem for file in out.glob("*.csv")} == {*tables, "figure-8"}
    result = Bench.load(out)
    assert {table.id for table in result.tables} == tables
    assert [(task.train, task.test, "ape" in task.methods) for task in result.tasks.values()] == [
        (2, 6, True),
        (2, 6, False),
    ]
    with (out / "table-6.csv").open() as file:
        row = next(row for row in csv.DictReader(file) if (row["row"], row["method"]) == ("snarks", "fgt"))
    assert float(row["ours"]) == pytest.approx(result.tasks["snarks"].methods["fgt"].accuracy, abs=1e-4)
    assert row["paper"] == "0.8"
    assert "floor" not in (out / "bench.json").read_text()
    assert len(fgt("replay", out / "tasks" / "snarks", "--json")["compared"]) == 6

    assert "direct-combine" in fgt(*bench, "--methods", "direct-combine").stdout
    fgt(*bench, "--methods", "io", "--tasks", "snarks")
    assert {file.stem for file in out.glob("*.csv")} == {"table-1", "table-6", "all-methods"}


def test_it_resumes_after_a_kill_to_the_same_bytes(fgt, bench, server, tmp_path):
    flags = [*bench, "--methods", "io,few-shot,fgt", "--concurrency", "2"]
    fgt(*flags, "--out", "whole", "--cache-dir", "first")
    whole, reached = server.calls, threading.Event()

    def stall(messages):
        if server.calls > 2 * whole - 10:
            reached.set()
            return faults.HANG
        return Lab()(messages)

    server.respond = stall
    with subprocess.Popen([sys.executable, CHECKOUT / "cli.py", *flags, "--out", "killed"]) as process:
        try:
            while not reached.wait(0.05):
                assert process.poll() is None
        finally:
            process.kill()
    partial = Bench.load("killed")
    assert (partial.finished, list(partial.tasks)) == (False, ["causal_judgement"])
    server.respond = Lab()
    fgt(*flags, "--out", "killed", "--cache-dir", "empty")
    assert server.calls - 2 * whole <= 2
    assert Path("killed/bench.json").read_bytes() == Path("whole/bench.json").read_bytes()


def test_a_task_that_cannot_be_learned_does_not_end_the_others(fgt, bench, server):
    def respond(messages):
        return "" if role_of(messages) == "feedback" and "floor 10" not in messages[-1]["content"] else Lab()(messages)

    server.respond = respond
    flags = [*bench, "--methods", "io,fgt", "--json"]
    tasks = fgt(*flags)["tasks"]
    assert [task["methods"]["fgt"]["n"] for task in tasks.values()] == [0, 6]
    assert tasks["causal_judgement"]["methods"]["io"]["n"] == 6
    server.respond = Lab()
    assert fgt(*flags)["tasks"]["causal_judgement"]["methods"]["fgt"]["n"] == 6


def test_bad_usage_is_refused_before_any_call(fgt, bench, server):
    Path("mine").mkdir()
    Path("mine/tables.md").write_text("notes")
    for flags, message in [
        (["--out", "mine"], "left alone"),
        (["--tasks", "snark"], "Did you mean snarks"),
        (["--tasks", "snarks,navigate"], "navigate.json"),
        (["--data-dir", "mine"], "has no bbh/TASK.json"),
        (["--limit", "1"], "too few rows"),
        (["--limit", "4"], "at least 2 training rows"),
        (["--methods", "absent"], "no method"),
    ]:
        assert message in fgt(*bench, *flags, code=2).stderr
    assert (server.calls, Path("mine/tables.md").read_text(), Path("runs").exists()) == (0, "notes", False)


def results(tasks, **correct):
    def result(count):
        figures = {"n": 100, "correct": count, "accuracy": count / 100, "interval": wilson(count, 100)}
        return MethodResult(**figures)

    methods = {name: result(count) for name, count in correct.items()}
    same = {"train": 1, "test": 100, "pinned": True, "majority_rate": 0.5, "fgt_against": {}, "verdict": "<b>|"}
    return {task: TaskResult(group=bbh.group_of(task), methods=methods, **same) for task in tasks}


def test_a_groups_mean_stands_beside_the_papers_for_the_same_tasks():
    setup = Setup(models=Models.named("openai/x"))
    some = tabulate(setup, results(["snarks"], io=40) | results(["hyperbaton"], io=60, fgt=90), finished=True)
    (row,) = some.tables[0].rows
    io, fgt = row.cells["io"], row.cells["fgt"]
    assert row.label == "Context understanding (2 of 5 tasks)"
    assert (io.ours, io.paper, io.tasks) == (0.5, fmean([0.797, 0.77]), 2)
    assert io.interval == pytest.approx(wilson(100, 200), abs=0.003)
    assert (fgt.ours, fgt.paper, fgt.tasks, row.cells["cot"].ours) == (0.9, 0.979, 1, None)
    assert "0.900 (0.83-0.94) on 1 task | 0.979 |" in markdown(some)
    assert r"\<b\>\|" in markdown(some)
    whole = tabulate(setup, results(bbh.TASKS, io=50), finished=True)
    assert [row.cells["io"].paper for row in whole.tables[0].rows] == [0.681, 0.669, 0.788]


def test_the_groups_give_the_papers_means_from_its_figures_by_task():
    assert [len(tasks) for tasks in bbh.GROUPS.values()] == [10, 12, 5]
    apart = [
        (group, method)
        for group, tasks in bbh.GROUPS.items()
        for method in paper.BY_TASK["snarks"]
        if abs(fmean(paper.BY_TASK[task][method] for task in tasks) - paper.BY_GROUP[group][method]) > 0.001
    ]
    assert apart == [("math", "io")]


def test_a_download_is_checked_kept_and_mended(mirror, monkeypatch, tmp_path):
    served, asked = mirror
    with pytest.raises(RunError, match="does not match its SHA-256"):
        load_tasks("navigate", cache_dir=tmp_path / "cache")
    assert not list((tmp_path / "cache").rglob("navigate*"))
    with pytest.raises(RunError, match=r"404.*--data-dir"):
        load_tasks("snarks")

    for file in ("bbh/navigate.json", "cot-prompts/navigate.txt"):
        monkeypatch.setitem(bbh.HASHES, file, hashlib.sha256((served / file).read_bytes()).hexdigest())
    (task,) = load_tasks("navigate")
    assert (task.pinned, task.description, len(task.rows), task.worked[1].answer) == (True, TASK, 16, "Heron")
    asked.clear()
    (bbh.download(["navigate"]) / "bbh/navigate.json").write_text("{")
    assert load_tasks("navigate") == [task]
    assert asked == ["/bbh/navigate.json"]


def test_a_checkout_may_be_partial_but_not_garbled(mirror):
    served, _ = mirror
    assert [(task.name, task.pinned) for task in load_tasks(None, served / "bbh")] == [("navigate", False)]
    (served / "cot-prompts/navigate.txt").write_text("-----\nRoute it.\n\nQ: A question with no answer")
    with pytest.raises(InputError, match="worked examples"):
        load_tasks(None, served)
    shutil.rmtree(served / "cot-prompts")
    assert "is missing" in load_tasks(None, served)[0].warnings[0]


@pytest.mark.skipif(not REAL.exists(), reason="needs a checkout of BBH")
def test_the_real_data_matches_its_hashes_and_reads_in_full():
    tasks = load_tasks(None, REAL)
    assert (len(tasks), sum(len(task.rows) for task in tasks)) == (27, 6511)
    assert all(task.pinned and len(task.worked) == 3 for task in tasks)
