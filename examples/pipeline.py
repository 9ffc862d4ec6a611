"""Tune a two-step program. The office has nicknames for its equipment, which the first step does not know.

FGT_MODEL=openai/gpt-5.4-mini python examples/pipeline.py    # FGT_API_BASE names a server of your own
"""

import os

import dspy

from fgt_dspy import FGTOptimizer

TEAMS = {"printer": "Falcon", "laptop": "Heron", "badge": "Osprey"}
NICKNAMES = {"toaster": "printer", "brick": "laptop", "biscuit": "badge"}


class Triage(dspy.Module):
    def __init__(self):
        super().__init__()
        owners = " ".join(f"When it mentions the {item}, answer {team}." for item, team in TEAMS.items())
        self.extract = dspy.Predict(dspy.Signature("ticket -> item", f"Name the broken item: {', '.join(TEAMS)}."))
        self.classify = dspy.Predict(dspy.Signature("item -> team", f"Name the item's team. {owners}"))

    def forward(self, ticket):
        return self.classify(item=self.extract(ticket=ticket).item)


def same_team(gold, pred, trace=None):
    return dspy.Prediction(score=gold.team == pred.team, feedback=f"This ticket belongs to {gold.team}.")


dspy.configure(lm=dspy.LM(os.getenv("FGT_MODEL", "openai/gpt-5.4-mini"), api_base=os.getenv("FGT_API_BASE")))
trainset = [
    dspy.Example(ticket=f"The {nickname} {trouble}.", team=TEAMS[item]).with_inputs("ticket")
    for nickname, item in NICKNAMES.items()
    for trouble in ("has stopped working", "needs replacing")
]

tuned = FGTOptimizer(same_team).compile(Triage(), trainset=trainset)

for name, book in tuned.guidebooks.items():
    print(f"{name}: {len(book.guidelines)} guidelines")
    for guideline in book.guidelines:
        print(f"  {guideline.text} (examples {', '.join(map(str, guideline.sources))})")
print("A new ticket goes to", tuned(ticket="The brick will not start.").team)
