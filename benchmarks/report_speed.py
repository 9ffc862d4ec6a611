"""The size of a large run's report, and how long it takes to write, to open and to use in Chromium and Firefox.

    python -m benchmarks.report_speed [--examples 10000] [--strategy rows|pages] [--keep FOLDER]

The runs go through the real pipeline with a stand-in model in this process. Each example has 50 made-up words. Row by
row it gains 300 more of reply and notes, and three guidelines: two never merge, so some 20,000 are cut for size. There
are three test rows to ten examples, and a third of them have one of 150 other labels, so they stay wrong.
"""

import argparse
import itertools
import json
import os
import random
import tempfile
import time
from pathlib import Path
from statistics import median
from unittest import mock

from fgt_dspy.report import write_report
from fgt_dspy.runs import Models, Run
from tests.report.browsers import TABS, find
from tests.report.making import make
from tests.standins import World, in_process, tagged, tickets

_LETTERS = random.Random(0)
_WORDS = ["".join(_LETTERS.choices("etaoinshrdlucmfwypvbg", k=_LETTERS.randint(2, 8))) for _ in range(8000)]
_ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))


def prose(seed, words):
    """Words as unevenly frequent as a language's, so that it does not compress as a repeated sentence would."""
    return " ".join(random.Random(seed).choices(_WORDS, cum_weights=_ZIPF, k=words)) + "."


class Wordy(World):
    def solve(self, prompt, question):
        return f"{prose(f'reply {question}', 100)}\n{super().solve(prompt, question)}"

    def feedback(self, question, **_):
        return tagged(analysis=prose(f"feedback {question}", 90), label_check="sound")

    def guideline(self, question, expected, **_):
        rules = [*self.rules(question, expected), *(f"Check {prose(f'{n} {question}', 18)}" for n in range(2))]
        notes = {"discussion": prose(f"discussion {question}", 70), "design": prose(f"design {question}", 40)}
        return tagged(**notes, guidelines="\n".join(f"- {rule}" for rule in rules))


def run_of(folder, examples, strategy):
    if (folder / "evaluations").exists():
        return Run(folder)
    rows = [row | {"input": f"{row['input']} {prose(row['input'], 50)}"} for row in tickets(examples * 13 // 10)]
    for at, row in enumerate(rows[examples:]):
        if at % 9 < 3:
            row["label"] = f"Team {random.Random(at).choice(_WORDS[:150])}"
    lm = in_process(Wordy(), cache=False)
    with mock.patch.object(Models, "build", return_value=(lm, None)):
        cap = {"max_prompt_tokens": 2000} if strategy == "rows" else {}
        return make(folder, rows[:examples], test=rows[examples:], concurrency=2, strategy=strategy, **cap)


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def visit(tab, file):
    """Seconds until the page answers to clicks, until a guideline's examples show, and until a confusion's rows do."""

    def follow(link, result):
        return timed(lambda: (tab.js(f"{find(link)}.click()"), tab.wait(find(result))))

    opened = timed(lambda: tab.open(file.as_uri()))
    return {
        "open_s": opened,
        "guideline_s": follow(".rules a", "#detail summary"),
        "confusion_s": follow("#confusions a", "#group summary"),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--examples", type=int, default=10_000)
    parser.add_argument("--strategy", choices=("rows", "pages"), help="Only this one.")
    parser.add_argument("--keep", type=Path, help="Keep the runs in this folder, and use them again.")
    arguments = parser.parse_args()
    cases = [
        (20, "rows"),
        *((arguments.examples, each) for each in ("pages", "rows") if arguments.strategy in (None, each)),
    ]
    files, figures = {}, {}
    with tempfile.TemporaryDirectory() as scratch:
        for examples, strategy in cases:
            name = f"{examples}-{strategy}"
            folder = run_of((arguments.keep or Path(scratch)).resolve() / name, examples, strategy).path
            start = time.process_time()
            files[name] = write_report(folder).path
            figures[name] = {"megabytes": files[name].stat().st_size / 1e6, "write_cpu_s": time.process_time() - start}
        for browser, opening in TABS.items():
            with opening() as tab:
                # In turns, so that other work on the machine weighs on each case alike.
                turns = [{name: visit(tab, file) for name, file in files.items()} for _ in range(5)]
            for name, step in itertools.product(files, ("open_s", "guideline_s", "confusion_s")):
                figures[name][f"{browser}_{step}"] = median(turn[name][step] for turn in turns)
            for each in figures.values():
                each[f"{browser}_open_against_20"] = each[f"{browser}_open_s"] / figures["20-rows"][f"{browser}_open_s"]
    rounded = {name: {key: round(value, 2) for key, value in each.items()} for name, each in figures.items()}
    print(json.dumps({"model": "stand-in", "load": os.getloadavg()[0], "examples": rounded}, indent=1))


if __name__ == "__main__":
    main()
