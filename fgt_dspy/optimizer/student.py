"""The program under study: which predictors learn, what each is for, and copies of it that carry guidelines.

student = Student(program, ["classify"], built_in())
traced = student.working_copy({"classify": book})
"""

import enum
import inspect
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, cast, get_args, get_origin

import dspy
from pydantic import BaseModel, PydanticUserError, TypeAdapter

from fgt_dspy.errors import InputError
from fgt_dspy.guidebook import Guidebook
from fgt_dspy.guidebook.programs import every_predictor, own_instructions, with_guidelines
from fgt_dspy.optimizer.values import clip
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
        self.chosen = _choose(list(dict(program.named_predictors())), list(self.predictors), wanted)

    @property
    def is_alone(self) -> bool:
        """Whether it is one of DSPy's own predictors, which sees the examples as they are."""
        return type(self.program) in (dspy.Predict, dspy.ChainOfThought)

    @property
    def signature(self) -> Any:
        """The program's signature, if it is one of DSPy's own."""
        program = self.program.predict if type(self.program) is dspy.ChainOfThought else self.program
        return cast(Any, program).signature if type(program) in (dspy.Predict, dspy.ReAct) else None

    def input_fields(self) -> list[str]:
        """What the program takes: its signature's inputs, the parameters of its `forward`, or its first predictor's."""
        if self.signature:
            return list(self.signature.input_fields)
        # Through the class, as DSPy warns of `module.forward`.
        forward: Any = getattr(type(self.program), "forward", None) or getattr(type(self.program), "aforward", print)
        parameters = list(inspect.signature(forward).parameters.values())[1:]
        named = [each.name for each in parameters if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)]
        return named or list(next(iter(self.predictors.values())).signature.input_fields)

    def output_fields(self) -> dict[str, Any]:
        """All that some predictor writes, by name."""
        signatures = (each.signature for each in self.predictors.values())
        return {name: field for signature in signatures for name, field in signature.output_fields.items()}

    def task(self, name: str) -> str:
        """A predictor's own instructions and fields, as the agents see them."""
        signature = self.predictors[name].signature
        return self.prompts.phrase(
            "program.task",
            instructions=own_instructions(signature),
            inputs=_listing(signature.input_fields, self.prompts),
            outputs=_listing(signature.output_fields, self.prompts),
        ).strip()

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


def _choose(open_names: list[str], all_names: list[str], wanted: str | Iterable[str] | None) -> list[str]:
    def under(prefix: str, names: list[str]) -> list[str]:
        return [name for name in names if name == prefix or name.startswith((f"{prefix}.", f"{prefix}["))]

    thaw = "DSPy freezes a sub-module that has been compiled. Set `_compiled = False` on it to tune it again."
    if not open_names:
        fix = thaw if all_names else "Keep each dspy.Predict in an attribute of the module."
        raise InputError(f"The student has no predictor to tune. {fix}")
    if wanted is None:
        return open_names
    prefixes = [wanted] if isinstance(wanted, str) else list(wanted)
    names = f"Choose from: {', '.join(open_names)}."
    if not prefixes or not all(isinstance(prefix, str) for prefix in prefixes):
        raise InputError(f"predictors= takes one or more names. {names}")
    for prefix in prefixes:
        if not under(prefix, all_names):
            raise InputError(f"There is no predictor `{prefix}`. {names}")
        if not under(prefix, open_names):
            raise InputError(f"`{prefix}` is frozen. {thaw}")
    return [name for name in open_names if any(under(prefix, [name]) for prefix in prefixes)]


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
        return clip(json.dumps(TypeAdapter(annotation).json_schema(), ensure_ascii=False), 4000, prompts)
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
