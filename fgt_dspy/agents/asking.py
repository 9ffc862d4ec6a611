"""Call an agent's predictor, and ask again a bounded number of times if its reply cannot be used.

rules = ask(predictor, lambda reply: replies.rules(reply.guidelines), task=task, ...)
"""

import copy
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeVar

import dspy

from fgt_dspy.errors import BadReplyError, InputError, TooLongError
from fgt_dspy.guidebook.language import language_note
from fgt_dspy.lm import EXAMPLE_MODEL, current_session, reject, session, watch
from fgt_dspy.lm.adapters import PlainAdapter, TagAdapter
from fgt_dspy.settings import Style
from fgt_dspy.signatures import phrase
from fgt_dspy.text import strip_thinking

T = TypeVar("T")

ATTEMPTS = 3


def model_of(module: dspy.Module) -> Any:
    """The LM that a module's predictors will call."""
    lm = next((each.lm for each in module.predictors() if each.lm), None) or dspy.settings.lm
    if not isinstance(lm, dspy.BaseLM):
        raise InputError(f'No model is set. Call dspy.configure(lm=dspy.LM("{EXAMPLE_MODEL}")) first.')
    return lm


def taught_by(teacher: dspy.BaseLM | None) -> AbstractContextManager[object]:
    """Run agents on the teacher, if there is one."""
    return dspy.context(lm=teacher) if teacher else nullcontext()


def is_plain(style: Style, predictor: dspy.Predict) -> bool:
    return is_plain_for(style, predictor.lm or dspy.settings.lm)


def is_plain_for(style: Style, lm: object) -> bool:
    if style != "auto":
        return style == "plain"
    return str(getattr(lm, "model", "")).startswith("local/")


@contextmanager
def calling(adapter: dspy.Adapter) -> Iterator[None]:
    """Make calls through the cache with this adapter. A request that is too long skips only its example."""
    with nullcontext() if current_session() else session(), dspy.context(adapter=adapter):
        try:
            yield
        except dspy.ContextWindowExceededError:
            raise TooLongError("too long for the model's context") from None


def ask(
    predictor: dspy.Predict,
    read: Callable[[dspy.Prediction], T],
    *,
    plain: bool = False,
    splittable: bool = False,
    task_for_language: str = "",
    config: Mapping[str, Any] | None = None,
    **inputs: str,
) -> T:
    """`read` of the first usable reply. `read` raises `BadReplyError`, naming the fault, to ask again.

    An agent with a `task` input is told its language, and one with none that of `task_for_language`.
    A `splittable` request gets one try, and a bad reply stays in the cache: the caller splits the request, and a
    rerun splits it the same way at no cost.
    """
    model_of(predictor)
    fault, note = "", language_note(inputs.get("task", task_for_language))
    with nullcontext() if current_session() else session(), watch() as replies:
        for attempt in range(ATTEMPTS):
            # At temperature 0 the same words would get the same reply, so say what was wrong.
            adapter = _adapter(plain, note, phrase("layout.again", fault=fault) if attempt else "")
            options = {**(config or {}), **({"rollout_id": f"fgt-retry-{attempt}"} if attempt else {})}
            seen = len(replies)
            try:
                try:
                    with calling(adapter):
                        prediction = predictor(**inputs, config=options)
                finally:
                    _check_whole(replies[seen:])
                return read(prediction)
            except dspy.AdapterParseError as error:
                fault = "not in the form asked" if strip_thinking(error.lm_response) else "empty"
            except BadReplyError as error:
                fault = str(error) if len(replies) > seen else "a refusal"
            if splittable:
                raise BadReplyError(fault)
        reject(replies)
    raise BadReplyError(f"no usable reply in {ATTEMPTS} tries (the last was {fault})")


def _check_whole(replies: list[Any]) -> None:
    for reply in replies:
        if reply.finish_reason == "length":
            raise BadReplyError("cut off")
        if reply.refused:
            raise BadReplyError("a refusal")


def _adapter(plain: bool, note: str, reminder: str) -> dspy.Adapter:
    chosen: Any = dspy.settings.adapter
    if plain or chosen is None:
        return (PlainAdapter if plain else TagAdapter)(f"{note}\n\n{reminder}".strip())
    # The host's own adapter, but with no JSON fallback, which can repair a cut-off reply into a success.
    guarded = copy.copy(chosen)
    guarded.use_json_adapter_fallback = False
    guarded.parse = lambda signature, completion: chosen.parse(signature, strip_thinking(completion))
    if note:
        guarded.format = lambda signature, *rest, **named: chosen.format(
            signature.with_instructions(f"{signature.instructions}\n\n{note}"), *rest, **named
        )
    return guarded  # type: ignore[no-any-return]
