"""Answer a question with a prompt, sent exactly as it is written."""

import dspy

from fgt_dspy import signatures
from fgt_dspy.agents.asking import Agent, calling, model_of
from fgt_dspy.errors import ReplyFault
from fgt_dspy.guidebook.confidence import without_marks
from fgt_dspy.guidebook.language import answer_line
from fgt_dspy.lm import checked_replies
from fgt_dspy.lm.adapters import PlainAdapter
from fgt_dspy.signatures import Prompts

CUT_OFF = "the reply was cut off at its limit of tokens (raise --max-tokens)"


class Solver(Agent):
    """The system message is the prompt. The user message is the question and one fixed answer-format line.

    Without `process`, that line asks for the answer alone. With `confidence`, it also asks for a mark and for the
    guidelines used, which `guidebook.confidence` numbers and reads.
    """

    def __init__(
        self,
        *,
        process: bool = True,
        confidence: bool = False,
        prompts: Prompts | None = None,
        language: str | None = None,
    ) -> None:
        super().__init__(prompts=prompts, language=language)
        self.process, self.confidence = process, confidence
        self.answer = self.prompts.predictor(signatures.solver.Answer)

    def frame(self, prompt: str) -> tuple[str, str]:
        """The system message, and what follows the question."""
        if not self.confidence:
            return prompt, answer_line(prompt, process=self.process, prompts=self.prompts, language=self.language)
        lines = [
            answer_line(prompt, prompts=self.prompts, language=self.language),
            self.prompts.phrase("confidence.lines"),
        ]
        if not self.process:
            lines.insert(0, self.prompts.phrase("confidence.no_working"))
        return f"{prompt}\n\n{self.prompts.phrase('confidence.meaning')}", "\n".join(lines)

    def forward(self, prompt: str, question: str) -> dspy.Prediction:
        """Give `reply`, the whole text; `cut_off`; and `graded`, the text in which to look for the answer.

        `graded` is empty if the reply was cut off: "It looks like Otter. But the guidelines say" has chosen nothing.
        An empty reply is the model's answer, not a fault.
        """
        model_of(self.answer)
        system, ending = self.frame(prompt)
        with calling(PlainAdapter(ending, system=system)):
            try:
                with checked_replies() as replies:
                    reply = self.answer(question=question).reply
            except dspy.AdapterParseError:
                reply = ""
        if replies and replies[-1].fault is ReplyFault.CUT_OFF:
            return dspy.Prediction(reply=reply, graded="", cut_off=True)
        return dspy.Prediction(reply=reply, graded=without_marks(reply) if self.confidence else reply, cut_off=False)
