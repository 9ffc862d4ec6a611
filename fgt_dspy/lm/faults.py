"""What a provider's error means for the run, and how long to wait before trying again."""

import os
import random
import re
from dataclasses import dataclass

import dspy
from dspy.lm15 import Request, Response
from dspy.utils import exceptions as lm_errors

from fgt_dspy.errors import BadReplyError, FGTError, InputError, ProviderError, RunError, TooLongError
from fgt_dspy.lm import seam, wire
from fgt_dspy.lm.models import NO_KEY
from fgt_dspy.lm.spec import without_credentials
from fgt_dspy.text import count_tokens, plural, shorten

TOO_MANY = ("rate_limit", "busy")
MAY_PASS = (*TOO_MANY, "passing", "crowded", "unreachable", "no_system")
"""Kinds of fault. "too_long", "refused" and "cut_off" concern one request; any other stops the run."""

_TOO_LONG = re.compile(
    r"(?i)context[ _-]?(?:length|window|size|limit)|maximum model length|max_model_len"
    r"|(?:prompt|input)[^.]{0,40}too long|input token count[^.]{0,40}exceeds|request[ _](?:entity )?too[ _]large"
    r"|max_tokens must be at least 1, got -|string_above_max_length"
)
_REFUSED = re.compile(
    r"(?i)content[ _](?:management |filtering )?policy|content[ _]filter|usage polic|invalid_prompt"
    r"|prompt (?:was )?blocked|candidate blocked|prohibited_content|data_inspection_failed|flagged (?:for|as|by)"
    r"|violates usage guidelines|input was flagged"
)
# Why Gemini gave no candidate, with HTTP 200. Its message is free text, and differs from one reason to the next.
_BLOCKED = re.compile(r"promptFeedback|[A-Z_]+")
_CUT_OFF = re.compile(r"(?i)could not finish the message|(?:max_tokens|output limit) was reached")
# Not "exceeded your current quota" alone: Gemini says that of a limit that lifts within the minute.
_QUOTA = re.compile(
    r"(?i)insufficient[ _](?:quota|balance|credit|funds)|credit[ _]balance|billing_(?:hard_limit|not_active)"
    r"|API usage limits|usage_limit_exceeded|spend(?:ing)?[ _](?:cap|limit)|credits are depleted"
    r"|per[ _]?day|limit: 0\b"
)
# llama.cpp's slots share one context. When it fills up, every request under way gets this, though each may fit alone.
_CROWDED = re.compile(r"(?i)context size has been exceeded")
# From the chat templates of Gemma 2 and early Mistral models, and from Gemini's API for Gemma.
_NO_SYSTEM = re.compile(
    r"(?i)system (?:role|message|prompt)s? (?:is |are )?not supported|does not support 'system'|roles must alternate"
    r"|developer instruction is not enabled|only user and assistant roles"
)
_BAD_KEY = re.compile(r"(?i)api[ _]key (?:not valid|expired|invalid)|(?:invalid|incorrect) (?:x-)?api[ _-]key")
_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_DURATION = re.compile(r"(\d+(?:\.\d+)?) ?(ms|s|m|h)")
_RETRY_IN = re.compile(rf"(?:retry|try again) in ((?:{_DURATION.pattern})+)\b")
_KEY_LIKE = re.compile(r"\b(?:sk-|gsk_|xai-|AIza|hf_|Bearer )[\w*.-]{8,}")
_URL = re.compile(r"https?://\S+")
_USER_AT_HOST = re.compile(r"[^\s/:@]+:[^\s/]+@")


@dataclass(frozen=True)
class Retries:
    """Waits double from `first` to `longest` seconds, and a provider may ask for up to `longest_asked`."""

    first: float = 1.0
    longest: float = 30.0
    longest_asked: float = 300.0
    passing: int = 5
    rate_limit: int = 8  # Enough to outlast a limit by the minute.
    spending: int = 48  # And Gemini's limit on spending in ten minutes, which gives no hint of when it lifts.
    unreachable: int = 2  # A server that has never answered is most likely not running.

    def delay(self, failures: int, error: BaseException) -> float:
        asked = asked_wait(error)
        # Its own generator: drawing from the shared one would disturb a program that has seeded it.
        jitter = random.SystemRandom().random()
        usual = min(self.first * 2.0**failures, self.longest) * (0.5 + jitter / 2)
        return max(min(asked * (1 + jitter / 4), self.longest_asked), usual / 4) if asked else usual


RETRIES = Retries()


@dataclass(eq=False)
class Fault(Exception):
    """A request that failed. `said` is the provider's words less any key, and `response` what was paid for."""

    kind: str
    said: str
    error: Exception
    response: Response | None = None

    @property
    def is_final(self) -> bool:
        """Whether it is this request's outcome, and no concern of the run."""
        return self.kind in ("too_long", "refused")

    @property
    def asks_too_long(self) -> bool:
        return self.kind in MAY_PASS and asked_wait(self.error) > Retries.longest_asked


def asked_wait(error: BaseException) -> float:
    """The seconds that the provider asks us to wait, or 0. Gemini sends no header, and says it in words."""
    asked = getattr(error, "retry_after", None)
    if asked is None and (found := _RETRY_IN.search(str(error).lower())):
        asked = sum(float(number) * _SECONDS[unit] for number, unit in _DURATION.findall(found[1]))
    return max(asked, 0.0) if isinstance(asked, int | float) else 0.0


def diagnose(error: Exception, request: Request) -> str:
    if isinstance(error.__cause__, TooLongError | BadReplyError):  # From a custom engine.
        return "too_long" if isinstance(error.__cause__, TooLongError) else "refused"
    if isinstance(error, lm_errors.LMProviderError):
        kind = "no_system" if request.system and _NO_SYSTEM.search(_own_words(error)) else _diagnose_reply(error)
        # No row is to blame when the room kept for the reply is the larger part of what does not fit.
        blamed = kind in ("too_long", "other") and names_max_tokens(error, request)
        larger = blamed and (request.config.max_tokens or 0) > count_tokens(wire.request_text(request))
        return "max_tokens" if larger else kind
    if isinstance(error, lm_errors.LMNotConfiguredError):
        return "key"
    if seam.caused_by(error, seam.NOT_CONNECTED):
        return "unreachable"
    return "passing" if lm_errors.is_retryable_lm_error(error) else "other"


def names_max_tokens(error: BaseException, request: Request) -> bool:
    """Whether the provider's message quotes the request's `max_tokens`, as it does when that is part of the fault."""
    limit, said = request.config.max_tokens, _own_words(error)
    named = re.search(r"max_\w*tokens|in the completion|output tokens", said)
    return bool(limit and named and re.search(rf"\b{limit}\b", said))


def _diagnose_reply(error: lm_errors.LMProviderError) -> str:
    """Sort an HTTP error by its words, then its status: spent quota comes as 429 or 400, overflow as 413 or 429."""
    said, status = f"{error.provider_code} {_own_words(error)}", error.status
    is_blocked = isinstance(error, lm_errors.LMInvalidRequestError) and _BLOCKED.fullmatch(error.provider_code or "")
    # Gemini words its limits by the minute and by the day alike, and names which it was only in the details.
    details = seam.reply_body(error) if status == 429 else ""
    # DSPy takes any message about tokens and limits for overflow, even Anthropic's limit of tokens a minute.
    overflow = isinstance(error, lm_errors.ContextWindowExceededError) and status not in (401, 403, 429)
    first_that_holds = [
        ("refused", is_blocked and status in (None, 200)),
        ("cut_off", _CUT_OFF.search(said)),
        ("quota", isinstance(error, lm_errors.LMBillingError) or _QUOTA.search(said + details)),
        ("crowded", status == 500 and _CROWDED.search(said)),
        ("too_long", overflow or status == 413 or _TOO_LONG.search(said)),
        ("refused", status != 401 and _REFUSED.search(said)),
        ("key", isinstance(error, lm_errors.LMAuthError) or status in (401, 403) or _BAD_KEY.search(said)),
        ("model", isinstance(error, lm_errors.LMUnsupportedModelError) or status == 404),
        ("rate_limit", isinstance(error, lm_errors.LMRateLimitError) or status in (429, 529)),
        ("busy", status == 503),
        ("passing", lm_errors.is_retryable_lm_error(error) or status == 409),
    ]
    return next((kind for kind, holds in first_that_holds if holds), "other")


def _own_words(error: BaseException) -> str:
    """The provider's message, without the advice that DSPy appends in terms of its own internals."""
    words = str(getattr(error, "message", error)).partition("\n\n  To fix")[0].strip()
    status = getattr(error, "status", None)
    return words or seam.reply_body(error) or (f"HTTP {status}" if status else type(error).__name__)


def scrub(error: BaseException, keys: list[object]) -> str:
    """The provider's own words on one line, with no key and no terminal codes. Some echo the key that they refuse."""
    text = _own_words(error)
    found = [*keys, *(value for name, value in os.environ.items() if name.endswith(("_KEY", "_TOKEN")))]
    for key in sorted((key.strip() for key in found if isinstance(key, str) and key != NO_KEY), key=len, reverse=True):
        if len(key) >= 12:
            text = text.replace(key, "[key]")
        elif len(key) >= 4:  # Whole words only, or the key "test" would maul "latest".
            text = re.sub(rf"(?<!\w){re.escape(key)}(?!\w)", "[key]", text)
    text = _KEY_LIKE.sub("[key]", text[:2000])
    text = _USER_AT_HOST.sub("", _URL.sub(lambda url: without_credentials(url[0]), text))
    return shorten("".join(c if c.isprintable() else " " for c in text), 400)


def fatal(fault: Fault, lm: dspy.BaseLM, route: seam.Route, tries: int) -> FGTError:
    """The error that ends the run, with what to do about it."""
    inner = fault.error.__cause__
    if isinstance(inner, InputError | RunError):  # An engine of ours has said what to do already.
        return inner
    server = without_credentials(route.url) if route.url else "the provider"
    variables = " or ".join(route.key_variables) or ("HOSTED_VLLM_API_KEY" if route.provider == "vllm" else "the key")
    after = f"after {plural(tries, 'attempt')}"
    cause, fix = {
        "key": ("The key is missing or was refused", f"Set {variables} to one that may use this model"),
        "quota": ("The account's quota or credit is spent", "Add credit, raise the limit or wait for it to reset"),
        "model": (f"The model was not found at {server}", "Check --model, and that any --api-base is whole, with /v1"),
        "unreachable": (f"Cannot connect to {server}", "Start the server, or check --api-base and the network"),
        "rate_limit": (f"Still rate-limited {after}", "Wait for the limit to lift, or lower --concurrency"),
        "busy": (f"Still overloaded {after}", "Wait for the server to recover, or lower --concurrency"),
        "passing": (f"Still failing {after}", "Wait for the server to recover"),
        "max_tokens": ("The reply's limit is more than the model has room for", "Lower --max-tokens"),
    }.get(fault.kind, ("The request failed", "Check the model, its settings and any --api-base"))
    if fault.asks_too_long:
        wait = asked_wait(fault.error)
        length = f"{wait / 3600:.3g} hours" if wait > 3600 else f"{wait / 60:.3g} minutes"
        cause, fix = f"The provider asks for a wait of {length} ({wait:.0f} seconds)", "Wait that long"
    error = ProviderError(
        f"{cause} ({lm.model}): {fault.said.rstrip('.')}. {fix}, then run the same command again. "
        "Finished calls are kept."
    )
    if isinstance(fault.error, dspy.LMUnexpectedError) and not isinstance(lm.engine, str):
        error.__cause__ = inner  # A bug in an engine needs its traceback. A provider's might show the key.
    return error
