"""Tune one predictor on generated toy tickets, whose teams no model could guess.

FGT_MODEL=openai/gpt-5.4-mini python examples/one_predictor.py    # FGT_API_BASE names a server of your own
"""

import csv
import os
from pathlib import Path
from typing import Literal

import dspy

from fgt_dspy import FGTOptimizer


class Route(dspy.Signature):
    """Route the ticket to a team."""

    ticket: str = dspy.InputField()
    team: Literal["Comet", "Falcon", "Granite", "Maple", "Otter", "Willow"] = dspy.OutputField()


def load(name):
    with (Path(__file__).parent / name).open(encoding="utf-8", newline="") as file:
        return [dspy.Example(ticket=r["ticket"], team=r["team"]).with_inputs("ticket") for r in csv.DictReader(file)]


def same_team(gold, pred, trace=None):
    return gold.team == pred.team


dspy.configure(lm=dspy.LM(os.getenv("FGT_MODEL", "openai/gpt-5.4-mini"), api_base=os.getenv("FGT_API_BASE")))
program, trainset, testset = dspy.Predict(Route), load("tickets.csv"), load("tickets-test.csv")[:20]

optimizer = FGTOptimizer(same_team)
print("Expected calls:", optimizer.estimate(program, trainset=trainset).total.calls)
tuned = optimizer.compile(program, trainset=trainset)

print(tuned.signature.instructions)
for name, candidate in {"Before": program, "After": tuned}.items():
    right = sum(same_team(example, candidate(**example.inputs())) for example in testset)
    print(f"{name}: {right} of {len(testset)} test tickets")
