"""A stand-in that plays every part in every method. Its scores say nothing about any real model."""

import hashlib
import json
import re

from tests.standins import RULE, TASK, World, fields_of, role_of, rule, tagged, tickets

ITEM = r"The (\w+) on floor"


def number(text, below):
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4]) % below


def rules_in(text):
    """A rule for each owner that the text gives away, in a rule, a shot or a correction."""
    told = re.findall(
        rf"{ITEM}(?:(?!{ITEM}).)*?(?:correct answer(?: is)?|\n(?=Answer: \w+(?:\n\n|\n</|$))Answer): (\w+)",
        text,
        re.DOTALL,
    )
    return list(dict.fromkeys(rule(found[0], found[-1]) for found in [*RULE.findall(text), *told]))


class Lab(World):
    """`World`, which also writes principles, instructions and ratings, and answers DSPy's optimizers."""

    def __call__(self, messages):
        system, asked = messages[0]["content"], messages[-1]["content"]
        wanted = re.findall(r"<(\w+)>\n\{\1\}", system)
        if role_of(messages) != "solve" or "Your output fields are:" not in system:
            return super().__call__(messages)
        given = fields_of(asked)
        if "adherence" in wanted:
            return tagged(**dict.fromkeys(wanted, self.rate(given["prompt"])) | {"assessment": "Rated."})
        if wanted == ["principle"]:
            return tagged(principle=self.rules(given["question"], given["correct_solution"].split()[-1])[0])
        outputs = re.findall(r"^\d+\. `(\w+)`", system.partition("Your output fields are:")[2], re.MULTILINE)
        written = dict.fromkeys(outputs, self.write(asked))
        return json.dumps(written) if "JSON object" in system else tagged(**written)

    def rate(self, prompt):
        return min(100, 40 + 10 * prompt.count("\n- "))

    def write(self, material):
        return "\n".join(["Route it.", *(f"- {text}" for text in rules_in(material))])


def write_bbh(folder, tasks, rows=16):
    """Generated tickets in the layout of a BBH checkout. None of it is BBH's text."""
    for name in ("bbh", "cot-prompts"):
        (folder / name).mkdir(parents=True)
    for index, task in enumerate(tasks):
        examples = [{"input": row["input"], "target": row["label"]} for row in tickets(rows, start=100 * index)]
        (folder / "bbh" / f"{task}.json").write_text(json.dumps({"canary": "generated", "examples": examples}))
        worked = [
            f"Q: {row['input']}\nA: Let's think step by step.\nFind the owner. So the answer is {row['label']}."
            for row in tickets(3, start=9000)
        ]
        (folder / "cot-prompts" / f"{task}.txt").write_text(
            "\n\n".join([f"generated\n-----\n{TASK}", *worked]), newline="\n"
        )
    return folder
