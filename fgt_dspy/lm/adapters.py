"""How a signature becomes messages.

These use none of DSPy's own wording, so a recorded run replays under any DSPy version.

    with dspy.context(adapter=PlainAdapter()):
        dspy.Predict(dspy.Signature("question -> reply", "Route the ticket."))(question="The printer is jammed.")
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import dspy
from dspy.adapters.base import Prompt
from dspy.lm15 import Message

from fgt_dspy.signatures import Prompts, built_in
from fgt_dspy.text import strip_thinking, well_formed


@lru_cache(maxsize=256)
class _Fields:
    """A signature's fields and the patterns of their tags, worked out once: DSPy sorts its fields at every look."""

    def __init__(self, signature: Any) -> None:
        self.inputs: Mapping[str, Any] = signature.input_fields
        self.outputs: Mapping[str, Any] = signature.output_fields
        tag = rf"\s*/?\s*(?:{'|'.join(signature.fields)})\b"
        self.own_tag = re.compile(f"<(?={tag})", re.IGNORECASE)
        self.escaped_tag = re.compile(f"&lt;{tag}(?:&gt;)?", re.IGNORECASE)


class _TextAdapter(dspy.Adapter):
    """Formats instructions, demos and inputs as messages. Instructions go first, where prefix caches find them."""

    def __init__(self, reminder: str = "") -> None:
        super().__init__()
        self.reminder = reminder

    def format(self, signature: Any, demos: list[dict[str, Any]], inputs: dict[str, Any]) -> Prompt:
        messages = []
        for demo in demos:
            messages += [Message.user(self._asked(signature, demo)), Message.assistant(self._said(signature, demo))]
        messages.append(Message.user(well_formed(f"{self._asked(signature, inputs)}\n\n{self.reminder}".strip())))
        return Prompt(system=self._system(signature), messages=tuple(messages))

    def _system(self, signature: Any) -> str:
        return str(signature.instructions)

    def _asked(self, signature: Any, values: Mapping[str, Any]) -> str:
        raise NotImplementedError

    def _said(self, signature: Any, values: Mapping[str, Any]) -> str:
        raise NotImplementedError


class PlainAdapter(_TextAdapter):
    """Uses no markup: inputs as `Name: value` lines, or bare if there is one, and the whole reply as the one output.

    `system` replaces the signature's instructions byte for byte, where DSPy would change their indentation.
    """

    def __init__(self, reminder: str = "", system: str | None = None) -> None:
        super().__init__(reminder)
        self.system = system

    def _system(self, signature: Any) -> str:
        return self.system or super()._system(signature)

    def _asked(self, signature: Any, values: Mapping[str, Any]) -> str:
        if len(_Fields(signature).inputs) == 1:
            return str(values[next(iter(_Fields(signature).inputs))])
        return "\n".join(f"{_title(name)}: {values[name]}" for name in _Fields(signature).inputs if values.get(name))

    def _said(self, signature: Any, values: Mapping[str, Any]) -> str:
        return str(values[next(iter(_Fields(signature).outputs))])

    def format_field_with_value(self, fields: Mapping[Any, Any]) -> str:
        """How `DummyLM` writes a scripted answer."""
        return "\n".join(map(str, fields.values()))

    def parse(self, signature: Any, completion: str) -> dict[str, Any]:
        (name,) = _Fields(signature).outputs
        return {name: strip_thinking(well_formed(completion)).removeprefix(f"{_title(name)}:").strip()}


class TagAdapter(_TextAdapter):
    """Puts each field between its own tags. A tag inside a value is escaped, so a question cannot pose as a label.

    A reply that copies an escaped tag gets the tag back, unless the inputs themselves had it so.
    """

    def __init__(self, reminder: str = "", prompts: Prompts | None = None) -> None:
        super().__init__(reminder)
        self.prompts = prompts or built_in()
        self._literal: frozenset[str] = frozenset()

    def format(self, signature: Any, demos: list[dict[str, Any]], inputs: dict[str, Any]) -> Prompt:
        escaped = _Fields(signature).escaped_tag
        self._literal = frozenset(tag[0] for value in inputs.values() for tag in escaped.finditer(str(value)))
        return super().format(signature, demos, inputs)

    def _system(self, signature: Any) -> str:
        return f"{signature.instructions}\n\n{_layout(signature, self.prompts)}"

    def _asked(self, signature: Any, values: Mapping[str, Any]) -> str:
        return _tagged(signature, _Fields(signature).inputs, values)

    def _said(self, signature: Any, values: Mapping[str, Any]) -> str:
        return _tagged(signature, _Fields(signature).outputs, values)

    def format_field_with_value(self, fields: Mapping[Any, Any]) -> str:
        """How `DummyLM` writes a scripted answer."""
        return "\n\n".join(f"<{field.name}>\n{value}\n</{field.name}>" for field, value in fields.items())

    def parse(self, signature: Any, completion: str) -> dict[str, Any]:
        text, values = strip_thinking(well_formed(completion)), {}
        for name, field in _Fields(signature).outputs.items():
            value = _between_tags(text, name, signature)
            if value is not None and value != f"{{{name}}}":
                values[name] = _Fields(signature).escaped_tag.sub(self._restored, value)
            elif field.is_required():
                raise dspy.AdapterParseError(type(self).__name__, signature, completion)
        return values

    def _restored(self, tag: re.Match[str]) -> str:
        return tag[0] if tag[0] in self._literal else tag[0].replace("&lt;", "<").replace("&gt;", ">")


def _layout(signature: Any, prompts: Prompts) -> str:
    """What follows the instructions."""
    own = _Fields(signature)

    def listing(fields: Mapping[str, Any]) -> list[str]:
        return [
            prompts.phrase("layout.field", number=number, name=name, description=field.json_schema_extra["desc"])
            for number, (name, field) in enumerate(fields.items(), 1)
        ]

    return "\n".join(
        [
            prompts.phrase("layout.inputs"),
            *listing(own.inputs),
            prompts.phrase("layout.outputs"),
            *listing(own.outputs),
            f"\n{prompts.phrase('layout.material')}",
            prompts.phrase("layout.format"),
            *(f"<{name}>\n{{{name}}}\n</{name}>" for name in own.outputs),
        ]
    )


def _between_tags(text: str, name: str, signature: Any) -> str | None:
    """A field's value: in the last pair of its tags, as models sometimes restate the form first.

    Tags at the edge of a line, or next to another field's, go before those that a sentence speaks of.
    """
    fields = "|".join(_Fields(signature).outputs)
    ends = [tag.start() for tag in re.finditer(rf"</{name}>(?=[ \t\r]*(?:$|<(?:{fields})>))", text, re.MULTILINE)]
    ends = ends or [tag.start() for tag in re.finditer(f"</{name}>", text)][-1:]
    for since in (*ends[-2:-1], 0) if ends else ():
        for edge in (rf"(?:^|</(?:{fields})>)[ \t]*", ""):
            if starts := list(re.compile(f"{edge}<{name}>", re.MULTILINE).finditer(text, since, ends[-1])):
                return text[starts[-1].end() : ends[-1]].strip()
    return None


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _tagged(signature: Any, names: Mapping[str, Any], values: Mapping[str, Any]) -> str:
    own_tag = _Fields(signature).own_tag
    return "\n\n".join(f"<{name}>\n{own_tag.sub('&lt;', str(values.get(name, '')))}\n</{name}>" for name in names)
