"""Measure the `pages` strategy and `--select`, against stand-in models."""

import random
import time

from benchmarks.speed.harness import THREADS, Bench, banking77
from benchmarks.speed.standin import TEAMS, Sorter, tickets
from fgt_dspy import Guidebook, Guideline
from fgt_dspy.data import Row
from fgt_dspy.learning.evidence import with_cues
from tests import flawed, standins
from tests.batch_server import BatchServer
from tests.server import Server

_TEACHER = ("draft", "gather", "audit", "revise", "finish", "proofread")


def _by_stage(run):
    return {stage: each["calls"]["live"] for stage, each in run.said["stages"].items()}


def pages(report, folder, data):
    report.section("`pages` on 1,200 short rows, the check included")
    sets = {"generated": (tickets(1200), TEAMS)}
    if whole := banking77(report, data):
        sets["Banking77"] = random.Random(0).sample(whole, 1200), sorted({label for _, label in whole})
    for name, (rows, labels) in sets.items():
        with Server(Sorter(labels), keep_requests=False) as server:
            calls = _by_stage(Bench(folder).learn(server, rows, labels, "pages"))
        report.note(f"{name}: {sum(calls.values())} calls: {calls}")
        report.check(f"the teacher's calls, {name}", sum(calls.get(stage, 0) for stage in _TEACHER), 8)

    world = [*standins.tickets(2999), *standins.tickets(1, {"kettle": "Wren"})]
    book = flawed.learn(standins.World(), world).guidebook
    report.require("a subject with one row in 3,000 gets its guideline", standins.rule("kettle", "Wren") in book.prompt)


def pages_at_scale(report, folder, data):
    report.section(f"`pages` on Banking77, {THREADS} threads, no latency: the whole `fgt learn` process")
    if not (whole := banking77(report, data)):
        return
    labels, rows = sorted({label for _, label in whole}), random.Random(0).sample(whole, 10_000)
    # Ten numbered copies of each row stand in for a set ten times as large.
    many = [(f"{question} ({copy})", label) for copy in range(10) for question, label in rows]
    with Server(Sorter(labels), keep_requests=False) as server:
        bench = Bench(folder)
        small, large = bench.learn(server, rows, labels, "pages"), Bench(folder).learn(server, many, labels, "pages")
    for run in (small, large):
        said = run.said
        report.note(
            f"{said['examples']:,} rows: {run.wall:.1f} s, {run.cpu:.1f} s of CPU, {run.megabytes:.0f} MB; "
            f"{said['guidelines']} guidelines; {_by_stage(run)}"
        )
    report.check("calls for 10,000 rows", small.said["calls"]["live"], 400)
    report.check("calls for 100,000 rows", large.said["calls"]["live"], 600)
    report.check("peak memory for 100,000 rows, in MB", round(large.megabytes), 408)
    report.check("time for 100,000 rows / that for 10,000", large.wall / small.wall, 12)
    if report.row_by_row:
        report.check("time for 10,000 rows / that of `rows`", small.wall / report.row_by_row.wall, 0.1)
    replayed = bench.fgt("replay", "run").said
    report.require("10,000 rows are recomputed identically", replayed["identical"] and replayed["recomputed"])

    sizes, bench = [], Bench(folder)
    with BatchServer(Sorter(labels), keep_requests=False) as server:
        command = [*bench.learn_command(server, rows, labels, "pages"), "--batch-dir", "batches"]
        while bench.start(command).wait() == 3:
            sizes.append(sum(server.run_files(bench.folder / "batches")))
    report.note(f"Through --batch-dir, the calls in each round: {sizes}")
    report.require("the batches hold the calls that a live run makes", sum(sizes) == small.said["calls"]["live"])
    report.check("rounds of a batch for 10,000 rows", len(sizes), 10)


def selection(report, _, data):
    report.section("`--select`")
    owners = flawed.many_owners(300)
    book, world = flawed.learn(standins.World(), standins.tickets(1500, owners), select=12).guidebook, standins.World()
    test = standins.tickets(900, owners, start=9000)
    right = sum(world.solve(book.prompt_for(row["input"]), row["input"]).endswith(row["label"]) for row in test)
    report.note(
        f"300 made-up topics, --select 12: {right} of {len(test)} right, with {len(book.guidelines)} guidelines"
    )
    report.check("share that the stand-in gets wrong", 1 - right / len(test), 0.03)
    if not ((train := banking77(report, data)) and (test := banking77(report, data, "test"))):
        return
    book = _selecting(
        [(train[at][1], [question for question, _ in train[at : at + 10]]) for at in range(0, 10_000, 10)]
    )
    book.selected("The first question builds the index.")
    start = time.perf_counter()
    for question, _ in test:
        book.prompt_for(question)
    report.check("ms to choose among 1,000 guidelines", 1000 * (time.perf_counter() - start) / len(test), 5)


def _selecting(groups):
    """A guidebook with one guideline for each label and its questions. Its text names only the label."""
    rows, rules = {}, []
    for label, questions in groups:
        ids = range(len(rows) + 1, len(rows) + 1 + len(questions))
        rows |= {n: Row(id=n, input=question, label=label) for n, question in zip(ids, questions, strict=True)}
        rules.append(Guideline.drawn("g", f"Answer {label}.", read=tuple(ids)))
    labels = sorted({label for label, _ in groups})
    return with_cues(Guidebook(task="Sort.", guidelines=rules, labels=labels, select=20, max_prompt_tokens=2000), rows)
