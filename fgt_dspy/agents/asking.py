"""Call an agent's predictor, and ask again a bounded number of times if its reply cannot be used."""

import copy
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeVar

import dspy

from fgt_dspy.agents.replies import unusable
from fgt_dspy.concurrency.pool import ThreadedModule
from fgt_dspy.errors import BadReplyError, InputError, ReplyFault, TooLongError
from fgt_dspy.guidebook.language import language_note
from fgt_dspy.lm import EXAMPLE_MODEL, current_session, reject, session, watch
from fgt_dspy.lm.adapters import PlainAdapter, TagAdapter
from fgt_dspy.settings import Style
from fgt_dspy.signatures import Prompts, built_in
from fgt_dspy.text import language_of, strip_thinking

T = TypeVar("T")

_ATTEMPTS = 3


def model_of(module: dspy.Module) -> Any:
    """The LM that a module's predictors will call."""
    lm = next((each.lm for each in module.predictors() if each.lm), None) or dspy.settings.lm
    if not isinstance(lm, dspy.BaseLM):
        raise InputError(f'No model is set. Call dspy.configure(lm=dspy.LM("{EXAMPLE_MODEL}")) first.')
    return lm


def taught_by(teacher: dspy.BaseLM | None) -> AbstractContextManager[object]:
    """Run agents on the teacher, if there is one."""
    return dspy.context(lm=teacher) if teacher else nullcontext()


def is_plain_for(style: Style, lm: object) -> bool:
    return style == "plain" or (style == "auto" and str(getattr(lm, "model", "")).startswith("local/"))


@contextmanager
def calling(adapter: dspy.Adapter) -> Iterator[None]:
    """Make calls through the cache with this adapter. A request that is too long skips only its example."""
    with nullcontext() if current_session() else session(), dspy.context(adapter=adapter):
        try:
            yield
        except dspy.ContextWindowExceededError:
            raise TooLongError("too long for the model's context") from None


class Agent(ThreadedModule):
    """A module that speaks to a model in the words of `prompts`.

    Args:
        style: how it asks. See `Settings.style`.
        prompts: a run's stored words, in place of the built-in ones.
        language: the code of the language to write in. By default it is that of the task.
    """

    def __init__(self, style: Style = "auto", *, prompts: Prompts | None = None, language: str | None = None) -> None:
        super().__init__()
        self.style = style
        self.prompts = prompts or built_in()
        self.language = language

    def is_plain(self, predictor: dspy.Predict) -> bool:
        return is_plain_for(self.style, predictor.lm or dspy.settings.lm)

    def ask(
        self,
        predictor: dspy.Predict,
        read: Callable[[dspy.Prediction], T],
        *,
        plain: bool = False,
        once: bool = False,
        task_for_language: str = "",
        **inputs: Any,
    ) -> T:
        """`read` of the first usable reply. `read` raises `BadReplyError`, with its fault, to ask again.

        With a `task` input, or a `task_for_language`, the model is told which language to write in.
        With `once` there is one try, and a bad reply stays in the cache: the caller splits the request or does without,
        and a rerun does the same at no cost.
        """
        model_of(predictor)
        task = inputs.get("task", task_for_language)
        note = language_note(self.language or language_of(task), self.prompts) if task else ""
        reminder, config = "", inputs.pop("config", {})
        with nullcontext() if current_session() else session(), watch() as replies:
            for attempt in range(1, _ATTEMPTS + 1):
                try:
                    with _whole_replies(), calling(self._adapter(plain, note, reminder)):
                        said = predictor(**inputs, config=config)
                    return read(said)
                except dspy.AdapterParseError as error:
                    fault = ReplyFault.MALFORMED if strip_thinking(error.lm_response) else ReplyFault.EMPTY
                except BadReplyError as error:
                    fault = error.fault
                words = self.prompts.phrase(f"layout.fault.{fault.value}")
                if once:
                    raise BadReplyError(words, fault)
                # At temperature 0 the same words would get the same reply, so say what was wrong.
                reminder = self.prompts.phrase("layout.again", fault=words)
                config = config | {"rollout_id": f"fgt-retry-{attempt}"}
            reject(replies)
        raise BadReplyError(f"no usable reply in {_ATTEMPTS} tries (the last was {words})", fault)

    def _adapter(self, plain: bool, note: str, reminder: str) -> dspy.Adapter:
        hosts: Any = dspy.settings.adapter
        closing = f"{note}\n\n{reminder}".strip()
        if plain:
            return PlainAdapter(closing)
        if hosts is None:
            return TagAdapter(closing, self.prompts)
        # The host's own adapter, but with no JSON fallback, which can repair a cut-off reply into a success.
        guarded = copy.copy(hosts)
        guarded.use_json_adapter_fallback = False
        guarded.parse = lambda signature, completion: hosts.parse(signature, strip_thinking(completion))
        if note:
            guarded.format = lambda signature, *rest, **named: hosts.format(
                signature.with_instructions(f"{signature.instructions}\n\n{note}"), *rest, **named
            )
        return guarded  # type: ignore[no-any-return]


@contextmanager
def _whole_replies() -> Iterator[None]:
    """Refuse a reply that was cut off or refused, whether or not it could be parsed."""
    with watch() as replies:
        try:
            yield
        finally:
            for reply in replies:
                if reply.finish_reason == "length":
                    raise unusable(ReplyFault.CUT_OFF)
                if reply.refused:
                    raise unusable(ReplyFault.REFUSED)
