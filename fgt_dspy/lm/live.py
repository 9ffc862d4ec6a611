"""One live request: admitted by the budget and the throttle, sent, and retried while its fault may pass.

result, outcome = await Sender(session, lm, route, endpoint, waiter).send(attempt)
"""

import logging
import time
from dataclasses import dataclass

import dspy

from fgt_dspy.errors import BudgetError, FGTError, InputError, RunError
from fgt_dspy.lm import faults, seam, wire
from fgt_dspy.lm.limits import Budget, CostBound, Throttle
from fgt_dspy.lm.prices import price_on, warn_if_retired
from fgt_dspy.lm.records import Completion, StoredOutcome
from fgt_dspy.lm.state import Session
from fgt_dspy.lm.waiting import Waiter
from fgt_dspy.text import count_tokens

logger = logging.getLogger("fgt_dspy")

Sent = tuple[seam.CallResult | None, StoredOutcome]
"""DSPy's result, or None if the provider gave an error, and our record of it."""

_TEMPLATE_TOKENS = 32
"""Allowed for what a chat template adds round each message."""
_TOO_MANY = ("rate_limit", "busy")
_CUT_BY_OLLAMA = "Ollama cut the prompt to fit its context. Raise OLLAMA_CONTEXT_LENGTH on the server."


@dataclass(slots=True)
class _Admission:
    """Permission to send one request."""

    reserved: list[tuple[Budget, float]]
    epoch: int
    alone_as: int | None
    """The throttle's count of requests started, if no other was in flight."""


class Sender:
    """Sends one LM's requests in one session."""

    def __init__(self, session: Session, lm: dspy.BaseLM, route: seam.Route, endpoint: str, waiter: Waiter) -> None:
        self._session, self.lm, self.route, self._waiter = session, lm, route, waiter
        self._price = price_on(lm, route)
        self._throttle = session.shared.throttles.setdefault((endpoint, lm.model), first := Throttle())
        if self._throttle is first:
            warn_if_retired(lm)

    async def send(self, attempt: seam.PreparedCall) -> Sent:
        """Send a request until it is answered. A fatal error stops the session."""
        bound = self._cost_bound(attempt)
        tries = failures = 0
        while True:
            admission = await self._waiter.until(lambda: self._admit(bound))
            assert admission is not None
            tries += 1
            successes, cost, kind = self._throttle.successes, None, None
            try:
                start = time.monotonic()
                result = await self._waiter.send(self.lm, attempt)
                outcome, cost = self._record(attempt, result)
                for answer in outcome.answers:
                    answer.seconds = round(time.monotonic() - start, 3)
                return None if outcome.error else result, outcome
            except (dspy.LMError, ImportError) as error:
                kind = faults.diagnose(error, attempt.request)
                if kind == "crowded":
                    kind = "too_long" if admission.alone_as == self._throttle.started else "rate_limit"
                if settled := self._settled(kind, error, attempt):
                    outcome, cost = settled
                    return None, outcome
                delay, asked = faults.RETRIES.delay(failures, error), faults.asked_wait(error)
                if self._retries(kind) and asked > faults.RETRIES.stop_above:
                    raise self.give_up(kind, error, attempt, tries, asked) from None
                if failures >= self._retries(kind):
                    raise self.give_up(kind, error, attempt, tries) from None
                logger.info("%s: %s. Trying again in %.1f s.", self.lm.model, self.said(error, attempt), delay)
                if delay > faults.RETRIES.longest:
                    logger.warning("%s asks for a pause. Waiting up to %.0f min.", self.lm.model, delay // 60 + 1)
            finally:
                self._release(admission, cost, kind)
            await self._waiter.until(self._session.check, delay)
            # A rate limit that lets other calls through is a queue, not a failure.
            failures = 0 if kind in _TOO_MANY and self._throttle.successes > successes else failures + 1

    def _retries(self, kind: faults.FaultKind) -> int:
        policy = faults.RETRIES
        if kind == "unreachable":  # One that has answered before may be restarting.
            return policy.passing if self._throttle.answered else policy.unreachable
        return {"passing": policy.passing, "busy": policy.passing, "rate_limit": policy.rate_limit}.get(kind, 0)

    def _cost_bound(self, attempt: seam.PreparedCall) -> CostBound | None:
        if all(session.budget.max_cost is None for session in self._session.chain):
            return None
        try:
            if self._price is None:
                self._session.check_price(self.lm)
        except InputError as error:
            self._session.fail(error)
            raise
        if self._price is None or self._price.is_free:
            return None
        request = attempt.request
        # No tokenizer makes more tokens of a text than it has bytes.
        prompt = len(wire.request_text(request).encode()) + _TEMPLATE_TOKENS * (len(request.messages) + 1)
        reply = request.config.max_tokens
        written = prompt if request.config.cache else 0
        worst = max(self._price.cost(prompt, reply or 0), self._price.cost(prompt, reply or 0, stored=written))
        return CostBound(self.lm.model, worst, covers_reply=reply is not None)

    def _admit(self, bound: CostBound | None) -> _Admission | None:
        self._session.check()
        reserved = []
        for session in self._session.chain:
            try:
                amount = session.budget.reservation(bound)
                if amount is None and not self._waiter.may_queue:
                    raise BudgetError("Async calls in flight have reserved what is left of max_cost. Await them first.")
            except BudgetError as error:
                session.stop(error)
                raise
            if amount is None:
                return None
            reserved.append((session.budget, amount))
        if not self._throttle.has_room and self._waiter.may_queue:
            return None
        for budget, amount in reserved:
            budget.start(amount)
        throttle = self._throttle
        throttle.in_flight += 1
        throttle.started += 1
        return _Admission(reserved, throttle.epoch, throttle.started if throttle.in_flight == 1 else None)

    def _release(self, admission: _Admission, cost: float | None, kind: faults.FaultKind | None) -> None:
        throttle = self._throttle
        with self._session.shared.changed:
            for budget, amount in admission.reserved:
                if kind == "unreachable":
                    budget.cancel(amount)
                else:
                    budget.finish(self.lm.model, amount, cost)
            if kind in _TOO_MANY:
                throttle.limited(admission.epoch)
            elif cost is not None:
                throttle.succeeded()
            throttle.answered |= kind != "unreachable"
            throttle.in_flight -= 1
            self._session.shared.changed.notify_all()

    def _record(self, attempt: seam.PreparedCall, result: seam.CallResult) -> tuple[StoredOutcome, float]:
        """The outcome, and what to charge the budget."""
        response, price = result.responses[0], self._price
        answer, usage = wire.stored_completion(response), response.usage
        if result.cost is None and price:  # LiteLLM reports its own.
            if usage.input_tokens is not None and usage.output_tokens is not None:
                cached = usage.cache_read_tokens or 0, usage.cache_write_tokens or 0
                result.cost = price.cost(usage.input_tokens, usage.output_tokens, *cached)
            elif price.is_free:
                result.cost = 0.0
        charge = result.cost or 0.0
        if result.cost is None and price:  # A server that counts no tokens must not make the budget endless.
            said = f"{answer.thinking or ''}{answer.text or ''}"
            charge = price.cost(count_tokens(wire.request_text(attempt.request)), count_tokens(said))
        if faults.silently_cut(self.route, attempt.request, response):
            return StoredOutcome(error="too_long", message=_CUT_BY_OLLAMA, cost=result.cost), charge
        return StoredOutcome(answers=[answer], cost=result.cost), charge

    def said(self, error: Exception, attempt: seam.PreparedCall) -> str:
        return faults.scrub(error, [attempt.options.get("api_key"), self.lm.kwargs.get("api_key")])

    def _settled(
        self, kind: faults.FaultKind, error: Exception, attempt: seam.PreparedCall
    ) -> tuple[StoredOutcome, float | None] | None:
        """The outcome and the charge, if the fault concerns this request alone."""
        request, price = attempt.request, self._price
        if kind == "cut_off":  # The tokens were spent, on thinking, but the error counts none.
            tokens = count_tokens(wire.request_text(request)), request.config.max_tokens or 0
            cost = price.cost(*tokens) if price else None
            return StoredOutcome(answers=[Completion(text="", finish="length")], cost=cost), cost or 0.0
        if kind != "too_long" and kind != "refused":
            return None
        if kind == "too_long" and faults.names_max_tokens(error, request):
            logger.warning("Some prompts leave %s no room for --max-tokens. A lower one may fit.", self.lm.model)
        return StoredOutcome(error=kind, message=self.said(error, attempt), cost=0.0 if price else None), None

    def give_up(
        self, kind: faults.FaultKind, error: Exception, attempt: seam.PreparedCall, tries: int, wait: float = 0
    ) -> FGTError:
        cause = error.__cause__
        if isinstance(cause, InputError | RunError):  # An engine of ours has said what to do already.
            fatal: FGTError = cause
        else:
            fatal = faults.fatal(kind, self.said(error, attempt), self.lm.model, self.route, tries, wait)
            if isinstance(error, dspy.LMUnexpectedError) and not isinstance(self.lm.engine, str):
                fatal.__cause__ = cause  # A bug in an engine needs its traceback. A provider's might show the key.
        self._session.fail(fatal)
        return fatal
