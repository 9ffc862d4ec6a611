"""The guideline agent: discuss one reviewed answer, design a principle, and write guidelines.

GuidelineAgent()(task="Add.", question="2 + 2", answer="5", expected="4", feedback="It miscounted.").guidelines
"""

from typing import Any

import dspy

from fgt_dspy import signatures
from fgt_dspy.agents import plain, replies
from fgt_dspy.agents.asking import ask, is_plain
from fgt_dspy.agents.feedback import describe_case
from fgt_dspy.concurrency.pool import ThreadedModule
from fgt_dspy.settings import Style


class GuidelineAgent(ThreadedModule):
    def __init__(self, style: Style = "auto") -> None:
        super().__init__()
        self.style = style
        if style == "staged":
            self.discuss = signatures.predictor(signatures.guideline.Discuss)
            self.design = signatures.predictor(signatures.guideline.Design)
            self.write = signatures.predictor(signatures.guideline.Write)
        else:
            self.draw = signatures.predictor(signatures.guideline.DrawGuidelines)
            self.write_plainly = plain.writer()

    def forward(self, task: str, question: str, answer: str, feedback: str, expected: str = "") -> dspy.Prediction:
        """Give `discussion`, `design` and `guidelines`, a list of texts that may be empty."""
        case: dict[str, Any] = describe_case(task, question, answer, expected) | {"feedback": feedback}
        if self.style == "staged":
            discussion = ask(self.discuss, lambda said: replies.prose(said.discussion), **case)
            design = ask(self.design, lambda said: replies.prose(said.design), discussion=discussion, **case)
            rules = ask(self.write, lambda said: replies.rules(said.guidelines), design=design, **case)
            return dspy.Prediction(discussion=discussion, design=design, guidelines=rules)
        if is_plain(self.style, self.write_plainly):
            rules = plain.write(self.write_plainly, task, question, expected, feedback)
            return dspy.Prediction(discussion="", design="", guidelines=rules)
        return ask(self.draw, _read, **case)


def _read(said: dspy.Prediction) -> dspy.Prediction:
    return dspy.Prediction(discussion=said.discussion, design=said.design, guidelines=replies.rules(said.guidelines))
