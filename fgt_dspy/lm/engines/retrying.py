"""Send a request again while its fault may pass. One that lasts stops the session.

response = Retrying(call, engine).complete(request)
"""

import logging
import sys
from collections.abc import Callable
from typing import TypeVar, cast

import tenacity
from dspy.lm15 import Request, Response

from fgt_dspy.lm import faults
from fgt_dspy.lm.engines.call import Call, Engine
from fgt_dspy.lm.faults import Fault

logger = logging.getLogger("fgt_dspy")

T = TypeVar("T")


class Retries:
    """The tries of one step, which raises `Fault`. `allowed` says how many retries a fault may have."""

    def __init__(self, call: Call, allowed: Callable[[Fault], int], sleep: Callable[[float], None]) -> None:
        self._call, self._allowed, self._sleep = call, allowed, sleep
        self._failures, self._successes = -1, call.server.throttle.successes

    def run(self, step: Callable[[], T]) -> T:
        return tenacity.Retrying(
            retry=tenacity.retry_if_exception(lambda error: isinstance(error, Fault) and not error.is_final),
            after=self._count,
            wait=lambda state: faults.RETRIES.delay(self._failures, _fault(state).error),
            stop=self._is_over,
            before_sleep=self._say,
            sleep=self._sleep,
            retry_error_callback=self._give_up,
        )(step)

    def _count(self, state: tenacity.RetryCallState) -> None:
        # A rate limit that lets other calls through is a queue, not a failure.
        successes = self._call.server.throttle.successes
        is_queue = _fault(state).kind in faults.TOO_MANY and successes > self._successes
        self._failures, self._successes = 0 if is_queue else self._failures + 1, successes

    def _is_over(self, state: tenacity.RetryCallState) -> bool:
        return self._failures >= self._allowed(_fault(state)) or _fault(state).asks_too_long

    def _say(self, state: tenacity.RetryCallState) -> None:
        model, delay = self._call.lm.model, state.upcoming_sleep
        logger.info("%s: %s. Trying again in %.1f s.", model, _fault(state).said, delay)
        if delay > faults.RETRIES.longest:
            logger.warning("%s asks for a pause. Waiting up to %.0f min.", model, delay // 60 + 1)
        if self._failures == faults.RETRIES.rate_limit:
            logger.warning("%s keeps failing, and is tried for some minutes more: %s", model, _fault(state).said)

    def _give_up(self, state: tenacity.RetryCallState) -> None:
        error = self._call.give_up(_fault(state), state.attempt_number)
        raise error from error.__cause__


class Retrying:
    def __init__(self, call: Call, inner: Engine) -> None:
        self._call, self._inner = call, inner

    def complete(self, request: Request) -> Response:
        call = self._call
        retries = Retries(call, self._allowed, lambda seconds: call.wait(call.session.check, seconds))
        return retries.run(lambda: self._inner.complete(request))

    def _allowed(self, fault: Fault) -> int:
        call, policy = self._call, faults.RETRIES
        if fault.kind == "unreachable":  # One that has answered before may be restarting.
            return policy.passing if call.server.answered else policy.unreachable
        if fault.kind == "no_system":  # Once more, whatever went before: it is then sent with no system message.
            return sys.maxsize
        if fault.kind == "rate_limit" and "gemini" in call.lm.model and not faults.asked_wait(fault.error):
            return policy.spending
        return policy.allowed(fault.kind)


def _fault(state: tenacity.RetryCallState) -> Fault:
    return cast(Fault, state.outcome and state.outcome.exception())
