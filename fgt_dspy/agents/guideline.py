"""The guideline agent: discuss one reviewed answer, design a principle, and write guidelines."""

from typing import Any

import dspy

from fgt_dspy import signatures
from fgt_dspy.agents import plain, replies
from fgt_dspy.agents.asking import Agent
from fgt_dspy.agents.feedback import describe_case


class GuidelineAgent(Agent):
    """Draw guidelines from one reviewed answer. It takes the arguments of `Agent`."""

    def __init__(self, *args: Any, **words: Any) -> None:
        super().__init__(*args, **words)
        if self.style == "staged":
            self.discuss = self.prompts.predictor(signatures.guideline.Discuss)
            self.design = self.prompts.predictor(signatures.guideline.Design)
            self.write = self.prompts.predictor(signatures.guideline.Write)
        else:
            self.draw = self.prompts.predictor(signatures.guideline.DrawGuidelines)
            self.write_plainly = self.prompts.predictor(signatures.plain.WriteRule)

    def forward(self, task: str, question: str, answer: str, feedback: str, expected: str = "") -> dspy.Prediction:
        """Give `discussion`, `design` and `guidelines`, a list of texts that may be empty."""
        case: dict[str, Any] = describe_case(self.prompts, task, question, answer, expected) | {"feedback": feedback}
        if self.style == "staged":
            discussion = self.ask(self.discuss, lambda said: replies.prose(said.discussion), **case)
            design = self.ask(self.design, lambda said: replies.prose(said.design), discussion=discussion, **case)
            rules = self.ask(self.write, lambda said: replies.rules(said.guidelines), design=design, **case)
            return dspy.Prediction(discussion=discussion, design=design, guidelines=rules)
        if self.is_plain(self.write_plainly):
            rules = plain.write(self, self.write_plainly, task, question, expected, feedback)
            return dspy.Prediction(discussion="", design="", guidelines=rules)
        return self.ask(self.draw, _read, **case)


def _read(said: dspy.Prediction) -> dspy.Prediction:
    return dspy.Prediction(discussion=said.discussion, design=said.design, guidelines=replies.rules(said.guidelines))
