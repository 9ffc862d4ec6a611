"""The models of a run."""

from typing import Any, Self

from pydantic import BaseModel, ValidationError

from fgt_dspy import lm
from fgt_dspy.errors import InputError
from fgt_dspy.lm import ModelSpec

_SELF_HOSTED = ("hosted_vllm", "ollama_chat")
_SAMPLING = ("temperature", "top_p", "max_tokens", "timeout")


class Models(BaseModel, frozen=True):
    """The model that answers, and the one that runs the agents if it is another."""

    model: ModelSpec
    teacher: ModelSpec | None = None

    @classmethod
    def named(cls, model: str | None = None, /, base: "Models | None" = None, **given: Any) -> Self:
        """Models from `api_base`, `teacher`, `teacher_api_base` and sampling settings. `base` fills the rest.

        Sampling settings hold for both models. `param` and `teacher_param` are request parameters for one alone.
        """
        given = {name: value for name, value in given.items() if value is not None}
        sampling = {name: given[name] for name in _SAMPLING if name in given}
        if not (model or base):
            raise InputError(f"No model is given. Add --model, as in --model {lm.EXAMPLE_MODEL}, or set FGT_MODEL.")
        answering = _like(base.model if base else None, model, given.get("api_base"), sampling, given.get("param"))
        teacher = base.teacher if base else None
        if teacher and base and teacher.api_base == base.model.api_base and _shares(answering, teacher.model):
            teacher = teacher.model_copy(update={"api_base": answering.api_base})
        if teacher or "teacher" in given or "teacher_api_base" in given or given.get("teacher_param"):
            like = teacher or answering.model_copy(update={"params": {}})
            address, params = given.get("teacher_api_base"), given.get("teacher_param")
            teacher = _like(like, given.get("teacher"), address, sampling, params)
        return cls(model=answering, teacher=teacher)

    @property
    def specs(self) -> list[ModelSpec]:
        return [self.model, self.teacher] if self.teacher else [self.model]

    def check(self) -> None:
        """Name a missing key, provider, extra or price before any call is made."""
        calls = lm.current_session()
        batches = calls and calls.batches
        for spec in self.specs:
            lm.check_model(spec, needs_key=not batches or batches.hosted)
        if calls:
            lms = [lm.build_lm(spec.model_copy(update=dict.fromkeys(_SAMPLING))) for spec in self.specs]
            if batches and not [each for each in lms if batches.takes(each)]:
                raise InputError(
                    f"{lms[0].model} runs in this process, and batches its own calls. Drop the batch option."
                )
            for each in lms:
                calls.check_price(each)

    def build(self) -> tuple[Any, Any]:
        """The answering LM, and the teacher or None."""
        return lm.build_lm(self.model), self.teacher and lm.build_lm(self.teacher)

    def public(self) -> Self:
        return type(self)(model=self.model.public(), teacher=self.teacher and self.teacher.public())


def _shares(spec: ModelSpec, name: str) -> bool:
    """Whether the model `name` is at this one's endpoint: `anthropic/…` is not on a vLLM server."""
    provider = name.partition("/")[0]
    return provider == spec.model.partition("/")[0] or provider in _SELF_HOSTED


def _like(
    base: ModelSpec | None,
    name: str | None,
    api_base: str | None,
    sampling: dict[str, Any],
    params: dict[str, Any] | None,
) -> ModelSpec:
    values = (dict(base) if base else {}) | sampling | ({"model": name} if name else {})
    # Stored parameters are one model's, and give way to a setting that is given now.
    kept = base.params if base and base.model == values["model"] else {}
    values["params"] = {key: kept[key] for key in kept if key not in sampling | (params or {})} | (params or {})
    if api_base or (base and not _shares(base, values["model"])):
        values["api_base"] = api_base
    try:
        return ModelSpec.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["loc"][0] == "params":  # Its value is not shown, as it may be a key.
            raise InputError(f"A --param cannot be used: {fault['msg'].removeprefix('Value error, ')}.") from None
        raise InputError(f"{fault['loc'][0]}={fault['input']!r} cannot be used. {fault['msg']}.") from None
