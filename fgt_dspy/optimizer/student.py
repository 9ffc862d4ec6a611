"""The program under study: which predictors learn, what each is for, and copies of it that carry guidelines."""

import enum
import inspect
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, get_args, get_origin

import dspy
from pydantic import BaseModel, PydanticUserError, TypeAdapter

from fgt_dspy.errors import InputError
from fgt_dspy.guidebook import Guidebook
from fgt_dspy.guidebook.programs import every_predictor, own_instructions, with_guidelines
from fgt_dspy.signatures import Prompts

_NAME = "_fgt_name"


class Student:
    def __init__(self, program: Any, wanted: str | Iterable[str] | None, prompts: Prompts) -> None:
        if not isinstance(program, dspy.Module):
            kind = f"the class {program.__name__}" if isinstance(program, type) else f"a {type(program).__name__}"
            raise InputError(f'The student is {kind}. Give a DSPy program, such as dspy.Predict("question -> answer").')
        self.program, self.prompts = program, prompts
        self.predictors = every_predictor(program)
        """Frozen ones too: they learn nothing, but are steps in the trace."""
        self.chosen = _choose(list(dict(program.named_predictors())), wanted)
        self.lms = [each.lm or dspy.settings.lm for each in self.predictors.values()]
        self.is_alone = type(program) in (dspy.Predict, dspy.ChainOfThought)
        """Whether it is one of DSPy's own predictors, which sees the examples as they are."""
        self.is_built_in = self.is_alone or type(program) is dspy.ReAct
        signatures = [each.signature for each in self.predictors.values()]
        self.output_fields = {name: field for each in signatures for name, field in each.output_fields.items()}
        own: Any = program.signature if isinstance(program, dspy.ReAct) else signatures[0]
        self.input_fields = _parameters(program) or list(own.input_fields)

    def task(self, name: str) -> str:
        """A predictor's own instructions and fields, as the agents see them."""
        signature = self.predictors[name].signature
        inputs, outputs = (_listing(each, self.prompts) for each in (signature.input_fields, signature.output_fields))
        instructions = own_instructions(signature)
        return self.prompts.phrase("program.task", instructions=instructions, inputs=inputs, outputs=outputs).strip()

    def choices(self, name: str) -> dict[str, str]:
        """The `Literal` and `Enum` values that a predictor can write, each with its field."""
        fields = self.predictors[name].signature.output_fields
        return {value: path for key, field in fields.items() for value, path in _choices(field.annotation, key, set())}

    def working_copy(self, books: Mapping[str, Guidebook]) -> Any:
        """A copy to trace. Its predictors carry their names, as `BestOfN` and `Refine` call copies of them."""
        working = with_guidelines(self.program, books)
        for name, predictor in every_predictor(working).items():
            if predictor is not self.predictors.get(name):
                setattr(predictor, _NAME, name)
        return working


def name_of(predictor: Any) -> str:
    """Its name in a working copy. One that is made inside `forward` has none, and goes by its fields."""
    return str(getattr(predictor, _NAME, None) or predictor.signature.signature)


def _parameters(program: Any) -> list[str]:
    """Those of a user's `forward`. It is looked up through the class, as DSPy warns of `module.forward`."""
    forward: Any = getattr(type(program), "forward", None) or getattr(type(program), "aforward", dspy.Module.acall)
    parameters = list(inspect.signature(forward).parameters.values())[1:]
    return [each.name for each in parameters if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)]


def _choose(names: list[str], wanted: str | Iterable[str] | None) -> list[str]:
    def under(prefix: str) -> set[str]:
        return {name for name in names if name == prefix or name.startswith((f"{prefix}.", f"{prefix}["))}

    frozen = "DSPy freezes a sub-module that has been compiled, until its `_compiled` is set to False."
    if not names:
        raise InputError(f"The student has no predictor to tune. Keep each dspy.Predict in an attribute. {frozen}")
    if wanted is None:
        return names
    prefixes = [wanted] if isinstance(wanted, str) else list(wanted)
    for prefix in prefixes or [""]:
        if not under(prefix):
            raise InputError(f"There is no predictor `{prefix}` to tune. Choose from: {', '.join(names)}. {frozen}")
    chosen = set().union(*map(under, prefixes))
    return [name for name in names if name in chosen]


def _listing(fields: Mapping[str, Any], prompts: Prompts) -> str:
    lines = []
    for name, field in fields.items():
        line, description = f"- `{name}` ({_kind(field.annotation, prompts)})", field.json_schema_extra.get("desc")
        is_placeholder = description == f"${{{name}}}"
        lines.append(f"{line}: {description}" if description and not is_placeholder else line)
    return "\n".join(lines)


def _kind(annotation: Any, prompts: Prompts) -> str:
    """A type's name, or its JSON schema where the name would not say what it holds."""
    inner = get_args(annotation)[0] if get_origin(annotation) is list and get_args(annotation) else annotation
    name = str(getattr(inner, "__name__", prompts.phrase("program.value")))
    if inner is not annotation:
        name = prompts.phrase("program.list", kind=name)
    if inner in (str, int, float, bool, dspy.History) or (_is_class(inner) and issubclass(inner, dspy.Type)):
        return name
    try:
        return prompts.clip(json.dumps(TypeAdapter(annotation).json_schema(), ensure_ascii=False), 4000)
    except (PydanticUserError, TypeError, ValueError):
        return name


def _is_class(annotation: Any) -> bool:
    return isinstance(annotation, type) and get_origin(annotation) is None


def _choices(annotation: Any, path: str, seen: set[type]) -> Iterator[tuple[str, str]]:
    values: Iterable[Any] = ()
    if get_origin(annotation) is Literal:
        values = get_args(annotation)
    elif _is_class(annotation) and issubclass(annotation, enum.Enum):
        values = annotation
    elif _is_class(annotation) and issubclass(annotation, BaseModel) and annotation not in seen:
        for name, field in annotation.model_fields.items():
            yield from _choices(field.annotation, f"{path}.{name}", seen | {annotation})
    else:
        for argument in get_args(annotation):
            yield from _choices(argument, path, seen)
    texts = (value.value if isinstance(value, enum.Enum) else value for value in values)
    yield from ((text, path) for text in texts if isinstance(text, str))
