"""All the words that are said to a model, as one value: the built-in ones, or those that a run stored.

Each file of this package may hold signatures, a `PHRASES` dict of fixed sentences with `$name` blanks, and a `DEMOS`
dict of format examples by signature name.
"""

import functools
import importlib
import pkgutil
from pathlib import Path
from string import Template
from typing import Any, Self

import dspy
from pydantic import BaseModel


class SignatureWording(BaseModel):
    instructions: str
    fields: dict[str, str]
    demos: list[dict[str, str]] = []


class Prompts(BaseModel):
    """All the prompts, as a run folder stores them. One that a run lacks has its built-in words."""

    signatures: dict[str, SignatureWording]
    phrases: dict[str, str]

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        """Every agent holds these, and optimizers copy a program hundreds of times."""
        return self

    def phrase(self, key: str, /, **blanks: object) -> str:
        """The sentence `<file>.<name>`, with its blanks filled."""
        text = self.phrases[key] if key in self.phrases else built_in().phrases[key]
        return Template(text).safe_substitute(blanks)

    def clip(self, text: str, width: int) -> str:
        """The start and the end of a long text: questions and answers tend to sit at one or the other."""
        if len(text) <= width:
            return text
        head, tail = width * 2 // 3, width // 3
        return text[:head] + self.phrase("program.text_left_out", count=len(text) - head - tail) + text[-tail:]

    def predictor(self, signature: type[dspy.Signature]) -> dspy.Predict:
        """A new predictor for one of this package's signatures, with its format examples."""
        own = built_in().signatures[_key(signature)]
        words = self.signatures.get(_key(signature), own)
        if words.fields.keys() != own.fields.keys():  # Words for other fields would ask for a reply of another form.
            words = own
        if words != _words_of(signature, words.demos):
            reworded: Any = signature.with_instructions(words.instructions)
            for name, description in words.fields.items():
                reworded = reworded.with_updated_fields(name, desc=description)
            signature = reworded
        predict = dspy.Predict(signature)
        predict.demos = [dspy.Example(**demo) for demo in words.demos]
        return predict


@functools.cache
def built_in() -> Prompts:
    """The prompts of this package."""
    prompts = Prompts(signatures={}, phrases={})
    for found in pkgutil.iter_modules([str(Path(__file__).parent)]):
        module = importlib.import_module(f".{found.name}", __package__)
        prompts.phrases |= {f"{found.name}.{key}": text for key, text in getattr(module, "PHRASES", {}).items()}
        for name, value in vars(module).items():
            if isinstance(value, dspy.SignatureMeta) and value.__module__ == module.__name__:
                prompts.signatures[_key(value)] = _words_of(value, getattr(module, "DEMOS", {}).get(name, []))
    return prompts


def _key(signature: Any) -> str:
    return f"{signature.__module__.rpartition('.')[2]}.{signature.__name__}"


def _words_of(signature: Any, demos: list[dict[str, str]]) -> SignatureWording:
    fields = {name: field.json_schema_extra["desc"] for name, field in signature.fields.items()}
    return SignatureWording(instructions=signature.instructions, fields=fields, demos=demos)
