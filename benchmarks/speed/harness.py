"""Run what is measured in a child process, so that the stand-in server in this one is never counted with it.

with Server(Sorter(labels)) as server:
    Bench(folder).learn(server, rows, labels).cpu
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed.standin import task_for

ROOT = Path(__file__).parents[2]
THREADS = 16
# A name on DSPy's price list. For any other, a bare call takes four times the CPU, which would flatter us.
MODEL = "openai/gpt-5.4-mini"


@dataclass(frozen=True)
class Measured:
    """A whole process, from its start to its exit, and the JSON that it printed."""

    wall: float
    cpu: float
    megabytes: float
    said: dict


class Report:
    def __init__(self):
        self.missed = []
        self.row_by_row = None
        """The `rows` strategy on 10,000 rows, once it has been measured."""

    def section(self, title):
        print(f"\n{title}", flush=True)

    def note(self, text):
        print(f"  {text}", flush=True)

    def check(self, name, value, most):
        if value > most:
            self.missed.append(name)
        shown = f"{value:,}" if isinstance(value, int) else f"{value:,.3f}"
        self.note(f"{'MISS' if value > most else 'ok  '} {name}: {shown} (target: at most {most:,})")

    def require(self, name, holds):
        if not holds:
            self.missed.append(name)
        self.note(f"{'ok  ' if holds else 'MISS'} {name}")


def banking77(report, data, part="train"):
    """Banking77's rows as pairs of a question and a label, or None, which counts as a miss."""
    path = data / "banking77" / f"{part}.csv"
    if not path.is_file():
        report.note(f"NOT MEASURED: there is no {path}. Give --data a folder that holds banking77/{part}.csv.")
        report.missed.append("Banking77 was not measured")
        return None
    with path.open(newline="", encoding="utf-8") as file:
        return [tuple(row) for row in csv.reader(file)][1:]


class Bench:
    """A new, empty cache and run folder."""

    def __init__(self, parent):
        self.folder = Path(tempfile.mkdtemp(dir=parent))

    def learn(self, server, rows, labels, strategy="rows"):
        return self._measure(self.learn_command(server, rows, labels, strategy))

    def fgt(self, *arguments):
        return self._measure([ROOT / "cli.py", *arguments, "--json"])

    def learn_command(self, server, rows, labels, strategy="rows"):
        model = ["--model", MODEL, "--api-base", server.url, "--concurrency", THREADS, "--strategy", strategy]
        return [ROOT / "cli.py", "learn", self._csv(rows), "--task", task_for(labels), "--out", "run", "--json", *model]

    def peer(self, name, server, rows, *more):
        return self._measure(["-m", "benchmarks.speed.peers", name, server.url, self._csv(rows), *more])

    def start(self, arguments):
        """None of the user's keys, defaults or caches reach the child."""
        unwanted = ("FGT_", "OPENAI_", "PYTHONDONTWRITEBYTECODE")
        kept = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}
        own = {
            "PYTHONPATH": str(ROOT),
            "PYTHONPYCACHEPREFIX": str(self.folder.parent / "bytecode"),
            "LITELLM_LOCAL_MODEL_COST_MAP": "True",
            "FGT_CACHE_DIR": str(self.folder / "cache"),
            "FGT_STATE_DIR": str(self.folder / "state"),
            "DSPY_CACHEDIR": str(self.folder / "dspy-cache"),
        }
        with (self.folder / "out").open("w") as out, (self.folder / "err").open("w") as err:
            command = [sys.executable, *map(str, arguments)]
            return subprocess.Popen(command, cwd=self.folder, env=kept | own, stdout=out, stderr=err)

    def _measure(self, arguments):
        start = time.perf_counter()
        child = self.start(arguments)
        _, status, usage = os.wait4(child.pid, 0)
        wall, child.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        if child.returncode:
            raise SystemExit(f"{child.args[1:4]} failed:\n{(self.folder / 'err').read_text()[-3000:]}")
        printed = (self.folder / "out").read_text()
        said = json.loads(printed if printed.startswith("{") else printed.splitlines()[-1])
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Measured(wall, usage.ru_utime + usage.ru_stime, peak / 1e6, said)

    def _csv(self, rows):
        with (self.folder / "rows.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("input", "label"), *rows])
        return self.folder / "rows.csv"
