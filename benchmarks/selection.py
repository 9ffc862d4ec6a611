"""How often a shipped guidebook gives a question its label's guideline: `python -m benchmarks.selection FOLDER`.

FOLDER holds Banking77's train.csv and test.csv. No model is used. Each guideline is only "Answer LABEL.", the hardest
case, as cues can weigh no words but the guidelines' own.
"""

import csv
import random
import sys
from collections import defaultdict
from pathlib import Path

from fgt_dspy import Guidebook, Guideline, retrieval
from fgt_dspy.data import Row
from fgt_dspy.guidebook.shipping import shipped
from fgt_dspy.learning.evidence import with_cues


def read(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))[1:]


def measure(train, test, rows_a_label):
    questions = defaultdict(list)
    for question, label in random.Random(2).sample(train, len(train)):
        if len(questions[label]) < rows_a_label:
            questions[label].append(question)
    rows, rules = {}, []
    for label, own in questions.items():
        ids = range(len(rows) + 1, len(rows) + 1 + len(own))
        rows |= {n: Row(id=n, input=question, label=label) for n, question in zip(ids, own, strict=True)}
        rules.append(Guideline.drawn("g", f"Answer {label}.", read=tuple(ids)))
    book = shipped(with_cues(Guidebook(task="Sort.", guidelines=rules, labels=list(questions), select=1), rows))
    # For comparison: every word of the rows, which could not ship.
    every_word = retrieval.Index(" ".join([f"Answer {label}.", *own]) for label, own in questions.items())
    for count in (20, 3):
        chooser = book.replace(select=count)
        ours = sum(f"Answer {label}." in map(str, chooser.selected(question)) for question, label in test)
        theirs = sum(f"Answer {label}." in (rules[at].text for at in every_word.nearest(q, count)) for q, label in test)
        print(
            f"{rows_a_label} rows a guideline, among {count}: {ours:,} of {len(test):,} ({ours / len(test):.1%}); "
            f"with all the rows' words, {theirs / len(test):.1%}"
        )


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for size in (3, 10, 40):
        measure(read(folder / "train.csv"), read(folder / "test.csv"), size)
