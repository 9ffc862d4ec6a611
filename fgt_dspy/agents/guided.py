"""Answer with a guidebook inside a DSPy program, giving each question only the guidelines that it needs."""

from typing import Any

import dspy
from dspy.predict.parameter import Parameter

from fgt_dspy.agents.solver import Solver
from fgt_dspy.concurrency.pool import ThreadedModule
from fgt_dspy.errors import InputError
from fgt_dspy.grading import extract_answer
from fgt_dspy.guidebook import Guidebook
from fgt_dspy.guidebook.confidence import mark_in, numbered, read_marks, used_in
from fgt_dspy.guidebook.programs import is_process
from fgt_dspy.guidebook.shipping import shipped
from fgt_dspy.signatures import built_in

_MARK_FIELDS = {"guidelines_used": "confidence.used_field", "confidence": "confidence.mark_field"}


class Guidance(Parameter):
    """A guidebook as a parameter, so that what ships of it is saved and loaded with whatever program holds it."""

    def __init__(self, guidebook: Guidebook | None) -> None:
        self.guidebook = guidebook

    def __deepcopy__(self, memo: dict[int, Any]) -> "Guidance":
        return Guidance(self.guidebook)

    def __reduce__(self) -> tuple[Any, ...]:
        return Guidance, (self.guidebook and shipped(self.guidebook),)

    def dump_state(self, json_mode: bool = True) -> dict[str, Any]:
        return {"guidebook": self.guidebook and shipped(self.guidebook).model_dump(mode="json")}

    def load_state(self, state: dict[str, Any], **_: Any) -> None:
        self.guidebook = state["guidebook"] and Guidebook.model_validate(state["guidebook"])

    def reset(self) -> None:
        """Keep the guidebook: optimizers reset a program to clear its demos."""


class Guided(ThreadedModule):
    """A module that answers with a guidebook. `save` and `load` keep it, so `Guided()` with none can be loaded into.

    Args:
        guidebook: with `select`, each call is given only the pinned, general and nearest guidelines.
        predictor: your own `Predict` or `ChainOfThought`, whose instructions get the guidelines on each call.
            Without one, `question` is answered exactly as by `fgt ask`.
        confidence: add the outputs `confidence`, which is "sure", "torn", "uncovered" or None for no mark, and
            `guidelines_used`, the ids of those that the model names.

    Example:
        route = Guided(Guidebook.load("runs/tickets/guidebook.json"), confidence=True)
        said = route(question="The printer is jammed.")
        team = said.answer if said.confidence == "sure" else "a person"
    """

    def __init__(
        self, guidebook: Guidebook | None = None, predictor: dspy.Module | None = None, *, confidence: bool = False
    ) -> None:
        super().__init__()
        if not isinstance(guidebook, Guidebook | None):
            raise InputError('Guided takes a guidebook, as in Guided(Guidebook.load("runs/a/guidebook.json")).')
        if predictor is not None and type(predictor) not in (dspy.Predict, dspy.ChainOfThought):
            raise InputError("Guided takes one dspy.Predict or dspy.ChainOfThought. Wrap each step on its own.")
        if predictor is not None and confidence:
            for name in _MARK_FIELDS.keys() & predictor.predictors()[0].signature.fields.keys():
                raise InputError(f"confidence=True adds the field `{name}`, which the predictor has. Rename its own.")
        self.guidance, self.confidence = Guidance(guidebook), confidence
        self.predictor = predictor or Solver(confidence=confidence)

    def forward(self, **inputs: Any) -> dspy.Prediction:
        """Give the predictor's outputs, or else `answer`, `reply` and `cut_off`; and `guidelines`, those given."""
        if self.guidance.guidebook is None:
            raise InputError("This module has no guidebook. Give it one, or call its load() first.")
        question = "\n".join(map(str, inputs.values()))
        book = self.guidance.guidebook.for_question(question)
        if isinstance(self.predictor, Solver):
            self.predictor.process, self.predictor.language = bool(book.process), book.language
            said = answer_with(self.predictor, book, question)
        else:
            said = self._predict(book, inputs)
        if "guidelines" not in said:
            said.guidelines = book.guidelines
        return said

    def _predict(self, book: Guidebook, inputs: dict[str, Any]) -> dspy.Prediction:
        (predict,) = self.predictor.predictors()
        if not self.confidence:
            return self.predictor(**inputs, signature=book.signature_for(predict.signature))
        said = self.predictor(**inputs, signature=_marking(numbered(book).signature_for(predict.signature)))
        said.confidence = mark_in(said.confidence or "")
        said.guidelines_used = used_in(said.guidelines_used or "", book.guidelines)
        return said


def answer_with(solver: Solver, book: Guidebook, question: str) -> dspy.Prediction:
    """`answer`, `reply` and `cut_off`, and the marks if the solver asks for them. `book` is this question's own."""
    solved = solver(prompt=(numbered(book) if solver.confidence else book).prompt, question=question)
    answer = extract_answer(solved.graded, question, book.answer_kind)
    said = dspy.Prediction(answer=answer, reply=solved.reply, cut_off=solved.cut_off)
    if solver.confidence:
        # To be sure of no answer is no reason to accept it.
        said.confidence, said.guidelines_used = read_marks("" if answer is None else solved.reply, book.guidelines)
    return said


def _marking(signature: Any) -> Any:
    """`signature` with the marks before its results and after its working. A reply without them still parses."""
    place = sum(is_process(name, field) for name, field in signature.output_fields.items())
    for name, key in reversed(_MARK_FIELDS.items()):
        signature = signature.insert(place, name, dspy.OutputField(desc=built_in().phrase(key), default=""), str)
    return signature.with_instructions(f"{signature.instructions}\n\n{built_in().phrase('confidence.meaning')}")
