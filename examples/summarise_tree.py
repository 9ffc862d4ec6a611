"""TreeReduce on something other than guidelines: one summary of many tickets, four at a time.

FGT_MODEL=openai/gpt-5.4-mini python examples/summarise_tree.py    # FGT_API_BASE names a server of your own
"""

import csv
import os
from pathlib import Path

import dspy

from fgt_dspy import TreeReduce


class Summarise(dspy.Signature):
    """Combine the notes into a short account of what is going wrong. Keep every kind of equipment that they name."""

    notes: list[str] = dspy.InputField()
    summary: str = dspy.OutputField()


dspy.configure(lm=dspy.LM(os.getenv("FGT_MODEL", "openai/gpt-5.4-mini"), api_base=os.getenv("FGT_API_BASE")))
with (Path(__file__).parent / "tickets.csv").open(encoding="utf-8", newline="") as file:
    tickets = [row["ticket"] for row in csv.DictReader(file)]

reduced = TreeReduce(dspy.Predict(Summarise), k=4)(items=tickets)

print("Texts at each level:", [len(level) for level in reduced.levels])
print(reduced.result)
