"""Answer a question with a prompt, sent exactly as it is written.

Solver()(prompt=book.prompt, question="The printer is jammed.").reply
"""

import dspy

from fgt_dspy import signatures
from fgt_dspy.agents.asking import calling, model_of
from fgt_dspy.concurrency.pool import ThreadedModule
from fgt_dspy.guidebook.language import answer_line
from fgt_dspy.lm import checked_replies
from fgt_dspy.lm.adapters import PlainAdapter


class Solver(ThreadedModule):
    """The system message is the prompt. The user message is the question and one fixed answer-format line.

    Without `process`, that line asks for the answer alone.
    """

    process = True  # For a program that format 1 pickled.

    def __init__(self, *, process: bool = True) -> None:
        super().__init__()
        self.process = process
        self.answer = signatures.predictor(signatures.solver.Answer)

    def forward(self, prompt: str, question: str) -> dspy.Prediction:
        """Give `reply`, the working and the answer as one text. An empty reply is the model's answer, not a fault."""
        model_of(self.answer)
        with calling(PlainAdapter(answer_line(prompt, process=self.process), system=prompt)):
            try:
                with checked_replies():
                    return dspy.Prediction(reply=self.answer(question=question).reply)
            except dspy.AdapterParseError:
                return dspy.Prediction(reply="")
