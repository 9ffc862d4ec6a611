"""Measure learning against a stand-in model, and exit with 1 if a target is missed. For Linux and macOS.

python -m benchmarks.speed [--data FOLDER] [--only scale]
"""

import argparse
import math
import os
import platform
import random
import signal
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean

from benchmarks.speed.harness import ROOT, THREADS, Bench, Report, banking77
from benchmarks.speed.pages import pages, pages_at_scale, selection
from benchmarks.speed.standin import TEAMS, Sorter, tickets
from fgt_dspy.text import plural
from tests.server import HANG, Server

LATENCY = 0.5
K = 5


def _server(latency=0, labels=TEAMS):
    return Server(Sorter(labels), latency, keep_requests=False)


def throughput(report, folder, _):
    report.section(f"250 examples, {THREADS} threads: the whole `fgt learn` process, start-up included")
    with _server(LATENCY) as server:
        run = Bench(folder).learn(server, tickets(250), TEAMS)
    floor = server.calls / THREADS * LATENCY
    with _server() as instant:
        start_up = Bench(folder).learn(instant, tickets(1), TEAMS).wall
    report.note(f"500 ms a call: {server.calls} calls in {run.wall:.1f} s, against a floor of {floor:.1f} s")
    report.check("wall time / (calls / threads x latency)", run.wall / floor, 1.15)
    report.note(f"Less start-up, which is {start_up:.1f} s: {(run.wall - start_up) / floor:.3f}")

    chance, waits = random.Random(0), []

    def long_tailed():
        waits.append(wait := chance.lognormvariate(math.log(LATENCY) - 0.5, 1))
        return wait

    with _server(long_tailed) as server:
        run = Bench(folder).learn(server, tickets(250), TEAMS)
    floor = sum(waits) / THREADS
    report.note(
        f"Log-normal, mean 500 ms, sigma 1, slowest {max(waits):.1f} s: {server.calls} calls in {run.wall:.1f} s, "
        f"against a floor of {floor:.1f} s: {run.wall / floor:.3f} (no target)"
    )


def peers(report, folder, _):
    report.section(f"One ChainOfThought student, 63 examples, {THREADS} threads, 500 ms: `compile` alone, empty caches")
    settings = {
        "fgt": "FGTOptimizer(metric)",
        "fgt-unchecked": "FGTOptimizer(metric, check=False)",
        "gepa": 'GEPA(metric, auto="light", reflection_lm=lm)',
        "mipro": 'MIPROv2(metric, auto="light")',
    }
    calls, wall = {}, {}
    for name, setting in settings.items():
        with _server(LATENCY) as server, _server() as tester:
            said = Bench(folder).peer(name, server, tickets(63), tester.url).said
        calls[name], wall[name] = server.calls, said["wall"]
        report.note(
            f"{setting}: {server.calls} calls, {server.input_tokens:,} tokens in, {server.output_tokens:,} out, "
            f"{said['wall']:.1f} s; the stand-in's score went from {said['before']} to {said['after']} of {said['of']}"
        )
        if said["after"] <= said["before"]:
            report.missed.append(f"the stand-in did not let {name} improve, so the comparison is void")
    report.check("calls / GEPA's, without the check", calls["fgt-unchecked"] / calls["gepa"], 0.35)
    report.check("wall time / GEPA's, without the check", wall["fgt-unchecked"] / wall["gepa"], 0.25)
    shares = calls["fgt"] / calls["gepa"], wall["fgt"] / wall["gepa"]
    report.note("With the check: {:.3f} of GEPA's calls and {:.3f} of its wall time (no target)".format(*shares))
    shares = calls["fgt"] / calls["mipro"], wall["fgt"] / wall["mipro"]
    report.note("Against MIPROv2: {:.3f} of its calls and {:.3f} of its wall time (no target)".format(*shares))


def changes(report, folder, _):
    report.section("One row changed among 1,000: the same `fgt learn` again")
    bench, rows = Bench(folder), tickets(1000)
    edited = [*rows[:499], ("The franking machine at no. 499 is not working.", "Wren"), *rows[500:]]
    appended = [*edited, ("The shredder at no. 1000 is not working.", "Swift")]
    with _server() as server:
        bench.learn(server, rows, TEAMS)
        report.note(f"The first run: {server.calls:,} calls")
        for name, changed in (("editing", edited), ("appending", appended)):
            stages = bench.learn(server, changed, TEAMS).said["stages"]
            calls = {stage: each["calls"]["live"] for stage, each in stages.items()}
            report.note(f"The check and the proofreading then take {calls.pop('check') + calls.pop('proofread')} calls")
            levels = math.ceil(math.log(len(changed), K))
            report.check(f"calls after {name} a row (3 of its own, {levels} levels)", sum(calls.values()), 3 + levels)


def scale(report, folder, data):
    report.section(f"Banking77, {THREADS} threads, no latency: `fgt learn` with its cache and journal")
    if not (rows := banking77(report, data)):
        return
    rows = random.Random(0).sample(rows, 10_000)
    labels = sorted({label for _, label in rows})
    with _server(labels=labels) as server:

        def yardsticks():
            bare = (Bench(folder).peer(name, server, rows[:1000]).said for name in ("predict", "predict-uncached"))
            return *(Bench(folder).learn(server, rows[:n], labels) for n in (1, 1000)), *bare

        # Before and after, and averaged: a machine's speed drifts over the minutes that this takes.
        before, large, after = yardsticks(), Bench(folder).learn(server, rows, labels), yardsticks()
    start_ups, smalls, *bares = zip(before, after, strict=True)
    for run in (*start_ups, *smalls, large):
        said = run.said
        report.note(
            f"{plural(said['examples'], 'row')}: {said['calls']['live']:,} calls, {run.wall:.1f} s, "
            f"{run.cpu:.1f} s of CPU, {run.megabytes:.0f} MB; "
            f"{said['guidelines']} guidelines kept and {said['dropped']:,} dropped"
        )
    start_up, small = (fmean(run.wall for run in runs) for runs in (start_ups, smalls))
    report.row_by_row = large
    report.check("peak memory in MB", round(large.megabytes), 400)
    report.check("time / that of 1,000, both less start-up", (large.wall - start_up) / (small - start_up), 11)
    report.note(f"With start-up: {large.wall / small:.3f}")
    ours = 1000 * large.cpu / large.said["calls"]["live"]
    bare, uncached = (fmean(1000 * each["cpu"] / each["calls"] for each in pair) for pair in bares)
    report.note(f"CPU a call: {ours:.2f} ms, counting the whole process")
    report.note(f"A bare dspy.Predict, less start-up: {bare:.2f} ms, or {uncached:.2f} ms with cache=False")
    report.check("CPU a call / a bare dspy.Predict's", ours / bare, 1.3)
    report.note(f"Against one with cache=False: {ours / uncached:.3f} (no target)")


def interrupt(report, folder, _):
    report.section(f"Ctrl-C after 200 calls, with {THREADS} more in flight that never end")
    bench, sorter = Bench(folder), Sorter(TEAMS)
    with Server(lambda messages: HANG if server.calls > 200 else sorter(messages), keep_requests=False) as server:
        child = bench.start(bench.learn_command(server, tickets(250), TEAMS))
        while (server.calls <= 200 or server.in_flight < THREADS) and child.poll() is None:
            time.sleep(0.05)
        start = time.perf_counter()
        child.send_signal(signal.SIGINT)
        if child.wait(60) != 130:
            report.missed.append(f"Ctrl-C gave exit code {child.returncode}")
        report.check("seconds from the signal to the exit", time.perf_counter() - start, 2)


PARTS = {
    part.__name__: part for part in (throughput, peers, changes, scale, interrupt, pages, pages_at_scale, selection)
}


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared" / "data", help="holds banking77/train.csv")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), help="measure only these")
    arguments, report = parser.parse_args(), Report()
    # A shell that starts this in the background ignores Ctrl-C, and the children would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    print(f"A stand-in model answers every call. Python {platform.python_version()}, {os.cpu_count()} cores.")
    with tempfile.TemporaryDirectory() as folder:
        with _server() as server:  # Compile the bytecode, as installing does.
            Bench(folder).learn(server, tickets(2), TEAMS)
        for name in arguments.only:
            PARTS[name](report, folder, arguments.data)
            report.note(f"(load average {os.getloadavg()[0]:.1f})")
    print(f"\nMissed: {'; '.join(report.missed)}." if report.missed else "\nEvery target was met.")
    return int(bool(report.missed))


if __name__ == "__main__":
    sys.exit(main())
