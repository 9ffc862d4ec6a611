"""A user's programs, written against b0fa05c. The journals hold their calls, so their words must never change."""

import dspy

from fgt_dspy import FGT, FGTOptimizer


class Desk(dspy.Module):
    def __init__(self):
        super().__init__()
        self.name = dspy.Predict("ticket -> item")
        self.route = dspy.ChainOfThought("item -> team")

    def forward(self, ticket):
        return self.route(item=self.name(ticket=ticket).item)


def same_team(gold, pred, trace=None):
    return gold.team == pred.team


def half_for_a_guess(gold, pred, trace=None):
    score = 1.0 if gold.team == pred.team else 0.5 * (gold.team == "Heron")
    return dspy.Prediction(score=score, feedback=f"The owner is {gold.team}.")


def learn(train, valset=None, **options):
    result = FGT("Route the ticket to a team.", **options)(examples=train, valset=valset)
    return {"guidebook": result.guidebook.model_dump(mode="json"), "prompt": result.guidebook.prompt}


def compile_program(train, valset=None, steps=1, partial_credit=False, again=None, **options):
    def examples(rows):
        return rows and [dspy.Example(ticket=row["input"], team=row["label"]).with_inputs("ticket") for row in rows]

    student = Desk() if steps == 2 else dspy.Predict("ticket -> team")
    optimizer = FGTOptimizer(half_for_a_guess if partial_credit else same_team, **options)
    tuned = optimizer.compile(student, trainset=examples(train), valset=examples(valset))
    if again:
        tuned = optimizer.compile(student, trainset=examples(again), start=tuned)
    return _learned(tuned)


def compile_two_outputs(train):
    trainset = [dspy.Example(ticket=row["input"], team=row["label"], pace=row["pace"]) for row in train]
    student = dspy.Predict("ticket -> team, pace")
    return _learned(FGTOptimizer(same_team).compile(student, trainset=[row.with_inputs("ticket") for row in trainset]))


def _learned(tuned):
    return {
        "guidebooks": {name: book.model_dump(mode="json") for name, book in tuned.guidebooks.items()},
        "instructions": {name: each.signature.instructions for name, each in tuned.named_predictors()},
    }
