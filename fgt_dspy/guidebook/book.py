"""The learned guidelines, and the prompt that they render to."""

import html
import json
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, Self, TypeVar, cast

import dspy
from pydantic import Field, ValidationError, field_validator, model_validator

from fgt_dspy.errors import InputError
from fgt_dspy.files import check_format, write_atomic
from fgt_dspy.grading import AnswerKind
from fgt_dspy.guidebook import selection
from fgt_dspy.guidebook.guideline import (
    Check,
    Conflict,
    Drop,
    Frozen,
    Guideline,
    LabelPair,
    Suspect,
    Validation,
    in_sections,
    optional,
)
from fgt_dspy.guidebook.language import sentence
from fgt_dspy.guidebook.programs import CLOSE, OPEN, own_instructions, shows_process, with_guidebooks
from fgt_dspy.text import count_tokens, language_of, plural, shorten

FORMAT = 3

M = TypeVar("M", bound=dspy.Module)
Which = Guideline | str | int


class Guidebook(Frozen):
    """Guidelines, with their sources and what learning found. It never changes: each edit gives a copy.

    Args:
        task: what the model is to do. It opens the prompt.
        guidelines: `Guideline`s, or their texts.
        select: give each question only this many guidelines, its nearest, besides the pinned and general ones.

    Example:
        book = Guidebook.load("runs/tickets/guidebook.json").add("Send refunds to Maple.", section="Money")
        print(book.prompt)
        tuned = book.apply(dspy.Predict("ticket -> team"))
    """

    format: int = FORMAT
    task: str
    guidelines: tuple[Guideline, ...] = ()
    """Those in force, in the prompt's order."""
    language: str | None = optional(None)
    """The code of the prompt's language, if it was named. Otherwise it is the task's."""
    process: str = Field(default_factory=lambda fields: _sentence("process", fields))
    """The sentence that asks for the working, or "" for none."""
    heading: str = Field(default_factory=lambda fields: _sentence("heading", fields))
    separator: str = optional(" ")
    """What follows the task in the prompt."""
    labels: tuple[str, ...] = ()
    """The task's classes, if it has a closed set of them."""
    kind: AnswerKind | None = optional(None)
    """The kind of answer, where `labels` does not say it all."""
    dropped: tuple[Drop, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    suspects: tuple[Suspect, ...] = ()
    deleted: tuple[str, ...] = ()
    """Texts that a person deleted. Learning again keeps them out."""
    validation: Validation | None = None
    check: Check | None = optional(None)
    withheld: tuple[Guideline, ...] = optional(())
    """The guidelines that were learned, if the check found them worse. `guidelines` are then the starting ones."""
    last_example: int = 0
    """The highest example id so far. Examples added later are numbered after it."""
    seen: tuple[str, ...] = optional(())
    """Ids and digests of the examples that a compile learned from, for a later one that starts from here."""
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

    @field_validator("guidelines")
    @classmethod
    def _by_section(cls, rules: tuple[Guideline, ...]) -> tuple[Guideline, ...]:
        return tuple(in_sections(rules))

    @model_validator(mode="after")
    def _in_todays_format(self) -> Self:
        object.__setattr__(self, "format", FORMAT)
        return self

    @property
    def sections(self) -> list[tuple[str, tuple[Guideline, ...]]]:
        """The guidelines under their headings, in order. The heading of those that have none is ""."""
        return sections_of(self.guidelines)

    @property
    def pins(self) -> tuple[Guideline, ...]:
        return tuple(rule for rule in self.guidelines if rule.pinned)

    @property
    def frame(self) -> str:
        """The words of the prompt that are no guideline's."""
        return f"{self.task} {self.process} {self.heading}"

    @property
    def answer_kind(self) -> AnswerKind:
        """How the task's answers are found and compared."""
        return self.kind or AnswerKind.of(self.labels)

    def with_kind(self, kind: AnswerKind) -> Self:
        """A copy for answers of this kind."""
        return self.replace(labels=kind.classes, kind=None if kind.name in ("class", "text") else kind)

    @property
    def prompt(self) -> str:
        """The paper's final prompt. With no guidelines it is the task alone. With `select`, see `prompt_for`."""
        return self.task + self.separator + self._listing(self.process) if self.guidelines else self.task

    def prompt_for(self, question: str) -> str:
        """The prompt for one `question`, as in `book.prompt_for("It is jammed.")`. Without `select` it is `prompt`."""
        return self.for_question(question).prompt

    def for_question(self, question: str) -> Self:
        """This guidebook with only the guidelines that one question is given."""
        return self.updated(guidelines=self.selected(question), select=None) if self.select else self

    def selected(self, question: str) -> tuple[Guideline, ...]:
        """The guidelines that one question is given, in the prompt's order."""
        if not self.select:
            return self.guidelines
        cap = self.max_prompt_tokens
        room = None if cap is None else cap - count_tokens(self.frame)
        return tuple(selection.select(self.guidelines, question, self.select, room))

    def _listing(self, process: str) -> str:
        return f"{process} {self.heading}".strip() + "\n" + listed(self.guidelines)

    def block(self, *, process: bool = True) -> str:
        """The delimited text that `apply` adds to a predictor's instructions."""
        return f"{OPEN}\n{self._listing(self.process if process else '')}\n{CLOSE}"

    def apply(self, module: M, predictor: str | None = None) -> M:
        """A copy of a program that follows these guidelines and no others, as in `book.apply(program, "route")`.

        Args:
            module: any DSPy module.
            predictor: the name of the one to change. By default all of them are.
        """
        names = [name for name, _ in cast(Any, module).named_predictors()] if predictor is None else [predictor]
        return cast(M, with_guidebooks(module, dict.fromkeys(names, self)))

    def signature_for(self, signature: Any) -> Any:
        """`signature` with these guidelines. It is asked for the process only if it has a field to put it in."""
        if self.select:
            raise InputError(
                "This guidebook gives each question its own guidelines, which fixed instructions cannot hold. "
                "Use the module fgt_dspy.Guided, or put all of them in with `book.replace(select=None)`."
            )
        block = f"\n\n{self.block(process=shows_process(signature))}" if self.guidelines else ""
        return signature.with_instructions(own_instructions(signature) + block)

    def add(self, text: str, section: str = "") -> Self:
        """A copy with `text` pinned at the end of its `section`, as in `book.add("Send refunds to Maple.")`."""
        rule = _typed(text, section)
        if any(each.text == rule.text for each in self.guidelines):
            return self.pin(rule.text)
        return self.edited_to([*self.guidelines, rule])

    def pin(self, which: Which, pinned: bool = True) -> Self:
        """A copy in which learning never merges, cuts or removes a guideline, as in `book.pin(1)`.

        Args:
            which: the guideline, its id, its text, or its number from 1.
            pinned: False frees it again.
        """
        old = self.find(which)
        return self.edited_to([rule.updated(pinned=pinned) if rule is old else rule for rule in self.guidelines])

    def edit(self, which: Which, text: str) -> Self:
        """A copy in which `which`, as for `pin`, has a new `text`, as in `book.edit(1, "Send printers to Falcon.")`.

        It keeps its place and its sources, and is pinned.
        """
        old, new = self.find(which), _typed(text)
        if any(rule.text == new.text for rule in self.guidelines):
            return (self if old.text == new.text else self.delete(old)).pin(new.text)
        return self.edited_to([old.rewritten(new.text) if rule is old else rule for rule in self.guidelines])

    def delete(self, which: Which) -> Self:
        """A copy without `which`, as for `pin`: `book.delete(2)`. Learning again from it keeps that guideline out."""
        old = self.find(which)
        return self.edited_to([rule for rule in self.guidelines if rule is not old])

    def find(self, which: Which) -> Guideline:
        """A guideline, given itself, its id, its text, or its number from 1 as `fgt show` lists it."""
        key = which.id if isinstance(which, Guideline) else " ".join(which.split()) if isinstance(which, str) else which
        for number, rule in enumerate(self.guidelines, 1):
            if key in (number, rule.id, rule.text):
                return rule
        raise InputError(
            f"This guidebook has no guideline {shorten(repr(key))}. Give one of its {len(self.guidelines)} "
            "`guidelines`, or its id, its whole text, or its number from 1."
        )

    def edited_to(self, rules: Sequence[Guideline]) -> Self:
        """A copy with the guidelines as a person left them. Learning keeps out those that are gone."""
        kept, rewritten = {rule.id for rule in rules}, {parent for rule in rules for parent in rule.parents}
        typed = {rule.text for rule in rules} - {rule.text for rule in self.guidelines}
        dropped, deleted = list(self.dropped), [text for text in self.deleted if text not in typed]
        for rule in (rule for rule in self.guidelines if rule.id not in kept):
            detail = "A person rewrote it." if rule.id in rewritten else "A person deleted it."
            dropped.append(Drop(guideline=rule, reason="deleted", detail=detail))
            deleted.append(rule.text)
        book = self.replace(guidelines=rules, dropped=dropped, deleted=tuple(dict.fromkeys(deleted)))
        # A pin alone leaves the prompt, and so what was measured of it, as it was.
        return book if book.prompt == self.prompt and not self.select else book.replace(validation=None, check=None)

    def replace(self, **fields: Any) -> Self:
        """A checked copy with some fields changed."""
        return type(self)(**(dict(self) | fields))

    def to_json(self) -> str:
        return self.model_dump_json(indent=1) + "\n"

    def save(self, path: str | Path) -> None:
        """Write all of it to `path`, as in `book.save("book.json")`. To share it, use `fgt export`."""
        write_atomic(Path(path), self.to_json())

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read `path`, as in `Guidebook.load("runs/tickets/guidebook.json")`."""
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

    def __repr__(self) -> str:
        return f"Guidebook(task={shorten(self.task, 60)!r}, with {plural(len(self.guidelines), 'guideline')})"

    def _repr_html_(self) -> str:
        parts = [f"<p><b>{html.escape(shorten(self.task, 500))}</b></p>"]
        for heading, rules in self.sections:
            items = "".join(f"<li>{html.escape(rule.text)} <i>({rule.standing})</i></li>" for rule in rules)
            parts.append(f"<h5>{html.escape(heading)}</h5><ul>{items}</ul>")
        parts += [f"<p>{html.escape(str(verdict))}</p>" for verdict in (self.check, self.validation) if verdict]
        return f"<div class='tex2jax_ignore mathjax_ignore'>{''.join(parts)}</div>"


def sections_of(guidelines: Iterable[Guideline]) -> list[tuple[str, tuple[Guideline, ...]]]:
    return [(heading, tuple(rules)) for heading, rules in groupby(guidelines, key=lambda rule: rule.section)]


def listed(guidelines: Iterable[Guideline]) -> str:
    """One guideline a line, under the headings of their sections."""
    lines = []
    for heading, rules in sections_of(guidelines):
        if heading:
            lines += ["", f"## {heading}"]
        lines += [f"- {rule.text}" for rule in rules]
    return "\n".join(lines)


def _sentence(name: str, fields: dict[str, Any]) -> str:
    return sentence(name, fields.get("language") or language_of(fields.get("task", "")))


def _typed(text: str, section: str = "") -> Guideline:
    if not isinstance(text, str) or not text.strip():
        raise InputError('A guideline is a sentence, as in book.add("Send refunds to Billing.").')
    return Guideline.written(" ".join(text.split()), pinned=True, section=section)
