"""A stand-in that marks its answers. It follows rules mechanically, so it says nothing of how real models mark."""

import re

from tests.evaluation.standins import Lab
from tests.standins import RULE


class Marking(Lab):
    """Sure with one owner among the guidelines that apply, torn with two, and uncovered with none."""

    def solve(self, prompt, question):
        if "Confidence:" not in question:
            return super().solve(prompt, question)
        rules = re.findall(rf"^- \[(G\d+)\] .*{RULE.pattern}", prompt, re.MULTILINE)
        used = {number: owner for number, item, owner in rules if re.search(rf"\b{item}\b", question)}
        mark = {0: "uncovered", 1: "sure"}.get(len(set(used.values())), "torn")
        answer = next(iter(used.values()), "Falcon")
        return f"I looked.\nGuidelines used: {', '.join(used) or 'none'}\nConfidence: {mark}\nAnswer: {answer}"
