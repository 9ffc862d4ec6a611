"""The DSPy programs that FGT is measured against. Each runs in a process of its own and prints one line of JSON.

python -m benchmarks.speed.peers gepa URL ROWS.csv TEST_URL
"""

import csv
import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import dspy

from benchmarks.speed.harness import MODEL, THREADS
from benchmarks.speed.standin import task_for, tickets


def _lm(url, **options):
    return dspy.LM(MODEL, model_type="chat", api_base=url, api_key="not-needed", **options)


def _examples(rows):
    return [dspy.Example(question=question, answer=label).with_inputs("question") for question, label in rows]


def _signature(rows):
    return dspy.Signature("question -> answer", task_for(sorted({label for _, label in rows})))


def _right(gold, pred, trace=None):
    return gold.answer == pred.answer


def _with_feedback(gold, pred, trace=None, pred_name=None, pred_trace=None):
    return dspy.Prediction(score=float(_right(gold, pred)), feedback=f"The correct answer is {gold.answer}.")


def _optimizer(name, lm):
    if name == "gepa":
        return dspy.GEPA(_with_feedback, auto="light", reflection_lm=lm, num_threads=THREADS)
    if name == "mipro":
        return dspy.MIPROv2(_right, auto="light", num_threads=THREADS)
    from fgt_dspy import FGTOptimizer

    return FGTOptimizer(_with_feedback, num_threads=THREADS, check=name != "fgt-unchecked")


def compile_with(name, url, rows, test_url):
    """Time `compile` alone. The scores, from another server, only show that the stand-in let the optimizer work."""
    dspy.configure(lm=(lm := _lm(url)))
    student, optimizer = dspy.ChainOfThought(_signature(rows)), _optimizer(name, lm)
    start = time.perf_counter()
    tuned = optimizer.compile(student, trainset=_examples(rows))
    wall = time.perf_counter() - start
    test = _examples(tickets(200, start=10_000))
    with dspy.context(lm=_lm(test_url, cache=False)):
        before, after = (sum(_right(row, program(**row.inputs())) for row in test) for program in (student, tuned))
    return {"wall": wall, "before": before, "after": after, "of": len(test)}


def predict(url, rows, *, cache):
    """The CPU seconds of one `dspy.Predict` call a question, after imports and a first call."""
    dspy.configure(lm=_lm(url, cache=cache))
    ask = dspy.Predict(_signature(rows))
    ask(question="A first call loads the price list.")
    questions = list(dict.fromkeys(question for question, _ in rows))
    start = time.process_time()
    with ThreadPoolExecutor(THREADS) as pool:
        calls = sum(bool(said.answer) for said in pool.map(lambda question: ask(question=question), questions))
    return {"cpu": time.process_time() - start, "calls": calls}


def main(name, url, path, *more):
    with Path(path).open(newline="", encoding="utf-8") as file:
        rows = list(csv.reader(file))[1:]
    bare = name.startswith("predict")
    result = predict(url, rows, cache=name == "predict") if bare else compile_with(name, url, rows, *more)
    print(f"\n{json.dumps(result)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
