"""The whole bench, every method on all 27 tasks, against a stand-in server, with a kill -9 and a resume.

    python -m benchmarks.bench_standin --data-dir BIG-Bench-Hard --limit 16

It shows that the machinery holds. The stand-in looks its answers up, so its scores mean nothing and are not printed.
Without `--data-dir` it runs on generated rows in BBH's layout.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from fgt_dspy.bench import bbh
from fgt_dspy.bench.results import Bench
from fgt_dspy.bench.running import load_tasks
from fgt_dspy.evaluation import METHODS
from tests.evaluation.standins import Lab, number, write_bbh
from tests.server import Server

FGT = [sys.executable, str(Path(__file__).parents[1] / "cli.py")]
CONCURRENCY = 8
REPLAYED = ("navigate", "causal_judgement", "snarks")
HABITS = ("list the facts", "work backwards", "test each option", "draw a table", "recount", "restate the goal")


class Cribber(Lab):
    """Right on about six questions in ten, chosen by a hash of the prompt and the question."""

    def __init__(self, tasks: list[bbh.Task]) -> None:
        self.labels = {row.input: row.label for task in tasks for row in task.rows}
        self.labels |= {shot.question: shot.answer for task in tasks for shot in task.worked}

    def solve(self, prompt: str, question: str) -> str:
        right = number(prompt + question, 10) < 6
        answer = self.labels[question.rpartition("\n\n")[0]] if right else "something else"
        return f"I looked it up or guessed.\nAnswer: {answer}"

    def rules(self, question: str, expected: str) -> list[str]:
        return [f"When unsure, {HABITS[number(question, len(HABITS))]}."]

    def write(self, material: str) -> str:
        return f"Answer the question, and {HABITS[number(material, len(HABITS))]}."


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data-dir", type=Path)
    parser.add_argument("--limit", type=int, help="Rows of each task. By default, all.")
    parser.add_argument("--kill-after", type=int, default=4000, help="The call at which the process is killed.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        data = given.data_dir or write_bbh(folder / "data", bbh.TASKS)
        with Server(Cribber(load_tasks(None, data)), keep_requests=False) as server:
            found = measure(server, folder, data, given.limit, given.kill_after)
    print(json.dumps(found, indent=1))
    return 0 if found["passed"] else 1


def measure(server: Server, folder: Path, data: Path, limit: int | None, kill_after: int) -> dict[str, object]:
    out, cache = folder / "bench", folder / "cache"
    command = [*FGT, "bench", "bbh", "--data-dir", str(data), "--methods", "all", "--score", "--preset", "paper"]
    command += ["--model", "hosted_vllm/stand-in", "--api-base", server.url, "--concurrency", str(CONCURRENCY)]
    command += ["--out", str(out), "--cache-dir", str(cache), "--json", *(["--limit", str(limit)] if limit else [])]
    estimated = json.loads(run([*command, "--dry-run"]))["calls"]["live"]

    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as first:
        while first.poll() is None and server.calls < kill_after:
            time.sleep(0.01)
        first.kill()
    killed, calls_at_kill = Bench.load(out), server.calls
    run(command)
    seconds, calls, written = time.monotonic() - start, server.calls, (out / "bench.json").read_bytes()
    run(command)

    bench = Bench.load(out)
    measured = sum(result.failure is None for task in bench.tasks.values() for result in task.methods.values())
    replays = [json.loads(run([*FGT, "replay", str(out / "tasks" / task), "--json"])) for task in REPLAYED]
    twice = calls - distinct_requests(out)
    checks = {
        "killed_midway": not killed.finished,
        "finished": bench.finished and len(bench.tables) == 8 and bool(bench.figure_8),
        "every_method_got_some_right": all(cell.ours for cell in bench.tables[-1].rows[-1].cells.values()),
        "paid_again_only_for_calls_in_flight": twice <= CONCURRENCY,
        "third_run_made_no_call_and_changed_nothing": (server.calls, (out / "bench.json").read_bytes())
        == (calls, written),
        "three_tasks_replayed_in_full": all(each["identical"] and not each["notes"] for each in replays),
    }
    failures = [note for note in bench.notes if "was not measured" in note]
    return {
        "model": "stand-in",
        "limit": limit,
        "tasks": len(bench.tasks),
        "measured": f"{measured} of {len(bbh.TASKS) * len(METHODS)} pairs of task and method",
        "not_measured": failures,
        "calls": calls,
        "calls_estimated": estimated,
        "killed_at_call": calls_at_kill,
        "tasks_done_at_kill": len(killed.tasks),
        "calls_paid_twice": twice,
        "seconds": round(seconds),
        **checks,
        "passed": all(checks.values()) and measured == len(bbh.TASKS) * len(METHODS),
    }


def distinct_requests(out: Path) -> int:
    lines = (json.loads(line) for file in out.glob("*/*/calls.jsonl") for line in file.read_bytes().splitlines())
    return len({hash(json.dumps(line["request"])) for line in lines if "request" in line})


def run(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(command[2:4])} exited with {done.returncode}:\n{done.stderr[-2000:]}")
    return done.stdout


if __name__ == "__main__":
    sys.exit(main())
