"""Compile a program of three outputs into a run folder. Then report on it, edit it, apply it and replay it.

FGT_MODEL=openai/gpt-5.4-mini python examples/triage.py runs/triage    # FGT_API_BASE names a server of your own

The tickets are a generated toy, with conventions that no model could guess.
"""

import os
import sys
from pathlib import Path
from typing import Literal

import dspy

from fgt_dspy import FGTOptimizer, replay, runs
from fgt_dspy.report import write_report

TEAMS = {"printer": "Falcon", "laptop": "Heron"}
PRIORITIES = {"basement": "low", "lobby": "high"}
CHANNELS = {"intern": "email", "director": "phone"}


class Team(dspy.Signature):
    """Route the ticket to a team."""

    ticket: str = dspy.InputField()
    team: Literal["Falcon", "Heron", "Osprey"] = dspy.OutputField()


class Priority(dspy.Signature):
    """Say how urgent the ticket is."""

    ticket: str = dspy.InputField()
    priority: Literal["low", "high"] = dspy.OutputField()


class Channel(dspy.Signature):
    """Say how to reply to the ticket."""

    ticket: str = dspy.InputField()
    channel: Literal["email", "phone"] = dspy.OutputField()


class Triage(dspy.Module):
    def __init__(self):
        super().__init__()
        self.route, self.rank, self.contact = dspy.Predict(Team), dspy.Predict(Priority), dspy.Predict(Channel)

    def forward(self, ticket):
        return dspy.Prediction(
            team=self.route(ticket=ticket).team,
            priority=self.rank(ticket=ticket).priority,
            channel=self.contact(ticket=ticket).channel,
        )


def share_right(gold, pred, trace=None):
    return sum(gold[field] == pred[field] for field in ("team", "priority", "channel")) / 3


def tickets(trouble):
    return [
        dspy.Example(
            ticket=f"The {item} in the {place} {trouble}, says the {person}.", team=team, priority=rank, channel=channel
        ).with_inputs("ticket")
        for item, team in TEAMS.items()
        for place, rank in PRIORITIES.items()
        for person, channel in CHANNELS.items()
    ]


def main(run):
    def compile_triage():
        optimizer = FGTOptimizer(share_right, log_dir=run)
        return optimizer.compile(Triage(), trainset=tickets("is broken"), valset=tickets("will not start"))

    tuned = compile_triage()
    print(tuned.evaluation.verdict)
    for name, book in tuned.guidebooks.items():
        print(f"{name}:", *(f"\n  {guideline}" for guideline in book.guidelines), sep="")

    print("The report is in", write_report(run).path)  # Or `fgt report RUN`.

    with (run / "predictors" / "route" / "guidelines.txt").open("a", encoding="utf-8") as file:  # Or any editor.
        file.write("When the ticket mentions the badge, answer Osprey.\n")
    edited = runs.apply(run, Triage())
    print("Edited:", edited(ticket="The badge in the lobby is broken, says the intern.").toDict())

    with replay(run):
        again = compile_triage()
    print(
        f"Replayed with {again.usage.live.calls} calls, to the same guidebooks:", again.guidebooks == tuned.guidebooks
    )


if __name__ == "__main__":
    dspy.configure(lm=dspy.LM(os.getenv("FGT_MODEL", "openai/gpt-5.4-mini"), api_base=os.getenv("FGT_API_BASE")))
    main(Path(sys.argv[1] if sys.argv[1:] else "runs/triage"))
