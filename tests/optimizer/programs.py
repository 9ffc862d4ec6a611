"""Small DSPy programs, and a stand-in that answers them. Its scores say nothing about any real model."""

import asyncio
import json
import re

import dspy

from tests.standins import OWNERS, RULE, TASK, World, fields_of, role_of, rule, tagged, tickets

SLANG = {"inkbox": "printer", "clamshell": "laptop", "swipey": "badge"}
ALL_RULES = " ".join(rule(item, owner) for item, owner in OWNERS.items())


def examples(n, start=0, owners=OWNERS):
    rows = tickets(n, owners, start)
    return [dspy.Example(ticket=row["input"], team=row["label"]).with_inputs("ticket") for row in rows]


def slang_examples(n, start=0):
    """Half of these use a nickname that the first step does not know."""
    plain = {item: OWNERS[item] for item in ("monitor", "headset", "router")}
    return examples(n, start, {name: OWNERS[item] for name, item in SLANG.items()} | plain)


def exact(gold, pred, trace=None):
    return gold.team == pred.team


def router(instructions=TASK):
    return dspy.Predict(dspy.Signature("ticket -> team", instructions))


def accuracy(program, rows):
    return sum(program(**row.inputs()).team == row.team for row in rows) / len(rows)


def texts(book):
    return sorted(each.text for each in book.guidelines)


class Pipeline(dspy.Module):
    def __init__(self, owners=ALL_RULES):
        super().__init__()
        self.extract = dspy.Predict(dspy.Signature("ticket -> item", "Name the broken item."))
        self.classify = dspy.Predict(dspy.Signature("item -> team", f"Name the item's team. {owners}"))

    def forward(self, ticket):
        return self.classify(item=self.extract(ticket=ticket).item)


class Desk(World):
    """Fills a predictor's fields by the rules in its prompt. As an agent it reads only what it is shown."""

    def __call__(self, messages):
        if role_of(messages) != "solve" or "Your output fields are" not in messages[0]["content"]:
            return super().__call__(messages)
        prompt, asked = messages[0]["content"], messages[-1]["content"].partition("Output format")[0]
        outputs = re.findall(r"^\d+\. `(\w+)`", prompt.partition("Your output fields are")[2], re.MULTILINE)
        return self.step(outputs, prompt, fields_of(asked), messages)

    def step(self, outputs, prompt, given, messages):
        text = " ".join(given.values())
        answers = [answer for word, answer in RULE.findall(prompt) if re.search(rf"\b{word}\b", text)]
        guesses = {"team": "Falcon", "item": [*text.split(), "", ""][1]}
        return tagged(**{name: [*answers, guesses[name]][0] if name in guesses else "Thinking." for name in outputs})

    def feedback(self, question, answer, expected, trace=None, **_):
        if trace is None:
            return super().feedback(expected)
        owner, wrote = expected.split()[-1], answer.split()[-1]
        if answer.startswith("team:"):
            at_fault = OWNERS.get(thing(question)) == owner != wrote
        else:
            at_fault = OWNERS.get(wrote) != owner
        return tagged(analysis="I followed the trace.", blame="responsible" if at_fault else "blameless")

    def guideline(self, task, question, expected, **_):
        return tagged(
            discussion="A convention.", design="State it.", guidelines=f"- {self.taught(task, question, expected)}"
        )

    def taught(self, task, question, expected):
        owner = expected.split()[-1]
        if "It writes:\n- `item`" in task:
            owner = next(item for item in OWNERS if OWNERS[item] == owner)
        return rule(thing(question), owner)

    def draft(self, task, rows, known="", **_):
        """A rule for each row, except where this step was handed something that is no item."""
        cited = {}
        for row in map(json.loads, rows.split("\n")):
            if not row["question"].startswith("item:") or thing(row["question"]) in OWNERS:
                cited.setdefault(self.taught(task, row["question"], row["label"]), []).append(row["row"])
        lines = [f"- {text} {numbers}" for text, numbers in cited.items() if text not in known]
        return tagged(guidelines="\n".join(lines) or "none")


class TriageDesk(Desk):
    """Answers examples/triage.py. With no guideline it gives a field's first choice."""

    CUES = (
        ("team", r"The (\w+)", "Falcon"),
        ("priority", r"in the (\w+)", "low"),
        ("channel", r"says the (\w+)", "email"),
    )

    def step(self, outputs, prompt, given, messages):
        answers = [answer for word, answer in RULE.findall(prompt) if word in given["ticket"]]
        return tagged(**{name: [*answers, first][0] for name, _, first in self.CUES if name in outputs})

    def feedback(self, answer, expected, **_):
        right = set(answer.splitlines()) <= set(expected.splitlines())
        return tagged(analysis="I compared it with its label.", blame="blameless" if right else "responsible")

    def taught(self, task, question, expected):
        name, cue, _ = next(each for each in self.CUES if f"- `{each[0]}`" in task)
        return rule(re.search(cue, question)[1], re.search(rf"{name}: (\w+)", expected)[1])


def thing(question):
    return re.search(r"(?:The|item:) (\w+)", question)[1]


async def look_up(item: str) -> str:
    """Find an item in the register."""
    await asyncio.sleep(0)
    return f"asset {item}"


def agent():
    return dspy.ReAct("ticket -> team", [look_up], max_iters=3)


class AgentDesk(Desk):
    """Looks the item up, then submits what a guideline says, or a guess."""

    def step(self, outputs, prompt, given, messages):
        item = thing(" ".join(each["content"] for each in messages[1:]))
        if given["turn_budget"].startswith("Turn 1"):
            return tool_call("look_up", item=item)
        return tool_call("submit", team=dict(RULE.findall(prompt)).get(item, "Falcon"))


def tool_call(name, **args):
    return tagged(next_thought="Thinking.", tool_calls=json.dumps({"tool_calls": [{"name": name, "args": args}]}))


def asked(lm, role):
    """The fields of each request that reached an agent."""
    return [fields_of(messages[-1]["content"]) for messages in lm.engine.requests if role_of(messages) == role]


def count(lm, role):
    return len(asked(lm, role))
