"""Stand-in models. They follow rules mechanically, so their scores say nothing about any real model.

world = World()
lm = in_process(world)                      # or Server(world), over HTTP
FGT(TASK)(examples=tickets(12))
"""

import json
import re
import threading
import uuid

import dspy
from dspy.lm15 import Message, Response, Usage

TASK = "Route the ticket to a team."
OWNERS = {
    "printer": "Falcon",
    "laptop": "Heron",
    "badge": "Osprey",
    "monitor": "Kestrel",
    "headset": "Plover",
    "router": "Wren",
}
RULE = re.compile(r"mentions the (\w+), answer (\w+)")


def tickets(n, owners=OWNERS, start=0):
    items = list(owners)
    return [
        {"input": f"The {items[i % len(items)]} on floor {i} is broken.", "label": owners[items[i % len(items)]]}
        for i in range(start, start + n)
    ]


def rule(item, owner):
    return f"When the ticket mentions the {item}, answer {owner}."


def tagged(**fields):
    return "\n".join(f"<{name}>\n{value}\n</{name}>" for name, value in fields.items())


def fields_of(text):
    return dict(re.findall(r"<(\w+)>\n(.*?)\n</\1>", text, re.DOTALL))


def role_of(messages):
    """Which agent is asking, by the fields that it wants back."""
    wanted = re.findall(r"<(\w+)>\n\{\1\}", messages[0]["content"])
    pages = {"remove": "revise", "overruled": "merge_drafts", "personal": "proofread", "misses": "audit"}
    if "personal" in wanted and "misses" in wanted:
        return "finish"
    if "`known`" in messages[0]["content"] and wanted:
        return "draft"
    if role := next((pages[name] for name in wanted if name in pages), None):
        return role
    roles = {"merged": "gather", "analysis": "feedback", "verdict": "judge"}
    roles |= dict.fromkeys(("discussion", "design", "guidelines"), "guideline")
    return next((roles[name] for name in wanted if name in roles), "solve")


def numbered_rules(guidebook):
    """For each item, the number of the first guideline about it, and the owner that it gives."""
    found = re.findall(rf"^G(\d+)\. .*?{RULE.pattern}", guidebook, re.MULTILINE)
    return {item: (int(number), owner) for number, item, owner in reversed(found)}


class World:
    """A capable model in a world where each item has an arbitrary owner. Subclass it to add a fault."""

    def __call__(self, messages):
        role, asked = role_of(messages), messages[-1]["content"]
        return self.solve(messages[0]["content"], asked) if role == "solve" else getattr(self, role)(**fields_of(asked))

    def solve(self, prompt, question):
        """It obeys the first guideline that applies, and otherwise guesses."""
        owners = [owner for item, owner in RULE.findall(prompt) if re.search(rf"\b{item}\b", question)]
        return f"I looked for a guideline that applies.\nAnswer: {owners[0] if owners else 'Falcon'}"

    def judge(self, answer, expected, **_):
        return tagged(comparison="Compared.", verdict="right" if expected in answer else "wrong")

    def feedback(self, expected, **_):
        return tagged(analysis=f"The item belongs to {expected}.", label_check="sound")

    def guideline(self, question, expected, **_):
        rules = "\n".join(f"- {text}" for text in self.rules(question, expected))
        return tagged(discussion="Items have owners.", design="Name the owner.", guidelines=rules)

    def rules(self, question, expected):
        return [rule(question.split()[1], expected)]

    def draft(self, rows, known="", **_):
        lines = [f"- {text} {numbers[:10]}" for text, numbers in self.rules_for(rows).items() if text not in known]
        text = "\n".join(["## Items", *lines]) if lines else "none"
        return tagged(discussion="Items have owners.", guidelines=text)

    def merge_drafts(self, drafts, **_):
        numbered = [(int(number), text) for number, text in re.findall(r"^(\d+)\. (.*) \{.*$", drafts, re.MULTILINE)]
        lines = [f"- {text} {numbers or ''}" for text, numbers in self.merge(numbered)]
        return tagged(guidelines="\n".join(["## Items", *lines]), overruled="none")

    def audit(self, guidebook, rows, **_):
        """It lists each row whose label is not what the first guideline about its item gives."""
        rules, lines = numbered_rules(guidebook), []
        for row in map(json.loads, rows.split("\n")):
            number, owner = next((rules[word] for word in row["question"].split() if word in rules), (None, None))
            if owner and owner != row.get("label", owner):
                lines.append(f"row {row['row']}: G{number} gives {owner}")
        return tagged(misses="\n".join(lines) or "none")

    def revise(self, guidebook, mistakes, rows, **_):
        """It gives each mistaken item the owner that most of its rows have, in the place of any other."""
        rules, lines = numbered_rules(guidebook), []
        every = "\n".join(line for line in f"{mistakes}\n{rows}".split("\n") if line.startswith("{"))
        for text, numbers in World().rules_for(every).items():
            ((item, owner),) = RULE.findall(text) or [(None, None)]
            if item and f" {item} " in mistakes and rules.get(item, (0, ""))[1] != owner:
                lines.append(f"- {f'G{rules[item][0]}: ' if item in rules else ''}{text} {numbers[:10]}")
        return tagged(analysis="G1 was compared with row 1.", guidelines="\n".join(lines) or "none", remove="none")

    def finish(self, guidebook, rows, **_):
        covered = numbered_rules(guidebook)
        new = {text: cited for text, cited in self.rules_for(rows).items() if text not in guidebook}
        lines = [
            f"- {text} {cited[:10]}" for text, cited in new.items() if not covered.keys() & dict(RULE.findall(text))
        ]
        added = tagged(guidelines="\n".join(["## Items", *lines]) if lines else "none")
        return "\n".join([self.audit(guidebook, rows), added, self.proofread(guidebook)])

    def proofread(self, guidebook, **_):
        return tagged(personal="none", contradicts="none")

    def rules_for(self, rows):
        """The rules of a page, each with the numbers of its rows. An item goes to the owner that most of them give."""
        cited = {}
        for row in map(json.loads, rows.split("\n")):
            for text in self.rules(row["question"], row.get("label", "")):
                cited.setdefault(text, []).append(row["row"])
        best = {}
        for text in cited:
            item = next(iter(dict(RULE.findall(text))), text)
            best[item] = max(best.get(item, text), text, key=lambda each: len(cited[each]))
        return {text: cited[text] for text in best.values()}

    def gather(self, guidelines, **_):
        numbered = [(int(number), text) for number, text in re.findall(r"^(\d+)\. (.*)$", guidelines, re.MULTILINE)]
        lines = [f"- {text} {numbers or ''}" for text, numbers in self.merge(numbered)]
        return tagged(merged="\n".join(lines), conflicts="none")

    def merge(self, numbered):
        """Pairs of a text and the numbers that it cites."""
        cited = {}
        for number, text in numbered:
            cited.setdefault(text, []).append(number)
        return list(cited.items())


class Engine:
    """Calls `respond(messages)` in process. It gives a text, a `(text, finish_reason)` pair, or raises."""

    def __init__(self, respond):
        self.respond, self.requests, self.lock = respond, [], threading.Lock()
        self.identity = uuid.uuid4().hex

    def __deepcopy__(self, memo):
        return self

    def complete(self, request):
        messages = [{"role": "system", "content": request.system}] if request.system else []
        messages += [{"role": each.role, "content": each.parts[0].text} for each in request.messages]
        with self.lock:
            self.requests.append(messages)
        reply = self.respond(messages)
        text, finish = reply if isinstance(reply, tuple) else (reply, "stop")
        read, written = sum(len(each["content"]) for each in messages) // 4, len(text) // 4
        usage = Usage(input_tokens=read, output_tokens=written, total_tokens=read + written)
        return Response(
            id=None, model=request.model, message=Message.assistant(text), finish_reason=finish, usage=usage
        )


def in_process(respond=None, model="stand-in/world", **options):
    """An LM with no socket. `lm.engine.requests` holds what reached it."""
    return dspy.LM(model, engine=Engine(respond or World()), **options)
