"""Learn 10,000 generated rows through batch files, and hold 500 live calls in flight. The model is a stand-in.

    python -m benchmarks.batches

The figures are counts, so they do not depend on the machine. It exits with 1 if a target is missed.
"""

import re
import sys
import tempfile
import threading

from benchmarks.speed.harness import Bench, Report
from benchmarks.speed.standin import TEAMS, Sorter, tickets
from tests.batch_server import BatchServer
from tests.server import Server

UNPRICED = "--model", "hosted_vllm/stand-in"  # A journal holds each call's cost, which a batch halves.
RESULT = "guidebook.json", "provenance.json", "guidelines.txt", "prompt.txt", "program.json", "calls.jsonl"


def finish(bench, command):
    code = bench.start(command).wait()
    if code not in (0, 3):
        raise SystemExit((bench.folder / "err").read_text())
    return code


def rounds(report, folder):
    report.section("10,000 rows through --batch-dir")
    rows, batched, live, sizes = tickets(10_000), Bench(folder), Bench(folder), []
    with BatchServer(Sorter(TEAMS), keep_requests=False) as server:
        command = [*batched.learn_command(server, rows, TEAMS, "auto"), *UNPRICED, "--batch-dir", "batches"]
        while finish(batched, command):
            sizes.append(sum(server.run_files(batched.folder / "batches")))
        report.check("live calls", server.live_calls, 0)
        finish(live, [*live.learn_command(server, rows, TEAMS, "auto"), *UNPRICED])
    report.note(f"calls in each round: {sizes}")
    report.check("rounds", len(sizes), 10)
    for name in RESULT:
        ours, theirs = ((bench.folder / "run" / name).read_bytes() for bench in (batched, live))
        untimed = re.sub(rb',"seconds":[\d.]+', b"", theirs)
        report.require(f"{name} has the bytes that live calls give, their times aside", ours == untimed)


def in_flight(report, folder, calls=500):
    report.section(f"--concurrency {calls}")
    sorter, bench, full = Sorter(TEAMS), Bench(folder), threading.Event()

    def respond(messages):
        """Answer nothing until all the calls are here, or a minute has passed."""
        if server.in_flight < calls:
            full.wait(60)
        full.set()
        return sorter(messages)

    with Server(respond, keep_requests=False) as server:
        finish(bench, [*bench.learn_command(server, tickets(calls + 100), TEAMS), "--concurrency", calls])
    report.note(f"{server.calls:,} calls, of which {server.peak_in_flight} were at the server at once")
    report.require(f"{calls} calls in flight, and no warning", server.peak_in_flight == calls and not warned(bench))


def warned(bench):
    return "Warning" in (bench.folder / "err").read_text()


if __name__ == "__main__":
    found = Report()
    with tempfile.TemporaryDirectory() as scratch:
        rounds(found, scratch)
        in_flight(found, scratch)
    sys.exit(bool(found.missed))
