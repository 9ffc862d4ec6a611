"""How a signature becomes messages. None of DSPy's wording is used, so a run replays under any version of it."""

import re
from abc import abstractmethod
from collections.abc import Collection, Mapping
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
        own, messages = _Fields(signature), []
        for demo in demos:
            messages.append(Message.user(self._written(own, own.inputs, demo)))
            messages.append(Message.assistant(self._written(own, own.outputs, demo)))
        asked = f"{self._written(own, own.inputs, inputs)}\n\n{self.reminder}".strip()
        return Prompt(system=self._system(signature), messages=(*messages, Message.user(well_formed(asked))))

    @abstractmethod
    def _system(self, signature: Any) -> str: ...

    @abstractmethod
    def _written(self, own: _Fields, names: Collection[str], values: Mapping[str, Any]) -> str: ...


class PlainAdapter(_TextAdapter):
    """Uses no markup: inputs as `Name: value` lines, or bare if there is one, and the whole reply as the one output.

    `system` replaces the signature's instructions byte for byte, where DSPy would change their indentation.
    """

    def __init__(self, reminder: str = "", system: str | None = None) -> None:
        super().__init__(reminder)
        self.system = system

    def _system(self, signature: Any) -> str:
        return self.system or str(signature.instructions)

    def _written(self, own: _Fields, names: Collection[str], values: Mapping[str, Any]) -> str:
        if len(names) == 1:
            return str(values[next(iter(names))])
        return "\n".join(f"{_title(name)}: {values[name]}" for name in names if values.get(name))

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
        own, phrase = _Fields(signature), self.prompts.phrase
        lines = [signature.instructions, ""]
        for side, fields in (("inputs", own.inputs), ("outputs", own.outputs)):
            lines.append(phrase(f"layout.{side}"))
            for number, (name, field) in enumerate(fields.items(), 1):
                description = field.json_schema_extra["desc"]
                lines.append(phrase("layout.field", number=number, name=name, description=description))
        form = [_tagged(name, f"{{{name}}}") for name in own.outputs]
        return "\n".join([*lines, "", phrase("layout.material"), phrase("layout.format"), *form])

    def _written(self, own: _Fields, names: Collection[str], values: Mapping[str, Any]) -> str:
        return "\n\n".join(_tagged(name, own.own_tag.sub("&lt;", str(values.get(name, "")))) for name in names)

    def format_field_with_value(self, fields: Mapping[Any, Any]) -> str:
        """How `DummyLM` writes a scripted answer."""
        return "\n\n".join(_tagged(field.name, value) for field, value in fields.items())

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


def _between_tags(text: str, name: str, signature: Any) -> str | None:
    """A field's value: in the last pair of its tags, as models sometimes restate the form first.

    Tags at the edge of a line, or next to another field's, go before those that a sentence speaks of.
    """
    fields = "|".join(_Fields(signature).outputs)
    ends = [tag.start() for tag in re.finditer(rf"</{name}>(?=[ \t\r]*(?:$|<(?:{fields})>))", text, re.MULTILINE)]
    ends = ends or [tag.start() for tag in re.finditer(f"</{name}>", text)][-1:]
    if not ends:
        return None
    for since in (*ends[-2:-1], 0):
        for edge in (rf"(?:^|</(?:{fields})>)[ \t]*", ""):
            starts = list(re.compile(f"{edge}<{name}>", re.MULTILINE).finditer(text, since, ends[-1]))
            if starts:
                return text[starts[-1].end() : ends[-1]].strip()
    return None


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _tagged(name: str, value: str) -> str:
    return f"<{name}>\n{value}\n</{name}>"
