"""Answer with a guidebook inside a DSPy program, giving each question only the guidelines that it needs.

route = Guided(Guidebook.load("runs/tickets/guidebook.json"))
route(question="The printer is jammed.").answer
"""

from typing import Any

import dspy
from dspy.predict.parameter import Parameter

from fgt_dspy.agents.solver import Solver
from fgt_dspy.concurrency.pool import ThreadedModule
from fgt_dspy.errors import InputError
from fgt_dspy.grading import extract_answer
from fgt_dspy.guidebook import Guidebook


class Guidance(Parameter):
    """A guidebook as a parameter, so that it is saved and loaded with whatever program holds it."""

    def __init__(self, guidebook: Guidebook | None) -> None:
        self.guidebook = guidebook

    def __deepcopy__(self, memo: dict[int, Any]) -> "Guidance":
        return Guidance(self.guidebook)

    def dump_state(self, json_mode: bool = True) -> dict[str, Any]:
        return {"guidebook": self.guidebook and self.guidebook.model_dump(mode="json")}

    def load_state(self, state: dict[str, Any], **_: Any) -> None:
        self.guidebook = state["guidebook"] and Guidebook.model_validate(state["guidebook"])

    def reset(self) -> None:
        """Keep the guidebook: optimizers reset a program to clear its demos."""


class Guided(ThreadedModule):
    """A module that wears a guidebook. `save` and `load` keep it, so `Guided()` with none can be loaded into.

    Args:
        guidebook: with `select`, each call is given only the pinned, general and nearest guidelines.
        predictor: your own `Predict` or `ChainOfThought`, whose instructions get the guidelines on each call.
            Without one, `question` is answered exactly as by `fgt ask`.
    """

    def __init__(self, guidebook: Guidebook | None = None, predictor: dspy.Module | None = None) -> None:
        super().__init__()
        if not isinstance(guidebook, Guidebook | None):
            raise InputError('Guided takes a guidebook, as in Guided(Guidebook.load("runs/a/guidebook.json")).')
        if predictor is not None and type(predictor) not in (dspy.Predict, dspy.ChainOfThought):
            raise InputError("Guided takes one dspy.Predict or dspy.ChainOfThought. Wrap each step on its own.")
        self.guidance = Guidance(guidebook)
        self.predictor = predictor or Solver()

    def forward(self, **inputs: Any) -> dspy.Prediction:
        """Give the predictor's outputs, or else `answer` and `reply`; and `guidelines`, those that it was given."""
        if (whole := self.guidance.guidebook) is None:
            raise InputError("This module has no guidebook. Give it one, or call its load() first.")
        question = "\n".join(map(str, inputs.values()))
        book = whole.for_question(question)
        if isinstance(self.predictor, Solver):
            self.predictor.process = bool(book.process)
            reply = self.predictor(prompt=book.prompt, question=question).reply
            said = dspy.Prediction(answer=extract_answer(reply, question, book.answer_kind), reply=reply)
        else:
            (predict,) = self.predictor.predictors()
            said = self.predictor(**inputs, signature=book.signature_for(predict.signature))
        if "guidelines" not in said:
            said.guidelines = book.guidelines
        return said
