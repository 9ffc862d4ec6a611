"""The learned guidelines, and the prompt that they render to.

book = Guidebook(task="Route the ticket.", guidelines=["When it is about a printer, answer Facilities."])
print(book.prompt)
tuned = book.apply(dspy.Predict("ticket -> team"))
"""

import html
import json
import re
from pathlib import Path
from typing import Any, Self, TypeVar, cast

import dspy
from pydantic import Field, ValidationError, field_validator, model_validator

from fgt_dspy import signatures
from fgt_dspy.errors import InputError
from fgt_dspy.files import check_format, write_atomic
from fgt_dspy.guidebook import selection
from fgt_dspy.guidebook.guideline import Conflict, Drop, Frozen, Guideline, LabelPair, Suspect, Validation, optional
from fgt_dspy.text import count_tokens

FORMAT = 2
"""The newest. A guidebook that needs nothing of format 2 is still written as format 1."""

M = TypeVar("M", bound=dspy.Module)

_OPEN, _CLOSE = "<fgt-guidelines>", "</fgt-guidelines>"
_BLOCK = re.compile(rf"(?:\n\n)?^{_OPEN}\n.*?\n{_CLOSE}$", re.DOTALL | re.MULTILINE)
_PROCESS_FIELDS = {"reasoning", "rationale", "process", "next_thought", "thought", "thoughts", "explanation", "steps"}


class Guidebook(Frozen):
    format: int = 1
    task: str
    guidelines: tuple[Guideline, ...] = ()
    process: str = Field(default_factory=lambda: signatures.phrase("solver.process"))
    """The sentence that asks for the working, or "" for none."""
    heading: str = Field(default_factory=lambda: signatures.phrase("solver.heading"))
    labels: tuple[str, ...] = ()
    """The task's classes, if it has a closed set of them."""
    dropped: tuple[Drop, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    suspects: tuple[Suspect, ...] = ()
    deleted: tuple[str, ...] = ()
    """Texts that a person deleted. Learning again keeps them out."""
    validation: Validation | None = None
    last_example: int = 0
    """The highest example id so far. Examples added later are numbered after it."""
    partial: bool = optional(False)
    """Whether the budget stopped learning early, so that this is only the best guidebook so far."""
    inseparable: tuple[LabelPair, ...] = optional(())
    against_policy: tuple[Suspect, ...] = optional(())
    """Examples whose label seems to disagree with a pinned guideline."""
    select: int | None = optional(None)
    """If set, a question is given the pinned and general guidelines and only this many others: its nearest."""
    max_prompt_tokens: int | None = optional(None)
    """With `select`, the cap on each question's prompt."""

    @field_validator("guidelines", mode="before")
    @classmethod
    def _from_texts(cls, rules: Any) -> Any:
        if not isinstance(rules, list | tuple):
            return rules
        return [Guideline.written(rule) if isinstance(rule, str) else rule for rule in rules]

    @model_validator(mode="after")
    def _with_format(self) -> Self:
        """An earlier release must refuse what it would misread: it would send every guideline, or lose their sources."""
        if (
            self.select
            or any(rule.read for rule in self.guidelines)
            or any(d.reason == "repaired" for d in self.dropped)
        ):
            object.__setattr__(self, "format", 2)
        return self

    @property
    def prompt(self) -> str:
        """The paper's final prompt. With no guidelines it is the task alone. With `select`, see `prompt_for`."""
        return f"{self.task} {self._listing(self.process)}" if self.guidelines else self.task

    def prompt_for(self, question: str) -> str:
        """The prompt with which to answer one question: `prompt`, unless this guidebook selects."""
        return self.for_question(question).prompt

    def for_question(self, question: str) -> Self:
        """This guidebook with only the guidelines that one question is given."""
        return self.model_copy(update={"guidelines": self.selected(question), "select": None}) if self.select else self

    def selected(self, question: str) -> tuple[Guideline, ...]:
        """The guidelines that one question is given, in the prompt's order."""
        if not self.select:
            return self.guidelines
        cap = self.max_prompt_tokens
        room = None if cap is None else cap - count_tokens(f"{self.task} {self.process} {self.heading}")
        return tuple(selection.select(self.guidelines, question, self.select, room))

    def _listing(self, process: str) -> str:
        return "\n".join([f"{process} {self.heading}".strip(), *(f"- {rule.text}" for rule in self.guidelines)])

    def block(self, *, process: bool = True) -> str:
        """The delimited text that `apply` adds to a predictor's instructions."""
        return f"{_OPEN}\n{self._listing(self.process if process else '')}\n{_CLOSE}"

    def apply(self, module: M) -> M:
        """A copy of a predictor or program whose instructions end with these guidelines, in place of earlier ones."""
        tuned = cast(Any, module).deepcopy()
        for predictor in tuned.predictors():
            predictor.signature = self.signature_for(predictor.signature)
        return cast(M, tuned)

    def signature_for(self, signature: Any) -> Any:
        """`signature` with these guidelines. It is asked for the process only if it has a field to put it in."""
        instructions = own_instructions(signature)
        if self.guidelines:
            process = any(
                name in _PROCESS_FIELDS or field.annotation is dspy.Reasoning
                for name, field in signature.output_fields.items()
            )
            instructions += f"\n\n{self.block(process=process)}"
        return signature.with_instructions(instructions)

    def replace(self, **fields: Any) -> Self:
        """A checked copy with some fields changed."""
        return type(self)(**(dict(self) | fields))

    def without(self, drops: list[Drop]) -> Self:
        gone = {drop.guideline.id for drop in drops}
        kept = [rule for rule in self.guidelines if rule.id not in gone]
        return self.replace(guidelines=kept, dropped=(*self.dropped, *drops))

    def to_json(self) -> str:
        return self.model_dump_json(indent=1) + "\n"

    def save(self, path: str | Path) -> None:
        write_atomic(Path(path), self.to_json())

    @classmethod
    def load(cls, path: str | Path) -> Self:
        try:
            data = json.loads(Path(path).read_bytes())
            if isinstance(data, dict):
                check_format(path, data.get("format", 1), FORMAT)
            return cls.model_validate(data)
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}. Give the path of a guidebook.json.") from None
        except (json.JSONDecodeError, UnicodeError, ValidationError) as error:
            cause = " ".join(str(error).splitlines()[:2])
            raise InputError(f"{path} is not a guidebook ({cause}). Restore it, or learn into a new folder.") from None

    def __str__(self) -> str:
        return self.prompt

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><td style='text-align:left'>{html.escape(rule.text)}{' <i>(pinned)</i>' * rule.pinned}</td>"
            f"<td>{len(rule.wrong)}</td><td>{len(rule.right)}</td><td>{rule.effect or 'untested'}</td></tr>"
            for rule in self.guidelines
        )
        return (
            f"<div class='tex2jax_ignore mathjax_ignore'><p><b>{html.escape(self.task)}</b></p><table><tr>"
            "<th style='text-align:left'>Guideline</th><th>From wrong answers</th><th>From right answers</th>"
            f"<th>Effect</th></tr>{rows}</table><p>{self.validation or ''}</p></div>"
        )


def own_instructions(signature: Any) -> str:
    """A signature's instructions, word for word, without the block that `apply` added."""
    return _BLOCK.sub("", signature.instructions)
