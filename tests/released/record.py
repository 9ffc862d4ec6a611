"""Record the pins that are missing, and never one that is there.

PYTHONPATH=CHECKOUT_OF_3AC0438 python tests/released/record.py
"""

import contextlib
import gzip
import io
import json
import sys
import tarfile
import tempfile
from functools import partial
from pathlib import Path

import cases
import dspy
import programs
from click.testing import CliRunner

import fgt_dspy
from fgt_dspy.commands import cli
from fgt_dspy.data import Row
from fgt_dspy.runs import Examples, Models, Recipe, Run, evaluate_run, learn
from tests.server import Server
from tests.standins import TASK, World, rule, tickets

HERE = Path(__file__).resolve().parent
MODEL, PORT = "hosted_vllm/stand-in", 28417
URL = f"http://127.0.0.1:{PORT}/v1"
LEARN = ["--task", TASK, "--model", MODEL, "--api-base", URL, "--out"]
METRIC = "def near(gold, pred, trace=None):\n    return 1.0 if gold.label in pred.reply else 0.25\n"


def pin(name, make, *arguments):
    """Keep all that `make` writes into `pin/`, with no time or owner."""
    if (target := HERE / f"{name}.tar.gz").exists():
        return
    packed = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), Server(port=PORT) as server:
        Path("pin").mkdir()
        make(server, *arguments)
        with tarfile.open(fileobj=packed, mode="w") as archive:
            for file in sorted(path for path in Path("pin").rglob("[!.]*") if path.is_file()):
                member = tarfile.TarInfo(file.relative_to("pin").as_posix())
                member.size = file.stat().st_size
                archive.addfile(member, io.BytesIO(file.read_bytes()))
    target.write_bytes(gzip.compress(packed.getvalue(), mtime=0))


def fgt(*arguments, code=0):
    result = CliRunner().invoke(cli, [*arguments, "--cache-dir", "cache"])
    assert result.exit_code == code, result.output


def plainly(rows):
    return [{key: row[key] for key in ("input", "label", "feedback", "pace") if key in row} for row in rows]


def write(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in plainly(rows)))
    return name


def run(server, case):
    case = dict(case)
    splits = {name: case.pop(name, []) for name in ("train", "validation", "test")}
    server.respond = cases.Scripted([row for rows in splits.values() for row in rows], **case.pop("model", {}))
    numbers = iter(range(1, 1000))
    examples = Examples(**{name: [Row(id=next(numbers), **row) for row in plainly(splits[name])] for name in splits})
    metric, limit = case.pop("metric", "auto"), case.pop("max_calls", None)
    Path("own_metric.py").write_text(METRIC)
    models = Models.named(MODEL, api_base=URL)
    recipe = Recipe(task=TASK, models=models, metric=metric, settings=fgt_dspy.Settings.of(**case))
    with fgt_dspy.session(cache_dir="cache", max_calls=limit):
        made = learn(recipe, examples, "pin")
        if examples.test:
            evaluate_run(made)


def journal(server, program, case):
    case = dict(case)
    server.respond = cases.Scripted(case["train"], **case.pop("model", {}))
    case |= {name: plainly(case[name]) for name in ("train", "valset") if name in case}
    with dspy.context(lm=dspy.LM(MODEL, api_base=URL)), fgt_dspy.record("pin", cache_dir="cache"):
        result = getattr(programs, program)(**case)
    Path("pin/expected.json").write_text(json.dumps({"program": program, "arguments": case, "result": result}))


def edited(server, then):
    """A pin, a rewrite, a deletion and a line of the user's own, and what is done next."""
    server.respond, out = cases.Scripted(), "old" if "--from" in then else "pin"
    write("more.jsonl", [*tickets(8, start=6), *cases.many("printer", "Wren", 3), cases.about("sofa", "Plover")])
    write("other.jsonl", [cases.about("sofa", "Plover"), *cases.many("toner", "Falcon", 4)])
    write("against.jsonl", [cases.about("sofa", "Plover"), *cases.many("kettle", "Falcon", 8)])
    fgt("learn", write("rows.jsonl", tickets(6)), *LEARN, out)
    file = Path(out, "guidelines.txt")
    lines = [
        f"! {line}" if "printer" in line else line for line in file.read_text().splitlines() if "badge" not in line
    ]
    file.write_text("\n".join([*lines, rule("kettle", "Wren")]).replace("answer Heron", "answer Osprey") + "\n")
    fgt(*then)
    assert Run("pin").edited


def commands(server, *steps):
    server.respond = cases.Scripted()
    write("rows.jsonl", tickets(18))
    write("more.jsonl", [*tickets(3, start=30), cases.about("sofa", "Plover")])
    write("corrected.jsonl", [{**tickets(2)[1], "label": "Wren"}, cases.about("sofa", "Egret")])
    for step in steps:
        fgt(*step)


def unfinished(server, rows, calls):
    """A run that its budget stopped, and what finishing it took and gave."""
    server.respond = World()
    command = ["learn", write("pin/rows.jsonl", tickets(rows)), *LEARN]
    fgt(*command, "pin/run", "--max-calls", str(calls), "--concurrency", "1", code=1)
    fgt(*command, "whole")
    expected = {"calls": server.calls - calls, "guidebook": json.loads(Path("whole/guidebook.json").read_text())}
    Path("pin/expected.json").write_text(json.dumps(expected))


def cache(server):
    server.respond = lambda messages: "Heron"
    with fgt_dspy.session(cache_dir="pin"):
        dspy.LM(MODEL, api_base=URL)("Who owns the laptop?")


def paged(server, *steps):
    """Commands against a stand-in whose drafts are wrong about printers, so that `pages` has repairs to keep."""
    server.respond = cases.Misled()
    write("rows.jsonl", [*tickets(63), cases.about("laptop", "Wren", floor=1), cases.about("kettle", "Plover")])
    write("more.jsonl", [*tickets(12, start=90), *cases.many("sofa", "Plover", 6)])
    for step in steps:
        step() if callable(step) else fgt(*step)


def by_hand(file):
    """Pin a guideline, rewrite one, delete one and add one."""
    lines = [f"! {line}" if "router" in line else line for line in Path(file).read_text().splitlines()]
    kept = [line.replace("answer Heron", "answer Osprey") for line in lines if "badge" not in line]
    Path(file).write_text("\n".join([*kept, rule("fridge", "Wren")]) + "\n")


def compiled(server, case, before=None):
    """The run folder of a compile. With `before`, it is compiled again after an edit."""
    server.respond = cases.Scripted()
    with dspy.context(lm=dspy.LM(MODEL, api_base=URL)), fgt_dspy.session(cache_dir="cache"):
        if before:
            programs.compile_program(**case, log_dir="pin/run")
            by_hand(before)
        result = programs.compile_program(**case, log_dir="pin/run")
    Path("pin/expected.json").write_text(json.dumps({"arguments": case, "result": result}))


def format_2():
    pages, adding = ["learn", "rows.jsonl", "--strategy", "pages", *LEARN], ["--from", "old", *LEARN, "pin"]
    pin("runs/2-pages", paged, [*pages, "pin"])
    pin("runs/2-pages-select", paged, [*pages, "pin", "--select", "2", "--holdout", "0.1"])
    pin("runs/2-pages-validate", paged, [*pages, "pin", "--validate", "0.2", "--rounds", "2"])
    pin("runs/2-pages-capped", paged, [*pages, "pin", "--max-prompt-tokens", "90"])
    pin("runs/2-pages-from", paged, [*pages, "old"], ["learn", "more.jsonl", "--strategy", "pages", *adding])
    pin(
        "runs/2-pages-evaluations",
        paged,
        [*pages, "pin", "--holdout", "0.1"],
        ["eval", "pin", "--methods", "io,few-shot,nearest,fgt", "--seeds", "2"],
        ["score", "pin", "--test", "--prompts", "2"],
    )
    edit = partial(by_hand, "pin/guidelines.txt")
    pin("runs/2-pages-edited", paged, [*pages, "pin"], edit, ["eval", "pin", "--data", "more.jsonl", "--limit", "4"])
    pin("runs/2-pages-edited-relearned", paged, [*pages, "pin"], edit, [*pages, "pin"])
    pin("runs/2-rows", paged, ["learn", "more.jsonl", *LEARN, "pin", "--holdout", "0.2", "--validate", "0.2"])
    pin("unfinished/2-pages", unfinished, 203, 12)
    few, more = {"train": tickets(8)}, {"train": tickets(30), "strategy": "pages"}
    pin("compiles/2-rows", compiled, few | {"steps": 2, "valset": tickets(4, start=40)})
    pin("compiles/2-pages", compiled, more | {"valset": tickets(6, start=40)})
    pin("compiles/2-edited", compiled, few, "pin/run/predictors/self/guidelines.txt")
    pin("journals/2-rows", journal, "learn", few)
    pin("journals/2-rows-valset", journal, "learn", few | {"valset": tickets(6, start=40)})
    pin("journals/2-pages", journal, "learn", more)
    pin("journals/2-compile", journal, "compile_program", few | {"steps": 2})


if __name__ == "__main__":
    if HERE.parents[1] in Path(fgt_dspy.__file__).resolve().parents:
        sys.exit(__doc__)
    sys.path.insert(0, "")
    for name, case in cases.RUNS.items():
        pin(f"runs/{name}", run, case)
    for name, (program, case) in cases.JOURNALS.items():
        pin(f"journals/{name}", journal, program, case)
    first, adding = ["learn", "rows.jsonl", *LEARN], ["--from", "old", *LEARN, "pin"]
    pin("runs/edited", edited, ["eval", "pin", "--data", "more.jsonl"])
    pin("runs/edited-relearned", edited, ["learn", "more.jsonl", *LEARN, "pin"])
    pin("runs/edited-from", edited, ["learn", "other.jsonl", *adding, "--validate", "0.4"])
    pin("runs/edited-harmful-pin", edited, ["learn", "against.jsonl", *adding, "--validate", "0.5"])
    pin("runs/edited-paper", edited, ["learn", "more.jsonl", *adding, "--preset", "paper"])
    pin("runs/edited-capped", edited, ["learn", "more.jsonl", *adding, "--max-prompt-tokens", "110"])
    pin("runs/from", commands, [*first, "old"], ["learn", "more.jsonl", *adding])
    pin("runs/wrong-from-corrected", commands, [*first, "old"], ["learn", "corrected.jsonl", *adding])
    pin(
        "runs/teacher",
        commands,
        [*first, "pin", "--preset", "paper", "--teacher", f"{MODEL}-2", "--teacher-api-base", URL],
    )
    pin(
        "runs/evaluations",
        commands,
        [*first, "pin", "--holdout", "0.33"],
        ["eval", "pin", "--methods", "io,cot,few-shot,few-shot-cot,many-shot,fgt", "--seeds", "2"],
        ["eval", "pin", "--methods", "leap,fgt-no-process,direct-combine,ape,prompt-agent", "--limit", "3"],
        ["score", "pin", "--test", "--prompts", "3"],
    )
    pin("unfinished/few-rows", unfinished, 8, 13)
    pin("unfinished/many-rows", unfinished, 203, 560)
    pin("caches/one-call", cache)
    format_2()
